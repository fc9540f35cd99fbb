//! Gives the rooms and passages of a graph their cells.

use dungeon_content::{Area, Direction, Position, Raster, Region, Size, Surface};

use super::Dice;
use super::graph::{Graph, Purpose};

/// The least wall between two rooms. A wall that is seen from the front needs a row for its face.
const GAP: Size = Size::new(3, 4);
const BORDER: i32 = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Ground {
    #[default]
    Wall,
    Floor,
    /// Water, where the pattern set has that, and else wall.
    Pool,
}

pub(super) struct Floor {
    pub(super) cells: Raster<Ground>,
    /// One for each room of the graph.
    pub(super) rooms: Vec<Area>,
    /// For each link, its cells between the two rooms, from its first room on.
    pub(super) passages: Vec<Vec<Position>>,
}

pub(super) fn middle(area: Area) -> Position {
    area.origin + Position::new(area.size.width as i32 / 2, area.size.height as i32 / 2)
}

/// Where each column or row of plots starts, and last where they end.
fn tracks(count: u32, least: i32, most: i32, gap: u32, dice: &mut Dice) -> Vec<i32> {
    let mut starts = vec![BORDER];
    for index in 0..count as usize {
        starts.push(starts[index] + 2 * dice.between(least / 2, most / 2) + 1 + gap as i32);
    }
    starts
}

impl Floor {
    pub(super) fn lay_out(graph: &Graph, dice: &mut Dice) -> Self {
        let bounds = graph
            .rooms
            .iter()
            .map(|room| Area::new(room.plot, Size::ONE))
            .fold(Area::default(), Area::union);
        let columns = tracks(bounds.size.width, 9, 13, GAP.width, dice);
        let rows = tracks(bounds.size.height, 7, 9, GAP.height, dice);
        let end = |starts: &[i32], gap: u32| (starts[starts.len() - 1] + BORDER) as u32 - gap;
        let size = Size::new(end(&columns, GAP.width), end(&rows, GAP.height));
        let mut floor = Self {
            cells: Raster::filled(size, Ground::Wall),
            rooms: Vec::new(),
            passages: Vec::new(),
        };

        for (index, room) in graph.rooms.iter().enumerate() {
            let Position { x, y } = room.plot - bounds.origin;
            let (x, y) = (x as usize, y as usize);
            let plot = Area::between(
                Position::new(columns[x], rows[y]),
                Position::new(
                    columns[x + 1] - GAP.width as i32 - 1,
                    rows[y + 1] - GAP.height as i32 - 1,
                ),
            );
            // Halls where ways meet and at the end, and cells at the ends of branches.
            let most_cut = match (room.purpose, graph.degree(index)) {
                (Purpose::End, _) => 0,
                (_, 3..) => 1,
                _ => 3,
            };
            let least_cut = i32::from(graph.degree(index) == 1).min(most_cut);
            let mut cut = |side: u32| dice.between(least_cut, most_cut).min(side as i32 / 2 - 2);
            let (across, down) = (cut(plot.size.width), cut(plot.size.height));
            // Sides stay odd, so that a room has a middle, and it keeps the plot's, so that passages run straight.
            let shift = Position::new(
                dice.between(-1, 1) * across.min(1),
                dice.between(-1, 1) * down.min(1),
            );
            floor.rooms.push(Area::between(
                plot.origin + Position::new(across, down) + shift,
                plot.last() - Position::new(across, down) + shift,
            ));
        }
        for index in 0..graph.rooms.len() {
            floor.fill(floor.rooms[index], Ground::Floor);
        }
        for link in &graph.links {
            let is_guarded = link.lock.is_some()
                || link
                    .rooms
                    .iter()
                    .any(|room| matches!(graph.rooms[*room].purpose, Purpose::Key(_)));
            let is_wide = !is_guarded && dice.chance(35);
            floor.dig(link.rooms.map(|room| floor.rooms[room]), is_wide, dice);
        }
        for (index, room) in graph.rooms.iter().enumerate() {
            floor.shape(floor.rooms[index], room.purpose, dice);
        }
        floor
    }

