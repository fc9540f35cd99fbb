//! The strokes that the HUD is drawn with. Everything is sized from the view's short side.

use dungeon_content::conditions::{animation, feel};
use dungeon_content::language::Wording;
use dungeon_content::property::Key;
use dungeon_content::{Amount, Animation, Decimal};
use dungeon_sim::{ActorId, Game};
use egui::emath::easing;
use egui::{
    Align2, Color32, Id, Painter, Rangef, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2,
};

use super::look::Look;
use super::look::NIGHT;
use super::{Presentation, Shown};
use crate::input::Controls;
use crate::play::Feel;
use crate::{Profile, Textures, paint_image};

/// How many units the view's short side has.
const UNITS: f32 = 32.0;

pub(super) struct Canvas<'a> {
    pub(super) ui: &'a Ui,
    pub(super) painter: Painter,
    pub(super) view: Rect,
    /// What panels and cards may cover: the view without the HUD's items, the hints, and in portrait the Overlay.
    pub(super) room: Rect,
    /// The height of ordinary text.
    pub(super) unit: f32,
    pub(super) has_overlay: bool,
    pub(super) game: &'a Game,
    pub(super) feel: &'a Feel,
    pub(super) profile: &'a Profile,
    pub(super) presentation: &'a Presentation,
    pub(super) look: Look,
    pub(super) words: &'a Wording,
    /// The span in which left and right change places just now.
    pub(super) mirror: Option<Rangef>,
    pub(super) controls: &'a mut Controls,
    pub(super) textures: &'a mut Textures,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        ui: &'a Ui,
        shown: Shown<'a>,
        controls: &'a mut Controls,
        textures: &'a mut Textures,
        has_overlay: bool,
    ) -> Self {
        let Shown {
            game,
            feel,
            profile,
            presentation,
            viewport,
        } = shown;
        let view = viewport.rect;
        let unit = (viewport.rect.size().min_elem() / UNITS).max(6.0);
        let mut room = Rect::from_min_max(
            view.min + vec2(0.7, 3.0) * unit,
            view.max - vec2(0.7, 2.2) * unit,
        );
        if has_overlay && view.height() > view.width() {
            room.max.y -= 10.0 * unit;
        } else if has_overlay {
            room = room.shrink2(vec2(
                ((room.width() - 30.0 * unit) / 2.0).clamp(0.0, 10.0 * unit),
                0.0,
            ));
        }
        Self {
            ui,
            painter: ui.painter_at(view),
            view,
            room,
            unit,
            has_overlay,
            game,
            feel,
            profile,
            presentation,
            look: presentation.look,
            words: &presentation.words,
            mirror: None,
            controls,
            textures,
        }
    }

    /// Several stages may be in one window.
    pub(super) fn id(&self, salt: impl std::hash::Hash + std::fmt::Debug) -> Id {
        self.ui.make_persistent_id(salt)
    }

    /// Whether the game has that part of the HUD switched on.
    pub(super) fn shows(&self, switch: &Key<bool>) -> bool {
        self.game.content().conditions().get(switch)
    }

    /// The radius of a corner that usually has this many units.
    pub(super) fn rounding(&self, units: f32) -> f32 {
        units * self.unit * self.look.roundness
    }

    /// `draw` lays `rect` out from the left. In a language that is read from the right, its texts, sprites, bars and
    /// controls come out the other way round.
    pub(super) fn in_reading_order<T>(
        &mut self,
        rect: Rect,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mirror = self.words.is_right_to_left().then(|| rect.x_range());
        let outer = std::mem::replace(&mut self.mirror, mirror);
        let drawn = draw(self);
        self.mirror = outer;
        drawn
    }

    /// Where [`Self::in_reading_order`] puts it.
    pub(super) fn placed(&self, rect: Rect) -> Rect {
        let shift = |span: Rangef| 2.0 * (span.center() - rect.center().x);
        rect.translate(vec2(self.mirror.map_or(0.0, shift), 0.0))
    }

    /// A rectangle of this many units in the middle of the room, or as much of it as fits.
    pub(super) fn centred(&self, units: Vec2) -> Rect {
        Rect::from_center_size(
            self.room.center(),
            (units * self.unit).min(self.room.size()),
        )
    }

    pub(super) fn veil(&self, opacity: f32) {
        self.painter
            .rect_filled(self.view, 0.0, NIGHT.gamma_multiply(opacity));
    }

    pub(super) fn control(&self, rect: Rect, id: Id, label: &str) -> Response {
        let response = (self.ui).interact(self.placed(rect), self.id(id), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
        response
    }

    /// The ground of a portrait or a key.
    pub(super) fn well(&self, rect: Rect) {
        (self.painter).rect_filled(self.placed(rect), self.rounding(0.3), self.look.cursor);
    }

    /// Says whether the animation had a frame to show.
    pub(super) fn sprite(&mut self, rect: Rect, animation: &Animation) -> bool {
        let image = animation
            .frame(self.feel.frame(self.game, &animation::IDLE_RATE))
            .and_then(|frame| self.game.content().image(frame));
        let rect = self.placed(rect);
        image
            .map(|image| paint_image(&self.painter, self.textures, image, rect))
            .is_some()
    }

    pub(super) fn health_bar(&self, rect: Rect, actor: ActorId) {
        let stats = self.game.stats(actor);
        let share = share(stats.hp, stats.full_hp);
        self.bar(
            rect,
            share,
            if share > 0.3 {
                self.look.good
            } else {
                self.look.bad
            },
        );
    }

    pub(super) fn bar(&self, rect: Rect, share: f32, color: Color32) {
        let corners = rect.height() / 2.0 * self.look.roundness;
        let filled = rect.with_max_x(rect.left() + rect.width() * share);
        (self.painter).rect_filled(self.placed(rect), corners, self.look.cursor);
        (self.painter).rect_filled(self.placed(filled), corners, color);
    }

    /// Tells a screen reader what has been drawn there.
    pub(super) fn announce(&self, rect: Rect, text: &str) {
        self.ui
            .interact(
                self.placed(rect),
                self.id(("told", text, rect.min.x as i32, rect.min.y as i32)),
                Sense::hover(),
            )
            .widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    }

    /// Floating text and sparks, over the actors that have a place.
    pub(super) fn floating_texts(&self, place_of: impl Fn(ActorId) -> Option<Rect>) {
        let sparks = self.game.content().conditions().get(&feel::PARTICLES);
        for (index, burst) in self.feel.floating_texts.iter().enumerate() {
            let Some(place) = place_of(burst.actor) else {
                continue;
            };
            let age = self.feel.progress(self.game, burst.since, &feel::TEXT_TIME);
            let flown = easing::cubic_out(age);
            let opacity = ((1.0 - age) * 3.0).min(1.0);
            for spark in 0..sparks {
                let way = Vec2::angled(spark as f32 * 2.4 + burst.since as f32)
                    * (1.5 + (spark % 3) as f32 * 0.7);
                let at = place.center() + (way * flown + vec2(0.0, 1.5 * age * age)) * self.unit;
                self.painter.rect_filled(
                    Rect::from_center_size(at, Vec2::splat(self.unit * 0.35 * (1.0 - age))),
                    0.0,
                    burst.color,
                );
            }
            let later = self.feel.floating_texts[index + 1..]
                .iter()
                .filter(|other| other.actor == burst.actor && !other.text.is_empty())
                .count();
            let at = place.center_top()
                - vec2(0.0, (flown * 1.2 + later as f32 * 1.4 - 0.8) * self.unit);
            let galley = self.lay_out(&burst.text, self.bold(1.5), f32::INFINITY);
            let corner = Align2::CENTER_BOTTOM.anchor_size(at, galley.size()).min;
            self.outlined(corner, &galley, burst.color, opacity);
        }
    }
}

/// From 0 to 1.
pub(super) fn share(part: Amount, whole: Amount) -> f32 {
    (Decimal::from(part).to_f32() / Decimal::from(whole).to_f32().max(f32::EPSILON)).min(1.0)
}

/// Cuts a strip off the top of `rect`.
pub(super) fn take_top(rect: &mut Rect, height: f32) -> Rect {
    let strip = rect.with_max_y(rect.top() + height);
    rect.min.y = strip.bottom();
    strip
}

pub(super) fn take_bottom(rect: &mut Rect, height: f32) -> Rect {
    let strip = rect.with_min_y(rect.bottom() - height);
    rect.max.y = strip.top();
    strip
}

pub(super) fn take_left(rect: &mut Rect, width: f32) -> Rect {
    let strip = rect.with_max_x(rect.left() + width);
    rect.min.x = strip.right();
    strip
}
