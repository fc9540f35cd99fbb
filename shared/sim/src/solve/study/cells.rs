//! The cells that a Set Tile may change, and whether that can open or close a way.

use dungeon_content::property::layer;
use dungeon_content::rules::{Block, BlockKind, NO_TILE, SELF, Spot, field};
use dungeon_content::{Area, Resolver, Size, Surface, limits};

use super::blocks::{name_of, whole_number};
use super::{Cast, Study};
use crate::cells::MOST_CHANGED;
use crate::edges::Place;
use crate::world::MapIndex;

/// `None` if they are known only in play. A tile's `self` is left to the caller, who knows whose list it is.
fn cells_of(
    block: &Block,
    cast: &Cast,
    owner: Option<usize>,
    of_tile: Option<&[Place]>,
) -> Option<Vec<Place>> {
    let game = &cast.game;
    let own = Spot::Actor(SELF.to_owned());
    let corners: Vec<Place> = match block.spot(&field::CORNER).unwrap_or(&own) {
        Spot::Cell(Some(map), at) => game
            .world
            .map_named(map)
            .map(|map| (map, *at))
            .into_iter()
            .collect(),
        Spot::Cell(None, at) => (0..game.world.maps.len())
            .map(|map| (MapIndex(map), *at))
            .collect(),
        spot if *spot == own && owner.is_none() => of_tile?.to_vec(),
        Spot::Actor(name) => {
            let place = |index: &usize| {
                let actor = &game.state.actors[*index];
                let is_fixed = actor.made_from.is_none()
                    && actor.role.movement.is_none()
                    && !actor.role.is_pullable
                    && !game.party().contains(&crate::ActorId(*index));
                Some((actor.map.filter(|_| is_fixed)?, actor.position))
            };
            cast.named(name, owner)
                .iter()
                .map(place)
                .collect::<Option<_>>()?
        }
    };
    let side = |field| {
        Some(
            whole_number(block, field)?
                .clamp(0, limits::MAP_SIDE as i32)
                .unsigned_abs(),
        )
    };
    let size = Size::new(side(&field::WIDTH)?, side(&field::HEIGHT)?);
    if size.count() * corners.len() as u64 > MOST_CHANGED as u64 {
        return None;
    }
    let layer = block.name(&field::LAYER)?;
    let on = |(map, corner): Place| {
        let own = &game.play_map(map).map;
        let area = Area::new(corner, size).intersection(own.size().area());
        let has_layer = own.layer_index(layer).is_some();
        area.positions()
            .filter(move |_| has_layer)
            .map(move |at| (map, at))
    };
    Some(corners.into_iter().flat_map(on).collect())
}

fn lays_rules(block: &Block, cast: &Cast) -> bool {
    let tile = name_of(block);
    tile != NO_TILE
        && Resolver::new(cast.game.content())
            .tile_traits(tile)
            .rule_lists()
            .next()
            .is_some()
}

/// Whether it touches what blocks, or what has rules.
pub(super) fn changes_the_way(block: &Block, cast: &Cast, owner: Option<usize>) -> bool {
    let (game, tile) = (&cast.game, name_of(block));
    let matters = |(map, at): Place| {
        let own = game.play_map(map);
        let index = block
            .name(&field::LAYER)
            .and_then(|name| own.map.layer_index(name));
        index
            .map(|index| &own.map.layers()[index])
            .is_some_and(|layer| {
                let old = layer.cells().get(at).legend_index();
                own.blocks(at)
                    || [&layer::BLOCKING, &layer::PASSABLE]
                        .iter()
                        .any(|key| layer.properties.get(key))
                    || old
                        .and_then(|old| own.tile_rules.get(old))
                        .is_some_and(|rules| !rules.is_empty())
            })
    };
    tile != NO_TILE && Resolver::new(game.content()).tile(tile).blocking
        || lays_rules(block, cast)
        || cells_of(block, cast, owner, None).is_none_or(|cells| cells.into_iter().any(matters))
}

impl Study {
    /// The cell of another map that lies just off this one, unless it is a wall for good.
    pub(in crate::solve) fn may_cross(
        &self,
        game: &crate::Game,
        (map, at): Place,
    ) -> Option<Place> {
        let changing = game
            .beyond(map, at)
            .filter(|place| self.changing_cells.contains(place));
        game.across(map, at).or(changing)
    }

    pub(super) fn find_changing_cells(&mut self, cast: &Cast) {
        if !self.has_block(&[BlockKind::SetTile]) {
            return;
        }
        let game = &cast.game;
        let moves_actors = self.has_block(&[
            BlockKind::Teleport,
            BlockKind::Move,
            BlockKind::Join,
            BlockKind::Remove,
            BlockKind::Battle,
        ]);
        let has_wide_portal = game
            .state
            .actors
            .iter()
            .any(|actor| actor.role.keeps_offset);
        for list in &cast.lists {
            let of_tile = list.tile.zip(list.map).map(|(tile, map)| {
                Vec::from_iter(game.play_map(map).cells_of(tile).map(|at| (map, at)))
            });
            let blocks = list
                .rules
                .iter()
                .flat_map(|rule| rule.block.with_inner_blocks());
            for block in blocks.filter(|block| block.kind == BlockKind::SetTile) {
                let cells = cells_of(block, cast, list.owner, of_tile.as_deref());
                let is_at_actor = list.tile.is_none()
                    && !matches!(block.spot(&field::CORNER), Some(Spot::Cell(..)));
                let why = if cells.is_none() || is_at_actor && moves_actors {
                    "It is known only in play which cells a Set Tile changes"
                } else if lays_rules(block, cast) {
                    self.can_be_won = true;
                    "A Set Tile lays a tile that has rules, and the solver does not follow those"
                } else if cast.has_pushables || has_wide_portal || self.has_blocking_movers {
                    "A Set Tile may change where something is pushed, walks or lands"
                } else {
                    ""
                };
                if !why.is_empty() {
                    self.doubts.push((None, why.to_owned()));
                }
                self.changing_cells.extend(cells.unwrap_or_default());
            }
        }
    }
}
