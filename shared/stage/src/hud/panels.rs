//! The panel of shops, chests and Body Bags, and what the Party Panel shares with it.

use dungeon_content::Animation;
use dungeon_content::language::Saying;
use dungeon_sim::{ActorId, Menu, Screen};
use egui::{Align, Rect, vec2};

use super::canvas::{Canvas, take_bottom, take_left, take_top};

/// The width of a column, in units.
pub(super) const COLUMN: f32 = 15.0;
pub(super) const ROW: f32 = 1.6;

impl<'a> Canvas<'a> {
    /// An actor as it looks from the front.
    pub(super) fn portrait(&self, actor: ActorId) -> &'a Animation {
        let actor = self.game.view(actor);
        let from_the_front = |state| Animation::for_state(actor.animations, state, "down");
        (from_the_front("idle").or(from_the_front("walk"))).unwrap_or(actor.animation)
    }

    /// Opens a panel, and gives the room inside it above the line about `menu`'s row.
    pub(super) fn open_panel(&mut self, units: egui::Vec2, menu: &Menu, entrance: f32) -> Rect {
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
            let foot = take_bottom(&mut rest, 2.9 * self.unit).shrink2(vec2(self.unit / 4.0, 0.0));
            let foot = foot.with_min_y(foot.top() + 0.3 * self.unit);
            (self.painter).hline(
                foot.x_range(),
                foot.top(),
                egui::Stroke::new(1.0, self.look.edge),
            );
            self.about(foot, row, wearers);
        }
        rest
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
            [Saying::Take, Saying::PutAway]
        } else {
            [Saying::Buy, Saying::Sell]
        };
        let mut rest = self.open_panel(
            vec2(
                (COLUMN + 4.0) * across as f32 + 1.0,
                rows as f32 * ROW + 7.1,
            ),
            menu,
            entrance,
        );
        let width = rest.width() / across as f32;
        let sides = [
            (self.name_of(shop), shop, keeper.ess),
            (
                self.word(Saying::TheParty),
                self.game.leader(),
                self.game.purse(),
            ),
        ];
        for (column, (name, actor, ess)) in sides.into_iter().enumerate().take(across) {
            let mut rect = take_left(&mut rest, width).shrink2(vec2(unit / 4.0, 0.0));
            let head = take_top(&mut rect, 3.0 * unit).shrink2(vec2(unit / 2.0, unit / 5.0));
            let purse = (column > 0 || keeper.has_purse).then(|| self.say(Saying::Money, &[&ess]));
            self.in_reading_order(head, |canvas| {
                let (mut head, look) = (head, canvas.look);
                canvas.sprite(take_left(&mut head, 2.6 * unit), canvas.portrait(actor));
                let purse = purse.unwrap_or_default();
                head.min.x += unit / 3.0;
                let line = take_top(&mut head, 1.5 * unit);
                canvas.text(line, Align::Min, name, canvas.bold(1.1), look.text);
                let verb = canvas.word(verbs[column]);
                let verb = canvas.text(head, Align::Min, verb, canvas.font(0.8), look.quiet);
                head.min.x = verb.right() + unit / 3.0;
                canvas.text(head, Align::Max, &purse, canvas.font(0.95), look.accent);
            });
            if menu.column(column).is_empty() {
                let text = self.word(Saying::NothingHere);
                self.text(rect, Align::Center, text, self.font(0.95), self.look.dim);
            }
            self.column(rect, menu, column, ROW, true);
        }
        self.painter.set_opacity(1.0);
    }
}
