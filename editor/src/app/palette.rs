//! Find anything: commands, panels, settings, the things of the game and its lines of dialogue.

use std::cmp::Reverse;

use dungeon_content::assets::Asset;
use dungeon_content::property::{actor, game};
use dungeon_content::{Resolver, Subject, conditions, fold};
use egui::{Key, Modifiers, Ui};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{
    ICON_APPROVAL, ICON_BRUSH, ICON_CHAT, ICON_FLAG, ICON_PALETTE, ICON_PATTERN, ICON_TAB,
    ICON_TUNE,
};
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use strum::VariantArray;

use crate::theme::{GRID, ROW_HEIGHT};
use crate::widgets::{DialogSearch, FormSearch, growth, matches_search, subject_icon, takes_enter};
use crate::workbench::{
    Command, Dialog, ListRow, Pane, PatternBrush, Portrait, Request, Session, Workbench,
    command_entries,
};

/// What a loose match must score for each letter of the search. Letters that lie far apart in a name score less.
const LEAST_SCORE: usize = 16;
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
    portrait: Portrait,
    goal: Goal,
    /// A command that does not apply now is listed all the same, so that a search shows that it exists.
    is_enabled: bool,
}

/// What choosing an entry does.
enum Goal {
    Run(Command),
    Show(Pane),
    Reveal(Subject),
    /// Goes to the block of a rule at this place.
    Line(Subject, String),
    /// Finds the entry's name in the Conditions panel.
    Setting,
    Flag,
    Paint(PatternBrush),
    Terrain,
    Palette,
    Stamp,
}

impl Entry {
    fn new(
        name: impl Into<String>,
        detail: impl Into<String>,
        icon: MaterialIcon,
        goal: Goal,
    ) -> Self {
        Self {
            name: name.into(),
            detail: detail.into(),
            portrait: Portrait::Icon(icon),
            goal,
            is_enabled: true,
        }
    }

    fn go(&self, bench: &mut Workbench<'_>) {
        match &self.goal {
            Goal::Run(command) => bench.requests.push(Request::Command(*command)),
            Goal::Show(pane) => bench.requests.push(Request::Show(*pane)),
            Goal::Reveal(subject) => bench.requests.push(Request::Reveal(subject.clone())),
            Goal::Line(subject, place) => bench.reveal_at(subject, place),
            Goal::Setting => {
                bench.selection.condition_search = FormSearch::new(&self.name);
                bench.requests.push(Request::Show(Pane::Conditions));
            }
            Goal::Paint(brush) => {
                bench.selection.choose_pattern(brush.clone());
                bench.requests.push(Request::Show(Pane::Map));
            }
            Goal::Terrain => {
                bench.selection.choose_terrain(bench.content, &self.name);
                bench.selection.switch_to_brush();
                bench.requests.push(Request::Show(Pane::Map));
            }
            Goal::Palette => {
                bench.selection.palette.clone_from(&self.name);
                bench.requests.push(Request::Show(Pane::Palette));
            }
            Goal::Stamp => {
                let name = self.name.clone();
                bench.later(move |session| session.take_stamp(|other, _| other == name));
            }
            Goal::Flag => {
                bench.selection.flag.clone_from(&self.name);
                bench.requests.push(Request::Show(Pane::Flags));
            }
        }
    }
}

