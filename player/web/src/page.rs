//! The functions of `page.js`. None of them calls back before it returns, so the player may be borrowed meanwhile.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    #[wasm_bindgen(js_name = frameEnded)]
    pub(crate) fn frame_ended(is_at_rest: bool, has_save: bool, wants_full_screen: bool);

    #[wasm_bindgen(js_name = fetchTrack)]
    pub(crate) fn fetch_track(path: &str, address: &str);

    /// Gives the page its language, and the labels of its buttons.
    #[wasm_bindgen(js_name = setWords)]
    pub(crate) fn set_words(language: &str, full: &str, leave: &str, download: &str, load: &str);

    pub(crate) fn panicked(cause: &str);

    /// Where the browser refuses storage, these two use memory, and the page says so.
    #[wasm_bindgen(js_name = readStorage)]
    pub(crate) fn read_storage(key: &str) -> Option<String>;

    #[wasm_bindgen(js_name = writeStorage)]
    pub(crate) fn write_storage(key: &str, text: &str);
}
