//! What in a game the search over deeds does not follow exactly. While one of these holds, its word is not enough for a
//! claim, and another search must settle it.

use dungeon_content::rules::{Block, BlockKind, Cause, Changes, Ending, Trigger, field};
use dungeon_content::{AbilityKind, Amount, Size, conditions, fold, limits};

use super::blocks::{actor_of, is_worked_out, may_be_outgrown, name_of};
use super::{Cast, Study};
use crate::ActorId;
use crate::collections::OrderedMap;
use crate::state::Actor;
use crate::story::Rule;

pub(in crate::solve) const FULL_BAGS: &str = "The party's bags can fill up, and the solver does not try every choice of what to leave behind";

/// `Mayor`, from `rule 2 of Mayor`.
fn owner_of(rule: &Rule) -> &str {
    rule.label
        .split_once(" of ")
        .map_or(&rule.label, |(_, owner)| owner)
}

/// Walking into someone turns the leader without a step, so that it can face what it would otherwise step on.
fn turning_to(name: &str) -> String {
    format!("The party might come to face {name} while someone stands on it, which takes timing")
}

impl Study {
    /// Where a rule could do anything, everything matters.
    pub(super) fn find_what_is_beyond(&mut self, cast: &Cast) {
        let mut rules = cast.lists.iter().flat_map(|list| &list.rules);
        let worked_out = rules.find(|rule| {
            rule.block
                .with_inner_blocks()
                .into_iter()
                .any(is_worked_out)
        });
        let why = match (worked_out, &cast.game.world.survey().odd_state) {
            (Some(rule), _) => format!("What {} names is known only in play", rule.label),
            (None, Some(state)) => {
                format!("The state {state} does more than change how a fight goes")
            }
            (None, None) => return,
        };
        self.doubts.push((None, why));
        self.is_beyond = true;
        self.names_anything = true;
        self.can_be_won = true;
    }

    /// What a block of a rule that matters leaves in doubt.
    fn doubt_block(
        &self,
        block: &Block,
        rule: &Rule,
        cast: &Cast,
        owner: Option<usize>,
    ) -> Option<String> {
        let (game, name) = (&cast.game, name_of(block));
        let is_made = |index: &usize| game.state.actors[*index].made_from.is_some();
        let is_taken_away =
            |other: &&Block| other.kind == BlockKind::Remove && name_of(other) == name;
        if block.kind == BlockKind::Join && cast.named(name, owner).iter().any(is_made) {
            Some(format!(
                "{} lets an actor join that was made in play",
                owner_of(rule)
            ))
        } else if block.kind == BlockKind::Leave
            && (cast.named(name, owner).contains(&game.leader().0)
                || !rule.block.with_inner_blocks().iter().any(is_taken_away))
        {
            Some(format!(
                "It makes a difference where {name} stands when it leaves the party"
            ))
        } else if block.kind == BlockKind::Leave && !self.items.is_empty() {
            Some(format!(
                "It makes a difference what {name} carries when it leaves the party"
            ))
        } else if block.kind == BlockKind::Hurt
            && rule.trigger != Trigger::Turn
            && cast
                .named(actor_of(block, &field::OR_LEADER), owner)
                .contains(&game.leader().0)
            && may_be_outgrown(block, cast)
        {
            Some(format!(
                "Levels or states decide whether the leader lives through what {} does",
                owner_of(rule)
            ))
        } else if block.switch(&field::BACKGROUND) == Some(&true)
            && self.has_bearing(block, cast, owner)
        {
            Some(format!(
                "Timing matters, since {name} walks while play goes on"
            ))
        } else {
            None
        }
    }

