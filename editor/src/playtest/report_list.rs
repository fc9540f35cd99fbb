//! The Reports panel, and the reports' pins on the map.

use dungeon_content::{Subject, same_name};
use dungeon_sim::clock;
use dungeon_slots::{Publication, Report, ReportNumber, local_time};
use egui::{
    Align, Align2, FontId, Label, Layout, Painter, RichText, ScrollArea, Shape, Ui, UiBuilder, vec2,
};
use egui_material_icons::icons::{
    ICON_BUG_REPORT, ICON_CHECK_CIRCLE, ICON_PLAY_ARROW, ICON_RADIO_BUTTON_CHECKED, ICON_REPLAY,
};

use super::reports::keep_as_playtest;
use crate::canvas::{Projection, paint_tag};
use crate::theme::{self, GRID, overlay, tokens};
use crate::widgets::{
    TEXT_MARGIN, empty_ui, labelled_button, rows_ui, shortened, single_line, takes_enter,
    text_edit_ui,
};
use crate::workbench::{ListRow, Message, News, PlayMessage, ReportSource, RowIcon, Workbench};

#[derive(Default)]
pub(super) struct ReportList {
    pub(super) chosen: Option<ReportNumber>,
    /// What has been typed to each, and not sent yet.
    answers: std::collections::BTreeMap<ReportNumber, String>,
}

fn first_line(report: &Report) -> &str {
    report.note.lines().next().unwrap_or("No note")
}

fn open(bench: &mut Workbench<'_>, number: ReportNumber, is_on_own_version: bool) {
    bench.send(PlayMessage::OpenReport {
        source: ReportSource::Sent(number),
        is_on_own_version,
    });
}

impl ReportList {
    pub(super) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let mut reports: Vec<_> = bench.news.reports.iter().collect();
        reports.sort_by_key(|report| report.closed);
        let chosen = reports
            .iter()
            .find(|report| Some(report.number) == self.chosen);
        let Some(&shown) = chosen.or(reports.first()) else {
            let text = "A tester presses F4 in Play, in dungeon-player or in a browser, and their run arrives here.";
            return empty_ui(ui, ICON_BUG_REPORT, text, |_| {});
        };
        // So that a report that arrives does not take the place of the one being answered.
        self.chosen = Some(shown.number);
        let (list, details) = ui.max_rect().split_left_right_at_fraction(0.32);
        ui.scope_builder(UiBuilder::new().id_salt("list").max_rect(list), |ui| {
            rows_ui(ui, reports.len(), |ui, index| {
                self.row_ui(ui, bench, reports[index])
            });
        });
        let details = details.with_min_x(details.left() + 2.0 * GRID);
        ui.scope_builder(
            UiBuilder::new().id_salt("details").max_rect(details),
            |ui| self.details_ui(ui, bench, shown),
        );
    }

    fn row_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, report: &Report) {
        let row = ListRow {
            leading: if report.closed {
                RowIcon::Mark(ICON_CHECK_CIRCLE, tokens(ui).good)
            } else {
                RowIcon::Mark(ICON_BUG_REPORT, tokens(ui).danger)
            },
            label: &format!("{}. {}", report.number, shortened(first_line(report), 22)),
            detail: report.tester_in_words(),
            is_selected: self.chosen == Some(report.number),
        };
        let row = row
            .ui(ui, bench)
            .accessible_name(format!("Report {}", report.number));
        if row.double_clicked() {
            open(bench, report.number, true);
        } else if row.clicked() {
            self.chosen = Some(report.number);
            if let Some((map, _)) = bench.content.maps().entry(&report.map) {
                bench
                    .selection
                    .select(bench.content, Subject::Map(map.clone()));
                bench.send(Message::ShowCell(report.at));
            }
        }
    }

    fn details_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, report: &Report) {
        let number = report.number;
        ui.horizontal(|ui| {
            if labelled_button(ui, ICON_PLAY_ARROW, "Open")
                .on_hover_text("Go to that moment, on the version that the tester played")
                .accessible_name("Open the report")
                .clicked()
            {
                open(bench, number, true);
            }
            if labelled_button(ui, ICON_REPLAY, "Replay on my level")
                .on_hover_text("See where the same inputs lead on the level as it is now")
                .clicked()
            {
                open(bench, number, false);
            }
            if labelled_button(ui, ICON_RADIO_BUTTON_CHECKED, "Keep as a playtest")
                .on_hover_text("It will expect what the same inputs do on the level as it is now")
                .clicked()
            {
                bench.later(move |session| keep_as_playtest(session, number));
            }
        });
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), theme::ROW_HEIGHT),
            Layout::right_to_left(Align::Center),
            |ui| {
                let typed = self.answers.entry(number).or_default();
                let has_answer = !typed.trim().is_empty();
                let label = if report.closed {
                    "Reopen"
                } else {
                    "Close the report"
                };
                let is_switched = ui.button(label).clicked();
                let is_clicked = ui
                    .add_enabled(has_answer, egui::Button::new("Answer"))
                    .clicked();
                let field = single_line(typed)
                    .hint_text("An answer for the tester")
                    .char_limit(Publication::LONGEST_NOTE)
                    .return_key(None);
                let field =
                    text_edit_ui(ui, field.margin(TEXT_MARGIN).desired_width(f32::INFINITY))
                        .accessible_name("Answer for the tester");
                if is_clicked || is_switched || has_answer && field.has_focus() && takes_enter(ui) {
                    let (answer, is_closed) = (std::mem::take(typed), report.closed != is_switched);
                    bench.later(move |session| {
                        let work = move |team: &dyn dungeon_slots::Team| {
                            team.answer_report(number, &answer, is_closed)
                        };
                        session.call_team(
                            "Answering…",
                            "The report was not answered",
                            work,
                            |_, ()| {},
                        );
                    });
                }
            },
        );
        ScrollArea::vertical().id_salt(number.0).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            if !report.note.is_empty() {
                ui.add(Label::new(&report.note).wrap());
            }
            let Report { game, at, map, .. } = report;
            let (tester, time, played) = (report.tester_in_words(), local_time(report.time), clock(report.ticks));
            ui.add(Label::new(RichText::new(format!("From {tester} on {game}, {time}. At {at} of {map}, after {played} of play.")).weak()).wrap());
            if let Some(user) = report.answered_by.as_ref().filter(|_| report.closed || !report.answer.is_empty()) {
                let deed = if report.closed { "Closed" } else { "Answered" };
                let answer = if report.answer.is_empty() { String::new() } else { format!(": “{}”", report.answer) };
                ui.add(Label::new(RichText::new(format!("{deed} by {user}{answer}")).color(tokens(ui).good)).wrap());
            }
        });
    }
}

