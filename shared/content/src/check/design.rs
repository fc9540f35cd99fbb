//! Warnings of what loads and plays, but is seldom meant.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::property::{Traits, actor};
use crate::rules::{self, BlockKind, Spot, field, field_of};
use crate::{
    AbilityKind, Area, Column, Content, Position, Problem, Resolver, Subject, Value, fold,
};

/// The walls of each map, by its folded name.
struct Walls(HashMap<String, crate::Walls>);

impl Walls {
    fn of(content: &Content, resolver: &Resolver<'_>) -> Self {
        let maps = content.maps().iter();
        Self(
            maps.map(|(name, map)| (fold(name).into_owned(), crate::Walls::of(map, resolver)))
                .collect(),
        )
    }

    fn has(&self, map: &str, at: Position) -> bool {
        self.0
            .get(fold(map).as_ref())
            .is_some_and(|walls| walls.contain(at))
    }
}

impl Checker<'_> {
    pub(super) fn check_design(&mut self) {
        let content = self.content;
        let actors: Vec<_> = content
            .actors()
            .map(|(key, own)| (Subject::Actor(key), self.resolver.traits(own)))
            .collect();
        let walls = Walls::of(content, &self.resolver);
        self.check_walls(&actors, &walls);
        self.check_destinations(&walls);
        self.check_doors(&actors);
        self.check_locks(&actors);
    }

    fn check_walls(&mut self, actors: &[(Subject, Traits<'_>)], walls: &Walls) {
        let content = self.content;
        let is_wall = |map: &str, at| walls.has(map, at);
        for (subject, traits) in actors {
            let portal = traits.get(&actor::PORTAL);
            let is_stepped_on = portal.is_some() || traits.get(&actor::PICKUP);
            // A hidden region for music or the camera may lie anywhere.
            let matters = is_stepped_on
                || traits.get(&actor::GOAL)
                || !traits.get(&actor::HIDDEN) && !traits.get(&actor::SPRITE).is_empty();
            let is_leader = || {
                content
                    .leader()
                    .is_some_and(|key| *subject == Subject::Actor(key))
            };
            let is_buried =
                |(map, area): &(&str, Area)| area.positions().all(|at| is_wall(map, at));
            if let Some((map, area)) = traits
                .footprint()
                .filter(is_buried)
                .filter(|_| matters || is_leader())
            {
                self.report(
                    Problem::warning,
                    subject,
                    actor::X.name,
                    format!("it stands in a wall, at {} on {map}", area.origin),
                );
            }
            if let Some(portal) = portal.filter(|portal| {
                traits.footprint().is_some() && is_wall(&portal.map, portal.position)
            }) {
                self.report(
                    Problem::warning,
                    subject,
                    actor::PORTAL.name,
                    format!(
                        "its Portal lands in a wall, at {} on {}",
                        portal.position, portal.map
                    ),
                );
            }
            if is_stepped_on
                && traits.get(&actor::BLOCKING)
                && !traits.is_door()
                && traits.footprint().is_some()
            {
                self.report(
                    Problem::warning,
                    subject,
                    actor::BLOCKING.name,
                    "it acts when stepped on, but it is Blocking, so nobody can".to_owned(),
                );
            }
        }
    }

    /// A cell with no Map is on the party's, which is taken to be that of the rule's actor, or else of the one that
    /// moves, or else the only one.
    fn check_destinations(&mut self, walls: &Walls) {
        let content = self.content;
        let only_map = content
            .maps()
            .names()
            .next()
            .filter(|_| content.maps().len() == 1);
        for (subject, own) in content.records() {
            let Some(Value::Raw(list)) = own.value(actor::RULES.name) else {
                continue;
            };
            for (address, json, verb) in rules::blocks(list) {
                let (verb, place) = match verb {
                    Ok(BlockKind::Move) => (BlockKind::Move, field::DESTINATION.name),
                    // Another actor may be a hidden one, for music or the camera, which can lie anywhere.
                    Ok(BlockKind::Teleport)
                        if field_of(json, field::OR_LEADER.name)
                            .is_none_or(|who| who == rules::LEADER) =>
                    {
                        (BlockKind::Teleport, BlockKind::Teleport.name())
                    }
                    _ => continue,
                };
                let Some(Ok(Spot::Cell(named, at))) = field_of(json, place).map(Spot::read) else {
                    continue;
                };
                let movers_map = || {
                    let mover =
                        content.actor_named(field_of(json, BlockKind::Move.name())?.as_str()?)?;
                    Some(
                        content
                            .actor(mover)
                            .filter(|_| Some(mover) != content.leader())?
                            .place()?
                            .0,
                    )
                };
                let own_map = own.place().map(|(map, _)| map);
                let map = named
                    .as_deref()
                    .or(own_map)
                    .or_else(movers_map)
                    .or(only_map.map(|map| map.as_str()));
                if let Some(map) = map.filter(|map| walls.has(map, at)) {
                    let message = format!(
                        "{address}: {} leads into a wall, at {at} on {map}",
                        verb.name()
                    );
                    self.report(Problem::warning, &subject, actor::RULES.name, message);
                }
            }
        }
    }

    fn check_doors(&mut self, actors: &[(Subject, Traits<'_>)]) {
        let leader = self.content.leader().map(Subject::Actor);
        // The frontmost actor of each map, and under `None` the leader, who goes to all of them.
        let mut fronts = HashMap::new();
        for (subject, traits) in actors
            .iter()
            .filter(|(_, traits)| !traits.is_door() && !traits.get(&actor::HIDDEN))
        {
            let Some((map, _)) = traits.footprint() else {
                continue;
            };
            let front = (traits.get(&actor::Z_INDEX), traits.own().unique_name());
            let known = fronts
                .entry((Some(subject) != leader.as_ref()).then(|| fold(map)))
                .or_insert(front);
            *known = front.max(*known);
        }
        for (subject, traits) in actors.iter().filter(|(_, traits)| traits.is_door()) {
            let Some((map, _)) = traits.footprint() else {
                continue;
            };
            let own = traits.get(&actor::Z_INDEX);
            if let Some((z_index, name)) = fronts
                .get(&Some(fold(map)))
                .max(fronts.get(&None))
                .filter(|(z_index, _)| *z_index > own)
            {
                self.report(
                    Problem::warning,
                    subject,
                    actor::Z_INDEX.name,
                    format!(
                        "this door has ZIndex {own}, so it sorts below {name}, which has {z_index}"
                    ),
                );
            }
        }
    }

    fn check_locks(&mut self, actors: &[(Subject, Traits<'_>)]) {
        let table = self.content.abilities();
        let inventories: Vec<_> = actors
            .iter()
            .map(|(_, traits)| traits.get(&actor::INVENTORY))
            .collect();
        let held: HashSet<_> = inventories
            .iter()
            .flatten()
            .filter(|stack| !stack.amount.is_zero())
            .map(|stack| fold(&stack.name))
            .collect();
        // A rule may give the key or open the lock.
        let in_rules = self
            .content
            .records()
            .into_iter()
            .flat_map(|(_, own)| own.references());
        let in_rules: HashSet<_> = in_rules
            .filter(|found| {
                [actor::RULES.name, actor::DROPS.name, actor::LEARNS.name].contains(&found.property)
            })
            .map(|found| found.name)
            .chain(
                self.content
                    .asked_texts()
                    .into_iter()
                    .map(|(.., text)| text.trim().to_owned()),
            )
            .map(|name| fold(&name).into_owned())
            .collect();
        let is_to_be_had =
            |key: &str| held.contains(&fold(key)) || in_rules.contains(fold(key).as_ref());
        let mut has_key: HashMap<_, _> = table
            .rows
            .iter()
            .filter(|lock| lock.kind() == AbilityKind::Lock)
            .map(|lock| (fold(lock.name()), None))
            .collect();
        for key in table
            .rows
            .iter()
            .filter(|key| key.kind() == AbilityKind::Key)
        {
            if let Some(known) = has_key.get_mut(&fold(key.cell(Column::Opens))) {
                *known = Some((is_to_be_had(key.name()), key.name())).max(*known);
            }
        }
        for ((subject, traits), inventory) in actors
            .iter()
            .zip(&inventories)
            .filter(|((_, traits), _)| traits.footprint().is_some())
        {
            if traits.rule_lists().next().is_some()
                || in_rules.contains(fold(traits.own().unique_name()).as_ref())
            {
                continue;
            }
            for stack in inventory {
                let cause = match has_key.get(&fold(&stack.name)) {
                    Some(None) => "no key opens that".to_owned(),
                    Some(Some((false, key))) => format!("nobody holds its key, {key}"),
                    _ => continue,
                };
                self.report(
                    Problem::warning,
                    subject,
                    actor::INVENTORY.name,
                    format!("it is locked by {}, and {cause}", stack.name),
                );
            }
        }
    }
}
