//! Where each map lies in the world view. One that has a `World` lies there. Any other is put on the side of the portal
//! that leads to it, and touches nothing.

use std::collections::{HashMap, VecDeque};

use dungeon_content::property::actor;
use dungeon_content::{
    Area, Content, Direction, Name, Position, Properties, Resolver, Size, Walls, fold,
};

pub(super) struct WorldLayout {
    pub(super) maps: Vec<LaidMap>,
    /// The portals. Each end is an index of the maps, and a cell of that.
    pub(super) links: Vec<[(usize, Position); 2]>,
    /// The cells of the world from which a step to the right, or down, enters another map.
    pub(super) crossings: Vec<(Position, Direction)>,
    /// The cells of the world that the view holds.
    pub(super) bounds: Area,
}

pub(super) struct LaidMap {
    pub(super) name: Name,
    pub(super) area: Area,
    /// Whether it has a `World`.
    pub(super) is_placed: bool,
}

fn grown(area: Area, by: i32) -> Area {
    Area::between(
        area.origin - Position::new(by, by),
        area.last() + Position::new(by, by),
    )
}

fn overlap(a: Area, b: Area) -> bool {
    !a.intersection(b).is_empty()
}

/// Whether two areas that do not overlap share an edge.
pub(super) fn touch(a: Area, b: Area) -> bool {
    Direction::ALL
        .iter()
        .any(|way| overlap(Area::new(a.origin.step(*way), a.size), b))
}

impl WorldLayout {
    /// Maps with no `World` stay where they were in `before`, if there is still room, so that nothing jumps about.
    pub(super) fn new(content: &Content, before: Option<&Self>) -> Self {
        let resolver = Resolver::new(content);
        let maps: Vec<_> = content.maps().iter().collect();
        let indices: HashMap<_, _> = maps
            .iter()
            .enumerate()
            .map(|(index, (name, _))| (fold(name), index))
            .collect();
        let index = |name: &str| indices.get(fold(name).as_ref()).copied();
        let link = |(_, own): (_, &Properties)| {
            let ((map, at), portal) = (own.place()?, resolver.traits(own).get(&actor::PORTAL)?);
            Some([(index(map)?, at), (index(&portal.map)?, portal.position)])
        };
        let links: Vec<_> = content.actors().filter_map(link).collect();
        let mut sides: Vec<_> = maps
            .iter()
            .map(|(_, map)| map.size().width.max(map.size().height) as i32)
            .collect();
        sides.sort_unstable();
        let gap = sides.get(sides.len() / 2).map_or(0, |side| side / 6).max(3);

        let mut areas: Vec<_> = maps.iter().map(|(_, map)| map.world_area()).collect();
        for old in before
            .iter()
            .flat_map(|before| &before.maps)
            .filter(|old| !old.is_placed)
        {
            if let Some(index) = index(&old.name).filter(|index| areas[*index].is_none()) {
                let area = Area::new(old.area.origin, maps[index].1.size());
                areas[index] = is_free(&areas, area, 1).then_some(area);
            }
        }
        let start = content
            .leader()
            .and_then(|leader| index(content.actor(leader)?.place()?.0));
        let mut is_visited = vec![false; maps.len()];
        for first in start.into_iter().chain(0..maps.len()) {
            // A map that only leads here waits, so that a short cut home does not bend the route.
            let (mut onward, mut back) =
                (VecDeque::from([(first, Position::ZERO)]), VecDeque::new());
            while let Some((map, wanted)) = onward.pop_front().or_else(|| back.pop_front()) {
                if std::mem::replace(&mut is_visited[map], true) {
                    continue;
                }
                let area = areas[map].unwrap_or_else(|| {
                    nearest_free(&areas, Area::new(wanted, maps[map].1.size()), gap)
                });
                areas[map] = Some(area);
                let wanted = |other: usize, at| {
                    (
                        other,
                        beside(area, side(area.size, at), maps[other].1.size(), gap).origin,
                    )
                };
                for [from, to] in &links {
                    if from.0 == map {
                        onward.push_back(wanted(to.0, from.1));
                    } else if to.0 == map {
                        back.push_back(wanted(from.0, to.1));
                    }
                }
            }
        }
        let all = areas
            .iter()
            .flatten()
            .copied()
            .fold(Area::default(), Area::union);
        let laid = maps.iter().zip(areas).map(|((name, map), area)| LaidMap {
            name: (*name).clone(),
            area: area.unwrap_or_default(),
            is_placed: map.world_area().is_some(),
        });
        Self {
            maps: laid.collect(),
            links,
            crossings: crossings(content),
            bounds: grown(all, gap),
        }
    }

    pub(super) fn map_at(&self, at: Position) -> Option<usize> {
        self.maps.iter().position(|map| map.area.contains(at))
    }

