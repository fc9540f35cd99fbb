//! The program of a desktop export. Its game is joined to its end, or lies beside it in a macOS bundle.

#![windows_subsystem = "windows"]

use std::error::Error;
use std::fs::File;
use std::io;
use std::process::ExitCode;

use dungeon_content::pack::Pack;
use dungeon_content::{Name, Stored};
use dungeon_sim::Game;
use dungeon_stage::Profile;

fn main() -> ExitCode {
    dungeon_desktop::attach_console();
    let path = std::env::current_exe().unwrap_or_default();
    let program = path.file_stem().unwrap_or_default().to_string_lossy();
    match play(&program) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            dungeon_desktop::report_failure(&program, &error.to_string());
            ExitCode::FAILURE
        }
    }
}

fn own_pack() -> io::Result<Option<Pack>> {
    let program = std::env::current_exe()?;
    let in_bundle = program.with_file_name("../Resources/game.pack");
    if in_bundle.is_file() {
        return Pack::read(File::open(in_bundle)?).map(Some);
    }
    Pack::joined_to(File::open(program)?)
}

fn play(program: &str) -> Result<(), Box<dyn Error>> {
    let pack = own_pack()
        .map_err(|cause| format!("its game is damaged ({cause}). Download it again"))?
        .ok_or("this program holds no game. If it was downloaded, it may have been cut short")?;
    let stored = Stored::read(pack.files)?;
    // By the game and not by the program's place, so that it can be moved, renamed or replaced.
    let folders = directories::BaseDirs::new().ok_or("there is no home folder to keep saves in")?;
    let saves = folders
        .data_dir()
        .join("dungeon-games")
        .join(Name::nearest(&stored.content().id()).as_str());
    let game = Game::new(stored.content(), 0)?;
    let reporter = dungeon_player::Reporter {
        version: Box::new(move || pack.version.clone()),
        folder: saves.join("reports"),
        recipient: None,
        shows_key: false,
    };
    Ok(dungeon_player::play_in_window(
        program,
        game,
        Profile::open(saves),
        reporter,
    )?)
}