impl PaletteDialog {
    pub(crate) fn new(session: &Session, is_enabled: impl Fn(Command) -> bool) -> Self {
        let (content, may_publish) = (session.content(), session.account.store.may_publish());
        let resolver = Resolver::new(content);
        let thing = |subject: Subject, detail: &str| {
            let name = content.name_of(&subject).unwrap_or_default();
            Entry::new(name, detail, subject_icon(&subject), Goal::Reveal(subject))
        };
        let pictured = |subject, detail: &str, portrait| Entry {
            portrait,
            ..thing(subject, detail)
        };
        let mut entries = Vec::new();
        for entry in command_entries().filter(|entry| {
            entry.command != Command::Palette && (may_publish || !entry.command.is_for_publishers())
        }) {
            let keys = session.preferences.keys.shortcut(entry.command);
            entries.push(Entry {
                is_enabled: is_enabled(entry.command),
                ..Entry::new(entry.name(), keys, entry.icon, Goal::Run(entry.command))
            });
        }
        entries.extend(
            Pane::VARIANTS
                .iter()
                .map(|pane| Entry::new(format!("{pane:?}"), "panel", ICON_TAB, Goal::Show(*pane))),
        );
        entries.extend(
            content
                .maps()
                .names()
                .map(|name| thing(Subject::Map(name.clone()), "map")),
        );
        let mut actors: Vec<_> = content.actors().collect();
        actors.sort_by_key(|(_, own)| {
            !own.place()
                .zip(session.selection.map.as_ref())
                .is_some_and(|((map, _), open)| dungeon_content::same_name(map, open))
        });
        for (key, own) in actors {
            let detail = if own.get(&actor::GRANTER) {
                "Granter"
            } else {
                "actor"
            };
            entries.push(pictured(
                Subject::Actor(key),
                detail,
                Portrait::of_actor(&resolver.traits(own)),
            ));
        }
        entries.extend(
            content
                .abilities()
                .rows
                .iter()
                .enumerate()
                .map(|(row, ability)| {
                    pictured(
                        Subject::Ability(row),
                        "ability",
                        Portrait::Sprite(ability.frames().clone()),
                    )
                }),
        );
        for name in content.palette_names() {
            entries.push(Entry::new(name, "palette", ICON_PALETTE, Goal::Palette));
        }
        for (name, _) in &session.brushes.stamps {
            entries.push(Entry::new(name, "stamp", ICON_APPROVAL, Goal::Stamp));
        }
        for terrain in content.terrains() {
            entries.push(Entry::new(
                terrain.name,
                "terrain",
                ICON_BRUSH,
                Goal::Terrain,
            ));
        }
        entries.extend(content.tile_names().into_iter().map(|name| {
            pictured(
                Subject::Tile(name.clone()),
                "tile",
                Portrait::Sprite(resolver.tile(name).frames),
            )
        }));
        for set in &session.brushes.sets {
            for value in &set.values {
                let brush = PatternBrush {
                    set: set.name.to_string(),
                    value: value.name.to_string(),
                };
                entries.push(Entry::new(
                    brush.to_string(),
                    "pattern",
                    ICON_PATTERN,
                    Goal::Paint(brush),
                ));
            }
        }
        entries.extend(
            content
                .tracks()
                .map(|(_, path)| thing(Subject::File(path.clone()), "track")),
        );
        for kind in [Asset::Picture, Asset::Font] {
            let file = |path: &dungeon_content::GamePath| Subject::File(path.clone());
            let assets = content.assets(kind);
            entries.extend(assets.map(|(_, path, _)| thing(file(path), kind.noun())));
        }
        entries.extend(
            content
                .flags()
                .into_iter()
                .map(|flag| Entry::new(flag.name, "flag", ICON_FLAG, Goal::Flag)),
        );
        let settings = game::ALL.iter().chain(
            conditions::GROUPS
                .iter()
                .copied()
                .filter(|group| content.has_use_for(group[0].group))
                .flatten(),
        );
        entries.extend(settings.map(|setting| {
            Entry::new(
                setting.name,
                format!("{} condition", setting.group),
                ICON_TUNE,
                Goal::Setting,
            )
        }));
        for line in content.lines() {
            entries.push(Entry::new(
                line.text,
                content.describe(&line.subject),
                ICON_CHAT,
                Goal::Line(line.subject, line.place),
            ));
        }
        Self {
            search: DialogSearch::default(),
            entries,
            found: None,
            cursor: 0,
        }
    }

    /// What has the very words comes first: a whole name before one that starts so, and what does not apply last. Then come
    /// names that only have the letters in that order. A line of dialogue is long enough to have any, so it needs the words.
    fn find(&self) -> Vec<usize> {
        let search = fold(self.search.text.trim());
        let pattern = Pattern::new(
            &search,
            CaseMatching::Ignore,
            Normalization::Smart,
            AtomKind::Fuzzy,
        );
        let least = LEAST_SCORE
            * search
                .chars()
                .filter(|letter| !letter.is_whitespace())
                .count();
        let (mut matcher, mut letters) = (Matcher::new(Config::DEFAULT), Vec::new());
        let (mut exact, mut loose) = (Vec::new(), Vec::new());
        for (index, entry) in self.entries.iter().enumerate() {
            if matches_search(&format!("{} {}", entry.name, entry.detail), &search) {
                let name = fold(&entry.name);
                exact.push((
                    !entry.is_enabled,
                    name != search,
                    !name.starts_with(search.as_ref()),
                    index,
                ));
            } else if !matches!(entry.goal, Goal::Line(..))
                && let Some(score) =
                    pattern.score(Utf32Str::new(&entry.name, &mut letters), &mut matcher)
                && score as usize >= least
            {
                loose.push((!entry.is_enabled, Reverse(score), entry.name.len(), index));
            }
        }
        exact.sort_unstable();
        loose.sort_unstable();
        exact
            .into_iter()
            .map(|(.., index)| index)
            .chain(loose.into_iter().map(|(.., index)| index))
            .collect()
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
        let rows = (ROWS as f32 * growth(ui.ctx())) as usize;
        ui.vertical(|ui| {
            ui.set_min_height(rows as f32 * ROW_HEIGHT);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (place, index) in found
                .iter()
                .enumerate()
                .skip(self.cursor.saturating_sub(rows - 1))
                .take(rows)
            {
                let entry = &self.entries[*index];
                let row = ListRow {
                    leading: entry.portrait.row_icon(),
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
                ui.weak("No results. Try fewer letters.");
            }
        });
        ui.weak(match disabled {
            Some(entry) => format!("{} does not apply just now.", entry.name),
            None => format!("{} found. The arrows choose, and Enter goes.", found.len()),
        });
        if let Some(index) = chosen {
            self.entries[*index].go(bench);
            ui.close();
        }
        self.found = Some((self.search.text.clone(), found));
    }
}
