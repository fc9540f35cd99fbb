//! The maps as a graph. A cell where something could happen is a node of its own, and each stretch of bare floor
//! between such cells is one node, so that walking costs the search nothing.

use dungeon_content::rules::Trigger;
use dungeon_content::{Area, Direction, Position, Size, Surface};

use super::study::Study;
use crate::Game;
use crate::collections::OrderedSet;
use crate::world::{MapIndex, PlayMap};

pub(super) type Place = (MapIndex, Position);

const NO_NODE: u32 = u32::MAX;
/// Of one map. Past it, memory would run out long before the search did.
const MOST_CUTS: usize = 250_000;
/// How far round a newcomer cells are cut, so that the next push does not mean laying the map out again.
const MARGIN: i32 = 6;

#[derive(Default)]
pub(super) struct Ground {
    floors: Vec<Floor>,
    pub(super) nodes: Vec<Node>,
    /// The cells that have been laid out since this was last taken, for the budget.
    pub(super) labour: u64,
    pub(super) doubt: Option<String>,
}

#[derive(Default)]
struct Floor {
    size: Size,
    cuts: OrderedSet<Position>,
    /// For each cell, counted from `first`.
    nodes: Vec<u32>,
    first: usize,
    count: usize,
}

pub(super) struct Node {
    /// Its first cell in reading order.
    pub(super) place: Place,
    pub(super) is_cut: bool,
    pub(super) is_wall: bool,
    /// Whether a tile there has a rule for interacting that matters.
    pub(super) answers: bool,
    /// Whether the party has stood there in any state.
    pub(super) is_reached: bool,
    /// Each way out: from which of its cells, which way, and to which node of the same map, counted from that map's first.
    exits: Vec<(Position, Direction, u32)>,
}

impl Floor {
    fn index(&self, at: Position) -> Option<usize> {
        self.size
            .contains(at)
            .then(|| at.y as usize * self.size.width as usize + at.x as usize)
    }

    fn node(&self, at: Position) -> Option<u32> {
        self.nodes
            .get(self.index(at)?)
            .copied()
            .filter(|node| *node != NO_NODE)
    }
}

fn has_tile(play_map: &PlayMap, at: Position, tiles: &[bool]) -> bool {
    tiles.contains(&true)
        && play_map
            .map
            .layers()
            .iter()
            .filter_map(|layer| layer.cells().get(at).legend_index())
            .any(|tile| tiles.get(tile) == Some(&true))
}

fn tiles_with(play_map: &PlayMap, study: &Study, triggers: &[Trigger]) -> Vec<bool> {
    play_map
        .tile_rules
        .iter()
        .map(|rules| study.has_rule(rules, triggers))
        .collect()
}

impl Ground {
    pub(super) fn new(game: &Game, study: &Study) -> Self {
        let mut ground = Self::default();
        let cuts_all = study.has_rule(&game.world.rules, &[Trigger::Step])
            || study.reads_position && study.has_trigger(&[Trigger::Use]);
        for (index, play_map) in game.world.maps.iter().enumerate() {
            let map = MapIndex(index);
            let size = play_map.map.size();
            let tiles = tiles_with(play_map, study, &[Trigger::Step, Trigger::Interact]);
            let by_rules = size
                .area()
                .positions()
                .take_while(|_| cuts_all || tiles.contains(&true))
                .filter(|at| has_tile(play_map, *at, &tiles) || cuts_all && !play_map.blocks(*at));
            let actors = game
                .state
                .actors
                .iter()
                .filter(|actor| actor.map == Some(map));
            let by_actors = actors.flat_map(|actor| {
                Area::new(actor.position, actor.role.size)
                    .intersection(size.area())
                    .positions()
            });
            let cuts: OrderedSet<_> = by_actors.chain(by_rules).take(MOST_CUTS).collect();
            ground.floors.push(Floor {
                size,
                cuts,
                first: ground.nodes.len(),
                ..Floor::default()
            });
            ground.lay_out(game, study, map);
        }
        ground.labour = 0;
        ground
    }

    pub(super) fn node_at(&self, (map, at): Place) -> Option<usize> {
        let floor = &self.floors[map.0];
        Some(floor.first + floor.node(at)? as usize)
    }

