//! The tracks of `sounds/`, each with a button to hear it.

mod add;
mod form;
mod new;
mod presets;
mod waveform;

use dungeon_content::{GamePath, Subject};
use egui::Ui;
use egui_material_icons::icons::{ICON_ADD, ICON_GRAPHIC_EQ, ICON_LIBRARY_MUSIC, ICON_MUSIC_NOTE};

pub(crate) use add::{AddSoundDialog, add_sound};
pub(crate) use form::recipe_ui;
pub(crate) use new::NewSoundDialog;
pub(crate) use presets::add_full_set;

use crate::pickers::listen_ui;
use crate::widgets::{empty_ui, following_rows_ui, labelled_button, primary_button};
use crate::workbench::{Command, ListRow, RowIcon, Session, Workbench};

pub(crate) fn sounds_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let tracks: Vec<_> = bench.content.tracks().collect();
    if tracks.is_empty() {
        let add = |ui: &mut Ui| {
            bench.command_ui(ui, Command::FullSoundSet, |ui| {
                primary_button(ui, Some(ICON_LIBRARY_MUSIC), "Add a full set of sounds")
            });
            bench.command_ui(ui, Command::AddSound, |ui| {
                labelled_button(ui, ICON_ADD, "Add a sound file")
            })
        };
        return empty_ui(
            ui,
            ICON_MUSIC_NOTE,
            "Press + to make a sound, or drop an .mp3, .ogg or .wav file on the window.",
            add,
        );
    }
    ui.horizontal(|ui| {
        for (command, icon, label) in [
            (Command::NewSound, ICON_GRAPHIC_EQ, "From a preset"),
            (Command::AddSound, ICON_ADD, "From a file"),
            (
                Command::FullSoundSet,
                ICON_LIBRARY_MUSIC,
                "For every silent event",
            ),
        ] {
            bench.command_ui(ui, command, |ui| labelled_button(ui, icon, label));
        }
    });
    let is_inspected =
        |path: &GamePath| bench.selection.is_inspecting(&Subject::File(path.clone()));
    let followed = tracks.iter().position(|(_, path)| is_inspected(path));
    following_rows_ui(
        ui,
        tracks.len(),
        followed.map(|row| row..row + 1),
        |ui, index| {
            let (name, path) = tracks[index];
            ui.horizontal(|ui| {
                let heard = listen_ui(ui, bench, name, path);
                let bytes = bench
                    .content
                    .kept_file(path)
                    .map_or(0, |(_, kept)| kept.data.size());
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
        },
    );
}

/// A loop whose track has been renamed or removed would have no button left to stop it.
pub(crate) fn stop_if_gone(session: &mut Session) {
    let playing = session.speaker.playing();
    if playing.is_some_and(|(name, _)| session.content().track(name).is_none()) {
        session.speaker.stop();
    }
}
