//! The control for each kind of field.

use dungeon_content::assets::Asset;
use dungeon_content::property::{Kind, Referent};
use dungeon_content::rules::{
    ATTACK, Address, BlockKind, Field, LEADER, Level, NO_TILE, NOBODY, NOTHING, Need, PARTY, SELF,
    Takes, field, field_of, word_for,
};
use dungeon_content::{Animation, Decimal, EditError, Subject, Transaction, Value, same_name};
use egui::{Checkbox, Label, RichText, Ui};
use egui_material_icons::icons::{ICON_ARROW_DROP_DOWN, ICON_CLOSE};
use serde_json::{Value as Json, json};

use super::{Block, row_ui, spot};
use crate::pickers::Picker;
use crate::sheet::{
    Tone, animation_ui, asset_button_ui, drop_down_ui, layer_names, reference_button,
};
use crate::theme::{self, tokens};
use crate::widgets::icon_button;
use crate::workbench::{BlockAction, TextField, Workbench};

pub(super) const SELF_WORD: (&str, &str) = (SELF, "whoever has this rule");
pub(super) const LEADER_WORD: (&str, &str) = (LEADER, "the party's leader");

const OWN_VALUE_WORD: (&str, &str) = (
    "an own value",
    "that each actor sets for itself, on its sheet",
);

/// Sets one field of one block.
#[derive(Clone)]
pub(super) struct Setter {
    pub(super) subject: Subject,
    pub(super) address: Address,
    pub(super) field: &'static Field,
}

impl Setter {
    pub(super) fn new(block: Block<'_>, field: &'static Field) -> Self {
        Self {
            subject: block.subject.clone(),
            address: block.address.clone(),
            field,
        }
    }

    pub(super) fn apply(
        &self,
        transaction: &mut Transaction<'_>,
        value: Json,
    ) -> Result<(), EditError> {
        // A block is known by its first field, so that one stays even when it is empty.
        let is_kept = value != "" || self.field.need == Need::Required;
        transaction.set_field(
            &self.subject,
            &self.address,
            self.field,
            is_kept.then_some(value),
        )
    }

    pub(super) fn set(self, bench: &mut Workbench<'_>, value: Json) {
        let name = self.field.name.trim_start_matches("Set ");
        bench.edit(format!("Set {name}"), move |transaction, _| {
            self.apply(transaction, value)
        });
    }
}

impl Setter {
    /// Sets what was picked. An own value is named after what it stands for, and can then be typed over.
    fn set_name(self, bench: &mut Workbench<'_>, name: &str) {
        let noun = match self.field.takes {
            _ if name != OWN_VALUE_WORD.0 => return self.set(bench, json!(name)),
            Takes::Reference(Referent::Ability) => "Item",
            Takes::Reference(Referent::Actor | Referent::Speaker) => "Target",
            Takes::Reference(Referent::Granter | Referent::Template) => "Kind",
            Takes::Reference(Referent::Tile) => "Tile",
            Takes::Reference(Referent::Track) => "Track",
            _ => self.field.name,
        };
        self.set(bench, json!(format!("{{{SELF}.{}}}", word_for(noun))));
    }
}

pub(super) fn text(block: Block<'_>, field: &Field) -> String {
    match field_of(block.json, field.name) {
        None | Some(Json::Null) => String::new(),
        Some(Json::String(text)) => text.clone(),
        Some(Json::Bool(true)) if field.takes == Takes::Reference(Referent::Actor) => {
            SELF.to_owned()
        }
        Some(other) => other.to_string(),
    }
}

pub(super) fn is_empty(block: Block<'_>, field: &Field) -> bool {
    text(block, field).trim().is_empty()
}

/// Whether it names something by a value in `{ }`.
pub(super) fn is_worked_out(block: Block<'_>, field: &Field) -> bool {
    field_of(block.json, field.name).is_some_and(|json| field.takes.is_worked_out(json))
}

