//! Where each panel is docked.

use egui::Id;
use egui_tiles::{Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::pane::{Pane, TabGroup};
use super::selection::CanvasKind;

/// A column of the default layout.
struct DockColumn {
    /// Its share of the window's width.
    width: f32,
    /// Each group comes with its share of the height.
    groups: &'static [(f32, TabGroup)],
}

const COLUMNS: [DockColumn; 3] = [
    DockColumn {
        width: 0.165,
        groups: &[
            (0.24, TabGroup::TopLeft),
            (0.28, TabGroup::MiddleLeft),
            (0.48, TabGroup::BottomLeft),
        ],
    },
    DockColumn {
        width: 0.6,
        groups: &[(0.69, TabGroup::Centre), (0.31, TabGroup::Bottom)],
    },
    DockColumn {
        width: 0.235,
        groups: &[(1.0, TabGroup::Right)],
    },
];

/// A layout as any version of the editor may have stored it. It may name panes that are gone, and lack new ones.
#[derive(Deserialize)]
struct StoredLayout {
    tree: Tree<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredLayout")]
pub(crate) struct DockLayout {
    pub(crate) tree: Tree<Pane>,
    /// A pane whose group of tabs fills the window for now.
    #[serde(skip)]
    pub(crate) enlarged: Option<Pane>,
    #[serde(skip)]
    pub(crate) has_changed: bool,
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
        let columns = COLUMNS.map(|DockColumn { width, groups }| {
            let mut tabs = |group: TabGroup| {
                let panes = group.panes().map(|pane| tiles.insert_pane(pane)).collect();
                tiles.insert_tab_tile(panes)
            };
            let groups: Vec<_> = groups
                .iter()
                .map(|(height, group)| (*height, tabs(*group)))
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

impl From<StoredLayout> for DockLayout {
    fn from(stored: StoredLayout) -> Self {
        let mut tiles = known_tiles(&stored.tree.tiles);
        let Some(root) = stored.tree.root.filter(|root| tiles.get(*root).is_some()) else {
            return Self::default();
        };
        for &pane in Pane::VARIANTS.iter().filter(|pane| !pane.is_on_demand()) {
            if tiles.find_pane(&pane).is_none() && !add_tab(&mut tiles, pane) {
                return Self::default();
            }
        }
        Self {
            tree: Tree::new(stored.tree.id(), root, tiles),
            enlarged: None,
            has_changed: false,
        }
    }
}

/// Leaves out the panes that this version does not have. The dock itself removes a group that this empties.
fn known_tiles(stored: &Tiles<String>) -> Tiles<Pane> {
    let is_known = |id: TileId| match stored.get(id) {
        Some(Tile::Pane(name)) => name.parse::<Pane>().is_ok(),
        Some(Tile::Container(_)) => true,
        None => false,
    };
    let mut tiles = Tiles::default();
    for (id, tile) in stored.iter() {
        match tile {
            Tile::Pane(name) => {
                if let Ok(pane) = name.parse() {
                    tiles.insert(*id, Tile::Pane(pane));
                }
            }
            Tile::Container(container) => {
                let mut container = container.clone();
                container.retain(is_known);
                if let Container::Tabs(tabs) = &mut container
                    && !tabs.active.is_some_and(is_known)
                {
                    tabs.active = tabs.children.first().copied();
                }
                tiles.insert(*id, Tile::Container(container));
            }
        }
    }
    tiles
}

/// Adds a pane to the tabs that it is with by default, or else to the map's. Says whether it found a place.
fn add_tab(tiles: &mut Tiles<Pane>, pane: Pane) -> bool {
    let mut neighbours = pane.row().group.panes().chain([Pane::Map]);
    let Some(group) = neighbours.find_map(|other| tiles.parent_of(tiles.find_pane(&other)?)) else {
        return false;
    };
    let tab = tiles.insert_pane(pane);
    match tiles.get_mut(group) {
        // The end of a full tab bar is out of sight.
        Some(Tile::Container(Container::Tabs(tabs))) if pane.is_on_demand() => {
            tabs.children.insert(tabs.children.len().min(1), tab)
        }
        Some(Tile::Container(container)) => container.add_child(tab),
        Some(Tile::Pane(_)) | None => {}
    }
    true
}

impl DockLayout {
    pub(crate) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// Brings a pane's tab to the front, and makes one if it has none.
    pub(crate) fn show(&mut self, pane: Pane) {
        if self.tree.tiles.find_pane(&pane).is_none() {
            self.has_changed |= add_tab(&mut self.tree.tiles, pane);
        }
        self.tree
            .make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == pane));
        if !self.is_shown(pane) {
            self.enlarged = None;
        }
    }

    /// Takes away the tab of a pane that is there on demand.
    pub(crate) fn close(&mut self, pane: Pane) {
        if let Some(tile) = self.tree.tiles.find_pane(&pane) {
            self.tree.remove_recursively(tile);
            self.enlarged.take_if(|enlarged| *enlarged == pane);
            self.has_changed = true;
        }
    }

    fn group_of(&self, pane: Pane) -> Option<TileId> {
        self.tree.tiles.parent_of(self.tree.tiles.find_pane(&pane)?)
    }

    /// Whether it has a tab, in another group than the map's.
    pub(crate) fn is_beside_map(&self, pane: Pane) -> bool {
        self.group_of(pane)
            .is_some_and(|group| Some(group) != self.group_of(Pane::Map))
    }

    /// Gives a pane that is there on demand the right half of the map's room, or puts it back among the map's tabs.
    pub(crate) fn toggle_beside_map(&mut self, pane: Pane) {
        let was_beside = self.is_beside_map(pane);
        self.close(pane);
        if let Some(group) = self.group_of(Pane::Map).filter(|_| !was_beside) {
            let tiles = &mut self.tree.tiles;
            let (parent, tab) = (tiles.parent_of(group), tiles.insert_pane(pane));
            let beside = tiles.insert_tab_tile(vec![tab]);
            let both = tiles.insert_horizontal_tile(vec![group, beside]);
            match parent.and_then(|parent| tiles.get_mut(parent)) {
                Some(Tile::Container(parent)) => _ = parent.replace_child(group, both),
                Some(Tile::Pane(_)) | None => self.tree.root = Some(both),
            }
            self.has_changed = true;
            self.show(Pane::Map);
        }
        self.show(pane);
    }

    /// The groups and columns that make way for the enlarged pane.
    pub(crate) fn set_aside(&self) -> Vec<TileId> {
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

    pub(crate) fn is_shown(&self, pane: Pane) -> bool {
        let (tiles, aside) = (&self.tree.tiles, self.set_aside());
        tiles.find_pane(&pane).is_some_and(|tile| {
            let mut line = std::iter::successors(Some(tile), |tile| tiles.parent_of(*tile));
            self.tree.active_tiles().contains(&tile)
                && (aside.is_empty() || !line.any(|tile| aside.contains(&tile)))
        })
    }

    pub(crate) fn shown_panes(&self) -> Vec<Pane> {
        let active = self.tree.active_tiles().into_iter();
        let panes = active.filter_map(|tile| self.tree.tiles.get_pane(&tile).copied());
        panes
            .filter(|pane| self.enlarged.is_none() || self.is_shown(*pane))
            .collect()
    }

    /// The canvas that is in view, unless both or neither are.
    pub(crate) fn only_canvas(&self) -> Option<CanvasKind> {
        let is_map_shown = self.is_shown(Pane::Map);
        (is_map_shown != self.is_shown(Pane::Tile)).then_some(if is_map_shown {
            CanvasKind::Map
        } else {
            CanvasKind::Image
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Makes a layout as the first release stored one: `left` as tabs with the first in front, beside Map and Tile.
    fn stored(left: &[&str]) -> Value {
        let ids: Vec<_> = (10..).take(left.len()).collect();
        let mut tiles = json!({
            "1": {"Container": {"Linear": {
                "children": [2, 3],
                "dir": "Horizontal",
                "shares": {"shares": {"2": 0.25, "3": 0.75}},
            }}},
            "2": {"Container": {"Tabs": {"children": ids, "active": 10}}},
            "3": {"Container": {"Tabs": {"children": [4, 5], "active": 5}}},
            "4": {"Pane": "Map"},
            "5": {"Pane": "Tile"},
        });
        for (id, name) in ids.iter().zip(left) {
            tiles[id.to_string()] = json!({"Pane": name});
        }
        json!({"tree": {
            "id": Id::unique("dock"),
            "root": 1,
            "tiles": {"next_tile_id": 20, "tiles": tiles, "invisible": []},
            "height": null,
            "width": null,
        }})
    }

    fn read(json: &Value) -> DockLayout {
        serde_json::from_str(&json.to_string()).unwrap()
    }

    fn constant_panes() -> impl Iterator<Item = Pane> {
        let panes = Pane::VARIANTS.iter().copied();
        panes.filter(|pane| !pane.is_on_demand())
    }

    #[test]
    fn a_pane_on_demand_is_stored_until_it_is_closed() {
        let again = |layout: &DockLayout| read(&serde_json::to_value(layout).unwrap());
        let mut layout = read(&stored(&["Undo"]));
        assert_eq!(layout.group_of(Pane::Rules), None);
        layout.show(Pane::Rules);
        assert!(layout.take_change() && again(&layout).is_shown(Pane::Rules));
        layout.toggle_beside_map(Pane::Rules);
        let mut layout = again(&layout);
        assert!(layout.is_shown(Pane::Rules) && layout.is_shown(Pane::Map));
        layout.close(Pane::Rules);
        assert_eq!(again(&layout).group_of(Pane::Rules), None);
    }

    #[test]
    fn the_default_layout_has_every_constant_pane_and_is_stored_unchanged() {
        let layout = DockLayout::default();
        for &pane in Pane::VARIANTS {
            assert_eq!(
                layout.group_of(pane).is_none(),
                pane.is_on_demand(),
                "{pane:?}"
            );
        }
        let text = serde_json::to_string(&layout).unwrap();
        let again: DockLayout = serde_json::from_str(&text).unwrap();
        assert_eq!(again.tree.root, layout.tree.root);
        assert_eq!(again.tree.tiles.len(), layout.tree.tiles.len());
        for (id, tile) in layout.tree.tiles.iter() {
            assert_eq!(again.tree.tiles.get(*id), Some(tile));
        }
    }

    #[test]
    fn a_stored_layout_gains_new_panes_and_keeps_its_arrangement() {
        let layout = read(&stored(&["Problems", "Properties"]));
        let (left, right) = (Some(TileId(2)), Some(TileId(3)));
        for pane in constant_panes() {
            let is_left = matches!(pane.row().group, TabGroup::Bottom | TabGroup::Right);
            assert_eq!(
                layout.group_of(pane),
                if is_left { left } else { right },
                "{pane:?}"
            );
            assert_eq!(
                layout.is_shown(pane),
                matches!(pane, Pane::Problems | Pane::Tile),
                "{pane:?}"
            );
        }
        let Some(Container::Linear(columns)) = layout.tree.tiles.get_container(TileId(1)) else {
            panic!("the columns are gone");
        };
        assert_eq!(columns.shares[TileId(2)], 0.25);
    }

    #[test]
    fn a_stored_layout_survives_a_pane_that_no_longer_exists() {
        let layout = read(&stored(&["Retired", "Undo"]));
        assert_eq!(layout.group_of(Pane::Undo), Some(TileId(2)));
        assert!(layout.is_shown(Pane::Undo) && layout.is_shown(Pane::Tile));
        let panes = layout.tree.tiles.tiles().filter(|tile| tile.is_pane());
        assert_eq!(panes.count(), constant_panes().count());
    }
}
