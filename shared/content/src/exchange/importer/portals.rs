//! Giving warps their Portals. One whose map is not in the game yet waits for the import that brings it, and in an update
//! a Portal follows the file only where the file has changed where it leads.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::record::id_of;
use super::warps::Linker;
use super::{Importer, listed};
use crate::exchange::{ImportResult, words};
use crate::property::{Properties, actor};
use crate::{ActorKey, Resolver, Subject, Value, Walls, same_name};

impl Importer<'_> {
    /// The Ids of the actors that earlier imports found on a layer of warps.
    fn on_warp_layers(&self) -> HashSet<&str> {
        let actors = self
            .maps
            .records
            .values()
            .flat_map(|record| record.actors.values());
        actors
            .filter(|actor| actor.is_warp)
            .map(|actor| actor.id.as_str())
            .collect()
    }

    /// Those of the game's actors whose Portals are what their other properties say.
    pub(super) fn with_unchanged_portals(
        &self,
        keys: impl Iterator<Item = ActorKey>,
    ) -> HashSet<ActorKey> {
        let (linker, on_warp_layers) = (Linker::new(self, &self.before), self.on_warp_layers());
        let is_unchanged = |own: &Properties| {
            linker.portal(own, on_warp_layers.contains(&*id_of(own))) == Ok(own.get(&actor::PORTAL))
        };
        keys.filter(|key| self.before.actor(*key).is_some_and(is_unchanged))
            .collect()
    }

    /// Gives how many Portals it made.
    pub(super) fn link_warps(&mut self) -> ImportResult<usize> {
        if self.maps.read.is_empty() {
            return Ok(0);
        }
        let content = self.content().clone();
        let arrived: HashMap<_, _> = self
            .actors
            .arrived
            .iter()
            .map(|(key, imported)| (*key, imported))
            .collect();
        let [linker, earlier] = [&content, &self.before].map(|content| Linker::new(self, content));
        let on_warp_layers = self.on_warp_layers();
        let (mut portals, mut unreached) = (Vec::new(), BTreeSet::new());
        for (key, own) in content.actors() {
            let present = own.get(&actor::PORTAL);
            let was_on_warp_layer = || on_warp_layers.contains(&*id_of(own));
            let Some(imported) = arrived.get(&key) else {
                if own.value(actor::PORTAL.name).is_none()
                    && let Ok(Some(portal)) = linker.portal(own, was_on_warp_layer())
                    && !self.before.maps().contains(&portal.map)
                {
                    portals.push((key, Some(portal)));
                }
                continue;
            };
            if present.is_some()
                && imported
                    .properties
                    .keys()
                    .any(|key| same_name(key, actor::PORTAL.name))
            {
                continue;
            }
            let new = linker.portal(own, words::says_warp(&imported.layer));
            let old = self
                .before
                .actor(key)
                .and_then(|old| earlier.portal(old, was_on_warp_layer()).ok()?);
            match new {
                Ok(new) if new == old && self.before.actor(key).is_some() && present.is_some() => {}
                Ok(Some(portal)) => portals.push((key, Some(portal))),
                // One that was set here stays.
                _ if present.is_some() && present != old => {}
                new => {
                    unreached.extend(new.err());
                    if present.is_some() {
                        portals.push((key, None));
                    }
                }
            }
        }
        if !unreached.is_empty() {
            let maps: Vec<_> = unreached.into_iter().collect();
            self.warn(format!("Some warps lead to a map that the game lacks, or to no cell of it, and become Portals once it is imported: {}", listed(&maps)));
        }
        let count = portals
            .iter()
            .filter(|(_, portal)| portal.is_some())
            .count();
        for (key, portal) in portals {
            let leads_on = portal.is_some();
            self.edit(|transaction| {
                transaction.set_property(
                    &Subject::Actor(key),
                    actor::PORTAL.name,
                    portal.map(Value::Portal),
                )
            })?;
            if leads_on {
                self.open_way_to(key)?;
            }
        }
        Ok(count)
    }

    /// Other games let a door in a wall be touched. Here it has to be stepped on.
    fn open_way_to(&mut self, key: ActorKey) -> ImportResult<()> {
        let content = self.content().clone();
        let resolver = Resolver::new(&content);
        let footprint = content
            .actor(key)
            .and_then(|own| resolver.traits(own).footprint());
        let Some(((name, map), area)) =
            footprint.and_then(|(map, area)| Some((content.maps().entry(map)?, area)))
        else {
            return Ok(());
        };
        let walls = Walls::of(map, &resolver);
        if area.positions().all(|at| walls.contain(at))
            && map.layers().len() < crate::limits::LAYERS
        {
            let cells: Vec<_> = area.positions().collect();
            self.edit(|transaction| transaction.set_blocking(name, &cells, false))?;
        }
        Ok(())
    }
}
