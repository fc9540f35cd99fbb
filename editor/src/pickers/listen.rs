//! The button that plays a track.

use dungeon_content::GamePath;
use dungeon_stage::SoundError;
use egui::Ui;
use egui_material_icons::icons::{ICON_PLAY_ARROW, ICON_STOP};

use crate::widgets::icon_button;
use crate::workbench::Workbench;

/// A button that plays or stops a track. Gives how many seconds of it have been heard, while it plays.
pub(crate) fn listen_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    name: &str,
    path: &GamePath,
) -> Option<u32> {
    let heard = bench
        .speaker
        .playing()
        .filter(|(track, _)| *track == name)
        .map(|(_, seconds)| seconds as u32);
    let (icon, verb) = if heard.is_some() {
        (ICON_STOP, "Stop")
    } else {
        (ICON_PLAY_ARROW, "Hear")
    };
    if icon_button(ui, icon, &format!("{verb} {name}"), heard.is_some()).clicked() {
        bench.speaker.stop();
        let file = bench.content.kept_file(path).filter(|_| heard.is_none());
        let played = file.map(|(_, kept)| match bench.content.recipe(path) {
            Some(Ok(recipe)) => bench.speaker.play_recipe(name, &recipe),
            Some(Err(problem)) => Err(SoundError::Undecodable(problem.message)),
            None => bench.speaker.play(name, &kept.data),
        });
        if let Some(Err(error)) = played {
            bench.refuse(format!("{name} cannot be heard: {error}"));
        }
    }
    heard.inspect(|_| ui.request_repaint_after_secs(0.25))
}
