//! What rules show: dialogue, captions, bubbles, banners, the objective and fades.

use dungeon_content::conditions::{look, story};
use dungeon_content::language::{Saying, Wording};
use dungeon_sim::{Action, ActorId, Event, Game, Input, Menu, Mode, Speech};
use egui::{Align, Align2, Rect, Shape, Stroke, vec2};

use super::canvas::Canvas;
use super::look::{AMBER, CREAM, NIGHT};
use super::reading::Reading;
use crate::play::{Feel, Viewport};

/// How far something has faded in, at this share of the time for which it shows.
fn fading(age: f32) -> f32 {
    (age * 8.0).min((1.0 - age) * 5.0).min(1.0)
}

#[derive(Default)]
pub(crate) struct Story {
    reading: Reading,
    bubbles: Vec<(ActorId, String, u64)>,
    banner: Option<(String, u64)>,
    objective_since: Option<u64>,
    /// How far a Fade and the bars of a cutscene have come, from 0 to 1.
    pub(crate) darkness: f32,
    bars: f32,
}

impl Story {
    /// Whether some of the line has yet to be shown.
    pub(crate) fn has_more(&self, game: &Game) -> bool {
        game.mode() == Mode::Dialogue && !self.reading.is_done()
    }

    /// Until then, a confirm finishes or turns the page, and does not reach the game.
    pub(crate) fn take_hurry(&mut self, game: &Game, words: &Wording, inputs: &mut Vec<Input>) {
        self.reading.follow(game, words);
        if self.has_more(game) && inputs.contains(&Input::Press(Action::Confirm)) {
            inputs.retain(|input| *input != Input::Press(Action::Confirm));
            self.reading.go_on();
        }
    }

    /// Ends every fade and finishes the typing, as a long wait would.
    pub(crate) fn settle(&mut self, game: &Game) {
        self.reading = Reading::settled();
        self.darkness = f32::from(game.scene().fade().is_some_and(|(is_out, _)| is_out));
        self.bars = f32::from(game.mode() == Mode::Cutscene);
    }

    /// Says whether the typing should sound.
    pub(crate) fn tick(
        &mut self,
        game: &Game,
        feel: &Feel,
        words: &Wording,
        events: &[Event],
        text_speed: f32,
    ) -> bool {
        let conditions = game.content().conditions();
        for event in events {
            match event {
                Event::Spoke => self.reading = Reading::default(),
                Event::Bubble { actor, text } => {
                    self.bubbles.retain(|(other, ..)| other != actor);
                    self.bubbles.push((*actor, text.clone(), feel.now));
                }
                Event::Banner(text) => self.banner = Some((text.clone(), feel.now)),
                Event::NewObjective => self.objective_since = Some(feel.now),
                Event::EnteredMap | Event::Crossed { .. } => self.bubbles.clear(),
                Event::Restarted => *self = Self::default(),
                _ => {}
            }
        }
        self.bubbles
            .retain(|(.., since)| feel.progress(game, *since, &story::BUBBLE_TIME) < 1.0);
        let usual = conditions.count(&story::FADE_TICKS);
        let towards = |now: f32, is_up: bool, ticks: u32| {
            (now + if is_up { 1.0 } else { -1.0 } / ticks.max(1) as f32).clamp(0.0, 1.0)
        };
        let (is_out, ticks) = game.scene().fade().unwrap_or((false, usual));
        self.darkness = towards(self.darkness, is_out, ticks);
        self.bars = towards(self.bars, game.mode() == Mode::Cutscene, usual / 2);

        self.reading.follow(game, words);
        game.mode() == Mode::Dialogue && self.reading.tick(game, text_speed)
    }

    /// It keeps clear of what the dialogue has `covered`.
    pub(super) fn banner_ui(&self, canvas: &mut Canvas<'_>, covered: Option<Rect>) {
        let Some((text, since)) = &self.banner else {
            return;
        };
        let age = canvas
            .feel
            .progress(canvas.game, *since, &story::BANNER_TIME);
        if age < 1.0 {
            canvas.painter.set_opacity(fading(age));
            canvas.banner(&canvas.line(text), covered);
            canvas.painter.set_opacity(1.0);
        }
    }

    /// What belongs to the world, and not to any panel. Gives how far down the objective reaches.
    pub(super) fn world_ui(&self, canvas: &mut Canvas<'_>, viewport: &Viewport) -> Option<f32> {
        let mut bottom = None;
        let game = canvas.game;
        let feel = canvas.feel;
        let unit = canvas.unit;
        let objective = canvas.line(game.objective());
        if !objective.is_empty()
            && game.mode() == Mode::World
            && canvas.shows(&look::SHOW_OBJECTIVE)
        {
            let age = self
                .objective_since
                .map_or(1.0, |since| feel.progress(game, since, &story::BANNER_TIME));
            // With no room between the two corners, it goes below the hearts or the party's bars.
            let width = canvas.width_of(&objective, canvas.font(canvas.text_size()));
            let (corner, drop) = match game.is_real_time() {
                true => (super::NARROW * unit, 2.3),
                false => (
                    width + 17.0 * unit,
                    0.2 + 1.7 * game.party().len().min(super::items::MOST_BARS) as f32,
                ),
            };
            let down = if canvas.view.width() < corner {
                2.9 + drop
            } else {
                2.9
            };
            let top = canvas.view.center_top() + vec2(0.0, down * unit);
            let color = canvas
                .look
                .accent
                .lerp_to_gamma(canvas.look.text, 0.4 * age * age);
            bottom = Some(
                canvas
                    .message(top, Align2::CENTER_TOP, &objective, color)
                    .bottom(),
            );
        }
        for (actor, text, since) in &self.bubbles {
            canvas
                .painter
                .set_opacity(fading(feel.progress(game, *since, &story::BUBBLE_TIME)));
            canvas.bubble(
                canvas.above(viewport, &game.view(*actor)),
                &canvas.line(text),
            );
        }
        canvas.painter.set_opacity(1.0);
        bottom
    }

