//! The rows of a menu, which every panel and card shows in the same way.

use dungeon_content::{Column, Direction, Token};
use dungeon_sim::{Action, ActorId, Detail, Input, Menu, Row};
use egui::{Align, Color32, Id, Rect, Stroke, StrokeKind, vec2};

use super::canvas::{
    AMBER, CORAL, CREAM, Canvas, DIM, QUIET, RAISED, SKY, take_bottom, take_left, take_top,
};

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
        for (index, place) in self.page(rect, menu, &menu.column(column), height, is_live) {
            self.row(place, menu, index, is_live);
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
                &format!("More  ·  {} of {pages}", page + 1),
                self.font(0.85),
                QUIET,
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
        self.offer_row(rect, id, &menu.rows[index].label, index, menu.cursor);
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
            if is_live { AMBER } else { DIM },
        );
        self.painter
            .rect(rect, self.unit / 4.0, RAISED, rim, StrokeKind::Inside);
    }

    /// The value of the setting in the row at `index`, between arrows that change it.
    pub(super) fn stepper(&mut self, rect: Rect, label: &str, value: &str, index: usize) {
        let whole = rect.with_min_x(rect.right() - 8.0 * self.unit);
        self.text(whole, Align::Center, value, self.font(0.9), AMBER);
        let (less, more) = whole.split_left_right_at_fraction(0.5);
        for (place, direction, word, arrow, side) in [
            (less, Direction::Left, "Less", "‹", Align::Min),
            (more, Direction::Right, "More", "›", Align::Max),
        ] {
            let response =
                self.control(place, Id::unique((word, index)), &format!("{word} {label}"));
            self.text(
                place,
                side,
                arrow,
                self.bold(1.1),
                if response.hovered() { CREAM } else { QUIET },
            );
            if response.clicked() {
                let inputs = [Input::Point(index), Input::Press(Action::Move(direction))];
                self.controls.inputs.extend(inputs);
            }
        }
    }

    pub(super) fn row(&mut self, rect: Rect, menu: &Menu, index: usize, is_live: bool) {
        let row = &menu.rows[index];
        let unit = self.unit;
        self.cursor(rect, menu, index, is_live);
        let mut rest = rect.shrink2(vec2(unit / 2.0, 0.0));
        if let Some(item) = &row.item {
            let icon = take_left(&mut rest, rect.height());
            if !self
                .game
                .content()
                .abilities()
                .get(item)
                .is_some_and(|ability| self.sprite(icon, ability.frames()))
            {
                self.painter
                    .rect_filled(icon.shrink(rect.height() / 5.0), 1.0, GREY_BOX);
            }
            rest.min.x += unit / 4.0;
        } else if menu.rows.iter().any(|other| other.item.is_some()) {
            rest.min.x += rect.height() + unit / 4.0;
        }
        let detail = self.details(rest, menu, row);
        if is_live {
            self.offer(rect, Id::unique(("row", index)), menu, index);
        }
        if let Some(setting) = row.setting {
            self.stepper(
                rest,
                &row.label,
                &self.profile.settings.shown(setting),
                index,
            );
        }
        let color = if row.refusal.is_some() { DIM } else { CREAM };
        self.text(
            rest.with_max_x(detail.left() - unit / 3.0),
            Align::Min,
            &row.label,
            self.font(1.0),
            color,
        );
    }

    /// From the right: the price, the cost in MP, and the rest. Each keeps the room that the widest of its kind in
    /// that column of the menu takes, so that they line up. Gives the room that this row's have taken.
    fn details(&self, rect: Rect, menu: &Menu, row: &Row) -> Rect {
        let text_of = |row: &Row, kind: usize| {
            let kind_of = |detail: &Detail| match detail {
                Detail::Price(_) => 0,
                Detail::Mp(_) => 1,
                _ => 2,
            };
            let own = row.details.iter().filter(|detail| kind_of(detail) == kind);
            own.map(Detail::to_string).collect::<Vec<_>>().join("  ·  ")
        };
        let width_of = |text| {
            self.painter
                .layout_no_wrap(text, self.font(0.9), QUIET)
                .size()
                .x
        };
        let (mut rest, mut taken) = (rect, rect.with_min_x(rect.right()));
        for (kind, color) in [AMBER, SKY, QUIET].into_iter().enumerate() {
            let text = text_of(row, kind);
            if !text.is_empty() {
                taken.min.x = self
                    .text(rest, Align::Max, &text, self.font(0.9), color)
                    .left();
            }
            let others = menu.rows.iter().filter(|other| other.column == row.column);
            let texts = others
                .map(|other| text_of(other, kind))
                .filter(|text| !text.is_empty());
            if let Some(widest) = texts.map(width_of).reduce(f32::max) {
                rest.max.x -= widest + 0.8 * self.unit;
            }
        }
        taken
    }

    /// Why the row cannot be chosen, or else what its ability is and does, and would do to those who might wear it.
    pub(super) fn about(&self, mut rect: Rect, row: &Row, wearers: &[ActorId]) {
        let lower = rect
            .with_min_y(rect.center().y)
            .shrink2(vec2(self.unit / 2.0, 0.0));
        if row
            .item
            .as_ref()
            .is_some_and(|item| self.equipment_changes(lower, item, wearers))
        {
            rect.max.y = lower.top();
        }
        let format = self.game.content().format();
        let described = row
            .item
            .as_ref()
            .and_then(|item| self.game.content().abilities().get(item))
            .map(|ability| {
                let stats = Token::all()
                    .filter(|token| token.format() <= format)
                    .filter_map(|token| {
                        let value = ability.tokens().text(token).filter(|value| *value != "0")?;
                        let value = if token == Token::State {
                            self.game.state_name(value)
                        } else {
                            value
                        };
                        Some(token.phrase().replace('#', value).replace("+-", "−"))
                    });
                std::iter::once(ability.cell(Column::Description).to_owned())
                    .chain(stats)
                    .filter(|part| !part.is_empty())
                    .collect::<Vec<_>>()
                    .join("  ·  ")
            });
        let (text, color) = row
            .refusal
            .clone()
            .map_or((described.unwrap_or_default(), QUIET), |reason| {
                (reason, CORAL)
            });
        self.text(
            rect.shrink2(vec2(self.unit / 2.0, 0.0)),
            Align::Min,
            &text,
            self.font(0.9),
            color,
        );
    }
}
