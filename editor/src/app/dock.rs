//! The panels that dock and resize.

use egui::{
    Align2, Color32, CornerRadius, FontId, Id, Rect, Response, Role, Sense, Stroke, Style, Ui,
    UiBuilder, Visuals, WidgetInfo, WidgetText, vec2,
};
use egui_material_icons::icons::{ICON_CLOSE_FULLSCREEN, ICON_OPEN_IN_FULL};
use egui_tiles::{
    Behavior, EditAction, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tile,
    TileId, Tiles, Tree, UiResponse,
};
use serde::{Deserialize, Serialize};

use crate::panels::Panels;
use crate::requests::Workbench;
use crate::selection::CanvasKind;
use crate::theme::{self, GRID, Tokens, tokens};
use crate::widgets::icon_button;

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
    /// Whether its tab bar has a button to enlarge it. A double click on its tab enlarges any pane.
    fn wants_room(self) -> bool {
        matches!(
            self,
            Self::Map | Self::Tile | Self::Abilities | Self::World | Self::History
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
pub(super) struct Layout {
    tree: Tree<Pane>,
    /// A pane whose group of tabs fills the window for now.
    #[serde(skip)]
    enlarged: Option<Pane>,
    #[serde(skip)]
    has_changed: bool,
}

impl Default for Layout {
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

impl Layout {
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

struct Dock<'a, 'b> {
    tokens: &'static Tokens,
    panels: &'a mut Panels,
    bench: &'a mut Workbench<'b>,
    enlarged: &'a mut Option<Pane>,
    has_changed: &'a mut bool,
}

impl Dock<'_, '_> {
    fn toggle_enlarged(&mut self, pane: Option<Pane>) {
        *self.enlarged = pane.filter(|_| self.enlarged.is_none());
    }
}

impl Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _tile: TileId, pane: &mut Pane) -> UiResponse {
        let rounding = CornerRadius {
            nw: 0,
            ..CornerRadius::same(theme::RADIUS)
        };
        ui.shrink_clip_rect(ui.max_rect());
        ui.painter()
            .rect_filled(ui.max_rect(), rounding, self.tokens.panel);
        let margin = if matches!(pane, Pane::Map | Pane::Tile | Pane::World) {
            0.0
        } else {
            GRID
        };
        ui.scope_builder(
            UiBuilder::new()
                .id_salt(*pane)
                .max_rect(ui.max_rect().shrink(margin)),
            |ui| {
                self.panels.ui(*pane, ui, self.bench);
            },
        );
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        format!("{pane:?}").into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let tokens = self.tokens;
        let title = self.tab_title_for_tile(tiles, tile).text().to_owned();
        let (troubles, is_grave) = match tiles.get_pane(&tile) {
            Some(Pane::Problems) => (
                self.bench.problems.len(),
                self.bench.problems.iter().any(|problem| problem.is_error()),
            ),
            Some(Pane::Playtests) => (self.bench.proofs.failure_count(), true),
            _ => (0, false),
        };
        let galley = ui.painter().layout_no_wrap(
            title.clone(),
            FontId::proportional(theme::BODY_SIZE),
            Color32::PLACEHOLDER,
        );
        let count = ui.painter().layout_no_wrap(
            troubles.to_string(),
            dungeon_stage::bold(theme::SMALL_SIZE),
            tokens.panel,
        );
        let badge = vec2(count.size().x + 2.5 * GRID, 4.0 * GRID);
        let width = galley.size().x + 6.0 * GRID + if troubles == 0 { 0.0 } else { badge.x + GRID };
        let (_, rect) = ui.allocate_space(vec2(width, ui.available_height()));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::selected(Role::Tab, true, state.active, format!("{title} panel"))
        });
        if response.double_clicked() {
            self.toggle_enlarged(tiles.get_pane(&tile).copied());
        }
        if state.is_being_dragged {
            return response;
        }

        let painter = ui.painter();
        if state.active {
            painter.rect_filled(
                rect,
                CornerRadius {
                    sw: 0,
                    se: 0,
                    ..CornerRadius::same(theme::RADIUS)
                },
                tokens.panel,
            );
        }
        let text = Align2::LEFT_CENTER
            .align_size_within_rect(galley.size(), rect.shrink2(vec2(3.0 * GRID, 0.0)));
        painter.galley(
            text.min,
            galley,
            if state.active || response.hovered() || response.has_focus() {
                tokens.text
            } else {
                tokens.quiet
            },
        );
        if troubles > 0 {
            let badge = Rect::from_min_size(
                text.right_center() + vec2(1.5 * GRID, -badge.y / 2.0),
                badge,
            );
            painter.rect_filled(
                badge,
                badge.height() / 2.0,
                if is_grave {
                    tokens.danger
                } else {
                    tokens.accent_text
                },
            );
            painter.galley(badge.center() - count.size() / 2.0, count, tokens.panel);
        }
        response
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _tile: TileId,
        tabs: &egui_tiles::Tabs,
        _scroll_offset: &mut f32,
    ) {
        if let Some(pane) = tabs.active.and_then(|active| tiles.get_pane(&active)) {
            let way = match self.enlarged {
                Some(_) => Some((ICON_CLOSE_FULLSCREEN, "Bring the other panels back")),
                None => pane
                    .wants_room()
                    .then_some((ICON_OPEN_IN_FULL, "Enlarge this panel")),
            };
            if let Some((icon, label)) = way
                && icon_button(ui, icon, label, false).clicked()
            {
                self.toggle_enlarged(Some(*pane));
            }
            self.panels.tab_bar_ui(*pane, ui, self.bench);
        }
    }

    fn tab_bar_height(&self, _style: &Style) -> f32 {
        theme::TAB_HEIGHT
    }

    fn gap_width(&self, _style: &Style) -> f32 {
        GRID
    }

    fn min_size(&self) -> f32 {
        20.0 * GRID
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions {
            all_panes_must_have_tabs: true,
            ..Default::default()
        }
    }

    fn resize_stroke(&self, _style: &Style, state: ResizeState) -> Stroke {
        if state == ResizeState::Idle {
            Stroke::NONE
        } else {
            Stroke::new(2.0, self.tokens.accent)
        }
    }

    fn tab_bar_color(&self, _visuals: &Visuals) -> Color32 {
        self.tokens.frame
    }

    fn tab_bar_hline_stroke(&self, _visuals: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn cycle_tabs_with_keyboard(&self) -> bool {
        self.bench.playing.is_none()
    }

    fn on_edit(&mut self, _action: EditAction) {
        *self.has_changed = true;
    }
}
