//! The properties that hold a list or a table. [`Kind`](super::Kind) cannot grow, so they keep their JSON as it was
//! written, and their shape says how it is read.

use serde_json::{Value as Json, json};

use super::kind::{self, Reader};
use super::{Key, Kind, Property, Referent, Traits, Value, actor};
use crate::conditions::growth;
use crate::file::json::describe;
use crate::name::same_key;
use crate::{Amount, Conditions, EditError, Format, Subject, Transaction};

/// The total experience at which each level begins, from the second, in a game that does not say.
const USUAL_LEVEL_XP: [u32; 19] = [
    10, 30, 70, 130, 220, 340, 500, 700, 950, 1250, 1600, 2000, 2500, 3100, 3800, 4600, 5500, 6500,
    7600,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `["fire", "ice"]`
    Elements,
    /// `[10, 30, 70]`
    RisingNumbers,
    /// `{"HP": 4, "Attack": 1}`
    Stats,
    /// `{"Fireball": 3}`
    AbilityLevels,
    /// `{"Potion": 25}`
    AbilityChances,
}

/// One entry of a list or a table. A list has only names, or only numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub number: Amount,
}

impl Property {
    #[doc(hidden)]
    pub fn shape(&self) -> Option<Shape> {
        if self.kind != Kind::Text {
            return None;
        }
        let shapes = [
            (actor::WEAK.name, Shape::Elements),
            (actor::RESIST.name, Shape::Elements),
            (actor::GROWTH.name, Shape::Stats),
            (actor::LEARNS.name, Shape::AbilityLevels),
            (actor::DROPS.name, Shape::AbilityChances),
            (growth::LEVEL_XP.name, Shape::RisingNumbers),
        ];
        let found = shapes.into_iter().find(|(name, _)| *name == self.name);
        found.map(|(_, shape)| shape)
    }
}

impl Shape {
    /// What a level can add to.
    pub const STATS: [&str; 5] = [
        actor::HP.row().name,
        actor::MP.row().name,
        actor::ATTACK.row().name,
        actor::DEFENSE.row().name,
        actor::SPEED.row().name,
    ];

    pub fn names_abilities(self) -> bool {
        matches!(self, Self::AbilityLevels | Self::AbilityChances)
    }

    /// What leaving the property out means.
    pub fn default_entries(self) -> Vec<Entry> {
        let numbers = match self {
            Self::RisingNumbers => &USUAL_LEVEL_XP[..],
            _ => &[],
        };
        let entry = |number: &u32| Entry {
            name: String::new(),
            number: Amount::whole(*number),
        };
        numbers.iter().map(entry).collect()
    }

    pub fn read(self, json: &Json) -> Result<Vec<Entry>, String> {
        match self {
            Self::Elements => elements(json),
            Self::RisingNumbers => rising_numbers(json),
            Self::Stats => self.table(json, "{\"HP\": 4, \"Attack\": 1}"),
            Self::AbilityLevels => self.table(json, "{\"Fireball\": 3}"),
            Self::AbilityChances => self.table(json, "{\"Potion\": 25}"),
        }
    }

    pub fn write(self, entries: &[Entry]) -> Json {
        let entries = entries.iter();
        match self {
            Self::Elements => entries.map(|entry| json!(entry.name)).collect(),
            Self::RisingNumbers => entries.map(|entry| Json::from(entry.number)).collect(),
            _ => entries
                .map(|entry| (entry.name.clone(), Json::from(entry.number)))
                .collect(),
        }
    }

    fn table(self, json: &Json, example: &str) -> Result<Vec<Entry>, String> {
        let mut entries = Vec::new();
        for (key, value) in &kind::object(json, example)? {
            let about = |cause| format!("{key}: {cause}");
            let mut name = key.trim();
            let number = Reader::default().amount(value).map_err(about)?;
            if self == Self::Stats {
                let stat = Self::STATS.into_iter().find(|stat| same_key(stat, key));
                name =
                    stat.ok_or_else(|| format!("{key} is not one of {}", Self::STATS.join(", ")))?;
            } else if self == Self::AbilityLevels {
                let level = Reader::default().value(actor::LEVEL.kind, value);
                level.map_err(about)?;
            } else if number > Amount::whole(100) {
                return Err(about(format!("{number} is not a chance from 0 to 100")));
            }
            entries.push(Entry {
                name: name.to_owned(),
                number,
            });
        }
        Ok(entries)
    }

    pub(super) fn visit_references(
        self,
        json: &mut Json,
        visit: &mut dyn FnMut(Referent, &mut String),
    ) {
        if let Some(table) = json.as_object_mut().filter(|_| self.names_abilities()) {
            let renamed = |(key, value): (String, Json)| {
                let mut name = key.trim().to_owned();
                visit(Referent::Ability, &mut name);
                (if name == key.trim() { key } else { name }, value)
            };
            *table = std::mem::take(table).into_iter().map(renamed).collect();
        }
    }
}

/// People also write them as one text, with commas.
fn elements(json: &Json) -> Result<Vec<Entry>, String> {
    let names = kind::names(json)?;
    let names = names.iter().flat_map(|text| text.split(',')).map(str::trim);
    let entry = |name: &str| Entry {
        name: name.to_owned(),
        number: Amount::ZERO,
    };
    Ok(names.filter(|name| !name.is_empty()).map(entry).collect())
}

fn rising_numbers(json: &Json) -> Result<Vec<Entry>, String> {
    let mut entries = Vec::<Entry>::new();
    for written in kind::list(json)? {
        let number = Reader::default().amount(written)?;
        let before = entries.last().map_or(Amount::ZERO, |last| last.number);
        if number <= before {
            return Err(format!(
                "{} is not more than {before}; each level takes more in all than the one before",
                describe(written)
            ));
        }
        entries.push(Entry {
            name: String::new(),
            number,
        });
    }
    Ok(entries)
}

#[doc(hidden)]
impl Traits<'_> {
    /// The entries of a list or a table. One that does not suit its shape is passed over, as any such value is.
    pub fn entries(&self, property: &Property) -> Vec<Entry> {
        let Some(shape) = property.shape() else {
            return Vec::new();
        };
        match self.lookup_as(property.name, Some(property)).0 {
            Some(Value::Raw(json)) => shape.read(&json).unwrap_or_default(),
            _ => shape.default_entries(),
        }
    }
}

#[doc(hidden)]
impl Conditions {
    pub fn entries(&self, key: &Key<Json>) -> Vec<Entry> {
        let read = |shape: Shape| {
            shape
                .read(&self.get(key))
                .unwrap_or_else(|_| shape.default_entries())
        };
        key.shape().map(read).unwrap_or_default()
    }
}

#[doc(hidden)]
impl Transaction<'_> {
    /// Sets a list or a table, which raises a game of format 1.
    pub fn set_entries(
        &mut self,
        subject: &Subject,
        property: &Property,
        entries: &[Entry],
    ) -> Result<(), EditError> {
        let shape = property.shape();
        let shape = shape.ok_or_else(|| format!("{} is no list", property.name))?;
        let json = shape.write(entries);
        shape.read(&json)?;
        if self.content().format() == Format::One {
            self.raise_format()?;
        }
        self.set_property(subject, property.name, Some(Value::Raw(json)))
    }
}
