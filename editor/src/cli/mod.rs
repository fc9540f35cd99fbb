//! The command line. Data goes to standard output and messages to standard error. The exit status is 0 for
//! success, 1 for a failed check or a refusal, and 2 for wrong usage.

mod arguments;
mod balancing;
mod exchange;
mod feel;
mod games;
mod generating;
mod opened;
mod playing;
mod releases;
mod ship;
mod slots;
mod solving;
mod team;
mod tile;
mod translating;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use dungeon_content::{Content, Problem};
use dungeon_slots::{GameSource, Place, Release, Store, StoreError};

use crate::exchange::Export;
use crate::files::has_extension;
use arguments::{Arguments, Command, GAME_HELP, RenderArguments, TileArguments, slot_name};

/// Runs the `dungeon` program with the arguments of this process.
pub fn run_command_line() -> ExitCode {
    run(dungeon_slots::parse_arguments()).unwrap_or_else(|error| {
        dungeon_desktop::report_failure("dungeon", &format!("{error:#}"));
        if let Some(StoreError::NotSignedIn(_)) =
            error.chain().next().and_then(|first| first.downcast_ref())
        {
            eprintln!("Sign in with `dungeon --server URL --user NAME login --password-stdin`");
        }
        ExitCode::FAILURE
    })
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let (connection, store) = (&arguments.connection, arguments.connection.store());
    let store = store.as_ref();
    match arguments.command.unwrap_or(Command::Edit { game: None }) {
        Command::Edit { game } => {
            crate::app::open_window(crate::app::Launch::of(connection, game)?)?
        }
        Command::Copy {
            from,
            to,
            force,
            rewrite,
        } => games::copy(store, &from, &to, force, rewrite)?,
        Command::Check { game, json } => return games::check(store, &game, json),
        Command::Dump { game } => {
            print_json(&dungeon_content::dump(&open_reporting(store, &game)?))?
        }
        Command::Run {
            game,
            script,
            seed,
            language,
        } => playing::run(
            &open_reporting(store, &game)?,
            &script,
            seed,
            language.as_ref(),
        )?,
        Command::Translate { game, language } => translating::translate(store, game, &language)?,
        Command::Test { game } => return playing::test(&open_reporting(store, &game)?),
        Command::Solve(arguments) => {
            return solving::solve(&open_reporting(store, &arguments.game)?, &arguments);
        }
        Command::Feel { game, json } => feel::feel(&open_reporting(store, &game)?, json)?,
        Command::Balance { game, seeds, json } => {
            balancing::balance(&open_reporting(store, &game)?, seeds, json)?
        }
        Command::Render(RenderArguments {
            game,
            map,
            output,
            scale,
            no_actors,
        }) => {
            anyhow::ensure!(
                output.extension().is_none() || has_extension(&output, &["png"]),
                "{} should end in .png",
                output.display()
            );
            Export::Picture {
                map,
                scale,
                has_actors: !no_actors,
            }
            .make(&open_reporting(store, &game)?, &output)?
            .write()?;
        }
        Command::Tile(arguments) => tile::tile(&arguments)?,
        Command::Import(arguments) => exchange::import(store, arguments)?,
        Command::Generate(arguments) => generating::generate(store, arguments)?,
        Command::Export(arguments) => exchange::export(store, arguments)?,
        Command::Migrate(arguments) => exchange::migrate(store, arguments)?,
        Command::Slots { command, json } => slots::run(store, command, json)?,
        Command::Diff { a, b, json } => games::diff(&a.open(store)?, &b.open(store)?, json)?,
        Command::Update(arguments) => team::update(store, arguments)?,
        Command::Offer(arguments) => team::offer(store, arguments)?,
        Command::Offers { command, json } => team::offers(store, command, json)?,
        Command::Share(arguments) => team::share(store, arguments)?,
        Command::Reports { command, json } => team::reports(store, command, json)?,
        Command::Publish {
            slot,
            release,
            arguments,
        } => releases::publish(store, Place::Slot(slot), release, arguments)?,
        Command::Promote(arguments) => releases::publish(
            store,
            Place::Release(Release::Alpha),
            Release::Official,
            arguments,
        )?,
        Command::Rollback { release, to, note } => releases::roll_back(store, release, to, note)?,
        Command::Log { release, json } => {
            slots::print_versions(&store.history(&Place::Release(release))?, json)?
        }
        Command::Ink { game, request } => print(dungeon_slots::ink(&game.read(store)?, &request)?)?,
        Command::Login { .. } => slots::login(connection)?,
        Command::Logout => slots::logout(connection)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Opens a game, and says what is wrong with it, since the result may be missing something for that reason.
fn open_reporting(store: &dyn Store, game: &GameSource) -> Result<Content> {
    let (content, problems) = with_spinner("Reading", || game.check(store))?;
    report(&problems);
    Ok(content)
}

fn report(problems: &[Problem]) {
    for problem in problems {
        eprintln!("{problem}");
    }
}

/// A reader that has had enough, such as `head`, is no failure.
fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    match std::io::stdout().write_all(bytes.as_ref()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Each stays one line of plain text, whatever a game's names hold.
fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<()> {
    print(
        lines
            .into_iter()
            .map(|line| line.replace(char::is_control, " ") + "\n")
            .collect::<String>(),
    )
}

fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}

/// It is drawn only on a terminal, and goes away when it is dropped.
fn progress_bar(length: u64) -> indicatif::ProgressBar {
    let bar = indicatif::ProgressBar::new(length).with_finish(indicatif::ProgressFinish::AndClear);
    match indicatif::ProgressStyle::with_template("{bar:30} {msg}") {
        Ok(style) => bar.with_style(style),
        Err(_) => bar,
    }
}

/// For work that cannot tell how far it is. Like a bar, it shows only on a terminal, and not for work that is quick.
fn with_spinner<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    const PATIENCE: std::time::Duration = std::time::Duration::from_millis(300);
    let (working, ended) = std::sync::mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let spinner = indicatif::ProgressBar::new_spinner();
            while ended.recv_timeout(PATIENCE) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                spinner.set_message(format!("{doing}… {} s", spinner.elapsed().as_secs()));
                spinner.tick();
            }
            spinner.finish_and_clear();
        });
        let _working = working;
        work()
    })
}

fn exit_code(has_passed: bool) -> ExitCode {
    if has_passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
