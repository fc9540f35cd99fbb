//! What a field for an expression adds to a text field: colours, underlined mistakes, and completion.

use std::sync::Arc;

use dungeon_content::Content;
use dungeon_content::expression::{Completion, Expression, Mistake, complete, mentions};
use dungeon_content::property::Referent;
use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Button, FontId, Frame, Galley, Id, Key, Label, Modifiers, Order, RichText, Stroke, TextEdit,
    TextFormat, Ui,
};

use super::sentence;
use crate::theme::{self, GRID, tokens};

const MOST_OFFERED: usize = 8;

/// The list below a field.
#[derive(Clone, Default)]
struct CompletionList {
    /// The text and the cursor that it is for.
    at: (String, usize),
    completions: Vec<Completion>,
    /// Once an arrow key has chosen one, Enter takes it. Until then Enter ends the typing, and Tab takes the first.
    chosen: Option<usize>,
}

/// The first thing wrong with it: its form, or else a name that the game does not have.
fn mistake(content: &Content, text: &str) -> Option<Mistake> {
    if text.trim().is_empty() {
        return None;
    }
    text.parse::<Expression>().err().or_else(|| {
        mentions(text).into_iter().find_map(|found| {
            let noun = match found.referent {
                Referent::Actor => "actor",
                Referent::Ability => "ability",
                Referent::Map => "map",
                Referent::Template => "Granter or Type",
                _ => return None,
            };
            (!content.has(found.referent, &found.name)).then(|| Mistake {
                cause: format!("there is no {noun} named \"{}\"", found.name),
                span: found.span,
            })
        })
    })
}

pub(crate) fn layout_expression(ui: &Ui, content: &Content, text: &str, width: f32) -> Arc<Galley> {
    let tokens = tokens(ui);
    let names = mentions(text);
    let wrong = mistake(content, text).map(|mistake| mistake.span);
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    let mut ends: Vec<_> = names
        .iter()
        .map(|name| &name.span)
        .chain(&wrong)
        .flat_map(|span| [span.start, span.end])
        .chain([0, text.len()])
        .collect();
    ends.sort_unstable();
    ends.dedup();
    for (start, end) in ends
        .iter()
        .zip(&ends[1..])
        .map(|(start, end)| (*start, *end))
        .chain(text.is_empty().then_some((0, 0)))
    {
        let is_wrong = wrong.as_ref().is_some_and(|span| span.contains(&start));
        let color = match names.iter().find(|name| name.span.contains(&start)) {
            _ if is_wrong => tokens.danger,
            Some(name) if name.referent == Referent::Flag => tokens.accent_text,
            Some(_) => tokens.good,
            None => tokens.text,
        };
        let underline = if is_wrong {
            Stroke::new(1.5, tokens.danger)
        } else {
            Stroke::NONE
        };
        job.append(
            &text[start..end],
            0.0,
            TextFormat {
                underline,
                ..TextFormat::simple(FontId::proportional(theme::BODY_SIZE), color)
            },
        );
    }
    dungeon_stage::lay_out(ui, job)
}

pub(crate) fn mistake_ui(ui: &mut Ui, content: &Content, text: &str) {
    if let Some(mistake) = mistake(content, text) {
        ui.add(
            Label::new(
                RichText::new(sentence(&mistake))
                    .size(theme::SMALL_SIZE)
                    .color(tokens(ui).danger),
            )
            .wrap(),
        );
    }
}

pub(crate) fn is_completing(ui: &Ui, field: Id) -> bool {
    ui.data(|data| data.get_temp::<CompletionList>(field))
        .is_some_and(|offer| !offer.completions.is_empty())
}

/// Whether the pointer is working the field's list of completions, which must not take the keyboard from the field.
pub(crate) fn is_pointed_at(context: &egui::Context, field: Id) -> bool {
    context.data(|data| data.get_temp(field.with("is pointed at"))) == Some(true)
}

