//! What is kept of one player of one game: saves, settings and best finishes.

mod scale;
mod storage;

use dungeon_content::language::{LanguageCode, Saying, Wording};
use dungeon_sim::{Save, SaveSlot, Setting};
use serde::{Deserialize, Serialize};

use crate::input::{Bindings, Labels};
pub(crate) use scale::Scale;
pub use storage::Storage;

const SETTINGS: &str = "settings.json";
const RANKINGS: &str = "rankings.json";
const MOST_FINISHES: usize = 10;
const FULL_VOLUME: u8 = 10;

/// The default one has no storage, and forgets everything when it is dropped.
#[derive(Default)]
pub struct Profile {
    storage: Option<Box<dyn Storage>>,
    /// Files that are copied aside before they are written.
    worth_keeping: Vec<String>,
    pub(crate) saves: Vec<Save>,
    pub(crate) settings: Settings,
    /// The fastest first.
    pub(crate) finishes: Vec<Finish>,
    /// What the player has yet to be told.
    pub(crate) troubles: Vec<String>,
    /// The system's, in the order in which they are wanted.
    system_languages: Vec<LanguageCode>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Settings {
    /// Music, ambient, effects and voice, in tenths.
    volumes: [u8; 4],
    pub(crate) reduced_motion: bool,
    pub(crate) full_screen: bool,
    pub(crate) button_labels: Option<Labels>,
    /// By [`Scale`], in percent.
    scales: [u16; 3],
    pub(crate) bindings: Bindings,
    /// `None` until the player has chosen one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) language: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Finish {
    pub(crate) ticks: u64,
    pub(crate) ess: u64,
}

fn file_of(slot: SaveSlot) -> String {
    match slot.number() {
        0 => "save-auto.json".to_owned(),
        1 => "save.json".to_owned(),
        number => format!("save-{number}.json"),
    }
}

impl Profile {
    /// Reads what the folder has. It is not made until there is something to keep.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn open(folder: std::path::PathBuf) -> Self {
        Self::in_storage(storage::Folder(folder))
    }

    #[doc(hidden)]
    pub fn in_storage(storage: impl Storage + 'static) -> Self {
        let mut profile = Self {
            storage: Some(Box::new(storage)),
            system_languages: (sys_locale::get_locales().filter_map(|code| code.parse().ok()))
                .collect(),
            ..Self::default()
        };
        let damaged = |error: serde_json::Error| format!("it is damaged ({error})");
        for slot in SaveSlot::all() {
            let save = profile.read(&file_of(slot), |bytes| {
                Save::from_bytes(bytes).map_err(|error| error.to_string())
            });
            profile.saves.extend(save.map(|save| save.in_slot(slot)));
        }
        profile.settings = profile
            .read(SETTINGS, |bytes| {
                serde_json::from_slice(bytes).map_err(damaged)
            })
            .unwrap_or_default();
        profile.finishes = profile
            .read(RANKINGS, |bytes| {
                serde_json::from_slice(bytes).map_err(damaged)
            })
            .unwrap_or_default();
        profile
    }

