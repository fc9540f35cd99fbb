//! Exporting and publishing in the editor.

use dungeon_content::Stored;
use dungeon_slots::Location;
use dungeon_tests::*;

use super::{ready, titled};

fn editing(game: &Stored) -> Driver {
    let (sandbox, slot) = (ready(game), Location::Slot(name("draft")));
    sandbox.put(&slot, "joy", game.files());
    Driver::start(sandbox, "joy", Some(slot))
}

/// Clicks Play in a browser, and fetches the page whose address the editor gives.
fn page_in_browser(editor: &mut Driver) -> String {
    use egui_kittest::kittest::{NodeT, Queryable};
    editor.click("Play in a browser");
    let notice = editor
        .harness
        .get_by_label_contains("It plays at")
        .accesskit_node()
        .value()
        .unwrap();
    let client = reqwest::blocking::Client::builder()
        .no_proxy()
        .tls_certs_only([])
        .build()
        .unwrap();
    client
        .get(notice.split(' ').nth(3).unwrap())
        .send()
        .unwrap()
        .text()
        .unwrap()
}

#[test]
fn the_dialog_exports_once_the_problems_are_accepted() {
    let mut files = titled("Two Rooms").files().clone();
    files.insert(
        dungeon_content::GamePath::new("playtests/lost.play"),
        b"expect won".as_slice().into(),
    );
    let mut editor = editing(&Stored::read(files).unwrap());
    let zip = editor.sandbox.path("out/game.zip");
    editor
        .click_through(&["File", "Export the game…"])
        .enter("Path of the file", zip.to_str().unwrap());
    assert!(
        editor
            .wait_for(|editor| editor.says("playtest fails"))
            .has("Accept the problems")
            && !zip.exists()
    );
    editor
        .click_through(&["Accept the problems", "Export"])
        .wait_for(|editor| editor.says("Two Rooms is exported for the web"));
    assert_eq!(
        page_in_browser(&mut editor).as_bytes(),
        Host::of(&zip).file("index.html")
    );
}

#[test]
fn a_local_publish_says_where_the_game_went_and_plays_it_from_loopback() {
    let mut editor = editing(&titled("Two Rooms"));
    editor.click_through(&["Publish…", "Publish to alpha"]);
    assert!(editor.says("public/alpha/Dungeon/assets") && editor.has("Show the folder"));
    assert!(page_in_browser(&mut editor).contains("<title>Two Rooms</title>"));
}
