//! A map as play needs it: with what blocks, and with the rules of its tiles.

use std::sync::Arc;

use dungeon_content::rules::Trigger;
use dungeon_content::{Area, Map, Name, Position, Resolver};

use crate::story::{Rule, RuleCache, RuleOwner};
use crate::walls::Walls;
use crate::world::MapIndex;

pub(crate) struct PlayMap {
    pub(crate) name: Name,
    pub(crate) map: Arc<Map>,
    pub(crate) wall_tiles: dungeon_content::Walls,
    /// The maps that touch it, each with its cells in this one's coordinates.
    pub(crate) neighbours: Vec<(MapIndex, Area)>,
    /// There is one for each entry of the legend.
    pub(crate) tile_rules: Vec<Vec<Arc<Rule>>>,
    walls: Walls,
    /// The entries that have a rule for the map as a whole, each with its first cell.
    pub(crate) watching_tiles: Vec<(usize, Position)>,
}

fn cells_of(map: &Map, tile: usize) -> impl Iterator<Item = Position> {
    let cells = map
        .layers()
        .iter()
        .flat_map(|layer| layer.cells().filled_cells());
    cells
        .filter(move |(_, cell)| cell.legend_index() == Some(tile))
        .map(|(at, _)| at)
}

impl PlayMap {
    pub(crate) fn new(
        name: &Name,
        map: &Arc<Map>,
        neighbours: Vec<(MapIndex, Area)>,
        resolver: &Resolver<'_>,
        book: &mut RuleCache,
    ) -> Self {
        let rules = |tile: &String| {
            book.of(&resolver.tile_traits(tile), || {
                RuleOwner::Tile(tile.clone())
            })
        };
        let tile_rules: Vec<_> = map.legend().iter().map(rules).collect();
        let watches = |rule: &Arc<Rule>| {
            matches!(
                rule.trigger,
                Trigger::EnterMap | Trigger::Timer | Trigger::Start
            )
        };
        let first_cell = |index: usize| Some((index, cells_of(map, index).next()?));
        Self {
            name: name.clone(),
            map: map.clone(),
            wall_tiles: dungeon_content::Walls::of(map, resolver),
            neighbours,
            watching_tiles: (0..tile_rules.len())
                .filter(|index| tile_rules[*index].iter().any(watches))
                .filter_map(first_cell)
                .collect(),
            tile_rules,
            walls: Walls::new(map.size()),
        }
    }

    /// The cells that show an entry of the legend, on any layer.
    pub(crate) fn cells_of(&self, tile: usize) -> impl Iterator<Item = Position> {
        cells_of(&self.map, tile)
    }

    /// Whether the cell is off the map, or is a wall.
    pub(crate) fn blocks(&self, at: Position) -> bool {
        self.walls.contain(at, |at| self.wall_tiles.contain(at))
    }
}
