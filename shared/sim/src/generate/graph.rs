//! The rooms of a dungeon on a coarse grid, and the passages between them.
//!
//! It grows one zone at a time. A locked door leads into each zone but the first, and its key lies in the zone before, as
//! far from that door as can be. Loops close only within a zone, so no door can be gone round.

use std::collections::VecDeque;

use dungeon_content::{Direction, Position};

use super::{Dice, DungeonOptions};

/// How many times each zone is grown, to keep the best.
const CANDIDATES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Entrance,
    Plain,
    /// It holds the key with this number.
    Key(usize),
    End,
}

#[derive(Clone)]
pub(super) struct Room {
    pub(super) plot: Position,
    pub(super) zone: usize,
    pub(super) purpose: Purpose,
}

#[derive(Clone)]
pub(super) struct Link {
    /// The one nearer to the entrance comes first.
    pub(super) rooms: [usize; 2],
    pub(super) lock: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Graph {
    pub(super) rooms: Vec<Room>,
    pub(super) links: Vec<Link>,
}

impl Graph {
    pub(super) fn grow(options: &DungeonOptions, dice: &mut Dice) -> Self {
        // A zone can be walled in by those before it, and then it starts again.
        loop {
            if let Some(graph) = Self::try_to_grow(options, dice) {
                return graph;
            }
        }
    }

    fn try_to_grow(options: &DungeonOptions, dice: &mut Dice) -> Option<Self> {
        let (rooms, keys) = (options.rooms as usize, options.keys as usize);
        let mut graph = Self::default();
        graph.rooms.push(Room {
            plot: Position::ZERO,
            zone: 0,
            purpose: Purpose::Entrance,
        });
        for zone in 0..=keys {
            // The last zone is a short approach to the end.
            let target = if zone == keys {
                rooms
            } else {
                (rooms * 2 * (zone + 1) / (2 * keys + 1)).clamp(zone + 1, rooms - (keys - zone))
            };
            if zone > 0 {
                let doorway = graph.add_room(zone - 1, zone, dice)?;
                let key_room = graph.remotest(zone - 1, doorway);
                graph.rooms[key_room].purpose = Purpose::Key(zone - 1);
            }
            let loops = (options.loops as usize * target).div_ceil(rooms) - graph.loops();
            let grown = (0..CANDIDATES).filter_map(|_| {
                let mut graph = graph.clone();
                while graph.rooms.len() < target {
                    graph.add_room(zone, zone, dice)?;
                }
                graph.close_loops(zone, loops, dice);
                Some(graph)
            });
            graph = grown.max_by_key(|graph| graph.interest(zone))?;
        }
        let first = graph.rooms.iter().position(|room| room.zone == keys)?;
        let end = graph.remotest(keys, first);
        graph.rooms[end].purpose = Purpose::End;
        Some(graph)
    }

    pub(super) fn loops(&self) -> usize {
        self.links.len() + 1 - self.rooms.len()
    }

    /// A zone's key needs the end of a branch. After that, loops spare a player the walk back, and side rooms reward a look round.
    fn interest(&self, zone: usize) -> (bool, usize) {
        let first = self
            .rooms
            .iter()
            .position(|room| room.zone == zone)
            .unwrap_or(0);
        let ends = (first + 1..self.rooms.len())
            .filter(|room| self.degree(*room) == 1)
            .count();
        (
            ends > 0,
            3 * self.loops() + 2 * ends.min(2 + (self.rooms.len() - first) / 5),
        )
    }

