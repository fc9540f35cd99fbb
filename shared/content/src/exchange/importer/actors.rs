//! Objects and entities as actors.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::record::{Record, id_of};
use super::{ImportedTile, Importer, MapName};
use crate::exchange::{BUILT_INTO_OBJECTS, ImportResult, words};
use crate::model::JsonObject;
use crate::property::{Properties, actor};
use crate::{ActorKey, Area, Content, Image, Name, Position, Size, Subject, Value, fold, limits};

/// A name that [`Importer::actor_name`] has reserved.
#[derive(Clone)]
pub(in crate::exchange) struct ActorName {
    pub(in crate::exchange) name: String,
    /// What its own program knows it by, within its map.
    pub(super) source: String,
    /// The actor of the game that it updates.
    pub(super) updates: Option<ActorKey>,
}

/// An actor as another program has it: an object of Tiled's, or an entity of LDtk's.
pub(in crate::exchange) struct ImportedActor {
    pub(in crate::exchange) name: ActorName,
    /// Its name in the file, which may be empty.
    pub(in crate::exchange) label: String,
    pub(in crate::exchange) class: String,
    pub(in crate::exchange) layer: String,
    pub(in crate::exchange) area: Area,
    pub(in crate::exchange) sprite: Option<ImportedTile>,
    pub(in crate::exchange) path: Vec<Position>,
    pub(in crate::exchange) is_hidden: bool,
    pub(in crate::exchange) blocks: bool,
    pub(in crate::exchange) z_index: i32,
    pub(in crate::exchange) properties: JsonObject,
}

impl ImportedActor {
    pub(in crate::exchange) fn is_called_warp(&self) -> bool {
        [&self.label, &self.class, &self.layer]
            .iter()
            .any(|label| words::says_warp(label))
    }

    /// Whether its picture is only for the editor: that of a start, or the nearly plain square of a warp.
    fn is_mark(&self) -> bool {
        let is_plain = |frame: &Image| {
            let counts = frame.values().iter().counts();
            counts
                .iter()
                .any(|(color, count)| color.0[3] > 0 && 5 * count >= 4 * frame.values().len())
        };
        self.sprite.as_ref().is_some_and(|sprite| {
            [&self.label, &self.class]
                .iter()
                .any(|label| words::says_start_mark(label))
                || self.is_called_warp() && sprite.frames.iter().all(is_plain)
        })
    }
}

/// An imported actor with the properties that it has here.
pub(super) struct Converted {
    pub(super) own: Properties,
    pub(super) imported: ImportedActor,
}

pub(super) struct KnownActors {
    /// Every name and Id that is taken, folded.
    names: HashSet<String>,
    /// How often each id has been met on each map.
    ids: HashMap<(Name, String), u32>,
    /// The actors that this import has added, or whose properties it has changed.
    pub(super) arrived: Vec<(ActorKey, ImportedActor)>,
    pub(super) updates: HashMap<Name, super::update::Update>,
}

impl KnownActors {
    pub(super) fn of(content: &Content) -> Self {
        let names = content
            .actors()
            .flat_map(|(_, own)| [Some(own.unique_name().to_owned()), own.own(&actor::ID)]);
        Self {
            names: names
                .flatten()
                .map(|name| fold(&name).into_owned())
                .collect(),
            ids: HashMap::new(),
            arrived: Vec::new(),
            updates: HashMap::new(),
        }
    }
}

