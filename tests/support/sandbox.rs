//! A temporary folder with a home in it, and the real `dungeon` binary run there.

use std::path::PathBuf;

use dungeon_content::{Files, Stored};
use dungeon_slots::{Home, IfExists, LocalStore, Location, RemoteStore, Store};

use crate::{PASSWORD, Server, name};

pub struct Sandbox {
    /// It serves `home`. Its clients keep their tokens and caches in `client`.
    server: Option<Server>,
    folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A binary of this workspace. Cargo puts them together, and tests in a folder below.
pub fn binary(name: &str) -> PathBuf {
    let own = std::env::current_exe().unwrap();
    let folder = own
        .ancestors()
        .skip(1)
        .find(|folder| !folder.ends_with("deps"));
    folder
        .unwrap()
        .join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
}

impl Default for Sandbox {
    fn default() -> Self {
        Self {
            server: None,
            folder: tempfile::tempdir().unwrap(),
        }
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

    /// With a server that was started with these flags.
    pub fn served(flags: &[&str]) -> Self {
        let mut sandbox = Self::default();
        sandbox.server = Some(Server::start(&sandbox.path("home"), flags));
        sandbox
    }

    pub fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    /// The store that `user` works with: the server's if there is one.
    pub fn client(&self, user: &str) -> Box<dyn Store> {
        match &self.server {
            Some(server) => Box::new(self.sign_in(&server.url(), user)),
            None => Box::new(self.store(user)),
        }
    }

    /// Adds the user to the server if need be.
    pub fn sign_in(&self, url: &str, user: &str) -> RemoteStore {
        self.server().user(&format!("add {user} --password-stdin"));
        RemoteStore::sign_in(
            Home::new(Some(self.path("client"))),
            url.parse().unwrap(),
            &name(user),
            PASSWORD,
        )
        .unwrap()
    }

    /// A file of one of `user`'s slots.
    pub fn slot_file(user: &str, slot: &str, file: &str) -> String {
        format!("home/local-private/users/{user}/Dungeon/saves/{slot}/assets/{file}")
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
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
            Location::Folder(path) => Location::Folder(self.folder.path().join(path)),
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

    /// `dungeon` as `guest`, with the words of `arguments`, on the server if there is one.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(binary("dungeon"));
        command
            .current_dir(self.folder.path())
            .env("DUNGEON_USER", "guest")
            .env_remove("DUNGEON_PLAYERS")
            .env_remove("DUNGEON_TOKEN");
        match &self.server {
            Some(server) => command
                .env("DUNGEON_HOME", self.path("client"))
                .env("DUNGEON_SERVER", server.url()),
            None => command
                .env("DUNGEON_HOME", self.path("home"))
                .env_remove("DUNGEON_SERVER"),
        };
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs [`Self::command`].
    pub fn dungeon(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments).into())
    }
}

impl Outcome {
    pub fn of(command: &mut assert_cmd::Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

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