    /// The player's choice, or else the system's language, or else the first of `offered`, which is never empty.
    pub(crate) fn language_among<'a>(&self, offered: &'a [LanguageCode]) -> &'a LanguageCode {
        let chosen = (self.settings.language.as_ref()).and_then(|code| code.parse().ok());
        let mut wanted = chosen.iter().chain(&self.system_languages);
        let found = wanted.find_map(|code| code.best_among(offered));
        found.unwrap_or(&offered[0])
    }

    /// What could not be read, each with its cause.
    pub fn troubles(&self) -> &[String] {
        &self.troubles
    }

    fn read<T>(&mut self, name: &str, parse: impl Fn(&[u8]) -> Result<T, String>) -> Option<T> {
        let storage = self.storage.as_ref()?;
        let read = storage.read(name).transpose()?;
        let read = read
            .map_err(|error| error.to_string())
            .and_then(|bytes| parse(&bytes));
        if let Err(cause) = &read {
            self.troubles.push(format!(
                "{} cannot be loaded: {cause}. The file is kept.",
                storage.place_of(name)
            ));
            self.worth_keeping.push(name.to_owned());
        }
        read.ok()
    }

    /// Says whether it worked.
    fn write(&mut self, name: &str, bytes: &[u8]) -> bool {
        let Some(storage) = &self.storage else {
            return true;
        };
        let set_aside = if self.worth_keeping.iter().any(|other| other == name) {
            storage.set_aside(name)
        } else {
            Ok(())
        };
        if let Err(error) = set_aside.and_then(|()| storage.write(name, bytes)) {
            self.troubles.push(format!(
                "{} could not be written: {error}",
                storage.place_of(name)
            ));
            return false;
        }
        self.worth_keeping.retain(|other| other != name);
        true
    }

    /// Keeps a save from elsewhere, and the one that it replaces beside it.
    pub(crate) fn adopt_save(&mut self, save: &Save) {
        self.worth_keeping.push(file_of(save.slot()));
        self.keep_save(save);
    }

    pub(crate) fn keep_save(&mut self, save: &Save) -> bool {
        self.write(&file_of(save.slot()), &save.to_bytes())
    }

    pub(crate) fn add_finish(&mut self, finish: Finish) {
        self.finishes.push(finish);
        self.finishes
            .sort_by_key(|finish| (finish.ticks, std::cmp::Reverse(finish.ess)));
        self.finishes.truncate(MOST_FINISHES);
        self.write(
            RANKINGS,
            &serde_json::to_vec_pretty(&self.finishes).unwrap_or_default(),
        );
    }

    /// `by` is as in [`dungeon_sim::Event::Adjusted`].
    pub(crate) fn adjust(&mut self, setting: Setting, by: i8) {
        const LABELS: [Option<Labels>; 4] = [
            None,
            Some(Labels::Xbox),
            Some(Labels::Nintendo),
            Some(Labels::PlayStation),
        ];
        let settings = &mut self.settings;
        match (setting, channel_of(setting)) {
            (_, Some(channel)) => {
                let volume = settings.volumes[channel].min(FULL_VOLUME);
                settings.volumes[channel] = if by == 0 {
                    (volume + 1) % (FULL_VOLUME + 1)
                } else {
                    volume.saturating_add_signed(by).min(FULL_VOLUME)
                };
            }
            (Setting::ReducedMotion, _) => settings.reduced_motion ^= true,
            (Setting::FullScreen, _) => settings.full_screen ^= true,
            _ => {
                let now = LABELS
                    .iter()
                    .position(|labels| *labels == settings.button_labels)
                    .unwrap_or(0);
                settings.button_labels =
                    LABELS[(now + if by < 0 { LABELS.len() - 1 } else { 1 }) % LABELS.len()];
            }
        }
        self.keep_settings();
    }

    pub(crate) fn keep_settings(&mut self) {
        self.write(
            SETTINGS,
            &serde_json::to_vec_pretty(&self.settings).unwrap_or_default(),
        );
    }
}

fn channel_of(setting: Setting) -> Option<usize> {
    [
        Setting::Music,
        Setting::Ambient,
        Setting::Effects,
        Setting::Voice,
    ]
    .iter()
    .position(|channel| *channel == setting)
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            volumes: [7, 7, 8, 10],
            reduced_motion: false,
            full_screen: false,
            button_labels: None,
            scales: [100; 3],
            bindings: Bindings::default(),
            language: None,
        }
    }
}

impl Settings {
    /// Amplitudes by [`Channel`](crate::Channel). They are squared, so that the steps sound even.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn mute_background(&mut self) {
        self.volumes[..2].fill(0);
    }

    pub(crate) fn gains(&self) -> [f32; 4] {
        self.volumes
            .map(|volume| (f32::from(volume.min(FULL_VOLUME)) / f32::from(FULL_VOLUME)).powi(2))
    }

    pub(crate) fn shown(&self, setting: Setting, words: &Wording) -> String {
        let switch = |is_on| words.say(if is_on { Saying::On } else { Saying::Off }, &[]);
        match (setting, channel_of(setting)) {
            (_, Some(channel)) => format!("{}%", self.volumes[channel].min(FULL_VOLUME) * 10),
            (Setting::ReducedMotion, _) => switch(self.reduced_motion),
            (Setting::FullScreen, _) => switch(self.full_screen),
            _ => self.button_labels.map_or_else(
                || words.say(Saying::Automatic, &[]),
                |labels| format!("{labels:?}"),
            ),
        }
    }
}
