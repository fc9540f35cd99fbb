//! The maps as a graph. A cell where something could happen is a node of its own, and each stretch of bare floor
//! between such cells is one node, so that walking costs the search nothing.

use dungeon_content::rules::Trigger;
use dungeon_content::{Area, Direction, Position, Size, Surface};

use super::study::Study;
use crate::collections::{OrderedMap, OrderedSet};
use crate::play_map::PlayMap;
use crate::world::MapIndex;
use crate::{ActorId, Game};

pub(super) use crate::edges::Place;

const NO_NODE: u32 = u32::MAX;
/// Of one map. Past it, memory would run out long before the search did.
const MOST_CUTS: usize = 250_000;
/// How far round a newcomer cells are cut, so that the next push does not mean laying the map out again.
const MARGIN: i32 = 6;

#[derive(Default)]
pub(super) struct Ground {
    floors: Vec<Floor>,
    pub(super) nodes: Vec<Node>,
    /// For each actor at the start, whether it is laid out as a wall.
    is_fixture: Vec<bool>,
    /// The cells that have been laid out since this was last taken, for the budget.
    pub(super) labour: u64,
    pub(super) doubt: Option<String>,
}

#[derive(Default)]
struct Floor {
    size: Size,
    cuts: OrderedSet<Position>,
    fixtures: OrderedSet<Position>,
    /// For each cell, counted from `first`.
    nodes: Vec<u32>,
    /// The nodes just off the map, over which another is entered.
    gates: OrderedMap<Position, u32>,
    first: usize,
    count: usize,
}

pub(super) struct Node {
    /// Its first cell in reading order.
    pub(super) place: Place,
    pub(super) is_cut: bool,
    pub(super) is_wall: bool,
    /// If it lies just off its map, the cell of the other map that it stands for. Nobody stands on it.
    pub(super) across: Option<Place>,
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
        let Some(index) = self.index(at) else {
            return self.gates.get(&at).copied();
        };
        self.nodes
            .get(index)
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

/// Whether the floor round a cell is all of a piece, with nothing on it. What stands there then never bars a way, and no
/// explanation needs to name it.
fn can_walk_round(play_map: &PlayMap, cuts: &OrderedSet<Position>, at: Position) -> bool {
    let ring = [
        (-1, -1),
        (0, -1),
        (1, -1),
        (1, 0),
        (1, 1),
        (0, 1),
        (-1, 1),
        (-1, 0),
    ]
    .map(|(x, y)| at + Position::new(x, y));
    let is_wall = ring.map(|at| play_map.blocks(at));
    let edges =
        (0..ring.len()).filter(|index| is_wall[*index] != is_wall[(index + 1) % ring.len()]);
    edges.count() <= 2 && ring.iter().all(|at| !cuts.contains(at))
}

impl Ground {
    /// `never_changes` says of an actor that it only ever stands in the way.
    pub(super) fn new(game: &Game, study: &Study, never_changes: impl Fn(ActorId) -> bool) -> Self {
        let mut ground = Self {
            is_fixture: vec![false; game.state.actors.len()],
            ..Self::default()
        };
        let landings: OrderedSet<_> = game
            .state
            .actors
            .iter()
            .flat_map(|actor| game.landings(&actor.role))
            .collect();
        let cuts_all = study.has_rule(&game.world.rules, &[Trigger::Step])
            || study.reads_position && study.has_trigger(&[Trigger::Use]);
        for (index, play_map) in game.play_maps().enumerate() {
            let map = MapIndex(index);
            let size = play_map.map.size();
            let tiles = tiles_with(play_map, study, &[Trigger::Step, Trigger::Interact]);
            let by_rules = size
                .area()
                .positions()
                .take_while(|_| cuts_all || tiles.contains(&true))
                .filter(|at| has_tile(play_map, *at, &tiles) || cuts_all && !play_map.blocks(*at));
            let by_actors = game
                .actors_on(map)
                .flat_map(|actor| game.area(actor).intersection(size.area()).positions());
            let (mut cuts, mut shared) = (OrderedSet::default(), OrderedSet::default());
            let changing = study.changing_cells.iter().filter(|(own, _)| *own == map);
            let by_rules = by_rules.chain(changing.map(|(_, at)| *at));
            for at in by_actors.chain(by_rules).take(MOST_CUTS) {
                if !cuts.insert(at) {
                    shared.insert(at);
                }
            }
            let mut fixtures = OrderedSet::default();
            for actor in game.actors_on(map) {
                let at = game.actor(actor).position;
                let is_alone = !shared.contains(&at)
                    && !landings.contains(&(map, at))
                    && game.area(actor).size == Size::ONE;
                if is_alone && can_walk_round(play_map, &cuts, at) && never_changes(actor) {
                    ground.is_fixture[actor.0] = true;
                    fixtures.insert(at);
                }
            }
            cuts.retain(|at| !fixtures.contains(at));
            ground.floors.push(Floor {
                size,
                cuts,
                fixtures,
                first: ground.nodes.len(),
                ..Floor::default()
            });
            ground.lay_out(game, study, map);
        }
        ground.labour = 0;
        ground
    }

