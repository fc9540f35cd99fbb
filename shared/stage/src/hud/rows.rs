//! The rows of a menu, which every panel and card shows in the same way.

use dungeon_content::language::Saying;
use dungeon_content::{Ability, Column, Direction, Token, fold};
use dungeon_sim::{Action, ActorId, Detail, Input, Menu, Mode, Row};
use egui::{Align, Color32, Id, Rect, Stroke, StrokeKind, vec2};

use super::canvas::{Canvas, take_bottom, take_left, take_top};

/// Stands for a listed ability that has no animation, and for nothing else.
pub(super) const GREY_BOX: Color32 = Color32::from_gray(0x80);

/// The most units that the way to further pages takes.
const MORE_HEIGHT: f32 = 1.8;

impl Canvas<'_> {
    /// One column, in rows that are `height` units high. Only a menu that `is_live` takes the pointer.
    pub(super) fn column(
        &mut self,
        rect: Rect,
        menu: &Menu,
        column: usize,
        height: f32,
        is_live: bool,
    ) {
        self.rows(rect, menu, &menu.column(column), height, is_live);
    }

    /// Like [`Self::column`], for some of a column's rows.
    pub(super) fn rows(
        &mut self,
        rect: Rect,
        menu: &Menu,
        rows: &[usize],
        height: f32,
        is_live: bool,
    ) {
        let widths = self.detail_widths(menu, rows);
        for (index, place) in self.page(rect, menu, rows, height, is_live) {
            self.aligned_row(place, menu, index, widths, is_live);
        }
    }

    /// Gives a place to each of those `rows` that are on the cursor's page, and a way to the further pages.
    pub(super) fn page(
        &mut self,
        mut rect: Rect,
        menu: &Menu,
        rows: &[usize],
        height: f32,
        is_live: bool,
    ) -> Vec<(usize, Rect)> {
        let more_height = height.min(MORE_HEIGHT) * self.unit;
        let height = height * self.unit;
        let fitting = (rect.height() / height + 0.01) as usize;
        let a_page = if rows.len() <= fitting {
            fitting
        } else {
            ((rect.height() - more_height) / height + 0.01) as usize
        }
        .max(1);
        let page = rows.iter().position(|row| *row == menu.cursor).unwrap_or(0) / a_page;
        let pages = rows.len().div_ceil(a_page);
        if pages > 1 {
            let place = take_bottom(&mut rect, more_height);
            self.text(
                place,
                Align::Center,
                &format!(
                    "{}  ·  {}",
                    self.word(Saying::More),
                    self.say(Saying::Page, &[&(page + 1), &pages])
                ),
                self.font(0.85),
                self.look.quiet,
            );
            if is_live
                && self
                    .control(
                        place,
                        Id::unique(("more", menu.rows[rows[0]].column)),
                        "More",
                    )
                    .clicked()
            {
                self.controls
                    .inputs
                    .push(Input::Point(rows[(page + 1) % pages * a_page]));
            }
        }
        let shown = rows.iter().skip(page * a_page).take(a_page);
        shown
            .map(|index| (*index, take_top(&mut rect, height)))
            .collect()
    }

    /// Makes `rect` stand for a row of the open menu.
    pub(super) fn offer(&mut self, rect: Rect, id: Id, menu: &Menu, index: usize) {
        let label = self.game.label_of(&menu.rows[index], self.words);
        self.offer_row(rect, id, &label, index, menu.cursor);
    }

    pub(super) fn offer_row(
        &mut self,
        rect: Rect,
        id: Id,
        label: &str,
        index: usize,
        cursor: usize,
    ) {
        let response = self.control(rect, id, label);
        // Only a pointer that moves takes the cursor, or one at rest would fight the keys.
        if response.clicked() {
            self.controls.inputs.push(Input::Choose(index));
        } else if response.hovered()
            && index != cursor
            && self
                .ui
                .input(|input| input.pointer.delta() != egui::Vec2::ZERO)
        {
            self.controls.inputs.push(Input::Point(index));
        }
    }

    /// Marks the row if the cursor is on it.
    pub(super) fn cursor(&self, rect: Rect, menu: &Menu, index: usize, is_live: bool) {
        if index == menu.cursor {
            self.mark(rect, is_live);
        }
    }

    pub(super) fn mark(&self, rect: Rect, is_live: bool) {
        let rim = Stroke::new(
            (self.unit / 14.0).max(1.0),
            if is_live {
                self.look.accent
            } else {
                self.look.dim
            },
        );
        self.painter.rect(
            rect,
            self.rounding(0.25),
            self.look.cursor,
            rim,
            StrokeKind::Inside,
        );
    }

    /// The value of the setting in the row at `index`, between arrows that change it. Gives the room that it takes.
    pub(super) fn stepper(&mut self, rect: Rect, label: &str, value: &str, index: usize) -> Rect {
        let taken = rect.with_min_x(rect.right() - 10.0 * self.unit);
        // The arrows stay with the keys that they stand for.
        let whole = self.placed(taken);
        let mirror = self.mirror.take();
        let middle = whole.shrink2(vec2(0.7 * self.unit, 0.0));
        self.label(middle, Align::Center, value, 0.9, self.look.accent);
        let (less, more) = whole.split_left_right_at_fraction(0.5);
        for (place, direction, word, arrow, side) in [
            (less, Direction::Left, "Less", "‹", Align::Min),
            (more, Direction::Right, "More", "›", Align::Max),
        ] {
            let response =
                self.control(place, Id::unique((word, index)), &format!("{word} {label}"));
            let color = if response.hovered() {
                self.look.text
            } else {
                self.look.quiet
            };
            self.text(place, side, arrow, self.bold(1.1), color);
            if response.clicked() {
                let inputs = [Input::Point(index), Input::Press(Action::Move(direction))];
                self.controls.inputs.extend(inputs);
            }
        }
        self.mirror = mirror;
        taken
    }

    /// A row that has no others to line up with.
    pub(super) fn row(&mut self, rect: Rect, menu: &Menu, index: usize, is_live: bool) {
        self.aligned_row(
            rect,
            menu,
            index,
            self.detail_widths(menu, &[index]),
            is_live,
        );
    }

    fn aligned_row(
        &mut self,
        rect: Rect,
        menu: &Menu,
        index: usize,
        widths: [f32; 3],
        is_live: bool,
    ) {
        let (row, unit) = (&menu.rows[index], self.unit);
        let label = self.game.label_of(row, self.words);
        self.cursor(rect, menu, index, is_live);
        if is_live {
            self.offer(rect, Id::unique(("row", index)), menu, index);
        }
        self.in_reading_order(rect, |canvas| {
            let mut rest = rect.shrink2(vec2(unit / 2.0, 0.0));
            if menu.rows.iter().any(|other| other.item.is_some()) {
                let icon = take_left(&mut rest, rect.height());
                rest.min.x += unit / 4.0;
                if let Some(item) = &row.item {
                    canvas.item_icon(icon, item);
                }
            }
            let taken = match row.setting {
                Some(setting) => {
                    let value = canvas.profile.settings.shown(setting, canvas.words);
                    canvas.stepper(rest, &label, &value, index)
                }
                None => canvas.details(rest, row, widths),
            };
            let color = if row.refusal.is_some() {
                canvas.look.dim
            } else {
                canvas.look.text
            };
            rest.max.x = taken.left() - unit / 3.0;
            canvas.text(rest, Align::Min, &label, canvas.font(1.0), color);
        });
    }

    fn item_icon(&mut self, rect: Rect, item: &str) {
        let ability = self.game.content().abilities().get(item);
        if !ability.is_some_and(|ability| self.sprite(rect, ability.frames())) {
            let place = self.placed(rect.shrink(rect.height() / 5.0));
            self.painter.rect_filled(place, 1.0, GREY_BOX);
        }
    }

    /// A row's price, its cost in MP, and the rest.
    fn detail_texts(&self, row: &Row) -> [String; 3] {
        let kind_of = |detail: &Detail| match detail {
            Detail::Price(_) => 0,
            Detail::Mp(_) => 1,
            _ => 2,
        };
        // An upright shop has no room for the currency beside each name. Its purses say it.
        let is_narrow = self.game.mode() == Mode::Shop && self.view.width() < self.view.height();
        [0, 1, 2].map(|kind| {
            if let Some(Detail::Price(price)) = row
                .details
                .iter()
                .find(|own| is_narrow && kind_of(own) == kind)
            {
                return price.to_string();
            }
            let own = row.details.iter().filter(|detail| kind_of(detail) == kind);
            Detail::joined(own, self.words)
        })
    }

    /// The room that each kind of detail needs in those rows, so that they line up.
    fn detail_widths(&self, menu: &Menu, rows: &[usize]) -> [f32; 3] {
        let mut widths = [0.0_f32; 3];
        for index in rows {
            for (width, text) in widths.iter_mut().zip(self.detail_texts(&menu.rows[*index])) {
                if !text.is_empty() {
                    *width = width.max(self.width_of(&text, self.font(0.9)) + 0.8 * self.unit);
                }
            }
        }
        widths
    }

    /// They stand from the end of `rect`. Gives the room that they have taken.
    fn details(&self, mut rect: Rect, row: &Row, widths: [f32; 3]) -> Rect {
        let mut taken = rect.with_min_x(rect.right());
        let colors = [self.look.accent, self.look.magic, self.look.quiet];
        for (kind, text) in self.detail_texts(row).iter().enumerate() {
            if !text.is_empty() {
                taken.min.x = self
                    .text(rect, Align::Max, text, self.font(0.9), colors[kind])
                    .left();
            }
            rect.max.x -= widths[kind];
        }
        taken
    }

    /// Why the row cannot be chosen, or else what its ability is and does, and would do to those who might wear it.
    pub(super) fn about(&mut self, rect: Rect, row: &Row, wearers: &[ActorId]) {
        self.in_reading_order(rect, |canvas| {
            let mut rect = rect.shrink2(vec2(canvas.unit / 2.0, 0.0));
            let lower = rect.with_min_y(rect.center().y);
            if (row.item.as_ref())
                .is_some_and(|item| canvas.equipment_changes(lower, item, wearers))
            {
                rect.max.y = lower.top();
            }
            let abilities = canvas.game.content().abilities();
            let (text, color) = match (
                &row.why_not,
                row.item.as_ref().and_then(|item| abilities.get(item)),
            ) {
                (Some(refusal), _) => (refusal.words(canvas.words), canvas.look.bad),
                (None, Some(ability)) => (canvas.description(ability), canvas.look.quiet),
                (None, None) => return,
            };
            canvas.text(rect, Align::Min, &text, canvas.font(0.9), color);
        });
    }

    fn description(&self, ability: &Ability) -> String {
        let format = self.game.content().format();
        let mut parts = vec![
            self.words
                .text(ability.cell(Column::Description))
                .to_owned(),
        ];
        for token in Token::all().filter(|token| token.format() <= format) {
            let Some(value) = ability.tokens().text(token).filter(|value| *value != "0") else {
                continue;
            };
            parts.push(match (token, token.saying()) {
                (_, Some(saying)) => self.say(saying, &[&value]).replace("+-", "−"),
                (Token::State, _) => self.words.text(self.game.state_name(value)).to_owned(),
                (Token::Element, _) => self.words.text(&fold(value)).to_owned(),
                _ => continue,
            });
        }
        parts.retain(|part| !part.is_empty());
        parts.join("  ·  ")
    }
}
