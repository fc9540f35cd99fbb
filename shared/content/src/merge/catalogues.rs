//! Merging a catalogue line by line, so that two people can translate at once.

use super::conflict::{About, Merger};
use super::{BASE, MINE, Sides, THEIRS, pick};
use crate::file::{catalogue, layout, quoted};
use crate::language::Message;
use crate::{GamePath, Kept};

impl Merger<'_> {
    /// `None` for any other file, and for one that either side cannot read.
    pub(super) fn catalogue(
        &mut self,
        about: &About,
        sides: Sides<Option<&(GamePath, Kept)>>,
    ) -> Option<Kept> {
        let read = |side: usize| {
            let (path, kept) = sides[side]?;
            layout::catalogue_name(path)?;
            catalogue::read(path, &kept.data).ok()
        };
        let (mine, mut merged) = (read(MINE)?, read(THEIRS)?);
        let base = read(BASE);
        if (base.as_ref()).is_some_and(|base| base.head == merged.head) {
            merged.head = mine.head.clone();
        }
        let base = base.map(|base| base.messages).unwrap_or_default();
        let entries = [&base, &mine.messages, &merged.messages].map(|messages| {
            let entry = |message: &Message| (message.key(), message.clone());
            messages.iter().map(entry).collect()
        });
        merged.messages = self.set(entries, |merger, sides| merger.message(about, sides));
        Some(Kept {
            data: merged.to_bytes().into(),
            problem: None,
        })
    }

    /// Only translations can conflict. An update makes the rest again, and removes no line that has one.
    fn message(&mut self, about: &About, sides: Sides<Option<&Message>>) -> Option<Message> {
        let [_, Some(mine), Some(theirs)] = sides else {
            return sides[MINE].or(sides[THEIRS]).cloned();
        };
        let texts =
            sides.map(|side| side.map_or(("", false), |own| (own.translation(), own.is_fuzzy())));
        let is_guess = |own: &Message| {
            own.is_fuzzy() && (own.earlier_source().is_some() || own.translation() == texts[BASE].0)
        };
        let is_mine = match pick(texts) {
            Some(text) => text != texts[THEIRS],
            // A guess gives way to a translator's work.
            None if is_guess(mine) != is_guess(theirs) => is_guess(theirs),
            None => {
                let values = [mine, theirs].map(|own| own.translation().to_owned());
                self.conflict(&about.part(&quoted(mine.source())), values) == MINE
            }
        };
        let (mut kept, other) = if is_mine {
            (mine.clone(), theirs)
        } else {
            (theirs.clone(), mine)
        };
        let was_there =
            |comment| sides[BASE].is_some_and(|base| base.item.comments.contains(comment));
        for comment in other.item.comments.iter().filter(|own| !was_there(own)) {
            if !kept.item.comments.contains(comment) {
                kept.item.comments.push(comment.clone());
            }
        }
        Some(kept)
    }
}