    pub(super) fn is_fixture(&self, actor: usize) -> bool {
        self.is_fixture.get(actor) == Some(&true)
    }

    /// The actors that are on a map and not laid out as walls, with that map.
    pub(super) fn occupants<'a>(
        &self,
        game: &'a Game,
    ) -> impl Iterator<Item = (ActorId, MapIndex)> + use<'a, '_> {
        let loose = (0..game.state.actors.len())
            .filter(|index| !self.is_fixture(*index))
            .map(ActorId);
        loose
            .filter_map(|actor| Some((actor, game.actor(actor).map?)))
            .filter(|(actor, _)| !game.party().contains(actor))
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
        for (actor, map) in self.occupants(game).collect::<Vec<_>>() {
            let area = game.area(actor);
            let is_bare = |at| {
                self.node_at((map, at))
                    .is_some_and(|node| !self.nodes[node].is_cut)
            };
            if area.positions().any(is_bare) && self.floors[map.0].cuts.len() < MOST_CUTS {
                let margin = if game.role(actor).is_pushable {
                    Position::new(MARGIN, MARGIN)
                } else {
                    Position::ZERO
                };
                let around = Area::between(area.origin - margin, area.last() + margin).positions();
                let Floor { cuts, fixtures, .. } = &mut self.floors[map.0];
                cuts.extend(
                    around.filter(|at| !game.play_map(map).blocks(*at) && !fixtures.contains(at)),
                );
                self.lay_out(game, study, map);
            }
        }
    }

    fn lay_out(&mut self, game: &Game, study: &Study, map: MapIndex) {
        let (play_map, floor) = (game.play_map(map), &self.floors[map.0]);
        if floor.cuts.len() >= MOST_CUTS {
            self.doubt = Some(format!(
                "{} has too many cells where something can happen",
                play_map.name
            ));
        }
        let answering = tiles_with(play_map, study, &[Trigger::Interact]);
        let (mut cells, mut nodes) = (vec![NO_NODE; floor.size.count() as usize], Vec::new());
        let mut is_wall: Vec<_> = floor
            .size
            .area()
            .positions()
            .map(|at| play_map.blocks(at))
            .collect();
        // Whether these block is asked of each state.
        for (_, at) in study.changing_cells.iter().filter(|(own, _)| *own == map) {
            if let Some(index) = floor.index(*at) {
                is_wall[index] = false;
            }
        }
        for index in floor.fixtures.iter().filter_map(|at| floor.index(*at)) {
            is_wall[index] = true;
        }
        let mut is_cut = vec![false; cells.len()];
        for index in floor.cuts.iter().filter_map(|at| floor.index(*at)) {
            is_cut[index] = true;
        }
        for (index, at) in floor.size.area().positions().enumerate() {
            if cells[index] != NO_NODE || !is_cut[index] && is_wall[index] {
                continue;
            }
            let number = nodes.len() as u32;
            let mut open = std::collections::VecDeque::from_iter((!is_cut[index]).then_some(at));
            cells[index] = number;
            while let Some(from) = open.pop_front() {
                for next in Direction::ALL.map(|way| from.step(way)) {
                    if let Some(index) = floor.index(next).filter(|index| {
                        cells[*index] == NO_NODE && !is_cut[*index] && !is_wall[*index]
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
                is_wall: is_wall[index],
                answers: has_tile(play_map, at, &answering)
                    || answering.contains(&true) && study.changing_cells.contains(&(map, at)),
                across: None,
                is_reached,
                exits: Vec::new(),
            });
        }

        let floor = &mut self.floors[map.0];
        floor.nodes = cells;
        floor.gates.clear();
        let around = Area::between(
            Position::new(-1, -1),
            floor.size.area().last() + Position::new(1, 1),
        );
        for at in play_map
            .neighbours
            .iter()
            .flat_map(|(_, area)| area.intersection(around).positions())
        {
            let is_beside_floor = Direction::ALL.iter().any(|way| {
                floor.size.contains(at.step(*way)) && floor.node(at.step(*way)).is_some()
            });
            if let Some(across) = study
                .may_cross(game, (map, at))
                .filter(|_| is_beside_floor && !floor.gates.contains_key(&at))
            {
                floor.gates.insert(at, nodes.len() as u32);
                nodes.push(Node {
                    place: (map, at),
                    is_cut: true,
                    is_wall: false,
                    across: Some(across),
                    answers: false,
                    is_reached: false,
                    exits: Vec::new(),
                });
            }
        }
        for cut in 0..nodes.len() {
            let at = nodes[cut].place.1;
            for way in Direction::ALL
                .into_iter()
                .take(if nodes[cut].is_cut { 4 } else { 0 })
            {
                let next = floor
                    .node(at.step(way))
                    .filter(|_| nodes[cut].across.is_none());
                nodes[cut].exits.extend(next.map(|next| (at, way, next)));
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
