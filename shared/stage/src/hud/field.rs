//! What fighting on the map shows: hearts, abilities with their cooldowns, floating_texts and lines. Also the fireflies.

use std::f32::consts::TAU;
use std::sync::Arc;

use dungeon_content::conditions::feel;
use dungeon_content::conditions::field::HEART_HP;
use dungeon_content::language::Saying;
use dungeon_content::property::map::FIREFLIES;
use dungeon_content::{Area, Decimal, Image, Position, Surface};
use dungeon_sim::{Action, ActorId};
use egui::emath::easing;
use egui::{Align, Align2, Color32, Rect, Shape, Stroke, Vec2, pos2, vec2};

use super::canvas::Canvas;
use super::look::{ADD, AMBER, CREAM, NIGHT};
use crate::Sprite;
use crate::play::{Cast, Viewport, image_of};

const HEART: [&str; 6] = [
    ".##.##.", "#######", "#######", ".#####.", "..###..", "...#...",
];
const HEARTS_IN_A_ROW: usize = 10;
const MOST_HEARTS: usize = 30;
/// With no alpha, it brightens what is behind it.
const SPARK: Color32 = Color32::from_rgba_premultiplied(210, 190, 80, 0);

impl Canvas<'_> {
    /// The leader's. The last one fills from the left.
    pub(super) fn hearts(&self) {
        let stats = self.game.stats(self.game.leader());
        let each = self.game.content().conditions().get(&HEART_HP);
        let [hp, full] = [stats.hp, stats.full_hp]
            .map(|hp| Decimal::from(hp).to_f32() / Decimal::from(each).to_f32().max(f32::EPSILON));
        let scale = (MOST_HEARTS as f32 / full).min(1.0);
        let count = (full * scale).ceil() as usize;
        let dot = (self.unit / 5.0).round().max(1.0);
        let size = vec2(
            count.min(HEARTS_IN_A_ROW) as f32 * 8.0 + 3.0,
            count.div_ceil(HEARTS_IN_A_ROW) as f32 * 7.0 + 3.0,
        ) * dot;
        let rect = Rect::from_min_size((self.view.min + vec2(0.7, 2.9) * self.unit).round(), size);
        self.painter
            .rect_filled(rect, self.rounding(0.33), self.look.panel);
        let label = self.say(Saying::HpOf, &[&stats.hp.shown(), &stats.full_hp.shown()]);
        self.announce(rect, &label);
        for heart in 0..count {
            let corner = rect.min
                + vec2(
                    (heart % HEARTS_IN_A_ROW) as f32 * 8.0 + 2.0,
                    (heart / HEARTS_IN_A_ROW) as f32 * 7.0 + 2.0,
                ) * dot;
            for (y, row) in HEART.iter().enumerate() {
                for (x, _) in row.match_indices('#') {
                    let is_filled = (x as f32) < (hp * scale - heart as f32) * row.len() as f32;
                    let color = if !is_filled {
                        self.look.cursor
                    } else if (x, y) == (1, 1) {
                        CREAM
                    } else {
                        self.look.bad
                    };
                    self.painter.rect_filled(
                        Rect::from_min_size(
                            corner + vec2(x as f32, y as f32) * dot,
                            Vec2::splat(dot),
                        ),
                        0.0,
                        color,
                    );
                }
            }
        }
    }

    /// In the bottom right corner. Each is a button too, and is shaded for as much of its cooldown as is left.
    pub(super) fn field_abilities(&mut self) {
        let unit = self.unit;
        let game = self.game;
        let abilities: Vec<_> = game
            .field_abilities()
            .zip([Action::Field1, Action::Field2])
            .collect();
        let right = if self.has_overlay { 10.5 } else { 0.7 };
        let lift = if self.has_overlay && self.view.height() > self.view.width() {
            11.0
        } else {
            2.4
        };
        for (place, (slot, action)) in abilities.into_iter().rev().enumerate() {
            let corner = self.view.right_bottom() - vec2(right + place as f32 * 3.9, lift) * unit;
            let rect = Align2::RIGHT_BOTTOM.anchor_size(corner, Vec2::splat(3.5 * unit));
            let (left, whole) = slot.cooldown;
            let response = self.button(
                rect,
                self.words.text(slot.ability.name()),
                "",
                self.controls.is_down(action),
            );
            let is_down = response.clicked() || self.controls.fingers.hold(rect, rect);
            self.controls.set_from_overlay(action, is_down);
            if !self.sprite(rect.shrink(unit / 4.0), slot.ability.frames()) {
                self.painter
                    .rect_filled(rect.shrink(unit / 2.0), 1.0, super::rows::GREY_BOX);
                self.text(
                    rect.shrink(unit / 4.0),
                    Align::Center,
                    self.words.text(slot.ability.name()),
                    self.font(0.7),
                    self.look.text,
                );
            }
            if left > 0 {
                let shaded = rect.with_min_y(
                    rect.bottom() - rect.height() * left as f32 / whole.max(left) as f32,
                );
                self.painter.with_clip_rect(shaded).rect_filled(
                    rect,
                    self.rounding(0.7),
                    NIGHT.gamma_multiply(0.75),
                );
            }
            if let Some(key) = self.control_name(action) {
                let galley = self.lay_out(key, self.bold(0.8), f32::INFINITY);
                let badge = Rect::from_center_size(
                    rect.center_bottom() + vec2(0.0, unit / 3.0),
                    galley.size() + vec2(0.7, 0.1) * unit,
                );
                self.painter
                    .rect_filled(badge, self.rounding(1.0), self.look.panel);
                self.painter.galley(
                    badge.center() - galley.size() / 2.0,
                    galley,
                    self.look.accent,
                );
            }
        }
    }

    /// Whoever has just been hit shows white, where its picture is.
    pub(super) fn flash(&mut self, actor: ActorId, image: &Arc<Image>, rect: Rect) {
        if self.feel.since_hurt(self.game, actor, &feel::FLASH) < 1.0 {
            let texture = self.textures.get(self.painter.ctx(), image);
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            // Even its darkest colours add up to white.
            for _ in 0..6 {
                self.painter.image(texture, rect, whole, ADD);
            }
        }
    }

    /// For blows on the map. One who has fallen is gone, and flashes where it stood.
    pub(super) fn flashes(&mut self, viewport: &Viewport) {
        let (game, feel) = (self.game, self.feel);
        let tile_size = game.content().tile_size(game.map().1);
        let scale = viewport.cell_side() / tile_size as f32;
        for actor in feel
            .struck()
            .map(|actor| game.view(actor))
            .filter(|own| !own.is_hidden)
        {
            if let Some(image) = image_of(game, feel, &actor) {
                let size = Sprite::of_actor(image, actor.area, tile_size, 0)
                    .rect
                    .size();
                let foot = viewport.place_of(&actor).center_bottom();
                let rect = Align2::CENTER_BOTTOM
                    .anchor_size(foot, size * scale * feel.squash(game, actor.id));
                self.flash(actor.id, image, rect);
            }
        }
    }

    /// The ability that has just gone off, stars over the stunned, and a mark over whoever has something to say.
    pub(super) fn field_marks(&self, viewport: &Viewport) {
        let cell = viewport.cell_side();
        let seconds = self.feel.seconds();
        match self.feel.cast(self.game) {
            Some((Cast::Burst { centre, range }, age)) => {
                let centre = viewport.window_from_cells(centre);
                let radius = (range + 0.5) * cell * easing::cubic_out(age * 0.8 + 0.2);
                self.painter.circle(
                    centre,
                    radius,
                    SPARK.gamma_multiply(0.3 * (1.0 - age)),
                    Stroke::new(cell / 7.0 * (1.0 - age), CREAM),
                );
            }
            Some((Cast::Line { end }, age)) => {
                let from = viewport
                    .place_of(&self.game.view(self.game.leader()))
                    .center();
                let to = viewport.window_from_cells(end);
                let tip = from.lerp(to, (age * 5.0).min(2.0 - age * 2.0).min(1.0));
                self.painter.line_segment(
                    [from, tip],
                    Stroke::new(cell / 5.0, SPARK.gamma_multiply(0.35)),
                );
                self.painter
                    .line_segment([from, tip], Stroke::new(cell / 16.0, CREAM));
                self.painter.circle_filled(tip, cell / 7.0, CREAM);
            }
            None => {}
        }
        for actor in self
            .game
            .actors_in_view()
            .filter(|actor| actor.is_stunned && !actor.is_hidden)
        {
            for star in 0..3 {
                let at = viewport.place_of(&actor).center_top()
                    + Vec2::angled(seconds * 6.0 + star as f32 * TAU / 3.0)
                        * vec2(0.35, 0.1)
                        * cell;
                self.painter.rect_filled(
                    Rect::from_center_size(at, Vec2::splat(cell / 8.0)),
                    0.0,
                    AMBER,
                );
            }
        }
        if let Some(actor) = self
            .game
            .prompt()
            .map(|actor| self.game.view(actor))
            .filter(|actor| !actor.is_hidden)
        {
            let tip = self.above(viewport, &actor)
                - vec2(
                    0.0,
                    (1.0 + (seconds * 5.0).sin() * self.feel.motion()) * cell / 16.0,
                );
            let corners = vec![
                tip,
                tip + vec2(-0.16, -0.2) * cell,
                tip + vec2(0.16, -0.2) * cell,
            ];
            self.painter.add(Shape::convex_polygon(
                corners,
                CREAM,
                Stroke::new(cell / 24.0, NIGHT),
            ));
        }
    }

    /// The middle of the top of an actor's picture, which may be taller than its cells.
    pub(super) fn above(
        &self,
        viewport: &Viewport,
        actor: &dungeon_sim::ActorView<'_>,
    ) -> egui::Pos2 {
        let content = self.game.content();
        let place = viewport.place_of(actor);
        let pixels = actor
            .animation
            .frame(0)
            .and_then(|frame| content.image(frame))
            .map_or(0, |image| image.size().height);
        let height =
            pixels as f32 / content.tile_size(self.game.map().1) as f32 * viewport.cell_side();
        place.center_bottom() - vec2(0.0, height.max(place.height()))
    }

    /// Each belongs to a cell and drifts round it, so they stay put as the camera moves.
    pub(super) fn fireflies(&self, viewport: &Viewport) {
        let density = self.game.map().1.properties.get(&FIREFLIES) as u64;
        let drift = Position::new(2, 2);
        let seen = Area::between(
            viewport.cell_at(self.view.min) - drift,
            viewport.cell_at(self.view.max) + drift,
        );
        let cells = seen
            .intersection(self.game.map().1.size().area())
            .positions();
        for at in cells
            .take_while(|_| density > 0)
            .filter(|at| at.scrambled(0) % 100 < density)
        {
            let phase = (at.scrambled(1) % 1000) as f32;
            let time = self.feel.seconds();
            let offset = vec2(
                (time * 0.43 + phase).sin() + 0.4 * (time * 1.1 + phase * 3.0).sin(),
                (time * 0.31 + phase * 2.0).cos(),
            );
            let centre = viewport.window_from_cells(pos2(at.x as f32, at.y as f32) + offset);
            let glow = (time * 1.3 + phase).sin() * 0.5 + 0.5;
            self.painter.circle_filled(
                centre,
                viewport.cell_side() / 7.0,
                SPARK.gamma_multiply(0.12 * glow),
            );
            self.painter.rect_filled(
                Rect::from_center_size(centre, Vec2::splat(viewport.cell_side() / 14.0)),
                0.0,
                SPARK.gamma_multiply(glow),
            );
        }
    }
}
