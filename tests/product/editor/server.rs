//! The editor, signed in to a real server.

use dungeon_slots::{Connection, Location};
use dungeon_tests::*;
use egui::{Key, Modifiers};

use super::slots::saved_cell;
use crate::store::{deeds, slot};

/// With nothing but the client's own home.
fn start(sandbox: Sandbox, server: Option<&str>) -> Driver {
    let mut connection = Connection::default();
    connection.home = Some(sandbox.path("client"));
    connection.server = server.map(|url| url.parse().unwrap());
    Driver::connect(sandbox, &connection, None)
}

/// With `two_rooms` in `draft`.
fn served_to(user: &str) -> Sandbox {
    let sandbox = Sandbox::served(&[]);
    sandbox.put(&Location::Slot(name("draft")), user, two_rooms().files());
    sandbox
        .server()
        .user(&format!("add {user} --password-stdin"))
        .succeeded();
    sandbox
}

#[test]
fn a_publisher_signs_in_saves_publishes_and_is_remembered() {
    let mut editor = start(served_to("joy"), None);
    let url = editor.sandbox.server().url();
    editor
        .click_through(&["User", "Sign in to a server…"])
        .type_into("Server", &url)
        .type_into("Name", "joy");
    assert!(
        editor
            .enter("Password", "wrong")
            .says("The name or the password is wrong")
    );
    editor
        .enter("Password", PASSWORD)
        .enter("Ess", "31")
        .click_through(&["Publish…", "Save and publish to alpha"]);
    let address = format!("{}/public/alpha/Dungeon/", editor.sandbox.server().url());
    assert!(editor.has(&address) && editor.has("Open") && editor.click("Copy").has("Copied"));
    editor.click("Close");
    assert_eq!(
        editor.sandbox.open("joy", "public:alpha").content(),
        editor.content()
    );
    assert!(editor.click("History panel").says("actor Hero"));

    let mut editor = start(editor.abandon(), None);
    assert!(editor.content().maps().contains("hall"));
    editor.click_through(&["User", "Sign out"]);
    assert!(
        !editor.content().maps().contains("hall")
            && editor
                .sandbox
                .server()
                .user("list")
                .stdout
                .ends_with("\t0\n")
    );
}

#[test]
fn work_outlasts_a_lost_connection_and_a_revoked_token() {
    let sandbox = served_to("guest");
    let relay = Relay::to(sandbox.server());
    let mut editor = start(sandbox, Some(&relay.url));
    editor
        .type_into("Name", "guest")
        .enter("Password", PASSWORD);
    assert!(!editor.says("Publish"));

    relay.break_at("/save", false);
    editor.click("wall").click_cell(2, 2).ctrl(Key::S);
    assert!(
        editor.says("Could not reach")
            && editor.editor().is_unsaved()
            && saved_cell(&editor, "slot:draft") == "floor"
    );
    relay.mend();
    assert!(
        !editor.click("Try again").editor().is_unsaved()
            && saved_cell(&editor, "slot:draft") == "wall"
    );

    // This one arrives, unknown to the editor, and is not then taken for someone else's.
    relay.break_at("/save", true);
    editor
        .click_cell(2, 1)
        .ctrl(Key::S)
        .click("Close")
        .click_cell(3, 1);
    relay.mend();
    assert_eq!(editor.saved().content(), editor.content());

    // Of two such, the first arrived. The undo that the second held is not lost.
    relay.break_at("/save", true);
    editor
        .click_cell(3, 2)
        .enter("ZIndex", "4")
        .ctrl(Key::S)
        .click("Close")
        .ctrl(Key::Z)
        .ctrl(Key::S)
        .click("Close");
    relay.mend();
    assert_eq!(editor.saved().content(), editor.content());

    editor.sandbox.server().user("revoke guest").succeeded();
    editor
        .click_cell(2, 3)
        .ctrl(Key::S)
        .enter("Password", PASSWORD);
    assert_eq!(
        editor.sandbox.open("guest", "slot:draft").content(),
        editor.content()
    );
    assert_eq!(
        deeds(&editor.sandbox.store("guest"), &slot("draft")).len(),
        7
    );
}

fn signed_in_through_a_relay() -> (Driver, Relay) {
    let sandbox = served_to("guest");
    let relay = Relay::to(sandbox.server());
    sandbox.sign_in(&relay.url, "guest");
    (start(sandbox, Some(&relay.url)), relay)
}

#[test]
fn edits_are_kept_for_later_while_the_server_is_away() {
    let (mut editor, relay) = signed_in_through_a_relay();
    relay.break_at("/api", false);
    editor
        .click("wall")
        .click_cell(2, 2)
        .ctrl(Key::Q)
        .click("Keep for later");
    let mut editor = start(editor.abandon(), None);
    assert!(editor.says("The server is out of reach"));
    relay.mend();
    editor.click_through(&["Try again", "Recover"]).saved();
    assert_eq!(saved_cell(&editor, "slot:draft"), "wall");
}

#[test]
fn a_server_that_hangs_does_not_hold_the_window() {
    let (mut editor, relay) = signed_in_through_a_relay();
    editor.click("wall").click_cell(2, 2);
    relay.fall_silent();
    let save_and_quit = [Key::S, Key::Q].map(|key| (Modifiers::COMMAND, key));
    editor.interrupt(&save_and_quit, "Stop waiting");
    assert!(editor.says("you stopped waiting") && editor.editor().is_unsaved());
    relay.mend();
    editor.click("Try again");
    assert_eq!(saved_cell(&editor, "slot:draft"), "wall");

    // What a cancelled reload would have given is never shown, and the next save does not wait for it.
    editor.ctrl(Key::K).type_text("Reload");
    relay.fall_silent();
    editor.interrupt(&[(Modifiers::NONE, Key::Enter)], "Cancel");
    relay.mend();
    assert_eq!(editor.editor().undo_steps().len(), 1);
    assert_eq!(editor.click_cell(3, 2).saved().content(), editor.content());
}
