//! Battle Mode: the enemies above, the party below, and the menu of whoever's turn it is.

use std::collections::BTreeMap;

use dungeon_content::conditions::{animation, feel};
use dungeon_content::{Animation, Area, Format, Position, Resolver, Surface};
use dungeon_sim::{ActorId, Ailment, Fighter, Game, Menu, Screen};
use egui::emath::{GuiRounding, easing};
use egui::epaint::Vertex;
use egui::{Align, Color32, Id, Mesh, Rect, Shape, Stroke, Vec2, pos2, vec2};

use super::canvas::{
    AMBER, CORAL, CREAM, Canvas, DIM, NIGHT, QUIET, RAISED, VIOLET, take_bottom, take_left,
    take_top,
};
use super::effects::Effects;

/// With no alpha, this tint adds an image to what is there.
const ADD: Color32 = Color32::from_rgba_premultiplied(255, 255, 255, 0);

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
        self.veil(0.98 * entrance);
        let unit = self.unit;
        let mut field = self.centred(vec2(52.0, 44.0));
        let desk_height = (field.height() * 0.4).min(13.0 * unit);
        let mut desk = take_bottom(&mut field, desk_height);
        let order = if self.view.width() > WIDE * unit {
            Rect::from_x_y_ranges(
                self.view.x_range(),
                self.view.top() + 0.4 * unit..=self.room.top(),
            )
        } else {
            take_top(&mut desk, 2.8 * unit)
        };
        self.turn_order(order);
        field = field.translate(self.feel.shake(self.game) * self.view.size().min_elem());
        field.min.y += 2.0 * unit;
        field.max.y -= unit / 2.0;
        // Side by side where there is the width for it, and otherwise the enemies above the party.
        let fighters = self.game.fighters();
        let is_wide = field.width() > 2.0 * field.height();
        let friends = fighters.iter().filter(|fighter| !fighter.is_enemy).count();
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
            // The two lines of tags hang below it.
            if self.game.content().format() == Format::Two {
                room.max.y -= 2.0 * TAG * unit - unit / 2.0;
            }
            self.ground(room, if is_enemy { CORAL } else { CREAM }, entrance);
            let width = (room.width() / side.len() as f32)
                .min(if side.len() == 1 { 11.0 } else { 9.0 } * unit);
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
                (true, _) => Stroke::new(unit / 8.0, AMBER),
                (false, true) => Stroke::new(1.0, DIM),
                (false, false) => Stroke::new(1.0, CORAL.gamma_multiply(0.7)),
            };
            self.painter
                .rect(place, unit / 4.0, RAISED, rim, egui::StrokeKind::Inside);
            self.sprite(place.shrink(unit / 8.0), self.portrait(*actor));
        }
        let names: Vec<_> = order
            .iter()
            .map(|actor| game.view(*actor).display_name)
            .collect();
        self.announce(whole, &format!("Turns: {}", names.join(", ")));
    }

    /// Its states, and the elements that it was found to be weak to or to resist, in lines from the top of `rect`.
    fn tags(&self, mut rect: Rect, actor: ActorId) {
        let found = |wanted, word| {
            let elements = self
                .game
                .found_elements(actor)
                .filter(|(_, own)| *own == wanted);
            let names: Vec<_> = elements.map(|(name, _)| name).collect();
            (!names.is_empty()).then(|| format!("{word} {}", names.join(", ")))
        };
        let elements = [
            found(Ailment::Weak, "weak to"),
            found(Ailment::Resisted, "resists"),
        ];
        let elements = Vec::from_iter(elements.into_iter().flatten()).join(" · ");
        for (text, color) in [(self.states_of(actor), VIOLET), (elements, AMBER)] {
            if !text.is_empty() {
                self.label(
                    take_top(&mut rect, TAG * self.unit),
                    Align::Center,
                    &text,
                    0.78,
                    color,
                );
            }
        }
    }

    fn battle_menu(&mut self, menu: &Menu, mut desk: Rect) {
        let unit = self.unit;
        let size = (vec2(34.0, 1.0 + 1.6 * menu.rows.len().max(4) as f32) * unit).min(desk.size());
        desk = egui::Align2::CENTER_TOP.anchor_size(desk.center_top(), size);
        self.panel(desk);
        let mut rest = desk.shrink(unit / 2.0);
        let list = take_left(&mut rest, desk.width() * 0.52);
        self.column(list, menu, 0, 1.6, true);
        let name = self
            .game
            .acting()
            .map_or("", |actor| self.game.view(actor).display_name);
        let heading = match &menu.screen {
            Screen::Targets { item, .. } => {
                format!("{}: on whom?", item.as_deref().unwrap_or("Attack"))
            }
            _ => format!("{name}'s turn"),
        };
        rest.min.x += unit / 2.0;
        self.text(
            take_top(&mut rest, 1.6 * unit).shrink2(vec2(unit / 2.0, 0.0)),
            Align::Min,
            &heading,
            self.bold(1.05),
            AMBER,
        );
        if let Some(row) = menu.rows.get(menu.cursor) {
            self.about(take_top(&mut rest, 2.6 * unit), row, &[]);
        }
        let order: Vec<_> = self
            .game
            .next_turns()
            .into_iter()
            .map(|actor| self.game.view(actor).display_name)
            .collect();
        self.text(
            take_bottom(&mut rest, 1.4 * unit).shrink2(vec2(unit / 2.0, 0.0)),
            Align::Min,
            &format!("Next: {}", order.join(", ")),
            self.font(0.8),
            DIM,
        );
    }

    /// A patch of floor, which fades out around the fighters' feet.
    fn ground(&mut self, room: Rect, light: Color32, entrance: f32) {
        let game = self.game;
        let unit = self.unit;
        let Some(image) = floor_near_leader(game).and_then(|tile| game.content().image(tile))
        else {
            return;
        };
        let mut mesh = Mesh::with_texture(self.textures.get(self.painter.ctx(), image));
        let middle = pos2(room.center().x, room.bottom() - 5.0 * unit);
        let reach = vec2(room.width() * 0.62, 5.0 * unit);
        let side = vec2(4.0, 2.0) * unit;
        let count = (reach / side).ceil();
        let tint = Color32::WHITE.lerp_to_gamma(light, 0.35);
        for y in -count.y as i32..count.y as i32 {
            for x in -count.x as i32..count.x as i32 {
                let first = mesh.vertices.len() as u32;
                for uv in [
                    pos2(0.0, 0.0),
                    pos2(1.0, 0.0),
                    pos2(0.0, 1.0),
                    pos2(1.0, 1.0),
                ] {
                    let offset = (vec2(x as f32, y as f32) + uv.to_vec2()) * side;
                    let strength = (1.6 * (1.0 - (offset / reach).length())).clamp(0.0, 1.0);
                    let color = tint.gamma_multiply(strength * entrance);
                    mesh.vertices.push(Vertex {
                        pos: middle + offset,
                        uv,
                        color,
                    });
                }
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first + 1, first + 2, first + 3);
            }
        }
        self.painter.add(mesh);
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
            vec2(rect.width() * 0.4, unit * 0.6),
            if is_acting {
                AMBER.gamma_multiply(0.35)
            } else {
                NIGHT.gamma_multiply(0.55)
            },
        ));
        let picture = self.figure(rect.with_max_y(floor.y), id, fighter.is_enemy);

        let color = if stats.hp.is_zero() {
            DIM
        } else if is_acting {
            AMBER
        } else {
            CREAM
        };
        label.min.y += unit / 3.0;
        self.text(
            take_top(&mut label, 1.5 * unit),
            Align::Center,
            self.game.view(id).display_name,
            self.bold(0.9),
            color,
        );
        self.health_bar(take_top(&mut label, 0.4 * unit), id);
        let ailments = [(fighter.stun, "stun"), (fighter.poison, "poison")]
            .into_iter()
            .filter(|(turns, _)| *turns > 0 && !stats.hp.is_zero());
        let ailments: String = ailments
            .map(|(turns, name)| format!("  {name} {turns}"))
            .collect();
        let mp = Some(self.mp_of(id)).filter(|mp| !mp.is_empty() && !fighter.is_enemy);
        let mp = mp.map_or(String::new(), |mp| format!("  ·  {mp}"));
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
            if ailments.is_empty() { QUIET } else { VIOLET },
        );
        if !stats.hp.is_zero() {
            self.tags(label.expand2(vec2(unit / 2.0, 0.0)), id);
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
                    Stroke::NONE,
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
        let flashes = if self.feel.since_hurt(game, id, &feel::FLASH) < 1.0 {
            6
        } else {
            0
        };
        for _ in 0..flashes {
            self.painter.image(texture, rect, whole, ADD);
        }
        rect
    }
}

/// The commonest tile that can be walked on. The one underfoot may be the edge of a rug, which repeats as stripes.
fn floor_near_leader(game: &Game) -> Option<&str> {
    const REACH: Position = Position::new(8, 8);
    let map = game.map().1;
    let at = game.position();
    let mut order = map.layer_order();
    order.retain(|layer| map.layers()[*layer].is_drawn_in_play());
    let mut counts = BTreeMap::<_, u32>::new();
    for at in Area::between(at - REACH, at + REACH).positions() {
        let mut cells = order
            .iter()
            .map(|layer| map.layers()[*layer].cells().get(at));
        if let Some(lowest) = cells.find_map(|cell| map.tile(cell)) {
            *counts.entry(lowest).or_default() += 1;
        }
    }
    let resolver = Resolver::new(game.content());
    counts
        .into_iter()
        .filter(|(tile, _)| !resolver.tile(tile).blocking)
        .max_by_key(|(_, count)| *count)
        .map(|(tile, _)| tile)
}
