//! Lays a block's fields out beside its name, and on further rows those for which there is no room.

use dungeon_content::property::Referent;
use dungeon_content::rules::{BlockKind, Field, Takes, field};
use egui::{Align, Color32, FontId, Label, Layout, RichText, Ui, vec2};

use super::{Block, fields, spot, summary};
use crate::theme::{self, GRID, ROW_HEIGHT};
use crate::workbench::Workbench;

const CAPTION_SIZE: f32 = theme::BODY_SIZE - 1.0;
/// The room on each side of a caption.
const CAPTION_MARGIN: f32 = GRID;

/// What is still to be drawn of a block's fields.
pub(super) struct FieldRows<'a> {
    block: Block<'a>,
    slots: Vec<Slot>,
}

struct Slot {
    part: Part,
    /// The width of the field's name before it. The first field has none.
    caption: f32,
    /// The widths that it may have after that.
    least: f32,
    most: f32,
}

enum Part {
    Field(&'static Field),
    Summary(String),
}

/// Gives the least and the most width of a field. A short value makes do with less, so that more fit on a row.
fn widths(block: Block<'_>, field: &Field) -> (f32, f32) {
    /// About the width of a letter, in steps of the grid.
    const LETTER: f32 = 1.75;
    let text = fields::text(block, field);
    let shown = if text.is_empty() {
        field.default
    } else {
        &text
    };
    let text = shown.chars().count() as f32 * LETTER;
    let (least, most) = match field.takes {
        _ if fields::is_worked_out(block, field) => ((text + 14.0).clamp(28.0, 56.0), 56.0),
        Takes::Expression if [field::IF.name, BlockKind::While.name()].contains(&field.name) => {
            ((text + 8.0).clamp(24.0, 48.0), 120.0)
        }
        Takes::Expression | Takes::Ticks => (
            (text + 6.0).clamp(12.0, 40.0),
            (text + 8.0).clamp(24.0, 80.0),
        ),
        Takes::Switch => (6.0, 6.0),
        Takes::Choice(_) => (24.0, 28.0),
        Takes::Spot if spot::cell_of(block, field).is_some() => (56.0, 72.0),
        Takes::Spot => ((text + 16.0).clamp(32.0, 48.0), 48.0),
        Takes::Reference(Referent::Speaker | Referent::Actor) => {
            ((text + 8.0).clamp(22.0, 42.0), 42.0)
        }
        Takes::Reference(_) | Takes::Animation | Takes::Layer | Takes::Callee | Takes::Picture => {
            ((text + 14.0).clamp(28.0, 42.0), 42.0)
        }
        // Free text, which wraps.
        _ => ((text + 8.0).clamp(44.0, 60.0), f32::INFINITY),
    };
    (least * GRID, most * GRID)
}

impl<'a> FieldRows<'a> {
    /// A folded block has only its first field, and a summary of the rest.
    pub(super) fn of(ui: &Ui, block: Block<'a>, verb: Option<BlockKind>, is_folded: bool) -> Self {
        let fields = verb.iter().flat_map(|verb| verb.fields()).enumerate();
        let shown = fields.filter(|(index, field)| {
            (*index == 0 || !is_folded && block.shows(field))
                && !matches!(field.takes, Takes::List(_))
        });
        let slot = |(index, field): (usize, &'static Field)| {
            let (font, name) = (FontId::proportional(CAPTION_SIZE), field.name.to_owned());
            let name = ui
                .painter()
                .layout_no_wrap(name, font, Color32::PLACEHOLDER);
            let (least, most) = widths(block, field);
            Slot {
                part: Part::Field(field),
                caption: match index {
                    0 => 0.0,
                    _ => name.size().x.ceil() + 2.0 * CAPTION_MARGIN,
                },
                least,
                most,
            }
        };
        let mut slots: Vec<_> = shown.map(slot).collect();
        slots.extend(verb.filter(|_| is_folded).map(|verb| Slot {
            part: Part::Summary(summary::of_rest(block.json, verb)),
            caption: 0.0,
            least: 36.0 * GRID,
            most: f32::INFINITY,
        }));
        Self { block, slots }
    }

