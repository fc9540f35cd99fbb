//! A merge under way: its conflicts side by side, to be chosen one at a time, and what it changes.

use dungeon_content::Stored;
use dungeon_content::diff::{Difference, Topic};
use dungeon_content::merge::{Choice, Choices, Conflict, Merge};
use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_HELP, ICON_INFO};

use super::pictures::{MapPair, paint_image};
use super::{ChangesView, LIST_WIDTH, LONGEST_VALUE};
use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{capitalised, counted, inset_ui, primary_button, rows_ui, shortened};
use crate::workbench::{ListRow, RowIcon, Workbench};

const CHOICES: [Choice; 2] = [Choice::Mine, Choice::Theirs];

pub(crate) struct MergeView {
    /// What mine and theirs are called.
    sides: [String; 2],
    shows_changes: bool,
    /// The id of the conflict that was asked for. Without one, the first that is undecided is shown.
    chosen: Option<String>,
    maps: MapPair,
    changes: ChangesView,
}

impl MergeView {
    pub(crate) fn new(sides: [String; 2]) -> Self {
        Self {
            sides,
            shows_changes: false,
            chosen: None,
            maps: MapPair::default(),
            changes: ChangesView::default(),
        }
    }

    /// Fills the width, `height` high. A click on a side changes `choices`, and the caller then merges again.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        merge: &Merge,
        choices: &mut Choices,
        (games, differences): (&[Stored; 2], &[Difference]),
        height: f32,
    ) {
        let top = ui.cursor().top();
        if !merge.conflicts.is_empty() || !merge.notes.is_empty() {
            ui.horizontal(|ui| self.bar_ui(ui, merge, choices, differences.len()));
        }
        let height = height - (ui.cursor().top() - top);
        let is_open = |conflict: &&Conflict| !choices.each.contains_key(&conflict.id);
        let asked = merge
            .conflicts
            .iter()
            .find(|conflict| Some(&conflict.id) == self.chosen.as_ref());
        let shown = asked
            .or_else(|| merge.conflicts.iter().find(is_open))
            .or(merge.conflicts.last());
        let Some(conflict) = shown.filter(|_| !self.shows_changes) else {
            return self.changes.ui(ui, bench, games, differences, height);
        };
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0 * GRID;
            inset_ui(ui, vec2(LIST_WIDTH * 1.25, height), |ui| {
                self.list_ui(ui, bench, merge, choices, conflict)
            });
            inset_ui(ui, vec2(ui.available_width(), height), |ui| {
                let title = RichText::new(capitalised(&conflict.title()))
                    .font(dungeon_stage::bold(theme::BODY_SIZE));
                ui.add(Label::new(title).truncate());
                let (left, right) = ui
                    .available_rect_before_wrap()
                    .split_left_right_at_fraction(0.5);
                for (side, half) in [left, right].into_iter().enumerate() {
                    let builder = UiBuilder::new()
                        .id_salt(side)
                        .max_rect(half.shrink2(vec2(GRID, 0.0)));
                    let ui = &mut ui.new_child(builder.layout(Layout::top_down(Align::Center)));
                    if self.side_ui(
                        ui,
                        bench,
                        merge,
                        conflict,
                        side,
                        choices.each.get(&conflict.id) == Some(&CHOICES[side]),
                    ) {
                        choices.each.insert(conflict.id.clone(), CHOICES[side]);
                        self.chosen = None;
                    }
                }
            });
        });
    }

    fn bar_ui(&mut self, ui: &mut Ui, merge: &Merge, choices: &mut Choices, changes: usize) {
        let left = merge.undecided().count();
        if !merge.conflicts.is_empty() {
            let label = match left {
                0 => format!("{}, all chosen", counted(merge.conflicts.len(), "conflict")),
                left => format!("{} to decide", counted(left, "conflict")),
            };
            ui.selectable_value(&mut self.shows_changes, false, label);
            ui.selectable_value(&mut self.shows_changes, true, counted(changes, "change"));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for side in (0..CHOICES.len()).rev().filter(|_| left > 1) {
                if ui
                    .button(format!("For the rest: {}", self.sides[side]))
                    .clicked()
                {
                    for conflict in merge.undecided() {
                        choices
                            .each
                            .entry(conflict.id.clone())
                            .or_insert(CHOICES[side]);
                    }
                }
            }
            if let [first, more @ ..] = &merge.notes[..] {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.label(
                        ICON_INFO
                            .rich_text()
                            .size(theme::ICON_SIZE - 1.0)
                            .color(tokens(ui).quiet),
                    );
                    let more = if more.is_empty() {
                        String::new()
                    } else {
                        format!(" (and {} more)", more.len())
                    };
                    let label =
                        Label::new(RichText::new(format!("{first}{more}")).weak()).truncate();
                    ui.add(label.show_tooltip_when_elided(false))
                        .on_hover_text(shortened(&merge.notes.join("\n"), 2000));
                });
            }
        });
    }

    fn list_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        merge: &Merge,
        choices: &Choices,
        shown: &Conflict,
    ) {
        rows_ui(ui, merge.conflicts.len(), |ui, index| {
            let conflict = &merge.conflicts[index];
            let side = CHOICES
                .iter()
                .position(|choice| choices.each.get(&conflict.id) == Some(choice));
            let row = ListRow {
                leading: match side {
                    Some(_) => RowIcon::Mark(ICON_CHECK_CIRCLE, tokens(ui).good),
                    None => RowIcon::Mark(ICON_HELP, tokens(ui).accent_text),
                },
                label: &shortened(
                    &capitalised(&conflict.title()),
                    if side.is_some() { 22 } else { 200 },
                ),
                detail: side.map_or("", |side| &self.sides[side]),
                is_selected: conflict.id == shown.id,
            };
            if row.ui(ui, bench).clicked() {
                self.chosen = Some(conflict.id.clone());
            }
        });
    }

    /// Says whether this side was chosen just now.
    fn side_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        merge: &Merge,
        conflict: &Conflict,
        side: usize,
        is_kept: bool,
    ) -> bool {
        let (above, foot) = ui
            .max_rect()
            .split_top_bottom_at_y(ui.max_rect().bottom() - ROW_HEIGHT - GRID);
        ui.weak(&self.sides[side]);
        let has_place = conflict.places.iter().any(Option::is_some);
        ui.add(
            Label::new(shortened(
                &conflict.values[side],
                if has_place { 130 } else { LONGEST_VALUE },
            ))
            .wrap(),
        );
        let room = Rect::from_min_max(
            above.min + vec2(0.0, 2.5 * ROW_HEIGHT),
            above.max - vec2(0.0, GRID),
        );
        let (content, place) = (&merge.sides[side], conflict.places[side].as_ref());
        let painted = match (conflict.topic, place) {
            (Topic::Image, _) => content
                .image(&conflict.name)
                .map(|image| paint_image(ui, bench, image, room)),
            (_, Some((map, area))) => {
                self.maps
                    .paint(ui, bench, side, (content, map), Some(*area), room)
            }
            (_, None) => None,
        };
        if let Some((painted, (_, area))) = painted.zip(place) {
            painted.outline(*area, 2.0);
        }
        let ui = &mut ui.new_child(
            UiBuilder::new()
                .max_rect(foot)
                .layout(Layout::top_down(Align::Center)),
        );
        let button = if is_kept {
            primary_button(ui, Some(ICON_CHECK_CIRCLE), "Kept")
        } else {
            ui.button("Keep this")
        };
        button
            .accessible_name(format!("Keep: {}", self.sides[side]))
            .clicked()
    }
}
