//! The property sheet, generated from the property tables. It edits every selected subject at once.

mod custom;
mod entries;
mod header;
mod inventory;
mod lists;
mod meanings;
mod own_values;
mod reference;
mod values;

use std::rc::Rc;

use dungeon_content::property::{Kind, Property, actor, game, tile};
use dungeon_content::rules::Takes;
use dungeon_content::{EditError, Resolver, Source, Subject, Traits, Transaction, Value};
use egui::{Align, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2};
use egui_material_icons::icons::ICON_UNDO;

pub(crate) use lists::add_button;
pub(crate) use meanings::asset_button_ui;
pub(crate) use own_values::layer_names;
pub(crate) use reference::{Tone, drop_down_ui, reference_button};
pub(crate) use values::animation_ui;

use crate::theme::{self, GRID, tokens};
use crate::widgets::{FormSearch, icon_button};
use crate::workbench::Workbench;

const LABEL_WIDTH: f32 = 23.0 * GRID;
/// These lead the sheet, and are open even while nothing in them is set.
const FIRST_GROUPS: [&str; 9] = [
    "Game",
    "Map",
    "Layer",
    "Identity",
    "Behaviour",
    "Rules",
    "Look",
    "Inventory",
    "Place",
];

/// Draws the rules of some subjects, given the first one's traits. The feature that does so is built on the sheet.
pub(crate) type RulesUi = fn(&mut Ui, &mut Workbench<'_>, &[Subject], &Traits<'_>);
/// Draws the form of the ability in a row of the table.
pub(crate) type AbilityUi = fn(&mut Ui, &mut Workbench<'_>, usize);
/// Draws the form of a file, such as the recipe of a sound.
pub(crate) type FileUi = fn(&mut Ui, &mut Workbench<'_>, &dungeon_content::GamePath);

/// One property of the subjects, as the sheet shows it.
struct Row<'a> {
    name: &'a str,
    /// `None` for a custom one.
    property: Option<&'static Property>,
    /// What rules use a custom one as, if any does.
    takes: Option<Takes>,
    /// The first subject's value.
    value: Option<Value>,
    source: Source<'a>,
    /// Whether the subjects differ in it.
    is_mixed: bool,
    /// Whether any subject sets it itself.
    is_set: bool,
    /// Whether its description is left to its tooltip, even in a form.
    is_brief: bool,
    setter: Setter,
}

/// Sets one property on every subject.
#[derive(Clone)]
struct Setter {
    subjects: Rc<[Subject]>,
    name: Rc<str>,
}

impl Setter {
    fn apply(
        &self,
        transaction: &mut Transaction<'_>,
        value: Option<Value>,
    ) -> Result<(), EditError> {
        self.subjects
            .iter()
            .try_for_each(|subject| transaction.set_or_inherit(subject, &self.name, value.clone()))
    }

    fn set(&self, bench: &mut Workbench<'_>, value: Value) {
        let setter = self.clone();
        bench.edit(format!("Set {}", self.name), move |transaction, _| {
            setter.apply(transaction, Some(value))
        });
    }

    fn revert(&self, bench: &mut Workbench<'_>) {
        let setter = self.clone();
        bench.edit(format!("Revert {}", self.name), move |transaction, _| {
            setter.apply(transaction, None)
        });
    }
}

impl Row<'_> {
    fn is_inherited(&self) -> bool {
        self.source != Source::Own
    }
}

