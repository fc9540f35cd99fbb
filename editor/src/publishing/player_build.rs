//! Says that a player is missing and, in a checkout, builds it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dungeon_slots::ship::{Platform, Players};
use egui::{Label, ProgressBar, RichText, Ui};
use egui_material_icons::icons::{ICON_BUILD, ICON_WARNING};

use crate::theme::{GRID, tokens};
use crate::widgets::{error_ui, labelled_button, line_ui, sentence};

const LINES_KEPT: usize = 5;

/// Dropping it stops the build.
#[derive(Default)]
pub(super) struct PlayerBuild {
    running: Option<Running>,
    failure: Option<String>,
}

struct Running {
    platform: Platform,
    process: Child,
    output: Arc<Mutex<Output>>,
}

#[derive(Default)]
struct Output {
    last_lines: Vec<String>,
    /// The share of the crates that cargo has built.
    share: f32,
}

fn locked(output: &Mutex<Output>) -> MutexGuard<'_, Output> {
    output.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Output {
    fn take_line(&mut self, line: &str) {
        if let Some(share) = share_in(line) {
            self.share = share;
        } else if !line.is_empty() {
            self.last_lines.push(line.to_owned());
            self.last_lines
                .drain(..self.last_lines.len().saturating_sub(LINES_KEPT));
        }
    }
}

/// Reads the share from cargo's `Building [==>  ] 12/250: egui`.
fn share_in(line: &str) -> Option<f32> {
    let (_, counts) = line.strip_prefix("Building [")?.split_once("] ")?;
    let (done, all) = counts.split(':').next()?.split_once('/')?;
    Some(done.trim().parse::<f32>().ok()? / all.trim().parse::<f32>().ok()?)
}

impl Running {
    fn start(checkout: &Path, platform: Platform) -> std::io::Result<Self> {
        let mut command = Command::new(checkout.join("dev"));
        command
            .args(["players", &platform.to_string()])
            .stdin(Stdio::null())
            .stderr(Stdio::piped());
        command.envs([
            ("CARGO_TERM_PROGRESS_WHEN", "always"),
            ("CARGO_TERM_PROGRESS_WIDTH", "80"),
            ("CARGO_TERM_COLOR", "never"),
        ]);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let (mut process, output) = (command.spawn()?, Arc::<Mutex<Output>>::default());
        if let Some(stream) = process.stderr.take() {
            let (mut stream, output) = (BufReader::new(stream), output.clone());
            std::thread::spawn(move || {
                let mut text = Vec::new();
                // A bar ends in a return, and a message in a line feed.
                while let Ok(bytes @ [_, ..]) = stream.fill_buf() {
                    let count = bytes.len();
                    for &byte in bytes {
                        match byte {
                            b'\r' | b'\n' => locked(&output).take_line(
                                String::from_utf8_lossy(&std::mem::take(&mut text))
                                    .replace("\x1b[K", "")
                                    .trim(),
                            ),
                            byte => text.push(byte),
                        }
                    }
                    stream.consume(count);
                }
            });
        }
        Ok(Self {
            platform,
            process,
            output,
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        if matches!(self.process.try_wait(), Ok(None)) {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.process), Signal::TERM);
            let _ = self.process.wait();
        }
    }
}

impl PlayerBuild {
    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Says whether the player is there. If so, it shows nothing.
    pub(super) fn ui(&mut self, ui: &mut Ui, players: &Players, platform: Platform) -> bool {
        if self.running.is_some() {
            self.progress_ui(ui);
            return false;
        }
        let Err(missing) = players.check(platform) else {
            return true;
        };
        line_ui(ui, ICON_WARNING, tokens(ui).accent_text, sentence(&missing));
        if let Some(checkout) = Players::checkout().filter(|_| platform.is_built_here()) {
            ui.horizontal(|ui| {
                if labelled_button(ui, ICON_BUILD, "Build it now").clicked() {
                    match Running::start(checkout, platform) {
                        Ok(running) => {
                            self.running = Some(running);
                            self.failure = None;
                        }
                        Err(cause) => self.failure = Some(format!("could not run ./dev: {cause}")),
                    }
                }
                ui.weak("It takes some minutes, once.");
            });
        }
        if let Some(failure) = &self.failure {
            error_ui(ui, failure);
        }
        false
    }

    fn progress_ui(&mut self, ui: &mut Ui) {
        let Some(running) = &mut self.running else {
            return;
        };
        ui.ctx().request_repaint_after_secs(0.2);
        let (share, lines) = {
            let output = locked(&running.output);
            (output.share, output.last_lines.clone())
        };
        ui.label(format!(
            "Building the player for {}…",
            running.platform.title()
        ));
        ui.add(
            ProgressBar::new(share)
                .desired_height(2.0 * GRID)
                .fill(tokens(ui).accent),
        )
        .accessible_name("Building");
        ui.add(
            Label::new(RichText::new(lines.last().map_or("", String::as_str)).weak()).truncate(),
        );
        if let Ok(Some(status)) = running.process.try_wait() {
            self.failure =
                (!status.success()).then(|| format!("the build failed:\n{}", lines.join("\n")));
            self.running = None;
        }
    }
}
