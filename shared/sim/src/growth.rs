//! Experience, levels and MP, and the one function that gives an actor's stats.

use std::ops::RangeInclusive;

use dungeon_content::property::{Entry, Key, Shape, actor};
use dungeon_content::rules::{LiveStat, Trigger};
use dungeon_content::{Ability, AbilityKind, Amount, Decimal, Token, Traits};

use crate::role::Role;
use crate::story::{Owner, RuleEvent};
use crate::{ActorId, Event, Game, Slot, Stats};

/// The properties of format 2 that fights and levels read.
#[derive(Clone, Debug)]
pub(crate) struct Talents {
    pub(crate) level: u32,
    pub(crate) mp: Amount,
    /// What defeating it gives.
    pub(crate) xp: Amount,
    /// What a level adds to each of [`Shape::STATS`].
    growth: [Amount; 5],
    pub(crate) learns: Vec<Entry>,
    pub(crate) drops: Vec<Entry>,
    pub(crate) weak: Vec<Entry>,
    pub(crate) resist: Vec<Entry>,
}

/// How far an actor has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    pub level: u32,
    /// In all, with that of the level at which it started.
    pub experience: Amount,
    /// The totals at which its level began and the next one does. At the highest level there is none.
    pub span: Option<(Amount, Amount)>,
    pub mp: Amount,
    pub full_mp: Amount,
}

impl Talents {
    pub(crate) fn new(traits: &Traits<'_>) -> Self {
        let entries = |key: &Key<_>| traits.entries(key);
        let growth = entries(&actor::GROWTH);
        let added = |stat| growth.iter().find(|entry| entry.name == stat);
        Self {
            level: traits.get(&actor::LEVEL).unsigned_abs(),
            mp: traits.get(&actor::MP),
            xp: traits.get(&actor::XP),
            growth: Shape::STATS.map(|stat| added(stat).map_or(Amount::ZERO, |entry| entry.number)),
            learns: entries(&actor::LEARNS),
            drops: entries(&actor::DROPS),
            weak: entries(&actor::WEAK),
            resist: entries(&actor::RESIST),
        }
    }

    /// The abilities that these levels bring.
    pub(crate) fn learned(&self, levels: RangeInclusive<u32>) -> impl Iterator<Item = &str> {
        let is_due = move |entry: &&Entry| levels.contains(&(entry.number.shown() as u32));
        self.learns
            .iter()
            .filter(is_due)
            .map(|entry| entry.name.as_str())
    }
}

impl Role {
    pub(crate) fn talents(&self) -> &Talents {
        static NONE: Talents = Talents {
            level: 1,
            mp: Amount::ZERO,
            xp: Amount::ZERO,
            growth: [Amount::ZERO; 5],
            learns: Vec::new(),
            drops: Vec::new(),
            weak: Vec::new(),
            resist: Vec::new(),
        };
        self.talents.as_deref().unwrap_or(&NONE)
    }
}

/// Equipment with one slot, in whatever case, is worn in turn.
pub(crate) fn slot_of(item: &Ability) -> String {
    item.tokens()
        .text(Token::Slot)
        .unwrap_or_default()
        .to_lowercase()
}

impl Game {
    /// Whatever asks how strong an actor is asks this.
    pub fn stats(&self, id: ActorId) -> Stats {
        self.stats_wearing(id, self.worn(id))
    }

    /// Its stats once it has put this on or, if it wears that, taken it off. `None` if it is no equipment.
    #[doc(hidden)]
    pub fn stats_with(&self, id: ActorId, item: &str) -> Option<Stats> {
        let item = self
            .world
            .ability(item)
            .filter(|item| item.kind() == AbilityKind::Equipment)?;
        let is_worn = self.worn(id).any(|worn| worn.name() == item.name());
        let others = self.worn(id).filter(|worn| slot_of(worn) != slot_of(item));
        Some(self.stats_wearing(id, others.chain((!is_worn).then_some(item))))
    }

