//! The sample that is a whole RPG.

use dungeon_tests::*;

const GAME: &str = "sample:stolen-wind";

#[test]
fn it_checks_clean_and_its_playtests_pass() {
    assert_eq!(problems(&sample_game("stolen-wind")), [""; 0]);
    Sandbox::default()
        .dungeon(&format!("test {GAME}"))
        .succeeded();
}

#[test]
fn it_is_proven_to_have_no_dead_end_and_each_fight_is_mostly_won() {
    let sandbox = Sandbox::default();
    sandbox
        .dungeon(&format!(
            "solve {GAME} --strict --no-playtests --seconds 120"
        ))
        .succeeded();
    let balance = sandbox
        .dungeon(&format!("balance {GAME} --seeds 30 --json"))
        .succeeded()
        .json();
    let fights = balance["fights"].as_array().unwrap();
    assert!(fights.iter().any(|fight| fight["actor"] == "Magpie Queen"));
    for fight in fights {
        assert!(fight["win_rate"].as_f64().unwrap() >= 0.8, "{fight}");
    }
}

#[test]
fn all_of_it_is_translated_and_all_its_sound_is_from_recipes() {
    let game = sample_game("stolen-wind");
    let catalogue = game
        .content()
        .updated_catalogue(&"es".parse().unwrap())
        .unwrap();
    assert_eq!(catalogue.progress().percent(), 100);
    let mut sounds = game
        .files()
        .keys()
        .filter(|path| path.as_str().starts_with("sounds/"));
    assert!(sounds.all(|path| path.as_str().ends_with(".synth")));
}