/// A numbered pin where each open report was made. Under the pointer, it shows the note.
pub(super) fn paint_pins(
    painter: &Painter,
    projection: &Projection,
    news: &News,
    chosen: Option<ReportNumber>,
    map: &str,
) {
    const RADIUS: f32 = 2.25 * GRID;
    let mut here: Vec<_> = news
        .open_reports()
        .filter(|report| same_name(&report.map, map) && projection.visible().contains(report.at))
        .collect();
    here.sort_by_key(|report| (Some(report.number) == chosen, report.number));
    let pointer = painter.ctx().pointer_hover_pos();
    let mut pointed = None;
    for report in here {
        let tip = projection.screen_from_cell(report.at).center();
        let head = tip - vec2(0.0, 2.0 * RADIUS);
        let color = if Some(report.number) == chosen {
            overlay::ACCENT
        } else {
            overlay::DANGER
        };
        painter.circle(head, RADIUS, color, (1.5, overlay::SHADE));
        let neck = vec2(0.7, 0.0) * RADIUS;
        let shoulder = head + vec2(0.0, 0.6 * RADIUS);
        painter.add(Shape::convex_polygon(
            vec![shoulder - neck, shoulder + neck, tip],
            color,
            egui::Stroke::NONE,
        ));
        painter.text(
            head,
            Align2::CENTER_CENTER,
            report.number,
            FontId::proportional(theme::SMALL_SIZE),
            egui::Color32::BLACK,
        );
        let rect = egui::Rect::from_center_size(head, egui::Vec2::splat(2.0 * RADIUS));
        if pointer.is_some_and(|pointer| rect.contains(pointer)) {
            pointed = Some((rect, report));
        }
    }
    if let Some((rect, report)) = pointed {
        paint_tag(
            painter,
            rect,
            &shortened(first_line(report), 80),
            overlay::LIGHT,
        );
    }
}
