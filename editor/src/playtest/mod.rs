//! Trying the game: Play with its timeline, live values and log, the playtests, testers' reports, and starting the solver.

mod breakpoints;
mod heat;
mod list;
mod live;
mod log;
mod play_from;
mod playing;
mod prospect;
mod report_dialogs;
mod report_list;
mod reports;
mod results;
mod script_text;
mod timeline;
mod view;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use dungeon_sim::Setup;
use dungeon_stage::Stage;
use egui::Ui;

pub(crate) use report_dialogs::OpenReportDialog;

use crate::canvas::{Findings, MapCanvas};
use crate::solver::{
    BalancePanel, FeelPanel, outline_ui, paint_floor_order, paint_solution, solver_ui,
};
use crate::workbench::{ClickMode, Jobs, Pane, PlayMessage, Question, Session, Solving, Workbench};
use heat::paint_heat;
use list::PlaytestList;
use live::LiveValues;
use log::Log;
use playing::Playing;
use report_list::{ReportList, paint_pins};
use reports::ReportHeat;
use results::PlaytestResults;
use view::play_ui;

pub(crate) struct Playtest {
    playing: Option<Playing>,
    results: PlaytestResults,
    solving: Option<Arc<Solving>>,
    balance: BalancePanel,
    feel: FeelPanel,
    /// What Play from here was last given. Its dialog shares it.
    setup: Rc<RefCell<Setup>>,
    list: PlaytestList,
    reports: ReportList,
    heat: ReportHeat,
    live: LiveValues,
    log: Log,
    /// Runs the playtests, so that they hold up no save.
    pub(crate) jobs: Jobs,
}

impl Playtest {
    pub(crate) fn new(context: &egui::Context) -> Self {
        Self {
            playing: None,
            results: PlaytestResults::default(),
            solving: None,
            balance: BalancePanel::default(),
            feel: FeelPanel::default(),
            setup: Rc::default(),
            list: PlaytestList::default(),
            reports: ReportList::default(),
            heat: ReportHeat::default(),
            live: LiveValues::default(),
            log: Log::default(),
            jobs: Jobs::new(context),
        }
    }

    /// Stops Play, and forgets everything about the game that was open.
    pub(crate) fn reset(&mut self, session: &mut Session) {
        // There is nothing to go back to.
        if let Some(playing) = &mut self.playing {
            playing.visited = None;
        }
        self.stop_playing(session);
        let Self {
            playing: _,
            results,
            solving,
            balance,
            feel,
            setup,
            list,
            reports,
            heat,
            live,
            log,
            jobs: _,
        } = self;
        *results = PlaytestResults::default();
        *solving = None;
        *balance = BalancePanel::default();
        *feel = FeelPanel::default();
        session.solving = None;
        *setup = Rc::default();
        *list = PlaytestList::default();
        *reports = ReportList::default();
        *heat = ReportHeat::default();
        *live = LiveValues::default();
        *log = Log::default();
    }

