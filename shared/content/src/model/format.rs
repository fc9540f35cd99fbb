//! The two formats of a game. In format 1, a name that format 2 gives a meaning is still the designer's own.

use std::sync::Arc;

use crate::conditions::{GROUPS, TREASURE};
use crate::file::brushes::Brush;
use crate::name::same_key;
use crate::property::{Properties, Referent, game};
use crate::references::Target;
use crate::{Content, Map, Name, NameMap, Subject, Transaction, Value, numbered};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Format {
    #[default]
    One = 1,
    Two = 2,
}

impl Format {
    pub(crate) fn of(settings: &Properties) -> Self {
        if settings.get(&game::FORMAT) > 1 {
            Self::Two
        } else {
            Self::One
        }
    }

    pub(crate) fn value(self) -> Value {
        Value::Integer(self as i32)
    }
}

impl Map {
    pub(crate) fn records_mut(&mut self) -> impl Iterator<Item = &mut Properties> {
        let layers = self.layers.iter_mut().map(|layer| &mut layer.properties);
        std::iter::once(&mut self.properties).chain(layers)
    }
}

/// What a flag such as `self.seen` is called once its game is raised. With one underscore, it might be another's.
pub fn undotted(flag: &str) -> String {
    flag.replace('.', "__")
}

fn change_each<T: Clone>(things: &mut Arc<NameMap<Arc<T>>>, change: impl Fn(&mut T)) {
    for (name, thing) in things.clone().iter() {
        let mut thing = T::clone(thing);
        change(&mut thing);
        Arc::make_mut(things).swap(Name::clone(name), Some(Arc::new(thing)));
    }
}

impl Content {
    pub fn format(&self) -> Format {
        Format::of(&self.settings)
    }

    /// The custom properties whose names format 2 would give a meaning, each with its owner.
    pub(crate) fn taken_names(&self) -> Vec<(Subject, String)> {
        let mut taken = Vec::new();
        for (subject, record) in self.records() {
            taken.extend(
                record
                    .taken_names()
                    .map(|name| (subject.clone(), name.to_owned())),
            );
        }
        taken
    }

    /// Says what raising it to format 2 renames, a line for each.
    pub fn renamed_by_raising(&self) -> Vec<String> {
        let line = |(subject, name): (Subject, String)| {
            format!("{}: {name} becomes Custom {name}", self.describe(&subject))
        };
        let mut lines: Vec<_> = self.taken_names().into_iter().map(line).collect();
        for (stamp, mut own) in self.saved_stamps() {
            for record in own.records_mut() {
                lines.extend(
                    record
                        .taken_names()
                        .map(|name| format!("Stamp {stamp}: {name} becomes Custom {name}")),
                );
            }
        }
        for name in self.taken_flags() {
            lines.push(format!("The flag {name} becomes {}", undotted(&name)));
        }
        if self.has_own_treasure() {
            lines.push(format!("The Type {TREASURE} becomes Custom {TREASURE}"));
        }
        for name in self.taken_groups() {
            lines.push(format!("The conditions: {name} becomes Custom {name}"));
        }
        for ability in self
            .abilities
            .rows
            .iter()
            .filter(|_| self.format() == Format::One)
        {
            lines.extend(ability.later_tokens().map(|token| {
                let key = token.key();
                format!("{}: {key} becomes custom-{key}", ability.name())
            }));
        }
        lines
    }

    /// The flags whose names format 2 would take for an actor's own values.
    fn taken_flags(&self) -> Vec<String> {
        if self.format() == Format::Two {
            return Vec::new();
        }
        let names = self.flags().into_iter().map(|flag| flag.name);
        names
            .filter(|name| self.later_own_value(name).is_some())
            .collect()
    }

    fn has_own_treasure(&self) -> bool {
        self.format() == Format::One && self.type_layers(TREASURE).next().is_some()
    }

    /// The unknown keys of the conditions that are groups in format 2.
    pub(crate) fn taken_groups(&self) -> Vec<String> {
        let is_group = |key: &&String| GROUPS.iter().any(|group| same_key(group[0].group, key));
        self.conditions
            .unknown
            .keys()
            .filter(is_group)
            .cloned()
            .collect()
    }

    /// The flags and the Type that raising it has renamed, each with its name in `raised`.
    pub(crate) fn names_taken_by_raising(&self, raised: &Self) -> Vec<(Target, String)> {
        let flag = |name: String| (Target::new(&[Referent::Flag], &name), undotted(&name));
        let types = self.conditions.types.iter().zip(&raised.conditions.types);
        let types = types
            .filter(|((was, _), (is, _))| was != is)
            .map(|((was, _), (is, _))| {
                (
                    Target::new(&[Referent::Type, Referent::Template], was),
                    is.clone(),
                )
            });
        self.taken_flags()
            .into_iter()
            .map(flag)
            .chain(types)
            .collect()
    }

    /// Renames what is referred to by name, with its references. A file that cannot be read leaves a name as it is.
    fn free_names(&mut self) {
        let (flags, has_own_treasure) = (self.taken_flags(), self.has_own_treasure());
        let mut transaction = Transaction::new(self);
        for name in flags {
            let _ = transaction
                .rewrite_references(&Target::new(&[Referent::Flag], &name), &undotted(&name));
        }
        if has_own_treasure {
            let name = numbered(&format!("Custom {TREASURE}"), |name| {
                transaction.content().has(Referent::Type, name)
            });
            let _ = transaction.rename(&Subject::Type(TREASURE.to_owned()), &name);
        }
        transaction.commit();
    }

    /// The same game in format 2.
    pub(crate) fn raised(&self) -> Self {
        let mut raised = self.clone();
        if self.format() == Format::Two {
            return raised;
        }
        raised.free_names();
        for name in self.taken_groups() {
            let unknown = &mut Arc::make_mut(&mut raised.conditions).unknown;
            let new = numbered(&format!("Custom {name}"), |name| unknown.contains_key(name));
            if let Some(value) = unknown.shift_remove(&name) {
                unknown.insert(new, value);
            }
        }
        for ability in &mut Arc::make_mut(&mut raised.abilities).rows {
            if ability.later_tokens().next().is_some() {
                Arc::make_mut(ability).raise();
            }
        }
        let settings = Arc::make_mut(&mut raised.settings);
        settings.raise();
        settings.set(game::FORMAT.name, Format::Two.value());
        for record in Arc::make_mut(&mut raised.conditions).records_mut() {
            record.raise();
        }
        let actors = Arc::make_mut(&mut raised.actors);
        actors.granters.take();
        for actor in actors.by_key.values_mut() {
            Arc::make_mut(actor).raise();
        }
        change_each(&mut raised.tiles, Properties::raise);
        change_each(&mut raised.maps, |map| {
            map.records_mut().for_each(Properties::raise)
        });
        for (path, brush) in self.brushes() {
            if let Brush::Stamp(mut stamp) = brush
                && stamp
                    .records_mut()
                    .any(|record| record.taken_names().next().is_some())
                && let Some(kept) = Arc::make_mut(&mut raised.kept).get_mut(path)
            {
                stamp.records_mut().for_each(Properties::raise);
                kept.data = Brush::Stamp(stamp)
                    .write(kept.data.bytes().ok().map(AsRef::as_ref))
                    .into();
            }
        }
        raised
    }
}
