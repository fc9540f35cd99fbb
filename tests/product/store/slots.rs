//! Making, saving, renaming and deleting slots.

use dungeon_slots::{Sample, Side, StoreError};

use super::*;

#[test]
fn slots_are_private_and_their_names_ignore_case_and_normal_form() {
    on_both_stores(|sandbox| {
        let store = sandbox.client("Joy");
        put(&*store, "Été", two_rooms().files());
        let again = store.write_slot(
            &name("e\u{301}te\u{301}"),
            &Sample::EMPTY.files(),
            IfExists::Refuse,
        );
        assert!(matches!(again, Err(StoreError::Exists(_))));
        assert_eq!(slot_names(&*sandbox.client("joy")), ["Été"]);
        assert!(matches!(
            sandbox.client("guest").read(&slot("Été")),
            Err(StoreError::NoSuchSlot { .. })
        ));
        put(&*store, "other", &Sample::EMPTY.files());
        assert!(matches!(
            store.rename_slot(&name("été"), &name("OTHER")),
            Err(StoreError::Exists(_))
        ));
        store.rename_slot(&name("Été"), &name("été")).unwrap();
        assert_eq!(slot_names(&*store), ["other", "été"]);
    });
}

#[test]
fn a_save_that_cannot_be_done_in_full_changes_nothing() {
    on_both_stores(|sandbox| {
        let store = sandbox.client("guest");
        put(&*store, "one", two_rooms().files());
        for bad in [
            "../outside.txt",
            "/outside",
            ".git/config",
            "tiles",
            "game.json/inside",
            "new/inside",
            &"n".repeat(256),
        ] {
            let mut files = game_with("actor.json", "[]");
            for path in ["new", bad] {
                set(&mut files, path, "x");
            }
            assert!(
                store
                    .save_slot(&name("one"), &Edits::between(two_rooms().files(), &files))
                    .is_err(),
                "{bad}"
            );
            assert_eq!(
                &store.read(&slot("one")).unwrap(),
                two_rooms().files(),
                "{bad}"
            );
        }
        assert_eq!(deeds(&*store, &slot("one")), ["Created"]);
    });
}

#[test]
fn a_reader_never_sees_half_of_a_save() {
    on_both_stores(|sandbox| {
        let store = sandbox.client("guest");
        let games = [two_rooms().files().clone(), Sample::EMPTY.files()];
        put(&*store, "one", &games[0]);
        std::thread::scope(|scope| {
            for game in &games {
                scope.spawn(|| (0..10).for_each(|_| put(&*store, "one", game)));
            }
            for _ in 0..30 {
                assert!(games.contains(&store.read(&slot("one")).unwrap()));
            }
        });
    });
}

#[test]
fn two_editors_keep_each_others_files_and_never_overwrite_one_unseen() {
    on_both_stores(|sandbox| {
        let (store, one) = (sandbox.client("guest"), name("one"));
        put(&*store, "one", two_rooms().files());
        let stamp = store.stamp(&slot("one")).unwrap();
        for edits in [
            writing("actor.json", "[]"),
            writing("notes.txt", "hers"),
            writing("actor.json", "[]"),
        ] {
            store.save_slot(&one, &edits).unwrap();
        }
        assert_ne!(store.stamp(&slot("one")).unwrap(), stamp);
        for path in ["actor.json", "notes.txt", "NOTES.txt"] {
            let refusal = store.save_slot(&one, &writing(path, "[ ]")).unwrap_err();
            assert!(
                matches!(&refusal, StoreError::Conflict(paths) if *paths == [GamePath::new(path)]),
                "{refusal}"
            );
        }
        let files = store.read(&slot("one")).unwrap();
        assert_eq!(
            ["actor.json", "notes.txt"].map(|path| text_of(&files, path)),
            ["[]", "hers"]
        );
        assert_eq!(deeds(&*store, &slot("one")), ["Saved", "Saved", "Created"]);
    });
}

#[test]
fn a_map_whose_legend_is_in_dispute_is_taken_whole_from_one_side() {
    let game = |map: &str, ground: &str, decor: &str, notes: &str| {
        let mut files = Files::new();
        let entries = [
            ("maps/a/map.json", map),
            ("maps/a/ground.csv", ground),
            ("maps/a/decor.csv", decor),
            ("notes", notes),
        ];
        for (path, text) in entries {
            set(&mut files, path, text);
        }
        files
    };
    let base = game("0", "0", "0", "0");
    let edits = Edits::between(&base, &game("mine", "mine", "0", "mine"));
    let theirs = game("theirs", "0", "theirs", "0");
    assert_eq!(
        edits.onto(&theirs, Side::Mine),
        game("mine", "mine", "0", "mine")
    );
    assert_eq!(
        edits.onto(&theirs, Side::Theirs),
        game("theirs", "0", "theirs", "mine")
    );
    assert_eq!(
        edits.onto(&game("0", "0", "theirs", "0"), Side::Theirs),
        game("mine", "mine", "theirs", "mine")
    );
}

#[test]
fn twenty_clients_saving_at_once_lose_nothing() {
    on_both_stores(|sandbox| {
        // Ten have a slot to themselves. Ten share one, where each counts up the same file, and tries again if it must.
        let user = |client: usize| {
            if client < 10 {
                format!("user{client}")
            } else {
                "team".to_owned()
            }
        };
        let clients: Vec<_> = (0..20)
            .map(|client| sandbox.client(&user(client)))
            .collect();
        for store in &clients[..=10] {
            put(&**store, "work", &game_with("count.txt", "0"));
        }
        let start = std::sync::Barrier::new(clients.len());
        let save = |store: &dyn Store, own_file: &str| {
            let old = store.read(&slot("work")).unwrap();
            let mut new = old.clone();
            let count = text_of(&old, "count.txt").parse::<u32>().unwrap();
            set(&mut new, "count.txt", &(count + 1).to_string());
            set(&mut new, "last.txt", own_file);
            set(&mut new, own_file, own_file);
            store.save_slot(&name("work"), &Edits::between(&old, &new))
        };
        std::thread::scope(|scope| {
            for (client, store) in clients.iter().enumerate() {
                let (start, save) = (&start, &save);
                scope.spawn(move || {
                    start.wait();
                    for round in 0..3 {
                        while let Err(error) = save(&**store, &format!("{client}-{round}.txt")) {
                            assert!(matches!(error, StoreError::Conflict(_)), "{error}");
                        }
                    }
                });
            }
        });
        for (client, store) in clients.iter().enumerate() {
            let files = store.read(&slot("work")).unwrap();
            let saves = if client < 10 { 3 } else { 30 };
            assert_eq!(text_of(&files, "count.txt"), saves.to_string());
            for file in (0..3).map(|round| format!("{client}-{round}.txt")) {
                assert_eq!(text_of(&files, &file), file);
            }
            assert_eq!(store.history(&slot("work")).unwrap().len(), saves + 1);
        }
    });
}
