//! A game's balance or its feel, being measured on a thread of its own. Dropping it stops that.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use dungeon_content::Content;
use dungeon_content::conditions::playtesting::{BALANCE_SECONDS, BALANCE_SEEDS};
use dungeon_sim::{Balance, balance};
use dungeon_stage::measure::{FeelScore, measure};

pub(crate) type Balancing = Measuring<Balance>;

pub(crate) struct Measuring<T> {
    pub(crate) content: Content,
    /// How many steps it has: seeds, or hundredths of the play.
    pub(crate) steps: u32,
    pub(crate) started: Instant,
    shared: Arc<Shared<T>>,
}

struct Shared<T> {
    is_cancelled: AtomicBool,
    done: AtomicU32,
    result: OnceLock<Result<T, String>>,
}

/// It is told the steps that are done, or `None` while a way to win is looked for.
type GoesOn<'a> = &'a mut dyn FnMut(Option<u32>) -> bool;

impl Balancing {
    pub(crate) fn start(context: &egui::Context, content: &Content) -> Self {
        let seeds = content.conditions().count(&BALANCE_SEEDS);
        Self::of(context, content, seeds, move |content, goes_on| {
            balance(content, seeds, goes_on).map_err(|error| error.to_string())
        })
    }
}

impl Measuring<FeelScore> {
    pub(crate) fn start_feel(context: &egui::Context, content: &Content) -> Self {
        Self::of(context, content, 100, |content, goes_on| {
            let mut goes_on =
                |share: Option<f32>| goes_on(share.map(|own| 1 + (own * 99.0) as u32));
            measure(content, &mut goes_on).map_err(|error| error.to_string())
        })
    }
}

impl<T: Send + Sync + 'static> Measuring<T> {
    fn of(
        context: &egui::Context,
        content: &Content,
        steps: u32,
        work: impl FnOnce(&Content, GoesOn<'_>) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let measuring = Self {
            content: content.clone(),
            steps,
            started: Instant::now(),
            shared: Arc::new(Shared {
                is_cancelled: AtomicBool::default(),
                done: AtomicU32::default(),
                result: OnceLock::new(),
            }),
        };
        let (content, shared, window) =
            (content.clone(), measuring.shared.clone(), context.clone());
        std::thread::spawn(move || {
            let deadline = Instant::now()
                + Duration::from_secs(content.conditions().count(&BALANCE_SECONDS).into());
            let mut goes_on = |done: Option<u32>| {
                shared.done.store(done.unwrap_or(0), Relaxed);
                !shared.is_cancelled.load(Relaxed) && (done.is_some() || Instant::now() < deadline)
            };
            let result = catch_unwind(AssertUnwindSafe(|| work(&content, &mut goes_on)));
            let _ = (shared.result)
                .set(result.unwrap_or_else(|_| Err("a fault in Dungeon stopped it".to_owned())));
            window.request_repaint();
        });
        measuring
    }
}

impl<T> Measuring<T> {
    pub(crate) fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    pub(crate) fn steps_done(&self) -> u32 {
        self.shared.done.load(Relaxed)
    }

    pub(crate) fn result(&self) -> Option<&Result<T, String>> {
        self.shared.result.get()
    }
}

impl<T> Drop for Measuring<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}
