//! Sheets of characters, each of which becomes an actor's eight animations.

use std::path::Path;

use super::importer::{ImportedTile, Importer, with_suffix};
use super::pictures::require_image_size;
use super::{ColorKey, ImportResult};
use crate::property::actor;
use crate::{
    Animation, Area, Direction, Image, Name, Position, Properties, Resolver, Size, Subject,
    Surface, Value,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CharacterOptions {
    /// Each part of the layout that is not given is worked out from the picture.
    pub frames: Option<u32>,
    pub characters: Option<u32>,
    pub rows: Option<RowOrder>,
    /// The actor that is to look like one of the sheet's characters, and which, counted from 0. Without one, each
    /// character becomes a Granter.
    pub actor: Option<(String, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CharacterLayout {
    /// How many frames across a character has: 3 or 4.
    pub frames: u32,
    /// 1, or 8 in 4 across and 2 down.
    pub characters: u32,
    pub rows: RowOrder,
}

/// Where the rows of a character face, from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowOrder([Direction; 4]);

impl RowOrder {
    /// The orders that packs use, the commonest first.
    pub fn usual() -> [Self; 6] {
        use Direction::{Down, Left, Right, Up};
        [
            [Down, Left, Right, Up],
            [Up, Right, Down, Left],
            [Down, Up, Left, Right],
            [Down, Right, Up, Left],
            [Up, Left, Down, Right],
            [Down, Right, Left, Up],
        ]
        .map(Self)
    }
}

impl std::fmt::Display for RowOrder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.map(Direction::name).join(", "))
    }
}

impl std::str::FromStr for RowOrder {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let ways: Option<Vec<_>> = text
            .split([',', ' '])
            .filter(|word| !word.is_empty())
            .map(Direction::named)
            .collect();
        let ways = ways
            .filter(|ways| Direction::ALL.iter().all(|way| ways.contains(way)))
            .and_then(|ways| ways.try_into().ok());
        ways.map(Self)
            .ok_or("name each direction once, as in down,left,right,up")
    }
}

impl CharacterLayout {
    fn characters_across(self) -> u32 {
        self.characters.min(4)
    }

    /// How many frames the sheet has across and down.
    fn grid(self) -> Size {
        Size::new(
            self.frames * self.characters_across(),
            4 * self.characters.div_ceil(4),
        )
    }

    fn frame_size(self, sheet: Size) -> Option<Size> {
        let grid = self.grid();
        let size = Size::new(
            sheet.width.checked_div(grid.width)?,
            sheet.height.checked_div(grid.height)?,
        );
        (Size::new(size.width * grid.width, size.height * grid.height) == sheet).then_some(size)
    }

    /// How badly it suits a sheet: the share of its upright cuts that go through a figure, and how far from the
    /// proportions of a figure its frames are.
    fn misfit(self, sheet: &Image) -> Option<f32> {
        let frame = self.frame_size(sheet.size())?;
        let is_drawn = |x: u32, y: u32| sheet.get(Position::new(x as i32, y as i32)).0[3] > 0;
        let cuts = (1..self.grid().width)
            .flat_map(|cut| (0..sheet.size().height).map(move |y| (cut * frame.width, y)));
        let through = cuts
            .clone()
            .filter(|(x, y)| is_drawn(x - 1, *y) && is_drawn(*x, *y))
            .count() as f32
            / cuts.count() as f32;
        let shape = (frame.width as f32 / frame.height as f32).ln();
        // The cuts of one wide character can all fall between those of eight.
        let lone = if self.characters == 1 { 0.03 } else { 0.0 };
        Some(
            through
                + 0.02 * shape.abs()
                + 0.1 * (shape - 0.1).max(0.0)
                + if frame.width < 8 { 1.0 } else { 0.0 }
                + lone,
        )
    }
}

