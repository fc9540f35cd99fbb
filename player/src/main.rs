//! `dungeon-player`: a thin window around the stage.

#![windows_subsystem = "windows"]

use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use dungeon_content::property::game;
use dungeon_sim::Game;
use dungeon_slots::{Connection, Home, Location};
use dungeon_stage::{Gpu, Profile, Stage};
use eframe::egui;

/// Plays a Dungeon game.
///
/// Arrows, WASD or a click walk. Enter or Space interacts. Tab shows the party. Esc pauses.
#[derive(Parser)]
#[command(
    name = "dungeon-player",
    version,
    after_help = "Examples:\n  dungeon-player\n  dungeon-player slot:draft\n  dungeon-player path/to/game\n  dungeon-player https://games.example.com/public/alpha"
)]
struct Arguments {
    /// A folder, slot:NAME, public:RELEASE, sample:NAME or a release's URL
    #[arg(default_value = "public:official")]
    game: Location,
    #[command(flatten)]
    connection: Connection,
}

struct Player {
    stage: Stage,
    gpu: Gpu,
}

impl eframe::App for Player {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        self.stage.take_keys(ui.ctx(), true);
        self.stage.ui(ui, &mut self.gpu);
        // With no menu bar, macOS leaves Cmd+Q to the program.
        let is_asked_to_quit =
            ui.input_mut(|input| input.consume_key(egui::Modifiers::MAC_CMD, egui::Key::Q));
        if self.stage.has_quit() || is_asked_to_quit {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }
}

fn main() -> ExitCode {
    dungeon_desktop::attach_console();
    match play(dungeon_slots::parse_arguments()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            dungeon_desktop::report_failure("dungeon-player", &format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn play(arguments: Arguments) -> anyhow::Result<()> {
    let store = arguments.connection.store();
    let user = arguments.connection.user.unwrap_or_else(Home::login_name);
    // By where the game is and not by what it holds, so that a save is still found after a publish.
    let player = store
        .home()
        .path()
        .join("players")
        .join(dungeon_content::fold(&user).as_ref());
    let profile = Profile::open(player.join(arguments.game.key(store.as_ref())));
    for trouble in profile.troubles() {
        eprintln!("{trouble}");
    }
    let (stored, trouble) = arguments.game.open_or_cached(store.as_ref())?;
    if let Some(trouble) = &trouble {
        eprintln!("{trouble}; playing the copy from the last visit");
    }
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
        .with_app_id("dungeon-player")
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([320.0, 240.0]);
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        dungeon_desktop::on_device_loss(creation, |cause| {
            dungeon_desktop::report_failure(
                "dungeon-player",
                &format!("{cause}. Start the game again to go on from your last save"),
            );
            1
        });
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
    dungeon_desktop::run_window("dungeon-player", viewport, create).map_err(anyhow::Error::msg)
}
