//! Resizes a map or an image about an anchor, and says beforehand what would be cut off.

use dungeon_content::property::actor;
use dungeon_content::{Area, Color, Content, Name, Position, Size, Subject, Surface, limits};
use egui::Ui;
use egui_material_icons::icons::*;

use crate::theme::{self, tokens};
use crate::widgets::{confirm_ui, counted, error_ui, icon_button, shortened, size_ui};
use crate::workbench::{Change, Dialog, Workbench};

pub(crate) struct ResizeDialog {
    title: String,
    target: Target,
    old: Size,
    size: Size,
    /// Which of nine points stays where it is: 0, 1 or 2 across and down.
    anchor: Position,
    /// The area last checked, and what it cuts off or why it is refused. A large map is too slow for every frame.
    last_check: Option<(Area, Result<Vec<String>, String>)>,
}

#[derive(Clone)]
enum Target {
    Map(Name),
    /// Every frame of an animation.
    Images(Vec<String>),
}

impl ResizeDialog {
    pub(crate) fn map(content: &Content, name: &Name) -> Self {
        Self::new(
            name,
            Target::Map(name.clone()),
            content.maps().get(name).map(|map| map.size()),
        )
    }

    pub(crate) fn image(content: &Content, name: &Name, tile: Option<&str>) -> Self {
        let frames = content.frames_around(name, tile);
        let mut images: Vec<_> = frames
            .frames()
            .iter()
            .filter(|frame| content.image(frame).is_some())
            .cloned()
            .collect();
        images.sort_unstable();
        images.dedup();
        Self::new(
            frames.label(),
            Target::Images(images),
            content.image(name).map(|image| image.size()),
        )
    }

    fn new(name: &str, target: Target, size: Option<Size>) -> Self {
        let size = size.unwrap_or(Size::ONE);
        Self {
            title: format!("Resize {name}"),
            target,
            old: size,
            size,
            anchor: Position::ZERO,
            last_check: None,
        }
    }

    /// What the new size covers of the old.
    fn area(&self) -> Area {
        let shift = |old: u32, new: u32, anchor: i32| (old as i32 - new as i32) * anchor / 2;
        Area::new(
            Position::new(
                shift(self.old.width, self.size.width, self.anchor.x),
                shift(self.old.height, self.size.height, self.anchor.y),
            ),
            self.size,
        )
    }

    fn change(&self) -> Change {
        let (target, area) = (self.target.clone(), self.area());
        Box::new(move |transaction, _| match target {
            Target::Map(map) => transaction.resize_map(&map, area),
            Target::Images(images) => images
                .iter()
                .try_for_each(|image| transaction.resize_image(image, area)),
        })
    }

    fn losses(&self, content: &Content) -> Vec<String> {
        let area = self.area();
        let cut_off = |count: usize, noun: &str| {
            (count > 0).then(|| format!("{} will be cut off.", counted(count, noun)))
        };
        match &self.target {
            Target::Images(images) => {
                let lost = |image: &std::sync::Arc<dungeon_content::Image>| {
                    image
                        .size()
                        .area()
                        .positions()
                        .filter(|at| !area.contains(*at) && image.get(*at) != Color::TRANSPARENT)
                        .count()
                };
                cut_off(
                    images
                        .iter()
                        .filter_map(|name| content.image(name))
                        .map(lost)
                        .sum(),
                    "pixel",
                )
                .into_iter()
                .collect()
            }
            Target::Map(name) => {
                let layers = content
                    .maps()
                    .get(name)
                    .into_iter()
                    .flat_map(|map| map.layers());
                let tiles = layers
                    .flat_map(|layer| layer.cells().filled_cells())
                    .filter(|(at, _)| !area.contains(*at))
                    .count();
                let outside = content
                    .actors_on(name)
                    .into_iter()
                    .filter(|(_, at)| !area.contains(*at));
                let actors: Vec<_> = outside
                    .map(|(key, _)| content.describe(&Subject::Actor(key)))
                    .collect();
                let actors = (!actors.is_empty()).then(|| {
                    format!(
                        "These will be taken off the map, and kept: {}.",
                        shortened(&actors.join(", "), 200)
                    )
                });
                let resolver = dungeon_content::Resolver::new(content);
                let points = |(_, own): (_, &dungeon_content::Properties)| {
                    let traits = resolver.traits(own);
                    let is_here = |map: &str| dungeon_content::same_name(map, name);
                    let landing = traits
                        .get(&actor::PORTAL)
                        .filter(|portal| is_here(&portal.map))
                        .map(|portal| portal.position);
                    let path = if own.place().is_some_and(|(map, _)| is_here(map)) {
                        traits.get(&actor::PATH)
                    } else {
                        Vec::new()
                    };
                    landing
                        .into_iter()
                        .chain(path)
                        .filter(|at| !area.contains(*at))
                        .count()
                };
                [
                    cut_off(tiles, "tile"),
                    actors,
                    cut_off(
                        content.actors().map(points).sum(),
                        "portal landing or path point",
                    ),
                ]
                .into_iter()
                .flatten()
                .collect()
            }
        }
    }

    fn anchor_ui(&mut self, ui: &mut Ui) {
        let icons = [
            ICON_NORTH_WEST,
            ICON_NORTH,
            ICON_NORTH_EAST,
            ICON_WEST,
            ICON_FILTER_CENTER_FOCUS,
            ICON_EAST,
            ICON_SOUTH_WEST,
            ICON_SOUTH,
            ICON_SOUTH_EAST,
        ];
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
                for (y, down) in (0..).zip(["top", "middle", "bottom"]) {
                    ui.horizontal(|ui| {
                        for (x, across) in (0..).zip(["left", "centre", "right"]) {
                            if icon_button(
                                ui,
                                icons[(3 * y + x) as usize],
                                &format!("Anchor {down} {across}"),
                                self.anchor == Position::new(x, y),
                            )
                            .clicked()
                            {
                                self.anchor = Position::new(x, y);
                            }
                        }
                    });
                }
            });
            ui.add_space(2.0 * theme::GRID);
            ui.add(
                egui::Label::new(
                    egui::RichText::new(format!(
                        "It is {} now. What is there stays at the anchor that you choose.",
                        self.old
                    ))
                    .weak(),
                )
                .wrap(),
            );
        });
    }
}

impl Dialog for ResizeDialog {
    fn title(&self) -> &str {
        &self.title
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let (unit, longest) = if let Target::Map(_) = self.target {
            ("cells", limits::MAP_SIDE)
        } else {
            ("pixels", limits::IMAGE_SIDE)
        };
        size_ui(ui, &mut self.size, unit, longest);
        self.anchor_ui(ui);
        let area = self.area();
        let known = self
            .last_check
            .take()
            .filter(|(known, _)| *known == area)
            .map(|(_, last_check)| last_check);
        let last_check = known.unwrap_or_else(|| {
            bench
                .dry_run(self.change())
                .map(|_| self.losses(bench.content))
                .map_err(|error| error.to_string())
        });
        match &last_check {
            Ok(losses) => {
                for loss in losses {
                    ui.colored_label(tokens(ui).accent_text, loss);
                }
            }
            Err(cause) => error_ui(ui, cause),
        }
        let label = if last_check.as_ref().is_ok_and(|losses| !losses.is_empty()) {
            "Cut off and resize"
        } else {
            "Resize"
        };
        if confirm_ui(ui, label, last_check.is_ok()) {
            bench.edit(&self.title, self.change());
        }
        self.last_check = Some((area, last_check));
    }
}
