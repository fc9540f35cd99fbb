//! The cards that list saves and quests, each in a tall row.

use dungeon_sim::{Card, Menu, RowId, SaveSlot};
use egui::{Align, Id, Rect, vec2};

use super::canvas::{AMBER, CREAM, Canvas, DIM, NIGHT, QUIET, take_bottom, take_left, take_top};

/// Both are in units.
const TALL_ROW: f32 = 4.6;
const BACK_ROW: f32 = 1.9;

impl Canvas<'_> {
    /// Gives where the picture of each save goes.
    pub(super) fn list_card(&mut self, card: Card, menu: &Menu) -> Vec<(SaveSlot, Rect)> {
        let unit = self.unit;
        let back = menu.rows.len() - 1;
        let rect = self.centred(vec2(30.0, 4.9 + back as f32 * TALL_ROW + BACK_ROW));
        self.veil(0.6);
        self.panel(rect);
        let mut rest = rect.shrink(unit);
        let heading = match card {
            Card::Load => RowId::Load.to_string(),
            Card::SaveAs => RowId::SaveAs.to_string(),
            Card::Replace(_) => "Replace this save?".to_owned(),
            Card::Journal => RowId::Journal.to_string(),
        };
        let head = take_top(&mut rest, 2.6 * unit);
        self.text(head, Align::Center, &heading, self.bold(1.7), AMBER);
        self.row(take_bottom(&mut rest, BACK_ROW * unit), menu, back, true);
        let mut pictures = Vec::new();
        let rows: Vec<_> = (0..back).collect();
        for (index, place) in self.page(rest, menu, &rows, TALL_ROW, true) {
            let row = &menu.rows[index];
            self.cursor(place, menu, index, true);
            self.offer(place, Id::unique(("row", index)), menu, index);
            let mut rest = place.shrink2(vec2(0.5, 0.25) * unit);
            let (mut text, mut color) = (row.detail.as_str(), CREAM);
            if let RowId::Slot(slot) = row.id {
                let picture = take_left(&mut rest, 7.6 * unit).shrink2(vec2(0.0, unit / 8.0));
                self.painter.rect_filled(picture, 0.0, NIGHT);
                pictures.push((slot, picture));
                rest.min.x += 0.8 * unit;
            }
            let line = take_top(&mut rest, 1.6 * unit);
            if let RowId::Quest(name) = &row.id
                && let Some(quest) = self.game.quests().iter().find(|quest| quest.name == *name)
            {
                self.text(line, Align::Max, &row.detail, self.font(0.9), DIM);
                (text, color) = (&quest.text, if quest.is_done { DIM } else { CREAM });
            }
            self.text(line, Align::Min, &row.label, self.bold(1.05), color);
            // A short one stays under its heading.
            let width = self
                .painter
                .layout_no_wrap(text.to_owned(), self.font(0.88), QUIET)
                .size()
                .x;
            if width < rest.width() {
                rest = take_top(&mut rest, 1.3 * unit);
            }
            self.label(
                rest,
                Align::Min,
                text,
                0.88,
                if color == DIM { DIM } else { QUIET },
            );
        }
        pictures
    }
}
