//! Edits of maps and their layers.

use std::sync::Arc;

use super::guard::require_size;
use super::{Edit, EditError, Transaction};
use crate::file::layout;
use crate::property::{Referent, actor, game, layer};
use crate::{
    Area, Cell, Flips, GamePath, Grid, Layer, Map, Name, Position, Properties, Size, Subject,
    Surface, Value, limits, same_name,
};

/// The ZIndex of a map's first layer. It is below actors, whose ZIndex is 0 by default, with room for more layers in
/// between.
const FIRST_LAYER_Z_INDEX: i32 = -10;

impl Transaction<'_> {
    /// Adds a map with one empty layer, `ground`.
    pub fn add_map(&mut self, name: &Name, size: Size) -> Result<(), EditError> {
        require_size(size, limits::MAP_SIDE, "a map")?;
        self.require_free(&Subject::Map(name.clone()), name)?;
        self.apply(Edit::Map(name.clone(), Some(Arc::new(Map::new(size)))))?;
        self.add_layer(name, &Name::new("ground")?).map(drop)
    }

    /// Gives a map the layers of another, empty, in place of its own.
    pub fn take_layers_of(&mut self, name: &str, other: &str) -> Result<(), EditError> {
        let model = self.map(other)?.clone();
        self.change_map(name, |map| {
            let empty = |index: usize| {
                let mut layer = Layer::new(model.layers[index].name.clone(), map.size);
                layer.properties.set(
                    layer::Z_INDEX.name,
                    Value::Integer(model.layers[index].z_index()),
                );
                let own = &model.layers[index].properties;
                layer.take_purposes(&model.layers[index].purposes());
                if let Some(set) = own.own(&layer::PATTERNS) {
                    layer.become_plan_of(&set);
                    layer.take_seed_from(name);
                }
                layer
            };
            map.layers = model.layer_order().into_iter().map(empty).collect();
        })
    }

    /// Adds an empty layer above the others that are below actors, and gives its index.
    pub fn add_layer(&mut self, map: &str, name: &Name) -> Result<usize, EditError> {
        if self.map(map)?.layer_index(name).is_some() {
            return Err(EditError::Taken {
                noun: "a layer",
                name: name.to_string(),
            });
        }
        self.change_map(map, |map| {
            let highest = map
                .layers
                .iter()
                .map(Layer::z_index)
                .filter(|z_index| *z_index <= 0)
                .max();
            let z_index = highest.map_or(FIRST_LAYER_Z_INDEX, |highest| (highest + 1).min(0));
            let mut new = Layer::new(name.clone(), map.size);
            new.properties
                .set(layer::Z_INDEX.name, Value::Integer(z_index));
            map.layers.push(new);
            map.layers.len() - 1
        })
    }

    /// Sets cells of a layer to `tile`, or with `None` empties them. Positions off the map are passed over.
    pub fn paint(
        &mut self,
        map: &str,
        layer: usize,
        tile: Option<(&str, Flips)>,
        positions: impl IntoIterator<Item = Position>,
    ) -> Result<(), EditError> {
        self.change_cells(map, layer, |map, cells| {
            let cell = tile.map_or(Cell::EMPTY, |(tile, flips)| map.cell_for(tile, flips));
            for at in positions {
                cells.set(at, cell);
            }
        })
    }

    /// Changes one layer's cells. `change` gets the map too, for its legend, which grows only if a cell changes.
    pub fn change_cells<T>(
        &mut self,
        map: &str,
        layer: usize,
        change: impl FnOnce(&mut Map, &mut Grid) -> T,
    ) -> Result<T, EditError> {
        let mut new = self.map(map)?.clone();
        let old = new
            .layers
            .get(layer)
            .ok_or_else(|| EditError::Missing("The layer".to_owned()))?
            .cells
            .clone();
        let mut cells = Grid::clone(&old);
        let value = change(&mut new, &mut cells);
        if cells != *old && cells.size() == old.size() {
            new.layers[layer].cells = Arc::new(cells);
            self.change_map(map, |map| *map = new)?;
        }
        Ok(value)
    }

    /// Refuses a layer that is hidden or locked.
    pub fn require_paintable(&self, map: &str, layer: usize) -> Result<(), EditError> {
        let layer = self
            .map(map)?
            .layers
            .get(layer)
            .ok_or_else(|| "this map has no layer to paint on; add one".to_owned())?;
        match layer.obstacle() {
            Some(obstacle) => {
                Err(format!("the layer {} is {obstacle} to change it", layer.name).into())
            }
            None => Ok(()),
        }
    }

    /// Gives a layer the place `rank` in the drawing order, counted from the lowest. The values of ZIndex stay where
    /// they are in that order. Gives the layer's new index.
    pub fn reorder_layer(
        &mut self,
        map: &str,
        index: usize,
        rank: usize,
    ) -> Result<usize, EditError> {
        self.change_map(map, |map| {
            let mut order = map.layer_order();
            let z_indices: Vec<_> = order
                .iter()
                .map(|index| map.layers[*index].z_index())
                .collect();
            let rank = rank.min(order.len().saturating_sub(1));
            let Some(old_rank) = order
                .iter()
                .position(|other| *other == index)
                .filter(|old_rank| *old_rank != rank)
            else {
                return index;
            };
            order.remove(old_rank);
            order.insert(rank, index);
            map.layers = order
                .into_iter()
                .map(|index| map.layers[index].clone())
                .collect();
            for (layer, z_index) in map
                .layers
                .iter_mut()
                .zip(z_indices)
                .filter(|(layer, z_index)| layer.z_index() != *z_index)
            {
                layer
                    .properties
                    .set(layer::Z_INDEX.name, Value::Integer(z_index));
            }
            rank
        })
    }

    /// Makes a map `area` of what it was. Actors, their paths and portals keep their place in it. An actor that is
    /// cut off is kept, on no map.
    pub fn resize_map(&mut self, name: &Name, area: Area) -> Result<(), EditError> {
        require_size(area.size, limits::MAP_SIDE, "a map")?;
        let kept = Area::new(Position::ZERO - area.origin, self.map(name)?.size);
        self.change_map(name, |map| {
            map.size = area.size;
            for layer in &mut map.layers {
                let mut cells = Grid::new(area.size);
                for (at, cell) in layer.cells.filled_cells() {
                    cells.set(at - area.origin, cell);
                }
                layer.cells = Arc::new(cells);
            }
        })?;
        self.draw_new_margins(name, kept)?;
        if let Some(old) = self.map(name)?.world_area() {
            self.place_map(name, old.origin + area.origin)?;
        }
        let content = self.content().clone();
        let resolver = crate::Resolver::new(&content);
        for (key, at) in content.actors_on(name) {
            // A path that it inherits is shared with other maps, so the actor takes a copy to move.
            let path = content
                .actor(key)
                .and_then(|own| resolver.traits(own).get_set(&actor::PATH))
                .filter(|_| area.origin != Position::ZERO);
            self.change_properties(&Subject::Actor(key), |own| {
                if let Some(path) = path {
                    own.set(actor::PATH.name, Value::Path(path));
                }
                own.move_with_path(own.get(&actor::MAP).as_str(), at - area.origin, |point| {
                    point - area.origin
                });
                if !area.contains(at) {
                    *own = own.clone().without_place();
                }
            })?;
        }
        self.move_portal_targets(name, |at| at - area.origin)
    }

    /// Renames a map. Other files in its folder go along.
    pub(super) fn move_map(&mut self, old: &Name, new: &Name) -> Result<Subject, EditError> {
        let map = self.map_entry(old)?.1.clone();
        self.apply(Edit::Map(old.clone(), None))?;
        let content = self.content().clone();
        for (path, _) in content.kept_files() {
            if let Some((_, file)) =
                layout::in_map_folder(path).filter(|(folder, _)| same_name(folder, old))
            {
                self.move_file(path, &GamePath::new(&format!("maps/{new}/{file}")))?;
            }
        }
        self.apply(Edit::Map(new.clone(), Some(map)))
            .map(|()| Subject::Map(new.clone()))
    }

    /// Copies a map and its actors, apart from the party. Portals within it stay within the copy.
    pub(super) fn copy_map(&mut self, old: &Name, new: &Name) -> Result<Subject, EditError> {
        let content = self.content().clone();
        for layer in &self.map(old)?.layers {
            if let Some((path, _)) = content.kept_file(&layout::layer(old, &layer.name)) {
                return Err(EditError::Unreadable(path.clone()));
            }
        }
        self.apply(Edit::Map(new.clone(), Some(self.map_entry(old)?.1.clone())))?;
        // Two maps cannot lie in one place.
        if self.map(new)?.world_area().is_some() {
            self.set_property(
                &Subject::Map(new.clone()),
                crate::property::map::WORLD.name,
                None,
            )?;
        }
        let party = content.settings().get(&game::PARTY);
        let actors = content
            .actors_on(old)
            .into_iter()
            .filter_map(|(key, _)| content.actor(key).cloned());
        let mut copies: Vec<_> = actors
            .filter(|own| {
                !party
                    .iter()
                    .any(|member| same_name(member, own.unique_name()))
            })
            .collect();
        for copy in &mut copies {
            copy.visit_references(|_, referent, name| {
                if referent == Referent::Map && same_name(name, old) {
                    *name = new.to_string();
                }
            });
        }
        self.add_actors(copies).map(|_| Subject::Map(new.clone()))
    }

    pub(super) fn copy_layer(
        &mut self,
        map: &Name,
        index: usize,
        name: Name,
    ) -> Result<Subject, EditError> {
        self.change_map(map, |map| {
            map.layers.insert(
                index + 1,
                Layer {
                    name,
                    ..map.layers[index].clone()
                },
            )
        })?;
        Ok(Subject::Layer(map.clone(), index + 1))
    }

    /// Removes a map. Its actors go too, except for Granters and the party, which are kept on no map.
    pub(super) fn remove_map(&mut self, name: &Name) -> Result<(), EditError> {
        let party = self.content().settings().get(&game::PARTY);
        for (key, _) in self.content().actors_on(name) {
            let is_kept = |own: &Properties| {
                own.get(&actor::GRANTER)
                    || party
                        .iter()
                        .any(|member| same_name(member, own.unique_name()))
            };
            if self.content().actor(key).is_some_and(is_kept) {
                self.change_properties(&Subject::Actor(key), |own| {
                    *own = own.clone().without_place()
                })?;
            } else {
                self.remove_actor(key)?;
            }
        }
        self.apply(Edit::File(layout::import_record(name), None))?;
        self.apply(Edit::Map(name.clone(), None))
    }

    pub(crate) fn map(&self, name: &str) -> Result<&Map, EditError> {
        Ok(self.map_entry(name)?.1)
    }

    fn map_entry(&self, name: &str) -> Result<(&Name, &Arc<Map>), EditError> {
        self.content()
            .maps()
            .entry(name)
            .ok_or_else(|| EditError::Missing(format!("The map {name}")))
    }

    pub(crate) fn change_map<T>(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Map) -> T,
    ) -> Result<T, EditError> {
        let (name, old) = self.map_entry(name)?;
        let name = name.clone();
        let mut map = Map::clone(old);
        let value = change(&mut map);
        if map != **old {
            self.apply(Edit::Map(name, Some(Arc::new(map))))?;
        }
        Ok(value)
    }
}
