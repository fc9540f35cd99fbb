//! Battle Mode: the enemies above, the party below, and the menu of whoever's turn it is.

use dungeon_content::conditions::{animation, feel, look};
use dungeon_content::language::Saying;
use dungeon_content::{Animation, Format, Surface};
use dungeon_sim::{ActorId, Ailment, Fighter, Menu, Screen};
use egui::emath::{GuiRounding, easing};
use egui::{Align, Color32, Id, Rect, Shape, Stroke, Vec2, pos2, vec2};

use super::canvas::{Canvas, take_bottom, take_left, take_top};
use super::effects::Effects;
use super::look::{AMBER, NIGHT};

/// In a view of more units across, the order of turns has room along the top edge.
const WIDE: f32 = 50.0;
const MOST_TURNS_SHOWN: usize = 8;
/// The height of a line of states or elements under a fighter, in units.
const TAG: f32 = 1.15;

impl Canvas<'_> {
    /// Gives where each fighter is.
    pub(super) fn battle(
        &mut self,
        menu: Option<&Menu>,
        effects: &Effects,
        entrance: f32,
    ) -> Vec<(ActorId, Rect)> {
        self.battle_backdrop(entrance);
        let unit = self.unit;
        let size = (vec2(52.0, 40.0) * unit).min(self.room.size());
        let mut field = egui::Align2::CENTER_BOTTOM.align_size_within_rect(size, self.room);
        let desk_height = (field.height() * 0.34).min(13.0 * unit);
        let mut desk = take_bottom(&mut field, desk_height);
        let order = if self.view.width() > WIDE * unit {
            Rect::from_x_y_ranges(
                self.view.x_range(),
                self.view.top() + 0.4 * unit..=self.room.top(),
            )
        } else {
            take_top(&mut desk, 2.8 * unit)
        };
        if self.shows(&look::SHOW_TURNS) {
            self.turn_order(order);
        }
        field = field.translate(self.feel.shake(self.game) * self.view.size().min_elem());
        field.min.y += 2.0 * unit;
        field.max.y -= unit / 2.0;
        // Side by side where there is the width for it, and otherwise the enemies above the party.
        let fighters = self.game.fighters();
        let is_wide = field.width() > 2.0 * field.height();
        let friends = fighters.iter().filter(|fighter| !fighter.is_enemy).count();
        // Tags hang below the fighters. One line is always kept, so that a first tag moves nobody.
        let tag_lines = (fighters.iter().map(|fighter| self.tags(fighter.id).len())).fold(
            usize::from(self.game.content().format() == Format::Two),
            usize::max,
        );
        let mut places = Vec::new();
        for is_enemy in [false, true] {
            let side: Vec<_> = fighters
                .iter()
                .filter(|fighter| fighter.is_enemy == is_enemy)
                .collect();
            let split = field.left()
                + field.width() * (friends as f32 / fighters.len() as f32).clamp(0.35, 0.5);
            let (ours, theirs) = if is_wide {
                (
                    field.with_max_x(split - 2.0 * unit),
                    field.with_min_x(split + 2.0 * unit),
                )
            } else {
                (
                    field.with_min_y(field.center().y),
                    field.with_max_y(field.center().y),
                )
            };
            let mut room = if is_enemy { theirs } else { ours };
            room.max.y -= tag_lines as f32 * TAG * unit;
            let width = (room.width() / side.len() as f32)
                .min(if side.len() == 1 { 11.0 } else { 10.0 } * unit);
            let slide = (1.0 - easing::cubic_out(entrance))
                * self.feel.motion()
                * unit
                * if is_enemy { 8.0 } else { -8.0 };
            let mut line = room
                .with_min_x(room.center().x - width * side.len() as f32 / 2.0)
                .translate(vec2(slide, 0.0));
            places.extend(side.into_iter().map(|fighter| {
                (
                    fighter.id,
                    self.fighter(take_left(&mut line, width), fighter, menu),
                )
            }));
        }
        let place_of = |actor| {
            let found = places.iter().find(|(id, _)| *id == actor);
            found.map(|(_, place)| *place)
        };
        effects.ui(self, place_of);
        self.floating_texts(place_of);
        if let Some(menu) = menu {
            self.battle_menu(menu, desk);
        }
        places
    }

    /// A small picture of each fighter, from the one whose turn it is.
    fn turn_order(&mut self, rect: Rect) {
        let (game, unit) = (self.game, self.unit);
        let acting = game
            .acting()
            .filter(|actor| !game.stats(*actor).hp.is_zero());
        let order: Vec<_> = acting
            .into_iter()
            .chain(game.next_turns())
            .take(MOST_TURNS_SHOWN)
            .collect();
        let step = 2.5 * unit;
        let whole = Rect::from_center_size(rect.center(), vec2(step * order.len() as f32, step));
        let mut line = whole;
        for actor in &order {
            let place = take_left(&mut line, step).shrink(unit / 8.0);
            let rim = match (acting == Some(*actor), game.party().contains(actor)) {
                (true, _) => Stroke::new(unit / 8.0, self.look.accent),
                (false, true) => Stroke::new(1.0, self.look.dim),
                (false, false) => Stroke::new(1.0, self.look.bad.gamma_multiply(0.7)),
            };
            self.painter.rect(
                place,
                self.rounding(0.25),
                self.look.cursor,
                rim,
                egui::StrokeKind::Inside,
            );
            self.sprite(place.shrink(unit / 8.0), self.portrait(*actor));
        }
        let names: Vec<_> = order.iter().map(|actor| self.name_of(*actor)).collect();
        self.announce(whole, &format!("Turns: {}", names.join(", ")));
    }

    /// A line for its states, and one for the elements that it was found to be weak to or to resist.
    fn tags(&self, actor: ActorId) -> Vec<(String, Color32)> {
        let found = |wanted, saying| {
            let elements = (self.game.found_elements(actor)).filter(|(_, own)| *own == wanted);
            let names: Vec<_> = elements.map(|(name, _)| self.words.text(name)).collect();
            (!names.is_empty()).then(|| self.words.say_of(saying, &[&names.join(", ")]))
        };
        let elements = [
            found(Ailment::Weak, Saying::WeakTo),
            found(Ailment::Resisted, Saying::ResistsElements),
        ];
        let elements = Vec::from_iter(elements.into_iter().flatten()).join(" · ");
        let mut tags = vec![
            (self.states_of(actor), self.look.state),
            (elements, self.look.accent),
        ];
        tags.retain(|(text, _)| !text.is_empty());
        tags
    }

    fn battle_menu(&mut self, menu: &Menu, mut desk: Rect) {
        let unit = self.unit;
        let size = (vec2(34.0, 1.0 + 1.6 * menu.rows.len().max(4) as f32) * unit).min(desk.size());
        desk = egui::Align2::CENTER_TOP.anchor_size(desk.center_top(), size);
        self.panel(desk);
        let [list, rest] = self.in_reading_order(desk, |canvas| {
            let mut rest = desk.shrink(unit / 2.0);
            let list = take_left(&mut rest, desk.width() * 0.52);
            [list, rest.with_min_x(rest.left() + unit / 2.0)].map(|rect| canvas.placed(rect))
        });
        self.column(list, menu, 0, 1.6, true);
        self.in_reading_order(rest, |canvas| canvas.about_turn(rest, menu));
    }

    fn about_turn(&mut self, mut rest: Rect, menu: &Menu) {
        let unit = self.unit;
        let name = self.game.acting().map_or("", |actor| self.name_of(actor));
        let heading = match &menu.screen {
            Screen::Targets { item, .. } => self.say(
                Saying::OnWhom,
                &[&item.as_deref().unwrap_or(Saying::Attack.english())],
            ),
            _ => self.words.say_of(Saying::TurnOf, &[name]),
        };
        self.text(
            take_top(&mut rest, 1.6 * unit).shrink2(vec2(unit / 2.0, 0.0)),
            Align::Min,
            &heading,
            self.bold(1.05),
            self.look.accent,
        );
        if let Some(row) = menu.rows.get(menu.cursor) {
            self.about(take_top(&mut rest, 2.6 * unit), row, &[]);
        }
        if !self.shows(&look::SHOW_TURNS) {
            return;
        }
        let order: Vec<_> = self
            .game
            .next_turns()
            .into_iter()
            .map(|actor| self.name_of(actor))
            .collect();
        self.text(
            take_bottom(&mut rest, 1.4 * unit).shrink2(vec2(unit / 2.0, 0.0)),
            Align::Min,
            &self.words.say_of(Saying::NextTurns, &[&order.join(", ")]),
            self.font(0.8),
            self.look.dim,
        );
    }

    /// Gives where its picture went.
    fn fighter(&mut self, mut rect: Rect, fighter: &Fighter, menu: Option<&Menu>) -> Rect {
        let unit = self.unit;
        let id = fighter.id;
        let stats = self.game.stats(id);
        let whole = rect;
        let mut label = take_bottom(&mut rect, 4.0 * unit).shrink2(vec2(unit / 2.0, 0.0));
        let floor = rect.center_bottom() - vec2(0.0, unit / 2.0);
        let is_acting = self.game.acting() == Some(id);
        self.painter.add(Shape::ellipse_filled(
            floor,
            vec2((rect.width() * 0.4).min(2.6 * unit), unit * 0.5),
            if is_acting {
                AMBER.gamma_multiply(0.45)
            } else {
                NIGHT.gamma_multiply(0.55)
            },
        ));
        let picture = self.figure(rect.with_max_y(floor.y), id, fighter.is_enemy);

        let color = if stats.hp.is_zero() {
            self.look.dim
        } else if is_acting {
            self.look.accent
        } else {
            self.look.text
        };
        label.min.y += unit / 4.0;
        let tags = if stats.hp.is_zero() {
            Vec::new()
        } else {
            self.tags(id)
        };
        let plate = label.with_max_y(label.top() + (3.5 + tags.len() as f32 * TAG) * unit);
        self.plain_frame(plate.expand2(vec2(0.35 * unit, 0.0)), 0.33);
        label.min.y += unit / 8.0;
        self.text(
            take_top(&mut label, 1.5 * unit),
            Align::Center,
            self.name_of(id),
            self.bold(0.9),
            color,
        );
        self.health_bar(take_top(&mut label, 0.4 * unit), id);
        let ailments = [
            (fighter.stun, Saying::StunLeft),
            (fighter.poison, Saying::PoisonLeft),
        ]
        .into_iter()
        .filter(|(turns, _)| *turns > 0 && !stats.hp.is_zero());
        let ailments: String = ailments
            .map(|(turns, saying)| format!("  {}", self.say(saying, &[&turns])))
            .collect();
        let mp = Some(self.mp_of(id)).filter(|mp| !mp.is_empty() && !fighter.is_enemy);
        let mp = mp.map_or(String::new(), |mp| format!(" · {mp}"));
        let line = format!(
            "{}/{}{mp}{ailments}",
            stats.hp.shown(),
            stats.full_hp.shown()
        );
        self.text(
            take_top(&mut label, 1.4 * unit),
            Align::Center,
            &line,
            self.font(0.85),
            if ailments.is_empty() {
                self.look.quiet
            } else {
                self.look.state
            },
        );
        for (text, color) in tags {
            self.label(
                take_top(&mut label, TAG * unit),
                Align::Center,
                &text,
                0.78,
                color,
            );
        }

        if let Some((menu, index)) = menu.and_then(|menu| {
            Some((
                menu,
                menu.rows.iter().position(|row| row.actor == Some(id))?,
            ))
        }) {
            self.offer(whole, Id::unique(("fighter", index)), menu, index);
            if index == menu.cursor {
                let tip = picture.center_top()
                    - vec2(0.0, (0.3 + 0.15 * (self.feel.seconds() * 6.0).sin()) * unit);
                self.painter.add(Shape::convex_polygon(
                    vec![
                        tip,
                        tip + vec2(-0.6, -0.8) * unit,
                        tip + vec2(0.6, -0.8) * unit,
                    ],
                    AMBER,
                    Stroke::new(unit / 12.0, NIGHT),
                ));
            }
        }
        picture
    }

    /// It stands on the bottom of `room`, lunges when it acts, and flashes and squashes when it is hit.
    fn figure(&mut self, room: Rect, id: ActorId, is_enemy: bool) -> Rect {
        let game = self.game;
        let actor = self.game.view(id);
        let lunge = self
            .feel
            .last_actor
            .filter(|(other, _)| *other == id)
            .map_or(1.0, |(_, since)| {
                self.feel.progress(game, since, &feel::LUNGE_TIME)
            });
        let (state, rate) = match (
            self.feel.since_hurt(game, id, &feel::LUNGE_TIME) < 1.0,
            lunge < 1.0,
        ) {
            (true, _) => ("hurt", &animation::ATTACK_RATE),
            (_, true) => ("attack", &animation::ATTACK_RATE),
            _ => ("idle", &animation::IDLE_RATE),
        };
        let by_state = |state| {
            Animation::for_state(
                actor.animations,
                state,
                if is_enemy { "left" } else { "right" },
            )
        };
        let frames = by_state(state)
            .or_else(|| by_state("idle"))
            .unwrap_or(actor.animation);
        let Some(image) = frames
            .frame(self.feel.frame(game, rate))
            .and_then(|frame| game.content().image(frame))
        else {
            return room;
        };
        let pixels = vec2(image.size().width as f32, image.size().height as f32);
        let per_point = self.painter.pixels_per_point();
        let scale = ((room.size() / pixels)
            .min_elem()
            .min(5.6 * self.unit / game.content().tile_size(game.map().1) as f32)
            * per_point)
            .floor()
            .max(1.0)
            / per_point;
        let size: Vec2 = pixels * scale * self.feel.squash(game, id);
        let forward = (1.0 - easing::cubic_in_out(lunge))
            * self.feel.motion()
            * self.unit
            * if is_enemy { -2.0 } else { 2.0 };
        let rect = Rect::from_min_size(
            pos2(
                room.center().x - size.x / 2.0 + forward,
                room.bottom() - size.y,
            )
            .round_to_pixels(per_point),
            size,
        );

        let texture = self.textures.get(self.painter.ctx(), image);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let fallen = if game.stats(id).hp.is_zero() {
            self.feel.since_hurt(game, id, &feel::LUNGE_TIME)
        } else {
            0.0
        };
        self.painter.image(
            texture,
            rect,
            whole,
            Color32::WHITE.gamma_multiply(1.0 - 0.85 * fallen),
        );
        self.flash(id, image, rect);
        rect
    }
}