    pub(super) fn find_doubts(&mut self, cast: &Cast) {
        self.count_slots(cast);
        let is_fixed = !self.has_block(&[BlockKind::Teleport, BlockKind::Join, BlockKind::Battle]);
        for list in &cast.lists {
            let has_both = [Trigger::Interact, Trigger::Step]
                .iter()
                .all(|trigger| self.has_rule(&list.rules, &[*trigger]));
            if list.owner.is_none() && self.has_blocking_movers && has_both {
                self.doubts
                    .push((list.map, turning_to(owner_of(&list.rules[0]))));
            }
            for rule in list
                .rules
                .iter()
                .filter(|rule| self.acting_rules.contains(&rule.label))
            {
                for block in rule.block.with_inner_blocks() {
                    let why = self.doubt_block(block, rule, cast, list.owner);
                    self.doubts.extend(why.map(|why| (None, why)));
                }
                let why = match rule.trigger.cause() {
                    Cause::Turn => format!(
                        "It matters how a fight goes, since {} acts on its turn",
                        owner_of(rule)
                    ),
                    Cause::Growth => format!(
                        "It matters which fights are fought, since {} acts on gaining a level",
                        owner_of(rule)
                    ),
                    Cause::Time => {
                        format!("Timing matters, since {} acts on a timer", owner_of(rule))
                    }
                    Cause::Blow => format!(
                        "It matters how a fight goes, since {} acts when it is hit",
                        owner_of(rule)
                    ),
                    Cause::Interaction | Cause::ItemUse if !changes_before_a_gift(&rule.block) => {
                        continue;
                    }
                    Cause::Interaction
                    | Cause::ItemUse
                    | Cause::Arrival
                    | Cause::Defeat
                    | Cause::MapEntry
                    | Cause::Plate
                    | Cause::Call
                    | Cause::NewGame => {
                        if !has_refusable_gift(&rule.block) || !self.can_fill_bags {
                            continue;
                        }
                        format!(
                            "The party's bags can fill up, and then it may miss what {} gives",
                            owner_of(rule)
                        )
                    }
                };
                self.doubts.push((list.map.filter(|_| is_fixed), why));
            }
        }
        let game = &cast.game;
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
        let is_large = |kin: &usize| game.state.actors[*kin].role.size != Size::ONE;
        let counts_bags = self.names.contains(fold(conditions::BODY_BAG).as_ref())
            || self.covers_all_actors && self.has_trigger(&[Trigger::Interact, Trigger::Enter]);
        let faints = game.is_real_time() && self.has_block(&[BlockKind::Hurt]);
        let mut lessons = game
            .state
            .actors
            .iter()
            .flat_map(|actor| &actor.role.talents().learns);
        let is_on_its_way = |actor: &Actor| actor.stroll.is_some();
        for (applies, why) in [
            (
                lessons.any(|lesson| self.folded_items.contains(fold(&lesson.name).as_ref())),
                "It matters which fights are fought, since a level brings an ability that is needed",
            ),
            (
                game.state.actors.iter().any(is_on_its_way),
                "Timing matters, since somebody is walking while play goes on",
            ),
            (
                game.is_real_time() && (has_enemies || has_field_abilities) || faints,
                "Timing matters, since fights are on the map",
            ),
            (
                self.reads_hit_points,
                "It matters how a fight goes, since a rule reads hit points or levels",
            ),
            (
                cast.named(dungeon_content::rules::LEADER, None)
                    .iter()
                    .any(is_large),
                "The leader is larger than one cell, and the solver plans for one that is not",
            ),
            (
                counts_bags,
                "It matters where things are dropped, since a rule answers for Body Bags",
            ),
        ] {
            if applies {
                self.doubts.push((None, why.to_owned()));
            }
        }
        for index in 0..game.state.actors.len() {
            self.doubt_actor(cast, ActorId(index));
        }
        if self.watches_the_party_fall(cast) {
            self.untried.push("A rule runs when one of the party falls, and the solver does not lose fights on purpose".to_owned());
        }
    }

