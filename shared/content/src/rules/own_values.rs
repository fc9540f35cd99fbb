//! An actor's own values, such as `self.Text` and `Guard.Mood`: which names mean one, and what rules ask of an actor.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::shared_names::call_name;
use super::{BlockKind, Field, LEADER, SELF, Takes, blocks, field_of};
use crate::property::{Referent, actor};
use crate::{ActorKey, Content, Format, Resolver, Subject, Traits, fold, same_name};

/// A name as it stands before or after the dot.
pub fn word_for(name: &str) -> String {
    let word = name.trim().replace(|c: char| !c.is_alphanumeric(), "_");
    let is_plain = word.starts_with(|c: char| c.is_alphabetic() || c == '_');
    if is_plain { word } else { format!("_{word}") }
}

/// The form in which two spellings of one property are equal.
pub fn value_key(name: &str) -> String {
    fold(name).replace(|c: char| !c.is_alphanumeric(), "")
}

/// A name with a dot, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnValue<'a> {
    /// `self`, `leader`, or an actor's Unique Name.
    pub owner: &'a str,
    pub property: &'a str,
}

/// What is read from an actor as it is now, and not from its properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiveStat {
    Hp,
    FullHp,
    Mp,
    FullMp,
    Level,
    Experience,
    Attack,
    Defense,
    Speed,
}

impl LiveStat {
    pub const ALL: [(Self, &str); 9] = [
        (Self::Hp, "HP"),
        (Self::FullHp, "Full_HP"),
        (Self::Mp, "MP"),
        (Self::FullMp, "Full_MP"),
        (Self::Level, "Level"),
        (Self::Experience, "Experience"),
        (Self::Attack, "Attack"),
        (Self::Defense, "Defense"),
        (Self::Speed, "Speed"),
    ];

    pub fn named(property: &str) -> Option<Self> {
        let mut all = Self::ALL.into_iter();
        all.find(|(_, name)| crate::name::same_key(name, property))
            .map(|(stat, _)| stat)
    }
}

impl OwnValue<'_> {
    /// The row of the table that it means, if it is no custom property.
    pub fn row(&self) -> Option<&'static crate::property::Property> {
        let mut rows = actor::ALL.iter();
        rows.find(|row| crate::name::same_key(row.name, self.property))
    }

    /// Why a rule cannot set it, if it cannot.
    pub fn why_fixed(&self) -> Option<String> {
        let is_fixed = match LiveStat::named(self.property) {
            Some(stat) => matches!(
                stat,
                LiveStat::FullHp | LiveStat::FullMp | LiveStat::Experience
            ),
            None => self
                .row()
                .is_some_and(|row| row.name != actor::DISPLAY_NAME.name),
        };
        is_fixed.then(|| {
            format!(
                "{} can only be read; a rule changes it with Become, Afflict or a block of its own",
                self.property
            )
        })
    }
}

/// A value that rules read from the actor that has them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asked {
    /// As the actor spells it, or else as the rule does.
    pub name: String,
    /// What it stands for: text for players, a name of some kind, or with `Expression` any value.
    pub takes: Takes,
}

/// Whether a field's whole value is `{NAME}`.
fn is_only(json: &Json, name: &str) -> bool {
    let inner = json
        .as_str()
        .and_then(|text| text.trim().strip_prefix('{')?.strip_suffix('}'));
    inner.is_some_and(|inner| inner.trim() == name)
}

/// Each name in a field that could be a flag, with what it stands for there.
fn flag_names(field: &Field, json: &Json) -> Vec<(String, Takes)> {
    let mut names = Vec::new();
    if !json.as_str().is_some_and(|text| text.contains('.')) {
        return names;
    }
    field.visit(&mut json.clone(), &mut |referent, name| {
        if referent == Referent::Flag {
            let takes = match field.takes {
                Takes::Reference(Referent::Flag) => field.takes,
                Takes::Spot if is_only(json, name) => Takes::Reference(Referent::Actor),
                takes if is_only(json, name) => takes,
                _ => argument_of(json, name).map_or(Takes::Expression, Takes::Reference),
            };
            names.insert(0, (name.clone(), takes));
        }
    });
    names
}

/// What a name stands for as the first argument of a function, as in `has(self.Item)`.
fn argument_of(json: &Json, name: &str) -> Option<Referent> {
    let text = json.as_str()?.replace(' ', "");
    let mut functions = crate::expression::Function::ALL.into_iter();
    let function = functions.find(|function| {
        [')', ',']
            .iter()
            .any(|end| text.contains(&format!("{}({name}{end}", function.name())))
    });
    function?.arguments().first().copied()
}

