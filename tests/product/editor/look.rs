//! The Look tab.

use dungeon_content::assets::Asset;
use dungeon_content::conditions::look;
use dungeon_content::property::game;
use dungeon_tests::*;
use egui::Key;

#[test]
fn a_game_is_given_a_look_of_its_own_over_previews_and_it_can_all_be_undone() {
    let mut editor = Driver::editing(&two_rooms());
    let before = editor.content().clone();
    editor
        .click_through(&["Game", "Look"])
        .enter("Title", "The Well")
        .enter("Author", "Us");
    assert!(editor.has("The Well") && editor.has("by Us") && editor.has("New game"));

    editor.click("Parchment");
    assert_eq!(
        editor.content().settings().get(&game::FONT),
        "Dungeon Pixel"
    );
    assert_eq!(
        editor.content().conditions().get(&look::FRAME),
        "parchment frame"
    );
    editor.click("Classic").click("Parchment");
    assert_eq!(editor.content().assets(Asset::Picture).count(), 2);

    let file = editor.sandbox.path("dawn.png");
    std::fs::write(&file, "not a picture").unwrap();
    let add = |editor: &mut Driver| {
        editor
            .click_through(&["Title Picture", "From a file…"])
            .type_text(file.to_str().unwrap())
            .key(Key::Enter);
    };
    add(&mut editor);
    assert!(editor.says("it is not a PNG file"));
    image::RgbImage::new(32, 18).save(&file).unwrap();
    add(editor.key(Key::Escape));
    assert_eq!(
        editor.content().settings().get(&game::TITLE_PICTURE),
        "dawn"
    );
    editor.click_through(&["Icon", "dawn"]);
    assert_eq!(editor.content().settings().get(&game::ICON), "dawn");

    editor
        .click_through(&["Title group", "Colours group"])
        .enter("Text Color", "beige");
    assert!(editor.says("is not a colour"));
    editor
        .enter("Text Color", "#102030")
        .click_through(&["Colours group", "Words group"])
        .enter("Currency", "Gold");
    assert_eq!(
        editor.content().conditions().get(&look::TEXT_COLOR),
        "#102030"
    );
    assert!(editor.click("Preview Shop").has("Close") && editor.says(" Gold"));
    assert!(editor.click("Preview Battle").has("Flee"));
    assert!(
        editor
            .click("Preview Dialogue")
            .says("This is how a line of dialogue looks")
    );
    assert_eq!(problems(&editor.saved()), [""; 0]);

    for _ in 0..12 {
        editor.ctrl(Key::Z);
    }
    assert_eq!(*editor.content(), before);
}

#[test]
fn a_blank_game_has_previews_and_a_stray_letter_takes_no_tool() {
    let mut editor = Driver::editing(&sample_game("empty"));
    editor.click_through(&["Game", "Look"]).key(Key::B);
    for (scene, row) in [("Title", "New game"), ("Shop", "Close"), ("Battle", "Flee")] {
        assert!(
            editor.click(&format!("Preview {scene}")).has(row),
            "{scene}"
        );
    }
}
