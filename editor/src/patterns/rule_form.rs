//! One rule: the picture that it looks for, what it draws there, and how often.

use dungeon_content::patterns::{Makes, Need, PatternRule, PatternSet, limits};
use dungeon_content::{Size, Surface, TileRef};
use egui::{Grid, Role, Sense, Ui, Vec2, WidgetInfo};
use egui_material_icons::icons::{ICON_ADD, ICON_BRUSH};

use super::pictures::{chip_ui, need_words, paint_makes, paint_pattern, value_name};
use super::{change_set, whole_number_ui};
use crate::theme::{GRID, tokens};
use crate::widgets::{cell_of_point, combo_box, heading_ui, labelled_button};
use crate::workbench::{Selection, TextField, Workbench};

const PATTERN_SIDE: f32 = 36.0 * GRID;
const CHOICE_SIDE: f32 = 9.0 * GRID;
const LONGEST_STEP: u32 = dungeon_content::limits::MAP_SIDE;

pub(super) struct RuleForm {
    /// The value that a click on the pattern asks for. `None` is a cell that has no value.
    value: Option<usize>,
}

impl Default for RuleForm {
    fn default() -> Self {
        Self { value: Some(0) }
    }
}

/// What a cell needs after a click. The same click again takes the value out, and with `adds` the others stay.
fn clicked(old: Need, value: Option<usize>, forbids: bool, adds: bool) -> Need {
    // Work on the values that are named, whether they are needed or forbidden.
    let oriented = |need: Need| if forbids { need.opposite() } else { need };
    let (nothing, only) = (Need::ANY.opposite(), Need::only(value));
    let named = if old.forbids() == forbids {
        oriented(old)
    } else {
        nothing
    };
    let named = match (adds, named.accepts(value)) {
        (true, true) => named.and(only.opposite()),
        (true, false) => named.or(only),
        (false, _) if named == only => nothing,
        (false, _) => only,
    };
    if named == nothing {
        Need::ANY
    } else {
        oriented(named)
    }
}

/// The tiles of the brush, each as one choice.
fn brush_tiles(selection: &Selection) -> Vec<Option<TileRef>> {
    let cells = selection
        .stamp
        .size()
        .area()
        .positions()
        .filter_map(|at| selection.stamp.get(at));
    cells
        .map(|(name, flips)| Some(TileRef::new(name, flips)))
        .collect()
}

impl RuleForm {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        set: &PatternSet,
        index: usize,
    ) {
        let Some(old) = set.rules.get(index) else {
            return;
        };
        self.value.take_if(|value| *value >= set.values.len());
        let name = set.name.clone();
        TextField::new("Name of the rule", &old.name)
            .hint("Name of the rule")
            .ui(ui, bench, move |text, transaction, _| {
                transaction.change_pattern_set(&name, |_, set| {
                    if let Some(rule) = set.rules.get_mut(index) {
                        rule.name = text.trim().to_owned();
                    }
                    Ok(())
                })
            });
        let mut rule = old.clone();
        heading_ui(ui, "Where the plan looks like this");
        ui.horizontal_top(|ui| {
            self.pattern_ui(ui, bench, set, &mut rule);
            ui.vertical(|ui| self.values_ui(ui, bench, set, &mut rule));
        });
        heading_ui(ui, "It draws");
        makes_ui(ui, bench, &mut rule.makes);
        Grid::new("options")
            .spacing([2.0 * GRID, GRID])
            .show(ui, |ui| options_ui(ui, set, &mut rule));
        ui.checkbox(
            &mut rule.lets_through,
            "Later rules may draw on the other layers",
        );
        if rule != *old {
            change_set(bench, set, "Change a pattern rule", move |set| {
                set.rules[index] = rule
            });
        }
    }

    fn pattern_ui(
        &self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        set: &PatternSet,
        rule: &mut PatternRule,
    ) {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(PATTERN_SIDE), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Pattern"));
        paint_pattern(ui.painter(), bench.content, set, rule, rect);
        let size = rule.pattern.size();
        let Some(at) = response
            .hover_pos()
            .map(|point| cell_of_point(rect, size, point))
            .filter(|at| size.contains(*at))
        else {
            return;
        };
        let (need, value) = (rule.pattern.get(at), value_name(set, self.value));
        bench.status.hint = format!(
            "Click to need {value} here, and right click to forbid it. Shift keeps the other values. The same click again takes it back."
        );
        bench.status.place = need_words(set, need);
        if response.clicked() || response.secondary_clicked() {
            let adds = ui.input(|input| input.modifiers.shift);
            rule.pattern.set(
                at,
                clicked(need, self.value, response.secondary_clicked(), adds),
            );
        }
    }

    fn values_ui(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench<'_>,
        set: &PatternSet,
        rule: &mut PatternRule,
    ) {
        ui.horizontal_wrapped(|ui| {
            for value in (0..set.values.len()).map(Some).chain([None]) {
                let chip = chip_ui(ui, bench.content, set, value, self.value == value);
                if chip
                    .accessible_name(format!("Look for {}", value_name(set, value)))
                    .clicked()
                {
                    self.value = value;
                }
            }
        });
        ui.weak("Click needs it. Right click forbids it.");
        let mut side = rule.pattern.size().width;
        let sides = combo_box("side")
            .width(16.0 * GRID)
            .selected_text(rule.pattern.size().to_string())
            .show_ui(ui, |ui| {
                for other in (1..=limits::PATTERN_SIDE).step_by(2) {
                    ui.selectable_value(&mut side, other, Size::new(other, other).to_string());
                }
            });
        sides.response.accessible_name("Size of the pattern");
        if side != rule.pattern.size().width {
            rule.resize(side);
        }
        ui.checkbox(&mut rule.mirrors[0], "Also mirrored across");
        ui.checkbox(&mut rule.mirrors[1], "Also upside down");
    }
}

