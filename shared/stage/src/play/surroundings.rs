//! What the actors and tiles of the current map give off: music, light and camera zones.

use dungeon_content::property::tile;
use dungeon_content::{Area, Decimal, Position, Resolver, Surface, Walls};
use dungeon_sim::{Aura, Game};

use crate::{Bgm, Channel};

pub(crate) struct Surroundings {
    /// There is one for each entry of the legend.
    tiles: Vec<Aura>,
    /// For each channel, the nearest tile in range that has a BGM, with the square of its distance from `heard_at`.
    heard: [Option<(i64, usize)>; 2],
    heard_at: Option<Position>,
    /// The cells that stop light.
    pub(super) walls: Walls,
}

fn plays_on(aura: &Aura, channel: Channel) -> bool {
    !aura.bgm.is_empty() && aura.is_ambient == (channel == Channel::Ambient)
}

fn bgm_radius(aura: &Aura) -> f32 {
    Decimal::from(aura.bgm_radius).to_f32()
}

pub(super) fn light_radius(aura: &Aura) -> f32 {
    Decimal::from(aura.light).to_f32()
}

/// The square of the distance from `area` to `listener`, if that is in range and on this channel.
fn reach(aura: &Aura, channel: Channel, area: Area, listener: Position) -> Option<i64> {
    let gap = |at: i32, first: i32, last: i32| i64::from((first - at).max(at - last).max(0));
    let squared = gap(listener.x, area.origin.x, area.last().x).pow(2)
        + gap(listener.y, area.origin.y, area.last().y).pow(2);
    (plays_on(aura, channel)
        && (aura.bgm_radius.is_zero() || squared as f32 <= bgm_radius(aura).powi(2)))
    .then_some(squared)
}

impl Surroundings {
    /// Reads the map that the leader is on.
    pub(super) fn new(game: &Game) -> Self {
        let resolver = Resolver::new(game.content());
        let stops_light = |name: &_| {
            let traits = resolver.tile_traits(name);
            match traits.get(&tile::STOPS_LIGHT).as_str() {
                "yes" => true,
                "no" => false,
                _ => {
                    traits.get(&dungeon_content::property::actor::BLOCKING)
                        && resolver.tile(name).frames.frames().len() < 2
                }
            }
        };
        let map = game.map().1;
        Self {
            walls: Walls::with_tiles(
                map,
                map.legend().iter().map(|name| stops_light(name)).collect(),
            ),
            tiles: game
                .map()
                .1
                .legend()
                .iter()
                .map(|tile| Aura::new(&resolver.tile_traits(tile)))
                .collect(),
            heard: [None; 2],
            heard_at: None,
        }
    }

    /// Catches up with the cell that the leader is on.
    pub(super) fn follow(&mut self, game: &Game) {
        let at = game.position();
        if self.heard_at.replace(at) != Some(at) {
            self.heard =
                [Channel::Music, Channel::Ambient].map(|channel| self.nearest_tile(game, channel));
        }
    }

    /// Looks in squares that double, so a near source is found without reading a large map.
    fn nearest_tile(&self, game: &Game, channel: Channel) -> Option<(i64, usize)> {
        let at = game.position();
        let size = game.map().1.size();
        let sources = self.tiles.iter().filter(|aura| plays_on(aura, channel));
        let whole_map = size.width.max(size.height) as i32;
        let farthest = sources
            .map(|aura| {
                if aura.bgm_radius.is_zero() {
                    whole_map
                } else {
                    whole_map.min(bgm_radius(aura) as i32)
                }
            })
            .max()?;
        let mut side = 8;
        loop {
            let around = Area::between(
                at - Position::new(side, side),
                at + Position::new(side, side),
            );
            let nearest = self
                .tiles_in(game, around)
                .filter_map(|(cell, tile)| {
                    Some((
                        reach(&self.tiles[tile], channel, Area::between(cell, cell), at)?,
                        tile,
                    ))
                })
                .min();
            if side >= farthest
                || nearest.is_some_and(|(squared, _)| squared <= i64::from(side).pow(2))
            {
                return nearest;
            }
            side *= 2;
        }
    }

    fn tiles_in<'a>(
        &'a self,
        game: &'a Game,
        area: Area,
    ) -> impl Iterator<Item = (Position, usize)> {
        let map = game.map().1;
        let cells = area.intersection(map.size().area()).positions();
        let on_layers = map.layers().iter().flat_map(move |layer| {
            cells
                .clone()
                .filter_map(|at| Some((at, layer.cells().get(at).legend_index()?)))
        });
        on_layers.filter(|(_, tile)| *tile < self.tiles.len())
    }

    pub(crate) fn nearest_bgm(&self, game: &Game, channel: Channel) -> Option<Bgm> {
        let actors = game.actors_in_view().filter_map(|actor| {
            Some((
                reach(actor.aura, channel, actor.area, game.position())?,
                actor.aura,
            ))
        });
        let tile = self.heard[channel as usize].map(|(squared, tile)| (squared, &self.tiles[tile]));
        let Some((_, aura)) = actors.chain(tile).min_by_key(|(squared, _)| *squared) else {
            let track = game
                .map()
                .1
                .properties
                .get(&dungeon_content::property::map::BGM);
            return (channel == Channel::Music && !track.is_empty()).then_some(Bgm {
                track,
                channel,
                loops: true,
                crossfades: true,
            });
        };
        Some(Bgm {
            track: aura.bgm.clone(),
            channel,
            loops: aura.loops,
            crossfades: aura.crossfades,
        })
    }

    /// The lit cells whose light may reach into `seen`, each with its radius.
    pub(super) fn lit_tiles(&self, game: &Game, seen: Area) -> Vec<(Position, f32)> {
        let reach = self
            .tiles
            .iter()
            .map(|aura| light_radius(aura).min(64.0).ceil() as i32)
            .max()
            .unwrap_or(0);
        let around = Area::between(
            seen.origin - Position::new(reach, reach),
            seen.last() + Position::new(reach, reach),
        );
        self.tiles_in(game, around)
            .map(|(at, tile)| (at, light_radius(&self.tiles[tile])))
            .filter(|(_, radius)| *radius > 0.0)
            .collect()
    }

    /// The smallest Camera Zone that the leader is in.
    pub(super) fn zone(&self, game: &Game) -> Option<Area> {
        let zones = game
            .actors_in_view()
            .filter(|actor| actor.aura.is_camera_zone);
        zones
            .map(|zone| zone.area)
            .filter(|area| area.contains(game.position()))
            .min_by_key(|area| area.size.count())
    }
}
