//! Text on the HUD, in the game's font and in any script.

use std::borrow::Cow;
use std::f32::consts::FRAC_PI_4;
use std::fmt::Display;
use std::sync::Arc;

use dungeon_content::expression::Markup;
use dungeon_content::language::Saying;
use dungeon_sim::ActorId;
use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Galley, Pos2, Rect, Vec2, vec2};

use super::canvas::Canvas;
use super::look::NIGHT;
use crate::profile::Scale;

/// A text that is too long for its place is tried at these shares of its size, before it is cut short.
const SMALLER: [f32; 2] = [0.86, 0.72];
/// The least size of text that is meant to be read, in units.
const SMALL_TEXT: f32 = 0.75;
/// The height of a row, in sizes of its font.
const ROW_PITCH: f32 = 1.36;

impl<'a> Canvas<'a> {
    pub(super) fn font(&self, units: f32) -> FontId {
        self.font_beside_body(units, false)
    }

    pub(super) fn bold(&self, units: f32) -> FontId {
        self.font_beside_body(units, true)
    }

    /// A pixel font has no size between its first and twice that, and small text at half the body's cannot be read.
    fn font_beside_body(&self, units: f32, is_bold: bool) -> FontId {
        let [own, body] = [units, 1.0].map(|units| self.nearest_font(self.unit * units, is_bold));
        match units >= SMALL_TEXT && own.size <= body.size / 2.0 {
            true => body,
            false => own,
        }
    }

    fn nearest_font(&self, size: f32, is_bold: bool) -> FontId {
        (self.presentation.typeface).font(size, is_bold, self.ui.pixels_per_point())
    }

    pub(super) fn text_size(&self) -> f32 {
        self.profile.settings.factor(Scale::TextSize)
    }

    pub(super) fn word(&self, saying: Saying) -> &'a str {
        self.words.word(saying)
    }

    pub(super) fn say(&self, saying: Saying, values: &[&dyn Display]) -> String {
        self.words.say(saying, values)
    }

    pub(super) fn name_of(&self, actor: ActorId) -> &'a str {
        self.words.text(self.game.view(actor).display_name)
    }

    /// A line that a rule has given, in the player's language.
    pub(super) fn line(&self, text: &str) -> String {
        self.game.translate(text, self.words)
    }

    /// A text without its tags, which only the dialogue box shows.
    pub(super) fn plain<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !text.contains('[') {
            return text.into();
        }
        let markup = Markup::read(text, self.game.content().format());
        markup.text(0..markup.letters.len()).into()
    }

    /// It takes the colour that it is painted with.
    pub(super) fn lay_out(&self, text: &str, font: FontId, width: f32) -> Arc<Galley> {
        let text = self.plain(text).into_owned();
        let job = LayoutJob::simple(text, font, Color32::PLACEHOLDER, width);
        crate::lay_out(self.ui.ctx(), job)
    }

    pub(super) fn width_of(&self, text: &str, font: FontId) -> f32 {
        self.lay_out(text, font, f32::INFINITY).size().x
    }

    /// In as many rows as `room` has height for.
    pub(super) fn fitted(&self, text: &str, font: FontId, room: Vec2, align: Align) -> Arc<Galley> {
        let lay_out = |size: f32| {
            let font = FontId::new(size, font.family.clone());
            let text = self.plain(text).into_owned();
            let mut job = LayoutJob::simple(text, font, Color32::PLACEHOLDER, room.x.max(0.0));
            job.wrap.max_rows = ((room.y / (size * ROW_PITCH)) as usize).max(1);
            job.wrap.break_anywhere = job.wrap.max_rows == 1;
            job.halign = if align == Align::Center {
                align
            } else {
                Align::Min
            };
            crate::lay_out(self.ui.ctx(), job)
        };
        let mut galley = lay_out(font.size);
        for share in SMALLER {
            if galley.elided {
                galley = lay_out(self.nearest_font(share * font.size, false).size);
            }
        }
        galley
    }

    /// Text in the middle of `rect`'s height. Gives where it went.
    pub(super) fn text(
        &self,
        rect: Rect,
        align: Align,
        text: &str,
        font: FontId,
        color: Color32,
    ) -> Rect {
        let galley = self.fitted(text, font, rect.size(), align);
        let place = Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
        let corner = self.placed(place).min - galley.rect.min.to_vec2();
        self.painter.galley(corner, galley, color);
        place
    }

    /// Like [`Self::text`], and a screen reader is told of it.
    pub(super) fn label(
        &self,
        rect: Rect,
        align: Align,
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

    /// Text with a dark outline, which reads over any picture.
    pub(super) fn outlined(
        &self,
        corner: Pos2,
        galley: &Arc<Galley>,
        color: Color32,
        opacity: f32,
    ) {
        let size = (galley.job.sections.first()).map_or(0.0, |own| own.format.font_id.size);
        let reach = (size / 14.0).round().max(1.0);
        let outline = (0..8).map(|step| (Vec2::angled(step as f32 * FRAC_PI_4).round(), NIGHT));
        for (way, color) in outline.chain([(Vec2::ZERO, color)]) {
            let at = corner - galley.rect.min.to_vec2() + way * reach;
            (self.painter).galley(at, galley.clone(), color.gamma_multiply(opacity));
        }
    }

    /// Text on a small panel of its own, which is given back.
    pub(super) fn plate(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) -> Rect {
        self.plate_of_size(at, anchor, text, 1.0, color)
    }

    /// A plate in the player's size of text.
    pub(super) fn message(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) -> Rect {
        self.plate_of_size(at, anchor, text, self.text_size(), color)
    }

    fn plate_of_size(
        &self,
        at: Pos2,
        anchor: Align2,
        text: &str,
        units: f32,
        color: Color32,
    ) -> Rect {
        let width = self.view.width() - 4.0 * self.unit;
        let galley = self.lay_out(text, self.font(units), width);
        let size = galley.size().max(vec2(0.0, ROW_PITCH * units * self.unit));
        let rect = anchor.anchor_size(at, size + vec2(1.4, 0.5) * self.unit);
        self.plain_frame(rect, 0.33);
        self.announce(rect, galley.text());
        (self.painter).galley(rect.center() - galley.size() / 2.0, galley, color);
        rect
    }
}
