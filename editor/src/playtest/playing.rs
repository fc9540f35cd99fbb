//! Play: the stage in the map's place. Edits reach it, and nothing that happens in it reaches the document.

use dungeon_content::language::LanguageCode;
use dungeon_content::{Content, Name, Position, Subject, same_name};
use dungeon_sim::{
    BlockPlace, Game, Replay, Script, ScriptError, Setup, StartError, TICKS_PER_SECOND,
};
use dungeon_slots::{GameSource, Manifest};
use dungeon_stage::Stage;

use super::Playtest;
use super::play_from::PlayFromDialog;
use super::prospect::Prospect;
use super::report_dialogs::ReportDialog;
use super::reports::OpenReport;
use crate::canvas::Viewport;
use crate::workbench::{
    ClickMode, Command, DockLayout, Message, Pane, PlayMessage, Question, ReplayStart,
    ReportSource, Session, Then, Visit, Wait,
};

/// How far one press of Rewind goes.
const REWIND_TICKS: u64 = 5 * TICKS_PER_SECOND as u64;

/// A shorter run is replaced without a question.
const RUN_WORTH_KEEPING: u64 = 20 * TICKS_PER_SECOND as u64;

pub(super) struct Playing {
    /// Whether the run has been saved as a playtest, and has not gone on since.
    pub(super) is_recorded: bool,
    /// Whether a text field had the keyboard on the last frame. Esc takes it away before the key is seen.
    was_typing: bool,
    pub(super) stage: Stage,
    pub(super) click_mode: ClickMode,
    /// Whether it has the whole window, below the bar.
    pub(super) is_large: bool,
    /// What the bar calls the game.
    pub(super) title: String,
    pub(super) asked: Option<AskWhyTarget>,
    pub(super) script: Option<OpenScript>,
    /// Set if this is not the open game. No edit reaches it then.
    pub(super) visited: Option<Visited>,
    pub(super) report: Option<OpenReport>,
    pub(super) prospect: Option<Prospect>,
    /// The block whose breakpoint has stopped time.
    pub(super) paused_at: Option<BlockPlace>,
    /// Why the last edit could not reach the game.
    pub(super) refusal: Option<StartError>,
    /// The document when the game was last offered it.
    offered: Content,
    /// The maps as they were on the last frame.
    maps: ShownMaps,
    /// The language that the editor had chosen, and the one that the stage had, on the last frame.
    languages: Option<(LanguageCode, LanguageCode)>,
    /// What Stop returns to.
    pub(super) layout: DockLayout,
}

/// Another game than the open one.
pub(super) struct Visited {
    /// Where reports on it can be sent, if anywhere.
    pub(super) source: Option<GameSource>,
    /// The hash of its manifest.
    pub(super) version: String,
    pub(super) after: Option<Then>,
}

#[derive(Clone)]
struct ShownMaps {
    party: Name,
    selected: Option<Name>,
}

impl ShownMaps {
    fn of(stage: &Stage, session: &Session) -> Self {
        Self {
            party: stage.game().map().0.clone(),
            selected: session.selection.map.clone(),
        }
    }

    fn are_same(&self) -> bool {
        self.selected
            .as_ref()
            .is_some_and(|selected| same_name(selected, &self.party))
    }
}

/// What Ask why was last used on. Actors are named, since an edit may number them afresh.
pub(super) enum AskWhyTarget {
    /// A cell, and the actor there that is looked at.
    Cell(Position, Option<String>),
    Fighter(String),
}

/// The script that is being replayed.
pub(super) struct OpenScript {
    pub(super) name: String,
    /// Each step's line, and the moment at which it begins.
    pub(super) lines: Vec<(usize, u64)>,
    pub(super) failure: Option<ScriptError>,
}