pub(crate) fn sheet_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    rules_ui: RulesUi,
    ability_ui: AbilityUi,
    file_ui: FileUi,
) {
    let subjects = bench.selection.subjects();
    header::ui(ui, bench, &subjects);
    let search = match subjects[0] {
        Subject::Actor(_) | Subject::Type(_) => {
            bench.selection.property_search.ui(ui, "Find a property")
        }
        _ => FormSearch::default(),
    };
    ScrollArea::vertical()
        // Going from one actor to another keeps the place, and a new one starts at the top.
        .id_salt((
            std::mem::discriminant(&subjects[0]),
            bench.content.actors().len(),
        ))
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.set_max_width((ui.available_width() - GRID).min(theme::WIDEST_FORM));
            match &subjects[0] {
                Subject::Ability(row) => ability_ui(ui, bench, *row),
                Subject::File(path) => file_ui(ui, bench, path),
                _ => {
                    let count = properties_ui(ui, bench, &subjects, &search, rules_ui);
                    search.summary_ui(ui, count);
                }
            }
        });
}

/// The properties of subjects of one kind that `search` finds, in groups. Gives how many there are.
pub(crate) fn properties_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    subjects: &[Subject],
    search: &FormSearch,
    rules_ui: RulesUi,
) -> usize {
    let (content, shared) = (bench.content, Rc::<[Subject]>::from(subjects));
    let resolver = Resolver::new(content);
    let traits: Vec<_> = subjects
        .iter()
        .filter_map(|subject| resolver.traits_of(subject))
        .collect();
    let Some(first) = traits.first() else {
        return 0;
    };
    let is_shown = |property: &&Property| match &subjects[0] {
        Subject::Settings => property.name != game::FORMAT.name,
        Subject::Type(_) => actor::is_granted(property.name) && property.name != actor::TYPE.name,
        // The Terrains panel sets these, by pictures.
        Subject::Tile(_) => property.group != tile::TERRAIN.group,
        _ => {
            subjects.len() == 1
                || ![actor::UNIQUE_NAME.name, actor::ID.name].contains(&property.name)
        }
    };
    let mut leading = own_values::rows(content, &subjects[0], first);
    leading.retain(|own| search.finds(&[&own.name]));
    let leads = |name: &str| leading.iter().any(|own| own.name == name);
    if !leading.is_empty() {
        search.group_ui(ui, "Own values", true, |ui| {
            ui.push_id(&subjects[0], |ui| {
                for own in &leading {
                    let row = Row {
                        takes: own.takes,
                        ..row(&own.name, own.property, &traits, &shared)
                    };
                    row_ui(ui, bench, &row, first, rules_ui);
                }
            });
        });
    }
    if matches!(subjects[0], Subject::Actor(_)) && !own_values::is_clicking(ui) {
        bench.selection.has_new_receiver = false;
    }
    let mut table: Vec<_> = first.own().table().iter().filter(is_shown).collect();
    table.retain(|property| {
        !leads(property.name) && search.finds(&[property.name, property.group, property.help])
    });
    table.sort_by_key(|property| {
        FIRST_GROUPS
            .iter()
            .position(|group| *group == property.group)
            .unwrap_or(usize::MAX)
    });
    for group in table.chunk_by(|a, b| a.group == b.group) {
        let is_used = group
            .iter()
            .any(|property| first.lookup_as(property.name, Some(property)).1 != Source::Default);
        let starts_open = is_used
            || FIRST_GROUPS.contains(&group[0].group)
                && !matches!(subjects[0], Subject::Conditions(_))
            || group.len() == table.len() && !is_later_condition(group[0].group);
        search.group_ui(ui, group[0].group, starts_open, |ui| {
            // The subject is part of each field's id, so that what is being typed never moves to another.
            ui.push_id(&subjects[0], |ui| {
                for property in group {
                    let mut row = row(property.name, Some(property), &traits, &shared);
                    // A map with no Tile Size of its own has the game's.
                    if row.source == Source::Default && property.name == game::TILE_SIZE.name {
                        row.value = Some(Value::Integer(
                            bench.content.settings().get(&game::TILE_SIZE),
                        ));
                    }
                    row_ui(ui, bench, &row, first, rules_ui);
                }
            });
        });
    }
    let mut names: Vec<_> = traits.iter().flat_map(Traits::custom_names).collect();
    names.retain(|name| !is_form(&subjects[0]) && search.finds(&[name]) && !leads(name));
    names.sort_unstable();
    names.dedup();
    if !names.is_empty() || search.is_empty() && !is_form(&subjects[0]) {
        search.group_ui(ui, "Custom", true, |ui| {
            ui.push_id(&subjects[0], |ui| {
                for name in &names {
                    row_ui(
                        ui,
                        bench,
                        &row(name, None, &traits, &shared),
                        first,
                        rules_ui,
                    );
                }
            });
            custom::add_ui(ui, bench, &shared);
        });
    }
    leading.len() + table.len() + names.len()
}

