//! Renames, problems, flags and completion reach inside rules.

use dungeon_content::expression::complete;
use dungeon_content::rules::{ListAddress, field};
use dungeon_content::{Document, Stored, Subject};
use dungeon_test_games::*;
use serde_json::{Value, json};

#[test]
fn a_rename_reaches_every_kind_of_reference_and_nothing_else() {
    let actions = |cook: &str, jam: &str, map: &str, flag: &str| {
        json!([
            {"Say": format!("Cook has {{amount({jam:?}, {cook:?})}} Jam"), "Speaker": cook, "Note": "Cook"},
            {"Ask": "?", "Choices": [{"Text": "Jam", "If": format!("{flag}  and map == {map:?} and \"Cook\" != \"\""), "Do": [{"Give": jam, "Actor": cook}]}]},
            {"Set": flag}, {"Teleport": {"Map": map, "X": 1, "Y": 1}}, {"Camera": cook}, {"Open": "self"},
        ])
    };
    let mut files = cook(actions("Cook", "Jam", "hall", "fed"), json!([]))
        .files()
        .clone();
    let script = |flag: &str| format!("set {flag} 1 # fed\nexpect {flag}==1");
    files.insert(
        dungeon_content::GamePath::new("playtests/win.play"),
        script("fed").into_bytes().into(),
    );
    let game = Stored::read(files).unwrap();
    let mut document = Document::new(game.content().clone());
    let renames = [
        (
            Subject::Actor(game.content().actor_named("Cook").unwrap()),
            "The \"Chef\"",
        ),
        (Subject::Ability(0), "Jelly"),
        (Subject::Map(name("hall")), "Inn"),
    ];
    for (subject, new) in &renames {
        _ = document
            .edit("", |transaction| transaction.rename(subject, new))
            .unwrap();
    }
    document
        .edit("", |transaction| transaction.rename_flag("FED", "full"))
        .unwrap();
    assert_eq!(
        dumped_actor(document.content(), "The \"Chef\"")["Rules"][0]["Do"],
        actions("The \"Chef\"", "Jelly", "Inn", "full")
    );
    assert_eq!(
        text_of(game.write(document.content()).files(), "playtests/win.play"),
        script("full")
    );
    let [flag] = &document.content().flags()[..] else {
        panic!()
    };
    assert_eq!(
        [&flag.setters[0].place, &flag.readers[0].place],
        ["rule 1, action 3", "rule 1, action 2, choice 1"]
    );
}

#[test]
fn a_mistake_is_a_problem_that_names_its_block() {
    for (action, words) in [
        (
            json!({"Open": "Nobody"}),
            "error: Cook: rule 1, action 1: Open names \"Nobody\", and there is no such actor",
        ),
        (
            json!({"If": "1", "Else": [{"Set": "a", "To": "has(\"Gem\")"}]}),
            "rule 1, action 1, else action 1: To names \"Gem\"",
        ),
        (
            json!({"If": "1 +"}),
            "If: a value is missing before the end",
        ),
        (
            json!({"Dance": 1}),
            "\"Dance\" is not an action; use Say, Ask",
        ),
        (
            json!({"Take": "Jam", "Give": "Jar"}),
            "Give and Take are two actions",
        ),
        (json!({"Give": ""}), "Give: it is not filled in"),
        (json!({"Set": "ess"}), "\"ess\" cannot name a flag"),
        (json!({"Wait": -1}), "-1 is not from 0"),
        (json!({"Spawn": "Cook"}), "there is no such Granter or Type"),
        (
            json!({"Camera": {"Map": "hall", "X": 50, "Y": 1}}),
            "Camera is at 50, 1, outside hall",
        ),
        (
            json!({"Give": "Jam", "Amont": 2}),
            "warning: Cook: rule 1, action 1: Give takes no \"Amont\"",
        ),
        (
            json!({"Say": "{fedd}"}),
            "warning: Cook: rule 1, action 1 reads the flag fedd, which no rule sets",
        ),
        (json!(7), "7 is not in { }"),
    ] {
        let problems = problems(&cook(json!([action]), json!([])));
        assert!(
            problems.len() == 1
                && problems[0].starts_with("actor.json:1")
                && problems[0].contains(words),
            "{problems:?}"
        );
    }
    let hidden = story(
        json!({}),
        json!([]),
        json!({"Rules": [{"When": "step"}, {"When": "step", "If": "x"}, {"When": "whenever"}]}),
    );
    let problems = problems(&hidden).join("\n");
    assert!(
        problems.contains("rule 2 never runs")
            && problems.contains("rule 3: When: \"whenever\" is not one of"),
        "{problems}"
    );
}

