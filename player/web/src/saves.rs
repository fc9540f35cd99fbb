//! Saves in the browser's storage, and as files that a player can take elsewhere.

use std::io;

use dungeon_content::Content;
use dungeon_sim::Save;
use dungeon_stage::Storage;
use serde_json::Value as Json;
use wasm_bindgen::prelude::*;

use crate::{page, with_stage};

/// The key of a downloaded save that names its game.
const GAME_KEY: &str = "Game";

/// Other games may share the page's origin, so every key starts with this one's Id.
pub(crate) struct BrowserStorage {
    prefix: String,
}

impl BrowserStorage {
    pub(crate) fn new(storage_prefix: &str, content: &Content) -> Self {
        Self {
            prefix: format!("{storage_prefix}/{}/", content.id()),
        }
    }
}

impl Storage for BrowserStorage {
    fn place_of(&self, name: &str) -> String {
        format!("This browser's {name}")
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(page::read_storage(&format!("{}{name}", self.prefix)).map(String::into_bytes))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        page::write_storage(
            &format!("{}{name}", self.prefix),
            &String::from_utf8_lossy(bytes),
        );
        Ok(())
    }
}

#[wasm_bindgen(js_name = saveFile)]
pub fn save_file() -> Option<String> {
    with_stage(|stage| {
        let mut save: Json = serde_json::from_slice(&stage.game().last_save()?.to_bytes()).ok()?;
        save.as_object_mut()?
            .insert(GAME_KEY.to_owned(), stage.game().content().id().into());
        Some(format!("{save:#}"))
    })?
}

/// Takes a downloaded save as the one to continue from. The error says why the file cannot be loaded.
#[wasm_bindgen(js_name = loadSave)]
pub fn load_save(text: &str) -> Result<(), JsError> {
    let save = Save::from_bytes(text.as_bytes())?;
    let own = with_stage(|stage| stage.game().content().id()).unwrap_or_default();
    if let Some(other) = serde_json::from_str::<Json>(text)?[GAME_KEY]
        .as_str()
        .filter(|id| *id != own)
    {
        return Err(JsError::new(&format!(
            "it is a save of another game, “{other}”"
        )));
    }
    with_stage(|stage| stage.adopt_save(save));
    Ok(())
}
