//! The tracks of `sounds/`, each with a button to hear it.

use dungeon_content::{GamePath, Subject};
use egui::Ui;
use egui_material_icons::icons::{ICON_ADD, ICON_MUSIC_NOTE, ICON_PLAY_ARROW, ICON_STOP};

use super::rows_ui;
use crate::command::Command;
use crate::requests::Workbench;
use crate::widgets::{ListRow, RowIcon, empty_ui, icon_button, primary_button};

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let tracks: Vec<_> = bench.content.tracks().collect();
    if tracks.is_empty() {
        let add = |ui: &mut Ui| {
            bench.command_ui(ui, Command::AddSound, |ui| {
                primary_button(ui, Some(ICON_ADD), "Add a sound file")
            })
        };
        return empty_ui(
            ui,
            ICON_MUSIC_NOTE,
            "Drop an .mp3, .ogg or .wav file on the window to add a track.",
            add,
        );
    }
    rows_ui(ui, tracks.len(), |ui, index| {
        let (name, path) = tracks[index];
        ui.horizontal(|ui| {
            let heard = listen_ui(ui, bench, name, path);
            let bytes = bench
                .content
                .kept_file(path)
                .and_then(|(_, kept)| kept.data.bytes().ok())
                .map_or(0, |bytes| bytes.len());
            let detail = heard.map_or_else(
                || format!("{path}, {} KiB", bytes.div_ceil(1024)),
                |seconds| format!("{}:{:02}", seconds / 60, seconds % 60),
            );
            let subject = Subject::File(path.clone());
            let response = ListRow {
                leading: RowIcon::None,
                label: name,
                detail: &detail,
                is_selected: bench.selection.is_inspecting(&subject),
            }
            .ui(ui, bench);
            bench.subject_menu(&response, &subject);
            if response.clicked() {
                bench.selection.inspect(subject);
            }
        });
    });
}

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
        if let Some(Err(error)) = file.map(|(_, kept)| bench.speaker.play(name, &kept.data)) {
            bench.refuse(format!("{name} cannot be heard: {error}"));
        }
    }
    heard.inspect(|_| ui.request_repaint_after_secs(0.25))
}
