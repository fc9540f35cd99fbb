//! What the editor remembers between runs, in `editor.json` in the home. Losing it loses no work, so a file
//! that cannot be read or written is passed over.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use dungeon_content::{Name, fold};
use dungeon_slots::{Home, Location, Store};
use serde::{Deserialize, Serialize};

use super::jobs::Wait;
use super::keymap::Keymap;
use super::layout::DockLayout;
use super::overlay::Overlay;
use super::session::Session;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Preferences {
    pub(crate) is_light: bool,
    /// Whether the gallery lists every frame of an animation.
    pub(crate) unfolds_frames: bool,
    pub(crate) keys: Keymap,
    /// The overlays that are not as they are at first.
    pub(crate) switched_overlays: BTreeSet<Overlay>,
    pub(crate) last_server: Option<String>,
    /// Whether that server was still in use, rather than this machine's home.
    pub(crate) is_on_server: bool,
    /// The slot that each user had open last, by [`account_key`].
    last_slots: BTreeMap<String, String>,
    pub(crate) layout: DockLayout,
    #[serde(skip)]
    pub(crate) has_changed: bool,
}

fn path(home: &Home) -> PathBuf {
    home.path().join("editor.json")
}

/// Tells one user of one home from all others.
pub(crate) fn account_key(store: &dyn Store) -> String {
    let server = store.server().map(|server| format!("@{server}"));
    format!("{}{}", fold(&store.user()), server.unwrap_or_default())
}

impl Preferences {
    pub(crate) fn load(home: &Home) -> Self {
        std::fs::read(path(home))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Whether the editor was last on a server, as this user if one is named.
    pub(crate) fn was_on_server(&self, user: Option<&Name>) -> bool {
        let is_known = |user: &Name| {
            self.last_server.as_ref().is_some_and(|server| {
                self.last_slots
                    .contains_key(&format!("{}@{server}", fold(user)))
            })
        };
        self.is_on_server && user.is_none_or(is_known)
    }

    pub(crate) fn last_slot(&self, store: &dyn Store) -> Option<Name> {
        Name::new(self.last_slots.get(&account_key(store))?).ok()
    }
}

impl Session {
    pub(crate) fn apply_theme(&self) {
        self.context.set_theme(if self.preferences.is_light {
            egui::Theme::Light
        } else {
            egui::Theme::Dark
        });
    }

    pub(crate) fn remember_slot(&mut self) {
        let (preferences, store) = (&mut self.preferences, self.account.store.as_ref());
        if self.game.location.place().is_some() {
            preferences.is_on_server = store.server().is_some();
            preferences.last_server = store
                .server()
                .map(ToString::to_string)
                .or(preferences.last_server.take());
            preferences.has_changed = true;
        }
        if let Location::Slot(slot) = &self.game.location {
            preferences
                .last_slots
                .insert(account_key(store), slot.to_string());
        }
    }

    pub(crate) fn store_preferences(&mut self) {
        if self.context.input(|input| input.pointer.any_down()) {
            return;
        }
        if (std::mem::take(&mut self.preferences.has_changed)
            | self.preferences.layout.take_change())
            && let Ok(bytes) = serde_json::to_vec(&self.preferences)
        {
            let path = path(self.account.store.home());
            self.checks.start(
                Wait::Background,
                move || drop(std::fs::write(path, bytes)),
                |_, ()| {},
            );
        }
    }
}
