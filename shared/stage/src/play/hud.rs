//! What is drawn over the world: the party's things, messages, and the pause and victory cards.

use dungeon_content::conditions::{animation, camera, hud};
use dungeon_content::property::{Key, game};
use dungeon_content::{AbilityKind, Decimal};
use dungeon_sim::{Event, Game, Mode, TICKS_PER_SECOND};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::{NIGHT, frame_at};
use crate::{Textures, bold, paint_image};

const PANEL: Color32 = Color32::from_rgba_premultiplied(0x14, 0x13, 0x26, 0xE6);
const RIM: Color32 = Color32::from_rgb(0x4A, 0x52, 0x7A);
const CREAM: Color32 = Color32::from_rgb(0xF2, 0xEC, 0xD8);
const AMBER: Color32 = Color32::from_rgb(0xFF, 0xC4, 0x5E);
const QUIET: Color32 = Color32::from_rgb(0xA4, 0xAC, 0xC8);
/// Stands for a listed ability that has no animation, and for nothing else.
const GREY_BOX: Color32 = Color32::from_gray(0x80);
const MOST_MESSAGES: usize = 4;

#[derive(Default)]
pub(super) struct Hud {
    /// Each with the tick at which it was last said.
    messages: Vec<(String, u64)>,
    /// The ticks at which the map and the mode last changed.
    entered_map: Option<u64>,
    entered_mode: Option<(Mode, u64)>,
    /// How many ticks have been spent in the world.
    ticks_played: Option<u64>,
    textures: Textures,
}

/// How far along a span of time from the conditions is that started at the tick `since`.
fn progress(game: &Game, since: u64, span: &Key<Decimal>) -> f32 {
    let ticks = game.content().conditions().get(span).to_f32() * TICKS_PER_SECOND as f32;
    (game.ticks().saturating_sub(since) as f32 / ticks.max(f32::EPSILON)).min(1.0)
}

fn message(event: &Event) -> Option<String> {
    Some(match event {
        Event::Found { item, amount } if amount.shown() > 1 => {
            format!("Found {item} ×{}", amount.shown())
        }
        Event::Found { item, .. } => format!("Found {item}"),
        Event::NoRoom { actor } => format!("No room for {actor}"),
        Event::Locked { actor } => format!("{actor} is locked"),
        Event::KeyTurned {
            actor,
            key,
            lock_left,
        } if lock_left.is_zero() => format!("{key} turns in {actor}"),
        Event::KeyTurned { actor, key, .. } => format!("{key} wears out, and {actor} still holds"),
        Event::NoWay { .. } => "There is no way there".to_owned(),
        Event::EnteredMap { .. } | Event::Opened { .. } | Event::Won => return None,
    })
}

impl Hud {
    pub(super) fn tick(&mut self, game: &Game, events: &[Event]) {
        for event in events {
            if let Some(text) = message(event) {
                self.messages.retain(|(other, _)| *other != text);
                self.messages.push((text, game.ticks()));
            } else if let Event::EnteredMap { .. } = event {
                self.entered_map = Some(game.ticks());
            }
        }
        self.messages
            .retain(|(_, since)| progress(game, *since, &hud::MESSAGE_TIME) < 1.0);
        self.messages
            .drain(..self.messages.len().saturating_sub(MOST_MESSAGES));
        if self
            .entered_mode
            .is_none_or(|(mode, _)| mode != game.mode())
        {
            self.entered_mode = Some((game.mode(), game.ticks()));
        }
        *self.ticks_played.get_or_insert(0) += u64::from(game.mode() == Mode::World);
    }

    pub(super) fn paint(&mut self, painter: &Painter, view: Rect, game: &Game) {
        // Everything is sized from the view's short side.
        let unit = (view.size().min_elem() / 36.0).clamp(12.0, 48.0).round();
        let inner = view.shrink(unit * 0.75);
        if let Some(since) = self.entered_map {
            painter.rect_filled(
                view,
                0.0,
                NIGHT.gamma_multiply(1.0 - progress(game, since, &camera::FADE)),
            );
        }
        plate(
            painter,
            inner.left_top(),
            Align2::LEFT_TOP,
            game.map().0,
            bold(unit),
            CREAM,
        );
        plate(
            painter,
            inner.right_top(),
            Align2::RIGHT_TOP,
            &format!("{} Ess", game.purse().shown()),
            bold(unit),
            AMBER,
        );
        self.paint_items(painter, inner, unit, game);

        let mut bottom = inner.center_bottom() - vec2(0.0, unit * 3.0);
        for (text, since) in self.messages.iter().rev() {
            let mut painter = painter.clone();
            painter
                .set_opacity(((1.0 - progress(game, *since, &hud::MESSAGE_TIME)) * 6.0).min(1.0));
            bottom.y = plate(
                &painter,
                bottom,
                Align2::CENTER_BOTTOM,
                text,
                FontId::proportional(unit * 1.1),
                CREAM,
            )
            .top()
                - unit / 3.0;
        }
        self.paint_card(painter, view, unit, game);
    }

