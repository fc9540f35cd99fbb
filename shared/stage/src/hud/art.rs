//! The game's pictures on the HUD: backdrops, full-screen pictures and the frame of panels.

use dungeon_content::assets::Asset;
use dungeon_content::conditions::look;
use egui::emath::GuiRounding;
use egui::{Color32, Mesh, Rangef, Rect, Sense, Stroke, StrokeKind, pos2};

use super::canvas::Canvas;
use crate::{PictureTexture, picture_texture};

const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
/// A picture that is enlarged this much is pixel art, and its pixels are kept even.
const PIXEL_ART_SCALE: f32 = 2.0;
/// About how many units a corner of the frame takes.
const CORNER: f32 = 1.0;

impl Canvas<'_> {
    /// `None` if the game has no such picture, or it cannot be read.
    pub(super) fn picture(&self, name: &str) -> Option<PictureTexture> {
        let (_, file) = self.game.content().asset(Asset::Picture, name)?;
        picture_texture(self.ui.ctx(), file)
    }

    /// Fills the view, and loses whatever of the picture has no room.
    pub(super) fn cover_with(&self, picture: PictureTexture, opacity: f32) {
        let scale = (self.view.size() * self.ui.pixels_per_point() / picture.size).max_elem();
        let is_pixel_art = scale >= PIXEL_ART_SCALE;
        let scale = if is_pixel_art {
            (scale - 0.001).ceil()
        } else {
            scale
        };
        self.paint_picture(picture, scale, opacity);
    }

    /// Shows all of the picture, as large as fits.
    pub(super) fn show_whole(&self, picture: PictureTexture) {
        let scale = (self.view.size() * self.ui.pixels_per_point() / picture.size).min_elem();
        let is_pixel_art = scale >= PIXEL_ART_SCALE;
        let scale = if is_pixel_art {
            (scale + 0.001).floor()
        } else {
            scale
        };
        self.paint_picture(picture, scale, 1.0);
    }

    fn paint_picture(&self, picture: PictureTexture, scale: f32, opacity: f32) {
        let per_point = self.ui.pixels_per_point();
        let size = picture.size * scale / per_point;
        let corner = (self.view.center() - size / 2.0).round_to_pixels(per_point);
        let tint = Color32::WHITE.gamma_multiply(opacity);
        (self.painter).image(picture.id, Rect::from_min_size(corner, size), WHOLE, tint);
    }

    /// A frame that a click goes no further than.
    pub(super) fn panel(&self, rect: Rect) {
        let id = self.id(("panel", rect.min.x as i32, rect.min.y as i32));
        self.ui.interact(rect, id, Sense::CLICK);
        self.frame(rect);
    }

    pub(super) fn frame(&self, rect: Rect) {
        let name = self.game.content().conditions().get(&look::FRAME);
        match self.picture(&name) {
            Some(picture) => self.nine_parts(rect.expand(self.unit / 4.0), picture),
            None => self.plain_frame(rect, 0.4),
        }
    }

    /// In the panels' colours, with corners of that many units.
    pub(super) fn plain_frame(&self, rect: Rect, corners: f32) {
        let edge = Stroke::new((self.unit / 16.0).max(1.0), self.look.edge);
        let corners = self.rounding(corners);
        (self.painter).rect(rect, corners, self.look.panel, edge, StrokeKind::Inside);
    }

    fn nine_parts(&self, rect: Rect, picture: PictureTexture) {
        let per_point = self.ui.pixels_per_point();
        let (rect, third) = (rect.round_to_pixels(per_point), picture.size / 3.0);
        let scale = CORNER * self.unit * per_point / third.max_elem();
        let scale = if scale > 0.5 { scale.round() } else { scale };
        let corner = (third * scale / per_point).min(rect.size() / 2.0);
        // Each part's span on the screen and in the picture. One that is stretched keeps clear of its neighbours' pixels.
        let parts = |span: Rangef, corner: f32, side: f32| {
            let (low, high, inset) = (span.min + corner, span.max - corner, 0.01 / side);
            [
                (span.min..=low, 0.0..=1.0 / 3.0),
                (low..=high, 1.0 / 3.0 + inset..=2.0 / 3.0 - inset),
                (high..=span.max, 2.0 / 3.0..=1.0),
            ]
        };
        let mut mesh = Mesh::with_texture(picture.id);
        for (y, v) in parts(rect.y_range(), corner.y, picture.size.y) {
            for (x, u) in parts(rect.x_range(), corner.x, picture.size.x) {
                let place = Rect::from_x_y_ranges(x, y.clone());
                mesh.add_rect_with_uv(place, Rect::from_x_y_ranges(u, v.clone()), Color32::WHITE);
            }
        }
        self.painter.add(mesh);
    }
}
