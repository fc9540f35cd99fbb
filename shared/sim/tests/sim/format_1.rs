//! A player's save from the first release. The files in `tests/fixtures/format-1` are frozen, so a failure here is
//! mended in the code.

use dungeon_content::Stored;
use dungeon_sim::{Game, Save};
use dungeon_test_games::*;

fn game() -> Stored {
    Stored::read(read_folder(&fixture("format-1/game"))).unwrap()
}

#[test]
fn the_players_save_continues() {
    let save = Save::from_bytes(
        &std::fs::read(fixture("format-1/home/players/joy/slot-draft/save.json")).unwrap(),
    )
    .unwrap();
    let mut game = Game::new(game().content(), 0).unwrap();
    game.show_title();
    game.offer_save(save);
    game.tick(&[dungeon_sim::Input::Press(dungeon_sim::Action::Confirm)]);
    assert_eq!(
        game.evaluate("met and amount(\"Potion\") == 0.5 and x == 2 and mode == \"world\""),
        Ok(true.into())
    );
    assert!(game.find_actor("Solid~1").is_some());
}
