//! The Party Panel: a column for each member, with its stats above its things.

use dungeon_content::language::{Saying, Term};
use dungeon_content::limits;
use dungeon_sim::{ActorId, Input, Menu, Screen};
use egui::{Align, Id, Rect, Stroke, vec2};

use super::canvas::{Canvas, take_bottom, take_left, take_top};
use super::panels::{COLUMN, ROW};

/// The heights of a member's head and of its stats, in units.
const HEAD: f32 = 3.9;
const STATS: f32 = 1.8;
const ROWS_A_STEP: usize = 8;

impl Canvas<'_> {
    /// `menus` are the members' slots, then any that was opened over them.
    pub(super) fn party_panel(&mut self, menus: &[Menu], entrance: f32) {
        let (Some(slots), Some(top)) = (menus.first(), menus.last()) else {
            return;
        };
        let (unit, party) = (self.unit, self.game.party());
        let fitting = (self.room.width() / unit / (COLUMN - 1.0)) as usize;
        let across = party.len().min(fitting).max(1);
        let is_refused = (top.rows.get(top.cursor)).is_some_and(|row| row.refusal.is_some());
        // It grows in large steps, so that rows seldom move under the pointer.
        let held = party
            .iter()
            .map(|member| self.game.view(*member).inventory.len());
        let rows = (held.max().unwrap_or(0) + 1)
            .next_multiple_of(ROWS_A_STEP)
            .min(limits::INVENTORY_SLOTS);
        let size = vec2(
            (COLUMN + 3.0) * across as f32 + if across == 1 { 7.0 } else { 1.0 },
            (rows + 1) as f32 * ROW
                + 4.4
                + 1.4 * f32::from(across < party.len())
                + HEAD
                + STATS
                + self.standing_height(),
        );
        let mut rest = self.open_panel(size, if is_refused { top } else { slots }, entrance);
        let width = rest.width() / across as f32;
        let first = slots.rows.get(slots.cursor).map_or(0, |row| row.column) / across * across;
        if across < party.len() {
            let place = take_top(&mut rest, 1.4 * unit);
            let (page, pages) = (first / across, party.len().div_ceil(across));
            let text = format!("‹  {}  ›", self.say(Saying::Page, &[&(page + 1), &pages]));
            self.text(place, Align::Center, &text, self.font(0.9), self.look.quiet);
            let next = slots.column((page + 1) % pages * across);
            if menus.len() == 1
                && self
                    .control(place, Id::unique("members"), "More members")
                    .clicked()
            {
                (self.controls.inputs).extend(next.first().copied().map(Input::Point));
            }
        }
        let mut places = Vec::new();
        for (column, member) in party.iter().enumerate().skip(first).take(across) {
            let mut rect = take_left(&mut rest, width).shrink2(vec2(0.4 * unit, 0.0));
            if column > first {
                let stroke = Stroke::new(1.0, self.look.edge);
                (self.painter).vline(
                    rect.left() - 0.4 * unit,
                    rect.y_range().shrink(unit / 4.0),
                    stroke,
                );
            }
            let head = take_top(&mut rect, (HEAD + STATS + self.standing_height()) * unit);
            places.push((
                *member,
                self.in_reading_order(head, |canvas| canvas.member(head, *member)),
            ));
            self.things(rect, slots, column, menus.len() == 1);
        }
        if menus.len() > 1 {
            self.item_menu(slots, top);
        }
        self.floating_texts(|actor| {
            let (_, place) = places.iter().find(|(member, _)| *member == actor)?;
            Some(*place)
        });
        self.painter.set_opacity(1.0);
    }

    /// Gives where the portrait went.
    fn member(&mut self, mut rect: Rect, member: ActorId) -> Rect {
        let (unit, look, stats) = (self.unit, self.look, self.game.stats(member));
        let mut head = take_top(&mut rect, HEAD * unit).shrink2(vec2(0.0, 0.25 * unit));
        let portrait = take_left(&mut head, (HEAD - 0.5) * unit);
        self.well(portrait);
        self.sprite(portrait.shrink(unit / 8.0), self.portrait(member));
        head.min.x += 0.6 * unit;
        let line = take_top(&mut head, 1.7 * unit);
        self.text(
            line,
            Align::Min,
            self.name_of(member),
            self.bold(1.15),
            look.accent,
        );
        let hp = self.say(Saying::HpOf, &[&stats.hp.shown(), &stats.full_hp.shown()]);
        self.text(
            take_top(&mut head, 1.25 * unit),
            Align::Min,
            &hp,
            self.font(0.85),
            look.text,
        );
        self.health_bar(take_top(&mut head, 0.4 * unit), member);
        self.standing(take_top(&mut rect, self.standing_height() * unit), member);

        let width = (rect.width() + 0.3 * unit) / 3.0;
        rect = rect.with_max_y(rect.top() + 1.5 * unit);
        for (term, value) in [
            (Term::Attack, stats.attack),
            (Term::Defense, stats.defense),
            (Term::Speed, stats.speed),
        ] {
            let mut chip = take_left(&mut rect, width);
            chip.max.x -= 0.3 * unit;
            self.well(chip);
            self.announce(chip, &format!("{} {value}", self.words.term(term)));
            chip = chip.shrink2(vec2(0.35 * unit, 0.0));
            let number = self.text(
                chip,
                Align::Max,
                &value.to_string(),
                self.bold(0.85),
                look.text,
            );
            chip.max.x = number.left() - 0.2 * unit;
            self.text(
                chip,
                Align::Min,
                self.words.term(term),
                self.font(0.78),
                look.quiet,
            );
        }
        self.placed(portrait)
    }

    /// A member's slots, and below them Sort with how many are in use.
    fn things(&mut self, mut rect: Rect, slots: &Menu, column: usize, is_live: bool) {
        let (unit, look, rows) = (self.unit, self.look, slots.column(column));
        let Some((sort, held)) = rows.split_last() else {
            return;
        };
        let foot = take_bottom(&mut rect, ROW * unit);
        self.row(foot, slots, *sort, is_live);
        self.in_reading_order(foot, |canvas| {
            let count = format!("{}/{}", held.len(), limits::INVENTORY_SLOTS);
            let place = foot.shrink2(vec2(unit / 2.0, 0.0));
            canvas.text(place, Align::Max, &count, canvas.font(0.85), look.quiet);
        });
        if held.is_empty() {
            let text = self.word(Saying::CarriesNothing);
            self.text(rect, Align::Center, text, self.font(0.95), look.dim);
        }
        self.rows(rect, slots, held, ROW, is_live);
    }

    /// What to do with the thing that was chosen, or to whom.
    fn item_menu(&mut self, slots: &Menu, top: &Menu) {
        let unit = self.unit;
        let item = slots.rows.get(slots.cursor).map_or("", |row| &row.label);
        let heading = match top.screen {
            Screen::Recipients(..) => self.say(Saying::GiveTo, &[&item]),
            Screen::Targets { .. } => self.say(Saying::UseOn, &[&item]),
            _ => self.words.text(item).to_owned(),
        };
        let rect = self.centred(vec2(COLUMN, 3.2 + top.rows.len() as f32 * 1.8));
        let shade = super::NIGHT.gamma_multiply(0.5);
        (self.painter).rect_filled(rect.expand(unit / 2.0), self.rounding(0.7), shade);
        (self.painter).rect_filled(rect, self.rounding(0.4), self.look.panel.to_opaque());
        self.panel(rect);
        let mut rest = rect.shrink(unit / 2.0);
        let head = take_top(&mut rest, 2.2 * unit);
        self.text(
            head,
            Align::Center,
            &heading,
            self.bold(1.05),
            self.look.accent,
        );
        self.column(rest, top, 0, 1.8, true);
    }
}
