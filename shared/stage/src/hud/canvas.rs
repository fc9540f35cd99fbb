//! The colours and the strokes that the HUD is drawn with. Everything is sized from the view's short side.

use dungeon_content::conditions::{animation, feel};
use dungeon_content::expression::Markup;
use dungeon_content::{Amount, Animation, Decimal};
use dungeon_sim::{ActorId, Game};
use egui::emath::easing;
use egui::{
    Align2, Color32, FontId, Id, Painter, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind,
    Ui, Vec2, WidgetInfo, vec2,
};

use super::Shown;
use crate::input::Controls;
use crate::play::Feel;
use crate::{Profile, Textures, bold, paint_image};

pub(crate) const NIGHT: Color32 = Color32::from_rgb(0x0E, 0x0C, 0x1A);
pub(super) const PANEL: Color32 = Color32::from_rgba_premultiplied(0x17, 0x16, 0x2B, 0xF8);
pub(super) const RAISED: Color32 = Color32::from_rgb(0x2C, 0x2D, 0x4E);
pub(super) const RIM: Color32 = Color32::from_rgb(0x4A, 0x52, 0x7A);
pub(super) const CREAM: Color32 = Color32::from_rgb(0xF2, 0xEC, 0xD8);
pub(super) const QUIET: Color32 = Color32::from_rgb(0xA4, 0xAC, 0xC8);
pub(super) const DIM: Color32 = Color32::from_rgb(0x6C, 0x72, 0x96);
pub(crate) const AMBER: Color32 = Color32::from_rgb(0xFF, 0xC4, 0x5E);
pub(crate) const CORAL: Color32 = Color32::from_rgb(0xFF, 0x6F, 0x61);
pub(crate) const GREEN: Color32 = Color32::from_rgb(0x7E, 0xD9, 0x8B);
pub(crate) const SKY: Color32 = Color32::from_rgb(0x7F, 0xC4, 0xFF);
pub(crate) const VIOLET: Color32 = Color32::from_rgb(0xC9, 0x9B, 0xFF);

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
            controls,
            textures,
        }
    }

    pub(super) fn font(&self, units: f32) -> FontId {
        FontId::proportional((self.unit * units).round())
    }

    pub(super) fn bold(&self, units: f32) -> FontId {
        bold((self.unit * units).round())
    }

    /// A text without its tags, which only the dialogue box shows.
    pub(super) fn plain(&self, text: &str) -> String {
        let markup = Markup::read(text, self.game.content().format());
        markup.text(0..markup.letters.len())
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

    /// A click on it goes no further.
    pub(super) fn panel(&self, rect: Rect) {
        self.ui.interact(
            rect,
            Id::unique(("panel", rect.min.x as i32, rect.min.y as i32)),
            Sense::CLICK,
        );
        self.frame(rect);
    }

    pub(super) fn frame(&self, rect: Rect) {
        self.painter.rect(
            rect,
            self.unit / 2.5,
            PANEL,
            Stroke::new((self.unit / 16.0).max(1.0), RIM),
            StrokeKind::Inside,
        );
    }

    pub(super) fn control(&self, rect: Rect, id: Id, label: &str) -> Response {
        let response = self.ui.interact(rect, id, Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
        response
    }

    /// Text in the middle of `rect`'s height, cut short where it has no more room. Gives where it went.
    pub(super) fn text(
        &self,
        rect: Rect,
        align: egui::Align,
        text: &str,
        font: FontId,
        color: Color32,
    ) -> Rect {
        let max_rows = ((rect.height() / (font.size * 1.36)) as usize).max(1);
        let mut job =
            egui::text::LayoutJob::simple(self.plain(text), font, color, rect.width().max(0.0));
        job.wrap.max_rows = max_rows;
        job.wrap.break_anywhere = max_rows == 1;
        let galley = self.painter.layout_job(job);
        let place =
            Align2([align, egui::Align::Center]).align_size_within_rect(galley.size(), rect);
        self.painter.galley(place.min, galley, color);
        place
    }

    /// Text on a small panel of its own, which is given back.
    pub(super) fn plate(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) -> Rect {
        self.plate_of_size(at, anchor, text, 1.0, color)
    }

    /// A plate in the player's size of text.
    pub(super) fn message(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) -> Rect {
        self.plate_of_size(at, anchor, text, self.text_size(), color)
    }

    pub(super) fn text_size(&self) -> f32 {
        self.profile
            .settings
            .factor(crate::profile::Scale::TextSize)
    }

    fn plate_of_size(
        &self,
        at: Pos2,
        anchor: Align2,
        text: &str,
        units: f32,
        color: Color32,
    ) -> Rect {
        let text = &self.plain(text);
        let padding = vec2(0.7, 0.25) * self.unit;
        let galley = self.painter.layout(
            text.to_owned(),
            self.font(units),
            color,
            self.view.width() - 4.0 * self.unit,
        );
        let rect = anchor.anchor_size(at, galley.size() + 2.0 * padding);
        self.painter.rect(
            rect,
            self.unit / 3.0,
            PANEL,
            Stroke::new(1.0, RIM),
            StrokeKind::Inside,
        );
        self.painter.galley(rect.min + padding, galley, color);
        self.ui
            .interact(rect, Id::unique(("plate", text)), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
        rect
    }

    /// Says whether the animation had a frame to show.
    pub(super) fn sprite(&mut self, rect: Rect, animation: &Animation) -> bool {
        let image = animation
            .frame(self.feel.frame(self.game, &animation::IDLE_RATE))
            .and_then(|frame| self.game.content().image(frame));
        image
            .map(|image| paint_image(&self.painter, self.textures, image, rect))
            .is_some()
    }

    pub(super) fn health_bar(&self, rect: Rect, actor: ActorId) {
        let stats = self.game.stats(actor);
        let share = share(stats.hp, stats.full_hp);
        self.bar(rect, share, if share > 0.3 { GREEN } else { CORAL });
    }

    pub(super) fn bar(&self, rect: Rect, share: f32, color: Color32) {
        self.painter.rect_filled(rect, rect.height() / 2.0, RAISED);
        self.painter.rect_filled(
            rect.with_max_x(rect.left() + rect.width() * share),
            rect.height() / 2.0,
            color,
        );
    }

    /// Tells a screen reader what has been drawn there.
    pub(super) fn announce(&self, rect: Rect, text: &str) {
        self.ui
            .interact(
                rect,
                Id::unique(("told", text, rect.min.x as i32, rect.min.y as i32)),
                Sense::hover(),
            )
            .widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    }

    /// Like [`Self::text`], and a screen reader is told of it.
    pub(super) fn label(
        &self,
        rect: Rect,
        align: egui::Align,
        text: &str,
        units: f32,
        color: Color32,
    ) -> Rect {
        let place = self.text(rect, align, text, self.font(units), color);
        if !text.is_empty() {
            self.announce(place, text);
        }
        place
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
            let outline = (0..8).map(|step| {
                (
                    Vec2::angled(step as f32 * std::f32::consts::FRAC_PI_4) * self.unit / 10.0,
                    NIGHT,
                )
            });
            for (offset, color) in outline.chain([(Vec2::ZERO, burst.color)]) {
                self.painter.text(
                    at + offset,
                    Align2::CENTER_BOTTOM,
                    &burst.text,
                    self.bold(1.5),
                    color.gamma_multiply(opacity),
                );
            }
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