pub(super) fn import(
    importer: &mut Importer<'_>,
    path: &Path,
    name: &Name,
    options: &CharacterOptions,
) -> ImportResult<()> {
    /// Sheets for RPG Maker 2000 have this size, their own order of rows, and no transparency.
    const OLD_SHEET: Size = Size::new(288, 256);
    let mut sheet = importer.picture(path)?;
    if sheet.values().iter().all(|color| color.0[3] == 0xFF) && importer.color_key.is_none() {
        importer.warn(format!(
            "The sheet has no transparency, so the colour of its corner, {}, is made clear",
            sheet.get(Position::ZERO)
        ));
        sheet = ColorKey::Corner.cleared(&sheet);
    }
    let rows = options
        .rows
        .unwrap_or(RowOrder::usual()[usize::from(sheet.size() == OLD_SHEET)]);
    let layouts = [(3, 1), (3, 8), (4, 1), (4, 8)].map(|(frames, characters)| CharacterLayout {
        frames,
        characters,
        rows,
    });
    let is_wanted = |layout: &CharacterLayout| {
        options.frames.is_none_or(|frames| frames == layout.frames)
            && options
                .characters
                .is_none_or(|count| count == layout.characters)
    };
    let fitting = layouts.into_iter().filter(is_wanted).filter_map(|layout| {
        Some((
            layout.misfit(&sheet)?,
            layout,
            layout.frame_size(sheet.size())?,
        ))
    });
    let Some((_, layout, frame)) = fitting.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Err(format!("the picture is {}, which that layout does not divide. A character is 3 or 4 frames across and 4 down, and a sheet has 1 or 8", sheet.size()).into());
    };
    require_image_size(frame)?;
    importer.character_layout = Some(layout);

    for index in (0..layout.characters).filter(|index| {
        options
            .actor
            .as_ref()
            .is_none_or(|(_, wanted)| layout.characters == 1 || *wanted == *index as usize)
    }) {
        let first = Position::new((index % 4 * layout.frames) as i32, (index / 4 * 4) as i32);
        let cut = |column: i32, row: i32| {
            let corner = Position::new(
                (first.x + column) * frame.width as i32,
                (first.y + row) * frame.height as i32,
            );
            Image::cut_from(&sheet, Area::new(corner, frame))
        };
        let own_name = if layout.characters == 1 {
            name.clone()
        } else {
            with_suffix(name, &format!(" {}", index + 1))
        };
        if !ImportedTile::plain(String::new(), cut(1, 0)).is_blank() {
            let animations = animations(importer, &own_name, layout, cut)?;
            dress(
                importer,
                &own_name,
                options.actor.as_ref().map(|(actor, _)| actor.as_str()),
                animations,
            )?;
        }
    }
    if importer.characters.is_empty() {
        return Err("that character of the sheet is blank".into());
    }
    Ok(())
}

fn animations(
    importer: &mut Importer<'_>,
    name: &str,
    layout: CharacterLayout,
    cut: impl Fn(i32, i32) -> Image,
) -> ImportResult<Vec<(String, Animation)>> {
    let (standing, walk) = if layout.frames == 3 {
        (1, [0, 1, 2, 1])
    } else {
        (0, [0, 1, 2, 3])
    };
    let mut animations = Vec::new();
    for (state, columns) in [("idle", &[standing][..]), ("walk", &walk)] {
        for (row, way) in (0..).zip(layout.rows.0) {
            let frames: Vec<_> = columns.iter().map(|column| cut(*column, row)).collect();
            // Room is left for the numbers of the frames.
            let stem = with_suffix(name, &format!("_{state}_{}          ", way.name()));
            animations.push((
                format!("{state} {}", way.name()),
                importer.named_frames(&stem, &frames)?,
            ));
        }
    }
    Ok(animations)
}

fn dress(
    importer: &mut Importer<'_>,
    name: &str,
    actor: Option<&str>,
    animations: Vec<(String, Animation)>,
) -> ImportResult<()> {
    let content = importer.content();
    let own = actor.and_then(|actor| content.actor(content.actor_named(actor)?));
    let old = own
        .map(|own| Resolver::new(content).traits(own).get(&actor::ANIMATIONS))
        .unwrap_or_default();
    let is_lost = |state: &&str| !["idle", "walk"].iter().any(|kept| state.starts_with(kept));
    let lost: Vec<_> = old
        .iter()
        .map(|(state, _)| state.as_str())
        .filter(is_lost)
        .collect();
    if !lost.is_empty() {
        importer.warn(format!(
            "The actor's other animations show its old look, and are removed: {}",
            lost.join(", ")
        ));
    }
    let dressed = importer.edit(|transaction| {
        let key = match actor {
            Some(actor) => transaction
                .content()
                .actor_named(actor)
                .ok_or_else(|| format!("the game has no actor named \"{actor}\""))?,
            None => {
                let mut granter = Properties::new(actor::ALL);
                granter.set(actor::UNIQUE_NAME.name, Value::Text(name.to_owned()));
                granter.set(actor::GRANTER.name, Value::Flag(true));
                transaction.add_actors(vec![granter])?[0]
            }
        };
        transaction.set_animations(&Subject::Actor(key), animations)?;
        Ok(transaction.content().describe(&Subject::Actor(key)))
    })?;
    importer.characters.push(dressed);
    Ok(())
}
