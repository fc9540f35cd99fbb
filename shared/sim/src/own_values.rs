//! An actor's own values, such as `self.Text`: reading them, and changing them for that actor alone.

use std::collections::BTreeMap;

use dungeon_content::expression::Datum;
use dungeon_content::property::actor;
use dungeon_content::rules::{LEADER, LiveStat, OwnValue, SELF, value_key};
use dungeon_content::{Amount, Decimal, Resolver};
use serde::{Deserialize, Serialize};

use crate::evaluate::NO_SELF;
use crate::growth::clamped;
use crate::{ActorId, Game};

const DISPLAY_NAME: &str = "displayname";

/// What rules have set, by the keys of the properties. For Attack, Defense and Speed it is what they have added, so
/// that levels and equipment still count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct OwnValues(pub(crate) BTreeMap<String, Datum>);

impl<'de> Deserialize<'de> for OwnValues {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = BTreeMap::<String, serde_json::Value>::deserialize(deserializer)?;
        let entry = |(key, json)| (key, Datum::from_json(&json));
        Ok(Self(values.into_iter().map(entry).collect()))
    }
}

impl OwnValues {
    /// In millionths.
    pub(crate) fn added_to(&self, stat: LiveStat) -> Option<i128> {
        let mut values = self.0.iter();
        match values.find(|(key, _)| LiveStat::named(key) == Some(stat))? {
            (_, Datum::Number(added)) => Some(added.millionths().into()),
            (_, Datum::Text(_)) => None,
        }
    }
}

impl Game {
    /// What players see it called.
    pub(crate) fn display_name(&self, id: ActorId) -> &str {
        match self.actor(id).values.0.get(DISPLAY_NAME) {
            Some(Datum::Text(name)) => name,
            _ => &self.role(id).display_name,
        }
    }

    /// What a refusal or a row calls it. Format 1 tells those that are made in play by their numbers.
    pub(crate) fn shown_name(&self, id: ActorId) -> String {
        match self.world.format {
            dungeon_content::Format::One => self.name(id),
            _ => self.display_name(id).to_owned(),
        }
    }

    fn holder_of(&self, value: OwnValue<'_>, owner: Option<ActorId>) -> Result<ActorId, String> {
        match value.owner {
            SELF => owner.ok_or_else(|| NO_SELF.to_owned()),
            LEADER => Ok(self.leader()),
            name => self
                .actor_named(name)
                .ok_or_else(|| format!("there is no actor named \"{name}\"")),
        }
    }

    pub(crate) fn read_value(
        &self,
        value: OwnValue<'_>,
        owner: Option<ActorId>,
    ) -> Result<Datum, String> {
        let id = self.holder_of(value, owner)?;
        if let Some(stat) = LiveStat::named(value.property) {
            return Ok(Datum::Number(self.live_stat(id, stat).into()));
        }
        let key = value_key(value.property);
        if key == DISPLAY_NAME {
            return Ok(Datum::Text(self.display_name(id).to_owned()));
        }
        let Some(row) = value.row() else {
            return Ok(self.custom_value(id, &key));
        };
        let own = self.present_properties(id.0, self.actor(id));
        let found = own.and_then(|(_, own)| {
            let traits = Resolver::new(self.content()).traits(&own);
            traits
                .lookup(row.name)
                .0
                .filter(|_| row.name != actor::RULES.name)
        });
        Ok(Datum::from_json(
            &found.map(|own| own.to_json()).unwrap_or_default(),
        ))
    }

    /// One that was never set is 0.
    pub(crate) fn custom_value(&self, id: ActorId, key: &str) -> Datum {
        let set = self.actor(id).values.0.get(key).cloned();
        set.unwrap_or_else(|| self.role(id).custom_value(key))
    }

    fn live_stat(&self, id: ActorId, stat: LiveStat) -> Amount {
        let (stats, standing) = (self.stats(id), self.standing_of(id));
        match stat {
            LiveStat::Hp => stats.hp,
            LiveStat::FullHp => stats.full_hp,
            LiveStat::Mp => standing.mp,
            LiveStat::FullMp => standing.full_mp,
            LiveStat::Level => Amount::whole(standing.level),
            LiveStat::Experience => standing.experience,
            LiveStat::Attack => stats.attack,
            LiveStat::Defense => stats.defense,
            LiveStat::Speed => stats.speed,
        }
    }

    /// Gives a value to a flag, or to an actor's own.
    pub(crate) fn assign(
        &mut self,
        name: &str,
        value: Datum,
        owner: Option<ActorId>,
    ) -> Result<(), String> {
        let world = self.world.clone();
        let Some(own) = world.content.own_value(name) else {
            self.set_flag(name, value);
            return Ok(());
        };
        let (id, key) = (self.holder_of(own, owner)?, value_key(own.property));
        if let Some(cause) = own.why_fixed() {
            return Err(cause);
        }
        match (LiveStat::named(own.property), value) {
            (Some(stat), Datum::Number(number)) => self.set_stat(id, stat, key, number),
            (Some(_), text) => return Err(format!("{text} is not a number")),
            (None, value) if key == DISPLAY_NAME => {
                self.actor_mut(id)
                    .values
                    .0
                    .insert(key, Datum::Text(value.into_text()));
            }
            (None, value) => _ = self.actor_mut(id).values.0.insert(key, value),
        }
        Ok(())
    }

    fn set_stat(&mut self, id: ActorId, stat: LiveStat, key: String, number: Decimal) {
        let (wanted, now) = (
            clamped(number.millionths().into()),
            self.live_stat(id, stat),
        );
        match stat {
            LiveStat::Hp if wanted < now => self.wound(id, now.saturating_sub(wanted)),
            LiveStat::Hp => self.actor_mut(id).hp = wanted.min(self.stats(id).full_hp),
            LiveStat::Mp => self.set_mp(id, wanted),
            LiveStat::Level => self.set_level(id, wanted.shown() as u32),
            LiveStat::Attack | LiveStat::Defense | LiveStat::Speed => {
                self.actor_mut(id).values.0.remove(&key);
                let [wanted, plain] = [wanted, self.live_stat(id, stat)]
                    .map(|amount| i128::from(Decimal::from(amount).millionths()));
                let added = Decimal::from_millionths(wanted - plain).unwrap_or_default();
                self.actor_mut(id)
                    .values
                    .0
                    .insert(key, Datum::Number(added));
            }
            LiveStat::FullHp | LiveStat::FullMp | LiveStat::Experience => {}
        }
    }
}

impl crate::role::Role {
    pub(crate) fn custom_value(&self, key: &str) -> Datum {
        let found = self.custom.iter().find(|(own, _)| own == key);
        found.map_or(false.into(), |(_, value)| value.clone())
    }
}
