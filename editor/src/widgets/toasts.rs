//! Short notices that go away by themselves.

use egui::{Align2, Area, Frame, Id, Label, Order, vec2};
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_ERROR};

use super::sentence;
use crate::theme::{self, GRID, tokens};

const NOTICE_SECONDS: f64 = 3.0;
const REFUSAL_SECONDS: f64 = 7.0;
const MOST: usize = 3;

#[derive(Default)]
pub(crate) struct Toasts(Vec<Toast>);

struct Toast {
    text: String,
    is_refusal: bool,
    /// Set when it is first shown.
    until: Option<f64>,
}

impl Toasts {
    pub(crate) fn notice(&mut self, text: impl Into<String>) {
        self.add(text.into(), false);
    }

    pub(crate) fn refusal(&mut self, cause: impl std::fmt::Display) {
        self.add(sentence(&cause), true);
    }

    pub(crate) fn refusals(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|toast| toast.is_refusal)
            .map(|toast| toast.text.as_str())
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    fn add(&mut self, text: String, is_refusal: bool) {
        self.0.retain(|toast| toast.text != text);
        self.0.push(Toast {
            text,
            is_refusal,
            until: None,
        });
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub(crate) fn show(&mut self, context: &egui::Context) {
        let (now, tokens) = (context.time(), tokens(context));
        self.0
            .retain(|toast| toast.until.is_none_or(|until| now < until));
        if self.0.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("toasts"))
            .order(Order::Tooltip)
            .interactable(false);
        area.anchor(Align2::CENTER_TOP, vec2(0.0, 28.0 * GRID))
            .show(context, |ui| {
                ui.set_max_width(140.0 * GRID);
                for toast in &mut self.0 {
                    let until = *toast.until.get_or_insert(
                        now + if toast.is_refusal {
                            REFUSAL_SECONDS
                        } else {
                            NOTICE_SECONDS
                        },
                    );
                    ui.request_repaint_after_secs((until - now) as f32);
                    let (icon, color) = if toast.is_refusal {
                        (ICON_ERROR, tokens.danger)
                    } else {
                        (ICON_CHECK_CIRCLE, tokens.good)
                    };
                    Frame::popup(ui.style())
                        .fill(tokens.raised)
                        .inner_margin(vec2(3.0 * GRID, 2.0 * GRID))
                        .show(ui, |ui| {
                            ui.horizontal(|ui| {
                                ui.label(icon.rich_text().size(theme::ICON_SIZE).color(color));
                                ui.add(Label::new(&toast.text).wrap());
                            });
                        });
                }
            });
    }
}
