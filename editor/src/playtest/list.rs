//! The game's playtests, whether each passes now, and the note and the steps of one.

use dungeon_content::{FileData, GamePath, Subject, decode_text, same_name};
use dungeon_sim::{Script, ScriptError, clock};
use egui::{Align, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2};
use egui_material_icons::icons::{
    ICON_ADD, ICON_CHECK_CIRCLE, ICON_CLOSE, ICON_DELETE, ICON_EDIT, ICON_ERROR,
    ICON_HOURGLASS_EMPTY, ICON_PLAY_ARROW, ICON_RADIO_BUTTON_CHECKED, ICON_WARNING,
};

use super::playing::Playing;
use super::results::PlaytestResults;
use super::script_text::{
    self, accept_outcome, expectation, expectation_prompt, is_known_to_fail, marked, split_note,
    with_line,
};
use crate::theme::{self, GRID, tokens};
use crate::widgets::{empty_ui, icon_button, icon_only, labelled_button, rows_ui};
use crate::workbench::{ListRow, PlayMessage, Prompt, ReplayStart, RowIcon, TextField, Workbench};

const LINE_HEIGHT: f32 = 4.5 * GRID;

#[derive(Default)]
pub(crate) struct PlaytestList {
    /// The playtest and the line that the steps were last scrolled to.
    followed: Option<(String, usize)>,
    /// Whether the note of the chosen playtest is to take the keyboard.
    pub(super) focuses_note: bool,
}

/// The playtest that is chosen.
struct Shown<'a> {
    name: &'a str,
    path: &'a GamePath,
    data: &'a FileData,
    text: String,
    failure: Option<ScriptError>,
}

impl Shown<'_> {
    fn open(&self, bench: &mut Workbench<'_>, start_at: ReplayStart) {
        let (name, script) = (self.name.to_owned(), Script::of_file(self.path, self.data));
        bench.send(PlayMessage::Watch {
            name,
            script,
            start_at,
        });
    }
}

impl PlaytestList {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        results: &PlaytestResults,
        playing: Option<&Playing>,
    ) {
        let playtests: Vec<_> = bench.content.playtests().collect();
        let Some(&(name, path, data)) = playtests
            .iter()
            .find(|(name, ..)| same_name(name, &bench.selection.playtest))
            .or(playtests.first())
        else {
            return empty_ui(
                ui,
                ICON_RADIO_BUTTON_CHECKED,
                "Press F5, play a while, and click Save as a playtest. It is then run again after every edit.",
                |_| {},
            );
        };
        let outcome = |name: &str| {
            results
                .outcomes
                .iter()
                .find(|result| result.name == name)
                .map(|result| result.outcome.clone())
        };
        let text = data
            .bytes()
            .ok()
            .and_then(|bytes| decode_text(path, bytes).ok())
            .unwrap_or_default()
            .into_owned();
        let shown = Shown {
            name,
            path,
            data,
            text,
            failure: outcome(name).and_then(Result::err),
        };
        let (list, details) = ui.max_rect().split_left_right_at_fraction(0.32);
        ui.scope_builder(
            egui::UiBuilder::new().id_salt("list").max_rect(list),
            |ui| {
                rows_ui(ui, playtests.len(), |ui, index| {
                    let (name, path, data) = playtests[index];
                    let (icon, detail) = match outcome(name) {
                        Some(Ok(ticks))
                            if results.tested == Some(bench.document.change_count()) =>
                        {
                            (
                                RowIcon::Mark(ICON_CHECK_CIRCLE, tokens(ui).good),
                                format!("passes, {}", clock(ticks)),
                            )
                        }
                        Some(Err(_)) if results.known_to_fail.iter().any(|known| known == name) => {
                            (
                                RowIcon::Mark(ICON_WARNING, tokens(ui).accent_text),
                                "known to fail".to_owned(),
                            )
                        }
                        Some(Err(error)) => (
                            RowIcon::Mark(ICON_ERROR, tokens(ui).danger),
                            format!("fails at line {}", error.line),
                        ),
                        _ => (RowIcon::Icon(ICON_HOURGLASS_EMPTY), "running…".to_owned()),
                    };
                    let row = ListRow {
                        leading: icon,
                        label: name,
                        detail: &detail,
                        is_selected: name == shown.name,
                    }
                    .ui(ui, bench)
                    .accessible_name(format!("{name}: {detail}"));
                    if row.clicked() {
                        name.clone_into(&mut bench.selection.playtest);
                    }
                    if row.double_clicked() {
                        Shown {
                            name,
                            path,
                            data,
                            text: String::new(),
                            failure: None,
                        }
                        .open(bench, ReplayStart::Running);
                    }
                })
            },
        );
        ui.scope_builder(
            egui::UiBuilder::new()
                .id_salt(name)
                .max_rect(details.with_min_x(details.left() + 2.0 * GRID)),
            |ui| {
                header_ui(ui, bench, &shown, std::mem::take(&mut self.focuses_note));
                self.steps_ui(ui, bench, &shown, playing);
            },
        );
    }

    /// A click goes to a step.
    fn steps_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        shown: &Shown<'_>,
        playing: Option<&Playing>,
    ) {
        let is_open = |playing: &&Playing| {
            playing
                .script
                .as_ref()
                .is_some_and(|script| script.name == shown.name)
        };
        let current = playing.filter(is_open).and_then(|playing| playing.line());
        let (failing, tokens) = (shown.failure.as_ref().map(|error| error.line), tokens(ui));
        let lines: Vec<_> = (1..)
            .zip(shown.text.lines())
            .skip_while(|(_, line)| line.starts_with('#'))
            .collect();
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let wanted = current
            .or(failing)
            .map(|line| (shown.name.to_owned(), line));
        if let Some((_, line)) = wanted.as_ref().filter(|_| self.followed != wanted) {
            let row = lines
                .iter()
                .position(|(number, _)| number == line)
                .unwrap_or(0);
            area = area.vertical_scroll_offset(
                (row as f32 * LINE_HEIGHT - ui.available_height() / 2.0).max(0.0),
            );
        }
        self.followed = wanted;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        area.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, rows| {
            for (number, line) in &lines[rows] {
                let color = if failing == Some(*number) {
                    tokens.danger
                } else if line.trim_start().starts_with('#') {
                    tokens.quiet
                } else {
                    tokens.text
                };
                let text = RichText::new(format!("{number:>4}  {line}"))
                    .monospace()
                    .size(theme::SMALL_SIZE + 1.0)
                    .color(color);
                let text = if current == Some(*number) {
                    text.background_color(tokens.selected)
                } else {
                    text
                };
                let row = ui
                    .allocate_ui_with_layout(
                        vec2(ui.available_width() - 3.0 * GRID, LINE_HEIGHT),
                        Layout::right_to_left(Align::Center),
                        |ui| {
                            if expectation(line).is_some() {
                                expectation_buttons_ui(ui, bench, shown, *number);
                            }
                            let label = Label::new(text)
                                .truncate()
                                .selectable(false)
                                .sense(Sense::click());
                            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(label))
                                .inner
                        },
                    )
                    .inner;
                if row
                    .on_hover_cursor(egui::CursorIcon::PointingHand)
                    .clicked()
                {
                    shown.open(bench, ReplayStart::AtLine(*number));
                }
            }
        });
    }
}

