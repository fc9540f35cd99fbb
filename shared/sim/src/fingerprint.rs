//! A hash of a state without its past, by which a search knows that it has been there before.

use std::hash::{Hash, Hasher};

use dungeon_content::conditions::{battle, field};
use dungeon_content::rules::Trigger;
use dungeon_content::{AbilityKind, Decimal, expression::Datum};

use crate::role::Movement;
use crate::state::{Actor, ActorState, Controls, Progress, State};
use crate::story::{Owner, Rule};
use crate::{ActorId, Game};

struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// The bytes are hashed whole, at the end.
    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

/// The ticks after which all of these timers are where they were.
fn cycle<'a>(rules: impl Iterator<Item = &'a std::sync::Arc<Rule>>) -> u64 {
    let periods = rules
        .filter(|rule| rule.trigger == Trigger::Timer)
        .map(|rule| u64::from(rule.every()));
    periods.fold(1, |cycle, period| {
        let (mut divisor, mut rest) = (cycle, period);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        (cycle / divisor).saturating_mul(period)
    })
}

impl Game {
    /// Two states of one game that have the same go on alike, whatever the time and wherever a panel's cursor is. The
    /// exception is a rule that tells actors made in play apart by their numbers.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u128 {
        let State {
            seed: _,
            rolls,
            tick: _,
            ticks_played: _,
            map,
            actors,
            flags,
            controls,
            pages,
            battle,
            has_begun,
            story,
            progress,
            party: _,
            cells,
            phrases: _,
        } = &self.state;
        let mut bytes = Bytes(Vec::with_capacity(1024));
        (map, has_begun, self.has_chance().then_some(rolls)).hash(&mut bytes);
        for (name, (_, value)) in flags
            .iter()
            .filter(|(_, (_, value))| *value != Datum::Number(Decimal::ZERO))
        {
            (name, value.to_string()).hash(&mut bytes);
        }
        let kept: Vec<_> = (0..actors.len())
            .filter(|index| *index < self.world.actors.len() || !actors[*index].is_removed)
            .collect();
        for &index in &kept {
            self.hash_actor(ActorId(index), &mut bytes);
        }
        let Progress {
            objective: _,
            checkpoint,
            cooldowns,
            clock,
            quests: _,
            music: _,
            tried_elements: _,
            spilled,
        } = progress;
        let play_map = self.play_map(*map);
        let scenery = play_map
            .watching_tiles
            .iter()
            .flat_map(|(tile, _)| &play_map.tile_rules[*tile])
            .chain(&self.world.rules);
        let checkpoint = self
            .is_real_time()
            .then_some((&checkpoint.map, checkpoint.at));
        (
            checkpoint,
            cooldowns,
            spilled,
            u64::from(*clock) % cycle(scenery),
        )
            .hash(&mut bytes);
        let Controls {
            held,
            buffered,
            walk,
            visit,
        } = controls;
        (
            held,
            buffered,
            visit,
            walk.as_ref()
                .map(|walk| (walk.target, walk.followed, &walk.route, walk.waited)),
        )
            .hash(&mut bytes);

        let renumbered =
            |actor: ActorId| Some(ActorId(kept.partition_point(|index| *index < actor.0)));
        for member in self.party() {
            renumbered(*member).hash(&mut bytes);
        }
        for cell in cells.list() {
            cell.hash(&mut bytes);
        }
        for page in pages {
            let mut screen = page.screen.clone();
            if let Some(actor) = screen.actor_mut() {
                *actor = renumbered(*actor).unwrap_or(*actor);
            }
            (format!("{screen:?}"), page.card).hash(&mut bytes);
        }
        if let Some(mut battle) = battle.clone() {
            battle.renumber(&renumbered);
            format!("{battle:?}").hash(&mut bytes);
        }
        story.hash_into(&mut bytes, &|owner| {
            owner
                .actor()
                .and_then(renumbered)
                .map_or(owner, Owner::Actor)
        });
        let digest = blake3::hash(&bytes.0);
        digest
            .as_bytes()
            .iter()
            .take(16)
            .fold(0, |sum, byte| sum << 8 | u128::from(*byte))
    }

    fn hash_actor(&self, id: ActorId, bytes: &mut Bytes) {
        let Actor {
            role,
            map,
            position,
            live,
        } = self.actor(id);
        let ActorState {
            facing,
            motion,
            rest,
            waypoint,
            hp,
            ess,
            is_open,
            is_removed,
            inventory,
            made_from,
            form,
            clock,
            stunned,
            scared,
            immune,
            pulled,
            xp,
            mp_spent,
            values,
            states,
            stroll,
        } = live;
        // Beyond the highest level, more experience changes nothing that is compared with a small number.
        let xp = self.world.level_xp.last().map(|most| xp.min(most));
        (xp, mp_spent, values, states, stroll).hash(bytes);
        if !states.is_empty() && self.is_real_time() {
            (self.state.ticks_played % u64::from(self.count(&field::STUN_TICKS))).hash(bytes);
        }
        (
            map, position, motion, rest, waypoint, hp, ess, is_open, is_removed, inventory, form,
        )
            .hash(bytes);
        let facing = (id == self.leader()).then_some(facing);
        let origin = made_from
            .as_ref()
            .map(|origin| (&origin.template, origin.home));
        (
            facing,
            origin,
            u64::from(*clock) % cycle(role.rules.iter()),
            stunned,
            scared,
            immune,
            pulled,
        )
            .hash(bytes);
    }

    /// Whether a number that is drawn could change what happens.
    fn has_chance(&self) -> bool {
        let is_known = |slot: &crate::Slot| {
            self.world
                .ability(&slot.name)
                .is_some_and(|item| item.kind() == AbilityKind::Ability)
        };
        let is_open_fight =
            || self.party().len() > 1 || (1..100).contains(&self.count(&battle::FLEE_CHANCE));
        if self.world.survey().has_rolls
            || self.world.survey().has_fights_by_rule && is_open_fight()
        {
            return true;
        }
        self.state.actors.iter().any(|actor| {
            let fights = !actor.is_removed
                && (actor.role.is_hostile && !self.is_real_time()
                    || self.world.survey().has_fights_by_rule
                        && !std::ptr::eq(actor, self.actor(self.leader())));
            matches!(actor.role.movement, Some(Movement::Wander))
                || fights && (actor.inventory.iter().any(is_known) || is_open_fight())
        })
    }
}
