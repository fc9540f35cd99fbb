//! Generated dungeons.

use dungeon_content::{Content, Document, Problem, Region, Size, Stored, check};
use dungeon_sim::generate::{DungeonOptions, generate};
use dungeon_sim::{Script, SolveOptions, Verdict, solve_with};
use dungeon_test_games::*;

fn dungeon(content: &Content, seed: u64, rooms: u32, keys: u32) -> Content {
    let mut options = DungeonOptions::new(content, name("Deep"), rooms);
    (options.seed, options.keys) = (seed, keys);
    generate(content, &options, &mut || true)
        .unwrap_or_else(|cause| panic!("seed {seed}: {cause}"))
        .content
}

fn assert_its_playtest_passes(game: &Stored) {
    let script: Script = text_of(game.files(), "playtests/Deep.play")
        .parse()
        .unwrap();
    script.play(game.content()).unwrap();
}

#[test]
fn a_dungeon_in_an_empty_game_is_won_has_no_dead_end_and_needs_every_key() {
    let mut options = SolveOptions::default();
    options.takes_playtests = false;
    for (seed, rooms, keys) in [
        (1, 2, 0),
        (2, 2, 1),
        (3, 9, 8),
        (4, 12, 2),
        (5, 20, 4),
        (6, 40, 3),
    ] {
        let content = dungeon(&Content::default(), seed, rooms, keys);
        assert_eq!(check(&content), []);
        let solution = solve_with(&content, options, &mut |_| true).unwrap();
        assert!(
            solution.is_sound() && solution.dead_ends_complete,
            "seed {seed}"
        );
        let found: Vec<_> = content
            .actors()
            .filter(|(_, own)| own.unique_name().ends_with(" Key"))
            .collect();
        assert_eq!(found.len(), keys as usize);
        for (key, _) in found {
            let mut without = Document::new(content.clone());
            without.edit("", |game| game.remove_actor(key)).unwrap();
            assert_eq!(
                solve_with(without.content(), options, &mut |_| true)
                    .unwrap()
                    .verdict,
                Verdict::Unwinnable
            );
        }
    }
}

#[test]
fn a_dungeon_in_a_sample_has_enemies_and_a_playtest_and_is_the_same_for_one_seed() {
    for sample in ["catacombs", "moonfall-cove"] {
        let game = sample_game(sample);
        let [first, again, other] =
            [1, 1, 2].map(|seed| game.write(&dungeon(game.content(), seed, 10, 2)));
        assert!(first.files() == again.files() && first.files() != other.files());
        let content = first.content();
        let enemies = DungeonOptions::possible_enemies(content);
        let names = content
            .actors_on("Deep")
            .into_iter()
            .map(|(key, _)| content.actor(key).unwrap().unique_name());
        assert!(
            names
                .filter(|name| enemies.iter().any(|enemy| name.starts_with(enemy)))
                .count()
                >= 2,
            "{sample}"
        );
        assert!(!check(content).iter().any(Problem::is_error));
        assert_its_playtest_passes(&first);
        assert_its_playtest_passes(&other);
    }
}

#[test]
fn a_learned_set_whose_furniture_blocks_still_makes_a_dungeon() {
    let game = sample_game("catacombs");
    let mut document = Document::new(game.content().clone());
    let room = Region::rectangle(Size::new(9, 8).area());
    document
        .edit("", |game| {
            game.learn_patterns(&name("Learned"), "Crypt", &room)
        })
        .unwrap();
    let mut options = DungeonOptions::new(document.content(), name("Deep"), 12);
    options.patterns = Some("Learned".to_owned());
    assert_its_playtest_passes(
        &game.write(
            &generate(document.content(), &options, &mut || true)
                .unwrap()
                .content,
        ),
    );
}
