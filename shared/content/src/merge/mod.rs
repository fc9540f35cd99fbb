//! Two people's changes to one game, put together.
//!
//! The three games are first brought into line, so that a thing has one name and a cell one place in all of them:
//! `renames`, `sizes` and `removals` do to the base and to each side what the other side did. After that, `records` and
//! `cells` compare like with like. Whatever both sides changed is a [`Conflict`], and every stage asks [`Choices`] for
//! its winner, so a merge is simply run again after each choice.

mod blocks;
mod catalogues;
mod cells;
mod conflict;
mod drawn;
mod lists;
mod records;
mod removals;
mod renames;
mod sizes;
mod things;

use std::sync::Arc;

pub use conflict::{Choice, Choices, Conflict};

use crate::diff::Topic;
use crate::file::layout;
use crate::{
    Content, Document, EditError, Files, Format, GamePath, Kept, Problem, Stored, Transaction,
};
use conflict::{About, Merger};
use things::Kind;

/// The base, mine and theirs.
type Sides<T> = [T; 3];

const BASE: usize = 0;
const MINE: usize = 1;
const THEIRS: usize = 2;

/// The outcome of a merge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merge {
    /// Where a conflict has no choice yet, this has mine.
    pub game: Stored,
    pub conflicts: Vec<Conflict>,
    /// What the merge did of its own accord, such as following a rename, a line each.
    pub notes: Vec<String>,
    /// Mine and theirs, with the names and coordinates that the conflicts use.
    pub sides: [Content; 2],
}

/// A file that only one side cannot read would look as if that side had deleted all that it holds.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} cannot be read, so the games cannot be merged: {}", .problem.place(), .problem.message)]
#[non_exhaustive]
pub struct Unreadable {
    pub problem: Box<Problem>,
}

impl Merge {
    /// Puts together what `mine` and `theirs` have each done to `base`.
    pub fn of(
        base: &Stored,
        mine: &Stored,
        theirs: &Stored,
        choices: &Choices,
    ) -> Result<Self, Unreadable> {
        if let Some(files) = pick([base.files(), mine.files(), theirs.files()]) {
            return Ok(Self {
                game: if files == mine.files() { mine } else { theirs }.clone(),
                conflicts: Vec::new(),
                notes: Vec::new(),
                sides: [mine, theirs].map(|side| side.content().clone()),
            });
        }
        let mut merger = Merger::new(choices);
        let mut sides = [base, mine, theirs].map(|side| side.content().clone());
        let content = merger.game(&mut sides)?;

        let from_mine = mine.write(&content);
        let from_theirs = theirs.write(&content);
        let is_only_mine = |path: &GamePath| theirs.files().get(path) == base.files().get(path);
        // A file that only one side touched keeps that side's bytes, comments and all.
        let file = |(path, data): (&GamePath, &crate::FileData)| {
            let own = from_mine.files().get(path).filter(|_| is_only_mine(path));
            (path.clone(), own.unwrap_or(data).clone())
        };
        let files: Files = from_theirs.files().iter().map(file).collect();
        for (path, what) in mine.unwritable().chain(theirs.unwritable()) {
            let is_kept = |side: &&Stored| side.files().get(&path) == files.get(&path);
            if ![mine, theirs].iter().any(is_kept) {
                merger.note(format!("{path} is written afresh, and loses its {what}"));
            }
        }
        Ok(Self {
            game: Stored::read(files).unwrap_or(from_theirs),
            conflicts: merger.conflicts,
            notes: merger.notes,
            sides: merger.shown_sides,
        })
    }

    /// The conflicts that have no choice yet.
    pub fn undecided(&self) -> impl Iterator<Item = &Conflict> {
        self.conflicts
            .iter()
            .filter(|conflict| conflict.choice.is_none())
    }
}

/// The merged game, if nothing conflicts.
pub(crate) fn without_conflict(sides: Sides<&Content>) -> Option<Content> {
    let choices = Choices::default();
    let mut merger = Merger::new(&choices);
    let content = merger.game(&mut sides.map(Content::clone)).ok()?;
    merger.conflicts.is_empty().then_some(content)
}

/// The side that changed, if no more than one did.
fn pick<T: PartialEq>([base, mine, theirs]: Sides<T>) -> Option<T> {
    if base == mine || mine == theirs {
        Some(theirs)
    } else {
        (base == theirs).then_some(mine)
    }
}

/// Edits a side as a designer would. One that is refused leaves the sides out of line, which shows as a conflict.
fn edit(content: &mut Content, change: impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError>) {
    let mut document = Document::new(content.clone());
    if document.edit("", change).is_ok() {
        *content = document.content().clone();
    }
}