    /// Draws as many as fit in what is left of the head's row, which may be none.
    pub(super) fn first_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let count = self.count_that_fits(ui);
        self.row_ui(ui, bench, count);
    }

    pub(super) fn rest_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        while !self.slots.is_empty() {
            ui.horizontal_top(|ui| {
                if self.block.view.is_wide {
                    ui.add_space(3.0 * GRID);
                    ui.set_max_width((ui.available_width() - ROW_HEIGHT - GRID / 2.0).max(GRID));
                }
                let count = self.count_that_fits(ui).max(1);
                self.row_ui(ui, bench, count);
            });
        }
    }

    fn count_that_fits(&self, ui: &Ui) -> usize {
        let (mut room, gap) = (ui.available_width(), ui.spacing().item_spacing.x);
        let fits = |slot: &&Slot| {
            room -= slot.caption + slot.least + gap;
            room >= -gap
        };
        self.slots.iter().take_while(fits).count()
    }

    fn row_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, count: usize) {
        let slots: Vec<_> = self.slots.drain(..count).collect();
        let gaps = ui.spacing().item_spacing.x * count.saturating_sub(1) as f32;
        let mut widths = share(&slots, ui.available_width() - gaps);
        // In a narrow view every row ends at the edge, as the sheet's do.
        if !self.block.view.is_wide && count > 0 {
            let taken: f32 = slots
                .iter()
                .zip(&widths)
                .map(|(slot, width)| slot.caption + width)
                .sum();
            widths[count - 1] += (ui.available_width() - gaps - taken).max(0.0);
        }
        for (slot, width) in slots.into_iter().zip(widths) {
            match slot.part {
                Part::Field(field) => {
                    if slot.caption > 0.0 {
                        caption_ui(ui, field.name, slot.caption);
                    }
                    let (size, layout) = (vec2(width, ROW_HEIGHT), Layout::top_down(Align::Min));
                    ui.allocate_ui_with_layout(size, layout, |ui| {
                        ui.set_width(width);
                        fields::ui(ui, bench, self.block, field);
                    });
                }
                Part::Summary(text) => {
                    let size = vec2(width, ROW_HEIGHT);
                    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                        ui.add_space(CAPTION_MARGIN);
                        let text = RichText::new(text).size(CAPTION_SIZE).weak();
                        ui.add(Label::new(text).truncate());
                    });
                }
            }
        }
    }
}

/// Gives the width of each field: its least, and an even share of the rest as far as it can use that.
fn share(slots: &[Slot], room: f32) -> Vec<f32> {
    let needed: f32 = slots.iter().map(|slot| slot.caption + slot.least).sum();
    let mut spare = room - needed;
    let slack = |index: &usize| slots[*index].most - slots[*index].least;
    let mut order: Vec<_> = (0..slots.len()).collect();
    order.sort_by(|a, b| slack(a).total_cmp(&slack(b)));
    let mut widths = vec![0.0; slots.len()];
    for (done, index) in order.iter().enumerate() {
        let more = slack(index).min(spare / (slots.len() - done) as f32);
        widths[*index] = (slots[*index].least + more).floor().max(GRID);
        spare -= more;
    }
    widths
}

pub(super) fn caption_ui(ui: &mut Ui, text: &str, width: f32) {
    let size = vec2(width - ui.spacing().item_spacing.x, ROW_HEIGHT);
    let (_, rect) = ui.allocate_space(size);
    ui.painter().text(
        rect.left_center() + vec2(CAPTION_MARGIN, 0.0),
        egui::Align2::LEFT_CENTER,
        text,
        FontId::proportional(CAPTION_SIZE),
        theme::tokens(ui).quiet,
    );
}
