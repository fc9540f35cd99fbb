//! Work that the UI thread must not wait for.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;

use egui::{Color32, Frame, Id, Modal};

use crate::Editor;
use crate::dialogs::Ask;
use crate::requests::Then;

/// A job that ends sooner than this shows nothing, so that the window does not flicker.
const QUIET_SECONDS: f64 = 0.25;

type Work = Box<dyn FnOnce() + Send>;

/// Runs jobs one after another on a thread of its own. Dropping it waits for them, so quitting cuts no save short.
pub(super) struct Jobs {
    context: egui::Context,
    worker: Option<(Sender<Work>, JoinHandle<()>)>,
    running: VecDeque<Job>,
    waiting: VecDeque<Then>,
}

struct Job {
    /// What to say while nothing else may be done. `None` lets the designer work on.
    blocking: Option<&'static str>,
    started: f64,
    poll: Box<dyn FnMut() -> Option<Then>>,
}

impl Jobs {
    pub(super) fn new(context: &egui::Context) -> Self {
        let (sender, receiver): (_, Receiver<Work>) = channel();
        let window = context.clone();
        let thread = std::thread::spawn(move || {
            for work in receiver {
                // A job that panics drops its sender, which the window reports; the jobs after it still run.
                let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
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
    pub(super) fn start<T: Send + 'static>(
        &mut self,
        blocking: Option<&'static str>,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Editor, T) + 'static,
    ) {
        let (sender, receiver) = channel();
        if let Some((queue, _)) = &self.worker {
            let _ = queue.send(Box::new(move || drop(sender.send(work()))));
        }
        let mut then = Some(then);
        let poll = move || -> Option<Then> {
            match receiver.try_recv() {
                Err(TryRecvError::Empty) => None,
                Ok(result) => then
                    .take()
                    .map(|then| -> Then { Box::new(move |editor| then(editor, result)) }),
                Err(TryRecvError::Disconnected) => Some(Box::new(|editor| {
                    editor.ask(Ask::failure(
                        "Something went wrong",
                        &"a fault in Dungeon stopped a task",
                        "Your work is still in this window.",
                    ));
                })),
            }
        };
        self.running.push_back(Job {
            blocking,
            started: self.context.time(),
            poll: Box::new(poll),
        });
    }

    /// Does `then` once every job has ended and been followed up.
    pub(super) fn when_idle(&mut self, then: impl FnOnce(&mut Editor) + 'static) {
        self.waiting.push_back(Box::new(then));
        self.context.request_repaint();
    }

    pub(super) fn next_finished(&mut self) -> Option<Then> {
        let Some(job) = self.running.front_mut() else {
            return self.waiting.pop_front();
        };
        let then = (job.poll)()?;
        self.running.pop_front();
        Some(then)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.running.is_empty() && self.waiting.is_empty()
    }

    pub(super) fn is_blocking(&self) -> bool {
        self.running.iter().any(|job| job.blocking.is_some())
    }

    /// Keeps the pointer from the window during a blocking job, and says whether there is one.
    pub(super) fn block_ui(&self, context: &egui::Context) -> bool {
        let Some((text, started)) = self
            .running
            .iter()
            .find_map(|job| Some((job.blocking?, job.started)))
        else {
            return false;
        };
        let modal = Modal::new(Id::unique("working"));
        if context.time() - started < QUIET_SECONDS {
            modal
                .backdrop_color(Color32::TRANSPARENT)
                .frame(Frame::NONE)
                .show(context, |_| {});
            context.request_repaint_after_secs(QUIET_SECONDS as f32);
        } else {
            modal
                .frame(Frame::window(&context.global_style()))
                .show(context, |ui| {
                    ui.horizontal(|ui| {
                        ui.spinner().accessible_name(text);
                        ui.label(text);
                    });
                });
        }
        true
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.worker.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
