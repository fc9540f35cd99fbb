//! The team's work in the editor.

use egui::Key;

use super::*;

/// Runs a test on a local home, and then through a server.
fn in_both(test: impl Fn(Sandbox)) {
    test(Sandbox::default());
    test(Sandbox::served(&[]));
}

#[test]
fn a_designer_updates_one_conflict_at_a_time_and_offers_and_a_publisher_accepts() {
    in_both(|sandbox| {
        let [guest, joy] = team_of(&sandbox, ["guest", "joy"]);
        save(&*guest, paint(0, "key"));
        save(&*guest, set_sight(1));
        let mut editor = Driver::as_user(sandbox, "guest");
        assert!(
            editor.has("Offer…") && !editor.has("Publish…") && !editor.has("Update from alpha")
        );
        save(&*joy, paint(0, "door"));
        save(&*joy, set_sight(2));
        publish(&*joy);
        editor
            .wait_for(|editor| editor.has("Update from alpha"))
            .click("Update from alpha");
        assert!(
            editor.has("2 conflicts to decide") && editor.has("Map hall, ground, the cell at 0, 0")
        );
        editor.key(Key::Enter).click("Keep: Yours");
        assert!(editor.has("1 conflict to decide"));
        editor.click_through(&["Keep: In alpha", "Update"]);
        assert_eq!(editor.content(), draft(&*guest).content());
        assert_eq!(top_row(&draft(&*guest)), "key wall wall");
        assert_eq!(dumped_actor(editor.content(), "Hero")["Sight"], 2);
        assert!(editor.ctrl(Key::Z).says("takes their work out"));
        editor
            .key(Key::Escape)
            .enter("Ess", "31")
            .click("Offer…")
            .type_into("Note", "A key");
        editor
            .click("Save and offer for alpha")
            .wait_for(|editor| editor.has("1 offer waiting"));

        save(&*joy, paint(0, "chest"));
        publish(&*joy);
        let mut editor = Driver::as_user(editor.abandon(), "joy");
        editor.wait_for(|editor| editor.has("1 offer waiting"));
        editor.click_through(&[
            "1 offer waiting",
            "Review offer 1",
            "Keep: Offered",
            "Play it",
        ]);
        let played = editor.editor().running_game().unwrap();
        assert_eq!(played.purse().shown(), 31);
        assert_eq!(cell(played.content(), "hall", "ground", 0, 0), "key");
        assert!(editor.click("Stop the game").says("win passes"));
        assert!(
            editor
                .click("Accept into alpha")
                .says("Accepted offer 1 by guest to alpha")
        );
        assert_eq!(top_row(&alpha(&*joy)), "key wall wall");
        assert_eq!(top_row(&draft(&*joy)), "chest wall wall");
    });
}

#[test]
fn an_offer_is_declined_with_a_note_or_withdrawn() {
    in_both(|sandbox| {
        let [guest, joy] = team_of(&sandbox, ["guest", "joy"]);
        for user in [&guest, &joy] {
            user.team()
                .unwrap()
                .offer(&name("draft"), Release::Alpha, "")
                .unwrap();
        }
        let mut editor = Driver::as_user(sandbox, "joy");
        editor.wait_for(|editor| editor.has("2 offers waiting"));
        editor.click_through(&["2 offers waiting", "Withdraw offer 2"]);
        editor
            .wait_for(|editor| editor.says("withdrawn"))
            .click("Review offer 1");
        editor.type_into("Note", "Nothing new").click("Decline");
        assert_eq!(
            guest.team().unwrap().offers().unwrap()[0].answer,
            "Nothing new"
        );
    });
}

#[test]
fn a_shared_slot_is_played_and_reported_on_and_takes_no_edit() {
    in_both(|sandbox| {
        let [guest, _sam] = team_of(&sandbox, ["guest", "sam"]);
        save(&*guest, paint(0, "key"));
        let mut editor = Driver::as_user(sandbox, "guest");
        editor
            .click_through(&["Team", "Share…"])
            .enter("User to share with", "sam");
        editor.click_through(&["Make a link", "Revoke", "Make a link"]);
        let sharing = guest.team().unwrap().sharing(&name("draft")).unwrap();
        assert_eq!((sharing.users, sharing.links.len()), (vec![name("sam")], 1));

        let mut editor = Driver::as_user(editor.abandon(), "sam");
        editor
            .click("Slot")
            .wait_for(|editor| editor.has("guest's draft"));
        editor.click("guest's draft").enter("Ess", "31");
        assert!(
            editor.editor().refusals()[0].contains("is read-only") && !editor.editor().is_unsaved()
        );
        editor
            .key(Key::Escape)
            .key(Key::F5)
            .walk(Key::ArrowRight, 2)
            .key(Key::F4);
        let hash = editor.editor().running_game().unwrap().hash();
        editor.type_text("A dead end?").key(Key::Enter);
        assert!(editor.says("Sent report 1"));
        editor
            .key(Key::F5)
            .ctrl(Key::S)
            .key(Key::Enter)
            .click("Hero")
            .enter("Ess", "31");
        assert!(editor.editor().is_unsaved());

        let mut editor = Driver::as_user(editor.abandon(), "guest");
        editor
            .click("Reports panel")
            .wait_for(|editor| editor.has("A dead end?"));
        editor.click_through(&["Report 1", "Open the report"]);
        assert_eq!(editor.editor().running_game().unwrap().hash(), hash);
        editor.key(Key::F5).click("Keep as a playtest");
        assert!(
            editor
                .content()
                .playtests()
                .any(|(name, ..)| name == "reported 1")
        );
    });
}

