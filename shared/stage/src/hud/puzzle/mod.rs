//! The twisting puzzle: its panel, its gauges, and what lingers of its last moves. The rules have decided everything
//! before any of it is shown.

mod board;

use std::sync::Arc;

use dungeon_content::Position;
use dungeon_content::conditions::hud::MESSAGE_TIME;
use dungeon_content::conditions::puzzle::{BURST_TIME, HARVEST_TIME};
use dungeon_content::language::Saying;
use dungeon_sim::Event;
use dungeon_sim::puzzle::{Puzzle, PuzzleEvent, Shape};
use egui::{Align, Color32, Rect, Stroke, StrokeKind, Vec2, vec2};

use super::canvas::{Canvas, take_left, take_top};
use crate::play::Feel;
use board::Grid;

/// In units: the width of the gauges beside the board, and their height above it.
const GAUGES: Vec2 = vec2(9.0, 6.4);

pub(super) const VEIL: f32 = 0.6;
/// The share of the Harvest Time for which the panel stays whole.
const STAY: f32 = 0.35;

/// Each has the tick at which it began.
#[derive(Default)]
pub(super) struct Afterglow {
    /// The squares that were last completed.
    charged: Option<(std::ops::RangeInclusive<i32>, u64)>,
    crumbled: Option<(Vec<(Position, Shape)>, u64)>,
    missed: Option<u64>,
    won: Option<(Arc<Puzzle>, u64)>,
}

impl Afterglow {
    pub(super) fn tick(&mut self, feel: &Feel, events: &[Event]) {
        for event in events {
            match event {
                Event::Puzzle(PuzzleEvent::Opened) | Event::Restarted => *self = Self::default(),
                Event::Puzzle(PuzzleEvent::Charged { before, now }) => {
                    self.charged = Some((before + 1..=*now, feel.now))
                }
                Event::Puzzle(PuzzleEvent::Crumbled(cells)) => {
                    self.crumbled = Some((cells.clone(), feel.now))
                }
                Event::Puzzle(PuzzleEvent::Missed) => self.missed = Some(feel.now),
                Event::Puzzle(PuzzleEvent::Stuck) => self.missed = None,
                Event::Puzzle(PuzzleEvent::Won(puzzle)) => {
                    self.won = Some((puzzle.clone(), feel.now))
                }
                _ => {}
            }
        }
    }
}

