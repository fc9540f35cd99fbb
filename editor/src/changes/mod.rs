//! What differs between two games: a list, and beside it the chosen thing before and after.

mod merge;
mod pictures;
mod version;

use dungeon_content::diff::{Change, Difference, LayerChange, Topic};
use dungeon_content::{Area, Content, Position, Size, Stored};
use egui::{Align2, FontId, Label, Rect, RichText, ScrollArea, Ui, vec2};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;

pub(crate) use merge::MergeView;
pub(crate) use version::describe_version;

use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{counted, empty_ui, inset_ui, line_ui, rows_ui, shortened};
use crate::workbench::{ListRow, RowIcon, Workbench};
use pictures::{MapPair, paint_image};

const LIST_WIDTH: f32 = 58.0 * GRID;
const SIDES: [&str; 2] = ["Before", "After"];
const LONGEST_VALUE: usize = 600;

#[derive(Default)]
pub(crate) struct ChangesView {
    chosen: usize,
    maps: MapPair,
}

impl ChangesView {
    /// Fills what is left of the width, `height` high.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        games: &[Stored; 2],
        differences: &[Difference],
        height: f32,
    ) {
        if differences.is_empty() {
            return inset_ui(ui, vec2(ui.available_width(), height), |ui| {
                empty_ui(ui, ICON_CHECK_CIRCLE, "Nothing differs.", |_| {})
            });
        }
        self.chosen = self.chosen.min(differences.len() - 1);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0 * GRID;
            inset_ui(ui, vec2(LIST_WIDTH, height), |ui| {
                if is_replaced(games) {
                    let color = tokens(ui).danger;
                    let text = RichText::new("No map is kept: this replaces the whole game.");
                    line_ui(ui, ICON_WARNING, color, text.color(color));
                }
                self.list_ui(ui, bench, differences)
            });
            inset_ui(ui, vec2(ui.available_width(), height), |ui| {
                let (difference, room) = (&differences[self.chosen], ui.available_height());
                ScrollArea::vertical()
                    .id_salt(self.chosen)
                    .auto_shrink(false)
                    .show(ui, |ui| {
                        let color = if difference.change == Change::Removed {
                            tokens(ui).danger
                        } else {
                            tokens(ui).text
                        };
                        ui.label(
                            RichText::new(headline(difference))
                                .font(dungeon_stage::bold(theme::BODY_SIZE))
                                .color(color),
                        );
                        if matches!(difference.topic, Topic::Map | Topic::Image) {
                            let below = (difference.properties.len() as f32 * ROW_HEIGHT * 1.5)
                                .min(room * 0.3);
                            self.pictures_ui(
                                ui,
                                bench,
                                games,
                                difference,
                                room - below - ROW_HEIGHT,
                            );
                        }
                        properties_ui(ui, difference);
                    });
            });
        });
    }

    fn list_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, differences: &[Difference]) {
        let totals = [Change::Added, Change::Changed, Change::Removed].map(|change| {
            let count = differences
                .iter()
                .filter(|own| own.change == change)
                .count();
            (count > 0).then(|| format!("{count} {change}"))
        });
        let totals = Vec::from_iter(totals.into_iter().flatten()).join(", ");
        ui.add(egui::Label::new(RichText::new(totals).size(theme::SMALL_SIZE).weak()).wrap());
        rows_ui(ui, differences.len(), |ui, index| {
            let Difference {
                topic,
                name,
                change,
                ..
            } = &differences[index];
            let row = ListRow {
                leading: match change {
                    Change::Removed => RowIcon::Alarm(icon(*topic)),
                    Change::Added | Change::Changed => RowIcon::Icon(icon(*topic)),
                },
                label: name,
                detail: &change.to_string(),
                is_selected: index == self.chosen,
            };
            if row
                .ui(ui, bench)
                .accessible_name(format!("{change} {topic} {name}"))
                .clicked()
            {
                self.chosen = index;
            }
        });
    }

    fn pictures_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        games: &[Stored; 2],
        difference: &Difference,
        height: f32,
    ) {
        let (whole, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), height), egui::Sense::hover());
        let halves = whole.split_left_right_at_fraction(0.5);
        for (side, half) in [halves.0, halves.1].into_iter().enumerate() {
            let caption = |at, align, text| {
                ui.painter().text(
                    at,
                    align,
                    text,
                    FontId::proportional(theme::SMALL_SIZE + 1.0),
                    tokens(ui).quiet,
                )
            };
            caption(half.center_top(), Align2::CENTER_TOP, SIDES[side]);
            let room = half
                .with_min_y(half.top() + 5.0 * GRID)
                .shrink2(vec2(GRID, 0.0));
            let content = games[side].content();
            if difference.topic == Topic::Image
                && let Some(image) = content.image(&difference.name)
            {
                paint_image(ui, bench, image, room);
            } else if difference.topic == Topic::Map && content.maps().contains(&difference.name) {
                self.paint_map(ui, bench, content, difference, side, room);
            } else {
                caption(
                    room.center(),
                    Align2::CENTER_CENTER,
                    ["Not there yet", "Gone"][side],
                );
            }
        }
    }

    /// Paints the part of a map where cells changed, and outlines each.
    fn paint_map(
        &mut self,
        ui: &Ui,
        bench: &mut Workbench<'_>,
        content: &Content,
        difference: &Difference,
        side: usize,
        room: Rect,
    ) {
        let changed = difference
            .layers
            .iter()
            .map(|layer| layer.area)
            .reduce(Area::union);
        let focus = changed.filter(|_| difference.properties.is_empty());
        let Some(painted) =
            self.maps
                .paint(ui, bench, side, (content, &difference.name), focus, room)
        else {
            return;
        };
        for layer in &difference.layers {
            if layer.count > LayerChange::MOST_LISTED {
                painted.outline(layer.area, 1.0);
            } else {
                for change in &layer.cells {
                    painted.outline(Area::new(Position::new(change.x, change.y), Size::ONE), 1.0);
                }
            }
        }
    }
}

