//! The functions of `page.js`. None of them calls back before it returns, so the player may be borrowed meanwhile.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    #[wasm_bindgen(js_name = frameEnded)]
    pub(crate) fn frame_ended(is_at_rest: bool, has_save: bool, wants_full_screen: bool);

    #[wasm_bindgen(js_name = fetchTrack)]
    pub(crate) fn fetch_track(path: &str, address: &str);

    pub(crate) fn panicked(cause: &str);

    /// Where the browser refuses storage, these two use memory, and the page says so.
    pub(crate) fn recall(key: &str) -> Option<String>;
    pub(crate) fn keep(key: &str, text: &str);
}
