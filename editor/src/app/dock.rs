//! Which panels there are, and where each is docked.

use egui::{Id, Ui, UiBuilder, vec2};
use egui_tiles::{Linear, LinearDir, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

use super::tabs::Dock;
use crate::panels::Panels;
use crate::requests::Workbench;
use crate::selection::CanvasKind;
use crate::theme::{GRID, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Pane {
    Maps,
    Layers,
    Actors,
    Map,
    Tile,
    Terrains,
    Abilities,
    Conditions,
    World,
    Tiles,
    Sounds,
    Problems,
    Flags,
    History,
    Undo,
    Playtests,
    Solver,
    Properties,
    Live,
    Log,
}

impl Pane {
    /// Whether its tab bar has a button to enlarge it, which a narrow or a full bar has no room for. A double click on
    /// its tab enlarges any pane.
    pub(super) fn has_enlarge_button(self) -> bool {
        !matches!(
            self,
            Self::Maps
                | Self::Layers
                | Self::Actors
                | Self::Tiles
                | Self::Properties
                | Self::Live
                | Self::Log
                | Self::Undo
        )
    }
}

/// A share of the room, and what is in it.
type Share<T> = (f32, &'static [T]);

/// The default layout: columns of tab groups.
const COLUMNS: [Share<Share<Pane>>; 3] = [
    (
        0.165,
        &[
            (0.24, &[Pane::Maps]),
            (0.28, &[Pane::Layers]),
            (0.48, &[Pane::Actors]),
        ],
    ),
    (
        0.6,
        &[
            (
                0.69,
                &[
                    Pane::Map,
                    Pane::Tile,
                    Pane::Terrains,
                    Pane::Abilities,
                    Pane::Conditions,
                    Pane::World,
                ],
            ),
            (
                0.31,
                &[
                    Pane::Tiles,
                    Pane::Sounds,
                    Pane::Flags,
                    Pane::Problems,
                    Pane::Playtests,
                    Pane::Solver,
                    Pane::History,
                ],
            ),
        ],
    ),
    (
        0.235,
        &[(1.0, &[Pane::Properties, Pane::Live, Pane::Log, Pane::Undo])],
    ),
];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct DockLayout {
    tree: Tree<Pane>,
    /// A pane whose group of tabs fills the window for now.
    #[serde(skip)]
    enlarged: Option<Pane>,
    #[serde(skip)]
    has_changed: bool,
}

impl Default for DockLayout {
    fn default() -> Self {
        fn split(
            tiles: &mut Tiles<Pane>,
            direction: LinearDir,
            children: &[(f32, TileId)],
        ) -> TileId {
            let mut linear = Linear::new(
                direction,
                children.iter().map(|(_, child)| *child).collect(),
            );
            for (share, child) in children {
                linear.shares.set_share(*child, *share);
            }
            tiles.insert_container(linear)
        }
        let mut tiles = Tiles::default();
        let columns = COLUMNS.map(|(width, groups)| {
            let mut tabs = |panes: &[Pane]| {
                let panes = panes.iter().map(|pane| tiles.insert_pane(*pane)).collect();
                tiles.insert_tab_tile(panes)
            };
            let groups: Vec<_> = groups
                .iter()
                .map(|(height, panes)| (*height, tabs(panes)))
                .collect();
            (
                width,
                if let [(_, only)] = groups[..] {
                    only
                } else {
                    split(&mut tiles, LinearDir::Vertical, &groups)
                },
            )
        });
        let root = split(&mut tiles, LinearDir::Horizontal, &columns);
        Self {
            tree: Tree::new(Id::unique("dock"), root, tiles),
            enlarged: None,
            has_changed: false,
        }
    }
}

impl DockLayout {
    /// Whether every pane is in it. A layout from another version may lack some.
    pub(super) fn is_complete(&self) -> bool {
        let mut panes = COLUMNS
            .iter()
            .flat_map(|(_, groups)| groups.iter().flat_map(|(_, panes)| *panes));
        panes.all(|pane| self.tree.tiles.find_pane(pane).is_some())
    }

    pub(super) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// Brings a pane's tab to the front.
    pub(super) fn show(&mut self, pane: Pane) {
        self.tree
            .make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == pane));
        if !self.is_shown(pane) {
            self.enlarged = None;
        }
    }

    /// The groups and columns that make way for the enlarged pane.
    fn set_aside(&self) -> Vec<TileId> {
        let tiles = &self.tree.tiles;
        let group = self
            .enlarged
            .and_then(|pane| tiles.parent_of(tiles.find_pane(&pane)?));
        let line: Vec<_> = std::iter::successors(group, |tile| tiles.parent_of(*tile)).collect();
        let above = line
            .iter()
            .skip(1)
            .filter_map(|tile| tiles.get_container(*tile));
        let children = above.flat_map(|container| container.children().copied());
        children.filter(|child| !line.contains(child)).collect()
    }

    pub(super) fn is_shown(&self, pane: Pane) -> bool {
        let (tiles, aside) = (&self.tree.tiles, self.set_aside());
        tiles.find_pane(&pane).is_some_and(|tile| {
            let mut line = std::iter::successors(Some(tile), |tile| tiles.parent_of(*tile));
            self.tree.active_tiles().contains(&tile)
                && (aside.is_empty() || !line.any(|tile| aside.contains(&tile)))
        })
    }

    /// The canvas that is in view, unless both or neither are.
    pub(super) fn only_canvas(&self) -> Option<CanvasKind> {
        let is_map_shown = self.is_shown(Pane::Map);
        (is_map_shown != self.is_shown(Pane::Tile)).then_some(if is_map_shown {
            CanvasKind::Map
        } else {
            CanvasKind::Image
        })
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, panels: &mut Panels, bench: &mut Workbench<'_>) {
        // They are hidden only while it is drawn, since the tree is what is remembered.
        let aside = self.set_aside();
        for tile in &aside {
            self.tree.set_visible(*tile, false);
        }
        let mut dock = Dock {
            tokens: tokens(ui),
            panels,
            bench,
            enlarged: &mut self.enlarged,
            has_changed: &mut self.has_changed,
        };
        let rect = ui.max_rect().shrink2(vec2(GRID, 0.0));
        ui.scope_builder(UiBuilder::new().max_rect(rect), |ui| {
            ui.name_inputs("Resize panels", |ui| self.tree.ui(&mut dock, ui))
        });
        for tile in aside {
            self.tree.set_visible(tile, true);
        }
    }
}