impl Canvas<'_> {
    pub(super) fn puzzle(&mut self, puzzle: &Puzzle, afterglow: &Afterglow, entrance: f32) {
        self.veil(VEIL);
        self.painter.set_opacity((entrance * 2.0).min(1.0));
        let grid = self.puzzle_panel(puzzle, afterglow);
        self.mass(&grid, puzzle);
        self.falling_piece(&grid, puzzle);
        self.last_moves(&grid, afterglow);
        self.painter.set_opacity(1.0);
    }

    /// The panel that has just been won stays for a moment, over a game that has gone on. Then it fades, and the mass
    /// flies to the leader.
    pub(super) fn harvest(&mut self, afterglow: &Afterglow, leader: Rect) {
        let Some((puzzle, since)) = &afterglow.won else {
            return;
        };
        let age = self.feel.progress(self.game, *since, &HARVEST_TIME);
        let flight = ((age - STAY) / (1.0 - STAY)).max(0.0);
        let opacity = (1.0 - flight * 3.0).max(0.0);
        if opacity > 0.0 {
            self.veil(VEIL * opacity);
            self.painter.set_opacity(opacity);
            self.puzzle_panel(puzzle, afterglow);
            self.painter.set_opacity(1.0);
        }
        if age < 1.0 {
            let (.., grid) = self.puzzle_places(puzzle);
            self.gathering(&grid, puzzle, leader.center(), flight);
            self.last_moves(&grid, afterglow);
        }
    }

    /// All but the cells. Gives where those go.
    fn puzzle_panel(&self, puzzle: &Puzzle, afterglow: &Afterglow) -> Grid {
        let (panel, gauges, grid) = self.puzzle_places(puzzle);
        let is_recent = |since| self.feel.progress(self.game, since, &MESSAGE_TIME) < 1.0;
        let notice = match afterglow.missed.is_some_and(is_recent) {
            true => (Saying::Missed, self.look.bad),
            false => (Saying::PuzzleGoal, self.look.text),
        };
        // One that has been won takes no clicks.
        if puzzle.is_won() {
            self.frame(panel)
        } else {
            self.panel(panel)
        }
        self.gauges(gauges, puzzle, grid.side, notice);
        self.ground(&grid, puzzle);
        grid
    }

    fn last_moves(&self, grid: &Grid, afterglow: &Afterglow) {
        let age = |since: &u64| self.feel.progress(self.game, *since, &BURST_TIME);
        if let Some((squares, since)) = &afterglow.charged {
            self.shine(grid, squares.clone(), age(since));
        }
        if let Some((cells, since)) = &afterglow.crumbled {
            self.crumbs(grid, cells, age(since));
        }
    }

    /// The panel, the gauges in it, and the board. The gauges stand beside the board, unless it is larger under them.
    fn puzzle_places(&self, puzzle: &Puzzle) -> (Rect, Rect, Grid) {
        let (unit, cells) = (self.unit, Grid::cells(puzzle));
        let inside = self.room.size() - Vec2::splat(1.6 * unit);
        let [beside, above] =
            [vec2(GAUGES.x + 0.8, 0.0), vec2(0.0, GAUGES.y)].map(|own| own * unit);
        let side_with = |gauges: Vec2| ((inside - gauges) / cells).min_elem().floor().max(2.0);
        let is_beside = side_with(beside) >= side_with(above);
        let extra = if is_beside { beside } else { above };
        let side = side_with(extra);
        let mut rest = Rect::from_center_size(self.room.center(), cells * side + extra);
        let panel = rest.expand(0.8 * unit);
        let gauges = match is_beside {
            true => {
                take_left(&mut rest, beside.x).with_max_x(panel.left() + (GAUGES.x + 0.8) * unit)
            }
            false => take_top(&mut rest, above.y),
        };
        (panel, gauges, Grid::new(rest, side, puzzle))
    }

    /// The goal, and under it the charges, the next piece and the balance, in a column or in a row.
    fn gauges(
        &self,
        mut rect: Rect,
        puzzle: &Puzzle,
        side: f32,
        (notice, color): (Saying, Color32),
    ) {
        let (unit, is_column) = (self.unit, rect.height() > rect.width());
        let goal = take_top(&mut rect, if is_column { 5.0 } else { 1.8 } * unit);
        self.label(goal, Align::Center, self.word(notice), 1.0, color);
        let size = rect.size() / 3.0;
        let mut gauge = |name| {
            let mut place = match is_column {
                true => take_top(&mut rect, size.y.min(6.0 * unit)),
                false => take_left(&mut rect, size.x),
            };
            let heading = take_top(&mut place, 1.5 * unit);
            self.text(
                heading,
                Align::Center,
                self.word(name),
                self.font(0.85),
                self.look.quiet,
            );
            let face = place.with_max_y(place.top() + 2.8 * unit);
            face.shrink2(vec2(0.3 * unit, 0.0))
        };
        let places = [Saying::Charges, Saying::NextPiece, Saying::Balance].map(&mut gauge);
        self.charges(places[0], puzzle);
        self.shape(places[1], puzzle.next_shape(), side.min(1.3 * unit));
        self.balance(places[2], puzzle);
    }

    fn charges(&self, rect: Rect, puzzle: &Puzzle) {
        let (has, needs) = (puzzle.charges(), puzzle.charges_needed());
        self.announce(
            rect,
            &format!("{} {has}/{needs}", self.word(Saying::Charges)),
        );
        let pitch = (rect.width() / needs as f32).min(1.8 * self.unit);
        for charge in 0..needs {
            let centre =
                rect.center() + vec2((charge as f32 - (needs - 1) as f32 / 2.0) * pitch, 0.0);
            let fill = if charge < has {
                self.look.accent
            } else {
                self.look.cursor
            };
            self.painter.rect(
                Rect::from_center_size(centre, Vec2::splat(0.72 * pitch)),
                self.rounding(0.2),
                fill,
                Stroke::new((self.unit / 12.0).max(1.0), self.look.accent),
                StrokeKind::Inside,
            );
        }
    }

    /// The bar fills from its middle, and the mass turns when it reaches an end.
    fn balance(&self, rect: Rect, puzzle: &Puzzle) {
        let bar = Rect::from_center_size(rect.center(), vec2(rect.width() * 0.85, 0.6 * self.unit));
        let lean = (puzzle.board().lean() as f32 / puzzle.tipping() as f32).clamp(-1.0, 1.0);
        let tip = bar.center_bottom() + vec2(lean * bar.width() / 2.0, 0.0);
        let color = self.look.good.lerp_to_gamma(self.look.bad, lean.abs());
        self.painter
            .rect_filled(bar, self.rounding(0.3), self.look.cursor);
        self.painter.rect_filled(
            Rect::from_two_pos(bar.center_top(), tip),
            self.rounding(0.3),
            color,
        );
        let stroke = Stroke::new((self.unit / 10.0).max(1.0), self.look.text);
        self.painter.vline(
            bar.center().x,
            bar.y_range().expand(0.3 * self.unit),
            stroke,
        );
    }
}
