//! The Balance panel: a row for each fight on the winning way, with a plot of each of its figures.

use dungeon_content::Content;
use dungeon_sim::{Balance, FightBalance, Spread, clock_of_seconds};
use egui::{
    Align, Align2, Color32, FontId, Layout, Rect, RichText, Role, Sense, Ui, WidgetInfo, vec2,
};
use egui_material_icons::icons::{ICON_BALANCE, ICON_ERROR, ICON_HISTORY, ICON_INFO};

use super::reveal;
use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{empty_ui, labelled_button, line_ui, primary_button, rows_ui, sentence};
use crate::workbench::{Balancing, Command, Workbench};

const TITLES: [&str; 5] = ["Chance of a win", "HP on arrival", "Level", "Ess", "Time"];
const MOST_CHANGES: usize = 3;
/// The room for a figure, at the left of its plot.
const FIGURE_WIDTH: f32 = 10.0 * GRID;

#[derive(Default)]
pub(crate) struct BalancePanel {
    run: Option<Balancing>,
    /// What the run before it found.
    earlier: Option<Balance>,
}

/// One figure of a fight.
struct Plot {
    spread: Spread,
    /// What would fill the bar for this fight, if that is less than the whole column.
    full: Option<f64>,
    text: String,
    range: String,
}

fn plots(fight: &FightBalance) -> [Plot; 5] {
    let plot = |spread: Spread, words: fn(f64) -> String| Plot {
        spread,
        full: None,
        text: words(spread.median),
        range: format!("from {} to {}", words(spread.least), words(spread.most)),
    };
    let number = |value: f64| format!("{value:.0}");
    let mut chance = Spread::default();
    (chance.least, chance.median, chance.most) = (fight.win_rate, fight.win_rate, fight.win_rate);
    [
        Plot {
            full: Some(1.0),
            range: format!("in {} fights", fight.fought),
            ..plot(chance, |rate| format!("{:.0}%", rate * 100.0))
        },
        Plot {
            full: Some(fight.full_hp.median),
            ..plot(fight.hp, number)
        },
        plot(fight.level, number),
        plot(fight.ess, number),
        plot(fight.seconds, clock_of_seconds),
    ]
}

/// `what` is the game that is being measured.
pub(crate) fn balance_progress_ui(ui: &mut Ui, run: &Balancing, what: &str) {
    let playing = |done| format!("Playing {what}: {done} of {} seeds", run.steps);
    super::measuring_ui(ui, run, "Cancel the balance", what, playing);
}

impl BalancePanel {
    pub(crate) fn start(&mut self, context: &egui::Context, content: &Content) {
        let last = self.run.replace(Balancing::start(context, content));
        if let Some(Ok(balance)) = last.as_ref().and_then(Balancing::result) {
            self.earlier = Some(balance.clone());
        }
    }

    pub(crate) fn ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let Some(run) = &self.run else {
            let text = "Play the winning way on many seeds, and see how hard each fight is.";
            return empty_ui(ui, ICON_BALANCE, text, |ui| {
                bench.command_ui(ui, Command::Balance, |ui| {
                    primary_button(ui, None, "Measure")
                })
            });
        };
        let Some(result) = run.result() else {
            return balance_progress_ui(ui, run, "the game");
        };
        let tokens = tokens(ui);
        ui.horizontal_wrapped(|ui| {
            bench.command_ui(ui, Command::Balance, |ui| {
                labelled_button(ui, ICON_BALANCE, "Measure again")
            });
            if let Ok(balance) = result {
                ui.label(
                    RichText::new(format!("{}.", balance.headline()))
                        .font(dungeon_stage::bold(theme::BODY_SIZE)),
                );
            }
            if !run.content.plays_like(bench.content) {
                ui.colored_label(tokens.accent_text, "The game has been edited since.");
            }
        });
        let balance = match result {
            Ok(balance) => balance,
            Err(cause) => return line_ui(ui, ICON_ERROR, tokens.danger, sentence(cause)),
        };
        for note in &balance.notes {
            line_ui(ui, ICON_INFO, tokens.quiet, sentence(note));
        }
        let changes = self
            .earlier
            .iter()
            .flat_map(|earlier| balance.changes_since(earlier));
        let changes: Vec<_> = changes.collect();
        let (first, rest) = changes.split_at(changes.len().min(MOST_CHANGES));
        for change in first {
            line_ui(ui, ICON_HISTORY, tokens.accent_text, sentence(change));
        }
        if !rest.is_empty() {
            ui.weak(format!("And {} more.", rest.len()))
                .on_hover_text(rest.join("\n"));
        }
        if balance.fights.is_empty() {
            return line_ui(ui, ICON_INFO, tokens.quiet, "The way has no battle.");
        }
        if bench.status.hint.is_empty() {
            "A bar is the median, and its thin line runs from the least to the most. Click a fight to go to it.".clone_into(&mut bench.status.hint);
        }
        table_ui(ui, bench, &balance.fights);
    }
}