impl Playtest {
    pub(super) fn start_playing(&mut self, session: &mut Session, setup: &Setup) {
        match (
            setup.start(session.content()),
            Game::new(session.content(), 0)
                .err()
                .filter(|_| setup.party.is_empty()),
        ) {
            (Ok(timeline), _) => _ = self.show_stage(session, Stage::on(timeline), None),
            (Err(error), None) => session
                .toasts
                .refusal(format!("Play cannot start there: {}", error.cause)),
            (_, Some(error)) => {
                let failure = Question::failure("The game cannot start", &error, "");
                session.ask(match error {
                    StartError::NoParty | StartError::NoLeader(_) => failure
                        .answer("Show the Party", |session| {
                            session.send(Message::Command(Command::GameSettings))
                        }),
                    _ => failure.answer("Show the problems", |session| {
                        session.preferences.layout.show(Pane::Problems)
                    }),
                });
            }
        }
    }

    pub(super) fn visit(
        &mut self,
        session: &mut Session,
        Visit {
            title,
            game,
            source,
            after,
        }: Visit,
    ) {
        match Setup::default().start(game.content()) {
            Ok(timeline) => {
                let playing = self.show_stage(session, Stage::on(timeline), None);
                playing.title = title;
                playing.visited = Some(Visited {
                    source,
                    version: Manifest::of(game.files()).hash().to_string(),
                    after: Some(after),
                });
            }
            Err(error) => {
                after(session);
                session.ask(Question::failure("The game cannot start", &error.cause, ""));
            }
        }
    }

    pub(super) fn show_stage(
        &mut self,
        session: &mut Session,
        stage: Stage,
        script: Option<OpenScript>,
    ) -> &mut Playing {
        let layout = self.playing.take().map_or_else(
            || session.preferences.layout.clone(),
            |playing| playing.layout,
        );
        let title = if session.slot().is_some() {
            format!("slot {}", session.game_name())
        } else {
            session.game_name()
        };
        let offered = stage.game().content().clone();
        let maps = ShownMaps::of(&stage, session);
        session.speaker.stop();
        session.preferences.layout.show(Pane::Map);
        session.context.memory_mut(egui::Memory::stop_text_input);
        self.playing.insert(Playing {
            is_recorded: false,
            is_large: false,
            was_typing: false,
            languages: None,
            stage,
            click_mode: ClickMode::Play,
            title,
            asked: None,
            script,
            visited: None,
            report: None,
            prospect: None,
            paused_at: None,
            refusal: None,
            offered,
            maps,
            layout,
        })
    }

    pub(crate) fn stop_playing(&mut self, session: &mut Session) {
        if let Some(playing) = self.playing.take() {
            session.preferences.layout = playing.layout;
            session.selection.marks.lit.clear();
            if playing.stage.is_full_screen() {
                session
                    .context
                    .send_viewport_cmd(egui::ViewportCommand::Fullscreen(false));
            }
            if let Some(after) = playing.visited.and_then(|visited| visited.after) {
                after(session);
            }
        }
    }

    /// Replays a script in the viewport, on the level as it is now.
    pub(super) fn open_script(
        &mut self,
        session: &mut Session,
        name: String,
        script: Result<Script, ScriptError>,
        start_at: ReplayStart,
    ) {
        let content = session.content().clone();
        session.jobs.start(
            Wait::Cancellable("Replaying…"),
            move || script?.replay(&content),
            move |session, replay| match replay {
                Err(error) => session
                    .toasts
                    .refusal(format!("{name} cannot be replayed: {error}")),
                Ok(replay) => session.send(PlayMessage::Replayed {
                    name,
                    replay: Box::new(replay),
                    start_at,
                }),
            },
        );
    }

    pub(super) fn show_replay(
        &mut self,
        session: &mut Session,
        name: String,
        replay: Replay,
        start_at: ReplayStart,
    ) {
        let (mut stage, end) = (Stage::on(replay.timeline), u64::MAX);
        stage.seek(match start_at {
            ReplayStart::Running => 0,
            ReplayStart::AtLine(line) => replay
                .lines
                .iter()
                .find(|(other, _)| *other >= line)
                .map_or(end, |(_, moment)| *moment),
            ReplayStart::AtEnd => end,
        });
        stage.set_frozen(!matches!(start_at, ReplayStart::Running) || stage.timeline().is_live());
        let script = OpenScript {
            name,
            lines: replay.lines,
            failure: replay.failure,
        };
        self.show_stage(session, stage, Some(script));
    }

