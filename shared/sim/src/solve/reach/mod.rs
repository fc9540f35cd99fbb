//! Where the party can walk in one state and come back from, with nothing changed, and the deeds that lead on from there.

mod options;
mod waste;

use dungeon_content::Area;
use dungeon_content::Direction;
use dungeon_content::rules::{BlockKind, Trigger};

use super::ground::Place;
use super::model::Model;
use crate::ActorId;
use crate::story::{Owner, RuleEvent};

/// What comes of stepping onto a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Footing {
    Plain,
    Blocked,
    Eventful,
    /// Nothing but a journey. One who lands on it can stand there.
    Portal(Place),
}

pub(super) struct Reach {
    /// By node, once it has been asked for.
    footings: Vec<Option<Footing>>,
    /// Nodes and the actors on them, in order.
    occupants: Vec<(usize, ActorId)>,
    pub(super) nodes: Vec<usize>,
    is_inside: Vec<bool>,
    /// Each way through a portal: the cell before it, the way, and the landing.
    journeys: Vec<(Place, Direction, Place)>,
    /// Whether the leader stands where any step, even away, has consequences.
    pub(super) is_pinned: bool,
    /// Whether the leader faces something that answers confirm, where a step would do something else. Once it has
    /// moved, there may be no way to face that again.
    pub(super) is_poised: bool,
}

impl Reach {
    fn on(&self, node: usize) -> impl Iterator<Item = ActorId> + Clone {
        let first = self.occupants.partition_point(|(other, _)| *other < node);
        self.occupants[first..]
            .iter()
            .take_while(move |(other, _)| *other == node)
            .map(|(_, actor)| *actor)
    }
}

/// The nodes that can be come to from `start`, by `edges` that are in order.
fn flood(count: usize, start: usize, edges: &[(usize, usize)]) -> Vec<bool> {
    let (mut seen, mut open) = (vec![false; count], vec![start]);
    seen[start] = true;
    while let Some(node) = open.pop() {
        let leaving = edges[edges.partition_point(|(from, _)| *from < node)..]
            .iter()
            .take_while(|(from, _)| *from == node);
        open.extend(
            leaving
                .map(|(_, to)| *to)
                .filter(|to| !std::mem::replace(&mut seen[*to], true)),
        );
    }
    seen
}

impl Model {
    fn blank_reach(&mut self) -> Reach {
        self.ground.make_room(&self.game, &self.study);
        let (count, mut occupants) = (self.ground.nodes.len(), Vec::new());
        for (actor, map) in self.ground.occupants(&self.game) {
            for at in self.game.area(actor).positions() {
                occupants.extend(self.ground.node_at((map, at)).map(|node| (node, actor)));
            }
        }
        occupants.sort_by_key(|(node, _)| *node);
        Reach {
            footings: vec![None; count],
            occupants,
            nodes: Vec::new(),
            is_inside: vec![false; count],
            journeys: Vec::new(),
            is_pinned: true,
            is_poised: false,
        }
    }

    pub(super) fn survey(&mut self) -> Reach {
        let mut reach = self.blank_reach();
        let place = self.place();
        let facing = self.game.actor(self.game.leader()).facing;
        let Some(start) = self.ground.node_at(place) else {
            return reach;
        };
        reach.is_pinned = !self.can_stand(&mut reach, start);
        reach.nodes = vec![start];
        reach.is_inside[start] = true;
        let mut back = Vec::new();
        let mut next = usize::from(reach.is_pinned);
        let mut exits = Vec::new();
        while let Some(&node) = reach.nodes.get(next) {
            next += 1;
            exits.clear();
            exits.extend(self.ground.exits(node));
            for &(from, way, onto) in &exits {
                let Some((to, landing)) = self.passage(&mut reach, from, onto) else {
                    continue;
                };
                reach
                    .journeys
                    .extend(landing.map(|landing| (from, way, landing)));
                back.push((to, node));
                if !std::mem::replace(&mut reach.is_inside[to], true) {
                    reach.nodes.push(to);
                }
            }
        }
        if !reach.journeys.is_empty() || reach.footings[start] != Some(Footing::Plain) {
            back.sort_unstable();
            reach.is_inside = flood(reach.is_inside.len(), start, &back);
            reach.nodes.retain(|node| reach.is_inside[*node]);
        }
        for node in &reach.nodes {
            self.ground.nodes[*node].is_reached = true;
        }
        if let Some(ahead) = self.ground.node_at((place.0, place.1.step(facing))) {
            reach.is_poised = self.knows_facing
                && !reach.is_pinned
                && self.answers(&reach, ahead)
                && matches!(
                    self.footing(&mut reach, ahead),
                    Footing::Eventful | Footing::Portal(_)
                );
        }
        self.stand(place, facing);
        reach
    }

    /// The one cell that stands for all of a reach.
    pub(super) fn home_of(&self, reach: &Reach) -> Place {
        let first = reach.nodes.iter().min().filter(|_| !reach.is_poised);
        first.map_or(self.place(), |node| self.ground.nodes[*node].place)
    }

