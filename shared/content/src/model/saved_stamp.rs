//! A part of a map that is kept to be put down again: several layers, with their actors.

use std::sync::Arc;

use crate::{
    Clip, Content, Document, Edit, EditError, Layer, Map, MapPart, Name, Position, Properties,
    Region, Size, Stamp, Surface,
};

/// What the actors of a stamp call the map that they will be put on.
const OWN_MAP: &str = "this stamp";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedStamp {
    /// The number key that takes it up, from 1 to 9.
    pub key: Option<u8>,
    pub(crate) size: Size,
    pub(crate) layers: Vec<StampLayer>,
    pub(crate) actors: Vec<Properties>,
    pub(crate) unknown: super::Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StampLayer {
    pub(crate) name: Name,
    pub(crate) properties: Properties,
    pub(crate) cells: Stamp,
}

impl SavedStamp {
    /// The party's members are left out, since a game has each only once.
    pub fn of(content: &Content, mut part: MapPart) -> Result<Self, EditError> {
        let party = content.settings().get(&crate::property::game::PARTY);
        part.actors.retain(|key| {
            content.actor(*key).is_some_and(|own| {
                !party
                    .iter()
                    .any(|member| crate::same_name(member, own.unique_name()))
            })
        });
        let size = part.region.bounds().size;
        if size.count() * part.layers.len() as u64 > crate::limits::BRUSH_CELLS {
            return Err(format!("a stamp has {} cells at most", crate::limits::BRUSH_CELLS).into());
        }
        let name = Name::new(OWN_MAP)?;
        let mut bare = Map::new(size);
        if let Some(source) = content.maps().get(&part.map) {
            let empty = |layer: &Layer| Layer {
                properties: layer.properties.clone(),
                ..Layer::new(layer.name.clone(), size)
            };
            bare.layers = part
                .layers
                .iter()
                .filter_map(|index| source.layers.get(*index))
                .map(empty)
                .collect();
        }
        // Pasting moves paths, portals and the cells that rules name along with the actors.
        let mut scratch = Document::new(Content::default());
        let keys = scratch.edit("", |transaction| {
            transaction.apply(Edit::Map(name.clone(), Some(Arc::new(bare))))?;
            transaction.paste(&Clip::copy(content, part), &name, 0, Position::ZERO)
        })?;
        let scratch = scratch.content();
        let mut layers = Vec::new();
        if let Some(map) = scratch.maps().get(&name) {
            for (index, layer) in map.layers.iter().enumerate() {
                let cells = Stamp::cut_from(map, index, size.area());
                layers.push(StampLayer {
                    name: layer.name.clone(),
                    properties: layer.properties.clone(),
                    cells,
                });
            }
        }
        let mut actors: Vec<_> = keys
            .iter()
            .filter_map(|key| scratch.actor(*key).cloned())
            .collect();
        for actor in &mut actors {
            actor.remove(crate::property::actor::ID.name);
        }
        layers.retain(|layer| !layer.cells.tiles().is_empty());
        if layers.is_empty() && actors.is_empty() {
            return Err("there is nothing in the selection".to_owned().into());
        }
        Ok(Self {
            key: None,
            size,
            layers,
            actors,
            unknown: Default::default(),
        })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Its layers, the lowest first, without those that are not drawn.
    pub fn pictures(&self) -> Vec<&Stamp> {
        let mut layers: Vec<_> = self
            .layers
            .iter()
            .filter(|layer| {
                layer
                    .properties
                    .own(&crate::property::layer::PATTERNS)
                    .is_none()
            })
            .collect();
        layers.sort_by_key(|layer| layer.properties.get(&crate::property::layer::Z_INDEX));
        layers.into_iter().map(|layer| &layer.cells).collect()
    }

    pub(crate) fn records_mut(&mut self) -> impl Iterator<Item = &mut Properties> {
        let layers = self.layers.iter_mut().map(|layer| &mut layer.properties);
        layers.chain(&mut self.actors)
    }

    pub fn actors(&self) -> &[Properties] {
        &self.actors
    }

    /// What pasting it takes. Each layer goes to the one of its name.
    pub fn clip(&self) -> Result<Clip, EditError> {
        let name = Name::new(OWN_MAP)?;
        let mut map = Map::new(self.size);
        for own in &self.layers {
            let cells = own.cells.cells_for(&mut map);
            let mut layer = Layer {
                properties: own.properties.clone(),
                ..Layer::new(own.name.clone(), self.size)
            };
            for at in self.size.area().positions() {
                Arc::make_mut(&mut layer.cells).set(at, cells.get(at));
            }
            map.layers.push(layer);
        }
        // A clip of one layer would go to whichever is being worked on.
        if map.layers.len() == 1 {
            map.layers.push(Layer::new(name.clone(), self.size));
        }
        let layers = (0..map.layers.len()).collect();
        let mut scratch = Document::new(Content::default());
        let actors = scratch.edit("", |transaction| {
            transaction.apply(Edit::Map(name.clone(), Some(Arc::new(map))))?;
            self.actors
                .iter()
                .map(|actor| transaction.add_actor(actor.clone()))
                .collect()
        })?;
        let region = Region::rectangle(self.size.area());
        Ok(Clip::copy(
            scratch.content(),
            MapPart {
                map: name,
                region,
                layers,
                actors,
            },
        ))
    }
}
