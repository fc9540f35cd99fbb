//! Rules in the property sheet and in Conditions.

use dungeon_content::rules::Unreachable;
use dungeon_content::{Subject, Traits};
use egui::{RichText, Ui};

use super::owners::inherited;
use super::{as_list, own_rules_ui, summary};
use crate::theme;
use crate::widgets::{counted, labelled_button, tooltip};
use crate::workbench::{Command, Pane, Request, Workbench, own_rules};

const MOST_UNFOLDED: usize = 3;

pub(crate) fn rules_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    subjects: &[Subject],
    traits: &Traits<'_>,
) {
    let [subject] = subjects else {
        ui.weak("Select one to edit its rules. To share rules, put them on a Granter.");
        return;
    };
    // Blocks are edited in one place at a time, so that the keyboard and the Edit menu have one to go to.
    if bench.is_shown(Pane::Rules) && bench.selection.rules.owner == *subject {
        contents_ui(ui, bench, subject);
    } else {
        let icon = Command::Show(Pane::Rules).entry().icon;
        let button = labelled_button(ui, icon, "Open in the Rules tab");
        let shortcut = bench.keymap.shortcut(Command::Show(Pane::Rules));
        if tooltip(button, "Edit them with more room", &shortcut).clicked() {
            bench.reveal_rules(subject, "");
        }
        own_rules_ui(ui, bench, subject, MOST_UNFOLDED, None);
    }
    for (owner, name, rules) in inherited(bench.content, traits) {
        let text = format!("Then {} from {name}", counted(rules.len(), "rule"));
        if ui
            .link(RichText::new(text).size(theme::SMALL_SIZE + 1.0))
            .on_hover_text("Go there to change them")
            .clicked()
        {
            match bench.is_shown(Pane::Rules) {
                true => bench.reveal_rules(&owner, ""),
                false => bench.requests.push(Request::Reveal(owner)),
            }
        }
    }
}

/// Lists the rules that the Rules panel shows, to jump between them.
fn contents_ui(ui: &mut Ui, bench: &mut Workbench<'_>, subject: &Subject) {
    let rules = as_list(own_rules(bench.content, subject));
    if rules.is_empty() {
        ui.weak("Add a rule in the Rules tab.");
    }
    let unreachable = Unreachable::among(subject, rules, bench.content.format());
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (rule, unreachable) in rules.iter().enumerate().zip(unreachable) {
            summary::rule_row_ui(ui, bench, subject, rule, unreachable.map(|_| "never runs"));
        }
    });
}
