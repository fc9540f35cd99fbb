//! What an attack, an ability or an item does, in a battle or out of one.
#![warn(clippy::wildcard_enum_match_arm)]

use dungeon_content::conditions::battle;
use dungeon_content::rules::Trigger;
use dungeon_content::{Ability, AbilityKind, Amount, Column, Decimal, Token, same_name};

use super::{Move, Side};
use crate::growth::slot_of;
use crate::story::{Owner, RuleEvent};
use crate::{ActorId, Ailment, Event, Game, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    User,
    Ally,
    Enemy,
    AllEnemies,
}

/// What a token does to the target of a turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Harm,
    Help,
}

fn effect_of(token: Token) -> Option<Effect> {
    match token {
        Token::Damage | Token::Stun | Token::Poison | Token::State => Some(Effect::Harm),
        Token::Heal | Token::Cure | Token::Restore => Some(Effect::Help),
        Token::Cost
        | Token::Range
        | Token::Scare
        | Token::Light
        | Token::Attack
        | Token::Defense
        | Token::Speed
        | Token::Slot
        | Token::Mp
        | Token::Element
        | Token::Turns
        | Token::Chance => None,
    }
}

fn does(ability: &Ability, effect: Effect) -> bool {
    ability
        .tokens()
        .present()
        .any(|token| effect_of(token) == Some(effect))
}

impl Game {
    fn ability_of(&self, chosen: &Move) -> Option<&Ability> {
        self.world.ability(chosen.as_ref()?)
    }

    /// Without a Target, what harms is for an enemy and anything else for an ally.
    pub(crate) fn aim(&self, chosen: &Move) -> Aim {
        let Some(ability) = self.ability_of(chosen) else {
            return Aim::Enemy;
        };
        match ability.cell(Column::Target) {
            _ if ability.kind() == AbilityKind::Equipment => Aim::User,
            "self" => Aim::User,
            "all enemies" | "burst" => Aim::AllEnemies,
            "enemy" | "line" => Aim::Enemy,
            "" if does(ability, Effect::Harm) => Aim::Enemy,
            "" if !self.has_effect(ability.name()) => Aim::User,
            _ => Aim::Ally,
        }
    }

    /// Whether using it does anything at all.
    pub(crate) fn has_effect(&self, item: &str) -> bool {
        let acts = |ability: &Ability| does(ability, Effect::Harm) || does(ability, Effect::Help);
        self.world
            .ability(item)
            .is_some_and(|ability| ability.kind() == AbilityKind::Equipment || acts(ability))
    }

    /// Whom it may be used on.
    pub(crate) fn targets(&self, user: ActorId, chosen: &Move) -> Vec<ActorId> {
        let is_enemy = !self.party().contains(&user);
        match self.aim(chosen) {
            Aim::User => vec![user],
            // A fallen member can be healed back to their feet.
            Aim::Ally if !is_enemy => self.party().to_vec(),
            Aim::Ally => self.standing(Side::Enemies),
            Aim::Enemy | Aim::AllEnemies if is_enemy => self.standing(Side::Party),
            Aim::Enemy | Aim::AllEnemies => self.standing(Side::Enemies),
        }
    }

    fn payer(&self, user: ActorId) -> ActorId {
        if self.party().contains(&user) {
            self.leader()
        } else {
            user
        }
    }

