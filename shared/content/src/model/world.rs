//! Where maps lie beside one another.

use crate::property::map;
use crate::{Area, Content, Decimal, Direction, Map, Name, Position};

/// A map that touches another at an edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neighbour {
    pub name: Name,
    /// Its cells, in the coordinates of the map that it touches.
    pub area: Area,
    pub side: Direction,
}

impl Map {
    /// The cells of the world that it covers, if it has a `World` in whole cells.
    pub fn world_area(&self) -> Option<Area> {
        let [x, y] = self.properties.own(&map::WORLD)?.map(Decimal::to_whole);
        Some(Area::new(Position::new(x?, y?), self.size))
    }
}

impl Content {
    /// The maps that have a `World`, each with its cells there.
    pub fn placed_maps(&self) -> impl Iterator<Item = (&Name, Area)> {
        self.maps()
            .iter()
            .filter_map(|(name, map)| Some((name, map.world_area()?)))
    }

    /// The maps that a step off this one can enter, in order of name. One that overlaps it is none of them.
    #[doc(hidden)]
    pub fn neighbours(&self, name: &str) -> Vec<Neighbour> {
        let Some(own) = self.maps().get(name).and_then(|map| map.world_area()) else {
            return Vec::new();
        };
        let neighbour = |(name, area): (&Name, Area)| {
            let touches = |side: &Direction| {
                !Area::new(own.origin.step(*side), own.size)
                    .intersection(area)
                    .is_empty()
            };
            let side = Direction::ALL
                .into_iter()
                .find(touches)
                .filter(|_| own.intersection(area).is_empty())?;
            Some(Neighbour {
                name: name.clone(),
                area: Area::new(area.origin - own.origin, area.size),
                side,
            })
        };
        self.placed_maps().filter_map(neighbour).collect()
    }
}
