//! The player in a page. This side holds the game; `page.js` does what needs the browser, and calls these functions.
#![cfg(target_arch = "wasm32")]

mod page;
pub mod report;
pub mod saves;

use std::cell::RefCell;
use std::collections::BTreeMap;

use dungeon_content::language::{LanguageCode, Saying};
use dungeon_content::pack::Pack;
use dungeon_content::{GamePath, Stored};
use dungeon_player::Player;
use dungeon_sim::{Game, Mode, Script};
use dungeon_stage::{GamepadChange, GamepadEvent, Mixer, Profile, Stage};
use eframe::egui;
use wasm_bindgen::prelude::*;

thread_local! {
    static PLAYER: RefCell<Option<Player>> = const { RefCell::new(None) };
}

fn with_stage<T>(work: impl FnOnce(&mut Stage) -> T) -> Option<T> {
    PLAYER.with_borrow_mut(|player| Some(work(&mut player.as_mut()?.stage)))
}

struct App {
    /// The addresses of the tracks that are not in the pack.
    addresses: BTreeMap<GamePath, String>,
    /// The one that the page's own buttons are in.
    language: Option<LanguageCode>,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        PLAYER.with_borrow_mut(|player| {
            let Some(player) = player else { return };
            player.ui(ui, true);
            for path in player.stage.mixer_mut().take_requests() {
                if let Some(address) = self.addresses.get(&path) {
                    page::fetch_track(path.as_str(), address);
                }
            }
            let game = player.stage.game();
            let is_at_rest = matches!(game.mode(), Mode::Title | Mode::Paused);
            if self.language.as_ref() != Some(player.stage.language()) {
                let (code, words) = (player.stage.language(), player.stage.wording());
                page::set_words(
                    &code.as_str().replace('_', "-"),
                    words.word(Saying::FullScreen),
                    words.word(Saying::LeaveFullScreen),
                    words.word(Saying::DownloadSave),
                    words.word(Saying::LoadSave),
                );
                self.language = Some(code.clone());
            }
            page::frame_ended(
                is_at_rest,
                game.last_save().is_some(),
                player.stage.is_full_screen(),
            );
        });
    }
}

/// Starts the game. `storage_prefix` keeps apart the saves of two releases of one game.
#[wasm_bindgen]
pub async fn start(
    canvas: web_sys::HtmlCanvasElement,
    pack: Vec<u8>,
    storage_prefix: String,
    sample_rate: u32,
) -> Result<(), JsValue> {
    std::panic::set_hook(Box::new(|panic| page::panicked(&panic.to_string())));
    let pack =
        Pack::read(pack.as_slice()).map_err(|cause| format!("Its files are damaged ({cause})."))?;
    report::VERSION.set(pack.version);
    let stored = Stored::read(pack.files).map_err(|cause| cause.to_string())?;
    let mut game = Game::new(stored.content(), 0).map_err(|cause| cause.to_string())?;
    game.leave_out_quit();
    let profile = Profile::in_storage(saves::BrowserStorage::new(
        &storage_prefix,
        stored.content(),
    ));
    let create: eframe::AppCreator<'static> = Box::new(move |creation| {
        let mut player = Player::new(creation, game, profile)?;
        *player.stage.mixer_mut() = Mixer::offline(sample_rate);
        // A page may fill the screen only after a gesture, whatever the setting was last time.
        player.stage.note_full_screen(false);
        // Ctrl and + are the browser's.
        creation
            .egui_ctx
            .options_mut(|options| options.zoom_with_keyboard = false);
        PLAYER.set(Some(player));
        Ok(Box::new(App {
            addresses: pack.addresses,
            language: None,
        }))
    });
    let options = eframe::WebOptions {
        dithering: false,
        ..Default::default()
    };
    eframe::WebRunner::new()
        .start(canvas, options, create)
        .await
}

/// What `dungeon run` prints, for the running game.
#[wasm_bindgen]
pub fn state() -> Option<String> {
    with_stage(|stage| stage.game().report().to_string())
}

/// Plays a script on a new game, and leaves the running one alone.
#[wasm_bindgen]
pub fn run(script: &str) -> Result<Option<String>, JsError> {
    let script: Script = script.parse()?;
    let ended = with_stage(|stage| script.play(stage.game().content())).transpose()?;
    Ok(ended.map(|game| game.report().to_string()))
}

/// The next samples, left and right in turn.
#[wasm_bindgen]
pub fn mix(frames: usize) -> Vec<f32> {
    let mut samples = vec![0.0; 2 * frames];
    with_stage(|stage| stage.mixer_mut().render(&mut samples));
    samples
}

#[wasm_bindgen(js_name = supplyTrack)]
pub fn supply_track(path: &str, bytes: Vec<u8>) {
    with_stage(|stage| stage.mixer_mut().supply(GamePath::new(path), bytes.into()));
}

#[wasm_bindgen(js_name = setHidden)]
pub fn set_hidden(is_hidden: bool) {
    with_stage(|stage| {
        if is_hidden {
            stage.pause();
        }
        stage.set_frozen(is_hidden);
    });
}

#[wasm_bindgen(js_name = noteFullScreen)]
pub fn note_full_screen(is_full_screen: bool) {
    with_stage(|stage| stage.note_full_screen(is_full_screen));
}

/// Passes on a change of a gamepad. `control` is a name of `input.json`. With none, the pad has been pulled out.
#[wasm_bindgen(js_name = noteGamepad)]
pub fn note_gamepad(
    pad: usize,
    name: &str,
    vendor: Option<u16>,
    control: Option<String>,
    value: f32,
) {
    let change = match control {
        None => GamepadChange::Unplugged,
        Some(axis) if axis.contains("Stick") => GamepadChange::Axis(axis, value),
        Some(button) => GamepadChange::Button(button, value > 0.5),
    };
    with_stage(|stage| stage.take_gamepad(&GamepadEvent::of_named_pad(pad, name, vendor, change)));
}