    fn doubt_actor(&mut self, cast: &Cast, id: ActorId) {
        let game = &cast.game;
        let (actor, role) = (game.actor(id), game.role(id));
        if actor.map.is_none() && !self.involves(role) || game.party().contains(&id) {
            return;
        }
        let name = &role.name;
        let forms = || {
            cast.named(name, None)
                .iter()
                .map(|kin| &*game.state.actors[*kin].role)
        };
        let has_rule = |triggers: &[Trigger]| {
            self.has_rule(&role.rules, triggers) || self.has_rule(&game.world.rules, triggers)
        };
        let acts_on_a_step = role.is_pickup
            || role.portal.is_some()
            || role.is_plate
            || has_rule(&[Trigger::Step, Trigger::Enter]);
        let odd_meeting = if self.has_blocking_movers
            && !role.is_blocking
            && acts_on_a_step
            && has_rule(&[Trigger::Interact])
        {
            Some(turning_to(name))
        } else if role.is_pickup
            && self.can_fill_bags
            && has_rule(&[Trigger::Interact, Trigger::Step, Trigger::Enter])
        {
            Some(format!(
                "With full bags, the party could stand on {name} and not pick it up"
            ))
        } else {
            None
        };
        let mut untried = None;
        if role.is_plate && role.is_door {
            untried = Some(format!(
                "{name} is a door and a Plate, and the party might slip through before it comes up"
            ));
        }
        if role.movement.is_some() {
            let carries_weight =
                forms().any(|role| role.is_pullable || role.portal.is_some() || role.is_plate);
            let is_underfoot =
                self.has_rule(&role.rules, &[Trigger::Step]) || has_rule(&[Trigger::Enter]);
            let may_be_shut_in = cast.has_pushables
                || self.has_block(&[
                    BlockKind::Close,
                    BlockKind::Spawn,
                    BlockKind::Become,
                    BlockKind::Teleport,
                    BlockKind::Move,
                    BlockKind::SetTile,
                ]);
            if carries_weight
                || self.has_a_part(actor)
                    && (is_underfoot
                        || self.reads_position
                        || may_be_shut_in
                        || forms().count() > 1)
            {
                self.doubts.push((
                    None,
                    format!(
                        "Timing matters, since it makes a difference where {name} has moved to"
                    ),
                ));
            } else if role.is_hostile
                && (game.is_locked(id)
                    || self.does_harm(&role.rules)
                    || self.does_harm(&game.world.rules)
                    || self.involves(role) && self.names.contains(fold(name).as_ref()))
            {
                untried = Some(format!(
                    "The party might slip past {name}, which takes timing"
                ));
            } else if cast.has_pushables {
                untried = Some(format!(
                    "{name} moves, and may get out of the way of something that is pushed"
                ));
            }
        }
        let is_ally = |other: &Actor| {
            other.role.is_hostile && other.map == actor.map && !std::ptr::eq(other, actor)
        };
        if role.is_hostile
            && self.has_a_part(actor)
            && (self.involves(role) || cast.has_pushables)
            && game.state.actors.iter().any(is_ally)
        {
            untried = untried.or(Some(format!(
                "The party might flee from {name} once another enemy has fallen"
            )));
        }
        if role.is_plate && !role.is_heavy && self.involves(role) {
            let may_start_on_it =
                game.area(id).contains(game.position()) && actor.map == Some(game.state.map);
            if game.party().len() > 1 || self.has_block(&[BlockKind::Join]) {
                untried = Some(format!("A follower might hold {name} down"));
            } else if may_start_on_it
                || self.has_block(&[
                    BlockKind::Teleport,
                    BlockKind::Move,
                    BlockKind::Spawn,
                    BlockKind::Become,
                    BlockKind::Open,
                    BlockKind::Close,
                ]) && self.reads_position
            {
                untried = Some(format!(
                    "The party might step off {name} before it goes down"
                ));
            }
        }
        self.untried.extend(untried);
        self.doubts.extend(odd_meeting.map(|why| (None, why)));
    }

