//! The commands of `dungeon-server`.

use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use dungeon_content::Name;

use super::accounts::{Accounts, UserSummary};
use crate::wire::LARGEST_GAME;
use crate::{Home, Usage, read_password};

const SHORTEST_SOUND_PASSWORD: usize = 12;
const EXAMPLES: &str = "Examples:
  dungeon-server user add joy --password-stdin < password.txt
  dungeon-server serve
  dungeon-server backup /mnt/backups/monday
  dungeon-server --home /srv/dungeon serve --listen 127.0.0.1:9000 --behind-proxy";

/// Serves a Dungeon home to a team: private slots, publishing and the public assets.
#[derive(Parser)]
#[command(name = "dungeon-server", version, after_help = EXAMPLES)]
struct Arguments {
    /// The home to serve [default: the platform's data folder]
    #[arg(long, global = true, env = "DUNGEON_HOME", value_name = "DIR")]
    home: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Answer requests until stopped
    Serve(ServeArguments),
    /// Manage who can sign in. It takes effect at once, also on a running server
    #[command(subcommand)]
    User(UserCommand),
    /// Remove old saves of slots. Every publish stays, and each slot's newest version
    Prune {
        /// Keep all that is younger than this
        #[arg(long, value_name = "N")]
        days: u32,
    },
    /// Copy the home to a new folder, also while it is being served
    Backup { folder: PathBuf },
}

#[derive(Args)]
pub(super) struct ServeArguments {
    /// The address and port; port 0 takes a free one
    #[arg(long, default_value = "127.0.0.1:7878", value_name = "ADDRESS")]
    pub(super) listen: SocketAddr,
    /// Take each client's address from X-Forwarded-For. Only if nothing but your proxy can reach the server
    #[arg(long)]
    pub(super) behind_proxy: bool,
    /// How long a sign-in lasts; the default is 30 days
    #[arg(long, default_value_t = 30 * 24 * 60 * 60, value_name = "SECONDS")]
    pub(super) token_seconds: u32,
    /// The most that one slot may hold
    #[arg(long, default_value_t = 512, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=LARGEST_GAME >> 20))]
    largest_game: u64,
}

#[derive(Subcommand)]
enum UserCommand {
    /// Add a user
    Add(WithPassword),
    /// Change a user's password, and revoke their tokens
    Password(WithPassword),
    /// Revoke all of a user's tokens
    Revoke { name: Name },
    /// Remove a user. Their slots stay on the disk
    Remove { name: Name },
    /// List the users, each with the number of their live tokens
    List,
    /// Limit what a user may store, or with no name list what each does
    Quota {
        #[arg(requires = "limit")]
        name: Option<Name>,
        /// In MiB, or none
        #[arg(value_name = "MIB", value_parser = quota)]
        limit: Option<Quota>,
    },
}

#[derive(Clone)]
struct Quota(Option<u32>);

fn quota(text: &str) -> Result<Quota, &'static str> {
    match text.parse() {
        Ok(mebibytes) => Ok(Quota(Some(mebibytes))),
        Err(_) if text.eq_ignore_ascii_case("none") => Ok(Quota(None)),
        Err(_) => Err("give a whole number of MiB, or none"),
    }
}

#[derive(Args)]
struct WithPassword {
    name: Name,
    /// Read the password from the first line of standard input
    #[arg(long, required = true)]
    password_stdin: bool,
}

impl ServeArguments {
    /// The arguments of a server that has only the public routes.
    pub(super) fn for_loopback() -> Self {
        Self {
            listen: ([127, 0, 0, 1], 0).into(),
            behind_proxy: false,
            token_seconds: 0,
            largest_game: 0,
        }
    }

    /// Whether anyone can sign in to it.
    pub(super) fn has_accounts(&self) -> bool {
        self.token_seconds > 0
    }

    /// The most bytes that one slot may hold.
    pub(super) fn largest_game(&self) -> u64 {
        self.largest_game << 20
    }
}

/// Runs the `dungeon-server` program with the arguments of this process.
pub fn run_server_command_line() -> ExitCode {
    let Arguments { home, command } = crate::parse_arguments::<Arguments>();
    // An absolute path can be told from other text, and kept out of answers.
    let home = Home::new(home.map(|home| std::path::absolute(&home).unwrap_or(home)));
    let result = match command {
        Command::Serve(arguments) => super::serve(home, arguments),
        Command::User(command) => manage(&home, command),
        Command::Prune { days } => prune(&home, days),
        Command::Backup { folder } => back_up(&home, &folder),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("dungeon-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn prune(home: &Home, days: u32) -> anyhow::Result<()> {
    eprintln!("{}", home.prune(days)?);
    Ok(())
}

fn back_up(home: &Home, folder: &Path) -> anyhow::Result<()> {
    home.back_up(folder)?;
    eprintln!(
        "Copied the home to {}. To restore it, serve that folder",
        folder.display()
    );
    Ok(())
}

fn manage(home: &Home, command: UserCommand) -> anyhow::Result<()> {
    let settings = home.open()?;
    let accounts = Accounts::open(home)?;
    match command {
        UserCommand::Add(WithPassword { name, .. }) => {
            accounts.add(&name, &read_new_password()?)?;
            eprintln!(
                "Added {name}, who {} publish",
                if settings.is_publisher(&name) {
                    "may"
                } else {
                    "may not"
                }
            );
        }
        UserCommand::Password(WithPassword { name, .. }) => {
            accounts.set_password(&name, &read_new_password()?)?;
            eprintln!("Changed the password of {name}, and revoked their tokens");
        }
        UserCommand::Revoke { name } => {
            accounts.revoke_all(&name)?;
            eprintln!("Revoked the tokens of {name}");
        }
        UserCommand::Remove { name } => {
            accounts.remove(&name)?;
            eprintln!(
                "Removed {name}. Their slots stay, and go to whoever is next added under that name"
            );
        }
        UserCommand::Quota {
            name: Some(name),
            limit: Some(Quota(mebibytes)),
        } => {
            home.set_quota(&name, mebibytes)?;
            let used = Usage::size_in_words(home.usage_of(&name)?.bytes);
            let limit = mebibytes.map_or("no limit".to_owned(), |mebibytes| {
                format!("a quota of {mebibytes} MiB")
            });
            eprintln!("{name} now has {limit}, and uses {used}");
        }
        UserCommand::Quota { .. } => {
            for Usage { user, bytes, quota } in home.usage()? {
                let quota = quota.map_or("none".to_owned(), |mebibytes| format!("{mebibytes} MiB"));
                let _ = writeln!(
                    std::io::stdout(),
                    "{user}\t{}\t{quota}",
                    Usage::size_in_words(bytes)
                );
            }
        }
        UserCommand::List => {
            for UserSummary { name, live_tokens } in accounts.users()? {
                let role = if settings.is_publisher(&name) {
                    "publisher"
                } else {
                    "designer"
                };
                // A reader that has had enough, such as `head`, is no failure.
                let _ = writeln!(std::io::stdout(), "{name}\t{role}\t{live_tokens}");
            }
        }
    }
    Ok(())
}

/// Reads a password from standard input, and warns if it is short.
fn read_new_password() -> anyhow::Result<String> {
    let password = read_password()?;
    if password.chars().count() < SHORTEST_SOUND_PASSWORD {
        eprintln!(
            "Warning: a password of fewer than {SHORTEST_SOUND_PASSWORD} characters is easy to guess"
        );
    }
    Ok(password)
}