    /// Moves a map that is being dragged by up to `reach` cells, so that it touches another and lines up with that.
    pub(super) fn snapped(&self, dragged: usize, area: Area, reach: i32) -> Area {
        let near: Vec<_> = self
            .others(dragged)
            .map(|map| map.area)
            .filter(|other| overlap(grown(area, reach + 1), *other))
            .collect();
        let shifts = |axis: fn(Position) -> i32| {
            let (start, end) = (axis(area.origin), axis(area.last()));
            let to_edges = near.iter().flat_map(|other| {
                let (other_start, other_end) = (axis(other.origin), axis(other.last()));
                [
                    other_end + 1 - start,
                    other_start - 1 - end,
                    other_start - start,
                    other_end - end,
                ]
            });
            to_edges
                .filter(|shift| shift.abs() <= reach)
                .chain([0])
                .collect::<Vec<_>>()
        };
        let (across, down) = (shifts(|at| at.x), shifts(|at| at.y));
        let moves = across
            .iter()
            .flat_map(|x| down.iter().map(|y| Position::new(*x, *y)));
        let fits = |moved: Area| {
            near.iter().all(|other| !overlap(moved, *other))
                && near.iter().any(|other| touch(moved, *other))
        };
        let moved = |by: Position| Area::new(area.origin + by, area.size);
        // The least move that joins it. A map can then meet another at any row, and lines up only when it nearly does.
        let cost = |by: &Position| {
            [by.x, by.y]
                .map(|shift| if shift == 0 { 3 } else { 2 * shift.abs() })
                .iter()
                .sum::<i32>()
        };
        moves
            .filter(|by| fits(moved(*by)))
            .min_by_key(cost)
            .map_or(area, moved)
    }

    pub(super) fn others(&self, index: usize) -> impl Iterator<Item = &LaidMap> {
        self.maps
            .iter()
            .enumerate()
            .filter(move |(other, _)| *other != index)
            .map(|(_, map)| map)
    }
}

fn crossings(content: &Content) -> Vec<(Position, Direction)> {
    let resolver = Resolver::new(content);
    let walls = |name: &str| {
        content
            .maps()
            .get(name)
            .map(|map| Walls::of(map, &resolver))
    };
    let mut crossings = Vec::new();
    for (name, area) in content.placed_maps() {
        for other in content
            .neighbours(name)
            .into_iter()
            .filter(|other| matches!(other.side, Direction::Right | Direction::Down))
        {
            let Some((own_walls, other_walls)) = walls(name).zip(walls(&other.name)) else {
                continue;
            };
            let step = Position::ZERO.step(other.side);
            let edge =
                Area::new(other.area.origin - step, other.area.size).intersection(area.size.area());
            let open = edge.positions().filter(|at| {
                !own_walls.contain(*at)
                    && !other_walls.contain(*at + step - other.area.origin)
                    && !content
                        .maps()
                        .get(name)
                        .is_some_and(|map| map.is_beyond_plan(*at))
            });
            crossings.extend(open.map(|at| (at + area.origin, other.side)));
        }
    }
    crossings
}

/// Gives the edge that a cell is nearest to, for the map's size. A tie goes sideways, as views are wide.
fn side(size: Size, at: Position) -> Direction {
    let across = (at.x as f32 + 0.5) / size.width as f32 - 0.5;
    let down = (at.y as f32 + 0.5) / size.height as f32 - 0.5;
    match (1.2 * across.abs() >= down.abs(), across < 0.0, down < 0.0) {
        (true, true, _) => Direction::Left,
        (true, false, _) => Direction::Right,
        (false, _, true) => Direction::Up,
        (false, _, false) => Direction::Down,
    }
}

fn beside(area: Area, side: Direction, size: Size, gap: i32) -> Area {
    let along = |step: i32, start: i32, length: u32, own: u32| match step {
        0 => start + (length as i32 - own as i32) / 2,
        1 => start + length as i32 + gap,
        _ => start - gap - own as i32,
    };
    let step = Position::ZERO.step(side);
    Area::new(
        Position::new(
            along(step.x, area.origin.x, area.size.width, size.width),
            along(step.y, area.origin.y, area.size.height, size.height),
        ),
        size,
    )
}

fn is_free(areas: &[Option<Area>], area: Area, gap: i32) -> bool {
    let room = grown(area, gap);
    areas.iter().flatten().all(|other| !overlap(room, *other))
}

fn nearest_free(areas: &[Option<Area>], wanted: Area, gap: i32) -> Area {
    let all = areas.iter().flatten().copied().fold(wanted, Area::union);
    let anchors = areas.iter().flatten().chain([&all]);
    let mut spots: Vec<_> = anchors
        .flat_map(|area| Direction::ALL.map(|side| beside(*area, side, wanted.size, gap)))
        .collect();
    spots.push(wanted);
    spots.sort_by_key(|spot| {
        let by = spot.origin - wanted.origin;
        (
            2 * i64::from(by.x).abs() + 3 * i64::from(by.y).abs(),
            -by.x,
            -by.y,
        )
    });
    spots
        .into_iter()
        .find(|spot| is_free(areas, *spot, gap))
        .unwrap_or(wanted)
}
