//! The cells of the puzzle: at rest, turning, falling off and being gathered.

use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use dungeon_content::Position;
use dungeon_sim::puzzle::{HEADROOM, Puzzle, Shape, Turn, ring_of};
use egui::emath::{Rot2, easing};
use egui::{Color32, Mesh, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

use crate::hud::canvas::Canvas;
use crate::hud::look::{AMBER, CORAL, CREAM, GREEN, NIGHT, SKY, VIOLET};

/// Amber is kept for the squares that are whole.
const COLORS: [Color32; 4] = [SKY, GREEN, CORAL, VIOLET];

/// Where the board is in the view.
pub(super) struct Grid {
    /// With the rows above the board.
    rect: Rect,
    core: Pos2,
    pub(super) side: f32,
}

impl Grid {
    pub(super) fn cells(puzzle: &Puzzle) -> Vec2 {
        let across = (2 * puzzle.board().radius() + 1) as f32;
        vec2(across, across + HEADROOM as f32)
    }

    pub(super) fn new(rect: Rect, side: f32, puzzle: &Puzzle) -> Self {
        let rect = rect.translate(rect.min.round() - rect.min);
        let below = (puzzle.board().radius() as f32 + 0.5) * side;
        Self {
            rect,
            core: rect.center_bottom() - vec2(0.0, below),
            side,
        }
    }

    fn offset(&self, at: Position) -> Vec2 {
        vec2(at.x as f32, at.y as f32) * self.side
    }

    fn square(&self, ring: f32) -> Rect {
        Rect::from_center_size(self.core, Vec2::splat((2.0 * ring + 1.0) * self.side))
    }
}

fn color_of(shape: Shape) -> Color32 {
    COLORS[shape.number() % COLORS.len()]
}

/// A bevelled block, lit from the top left.
fn add_block(mesh: &mut Mesh, centre: Pos2, side: f32, color: Color32, opacity: f32) {
    let whole = Rect::from_center_size(centre, Vec2::splat(side));
    let line = (side / 12.0).round().max(1.0).min(side / 6.0);
    let body = whole.shrink(line / 2.0);
    let lit = Rect::from_min_max(body.min, body.max - Vec2::splat(line));
    for (rect, color) in [
        (body, color.lerp_to_gamma(NIGHT, 0.45)),
        (lit, color.lerp_to_gamma(CREAM, 0.55)),
        (body.shrink(line), color),
    ] {
        mesh.add_colored_rect(rect, color.gamma_multiply(opacity));
    }
}

impl Canvas<'_> {
    /// The empty board. The cells that are still to be filled are lighter, and most so those of the next square.
    pub(super) fn ground(&self, grid: &Grid, puzzle: &Puzzle) {
        let radius = puzzle.board().radius();
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(grid.rect, NIGHT);
        for at in
            (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| Position::new(x, y)))
        {
            let light = match ring_of(at) {
                ring if ring <= puzzle.charges() + 1 => 0.24,
                ring if ring <= puzzle.charges_needed() => 0.12,
                _ => 0.05,
            };
            let cell =
                Rect::from_center_size(grid.core + grid.offset(at), Vec2::splat(grid.side - 1.0));
            mesh.add_colored_rect(cell, NIGHT.lerp_to_gamma(CREAM, light));
        }
        self.painter.add(mesh);
        let goal = grid.square(puzzle.charges_needed() as f32);
        self.painter.rect_stroke(
            goal,
            0.0,
            Stroke::new(1.0, AMBER.gamma_multiply(0.6)),
            StrokeKind::Outside,
        );
    }

    /// During a turn it is drawn from where it was, and swings a little too far.
    pub(super) fn mass(&self, grid: &Grid, puzzle: &Puzzle) {
        let (mut mesh, whole) = (Mesh::default(), puzzle.charges());
        for (at, shape) in puzzle.board().cells() {
            let color = if ring_of(at) <= whole {
                AMBER
            } else {
                color_of(shape)
            };
            add_block(
                &mut mesh,
                grid.core + grid.offset(at),
                grid.side,
                color,
                1.0,
            );
        }
        add_block(&mut mesh, grid.core, grid.side, CREAM, 1.0);
        let beat = (self.feel.seconds() * 4.0).sin() * self.feel.motion();
        mesh.add_colored_rect(grid.square(0.04 * beat - 0.3), CORAL);
        if let Some((turn, left, ticks)) = puzzle.turning() {
            let done = 1.0 - left as f32 / ticks as f32;
            let eased = egui::lerp(
                easing::cubic_out(done)..=easing::back_out(done),
                self.feel.motion(),
            );
            let way = if turn == Turn::Clockwise { 1.0 } else { -1.0 };
            mesh.rotate(Rot2::from_angle(way * (eased - 1.0) * FRAC_PI_2), grid.core);
        }
        self.painter.with_clip_rect(grid.rect).add(mesh);
    }

    /// With its ghost, where it would stick.
    pub(super) fn falling_piece(&self, grid: &Grid, puzzle: &Puzzle) {
        let (painter, color) = (
            self.painter.with_clip_rect(grid.rect),
            color_of(puzzle.piece().shape),
        );
        let ghost = puzzle.ghost().filter(|_| puzzle.turning().is_none());
        for at in ghost.into_iter().flat_map(|ghost| ghost.cells()) {
            let cell =
                Rect::from_center_size(grid.core + grid.offset(at), Vec2::splat(grid.side - 1.0));
            let stroke = Stroke::new((grid.side / 12.0).round().max(1.0), color);
            painter.rect(
                cell,
                0.0,
                color.gamma_multiply(0.2),
                stroke,
                StrokeKind::Inside,
            );
        }
        let mut mesh = Mesh::default();
        for at in puzzle.piece().cells() {
            add_block(
                &mut mesh,
                grid.core + grid.offset(at),
                grid.side,
                color,
                1.0,
            );
        }
        painter.add(mesh);
    }

    /// A shape alone, in the middle of `rect`.
    pub(super) fn shape(&self, rect: Rect, shape: Shape, side: f32) {
        let cells = shape
            .cells()
            .map(|at| vec2(at.x as f32, at.y as f32) * side);
        let middle = Rect::from_points(&Vec::from_iter(cells.clone().map(Vec2::to_pos2))).center();
        let mut mesh = Mesh::default();
        for offset in cells {
            add_block(
                &mut mesh,
                rect.center() - middle.to_vec2() + offset,
                side,
                color_of(shape),
                1.0,
            );
        }
        self.painter.add(mesh);
    }

    /// From each square that has been completed, light runs in to the core.
    pub(super) fn shine(&self, grid: &Grid, squares: RangeInclusive<i32>, age: f32) {
        for ring in squares.filter(|_| age < 1.0) {
            let reach = ring as f32 * (1.0 - easing::cubic_in(age) * self.feel.motion());
            let stroke = Stroke::new(grid.side, CREAM.gamma_multiply(0.9 * (1.0 - age)));
            self.painter
                .rect_stroke(grid.square(reach), 0.0, stroke, StrokeKind::Inside);
        }
    }

    pub(super) fn crumbs(&self, grid: &Grid, cells: &[(Position, Shape)], age: f32) {
        let mut mesh = Mesh::default();
        for (at, shape) in cells.iter().filter(|_| age < 1.0) {
            let flown =
                vec2(at.x as f32 * 0.4 * age, 7.0 * age * age) * grid.side * self.feel.motion();
            add_block(
                &mut mesh,
                grid.core + grid.offset(*at) + flown,
                grid.side,
                color_of(*shape),
                1.0 - age,
            );
        }
        self.painter.with_clip_rect(grid.rect).add(mesh);
    }

    /// The whole squares fly to `target`, the inner ones first, and the loose cells fade.
    pub(super) fn gathering(&self, grid: &Grid, puzzle: &Puzzle, target: Pos2, age: f32) {
        let (mut mesh, whole) = (Mesh::default(), puzzle.charges());
        let cells = puzzle
            .board()
            .cells()
            .map(|(at, shape)| (at, color_of(shape)));
        for (at, color) in cells.chain([(Position::default(), CREAM)]) {
            let from = grid.core + grid.offset(at);
            if ring_of(at) > whole {
                add_block(
                    &mut mesh,
                    from,
                    grid.side,
                    color,
                    (1.0 - age * 4.0).max(0.0),
                );
                continue;
            }
            let delay = 0.2
                + 0.3 * ring_of(at) as f32 / whole as f32
                + (at.scrambled(0) % 10) as f32 / 100.0;
            let flown = easing::cubic_in(((age - delay) / 0.4).clamp(0.0, 1.0));
            let color = if ring_of(at) == 0 { CREAM } else { AMBER };
            let centre = from.lerp(target, flown * self.feel.motion());
            add_block(
                &mut mesh,
                centre,
                grid.side * (1.0 - 0.7 * flown),
                color,
                1.0 - flown * flown,
            );
        }
        self.painter.add(mesh);
    }
}
