//! The player in a window of its own.

use dungeon_sim::Game;
use dungeon_stage::Profile;
use eframe::egui::{self, IconData, Key, Modifiers, ViewportBuilder, ViewportCommand};

use crate::Player;
use crate::report::{ReportForm, Reporter};

const ICON_SIDE: u32 = 128;

struct Window {
    player: Player,
    reporter: Reporter,
    form: ReportForm,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        self.player.ui(ui, !self.form.is_open());
        self.form.ui(ui, &mut self.player.stage, &self.reporter);
        // With no menu bar, macOS leaves Cmd+Q to the program.
        let is_asked_to_quit = ui.input_mut(|input| input.consume_key(Modifiers::MAC_CMD, Key::Q));
        if self.player.stage.has_quit() || is_asked_to_quit {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

/// Plays until the window closes. `program` is what the desktop and messages call it.
pub fn play_in_window(
    program: &str,
    game: Game,
    profile: Profile,
    reporter: Reporter,
) -> Result<(), String> {
    for trouble in profile.troubles() {
        eprintln!("{trouble}");
    }
    let mut viewport = ViewportBuilder::default()
        .with_title(game.content().title())
        .with_app_id(program)
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([320.0, 240.0]);
    if let Some(icon) = game.content().icon() {
        viewport = viewport.with_icon(IconData {
            rgba: icon.as_icon(ICON_SIDE).to_rgba(),
            width: ICON_SIDE,
            height: ICON_SIDE,
        });
    }
    let name = program.to_owned();
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        dungeon_desktop::on_device_loss(creation, move |cause| {
            let message = format!("{cause}. Start the game again to go on from your last save");
            dungeon_desktop::report_failure(&name, &message);
            1
        });
        Ok(Box::new(Window {
            player: Player::new(creation, game, profile)?,
            reporter,
            form: ReportForm::default(),
        }))
    });
    dungeon_desktop::run_window(program, viewport, create)
}
