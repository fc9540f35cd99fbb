//! Rewind, live edits and recording.

use dungeon_content::property::actor;
use dungeon_content::{
    Content, Direction, Document, EditError, Stored, Subject, Transaction, Value,
};
use dungeon_sim::{Action, Game, Input, Script, Setup, Timeline, trace_playtests};
use dungeon_test_games::*;
use serde_json::json;

fn edited(
    content: &Content,
    change: impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError>,
) -> Content {
    let mut document = Document::new(content.clone());
    document.edit("Edit", change).unwrap();
    document.content().clone()
}

fn with_property(content: &Content, name: &str, property: &str, value: Value) -> Content {
    let (key, _) = content
        .actors()
        .find(|(_, own)| own.unique_name() == name)
        .unwrap();
    edited(content, |transaction| {
        transaction.set_property(&Subject::Actor(key), property, Some(value))
    })
}

/// What a restless player might do on one tick.
fn fidget(dice: &mut Dice, game: &Game) -> Vec<Input> {
    let action = dice.one_of(&Action::ALL);
    let near = game.position() + at(dice.below(13) as i32 - 6, dice.below(13) as i32 - 6);
    match dice.below(40) {
        0 | 1 => vec![Input::Press(action)],
        2..=5 => vec![Input::Release(action)],
        6 => vec![Input::Visit(near)],
        7 => vec![Input::Choose(dice.below(3))],
        8 => vec![Input::Press(action), Input::Release(action)],
        _ => Vec::new(),
    }
}

fn samples() -> [Stored; 2] {
    ["catacombs", "moonfall-cove"].map(sample_game)
}

fn walk(timeline: &mut Timeline, way: Direction, steps: usize) {
    for _ in 0..steps {
        timeline.tick(&[
            Input::Press(Action::Move(way)),
            Input::Release(Action::Move(way)),
        ]);
        while timeline.game().is_busy() {
            timeline.tick(&[]);
        }
    }
}

#[test]
fn rewinding_to_any_tick_gives_that_ticks_hash() {
    for game in samples() {
        let mut timeline = Timeline::new(Game::new(game.content(), 3).unwrap());
        let mut dice = Dice::new(1);
        let mut hashes = vec![timeline.game().hash()];
        for tick in 0..1500 {
            if tick % 500 == 250 {
                timeline
                    .edit(&with_property(
                        game.content(),
                        timeline.game().view(timeline.game().leader()).name,
                        actor::ESS.name,
                        Value::Amount(dungeon_content::Amount::whole(tick)),
                    ))
                    .unwrap();
                timeline.set_flag("by_hand", "by_hand + 1").unwrap();
            }
            timeline.tick(&fidget(&mut dice, timeline.game()));
            hashes.push(timeline.game().hash());
        }
        let mut moments: Vec<_> = (0..hashes.len()).collect();
        while let Some(moment) = dice.take(&mut moments) {
            timeline.seek(moment as u64);
            assert_eq!(timeline.game().hash(), hashes[moment], "at {moment}");
        }
    }
}

#[test]
fn half_an_hour_stays_in_reach_with_a_bounded_number_of_snapshots() {
    let mut timeline = Timeline::new(Game::new(two_rooms().content(), 0).unwrap());
    let minute = 3600;
    for tick in 0..130 * minute {
        timeline.tick(&[]);
        assert!(
            timeline.snapshot_count() <= 1025
                && *timeline.span().start() <= (tick as u64).saturating_sub(30 * minute as u64)
        );
    }
    assert!(*timeline.span().start() > 0 && timeline.record("", two_rooms().content()).is_err());
}

#[test]
fn an_edit_resets_only_the_live_value_of_its_property() {
    let game = two_rooms();
    let mut timeline = Timeline::new(Game::new(game.content(), 0).unwrap());
    walk(&mut timeline, Direction::Down, 2);
    let before = timeline.game().report();
    let richer = with_property(
        game.content(),
        "Hero",
        actor::ESS.name,
        Value::Amount(dungeon_content::Amount::whole(77)),
    );
    timeline.edit(&richer).unwrap();
    let mut expected = before["actors"].clone();
    expected["Hero"]["Ess"] = json!(77);
    assert_eq!(
        (
            &timeline.game().report()["actors"],
            &timeline.game().report()["tick"]
        ),
        (&expected, &before["tick"])
    );

    let moved = with_property(&richer, "Hero", actor::X.name, Value::Integer(2));
    timeline.edit(&moved).unwrap();
    assert_eq!(
        (
            timeline.game().position(),
            timeline.game().party_slots().count()
        ),
        (
            at(2, 1),
            before["actors"]["Hero"]["Inventory"]
                .as_array()
                .unwrap()
                .len()
        )
    );
    let (key, _) = moved
        .actors()
        .find(|(_, own)| own.unique_name() == "Hero")
        .unwrap();
    let hash = timeline.game().hash();
    assert!(
        timeline
            .edit(&edited(&moved, |transaction| transaction
                .remove(&Subject::Actor(key))))
            .is_err()
            && timeline.game().hash() == hash
    );
}