    /// Whether a fight with the owner of these rules could leave the party worse off.
    fn does_harm(&self, rules: &[std::sync::Arc<Rule>]) -> bool {
        let only_helps = |block: &&Block| {
            matches!(
                block.kind,
                BlockKind::Win | BlockKind::Open | BlockKind::Give | BlockKind::Earn
            ) || matches!(block.kind.changes(), Changes::Presentation | Changes::Flow)
        };
        let mut rules = rules.iter().filter(|rule| {
            self.matters(&rule.label) && matches!(rule.trigger, Trigger::Defeat | Trigger::Interact)
        });
        // A rule for interacting may take the place of the fight.
        rules.any(|rule| {
            rule.trigger == Trigger::Interact
                || !rule.block.with_inner_blocks().iter().all(only_helps)
        })
    }

    fn count_slots(&mut self, cast: &Cast) {
        let game = &cast.game;
        let is_source =
            |actor: &Actor| actor.role.is_pickup || actor.role.is_free || actor.role.trades;
        let mut amounts = OrderedMap::<&str, Amount>::default();
        let mut add = |name, amount: Amount| {
            let sum = amounts.entry(name).or_default();
            *sum = sum.saturating_add(amount);
        };
        for (index, actor) in game.state.actors.iter().enumerate() {
            let is_named =
                self.has_block(&[BlockKind::Join, BlockKind::Battle]) && self.involves(&actor.role);
            let is_source = is_source(actor) || is_named || game.party().contains(&ActorId(index));
            let talents = actor.role.talents();
            for entry in talents.drops.iter().chain(&talents.learns) {
                add(&entry.name, Amount::ONE);
            }
            for slot in actor
                .inventory
                .iter()
                .filter(|slot| is_source || actor.role.is_hostile && game.is_tradable(&slot.name))
            {
                add(&*slot.name, slot.amount);
            }
        }
        let blocks = cast
            .lists
            .iter()
            .flat_map(|list| &list.rules)
            .flat_map(|rule| rule.block.with_inner_blocks());
        for item in blocks
            .filter(|block| block.kind == BlockKind::Give)
            .filter_map(|block| game.world.ability(name_of(block)))
        {
            add(item.name(), Amount::ONE);
        }
        let slots = |(name, amount): (&&str, &Amount)| {
            amount
                .over_rounding_up(game.world.stack_limit(name))
                .map_or(1, |slots| slots.shown().max(1) as usize)
        };
        let is_undroppable = |name: &str| {
            !self.is_item(name)
                && game
                    .world
                    .ability(name)
                    .is_some_and(|item| item.kind() == AbilityKind::Ability)
        };
        self.undroppable = amounts
            .iter()
            .filter(|(name, _)| is_undroppable(name))
            .map(slots)
            .sum();
        let members = if self.has_block(&[BlockKind::Leave]) {
            1
        } else {
            game.party().len()
        };
        self.can_fill_bags =
            amounts.iter().map(slots).sum::<usize>() > members * limits::INVENTORY_SLOTS;
    }
}

/// What follows a win is never refused: with no room, it is left at the party's feet. That is as good as given, unless
/// the rule goes on to count on it.
fn has_refusable_gift(block: &Block) -> bool {
    let only_gives = |own: &Block| {
        let may_count = matches!(
            own.kind.changes(),
            Changes::Flow | Changes::Items | Changes::Anything
        );
        !may_count || own.kind == BlockKind::Give && own.name(&field::HOLDER).is_none()
    };
    let list = |name| block.list(name).into_iter().flat_map(|list| list.iter());
    if matches!(block.kind, BlockKind::Battle | BlockKind::Puzzle)
        && list(&field::DO).all(only_gives)
    {
        return list(&field::ELSE).any(has_refusable_gift);
    }
    block.kind == BlockKind::Give || block.inner_blocks().any(has_refusable_gift)
}

/// A refusal takes a rule back only as far as its last wait, so what it changed before that stays.
fn changes_before_a_gift(rule: &Block) -> bool {
    let mut blocks = rule.with_inner_blocks().into_iter();
    blocks.any(|block| !matches!(block.kind.changes(), Changes::Presentation | Changes::Flow))
        && blocks.any(|block| block.kind.ending() == Ending::Waits)
        && blocks.any(|block| block.kind == BlockKind::Give)
}
