//! What the HUD shows of dialogue, hints, shops and battles, in a real stage.

use dungeon_content::{Format, Stored, Subject, check};
use dungeon_sim::Mode;
use dungeon_tests::*;
use egui::{Color32, Key, Rect, Shape};
use serde_json::{Value, json};

const LONG: &str = "The well ran dry in the spring. Nobody has dared to climb down since the miller's boy came back \
    with white hair, and would not speak. They say that something sleeps on the lowest step. It has a key round its \
    neck, and the key opens the sluice. Bring it to me, and the village will drink again. Take care on the ladder.";

/// The Hero stands to the left of a Cook, who does those actions.
fn game_of(format: u8, actions: Value, others: Value) -> Stored {
    let cook = json!({"Unique Name": "Cook", "X": 2, "Y": 2, "Blocking": true, "Rules": [{"When": "interact", "Do": actions}]});
    let mut actors = vec![
        json!({"Unique Name": "Hero", "X": 1, "Y": 2, "Ess": 500, "HP": 9, "Speed": 9, "Inventory": [{"Name": "Flare", "Amount": 1}]}),
        cook,
    ];
    actors.extend(others.as_array().unwrap().iter().cloned());
    let files = [
        (
            "game.json",
            json!({"Format": format, "Party": ["Hero"]})
                .to_string()
                .into(),
        ),
        ("tiles/gem.csv", "#FF0000".into()),
    ];
    cast(
        actors.into(),
        "Name,Value,Kind,Target,Battle Stats,Frame 1\nTea,2,item\nCrown,120,item\nFlare,,ability,enemy,damage:1 element:fire,gem\n",
        &files,
    )
}

fn talking(game: &Stored) -> Driver {
    let mut editor = Driver::editing(game);
    editor.key(Key::F5).walk(Key::D, 1);
    editor
}

fn mode(editor: &Driver) -> Mode {
    editor.editor().running_game().unwrap().mode()
}

/// Each run of text that was painted and can be seen, with its colour and the place of its whole text.
fn painted(editor: &Driver) -> Vec<(String, Color32, Rect)> {
    let mut runs = Vec::new();
    for clipped in &editor.harness.output().shapes {
        if let Shape::Text(text) = &clipped.shape
            && text.opacity_factor > 0.0
        {
            let job = &text.galley.job;
            for section in job
                .sections
                .iter()
                .filter(|section| section.format.color.a() > 0)
            {
                let letters = &job.text[section.byte_range.start.0..section.byte_range.end.0];
                runs.push((
                    letters.to_owned(),
                    section.format.color,
                    text.galley.rect.translate(text.pos.to_vec2()),
                ));
            }
        }
    }
    runs
}

fn shows(editor: &Driver, words: &str) -> bool {
    painted(editor)
        .iter()
        .any(|(text, ..)| text.contains(words))
}

#[test]
fn a_long_line_turns_pages_in_a_box_of_one_size_and_loses_no_word() {
    let mut editor = talking(&game_of(
        1,
        json!([{"Say": LONG}, {"Say": "Go."}]),
        json!([]),
    ));
    let (mut pages, mut boxes) = (Vec::new(), Vec::new());
    while !shows(&editor, "Go.") {
        editor.key(Key::Enter);
        let page = painted(&editor)
            .into_iter()
            .find(|(text, ..)| text.len() > 20 && LONG.contains(text));
        let (page, _, place) = page.unwrap();
        boxes.push(editor.node(page.trim()).rect());
        assert!(boxes[0].contains_rect(place));
        pages.push(page.trim().to_owned());
        editor.key(Key::Enter).ticks(10);
    }
    assert!(pages.len() > 1 && pages.join(" ") == LONG, "{pages:?}");
    assert!(boxes.iter().all(|own| *own == editor.node("Go.").rect()));
    assert_eq!(mode(editor.key(Key::Enter)), Mode::World);
}

