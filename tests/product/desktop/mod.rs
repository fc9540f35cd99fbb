//! The real binaries in real windows, on an X server of the test's own, and the real system around them.

mod clipboard;
mod exported;
mod faults;
mod letters;
mod reports;
mod resources;
mod windows;

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use dungeon_tests::*;

/// Ended when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Screen {
    display: String,
    /// For the programs that are started on it.
    variables: Vec<(&'static str, PathBuf)>,
    _server: Process,
}

impl Screen {
    fn new() -> Self {
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1440x900x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.expect("Xvfb is needed; ./dev test installs it"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap())
            .read_line(&mut number)
            .unwrap();
        Self {
            display: format!(":{}", number.trim()),
            variables: Vec::new(),
            _server: server,
        }
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env("LC_ALL", "C.UTF-8")
            .envs(self.variables.iter().cloned())
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    fn xdotool(&self, arguments: &str) -> String {
        String::from_utf8(
            self.command("xdotool")
                .args(arguments.split(' '))
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    }

    /// Goes to a part of the game, by the editor's palette.
    fn find(&self, words: &str) {
        self.keys("ctrl+k");
        self.command("xdotool")
            .args(["type", words])
            .status()
            .unwrap();
        self.keys("Return");
    }

    /// Presses each in turn, and gives the window time to draw between them.
    fn keys(&self, keys: &str) {
        for key in keys.split(' ') {
            self.xdotool(&format!("sleep 0.3 key {key} sleep 0.3"));
        }
    }

    fn title(&self) -> String {
        self.xdotool("getwindowfocus getwindowname")
    }

    /// Starts a program, and gives its window the keyboard.
    fn open(&self, sandbox: &Sandbox, program: &str, arguments: &[&str], title: &str) -> Process {
        let mut process = Process(
            self.command(binary(program))
                .current_dir(sandbox.path(""))
                .args(["--home", "home"])
                .args(arguments)
                .spawn()
                .unwrap(),
        );
        eventually("the window opens", || {
            assert_eq!(process.0.try_wait().unwrap(), None, "{program} has ended");
            !self
                .xdotool(&format!(
                    "search --onlyvisible --name {title} windowfocus getwindowname"
                ))
                .is_empty()
        });
        process
    }
}

/// The bound only keeps a failure from hanging.
fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(
            start.elapsed().as_secs() < 120,
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Builds `fixtures/faults/NAME.c` into a library that makes the system fail.
fn faulty_library(sandbox: &Sandbox, name: &str) -> PathBuf {
    let library = sandbox.path(&format!("{name}.so"));
    let mut compiler = Command::new("cc");
    compiler
        .args(["-shared", "-fPIC", "-o"])
        .arg(&library)
        .arg(fixture(&format!("faults/{name}.c")))
        .arg("-ldl");
    assert!(compiler.status().unwrap().success());
    library
}