/// Some properties of one subject, for a form that arranges them itself. None of them is its rules.
pub(crate) fn rows_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    subject: &Subject,
    properties: impl IntoIterator<Item = &'static Property>,
) {
    let Some(traits) = Resolver::new(bench.content).traits_of(subject) else {
        return;
    };
    let (traits, subjects) = ([traits], Rc::from([subject.clone()]));
    ui.push_id(subject, |ui| {
        for property in properties {
            let row = Row {
                is_brief: true,
                ..row(property.name, Some(property), &traits, &subjects)
            };
            row_ui(ui, bench, &row, &traits[0], |_, _, _, _| {});
        }
    });
}

/// The form of the conditions is long, so only its first group, and those that the game changes, start open.
fn is_later_condition(group: &str) -> bool {
    dungeon_content::conditions::GROUPS[1..]
        .iter()
        .any(|later| later[0].group == group)
}

/// Whether each of its values is shown with its description and its range.
fn is_form(subject: &Subject) -> bool {
    matches!(subject, Subject::Settings | Subject::Conditions(_))
}

fn row<'a>(
    name: &'a str,
    property: Option<&'static Property>,
    traits: &[Traits<'a>],
    subjects: &Rc<[Subject]>,
) -> Row<'a> {
    let (value, source) = traits[0].lookup_as(name, property);
    Row {
        is_mixed: traits[1..]
            .iter()
            .any(|other| other.lookup_as(name, property).0 != value),
        is_set: traits.iter().any(|traits| {
            traits.own().value(name).is_some()
                && traits.own().row(name).is_some() == property.is_some()
        }),
        setter: Setter {
            subjects: subjects.clone(),
            name: name.into(),
        },
        name,
        property,
        takes: None,
        is_brief: false,
        value,
        source,
    }
}

