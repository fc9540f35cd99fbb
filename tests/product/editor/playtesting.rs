//! Live edits, the transport, Ask why, recorded playtests and the solver, in the editor.

use dungeon_sim::{Game, Mode};
use dungeon_tests::*;
use egui::{Key, Modifiers, PointerButton};
use serde_json::json;

fn game(editor: &Driver) -> &Game {
    editor.editor().running_game().unwrap()
}

#[test]
fn a_wall_painted_in_play_blocks_at_once_and_stays_until_it_is_undone() {
    let mut editor = Driver::editing(&two_rooms());
    editor.choose_tile("wall").key(Key::F5).walk(Key::S, 2);
    editor
        .click("Clicks edit")
        .click_cell(2, 3)
        .click("Clicks play");
    assert_eq!(editor.walk(Key::D, 1).hero(), (1, 3));
    assert_eq!(
        game(&editor).evaluate("has(\"Iron Key\")").unwrap(),
        true.into()
    );
    assert!(editor.says("Playing slot") && editor.says("with unsaved edits"));

    editor.key(Key::F5);
    assert_eq!(cell(editor.content(), "hall", "ground", 2, 3), "wall");
    assert_eq!(
        editor.ctrl(Key::Z).content(),
        two_rooms().content(),
        "the key that was picked up is still there"
    );
}

#[test]
fn the_timeline_goes_back_and_the_tester_takes_over() {
    let mut editor = Driver::editing(&two_rooms());
    editor.key(Key::F5).walk(Key::S, 2).key(Key::F9);
    let hash = game(&editor).hash();
    assert_ne!(game(editor.chord(Modifiers::SHIFT, Key::F10)).hash(), hash);
    assert_eq!(game(editor.key(Key::F10)).hash(), hash);

    let start = editor.node("Timeline").rect().left_center();
    assert_eq!(
        editor
            .click_at(start + egui::vec2(1.0, 0.0), PointerButton::Primary)
            .hero(),
        (1, 1)
    );
    assert_eq!(editor.key(Key::F6).walk(Key::D, 1).hero(), (2, 1));
    assert_eq!(
        game(&editor).evaluate("has(\"Iron Key\")").unwrap(),
        false.into()
    );
}

#[test]
fn the_same_inputs_replay_on_the_edited_level() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .choose_tile("wall")
        .key(Key::F5)
        .walk(Key::D, 2)
        .key(Key::F9);
    editor
        .click("Clicks edit")
        .click_cell(2, 1)
        .chord(Modifiers::SHIFT, Key::F6);
    editor.wait_for(|editor| editor.editor().timeline().unwrap().is_live());
    assert_eq!(editor.hero(), (1, 1));
}

#[test]
fn speed_goes_from_a_quarter_to_eight() {
    let mut editor = Driver::editing(&two_rooms());
    let ticks_in_40_frames = |editor: &mut Driver| {
        let before = game(editor).ticks();
        editor.harness.run_steps(40);
        game(editor).ticks() - before
    };
    let plain = ticks_in_40_frames(editor.key(Key::F5));
    let fast = ticks_in_40_frames(editor.key(Key::F8).key(Key::F8).key(Key::F8).key(Key::F8));
    for _ in 0..6 {
        editor.key(Key::F7);
    }
    let slow = ticks_in_40_frames(&mut editor);
    assert!(
        fast.abs_diff(8 * plain) <= 8 && slow.abs_diff(plain / 4) <= 1,
        "{slow}, {plain}, {fast}"
    );
}

#[test]
fn ask_why_names_the_granter_the_lock_and_the_rule_and_sets_flags() {
    let rule = json!([{"When": "interact", "If": "paid", "Do": [{"Win": true}]}]);
    let mut sketch = Sketch::drawn(
        &["Hs.D"],
        json!({"s": {"Receiver": "Solid", "Rules": rule}}),
    );
    sketch
        .actors
        .push(json!({"Unique Name": "Solid", "Granter": true, "Blocking": true}));
    let mut editor = Driver::editing(&sketch.game());
    editor.key(Key::F5).click("Clicks ask why").click_cell(3, 0);
    assert!(editor.says("D3 is locked: Lock ×1") && editor.says("D3 wins the click"));
    editor.click_cell(1, 0);
    assert!(editor.says("from Solid") && editor.says("if paid"));

    editor
        .enter("New watch", "paid + 41")
        .enter("Value of paid", "1");
    assert!(editor.has("42"));
    assert_eq!(game(editor.walk(Key::D, 1)).mode(), Mode::Won);
    assert!(editor.click("Log panel").says("rule 1 of s1") && !editor.editor().is_unsaved());
    editor
        .ctrl(Key::R)
        .wait_for(|editor| editor.says("run 1: passes"));
    assert!(text_of(editor.saved().files(), "playtests/run 1.play").contains("force paid 1"));
}

