//! The solver, at work on a thread of its own. Dropping it cancels the search.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use dungeon_content::Content;
use dungeon_content::conditions::playtesting::SOLVER_SECONDS;
use dungeon_sim::{
    Progress, Solution, SolveOptions, StartError, Timeline, Verdict, find_loss, solve_from,
    solve_with,
};

pub(crate) struct Solving {
    /// The content that is being solved.
    pub(crate) content: Content,
    shared: Arc<Shared>,
}

struct Shared {
    started: Instant,
    budget: Duration,
    is_cancelled: AtomicBool,
    verdict: OnceLock<Verdict>,
    lost_at: OnceLock<u64>,
    result: OnceLock<Result<Solution, StartError>>,
}

impl Shared {
    fn goes_on(&self, progress: Progress) -> bool {
        if let Some(verdict) = progress.verdict {
            let _ = self.verdict.set(verdict);
        }
        !self.is_cancelled.load(Relaxed) && self.started.elapsed() < self.budget
    }
}

impl Solving {
    pub(crate) fn start(context: &egui::Context, content: &Content) -> Self {
        let solved = content.clone();
        Self::spawn(context, content, move |shared, options| {
            solve_with(&solved, options, &mut |progress| shared.goes_on(progress))
        })
    }

    /// Solves a run from its present moment. If it is lost, looks for the moment when that happened.
    pub(crate) fn start_from(context: &egui::Context, timeline: Arc<Timeline>) -> Self {
        Self::spawn(
            context,
            &timeline.game().content().clone(),
            move |shared, mut options| {
                options.seeks_dead_ends = false;
                let mut goes_on = |progress| shared.goes_on(progress);
                let solution = solve_from(timeline.game(), options, &mut goes_on);
                if solution.verdict == Verdict::Unwinnable
                    && let Some(moment) = find_loss(&timeline, &mut goes_on)
                {
                    let _ = shared.lost_at.set(moment);
                }
                Ok(solution)
            },
        )
    }

    fn spawn(
        context: &egui::Context,
        content: &Content,
        search: impl FnOnce(&Shared, SolveOptions) -> Result<Solution, StartError> + Send + 'static,
    ) -> Self {
        let seconds = content.conditions().get(&SOLVER_SECONDS).unsigned_abs();
        let shared = Arc::new(Shared {
            started: Instant::now(),
            budget: Duration::from_secs(seconds.into()),
            is_cancelled: AtomicBool::new(false),
            verdict: OnceLock::new(),
            lost_at: OnceLock::new(),
            result: OnceLock::new(),
        });
        let solving = Self {
            content: content.clone(),
            shared: shared.clone(),
        };
        let window = context.clone();
        std::thread::spawn(move || {
            let mut options = SolveOptions::default();
            options.is_timed = true;
            let mut result = catch_unwind(AssertUnwindSafe(|| search(&shared, options)))
                .unwrap_or_else(|_| {
                    Err(StartError::Unreadable(
                        "a fault in Dungeon stopped the solver".to_owned(),
                    ))
                });
            if let Ok(solution) = &mut result
                && !solution.dead_ends_complete
                && shared.started.elapsed() >= shared.budget
            {
                solution.reasons.push(format!(
                    "It had {seconds} s, and Solver Seconds in the conditions allows more"
                ));
            }
            let _ = shared.result.set(result);
            window.request_repaint();
        });
        solving
    }

    /// It ends with what it has found so far.
    pub(crate) fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    pub(crate) fn was_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Relaxed)
    }

    /// The share of its time that it has used.
    pub(crate) fn time_used(&self) -> f32 {
        self.shared
            .started
            .elapsed()
            .div_duration_f32(self.shared.budget)
    }

    /// It is known before the result, which waits for the dead ends.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        self.shared.verdict.get().copied()
    }

    /// The first moment of a run from which it is known that it could not be won.
    pub(crate) fn lost_at(&self) -> Option<u64> {
        self.shared.lost_at.get().copied()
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
}

impl Drop for Solving {
    fn drop(&mut self) {
        self.cancel();
    }
}
