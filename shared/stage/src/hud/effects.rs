//! What a move in a battle looks like on its targets. It follows from what the move did, so every ability has one.

use std::f32::consts::{PI, TAU};

use dungeon_content::conditions::feel;
use dungeon_content::{Ability, Animation, Token};
use dungeon_sim::{ActorId, Event, Game};
use egui::emath::easing;
use egui::{Color32, Rect, Shape, Stroke, Vec2, vec2};

use super::canvas::Canvas;
use super::look::{AMBER, CREAM, GREEN, SKY, VIOLET};
use crate::play::Feel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    /// So many cuts across the target.
    Cuts(u8),
    /// A ring, and rays that fly outwards.
    Blast,
    /// Stars that rise.
    Motes,
    /// Dots that wind inwards.
    Swirl,
}

struct Effect {
    target: ActorId,
    form: Form,
    color: Color32,
    /// The ability's frames, which play over the target.
    picture: Animation,
    since: u64,
}

/// Those of the last move.
#[derive(Default)]
pub(super) struct Effects(Vec<Effect>);

/// The average of the vivid pixels of its picture, at full brightness.
fn color_of(game: &Game, ability: &Ability) -> Color32 {
    let image = ability
        .frames()
        .frame(0)
        .and_then(|frame| game.content().image(frame));
    let mut sum = [0.0; 3];
    for [red, green, blue, alpha] in image
        .iter()
        .flat_map(|image| image.values())
        .map(|color| color.0)
    {
        let vividness = f32::from(red.max(green).max(blue) - red.min(green).min(blue));
        for (total, part) in sum.iter_mut().zip([red, green, blue]) {
            *total += f32::from(part) * vividness * vividness * f32::from(alpha);
        }
    }
    let most = sum.into_iter().fold(0.0, f32::max);
    if most == 0.0 {
        return AMBER;
    }
    let [red, green, blue] = sum.map(|total| (255.0 * total / most) as u8);
    Color32::from_rgb(red, green, blue)
}

impl Effects {
    pub(super) fn tick(&mut self, game: &Game, feel: &Feel, events: &[Event]) {
        let mut moved = None;
        for event in events {
            let (target, form, color) = match (event, moved) {
                (Event::BattleStarted, _) => {
                    self.0.clear();
                    continue;
                }
                (Event::Move(user, name), _) => {
                    let ability = name
                        .as_ref()
                        .and_then(|name| game.content().abilities().get(name));
                    moved = Some((*user, ability));
                    self.0.clear();
                    continue;
                }
                (Event::Hurt { actor, .. }, Some((user, ability))) if *actor != user => {
                    match ability {
                        None => (actor, Form::Cuts(1), CREAM),
                        Some(own)
                            if [Token::Element, Token::Mp]
                                .iter()
                                .any(|token| own.tokens().text(*token).is_some()) =>
                        {
                            (actor, Form::Blast, color_of(game, own))
                        }
                        Some(own) => (actor, Form::Cuts(3), color_of(game, own)),
                    }
                }
                (Event::Healed { actor, .. }, Some(_)) => (actor, Form::Motes, GREEN),
                (Event::Restored { actor, .. }, Some(_)) => (actor, Form::Motes, SKY),
                (Event::StateGiven { actor, .. } | Event::Ailment(actor, _), Some(_)) => {
                    (actor, Form::Swirl, VIOLET)
                }
                _ => continue,
            };
            // A blow says more than the state that comes with it.
            self.0
                .retain(|own| own.target != *target || own.form != Form::Swirl);
            if self.0.iter().all(|own| own.target != *target) {
                let ability = moved.and_then(|(_, ability)| ability);
                self.0.push(Effect {
                    target: *target,
                    form,
                    color,
                    picture: ability.map(|own| own.frames().clone()).unwrap_or_default(),
                    since: feel.now,
                });
            }
        }
    }

    pub(super) fn ui(&self, canvas: &mut Canvas<'_>, place_of: impl Fn(ActorId) -> Option<Rect>) {
        for effect in &self.0 {
            let age = canvas
                .feel
                .progress(canvas.game, effect.since, &feel::EFFECT_TIME);
            if let Some(place) = place_of(effect.target).filter(|_| age < 1.0) {
                canvas.painter.set_opacity((3.0 * (1.0 - age)).min(1.0));
                canvas.effect(effect, place, age);
                canvas.painter.set_opacity(1.0);
            }
        }
    }
}

impl Canvas<'_> {
    fn effect(&mut self, effect: &Effect, place: Rect, age: f32) {
        let (middle, color, unit) = (place.center(), effect.color, self.unit);
        let reach = (0.6 * place.size().max_elem()).max(2.5 * unit);
        // A hit stop holds the first moment, so something shows by then.
        let grown = easing::cubic_out(0.3 + 0.7 * age);
        let streak = |from: Vec2, to: Vec2, width: f32, color| {
            let (centre, side) = (
                middle + (from + to) / 2.0,
                (to - from).normalized().rot90() * width,
            );
            let corners = vec![middle + from, centre + side, middle + to, centre - side];
            self.painter
                .add(Shape::convex_polygon(corners, color, Stroke::NONE));
        };
        match effect.form {
            Form::Cuts(count) => {
                let way = Vec2::angled(0.3 * PI) * reach;
                for index in 0..count {
                    let apart =
                        way.rot90() * 0.35 * (f32::from(index) - f32::from(count - 1) / 2.0);
                    let (from, to) = (
                        apart - way * (1.0 - 1.6 * age),
                        apart + way * (0.2 + 0.9 * grown),
                    );
                    streak(from, to, 0.4 * unit * (1.0 - age), color);
                    streak(from, to, 0.15 * unit * (1.0 - age), Color32::WHITE);
                }
            }
            Form::Blast => {
                let rim = Stroke::new(0.45 * unit * (1.0 - age), color);
                self.painter.circle(
                    middle,
                    0.85 * reach * grown,
                    color.gamma_multiply(0.3 * (1.0 - age)),
                    rim,
                );
                for ray in 0..10 {
                    let way = Vec2::angled(ray as f32 * TAU / 10.0)
                        * reach
                        * if ray % 2 == 0 { 1.4 } else { 1.1 };
                    streak(
                        way * grown * (0.5 + 0.4 * age),
                        way * grown,
                        0.2 * unit,
                        color,
                    );
                }
            }
            Form::Motes => {
                for mote in 0..9 {
                    let turn = mote as f32 * 2.4;
                    let at = vec2(0.7 * turn.sin(), 0.7 - mote as f32 / 9.0 - 0.8 * age) * reach;
                    let size = unit * (0.55 + 0.2 * (turn + 9.0 * age).sin());
                    for arm in [Vec2::X, Vec2::Y] {
                        streak(at - arm * size, at + arm * size, size / 4.0, color);
                    }
                }
            }
            Form::Swirl => {
                for dot in 0..8 {
                    let way = Vec2::angled(dot as f32 * TAU / 8.0 + 4.0 * age * self.feel.motion());
                    self.painter.circle_filled(
                        middle + way * reach * (1.0 - 0.7 * age),
                        0.3 * unit,
                        color,
                    );
                }
            }
        }
        let size = Vec2::splat(reach * (0.6 + 0.3 * grown * self.feel.motion()));
        self.sprite(Rect::from_center_size(middle, size), &effect.picture);
    }
}
