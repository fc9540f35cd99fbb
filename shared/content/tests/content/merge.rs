//! Merging two people's changes to one game.

use std::collections::BTreeMap;

use dungeon_content::diff::{self, Topic};
use dungeon_content::merge::{Choice, Choices, Merge};
use dungeon_content::*;
use dungeon_test_games::*;
use proptest::prelude::*;
use serde_json::json;

use crate::editing::{EDIT_KINDS, any_edit};

const ACTORS: [&str; 4] = ["Hero", "Dropped Key", "Old Chest", "Sign"];
const ABILITIES: [&str; 3] = ["Slash", "Potion", "Iron Key"];
const TILES: [&str; 4] = ["key", "door", "chest", "hero"];

/// `two_rooms`, with a sign that has three rules.
fn base() -> Stored {
    let mut actors: Vec<serde_json::Value> =
        serde_json::from_str(&text_of(two_rooms().files(), "actor.json")).unwrap();
    let rules = [("interact", "one"), ("interact", "two"), ("step", "three")]
        .map(|(when, text)| json!({"When": when, "Do": [{"Say": text}, {"Set": "was_read"}]}));
    actors.push(json!({"Unique Name": "Sign", "Map": "hall", "X": 6, "Y": 1, "Rules": rules}));
    two_rooms_with(&[("actor.json", json!(actors).to_string())])
}

fn merged(mine: &Stored, theirs: &Stored, choice: Option<Choice>) -> Merge {
    Merge::of(&base(), mine, theirs, &Choices::preferring(choice)).unwrap()
}

fn actor(transaction: &Transaction<'_>, name: &str) -> Subject {
    Subject::Actor(transaction.content().actor_named(name).unwrap())
}

fn errors(game: &Stored) -> Vec<String> {
    let problems = game.problems(game.content()).into_iter();
    problems
        .filter(Problem::is_error)
        .map(|problem| problem.to_string())
        .collect()
}

