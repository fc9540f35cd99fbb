//! What users stored with the first release.

use dungeon_content::Stored;
use dungeon_slots::{Home, RemoteStore};
use dungeon_tests::*;

use super::{assert_game_is_whole, home_of};

fn game() -> Stored {
    Stored::read(files_of(&fixture("format-1/game"))).unwrap()
}

#[test]
fn the_game_means_what_it_meant_and_is_still_won() {
    assert_game_is_whole("format-1");
}

#[test]
fn the_home_keeps_its_slots_versions_log_and_accounts() {
    let sandbox = home_of("format-1");
    assert_eq!(sandbox.open("joy", "slot:draft").files(), game().files());
    assert!(
        sandbox
            .dungeon("log")
            .succeeded()
            .stdout
            .contains("First light")
    );
    sandbox
        .dungeon("--user joy slots restore draft 1")
        .succeeded();
    sandbox
        .dungeon("--user joy slots restore old 1")
        .succeeded();
    let published = sandbox.open("joy", "public:alpha");
    for slot in &["slot:draft", "slot:old"] {
        assert_eq!(sandbox.open("joy", slot).files(), published.files());
    }
    sandbox.dungeon("--user joy rollback").succeeded();
    assert_eq!(sandbox.open("joy", "public:alpha").files().len(), 1);

    let server = Server::start(&sandbox.path("home"), &[]);
    assert!(
        RemoteStore::sign_in(
            Home::new(Some(sandbox.path("client"))),
            server.url().parse().unwrap(),
            &name("joy"),
            "format-one-fixture"
        )
        .is_ok()
    );
}
