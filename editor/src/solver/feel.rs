//! The Feel panel: the score, a row for each measure, and under it a link for what has cost it points.

use dungeon_content::{Content, Subject};
use dungeon_stage::measure::{Advice, FeelScore, Measure};
use egui::{Align, Color32, Label, Layout, ProgressBar, RichText, ScrollArea, Ui, vec2};
use egui_material_icons::icons::{ICON_ERROR, ICON_INFO, ICON_VIBRATION, ICON_WARNING};

use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{FormSearch, empty_ui, labelled_button, line_ui, primary_button, sentence};
use crate::workbench::{Command, Measuring, Pane, Request, Workbench};

#[derive(Default)]
pub(crate) struct FeelPanel {
    run: Option<Measuring<FeelScore>>,
    /// The score of the run before it.
    earlier: Option<u32>,
}

impl FeelPanel {
    pub(crate) fn start(&mut self, context: &egui::Context, content: &Content) {
        let last = self.run.replace(Measuring::start_feel(context, content));
        if let Some(Ok(feel)) = last.as_ref().and_then(Measuring::result) {
            self.earlier = Some(feel.score);
        }
    }

    pub(crate) fn ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let Some(run) = &self.run else {
            let text =
                "Play the playtests, and see how well the game answers in picture and sound.";
            return empty_ui(ui, ICON_VIBRATION, text, |ui| {
                bench.command_ui(ui, Command::Feel, |ui| primary_button(ui, None, "Measure"))
            });
        };
        let Some(result) = run.result() else {
            let playing = |done| format!("Playing the game: {done}%");
            return super::measuring_ui(ui, run, "Cancel the measuring", "the game", playing);
        };
        let tokens = tokens(ui);
        ui.horizontal_wrapped(|ui| {
            bench.command_ui(ui, Command::Feel, |ui| {
                labelled_button(ui, ICON_VIBRATION, "Measure again")
            });
            if let Ok(feel) = result {
                let score = RichText::new(format!("{} of 100", feel.score));
                ui.label(score.font(dungeon_stage::bold(theme::BODY_SIZE + 4.0)));
                if let Some(earlier) = self.earlier.filter(|earlier| *earlier != feel.score) {
                    ui.weak(format!("It was {earlier}."));
                }
            }
            if !run.content.plays_like(bench.content) {
                ui.colored_label(tokens.accent_text, "The game has been edited since.");
            }
        });
        let feel = match result {
            Ok(feel) => feel,
            Err(cause) => return line_ui(ui, ICON_ERROR, tokens.danger, sentence(cause)),
        };
        if bench.status.hint.is_empty() {
            "Each measure counts what was drawn and mixed. Click a place to go there."
                .clone_into(&mut bench.status.hint);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, note) in feel.notes.iter().enumerate() {
                match index {
                    0 => line_ui(ui, ICON_INFO, tokens.quiet, sentence(note)),
                    _ => line_ui(ui, ICON_WARNING, tokens.accent_text, sentence(note)),
                }
            }
            for measure in &feel.measures {
                measure_ui(ui, measure);
                for advice in &measure.advice {
                    advice_ui(ui, bench, advice);
                }
            }
        });
    }
}

/// Takes that width, whatever `add` puts in it.
fn column_ui(ui: &mut Ui, width: f32, add: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(width, ROW_HEIGHT),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_min_width(width);
            add(ui);
        },
    );
}

fn measure_ui(ui: &mut Ui, measure: &Measure) {
    let (tokens, share) = (tokens(ui), measure.points as f32 / measure.most as f32);
    let color: Color32 = match share {
        _ if measure.value.is_none() => tokens.quiet,
        ..0.5 => tokens.danger,
        ..1.0 => tokens.accent,
        _ => tokens.good,
    };
    ui.horizontal(|ui| {
        column_ui(ui, 42.0 * GRID, |ui| _ = ui.label(measure.name));
        let bar = ProgressBar::new(share)
            .desired_width(20.0 * GRID)
            .desired_height(1.5 * GRID);
        ui.add(bar.fill(color)).accessible_name(measure.name);
        column_ui(ui, 24.0 * GRID, |ui| {
            _ = ui.label(match measure.value {
                Some(_) => format!("{}/{} points", measure.points, measure.most),
                None => "not measured".to_owned(),
            })
        });
        ui.add(Label::new(RichText::new(&measure.seen).color(tokens.quiet)).truncate());
    });
}

fn advice_ui(ui: &mut Ui, bench: &mut Workbench<'_>, advice: &Advice) {
    ui.horizontal_wrapped(|ui| {
        ui.add_space(4.0 * GRID);
        let lost = if advice.points == 0 {
            "Also".to_owned()
        } else {
            format!("−{}", advice.points)
        };
        ui.colored_label(tokens(ui).danger, lost);
        let place = advice.place();
        if ui
            .link(&place)
            .accessible_name(format!("Go to {place}"))
            .clicked()
        {
            match &advice.subject {
                Subject::Conditions(group) if !advice.property.starts_with("rule ") => {
                    bench.selection.condition_search =
                        FormSearch::new(&format!("{group} {}", advice.property));
                    bench.requests.push(Request::Show(Pane::Conditions));
                }
                subject => {
                    bench.reveal_at(subject, &advice.property);
                    if !advice.property.starts_with("rule ") {
                        bench.selection.property_search = FormSearch::new(&advice.property);
                    }
                }
            }
        }
        ui.weak("·");
        ui.label(sentence(&advice.text));
    });
}