#[test]
fn an_edit_that_changes_nothing_leaves_any_moment_as_it_is() {
    for game in samples() {
        let (mut edited, mut dice) = (Game::new(game.content(), 5).unwrap(), Dice::new(2));
        let mut untouched = edited.clone();
        for tick in 0..3000 {
            if tick % 23 == 0 {
                edited.edit(game.content()).unwrap();
            }
            let inputs = fidget(&mut dice, &untouched);
            assert_eq!(edited.tick(&inputs), untouched.tick(&inputs), "at {tick}");
        }
        assert_eq!(edited.hash(), untouched.hash());
    }
}

#[test]
fn the_past_can_be_taken_over_or_replayed_on_an_edited_level() {
    let game = Sketch::drawn(&["H...s", "....."], json!({"s": {"Blocking": true}})).game();
    let mut timeline = Timeline::new(Game::new(game.content(), 0).unwrap());
    walk(&mut timeline, Direction::Right, 3);
    let (end, mut taken) = (timeline.moment(), timeline.clone());
    timeline.seek(0);
    timeline
        .edit(&with_property(
            game.content(),
            "s4",
            actor::X.name,
            Value::Integer(2),
        ))
        .unwrap();
    timeline.seek(end);
    assert_eq!(timeline.game().position(), at(1, 0));

    taken.seek(end / 3);
    taken.take_over();
    walk(&mut taken, Direction::Down, 1);
    assert!(taken.game().position() == at(1, 1) && *taken.span().end() < end);
}

#[test]
fn any_run_is_recorded_as_a_script_that_passes() {
    for (game, seed) in samples()
        .iter()
        .flat_map(|game| (0..6).map(move |seed| (game, seed)))
    {
        let mut timeline = Timeline::new(Game::new(game.content(), seed).unwrap());
        let mut dice = Dice::new(seed);
        for _ in 0..1500 {
            timeline.tick(&fidget(&mut dice, timeline.game()));
        }
        let script = timeline
            .record("Stuck here.\nmove up", game.content())
            .unwrap();
        let replayed = script
            .parse::<Script>()
            .unwrap()
            .play(game.content())
            .unwrap_or_else(|error| panic!("{error}\n{script}"));
        assert!(
            script.starts_with("# Stuck here.\n# move up\n")
                && replayed.position() == timeline.game().position()
        );
    }
}

#[test]
fn a_plain_run_reads_as_what_the_player_did_and_warms_the_cells_that_it_crossed() {
    let game = Sketch::drawn(&["H.k.G"], json!({})).game();
    let mut setup = Setup::default();
    setup
        .gifts
        .push(("Gem".to_owned(), dungeon_content::Amount::ONE));
    let mut timeline = setup.start(game.content()).unwrap();
    walk(&mut timeline, Direction::Right, 4);
    let script = timeline.record("", game.content()).unwrap();
    let steps: Vec<_> = script
        .lines()
        .filter(|line| !line.contains("map ==") && !line.is_empty())
        .collect();
    assert_eq!(
        steps,
        [
            "give \"Gem\" 1",
            "move right 2",
            "move right 2",
            "# How it ended.",
            "expect won",
            "expect amount(\"Key\") == 1"
        ]
    );
    assert_eq!(script.parse::<Script>().unwrap().setup(), setup);

    let (results, heat) = trace_playtests(&edited(game.content(), |transaction| {
        transaction.write_script("playtests", &name("run"), &script)
    }));
    assert!(
        results[0].outcome.is_ok() && heat.on("HALL").map(|(_, visits)| visits.steps).eq([1; 4])
    );
}