    /// Gives what any dialogue covers.
    pub(super) fn scene_ui(
        &mut self,
        canvas: &mut Canvas<'_>,
        question: Option<&Menu>,
        is_at_top: bool,
    ) -> Option<Rect> {
        self.reading.follow(canvas.game, canvas.words);
        let bar = self.bars * 2.4 * canvas.unit;
        for rect in [
            canvas.view.with_max_y(canvas.view.top() + bar),
            canvas.view.with_min_y(canvas.view.bottom() - bar),
        ] {
            canvas.painter.rect_filled(rect, 0.0, NIGHT);
        }
        match canvas
            .game
            .speech()
            .filter(|speech| canvas.game.mode() == Mode::Dialogue || !speech.text.is_empty())
        {
            Some(speech) if canvas.game.mode() == Mode::Dialogue => {
                if let Some(name) = &speech.picture {
                    canvas.veil(1.0);
                    if let Some(picture) = canvas.picture(name) {
                        canvas.show_whole(picture);
                        canvas.announce(canvas.view, name);
                    }
                    if speech.text.is_empty() {
                        return None;
                    }
                }
                let is_at_top = is_at_top && speech.picture.is_none();
                return Some(canvas.dialogue(speech, &mut self.reading, question, is_at_top));
            }
            Some(Speech { speaker, text, .. }) => {
                let caption = if speaker.is_empty() {
                    canvas.line(text)
                } else {
                    (canvas.words).say_of(
                        Saying::Caption,
                        &[canvas.words.text(speaker), &canvas.line(text)],
                    )
                };
                // In the lower bar, where it hides nothing of the scene.
                let foot = canvas.view.center_bottom() - vec2(0.0, canvas.unit / 4.0);
                canvas.message(foot, Align2::CENTER_BOTTOM, &caption, canvas.look.text);
            }
            None => {}
        }
        None
    }
}

impl Canvas<'_> {
    fn bubble(&self, tip: egui::Pos2, text: &str) {
        if !self.view.expand(self.unit).contains(tip) {
            return;
        }
        let (unit, text) = (self.unit, &self.plain(text));
        let galley = self.lay_out(text, self.font(0.9 * self.text_size()), 16.0 * unit);
        let wanted = Align2::CENTER_BOTTOM.anchor_size(
            tip - vec2(0.0, 0.45 * unit),
            galley.size() + vec2(1.0, 0.5) * unit,
        );
        let shift = vec2(
            (self.view.left() - wanted.left()).max(0.0)
                + (self.view.right() - wanted.right()).min(0.0),
            (self.view.top() - wanted.top()).max(0.0),
        );
        let rect = wanted.translate(shift);
        self.painter.add(Shape::convex_polygon(
            vec![
                tip,
                tip + vec2(-0.35, -0.5) * unit,
                tip + vec2(0.35, -0.5) * unit,
            ],
            CREAM,
            Stroke::NONE,
        ));
        self.painter.rect_filled(rect, self.rounding(0.5), CREAM);
        self.painter
            .galley(rect.center() - galley.size() / 2.0, galley, NIGHT);
        self.announce(rect, text);
    }

    fn banner(&self, text: &str, covered: Option<Rect>) {
        let text = &self.plain(text);
        let mut band = Rect::from_center_size(
            self.view.center() - vec2(0.0, self.view.height() * 0.2),
            vec2(self.view.width(), 4.4 * self.unit),
        );
        if let Some(covered) = covered.filter(|covered| covered.intersects(band)) {
            let gap = self.unit / 2.0;
            let shift = if covered.top() - self.room.top() > self.room.bottom() - covered.bottom() {
                covered.top() - gap - band.bottom()
            } else {
                covered.bottom() + gap - band.top()
            };
            band = band.translate(vec2(0.0, shift));
        }
        self.painter
            .rect_filled(band, 0.0, NIGHT.gamma_multiply(0.7));
        let place = self.text(band, Align::Center, text, self.bold(2.1), CREAM);
        self.painter.hline(
            place.expand(self.unit).x_range(),
            place.bottom() + self.unit / 6.0,
            Stroke::new(self.unit / 12.0, AMBER),
        );
        self.announce(band, text);
    }
}
