//! The game's playtests, which are run again after each edit, and adding one.

use dungeon_content::{Name, same_name};
use dungeon_sim::{PlaytestResult, Script, ScriptError, trace_playtests};

use super::Playtest;
use crate::workbench::{Message, Pane, PlayMessage, Session, Solving, Wait};

#[derive(Default)]
pub(super) struct PlaytestResults {
    pub(super) outcomes: Vec<PlaytestResult>,
    pub(super) known_to_fail: Vec<String>,
    /// The document's change count that these results are of.
    pub(super) tested: Option<u64>,
    /// The change count of the run that was last started.
    pub(super) started: Option<u64>,
}

impl Playtest {
    pub(crate) fn test_in_background(&mut self, session: &mut Session) {
        let change_count = session.game.document.change_count();
        if self.results.started == Some(change_count)
            || session.game.document.is_in_gesture()
            || !self.jobs.is_idle()
        {
            return;
        }
        self.results.started = Some(change_count);
        let content = session.content().clone();
        self.jobs.start(
            Wait::Background,
            move || {
                let (results, heat) = trace_playtests(&content);
                let known = results
                    .iter()
                    .filter(|result| result.is_known_to_fail(&content));
                (
                    known.map(|result| result.name.clone()).collect(),
                    results,
                    heat,
                )
            },
            move |session, (known_to_fail, results, heat)| {
                session.send(PlayMessage::Tested {
                    change_count,
                    results,
                    known_to_fail,
                    heat,
                })
            },
        );
    }

    pub(crate) fn solve(&mut self, session: &mut Session) {
        self.solving = Some(Solving::start(&session.context, session.content()).into());
        session.solving = self.solving.clone();
        session.preferences.layout.show(Pane::Solver);
    }

    pub(super) fn record_playtest(&mut self, session: &mut Session) {
        let Some(playing) = &mut self.playing else {
            return;
        };
        playing.stage.set_frozen(true);
        playing.is_large = false;
        let (timeline, content) = (playing.stage.timeline().clone(), session.content().clone());
        let note = playing
            .report
            .as_ref()
            .map(|open| open.report.note.clone())
            .unwrap_or_default();
        let work = move || {
            let script = timeline.record(&note, &content);
            script.map(|script| {
                let failure = script
                    .parse::<Script>()
                    .and_then(|script| script.play(&content))
                    .err();
                (script, failure)
            })
        };
        let wait = Wait::Cancellable("Writing the playtest…");
        session
            .jobs
            .start(wait, work, |session, result| match result {
                Ok((script, failure)) => add_recording(session, script, failure),
                Err(cause) => session
                    .toasts
                    .refusal(format!("The run cannot be saved: {cause}")),
            });
    }

    /// Adds a playtest under the first free name that starts with `stem`.
    pub(super) fn add_playtest(&mut self, session: &mut Session, stem: &str, script: String) {
        let mut names = (1..).filter_map(|number| Name::new(&format!("{stem} {number}")).ok());
        let Some(name) = names.find(|name| {
            session
                .content()
                .playtests()
                .all(|(taken, ..)| !same_name(taken, name))
        }) else {
            return;
        };
        session.selection.playtest = name.to_string();
        self.list.focuses_note = true;
        session.toasts.notice(format!(
            "Added the playtest {name}. Type a note, and Save keeps it."
        ));
        session.edit(format!("Add the playtest {name}"), move |transaction, _| {
            transaction.write_script("playtests", &name, &script)
        });
        session.preferences.layout.show(Pane::Playtests);
        if let Some(playing) = &mut self.playing {
            playing.layout.show(Pane::Playtests);
        }
    }
}

fn add_recording(session: &mut Session, script: String, failure: Option<ScriptError>) {
    session.send(PlayMessage::Recorded);
    session.send(PlayMessage::AddPlaytest {
        stem: "run",
        script,
    });
    if let Some(error) = failure {
        let cause = format!(
            "It fails at line {}, since the level was edited during the run. Shift+F6 replays the run on the level as it is; save it after that",
            error.line
        );
        // As a message, it is shown after the notice of the new playtest.
        session.send(Message::Refuse(cause));
    }
}