fn row_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    row: &Row<'_>,
    first: &Traits<'_>,
    rules_ui: RulesUi,
) {
    if row
        .property
        .is_some_and(|property| property.kind == Kind::Rules)
        && first.own().fault(row.name).is_none()
    {
        return rules_ui(ui, bench, &row.setter.subjects, first);
    }
    let tokens = tokens(ui);
    let name = row.name;
    let kind = row.property.map(|property| property.kind);
    let origin = match row.source {
        _ if row.is_mixed => Some("differs".to_owned()),
        Source::Granter(source) | Source::Type(source) => Some(format!("from {source}")),
        Source::Own | Source::Default => None,
    };
    let note = |ui: &mut Ui, text: &str, color| {
        _ = ui.add(Label::new(RichText::new(text).size(theme::SMALL_SIZE).color(color)).wrap())
    };
    let help = match (row.property, row.takes) {
        (Some(property), _) => property.help,
        (None, Some(_)) => "Its rules read this from each actor that has them.",
        (None, None) => "A property of your own.",
    };
    // Changing one entry would give every subject the rest of the first one's list.
    let is_list = row
        .property
        .is_some_and(|property| property.shape().is_some())
        || matches!(
            kind,
            Some(
                Kind::Inventory
                    | Kind::References(_)
                    | Kind::Animations
                    | Kind::Path
                    | Kind::Portal
                    | Kind::Pair(_)
            )
        );
    ui.push_id((name, kind.is_some()), |ui| {
        ui.horizontal_top(|ui| {
            let room = vec2(
                (ui.available_width() - theme::ROW_HEIGHT - GRID).max(4.0 * GRID),
                theme::ROW_HEIGHT,
            );
            ui.allocate_ui(room, |ui| {
                ui.set_width(room.x);
                labelled_ui(ui, name, help, row.is_set, |ui| {
                    let mut control = |ui: &mut Ui| {
                        match kind {
                            _ if is_list && row.is_mixed => {
                                let first = bench.content.describe(&row.setter.subjects[0]);
                                if ui
                                    .add(egui::Button::new("Make alike"))
                                    .on_hover_text(format!("Give them all the {name} of {first}"))
                                    .clicked()
                                {
                                    match row.value.clone() {
                                        Some(value) => row.setter.set(bench, value),
                                        None => row.setter.revert(bench),
                                    }
                                }
                            }
                            Some(Kind::Inventory) => inventory::add_ui(ui, bench, row),
                            _ => values::ui(ui, bench, row),
                        }
                        if let Some(origin) = &origin {
                            note(ui, origin, tokens.quiet);
                        }
                    };
                    if matches!(kind, Some(Kind::Flag(_) | Kind::Inventory)) {
                        drop(ui.horizontal(control))
                    } else {
                        control(ui)
                    }
                    if is_form(&row.setter.subjects[0]) && !row.is_brief {
                        note(
                            ui,
                            &format!("{help}{}", kind.map(range).unwrap_or_default()),
                            tokens.quiet,
                        );
                    }
                    if let Some(cause) = &first.own().fault(name) {
                        note(ui, cause, tokens.danger);
                    }
                });
            });
            let is_required = [actor::UNIQUE_NAME.name, actor::X.name, actor::Y.name]
                .contains(&name)
                && row.property.is_some();
            if row.is_set
                && !is_required
                && icon_button(ui, ICON_UNDO, &format!("Revert {name}"), false).clicked()
            {
                row.setter.revert(bench);
            }
        });
        if kind == Some(Kind::Inventory) && !row.is_mixed {
            values::ui(ui, bench, row);
        }
    });
}

fn range(kind: Kind) -> String {
    match kind {
        Kind::Integer { default, min, max } => {
            format!(" From {min} to {max}; {default} by default.")
        }
        Kind::Decimal { default, min, max } => {
            format!(" From {min} to {max}; {default} by default.")
        }
        Kind::Amount(default) => format!(" From 0; {default} by default."),
        _ => String::new(),
    }
}

/// A label with what `add` adds to its right. A value that the subject sets itself has a bright label, with a mark.
pub(crate) fn labelled_ui(
    ui: &mut Ui,
    name: &str,
    help: &str,
    is_set: bool,
    add: impl FnOnce(&mut Ui),
) {
    let tokens = tokens(ui);
    ui.horizontal_top(|ui| {
        let width = (ui.available_width() * 0.3).clamp(LABEL_WIDTH, 2.0 * LABEL_WIDTH);
        let (rect, response) =
            ui.allocate_exact_size(vec2(width, theme::ROW_HEIGHT), Sense::hover());
        if is_set {
            let mark = egui::Rect::from_center_size(
                rect.left_center() + vec2(1.0, 0.0),
                vec2(2.0, 3.0 * GRID),
            );
            ui.painter().rect_filled(mark, 1.0, tokens.accent);
        }
        let at = rect.left_center() + vec2(2.0 * GRID, 0.0);
        let font = egui::FontId::proportional(theme::BODY_SIZE - 0.5);
        ui.painter_at(rect).text(
            at,
            egui::Align2::LEFT_CENTER,
            name,
            font,
            if is_set { tokens.text } else { tokens.quiet },
        );
        response.on_hover_text(format!("{name}: {help}"));
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = GRID / 2.0;
            add(ui);
        });
    });
}
