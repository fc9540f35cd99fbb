//! Places on a grid of cells or pixels. X runs right and Y down, from 0.

use std::fmt;
use std::ops::{Add, Sub};

use serde::Serialize;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, serde::Deserialize,
)]
pub struct Position {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// A rectangle of whole cells or pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    pub origin: Position,
    pub size: Size,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
pub enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
}

impl Position {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// A number that looks random, and is always the same for one position and `seed`.
    pub fn scrambled(self, seed: u64) -> u64 {
        // The finaliser of SplitMix64.
        let mixed = (u64::from(self.x as u32) << 32 | u64::from(self.y as u32))
            .wrapping_add(seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// The number of steps on the grid between two positions.
    pub fn distance(self, other: Self) -> u32 {
        self.x
            .abs_diff(other.x)
            .saturating_add(self.y.abs_diff(other.y))
    }

    pub fn step(self, direction: Direction) -> Self {
        self + direction.offset()
    }
}

impl Add for Position {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(
            self.x.saturating_add(other.x),
            self.y.saturating_add(other.y),
        )
    }
}

impl Sub for Position {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(
            self.x.saturating_sub(other.x),
            self.y.saturating_sub(other.y),
        )
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.x, self.y)
    }
}

impl Size {
    pub const ONE: Self = Self::new(1, 1);

    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    pub fn count(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn area(self) -> Area {
        Area::new(Position::ZERO, self)
    }

    pub fn contains(self, at: Position) -> bool {
        (at.x as u32) < self.width && (at.y as u32) < self.height
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

impl Area {
    pub const fn new(origin: Position, size: Size) -> Self {
        Self { origin, size }
    }

    /// The smallest area that holds both corners.
    pub fn between(a: Position, b: Position) -> Self {
        let size = Size::new(
            a.x.abs_diff(b.x).saturating_add(1),
            a.y.abs_diff(b.y).saturating_add(1),
        );
        Self::new(Position::new(a.x.min(b.x), a.y.min(b.y)), size)
    }

    /// The bottom right cell.
    pub fn last(self) -> Position {
        self.origin + Position::new(self.size.width as i32 - 1, self.size.height as i32 - 1)
    }

    pub fn is_empty(self) -> bool {
        self.size.count() == 0
    }

    pub fn contains(self, at: Position) -> bool {
        self.size.contains(at - self.origin)
    }

    /// What both cover, which may be empty.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        let first = Position::new(
            self.origin.x.max(other.origin.x),
            self.origin.y.max(other.origin.y),
        );
        let last = Position::new(
            self.last().x.min(other.last().x),
            self.last().y.min(other.last().y),
        );
        if last.x < first.x || last.y < first.y {
            Self::default()
        } else {
            Self::between(first, last)
        }
    }

    /// The smallest area that covers both.
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        Self::between(
            Position::new(
                self.origin.x.min(other.origin.x),
                self.origin.y.min(other.origin.y),
            ),
            Position::new(
                self.last().x.max(other.last().x),
                self.last().y.max(other.last().y),
            ),
        )
    }

    /// Every position, row by row.
    pub fn positions(self) -> impl Iterator<Item = Position> + Clone {
        let (first, last) = (self.origin, self.last());
        (first.y..last.y + 1)
            .flat_map(move |y| (first.x..last.x + 1).map(move |x| Position::new(x, y)))
    }
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.name().eq_ignore_ascii_case(name))
    }

    pub fn offset(self) -> Position {
        match self {
            Self::Up => Position::new(0, -1),
            Self::Down => Position::new(0, 1),
            Self::Left => Position::new(-1, 0),
            Self::Right => Position::new(1, 0),
        }
    }
}