    /// Whether anything in or beside a reach could be the subject of a harmless deed.
    pub(super) fn has_harmless_actor(&self, reach: &Reach) -> bool {
        let is_near = |node: usize| {
            reach.is_inside[node]
                || self
                    .ground
                    .exits(node)
                    .any(|(.., next)| reach.is_inside[next])
        };
        let is_due = |actor: ActorId| {
            self.is_harmless(actor)
                && (self.game.role(actor).is_pickup || self.is_worth_a_try(actor))
        };
        reach.occupants.iter().any(|(node, actor)| {
            !self.game.role(*actor).is_pushable && is_near(*node) && is_due(*actor)
        })
    }

    fn answers(&self, reach: &Reach, node: usize) -> bool {
        self.ground.nodes[node].answers || reach.on(node).any(|actor| self.is_worth_a_try(actor))
    }

    fn can_stand(&mut self, reach: &mut Reach, node: usize) -> bool {
        matches!(
            self.footing(reach, node),
            Footing::Plain | Footing::Portal(_)
        )
    }

    /// The node where a step onto `onto` ends, if it changes nothing, and the landing if it is through a portal.
    pub(super) fn passage(
        &mut self,
        reach: &mut Reach,
        from: Place,
        onto: usize,
    ) -> Option<(usize, Option<Place>)> {
        match self.footing(reach, onto) {
            Footing::Plain => Some((onto, None)),
            Footing::Portal(landing) => {
                let to = self.ground.node_at(landing)?;
                (self.can_stand(reach, to) && (landing.0 == from.0 || !self.greets(landing)))
                    .then_some((to, Some(landing)))
            }
            _ => None,
        }
    }

    fn fires(&self, owner: Owner, trigger: Trigger) -> bool {
        self.game
            .find_rule(&RuleEvent::new(owner, trigger))
            .is_ok_and(|rule| rule.is_some_and(|rule| self.study.matters(&rule.label)))
    }

    /// Whether coming to that map sets something off.
    fn greets(&mut self, (map, at): Place) -> bool {
        if !self.study.has_trigger(&[Trigger::EnterMap]) && !self.stakes.has_pushables() {
            return false;
        }
        self.game.place_party(map, at);
        let game = &self.game;
        let mut owners = game
            .tiles_and_game()
            .into_iter()
            .chain(game.actors_here().map(Owner::Actor));
        self.study.has_trigger(&[Trigger::EnterMap])
            && owners.any(|owner| self.fires(owner, Trigger::EnterMap))
            || game.actors_here().any(|plate| {
                game.role(plate).is_plate
                    && self.is_involved(plate)
                    && game.is_weighed_down(plate) != game.actor(plate).is_open
            })
    }

    fn footing(&mut self, reach: &mut Reach, node: usize) -> Footing {
        let footing = reach.footings[node].unwrap_or_else(|| self.work_out_footing(reach, node));
        *reach.footings[node].insert(footing)
    }

    fn is_wall(&self, node: usize) -> bool {
        let (map, at) = self.ground.nodes[node].place;
        self.ground.nodes[node].is_wall
            || self.study.changing_cells.contains(&(map, at)) && self.game.play_map(map).blocks(at)
    }

    /// The node on the other side of an edge, unless the way in is barred.
    fn way_in(&self, reach: &Reach, landing: Place) -> Option<usize> {
        self.ground.node_at(landing).filter(|to| {
            !self.is_wall(*to) && !reach.on(*to).any(|actor| self.game.bars_edge(actor))
        })
    }

    fn work_out_footing(&mut self, reach: &Reach, node: usize) -> Footing {
        if let Some(landing) = self.ground.nodes[node].across {
            return match self
                .way_in(reach, landing)
                .map(|to| self.work_out_footing(reach, to))
            {
                None => Footing::Blocked,
                Some(Footing::Plain) => Footing::Portal(landing),
                Some(_) => Footing::Eventful,
            };
        }
        let ((map, at), actors) = (self.ground.nodes[node].place, reach.on(node));
        if !self.ground.nodes[node].is_cut {
            return Footing::Plain;
        } else if self.is_wall(node) || actors.clone().any(|actor| self.game.blocks(actor)) {
            return Footing::Blocked;
        }
        if self.study.has_trigger(&[Trigger::Step, Trigger::Enter]) {
            self.game.place_party(map, at);
            let mut owners = actors
                .clone()
                .map(Owner::Actor)
                .chain(self.game.tiles_in(Area::between(at, at)))
                .chain([Owner::Game]);
            if owners.any(|owner| {
                self.fires(owner, Trigger::Step)
                    || owner.actor().is_some() && self.fires(owner, Trigger::Enter)
            }) {
                return Footing::Eventful;
            }
        }
        let is_plate =
            |actor: ActorId| self.game.role(actor).is_plate && !self.game.role(actor).is_heavy;
        let unlocked = actors.clone().filter(|actor| !self.game.is_locked(*actor));
        let mut portals = unlocked
            .clone()
            .filter_map(|actor| self.game.landing(actor, at));
        let unlocked = unlocked.map(|actor| self.game.role(actor));
        match (portals.next(), portals.next()) {
            _ if actors.clone().any(is_plate)
                || unlocked.clone().any(|role| role.is_pickup || role.is_goal) =>
            {
                Footing::Eventful
            }
            (Some(_), Some(_)) => Footing::Eventful,
            (Some(landing), None) => Footing::Portal(landing),
            (None, _) => Footing::Plain,
        }
    }

