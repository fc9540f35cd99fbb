//! The two formats of a game. In format 1, a name that format 2 gives a meaning is still the designer's own.

use std::sync::Arc;

use crate::file::brushes::Brush;
use crate::property::{Properties, game};
use crate::{Content, Map, Name, NameMap, Subject, Value};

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

    /// Says what raising it to format 2 does to its custom properties, a line for each.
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
        lines
    }

    /// The same game in format 2.
    pub(crate) fn raised(&self) -> Self {
        let mut raised = self.clone();
        if self.format() == Format::Two {
            return raised;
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
