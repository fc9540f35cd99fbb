//! The Languages panel, and the language of Play.

use dungeon_tests::*;
use egui::Key;
use serde_json::json;

#[test]
fn a_language_is_added_translated_and_played_in_at_once() {
    let mut editor = Driver::editing(&cook(
        json!([{"Say": "Soup is ready, {leader}."}]),
        json!([]),
    ));
    editor
        .click_through(&["Game", "Languages", "Add a language…"])
        .type_text("fre")
        .key(Key::Enter);
    let field = "Translation of Soup is ready, {leader}.";
    assert!(
        editor
            .enter(field, "À table !")
            .says("It has lost {leader}")
    );
    editor
        .enter(field, "À table, {leader} !")
        .enter("Translation of Hero", "Héros");
    assert!(!editor.says("It has lost") && editor.says("2 of "));

    editor.key(Key::F5).walk(Key::D, 1).key(Key::Enter);
    assert!(editor.has("Soup is ready, Hero."));
    assert!(
        editor
            .click_through(&["Language of play", "French"])
            .has("À table, Héros !")
    );

    // A choice in the game's own Settings comes back to the editor.
    editor
        .key(Key::Enter)
        .key(Key::Escape)
        .ticks(30)
        .click_through(&["Settings", "Language and text"]);
    assert!(editor.has("Français") && editor.click("More Language").has("English"));
    assert!(
        editor
            .key(Key::F5)
            .key(Key::F5)
            .walk(Key::D, 1)
            .key(Key::Enter)
            .has("Soup is ready, Hero.")
    );

    editor
        .key(Key::F5)
        .click_through(&["Edit", "Edit the dialogue"]);
    editor.enter(
        "Line of Cook, rule 1, action 1",
        "The soup is ready, {leader}.",
    );
    editor.click_through(&["Game", "Languages", "Changed 1"]);
    assert!(editor.says("It was: Soup is ready, {leader}."));
    assert!(!editor.click("Update the file").has("Update the file"));
    editor.click("Keep the translation of The soup is ready, {leader}.");
    assert!(editor.has("Changed 0") && editor.says("2 of "));
    assert!(
        text_of(editor.saved().files(), "languages/fr.po")
            .contains("\nmsgstr \"À table, {leader} !\"")
    );
    assert!(
        editor
            .click_through(&["Remove French", "Remove"])
            .says("The game is in English alone")
    );
    assert!(editor.ctrl(Key::Z).has("Changed 0"));
}
