//! Own values, growth and the blocks of format 2: raising, checks, renames, diffs and merges.

use dungeon_content::merge::{Choices, Merge};
use dungeon_content::rules::ListAddress;
use dungeon_content::*;
use dungeon_test_games::*;
use serde_json::{Value as Json, json};

fn sketch(cast: Json, is_format_2: bool) -> Sketch {
    let mut sketch = Sketch::drawn(&["Hab"], cast);
    sketch.is_format_2 = is_format_2;
    sketch
}

fn doing(actions: Json) -> Json {
    json!([{"When": "interact", "Do": actions}])
}

fn actor(content: &Content, name: &str) -> Subject {
    Subject::Actor(content.actor_named(name).unwrap())
}

#[test]
fn a_new_block_raises_the_game_and_what_was_the_designers_own_stays_so() {
    let mut old = sketch(
        json!({"a": {"Level": "high", "Rules": doing(json!([{"Set": "self.met"}]))}}),
        false,
    );
    old.abilities += "Wand,item,,\n";
    old.abilities = old
        .abilities
        .replace("Opens\n", "Opens,Battle Stats\n")
        .replace("Wand,item,,", "Wand,item,,,mp:lots");
    let old = old.game();
    assert!(
        problems(&old)
            .iter()
            .all(|problem| problem.contains("format 2")),
        "{:?}",
        problems(&old)
    );
    let new = edited(&old, |game| {
        let rule = json!({"When": "start", "Do": [{"Roll": "die", "To": 6}]});
        game.insert_block(
            &actor(old.content(), "b2"),
            &ListAddress::default().at(0),
            rule,
        )
    });
    let own = dumped_actor(new.content(), "a1");
    assert_eq!(
        (new.content().format(), &own["Custom Level"]),
        (Format::Two, &json!("high"))
    );
    assert_eq!(own["Rules"], doing(json!([{"Set": "self__met"}])));
    assert!(text_of(new.files(), "abilities.csv").contains("custom-mp:lots"));
    assert_eq!(problems(&new), [""; 0]);
}

#[test]
fn each_mistake_with_the_new_blocks_and_properties_is_named() {
    let cases = [
        (
            json!({"Rules": doing(json!([{"Call": "Nap"}]))}),
            "no call rule with the Name \"Nap\"",
        ),
        (
            json!({"Rules": doing(json!([{"Use": "Gem"}]))}),
            "Use belongs in a turn rule",
        ),
        (
            json!({"Rules": doing(json!([{"Set Tile": "wall", "Layer": "sky"}]))}),
            "no layer \"sky\"",
        ),
        (
            json!({"Rules": doing(json!([{"Say": "{self.Txet}"}]))}),
            "self.Txet, which no actor has",
        ),
        (
            json!({"Rules": doing(json!([{"Set": "self.Blocking"}]))}),
            "can only be read",
        ),
        (
            json!({"Item": "Jem", "Rules": doing(json!([{"Give": "{self.Item}"}]))}),
            "Jem",
        ),
        (json!({"Growth": {"Luck": 1}}), "Luck is not one of HP"),
        (json!({"Drops": {"Gem": 101}}), "not a chance"),
        (json!({"Learns": {"Fly": 2}}), "Fly"),
        (json!({"Weak": "fire, ice"}), "no ability has that element"),
    ];
    for (own, words) in cases {
        let found = problems(&sketch(json!({"a": own}), true).game());
        assert!(
            found.iter().any(|problem| problem.contains(words)),
            "{words}: {found:?}"
        );
    }
    let mut circle = sketch(json!({}), true);
    circle.conditions =
        json!({"Rules": [{"When": "call", "Name": "Echo", "Do": [{"Call": "echo"}]}]});
    assert!(problems(&circle.game())[0].contains("calls itself for ever"));
}

fn giver() -> Stored {
    let actions = json!([{"Give": "{self.Item}"}, {"If": "b2.Mood", "Do": [{"Set Tile": "wall", "Layer": "ground"}]}]);
    let own = json!({"Item": "Gem", "Motto": "Gem", "Drops": {"Gem": 5}, "Growth": {"HP": 1}, "Rules": doing(actions)});
    sketch(json!({"a": own, "b": {"Mood": 1}}), true).game()
}

#[test]
fn renames_follow_own_values_tables_and_layers() {
    let game = giver();
    let renamed = edited(&game, |edit| {
        edit.rename(&Subject::Ability(2), "Ruby")?;
        edit.rename(&actor(game.content(), "b2"), "Old Guard")?;
        edit.rename(&Subject::Layer(name("hall"), 0), "floor")
            .map(drop)
    });
    let own = dumped_actor(renamed.content(), "a1");
    assert_eq!(
        [&own["Item"], &own["Motto"], &own["Drops"]],
        [&json!("Ruby"), &json!("Gem"), &json!({"Ruby": 5})]
    );
    assert_eq!(
        own["Rules"][0]["Do"][1],
        json!({"If": "Old_Guard.Mood", "Do": [{"Set Tile": "wall", "Layer": "floor"}]})
    );
    assert_eq!(problems(&renamed), [""; 0]);
}

#[test]
fn a_diff_shows_the_new_values_and_a_merge_follows_a_rename_into_them() {
    let base = giver();
    let mine = edited(&base, |edit| {
        edit.rename(&Subject::Ability(2), "Ruby").map(drop)
    });
    let theirs = edited(&base, |edit| {
        let growth = Some(Value::Raw(json!({"HP": 3})));
        edit.set_property(&actor(base.content(), "a1"), "Growth", growth)?;
        edit.set_property(
            &actor(base.content(), "b2"),
            "Learns",
            Some(Value::Raw(json!({"Gem": 2}))),
        )
    });
    let changed = &diff::between(&base, &theirs)[0].properties[0];
    assert!(
        changed.texts()[1].as_ref().unwrap().contains('3'),
        "{changed:?}"
    );
    let merge = Merge::of(&base, &mine, &theirs, &Choices::default()).unwrap();
    assert_eq!(
        dumped_actor(merge.game.content(), "b2")["Learns"],
        json!({"Ruby": 2})
    );
    assert_eq!(
        dumped_actor(merge.game.content(), "a1")["Growth"],
        json!({"HP": 3})
    );
    assert_eq!(problems(&merge.game), [""; 0]);
}

#[test]
fn ending_a_quest_that_nothing_begins_is_a_warning() {
    let warnings = |ended: &str| {
        let rules = doing(
            json!([{"Objective": "Look", "Quest": "Lost feather"}, {"Objective": "", "Quest": ended}]),
        );
        problems(&sketch(json!({"a": {"Rules": rules}}), true).game())
    };
    assert_eq!(warnings("lost feather"), [""; 0]);
    assert!(
        warnings("Lost fether")[0]
            .contains("ends the quest \"Lost fether\", which no Objective begins")
    );
}