    /// Why it cannot be used now, at all or on `target`.
    pub(crate) fn why_not(
        &self,
        user: ActorId,
        chosen: &Move,
        target: Option<ActorId>,
    ) -> Option<Refusal> {
        let ability = self.ability_of(chosen)?;
        let name = ability.name();
        let cost = ability.tokens().amount(Token::Cost);
        let purse = self.actor(self.payer(user)).ess;
        let (mp, left) = (
            ability.tokens().amount(Token::Mp),
            self.standing_of(user).mp,
        );
        let is_ill = |target| {
            self.fighters()
                .iter()
                .any(|fighter| fighter.id == target && fighter.stun + fighter.poison > 0)
                || !self.actor(target).states.is_empty()
        };
        let helps = |target: ActorId| {
            ability.tokens().has(Token::Heal) && self.actor(target).hp < self.stats(target).full_hp
                || ability.tokens().has(Token::Cure) && is_ill(target)
                || ability.tokens().has(Token::Restore) && !self.actor(target).mp_spent.is_zero()
        };
        let only_helps = ability.kind() != AbilityKind::Equipment && !does(ability, Effect::Harm);
        let is_thrifty =
            !self.party().contains(&user) || self.content().conditions().get(&battle::SPARE_ITEMS);
        let is_on_field = self.is_field_ability(ability);
        if is_on_field && self.cooldown_left(name) > 0 {
            Some(Refusal::NotReady(name.into()))
        } else if !is_on_field
            && !self.has_effect(name)
            && (is_thrifty || ability.kind() != AbilityKind::Item)
        {
            Some(Refusal::CannotBeUsed(name.into()))
        } else if !is_on_field && self.targets(user, chosen).is_empty() {
            Some(Refusal::ForBattles(name.into()))
        } else if cost > purse {
            Some(Refusal::TooDearToUse {
                ability: name.into(),
                cost,
                purse,
            })
        } else if mp > left {
            Some(Refusal::TooFewMp {
                ability: name.into(),
                cost: mp,
                left,
            })
        } else {
            target
                .filter(|target| is_thrifty && only_helps && !helps(*target))
                .map(|target| Refusal::NotNeeded {
                    target: self.shown_name(target),
                    item: name.into(),
                })
        }
    }

    /// Carries a move out, which [`Self::why_not`] has allowed. In a battle it takes the turn.
    pub(crate) fn perform(&mut self, user: ActorId, chosen: &Move, target: ActorId) {
        let world = self.world.clone();
        let targets = if self.aim(chosen) == Aim::AllEnemies {
            self.targets(user, chosen)
        } else {
            vec![target]
        };
        let ability = chosen.as_ref().and_then(|name| world.ability(name));
        self.events.push(Event::Move(
            user,
            ability.map(|ability| ability.name().into()),
        ));
        if let Some(ability) = ability {
            self.pay_for(user, ability);
            if ability.kind() == AbilityKind::Equipment {
                self.toggle_equipment(user, ability.name());
                return self.end_turn();
            }
        }
        for target in targets {
            self.affect(user, ability, target);
        }
        self.end_turn();
    }

    pub(crate) fn pay_for(&mut self, user: ActorId, ability: &Ability) {
        let payer = self.actor_mut(self.payer(user));
        payer.ess = payer
            .ess
            .saturating_sub(ability.tokens().amount(Token::Cost));
        let mp = ability.tokens().amount(Token::Mp);
        self.set_mp(user, self.standing_of(user).mp.saturating_sub(mp));
        if ability.kind() != AbilityKind::Equipment {
            self.spend(&[user], ability.name(), ability.depletion());
        }
    }

    /// Tells the rules that the target was hit, and says whether the ability does anything to it.
    pub(crate) fn reaches(&mut self, ability: Option<&Ability>, target: ActorId) -> bool {
        let with = ability.map(|ability| ability.name().into());
        self.queue_event(RuleEvent {
            with,
            ..RuleEvent::new(Owner::Actor(target), Trigger::Hit)
        });
        let is_immune = ability.is_some_and(|ability| {
            self.role(target)
                .immune
                .iter()
                .any(|name| same_name(name, ability.name()))
        });
        if is_immune {
            self.events.push(Event::Ailment(target, Ailment::Immune));
        }
        !is_immune
    }

    pub(crate) fn heal(&mut self, actor: ActorId, most: Amount) {
        let amount = most.min(
            self.stats(actor)
                .full_hp
                .saturating_sub(self.actor(actor).hp),
        );
        self.actor_mut(actor).hp = self.actor(actor).hp.saturating_add(amount);
        self.events.push(Event::Healed { actor, amount });
    }