    pub(super) fn exits(&self, node: usize) -> impl Iterator<Item = (Place, Direction, usize)> {
        let map = self.nodes[node].place.0;
        let first = self.floors[map.0].first;
        self.nodes[node]
            .exits
            .iter()
            .map(move |(from, way, to)| ((map, *from), *way, first + *to as usize))
    }

    pub(super) fn has_reached(&self, map: MapIndex) -> bool {
        let floor = &self.floors[map.0];
        self.nodes[floor.first..][..floor.count]
            .iter()
            .any(|node| node.is_reached)
    }

    /// Gives each cell that an actor has come to a node of its own.
    pub(super) fn make_room(&mut self, game: &Game, study: &Study) {
        for (index, actor) in game.state.actors.iter().enumerate() {
            let (Some(map), area) = (actor.map, Area::new(actor.position, actor.role.size)) else {
                continue;
            };
            let is_bare = |at| {
                self.node_at((map, at))
                    .is_some_and(|node| !self.nodes[node].is_cut)
            };
            if area.positions().any(is_bare)
                && !game.party().contains(&crate::ActorId(index))
                && self.floors[map.0].cuts.len() < MOST_CUTS
            {
                let margin = if actor.role.is_pushable {
                    Position::new(MARGIN, MARGIN)
                } else {
                    Position::ZERO
                };
                let around = Area::between(area.origin - margin, area.last() + margin).positions();
                self.floors[map.0]
                    .cuts
                    .extend(around.filter(|at| !game.world.map(map).blocks(*at)));
                self.lay_out(game, study, map);
            }
        }
    }

    fn lay_out(&mut self, game: &Game, study: &Study, map: MapIndex) {
        let (play_map, floor) = (game.world.map(map), &self.floors[map.0]);
        if floor.cuts.len() >= MOST_CUTS {
            self.doubt = Some(format!(
                "{} has too many cells where something can happen",
                play_map.name
            ));
        }
        let answering = tiles_with(play_map, study, &[Trigger::Interact]);
        let (mut cells, mut nodes) = (vec![NO_NODE; floor.size.count() as usize], Vec::new());
        let mut is_cut = vec![false; cells.len()];
        for index in floor.cuts.iter().filter_map(|at| floor.index(*at)) {
            is_cut[index] = true;
        }
        for (index, at) in floor.size.area().positions().enumerate() {
            if cells[index] != NO_NODE || !is_cut[index] && play_map.blocks(at) {
                continue;
            }
            let number = nodes.len() as u32;
            let mut open = std::collections::VecDeque::from_iter((!is_cut[index]).then_some(at));
            cells[index] = number;
            while let Some(from) = open.pop_front() {
                for next in Direction::ALL.map(|way| from.step(way)) {
                    if let Some(index) = floor.index(next).filter(|index| {
                        cells[*index] == NO_NODE && !is_cut[*index] && !play_map.blocks(next)
                    }) {
                        cells[index] = number;
                        open.push_back(next);
                    }
                }
            }
            let is_reached = self
                .node_at((map, at))
                .is_some_and(|old| self.nodes[old].is_reached);
            nodes.push(Node {
                place: (map, at),
                is_cut: is_cut[index],
                is_wall: play_map.blocks(at),
                answers: has_tile(play_map, at, &answering),
                is_reached,
                exits: Vec::new(),
            });
        }

        let floor = &mut self.floors[map.0];
        floor.nodes = cells;
        for cut in 0..nodes.len() {
            let at = nodes[cut].place.1;
            for way in Direction::ALL
                .into_iter()
                .take(if nodes[cut].is_cut { 4 } else { 0 })
            {
                nodes[cut]
                    .exits
                    .extend(floor.node(at.step(way)).map(|next| (at, way, next)));
                let from = at - way.offset();
                if let Some(zone) = floor
                    .node(from)
                    .filter(|zone| !nodes[*zone as usize].is_cut)
                {
                    nodes[zone as usize].exits.push((from, way, cut as u32));
                }
            }
        }
        let first = floor.first;
        let was = std::mem::replace(&mut floor.count, nodes.len());
        self.labour += floor.size.count();
        let now = nodes.len();
        self.nodes.splice(first..first + was, nodes);
        for later in &mut self.floors[map.0 + 1..] {
            later.first = later.first + now - was;
        }
    }
}
