//! The whole loop, with a tester in a real browser.

use egui::Key;
use serde_json::json;

use super::*;

fn type_into(browser: &Browser, id: &str, text: &str) {
    browser.on_element(id, "value", json!({"text": text}));
}

#[test]
fn two_offers_are_accepted_and_a_report_from_chromium_is_opened_mended_and_closed() {
    let sandbox = Sandbox::served(&[]);
    give_players(&sandbox);
    let [guest, sam, _joy, tester] = team_of(&sandbox, ["guest", "sam", "joy", "tester"]);
    // One offer renames the key's tile. The other paints with it, and adds a pit that takes the key away for good.
    save(&*guest, |game| {
        game.rename(&Subject::Tile(name("key")), "gold key")
            .map(drop)
    });
    save(&*sam, |game| {
        let mut pit = dungeon_content::Properties::new(dungeon_content::property::actor::ALL);
        pit.set("Unique Name", Value::Text("Pit".into()));
        pit.set(
            "Rules",
            Value::Raw(json!([{"When": "step", "Do": [{"Take": "Iron Key"}]}])),
        );
        pit.set_place("hall", at(2, 3));
        game.add_actor(pit)?;
        paint(1, "key")(game)
    });
    for command in [
        "offer draft",
        "--user sam offer draft",
        "--user joy offers accept 1",
        "--user joy offers accept 2",
    ] {
        sandbox.dungeon(command).succeeded();
    }
    assert_eq!(top_row(&alpha(&*sam)), "wall gold key wall");

    let browser = Browser::new(960, 600);
    browser.play(&format!("{}/public/alpha/Dungeon/", sandbox.server().url()));
    // The run that is reported begins with a save of an earlier one.
    browser.keys("Enter ArrowDown Escape ArrowDown Enter");
    browser.play(&format!("{}/public/alpha/Dungeon/", sandbox.server().url()));
    browser
        .keys("Enter ArrowDown ArrowRight F4")
        .shows("what you have pressed");
    let state = browser.eval("dungeon.state()");
    assert_eq!([&state["x"], &state["y"]], [2, 3]);
    type_into(&browser, "report-note", "My key is <b>gone</b>");
    type_into(&browser, "report-user", "tester");
    type_into(&browser, "report-password", "wrong\u{E006}");
    browser
        .shows("the name or the password is wrong")
        .screenshot("report");
    browser.on_element("report-password", "clear", json!({}));
    type_into(&browser, "report-password", &format!("{PASSWORD}\u{E006}"));
    browser.shows("It is report 1").pass(5);

    let mut editor = Driver::as_user(sandbox, "sam");
    editor
        .wait_for(|editor| editor.has("Update from alpha"))
        .click_through(&["Update from alpha", "Update"]);
    editor
        .click("Reports panel")
        .wait_for(|editor| editor.has("My key is <b>gone</b>"));
    editor
        .click("Open the report")
        .wait_for(|editor| editor.says("It was lost at"));
    assert_eq!(
        state["hash"],
        editor.editor().running_game().unwrap().hash()
    );
    assert_eq!(state["tick"].as_u64().map(|tick| tick > 48), Some(true));
    assert_eq!(*editor.editor().timeline().unwrap().span().start(), 0);

    editor.key(Key::F5).click("Pit").key(Key::Delete);
    assert!(editor.content().actor_named("Pit").is_none());
    editor
        .click("Replay on my level")
        .wait_for(|editor| editor.says("It can still be won"));
    editor
        .key(Key::F5)
        .click_through(&["Offer…", "Save and offer for alpha"]);
    editor
        .sandbox
        .dungeon("--user joy offers accept 3")
        .succeeded();
    editor
        .type_into("Answer for the tester", "The pit is gone")
        .click("Close the report");
    let report = &tester.team().unwrap().reports().unwrap()[0];
    assert!(report.closed && report.answer == "The pit is gone");
    assert!(alpha(&*tester).content().actor_named("Pit").is_none());
}

#[test]
fn a_link_plays_a_slot_and_takes_reports_with_no_account() {
    let sandbox = Sandbox::served(&[]);
    give_players(&sandbox);
    let [guest] = team_of(&sandbox, ["guest"]);
    save(&*guest, paint(0, "key"));
    let link = sandbox.dungeon("share draft --link").succeeded().stdout;
    let browser = Browser::new(390, 844);
    browser
        .play(link.trim().trim_end_matches('/'))
        .keys("Enter ArrowRight Escape")
        .screenshot("report-button");
    browser
        .on_element("report-open", "click", json!({}))
        .screenshot("report-by-link");
    let hash = browser.eval("dungeon.state().hash");
    type_into(&browser, "report-note", "Hello\u{E006}");
    browser.shows("It is report 1");
    sandbox.write("run.play", sandbox.dungeon("reports script 1").stdout);
    assert_eq!(
        sandbox.dungeon("run report:1 --script run.play").json()["hash"],
        hash
    );

    sandbox
        .dungeon(&format!("share draft --revoke {link}"))
        .succeeded();
    browser
        .keys("F4")
        .on_element("report-send", "click", json!({}))
        .shows("was revoked");
}