    /// Whether play could ever take the party where it cannot get back to something that it passed by.
    pub(super) fn can_cut_off(&mut self) -> bool {
        self.load(&self.start());
        let rearranges = self.study.has_block(&[
            BlockKind::Close,
            BlockKind::Teleport,
            BlockKind::Spawn,
            BlockKind::Become,
            BlockKind::Move,
            BlockKind::Remove,
            BlockKind::SetTile,
            BlockKind::Leave,
        ]);
        if rearranges
            || self.stakes.has_pushables()
            || self
                .study
                .has_trigger(&[Trigger::Step, Trigger::Enter, Trigger::EnterMap])
        {
            return true;
        }
        let (reach, game, ground) = (self.blank_reach(), &self.game, &self.ground);
        let Some(start) = ground.node_at(self.place()) else {
            return true;
        };
        let gates: Vec<_> = ground
            .occupants(game)
            .map(|(actor, _)| actor)
            .filter(|actor| game.blocks(*actor))
            .collect();
        let is_tricky = |(_, actor): &(usize, ActorId)| {
            game.role(*actor).portal.is_some() && game.is_locked(*actor)
                || game.role(*actor).is_pickup && game.role(*actor).portal.is_some()
        };
        if reach.occupants.iter().any(is_tricky) || reach.on(start).any(|actor| game.blocks(actor))
        {
            return true;
        }
        // Each step: from where, onto what, and where it ends.
        let mut steps = Vec::new();
        for node in 0..ground.nodes.len() {
            for (from, way, onto) in ground
                .exits(node)
                .filter(|(.., onto)| !ground.nodes[*onto].is_wall)
            {
                if let Some(across) = ground.nodes[onto].across {
                    // An edge can be crossed back, unless something stands on it or maps overlap there.
                    let is_mutual = game.across(across.0, across.1 - way.offset()) == Some(from);
                    match ground.node_at(across) {
                        Some(to)
                            if is_mutual
                                && !reach.on(to).any(|actor| {
                                    game.blocks(actor) || game.role(actor).portal.is_some()
                                })
                                && steps.last() != Some(&(node, to, to)) =>
                        {
                            steps.push((node, to, to));
                        }
                        Some(_) => return true,
                        None => {}
                    }
                    continue;
                }
                let landing = reach
                    .on(onto)
                    .find_map(|actor| game.landing(actor, ground.nodes[onto].place.1))
                    .map(|landing| ground.node_at(landing));
                // One who lands on a shut door can step off it, and not back.
                let is_footing = |to: &usize| {
                    landing.is_none() || !reach.on(*to).any(|actor| game.blocks(actor))
                };
                let Some(to) = landing.unwrap_or(Some(onto)).filter(is_footing) else {
                    return true;
                };
                steps.push((node, onto, to));
            }
        }
        let walk = |from: usize, is_shut: &dyn Fn(ActorId) -> bool| {
            let is_open = |node| {
                !reach
                    .on(node)
                    .any(|actor| game.blocks(actor) && is_shut(actor) || game.role(actor).is_goal)
            };
            let edges: Vec<_> = steps
                .iter()
                .filter(|(_, onto, _)| is_open(*onto))
                .map(|(from, _, to)| (*from, *to))
                .collect();
            flood(ground.nodes.len(), from, &edges)
        };
        let is_journey = |(_, onto, to): &&(usize, usize, usize)| {
            onto != to
                || reach
                    .on(*onto)
                    .any(|actor| game.role(actor).portal.is_some())
        };
        let journeys: Vec<_> = steps.iter().filter(is_journey).collect();
        if journeys.is_empty() || (journeys.len() + gates.len()) * steps.len() > MOST_STEPS_CHECKED
        {
            return !journeys.is_empty();
        }
        // The way back may count on a gate only if the party cannot have come so far without opening it.
        let can_open = |gate: ActorId| game.role(gate).is_door || game.role(gate).is_hostile;
        let anywhere = walk(start, &|gate| !can_open(gate));
        let without: Vec<_> = gates
            .iter()
            .filter(|gate| can_open(**gate))
            .map(|gate| {
                (
                    *gate,
                    walk(start, &|other| other == *gate || !can_open(other)),
                )
            })
            .collect();
        journeys
            .iter()
            .filter(|(from, ..)| anywhere[*from])
            .any(|(from, _, to)| {
                !walk(*to, &|gate| {
                    !without
                        .iter()
                        .any(|(needed, reached)| *needed == gate && !reached[*from])
                })[*from]
            })
    }
}

/// Beyond this the check costs more than the search that it might save.
const MOST_STEPS_CHECKED: usize = 20_000_000;