pub(super) fn tone(bench: &Workbench<'_>, block: Block<'_>, field: &Field) -> Tone {
    match field_of(block.json, field.name) {
        _ if field
            .words()
            .iter()
            .any(|word| same_name(word, &text(block, field))) =>
        {
            Tone::Plain
        }
        Some(json) if !field.takes.resolves(json, bench.content) => Tone::Broken,
        _ => Tone::dimmed_if(is_empty(block, field)),
    }
}

pub(super) fn fault_ui(ui: &mut Ui, cause: &str) {
    ui.add(
        Label::new(
            RichText::new(cause)
                .size(theme::SMALL_SIZE)
                .color(tokens(ui).danger),
        )
        .wrap(),
    );
}

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>, block: Block<'_>, field: &'static Field) {
    let setter = Setter::new(block, field);
    let label = block.label(field);
    let text = text(block, field);
    let is_typed = matches!(
        field.takes,
        Takes::Line
            | Takes::Expression
            | Takes::Ticks
            | Takes::Remark
            | Takes::Reference(Referent::Flag)
    );
    let is_if_of_rule = *field == field::IF && block.address.list.level() == Level::Rules;
    let takes_keyboard = is_typed
        && (field.need == Need::Required || is_if_of_rule)
        && ui.memory(|memory| memory.top_modal_layer().is_none())
        && block.take_action(bench, BlockAction::TakeKeyboard);
    let typed = TextField::new(&label, &text)
        .hint(field.default)
        .focused(takes_keyboard);
    let shown = match text.as_str() {
        "" if field.may_be_empty() => "the usual",
        "" if field.need == Need::Required => "Choose…",
        "" => field.default,
        text => text,
    };
    match field.takes {
        _ if is_worked_out(block, field) => row_ui(ui, |ui| {
            if icon_button(ui, ICON_CLOSE, &format!("Clear {label}"), false).clicked() {
                setter.clone().set(bench, json!(""));
            }
            ui.vertical(|ui| {
                typed.ui(ui, bench, move |text, transaction, _| {
                    setter.apply(transaction, json!(text.trim()))
                })
            });
        }),
        Takes::Remark => {
            typed
                .hint("A comment for whoever reads this")
                .prose(true)
                .ui(ui, bench, move |text, transaction, _| {
                    setter.apply(transaction, json!(text))
                });
        }
        Takes::Callee | Takes::Line if [field::NAME, field::QUEST].contains(field) => {
            typed
                .hint("A name")
                .ui(ui, bench, move |text, transaction, _| {
                    setter.apply(transaction, json!(text.trim()))
                });
        }
        Takes::Callee | Takes::Layer => {
            let mut names = match field.takes {
                Takes::Layer => layer_names(bench.content),
                _ => bench.content.call_names(),
            };
            names.push(OWN_VALUE_WORD.0);
            if let Some(name) = drop_down_ui(ui, bench, &label, shown, &names, text.is_empty()) {
                setter.set_name(bench, name);
            }
        }
        Takes::Switch if field.need != Need::Required => {
            let mut is_on = text == "true";
            if ui
                .add(Checkbox::without_text(&mut is_on))
                .accessible_name(&label)
                .changed()
            {
                setter.set(bench, json!(is_on));
            }
        }
        Takes::Line => {
            typed.hint("Text. {ess} shows a value.").prose(true).ui(
                ui,
                bench,
                move |text, transaction, _| setter.apply(transaction, json!(text)),
            );
        }
        Takes::Expression => {
            let hint = match field.need {
                Need::Required
                    if [field::IF.name, BlockKind::While.name()].contains(&field.name) =>
                {
                    "A condition"
                }
                Need::Required => "A number",
                _ => field.default,
            };
            typed
                .hint(hint)
                .expression()
                .ui(ui, bench, move |text, transaction, _| {
                    let number = text
                        .trim()
                        .parse::<Decimal>()
                        .ok()
                        .filter(|number| number.to_string() == text.trim());
                    setter.apply(
                        transaction,
                        number.map_or_else(|| json!(text.trim()), Json::from),
                    )
                });
        }
        Takes::Ticks => {
            let typed = typed.ui(ui, bench, move |text, transaction, _| match text.trim() {
                "" => setter.apply(transaction, json!("")),
                text => setter.apply(
                    transaction,
                    Kind::integer(0, 0, i32::MAX).parse(text)?.to_json(),
                ),
            });
            typed.on_hover_text("In ticks: 60 are a second");
        }
        Takes::Reference(Referent::Flag) => row_ui(ui, |ui| {
            if icon_button(
                ui,
                ICON_ARROW_DROP_DOWN,
                &format!("Choose the flag of {}", block.address),
                false,
            )
            .clicked()
            {
                pick(bench, block, field, Referent::Flag);
            }
            ui.vertical(|ui| {
                typed
                    .hint("A flag's name")
                    .ui(ui, bench, move |text, transaction, _| {
                        setter.apply(transaction, json!(text.trim()))
                    })
            });
        }),
        Takes::Reference(referent) => {
            let sprite = bench
                .content
                .abilities()
                .get(&text)
                .map(|ability| ability.frames())
                .filter(|_| referent == Referent::Ability);
            if reference_button(ui, bench, &label, shown, sprite, tone(bench, block, field))
                .clicked()
            {
                pick(bench, block, field, referent);
            }
        }
        Takes::Picture => asset_button_ui(
            ui,
            bench,
            Asset::Picture,
            &label,
            &text,
            move |name, transaction| setter.clone().apply(transaction, json!(name)),
        ),
        Takes::Spot => spot::ui(ui, bench, block, field, shown),
        Takes::Choice(choices) => {
            if let Some(choice) = drop_down_ui(ui, bench, &label, &text, choices, false) {
                setter.set(bench, json!(choice));
            }
        }
        Takes::Animation => {
            let frames = field_of(block.json, field.name)
                .and_then(|json| serde_json::from_value::<Vec<String>>(json.clone()).ok());
            let animation = frames.map_or_else(|| Animation::parse(&text), Animation::new);
            let caption = animation.is_empty().then_some(field.default);
            animation_ui(
                ui,
                bench,
                &label,
                caption,
                &animation,
                false,
                move |chosen, bench| {
                    setter.set(
                        bench,
                        if chosen.is_empty() {
                            json!("")
                        } else {
                            Value::Animation(chosen).to_json()
                        },
                    );
                },
            );
        }
        _ => {}
    }
}

