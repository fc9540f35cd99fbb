//! Copying, clearing, pasting and rearranging a part of a map, actors included.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Edit, EditError, Transaction};
use crate::property::{Referent, actor, layer};
use crate::{
    ActorKey, Area, Cell, Content, Direction, Name, Position, Properties, Rearrangement, Region,
    Resolver, Size, Stamp, Subject, Surface, Transform, Value, fold, same_name,
};

/// Which cells and actors of a map an edit is about.
#[derive(Clone, Debug)]
pub struct MapPart {
    pub map: Name,
    pub region: Region,
    pub layers: Vec<usize>,
    pub actors: Vec<ActorKey>,
}

/// A copy of a [`MapPart`]. It can be pasted into another game, since it holds on to the one that it came from.
#[derive(Clone, Debug)]
pub struct Clip {
    source: Content,
    part: MapPart,
    /// There is one stamp for each of the part's layers, and it covers the region's bounds.
    stamps: Vec<Stamp>,
}

impl MapPart {
    /// The region on one layer.
    pub fn of_layer(map: &Name, region: Region, layer: usize) -> Self {
        Self {
            map: map.clone(),
            region,
            layers: vec![layer],
            actors: Vec::new(),
        }
    }

    /// The region on every layer that is shown and not locked, with the actors that stand in it.
    pub fn of_everything(content: &Content, map: &Name, region: Region) -> Self {
        let layers = content
            .maps()
            .get(map)
            .map_or(&[][..], |map| map.layers())
            .iter()
            .enumerate();
        let layers = layers
            .filter(|(_, layer)| layer.obstacle().is_none())
            .map(|(index, _)| index)
            .collect();
        let stands_in = |own: &Properties| {
            own.place()
                .is_some_and(|(name, at)| same_name(name, map) && region.contains(at))
        };
        let actors = content
            .actors()
            .filter(|(_, own)| stands_in(own))
            .map(|(key, _)| key)
            .collect();
        Self {
            map: map.clone(),
            region,
            layers,
            actors,
        }
    }

    /// A part that is only these actors, with the rectangle that holds those of them that stand on `map`.
    pub fn of_actors(content: &Content, map: &Name, actors: Vec<ActorKey>) -> Self {
        let resolver = Resolver::new(content);
        let footprints = actors
            .iter()
            .filter_map(|key| resolver.traits(content.actor(*key)?).footprint());
        let bounds = footprints
            .filter(|(name, _)| same_name(name, map))
            .fold(Area::default(), |bounds, (_, area)| bounds.union(area));
        let on_map = content
            .maps()
            .get(map)
            .map(|map| map.size().area())
            .unwrap_or_default();
        Self {
            map: map.clone(),
            region: Region::rectangle(bounds.intersection(on_map)),
            layers: Vec::new(),
            actors,
        }
    }
}

impl Clip {
    pub fn copy(content: &Content, part: MapPart) -> Self {
        let bounds = part.region.bounds();
        let map = content.maps().get(&part.map);
        let stamp = |index: &usize| {
            Stamp::from_fn(bounds.size, |at| {
                let cell = map?
                    .layers()
                    .get(*index)
                    .filter(|_| part.region.contains(at + bounds.origin))?
                    .cells()
                    .get(at + bounds.origin);
                Some((map?.tile(cell)?, cell.flips()))
            })
        };
        Self {
            source: content.clone(),
            stamps: part.layers.iter().map(stamp).collect(),
            part,
        }
    }

    pub fn size(&self) -> Size {
        self.part.region.bounds().size
    }

    /// How many layers were copied, which is 0 for actors alone.
    pub fn layer_count(&self) -> usize {
        self.stamps.len()
    }

    /// The region that the clip covers, once it is pasted at `at` on a map of `size`.
    pub fn region_at(&self, at: Position, size: Size) -> Region {
        Rearrangement::moving(
            self.part.region.clone(),
            at - self.part.region.bounds().origin,
        )
        .region_after(size)
    }
}

