//! A temporary folder with a home in it, and the real `dungeon` binary run there.

use std::path::PathBuf;

use dungeon_content::{Files, Stored};
use dungeon_slots::{Home, IfExists, LocalStore, Location};

use crate::name;

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A binary of this workspace, which cargo puts one folder above the test's own.
pub fn binary(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    test.ancestors()
        .nth(2)
        .unwrap()
        .join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
}

impl Default for Sandbox {
    fn default() -> Self {
        Self(tempfile::tempdir().unwrap())
    }
}

impl Sandbox {
    /// With `game` in the folder `game`.
    pub fn with_game(game: &Stored) -> Self {
        let sandbox = Self::default();
        sandbox.put(
            &Location::Folder(sandbox.path("game")),
            "guest",
            game.files(),
        );
        sandbox
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn home(&self) -> Home {
        Home::new(Some(self.path("home")))
    }

    pub fn store(&self, user: &str) -> LocalStore {
        LocalStore::new(self.home(), name(user))
    }

    pub fn put(&self, location: &Location, user: &str, files: &Files) {
        location
            .write(&self.store(user), files, IfExists::Replace)
            .unwrap();
    }

    /// Opens a game that is named as on the command line.
    pub fn open(&self, user: &str, game: &str) -> Stored {
        let location = match game.parse().unwrap() {
            Location::Folder(path) => Location::Folder(self.0.path().join(path)),
            other => other,
        };
        location.open(&self.store(user)).unwrap()
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        std::fs::write(self.path(relative), bytes).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        std::fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Runs `dungeon` as `guest`, with the words of `arguments`.
    pub fn dungeon(&self, arguments: &str) -> Outcome {
        let mut command = assert_cmd::Command::new(binary("dungeon"));
        command
            .current_dir(self.0.path())
            .env("DUNGEON_HOME", self.path("home"))
            .env("DUNGEON_USER", "guest");
        let output = command.args(arguments.split_whitespace()).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{self:#?}");
        self
    }

    /// Exited with `status`, and said `words`.
    #[track_caller]
    pub fn refused(self, status: i32, words: &str) -> Self {
        assert!(
            self.status == status && format!("{}{}", self.stdout, self.stderr).contains(words),
            "expected {status} and {words:?} of {self:#?}"
        );
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
