//! Work that the UI thread must not wait for.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;

use dungeon_slots::Store;
use egui::{Color32, Frame, Id, Key, Modal};

use super::dialogs::Question;
use super::request::Then;
use super::session::Session;
use crate::theme::GRID;

/// A job that ends sooner than this shows nothing, so that the window does not flicker.
const QUIET_SECONDS: f64 = 0.25;
/// How long a job in the background may hold up a command before the window says so.
const SLOW_SECONDS: f64 = 3.0;

type Work = Box<dyn FnOnce() + Send>;

/// Runs jobs one after another on a thread of its own. Dropping it waits for them, so quitting cuts no save short.
pub(crate) struct Jobs {
    context: egui::Context,
    worker: Option<(Sender<Work>, JoinHandle<()>)>,
    running: VecDeque<Job>,
    waiting: VecDeque<Then>,
}

/// What the window does during a job.
#[derive(Clone, Copy)]
pub(crate) enum Wait {
    /// The designer works on.
    Background,
    /// It says this and takes no input. No work of the designer's rests on the job, so Cancel gives it up.
    Cancellable(&'static str),
    /// It says this and takes no input. The job changes something, and so runs to its end.
    Blocking(&'static str),
}

struct Job {
    wait: Wait,
    started: f64,
    poll: Box<dyn FnMut() -> Option<Then>>,
    /// Lets the worker go on to the next job, if this one can be cancelled.
    release: Option<Sender<()>>,
}

impl Job {
    fn text(&self) -> Option<&'static str> {
        match self.wait {
            Wait::Background => None,
            Wait::Cancellable(text) | Wait::Blocking(text) => Some(text),
        }
    }
}

impl Jobs {
    pub(crate) fn new(context: &egui::Context) -> Self {
        let (sender, receiver): (_, Receiver<Work>) = channel();
        let window = context.clone();
        let thread = std::thread::spawn(move || {
            for work in receiver {
                // A job that panics drops its sender, which the window reports; the jobs after it still run.
                let _ = catch_unwind(AssertUnwindSafe(work));
                window.request_repaint();
            }
        });
        Self {
            context: context.clone(),
            worker: Some((sender, thread)),
            running: VecDeque::new(),
            waiting: VecDeque::new(),
        }
    }

    /// Runs `work` on the thread, and later `then` on the window's.
    pub(crate) fn start<T: Send + 'static>(
        &mut self,
        wait: Wait,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Session, T) + 'static,
    ) {
        let (sender, receiver) = channel();
        let work: Work = Box::new(move || drop(sender.send(work())));
        let (work, release) = match wait {
            Wait::Cancellable(_) => cancellable(work),
            _ => (work, None),
        };
        if let Some((queue, _)) = &self.worker {
            let _ = queue.send(work);
        }
        let mut then = Some(then);
        let poll = move || -> Option<Then> {
            match receiver.try_recv() {
                Err(TryRecvError::Empty) => None,
                Ok(result) => then
                    .take()
                    .map(|then| -> Then { Box::new(move |session| then(session, result)) }),
                Err(TryRecvError::Disconnected) => Some(Box::new(|session| {
                    session.ask(Question::failure(
                        "Something went wrong",
                        &"a fault in Dungeon stopped a task",
                        "Your work is still in this window.",
                    ));
                })),
            }
        };
        self.running.push_back(Job {
            wait,
            started: self.context.time(),
            poll: Box::new(poll),
            release,
        });
    }

    /// Does `then` once every job has ended and been followed up.
    pub(crate) fn when_idle(&mut self, then: impl FnOnce(&mut Session) + 'static) {
        self.waiting.push_back(Box::new(then));
        self.context.request_repaint();
    }

    pub(crate) fn next_finished(&mut self) -> Option<Then> {
        let Some(job) = self.running.front_mut() else {
            return self.waiting.pop_front();
        };
        let then = (job.poll)()?;
        self.running.pop_front();
        Some(then)
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.running.is_empty() && self.waiting.is_empty()
    }

    pub(crate) fn is_blocking(&self) -> bool {
        self.blocking_job().is_some()
    }

    /// The place of the job that the window waits for, and what to say of it.
    fn blocking_job(&self) -> Option<(usize, &'static str)> {
        let mut jobs = self.running.iter().enumerate();
        jobs.find_map(|(place, job)| Some((place, job.text()?)))
            .or_else(|| {
                let is_slow = self.context.time() - self.running.front()?.started > SLOW_SECONDS;
                (is_slow && !self.waiting.is_empty()).then_some((0, "Still saving…"))
            })
    }

    /// Keeps the pointer from the window during a blocking job, and says whether there is one.
    pub(crate) fn block_ui(&mut self, context: &egui::Context, store: &dyn Store) -> bool {
        if !self.waiting.is_empty() {
            context.request_repaint_after_secs(QUIET_SECONDS as f32);
        }
        let Some((place, text)) = self.blocking_job() else {
            return false;
        };
        let job = &self.running[place];
        let seconds = context.time() - job.started;
        let modal = Modal::new(Id::unique("working"));
        if seconds < QUIET_SECONDS {
            modal
                .backdrop_color(Color32::TRANSPARENT)
                .frame(Frame::NONE)
                .show(context, |_| {});
            context.request_repaint_after_secs(QUIET_SECONDS as f32);
            return true;
        }
        let cancel_label = match job.wait {
            Wait::Cancellable(_) => Some("Cancel"),
            _ => store.server().map(|_| "Stop waiting"),
        };
        let frame = Frame::window(&context.global_style());
        let shown = modal
            .frame(frame)
            .show(context, |ui| progress_ui(ui, text, seconds, cancel_label));
        if shown.inner {
            match &job.release {
                Some(release) => {
                    let _ = release.send(());
                    self.running.remove(place);
                }
                None => {
                    self.waiting.clear();
                    store.stop_waiting();
                }
            }
        }
        true
    }
}

/// Says whether the way out was taken.
fn progress_ui(ui: &mut egui::Ui, text: &str, seconds: f64, cancel_label: Option<&str>) -> bool {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0 * GRID;
        ui.spinner().accessible_name(text);
        ui.label(text);
        ui.weak(format!("{seconds:.0} s"));
        cancel_label.is_some_and(|label| {
            ui.button(label).on_hover_text("Esc").clicked()
                || ui.input(|input| input.key_pressed(Key::Escape))
        })
    })
    .inner
}

/// Work that keeps its turn, but runs on a thread of its own. The worker waits for it only until the sender is used.
fn cancellable(work: Work) -> (Work, Option<Sender<()>>) {
    let (release, released) = channel();
    let done = release.clone();
    let wait = move || {
        std::thread::spawn(move || {
            let _ = catch_unwind(AssertUnwindSafe(work));
            let _ = done.send(());
        });
        let _ = released.recv();
    };
    (Box::new(wait), Some(release))
}

impl Drop for Jobs {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.worker.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
