//! The real `dungeon-server` on a free port of loopback.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use reqwest::blocking::{Client, RequestBuilder};

use crate::{Outcome, Sandbox, binary};

/// Everyone's.
pub const PASSWORD: &str = "correct horse battery";

/// Killed when it is dropped.
pub struct Server {
    process: Child,
    home: PathBuf,
    client: Client,
    /// Such as `127.0.0.1:40000`.
    pub address: String,
}

/// Runs one test on a local home, and then through a server.
pub fn on_both_stores(test: impl Fn(&Sandbox)) {
    eprintln!("on a local home");
    test(&Sandbox::default());
    eprintln!("through a server");
    test(&Sandbox::served(&[]));
}

impl Server {
    pub fn start(home: &Path, flags: &[&str]) -> Self {
        let mut command = Command::new(binary("dungeon-server"));
        command
            .arg("--home")
            .arg(home)
            .args(["serve", "--listen", "127.0.0.1:0"])
            .args(flags);
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let address = lines
            .find_map(|line| Some(line.split_once(" at http://")?.1.to_owned()))
            .unwrap();
        std::thread::spawn(|| lines.for_each(|line| eprintln!("server: {line}")));
        let client = Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .build()
            .unwrap();
        Self {
            process,
            home: home.to_owned(),
            client,
            address,
        }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Runs `dungeon-server user …`, with the password on its standard input.
    pub fn user(&self, arguments: &str) -> Outcome {
        let mut command = assert_cmd::Command::new(binary("dungeon-server"));
        command
            .arg("--home")
            .arg(&self.home)
            .arg("user")
            .args(arguments.split_whitespace());
        Outcome::of(command.write_stdin(format!("{PASSWORD}\n")))
    }

    /// `route` is a method and a path, such as `GET /api/slots`.
    pub fn request(&self, route: &str) -> RequestBuilder {
        let (method, path) = route.split_once(' ').unwrap();
        self.client
            .request(method.parse().unwrap(), format!("{}{path}", self.url()))
    }

    /// Adds the user if need be.
    pub fn token(&self, user: &str) -> String {
        self.user(&format!("add {user} --password-stdin"));
        let login = self
            .request("POST /api/login")
            .json(&serde_json::json!({"user": user, "password": PASSWORD}));
        login.send().unwrap().json::<serde_json::Value>().unwrap()["token"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