#[test]
fn play_starts_at_the_pointer_with_a_set_up_that_a_preset_keeps() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .ctrl(Key::F5)
        .click_through(&["Add an item", "Iron Key", "Save as a preset…"])
        .enter("Name", "armed");
    editor.click("Start").key(Key::F5);
    editor
        .move_to(editor.point(3, 2))
        .chord(Modifiers::SHIFT, Key::F5);
    assert_eq!(
        editor.walk(Key::D, 2).hero(),
        (4, 2),
        "the key opened the door"
    );
    assert_eq!(
        text_of(editor.key(Key::F5).saved().files(), "presets/armed.play").trim(),
        "give \"Iron Key\" 1"
    );
}

#[test]
fn a_recorded_run_fails_after_an_edit_and_shows_the_step() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .choose_tile("wall")
        .key(Key::F5)
        .walk(Key::S, 2)
        .click("Save as a playtest")
        .type_text("The key is easy")
        .key(Key::F5);
    let script = text_of(editor.saved().files(), "playtests/run 1.play");
    assert!(
        script.starts_with("# The key is easy")
            && script.contains("move down 2")
            && script.contains("expect amount(\"Iron Key\") == 1"),
        "{script}"
    );
    editor
        .click("Playtests panel")
        .wait_for(|editor| editor.says("run 1: passes"));

    editor
        .click_cell(1, 2)
        .wait_for(|editor| editor.says("run 1: fails at line"));
    assert_eq!(editor.click("Go to the failing step").hero(), (1, 1));
    assert!(editor.says("run 1 fails at line"));
    editor
        .key(Key::F5)
        .ctrl(Key::Z)
        .click("Playtests panel")
        .click("Watch");
    editor.wait_for(|editor| editor.hero() == (1, 3));
}

#[test]
fn a_long_run_is_left_for_a_playtest_only_once_it_is_saved_or_given_up() {
    let mut editor = Driver::editing(&two_rooms());
    editor.key(Key::F5).ctrl(Key::R).key(Key::F5);
    let play_for_long = |editor: &mut Driver| {
        editor.key(Key::F5).walk(Key::S, 2);
        editor.key(Key::F8).key(Key::F8).key(Key::F8);
        editor.harness.run_steps(200);
        editor.click("Playtests panel").click("Watch");
        assert!(editor.says("Leave this run?"));
    };

    play_for_long(&mut editor);
    assert_eq!(editor.click("Cancel").hero(), (1, 3));
    assert!(!editor.ctrl(Key::R).click("Watch").says("Leave this run?"));

    play_for_long(editor.key(Key::F5));
    assert!(game(editor.click("Leave it")).ticks() < 60);
}

#[test]
fn the_solver_shows_a_dead_end_and_speaks_in_the_publish_dialog() {
    let sandbox = Sandbox::default();
    let slot = dungeon_slots::Location::Slot(name("doors"));
    sandbox.put(
        &slot,
        "joy",
        Sketch::drawn(&[".D.Hk.D.G"], json!({})).game().files(),
    );
    let mut editor = Driver::start(sandbox, "joy", Some(slot));
    editor
        .click("Solver panel")
        .click("Solve")
        .wait_for(|editor| editor.says("it has a dead end"));
    assert!(editor.says("Dead end on hall: Turn Key in D1"));
    editor
        .click("Watch the win")
        .wait_for(|editor| game(editor).mode() == Mode::Won);
    editor
        .key(Key::F5)
        .click("Publish…")
        .wait_for(|editor| editor.says("Turn Key in D1"));
}

#[test]
fn f11_gives_the_game_the_window_until_a_panel_is_needed() {
    let mut editor = Driver::editing(&two_rooms());
    assert_eq!(
        editor.key(Key::F5).key(Key::F11).walk(Key::D, 1).hero(),
        (2, 1)
    );
    assert!(!editor.has("Layers panel") && editor.click("Clicks ask why").has("Layers panel"));
}

#[test]
fn a_playtest_is_renamed_and_deleted_and_so_is_a_preset() {
    let scripts = [
        ("playtests/a.play", "# mine\nwait 1\n"),
        ("playtests/b.play", "wait 2\n"),
        ("presets/a.play", "seed 1\n"),
    ];
    let mut editor = Driver::editing(&two_rooms_with(&scripts));
    editor
        .click_through(&["Playtests panel", "Rename the playtest"])
        .enter("Name", "B");
    assert!(editor.says("already a playtest"));
    editor.enter("Name", "c");
    assert_eq!(
        text_of(editor.saved().files(), "playtests/c.play"),
        scripts[0].1
    );
    // The one that was renamed is still the chosen one.
    editor.click("Delete the playtest");
    let names: Vec<_> = editor
        .content()
        .playtests()
        .map(|(name, ..)| name)
        .collect();
    assert!(
        !names.contains(&"c") && !names.contains(&"a") && names.contains(&"b"),
        "{names:?}"
    );
    editor
        .ctrl(Key::F5)
        .click_through(&["Preset", "a", "Delete the preset"]);
    assert_eq!(editor.content().presets().count(), 0);
}

