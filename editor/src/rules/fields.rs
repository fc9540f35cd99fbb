//! The control for each kind of field.

use dungeon_content::property::{Kind, Referent};
use dungeon_content::rules::{
    Address, Field, LEADER, Level, NOBODY, Need, SELF, Takes, field, field_of,
};
use dungeon_content::{Animation, Decimal, EditError, Subject, Transaction, Value};
use egui::{Label, RichText, Ui};
use egui_material_icons::icons::ICON_ARROW_DROP_DOWN;
use serde_json::{Value as Json, json};

use super::{Block, row_ui, spot};
use crate::pickers::Picker;
use crate::sheet::{Tone, animation_ui, drop_down_ui, reference_button};
use crate::theme::{self, tokens};
use crate::widgets::icon_button;
use crate::workbench::{BlockAction, TextField, Workbench};

pub(super) const SELF_WORD: (&str, &str) = (SELF, "whoever has this rule");
pub(super) const LEADER_WORD: (&str, &str) = (LEADER, "the party's leader");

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
        bench.edit(format!("Set {}", self.field.name), move |transaction, _| {
            self.apply(transaction, value)
        });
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

pub(super) fn tone(bench: &Workbench<'_>, block: Block<'_>, field: &Field) -> Tone {
    match field_of(block.json, field.name) {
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
    let is_typed = matches!(field.takes, Takes::Line | Takes::Expression | Takes::Ticks);
    let is_if_of_rule = *field == field::IF && block.address.list.level() == Level::Rules;
    let takes_keyboard = is_typed
        && (field.need == Need::Required || is_if_of_rule)
        && ui.memory(|memory| memory.top_modal_layer().is_none())
        && block.take_action(bench, BlockAction::TakeKeyboard);
    let typed = TextField::new(&label, &text)
        .hint(field.default)
        .focused(takes_keyboard);
    let shown = match text.as_str() {
        "" if field.need == Need::Required => "Choose…",
        "" => field.default,
        text => text,
    };
    match field.takes {
        Takes::Line => {
            typed.hint("Text. {ess} shows a value.").prose(true).ui(
                ui,
                bench,
                move |text, transaction, _| setter.apply(transaction, json!(text)),
            );
        }
        Takes::Expression => {
            let hint = if field.need == Need::Required {
                "A value or a condition"
            } else {
                field.default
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
                pick(bench, setter.clone(), Referent::Flag, &text);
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
                pick(bench, setter, referent, &text);
            }
        }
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

fn pick(bench: &mut Workbench<'_>, setter: Setter, referent: Referent, current: &str) {
    let is_optional = setter.field.need != Need::Required;
    let picker = Picker::new(bench.content, referent, current, move |name, bench| {
        setter.set(bench, json!(name))
    });
    let picker = match referent {
        Referent::Actor => picker.with_words(&[SELF_WORD, LEADER_WORD]),
        Referent::Speaker => picker.with_words(&[SELF_WORD, LEADER_WORD, (NOBODY, "a narrator")]),
        _ => picker,
    };
    bench.open(if is_optional {
        picker.or_none()
    } else {
        picker
    });
}
