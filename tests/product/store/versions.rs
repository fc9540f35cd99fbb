//! Every save is a version, and every version can be brought back.

use dungeon_slots::{Sample, StoreError, VersionNumber};

use super::*;

#[test]
fn a_version_says_who_and_what_and_is_restored_as_a_new_one() {
    on_both_stores(|sandbox| {
        let (store, one) = (sandbox.client("guest"), name("one"));
        put(&*store, "one", two_rooms().files());
        let actors = text_of(two_rooms().files(), "actor.json").replacen("\"X\": 1", "\"X\": 2", 1);
        let edited = two_rooms_with(&[
            ("actor.json", actors.as_str()),
            ("maps/hall/ground.csv", "1"),
            ("tiles/wall.csv", "#FFFFFF"),
        ]);
        store
            .save_slot(&one, &Edits::between(two_rooms().files(), edited.files()))
            .unwrap();
        let saved = &store.history(&slot("one")).unwrap()[0];
        assert_eq!(
            (saved.user.as_deref(), saved.changes.as_str()),
            (Some("guest"), "map hall, image wall, actor Hero")
        );

        sandbox.write(
            &Sandbox::slot_file("guest", "one", "notes.txt"),
            "typed by hand",
        );
        put(&*store, "one", &Sample::EMPTY.files());
        store
            .set_aside(&one, &game_with("notes.txt", "unsaved"))
            .unwrap();
        assert_eq!(store.read(&slot("one")).unwrap(), Sample::EMPTY.files());
        store.restore_slot(&one, VersionNumber(2)).unwrap();
        assert_eq!(&store.read(&slot("one")).unwrap(), edited.files());
        assert_eq!(
            deeds(&*store, &slot("one")),
            [
                "Restored version 2",
                "Unsaved edits, set aside",
                "Replaced",
                "Changed by another program",
                "Saved",
                "Created"
            ]
        );
        let version = |number| store.read_version(&slot("one"), VersionNumber(number));
        assert_eq!(
            [3, 5].map(|number| text_of(&version(number).unwrap(), "notes.txt")),
            ["typed by hand", "unsaved"]
        );
        assert_eq!(&version(1).unwrap(), two_rooms().files());
        assert!(matches!(version(7), Err(StoreError::NoSuchVersion { .. })));
    });
}

#[test]
fn a_deleted_slot_comes_back_even_after_another_has_taken_its_name() {
    on_both_stores(|sandbox| {
        let store = sandbox.client("guest");
        let deleted = || -> Vec<_> {
            store
                .deleted_slots()
                .unwrap()
                .iter()
                .map(|slot| slot.name.to_string())
                .collect()
        };
        put(&*store, "one", two_rooms().files());
        sandbox.write(&Sandbox::slot_file("guest", "one", ".git/HEAD"), "kept");
        store.delete_slot(&name("one")).unwrap();
        assert_eq!(
            (slot_names(&*store), deleted()),
            (vec![], vec!["one".to_owned()])
        );
        assert_eq!(
            sandbox.read("home/local-private/users/guest/Dungeon/trash/one/assets/.git/HEAD"),
            "kept"
        );
        assert!(matches!(
            store.save_slot(&name("one"), &writing("a.txt", "")),
            Err(StoreError::NoSuchSlot { .. })
        ));

        put(&*store, "other", &Sample::EMPTY.files());
        store.rename_slot(&name("other"), &name("one")).unwrap();
        assert_eq!(
            (deeds(&*store, &slot("one")), deleted()),
            (vec!["Created".to_owned()], vec!["one 2".to_owned()])
        );
        store
            .restore_slot(&name("one 2"), VersionNumber(2))
            .unwrap();
        assert_eq!(&store.read(&slot("one 2")).unwrap(), two_rooms().files());
        assert!(deleted().is_empty());

        sandbox.write(&Sandbox::slot_file("guest", "one", ".git/HEAD"), "back");
        store
            .delete_slot(&name("one"))
            .and_then(|()| store.restore_slot(&name("one"), VersionNumber(1)))
            .unwrap();
        assert_eq!(
            sandbox.read(&Sandbox::slot_file("guest", "one", ".git/HEAD")),
            "back"
        );
    });
}

#[test]
fn the_commands_list_compare_restore_and_delete() {
    on_both_stores(|sandbox| {
        sandbox.client("guest");
        sandbox.dungeon("copy sample:empty slot:draft").succeeded();
        sandbox
            .dungeon("copy sample:catacombs slot:draft --force")
            .succeeded();
        assert!(
            sandbox
                .dungeon("diff slot:draft@1 slot:draft")
                .succeeded()
                .stdout
                .contains("added map Crypt")
        );
        sandbox.dungeon("slots delete draft").succeeded();
        assert_eq!(
            sandbox.dungeon("slots list --deleted").succeeded().stdout,
            "draft\n"
        );
        sandbox
            .dungeon("slots restore draft 9")
            .refused(1, "slot:draft has no version 9");
        sandbox
            .dungeon("slots restore draft newest")
            .refused(2, "a version is a number");
        sandbox
            .dungeon("slots history nothing")
            .refused(1, "guest has no slot named \"nothing\"");
        assert_eq!(
            sandbox
                .dungeon("slots restore draft 1 --json")
                .succeeded()
                .json()["version"],
            4
        );
        let history = sandbox
            .dungeon("slots history draft --json")
            .succeeded()
            .json();
        assert_eq!(
            [0, 1, 2, 3].map(|index| &history[index]["action"]),
            ["restored", "deleted", "replaced", "created"]
        );
        assert_eq!(
            sandbox
                .dungeon("diff sample:empty slot:draft")
                .succeeded()
                .stdout,
            ""
        );
    });
}

#[test]
fn a_game_that_has_lost_its_settings_is_restored_and_one_of_a_newer_format_is_left_alone() {
    on_both_stores(|sandbox| {
        let store = sandbox.client("joy");
        let settings = Sandbox::slot_file("joy", "one", "game.json");
        put(&*store, "one", two_rooms().files());
        sandbox.dungeon("--user joy publish one").succeeded();
        for file in [&settings, "home/public/alpha/Dungeon/assets/game.json"] {
            std::fs::remove_file(sandbox.path(file)).unwrap();
        }
        store.restore_slot(&name("one"), VersionNumber(1)).unwrap();
        sandbox.dungeon("--user joy rollback").succeeded();
        for game in ["slot:one", "public:alpha"] {
            assert_eq!(sandbox.open("joy", game).files(), two_rooms().files());
        }
        sandbox.write(&settings, r#"{"Format": 99}"#);
        assert!(
            store
                .save_slot(&name("one"), &writing("a.txt", ""))
                .unwrap_err()
                .to_string()
                .contains("Format 99")
        );
    });
}
