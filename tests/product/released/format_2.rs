//! What users stored with the first release of format 2.

use dungeon_content::{Direction, Stored};
use dungeon_sim::{Action, Game, Input, Save};
use dungeon_slots::{Home, RemoteStore};
use dungeon_stage::{Profile, Stage};
use dungeon_tests::*;
use serde_json::json;

use super::{assert_game_is_whole, assert_holds, home_of};
use crate::dumped_actor;

const PLAYER: &str = "home/players/designer/public-alpha";

fn game() -> Stored {
    Stored::read(files_of(&fixture("format-2/game"))).unwrap()
}

#[test]
fn the_game_means_what_it_meant_and_is_still_won() {
    assert_game_is_whole("format-2");
}

#[test]
fn the_offers_keep_their_answers_and_the_waiting_one_is_accepted() {
    let sandbox = home_of("format-2");
    assert_holds(
        &sandbox
            .dungeon("--user joy offers list --json")
            .succeeded()
            .json(),
        &json!([
            {"number": 2, "author": "designer", "state": "waiting", "note": "A kinder troll"},
            {"number": 1, "state": "declined", "publisher": "joy", "answer": "Too rude"},
        ]),
        "",
    );
    assert_eq!(sandbox.open("joy", "public:alpha").files(), game().files());
    sandbox.dungeon("--user joy offers accept 2").succeeded();
    let accepted = sandbox.open("joy", "public:alpha");
    assert!(text_of(accepted.files(), "actor.json").contains("Try again."));
    sandbox
        .dungeon("--user joy copy shared:designer/river seen")
        .succeeded();
    assert_eq!(sandbox.open("joy", "seen").files(), accepted.files());

    sandbox.dungeon("--user joy update draft").succeeded();
    assert_eq!(sandbox.open("joy", "slot:draft").files(), accepted.files());
    sandbox
        .dungeon("--user designer slots restore river 1")
        .succeeded();
    assert_eq!(
        sandbox.open("designer", "slot:river").files(),
        game().files()
    );
}

#[test]
fn the_report_plays_to_its_hash() {
    let sandbox = home_of("format-2");
    let run = |command: &str| {
        sandbox
            .dungeon(&format!("--user joy {command}"))
            .succeeded()
    };
    let report = &run("reports list --json").json()[0];
    assert_holds(
        report,
        &json!({"tester": "designer", "note": "The troll has no bridge", "map": "bank", "closed": false}),
        "",
    );
    std::fs::write(sandbox.path("report.play"), run("reports script 1").stdout).unwrap();
    let end = run("run report:1 --script report.play").json();
    assert_eq!(
        [&end["hash"], &report["hash"]],
        ["b506548b1a21dc0b98e36baeb341a821"; 2]
    );
}

#[test]
fn the_account_still_signs_in() {
    let sandbox = home_of("format-2");
    let server = Server::start(&sandbox.path("home"), &[]);
    let store = RemoteStore::sign_in(
        Home::new(Some(sandbox.path("client"))),
        server.url().parse().unwrap(),
        &name("joy"),
        "format-two-fixture",
    );
    assert!(store.is_ok());
}

#[test]
fn the_editor_opens_the_last_slot_and_recovers_its_unsaved_edit() {
    let mut editor = Driver::start(home_of("format-2"), "designer", None);
    assert_eq!(dumped_actor(editor.content(), "Hero")["Y"], 2);
    assert_eq!(
        dumped_actor(editor.click("Recover").content(), "Hero")["Y"],
        3
    );
}

#[test]
fn each_of_the_players_saves_continues() {
    let always = "Elder.spoke and luck == 5 and leader.Level == 2 and has(\"Ember\") and ess == 7 and open(\"Chest\")";
    for (file, own, is_bridged) in [
        (
            "save.json",
            "map == \"yard\" and x == 3 and leader.Defense == 0",
            false,
        ),
        (
            "save-3.json",
            "map == \"bank\" and x == 1 and leader.Defense == 2",
            true,
        ),
        (
            "save-auto.json",
            "map == \"bank\" and x == 0 and leader.Defense == 2",
            true,
        ),
    ] {
        let bytes = std::fs::read(fixture("format-2").join(PLAYER).join(file)).unwrap();
        let mut run = Game::new(game().content(), 0).unwrap();
        run.show_title();
        run.offer_save(Save::from_bytes(&bytes).unwrap());
        run.tick(&[Input::Press(Action::Confirm)]);
        assert_eq!(
            run.evaluate(&format!("{always} and {own}")),
            Ok(true.into()),
            "{file}"
        );
        assert_eq!(run.party().len(), 2, "{file}");
        assert_eq!(run.report()["objective"], "Cross with 5 luck", "{file}");
        assert_eq!(run.find_actor("Moth~1").is_some(), is_bridged, "{file}");

        // Only the cell that the lever changed joins the two banks.
        run.tick(&[]);
        let towards = if is_bridged {
            Action::Move(Direction::Left)
        } else {
            Action::Move(Direction::Right)
        };
        run.tick(&[Input::Press(towards)]);
        for _ in 0..300 {
            run.tick(&[]);
        }
        assert_eq!(run.position().x, if is_bridged { 1 } else { 6 }, "{file}");
    }
}

#[test]
fn the_player_keeps_their_language_their_keys_and_their_latest_save() {
    let sandbox = home_of("format-2");
    let profile = Profile::open(sandbox.path(PLAYER));
    assert_eq!(profile.troubles(), [""; 0]);
    let stage = Stage::new(Game::new(game().content(), 0).unwrap()).with_profile(profile);
    assert_eq!(stage.language().as_str(), "fr");
    assert_eq!(stage.hint(Action::Move(Direction::Up)), Some("U"));
    let latest =
        Save::from_bytes(&std::fs::read(sandbox.path(PLAYER).join("save-3.json")).unwrap());
    assert_eq!(stage.game().last_save(), Some(&latest.unwrap()));
}
