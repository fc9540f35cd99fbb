//! What rules show: the dialogue box, captions, bubbles, banners, the objective and fades.

use dungeon_content::conditions::story;
use dungeon_sim::{Action, ActorId, Event, Game, Input, Menu, Mode, Speech, TICKS_PER_SECOND};
use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, Rect, Shape, Stroke, TextFormat, Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::canvas::{AMBER, CREAM, Canvas, NIGHT, RAISED, take_left, take_top};
use crate::play::{Feel, Viewport};

/// It is measured in the HUD's units.
const BOX_WIDTH: f32 = 42.0;
const PORTRAIT: f32 = 6.2;
const ROW: f32 = 1.8;
const MOST_ROWS: usize = 6;

#[derive(Default)]
pub(crate) struct Story {
    /// How many letters of the line have been typed. That is only felt, so a script needs no press to hurry it.
    typed: f32,
    bubbles: Vec<(ActorId, String, u64)>,
    banner: Option<(String, u64)>,
    objective_since: Option<u64>,
    /// How far a Fade and the bars of a cutscene have come, from 0 to 1.
    pub(super) darkness: f32,
    bars: f32,
}

impl Story {
    pub(crate) fn is_typing(&self, game: &Game) -> bool {
        game.mode() == Mode::Dialogue
            && game
                .speech()
                .is_some_and(|speech| self.typed < speech.text.chars().count() as f32)
    }

    /// A confirm while a line is being typed shows the rest of it, and does not reach the game.
    pub(crate) fn take_hurry(&mut self, game: &Game, inputs: &mut Vec<Input>) {
        if self.is_typing(game) && inputs.contains(&Input::Press(Action::Confirm)) {
            inputs.retain(|input| *input != Input::Press(Action::Confirm));
            self.typed = f32::INFINITY;
        }
    }

    /// Ends every fade and finishes the typing, as a long wait would.
    pub(crate) fn settle(&mut self, game: &Game) {
        self.typed = f32::INFINITY;
        self.darkness = f32::from(game.scene().fade().is_some_and(|(is_out, _)| is_out));
        self.bars = f32::from(game.mode() == Mode::Cutscene);
    }

