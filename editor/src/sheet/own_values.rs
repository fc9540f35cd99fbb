//! The values that lead an actor's sheet: those that its rules read from it, each with the control that suits.

use dungeon_content::assets::Asset;
use dungeon_content::property::{Property, actor};
use dungeon_content::rules::Takes;
use dungeon_content::{Content, Decimal, Subject, Traits, Value};
use egui::Ui;
use serde_json::Value as Json;

use super::reference::{Tone, drop_down_ui, reference_button};
use super::{Row, custom};
use crate::pickers::Picker;
use crate::workbench::{TextField, Workbench};

pub(super) struct OwnValue {
    pub(super) name: String,
    pub(super) property: Option<&'static Property>,
    pub(super) takes: Option<Takes>,
}

pub(super) fn rows(content: &Content, subject: &Subject, traits: &Traits<'_>) -> Vec<OwnValue> {
    let mut rows = Vec::new();
    if !matches!(subject, Subject::Actor(_) | Subject::Type(_)) {
        return rows;
    }
    for asked in content.asked_of(traits) {
        rows.push(OwnValue {
            name: asked.name,
            property: None,
            takes: Some(asked.takes),
        });
    }
    let is_contents =
        |row: &&Property| [actor::INVENTORY.name, actor::ESS.name].contains(&row.name);
    for row in actor::ALL
        .iter()
        .filter(|_| traits.is_treasure() || traits.get(&actor::TRADE) && !traits.get(&actor::PURGE))
        .filter(is_contents)
    {
        rows.push(OwnValue {
            name: row.name.to_owned(),
            property: Some(row),
            takes: None,
        });
    }
    rows
}

/// The names of the layers of every map, each once.
pub(crate) fn layer_names(content: &Content) -> Vec<&str> {
    let layers = content.maps().iter().flat_map(|(_, map)| map.layers());
    let mut names: Vec<_> = layers.map(|layer| layer.name().as_str()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: &Row<'_>, takes: Takes) {
    let (content, setter) = (bench.content, row.setter.clone());
    let json = row.value.as_ref().map(Value::to_json);
    let text = json
        .as_ref()
        .and_then(Json::as_str)
        .filter(|_| !row.is_mixed)
        .unwrap_or_default();
    match takes {
        Takes::Reference(referent) => {
            let sprite = content
                .abilities()
                .get(text)
                .map(|ability| ability.frames());
            let tone = Tone::dimmed_if(row.is_inherited()).or_broken(content, referent, text);
            if reference_button(ui, bench, row.name, text, sprite, tone).clicked() {
                bench.open(Picker::new(content, referent, text, move |name, bench| {
                    setter.set(bench, Value::Raw(name.into()))
                }));
            }
        }
        Takes::Picture => super::asset_button_ui(
            ui,
            bench,
            Asset::Picture,
            row.name,
            text,
            move |name, transaction| {
                setter.apply(
                    transaction,
                    (!name.is_empty()).then(|| Value::Raw(name.into())),
                )
            },
        ),
        Takes::Layer | Takes::Callee => {
            let names = if takes == Takes::Layer {
                layer_names(content)
            } else {
                content.call_names()
            };
            if let Some(name) = drop_down_ui(ui, bench, row.name, text, &names, row.is_inherited())
            {
                setter.set(bench, Value::Raw(name.into()));
            }
        }
        // What it inherits is only a hint, so that typing starts afresh.
        Takes::Line if row.is_inherited() && !row.is_mixed => {
            let is_new = !is_clicking(ui) && std::mem::take(&mut bench.selection.has_new_receiver);
            let field = TextField::new(row.name, "")
                .hint(text)
                .prose(true)
                .focused(is_new);
            field.ui(ui, bench, move |text, transaction, _| {
                setter.apply(transaction, Some(Value::Raw(text.into())))
            });
        }
        // Nothing says yet whether it is a number.
        Takes::Expression if json.is_none() => {
            TextField::new(row.name, "")
                .hint("0")
                .ui(ui, bench, move |text, transaction, _| {
                    let number = text.trim().parse::<Decimal>().ok();
                    setter.apply(
                        transaction,
                        Some(Value::Raw(number.map_or_else(|| text.into(), Json::from))),
                    )
                });
        }
        _ => custom::ui(ui, bench, row),
    }
}

/// Whether a click is under way, whose end would take the keyboard away from a field again.
pub(super) fn is_clicking(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
}