    /// Adds a room of `zone` beside one of `from_zone`, and gives that one.
    fn add_room(&mut self, from_zone: usize, zone: usize, dice: &mut Dice) -> Option<usize> {
        let is_locked = zone != from_zone;
        let mut best = None;
        for (index, room) in self
            .rooms
            .iter()
            .enumerate()
            .filter(|(_, room)| room.zone == from_zone)
        {
            for way in Direction::ALL {
                let plot = room.plot.step(way);
                // Nothing lies below the entrance.
                if plot.y > 0 || self.room_at(plot).is_some() {
                    continue;
                }
                let neighbours = Direction::ALL.map(|way| self.room_at(plot.step(way)));
                let crowding = neighbours.iter().flatten().count() as i32;
                // Only rooms of one zone can be joined in a loop.
                let kin = neighbours
                    .iter()
                    .flatten()
                    .filter(|other| self.rooms[**other].zone == zone)
                    .count() as i32;
                let is_newest = index + 1 == self.rooms.len();
                let liking = if is_locked {
                    // A door reads best in a wall that faces the player, and is best seen before its key is found.
                    60 * i32::from(way == Direction::Up) + 25 * i32::from(way == Direction::Down)
                        - 30 * i32::from(is_newest)
                        - 10 * crowding
                } else {
                    18 * i32::from(is_newest) + 16 * kin.min(2)
                        - 8 * (self.degree(index) as i32 - 2).max(0)
                };
                let spread = 3 * plot.x.abs() + 4 * plot.y.abs();
                best = best.max(Some((liking - spread + dice.between(0, 40), index, plot)));
            }
        }
        let (_, from, plot) = best?;
        self.links.push(Link {
            rooms: [from, self.rooms.len()],
            lock: is_locked.then_some(from_zone),
        });
        self.rooms.push(Room {
            plot,
            zone,
            purpose: Purpose::Plain,
        });
        Some(from)
    }

    fn room_at(&self, plot: Position) -> Option<usize> {
        self.rooms.iter().position(|room| room.plot == plot)
    }

    pub(super) fn degree(&self, room: usize) -> usize {
        self.links
            .iter()
            .filter(|link| link.rooms.contains(&room))
            .count()
    }

    /// How many passages lie between `start` and each room.
    pub(super) fn distances(&self, start: usize) -> Vec<usize> {
        let mut distances = vec![usize::MAX; self.rooms.len()];
        distances[start] = 0;
        let mut open = VecDeque::from([start]);
        while let Some(room) = open.pop_front() {
            for link in self.links.iter().filter(|link| link.rooms.contains(&room)) {
                let other = link.rooms[0] + link.rooms[1] - room;
                if distances[other] == usize::MAX {
                    distances[other] = distances[room] + 1;
                    open.push_back(other);
                }
            }
        }
        distances
    }

    /// The room of a zone that is farthest from `from`. One at the end of a branch is preferred.
    fn remotest(&self, zone: usize, from: usize) -> usize {
        let distances = self.distances(from);
        let rooms = (0..self.rooms.len()).filter(|room| self.rooms[*room].zone == zone);
        rooms
            .max_by_key(|room| (*room != 0, self.degree(*room) == 1, distances[*room]))
            .unwrap_or(from)
    }

    /// Joins neighbours in a zone that are a long walk apart.
    fn close_loops(&mut self, zone: usize, most: usize, dice: &mut Dice) {
        for _ in 0..most {
            let mut best = None;
            let is_open = |room: &Room| room.zone == zone;
            for (index, room) in self
                .rooms
                .iter()
                .enumerate()
                .filter(|(_, room)| is_open(room))
            {
                let distances = self.distances(index);
                for other in [Direction::Right, Direction::Up]
                    .iter()
                    .filter_map(|way| self.room_at(room.plot.step(*way)))
                {
                    if is_open(&self.rooms[other]) && distances[other] > 1 {
                        let spoils_nook = usize::from(self.degree(index) == 1)
                            + usize::from(self.degree(other) == 1);
                        best = best.max(Some((
                            4 * distances[other] + dice.below(4) - 3 * spoils_nook,
                            [index, other],
                        )));
                    }
                }
            }
            let Some((_, rooms)) = best else { return };
            self.links.push(Link { rooms, lock: None });
        }
    }
}