    /// Says whether the typing should sound.
    pub(crate) fn tick(&mut self, game: &Game, feel: &Feel, events: &[Event]) -> bool {
        let conditions = game.content().conditions();
        for event in events {
            match event {
                Event::Spoke => self.typed = 0.0,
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

        let before = self.typed;
        let was_typing = self.is_typing(game);
        self.typed += match conditions.count(&story::TEXT_SPEED) {
            0 => f32::INFINITY,
            speed => speed as f32 / TICKS_PER_SECOND as f32,
        };
        let letters = game.content().conditions().count(&story::LETTERS_A_SOUND) as f32;
        was_typing && (before / letters).ceil() < (self.typed / letters).ceil()
    }

    /// What belongs to the world, and not to any panel. Gives how far down the objective reaches.
    pub(super) fn world_ui(&self, canvas: &mut Canvas<'_>, viewport: &Viewport) -> Option<f32> {
        let mut bottom = None;
        let game = canvas.game;
        let feel = canvas.feel;
        let unit = canvas.unit;
        let fading = |age: f32| (age * 8.0).min((1.0 - age) * 5.0).min(1.0);
        if let Some((text, since)) = &self.banner {
            let age = feel.progress(game, *since, &story::BANNER_TIME);
            canvas.painter.set_opacity(fading(age));
            if age < 1.0 {
                canvas.banner(text);
            }
        }
        canvas.painter.set_opacity(1.0);
        if !game.objective().is_empty() && game.mode() == Mode::World {
            let age = self
                .objective_since
                .map_or(1.0, |since| feel.progress(game, since, &story::BANNER_TIME));
            // With no room between the two corners, it goes below the hearts or the party's bars.
            let galley =
                canvas
                    .painter
                    .layout_no_wrap(game.objective().to_owned(), canvas.font(1.0), CREAM);
            let (corner, drop) = match game.is_real_time() {
                true => (super::NARROW * unit, 2.3),
                false => (
                    galley.size().x + 17.0 * unit,
                    0.2 + 1.7 * game.party().len().min(super::items::MOST_BARS) as f32,
                ),
            };
            let down = if canvas.view.width() < corner {
                2.9 + drop
            } else {
                2.9
            };
            let top = canvas.view.center_top() + vec2(0.0, down * unit);
            let color = AMBER.lerp_to_gamma(CREAM, 0.4 * age * age);
            bottom = Some(
                canvas
                    .plate(top, Align2::CENTER_TOP, game.objective(), color)
                    .bottom(),
            );
        }
        for (actor, text, since) in &self.bubbles {
            canvas
                .painter
                .set_opacity(fading(feel.progress(game, *since, &story::BUBBLE_TIME)));
            canvas.bubble(canvas.above(viewport, &game.view(*actor)), text);
        }
        canvas.painter.set_opacity(1.0);
        bottom
    }

    pub(super) fn scene_ui(
        &self,
        canvas: &mut Canvas<'_>,
        question: Option<&Menu>,
        is_at_top: bool,
    ) {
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
            Some(speech) if canvas.game.mode() == Mode::Dialogue => canvas.dialogue(
                speech,
                self.typed as usize,
                question.filter(|_| !self.is_typing(canvas.game)),
                is_at_top,
            ),
            Some(Speech { speaker, text, .. }) => {
                let caption = if speaker.is_empty() {
                    text.clone()
                } else {
                    format!("{speaker}: {text}")
                };
                // In the lower bar, where it hides nothing of the scene.
                let foot = canvas.view.center_bottom() - vec2(0.0, canvas.unit / 4.0);
                canvas.plate(foot, Align2::CENTER_BOTTOM, &caption, CREAM);
            }
            None => {}
        }
    }
}

impl Canvas<'_> {
    /// The box has the size of the whole line from the start, so that nothing moves as it is typed.
    fn dialogue(
        &mut self,
        speech: &Speech,
        typed: usize,
        question: Option<&Menu>,
        is_at_top: bool,
    ) {
        let unit = self.unit;
        let width = self.room.width().min(BOX_WIDTH * self.unit);
        let picture = if speech.portrait.is_empty() {
            0.0
        } else {
            PORTRAIT * unit
        };
        let heading = if speech.speaker.is_empty() {
            0.0
        } else {
            1.8 * unit
        };
        // Never between a letter and its marks.
        let typed_bytes: usize = speech.text.chars().take(typed).map(char::len_utf8).sum();
        let mut starts = speech.text.grapheme_indices(true).map(|(index, _)| index);
        let cut = starts.find(|index| *index >= typed_bytes);
        let (shown, unseen) = speech.text.split_at(cut.unwrap_or(speech.text.len()));
        let layout = |size| {
            let mut job = LayoutJob::default();
            job.wrap.max_width = width - picture - 3.0 * unit;
            job.append(shown, 0.0, TextFormat::simple(self.font(size), CREAM));
            job.append(
                unseen,
                0.0,
                TextFormat::simple(self.font(size), Color32::TRANSPARENT),
            );
            crate::lay_out(self.ui.ctx(), job)
        };
        let fitting = [1.15, 0.95, 0.75]
            .into_iter()
            .map(layout)
            .find(|galley| galley.size().y < self.room.height() / 2.0);
        let galley = fitting.unwrap_or_else(|| layout(0.6));
        let height = (galley.size().y + heading).max(PORTRAIT * unit) + 1.6 * unit;
        let rect = if is_at_top {
            Align2::CENTER_TOP
        } else {
            Align2::CENTER_BOTTOM
        }
        .align_size_within_rect(vec2(width, height), self.room);
        self.frame(rect);
        let mut rest = rect.shrink(0.8 * unit);
        if picture > 0.0 {
            let frame = Rect::from_min_size(
                take_left(&mut rest, picture + 0.6 * unit).min,
                Vec2::splat(picture),
            );
            self.painter.rect_filled(frame, unit / 3.0, RAISED);
            self.sprite(frame, &speech.portrait);
        }
        rest.min.x += 0.3 * unit;
        let side = if crate::is_right_to_left(&speech.text) {
            rest.max.x -= 1.1 * unit;
            Align::Max
        } else {
            Align::Min
        };
        self.text(
            take_top(&mut rest, heading),
            side,
            &speech.speaker,
            self.bold(1.05),
            AMBER,
        );
        let place = Align2([side, Align::Min]).align_size_within_rect(galley.size(), rest);
        self.painter.galley(place.min, galley, CREAM);
        self.announce(rect, shown);

        if let Some(menu) = question {
            let label_width = |row: &dungeon_sim::Row| {
                self.painter
                    .layout_no_wrap(row.label.clone(), self.font(1.0), CREAM)
                    .size()
                    .x
            };
            let widest = menu.rows.iter().map(label_width).fold(8.0 * unit, f32::max) + 2.6 * unit;
            let size = vec2(
                widest.min(width),
                (menu.rows.len().min(MOST_ROWS) as f32 * ROW + 1.0) * unit,
            );
            let list =
                match is_at_top {
                    true => Align2::RIGHT_TOP
                        .anchor_size(rect.right_bottom() + vec2(0.0, unit / 3.0), size),
                    false => Align2::RIGHT_BOTTOM
                        .anchor_size(rect.right_top() - vec2(0.0, unit / 3.0), size),
                };
            self.panel(list);
            self.column(list.shrink(unit / 2.0), menu, 0, ROW, true);
        } else if unseen.is_empty() {
            let tip = rect.right_bottom()
                - vec2(
                    1.1,
                    0.55 + 0.12 * (self.feel.seconds() * 6.0).sin() * self.feel.motion(),
                ) * unit;
            self.painter.add(Shape::convex_polygon(
                vec![
                    tip,
                    tip + vec2(-0.35, -0.45) * unit,
                    tip + vec2(0.35, -0.45) * unit,
                ],
                AMBER,
                Stroke::NONE,
            ));
        }
    }

    fn bubble(&self, tip: egui::Pos2, text: &str) {
        if !self.view.expand(self.unit).contains(tip) {
            return;
        }
        let unit = self.unit;
        let galley = self
            .painter
            .layout(text.to_owned(), self.font(0.9), NIGHT, 16.0 * self.unit);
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
        self.painter.rect_filled(rect, unit / 2.0, CREAM);
        self.painter
            .galley(rect.center() - galley.size() / 2.0, galley, NIGHT);
        self.announce(rect, text);
    }

    fn banner(&self, text: &str) {
        let band = Rect::from_center_size(
            self.view.center() - vec2(0.0, self.view.height() * 0.2),
            vec2(self.view.width(), 4.4 * self.unit),
        );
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
