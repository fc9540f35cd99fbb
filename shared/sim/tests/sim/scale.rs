//! The quick ways for crowds give what the plain ways give.

use dungeon_sim::Game;
use dungeon_test_games::*;
use serde_json::json;

/// Granters stand nowhere, but enough of them make a game large.
fn roamers(chasers: usize, granters: usize) -> Game {
    let mut sketch = Sketch::drawn(&["H"], json!({}));
    sketch
        .maps
        .insert("hall".to_owned(), vec![vec![b'.'; 20]; 20]);
    for index in 0..60 {
        let movement = if index < chasers { "chase" } else { "wander" };
        let width = 1 + usize::from(index % 9 == 0);
        sketch.place(
            &format!("A{index}"),
            "hall",
            at(1 + index as i32 % 6 * 3, 1 + index as i32 / 6 * 2),
            json!({"Movement": movement, "Sight": 50, "Width": width}),
        );
    }
    sketch.actors.extend(
        (0..granters).map(|index| json!({"Unique Name": format!("G{index}"), "Granter": true})),
    );
    let mut game = Game::new(sketch.game().content(), 0).unwrap();
    for _ in 0..600 {
        game.tick(&[]);
    }
    game
}

#[test]
fn a_crowd_moves_as_a_few_do_and_a_swarm_closes_in_without_overlapping() {
    let areas = |game: &Game| {
        game.actors_in_view()
            .map(|actor| actor.area)
            .collect::<Vec<_>>()
    };
    assert_eq!(areas(&roamers(5, 0)), areas(&roamers(5, 200)));
    let swarm = areas(&roamers(60, 200));
    let cells: std::collections::BTreeSet<_> =
        swarm.iter().flat_map(|area| area.positions()).collect();
    assert_eq!(
        cells.len() as u64,
        swarm.iter().map(|area| area.size.count()).sum::<u64>()
    );
    assert!(cells.contains(&at(1, 0)) || cells.contains(&at(0, 1)));
}