    /// Gives the game each edit, and keeps the tools on the party's map unless another is chosen.
    pub(crate) fn sync_with_document(&mut self, session: &mut Session) {
        let (Some(playing), content) = (&mut self.playing, session.game.document.content()) else {
            return;
        };
        playing.prospect.take_if(|_| !playing.stage.is_frozen());
        playing.is_recorded &= playing.stage.is_frozen();
        playing.was_typing =
            session.context.text_edit_focused() && playing.stage.timeline().moment() > 0;
        if playing.visited.is_some() {
            return;
        }
        if !content.plays_like(&playing.offered) {
            playing.offer(content);
            session.context.request_repaint();
        }
        let now = ShownMaps::of(&playing.stage, session);
        let was = std::mem::replace(&mut playing.maps, now.clone());
        if was.party != now.party && was.are_same() && playing.click_mode == ClickMode::Edit {
            self.set_click_mode(session, ClickMode::Edit);
        } else if was.selected != now.selected && !now.are_same() {
            playing.click_mode = ClickMode::Edit;
        }
        if let Some(playing) = &mut self.playing {
            playing.follow_blocks(session);
            // Going to a breakpoint's owner is no wish to edit its map.
            playing.maps.selected.clone_from(&session.selection.map);
        }
    }

    pub(crate) fn set_click_mode(&mut self, session: &mut Session, click_mode: ClickMode) {
        let Some(playing) = self
            .playing
            .as_mut()
            .filter(|playing| click_mode != ClickMode::Edit || playing.visited.is_none())
        else {
            return;
        };
        let content = session.game.document.content();
        let map = playing.stage.game().map().0.clone();
        if click_mode == ClickMode::Edit
            && session.selection.map.as_ref() != Some(&map)
            && content.maps().get(&map).is_some()
        {
            session.selection.select(content, Subject::Map(map));
        }
        playing.is_large &= click_mode == ClickMode::Play;
        playing.click_mode = click_mode;
        playing.maps.selected = session.selection.map.clone();
        session.preferences.layout.show(Pane::Map);
        if click_mode == ClickMode::AskWhy {
            session.preferences.layout.show(Pane::Live);
        }
    }

    /// Whether keys are the player's, and not the designer's.
    pub(crate) fn game_has_keyboard(&self, session: &Session) -> bool {
        let is_watched =
            self.playing.as_ref().is_some_and(|playing| {
                playing.click_mode != ClickMode::Edit && !playing.was_typing
            }) && session.preferences.layout.is_shown(Pane::Map);
        is_watched && !session.context.text_edit_focused()
    }

