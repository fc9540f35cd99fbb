//! Quotas, pruning and backups.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use dungeon_slots::{Home, LocalStore, StoreError};

use super::*;
use crate::store::writing;

#[test]
fn a_quota_refuses_a_save_and_loses_nothing() {
    on_both_stores(|sandbox| {
        let [guest, joy] = team_of(sandbox, ["guest", "joy"]);
        assert!(matches!(
            guest.team().unwrap().set_quota(&name("guest"), None),
            Err(StoreError::NotPublisher { .. })
        ));
        joy.team()
            .unwrap()
            .set_quota(&name("Guest"), Some(1))
            .unwrap();
        save(&*guest, paint(0, "key"));
        let large = writing("notes.txt", &"x".repeat(1 << 20));
        let refusal = guest.save_slot(&name("draft"), &large).unwrap_err();
        assert!(
            refusal.to_string().contains("past their quota of 1 MiB"),
            "{refusal}"
        );
        assert_eq!(deeds(&*guest, &slot("draft")), ["Saved", "Created"]);
        joy.save_slot(&name("draft"), &large).unwrap();
        joy.team().unwrap().set_quota(&name("guest"), None).unwrap();
        guest.save_slot(&name("draft"), &large).unwrap();
        let usage = joy.team().unwrap().usage().unwrap();
        assert!(
            usage
                .iter()
                .any(|usage| usage.user == name("guest") && usage.bytes > 1 << 20)
        );
    });
}

#[test]
fn pruning_keeps_every_publish_and_whatever_rests_on_a_version() {
    on_both_stores(|sandbox| {
        let [guest, joy] = team_of(sandbox, ["guest", "joy"]);
        let team = guest.team().unwrap();
        for sight in 10..18 {
            save(&*guest, set_sight(sight));
            match sight {
                11 => _ = team.offer(&name("draft"), Release::Alpha, "").unwrap(),
                12 => save(&*guest, paint(0, "key")),
                14 => {
                    _ = team
                        .send_report(
                            &"slot:draft".parse().unwrap(),
                            &report_on(&draft(&*guest), ""),
                        )
                        .unwrap()
                }
                _ => {}
            }
        }
        save(&*joy, paint(1, "door"));
        publish(&*joy);
        let games = |place: &Place| -> std::collections::BTreeMap<_, _> {
            let versions = guest
                .history(place)
                .unwrap()
                .into_iter()
                .map(|version| version.version);
            versions
                .map(|number| (number.0, guest.read_version(place, number).unwrap()))
                .collect()
        };
        let (mut before, log) = (games(&slot("draft")), games(&ALPHA));
        assert!(team.prune(0).is_err());
        assert_eq!(joy.team().unwrap().prune(1).unwrap().versions, 0);
        let pruned = joy.team().unwrap().prune(0).unwrap();
        assert!(pruned.versions == 6 && pruned.bytes > 0, "{pruned}");
        before.retain(|number, _| [1, 3, 7, 10].contains(number));
        assert!(games(&slot("draft")) == before && games(&ALPHA) == log);
        for command in [
            "check report:1",
            "--user joy offers accept 1",
            "update draft",
        ] {
            sandbox.dungeon(command).succeeded();
        }
        assert_eq!(top_row(&draft(&*guest)), "key door wall");
    });
}

#[test]
fn a_backup_of_a_server_at_work_is_a_whole_home() {
    let sandbox = Sandbox::served(&[]);
    let [guest, joy] = team_of(&sandbox, ["guest", "joy"]);
    guest
        .team()
        .unwrap()
        .offer(&name("draft"), Release::Alpha, "")
        .unwrap();
    let is_done = AtomicBool::new(false);
    let server = |arguments: &[&str]| {
        let mut command = assert_cmd::Command::new(binary("dungeon-server"));
        Outcome::of(
            command
                .current_dir(sandbox.path(""))
                .args(["--home", "home"])
                .args(arguments),
        )
    };
    let copies = std::thread::scope(|scope| {
        scope.spawn(|| {
            // Each save changes two files, which must always agree.
            for sight in (10..).take_while(|_| !is_done.load(Relaxed)) {
                save(&*joy, |game| {
                    game.set_property(
                        &Subject::Settings,
                        "Title",
                        Some(Value::Text(sight.to_string())),
                    )?;
                    set_sight(sight)(game)
                });
                publish(&*joy);
            }
        });
        while joy.history(&ALPHA).unwrap().len() < 4 {}
        let by_editor = joy
            .team()
            .unwrap()
            .back_up()
            .map(|path| format!("home/{path}"));
        let outcomes = ["one", "two", "two"].map(|folder| server(&["backup", folder]).status);
        is_done.store(true, Relaxed);
        assert_eq!(outcomes, [0, 0, 1]);
        [by_editor.unwrap(), "one".into(), "two".into()]
    });
    for copy in copies {
        let joy = LocalStore::new(Home::new(Some(sandbox.path(&copy))), name("joy"));
        for game in [draft(&joy), alpha(&joy)] {
            assert_eq!(
                dumped_actor(game.content(), "Hero")["Sight"].to_string(),
                game.content().title()
            );
        }
        assert_eq!(deeds(&joy, &ALPHA)[0], "Published draft");
        assert_eq!(joy.team().unwrap().offers().unwrap().len(), 1);
        assert!(!sandbox.path(&copy).join("backups").exists());
    }
    let restored = Server::start(&sandbox.path("two"), &[]);
    assert!(restored.user("list").stdout.contains("guest\tdesigner\t1"));
    server(&["user", "quota", "guest", "20"]).succeeded();
    assert!(
        server(&["user", "quota"])
            .stdout
            .contains("guest\t0.0 MiB\t20 MiB")
    );
    assert!(
        server(&["prune", "--days", "0"])
            .succeeded()
            .stderr
            .starts_with("Removed")
    );
}
