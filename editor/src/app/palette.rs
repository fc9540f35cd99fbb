//! The command palette: finds commands, maps, actors, tiles and abilities by name.

use dungeon_content::property::actor;
use dungeon_content::{Animation, Content, Resolver, Subject, fold};
use egui::{Key, Modifiers, Ui};
use egui_material_icons::MaterialIcon;

use crate::theme::{GRID, ROW_HEIGHT};
use crate::widgets::{DialogSearch, matches_search, subject_icon, takes_enter};
use crate::workbench::{
    Command, CommandEntry, Dialog, ListRow, Request, RowIcon, Workbench, command_entries,
};

const ROWS: usize = 12;

pub(crate) struct PaletteDialog {
    search: DialogSearch,
    entries: Vec<Entry>,
    /// Indices of `entries`, the best first, for this search.
    found: Option<(String, Vec<usize>)>,
    cursor: usize,
}

struct Entry {
    name: String,
    detail: String,
    icon: MaterialIcon,
    sprite: Animation,
    goal: Goal,
    /// A command that does not apply now is listed all the same, so that a search shows that it exists.
    is_enabled: bool,
}

/// What choosing an entry does.
enum Goal {
    Run(Command),
    Reveal(Subject),
}

impl PaletteDialog {
    pub(crate) fn new(
        content: &Content,
        may_publish: bool,
        is_enabled: impl Fn(Command) -> bool,
    ) -> Self {
        let resolver = Resolver::new(content);
        let command = |entry: &CommandEntry| Entry {
            name: entry.name().to_owned(),
            detail: entry.shortcut(),
            icon: entry.icon,
            sprite: Animation::EMPTY,
            goal: Goal::Run(entry.command),
            is_enabled: is_enabled(entry.command),
        };
        let thing = |subject: Subject, detail: &str, sprite| Entry {
            name: content.name_of(&subject).unwrap_or_default(),
            detail: detail.to_owned(),
            icon: subject_icon(&subject),
            sprite,
            goal: Goal::Reveal(subject),
            is_enabled: true,
        };
        let mut entries: Vec<_> = command_entries()
            .filter(|entry| entry.command != Command::Palette)
            .filter(|entry| may_publish || !entry.command.is_for_publishers())
            .map(command)
            .collect();
        entries.extend(
            content
                .maps()
                .names()
                .map(|name| thing(Subject::Map(name.clone()), "map", Animation::EMPTY)),
        );
        entries.extend(content.actors().map(|(key, own)| {
            thing(
                Subject::Actor(key),
                "actor",
                resolver.traits(own).get(&actor::SPRITE),
            )
        }));
        entries.extend(
            content
                .abilities()
                .rows
                .iter()
                .enumerate()
                .map(|(row, ability)| {
                    thing(Subject::Ability(row), "ability", ability.frames().clone())
                }),
        );
        entries.extend(content.tile_names().into_iter().map(|name| {
            thing(
                Subject::Tile(name.clone()),
                "tile",
                resolver.tile(name).frames,
            )
        }));
        Self {
            search: DialogSearch::default(),
            entries,
            found: None,
            cursor: 0,
        }
    }

    /// A whole name comes before one that starts so, and that before any other. What does not apply comes last.
    fn find(&self) -> Vec<usize> {
        let search = fold(self.search.text.trim());
        let mut found: Vec<_> = (0..self.entries.len())
            .filter(|index| {
                matches_search(
                    &format!(
                        "{} {}",
                        self.entries[*index].name, self.entries[*index].detail
                    ),
                    &search,
                )
            })
            .collect();
        found.sort_by_cached_key(|index| {
            let entry = &self.entries[*index];
            let name = fold(&entry.name);
            (
                !entry.is_enabled,
                name != search,
                !name.starts_with(search.as_ref()),
            )
        });
        found
    }
}

impl Dialog for PaletteDialog {
    fn title(&self) -> &str {
        "Find anything"
    }

    fn width(&self) -> f32 {
        130.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        self.cursor = (self.cursor + presses(Key::ArrowDown)).saturating_sub(presses(Key::ArrowUp));
        self.search.ui(ui);
        let known = self
            .found
            .take()
            .filter(|(search, _)| *search == self.search.text);
        let found = known.map(|(_, found)| found).unwrap_or_else(|| {
            self.cursor = 0;
            self.find()
        });
        self.cursor = self.cursor.min(found.len().saturating_sub(1));
        let current = found.get(self.cursor);
        let disabled = current
            .map(|index| &self.entries[*index])
            .filter(|entry| !entry.is_enabled);
        let mut chosen = current.filter(|_| takes_enter(ui) && disabled.is_none());
        ui.vertical(|ui| {
            ui.set_min_height(ROWS as f32 * ROW_HEIGHT);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (place, index) in found
                .iter()
                .enumerate()
                .skip(self.cursor.saturating_sub(ROWS - 1))
                .take(ROWS)
            {
                let entry = &self.entries[*index];
                let shows_sprite = !entry.sprite.is_empty()
                    || matches!(entry.goal, Goal::Reveal(Subject::Ability(_)));
                let leading = if shows_sprite {
                    RowIcon::Sprite(&entry.sprite)
                } else {
                    RowIcon::Icon(entry.icon)
                };
                let row = ListRow {
                    leading,
                    label: &entry.name,
                    detail: &entry.detail,
                    is_selected: place == self.cursor,
                };
                let row = ui.add_enabled_ui(entry.is_enabled, |ui| row.ui(ui, bench));
                if row.inner.clicked() {
                    chosen = Some(index);
                }
            }
            if found.is_empty() {
                ui.weak("Nothing has such a name.");
            }
        });
        ui.weak(match disabled {
            Some(entry) => format!("{} does not apply just now.", entry.name),
            None => format!("{} found. The arrows choose, and Enter goes.", found.len()),
        });
        if let Some(index) = chosen {
            bench.requests.push(match &self.entries[*index].goal {
                Goal::Run(command) => Request::Command(*command),
                Goal::Reveal(subject) => Request::Reveal(subject.clone()),
            });
            ui.close();
        }
        self.found = Some((self.search.text.clone(), found));
    }
}