    pub(crate) fn run_command(
        &mut self,
        session: &mut Session,
        command: Command,
        map_view: &Viewport,
    ) {
        let content = session.content().clone();
        match (command, &mut self.playing) {
            (Command::Play, Some(_)) => self.stop_playing(session),
            (Command::Play, None) => self.start_playing(session, &Setup::default()),
            (Command::PlayFrom, _) => session.open(PlayFromDialog::new(self.setup.clone())),
            (Command::PlayFromPointer, _) => {
                let pointed = session
                    .context
                    .pointer_hover_pos()
                    .and_then(|point| map_view.cell_at(point));
                let Some((map, at)) = session
                    .selection
                    .map
                    .clone()
                    .zip(pointed)
                    .filter(|_| session.preferences.layout.is_shown(Pane::Map))
                else {
                    return session
                        .toasts
                        .refusal("Point at a cell of the map, and press Shift+F5");
                };
                let mut setup = self.setup.borrow().clone();
                setup.start = Some((map.to_string(), at));
                setup.is_from_title = false;
                self.start_playing(session, &setup);
            }
            (Command::SetClickMode(click_mode), _) => self.set_click_mode(session, click_mode),
            (Command::SolveFromHere, Some(playing)) => {
                playing.stage.set_frozen(true);
                playing.prospect = Some(Prospect::of(&session.context, playing.stage.timeline()));
                session.preferences.layout.show(Pane::Map);
            }
            (Command::Report, Some(playing)) => {
                playing.stage.set_frozen(true);
                session.open(ReportDialog::new(session, playing));
            }
            (
                Command::Replay,
                Some(Playing {
                    report: Some(open),
                    visited: Some(_),
                    ..
                }),
            ) => session.send(PlayMessage::OpenReport {
                source: ReportSource::Read(open.name.clone(), open.report.clone()),
                is_on_own_version: false,
            }),
            (Command::Record, _) => self.record_playtest(session),
            (_, Some(playing)) => {
                playing.control_stage(command, &content);
                if playing.is_large {
                    session.preferences.layout.show(Pane::Map);
                }
            }
            (_, None) => {}
        }
    }
}

impl Playing {
    /// The editor's choice reaches the game, and one that is made in the game's Settings comes back.
    pub(super) fn share_language(&mut self, bench: &mut crate::workbench::Workbench<'_>) {
        let wanted = bench.play_language();
        match self
            .languages
            .take()
            .filter(|(before, _)| *before == wanted)
        {
            None => self.stage.set_language(&wanted),
            Some((_, shown)) if shown != *self.stage.language() => {
                bench.selection.play_language = Some(self.stage.language().clone());
            }
            Some(_) => {}
        }
        self.languages = Some((bench.play_language(), self.stage.language().clone()));
    }

    /// Whether it is the designer's own run, long enough that leaving it needs a question.
    pub(super) fn is_worth_keeping(&self) -> bool {
        let is_own = self.script.is_none() && self.report.is_none() && self.visited.is_none();
        is_own && !self.is_recorded && *self.stage.timeline().span().end() > RUN_WORTH_KEEPING
    }

    fn offer(&mut self, content: &Content) {
        if self.visited.is_some() {
            return;
        }
        self.offered = content.clone();
        self.prospect = None;
        self.refusal = None;
        if !content.plays_like(self.stage.game().content())
            || self.stage.timeline().has_edit_ahead()
        {
            self.refusal = self.stage.edit(content).err();
        }
    }

    fn control_stage(&mut self, command: Command, content: &Content) {
        let (moment, stage) = (self.stage.timeline().moment(), &mut self.stage);
        match command {
            Command::Freeze => stage.set_frozen(!stage.is_frozen()),
            Command::Enlarge => self.is_large ^= true,
            Command::StepTick => {
                stage.set_frozen(true);
                stage.tick();
            }
            Command::StepBack => stage.seek(moment.saturating_sub(1)),
            Command::Rewind => stage.seek(moment.saturating_sub(REWIND_TICKS)),
            Command::Slower => stage.set_speed(stage.speed().slower().unwrap_or(stage.speed())),
            Command::Faster => stage.set_speed(stage.speed().faster().unwrap_or(stage.speed())),
            Command::TakeOver => {
                stage.take_over();
                self.script = None;
                self.report = None;
                self.click_mode = ClickMode::Play;
                self.offer(content);
            }
            Command::Replay => {
                if stage.timeline().is_live() {
                    stage.seek(0);
                }
                stage.set_frozen(false);
                self.offer(content);
            }
            _ => {}
        }
    }

    /// The line of the open script that is being carried out.
    pub(super) fn line(&self) -> Option<usize> {
        let (script, timeline) = (self.script.as_ref()?, self.stage.timeline());
        let begun = script
            .lines
            .partition_point(|(_, moment)| *moment <= timeline.moment());
        Some(script.lines.get(begun.checked_sub(1)?)?.0)
    }
}
