//! Pattern sets: their rules as small pictures, and learning one from a finished room.

mod commands;
mod demo;
mod pictures;
mod rule_form;
mod rule_list;
mod set_form;

use dungeon_content::patterns::PatternSet;
use egui::{ScrollArea, Ui, UiBuilder};
use egui_material_icons::icons::{ICON_ADD, ICON_DELETE, ICON_EDIT, ICON_ERROR, ICON_PATTERN};

pub(crate) use commands::{hand_back_selection, learn_patterns_prompt, new_pattern_set_prompt};

use crate::theme::GRID;
use crate::widgets::{combo_box, empty_ui, icon_button, primary_button};
use crate::workbench::{Command, Pane, PatternBrush, Request, Workbench};
use demo::Demo;
use rule_form::RuleForm;

const LIST_WIDTH: f32 = 48.0 * GRID;
const FORM_WIDTH: f32 = 84.0 * GRID;
const NARROWEST_DEMO: f32 = 34.0 * GRID;

#[derive(Default)]
pub(crate) struct PatternsPanel {
    /// The rule that is being edited. With none, the set's values and layers are.
    rule: Option<usize>,
    form: RuleForm,
    demo: Demo,
}

impl PatternsPanel {
    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if let Some(fault) = &bench.brushes.fault {
            return empty_ui(ui, ICON_ERROR, fault, |_| {});
        }
        let Some(set) = bench.brushes.current_set(bench.content, bench.selection) else {
            let text = "Paint floor and wall, and let rules draw the faces, corners and shadows. Start a set here, or select a finished room and learn one from it.";
            return empty_ui(ui, ICON_PATTERN, text, |ui| {
                bench.command_ui(ui, Command::NewPatternSet, |ui| {
                    primary_button(ui, Some(ICON_ADD), "Make a pattern set")
                });
            });
        };
        self.rule.take_if(|index| *index >= set.rules.len());
        ui.horizontal_wrapped(|ui| self.bar_ui(ui, bench, set));
        ui.separator();

        let room = ui.available_rect_before_wrap();
        let (list, rest) = room.split_left_right_at_x(room.left() + LIST_WIDTH);
        let rest = rest.with_min_x(rest.left() + 3.0 * GRID);
        let is_wide = rest.width() > FORM_WIDTH + NARROWEST_DEMO;
        let form = if is_wide {
            rest.with_max_x(rest.left() + FORM_WIDTH)
        } else {
            rest
        };
        ui.scope_builder(UiBuilder::new().max_rect(list).id_salt("rules"), |ui| {
            rule_list::ui(ui, bench, set, &mut self.rule)
        });
        ui.scope_builder(UiBuilder::new().max_rect(form).id_salt("form"), |ui| {
            ScrollArea::both()
                .id_salt(self.rule)
                .auto_shrink(false)
                .show(ui, |ui| {
                    ui.set_max_width(form.width() - 3.0 * GRID);
                    match self.rule {
                        Some(index) => {
                            _ = ui.push_id(index, |ui| self.form.ui(ui, bench, set, index))
                        }
                        None => set_form::ui(ui, bench, set),
                    }
                    if !is_wide {
                        let (_, room) =
                            ui.allocate_space(egui::vec2(ui.available_width(), 55.0 * GRID));
                        self.demo.ui(ui, bench, set, room.shrink(GRID));
                    }
                });
        });
        if is_wide {
            self.demo
                .ui(ui, bench, set, rest.with_min_x(form.right() + 2.0 * GRID));
        }
    }

    fn bar_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, set: &PatternSet) {
        let sets = combo_box("set")
            .selected_text(set.name.as_str())
            .show_ui(ui, |ui| {
                for other in &bench.brushes.sets {
                    if ui
                        .selectable_label(other.name == set.name, other.name.as_str())
                        .clicked()
                    {
                        bench.selection.pattern_set = other.name.to_string();
                        self.rule = None;
                    }
                }
            });
        sets.response.accessible_name("Pattern set");
        bench.command_icon_ui(ui, Command::NewPatternSet);
        bench.command_icon_ui(ui, Command::LearnPatterns);
        if icon_button(ui, ICON_EDIT, "Rename the set", false).clicked() {
            bench.open(commands::rename_prompt(set));
        }
        if icon_button(
            ui,
            ICON_DELETE,
            "Delete the set, and keep what it has drawn",
            false,
        )
        .clicked()
        {
            let name = set.name.clone();
            bench.edit(format!("Delete {name}"), move |transaction, _| {
                transaction.remove_pattern_set(&name)
            });
        }
        ui.separator();
        ui.weak("Paint with");
        for (index, value) in set.values.iter().enumerate() {
            let chip = pictures::chip_ui(ui, bench.content, set, Some(index), false);
            if chip
                .accessible_name(format!("Paint with {}", value.name))
                .clicked()
            {
                bench.selection.choose_pattern(PatternBrush {
                    set: set.name.to_string(),
                    value: value.name.to_string(),
                });
                bench.requests.push(Request::Show(Pane::Map));
            }
        }
    }
}

/// Changes a set, and redraws the maps that use it. Whatever one drag changes is one undo step.
fn change_set(
    bench: &mut Workbench<'_>,
    set: &PatternSet,
    label: &'static str,
    change: impl FnOnce(&mut PatternSet) + 'static,
) {
    let name = set.name.clone();
    bench.gesture(label, false, move |transaction, _| {
        transaction.change_pattern_set(&name, |_, set| {
            change(set);
            Ok(())
        })
    });
}

/// A number that counts once it is typed in full, since each change redraws maps.
fn whole_number_ui<T: egui::emath::Numeric>(
    ui: &mut Ui,
    label: &str,
    number: &mut T,
    range: std::ops::RangeInclusive<T>,
) -> egui::Response {
    let field = egui::DragValue::new(number)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(0.1)
        .update_while_editing(false);
    crate::widgets::number_ui(ui, field).accessible_name(label)
}
