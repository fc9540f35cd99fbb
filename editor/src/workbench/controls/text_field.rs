//! Text fields that edit the document. What is being typed is held in one place, so that it still counts
//! when Play or Save is pressed, or when its field disappears.

use dungeon_content::{EditError, Transaction};
use egui::{Id, Key, KeyboardShortcut, Modifiers, Response, Ui};

use crate::theme::tokens;
use crate::widgets::{
    TEXT_MARGIN, complete_ui, elided_line, is_completing, is_pointed_at, layout_expression,
    mistake_ui, multiline, select_all, sentence, single_line, text_edit_ui, unfocused_line,
};
use crate::workbench::Workbench;
use crate::workbench::request::Request;
use crate::workbench::selection::Selection;

type Commit = Box<dyn FnOnce(&str, &mut Transaction<'_>, &mut Selection) -> Result<(), EditError>>;

#[derive(Default)]
pub(crate) struct Typing(Option<Draft>);

struct Draft {
    id: Id,
    label: String,
    text: String,
    commit: Commit,
}

impl Typing {
    /// The field that holds text which is not in the document yet.
    pub(crate) fn field(&self) -> Option<Id> {
        self.0.as_ref().map(|draft| draft.id)
    }

    /// The edit that puts that text into the document.
    pub(crate) fn finish(&mut self) -> Option<Request> {
        let Draft {
            label,
            text,
            commit,
            ..
        } = self.0.take()?;
        let step = format!("Set {label}");
        let change = move |transaction: &mut Transaction<'_>, selection: &mut Selection| {
            commit(&text, transaction, selection)
                .map_err(|error| format!("{label} is unchanged: {error}").into())
        };
        Some(Request::Edit {
            label: step,
            change: Box::new(change),
        })
    }
}

pub(crate) struct TextField<'a> {
    label: &'a str,
    text: &'a str,
    hint: &'a str,
    width: f32,
    is_prose: bool,
    is_brief: bool,
    is_dimmed: bool,
    takes_keyboard: bool,
    is_wrong: bool,
    is_expression: bool,
    /// Says what is wrong with a text.
    check: fn(&str) -> Option<String>,
}

impl<'a> TextField<'a> {
    /// `label` names it for screen readers, messages and the undo list. It must be unique in its `Ui`.
    pub(crate) fn new(label: &'a str, text: &'a str) -> Self {
        Self {
            label,
            text,
            hint: "",
            width: f32::INFINITY,
            is_prose: false,
            is_brief: false,
            is_dimmed: false,
            takes_keyboard: false,
            is_wrong: false,
            is_expression: false,
            check: |_| None,
        }
    }

    pub(crate) fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    pub(crate) fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Free text: it wraps, and Shift+Enter breaks a line.
    pub(crate) fn prose(self, is_prose: bool) -> Self {
        Self { is_prose, ..self }
    }

    /// Prose that keeps to one line while it does not have the keyboard.
    pub(crate) fn brief_prose(self) -> Self {
        Self {
            is_prose: true,
            is_brief: true,
            ..self
        }
    }

    pub(crate) fn focused(self, takes_keyboard: bool) -> Self {
        Self {
            takes_keyboard,
            ..self
        }
    }

    pub(crate) fn dimmed(self, is_dimmed: bool) -> Self {
        Self { is_dimmed, ..self }
    }

    pub(crate) fn marked_wrong(self, is_wrong: bool) -> Self {
        Self { is_wrong, ..self }
    }

    /// A mistake is explained as it is typed, and Enter does not leave it.
    pub(crate) fn checked_by(self, check: fn(&str) -> Option<String>) -> Self {
        Self { check, ..self }
    }

    /// Makes it complete names, and underline and explain a mistake as it is typed.
    pub(crate) fn expression(self) -> Self {
        Self {
            is_expression: true,
            is_prose: true,
            ..self
        }
    }

    /// Enter or leaving the field commits the text, as one undo step. Esc drops it.
    pub(crate) fn ui(
        self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        commit: impl FnOnce(&str, &mut Transaction<'_>, &mut Selection) -> Result<(), EditError>
        + 'static,
    ) -> Response {
        let id = ui.make_persistent_id(self.label);
        let draft = bench.typing.0.as_ref().filter(|draft| draft.id == id);
        let color = match draft {
            None if self.is_wrong => tokens(ui).danger,
            None if self.is_dimmed => tokens(ui).quiet,
            _ => tokens(ui).text,
        };
        let mut text = draft.map_or(self.text, |draft| &draft.text).to_owned();
        let is_completed = self.is_expression && complete_ui(ui, bench.content, id, &mut text);
        let mut underline = |ui: &Ui, text: &dyn egui::TextBuffer, width| {
            layout_expression(ui, bench.content, text.as_str(), width)
        };
        // A field of one line would turn line breaks into spaces.
        let is_pasting_lines = |event: &egui::Event| matches!(event, egui::Event::Paste(pasted) if pasted.trim().contains('\n'));
        let takes_lines = ui.memory(|memory| memory.has_focus(id))
            && (text.contains('\n') || ui.input(|input| input.events.iter().any(is_pasting_lines)));
        let wraps = self.is_prose && (!self.is_brief || ui.memory(|memory| memory.has_focus(id)));
        let edit = if wraps || takes_lines {
            multiline(&mut text)
                .desired_rows(1)
                .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
        } else if ui.memory(|memory| memory.has_focus(id)) {
            single_line(&mut text)
        } else if self.is_brief {
            elided_line(&mut text)
        } else {
            unfocused_line(&mut text)
        };
        let edit = if self.is_expression {
            edit.layouter(&mut underline)
                .lock_focus(is_completing(ui, id))
        } else {
            edit
        };
        let edit = edit
            .id(id)
            .hint_text(self.hint.to_owned())
            .text_color(color)
            .margin(TEXT_MARGIN);
        let response = text_edit_ui(ui, edit.desired_width(self.width.min(ui.available_width())))
            .accessible_name(self.label);

        if self.takes_keyboard || self.is_expression && is_pointed_at(ui, id) {
            response.request_focus();
            if self.takes_keyboard && !self.is_prose && !self.is_expression {
                select_all(ui, id, &text);
            }
        } else if response.gained_focus() && !self.is_prose {
            select_all(ui, id, &text);
        }
        if self.is_expression {
            mistake_ui(ui, bench.content, &text);
        }
        let mistake = (self.check)(&text);
        if let Some(mistake) = mistake.as_ref().filter(|_| response.has_focus()) {
            bench.status.hint = sentence(mistake);
            response.show_tooltip_text(sentence(mistake));
        } else if response.has_focus() && self.is_prose && !self.is_expression && !self.is_brief {
            "Enter keeps the text, and Shift+Enter starts a new line."
                .clone_into(&mut bench.status.hint);
        }
        if response.changed() || is_completed {
            if bench.typing.field().is_some_and(|other| other != id) {
                bench.requests.extend(bench.typing.finish());
            }
            let is_new = text != self.text;
            bench.typing.0 = is_new.then(|| Draft {
                id,
                label: self.label.to_owned(),
                text,
                commit: Box::new(commit),
            });
        }
        if response.has_focus()
            && mistake.is_none()
            && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift)
        {
            response.surrender_focus();
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            bench.typing.0.take_if(|draft| draft.id == id);
        }
        response
    }
}
