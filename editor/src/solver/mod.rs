//! The solver, at work on a thread of its own. Dropping it cancels the search.

mod findings;
mod panel;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use dungeon_content::Content;
use dungeon_sim::{Solution, StartError, Verdict};
use egui::{Color32, ProgressBar, Ui};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{ICON_CHECK_CIRCLE, ICON_ERROR, ICON_HELP, ICON_WARNING};

pub(crate) use findings::paint_solution;
pub(crate) use panel::solver_ui;

use crate::theme::{GRID, tokens};

pub(crate) struct Solving {
    /// The content that is being solved.
    pub(crate) content: Content,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    moves: AtomicU64,
    most_moves: AtomicU64,
    result: OnceLock<Result<Solution, StartError>>,
}

impl Solving {
    pub(crate) fn start(context: &egui::Context, content: &Content) -> Self {
        let solving = Self {
            content: content.clone(),
            shared: Arc::default(),
        };
        let (window, content, shared) = (context.clone(), content.clone(), solving.shared.clone());
        std::thread::spawn(move || {
            let mut goes_on = |progress: dungeon_sim::Progress| {
                shared.moves.store(progress.moves, Relaxed);
                shared.most_moves.store(progress.most_moves, Relaxed);
                !shared.is_cancelled.load(Relaxed)
            };
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                dungeon_sim::solve(&content, &mut goes_on)
            }));
            let _ = shared.result.set(result.unwrap_or_else(|_| {
                Err(StartError::Unreadable(
                    "a fault in Dungeon stopped the solver".to_owned(),
                ))
            }));
            window.request_repaint();
        });
        solving
    }

    /// It ends with what it has found so far.
    pub(crate) fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    pub(crate) fn result(&self) -> Option<&Result<Solution, StartError>> {
        self.shared.result.get()
    }

    /// Gives the solution, unless the game has been edited since.
    pub(crate) fn solution_of(&self, content: &Content) -> Option<&Solution> {
        self.result()?
            .as_ref()
            .ok()
            .filter(|_| self.content.plays_like(content))
    }

    pub(crate) fn progress_ui(&self, ui: &mut Ui) {
        let moves = self.shared.moves.load(Relaxed);
        let most = self.shared.most_moves.load(Relaxed);
        ui.horizontal(|ui| {
            if ui
                .button("Cancel")
                .accessible_name("Cancel the search")
                .clicked()
            {
                self.cancel();
            }
            let bar = ProgressBar::new(moves as f32 / most.max(1) as f32)
                .desired_height(2.0 * GRID)
                .desired_width(24.0 * GRID);
            ui.add(bar.fill(tokens(ui).accent))
                .accessible_name("Solving");
            ui.weak(format!("{moves} moves tried"));
        });
        ui.ctx().request_repaint_after_secs(0.1);
    }
}

impl Drop for Solving {
    fn drop(&mut self) {
        self.cancel();
    }
}

pub(crate) fn verdict_mark(ui: &Ui, solution: &Solution) -> (MaterialIcon, Color32) {
    match solution.verdict {
        _ if solution.is_sound() && solution.dead_ends_complete => {
            (ICON_CHECK_CIRCLE, tokens(ui).good)
        }
        Verdict::Winnable => (ICON_WARNING, tokens(ui).accent_text),
        Verdict::Unwinnable => (ICON_ERROR, tokens(ui).danger),
        Verdict::Unknown => (ICON_HELP, tokens(ui).quiet),
    }
}
