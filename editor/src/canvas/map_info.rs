//! What the map canvas works out from the content only when that changes.

use std::sync::Arc;

use dungeon_content::property::{Traits, actor};
use dungeon_content::{Content, Decimal, Map, Name, Portal, Position, Resolver, Walls};
use dungeon_stage::PlacedActor;

pub(super) struct MapInfo {
    content: Content,
    legend: Arc<Vec<String>>,
    pub(super) map: Name,
    /// The actors are in drawing order.
    pub(super) actors: Vec<PlacedActor>,
    /// There is one for each of `actors`.
    pub(super) actor_markers: Vec<Markers>,
    /// There is one for each entry of the legend.
    pub(super) tiles: Vec<Markers>,
    /// The cells of this map that portals on other maps lead to, with those maps.
    pub(super) arrivals: Vec<(Position, String)>,
    pub(super) has_animated_tiles: bool,
}

/// What overlays show of an actor or a tile.
pub(super) struct Markers {
    pub(super) has_picture: bool,
    pub(super) has_open_sprite: bool,
    pub(super) is_blocking: bool,
    pub(super) is_goal: bool,
    pub(super) portal: Option<Portal>,
    pub(super) path: Vec<Position>,
    /// The track, and its radius in cells, which is 0 for the whole map.
    pub(super) music: Option<(String, f32)>,
}

impl MapInfo {
    /// Gives `known` if it still holds, and otherwise works it out afresh.
    pub(super) fn of(known: Option<Self>, content: &Content, name: &Name, map: &Map) -> Self {
        let holds = |info: &Self| {
            info.content.shares_traits_with(content)
                && info.content.shares_images_with(content)
                && info.map == *name
                && Arc::ptr_eq(&info.legend, map.legend())
        };
        known
            .filter(holds)
            .unwrap_or_else(|| Self::new(content, name, map))
    }

    fn new(content: &Content, name: &Name, map: &Map) -> Self {
        let resolver = Resolver::new(content);
        let markers = |traits: Traits<'_>, frames: &dungeon_content::Animation| Markers {
            has_picture: frames
                .frame(0)
                .is_some_and(|frame| content.image(frame).is_some()),
            has_open_sprite: !traits.get(&actor::OPEN_SPRITE).is_empty(),
            is_blocking: traits.get(&actor::BLOCKING),
            is_goal: traits.get(&actor::GOAL),
            portal: traits.get(&actor::PORTAL),
            path: traits.get(&actor::PATH),
            music: traits
                .get_set(&actor::BGM)
                .filter(|track| !track.is_empty())
                .map(|track| {
                    (
                        track,
                        Decimal::from(traits.get(&actor::BGM_RADIUS)).to_f32(),
                    )
                }),
        };
        let arrival = |(_, own): (_, &dungeon_content::Properties)| {
            let (from, _) = own
                .place()
                .filter(|(from, _)| !dungeon_content::same_name(from, name))?;
            let portal = resolver
                .traits(own)
                .get(&actor::PORTAL)
                .filter(|portal| dungeon_content::same_name(&portal.map, name))?;
            Some((portal.position, from.to_owned()))
        };
        let actors = PlacedActor::all_on(content, name);
        let frames: Vec<_> = map
            .legend()
            .iter()
            .map(|tile| resolver.tile(tile).frames)
            .collect();
        Self {
            content: content.clone(),
            legend: map.legend().clone(),
            map: name.clone(),
            actor_markers: actors
                .iter()
                .filter_map(|placed| {
                    Some(markers(
                        resolver.traits(content.actor(placed.key)?),
                        &placed.animation,
                    ))
                })
                .collect(),
            tiles: map
                .legend()
                .iter()
                .zip(&frames)
                .map(|(tile, frames)| markers(resolver.tile_traits(tile), frames))
                .collect(),
            arrivals: content.actors().filter_map(arrival).collect(),
            has_animated_tiles: frames.iter().any(|frames| frames.frames().len() > 1),
            actors,
        }
    }

    pub(super) fn walls(&self, map: &Map) -> Walls {
        Walls::with_tiles(
            &map.clone().into(),
            self.tiles.iter().map(|tile| tile.is_blocking).collect(),
        )
    }

    pub(super) fn actors_with_markers(&self) -> impl Iterator<Item = (&PlacedActor, &Markers)> {
        self.actors.iter().zip(&self.actor_markers)
    }
}
