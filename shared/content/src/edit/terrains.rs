//! Edits with terrains: setting them up, and choosing their tiles from the neighbours.

use super::{EditError, Transaction};
use crate::patterns::reading::Plan;
use crate::property::tile;
use crate::{
    Area, Cell, Content, Grid, Joins, Name, Position, Subject, Surface, Terrain, Value, same_name,
};

impl Transaction<'_> {
    /// Makes a tile one of a terrain's, or with `None` of no terrain.
    pub fn set_terrain(
        &mut self,
        tile: &Name,
        terrain: Option<(&str, Joins)>,
    ) -> Result<(), EditError> {
        let subject = Subject::Tile(tile.clone());
        self.set_property(
            &subject,
            tile::TERRAIN.name,
            terrain.map(|(name, _)| Value::Text(name.to_owned())),
        )?;
        self.set_property(
            &subject,
            tile::JOINS.name,
            terrain.map(|(_, joins)| Value::Text(joins.to_string())),
        )
    }

    /// Makes cells part of a terrain, and chooses their tiles and their neighbours' afresh. Past the edge of the map,
    /// every terrain goes on.
    pub fn paint_terrain(
        &mut self,
        map: &str,
        layer: usize,
        terrain: &str,
        positions: &[Position],
    ) -> Result<(), EditError> {
        let terrains = self.content().terrains();
        let painted = terrains
            .iter()
            .find(|known| same_name(&known.name, terrain))
            .ok_or_else(|| format!("the terrain {terrain} has no tiles yet"))?;
        self.change_cells(map, layer, |map, cells| {
            let member = map.cell_for(&painted.tiles[0].0, Default::default());
            for at in positions {
                cells.set(*at, member);
            }
            fit_terrains(&terrains, map, cells, positions, true);
        })
    }

    /// Chooses afresh the terrain tiles round every cell of a map that has joined or left a terrain since `before`,
    /// and with `includes_those` in those cells too. Then whatever is drawn from the map's plans follows those.
    pub fn mend_terrains(
        &mut self,
        name: &str,
        before: &Content,
        includes_those: bool,
    ) -> Result<(), EditError> {
        self.refit_terrains(name, before, includes_those)?;
        self.follow_patterns(name, before)
    }

    fn refit_terrains(
        &mut self,
        name: &str,
        before: &Content,
        includes_those: bool,
    ) -> Result<(), EditError> {
        let terrains = self.content().terrains();
        let now = self.map(name)?.clone();
        let Some(old) = before
            .maps()
            .get(name)
            .filter(|old| !terrains.is_empty() && old.size() == now.size())
        else {
            return Ok(());
        };
        let members = members(&terrains, &now);
        let nothing = Grid::new(now.size());
        let terrain_of = |cell: Cell| cell.legend_index().and_then(|index| *members.get(index)?);
        if members.iter().all(Option::is_none) {
            return Ok(());
        }
        // Rules choose the shapes on the layers that they write.
        let sets = if now.has_plan() {
            self.content().pattern_sets().unwrap_or_default()
        } else {
            Vec::new()
        };
        let plans: Vec<_> = sets
            .iter()
            .filter_map(|set| {
                Some(Plan::new(
                    self.content(),
                    set,
                    &now,
                    now.layers()[now.plan_of(&set.name)?].cells(),
                ))
            })
            .collect();
        for (index, layer) in now.layers().iter().enumerate() {
            let old = old
                .layer_index(layer.name())
                .map_or(&nothing, |index| old.layers()[index].cells());
            let touched = layer
                .cells()
                .chunks_changed_since(old)
                .flat_map(|(area, _)| area.positions());
            let is_new = |at: &Position| {
                let (new, old) = (layer.cells().get(*at), old.get(*at));
                terrain_of(new) != terrain_of(old)
                    || includes_those && new != old && terrain_of(new).is_some()
            };
            let is_drawn_by_rules = |at: &Position| {
                plans.iter().any(|plan| {
                    plan.set
                        .layers
                        .iter()
                        .any(|own| same_name(&own.name, layer.name()))
                        && plan.covers(*at)
                })
            };
            let changed: Vec<_> = touched
                .filter(is_new)
                .filter(|at| !is_drawn_by_rules(at))
                .collect();
            self.change_cells(name, index, |map, cells| {
                fit_terrains(&terrains, map, cells, &changed, includes_those)
            })?;
        }
        Ok(())
    }
}

/// For each entry of the legend, gives the index in `terrains` of its terrain.
fn members(terrains: &[Terrain], map: &crate::Map) -> Vec<Option<usize>> {
    map.legend()
        .iter()
        .map(|tile| terrains.iter().position(|terrain| terrain.contains(tile)))
        .collect()
}

/// Gives the terrain cells next to `changed`, and with `includes_those` in it, the tiles that fit their neighbours.
fn fit_terrains(
    terrains: &[Terrain],
    map: &mut crate::Map,
    cells: &mut Grid,
    changed: &[Position],
    includes_those: bool,
) {
    let size = cells.size();
    let before = cells.clone();
    let members = members(terrains, map);
    let mut chosen = std::collections::HashMap::new();
    let bounds = changed.iter().fold(Area::default(), |bounds, at| {
        bounds.union(Area::between(
            *at - Position::new(1, 1),
            *at + Position::new(1, 1),
        ))
    });
    let bounds = bounds.intersection(size.area());
    let terrain_at = |at| {
        before
            .get(at)
            .legend_index()
            .and_then(|index| members[index])
    };
    let changed = crate::Region::from_positions(bounds, changed.iter().copied());
    let is_touched = |at: &Position| {
        if changed.contains(*at) {
            includes_those
        } else {
            Joins::offsets().any(|offset| changed.contains(*at + offset))
        }
    };
    for (at, own) in bounds
        .positions()
        .filter(is_touched)
        .filter_map(|at| Some((at, terrain_at(at)?)))
    {
        let joins = Joins::from_fn(|offset| {
            !size.contains(at + offset) || terrain_at(at + offset) == Some(own)
        });
        if let Some(tile) = terrains[own].tile_at(joins, at) {
            cells.set(
                at,
                *chosen
                    .entry(tile)
                    .or_insert_with(|| map.cell_for(tile, Default::default())),
            );
        }
    }
}
