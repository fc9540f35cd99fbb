//! The Rules panel: one owner's rules with room to write them, beside the list of all owners.

use std::collections::HashMap;

use dungeon_content::property::actor::RULES;
use dungeon_content::rules::{ListAddress, Unreachable};
use dungeon_content::{Resolver, Subject, Traits};
use egui::{
    Align, Button, Id, Label, Layout, Popup, PopupCloseBehavior, RichText, ScrollArea, Stroke, Ui,
    UiBuilder, vec2,
};
use egui_material_icons::icons::*;

use super::folding::FoldAll;
use super::owners::{Owner, OwnerList, inherited};
use super::{as_list, fields, menu, own_rules_ui, summary};
use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{counted, icon_button, labelled_button, shortened};
use crate::workbench::{Workbench, own_rules};

const LIST_WIDTH: f32 = 42.0 * GRID;
/// In a narrower panel the list drops down from the title.
const NARROWEST_WITH_LIST: f32 = 165.0 * GRID;
/// Any wider, and a block's menu is too far from its fields.
const WIDEST_RULES: f32 = 280.0 * GRID;
const MOST_UNFOLDED: usize = 12;

#[derive(Default)]
pub(crate) struct RulesPanel {
    owners: OwnerList,
    folds: HashMap<Subject, FoldAll>,
}

impl RulesPanel {
    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let subject = bench.selection.rules.owner.clone();
        let mut room = ui.max_rect();
        let has_list = room.width() >= NARROWEST_WITH_LIST;
        // The ids do not come from the tab, so that folds and scrolling outlast its being moved or closed.
        let part = |name: &str, rect| {
            UiBuilder::new()
                .scope_id(Id::unique(("rules panel", name)))
                .max_rect(rect)
        };
        if has_list {
            let width = (room.width() / 6.0).clamp(LIST_WIDTH, 1.5 * LIST_WIDTH);
            let (list, rest) = room.split_left_right_at_x((room.left() + width).round());
            self.owners
                .ui(&mut ui.new_child(part("owners", list)), bench);
            let line = Stroke::new(1.0, tokens(ui).line);
            ui.painter().vline(rest.left() + GRID, rest.y_range(), line);
            room = rest.with_min_x(rest.left() + 3.0 * GRID);
        }
        let ui = &mut ui.new_child(part("rules", room));
        let resolver = Resolver::new(bench.content);
        let owner = Owner::of(bench.content, &resolver, subject.clone());
        let Some(traits) = resolver.traits_of(&subject) else {
            return;
        };
        if bench.status.hint.is_empty() && bench.selection.pending_pick.is_none() {
            "For each event, the first rule whose If holds runs. Drag a block by its name to move it."
                .clone_into(&mut bench.status.hint);
        }
        let fault = traits.own().fault(RULES.name);
        let bar = vec2(ui.available_width(), ROW_HEIGHT);
        ui.allocate_ui_with_layout(bar, Layout::right_to_left(Align::Center), |ui| {
            if fault.is_none() {
                self.buttons_ui(ui, bench, &subject, owner.rule_count);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                self.title_ui(ui, bench, &owner, has_list);
            });
        });
        let scroll = ScrollArea::vertical().id_salt(&subject).auto_shrink(false);
        scroll.show(ui, |ui| {
            ui.set_max_width((ui.available_width() - GRID).clamp(GRID, WIDEST_RULES));
            if let Some(cause) = &fault {
                return fields::fault_ui(ui, &format!("{cause}. Mend it in Properties."));
            }
            if owner.rule_count == 0 {
                ui.weak("No rules of its own yet. A rule says what happens on an event, such as a word with an actor or a step on a tile.");
            }
            let fold_all = self.folds.get(&subject).copied();
            ui.push_id(&subject, |ui| {
                own_rules_ui(ui, bench, &subject, MOST_UNFOLDED, fold_all)
            });
            inherited_ui(ui, bench, &subject, &traits);
        });
    }

    fn buttons_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        subject: &Subject,
        rule_count: usize,
    ) {
        for (icon, label, folds) in [
            (ICON_UNFOLD_MORE, "Unfold all", false),
            (ICON_UNFOLD_LESS, "Fold all", true),
        ] {
            let button =
                ui.add_enabled_ui(rule_count > 0, |ui| icon_button(ui, icon, label, false));
            if button.inner.clicked() {
                let frame = ui.cumulative_pass_nr();
                self.folds.insert(subject.clone(), FoldAll { frame, folds });
                // It would hold the blocks round it open.
                bench.selection.block = None;
            }
        }
        if labelled_button(ui, ICON_ADD, "Add rule")
            .on_hover_text("It goes before any rule that would keep it from running")
            .clicked()
        {
            menu::add_last(bench, subject, &ListAddress::default().at(rule_count));
        }
    }

    fn title_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, owner: &Owner, has_list: bool) {
        let name = RichText::new(owner.name.replace('\n', " "))
            .font(dungeon_stage::bold(theme::HEADING_SIZE - 1.0));
        if has_list {
            ui.add(Label::new(name).truncate());
            let about = format!("{} · {}", owner.kind, counted(owner.rule_count, "rule"));
            ui.add_space(GRID);
            ui.add(Label::new(RichText::new(about).weak()).truncate());
            return;
        }
        let arrow = ICON_ARROW_DROP_DOWN.rich_text().size(theme::ICON_SIZE);
        let button = ui
            .add(Button::new((name, arrow)).truncate())
            .accessible_name("Choose whose rules")
            .on_hover_text("Choose whose rules");
        Popup::menu(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                ui.set_width(1.5 * LIST_WIDTH);
                ui.set_height(12.0 * ROW_HEIGHT);
                if self.owners.ui(ui, bench) {
                    ui.close();
                }
            });
    }
}

/// Lists the rules that are tried after the subject's own.
fn inherited_ui(ui: &mut Ui, bench: &mut Workbench<'_>, subject: &Subject, traits: &Traits<'_>) {
    let sources = inherited(bench.content, traits);
    if sources.is_empty() {
        return;
    }
    let own = as_list(own_rules(bench.content, subject));
    let all = (own.iter()).chain(sources.iter().flat_map(|(.., rules)| *rules));
    let mut unreachable = Unreachable::among(subject, all, bench.content.format())
        .into_iter()
        .skip(own.len());
    for (owner, name, rules) in &sources {
        ui.separator();
        ui.horizontal(|ui| {
            let kind = match owner {
                Subject::Type(_) => "Type",
                _ => "Granter",
            };
            ui.weak(format!(
                "Then {} from the {kind}",
                counted(rules.len(), "rule")
            ));
            if ui
                .link(shortened(name, 32))
                .accessible_name(format!("Go to the rules of {name}"))
                .on_hover_text("Go there to change them")
                .clicked()
            {
                bench.reveal_rules(owner, "");
            }
        });
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for rule in rules.iter().enumerate() {
                let never = unreachable.next().flatten().map(|why| match why {
                    Unreachable::Hidden { .. } => "never runs here: one with no If comes first",
                    Unreachable::NotForTiles(_) => "never runs for a tile",
                });
                summary::rule_row_ui(ui, bench, owner, rule, never);
            }
        });
    }
}
