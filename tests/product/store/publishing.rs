//! Publishing, promoting and rolling back.

use dungeon_slots::{Publication, Release, Rollback, Sample, StoreError, VersionNumber};

use super::*;

const ALPHA: Place = Place::Release(Release::Alpha);

fn to_alpha(source: &str) -> Publication {
    Publication::new(slot(source), Release::Alpha)
}

#[test]
fn only_the_homes_publishers_may_publish_or_roll_back() {
    on_both_stores(|sandbox| {
        let publish = |user: &str| {
            let store = sandbox.client(user);
            put(&*store, "mine", two_rooms().files());
            let result = store.publish(&to_alpha("mine"));
            assert_eq!(
                store.slots().map(|_| store.may_publish()).unwrap(),
                result.is_ok()
            );
            result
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
        assert!(matches!(
            sandbox
                .client("guest")
                .roll_back(&Rollback::new(Release::Alpha)),
            Err(StoreError::NotPublisher { .. })
        ));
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
    });
}

#[test]
fn problems_stop_a_publish_unless_they_are_accepted() {
    on_both_stores(|sandbox| {
        let store = sandbox.client("joy");
        for (path, text, words) in [
            ("tiles/key.csv", "#nope", "tiles/key.csv:1: error"),
            ("playtests/lost.play", "expect won", "playtest fails"),
        ] {
            put(&*store, "broken", &game_with(path, text));
            let (mut publication, before) = (to_alpha("broken"), store.read(&ALPHA).unwrap());
            let refusal = store.publish(&publication).unwrap_err();
            assert!(
                matches!(refusal, StoreError::Objections(_)) && refusal.to_string().contains(words),
                "{refusal}"
            );
            assert_eq!(store.read(&ALPHA).unwrap(), before);
            publication.allow_problems = true;
            assert_eq!(
                store.publish(&publication).unwrap().deed(),
                "Published broken with 1 problem"
            );
            assert_eq!(store.read(&ALPHA).unwrap(), game_with(path, text));
        }
    });
}

#[test]
fn a_review_warns_of_others_work_and_holds_the_publish_to_what_it_showed() {
    on_both_stores(|sandbox| {
        let [joy, admin] = ["joy", "admin"].map(|user| sandbox.client(user));
        let mut publication = to_alpha("draft");
        let overtaken = |slot: &str| {
            to_alpha(slot)
                .review(&*joy, None)
                .unwrap()
                .overtaken_by
                .len()
        };
        put(&*joy, "draft", &game_with("notes.txt", "joy"));
        put(&*admin, "draft", &game_with("notes.txt", "admin"));
        publication.reviewed = Some(publication.review(&*joy, None).unwrap().reviewed);
        assert_eq!(overtaken("draft"), 0);

        admin.publish(&to_alpha("draft")).unwrap();
        assert_eq!(
            joy.publish(&publication).unwrap_err().to_string(),
            "public:alpha has changed since it was reviewed"
        );
        put(&*joy, "later", two_rooms().files());
        assert_eq!([overtaken("draft"), overtaken("later")], [1, 0]);

        publication.reviewed = Some(publication.review(&*joy, None).unwrap().reviewed);
        joy.save_slot(&name("draft"), &writing("more.txt", ""))
            .unwrap();
        assert_eq!(
            joy.publish(&publication).unwrap_err().to_string(),
            "slot:draft has changed since it was reviewed"
        );
        assert!(
            sandbox
                .dungeon("--user joy publish draft")
                .succeeded()
                .stderr
                .contains("admin: Published draft")
        );
        assert_eq!(overtaken("draft"), 0);
        sandbox.dungeon("--user joy rollback").succeeded();
        assert_eq!(overtaken("draft"), 1);
    });
}

#[test]
fn a_publish_that_undoes_the_publishers_own_is_warned_of() {
    on_both_stores(|sandbox| {
        let joy = |arguments: &str| {
            sandbox
                .dungeon(&format!("--user joy {arguments}"))
                .succeeded()
                .stderr
        };
        let store = sandbox.client("joy");
        put(&*store, "caves", &game_with("caves.txt", ""));
        put(&*store, "tower", &game_with("tower.txt", ""));
        assert!(!joy("publish caves --note bats").contains("Warning"));
        joy("copy slot:tower slot:twin");
        assert_eq!(to_alpha("twin").overtaken_by(&*store).unwrap().len(), 1);
        let warning = joy("publish tower");
        assert!(
            warning.contains("You have published to alpha")
                && warning.contains("joy: Published caves, “bats”"),
            "{warning}"
        );
        assert!(joy("publish caves").contains("joy: Published tower"));

        // Nothing is undone by a slot that has grown out of the release, whatever it is called by now.
        joy("copy public:alpha slot:tower --force");
        store
            .save_slot(&name("tower"), &writing("more.txt", ""))
            .unwrap();
        assert!(!joy("publish tower").contains("Warning"));
        store.rename_slot(&name("tower"), &name("spire")).unwrap();
        assert!(!joy("publish spire").contains("Warning"));

        // A slot that goes back to an older game, or is given another, undoes its own publish.
        store
            .save_slot(&name("spire"), &writing("last.txt", ""))
            .unwrap();
        assert!(!joy("publish spire").contains("Warning"));
        joy("slots restore spire 2");
        assert!(joy("publish spire").contains("joy: Published spire"));
        joy("copy sample:empty slot:spire --force");
        store
            .save_slot(&name("spire"), &writing("more.txt", ""))
            .unwrap();
        assert!(joy("publish spire").contains("joy: Published spire"));

        assert!(!joy("promote").contains("Warning"));
        put(&*store, "hotfix", &game_with("fix.txt", ""));
        joy("publish hotfix --release official");
        assert!(joy("promote").contains("joy: Published hotfix"));
    });
}

#[test]
fn each_publish_is_logged_and_rollbacks_walk_back_through_them() {
    on_both_stores(|sandbox| {
        let store = sandbox.client("joy");
        let notes = |release| text_of(&store.read(&Place::Release(release)).unwrap(), "notes.txt");
        let joy = |arguments: &str| sandbox.dungeon(&format!("--user joy {arguments}"));
        joy("rollback").refused(1, "nothing earlier for alpha");
        for text in ["first", "second", "second", "third"] {
            put(&*store, "draft", &game_with("notes.txt", text));
            joy(&format!("publish draft --note {text}")).succeeded();
        }
        let log = joy("log --json").succeeded().json();
        assert_eq!(
            ["user", "slot", "note"].map(|key| &log[0][key]),
            ["joy", "draft", "third"]
        );
        assert_eq!(log.as_array().unwrap().len(), 5);

        joy("promote --note go").succeeded();
        for text in ["second", "first"] {
            joy("rollback").succeeded();
            assert_eq!(
                [Release::Alpha, Release::Official].map(notes),
                [text, "third"]
            );
        }
        let mut rollback = Rollback::new(Release::Alpha);
        rollback.to = Some(VersionNumber(5));
        rollback.present = Some(VersionNumber(7));
        store.roll_back(&rollback).unwrap();
        assert!(matches!(
            store.roll_back(&rollback),
            Err(StoreError::NotAsReviewed(_))
        ));
        assert_eq!(notes(Release::Alpha), "third");
        joy("rollback").succeeded();
        joy("rollback").succeeded();
        assert_eq!(store.read(&ALPHA).unwrap(), Sample::STARTER.files());
        assert_eq!(
            deeds(&*store, &Place::Release(Release::Official)),
            ["Promoted alpha", "As first seen"]
        );
    });
}

#[test]
fn a_player_never_gets_half_of_a_publish() {
    on_both_stores(|sandbox| {
        let store = sandbox.client("joy");
        let game = |number: usize| {
            let mut files = Sample::EMPTY.files();
            for file in 0..20 {
                set(
                    &mut files,
                    &format!("{file}.txt"),
                    &format!("{file} of {number}"),
                );
            }
            files
        };
        let publish = |number| {
            put(&*store, "draft", &game(number));
            store.publish(&to_alpha("draft")).unwrap();
        };
        publish(0);
        std::thread::scope(|scope| {
            let publisher = scope.spawn(|| (1..15).for_each(publish));
            while !publisher.is_finished() {
                let seen = store.read(&ALPHA).unwrap();
                assert!((0..15).any(|number| seen == game(number)));
            }
        });
    });
}
