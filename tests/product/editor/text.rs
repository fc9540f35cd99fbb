//! Editing text that runs from the right, and text from outside.

use dungeon_tests::*;
use egui::{Event, Key, PointerButton};

#[test]
fn in_right_to_left_text_the_cursor_goes_where_clicks_and_arrows_point() {
    let mut editor = Driver::editing(&two_rooms());
    editor.key(Key::F2).type_into("Name", "אב גד");
    let field = editor.node("Name").rect();
    // The text is at the field's left, so all the room at the right is before its first letter.
    editor
        .click_at(field.center(), PointerButton::Primary)
        .type_text("ש");
    editor.key(Key::ArrowLeft).type_text("ת");
    // A quick click is pressed and let go within one frame.
    let (pos, button, modifiers) = (
        field.left_center() + egui::vec2(3.0, 0.0),
        PointerButton::Primary,
        Default::default(),
    );
    editor.move_to(pos).pass_time(1.0);
    let click = [true, false].map(|pressed| Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers,
    });
    editor.harness.input_mut().events.extend(click);
    editor.settle().type_text("ה");
    assert!(
        editor
            .key(Key::Enter)
            .content()
            .actor_named("שאתב גדה")
            .is_some()
    );
}

#[test]
fn what_cannot_be_pasted_here_is_refused_with_where_it_goes() {
    let mut editor = Driver::editing(&two_rooms());
    assert!(
        editor
            .send(Event::Paste("Rope\titem".into()))
            .says("rows in the Abilities panel")
    );
    let huge = egui::ColorImage::filled([300, 2], egui::Color32::RED);
    assert!(editor.send(Event::PasteImage(huge.into())).says("300×2"));
    editor.click("Abilities panel");
    assert!(
        editor
            .send(Event::Paste(r#"{"Say": "Hello"}"#.into()))
            .says("a block of a rule")
    );
    assert!(editor.send(Event::Paste("Rope".into())).says("one value"));
    assert!(!editor.editor().is_unsaved());
}

#[test]
fn a_block_from_another_window_is_pasted_only_among_its_kind() {
    let rules = serde_json::json!([{"When": "interact", "Do": [{"Win": true}]}]);
    let hero = serde_json::json!([{"Unique Name": "Hero", "X": 1, "Y": 1, "Rules": rules}]);
    let mut editor = Driver::editing(&cast(hero, "Name\n", &[]));
    let say = || Event::Paste(r#"{"Say": "Hello"}"#.into());
    assert!(
        editor
            .click("Drag rule 1")
            .send(say())
            .says("holds no rule")
            && !editor.editor().is_unsaved()
    );
    editor.click("Drag rule 1, action 1").send(say());
    assert_eq!(
        crate::dumped_actor(editor.content(), "Hero")["Rules"][0]["Do"][1]["Say"],
        "Hello"
    );
}