fn makes_ui(ui: &mut Ui, bench: &mut Workbench<'_>, makes: &mut Makes) {
    ui.horizontal_wrapped(|ui| {
        let mut picture_ui = |ui: &mut Ui, makes: &Makes, label: &str| {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(CHOICE_SIDE), Sense::click());
            paint_makes(ui.painter(), bench, makes, rect);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
            if response.hovered() {
                ui.painter().rect_stroke(
                    rect,
                    0.0,
                    (2.0, tokens(ui).danger),
                    egui::StrokeKind::Inside,
                );
            }
            response.on_hover_text(label).clicked()
        };
        if let Makes::Tiles(tiles) = makes {
            tiles.retain(|tile| {
                let label = format!(
                    "Take out {}",
                    tile.as_ref().map_or("the empty choice", |tile| &tile.name)
                );
                !picture_ui(ui, &Makes::Tiles(vec![tile.clone()]), &label)
            });
            ui.weak(
                [
                    "Nothing yet. Choose a tile, a stamp or a terrain below.",
                    "",
                    "One of these, by chance",
                ][tiles.len().min(2)],
            );
        } else {
            let what = if let Makes::Terrain(name) = makes {
                format!("the terrain {name}")
            } else {
                "the stamp".to_owned()
            };
            if picture_ui(ui, makes, &format!("Take out {what}")) {
                *makes = Makes::Tiles(Vec::new());
            }
            ui.weak(crate::widgets::capitalised(&what));
        }
    });
    let selection = &*bench.selection;
    let has_tiles = selection.paints_stamp() && !selection.stamp.tiles().is_empty();
    let is_clicked = |ui: &mut Ui, is_enabled, icon, label, help| {
        let button = ui
            .add_enabled_ui(is_enabled, |ui| labelled_button(ui, icon, label))
            .inner;
        button
            .on_hover_text(help)
            .on_disabled_hover_text(help)
            .clicked()
    };
    ui.horizontal(|ui| {
        if is_clicked(
            ui,
            has_tiles || selection.terrain.is_some(),
            ICON_BRUSH,
            "Use the brush",
            "Draw the tile, stamp or terrain that is chosen in Tiles or Palette",
        ) {
            *makes = match &selection.terrain {
                Some(terrain) => Makes::Terrain(terrain.clone()),
                None if selection.stamp.size() == Size::ONE => Makes::Tiles(brush_tiles(selection)),
                None => Makes::Stamp(selection.stamp.as_ref().clone()),
            };
        }
    });
    ui.horizontal(|ui| {
        if let Makes::Tiles(tiles) = makes {
            if is_clicked(
                ui,
                has_tiles,
                ICON_ADD,
                "As choices",
                "Add each tile of the brush as a choice",
            ) {
                tiles.extend(brush_tiles(selection));
            }
            if is_clicked(
                ui,
                true,
                ICON_ADD,
                "Empty choice",
                "Add a choice that keeps the cell empty",
            ) {
                tiles.push(None);
            }
        }
    });
}

fn options_ui(ui: &mut Ui, set: &PatternSet, rule: &mut PatternRule) {
    ui.label("On the layer");
    combo_box("layer")
        .show_index(ui, &mut rule.layer, set.layers.len(), |index| {
            set.layers[index].name.as_str()
        })
        .accessible_name("Layer of the rule");
    ui.end_row();
    ui.label("Chance");
    ui.horizontal(|ui| {
        whole_number_ui(ui, "Chance", &mut rule.chance, 0..=100);
        ui.weak("%, in patches of");
        whole_number_ui(ui, "Cluster", &mut rule.cluster, 0..=LONGEST_STEP)
            .on_hover_text("About how many cells wide. 0 scatters evenly.");
    });
    ui.end_row();
    for (line, every, offset) in [
        ("column", &mut rule.every.width, &mut rule.offset.x),
        ("row", &mut rule.every.height, &mut rule.offset.y),
    ] {
        ui.label(format!("One {line} in"));
        ui.horizontal(|ui| {
            whole_number_ui(ui, &format!("One {line} in"), every, 1..=LONGEST_STEP);
            ui.weak("counted from");
            whole_number_ui(
                ui,
                &format!("First {line}"),
                offset,
                0..=LONGEST_STEP as i32,
            );
        });
        ui.end_row();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_needs_a_right_click_forbids_and_the_same_again_takes_it_back() {
        let (floor, wall) = (Some(0), Some(1));
        for forbids in [false, true] {
            let one = clicked(Need::ANY, floor, forbids, false);
            assert_eq!(
                [one.accepts(floor), one.accepts(wall), one.accepts(None)],
                [!forbids, forbids, forbids]
            );
            let two = clicked(one, wall, forbids, true);
            assert_eq!(
                [two.accepts(floor), two.accepts(wall), two.accepts(None)],
                [!forbids, !forbids, forbids]
            );
            assert_eq!(clicked(two, wall, forbids, true), one);
            assert_eq!(clicked(two, floor, forbids, false), one);
            assert_eq!(clicked(one, floor, forbids, false), Need::ANY);
            assert_eq!(clicked(one, floor, !forbids, true), one.opposite());
        }
    }
}