/// Every dotted name in a list of rules, with the block that has it and what it stands for.
pub(crate) fn dotted_names(rules: &Json) -> Vec<(super::Address, String, Takes)> {
    let mut found = Vec::new();
    for (address, json, kind) in blocks(rules) {
        for field in kind.iter().flat_map(|kind| kind.fields()) {
            let names = field_of(json, field.name).map(|json| flag_names(field, json));
            let dotted = names
                .into_iter()
                .flatten()
                .filter(|(name, _)| name.contains('.'));
            found.extend(dotted.map(|(name, takes)| (address.clone(), name, takes)));
        }
    }
    found
}

#[doc(hidden)]
impl Content {
    fn actor_by_word(&self, word: &str) -> Option<ActorKey> {
        let words = self.actors.words.get_or_init(|| {
            // Of two with one word, the first counts.
            let actors = self.actors.by_key.iter().rev();
            let entry = |(key, own): (&ActorKey, &std::sync::Arc<crate::Properties>)| {
                (fold(&word_for(own.unique_name())).into_owned(), *key)
            };
            actors.map(entry).collect::<HashMap<_, _>>()
        });
        words.get(fold(word).as_ref()).copied()
    }

    /// What the name would mean in format 2, unless it is a flag there too.
    pub(crate) fn later_own_value<'a>(&'a self, name: &'a str) -> Option<OwnValue<'a>> {
        let (word, property) = name.split_once('.').filter(|(_, rest)| !rest.is_empty())?;
        let owner = match [SELF, LEADER].into_iter().find(|own| same_name(own, word)) {
            Some(own) => own,
            None => self.actor(self.actor_by_word(word)?)?.unique_name(),
        };
        Some(OwnValue { owner, property })
    }

    /// `None` if the name is a flag's.
    pub fn own_value<'a>(&'a self, name: &'a str) -> Option<OwnValue<'a>> {
        self.later_own_value(name)
            .filter(|_| self.format() == Format::Two)
    }