impl Importer<'_> {
    /// Reserves a name, so that others can refer to the actor before it is added. `id` is empty if it has none.
    pub(in crate::exchange) fn actor_name(
        &mut self,
        map: &MapName,
        id: &str,
        wanted: &str,
    ) -> ImportResult<ActorName> {
        let wanted: String = wanted
            .replace(char::is_control, " ")
            .trim()
            .chars()
            .take(limits::NAME_CHARACTERS)
            .collect();
        let id = if id.is_empty() { &wanted } else { id };
        let repeats = self
            .actors
            .ids
            .entry((map.name.clone(), id.to_owned()))
            .or_default();
        *repeats += 1;
        let source = if *repeats == 1 {
            id.to_owned()
        } else {
            format!("{id}#{repeats}")
        };
        let updates = self
            .actors
            .updates
            .get_mut(&map.name)
            .and_then(|update| update.claim(&source, &wanted));
        let name = match updates.and_then(|key| self.before.actor(key)) {
            Some(own) => own.unique_name().to_owned(),
            None => self.free_actor_name(&wanted)?,
        };
        Ok(ActorName {
            name,
            source,
            updates,
        })
    }

    pub(super) fn free_actor_name(&mut self, wanted: &str) -> ImportResult<String> {
        if self.actors.names.len() >= self.before.actors().len() + limits::ACTORS {
            return Err(format!("a game has {} actors at most", limits::ACTORS).into());
        }
        let mut name = wanted.to_owned();
        while !self.actors.names.insert(fold(&name).into_owned()) {
            let number = self.numbers.entry(format!("actor:{wanted}")).or_insert(1);
            *number += 1;
            name = format!("{wanted} {number}");
        }
        Ok(name)
    }

    pub(super) fn convert_actor(
        &mut self,
        map: &Name,
        size: Size,
        mut imported: ImportedActor,
    ) -> ImportResult<Converted> {
        self.count_property_bytes(&imported.properties)?;
        let mut own = self.properties(actor::ALL, &imported.properties, &BUILT_INTO_OBJECTS);
        let bounds = size.area();
        let mut area = imported.area.intersection(bounds);
        if area.is_empty() {
            let Position { x, y } = imported.area.origin;
            area = Area::new(
                Position::new(x.clamp(0, bounds.last().x), y.clamp(0, bounds.last().y)),
                Size::ONE,
            );
        }
        if area != imported.area {
            self.warn_of(
                "What is not wholly on its map is brought inside",
                &imported.name.name,
            );
        }
        own.set(
            actor::UNIQUE_NAME.name,
            Value::Text(imported.name.name.clone()),
        );
        own.set_place(map, area.origin);
        if area.size != Size::ONE {
            own.set_size(area.size);
        }
        if !imported.class.trim().is_empty() {
            let class = Name::nearest(&imported.class);
            if self
                .content()
                .properties(&Subject::Type(class.to_string()))
                .is_none()
            {
                self.edit(|transaction| transaction.add_type(&class, Properties::new(actor::ALL)))?;
            }
            own.set(actor::TYPE.name, Value::Text(class.to_string()));
        }
        imported.is_hidden |= imported.is_mark() && !self.are_walls_explicit();
        if let Some(sprite) = imported.sprite.take() {
            own.set(
                actor::SPRITE.name,
                Value::Animation(self.animation(&sprite)?),
            );
        }
        let mut path = std::mem::take(&mut imported.path);
        path.retain(|at| size.contains(*at));
        path.dedup();
        if !path.is_empty() {
            own.set(actor::PATH.name, Value::Path(path));
        }
        for (name, value, applies) in [
            (actor::HIDDEN.name, Value::Flag(true), imported.is_hidden),
            (actor::BLOCKING.name, Value::Flag(true), imported.blocks),
            (
                actor::Z_INDEX.name,
                Value::Integer(imported.z_index),
                imported.z_index != 0,
            ),
        ] {
            if applies && own.value(name).is_none() {
                own.set(name, value);
            }
        }
        Ok(Converted { own, imported })
    }

    pub(super) fn add_actors(
        &mut self,
        map: &Name,
        actors: Vec<Converted>,
        record: &mut Record,
    ) -> ImportResult<()> {
        let (mut owns, imported): (Vec<_>, Vec<_>) = actors
            .into_iter()
            .map(|actor| (actor.own, actor.imported))
            .unzip();
        for own in &mut owns {
            set_id(own, map);
        }
        let keys = self.edit(|transaction| transaction.add_actors(owns))?;
        for (key, imported) in keys.into_iter().zip(imported) {
            if let Some(own) = self.content().actor(key) {
                record.identify(&imported.name.source, id_of(own));
            }
            self.actors.arrived.push((key, imported));
        }
        Ok(())
    }
}

/// Names such as "Object" recur in everyone's maps. With the map, the Id differs between them, and is the same each
/// time that one map is imported.
pub(super) fn set_id(own: &mut Properties, map: &Name) {
    own.set(
        actor::ID.name,
        Value::Text(format!("{map}/{}", own.unique_name())),
    );
}
