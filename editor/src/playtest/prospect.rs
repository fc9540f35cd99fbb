//! Solve from here: a strip over the paused game that says whether it can still be won.

use std::sync::Arc;

use dungeon_sim::{EntryKind, Script, Solution, Timeline, Verdict, clock};
use dungeon_stage::Stage;
use egui::{Align, Label, Layout, Ui};
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_CLOSE, ICON_ERROR, ICON_HELP};

use super::playing::Playing;
use crate::solver::progress_ui;
use crate::theme::{self, tokens};
use crate::widgets::{icon_button, primary_button, sentence};
use crate::workbench::{Message, Solving, Workbench};

pub(super) struct Prospect {
    /// The run as it was when the question was asked.
    timeline: Arc<Timeline>,
    solving: Solving,
}

impl Prospect {
    pub(super) fn of(context: &egui::Context, timeline: &Timeline) -> Self {
        let timeline = Arc::new(timeline.clone());
        Self {
            solving: Solving::start_from(context, timeline.clone()),
            timeline,
        }
    }

    pub(super) fn lost_at(&self) -> Option<u64> {
        self.solving.lost_at()
    }

    /// The last moment from which it was not lost, if the timeline has one.
    fn before_the_loss(&self) -> Option<u64> {
        self.lost_at()?
            .checked_sub(1)
            .filter(|moment| self.timeline.span().contains(moment))
    }

    fn words(&self, solution: &Solution) -> String {
        let obstacle = solution
            .obstacles
            .first()
            .map(|culprit| sentence(&culprit.message))
            .unwrap_or_default();
        match (solution.verdict, self.lost_at()) {
            (Verdict::Winnable, _) => match solution.next_step() {
                Some(step) => format!("It can still be won. Next: {step}."),
                None => "It can still be won.".to_owned(),
            },
            (Verdict::Unwinnable, Some(moment)) if self.before_the_loss().is_some() => {
                let entries = self
                    .timeline
                    .log()
                    .iter()
                    .filter(|entry| entry.moment == moment);
                let cause = entries
                    .min_by_key(|entry| entry.kind == EntryKind::Detail)
                    .map(|entry| format!(": {}", entry.text));
                format!(
                    "It was lost at {}{}. {obstacle}",
                    clock(moment),
                    cause.unwrap_or_default()
                )
            }
            (Verdict::Unwinnable, Some(_)) => {
                format!("It could not be won at any moment of this run. {obstacle}")
            }
            (Verdict::Unwinnable, None) => format!("It can no longer be won. {obstacle}"),
            (Verdict::Unknown, _) => {
                let reasons: Vec<_> = solution
                    .reasons
                    .iter()
                    .map(|reason| sentence(reason))
                    .collect();
                format!("The solver cannot tell. {}", reasons.join(" "))
            }
        }
    }
}

/// `ui` runs from right to left.
pub(super) fn prospect_ui(ui: &mut Ui, bench: &mut Workbench<'_>, playing: &mut Playing) {
    let Some(prospect) = playing.prospect.take() else {
        return;
    };
    if icon_button(ui, ICON_CLOSE, "Close the answer", false).clicked() {
        return;
    }
    let tokens = tokens(ui);
    let (icon, color, words) = match prospect.solving.result() {
        None => {
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                progress_ui(ui, &prospect.solving)
            });
            playing.prospect = Some(prospect);
            return;
        }
        Some(Err(error)) => (ICON_ERROR, tokens.danger, sentence(error)),
        Some(Ok(solution)) => {
            if let Some(script) = &solution.script
                && primary_button(ui, None, "Play the way").clicked()
            {
                return play_the_way(bench, playing, &prospect.timeline, script);
            }
            if let Some(moment) = prospect.before_the_loss()
                && primary_button(ui, None, "Rewind to just before").clicked()
            {
                playing.stage.seek(moment);
            }
            let (icon, color) = match solution.verdict {
                Verdict::Winnable => (ICON_CHECK_CIRCLE, tokens.good),
                Verdict::Unwinnable => (ICON_ERROR, tokens.danger),
                Verdict::Unknown => (ICON_HELP, tokens.quiet),
            };
            (icon, color, prospect.words(solution))
        }
    };
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.label(icon.rich_text().size(theme::ICON_SIZE - 1.0).color(color));
        ui.add(Label::new(words).truncate());
    });
    playing.prospect = Some(prospect);
}

/// The way becomes the run's future, so it can be paused, rewound and taken over like any other.
fn play_the_way(
    bench: &mut Workbench<'_>,
    playing: &mut Playing,
    timeline: &Timeline,
    script: &str,
) {
    let mut timeline = timeline.clone();
    match script
        .parse::<Script>()
        .and_then(|script| timeline.follow(&script))
    {
        Ok(()) => {
            playing.stage = Stage::on(timeline);
            playing.script = None;
            playing.report = None;
        }
        Err(error) => bench.send(Message::Refuse(format!(
            "The way cannot be played: {error}"
        ))),
    }
}
