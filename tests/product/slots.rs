//! The Store on a local home.

use dungeon_content::{Changes, FileData, GamePath};
use dungeon_slots::{IfExists, Release, Sample, Store, StoreError};
use dungeon_tests::*;

fn slot_names(store: &dyn Store) -> Vec<String> {
    store
        .slots()
        .unwrap()
        .iter()
        .map(|slot| slot.name.to_string())
        .collect()
}

fn writing(path: &str, text: &str) -> Changes {
    Changes {
        written: vec![(
            GamePath::new(path),
            FileData::from(text.as_bytes().to_vec()),
        )],
        removed: Vec::new(),
    }
}

#[test]
fn first_use_makes_the_home_with_the_starter_game_in_both_releases() {
    let sandbox = Sandbox::default();
    sandbox
        .store("guest")
        .write_slot(&name("one"), two_rooms().files(), IfExists::Refuse)
        .unwrap();
    for release in ["alpha", "official"] {
        assert_eq!(
            files_of(&sandbox.path(&format!("home/public/{release}/Dungeon/assets"))),
            Sample::STARTER.files()
        );
    }
    assert_eq!(
        &files_of(&sandbox.path("home/local-private/users/guest/Dungeon/saves/one/assets")),
        two_rooms().files()
    );
    assert!(sandbox.read("home/home.json").contains("\"joy\""));
}

#[test]
fn slots_are_private_and_their_names_ignore_case_and_normal_form() {
    let sandbox = Sandbox::default();
    let store = sandbox.store("Joy");
    store
        .write_slot(&name("Été"), two_rooms().files(), IfExists::Refuse)
        .unwrap();
    assert!(matches!(
        store.write_slot(
            &name("e\u{301}te\u{301}"),
            &Sample::EMPTY.files(),
            IfExists::Refuse
        ),
        Err(StoreError::Exists(_))
    ));
    assert_eq!(slot_names(&sandbox.store("joy")), ["Été"]);
    assert!(matches!(
        sandbox.store("guest").read_slot(&name("Été")),
        Err(StoreError::NoSuchSlot { .. })
    ));

    store
        .write_slot(&name("other"), &Sample::EMPTY.files(), IfExists::Refuse)
        .unwrap();
    assert!(matches!(
        store.rename_slot(&name("été"), &name("OTHER")),
        Err(StoreError::Exists(_))
    ));
    store.rename_slot(&name("Été"), &name("été")).unwrap();
    assert_eq!(slot_names(&store), ["other", "été"]);
}

#[test]
fn a_deleted_slot_goes_to_the_trash_whole() {
    let sandbox = Sandbox::default();
    let store = sandbox.store("guest");
    for folder in ["one", "one 2"] {
        store
            .write_slot(&name("one"), two_rooms().files(), IfExists::Refuse)
            .unwrap();
        store.delete_slot(&name("one")).unwrap();
        assert_eq!(
            &files_of(&sandbox.path(&format!(
                "home/local-private/users/guest/Dungeon/trash/{folder}/assets"
            ))),
            two_rooms().files()
        );
    }
    assert!(slot_names(&store).is_empty());
    assert!(matches!(
        store.update_slot(&name("one"), &writing("a.txt", "")),
        Err(StoreError::NoSuchSlot { .. })
    ));
}

#[test]
fn only_the_homes_publishers_may_publish() {
    let sandbox = Sandbox::default();
    let publish = |user: &str| {
        sandbox
            .store(user)
            .write_slot(&name("mine"), two_rooms().files(), IfExists::Replace)
            .unwrap();
        sandbox
            .store(user)
            .publish(&name("mine"), Release::Alpha, true)
    };
    assert!(matches!(
        publish("guest"),
        Err(StoreError::NotPublisher { .. })
    ));
    assert_eq!(
        sandbox.open("guest", "public:alpha").files(),
        &Sample::STARTER.files()
    );
    publish("admin").and(publish("joy")).unwrap();
    assert_eq!(
        sandbox.open("guest", "public:alpha").files(),
        two_rooms().files()
    );
    assert_eq!(
        sandbox.open("guest", "public:official").files(),
        &Sample::STARTER.files()
    );

    sandbox.write(
        "home/home.json",
        r#"{"publishers": ["guest"], "Flavor": "studio"}"#,
    );
    assert!(
        publish("guest").is_ok()
            && publish("joy").is_err()
            && sandbox.path("home/studio-private").is_dir()
    );
}

#[test]
fn a_save_that_cannot_be_done_in_full_changes_nothing() {
    let sandbox = Sandbox::default();
    let (store, slot) = (sandbox.store("guest"), name("one"));
    store
        .write_slot(&slot, two_rooms().files(), IfExists::Refuse)
        .unwrap();
    for bad in [
        "../outside.txt",
        "/etc/outside",
        ".git/config",
        "tiles",
        "game.json/inside",
    ] {
        let mut changes = writing("actor.json", "[]");
        changes.written.extend(writing(bad, "x").written);
        assert!(store.update_slot(&slot, &changes).is_err(), "{bad}");
        assert_eq!(
            &store.read_slot(&slot).unwrap(),
            two_rooms().files(),
            "{bad}"
        );
    }
}

#[test]
fn a_reader_never_sees_half_of_a_save() {
    let sandbox = Sandbox::default();
    let (slot, games) = (
        name("one"),
        [two_rooms().files().clone(), Sample::EMPTY.files()],
    );
    sandbox
        .store("guest")
        .write_slot(&slot, &games[0], IfExists::Refuse)
        .unwrap();
    std::thread::scope(|scope| {
        for game in &games {
            scope.spawn(|| {
                (0..10).for_each(|_| {
                    sandbox
                        .store("guest")
                        .write_slot(&slot, game, IfExists::Replace)
                        .unwrap()
                })
            });
        }
        (0..30).for_each(|_| {
            assert!(games.contains(&sandbox.store("guest").read_slot(&slot).unwrap()))
        });
    });
}

#[cfg(unix)]
#[test]
fn a_link_is_reported_and_neither_followed_nor_removed() {
    let sandbox = Sandbox::with_game(&two_rooms());
    sandbox.write("secret.txt", "#FFFFFF");
    std::os::unix::fs::symlink(
        sandbox.path("secret.txt"),
        sandbox.path("game/tiles/link.csv"),
    )
    .unwrap();
    sandbox
        .dungeon("check game")
        .refused(1, "tiles/link.csv: error: it is a symbolic link");
    sandbox
        .dungeon("copy game copied")
        .refused(1, "tiles/link.csv: it cannot be copied");
    sandbox
        .dungeon("copy game game --force --rewrite")
        .succeeded();
    assert!(sandbox.path("game/tiles/link.csv").is_symlink());
}

#[cfg(unix)]
#[test]
fn a_save_keeps_a_files_permissions_and_a_copy_keeps_odd_names() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with_game(&two_rooms_with(&[
        ("notes 10:30.txt", "kept"),
        ("tiles.json", "{ }"),
    ]));
    std::fs::set_permissions(
        sandbox.path("game/tiles.json"),
        PermissionsExt::from_mode(0o640),
    )
    .unwrap();
    sandbox
        .dungeon("copy game game --force --rewrite")
        .succeeded();
    assert_eq!(
        (
            sandbox.read("game/tiles.json").as_str(),
            sandbox
                .path("game/tiles.json")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777
        ),
        ("{}\r\n", 0o640)
    );
    assert_eq!(sandbox.read("game/notes 10:30.txt"), "kept");
}
