//! The cards that list saves and quests, each in a tall row.

use dungeon_content::language::Saying;
use dungeon_sim::{Card, Detail, Menu, RowId, SaveSlot};
use egui::{Align, Id, Rect, vec2};

use super::canvas::{Canvas, take_bottom, take_left, take_top};
use super::look::NIGHT;

/// Both are in units.
const TALL_ROW: f32 = 4.6;
const BACK_ROW: f32 = 1.9;

impl Canvas<'_> {
    /// Gives where the picture of each save goes.
    pub(super) fn list_card(&mut self, card: Card, menu: &Menu) -> Vec<(SaveSlot, Rect)> {
        let unit = self.unit;
        let back = menu.rows.len() - 1;
        let rect = self.centred(vec2(30.0, 5.5 + back as f32 * TALL_ROW + BACK_ROW));
        self.veil(0.6);
        self.panel(rect);
        let mut rest = rect.shrink(unit);
        let heading = match card {
            Card::Load => Saying::Load,
            Card::SaveAs => Saying::SaveAs,
            Card::Replace(_) => Saying::Replace,
            Card::Journal => Saying::Journal,
            Card::Credits => Saying::Credits,
        };
        self.heading(
            take_top(&mut rest, 3.2 * unit),
            self.word(heading),
            self.look.accent,
        );
        self.row(take_bottom(&mut rest, BACK_ROW * unit), menu, back, true);
        let mut pictures = Vec::new();
        let rows: Vec<_> = (0..back).collect();
        for (index, place) in self.page(rest, menu, &rows, TALL_ROW, true) {
            self.cursor(place, menu, index, true);
            self.offer(place, Id::unique(("row", index)), menu, index);
            let row = &menu.rows[index];
            pictures.extend(self.in_reading_order(place, |canvas| canvas.tall_row(place, row)));
        }
        pictures
    }

    fn tall_row(&self, place: Rect, row: &dungeon_sim::Row) -> Option<(SaveSlot, Rect)> {
        let (unit, look) = (self.unit, self.look);
        let mut rest = place.shrink2(vec2(0.5, 0.25) * unit);
        let (mut text, mut is_done) = (Detail::joined(&row.details, self.words), false);
        let mut picture = None;
        if let RowId::Slot(slot) = row.id {
            let place =
                self.placed(take_left(&mut rest, 7.6 * unit).shrink2(vec2(0.0, unit / 8.0)));
            self.painter.rect_filled(place, 0.0, NIGHT);
            picture = Some((slot, place));
            rest.min.x += 0.8 * unit;
        }
        let line = take_top(&mut rest, 1.6 * unit);
        if let RowId::Quest(name) = &row.id
            && let Some(quest) = self.game.quests().iter().find(|quest| quest.name == *name)
        {
            self.text(line, Align::Max, &text, self.font(0.9), look.dim);
            (text, is_done) = (self.line(&quest.text), quest.is_done);
        }
        let colors = if is_done {
            [look.dim; 2]
        } else {
            [look.text, look.quiet]
        };
        let label = self.game.label_of(row, self.words);
        self.text(line, Align::Min, &label, self.bold(1.05), colors[0]);
        // A short one stays under its heading.
        if self.width_of(&text, self.font(0.88)) < rest.width() {
            rest = take_top(&mut rest, 1.3 * unit);
        }
        self.label(rest, Align::Min, &text, 0.88, colors[1]);
        picture
    }
}
