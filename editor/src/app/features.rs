//! The state of every feature, and which of them draws each pane.

use dungeon_content::GamePath;
use dungeon_content::assets::Asset;
use egui::Ui;

use crate::abilities::{AbilityList, ability_form_ui};
use crate::actors::ActorList;
use crate::canvas::{MapCanvas, Viewport};
use crate::editing::{Clipboard, undo_ui};
use crate::languages::LanguagesPanel;
use crate::look::{LookPanel, asset_ui};
use crate::maps::{WorldView, layers_ui, maps_ui};
use crate::patterns::PatternsPanel;
use crate::playtest::Playtest;
use crate::problems::problems_ui;
use crate::publishing::BrowserServers;
use crate::rules::{DialogueTable, FlagList, RulesPanel, rules_ui};
use crate::settings::conditions_ui;
use crate::sheet::sheet_ui;
use crate::slots::{Autosave, HistoryList, NewsWatcher, Watcher};
use crate::sounds::{recipe_ui, sounds_ui};
use crate::tiles::{PalettePanel, PixelCanvas, TileGallery, terrains_ui};
use crate::workbench::{CanvasKind, Pane, Workbench};

pub(super) struct Features {
    pub(super) panels: Panels,
    pub(super) playtest: Playtest,
    pub(super) autosave: Autosave,
    pub(super) watcher: Watcher,
    pub(super) news: NewsWatcher,
    pub(super) clipboard: Clipboard,
    pub(super) browser: BrowserServers,
}

/// What panels remember while one game is open.
#[derive(Default)]
pub(super) struct Panels {
    pub(super) map: MapCanvas,
    pixels: PixelCanvas,
    actors: ActorList,
    tiles: TileGallery,
    palette: PalettePanel,
    patterns: PatternsPanel,
    abilities: AbilityList,
    world: WorldView,
    flags: FlagList,
    rules: RulesPanel,
    dialogue: DialogueTable,
    look: LookPanel,
    languages: LanguagesPanel,
    pub(super) history: HistoryList,
}

/// The number on a tab. A count of 0 is not shown.
#[derive(Default)]
pub(super) struct Badge {
    pub(super) count: usize,
    pub(super) is_error: bool,
}

impl Features {
    pub(super) fn new(context: &egui::Context) -> Self {
        Self {
            panels: Panels::default(),
            playtest: Playtest::new(context),
            autosave: Autosave::new(context),
            watcher: Watcher::new(context),
            news: NewsWatcher::new(context),
            clipboard: Clipboard::default(),
            browser: BrowserServers::default(),
        }
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    pub(super) fn pane_ui(&mut self, pane: Pane, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let Self {
            panels, playtest, ..
        } = self;
        match pane {
            Pane::Maps => maps_ui(ui, bench),
            Pane::Layers => layers_ui(ui, bench),
            Pane::Actors => panels.actors.ui(ui, bench),
            Pane::Map => playtest.map_ui(ui, bench, &mut panels.map),
            Pane::Tile => panels.pixels.ui(ui, bench),
            Pane::Terrains => terrains_ui(ui, bench),
            Pane::Patterns => panels.patterns.ui(ui, bench),
            Pane::Palette => panels.palette.ui(ui, bench),
            Pane::Abilities => panels.abilities.ui(ui, bench),
            Pane::Conditions => conditions_ui(ui, bench, rules_ui),
            Pane::World => panels.world.ui(ui, bench),
            Pane::Rules => panels.rules.ui(ui, bench),
            Pane::Dialogue => panels.dialogue.ui(ui, bench),
            Pane::Look => panels.look.ui(ui, bench),
            Pane::Languages => panels.languages.ui(ui, bench),
            Pane::Tiles => panels.tiles.ui(ui, bench),
            Pane::Sounds => sounds_ui(ui, bench),
            Pane::Flags => panels.flags.ui(ui, bench),
            Pane::Problems => problems_ui(ui, bench),
            Pane::Playtests => playtest.list_ui(ui, bench),
            Pane::Reports => playtest.reports_ui(ui, bench),
            Pane::Solver => playtest.solver_ui(ui, bench),
            Pane::Balance => playtest.balance_ui(ui, bench),
            Pane::Feel => playtest.feel_ui(ui, bench),
            Pane::Outline => playtest.outline_ui(ui, bench),
            Pane::History => panels.history.ui(ui, bench),
            Pane::Properties => sheet_ui(ui, bench, rules_ui, ability_form_ui, file_ui),
            Pane::Live => playtest.live_ui(ui, bench),
            Pane::Log => playtest.log_ui(ui),
            Pane::Undo => undo_ui(ui, bench),
        }
    }

    pub(super) fn badge(&self, pane: Pane, bench: &Workbench<'_>) -> Badge {
        if pane == Pane::Problems {
            Badge {
                count: bench.problems.len(),
                is_error: bench.problems.iter().any(|problem| problem.is_error()),
            }
        } else if pane == Pane::Playtests {
            Badge {
                count: self.playtest.failure_count(),
                is_error: true,
            }
        } else if pane == Pane::Reports {
            Badge {
                count: bench.news.open_reports().count(),
                is_error: false,
            }
        } else {
            Badge::default()
        }
    }

    /// Draws the pane's own controls, at the right end of its tab bar.
    pub(super) fn tab_bar_ui(&mut self, pane: Pane, ui: &mut Ui, bench: &mut Workbench<'_>) {
        for command in pane.row().buttons {
            bench.command_icon_ui(ui, *command);
        }
        if pane == Pane::Tiles {
            self.panels.tiles.tab_bar_ui(ui);
        }
    }
}

/// The form of a file, in the Properties panel.
fn file_ui(ui: &mut Ui, bench: &mut Workbench<'_>, path: &GamePath) {
    if bench.content.tracks().any(|(_, track)| track == path) {
        recipe_ui(ui, bench, path);
    } else if Asset::at(path).is_some() {
        asset_ui(ui, bench, path);
    }
}

impl Panels {
    pub(super) fn canvas(&self, kind: CanvasKind) -> &Viewport {
        if kind == CanvasKind::Map {
            &self.map.viewport
        } else {
            &self.pixels.viewport
        }
    }

    /// `None` is the world view.
    pub(super) fn viewport_mut(&mut self, canvas: Option<CanvasKind>) -> &mut Viewport {
        match canvas {
            Some(CanvasKind::Map) => &mut self.map.viewport,
            Some(CanvasKind::Image) => &mut self.pixels.viewport,
            None => &mut self.world.viewport,
        }
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.map.is_dragging() || self.pixels.is_dragging() || self.world.is_dragging()
    }

    /// Makes the tools ignore the rest of the drag in progress.
    pub(super) fn drop_drags(&mut self) {
        self.map.drop_drag();
        self.pixels.drop_drag();
        self.world.drop_drag();
        self.palette.drop_drag();
    }
}
