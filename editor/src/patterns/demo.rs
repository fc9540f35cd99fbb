//! A small map that shows what a set draws, whether or not any map uses it yet.

use dungeon_content::patterns::PatternSet;
use dungeon_content::{Area, Content, EditError, Name, Position, Size, Transaction, numbered};
use egui::{Rect, Role, Sense, Ui, WidgetInfo};

use crate::canvas::Thumbnail;
use crate::widgets::fit_cells;
use crate::workbench::Workbench;

/// Each value but the ground and the walls has a patch of this size, with a gap round it.
const PATCH: Size = Size::new(4, 3);
const PATCHES_ACROSS: usize = 2;
const MOST_PATCHES: usize = 8;

#[derive(Default)]
pub(super) struct Demo {
    drawn: Option<Drawn>,
    thumbnail: Thumbnail,
}

struct Drawn {
    set: PatternSet,
    /// The game that it was drawn from.
    source: Content,
    /// That game with the map in it.
    content: Content,
    map: Name,
}

fn draw(transaction: &mut Transaction<'_>, map: &Name, set: &PatternSet) -> Result<(), EditError> {
    let wall = set.value_index("wall");
    let ground = set
        .value_index("floor")
        .or((0..set.values.len()).find(|value| Some(*value) != wall));
    let others: Vec<_> = (0..set.values.len())
        .filter(|value| ![wall, ground].contains(&Some(*value)))
        .take(MOST_PATCHES)
        .collect();
    let rows = others.len().div_ceil(PATCHES_ACROSS).max(1) as i32;
    let size = Size::new(15, 8 + 4 * rows as u32);
    transaction.add_map(map, size)?;
    let mut paint = |value: Option<usize>, area: Area| match value {
        Some(value) => transaction.paint_plan(
            map,
            &set.name,
            Some(&set.values[value].name),
            area.positions(),
        ),
        None => Ok(()),
    };
    let between = |left, top, right, bottom| {
        Area::between(Position::new(left, top), Position::new(right, bottom))
    };
    paint(wall.or(ground), size.area())?;
    paint(ground, between(2, 2, 12, size.height as i32 - 3))?;
    paint(ground, between(7, 0, 7, 2))?;
    paint(wall, between(11, 2, 12, 3))?;
    paint(wall, between(4, 4, 4, 4))?;
    for (index, value) in others.into_iter().enumerate() {
        let corner = Position::new(
            3 + 5 * (index % PATCHES_ACROSS) as i32,
            6 + 4 * (index / PATCHES_ACROSS) as i32,
        );
        paint(Some(value), Area::new(corner, PATCH))?;
    }
    Ok(())
}

impl Demo {
    pub(super) fn ui(&mut self, ui: &Ui, bench: &mut Workbench<'_>, set: &PatternSet, room: Rect) {
        let content = bench.content;
        self.drawn.take_if(|drawn| {
            drawn.set != *set
                || !drawn.source.shares_traits_with(content)
                || !drawn.source.shares_images_with(content)
        });
        let drawn = self.drawn.get_or_insert_with(|| {
            let map = Name::nearest(&numbered("pattern preview", |name| {
                content.maps().contains(name)
            }));
            let with_map = bench.dry_run(|transaction, _| draw(transaction, &map, set));
            Drawn {
                set: set.clone(),
                source: content.clone(),
                content: with_map.unwrap_or_else(|_| content.clone()),
                map,
            }
        });
        let Some(map) = drawn.content.maps().get(&drawn.map) else {
            return;
        };
        let rect = fit_cells(map.size(), room);
        let rect = rect.translate(egui::vec2(0.0, room.top() - rect.top()));
        ui.interact(rect, ui.make_persistent_id("demo"), Sense::hover())
            .widget_info(|| {
                WidgetInfo::labeled(Role::Image, true, format!("What {} draws", set.name))
            });
        self.thumbnail.paint_from(
            ui.painter(),
            bench.gpu,
            &drawn.content,
            (&drawn.map, &drawn.map),
            rect,
            0,
        );
    }
}
