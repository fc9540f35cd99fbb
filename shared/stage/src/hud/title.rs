//! The title card, and the credits.

use dungeon_content::conditions::{hud, look};
use dungeon_content::language::Saying;
use dungeon_content::property::game;
use dungeon_sim::{Menu, TICKS_PER_SECOND};
use egui::{Align, Align2, Rect, vec2};

use super::canvas::{Canvas, take_bottom, take_left, take_top};

/// These are in units.
const MENU_WIDTH: f32 = 12.0;
const ROW: f32 = 1.7;
const MOST_MEMBERS: usize = 4;

impl Canvas<'_> {
    fn title_picture(&self) -> Option<crate::PictureTexture> {
        self.picture(&self.game.content().settings().get(&game::TITLE_PICTURE))
    }

    /// It stays behind the cards that the title opens.
    pub(super) fn title_backdrop(&self) {
        match self.title_picture() {
            Some(picture) => {
                self.veil(1.0);
                self.cover_with(picture, 1.0);
            }
            None => self.veil(0.62),
        }
    }

    /// `entrance` runs from 0 to 1.
    pub(super) fn title(&mut self, menu: &Menu, entrance: f32) {
        let (content, unit) = (self.game.content(), self.unit);
        self.painter.set_opacity((entrance * 2.0).min(1.0));
        let mut rest = self.centred(vec2(52.0, 52.0));
        rest.max.y -= 0.8 * unit;
        let height = (menu.rows.len() as f32 * ROW + 1.0) * unit;
        let side = match content.conditions().get(&look::TITLE_MENU).as_str() {
            _ if self.view.height() > self.view.width() => Align2::CENTER_CENTER,
            "left" => Align2::LEFT_CENTER,
            "right" => Align2::RIGHT_CENTER,
            _ => Align2::CENTER_CENTER,
        };
        let list = side.align_size_within_rect(
            vec2(MENU_WIDTH * unit, height),
            take_bottom(&mut rest, height),
        );
        if self.title_picture().is_none() {
            let party = self.game.party();
            let mut line = take_bottom(&mut rest, 4.6 * unit);
            line.min.x = line.center().x - party.len().min(MOST_MEMBERS) as f32 * 2.2 * unit;
            for member in party.iter().take(MOST_MEMBERS) {
                self.sprite(take_left(&mut line, 4.4 * unit), self.portrait(*member));
            }
        }
        if self.shows(&look::SHOW_TITLE) {
            let room = rest.with_max_y(rest.bottom().min(rest.top() + 0.27 * self.room.height()));
            let title = content.title();
            let title = self.words.text(&title);
            let galley = self.fitted(title, self.bold(3.2), room.size(), Align::Center);
            let place = Rect::from_center_size(room.center(), galley.size());
            self.outlined(place.min, &galley, self.look.title, 1.0);
            self.announce(place, title);
        }
        self.byline();
        self.panel(list);
        self.staggered_rows(list.shrink(unit / 2.0), menu, ROW, entrance);
    }

    /// The author and the version, in the bottom corners.
    fn byline(&self) {
        let settings = self.game.content().settings();
        let author = match settings.get(&game::AUTHOR).trim() {
            "" => String::new(),
            name => self.say(Saying::By, &[&name]),
        };
        let foot = self.view.shrink2(vec2(1.0, 0.5) * self.unit);
        let room = vec2(foot.width() / 2.0 - 5.5 * self.unit, 2.4 * self.unit);
        for (text, corner) in [
            (author, Align2::LEFT_BOTTOM),
            (settings.get(&game::VERSION), Align2::RIGHT_BOTTOM),
        ] {
            if !text.is_empty() {
                let galley = self.fitted(&text, self.font(0.85), room, Align::Min);
                let place = corner.align_size_within_rect(galley.size(), foot);
                let plate = place.expand2(vec2(0.5, 0.25) * self.unit);
                (self.painter).rect_filled(plate, self.rounding(1.0), self.look.panel);
                self.painter.galley(place.min, galley, self.look.quiet);
                self.announce(place, &text);
            }
        }
    }

    /// Credits that are too long for the card roll by, from the tick `since`, and then start again.
    pub(super) fn credits(&mut self, menu: &Menu, since: u64) {
        let (content, unit) = (self.game.content(), self.unit);
        let text = content.settings().get(&game::CREDITS);
        let text = self.words.text(text.trim());
        let width = self.room.width().min(30.0 * unit) - 3.0 * unit;
        let galley = self.centred_paragraphs(text, width);
        let card = self.centred(vec2(30.0, galley.size().y / unit + 8.4));
        self.veil(0.6);
        self.panel(card);
        let mut rest = card.shrink(unit);
        self.heading(
            take_top(&mut rest, 3.0 * unit),
            self.word(Saying::Credits),
            self.look.accent,
        );
        self.row(take_bottom(&mut rest, 1.9 * unit), menu, 0, true);
        rest = rest.shrink2(vec2(0.0, 0.6 * unit));
        let mut top = rest.top();
        if galley.size().y > rest.height() {
            let seconds = self.feel.now.saturating_sub(since) as f32 / TICKS_PER_SECOND as f32;
            let speed =
                content.conditions().float(&hud::CREDITS_SPEED) * super::dialogue::LINE * unit;
            let rolled =
                (seconds * speed + 0.75 * rest.height()) % (galley.size().y + rest.height());
            top = rest.bottom() - rolled;
        }
        self.announce(rest, galley.text());
        let painter = self.painter.with_clip_rect(rest);
        painter.galley(egui::pos2(rest.center().x, top), galley, self.look.text);
    }
}
