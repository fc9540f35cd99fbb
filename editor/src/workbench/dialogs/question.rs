//! A question with a button for each answer, or a message to acknowledge.

use egui::{RichText, ScrollArea, Ui};

use super::Dialog;
use crate::theme::{self, GRID, tokens};
use crate::widgets::{buttons_ui, primary_button, sentence, takes_enter};
use crate::workbench::Workbench;
use crate::workbench::request::Then;
use crate::workbench::session::Session;

pub(crate) struct Question {
    title: String,
    text: String,
    lines: Vec<String>,
    /// The answers are laid out from the right. Without any, there is only a button to close it.
    answers: Vec<Answer>,
    /// The button that gives none of them.
    closing: &'static str,
    has_default: bool,
}

struct Answer {
    label: String,
    /// Whether something is lost by it. Enter never gives such an answer.
    is_destructive: bool,
    then: Then,
}

impl Question {
    pub(crate) fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            text: text.into(),
            lines: Vec::new(),
            answers: Vec::new(),
            closing: "Cancel",
            has_default: true,
        }
    }

    /// Says what failed, why, and what to try.
    pub(crate) fn failure(title: &str, cause: &dyn std::fmt::Display, advice: &str) -> Self {
        Self::new(title, format!("{}\n\n{advice}", sentence(cause)).trim_end())
    }

    /// Adds a list below the text.
    pub(crate) fn listing(self, lines: Vec<String>) -> Self {
        Self { lines, ..self }
    }

    pub(crate) fn closing_with(self, closing: &'static str) -> Self {
        Self { closing, ..self }
    }

    /// Keeps Enter from answering. A question that comes up by itself may meet an Enter meant for something else.
    pub(crate) fn without_default(self) -> Self {
        Self {
            has_default: false,
            ..self
        }
    }

    pub(crate) fn answer(mut self, label: &str, then: impl FnOnce(&mut Session) + 'static) -> Self {
        self.answers.push(Answer {
            label: label.to_owned(),
            is_destructive: false,
            then: Box::new(then),
        });
        self
    }

    pub(crate) fn destructive(
        mut self,
        label: &str,
        then: impl FnOnce(&mut Session) + 'static,
    ) -> Self {
        self.answers.push(Answer {
            label: label.to_owned(),
            is_destructive: true,
            then: Box::new(then),
        });
        self
    }
}

impl Dialog for Question {
    fn title(&self) -> &str {
        &self.title
    }

    fn width(&self) -> f32 {
        GRID * if self.lines.is_empty() && self.answers.len() < 3 {
            110.0
        } else {
            140.0
        }
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.label(&self.text);
        if !self.lines.is_empty() {
            egui::Frame::new()
                .fill(tokens(ui).sunken)
                .corner_radius(theme::RADIUS)
                .inner_margin(2.0 * GRID)
                .show(ui, |ui| {
                    let list = ScrollArea::vertical()
                        .max_height(55.0 * GRID)
                        .auto_shrink([false, true]);
                    list.show(ui, |ui| {
                        for line in &self.lines {
                            ui.label(line);
                        }
                    });
                });
        }
        buttons_ui(ui, |ui| {
            let mut chosen = None;
            for (index, answer) in self.answers.iter().enumerate() {
                let response = match (answer.is_destructive, index) {
                    (true, _) => ui.button(RichText::new(&answer.label).color(tokens(ui).danger)),
                    (false, 0) => primary_button(ui, None, &answer.label),
                    (false, _) => ui.button(&answer.label),
                };
                if response.clicked() {
                    chosen.get_or_insert(index);
                }
            }
            let is_closed = if self.answers.is_empty() {
                primary_button(ui, None, "Close").clicked() || takes_enter(ui)
            } else {
                ui.button(self.closing).clicked()
            };
            let has_default = self.has_default
                && self
                    .answers
                    .first()
                    .is_some_and(|first| !first.is_destructive);
            if chosen.is_none() && has_default && !is_closed && takes_enter(ui) {
                chosen = Some(0);
            }
            if let Some(index) = chosen {
                bench.later(self.answers.remove(index).then);
            }
            if is_closed || chosen.is_some() {
                ui.close();
            }
        });
    }
}