#[test]
fn a_key_or_a_click_while_paused_does_nothing_later_and_is_not_recorded() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .ctrl(Key::P)
        .ctrl(Key::T)
        .key(Key::D)
        .click_cell(2, 2)
        .ctrl(Key::T);
    editor.harness.run_steps(40);
    assert_eq!(editor.hero(), (1, 1));
    let script = text_of(editor.ctrl(Key::R).saved().files(), "playtests/run 1.play");
    assert!(
        !script.contains("right") && !script.contains("click"),
        "{script}"
    );

    // One that is held counts, so that a run can be played tick by tick.
    editor
        .key(Key::Escape)
        .click("Map panel")
        .harness
        .key_down(Key::D);
    assert_eq!(editor.ctrl(Key::ArrowRight).hero(), (2, 1));
}

#[test]
fn the_map_stays_where_it_is_when_clicks_change_to_editing() {
    let mut editor = Driver::first_start("guest");
    editor.key(Key::F5).key(Key::F9);
    let before = editor.editor().canvas_rect(at(13, 11));
    assert_eq!(
        editor.ctrl(Key::Num3).editor().canvas_rect(at(13, 11)),
        before
    );
}

#[test]
fn ask_why_in_a_battle_is_about_the_fighters_and_not_the_map() {
    let rat = json!({"Unique Name": "Rat", "X": 2, "Y": 1, "Hostile": true, "HP": 77});
    let mut editor = Driver::editing(&cast(
        json!([{"Unique Name": "Hero", "X": 1, "Y": 1}, rat]),
        "Name\n",
        &[],
    ));
    editor
        .key(Key::F5)
        .key(Key::D)
        .wait_for(|editor| game(editor).mode() == Mode::Battle);
    editor.harness.run_steps(40);
    editor.ctrl(Key::Num2).click_cell(0, 0);
    assert!(!editor.says("wall on ground"));
    assert!(editor.click("Ask about Rat").has("Edit Rat") && editor.says("77"));
}

#[test]
fn solve_from_here_plays_the_way_or_rewinds_to_just_before_the_loss() {
    let mut editor = Driver::editing(&Sketch::drawn(&[".D.Hk.D.G"], json!({})).game());
    editor
        .key(Key::F5)
        .click("Solve from here")
        .wait_for(|editor| editor.says("It can still be won. Next: Pick up k4."));
    editor
        .click("Close the answer")
        .key(Key::F9)
        .walk(Key::D, 1)
        .walk(Key::A, 4);
    editor
        .click("Solve from here")
        .wait_for(|editor| editor.says("It was lost at"));
    let has_key = |editor: &Driver| game(editor).evaluate("has(\"Key\")").unwrap().is_true();
    assert!(!has_key(&editor) && has_key(editor.click("Rewind to just before")));
    editor
        .click("Solve from here")
        .wait_for(|editor| editor.has("Play the way"));
    editor
        .click("Play the way")
        .wait_for(|editor| game(editor).mode() == Mode::Won);
    assert!(!editor.has("Close the answer"));
}

#[test]
fn the_outline_leads_to_each_actor_and_the_solver_lists_what_is_never_reached() {
    let mut editor =
        Driver::editing(&Sketch::drawn(&["c#Hk.D.G"], json!({"c": {"Type": "Chest"}})).game());
    editor
        .click("Outline panel")
        .click("Work it out")
        .wait_for(|editor| editor.has("Open D5"));
    assert!(editor.says("c0 can never be reached"));
    editor.click("Open D5").key(Key::Delete);
    assert!(
        editor
            .content()
            .actors()
            .all(|(_, actor)| actor.unique_name() != "D5")
    );
    editor
        .click("Show the outline")
        .click("Work it out again")
        .wait_for(|editor| editor.has("Reach Goal") && !editor.has("Open D5"));
}

#[test]
fn the_publishing_review_reuses_a_verdict_that_is_still_current() {
    // Its search does not end by itself.
    let dial = json!({"s": {"Blocking": true, "Rules": [{"When": "interact", "Do": [{"Set": "n", "To": "n + 2"}, {"If": "n % 2 == 1", "Do": [{"Win": true}]}]}]}});
    let mut sketch = Sketch::drawn(&["Hs"], dial);
    sketch.conditions = json!({"Playtesting": {"Solver Seconds": 86_400}});
    let (sandbox, slot) = (
        Sandbox::default(),
        dungeon_slots::Location::Slot(name("dial")),
    );
    sandbox.put(&slot, "joy", sketch.game().files());
    let mut editor = Driver::start(sandbox, "joy", Some(slot));
    editor
        .click("Solver panel")
        .click("Solve")
        .click("Tiles panel");
    editor
        .click("Publish…")
        .wait_for(|editor| editor.has("Cancel the search"));
    // Stopping the review's search stops the panel's, since they are one.
    editor
        .click("Cancel the search")
        .key(Key::Escape)
        .click("Solver panel");
    editor.wait_for(|editor| editor.says("The search was stopped before its end"));
}
