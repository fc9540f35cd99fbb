//! Which cells a light reaches past the walls.

use dungeon_content::{Area, Position};
use egui::{Pos2, pos2};

/// Which cells of an area something is true of. It is false of all others.
pub(super) struct Cells {
    area: Area,
    are_set: Vec<bool>,
}

impl Cells {
    pub(super) fn of(area: Area, is_set: impl Fn(Position) -> bool) -> Self {
        Self {
            area,
            are_set: area.positions().map(is_set).collect(),
        }
    }

    fn has(&self, at: Position) -> bool {
        let offset = at - self.area.origin;
        self.area.contains(at)
            && self.are_set[(offset.y * self.area.size.width as i32 + offset.x) as usize]
    }

    /// From 0 to 1, blended between the middles of cells, so that a shadow has a soft edge.
    pub(super) fn share_at(&self, point: Pos2) -> f32 {
        let corner = cell_of(point - egui::Vec2::splat(0.5));
        let past = point - middle_of(corner);
        let value = |x, y| f32::from(self.has(corner + Position::new(x, y)));
        let row = |y| egui::lerp(value(0, y)..=value(1, y), past.x);
        egui::lerp(row(0)..=row(1), past.y)
    }
}

pub(super) fn cell_of(point: Pos2) -> Position {
    Position::new(point.x.floor() as i32, point.y.floor() as i32)
}

pub(super) fn middle_of(at: Position) -> Pos2 {
    pos2(at.x as f32 + 0.5, at.y as f32 + 0.5)
}

/// A wall is lit through its whole thickness, since it shows its face and its top. What lies behind it is not.
/// The wall that a light hangs on does not count.
pub(super) fn reaches(walls: &Cells, light: Pos2, to: Position) -> bool {
    let (own, end) = (cell_of(light), middle_of(to));
    let steps = (end - light).abs().max_elem().ceil() as u32;
    let mut has_met_wall = false;
    for step in 1..=steps {
        let at = cell_of(light.lerp(end, step as f32 / steps as f32));
        let is_wall = at != own && walls.has(at);
        if has_met_wall && !is_wall {
            return false;
        }
        has_met_wall |= is_wall;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_falls_on_a_wall_and_through_its_gap_but_not_behind_it() {
        let rows = ["..##...", "..##...", ".......", "..##...", "..##..."];
        let area = Area::between(Position::new(0, 0), Position::new(6, 4));
        let walls = Cells::of(area, |at| {
            rows[at.y as usize].as_bytes()[at.x as usize] == b'#'
        });
        let lit = Cells::of(area, |at| reaches(&walls, pos2(0.5, 2.5), at));
        let is_lit = |x, y| lit.has(Position::new(x, y));
        assert!(is_lit(1, 0) && is_lit(2, 0) && is_lit(3, 0) && is_lit(6, 2));
        assert!(!is_lit(4, 0) && !is_lit(6, 0) && !is_lit(4, 4) && !is_lit(7, 2));
        assert_eq!(lit.share_at(pos2(4.0, 0.5)), 0.5);
    }
}
