//! The cells that rules could change. One that could be freed is free for good.

use dungeon_content::property::layer;
use dungeon_content::rules::{Block, NO_TILE, SELF, Spot, field};
use dungeon_content::{Area, Direction, Resolver, Size, limits};

use super::rules::Run;
use super::{Analysis, Fact, Owner};
use crate::cells::MOST_CHANGED;
use crate::role::Role;
use crate::solve::ground::Place;

impl Analysis<'_> {
    pub(super) fn is_wall(&self, (map, at): Place) -> bool {
        self.game.play_map(map).blocks(at) && self.changed_cells.get(&(map, at)) != Some(&true)
    }

    /// Where a wide portal leads depends on what blocks there.
    pub(super) fn landings(&mut self, role: &Role) -> Vec<Place> {
        let mut landings = self.game.landings(role);
        if let Some((map, corner)) = role.portal.filter(|_| role.keeps_offset) {
            self.watch(Fact::Maps);
            let cells = Area::new(corner, role.size).positions().map(|at| (map, at));
            let changed: Vec<_> = cells
                .filter(|place| self.changed_cells.contains_key(place))
                .collect();
            landings.extend(changed.first().map(|_| (map, corner)));
            landings.extend(changed);
        }
        landings
    }

    pub(super) fn set_tile(&mut self, block: &Block, run: Run) {
        let game = self.game;
        let name = |field| block.name(field).map_or("", String::as_str);
        let (tile, resolver) = (name(block.main()), Resolver::new(game.content()));
        let [width, height] = [&field::WIDTH, &field::HEIGHT].map(|side| {
            let cells = self.value(block, side, run).most / 1_000_000;
            cells.clamp(0, limits::MAP_SIDE.into()) as u32
        });
        let own = Spot::Actor(SELF.to_owned());
        let corners = match (block.spot(&field::CORNER).unwrap_or(&own), run.owner) {
            (spot, Owner::Tile(map, tile)) if *spot == own => Some(
                game.play_map(map)
                    .cells_of(tile)
                    .map(|at| (map, Area::between(at, at)))
                    .collect(),
            ),
            (spot, _) => self.places_of(Some(spot), run),
        };
        let has_rules = tile != NO_TILE && resolver.tile_traits(tile).rule_lists().next().is_some();
        let Some(corners) = corners.filter(|_| !has_rules) else {
            self.is_vague |= self.is_time_for_far_fetched();
            return;
        };
        for (map, corner) in corners {
            let own = &game.play_map(map).map;
            let Some(layer) = own.layer_index(name(&field::LAYER)) else {
                continue;
            };
            let is = |key| own.layers()[layer].properties.get(key);
            let frees = tile == NO_TILE
                || is(&layer::PASSABLE)
                || !is(&layer::BLOCKING) && !resolver.tile(tile).blocking;
            let area =
                Area::new(corner.origin, Size::new(width, height)).intersection(own.size().area());
            if self.changed_cells.len() as u64 + area.size.count() > 2 * MOST_CHANGED as u64 {
                self.is_vague = true;
                return;
            }
            let mut has_changed = false;
            for at in area.positions() {
                let was = self.changed_cells.get(&(map, at)).copied();
                let is = frees || was == Some(true);
                has_changed |= was != Some(is);
                self.changed_cells.insert((map, at), is);
            }
            if has_changed {
                self.announce(&Fact::Maps);
                self.reopen(map, area);
                for at in area.positions() {
                    self.come_over_edge((map, at));
                }
            }
        }
    }

    /// The party may be waiting on the other side.
    fn come_over_edge(&mut self, (map, at): Place) {
        let sides = Direction::ALL.map(|way| self.game.beyond(map, at.step(way)));
        let is_reached = |(other, at): Place| self.floors[other.0].reached_by(at).is_some();
        if !self.is_wall((map, at)) && sides.into_iter().flatten().any(is_reached) {
            self.arrive((map, at));
        }
    }
}
