//! A game's balance, being measured on a thread of its own. Dropping it stops that.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use dungeon_content::Content;
use dungeon_content::conditions::playtesting::{BALANCE_SECONDS, BALANCE_SEEDS};
use dungeon_sim::{Balance, balance};

pub(crate) struct Balancing {
    pub(crate) content: Content,
    pub(crate) seeds: u32,
    pub(crate) started: Instant,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    done: AtomicU32,
    result: OnceLock<Result<Balance, String>>,
}

impl Balancing {
    pub(crate) fn start(context: &egui::Context, content: &Content) -> Self {
        let balancing = Self {
            content: content.clone(),
            seeds: content.conditions().get(&BALANCE_SEEDS).unsigned_abs(),
            started: Instant::now(),
            shared: Arc::default(),
        };
        let (content, seeds) = (content.clone(), balancing.seeds);
        let (shared, window) = (balancing.shared.clone(), context.clone());
        std::thread::spawn(move || {
            let deadline = Instant::now()
                + Duration::from_secs(content.conditions().count(&BALANCE_SECONDS).into());
            let mut goes_on = |done: Option<u32>| {
                shared.done.store(done.unwrap_or(0), Relaxed);
                !shared.is_cancelled.load(Relaxed) && (done.is_some() || Instant::now() < deadline)
            };
            let result =
                match catch_unwind(AssertUnwindSafe(|| balance(&content, seeds, &mut goes_on))) {
                    Ok(result) => result.map_err(|error| error.to_string()),
                    Err(_) => Err("a fault in Dungeon stopped it".to_owned()),
                };
            let _ = shared.result.set(result);
            window.request_repaint();
        });
        balancing
    }

    pub(crate) fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    pub(crate) fn seeds_done(&self) -> u32 {
        self.shared.done.load(Relaxed)
    }

    pub(crate) fn result(&self) -> Option<&Result<Balance, String>> {
        self.shared.result.get()
    }
}

impl Drop for Balancing {
    fn drop(&mut self) {
        self.cancel();
    }
}