/// Call before the field is added, so that the list has the first turn at the keys. Says whether it changed `text`.
pub(crate) fn complete_ui(ui: &Ui, content: &Content, field: Id, text: &mut String) -> bool {
    let list = egui::LayerId::new(Order::Foreground, field.with("completions"));
    let (is_pressed, is_down, pointer) = ui.input(|input| {
        (
            input.pointer.any_pressed(),
            input.pointer.any_down() || input.pointer.any_released(),
            input.pointer.interact_pos(),
        )
    });
    let is_pointed_at = match is_pressed {
        true => pointer.is_some_and(|at| ui.ctx().layer_id_at(at) == Some(list)),
        false => is_down && is_pointed_at(ui, field),
    };
    ui.data_mut(|data| data.insert_temp(field.with("is pointed at"), is_pointed_at));
    if is_pointed_at {
        ui.memory_mut(|memory| memory.request_focus(field));
    }
    let state =
        TextEdit::load_state(ui, field).filter(|_| ui.memory(|memory| memory.has_focus(field)));
    let Some((mut state, place)) = state.zip(ui.read_response(field)) else {
        ui.data_mut(|data| data.remove::<CompletionList>(field));
        return false;
    };
    let letters = state
        .cursor
        .char_range()
        .map_or(0, |range| usize::from(range.primary.index));
    let at = (
        text.clone(),
        text.char_indices()
            .nth(letters)
            .map_or(text.len(), |(index, _)| index),
    );
    let mut offer = ui
        .data(|data| data.get_temp::<CompletionList>(field))
        .filter(|offer| offer.at == at)
        .unwrap_or_else(|| CompletionList {
            completions: complete(content, text, at.1)
                .into_iter()
                .take(MOST_OFFERED)
                .collect(),
            at,
            chosen: None,
        });
    let taken = (!offer.completions.is_empty())
        .then(|| offer.ui(ui, field, place.rect))
        .flatten();
    if let Some(Completion {
        text: word, span, ..
    }) = taken.map(|index| &offer.completions[index])
    {
        // A name is all that most functions take.
        let is_unclosed = word.ends_with('"')
            && span.end == text.len()
            && text[..span.start].ends_with('(')
            && !text[..span.start].ends_with("amount(");
        let word = &format!("{word}{}", if is_unclosed { ")" } else { "" });
        text.replace_range(span.clone(), word);
        state
            .cursor
            .set_char_range(Some(CCursorRange::one(CCursor::new(
                text[..span.start + word.len()].chars().count(),
            ))));
        state.store(ui, field);
    }
    ui.data_mut(|data| data.insert_temp(field, offer));
    taken.is_some()
}

impl CompletionList {
    /// Gives the completion that was taken.
    fn ui(&mut self, ui: &Ui, field: Id, below: egui::Rect) -> Option<usize> {
        let count = self.completions.len();
        let takes = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if takes(Key::ArrowDown) {
            self.chosen = Some(self.chosen.map_or(0, |index| (index + 1) % count));
        } else if takes(Key::ArrowUp) {
            self.chosen = Some((self.chosen.unwrap_or(0) + count - 1) % count);
        }
        let mut taken = (takes(Key::Tab) || self.chosen.is_some() && takes(Key::Enter))
            .then_some(self.chosen.unwrap_or(0));
        let area = egui::Area::new(field.with("completions"))
            .order(Order::Foreground)
            .fixed_pos(below.left_bottom() + egui::vec2(0.0, GRID));
        area.show(ui, |ui| {
            Frame::menu(ui.style()).show(ui, |ui| {
                ui.set_width(below.width().max(50.0 * GRID));
                ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for (index, completion) in self.completions.iter().enumerate() {
                        let row = Button::selectable(self.chosen == Some(index), &completion.text)
                            .right_text(if index == self.chosen.unwrap_or(0) {
                                "Tab"
                            } else {
                                ""
                            });

                        let response = ui
                            .add(row)
                            .accessible_name(format!("Complete {}", completion.text));
                        let is_pressed = response.contains_pointer()
                            && ui.input(|input| input.pointer.primary_pressed());
                        if is_pressed {
                            taken.get_or_insert(index);
                        }
                    }
                });
                let help = self.completions[self.chosen.unwrap_or(0)].help;
                if !help.is_empty() {
                    ui.add(Label::new(RichText::new(help).small().weak()).wrap());
                }
            });
        });
        taken
    }
}
