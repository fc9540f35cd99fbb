//! What in a game the search cannot model, so that it says `unknown` rather than guess.

use super::{RuleList, Study};
use crate::Game;
use crate::collections::OrderedSet;
use crate::world::Role;
use dungeon_content::rules::{BlockKind, Cause, Trigger};
use dungeon_content::{AbilityKind, fold};
use std::sync::Arc;

impl Study {
    pub(super) fn find_doubts(&mut self, game: &Game, lists: &[RuleList]) {
        let is_fixed = !self.has_verb(&[BlockKind::Teleport]);
        let mut doubts = Vec::new();
        for (list, rule) in lists
            .iter()
            .flat_map(|list| list.rules.iter().map(move |rule| (list, rule)))
            .filter(|(_, rule)| self.acts(&rule.block))
        {
            let why = match rule.trigger.cause() {
                Cause::Time => "Timers are not modelled",
                Cause::Blow => "Single blows are not modelled",
                Cause::Interaction
                | Cause::Arrival
                | Cause::Defeat
                | Cause::MapEntry
                | Cause::Plate
                | Cause::ItemUse
                | Cause::NewGame => continue,
            };
            doubts.push((
                list.map.filter(|_| is_fixed),
                format!("{why}, and {} runs on one", rule.label),
            ));
        }
        let has_enemies = game
            .state
            .actors
            .iter()
            .any(|actor| actor.role.is_hostile && actor.map.is_some());
        let has_field_abilities = game
            .content()
            .abilities()
            .rows
            .iter()
            .any(|ability| game.is_field_ability(ability));
        let party_falls = game
            .party()
            .iter()
            .any(|member| self.has_rule(&game.role(*member).rules, &[Trigger::Defeat]));
        let carries_weight = |role: &Role| {
            role.movement.is_some()
                && (role.is_pushable
                    || role.portal.is_some()
                    || role.is_plate
                    || role.is_pickup
                    || role.is_pullable)
        };
        let general = [
            (
                game.is_real_time() && (has_enemies || has_field_abilities),
                "Real-time fights and field abilities are not modelled",
            ),
            (
                self.has_verb(&[BlockKind::Hurt]),
                "A rule takes or reads hit points, and what fights and healing do to those is not modelled",
            ),
            (
                party_falls,
                "A rule runs when one of the party falls, and lost fights are not modelled",
            ),
            (
                game.role(game.leader()).size != dungeon_content::Size::ONE,
                "A leader who is larger than one cell is not modelled",
            ),
            (
                game.state
                    .actors
                    .iter()
                    .any(|actor| actor.map.is_some() && carries_weight(&actor.role)),
                "A Pickup, Portal, Plate or Pushable that moves by itself is not modelled",
            ),
        ];
        doubts.extend(
            general
                .into_iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, why)| (None, why.to_owned())),
        );
        self.doubts = doubts;

        let actors = || game.state.actors.iter().filter(|actor| actor.map.is_some());
        let is_elusive = |actor: &&crate::state::Actor| {
            let matters = self.has_rule(&actor.role.rules, &[Trigger::Defeat, Trigger::Interact])
                && actor
                    .role
                    .rules
                    .iter()
                    .any(|rule| self.takes_away(&rule.block));
            actor.role.is_hostile && actor.role.movement.is_some() && matters
        };
        let elusive = actors()
            .find(is_elusive)
            .map(|enemy| format!("Slipping past {} is not modelled", enemy.role.name));
        let is_named =
            |member: &crate::ActorId| self.names.contains(fold(&game.role(*member).name).as_ref());
        let reads_holder = game.party().len() > 1
            && !self.asked_items.is_empty()
            && game.party().iter().any(is_named);
        self.untried = elusive
            .into_iter()
            .chain((self.reads_shares || reads_holder).then(|| {
                "Handing things over, and using up part of them, are not modelled".to_owned()
            }))
            .collect();
        let takeable = actors()
            .filter(|actor| actor.role.is_pickup || actor.role.is_free || actor.role.trades)
            .chain(game.party().iter().map(|member| game.actor(*member)));
        let is_undroppable = |name: &&Arc<str>| {
            !self.is_item(name)
                && game
                    .world
                    .ability(name)
                    .is_some_and(|ability| ability.kind() == AbilityKind::Ability)
        };
        self.undroppable = takeable
            .flat_map(|actor| &actor.inventory)
            .map(|slot| &slot.name)
            .filter(is_undroppable)
            .collect::<OrderedSet<_>>()
            .len();
    }
}
