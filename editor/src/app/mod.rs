//! The editor's window. Only this folder knows every feature.

mod applying;
mod bars;
mod change_keys;
mod commands;
mod dock;
mod features;
mod frame;
mod help;
mod keys;
mod launch;
mod palette;

use dungeon_content::{Content, Position};
use dungeon_sim::Game;
use dungeon_slots::Location;
use dungeon_stage::{Gpu, Stage};

pub use launch::Launch;
pub(crate) use launch::open_window;

use crate::slots::{explain_missing_server, may_migrate, offer_abandoned_edits, offer_migration};
use crate::theme;
use crate::workbench::{Jobs, LoadedGame, OpenGame, Session, Status};
use features::Features;

pub struct Editor {
    features: Features,
    session: Session,
    /// Whether a text field had the keyboard as the last frame ended. Esc takes that away before the next begins.
    was_in_field: bool,
    status: Status,
    title: String,
}

impl Editor {
    /// Fails if the window has no wgpu device.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        launch: Launch,
    ) -> Result<Self, &'static str> {
        let context = &creation.egui_ctx;
        theme::install(context);
        let Launch {
            account,
            preferences,
            game:
                LoadedGame {
                    location,
                    handed,
                    stored,
                    notice,
                },
            refusal,
        } = launch;
        let device = creation
            .wgpu_render_state
            .as_ref()
            .ok_or("the window has no wgpu device")?;
        let game = OpenGame {
            handed,
            ..OpenGame::new(location, stored)
        };
        let mut session = Session::new(context, Gpu::new(device), account, preferences, game);
        session.remember_slot();
        if let Some(notice) = notice {
            session.toasts.refusal(notice);
        }
        match refusal {
            Some(error) => explain_missing_server(&mut session, &error),
            None => offer_abandoned_edits(&mut session, true),
        }
        if may_migrate(&session) {
            offer_migration(&mut session);
        }
        Ok(Self {
            features: Features::new(context),
            session,
            was_in_field: false,
            status: Status::default(),
            title: String::new(),
        })
    }

    /// The document as it is now, saved or not.
    pub fn content(&self) -> &Content {
        self.session.game.document.content()
    }

    pub fn location(&self) -> &Location {
        &self.session.game.location
    }

    /// The labels of the undo steps that are done, the oldest first.
    pub fn undo_steps(&self) -> Vec<&str> {
        self.session
            .game
            .document
            .steps()
            .take(self.session.game.document.position())
            .collect()
    }

    /// Why things could not be done, for as long as the window says so.
    #[doc(hidden)]
    pub fn refusals(&self) -> Vec<&str> {
        self.session.toasts.refusals().collect()
    }

    /// Where in the window a cell of the map, or a pixel of the image, was last drawn on the active canvas.
    pub fn canvas_rect(&self, at: Position) -> Option<egui::Rect> {
        self.features
            .panels
            .canvas(self.session.selection.canvas)
            .rect_of(at)
    }

    pub fn is_unsaved(&self) -> bool {
        self.session.is_unsaved()
    }

    /// Whether a save, a load or a check is still running.
    pub fn is_working(&self) -> bool {
        let Self {
            session, features, ..
        } = self;
        let queues = [
            &session.jobs,
            &session.checks,
            &features.playtest.jobs,
            &session.loads,
            &features.autosave.jobs,
        ];
        !queues.into_iter().all(Jobs::is_idle)
    }

    /// The game, during Play.
    pub fn running_game(&self) -> Option<&Game> {
        self.features.playtest.stage().map(Stage::game)
    }

    /// The run so far, during Play.
    pub fn timeline(&self) -> Option<&dungeon_sim::Timeline> {
        self.features.playtest.stage().map(Stage::timeline)
    }
}