impl Merger<'_> {
    fn game(&mut self, sides: &mut Sides<Content>) -> Result<Content, Unreadable> {
        for side in [MINE, THEIRS] {
            for (path, kept) in sides[side].kept_files() {
                if let Some(problem) = &kept.problem
                    && sides[BASE].kept.get(path) != Some(kept)
                {
                    return Err(Unreadable {
                        problem: problem.clone().into(),
                    });
                }
            }
        }
        if sides.iter().any(|side| side.format() == Format::Two) {
            for line in sides[MINE]
                .renamed_by_raising()
                .into_iter()
                .chain(sides[THEIRS].renamed_by_raising())
            {
                self.note(line);
            }
            *sides = sides.each_ref().map(Content::raised);
        }
        for kind in Kind::IN_ORDER {
            self.follow_renames(kind, sides);
            // A map is known by now, and its layers and actors can be told only once they lie where they did.
            if kind == Kind::Map {
                self.follow_resizes(sides);
            }
        }
        self.shown_sides = [MINE, THEIRS].map(|side| sides[side].clone());
        self.settle_removals(sides);
        drawn::settle_drawn_cells(sides);
        let sides = sides.each_ref();
        let maps = self.shared(sides.map(|game| &game.maps), Self::maps);
        let images = self.shared(sides.map(|game| &game.images), Self::images);
        let mut merged = Content {
            maps,
            pixels: images
                .iter()
                .map(|(_, image)| image.values().len() as u64)
                .sum(),
            images,
            tiles: self.shared(sides.map(|game| &game.tiles), Self::tiles),
            actors: self.shared(sides.map(|game| &game.actors), Self::actors),
            abilities: self.shared(sides.map(|game| &game.abilities), Self::abilities),
            conditions: self.shared(sides.map(|game| &game.conditions), Self::conditions),
            settings: self.shared(sides.map(|game| &game.settings), |merger, sides| {
                merger.properties(&About::new(Topic::Game, "settings"), sides)
            }),
            kept: self.shared(sides.map(|game| &game.kept), |merger, sides| {
                let entries = sides.map(|side| {
                    let entry = |(path, kept): (&GamePath, &Kept)| {
                        (path.folded().to_owned(), (path.clone(), kept.clone()))
                    };
                    side.iter().map(entry).collect()
                });
                let files = merger.set(entries, |merger, sides| {
                    let (path, _) = sides.into_iter().flatten().next_back()?;
                    let about = About::new(Topic::File, path.as_str());
                    let merged = merger.patterns(&about, sides);
                    if let Some(merged) = merged.or_else(|| merger.catalogue(&about, sides)) {
                        return Some((path.clone(), merged));
                    }
                    merger.whole(&about, sides, |(_, kept)| {
                        format!("{} bytes", kept.data.size())
                    })
                });
                files.into_iter().collect()
            }),
        };
        for (name, _) in merged.clone().maps().iter() {
            let is_own = |side: &&Content| {
                side.maps().get(name) == merged.maps().get(name)
                    && side.kept_file(&layout::patterns()) == merged.kept_file(&layout::patterns())
            };
            if !sides[MINE..].iter().any(is_own) {
                edit(&mut merged, |transaction| {
                    sides[MINE..]
                        .iter()
                        .try_for_each(|side| transaction.follow_merged_patterns(name, side))
                });
            }
        }
        Ok(merged)
    }

    /// Merges `patterns.json` by set, rule and key. `None` for any other file, for one that some side cannot read, and
    /// where the two sides' changes make no valid file together.
    fn patterns(&mut self, about: &About, sides: Sides<Option<&(GamePath, Kept)>>) -> Option<Kept> {
        let json = |side: usize| {
            let (path, kept) = sides[side].filter(|(path, _)| path.is_same(&layout::patterns()))?;
            crate::parse_json(path, kept.data.bytes().ok()?).ok()
        };
        let (mine, theirs) = (json(MINE)?, json(THEIRS)?);
        let base = json(BASE).unwrap_or_else(|| serde_json::json!({}));
        let merged = self.json(about, "set", [&base, &mine, &theirs].map(Some))?;
        crate::file::patterns::from_json(merged.clone()).ok()?;
        let old = sides[THEIRS]?.1.data.bytes().ok().map(AsRef::as_ref);
        Some(Kept {
            data: crate::file::json::write(&merged, old).into(),
            problem: None,
        })
    }

    /// Shares the part of the side that changed it, and merges it with `inside` only if both did.
    fn shared<T: PartialEq>(
        &mut self,
        sides: Sides<&Arc<T>>,
        inside: impl FnOnce(&mut Self, Sides<&T>) -> T,
    ) -> Arc<T> {
        match pick(sides) {
            Some(part) => part.clone(),
            None => Arc::new(inside(self, sides.map(AsRef::as_ref))),
        }
    }
}
