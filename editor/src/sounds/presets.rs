//! The recipes that come with the editor, and giving a game a full set of them.

use dungeon_content::conditions::sounds;
use dungeon_content::property::{Property, map};
use dungeon_content::sound::Recipe;
use dungeon_content::{Content, EditError, GamePath, Subject, Transaction, Value, parse_json};
use include_dir::{Dir, File, include_dir};

use crate::widgets::counted;
use crate::workbench::{Pane, Session};

/// Each effect is named after the condition of Sounds that it suits.
static PRESETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/presets");

/// The folders of the presets.
pub(super) const GROUPS: [&str; 3] = ["Effects", "Beds", "Tunes"];

#[derive(Clone, Copy)]
pub(super) struct Preset(&'static File<'static>);

impl Preset {
    pub(super) fn of_group(group: &str) -> impl Iterator<Item = Self> {
        (PRESETS.get_dir(group).into_iter())
            .flat_map(Dir::files)
            .map(Self)
    }

    fn named(name: &str) -> Result<Self, EditError> {
        let mut all = GROUPS.into_iter().flat_map(Self::of_group);
        all.find(|preset| preset.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| EditError::Missing(format!("the preset {name}")))
    }

    pub(super) fn name(self) -> &'static str {
        let stem = self.0.path().file_stem();
        stem.and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub(super) fn recipe(self) -> Result<Recipe, String> {
        let json = parse_json(&GamePath::new(self.name()), self.0.contents());
        Recipe::from_json(json.map_err(|problem| problem.message)?)
    }

    pub(super) fn add(self, transaction: &mut Transaction<'_>) -> Result<Subject, EditError> {
        transaction.add_recipe(self.name(), &self.recipe()?)
    }

    /// The name of the game's track for it, which is made unless there is one.
    fn track(self, transaction: &mut Transaction<'_>) -> Result<Option<Value>, EditError> {
        let name = self.name();
        if transaction.content().track(name).is_none() {
            self.add(transaction)?;
        }
        Ok(Some(Value::Text(name.to_owned())))
    }
}

fn group() -> Subject {
    Subject::Conditions(sounds::STEP.group.to_owned())
}

/// The conditions of Sounds that name no track.
fn silent_events(content: &Content) -> impl Iterator<Item = &'static Property> {
    let own = content.properties(&group());
    sounds::ALL.iter().filter(move |event| {
        let track = own.and_then(|own| own.value(event.name));
        track.is_none_or(|track| *track == Value::Text(String::new()))
    })
}

fn fill_silences(transaction: &mut Transaction<'_>) -> Result<(), EditError> {
    let content = transaction.content().clone();
    for event in silent_events(&content) {
        let preset = Preset::named(match event.name {
            name if name == sounds::TITLE_MUSIC.name => "title",
            name if name == sounds::BATTLE_MUSIC.name => "fight",
            name => name,
        })?;
        let track = preset.track(transaction)?;
        transaction.set_property(&group(), event.name, track)?;
    }
    // In a game that has tracks, a silent map may be meant.
    if content.tracks().next().is_none() {
        let track = Preset::named("explore")?.track(transaction)?;
        let maps = content.maps().iter();
        for (name, _) in maps.filter(|(_, own)| own.properties.get(&map::BGM).is_empty()) {
            transaction.set_property(&Subject::Map(name.clone()), map::BGM.name, track.clone())?;
        }
    }
    Ok(())
}

/// Gives a track to each event that has none, and music to the maps of a game with no tracks at all.
pub(crate) fn add_full_set(session: &mut Session) {
    if silent_events(session.content()).next().is_none() {
        return session.toasts.notice("Every event has a track already");
    }
    let before = session.content().tracks().count();
    session.edit("Add a full set of sounds", |transaction, _| {
        fill_silences(transaction)
    });
    let added = session.content().tracks().count().saturating_sub(before);
    if added > 0 {
        let tracks = counted(added, "track");
        session.toasts.notice(format!(
            "Added {tracks}. Conditions > Sounds says when each plays"
        ));
    }
    session.preferences.layout.show(Pane::Sounds);
}