#[test]
fn tags_give_colour_pauses_and_pages_and_are_text_in_format_1() {
    let line = "A [color=#102030]dark[/color] [icon=gem] [[b] [x][pause=100] stone.[page] Mind it.";
    let ask = json!([{"Ask": line, "Choices": [{"Text": "[b]Yes[/b]"}]}]);
    let mut editor = talking(&game_of(2, ask.clone(), json!([])));
    assert!(editor.ticks(60).has("A dark  [b] [x]"));
    let dark = Color32::from_rgb(0x10, 0x20, 0x30);
    assert!(
        painted(&editor)
            .iter()
            .any(|(text, color, _)| text == "dark" && *color == dark)
    );
    assert!(editor.ticks(90).has("A dark  [b] [x] stone.") && !shows(&editor, "Yes"));
    assert!(editor.key(Key::Enter).ticks(30).has("Mind it."));
    assert!(shows(&editor, "Yes") && !shows(&editor, "[b]Yes"));

    let old = game_of(1, ask, json!([]));
    assert!(talking(&old).key(Key::Enter).has(line));
    assert!(
        check(old.content())[0]
            .message
            .contains("format 1 does not have the tag [color=#102030]")
    );
}

#[test]
fn an_icon_follows_a_rename_and_a_first_tag_raises_the_game() {
    let rules = |line: &str| json!([{"When": "interact", "Do": [{"Say": line}]}]);
    let mut document = dungeon_content::Document::new(
        game_of(1, json!([{"Say": "Plain"}]), json!([]))
            .content()
            .clone(),
    );
    let cook = Subject::Actor(document.content().actor_named("Cook").unwrap());
    let gem = Subject::Tile(document.content().tile_name("gem").unwrap().clone());
    let value = dungeon_content::Value::Raw(rules("[icon=gem] [icon=lost]"));
    document
        .edit("", |transaction| {
            transaction.set_property(&cook, "Rules", Some(value))
        })
        .unwrap();
    assert_eq!(document.content().format(), Format::Two);
    document
        .edit("", |transaction| transaction.rename(&gem, "ruby"))
        .unwrap();
    assert_eq!(
        dumped_actor(document.content(), "Cook")["Rules"],
        rules("[icon=ruby] [icon=lost]")
    );
    assert!(
        check(document.content())
            .iter()
            .any(|problem| problem.message.contains("lost"))
    );
}

#[test]
fn a_banner_keeps_clear_of_a_question_and_its_answers() {
    let choices: Vec<_> = (1..=6)
        .map(|number| json!({"Text": format!("Way {number}")}))
        .collect();
    let actions = json!([{"Banner": "The Well"}, {"Ask": "Which?", "Choices": choices}]);
    let mut editor = talking(&game_of(1, actions, json!([])));
    let banner = editor.ticks(30).node("The Well").rect();
    for label in ["Which?", "Way 1", "Way 6"] {
        assert!(!editor.node(label).rect().intersects(banner), "{label}");
    }
}

#[test]
fn a_hint_fades_once_it_has_been_followed() {
    let mut editor = Driver::editing(&game_of(1, json!([]), json!([])));
    editor
        .key(Key::F5)
        .key(Key::Enter)
        .key(Key::Enter)
        .ticks(30);
    assert!(shows(&editor, "Interact"));
    editor.key(Key::Enter).ticks(30);
    assert!(!shows(&editor, "Interact") && shows(&editor, "Pause"));
}

#[test]
fn the_counts_and_the_prices_of_a_shop_line_up() {
    let stock = json!([{"Name": "Tea", "Amount": 12}, {"Name": "Crown", "Amount": 3}]);
    let shop = json!([{"Unique Name": "Stall", "X": 0, "Y": 2, "Trade": true, "Inventory": stock}]);
    let mut editor = talking(&game_of(2, json!([{"Shop": "Stall"}]), shop));
    let runs = painted(editor.ticks(30));
    assert_eq!(mode(&editor), Mode::Shop);
    let edges = |mark: &str| -> Vec<_> {
        let marked = runs.iter().filter(|(text, ..)| text.starts_with(mark));
        marked.map(|(.., place)| place.right().round()).collect()
    };
    assert!(
        edges("×").len() == 2 && edges("×")[0] == edges("×")[1],
        "{:?}",
        edges("×")
    );
    assert_eq!(edges("120 Ess")[0], edges("2 Ess")[0]);
}

#[test]
fn an_ability_bursts_on_its_target_in_the_colour_of_its_picture() {
    let rat =
        json!([{"Unique Name": "Rat", "X": 1, "Y": 1, "HP": 50, "Speed": 1, "Hostile": true}]);
    let mut editor = Driver::editing(&game_of(2, json!([]), rat));
    let rings = |editor: &Driver| {
        let shapes = editor.harness.output().shapes.iter();
        let is_ring = |shape: &Shape| matches!(shape, Shape::Circle(circle) if circle.stroke.color == Color32::RED);
        shapes.filter(|clipped| is_ring(&clipped.shape)).count()
    };
    editor.key(Key::F5).walk(Key::W, 1).ticks(30);
    assert_eq!((mode(&editor), rings(&editor)), (Mode::Battle, 0));
    assert_eq!(rings(editor.click_through(&["Flare", "Rat"]).ticks(2)), 1);
    assert_eq!(rings(editor.ticks(60)), 0);
}

