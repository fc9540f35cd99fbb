//! What is known of how the open game plays: its playtests, which are run again after each edit, and the solver's word.

use dungeon_content::{Name, same_name};
use dungeon_sim::{Heat, PlaytestResult, Setup, trace_playtests};

use super::jobs::Wait;
use super::{Editor, Pane};
use crate::solving::Solving;

#[derive(Default)]
pub(crate) struct Proofs {
    pub(crate) results: Vec<PlaytestResult>,
    pub(crate) heat: Heat,
    /// The document's change count that those are of, and that of the run which was last started.
    pub(crate) tested: Option<u64>,
    started: Option<u64>,
    /// Whether the note of the chosen playtest is to take the keyboard.
    pub(crate) focuses_note: bool,
    pub(crate) solving: Option<Solving>,
    /// What Play from here was last given.
    pub(crate) setup: Setup,
}

impl Proofs {
    pub(crate) fn failure_count(&self) -> usize {
        self.results
            .iter()
            .filter(|result| result.outcome.is_err())
            .count()
    }
}

impl Editor {
    pub(super) fn test_in_background(&mut self) {
        let count = Some(self.game.document.change_count());
        if self.proofs.started == count
            || self.game.document.is_in_gesture()
            || !self.playtest_jobs.is_idle()
        {
            return;
        }
        self.proofs.started = count;
        let content = self.content().clone();
        self.playtest_jobs.start(
            Wait::Background,
            move || trace_playtests(&content),
            move |editor, (results, heat)| {
                // Unless another game has been opened since.
                if editor.proofs.started == count {
                    editor.proofs.results = results;
                    editor.proofs.heat = heat;
                    editor.proofs.tested = count;
                }
            },
        );
    }

    pub(super) fn solve(&mut self) {
        self.proofs.solving = Some(Solving::start(&self.context, self.content()));
        self.preferences.layout.show(Pane::Solver);
    }

    pub(super) fn record_playtest(&mut self) {
        let Some(playing) = &mut self.playing else {
            return;
        };
        playing.stage.set_frozen(true);
        playing.is_large = false;
        let (timeline, content) = (playing.stage.timeline().clone(), self.content().clone());
        self.jobs.start(
            Wait::Cancellable("Writing the playtest…"),
            move || {
                timeline.record("", &content).map(|script| {
                    (
                        script
                            .parse::<dungeon_sim::Script>()
                            .and_then(|script| script.play(&content))
                            .err(),
                        script,
                    )
                })
            },
            |editor, script| match script {
                Ok((failure, script)) => {
                    if let Some(playing) = &mut editor.playing {
                        playing.is_recorded = true;
                    }
                    editor.add_playtest("run", script);
                    if let Some(error) = failure {
                        editor.toasts.refusal(format!(
                            "It fails at line {}, since the level was edited during the run. Shift+F6 replays the run on the level as it is; save it after that",
                            error.line
                        ));
                    }
                }
                Err(cause) => editor
                    .toasts
                    .refusal(format!("The run cannot be saved: {cause}")),
            },
        );
    }

    /// Under the first free name that starts with `stem`.
    pub(crate) fn add_playtest(&mut self, stem: &str, script: String) {
        let mut names = (1..).filter_map(|number| Name::new(&format!("{stem} {number}")).ok());
        let Some(name) = names.find(|name| {
            self.content()
                .playtests()
                .all(|(taken, ..)| !same_name(taken, name))
        }) else {
            return;
        };
        self.selection.playtest = name.to_string();
        self.proofs.focuses_note = true;
        self.toasts.notice(format!(
            "Added the playtest {name}. Type a note, and Save keeps it."
        ));
        self.edit(format!("Add the playtest {name}"), move |transaction, _| {
            transaction.write_script("playtests", &name, &script)
        });
        self.preferences.layout.show(Pane::Playtests);
        if let Some(playing) = &mut self.playing {
            playing.layout.show(Pane::Playtests);
        }
    }
}