    /// What the party carries, along the bottom edge: each sprite before its name.
    fn paint_items(&mut self, painter: &Painter, inner: Rect, unit: f32, game: &Game) {
        let (content, side) = (game.content(), (unit * 2.0 / 16.0).round().max(1.0) * 16.0);
        let mut corner = inner.left_bottom() - vec2(0.0, side + 4.0);
        for slot in game.party_slots() {
            let ability = content.abilities().get(&slot.name);
            if ability.is_some_and(|ability| ability.kind() == AbilityKind::Ability) {
                continue;
            }
            let count = slot.amount.shown();
            let text = if count > 1 {
                format!("{} ×{count}", slot.name)
            } else {
                slot.name.to_string()
            };
            let label = painter.layout_no_wrap(text, FontId::proportional(unit), CREAM);
            let size = vec2(side + label.size().x + unit, side + 4.0);
            if corner.x + size.x > inner.right() && corner.x > inner.left() {
                corner = pos2(inner.left(), corner.y - size.y - unit / 3.0);
            }
            let rect = Rect::from_min_size(corner, size);
            panel(painter, rect, unit / 3.0);
            let icon = Rect::from_min_size(corner + Vec2::splat(2.0), Vec2::splat(side));
            match ability.and_then(|ability| {
                content.image(
                    ability
                        .frames()
                        .frame(frame_at(game, &animation::IDLE_RATE))?,
                )
            }) {
                Some(image) => _ = paint_image(painter, &mut self.textures, image, icon),
                None => _ = painter.rect_filled(icon.shrink(side / 5.0), 2.0, GREY_BOX),
            }
            painter.galley(
                pos2(
                    icon.right() + unit / 4.0,
                    rect.center().y - label.size().y / 2.0,
                ),
                label,
                CREAM,
            );
            corner.x += size.x + unit / 3.0;
        }
    }

    fn paint_card(&self, painter: &Painter, view: Rect, unit: f32, game: &Game) {
        let seconds = self.ticks_played.unwrap_or(game.ticks()) / u64::from(TICKS_PER_SECOND);
        let title = game.content().settings().get(&game::TITLE);
        let (heading, detail, hint) = match game.mode() {
            Mode::World => return,
            Mode::Paused => (
                "Paused",
                "Arrows, WASD or a click to walk".to_owned(),
                "Enter or Esc to go on",
            ),
            Mode::Won => (
                "Victory!",
                format!("{title} won in {}:{:02}", seconds / 60, seconds % 60),
                "Enter to play again",
            ),
        };
        let shown = self
            .entered_mode
            .map_or(1.0, |(_, since)| progress(game, since, &hud::CARD_FADE));
        let mut painter = painter.clone();
        painter.set_opacity(shown);
        painter.rect_filled(view, 0.0, NIGHT.gamma_multiply(0.6));
        let card = Rect::from_center_size(
            view.center() + vec2(0.0, (1.0 - shown) * unit),
            vec2(24.0, 11.0) * unit,
        );
        panel(&painter, card, unit / 2.0);
        let row = |down: f32| card.center_top() + vec2(0.0, down * unit);
        painter.text(
            row(3.0),
            Align2::CENTER_CENTER,
            heading,
            bold(unit * 2.6),
            AMBER,
        );
        let detail = painter.layout(
            detail.trim().to_owned(),
            FontId::proportional(unit * 1.15),
            CREAM,
            card.width() - 2.0 * unit,
        );
        painter.galley(row(6.0) - detail.size() / 2.0, detail, CREAM);
        painter.text(
            row(9.0),
            Align2::CENTER_CENTER,
            hint,
            FontId::proportional(unit),
            QUIET,
        );
    }
}

fn panel(painter: &Painter, rect: Rect, rounding: f32) {
    painter.rect(
        rect,
        rounding,
        PANEL,
        Stroke::new(1.0, RIM),
        StrokeKind::Inside,
    );
}

/// One line of text on a panel. Gives the panel.
fn plate(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    font: FontId,
    color: Color32,
) -> Rect {
    let (padding, rounding) = (vec2(0.7, 0.3) * font.size, font.size / 3.0);
    let galley = painter.layout_no_wrap(text.to_owned(), font, color);
    let rect = anchor.anchor_size(at, galley.size() + 2.0 * padding);
    panel(painter, rect, rounding);
    painter.galley(rect.min + padding, galley, color);
    rect
}