/// Opens the tab of Settings in a running game.
fn settings<'a>(editor: &'a mut Driver, tab: &str) -> &'a mut Driver {
    editor
        .key(Key::F5)
        .key(Key::Escape)
        .click_through(&["Settings", tab])
}

#[test]
fn a_player_sets_the_speed_and_the_size_of_text() {
    let game = game_of(
        1,
        json!([{"Say": "Take the ladder, and mind the third rung."}]),
        json!([]),
    );
    let height = |editor: &Driver| {
        let line = painted(editor)
            .into_iter()
            .find(|(text, ..)| text.starts_with("Take the"));
        line.unwrap().2.height()
    };
    let mut usual = talking(&game);
    assert!(!shows(&usual, "rung."));
    let mut editor = Driver::editing(&game);
    settings(&mut editor, "Text and speed").click_through(&["More Text speed", "More Text speed"]);
    editor
        .key(Key::S)
        .key(Key::D)
        .click_through(&["Back", "Resume"])
        .walk(Key::D, 1);
    assert!(shows(&editor, "rung.") && height(&editor) > 1.2 * height(usual.key(Key::Enter)));
}

#[test]
fn a_faster_battle_takes_fewer_frames_and_ends_the_same() {
    let rat =
        json!([{"Unique Name": "Rat", "X": 1, "Y": 1, "HP": 50, "Speed": 1, "Hostile": true}]);
    let [usual, fast] = [0, 2].map(|steps| {
        let mut editor = Driver::editing(&game_of(2, json!([]), rat.clone()));
        settings(&mut editor, "Text and speed").click_through(&vec!["More Battle speed"; steps]);
        editor
            .click_through(&["Back", "Resume"])
            .walk(Key::W, 1)
            .ticks(30)
            .key(Key::Enter)
            .key(Key::Enter);
        assert_eq!(mode(&editor), Mode::Battle);
        let is_busy = |editor: &Driver| editor.editor().running_game().unwrap().is_busy();
        let frames = (0..1000).take_while(|_| is_busy(editor.ticks(1))).count();
        let game = editor.editor().running_game().unwrap();
        (frames, game.stats(game.leader()).hp)
    });
    assert!(
        2 * fast.0 < usual.0 && fast.1 == usual.1,
        "{usual:?} {fast:?}"
    );
}

#[test]
fn a_key_is_rebound_and_one_that_is_taken_changes_places() {
    let mut editor = Driver::editing(&game_of(1, json!([]), json!([])));
    assert!(
        settings(&mut editor, "Controls")
            .click("Left")
            .has("Press a key or a button")
    );
    editor
        .key(Key::Q)
        .click("Up")
        .key(Key::Escape)
        .click("Up")
        .key(Key::Q);
    editor.click_through(&["Back", "Resume"]);
    assert_eq!(editor.walk(Key::Q, 1).hero(), (1, 1));
    editor.key(Key::Escape).click_through(&[
        "Settings",
        "Controls",
        "Use the game's own",
        "Back",
        "Resume",
    ]);
    assert_eq!(editor.walk(Key::S, 1).walk(Key::Q, 1).hero(), (1, 2));
}

#[test]
fn an_icon_in_an_actors_own_line_follows_a_rename_and_is_checked() {
    let sign = json!({"Unique Name": "Sign", "X": 3, "Y": 3, "Text": "Mind the [icon=gem] [icon=lost]",
        "Rules": [{"When": "interact", "Do": [{"Say": "{self.Text}"}]}]});
    let game = game_of(2, json!([]), json!([sign]));
    let mut document = dungeon_content::Document::new(game.content().clone());
    let gem = Subject::Tile(document.content().tile_name("gem").unwrap().clone());
    let renamed = document.edit("", |transaction| transaction.rename(&gem, "ruby"));
    renamed.unwrap();
    assert_eq!(
        dumped_actor(document.content(), "Sign")["Text"],
        "Mind the [icon=ruby] [icon=lost]"
    );
    let problems = check(document.content());
    assert!(problems.iter().any(|own| own.message.contains("lost")));
}
