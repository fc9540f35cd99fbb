//! Testers' reports. The form is the page's, so that a phone's own keyboard types the note.

use std::cell::RefCell;

use dungeon_sim::BugReport;
use wasm_bindgen::prelude::*;

use crate::with_stage;

thread_local! {
    pub(crate) static VERSION: RefCell<String> = const { RefCell::new(String::new()) };
}

#[wasm_bindgen(js_name = whatAReportHolds)]
pub fn what_a_report_holds() -> String {
    BugReport::WHAT_IT_HOLDS.to_owned()
}

/// Time stands still while the form is open.
#[wasm_bindgen(js_name = setReporting)]
pub fn set_reporting(is_reporting: bool) {
    with_stage(|stage| stage.set_frozen(is_reporting));
}

/// The run so far, as JSON.
#[wasm_bindgen]
pub fn report(note: &str) -> Result<Option<String>, JsError> {
    let report = with_stage(|stage| {
        VERSION.with_borrow(|version| BugReport::of(stage.timeline(), version, note))
    });
    Ok(report.transpose()?.map(|report| report.to_json()))
}