#[test]
fn a_report_on_unsaved_edits_keeps_them_as_its_version_and_a_file_opens_too() {
    let sandbox = Sandbox::default();
    team_of(&sandbox, ["guest"]);
    let mut editor = Driver::as_user(sandbox, "guest");
    editor
        .enter("Ess", "31")
        .key(Key::F5)
        .walk(Key::ArrowDown, 2);
    editor
        .key(Key::F4)
        .click("Send")
        .key(Key::F4)
        .click("Save as a file")
        .click("Close");
    let hash = editor.editor().running_game().unwrap().hash();
    editor.key(Key::F5).ctrl(Key::Z);
    assert_eq!(
        editor.sandbox.dungeon("dump report:1").json()["actors"][0]["Ess"],
        31
    );

    let file = editor.sandbox.path("home/reports/report-1.json");
    editor
        .click_through(&["Team", "Open a report's file…"])
        .type_text(file.to_str().unwrap())
        .key(Key::Enter);
    assert!(editor.says("report-1.json on its own version"));
    assert_eq!(editor.editor().running_game().unwrap().hash(), hash);
    assert!(editor.says(", tick "));
}

#[test]
fn a_playtest_takes_a_new_outcome_an_edited_expectation_and_a_mark() {
    let script = "# Right.\nmove right 1\nexpect y == 1 and x == 5\n";
    let mut editor = Driver::editing(&two_rooms_with(&[("playtests/a.play", script)]));
    let text = |editor: &mut Driver| {
        text_of(editor.saved().files(), "playtests/a.play").replace("\r\n", ";")
    };
    assert!(
        editor
            .click("Playtests panel")
            .has("Line 3: expected x == 5, but x is 2")
    );
    assert!(editor.click("Known to fail").has("a: known to fail"));
    assert_eq!(
        text(&mut editor),
        "# Right.;known-to-fail;move right 1;expect y == 1 and x == 5;"
    );
    assert!(editor.click("Accept the new outcome").says("a: passes"));
    editor.click("Add an expectation").type_text("ess ==");
    assert!(editor.says("a value is missing") || editor.says("A value is missing"));
    editor.type_text(" 20").key(Key::Enter);
    editor
        .click("Edit the expectation of line 3")
        .type_text("x > 1")
        .key(Key::Enter);
    assert_eq!(
        text(&mut editor),
        "# Right.;move right 1;expect x > 1;expect ess == 20;"
    );
    editor.click("Remove the expectation of line 3");
    assert_eq!(text(&mut editor), "# Right.;move right 1;expect ess == 20;");
}

#[test]
fn an_admin_sets_a_quota_prunes_and_backs_up() {
    in_both(|sandbox| {
        let [guest, joy] = team_of(&sandbox, ["guest", "joy"]);
        save(&*guest, set_sight(1));
        save(&*guest, set_sight(2));
        let mut editor = Driver::as_user(sandbox, "joy");
        editor
            .click_through(&["Team", "Storage and backups…", "Limit guest"])
            .enter("Quota of guest", "40");
        assert!(
            joy.team()
                .unwrap()
                .usage()
                .unwrap()
                .iter()
                .any(|usage| usage.quota == Some(40))
        );
        assert!(editor.click("Back up now").says("The backup is made"));
        assert_eq!(
            editor
                .sandbox
                .path("home/backups")
                .read_dir()
                .unwrap()
                .count(),
            1
        );
        editor
            .key(Key::Escape)
            .enter("Remove saves that are older than", "0")
            .click_through(&["Prune…", "Prune"]);
        assert_eq!(deeds(&*guest, &slot("draft")), ["Saved", "Created"]);
    });
}

#[test]
fn the_bar_says_when_the_server_is_out_of_reach() {
    let sandbox = Sandbox::served(&[]);
    team_of(&sandbox, ["guest"]);
    let relay = Relay::to(sandbox.server());
    let mut connection = dungeon_slots::Connection::default();
    connection.server = sandbox.sign_in(&relay.url, "guest").server().cloned();
    connection.home = Some(sandbox.path("client"));
    let mut editor = Driver::connect(sandbox, &connection, None);
    relay.break_at("GET /api/news", false);
    editor.wait_for(|editor| editor.has("Server out of reach"));
    relay.mend();
    editor.wait_for(|editor| !editor.has("Server out of reach"));
}
