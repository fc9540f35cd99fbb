//! Adds a sound file to the game.

use dungeon_content::GamePath;
use dungeon_content::sound::Track;
use dungeon_stage::SoundError;
use egui::Ui;

use crate::files::read_file;
use crate::widgets::{PathInput, confirm_ui};
use crate::workbench::{Dialog, Pane, Question, Session, Wait, Workbench};

pub(crate) struct AddSoundDialog(PathInput);

impl AddSoundDialog {
    pub(crate) const EXTENSIONS: [&str; 4] = ["mp3", "ogg", "wav", "synth"];
}

impl Default for AddSoundDialog {
    fn default() -> Self {
        Self(PathInput::new(""))
    }
}

impl Dialog for AddSoundDialog {
    fn title(&self) -> &str {
        "Add a sound"
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.label("An .mp3, .ogg, .wav or .synth file is copied into the game, as a track named after it. You can also drop files on the window.");
        self.0.ui(ui, |dialog| {
            dialog.add_filter("Sounds", &Self::EXTENSIONS).pick_file()
        });
        let path = self.0.path();
        if confirm_ui(ui, "Add", path.is_some())
            && let Some(path) = path
        {
            bench.later(|session| add_sound(session, path));
        }
        if !ui.input(|input| input.raw.dropped_files.is_empty()) {
            ui.close();
        }
    }
}

/// Reads a sound file and adds it as a track.
pub(crate) fn add_sound(session: &mut Session, path: std::path::PathBuf) {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let place = GamePath::new(&format!("sounds/{name}"));
    let work = move || -> anyhow::Result<_> {
        let file = read_file(&path)?.into();
        Track::open(&place, &file, false).map_err(|cause| {
            anyhow::anyhow!("{}: {}", path.display(), SoundError::Undecodable(cause))
        })?;
        Ok(file)
    };
    session.jobs.start(
        Wait::Cancellable("Reading…"),
        work,
        move |session, result| match result {
            Ok(file) => {
                session.edit(format!("Add {name}"), move |transaction, selection| {
                    selection.inspect(transaction.add_track(&name, file)?);
                    Ok(())
                });
                session.preferences.layout.show(Pane::Sounds);
            }
            Err(error) => session.ask(Question::failure(
                "The sound was not added",
                &format!("{error:#}"),
                "",
            )),
        },
    );
}
