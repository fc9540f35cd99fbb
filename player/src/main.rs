//! `dungeon-player`: a thin window around the stage.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use dungeon_content::Name;
use dungeon_content::property::game;
use dungeon_sim::Game;
use dungeon_slots::{Home, LocalStore, Location};
use dungeon_stage::{Gpu, Profile, Stage};
use eframe::egui;

/// Plays a Dungeon game.
///
/// Arrows, WASD or a click walk. Enter or Space interacts. Tab shows the party. Esc pauses.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  dungeon-player\n  dungeon-player slot:draft\n  dungeon-player path/to/game"
)]
struct Arguments {
    /// A folder, slot:NAME, public:RELEASE or sample:NAME
    #[arg(default_value = "public:official")]
    game: Location,
    /// The folder of slots and releases [default: the platform's data folder]
    #[arg(long, env = "DUNGEON_HOME", value_name = "DIR")]
    home: Option<PathBuf>,
    /// Whose slots to look in [default: the login name]
    #[arg(long, env = "DUNGEON_USER", value_name = "NAME")]
    user: Option<Name>,
}

struct Player {
    stage: Stage,
    gpu: Gpu,
}

impl eframe::App for Player {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        self.stage.take_keys(ui.ctx(), true);
        self.stage.ui(ui, &mut self.gpu);
        if self.stage.has_quit() {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }
}

fn main() -> ExitCode {
    match play(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("dungeon-player: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// By where the game is and not by what it holds, so that a save is still found after a publish.
fn profile_name(game: &Location) -> String {
    match game {
        Location::Folder(folder) => {
            let folder = folder.canonicalize().unwrap_or_else(|_| folder.clone());
            format!(
                "folder-{}",
                &blake3::hash(folder.as_os_str().as_encoded_bytes()).to_hex()[..16]
            )
        }
        named => dungeon_content::fold(&named.to_string()).replace(':', "-"),
    }
}

fn play(arguments: Arguments) -> anyhow::Result<()> {
    let (home, user) = (
        Home::new(arguments.home),
        arguments.user.unwrap_or_else(Home::login_name),
    );
    let profile = Profile::open(
        home.path()
            .join("players")
            .join(dungeon_content::fold(&user).as_ref())
            .join(profile_name(&arguments.game)),
    );
    profile
        .troubles()
        .iter()
        .for_each(|trouble| eprintln!("{trouble}"));
    let store = LocalStore::new(home, user);
    let stored = arguments.game.open(&store)?;
    for problem in stored
        .problems(stored.content())
        .iter()
        .filter(|problem| problem.is_error())
    {
        eprintln!("{problem}");
    }
    let mut game = Game::new(stored.content(), 0)
        .with_context(|| format!("{} cannot be played", arguments.game))?;

    game.show_title();

    let title = stored
        .content()
        .settings()
        .own(&game::TITLE)
        .unwrap_or_else(|| "Dungeon".to_owned());
    let viewport = egui::ViewportBuilder::default()
        .with_title(title)
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([320.0, 240.0]);
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        dungeon_stage::install_fonts(&creation.egui_ctx);
        let gpu = Gpu::new(
            creation
                .wgpu_render_state
                .as_ref()
                .ok_or("the window has no wgpu device")?,
        );
        Ok(Box::new(Player {
            stage: Stage::new(game).with_profile(profile),
            gpu,
        }))
    });
    eframe::run_native(
        "dungeon-player",
        eframe::NativeOptions {
            viewport,
            ..Default::default()
        },
        create,
    )
    .map_err(|error| anyhow::anyhow!(dungeon_stage::explain_window_failure(&error)))
}