fn table_ui(ui: &mut Ui, bench: &mut Workbench<'_>, fights: &[FightBalance]) {
    let tokens = tokens(ui);
    let rows: Vec<_> = fights.iter().map(plots).collect();
    let top = |column: usize| {
        let ends = rows
            .iter()
            .map(|row| row[column].spread.most.max(row[column].full.unwrap_or(0.0)));
        ends.fold(f64::EPSILON, f64::max)
    };
    let tops = [0, 1, 2, 3, 4].map(top);
    let width = (ui.available_width() - 3.0 * GRID) / 6.2;
    let cell = |row: Rect, column: usize| {
        let left = row.left() + width * (1.2 + column as f32);
        Rect::from_x_y_ranges(left..=left + width - 5.0 * GRID, row.y_range())
    };
    let (_, head) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let places = (0..).map(|column| cell(head, column)).zip(TITLES);
    for (place, title) in places.chain([(head.translate(vec2(GRID, 0.0)), "Fight")]) {
        let font = dungeon_stage::bold(theme::SMALL_SIZE);
        ui.painter_at(place).text(
            place.left_center(),
            Align2::LEFT_CENTER,
            title,
            font,
            tokens.quiet,
        );
    }
    rows_ui(ui, rows.len(), |ui, index| {
        let (fight, (_, row)) = (
            &fights[index],
            ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT)),
        );
        if index % 2 == 1 {
            ui.painter()
                .rect_filled(row, theme::RADIUS, ui.visuals().faint_bg_color);
        }
        let name = row.with_max_x(cell(row, 0).left()).shrink2(vec2(GRID, 0.0));
        let name_ui = &mut ui.new_child(
            egui::UiBuilder::new()
                .max_rect(name)
                .layout(Layout::left_to_right(Align::Center)),
        );
        name_ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        if name_ui
            .link(&fight.actor)
            .accessible_name(format!("Go to {}", fight.actor))
            .on_hover_text(format!("On {}", fight.map))
            .clicked()
        {
            reveal(bench, Some(&fight.actor), Some(&fight.map));
        }
        for (column, plot) in rows[index].iter().enumerate() {
            let color = match (column, fight.win_rate) {
                (0, ..0.5) => tokens.danger,
                (0, ..0.9) => tokens.accent,
                (0, _) => tokens.good,
                _ => tokens.kinds[column - 1],
            };
            let label = format!(
                "{} of {}: {}, {}",
                TITLES[column], fight.actor, plot.text, plot.range
            );
            let response = ui.interact(
                cell(row, column),
                ui.make_persistent_id((index, column)),
                Sense::hover(),
            );
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &label));
            plot.paint(ui, response.rect, tops[column], color);
            response.on_hover_text(label);
        }
    });
}

impl Plot {
    /// `top` is the value at the right edge.
    fn paint(&self, ui: &Ui, rect: Rect, top: f64, color: Color32) {
        let (tokens, painter) = (tokens(ui), ui.painter());
        let font = FontId::proportional(theme::BODY_SIZE - 1.0);
        painter.text(
            rect.left_center() + vec2(FIGURE_WIDTH - GRID, 0.0),
            Align2::RIGHT_CENTER,
            &self.text,
            font,
            tokens.text,
        );
        let bar = rect
            .with_min_x(rect.left() + FIGURE_WIDTH)
            .shrink2(vec2(0.0, 1.75 * GRID));
        let x = |value: f64| bar.left() + bar.width().max(0.0) * (value / top) as f32;
        painter.rect_filled(
            bar.with_max_x(x(self.full.unwrap_or(top))),
            1.0,
            tokens.line,
        );
        painter.rect_filled(bar.with_max_x(x(self.spread.median)), 1.0, color);
        if self.spread.most > self.spread.least {
            painter.hline(
                x(self.spread.least)..=x(self.spread.most),
                bar.center().y,
                (1.5, tokens.text),
            );
        }
    }
}
