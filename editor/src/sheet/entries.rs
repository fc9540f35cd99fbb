//! The controls for properties that hold a small table: elements, growth, levels, and abilities with a number.

use std::rc::Rc;

use dungeon_content::property::{Entry, Property, Referent, Shape};
use dungeon_content::{Amount, Content, EditError, Subject, Token, Transaction, Value, same_name};
use egui::{Align, Layout, Popup, Ui};

use super::Row;
use super::lists::{add_button, entry_ui, with};
use super::reference::{Tone, reference_button};
use crate::pickers::Picker;
use crate::theme::GRID;
use crate::workbench::{TextField, Workbench};

/// One property's entries, and whose they are.
#[derive(Clone)]
struct Table {
    subjects: Rc<[Subject]>,
    property: &'static Property,
    entries: Vec<Entry>,
    is_inherited: bool,
}

impl Table {
    fn apply(&self, transaction: &mut Transaction<'_>, entries: &[Entry]) -> Result<(), EditError> {
        let mut subjects = self.subjects.iter();
        subjects.try_for_each(|subject| transaction.set_entries(subject, self.property, entries))
    }

    /// Replaces, adds or removes the entry at `index`.
    fn set(&self, bench: &mut Workbench<'_>, index: usize, entry: Option<Entry>) {
        let table = self.clone();
        bench.edit(
            format!("Set {}", self.property.name),
            move |transaction, _| table.apply(transaction, &with(&table.entries, index, entry)),
        );
    }

    fn lists(&self, name: &str) -> bool {
        self.entries
            .iter()
            .any(|entry| same_name(&entry.name, name))
    }

    /// The number of the entry of this name, which emptying the field removes.
    fn number_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>, name: &str) {
        let index = self.entries.iter().position(|entry| entry.name == name);
        let text = index.map_or(String::new(), |index| {
            self.entries[index].number.to_string()
        });
        let (table, label, name) = (
            self.clone(),
            format!("{name} in {}", self.property.name),
            name.to_owned(),
        );
        let field = TextField::new(&label, &text).hint("0").width(11.0 * GRID);
        field
            .dimmed(self.is_inherited)
            .ui(ui, bench, move |text, transaction, _| {
                let number = Some(text.trim())
                    .filter(|text| !text.is_empty())
                    .map(amount)
                    .transpose()?;
                let entry = number.map(|number| Entry { name, number });
                table.apply(
                    transaction,
                    &with(&table.entries, index.unwrap_or(table.entries.len()), entry),
                )
            });
    }
}

fn amount(text: &str) -> Result<Amount, String> {
    text.parse().map_err(|error| format!("{error}"))
}

pub(super) fn ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: &Row<'_>,
    property: &'static Property,
    shape: Shape,
) {
    let table = Table {
        subjects: row.setter.subjects.clone(),
        property,
        entries: match &row.value {
            Some(Value::Raw(json)) => shape.read(json).unwrap_or_default(),
            _ => shape.default_entries(),
        },
        is_inherited: row.is_inherited(),
    };
    match shape {
        Shape::Elements => elements_ui(ui, bench, &table),
        Shape::RisingNumbers => numbers_ui(ui, bench, table),
        Shape::Stats => {
            for stat in Shape::STATS {
                ui.horizontal(|ui| {
                    table.number_ui(ui, bench, stat);
                    ui.weak(stat);
                });
            }
        }
        Shape::AbilityLevels => abilities_ui(ui, bench, &table, "at", Amount::whole(2)),
        Shape::AbilityChances => abilities_ui(ui, bench, &table, "%", Amount::whole(50)),
    }
}

/// The elements that the game's abilities have, each once.
fn elements(content: &Content) -> Vec<&str> {
    let mut names = Vec::<&str>::new();
    for ability in &content.abilities().rows {
        let name = ability.tokens().text(Token::Element);
        if let Some(name) = name.filter(|name| !names.iter().any(|known| same_name(known, name))) {
            names.push(name);
        }
    }
    names
}

fn elements_ui(ui: &mut Ui, bench: &mut Workbench<'_>, table: &Table) {
    let title = table.property.name;
    for (index, entry) in table.entries.iter().enumerate() {
        if entry_ui(ui, index, &format!("{} from {title}", entry.name), |ui| {
            _ = ui.label(&entry.name)
        }) {
            table.set(bench, index, None);
        }
    }
    Popup::menu(&add_button(ui, title)).show(|ui| {
        let mut names = elements(bench.content);
        names.retain(|name| !table.lists(name));
        if names.is_empty() {
            ui.weak("Add an element to an ability's Battle Stats first.");
        }
        for name in names {
            if ui.button(name).clicked() {
                let entry = Entry {
                    name: name.to_owned(),
                    ..Entry::default()
                };
                table.set(bench, table.entries.len(), Some(entry));
            }
        }
    });
}

fn numbers_ui(ui: &mut Ui, bench: &mut Workbench<'_>, table: Table) {
    let numbers: Vec<_> = table
        .entries
        .iter()
        .map(|entry| entry.number.to_string())
        .collect();
    let text = numbers.join(", ");
    let field = TextField::new(table.property.name, &text).prose(true);
    field
        .dimmed(table.is_inherited)
        .ui(ui, bench, move |text, transaction, _| {
            let words = text
                .split([',', ' ', '\t', '\n'])
                .filter(|word| !word.is_empty());
            let entry = |word| {
                amount(word).map(|number| Entry {
                    number,
                    ..Entry::default()
                })
            };
            table.apply(
                transaction,
                &words.map(entry).collect::<Result<Vec<_>, _>>()?,
            )
        });
}

/// `unit` stands by each number, and `first` is the number of a new entry.
fn abilities_ui(ui: &mut Ui, bench: &mut Workbench<'_>, table: &Table, unit: &str, first: Amount) {
    let (content, title) = (bench.content, table.property.name);
    let pick = |bench: &mut Workbench<'_>, index: usize| {
        let (old, own) = (table.entries.get(index), table.clone());
        let (current, number) = old.map_or(("", first), |old| (&old.name, old.number));
        let picker = Picker::new(content, Referent::Ability, current, move |name, bench| {
            own.set(bench, index, Some(Entry { name, number }))
        });
        bench.open(picker.only(|name| same_name(name, current) || !table.lists(name)));
    };
    for (index, Entry { name, .. }) in table.entries.iter().enumerate() {
        let row = |ui: &mut Ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let is_before = unit.starts_with(char::is_alphabetic);
                if !is_before {
                    ui.weak(unit);
                }
                table.number_ui(ui, bench, name);
                if is_before {
                    ui.weak(unit);
                }
                let tone =
                    Tone::dimmed_if(table.is_inherited).or_broken(content, Referent::Ability, name);
                if reference_button(
                    ui,
                    bench,
                    &format!("{title} {}", index + 1),
                    name,
                    None,
                    tone,
                )
                .on_hover_text(name)
                .clicked()
                {
                    pick(bench, index);
                }
            });
        };
        if entry_ui(ui, index, &format!("{name} from {title}"), row) {
            table.set(bench, index, None);
        }
    }
    if add_button(ui, title).clicked() {
        pick(bench, table.entries.len());
    }
}
