//! The searchable menu from which a rule or an action is added.

use dungeon_content::rules::{BlockKind, Level, Trigger};
use dungeon_content::same_name;
use egui::{ScrollArea, Ui};
use serde_json::{Value as Json, json};

use crate::theme::GRID;
use crate::widgets::{DialogSearch, buttons_ui, heading_ui, matches_search, takes_enter};
use crate::workbench::{Dialog, ListRow, RowIcon, Workbench};

type Add = Box<dyn FnOnce(Json, &mut Workbench<'_>)>;

pub(crate) struct BlockPicker {
    level: Level,
    search: DialogSearch,
    add: Option<Add>,
}

impl BlockPicker {
    pub(crate) fn new(level: Level, add: impl FnOnce(Json, &mut Workbench<'_>) + 'static) -> Self {
        Self {
            level,
            search: DialogSearch::default(),
            add: Some(Box::new(add)),
        }
    }

    /// Gives each choice with its group, its name, what it does, and its JSON.
    fn choices(&self) -> Vec<(&'static str, &'static str, &'static str, Json)> {
        match self.level {
            Level::Rules => Trigger::ALL
                .iter()
                .map(|when| {
                    (
                        "When",
                        when.name(),
                        when.help(),
                        json!({"When": when.name()}),
                    )
                })
                .collect(),
            level => BlockKind::all(level)
                .iter()
                .map(|verb| (verb.group(), verb.name(), verb.help(), verb.blank()))
                .collect(),
        }
    }
}

impl Dialog for BlockPicker {
    fn title(&self) -> &str {
        if self.level == Level::Rules {
            "Add a rule"
        } else {
            "Add an action"
        }
    }

    fn width(&self) -> f32 {
        165.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.search.ui(ui);
        let (mut choices, typed) = (self.choices(), self.search.text.trim());
        choices.retain(|(group, name, help, _)| {
            matches_search(&format!("{group} {name} {help}"), typed)
        });
        let by_name = |is_meant: &dyn Fn(&str) -> bool| {
            choices.iter().position(|(_, name, ..)| is_meant(name))
        };
        let best = by_name(&|name| same_name(name, typed))
            .or(by_name(&|name| matches_search(name, typed)))
            .or(by_name(&|_| true));
        let mut chosen = best.filter(|_| takes_enter(ui));
        let height = (ui.content_rect().height() - 55.0 * GRID).min(
            if self.level == Level::Rules {
                90.0
            } else {
                110.0
            } * GRID,
        );
        ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                if choices.is_empty() {
                    ui.weak("Nothing matches.");
                }
                for (index, (group, name, help, _)) in choices.iter().enumerate() {
                    if index == 0 || choices[index - 1].0 != *group {
                        heading_ui(ui, group);
                    }
                    let row = ListRow {
                        leading: RowIcon::None,
                        label: name,
                        detail: help,
                        is_selected: best == Some(index),
                    };
                    if row.ui(ui, bench).clicked() {
                        chosen.get_or_insert(index);
                    }
                }
            });
        if let Some(index) = chosen
            && let Some(add) = self.add.take()
        {
            add(choices.swap_remove(index).3, bench);
        }
        if buttons_ui(ui, |ui| ui.button("Cancel").clicked()) || chosen.is_some() {
            ui.close();
        }
    }
}