/// `ui` runs from right to left.
fn expectation_buttons_ui(ui: &mut Ui, bench: &mut Workbench<'_>, shown: &Shown<'_>, line: usize) {
    let mut is_clicked = |icon, verb: &str| {
        let label = format!("{verb} the expectation of line {line}");
        icon_only(ui, icon, LINE_HEIGHT, false)
            .accessible_name(&label)
            .on_hover_text(label)
            .clicked()
    };
    if is_clicked(ICON_CLOSE, "Remove") {
        let (name, script) = (
            shown.name.to_owned(),
            with_line(&shown.text, line - 1, None),
        );
        bench.edit("Remove the expectation", move |transaction, _| {
            script_text::write(transaction, &name, &script)
        });
    }
    if is_clicked(ICON_EDIT, "Edit") {
        bench.open(expectation_prompt(shown.name, &shown.text, line - 1));
    }
}

fn header_ui(ui: &mut Ui, bench: &mut Workbench<'_>, shown: &Shown<'_>, focuses_note: bool) {
    let (name, (note, steps)) = (shown.name, split_note(&shown.text));
    ui.horizontal_top(|ui| {
        if labelled_button(ui, ICON_PLAY_ARROW, "Watch")
            .on_hover_text("Replay it in the viewport")
            .clicked()
        {
            shown.open(bench, ReplayStart::Running);
        }
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let subject = Subject::File(shown.path.clone());
            if icon_button(ui, ICON_DELETE, "Delete the playtest", false).clicked() {
                let subject = subject.clone();
                bench.edit(
                    format!("Delete the playtest {name}"),
                    move |transaction, _| transaction.remove(&subject),
                );
            }
            if icon_button(ui, ICON_EDIT, "Rename the playtest", false).clicked() {
                bench.open(Prompt::for_edit(
                    "Rename playtest",
                    "Rename",
                    name,
                    move |entered, transaction, selection| {
                        transaction.rename(&subject, &entered.text)?;
                        entered.text.trim().clone_into(&mut selection.playtest);
                        Ok(())
                    },
                ));
            }
            if icon_button(ui, ICON_ADD, "Add an expectation", false).clicked() {
                bench.open(expectation_prompt(
                    name,
                    &shown.text,
                    shown.text.lines().count(),
                ));
            }
            let mut is_known = is_known_to_fail(&shown.text);
            if ui
                .checkbox(&mut is_known, "Known to fail")
                .on_hover_text("Its failure stops no publish")
                .changed()
            {
                let (name, script) = (name.to_owned(), marked(&shown.text, is_known));
                bench.edit("Set Known to fail", move |transaction, _| {
                    script_text::write(transaction, &name, &script)
                });
            }
            let (name, steps) = (name.to_owned(), steps.to_owned());
            let field = TextField::new("Note", &note)
                .hint("A note: what happened, and what should have?")
                .prose(true)
                .focused(focuses_note);
            field.ui(ui, bench, move |note, transaction, _| {
                let comment: String = note
                    .lines()
                    .map(|line| format!("# {}\n", line.replace(char::is_control, " ")))
                    .collect();
                script_text::write(transaction, &name, &(comment + &steps))
            });
        });
    });
    if let Some(error) = &shown.failure {
        ui.horizontal(|ui| {
            if ui.button("Go to the failing step").clicked() {
                shown.open(bench, ReplayStart::AtEnd);
            }
            let is_expectation = shown
                .text
                .lines()
                .nth(error.line - 1)
                .and_then(expectation)
                .is_some();
            if is_expectation
                && ui
                    .button("Accept the new outcome")
                    .on_hover_text("Make its expect lines say what happens now")
                    .clicked()
            {
                let (name, script) = (name.to_owned(), shown.text.clone());
                bench.later(|session| accept_outcome(session, name, script));
            }
            ui.add(
                Label::new(
                    RichText::new(format!("Line {}: {}", error.line, error.cause))
                        .color(tokens(ui).danger),
                )
                .wrap(),
            );
        });
    }
}