    /// The keys of the properties that some rule sets, on whichever actor.
    pub fn changing_values(&self) -> Vec<String> {
        let mut keys = Vec::new();
        for rules in self
            .records()
            .into_iter()
            .filter_map(|(_, own)| own.rules())
        {
            for (_, name, takes) in dotted_names(rules) {
                let value = self.own_value(&name);
                let set = value.filter(|_| takes == Takes::Reference(Referent::Flag));
                keys.extend(set.map(|value| value_key(value.property)));
            }
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Whether a rule's expression could tell that an actor has this Granter as a state, other than by its stats.
    pub fn notices_state(&self, state: &Traits<'_>) -> bool {
        let is_set = |row: &crate::property::Property| {
            state.records().any(|own| own.value(row.name).is_some())
        };
        let mut is_noticed = false;
        let mut note = |referent, name: &mut String| {
            let value = self
                .own_value(name)
                .filter(|own| LiveStat::named(own.property).is_none());
            is_noticed |= match referent {
                Referent::Template => same_name(name, state.own().unique_name()),
                Referent::Flag => value
                    .and_then(|own| own.row())
                    .is_some_and(|row| row.name != actor::DISPLAY_NAME.name && is_set(row)),
                _ => false,
            };
        };
        for rules in self
            .records()
            .into_iter()
            .filter_map(|(_, own)| own.rules())
        {
            for (_, json, kind) in blocks(rules) {
                let fields = kind.iter().flat_map(|kind| kind.fields());
                for field in fields.filter(|field| field.takes == Takes::Expression) {
                    field.visit(
                        &mut field_of(json, field.name).cloned().unwrap_or_default(),
                        &mut note,
                    );
                }
            }
        }
        is_noticed
    }

    /// The custom properties that an actor's rules, and those that they call, read from it.
    pub fn asked_of(&self, traits: &Traits<'_>) -> Vec<Asked> {
        self.asked_by(
            traits,
            traits
                .rule_lists()
                .map(|(_, rules)| rules.clone())
                .collect(),
        )
    }

    fn asked_by(&self, traits: &Traits<'_>, mut lists: Vec<Json>) -> Vec<Asked> {
        let (mut asked, mut called) = (Vec::<Asked>::new(), Vec::new());
        let own_names = traits.custom_names();
        let mut next = 0;
        while let Some(rules) = lists
            .get(next)
            .cloned()
            .filter(|_| self.format() == Format::Two)
        {
            next += 1;
            for (_, json, kind) in blocks(&rules) {
                let name = field_of(json, BlockKind::Call.name()).and_then(Json::as_str);
                let name = name.filter(|_| kind == Ok(BlockKind::Call));
                if let Some(name) = name.map(|name| fold(name.trim()).into_owned())
                    && !called.contains(&name)
                {
                    let is_called =
                        |rule: &&Json| call_name(rule).is_some_and(|own| same_name(own, &name));
                    lists.push(
                        self.game_rules()
                            .iter()
                            .filter(is_called)
                            .cloned()
                            .collect(),
                    );
                    called.push(name);
                }
            }
            for (_, name, takes) in dotted_names(&rules) {
                let Some(value) = self.own_value(&name).filter(|value| {
                    value.owner == SELF
                        && value.row().is_none()
                        && LiveStat::named(value.property).is_none()
                }) else {
                    continue;
                };
                let key = value_key(value.property);
                let is_set = takes == Takes::Reference(Referent::Flag);
                match asked.iter_mut().find(|known| value_key(&known.name) == key) {
                    Some(known) if known.takes == Takes::Expression || is_set => {
                        known.takes = takes
                    }
                    Some(_) => {}
                    None => asked.push(Asked {
                        name: (own_names.iter().find(|own| value_key(own) == key)).map_or_else(
                            || value.property.replace('_', " "),
                            |own| (*own).to_owned(),
                        ),
                        takes,
                    }),
                }
            }
        }
        // What rules set, and no actor does, is theirs to keep count with.
        asked.retain_mut(|own| {
            let is_set = own.takes == Takes::Reference(Referent::Flag);
            if is_set {
                own.takes = Takes::Expression;
            }
            !is_set || own_names.contains(&own.name.as_str())
        });
        asked
    }

    /// Each custom property with text that rules use as a name or a line: its subject, what it is, and the text.
    pub(crate) fn asked_texts(&self) -> Vec<(Subject, Asked, &str)> {
        let mut found = Vec::new();
        if self.format() == Format::One {
            return found;
        }
        let resolver = Resolver::new(self);
        // The game's rules answer for any actor.
        let shared: Json = (self.game_rules().iter())
            .filter(|rule| call_name(rule).is_none())
            .cloned()
            .collect();
        let mut by_lists = HashMap::<_, Vec<Asked>>::new();
        for (subject, own) in self.records() {
            let has_text = own.custom().any(|(_, json)| json.is_string());
            if !has_text || !matches!(subject, Subject::Actor(_) | Subject::Type(_)) {
                continue;
            }
            let traits = resolver.traits(own);
            let lists = || traits.rule_lists().map(|(_, rules)| rules);
            // A thousand signs have one Granter's rules, and the same names.
            let key: (Vec<_>, _) = (
                lists().map(std::ptr::from_ref).collect(),
                traits.custom_names(),
            );
            let asked = by_lists.entry(key).or_insert_with(|| {
                self.asked_by(&traits, lists().chain([&shared]).cloned().collect())
            });
            for (name, json) in own.custom() {
                let asked = asked.iter().find(|asked| asked.name == name);
                if let Some((asked, text)) = asked.zip(json.as_str()) {
                    found.push((subject.clone(), asked.clone(), text));
                }
            }
        }
        found
    }

    /// What could follow the dot of a name that is being typed.
    pub(crate) fn own_values_like(&self, typed: &str) -> Vec<(String, &'static str)> {
        let Some((word, _)) = typed.split_once('.') else {
            return Vec::new();
        };
        let probe = format!("{word}.x");
        let Some(OwnValue { owner, .. }) = self.later_own_value(&probe) else {
            return Vec::new();
        };
        let mut custom: Vec<_> = match self.actor_named(owner).and_then(|key| self.actor(key)) {
            Some(own) => Resolver::new(self).traits(own).custom_names(),
            None => (self.actors().flat_map(|(_, own)| own.custom()))
                .map(|(name, _)| name)
                .collect(),
        };
        custom.sort_unstable();
        custom.dedup();
        let custom = custom
            .into_iter()
            .map(|name| (name, "A property of your own"));
        let live = LiveStat::ALL.map(|(_, name)| (name, "As it is now"));
        custom
            .chain(live)
            .chain([(actor::DISPLAY_NAME.name, "What players see it called")])
            .map(|(name, help)| (format!("{word}.{}", word_for(name)), help))
            .collect()
    }
}