fn is_replaced([before, after]: &[Stored; 2]) -> bool {
    let [before, after] = [before, after].map(|game| game.content().maps());
    before.len() > 1 && before.names().all(|name| !after.contains(name))
}

fn icon(topic: Topic) -> MaterialIcon {
    match topic {
        Topic::Map => ICON_MAP,
        Topic::Image => ICON_IMAGE,
        Topic::Tile => ICON_GRID_VIEW,
        Topic::Actor => ICON_PERSON,
        Topic::Ability => ICON_SWORDS,
        Topic::Type => ICON_CATEGORY,
        Topic::Conditions => ICON_TUNE,
        Topic::Game => ICON_CASTLE,
        Topic::File => ICON_DESCRIPTION,
    }
}

fn headline(difference: &Difference) -> String {
    let Difference {
        topic,
        name,
        change,
        layers,
        pixels,
        ..
    } = difference;
    let cells = layers
        .iter()
        .map(|layer| format!("{} of {}", counted(layer.count, "cell"), layer.layer));
    let details: Vec<_> = cells
        .chain(pixels.map(|count| counted(count, "pixel")))
        .collect();
    let thing = match topic {
        Topic::Conditions => format!("The {name} conditions were"),
        Topic::Game => "The game's settings were".to_owned(),
        _ => format!("The {topic} {name} was"),
    };
    format!(
        "{thing} {change}{}{}",
        if details.is_empty() { "" } else { ": " },
        details.join(", ")
    )
}

/// Describes a difference on one line, with the names of the properties that changed.
pub(crate) fn describe_difference(difference: &Difference) -> String {
    let names: Vec<_> = difference
        .properties
        .iter()
        .filter(|_| difference.change == Change::Changed)
        .map(|property| property.name.as_str())
        .collect();
    format!(
        "{}{}",
        headline(difference),
        if names.is_empty() {
            String::new()
        } else {
            format!(" ({})", names.join(", "))
        }
    )
}

fn properties_ui(ui: &mut Ui, difference: &Difference) {
    let (tokens, width) = (tokens(ui), ui.available_width() - 8.0 * GRID);
    let row_ui = |ui: &mut Ui, cells: [RichText; 3]| {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0 * GRID;
            for (share, text) in [0.22, 0.39, 0.39].into_iter().zip(cells) {
                ui.allocate_ui_with_layout(
                    vec2(width * share, 0.0),
                    egui::Layout::top_down(egui::Align::Min),
                    |ui| {
                        ui.set_min_width(width * share);
                        ui.add(Label::new(text).wrap());
                    },
                );
            }
        });
    };
    if !difference.properties.is_empty() {
        row_ui(
            ui,
            ["Property", SIDES[0], SIDES[1]]
                .map(|text| RichText::new(text).small().color(tokens.quiet)),
        );
    }
    for property in &difference.properties {
        let [before, after] = property.texts();
        let unset = if difference.change == Change::Changed {
            "not set"
        } else {
            ""
        };
        let value = |text: Option<String>, color| match text {
            Some(text) => RichText::new(shortened(&text, LONGEST_VALUE)).color(color),
            None => RichText::new(unset).italics().color(tokens.quiet),
        };
        row_ui(
            ui,
            [
                RichText::new(&property.name),
                value(before, tokens.danger),
                value(after, tokens.good),
            ],
        );
    }
}