#[test]
fn renames_and_a_resize_keep_the_state_of_play() {
    let rule = json!([{"When": "step", "If": "not fed", "Do": [{"Set": "fed"}, {"Spawn": "Rat", "At": {"X": 4, "Y": 0}}]}]);
    let mut sketch = Sketch::drawn(&["Hs..."], json!({"s": {"Rules": rule}}));
    sketch
        .actors
        .push(json!({"Unique Name": "Rat", "Granter": true}));
    let stored = sketch.game();
    let mut game = play(&stored, "move right 2").unwrap();
    let edited = edited(stored.content(), |transaction| {
        transaction.rename(
            &Subject::Actor(stored.content().actor_named("Rat").unwrap()),
            "Mouse",
        )?;
        transaction.rename_flag("fed", "full")?;
        transaction.resize_map(
            &name("hall"),
            dungeon_content::Area::between(at(-3, 0), at(4, 0)),
        )
    });
    game.edit(&edited).unwrap();
    let spawned = game
        .find_actor("Mouse~1")
        .map(|mouse| game.view(mouse).area.origin);
    assert_eq!(
        (game.position(), game.evaluate("full").unwrap(), spawned),
        (at(5, 0), true.into(), Some(at(7, 0)))
    );
}

/// A run on a game with blocks of format 2, by the keys that change most.
fn restless_run(seed: u64) -> (Stored, Timeline, Vec<dungeon_sim::Game>) {
    let game = tiny_game(seed, dungeon_content::Format::Two).sketch.game();
    let mut timeline = Timeline::new(Game::new(game.content(), seed).unwrap());
    let (mut dice, mut moments) = (Dice::new(seed), vec![timeline.game().clone()]);
    for _ in 0..120 {
        let way = Action::Move(dice.one_of(&Direction::ALL));
        let action = dice.one_of(&[way, way, Action::Confirm]);
        timeline.tick(&[Input::Press(action), Input::Release(action)]);
        moments.push(timeline.game().clone());
    }
    (game, timeline, moments)
}

#[test]
fn runs_with_any_block_are_rewound_recorded_saved_and_edited_without_loss() {
    let parts = |game: &Game| {
        let report = game.report();
        ["actors", "flags", "party", "quests", "music"].map(|key| report[key].clone())
    };
    let walls = |game: &Game| {
        let (map, cells) = (game.map().1, game.map().1.size().area().positions());
        Vec::from_iter(cells.map(|at| {
            map.tile(dungeon_content::Surface::get(
                &**map.layers()[0].cells(),
                at,
            ))
            .map(str::to_owned)
        }))
    };
    for seed in 0..300 {
        let (game, mut timeline, moments) = restless_run(seed);
        let end = timeline.game().clone();
        // A rule that is stopped fails a script.
        if !timeline
            .log()
            .iter()
            .any(|entry| entry.text.contains("was stopped"))
        {
            let text = timeline.record("", game.content()).unwrap();
            let again = text.parse::<Script>().unwrap().play(game.content());
            let outcome = |game: &Game| (game.purse(), parts(game)[1..].to_vec());
            assert_eq!(
                again.map(|again| outcome(&again)),
                Ok(outcome(&end)),
                "seed {seed}"
            );
        }
        timeline.seek(60);
        assert_eq!(timeline.game().hash(), moments[60].hash(), "seed {seed}");

        let other = with_property(
            game.content(),
            "Goal",
            actor::LIGHT.name,
            Value::Amount(dungeon_content::Amount::ONE),
        );
        for moment in moments.iter().step_by(20) {
            let mut edited = moment.clone();
            edited.edit(&other).unwrap();
            assert_eq!(
                (parts(&edited), walls(&edited)),
                (parts(moment), walls(moment)),
                "seed {seed}"
            );
            if moment.mode() == dungeon_sim::Mode::World && !moment.is_busy() {
                let mut saving = moment.clone();
                saving.tick(&[Input::Press(Action::Pause), Input::Choose(1)]);
                let mut setup = Setup::default();
                (setup.is_from_title, setup.save) = (true, saving.last_save().cloned());
                let mut loaded = setup.start(game.content()).unwrap();
                loaded.tick(&[Input::Choose(0)]);
                let (loaded, moment) = (loaded.game(), &saving);
                // Play goes on in the tick of a save or a load, and a timer may then have changed things.
                let has_gone_on = |game: &Game| {
                    game.events()
                        .iter()
                        .any(|event| matches!(event, dungeon_sim::Event::RuleFired(..)))
                };
                if has_gone_on(loaded) || has_gone_on(moment) {
                    continue;
                }
                assert_eq!(
                    (parts(loaded), walls(loaded)),
                    (parts(moment), walls(moment)),
                    "seed {seed}"
                );
            }
        }
    }
}
