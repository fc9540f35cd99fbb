//! The controls of the properties whose text is a picture, a font, a colour, a word or a language.

use dungeon_content::assets::Asset;
use dungeon_content::property::{Meaning, Property};
use dungeon_content::{Color, EditError, Transaction, Value};
use egui::Ui;

use super::Row;
use super::reference::{Tone, reference_button};
use crate::pickers::AssetPicker;
use crate::theme::GRID;
use crate::workbench::{Request, TextField, Workbench};

pub(super) fn ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: &Row<'_>,
    property: &'static Property,
    meaning: Meaning,
) {
    let text = match &row.value {
        Some(Value::Text(text)) => text.as_str(),
        _ => "",
    };
    let setter = row.setter.clone();
    let set = move |text: &str, transaction: &mut Transaction<'_>| {
        let text = text.trim();
        match property.fault_of_text(text) {
            Some(cause) => Err(cause.into()),
            None => setter.apply(
                transaction,
                (!text.is_empty()).then(|| Value::Text(text.to_owned())),
            ),
        }
    };
    let field = TextField::new(property.name, text).hint(property.usual_text());
    match meaning {
        Meaning::Asset(kind) => asset_button_ui(ui, bench, kind, property.name, text, set),
        Meaning::Word(_) | Meaning::Language => {
            field.ui(ui, bench, move |text, transaction, _| {
                set(text, transaction)
            });
        }
        Meaning::Color(usual) => {
            ui.horizontal(|ui| {
                let own = text.parse().ok().filter(|_| !text.is_empty());
                color_ui(
                    ui,
                    bench,
                    property.name,
                    own.or(usual.parse().ok()).unwrap_or_default(),
                    set.clone(),
                );
                (field.width(24.0 * GRID)).ui(ui, bench, move |text, transaction, _| {
                    set(text, transaction)
                });
            });
        }
    }
}

/// One drag in its pop-up is one step of undo.
fn color_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    name: &str,
    mut color: Color,
    set: impl Fn(&str, &mut Transaction<'_>) -> Result<(), EditError> + 'static,
) {
    let response = ui.color_edit_button_srgba_unmultiplied(&mut color.0);
    let response = response.accessible_name(format!("Pick {name}"));
    if response.changed() {
        bench.gesture("Set a colour", true, move |transaction, _| {
            set(&color.to_string(), transaction)
        });
    }
    let was_picking = ui.data(|data| data.get_temp(response.id.with("picking"))) == Some(true);
    let is_picking = was_picking || response.changed();
    let is_held = ui.input(|input| input.pointer.any_down());
    if is_picking && !is_held {
        bench.requests.push(Request::FinishGesture);
    }
    ui.data_mut(|data| data.insert_temp(response.id.with("picking"), is_picking && is_held));
}

/// Shows the picture or the font that `name` means, and opens its picker.
pub(crate) fn asset_button_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    kind: Asset,
    label: &str,
    name: &str,
    assign: impl Fn(&str, &mut Transaction<'_>) -> Result<(), EditError> + 'static,
) {
    let content = bench.content;
    // An Icon may be an image.
    let is_image =
        label == dungeon_content::property::game::ICON.name && content.image(name).is_some();
    let tone = match name.is_empty() || is_image || content.asset(kind, name).is_some() {
        true => Tone::Plain,
        false => Tone::Broken,
    };
    if reference_button(ui, bench, label, name, None, tone).clicked() {
        bench.open(AssetPicker::new(kind, label, name, assign));
    }
}
