//! What a blow does: Attack against Defense, elements, and chances.

use dungeon_content::conditions::battle;
use dungeon_content::property::Entry;
use dungeon_content::{Ability, Amount, Token, fold, same_name};

use crate::{ActorId, Ailment, Event, Game};

impl Game {
    /// That of the ability or, for a plain attack, of what the user wears.
    fn element<'a>(&'a self, user: ActorId, ability: Option<&'a Ability>) -> Option<&'a str> {
        let of = |ability: &'a Ability| ability.tokens().text(Token::Element);
        ability.map_or_else(|| self.worn(user).find_map(of), of)
    }

    /// Whether the target is weak to it or resists it. One that does both does neither.
    fn affinity(&self, element: &str, target: ActorId) -> Option<Ailment> {
        let talents = self.role(target).talents();
        let lists = |entries: &[Entry]| entries.iter().any(|own| same_name(&own.name, element));
        match (lists(&talents.weak), lists(&talents.resist)) {
            (true, false) => Some(Ailment::Weak),
            (false, true) => Some(Ailment::Resisted),
            _ => None,
        }
    }

    /// What a plain attack or an ability would do to someone of the other side.
    pub(crate) fn damage(
        &self,
        user: ActorId,
        ability: Option<&Ability>,
        target: ActorId,
    ) -> Amount {
        let conditions = self.content().conditions();
        let bonus = ability.map_or(Amount::ZERO, |own| own.tokens().amount(Token::Damage));
        let damage = (self.stats(user).attack.saturating_add(bonus))
            .saturating_sub(self.stats(target).defense)
            .max(conditions.get(&battle::LEAST_DAMAGE));
        let element = self.element(user, ability);
        let rate = match element.and_then(|element| self.affinity(element, target)) {
            Some(Ailment::Weak) => conditions.get(&battle::WEAK_RATE),
            Some(_) => conditions.get(&battle::RESIST_RATE),
            None => return damage,
        };
        let rate = rate.try_into().unwrap_or_default();
        damage.times_rounding_up(rate).unwrap_or(Amount::MAX)
    }

    /// Like [`Self::damage`], for a blow that is struck, so that the player learns from it.
    pub(crate) fn blow(
        &mut self,
        user: ActorId,
        ability: Option<&Ability>,
        target: ActorId,
    ) -> Amount {
        let element = self
            .element(user, ability)
            .map(|own| fold(own).into_owned());
        if let Some(element) = element
            && let Some(affinity) = self.affinity(&element, target)
        {
            let kind = fold(self.display_name(target)).into_owned();
            self.state
                .progress
                .tried_elements
                .entry(kind)
                .or_default()
                .insert(element);
            self.events.push(Event::Ailment(target, affinity));
        }
        self.damage(user, ability, target)
    }

    /// The elements that it is known to be [`Ailment::Weak`] to or to resist, from blows at any of its name.
    #[doc(hidden)]
    pub fn found_elements(&self, actor: ActorId) -> impl Iterator<Item = (&str, Ailment)> {
        let kind = fold(self.display_name(actor));
        let tried = self.state.progress.tried_elements.get(kind.as_ref());
        let tried = tried.into_iter().flatten();
        tried.filter_map(move |element| Some((element.as_str(), self.affinity(element, actor)?)))
    }

    /// Draws an ability's chance. Gives whether its state, stun and poison take hold, or `None` if it misses.
    pub(crate) fn try_luck(&mut self, ability: Option<&Ability>, target: ActorId) -> Option<bool> {
        let Some(tokens) = ability
            .map(Ability::tokens)
            .filter(|own| own.has(Token::Chance))
        else {
            return Some(true);
        };
        let is_lucky = self.happens(tokens.amount(Token::Chance));
        let has = |any: &[Token]| any.iter().any(|token| tokens.has(*token));
        let is_for_ailment = has(&[Token::State, Token::Stun, Token::Poison]);
        if !(is_lucky || is_for_ailment && has(&[Token::Damage, Token::Heal])) {
            self.events.push(Event::Ailment(target, Ailment::Missed));
        }
        (is_lucky || is_for_ailment).then_some(is_lucky)
    }

    pub(crate) fn give_state_of(&mut self, ability: &Ability, target: ActorId) {
        let tokens = ability.tokens();
        let turns = tokens
            .has(Token::Turns)
            .then(|| tokens.amount(Token::Turns).shown() as u32);
        if let Some(state) = tokens.text(Token::State) {
            // A Granter that the game lacks is among its problems, and the rest of the ability still works.
            let _ = self.afflict(target, state, turns);
        }
    }
}
