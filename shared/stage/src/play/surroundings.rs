//! What the actors and tiles of the current map give off: music, light and camera zones.

use std::collections::HashMap;

use dungeon_content::property::actor;
use dungeon_content::{ActorKey, Area, Decimal, Position, Resolver, Surface, Traits};
use dungeon_sim::Game;

use crate::{Bgm, Channel};

pub(crate) struct Surroundings {
    actors: HashMap<ActorKey, Aura>,
    /// For each entry of the legend.
    tiles: Vec<Aura>,
    /// For each channel, the nearest tile in range that has a BGM, with the square of its distance from `heard_at`.
    heard: [Option<(i64, usize)>; 2],
    heard_at: Option<Position>,
}

pub(crate) struct Aura {
    bgm: Option<Bgm>,
    /// In cells. 0 covers the map.
    bgm_radius: f32,
    pub(crate) light: f32,
    pub(crate) voice: String,
    pub(crate) battle_bgm: String,
    is_camera_zone: bool,
}

impl Aura {
    fn new(traits: &Traits<'_>) -> Self {
        let channel = if traits.get(&actor::CHANNEL) == "ambient" {
            Channel::Ambient
        } else {
            Channel::Music
        };
        let bgm = Bgm {
            track: traits.get(&actor::BGM),
            channel,
            loops: traits.get(&actor::LOOP),
            crossfades: traits.get(&actor::CROSSFADE),
        };
        Self {
            bgm: Some(bgm).filter(|bgm| !bgm.track.is_empty()),
            bgm_radius: Decimal::from(traits.get(&actor::BGM_RADIUS)).to_f32(),
            light: Decimal::from(traits.get(&actor::LIGHT)).to_f32(),
            voice: traits.get(&actor::VOICE),
            battle_bgm: traits.get(&actor::BATTLE_BGM),
            is_camera_zone: traits.get(&actor::CAMERA_ZONE),
        }
    }

    /// The square of the distance from `area` to `listener`, if that is in range and on this channel.
    fn reach(&self, channel: Channel, area: Area, listener: Position) -> Option<i64> {
        self.bgm.as_ref().filter(|bgm| bgm.channel == channel)?;
        let gap = |at: i32, first: i32, last: i32| i64::from((first - at).max(at - last).max(0));
        let squared = gap(listener.x, area.origin.x, area.last().x).pow(2)
            + gap(listener.y, area.origin.y, area.last().y).pow(2);
        (self.bgm_radius == 0.0 || squared as f32 <= self.bgm_radius.powi(2)).then_some(squared)
    }
}

impl Surroundings {
    /// Of the map that the leader is on.
    pub(super) fn new(game: &Game) -> Self {
        let (content, resolver) = (game.content(), Resolver::new(game.content()));
        let aura = |key| Some((key, Aura::new(&resolver.traits(content.actor(key)?))));
        Self {
            actors: game
                .actors_in_view()
                .filter_map(|actor| aura(actor.key?))
                .collect(),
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
        let (at, size) = (game.position(), game.map().1.size());
        let sources = self
            .tiles
            .iter()
            .filter(|aura| aura.bgm.as_ref().is_some_and(|bgm| bgm.channel == channel));
        let whole_map = size.width.max(size.height) as i32;
        let farthest = sources
            .map(|aura| {
                if aura.bgm_radius == 0.0 {
                    whole_map
                } else {
                    whole_map.min(aura.bgm_radius as i32)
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
                        self.tiles[tile].reach(channel, Area::between(cell, cell), at)?,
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

    pub(crate) fn aura(&self, actor: Option<ActorKey>) -> Option<&Aura> {
        self.actors.get(&actor?)
    }

    pub(crate) fn nearest_bgm(&self, game: &Game, channel: Channel) -> Option<Bgm> {
        let actors = game.actors_in_view().filter_map(|actor| {
            self.aura(actor.key)
                .and_then(|aura| Some((aura.reach(channel, actor.area, game.position())?, aura)))
        });
        let tile = self.heard[channel as usize].map(|(squared, tile)| (squared, &self.tiles[tile]));
        actors
            .chain(tile)
            .min_by_key(|(squared, _)| *squared)?
            .1
            .bgm
            .clone()
    }

    /// The lit cells whose light may reach into `seen`, each with its radius.
    pub(super) fn lit_tiles(&self, game: &Game, seen: Area) -> Vec<(Position, f32)> {
        let reach = self
            .tiles
            .iter()
            .map(|aura| aura.light.min(64.0).ceil() as i32)
            .max()
            .unwrap_or(0);
        let around = Area::between(
            seen.origin - Position::new(reach, reach),
            seen.last() + Position::new(reach, reach),
        );
        self.tiles_in(game, around)
            .map(|(at, tile)| (at, self.tiles[tile].light))
            .filter(|(_, radius)| *radius > 0.0)
            .collect()
    }

    /// The smallest Camera Zone that the leader is in.
    pub(super) fn zone(&self, game: &Game) -> Option<Area> {
        let zones = game
            .actors_in_view()
            .filter(|actor| self.aura(actor.key).is_some_and(|aura| aura.is_camera_zone));
        zones
            .map(|zone| zone.area)
            .filter(|area| area.contains(game.position()))
            .min_by_key(|area| area.size.count())
    }
}