    fn affect(&mut self, user: ActorId, ability: Option<&Ability>, target: ActorId) {
        let is_friend = self.party().contains(&user) == self.party().contains(&target);
        if !is_friend && !self.reaches(ability, target) {
            return;
        }
        let Some(takes_hold) = self.try_luck(ability, target) else {
            return;
        };
        let amount_of = |token| {
            ability
                .map(Ability::tokens)
                .filter(|tokens| tokens.has(token))
                .map(|tokens| tokens.amount(token))
        };
        if let Some(bonus) = ability.map_or(Some(Amount::ZERO), |_| amount_of(Token::Damage)) {
            let damage = if is_friend {
                bonus
            } else {
                self.blow(user, ability, target)
            };
            // Outside a battle nobody falls.
            let most = if self.state.battle.is_some() {
                Amount::MAX
            } else {
                self.actor(target)
                    .hp
                    .saturating_sub(self.content().conditions().get(&battle::REVIVE_HP))
            };
            self.hurt(target, damage.min(most));
        }
        if let Some(heal) = amount_of(Token::Heal) {
            self.heal(target, heal);
        }
        if let Some(mp) = amount_of(Token::Restore) {
            self.restore_mp(target, mp);
        }
        let is_cured = amount_of(Token::Cure).is_some() && self.end_states(target, |_| true);
        if is_cured && self.state.battle.is_none() {
            self.events.push(Event::Ailment(target, Ailment::Cured));
        }
        if let Some(ability) = ability.filter(|_| takes_hold) {
            self.give_state_of(ability, target);
        }
        let is_standing = !self.actor(target).hp.is_zero();
        let Some(fighter) = self.fighter_mut(target).filter(|_| is_standing) else {
            return;
        };
        let turns = |token| {
            amount_of(token)
                .filter(|_| takes_hold)
                .map_or(0, |turns| turns.shown() as u32)
        };
        let mut ailments = Vec::new();
        if amount_of(Token::Cure).is_some() {
            fighter.stun = 0;
            fighter.poison = 0;
            ailments.push(Ailment::Cured);
        }
        if turns(Token::Stun) > 0 {
            fighter.stun = fighter.stun.max(turns(Token::Stun));
            ailments.push(Ailment::Stunned);
        }
        if turns(Token::Poison) > 0 {
            fighter.poison = fighter.poison.max(turns(Token::Poison));
            ailments.push(Ailment::Poisoned);
        }
        for ailment in ailments {
            self.events.push(Event::Ailment(target, ailment));
        }
    }

    pub(crate) fn hurt(&mut self, actor: ActorId, amount: Amount) {
        let left = self.actor(actor).hp.saturating_sub(amount);
        let full = Decimal::from(self.stats(actor).full_hp).millionths();
        self.actor_mut(actor).hp = left;
        self.events.push(Event::Hurt {
            actor,
            amount,
            share: (Decimal::from(amount).millionths() * 100 / full.max(1)).min(100) as u32,
        });
        if left.is_zero() {
            self.events.push(Event::Defeated(actor));
            self.end_states(actor, |_| true);
        }
    }

    /// An actor wears one thing for each `slot:` token.
    fn toggle_equipment(&mut self, actor: ActorId, item: &str) {
        let world = self.world.clone();
        let place = |name: &str| world.ability(name).map(slot_of).unwrap_or_default();
        let bag = &mut self.actor_mut(actor).inventory;
        let is_worn = bag
            .iter()
            .any(|slot| *slot.name == *item && slot.is_equipped);
        for slot in bag
            .iter_mut()
            .filter(|slot| place(&slot.name) == place(item))
        {
            slot.is_equipped = false;
        }
        if let Some(slot) = bag.iter_mut().find(|slot| *slot.name == *item) {
            slot.is_equipped = !is_worn;
        }
        self.events.push(Event::Equipped);
    }
}
