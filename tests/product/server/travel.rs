//! What crosses the network, and what happens when that breaks.

use dungeon_slots::{Location, Sample, Store, StoreError};

use super::*;
use crate::store::{deeds, slot, writing};

#[test]
fn only_changed_files_travel() {
    let sandbox = Sandbox::served(&[]);
    let relay = Relay::to(sandbox.server());
    let store = sandbox.sign_in(&relay.url, "guest");
    // It does not compress, and is far larger than any list of files.
    let noise: Vec<u8> = (0..500_000)
        .map(|number| at(number, 0).scrambled(1) as u8)
        .collect();
    let game = two_rooms_with(&[("sounds/long.wav", noise)]);
    put(&store, "draft", game.files());
    assert!(relay.take_count() > 500_000);
    store
        .save_slot(&name("draft"), &writing("actor.json", "[]"))
        .unwrap();
    put(&store, "copy", game.files());
    sandbox.write(&Sandbox::slot_file("guest", "draft", "notes.txt"), "new");
    assert_eq!(
        store.read(&slot("draft")).unwrap().len(),
        game.files().len() + 1
    );
    assert!(relay.take_count() < 20_000);
}

#[test]
fn a_save_that_is_cut_off_can_be_made_again() {
    let sandbox = Sandbox::served(&[]);
    let relay = Relay::to(sandbox.server());
    let store = sandbox.sign_in(&relay.url, "guest");
    for arrives in [false, true] {
        let draft = format!("draft {arrives}");
        put(&store, &draft, two_rooms().files());
        let save = || store.save_slot(&name(&draft), &writing("notes.txt", &draft));
        relay.break_at("/save", arrives);
        assert!(matches!(save(), Err(StoreError::Unreachable { .. })));
        relay.mend();
        assert_eq!(
            store.read(&slot(&draft)).unwrap() != *two_rooms().files(),
            arrives
        );
        save().unwrap();
        assert_eq!(
            store.read(&slot(&draft)).unwrap(),
            game_with("notes.txt", &draft)
        );
        assert_eq!(deeds(&store, &slot(&draft)), ["Saved", "Created"]);
    }
}

#[test]
fn a_release_is_read_by_its_url_and_cached() {
    let (sandbox, player) = (Sandbox::served(&[]), Sandbox::default());
    let relay = Relay::to(sandbox.server());
    let open = |path: &str| {
        format!("{}{path}", relay.url)
            .parse::<Location>()
            .unwrap()
            .open_or_cached(&player.store("guest"))
    };
    assert_eq!(
        open("/public/official/Dungeon/assets/").unwrap().0.files(),
        &Sample::STARTER.files()
    );
    let whole = relay.take_count();
    assert!(open("").unwrap().1.is_none() && relay.take_count() < whole / 10);
    player
        .dungeon(&format!("copy sample:empty {}/public/alpha", relay.url))
        .refused(1, "is read-only");

    relay.break_at("GET", false);
    let (game, trouble) = open("/public/official").unwrap();
    assert!(game.files() == &Sample::STARTER.files() && trouble.is_some());
    assert!(matches!(
        open("/public/alpha"),
        Err(StoreError::Unreachable { .. })
    ));
}