fn pick(bench: &mut Workbench<'_>, block: Block<'_>, field: &'static Field, referent: Referent) {
    use BlockKind::{Afflict, Battle, Cure, Heal, Hurt, SetTile, Use};
    let (content, setter) = (bench.content, Setter::new(block, field));
    let mut picker = Picker::new(
        content,
        referent,
        &text(block, field),
        move |name, bench| setter.set_name(bench, &name),
    )
    .for_field(content, field.name);
    let kind = BlockKind::of(block.json, block.address.list.level()).ok();
    let words: &[_] = match (referent, kind) {
        (Referent::Actor, Some(Heal | Hurt | Afflict | Cure)) => {
            &[SELF_WORD, LEADER_WORD, (PARTY, "every member")]
        }
        (Referent::Actor, _) => &[SELF_WORD, LEADER_WORD],
        (Referent::Speaker, _) => &[SELF_WORD, LEADER_WORD, (NOBODY, "a narrator")],
        (Referent::Ability, Some(Use)) => {
            &[(ATTACK, "a plain attack"), (NOTHING, "passes the turn")]
        }
        (Referent::Tile, Some(SetTile)) => &[(NO_TILE, "empties the cells")],
        _ => &[],
    };
    if referent != Referent::Flag {
        picker = picker.with_words(&[OWN_VALUE_WORD]);
    }
    if kind == Some(Battle) {
        picker = picker.and(content, Referent::Granter);
    }
    if field.need != Need::Required || field.may_be_empty() {
        picker = picker.or_none();
    }
    bench.open(picker.with_words(words));
}
