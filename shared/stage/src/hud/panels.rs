//! The Party Panel, and the panel of shops, chests and Body Bags.

use dungeon_content::{Animation, limits};
use dungeon_sim::{ActorId, Menu, Screen};
use egui::{Align, Rect, vec2};

use super::canvas::{AMBER, CREAM, Canvas, DIM, QUIET, RAISED, take_bottom, take_left, take_top};

/// The width of a column, in units.
const COLUMN: f32 = 15.0;
const ROW: f32 = 1.6;

impl<'a> Canvas<'a> {
    /// An actor as it looks from the front.
    pub(super) fn portrait(&self, actor: ActorId) -> &'a Animation {
        let actor = self.game.view(actor);
        Animation::for_state(actor.animations, "idle", "down").unwrap_or(actor.animation)
    }

    /// Opens a panel, and gives the room inside it above the line about `menu`'s row.
    fn open_panel(&mut self, units: egui::Vec2, menu: &Menu, entrance: f32) -> Rect {
        self.veil(0.55 * entrance);
        self.painter.set_opacity((entrance * 2.0).min(1.0));
        let rect = self.centred(units);
        self.panel(rect);
        let mut rest = rect.shrink(self.unit / 2.0);
        if let Some(row) = menu.rows.get(menu.cursor) {
            let party = self.game.party();
            let wearers = match menu.screen {
                Screen::Party => party.get(row.column..=row.column).unwrap_or_default(),
                Screen::Shop(_) if row.column == 0 => party,
                _ => &[],
            };
            self.about(take_bottom(&mut rest, 2.5 * self.unit), row, wearers);
        }
        rest
    }

    /// `menus` are the members' slots, then any that was opened over them.
    pub(super) fn party_panel(&mut self, menus: &[Menu], entrance: f32) {
        let (Some(slots), Some(top)) = (menus.first(), menus.last()) else {
            return;
        };
        let unit = self.unit;
        let party = self.game.party();
        let across = party
            .len()
            .min((self.room.width() / unit / (COLUMN - 1.0)) as usize)
            .max(1);
        let is_refused = top
            .rows
            .get(top.cursor)
            .is_some_and(|row| row.refusal.is_some());
        let slot_count = (limits::INVENTORY_SLOTS + 1) as f32;
        let mut rest = self.open_panel(
            vec2(
                (COLUMN + 3.0) * across as f32 + 1.0,
                slot_count * ROW + 7.3 + self.standing_height(),
            ),
            if is_refused { top } else { slots },
            entrance,
        );
        let width = rest.width() / across as f32;
        let first = slots.rows.get(slots.cursor).map_or(0, |row| row.column) / across * across;
        if across < party.len() {
            let place = take_top(&mut rest, 1.4 * unit);
            let (page, pages) = (first / across, party.len().div_ceil(across));
            self.text(
                place,
                Align::Center,
                &format!("‹  {} of {pages}  ›", page + 1),
                self.font(0.9),
                QUIET,
            );
            let next = slots.column((page + 1) % pages * across);
            if menus.len() == 1
                && self
                    .control(place, egui::Id::unique("members"), "More members")
                    .clicked()
            {
                self.controls
                    .inputs
                    .extend(next.first().copied().map(dungeon_sim::Input::Point));
            }
        }
        let mut places = Vec::new();
        for (column, member) in party.iter().enumerate().skip(first).take(across) {
            let mut rect = take_left(&mut rest, width).shrink2(vec2(unit / 4.0, 0.0));
            places.push((
                *member,
                self.member(take_top(&mut rect, 3.8 * unit), *member),
            ));
            let standing = take_top(&mut rect, self.standing_height() * unit);
            self.standing(standing.shrink2(vec2(unit / 4.0, 0.0)), *member);
            let rows = slots.column(column);
            let Some((sort, held)) = rows.split_last() else {
                continue;
            };
            self.row(
                take_bottom(&mut rect, ROW * unit),
                slots,
                *sort,
                menus.len() == 1,
            );
            // Empty slots give way, so that those in use are large enough to touch.
            let empty = limits::INVENTORY_SLOTS.saturating_sub(held.len()) as f32;
            let full_height =
                ((rect.height() - empty * unit / 2.0) / held.len().max(1) as f32).min(1.9 * unit);
            let empty_height = (rect.height() - full_height * held.len() as f32) / empty.max(1.0);
            for slot in 0..limits::INVENTORY_SLOTS {
                let place = take_top(
                    &mut rect,
                    if slot < held.len() {
                        full_height
                    } else {
                        empty_height
                    },
                );
                self.painter.rect_filled(
                    place.shrink(unit / 16.0),
                    unit / 4.0,
                    RAISED.gamma_multiply(0.35),
                );
                if let Some(index) = held.get(slot) {
                    self.row(place, slots, *index, menus.len() == 1);
                }
            }
        }
        if menus.len() > 1 {
            let item = slots.rows.get(slots.cursor).map_or("", |row| &row.label);
            let heading = match top.screen {
                Screen::Recipients(..) => format!("Give {item} to"),
                Screen::Targets { .. } => format!("Use {item} on"),
                _ => item.to_owned(),
            };
            let rect = self.centred(vec2(COLUMN, 3.2 + top.rows.len() as f32 * 1.8));
            self.painter
                .rect_filled(rect.expand(unit / 4.0), unit / 2.0, super::NIGHT);
            self.panel(rect);
            let mut rest = rect.shrink(unit / 2.0);
            self.text(
                take_top(&mut rest, 2.2 * unit),
                Align::Center,
                &heading,
                self.bold(1.05),
                AMBER,
            );
            self.column(rest, top, 0, 1.8, true);
        }
        self.floating_texts(|actor| {
            places
                .iter()
                .find(|(member, _)| *member == actor)
                .map(|(_, place)| *place)
        });
        self.painter.set_opacity(1.0);
    }

    /// Gives where the portrait went.
    fn member(&mut self, mut rect: Rect, member: ActorId) -> Rect {
        let unit = self.unit;
        let stats = self.game.stats(member);
        let portrait = take_left(&mut rect, 3.4 * unit);
        self.sprite(portrait.shrink(unit / 5.0), self.portrait(member));
        let line = take_top(&mut rect, 1.6 * unit);
        let hp = self.text(
            line,
            Align::Max,
            &format!("{}/{} HP", stats.hp.shown(), stats.full_hp.shown()),
            self.font(0.9),
            CREAM,
        );
        self.text(
            line.with_max_x(hp.left()),
            Align::Min,
            self.game.view(member).display_name,
            self.bold(1.1),
            AMBER,
        );
        self.health_bar(take_top(&mut rect, 0.4 * unit), member);
        let line = format!(
            "Attack {}   Defense {}   Speed {}",
            stats.attack, stats.defense, stats.speed
        );
        self.text(
            take_top(&mut rect, 1.5 * unit),
            Align::Min,
            &line,
            self.font(0.8),
            QUIET,
        );
        portrait
    }

    pub(super) fn shop_panel(&mut self, menu: &Menu, entrance: f32) {
        let Screen::Shop(shop) = menu.screen else {
            return;
        };
        let unit = self.unit;
        let keeper = self.game.view(shop);
        // A size that no trade changes, so that nothing moves under the pointer.
        let (across, rows) = if keeper.trades { (2, 11) } else { (1, 7) };
        let verbs = if keeper.is_free {
            ["Take", "Put away"]
        } else {
            ["Buy", "Sell"]
        };
        let mut rest = self.open_panel(
            vec2(
                (COLUMN + 4.0) * across as f32 + 1.0,
                rows as f32 * ROW + 6.7,
            ),
            menu,
            entrance,
        );
        let width = rest.width() / across as f32;
        let sides = [
            (keeper.display_name, shop, keeper.ess),
            ("The party", self.game.leader(), self.game.purse()),
        ];
        for (column, (name, actor, ess)) in sides.into_iter().enumerate().take(across) {
            let mut rect = take_left(&mut rest, width).shrink2(vec2(unit / 4.0, 0.0));
            let mut head = take_top(&mut rect, 3.0 * unit).shrink2(vec2(unit / 2.0, unit / 5.0));
            self.sprite(take_left(&mut head, 2.6 * unit), self.portrait(actor));
            let purse = if column == 0 && !keeper.has_purse {
                String::new()
            } else {
                format!("{ess} Ess")
            };
            let purse = self.text(head, Align::Max, &purse, self.font(1.0), AMBER);
            head.max.x = purse.left();
            self.text(
                take_top(&mut head, 1.5 * unit),
                Align::Min,
                name,
                self.bold(1.1),
                CREAM,
            );
            self.text(head, Align::Min, verbs[column], self.font(0.8), QUIET);
            if menu.column(column).is_empty() {
                let text = format!("Nothing to {}", verbs[column].to_lowercase());
                self.text(rect, Align::Center, &text, self.font(0.95), DIM);
            }
            self.column(rect, menu, column, ROW, true);
        }
        self.painter.set_opacity(1.0);
    }
}