impl Transaction<'_> {
    /// Empties the part's cells and deletes its actors.
    pub fn clear(&mut self, part: &MapPart) -> Result<(), EditError> {
        for layer in &part.layers {
            self.paint(&part.map, *layer, None, part.region.positions())?;
        }
        for key in &part.actors {
            self.remove_actor(*key)?;
        }
        Ok(())
    }

    /// Rearranges the part's actors, with their patrol paths. Where its cells go too, portals that lead into the region
    /// follow it.
    pub fn rearrange_actors(
        &mut self,
        part: &MapPart,
        how: &Rearrangement,
    ) -> Result<(), EditError> {
        let content = self.content().clone();
        let resolver = Resolver::new(&content);
        for (key, traits) in part
            .actors
            .iter()
            .filter_map(|key| Some((*key, resolver.traits(content.actor(*key)?))))
        {
            let Some((_, area)) = traits
                .footprint()
                .filter(|(map, _)| same_name(map, &part.map))
            else {
                continue;
            };
            let is_roll = matches!(how.transform(), Some(Transform::Roll(_)));
            let moved = if is_roll {
                Area::new(how.destination(area.origin), area.size)
            } else {
                Area::between(how.destination(area.origin), how.destination(area.last()))
            };
            let facing = traits
                .own()
                .own(&actor::FACING)
                .and_then(|facing| Direction::named(&facing));
            self.change_properties(&Subject::Actor(key), |own| {
                own.move_with_path(&part.map, moved.origin, |point| how.destination(point));
                if moved.size != area.size {
                    own.set_size(moved.size);
                }
                if let Some((facing, transform)) = facing.zip(how.transform()) {
                    own.set(
                        actor::FACING.name,
                        Value::Text(transform.direction(facing).name().to_owned()),
                    );
                }
            })?;
        }
        if part.layers.len() > 1 || !part.layers.is_empty() && !part.actors.is_empty() {
            self.move_portal_targets(&part.map, |at| {
                if how.region().contains(at) {
                    how.destination(at)
                } else {
                    at
                }
            })?;
        }
        Ok(())
    }

    /// Pastes with the clip's top left at `at`, and gives the new actors. A clip of one layer goes to `layer`, and
    /// one of several to the layers of the same names, which are added if need be. Whatever the clip needs and this
    /// game lacks comes along: tiles, images, Granters, Types, abilities and tracks.
    pub fn paste(
        &mut self,
        clip: &Clip,
        map: &Name,
        layer: usize,
        at: Position,
    ) -> Result<Vec<ActorKey>, EditError> {
        let source_layers = clip
            .source
            .maps()
            .get(&clip.part.map)
            .map_or(&[][..], |map| map.layers());
        let mut wanted: Vec<_> = clip
            .stamps
            .iter()
            .flat_map(Stamp::tiles)
            .map(|tile| (Referent::Tile, tile.clone()))
            .collect();
        for (index, stamp) in clip
            .part
            .layers
            .iter()
            .zip(&clip.stamps)
            .filter(|(_, stamp)| !stamp.tiles().is_empty())
        {
            let source = &source_layers[*index];
            let known = self.map(map)?;
            // A plan goes to the plan of its own set, whatever that is called here.
            let alike = match source.properties.own(&layer::PATTERNS) {
                Some(set) => known.plan_of(&set),
                None => known.layer_index(source.name()),
            };
            let target = match alike {
                _ if clip.stamps.len() == 1 => layer,
                Some(index) => index,
                None => {
                    let name =
                        crate::numbered(source.name(), |name| known.layer_index(name).is_some());
                    let index = self.add_layer(map, &Name::new(&name)?)?;
                    self.change_properties(&Subject::Layer(map.clone(), index), |own| {
                        own.clone_from(&source.properties);
                        own.set(layer::Z_INDEX.name, Value::Integer(source.z_index()));
                    })?;
                    index
                }
            };
            self.require_paintable(map, target)?;
            self.change_cells(map, target, |map, cells| {
                let pattern = stamp.cells_for(map);
                let filled = pattern
                    .size()
                    .area()
                    .positions()
                    .filter(|within| pattern.get(*within) != Cell::EMPTY);
                for within in filled {
                    cells.set(within + at, pattern.get(within));
                }
            })?;
        }

        let by = at - clip.part.region.bounds().origin;
        let size = self.map(map)?.size();
        let mut copies = Vec::new();
        for own in clip
            .part
            .actors
            .iter()
            .filter_map(|key| clip.source.actor(*key))
        {
            let mut copy = own.clone();
            if let Some((_, from)) = own
                .place()
                .filter(|(name, _)| same_name(name, &clip.part.map))
            {
                if !size.contains(from + by) {
                    return Err(format!("{} would land outside the map", own.unique_name()).into());
                }
                copy.move_with_path(map, from + by, |point| point + by);
            }
            let leads_inside = |portal: &crate::Portal| {
                same_name(&portal.map, &clip.part.map) && clip.part.region.contains(portal.position)
            };
            if let Some(mut portal) = own.get(&actor::PORTAL).filter(leads_inside) {
                portal.map = map.to_string();
                portal.position = portal.position + by;
                copy.set(actor::PORTAL.name, Value::Portal(portal));
            }
            let inside = |cell| {
                clip.part
                    .region
                    .contains(cell)
                    .then_some((map.as_str(), cell + by))
            };
            if let Some(rules) = own.rules_with_cells_moved(&clip.part.map, inside) {
                copy.set(actor::RULES.name, rules);
            }
            copies.push(copy);
        }
        for copy in &copies {
            self.copy_assets(&clip.source, copy)?;
        }
        let keys = self.add_actors(copies)?;
        for own in keys.iter().filter_map(|key| self.content().actor(*key)) {
            wanted.extend(
                own.references()
                    .into_iter()
                    .map(|found| (found.referent, found.name)),
            );
        }
        self.copy_dependencies(&clip.source, wanted).map(|()| keys)
    }

    /// Copies from `source` whatever is `wanted` and missing here, and whatever that needs in turn.
    pub(super) fn copy_dependencies(
        &mut self,
        source: &Content,
        mut wanted: Vec<(Referent, String)>,
    ) -> Result<(), EditError> {
        let mut seen = HashSet::new();
        while let Some((referent, name)) = wanted.pop() {
            if !seen.insert((referent, fold(&name).into_owned())) {
                continue;
            }
            let here = self.content().clone();
            let mut copied = None;
            match referent {
                Referent::Tile if here.tile_name(&name).is_none() => {
                    wanted.push((Referent::Image, name.clone()));
                    if let Some((name, entry)) = source.tiles.entry(&name) {
                        self.apply(Edit::Tile(name.clone(), Some(entry.clone())))?;
                        copied = Some(entry.as_ref());
                    }
                }
                Referent::Image if !here.images.contains(&name) => {
                    if let Some((name, image)) = source.images.entry(&name) {
                        self.apply(Edit::Image(name.clone(), Some(image.clone())))?;
                    }
                }
                Referent::Template if source.actor_named(&name).is_some() => {
                    wanted.push((Referent::Granter, name))
                }
                Referent::Template => wanted.push((Referent::Type, name)),
                Referent::Granter if here.actor_named(&name).is_none() => {
                    copied = source.actor_named(&name).and_then(|key| source.actor(key));
                    if let Some(granter) = copied {
                        self.add_actors(vec![granter.clone().without_place()])?;
                    }
                }
                Referent::Type if here.type_layers(&name).next().is_none() => {
                    copied = source
                        .type_layers(&name)
                        .next()
                        .map(|(_, properties)| properties);
                    if let Some(properties) = copied {
                        self.add_type(&name, properties.clone())?;
                    }
                }
                Referent::Ability if here.abilities().get(&name).is_none() => {
                    let Some(ability) = source.abilities().get(&name) else {
                        continue;
                    };
                    wanted.extend(
                        ability
                            .frames()
                            .frames()
                            .iter()
                            .map(|frame| (Referent::Image, frame.clone())),
                    );
                    wanted.push((
                        Referent::Ability,
                        ability.cell(crate::Column::Opens).to_owned(),
                    ));
                    let copy = crate::Ability {
                        further_cells: Vec::new(),
                        ..ability.clone()
                    };
                    self.change_abilities(|table| {
                        table.rows.push(Arc::new(copy));
                        Ok(())
                    })?;
                }
                Referent::Track if here.track(&name).is_none() => {
                    if let Some((path, kept)) = source.track(&name) {
                        self.apply(Edit::File(path.clone(), Some(kept.clone())))?;
                    }
                }
                // The game has it already.
                Referent::Tile
                | Referent::Image
                | Referent::Granter
                | Referent::Type
                | Referent::Ability
                | Referent::Track => {}
                // These are never copied along.
                Referent::Actor | Referent::Map | Referent::Speaker | Referent::Flag => {}
            }
            if let Some(copied) = copied {
                self.copy_assets(source, copied)?;
            }
            wanted.extend(
                copied
                    .into_iter()
                    .flat_map(Properties::references)
                    .map(|found| (found.referent, found.name)),
            );
        }
        Ok(())
    }
}