    pub(crate) fn worn(&self, id: ActorId) -> impl Iterator<Item = &Ability> {
        let slots = self
            .actor(id)
            .inventory
            .iter()
            .filter(|slot| slot.is_equipped);
        slots.filter_map(|slot| self.world.ability(&slot.name))
    }

    fn stats_wearing<'a>(&self, id: ActorId, worn: impl Iterator<Item = &'a Ability>) -> Stats {
        let actor = self.actor(id);
        let Stats {
            hp: _,
            full_hp,
            attack,
            defense,
            speed,
        } = actor.role.stats;
        let [more_hp, _, more @ ..] = self.grown(id);
        let mut values = [attack, defense, speed];
        for (value, more) in values.iter_mut().zip(more) {
            *value = value.saturating_add(more);
        }
        for item in worn {
            for (value, token) in
                values
                    .iter_mut()
                    .zip([Token::Attack, Token::Defense, Token::Speed])
            {
                *value = value.saturating_add(item.tokens().amount(token));
            }
        }
        let stats = [LiveStat::Attack, LiveStat::Defense, LiveStat::Speed];
        for (value, stat) in values.iter_mut().zip(stats) {
            if let Some(added) = actor.values.added_to(stat) {
                *value = clamped(i128::from(Decimal::from(*value).millionths()) + added);
            }
        }
        let [attack, defense, speed] = values;
        Stats {
            hp: actor.hp,
            full_hp: full_hp.saturating_add(more_hp),
            attack,
            defense,
            speed,
        }
    }

    /// What the levels that it has gained add to each of [`Shape::STATS`].
    fn grown(&self, id: ActorId) -> [Amount; 5] {
        if self.actor(id).xp.is_zero() {
            return [Amount::ZERO; 5];
        }
        let talents = self.role(id).talents();
        let levels = Amount::whole(self.level(id) - talents.level);
        let grown = |each: Amount| each.times_rounding_down(levels).unwrap_or(Amount::MAX);
        talents.growth.map(grown)
    }

    /// The least and the most full hit points that levels and states could give it.
    pub(crate) fn full_hp_range(&self, id: ActorId) -> (Amount, Amount) {
        let bases = self.world.survey().state_hit_points.iter().copied();
        let plain = self.world.actors.get(id.0).map(|role| role.stats.full_hp);
        let bases = bases
            .chain(plain.filter(|_| !self.actor(id).states.is_empty()))
            .chain([self.role(id).stats.full_hp]);
        let levels = Amount::whole(self.world.level_xp.len() as u32);
        let growth = self.role(id).talents().growth[0]
            .times_rounding_down(levels)
            .unwrap_or(Amount::MAX);
        let (least, most) = (bases.clone().min(), bases.max());
        (
            least.unwrap_or_default(),
            most.unwrap_or_default().saturating_add(growth),
        )
    }

    /// The total at which a level begins, or else the highest that there is.
    fn xp_at(&self, level: u32) -> Amount {
        let mut totals = self
            .world
            .level_xp
            .iter()
            .take(level.saturating_sub(1) as usize);
        totals.next_back().copied().unwrap_or_default()
    }

    fn experience(&self, id: ActorId) -> Amount {
        self.xp_at(self.role(id).talents().level)
            .saturating_add(self.actor(id).xp)
    }

    pub(crate) fn level(&self, id: ActorId) -> u32 {
        let experience = self.experience(id);
        let passed = self
            .world
            .level_xp
            .partition_point(|total| *total <= experience);
        (passed as u32 + 1).max(self.role(id).talents().level)
    }

    #[doc(hidden)]
    pub fn standing_of(&self, id: ActorId) -> Standing {
        let level = self.level(id);
        let full_mp = self.role(id).talents().mp.saturating_add(self.grown(id)[1]);
        let next = self.world.level_xp.get(level as usize - 1);
        Standing {
            level,
            experience: self.experience(id),
            span: next.map(|next| (self.xp_at(level), *next)),
            mp: full_mp.saturating_sub(self.actor(id).mp_spent),
            full_mp,
        }
    }

    /// Whether the game has any use for levels. One that has none shows none.
    #[doc(hidden)]
    pub fn shows_levels(&self) -> bool {
        let has_grown = |member: &ActorId| !self.experience(*member).is_zero();
        self.world.has_experience || self.party().iter().any(has_grown)
    }

    /// Gives each of these members the experience, and what its new levels bring.
    pub(crate) fn reward(&mut self, members: &[ActorId], xp: Amount) {
        if xp.is_zero() || members.is_empty() {
            return;
        }
        self.events.push(Event::Experience(xp));
        for member in members {
            self.set_gained(*member, self.actor(*member).xp.saturating_add(xp));
        }
    }

    /// Its members who have hit points.
    pub(crate) fn standing_members(&self) -> Vec<ActorId> {
        let members = self.party().iter().copied();
        members
            .filter(|member| !self.actor(*member).hp.is_zero())
            .collect()
    }

    /// It goes no lower than it started, and no higher than the conditions reach.
    pub(crate) fn set_level(&mut self, id: ActorId, level: u32) {
        if level != self.level(id) {
            let start = self.xp_at(self.role(id).talents().level);
            self.set_gained(id, self.xp_at(level).saturating_sub(start));
        }
    }

    fn set_gained(&mut self, id: ActorId, xp: Amount) {
        let (was, before) = (self.level(id), self.stats(id));
        let old_mp = self.standing_of(id).full_mp;
        self.actor_mut(id).xp = xp;
        let (level, after) = (self.level(id), self.stats(id));
        if !before.hp.is_zero() {
            let more = after.full_hp.saturating_sub(before.full_hp);
            self.actor_mut(id).hp = before.hp.saturating_add(more).min(after.full_hp);
        }
        if level <= was {
            return;
        }
        self.events.push(Event::LevelUp {
            actor: id,
            level,
            before,
            more_mp: self.standing_of(id).full_mp.saturating_sub(old_mp),
        });
        let role = self.actor(id).role.whole.clone();
        for name in role.talents().learned(was + 1..=level) {
            self.learn(id, name);
        }
        for _ in was..level {
            self.queue_event(RuleEvent::new(Owner::Actor(id), Trigger::LevelUp));
        }
    }

    /// With no slot free, it puts something down, since the ability would not come again.
    fn learn(&mut self, id: ActorId, name: &str) {
        let ability = self.world.item_name(name);
        let lesson = [Slot::new(ability.clone(), Amount::ONE)];
        if self.world.ability(name).is_none() || !self.amount_held(&[id], name).is_zero() {
            return;
        }
        if !self.receive(&[id], &lesson) {
            let is_spare = |slot: &Slot| self.is_tradable(&slot.name) && !slot.is_equipped;
            let Some(spare) = self.actor(id).inventory.iter().rposition(is_spare) else {
                return self.refuse(crate::Refusal::NoRoom(ability.to_string()));
            };
            let slot = self.actor_mut(id).inventory.remove(spare);
            let bag = self.make_body_bag(self.position());
            self.refuse(crate::Refusal::NoRoom(slot.name.to_string()));
            self.actor_mut(bag).inventory.push(slot);
            self.actor_mut(id).inventory.extend(lesson);
        }
        self.events.push(Event::Learned { actor: id, ability });
    }

    pub(crate) fn restore_mp(&mut self, actor: ActorId, most: Amount) {
        let Standing { mp, full_mp, .. } = self.standing_of(actor);
        let amount = most.min(full_mp.saturating_sub(mp));
        self.set_mp(actor, mp.saturating_add(amount));
        if !amount.is_zero() {
            self.events.push(Event::Restored { actor, amount });
        }
    }

    pub(crate) fn set_mp(&mut self, actor: ActorId, mp: Amount) {
        self.actor_mut(actor).mp_spent = self.standing_of(actor).full_mp.saturating_sub(mp);
    }
}

/// The nearest amount to so many millionths.
pub(crate) fn clamped(millionths: i128) -> Amount {
    let number = Decimal::from_millionths(millionths.max(0));
    number
        .and_then(|number| number.try_into().ok())
        .unwrap_or(Amount::MAX)
}
