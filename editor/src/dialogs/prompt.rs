//! Asks for a name, and for some things a size too.

use std::rc::Rc;

use dungeon_content::{EditError, Name, Size, Transaction};
use egui::{DragValue, Margin, Ui};

use egui_material_icons::icons::ICON_FOLDER;

use super::{Dialog, confirm_ui, error_ui};
use crate::Editor;
use crate::app::Pane;
use crate::requests::{Request, Workbench};
use crate::selection::Selection;
use crate::widgets::{ListRow, RowIcon, select_all, single_line, text_edit_ui};

/// What has been entered.
#[derive(Clone, PartialEq)]
pub(crate) struct Entered {
    pub(crate) text: String,
    pub(crate) size: Size,
}

type Check = Box<dyn Fn(&Entered, &Workbench<'_>) -> Result<(), String>>;
type Accept = Box<dyn FnOnce(Entered, &mut Workbench<'_>)>;

pub(crate) struct Prompt {
    title: String,
    button: &'static str,
    name: NameInput,
    /// With its unit and its longest side.
    size: Option<(Size, &'static str, u32)>,
    /// Names to choose instead of typing one, under a caption.
    suggestions: Option<(&'static str, Vec<Name>)>,
    check: Check,
    /// Of the last check, which may be too slow for every frame.
    last_check: Option<(Entered, Result<(), String>)>,
    accept: Option<Accept>,
}

/// A field that starts with the keyboard, and with its text selected.
pub(crate) struct NameInput {
    label: &'static str,
    pub(crate) text: String,
    is_new: bool,
}

impl NameInput {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self::labelled("Name", text)
    }

    pub(crate) fn labelled(label: &'static str, text: impl Into<String>) -> Self {
        Self {
            label,
            text: text.into(),
            is_new: true,
        }
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui) {
        let edit = single_line(&mut self.text)
            .hint_text(self.label)
            .margin(Margin::symmetric(8, 5))
            .return_key(None);
        let response =
            text_edit_ui(ui, edit.desired_width(f32::INFINITY)).accessible_name(self.label);
        // Asked until it holds: a dialog's first frames only measure it, and take no focus.
        self.is_new &= !ui.memory(|memory| {
            memory.had_focus_last_frame(response.id) && memory.has_focus(response.id)
        });
        if self.is_new && !response.changed() {
            response.request_focus();
            select_all(ui, response.id, &self.text);
        }
    }
}

impl Entered {
    pub(crate) fn name(&self) -> Result<Name, EditError> {
        Ok(Name::new(&self.text)?)
    }
}

impl Prompt {
    /// Makes one undo step, named as the dialog is. It cannot be confirmed while the edit would be refused.
    pub(crate) fn for_edit(
        title: impl Into<String>,
        button: &'static str,
        text: &str,
        change: impl Fn(&Entered, &mut Transaction<'_>, &mut Selection) -> Result<(), EditError>
        + 'static,
    ) -> Self {
        let (title, change): (String, _) = (title.into(), Rc::new(change));
        let (label, checked_change) = (title.clone(), change.clone());
        let check: Check = Box::new(move |entered, bench| {
            bench
                .dry_run(|transaction, selection| checked_change(entered, transaction, selection))
                .map(drop)
                .map_err(|error| error.to_string())
        });
        let accept: Accept = Box::new(move |entered, bench| {
            bench.edit(label, move |transaction, selection| {
                change(&entered, transaction, selection)
            })
        });
        Self::new(title, button, text, check, accept)
    }

    fn new(title: String, button: &'static str, text: &str, check: Check, accept: Accept) -> Self {
        Self {
            title,
            button,
            name: NameInput::new(text),
            size: None,
            suggestions: None,
            last_check: None,
            check,
            accept: Some(accept),
        }
    }

    /// Asks for the name of a slot or a user that is none of `taken`.
    pub(crate) fn for_name(
        title: impl Into<String>,
        button: &'static str,
        text: &str,
        taken: Vec<Name>,
        then: impl FnOnce(&mut Editor, Name) + 'static,
    ) -> Self {
        let check: Check = Box::new(move |entered, _| free_name(&entered.text, &taken).map(drop));
        let accept: Accept = Box::new(|entered, bench| {
            if let Ok(name) = entered.name() {
                bench.run(|editor| then(editor, name));
            }
        });
        Self::new(title.into(), button, text, check, accept)
    }

    pub(crate) fn suggesting(self, caption: &'static str, names: Vec<Name>) -> Self {
        Self {
            suggestions: (!names.is_empty()).then_some((caption, names)),
            ..self
        }
    }

    /// Brings a pane to the front once it is confirmed.
    pub(crate) fn then_show(mut self, pane: Pane) -> Self {
        self.accept = self.accept.map(|accept| -> Accept {
            Box::new(move |entered, bench| {
                accept(entered, bench);
                bench.requests.push(Request::Show(pane));
            })
        });
        self
    }

    pub(crate) fn with_size(self, size: Size, unit: &'static str, longest_side: u32) -> Self {
        Self {
            size: Some((size, unit, longest_side)),
            ..self
        }
    }
}

pub(super) fn free_name(text: &str, taken: &[Name]) -> Result<Name, String> {
    let name = Name::new(text.trim()).map_err(|error| error.to_string())?;
    match taken
        .iter()
        .find(|other| dungeon_content::same_name(other, &name))
    {
        Some(other) => Err(format!("there is already a slot named \"{other}\"")),
        None => Ok(name),
    }
}

pub(super) fn size_ui(ui: &mut Ui, size: &mut Size, unit: &str, longest_side: u32) {
    ui.horizontal(|ui| {
        for (label, side) in [("Width", &mut size.width), ("Height", &mut size.height)] {
            let label = ui.label(label);
            let field = DragValue::new(side).range(1..=longest_side).speed(0.2);
            crate::widgets::number_ui(ui, field).labelled_by(label.id);
            ui.add_space(2.0 * crate::theme::GRID);
        }
        ui.weak(unit);
    });
}

impl Dialog for Prompt {
    fn title(&self) -> &str {
        &self.title
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.name.ui(ui);
        if let Some((size, unit, longest_side)) = &mut self.size {
            size_ui(ui, size, unit, *longest_side);
        }
        if let Some((caption, names)) = &self.suggestions {
            ui.weak(*caption);
            egui::ScrollArea::vertical()
                .max_height(5.0 * crate::theme::ROW_HEIGHT)
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for name in names {
                        let is_selected = dungeon_content::same_name(name, &self.name.text);
                        if (ListRow {
                            leading: RowIcon::Icon(ICON_FOLDER),
                            label: name,
                            detail: "",
                            is_selected,
                        })
                        .ui(ui, bench)
                        .clicked()
                        {
                            self.name.text = name.to_string();
                        }
                    }
                });
        }
        let entered = Entered {
            text: self.name.text.trim().to_owned(),
            size: self.size.map(|(size, ..)| size).unwrap_or_default(),
        };
        self.last_check.take_if(|(checked, _)| *checked != entered);
        let last_check = self
            .last_check
            .get_or_insert_with(|| (entered.clone(), (self.check)(&entered, bench)))
            .1
            .clone();
        if let Some(cause) = last_check
            .as_ref()
            .err()
            .filter(|_| !entered.text.is_empty())
        {
            error_ui(ui, cause);
        }
        if confirm_ui(ui, self.button, last_check.is_ok())
            && let Some(accept) = self.accept.take()
        {
            accept(entered, bench);
        }
    }
}
