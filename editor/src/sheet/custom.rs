//! Properties outside the table, which are kept, granted and editable like any other.

use dungeon_content::{GamePath, Value, parse_json};
use egui::{Checkbox, Popup, Ui};
use serde_json::Value as Json;

use super::{Row, Setter, lists};
use crate::workbench::{Prompt, TextField, Workbench};

/// A value keeps its type, so that `0f` or `12` typed into a text stays text.
pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>) {
    let json = row.value.as_ref().map_or(Json::from(""), Value::to_json);
    let setter = row.setter.clone();
    if let Json::Bool(mut value) = json {
        if ui
            .add(Checkbox::without_text(&mut value).indeterminate(row.is_mixed))
            .accessible_name(row.name)
            .changed()
        {
            setter.set(bench, Value::Raw(value.into()));
        }
        return;
    }
    let text = if row.is_mixed {
        String::new()
    } else {
        json.as_str()
            .map_or_else(|| json.to_string(), str::to_owned)
    };
    TextField::new(row.name, &text)
        .prose(!json.is_number())
        .dimmed(row.is_inherited())
        .ui(ui, bench, move |text, transaction, _| {
            let parsed = || {
                parse_json(&GamePath::new(""), text.as_bytes()).map_err(|problem| problem.message)
            };
            let new = match json {
                Json::String(_) => text.into(),
                Json::Number(_) => parsed()
                    .ok()
                    .filter(Json::is_number)
                    .ok_or_else(|| format!("\"{text}\" is not a number"))?,
                _ => parsed()?,
            };
            setter.apply(transaction, Some(Value::Raw(new)))
        });
}

pub(super) fn add_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    subjects: &std::rc::Rc<[dungeon_content::Subject]>,
) {
    Popup::menu(&lists::add_button(ui, "Custom")).show(|ui| {
        for (kind, first) in [
            ("Text", Json::from("")),
            ("Number", 0.into()),
            ("Switch", false.into()),
        ] {
            if ui.button(kind).clicked() {
                let subjects = subjects.clone();
                bench.open(Prompt::for_edit(
                    "Add a custom property",
                    "Add",
                    "",
                    move |entered, transaction, _| {
                        let name = entered.text.as_str();
                        let own = transaction.content().properties(&subjects[0]);
                        let is_structural = ["Name", "Width", "Height", "Legend", "Layers"]
                            .iter()
                            .any(|key| key.eq_ignore_ascii_case(name));
                        let is_of_map = matches!(
                            subjects[0],
                            dungeon_content::Subject::Map(_) | dungeon_content::Subject::Layer(..)
                        );
                        if name.is_empty() {
                            return Err(dungeon_content::NameError::Empty.into());
                        } else if is_of_map && is_structural
                            || own.is_some_and(|own| {
                                own.row(name).is_some()
                                    || own
                                        .iter()
                                        .any(|(known, _)| dungeon_content::same_name(known, name))
                            })
                        {
                            return Err(dungeon_content::EditError::Taken {
                                noun: "a property",
                                name: name.to_owned(),
                            });
                        }
                        Setter {
                            subjects: subjects.clone(),
                            name: name.into(),
                        }
                        .apply(transaction, Some(Value::Raw(first.clone())))
                    },
                ));
            }
        }
    });
}
