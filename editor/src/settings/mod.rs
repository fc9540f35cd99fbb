//! The forms of the game's settings, of every condition, of the input and of the Types.

mod input;

use dungeon_content::property::actor;
use dungeon_content::{Properties, Subject};
use egui::{ScrollArea, Ui};
use egui_material_icons::icons::ICON_CATEGORY;

use crate::sheet::{RulesUi, properties_ui};
use crate::theme::{self, GRID};
use crate::widgets::labelled_button;
use crate::workbench::{Command, ListRow, Pane, Prompt, Request, RowIcon, Workbench};

pub(crate) fn conditions_ui(ui: &mut Ui, bench: &mut Workbench<'_>, rules_ui: RulesUi) {
    let conditions = bench.content.conditions();
    bench.status.hint = "Conditions: every number that the game can be tuned by. The arrow beside a value resets it.".to_owned();
    let search = bench.selection.condition_search.ui(ui, "Find a condition");
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width((ui.available_width() - GRID).min(theme::WIDEST_FORM));
        let mut count = properties_ui(ui, bench, &[Subject::Settings], &search, rules_ui);
        if search.finds(&["Input keys buttons axes gamepad controls"]) {
            search.group_ui(ui, "Input", false, |ui| input::ui(ui, bench));
            count += 1;
        }
        let mut groups: Vec<_> = conditions.groups().collect();
        groups.retain(|(name, _)| bench.content.has_use_for(name));
        groups.sort_by_key(|(name, _)| *name != actor::RULES.group);
        for (name, _) in groups {
            count += properties_ui(
                ui,
                bench,
                &[Subject::Conditions(name.to_owned())],
                &search,
                rules_ui,
            );
        }
        let mut types = bench.content.type_names();
        types.retain(|name| search.finds(&[name, "Types"]));
        if !types.is_empty() {
            search.group_ui(ui, "Types", true, |ui| types_ui(ui, bench, &types));
        }
        search.summary_ui(ui, count + types.len());
    });
}

fn types_ui(ui: &mut Ui, bench: &mut Workbench<'_>, names: &[&str]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for &name in names {
        let subject = Subject::Type(name.to_owned());
        let row = ListRow {
            leading: RowIcon::Icon(ICON_CATEGORY),
            label: name,
            detail: if bench.content.is_built_in_type(name) {
                "built in"
            } else {
                ""
            },
            is_selected: bench.selection.is_inspecting(&subject),
        };
        let response = row.ui(ui, bench);
        bench.subject_menu(&response, &subject);
        if response.clicked() {
            bench.requests.push(Request::Reveal(subject));
        }
    }
    ui.add_space(GRID);
    let entry = Command::NewType.entry();
    bench.command_ui(ui, Command::NewType, |ui| {
        labelled_button(ui, entry.icon, entry.label)
    });
}

pub(crate) fn new_type_prompt() -> Prompt {
    let prompt = Prompt::for_edit(
        "New Type",
        "Create",
        "",
        |entered, transaction, selection| {
            selection.inspect(transaction.add_type(&entered.text, Properties::new(actor::ALL))?);
            Ok(())
        },
    );
    prompt.then_show(Pane::Properties)
}
