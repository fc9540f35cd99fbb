//! Asks for a name, and for some things a size too.

use std::rc::Rc;

use dungeon_content::{EditError, Name, Size, Transaction};
use egui::Ui;
use egui_material_icons::icons::ICON_FOLDER;

use super::Dialog;
use crate::theme;
use crate::widgets::{NameInput, confirm_ui, error_ui, size_ui};
use crate::workbench::Workbench;
use crate::workbench::controls::{ListRow, RowIcon};
use crate::workbench::pane::Pane;
use crate::workbench::request::Request;
use crate::workbench::selection::Selection;
use crate::workbench::session::Session;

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
    size: Option<SizeInput>,
    /// Names to choose instead of typing one, under a caption.
    suggestions: Option<(&'static str, Vec<Name>)>,
    check: Check,
    /// What was last checked, and the result. A check may be too slow for every frame.
    last_check: Option<(Entered, Result<(), String>)>,
    accept: Option<Accept>,
}

struct SizeInput {
    size: Size,
    unit: &'static str,
    longest_side: u32,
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
        then: impl FnOnce(&mut Session, Name) + 'static,
    ) -> Self {
        let check: Check = Box::new(move |entered, _| free_name(&entered.text, &taken).map(drop));
        let accept: Accept = Box::new(|entered, bench| {
            if let Ok(name) = entered.name() {
                bench.later(|session| then(session, name));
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
            size: Some(SizeInput {
                size,
                unit,
                longest_side,
            }),
            ..self
        }
    }
}

pub(crate) fn free_name(text: &str, taken: &[Name]) -> Result<Name, String> {
    let name = Name::new(text.trim()).map_err(|error| error.to_string())?;
    match taken
        .iter()
        .find(|other| dungeon_content::same_name(other, &name))
    {
        Some(other) => Err(format!("there is already a slot named \"{other}\"")),
        None => Ok(name),
    }
}

impl Dialog for Prompt {
    fn title(&self) -> &str {
        &self.title
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.name.ui(ui);
        if let Some(SizeInput {
            size,
            unit,
            longest_side,
        }) = &mut self.size
        {
            size_ui(ui, size, unit, *longest_side);
        }
        if let Some((caption, names)) = &self.suggestions {
            ui.weak(*caption);
            egui::ScrollArea::vertical()
                .max_height(5.0 * theme::ROW_HEIGHT)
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
            size: self
                .size
                .as_ref()
                .map(|input| input.size)
                .unwrap_or_default(),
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
