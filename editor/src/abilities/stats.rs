//! An ability's Battle Stats, with a field for each token.

use dungeon_content::property::Referent;
use dungeon_content::{Ability, Column, Token, TokenValue, same_name};
use egui::{Align, Layout, Popup, ScrollArea, Ui, vec2};
use egui_material_icons::icons::ICON_CLOSE;

use super::form::change;
use crate::pickers::Picker;
use crate::sheet::{Tone, add_button, labelled_ui, reference_button};
use crate::theme::{GRID, ROW_HEIGHT};
use crate::widgets::icon_button;
use crate::workbench::{Prompt, TextField, Workbench};

/// The tokens that always have a field.
const USUAL_STATS: [Token; 4] = [Token::Damage, Token::Heal, Token::Cost, Token::Range];

fn set(bench: &mut Workbench<'_>, row: usize, key: &str, value: Option<String>) {
    let key = key.to_owned();
    change(bench, "Battle Stats", row, move |ability| {
        ability.set_stat(&key, value.as_deref());
        Ok(())
    });
}

fn pick_state(bench: &mut Workbench<'_>, row: usize, current: &str) {
    bench.open(Picker::new(
        bench.content,
        Referent::Granter,
        current,
        move |name, bench| set(bench, row, Token::State.key(), Some(name)),
    ));
}

pub(super) fn stats_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: usize, ability: &Ability) {
    let tokens = ability.stats();
    let is_other = |key: &&str| {
        !Token::named(key).is_some_and(|token| USUAL_STATS.contains(&token))
            && !same_name(key, "sprite")
    };
    let others = tokens.iter().map(|token| token.key.as_str());
    let keys = USUAL_STATS.map(Token::key).into_iter();
    for (index, key) in keys.chain(others.filter(is_other)).enumerate() {
        let help = Token::named(key).map_or("A token of your own.", Token::help);
        let value = ability.stat(key);
        ui.push_id(index, |ui| {
            labelled_ui(ui, key, help, value.is_some(), |ui| {
                let value = value.as_deref().unwrap_or_default();
                if index < USUAL_STATS.len() {
                    return number_ui(ui, bench, row, key, value);
                }
                let room = vec2(ui.available_width(), ROW_HEIGHT);
                ui.allocate_ui_with_layout(room, Layout::right_to_left(Align::Min), |ui| {
                    if icon_button(ui, ICON_CLOSE, &format!("Remove {key}"), false).clicked() {
                        set(bench, row, key, None);
                    }
                    ui.vertical(|ui| value_ui(ui, bench, row, key, value));
                });
            });
        });
    }
    Popup::menu(&add_button(ui, "Battle Stats")).show(|ui| add_ui(ui, bench, row, ability));
}

fn number_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: usize, key: &str, value: &str) {
    text_ui(
        ui,
        bench,
        row,
        TextField::new(key, value).width(20.0 * GRID),
        key,
        |text| Column::Value.normalise(text),
    );
}

fn value_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: usize, key: &str, value: &str) {
    if Token::named(key).is_none_or(|token| token.value() != TokenValue::Granter) {
        return text_ui(ui, bench, row, TextField::new(key, value), key, |text| {
            Ok(text.trim().to_owned())
        });
    }
    let tone = Tone::Plain.or_broken(bench.content, Referent::Granter, value);
    if reference_button(ui, bench, key, value, None, tone).clicked() {
        pick_state(bench, row, value);
    }
}

/// Empty text removes the token.
fn text_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: usize,
    field: TextField<'_>,
    key: &str,
    read: fn(&str) -> Result<String, String>,
) {
    let key = key.to_owned();
    field.ui(ui, bench, move |text, transaction, _| {
        let text = read(text)?;
        transaction.change_ability(row, |ability| {
            ability.set_stat(&key, Some(text.as_str()).filter(|text| !text.is_empty()));
            Ok(())
        })
    });
}

fn add_ui(ui: &mut Ui, bench: &mut Workbench<'_>, row: usize, ability: &Ability) {
    if ui.button("One of your own…").clicked() {
        bench.open(own_token_prompt(row));
    }
    ui.separator();
    let is_free =
        |token: &Token| !USUAL_STATS.contains(token) && ability.stat(token.key()).is_none();
    ScrollArea::vertical()
        .max_height(14.0 * ROW_HEIGHT)
        .show(ui, |ui| {
            for token in Token::all().filter(is_free) {
                let button = ui
                    .button(token.key())
                    .accessible_name(format!("Add {}", token.key()));
                if button.on_hover_text(token.help()).clicked() {
                    match token {
                        Token::State => pick_state(bench, row, ""),
                        Token::Element => set(bench, row, token.key(), Some("fire".to_owned())),
                        Token::Slot => set(bench, row, token.key(), Some("hand".to_owned())),
                        Token::Chance => set(bench, row, token.key(), Some("50".to_owned())),
                        _ => set(bench, row, token.key(), Some("1".to_owned())),
                    }
                }
            }
        });
}

fn own_token_prompt(row: usize) -> Prompt {
    Prompt::for_edit(
        "Add a battle stat",
        "Add",
        "",
        move |entered, transaction, _| {
            let key = entered.text.as_str();
            transaction.change_ability(row, |ability| match ability.stat(key) {
                _ if key.is_empty()
                    || !key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
                    || same_name(key, "sprite") =>
                {
                    Err("a stat's name is one word, and not sprite"
                        .to_owned()
                        .into())
                }
                Some(_) => Err(format!("it has {key} already").into()),
                None => {
                    ability.set_stat(key, Some("1"));
                    Ok(())
                }
            })
        },
    )
}