    fn fill(&mut self, area: Area, ground: Ground) {
        for at in area.positions() {
            self.cells.set(at, ground);
        }
    }

    pub(super) fn is_floor(&self, at: Position) -> bool {
        self.cells.get(at) == Ground::Floor
    }

    /// Digs straight from one room to its neighbour, on a line that both have well inside them.
    fn dig(&mut self, [from, to]: [Area; 2], is_wide: bool, dice: &mut Dice) {
        let is_upright = from.origin.x <= to.last().x && to.origin.x <= from.last().x;
        let (start, end) = (middle(from), middle(to));
        let line = |own: i32, other: i32, dice: &mut Dice| {
            if dice.chance(50) && own.abs_diff(other) < 2 {
                own
            } else {
                own.midpoint(other)
            }
        };
        let (start, end, side) = if is_upright {
            let x = line(start.x, end.x, dice);
            (
                Position::new(x, start.y),
                Position::new(x, end.y),
                Direction::Right,
            )
        } else {
            let y = line(start.y, end.y, dice);
            (
                Position::new(start.x, y),
                Position::new(end.x, y),
                Direction::Down,
            )
        };
        let cells: Vec<_> = dungeon_content::shape::line(start, end)
            .filter(|at| !from.contains(*at) && !to.contains(*at))
            .collect();
        for at in &cells {
            self.fill(
                Area::between(*at, if is_wide { at.step(side) } else { *at }),
                Ground::Floor,
            );
        }
        self.passages.push(cells);
    }

    /// Gives a room a character of its own, unless that would cut a way off.
    fn shape(&mut self, room: Area, purpose: Purpose, dice: &mut Dice) {
        let centre = middle(room);
        let half = centre - room.origin;
        let is_large = half.x >= 4 && half.y >= 3;
        let style = match purpose {
            Purpose::End => 2,
            Purpose::Entrance | Purpose::Key(_) => dice.below(2),
            Purpose::Plain if is_large => 1 + dice.below(6),
            Purpose::Plain => [0, 1, 1, 5][dice.below(4)],
        };
        let nook = Position::new(2 * dice.between(0, 1) - 1, 2 * dice.between(0, 1) - 1);
        let ground = |at: Position| {
            let (x, y) = ((at.x - centre.x).abs(), (at.y - centre.y).abs());
            let (from_side, from_end) = (half.x - x, half.y - y);
            match style {
                // Cut corners.
                1 if from_side + from_end < 1 + i32::from(is_large) => Ground::Wall,
                // A hall of pillars.
                2 if y == 2 && x % 3 == 2 && from_side > 0 && from_end > 0 => Ground::Wall,
                // A pool.
                3 if from_side >= 2 && from_end >= 2 && from_side + from_end > 4 => Ground::Pool,
                // A cross.
                4 if from_side < half.x - 2 && from_end < half.y - 1 => Ground::Wall,
                // One corner is left standing.
                5 if (at.x - centre.x) * nook.x > 1 && (at.y - centre.y) * nook.y > 1 => {
                    Ground::Wall
                }
                // Basins on both sides of a causeway.
                6 if x >= 2 && from_side >= 1 && from_end >= 2 => Ground::Pool,
                _ => Ground::Floor,
            }
        };
        let before = self.cells.clone();
        for at in room.positions() {
            self.cells.set(at, ground(at));
        }
        let is_mouth = |at: Position| {
            Direction::ALL
                .iter()
                .any(|way| !room.contains(at.step(*way)) && self.is_floor(at.step(*way)))
        };
        let inside = Raster::from_fn(room.size, |at| self.is_floor(at + room.origin));
        let first = room
            .positions()
            .find(|at| self.is_floor(*at))
            .unwrap_or(centre);
        let joined = Region::flood(&inside, first - room.origin);
        if room
            .positions()
            .any(|at| (self.is_floor(at) || is_mouth(at)) && !joined.contains(at - room.origin))
        {
            self.cells = before;
        }
    }
}