    pub(crate) fn receive(&mut self, session: &mut Session, message: PlayMessage) {
        let is_other_run = matches!(
            message,
            PlayMessage::Watch { .. } | PlayMessage::Visit(_) | PlayMessage::OpenReport { .. }
        );
        if is_other_run
            && let Some(playing) = self
                .playing
                .as_mut()
                .filter(|playing| playing.is_worth_keeping())
        {
            playing.stage.set_frozen(true);
            let question = Question::new(
                "Leave this run?",
                "That ends the run in progress. Ctrl+R saves it as a playtest first.",
            );
            return session.ask(question.destructive("Leave it", move |session| {
                session.send(PlayMessage::Stop);
                session.send(message);
            }));
        }
        match message {
            PlayMessage::Visit(visit) => self.visit(session, *visit),
            PlayMessage::OpenReport {
                source,
                is_on_own_version,
            } => reports::open(session, source, is_on_own_version),
            PlayMessage::ReportReplayed {
                name,
                report,
                run,
                is_on_own_version,
            } => self.show_report(session, name, report, *run, is_on_own_version),
            PlayMessage::ReportTraced(number, heat) => self.heat.add(number, heat),
            PlayMessage::Start(setup) => self.start_playing(session, &setup),
            PlayMessage::Stop => self.stop_playing(session),
            PlayMessage::Watch {
                name,
                script,
                start_at,
            } => self.open_script(session, name, script, start_at),
            PlayMessage::Replayed {
                name,
                replay,
                start_at,
            } => self.show_replay(session, name, *replay, start_at),
            PlayMessage::Recorded => {
                if let Some(playing) = &mut self.playing {
                    playing.is_recorded = true;
                }
            }
            PlayMessage::AddPlaytest { stem, script } => self.add_playtest(session, stem, script),
            PlayMessage::Tested {
                change_count,
                results,
                known_to_fail,
                heat,
            } => {
                // Another game may have been opened since.
                if self.results.started == Some(change_count) {
                    self.results.outcomes = results;
                    self.results.known_to_fail = known_to_fail;
                    self.heat.set_playtests(heat);
                    self.results.tested = Some(change_count);
                }
            }
        }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    pub(crate) fn stage(&self) -> Option<&Stage> {
        self.playing.as_ref().map(|playing| &playing.stage)
    }

    pub(crate) fn stage_mut(&mut self) -> Option<&mut Stage> {
        self.playing.as_mut().map(|playing| &mut playing.stage)
    }

    pub(crate) fn click_mode(&self) -> Option<ClickMode> {
        self.playing.as_ref().map(|playing| playing.click_mode)
    }

    /// Whether the game has the whole window, below the bar.
    pub(crate) fn is_enlarged(&self) -> bool {
        self.playing
            .as_ref()
            .is_some_and(|playing| playing.is_large)
    }

    /// Whether a script or the past is being watched, from which the designer can play on.
    pub(crate) fn can_take_over(&self) -> bool {
        self.playing
            .as_ref()
            .is_some_and(|playing| !playing.stage.timeline().is_live() || playing.script.is_some())
    }

    /// Whether what is being played is not the open game.
    pub(crate) fn is_visiting(&self) -> bool {
        self.playing
            .as_ref()
            .is_some_and(|playing| playing.visited.is_some())
    }

    pub(crate) fn failure_count(&self) -> usize {
        self.results
            .outcomes
            .iter()
            .filter(|result| {
                result.outcome.is_err() && !self.results.known_to_fail.contains(&result.name)
            })
            .count()
    }

    /// Draws the Map panel: the running game during Play, and otherwise the canvas with what the playtests found.
    pub(crate) fn map_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        canvas: &mut MapCanvas,
    ) {
        let (heat, solving, content) = (&self.heat.total, self.solving.as_deref(), bench.content);
        let (news, chosen) = (bench.news, self.reports.chosen);
        let findings = Findings {
            paint_reports: &|painter, projection, map| {
                paint_pins(painter, projection, news, chosen, map)
            },
            paint_heat: &|painter, projection, map| paint_heat(painter, projection, heat, map),
            paint_floor_order: &|painter, projection, map| {
                paint_floor_order(painter, projection, solving, content, map)
            },
            paint_solution: &|painter, projection, map| {
                paint_solution(painter, projection, solving, content, map)
            },
        };
        match &mut self.playing {
            Some(playing) => play_ui(ui, canvas, bench, playing, &findings),
            None => canvas.ui(ui, bench, &findings),
        }
    }

    pub(crate) fn list_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.list
            .ui(ui, bench, &self.results, self.playing.as_ref());
    }

    pub(crate) fn reports_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.reports.ui(ui, bench);
    }

    pub(crate) fn live_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.live.ui(ui, bench, self.playing.as_mut());
    }

    pub(crate) fn log_ui(&mut self, ui: &mut Ui) {
        self.log
            .ui(ui, self.playing.as_mut().map(|playing| &mut playing.stage));
    }

    pub(crate) fn outline_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        outline_ui(ui, bench, self.solving.as_deref());
    }

    pub(crate) fn measure_balance(&mut self, session: &mut Session) {
        self.balance.start(&session.context, session.content());
        session.preferences.layout.show(Pane::Balance);
    }

    pub(crate) fn balance_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.balance.ui(ui, bench);
    }

    pub(crate) fn measure_feel(&mut self, session: &mut Session) {
        self.feel.start(&session.context, session.content());
        session.preferences.layout.show(Pane::Feel);
    }

    pub(crate) fn feel_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.feel.ui(ui, bench);
    }

    pub(crate) fn solver_ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        solver_ui(ui, bench, self.solving.as_deref());
    }
}