#[test]
fn a_block_is_moved_between_lists_but_never_into_itself_and_the_games_rules_are_saved_as_a_list() {
    let [first, second] = [json!({"Set": "a", "Mine": 1}), json!({"If": "a"})];
    let game = story(
        json!({}),
        json!([]),
        json!({"rules": [{"When": "start", "do": [first, second]}]}),
    );
    let mut document = Document::new(game.content().clone());
    let subject = Subject::Conditions("Rules".to_owned());
    let actions = ListAddress::default().at(0).inside(&field::DO);
    let inner = actions.at(1).inside(&field::ELSE).at(0);
    assert!(
        document
            .edit("", |transaction| transaction.move_block(
                &subject,
                &actions.at(1),
                &inner
            ))
            .is_err()
    );
    document
        .edit("", |transaction| {
            transaction.move_block(&subject, &actions.at(0), &inner)
        })
        .unwrap();
    let saved: Value = serde_json::from_str(&text_of(
        game.write(document.content()).files(),
        "conditions.json",
    ))
    .unwrap();
    assert_eq!(
        saved,
        json!({"Rules": [{"When": "start", "do": [{"If": "a", "Else": [first]}]}]})
    );
}

#[test]
fn completion_offers_what_fits_at_the_cursor() {
    let game = cook(json!([{"Set": "happy"}]), json!([]));
    for (typed, first) in [
        ("not ha|", Some("not happy")),
        ("has(|", Some("has(\"Jam\"")),
        ("has(\"be|\") and x", Some("has(\"Berry\") and x")),
        ("amount(\"Jam\", \"é|", None),
        ("amount(\"Jam\", \"c|", Some("amount(\"Jam\", \"Cook\"")),
        ("map == |", Some("map == \"hall\"")),
        ("1 + |", None),
    ] {
        let mut text = typed.replace('|', "");
        let offered = complete(game.content(), &text, typed.find('|').unwrap())
            .into_iter()
            .next();
        assert_eq!(
            offered
                .map(|found| {
                    text.replace_range(found.span, &found.text);
                    text
                })
                .as_deref(),
            first,
            "{typed}"
        );
    }
}

#[test]
fn cells_in_rules_follow_a_resized_map() {
    let game = cook(
        json!([{"Teleport": {"Map": "hall", "X": 6, "Y": 2}}, {"Camera": {"X": 3, "Y": 1}}]),
        json!([]),
    );
    let mut document = dungeon_content::Document::new(game.content().clone());
    let larger = dungeon_content::Area::between(at(-2, -1), at(8, 4));
    document
        .edit("Resize", |transaction| {
            transaction.resize_map(&name("hall"), larger)
        })
        .unwrap();
    assert_eq!(
        dumped_actor(document.content(), "Cook")["Rules"][0]["Do"],
        json!([{"Teleport": {"Map": "hall", "X": 8, "Y": 3}}, {"Camera": {"X": 5, "Y": 2}}])
    );
}

#[test]
fn self_in_a_rule_of_the_map_is_a_problem() {
    let game = story(
        json!({}),
        json!([]),
        json!({"Rules": [{"When": "start", "Do": [{"Bubble": "Hello"}]}]}),
    );
    assert!(
        problems(&game)
            .concat()
            .contains("rule 1, action 1: Actor means self")
    );
}