/// One thing that an edit gives a value, by the names and coordinates of the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Cell(i32, i32),
    Pixel(usize, i32),
    Property(usize, &'static str),
    Place(usize),
    Column(usize, &'static str),
    Token(usize, &'static str),
    Line(usize),
    /// The value names an ability, which the other side may rename.
    Gift(usize),
    Condition,
    Name(&'static str),
    /// Columns that are added at the left of the map.
    Margin,
}

fn any_thing() -> impl Strategy<Value = Thing> {
    let names = [
        &ACTORS[..],
        &ABILITIES,
        &TILES[..2],
        &["hall", "ground", "was_read"],
    ]
    .concat();
    prop_oneof![
        3 => (1..8, 1..4).prop_map(|(x, y)| Thing::Cell(x, y)),
        1 => (0..4_usize, 0..2).prop_map(|(tile, x)| Thing::Pixel(tile, x)),
        2 => (0..4_usize, prop::sample::select(vec!["Sight", "ZIndex"])).prop_map(|(actor, name)| Thing::Property(actor, name)),
        1 => (0..4_usize).prop_map(Thing::Place),
        1 => (0..3_usize).prop_map(|row| Thing::Column(row, "Cooldown")),
        1 => (0..3_usize, prop::sample::select(vec!["attack", "speed"])).prop_map(|(row, key)| Thing::Token(row, key)),
        2 => (0..3_usize).prop_map(Thing::Line),
        1 => (0..3_usize).prop_map(Thing::Gift),
        1 => Just(Thing::Condition),
        3 => prop::sample::select(names).prop_map(Thing::Name),
        1 => Just(Thing::Margin),
    ]
}

/// Makes the edits as a designer would, one after another. No value is the one that the base has.
fn with_edits(edits: &BTreeMap<Thing, usize>) -> Stored {
    // Renames and the margin come last in the order of things, so the other edits can go by the base.
    edited(&base(), |transaction| {
        let mut hall = name("hall");
        for (&thing, &value) in edits {
            let number = 20 + value as i32;
            let mut set_rule = |rule: usize, action: serde_json::Value, index: usize| {
                let sign = actor(transaction, "Sign");
                let mut rules = transaction
                    .content()
                    .properties(&sign)
                    .unwrap()
                    .value("Rules")
                    .unwrap()
                    .to_json();
                let actions = rules[rule]["Do"].as_array_mut().unwrap();
                actions.resize(actions.len().max(index + 1), json!(null));
                actions[index] = action;
                transaction.set_property(&sign, "Rules", Some(Value::Raw(rules)))
            };
            match thing {
                Thing::Line(rule) => {
                    set_rule(rule, json!({"Say": format!("{rule}: {number}")}), 0)?
                }
                Thing::Gift(rule) => set_rule(
                    rule,
                    json!({"Give": ABILITIES[value % 3], "Amount": number}),
                    2,
                )?,
                Thing::Cell(x, y) => transaction.paint(
                    "hall",
                    0,
                    Some((TILES[value], Flips::default())),
                    [at(x, y)],
                )?,
                Thing::Pixel(tile, x) => transaction.change_image(TILES[tile], |image| {
                    image.set(at(x, 0), Color([1, 2, value as u8, 255]))
                })?,
                Thing::Property(index, property) => transaction.set_property(
                    &actor(transaction, ACTORS[index]),
                    property,
                    Some(Value::Integer(number)),
                )?,
                Thing::Place(index) => {
                    transaction.change_properties(&actor(transaction, ACTORS[index]), |own| {
                        own.set_place("hall", at(2 + 3 * (value as i32 % 2), 1 + value as i32 / 2))
                    })?
                }
                Thing::Column(row, _) => transaction.change_ability(row, |ability| {
                    Ok(ability.set_cell(Column::Cooldown, &number.to_string())?)
                })?,
                Thing::Token(row, key) => transaction.change_ability(row, |ability| {
                    ability.set_stat(key, Some(&number.to_string()));
                    Ok(())
                })?,
                Thing::Condition => transaction.set_property(
                    &Subject::Conditions("Movement".into()),
                    "Step Ticks",
                    Some(Value::Integer(number)),
                )?,
                Thing::Name("was_read") => {
                    transaction.rename_flag("was_read", &format!("seen_{value}"))?
                }
                Thing::Name(old) => {
                    let new = format!("{old} {number}");
                    let subject = match ABILITIES.iter().position(|name| *name == old) {
                        Some(row) => Subject::Ability(row),
                        None if ACTORS.contains(&old) => actor(transaction, old),
                        None if old == "hall" => {
                            Subject::Map(std::mem::replace(&mut hall, name(&new)))
                        }
                        None if old == "ground" => Subject::Layer(hall.clone(), 0),
                        None => Subject::Tile(name(old)),
                    };
                    transaction.rename(&subject, &new)?;
                }
                Thing::Margin => {
                    transaction.resize_map(&hall, Area::new(at(-2, 0), Size::new(11, 5)))?
                }
            }
        }
        Ok(())
    })
}

/// What differs, apart from the order of a legend or of an ability's tokens.
fn differences(a: &Stored, b: &Stored) -> Vec<diff::Difference> {
    let tokens = |value: &Option<serde_json::Value>| {
        let text = value
            .as_ref()
            .and_then(|value| value.as_str())
            .unwrap_or_default();
        text.split(' ')
            .map(str::to_owned)
            .collect::<std::collections::BTreeSet<_>>()
    };
    let mut found = diff::between(a, b);
    found.retain(|found| {
        let is_reordered = matches!(&found.properties[..], [only] if only.name == "Battle Stats" && tokens(&only.before) == tokens(&only.after));
        found.topic != Topic::File && !is_reordered
    });
    found
}

fn any_edits() -> impl Strategy<Value = BTreeMap<Thing, usize>> {
    prop::collection::btree_map(any_thing(), 0..4_usize, 0..9)
}

#[test]
fn edits_of_different_things_merge_to_both_in_either_order() {
    let check = |(mine, mut theirs): (BTreeMap<_, _>, BTreeMap<_, _>)| {
        theirs.retain(|thing, _| !mine.contains_key(thing));
        let both = with_edits(
            &mine
                .iter()
                .chain(&theirs)
                .map(|(thing, value)| (*thing, *value))
                .collect(),
        );
        let (mine, theirs) = (with_edits(&mine), with_edits(&theirs));
        for merge in [merged(&mine, &theirs, None), merged(&theirs, &mine, None)] {
            prop_assert_eq!(merge.conflicts, []);
            prop_assert_eq!(differences(&both, &merge.game), []);
        }
        Ok(())
    };
    property_runner(200)
        .run(&(any_edits(), any_edits()), check)
        .unwrap();
}

#[test]
fn whatever_both_sides_changed_is_a_conflict_and_the_chosen_side_has_it() {
    let check = |(mine, mut theirs): (BTreeMap<Thing, usize>, BTreeMap<_, _>)| {
        // Two blocks that are added are both kept, so they are no clash.
        theirs.retain(|thing, _| !(matches!(thing, Thing::Gift(_)) && mine.contains_key(thing)));
        let clashes = mine.iter().any(|(thing, value)| {
            *thing != Thing::Margin && theirs.get(thing).is_some_and(|other| other != value)
        });
        let games = [&mine, &theirs].map(with_edits);
        prop_assert_eq!(
            merged(&games[0], &games[1], None).undecided().count() > 0,
            clashes
        );
        for (choice, loser, winner) in [
            (Choice::Mine, &theirs, &mine),
            (Choice::Theirs, &mine, &theirs),
        ] {
            let expected = with_edits(
                &loser
                    .iter()
                    .chain(winner)
                    .map(|(thing, value)| (*thing, *value))
                    .collect(),
            );
            let merge = merged(&games[0], &games[1], Some(choice));
            prop_assert_eq!(differences(&expected, &merge.game), []);
        }
        Ok(())
    };
    property_runner(200)
        .run(&(any_edits(), any_edits()), check)
        .unwrap();
}

#[test]
fn any_two_runs_of_edits_merge_to_a_game_that_opens_and_each_choice_is_heeded() {
    let texts = prop::sample::select(vec![
        "Crypt", "HALL", "wall", "Solid", "Potion", "é", "key", "Hero",
    ]);
    let edits = || {
        prop::collection::vec(
            (0..EDIT_KINDS, 0..200_usize, 0..200_usize, texts.clone()),
            1..12,
        )
    };
    let check = |runs: (Vec<_>, Vec<_>)| {
        let [mine, theirs] = [runs.0, runs.1].map(|edits| {
            let mut document = Document::new(base().content().clone());
            for (kind, a, b, text) in edits {
                let _ = document.edit("", |transaction| any_edit(transaction, kind, a, b, text));
            }
            Stored::read(base().write(document.content()).files().clone()).unwrap()
        });
        let first_undecided = |merge: &Merge| Some(merge.undecided().next()?.id.clone());
        let mut choices = Choices::default();
        let mut merge = merged(&mine, &theirs, None);
        prop_assert_eq!(
            merge.conflicts.is_empty(),
            merged(&theirs, &mine, None).conflicts.is_empty()
        );
        while let Some(id) = first_undecided(&merge) {
            let choice = [Choice::Mine, Choice::Theirs][choices.each.len() % 2];
            prop_assert!(choices.each.insert(id, choice).is_none());
            merge = Merge::of(&base(), &mine, &theirs, &choices).unwrap();
        }
        prop_assert!(
            merge
                .game
                .content()
                .kept_files()
                .all(|(_, kept)| kept.problem.is_none())
        );
        Ok(())
    };
    property_runner(200)
        .run(&(edits(), edits()), check)
        .unwrap();
}

#[test]
fn removing_what_the_other_side_changed_or_began_to_use_is_a_conflict() {
    type Change = fn(&mut Transaction<'_>) -> Result<(), EditError>;
    let cases: [(Change, Change, &str); 6] = [
        (
            |game| game.remove(&Subject::Tile(name("chest"))),
            |game| game.paint("hall", 0, Some(("chest", Flips::default())), [at(2, 2)]),
            "image chest: removed, against kept, and now used by the map hall",
        ),
        (
            |game| game.remove(&actor(game, "Sign")),
            |game| game.set_property(&actor(game, "Sign"), "Sight", Some(Value::Integer(2))),
            "actor Sign: removed, against kept, and changed",
        ),
        (
            |game| game.remove(&actor(game, "Sign")),
            |game| game.rename(&actor(game, "Sign"), "Post").map(drop),
            "actor Post: removed, against kept, and changed",
        ),
        (
            |game| game.remove(&Subject::Tile(name("chest"))),
            |game| game.rename(&Subject::Tile(name("chest")), "box").map(drop),
            "image chest: removed, against renamed box",
        ),
        (
            |game| game.remove(&Subject::Map(name("hall"))),
            |game| game.paint("hall", 0, None, [at(2, 2)]),
            "map hall: removed, against kept, and changed",
        ),
        (
            |game| game.resize_map(&name("hall"), Size::new(9, 4).area()),
            |game| game.paint("hall", 0, Some(("door", Flips::default())), [at(2, 4)]),
            "map hall, size: cut to 9×4, against changed in the part that is cut off",
        ),
    ];
    for (removal, change, expected) in cases {
        let (mine, theirs) = (edited(&base(), removal), edited(&base(), change));
        let conflicts = merged(&mine, &theirs, None).conflicts;
        assert_eq!(
            conflicts
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>(),
            [expected]
        );
        let kept = merged(&mine, &theirs, Some(Choice::Theirs)).game;
        assert!(
            differences(&theirs, &kept)
                .iter()
                .all(|found| found.topic == Topic::Actor && found.change == diff::Change::Changed),
            "{expected}"
        );
    }
}

#[test]
fn two_new_actors_or_playtests_of_one_name_are_both_kept() {
    let [mine, theirs] = [2, 5].map(|x| {
        edited(&base(), |game| {
            let mut own = Properties::new(property::actor::ALL);
            own.set("Unique Name", Value::Text("Rat".into()));
            own.set_place("hall", at(x, 2));
            game.add_actor(own)?;
            game.write_script(
                "playtests",
                &name("run 1"),
                &format!("walk-to \"Rat\"\nexpect x == {x}"),
            )
        })
    });
    let merge = merged(&mine, &theirs, None);
    assert_eq!(merge.conflicts, []);
    assert_eq!(
        ["Rat", "Rat 2"].map(|rat| dumped_actor(merge.game.content(), rat)["X"].clone()),
        [5, 2]
    );
    assert!(text_of(merge.game.files(), "playtests/run 2.play").starts_with("walk-to \"Rat 2\""));
    assert_eq!(merge.notes.len(), 2);
}

#[test]
fn files_edited_by_hand_merge_and_keep_their_comments() {
    let replaced = |changes: &[(&str, &str, &str)]| {
        let mut files = base().files().clone();
        for (path, from, to) in changes {
            files.insert(
                GamePath::new(path),
                text_of(&files, path).replace(from, to).into_bytes().into(),
            );
        }
        Stored::read(files).unwrap()
    };
    let mine = replaced(&[
        ("actor.json", "\"Solid\"", "\"Firm\""),
        ("tiles.json", "\"Solid\"", "\"Firm\""),
        ("game.json", "\"Format\"", "/* mine */ \"Format\""),
    ]);
    let theirs = replaced(&[(
        "actor.json",
        "\"Sign\"",
        "\"Sign\", \"Receiver\": \"Solid\"",
    )]);
    let merge = merged(&mine, &theirs, None);
    assert_eq!((merge.conflicts, errors(&merge.game)), (vec![], vec![]));
    assert_eq!(dumped_actor(merge.game.content(), "Sign")["Blocking"], true);
    assert!(text_of(merge.game.files(), "game.json").contains("/* mine */"));

    let broken = replaced(&[("tiles.json", "{", "{{")]);
    let refusal = Merge::of(&base(), &mine, &broken, &Choices::default()).unwrap_err();
    assert!(
        refusal
            .to_string()
            .starts_with("tiles.json:1 cannot be read"),
        "{refusal}"
    );
}

/// `two_rooms` with a sign that has these rules.
fn with_rules(rules: &serde_json::Value) -> Stored {
    edited(&base(), |game| {
        game.set_property(
            &actor(game, "Sign"),
            "Rules",
            Some(Value::Raw(rules.clone())),
        )
    })
}

#[test]
fn an_edit_of_a_rule_never_lands_on_another_and_no_added_block_is_lost() {
    let merge_of = |sides: [serde_json::Value; 3]| {
        let [base, mine, theirs] = sides.each_ref().map(with_rules);
        Merge::of(&base, &mine, &theirs, &Choices::default()).unwrap()
    };
    let rule = |blocks| json!({"When": "interact", "Do": blocks});
    let old = json!([rule(json!([{"Say": "Hi"}]))]);
    let special = json!({"When": "interact", "If": "met", "Do": [{"Say": "You again"}]});
    let split = json!([special, rule(json!([{"Say": "Hello"}, {"Set": "met"}]))]);
    let generous = json!([rule(json!([{"Say": "Hi"}, {"Give": "Potion"}]))]);
    assert_eq!(merge_of([old.clone(), split, generous]).conflicts.len(), 1);

    let timer = json!([{"When": "timer", "Do": [{"Set": "late"}]}]);
    let guarded = json!([{"When": "interact", "If": "met", "Do": [{"Say": "Hi"}]}]);
    assert_eq!(merge_of([old, timer, guarded]).conflicts.len(), 1);

    let lines = |text: &str| {
        let block = |letter: char| {
            if letter == '.' {
                json!({"Wait": 1})
            } else {
                json!({"Say": letter})
            }
        };
        json!([rule(text.chars().map(block).collect())])
    };
    let merge = merge_of(["abc", "a.bc", "abc."].map(lines));
    assert_eq!(differences(&with_rules(&lines("a.bc.")), &merge.game), []);
}

#[test]
fn a_rename_is_followed_where_its_old_name_is_used_again() {
    let paint = |map: &'static str| {
        move |game: &mut Transaction<'_>| {
            game.paint(map, 0, Some(("door", Flips::default())), [at(2, 2)])
        }
    };
    let theirs = edited(&base(), |game| {
        game.rename(&Subject::Map(name("hall")), "cellar")?;
        game.add_map(&name("hall"), Size::new(9, 5))
    });
    let merge = merged(&edited(&base(), paint("hall")), &theirs, None);
    assert_eq!(merge.conflicts, []);
    assert_eq!(
        differences(&edited(&theirs, paint("cellar")), &merge.game),
        []
    );
}

#[test]
fn new_things_of_one_name_dropped_columns_and_cut_off_landings_are_conflicts() {
    let conflicts = |file: &str, sides: [&str; 3]| {
        let [base, mine, theirs] = sides.map(|text| two_rooms_with(&[(file, text.to_owned())]));
        let merge = Merge::of(&base, &mine, &theirs, &Choices::default()).unwrap();
        merge
            .conflicts
            .iter()
            .map(|conflict| conflict.title())
            .collect::<Vec<_>>()
    };
    let spark = [
        "Name,Battle Stats\n",
        "Name,Battle Stats\nSpark,damage:3",
        "Name,Battle Stats\nSpark,heal:5",
    ];
    assert_eq!(conflicts("abilities.csv", spark), ["ability Spark"]);
    let notes = [
        "Name,Notes\nSlash,old",
        "Name,Notes\nSlash,new",
        "Name,Remarks\nSlash,old",
    ];
    assert_eq!(conflicts("abilities.csv", notes), ["ability Slash, Notes"]);
    let rats = [
        "[]",
        r#"[{"Unique Name": "Rat", "Goal": true}]"#,
        r#"[{"Unique Name": "Rat", "Hostile": true}]"#,
    ];
    assert_eq!(conflicts("actor.json", rats), ["actor Rat"]);

    let portal = Value::Portal(Portal::new("hall", at(2, 4)));
    let mine = edited(&base(), |game| {
        game.set_property(&actor(game, "Sign"), "Portal", Some(portal))
    });
    let theirs = edited(&base(), |game| {
        game.resize_map(&name("hall"), Size::new(9, 4).area())
    });
    assert_eq!(
        merged(&mine, &theirs, None).conflicts[0].title(),
        "map hall, size"
    );
}
