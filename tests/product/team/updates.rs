//! Updating a slot from a release.

use dungeon_slots::{IfExists, Rollback};

use super::*;

fn behind(store: &dyn Store, slot: &str) -> usize {
    let standing = store.team().unwrap().standing(&name(slot), Release::Alpha);
    standing.unwrap().behind.len()
}

#[test]
fn an_update_merges_or_lists_its_conflicts_and_changes_nothing() {
    on_both_stores(|sandbox| {
        let [guest, joy] = team_of(sandbox, ["guest", "joy"]);
        assert!(
            sandbox
                .dungeon("update draft")
                .succeeded()
                .stderr
                .contains("has all that is in alpha")
        );
        save(&*guest, paint(0, "key"));
        save(&*joy, paint(1, "door"));
        publish(&*joy);
        assert_eq!(behind(&*guest, "draft"), 1);
        sandbox.dungeon("update draft").succeeded();
        assert_eq!(
            (top_row(&draft(&*guest)), behind(&*guest, "draft")),
            ("key door wall".into(), 0)
        );
        assert_eq!(
            deeds(&*guest, &slot("draft")),
            ["Updated from alpha", "Saved", "Created"]
        );
        let publication = Publication::new(slot("draft"), Release::Alpha);
        assert_eq!(publication.overtaken_by(&*guest).unwrap(), []);

        for (prefer, sight) in [("mine", 11), ("theirs", 22)] {
            save(&*guest, set_sight(sight + i32::from(prefer == "theirs")));
            save(&*joy, set_sight(sight + i32::from(prefer == "mine")));
            publish(&*joy);
            let before = draft(&*guest);
            sandbox
                .dungeon("update draft")
                .refused(1, "conflict in actor Hero, Sight");
            assert_eq!(
                (draft(&*guest).files(), behind(&*guest, "draft")),
                (before.files(), 1)
            );
            sandbox
                .dungeon(&format!("update draft --prefer {prefer}"))
                .succeeded();
            assert_eq!(
                dumped_actor(draft(&*guest).content(), "Hero")["Sight"],
                sight
            );
            assert_eq!(behind(&*guest, "draft"), 0);
            let earlier = guest.history(&slot("draft")).unwrap()[1].version;
            assert_eq!(
                &guest.read_version(&slot("draft"), earlier).unwrap(),
                before.files()
            );
        }
    });
}

#[test]
fn a_slot_knows_where_it_came_from_however_it_was_made() {
    on_both_stores(|sandbox| {
        let [guest, joy] = team_of(sandbox, ["guest", "joy"]);
        let mine = edited(&two_rooms(), paint(0, "key"));
        save(&*joy, paint(1, "door"));
        publish(&*joy);
        // All are made after the release has moved on.
        put(&*guest, "from a folder", mine.files());
        put(&*guest, "draft", mine.files());
        put(&*guest, "copy", mine.files());
        guest.rename_slot(&name("copy"), &name("renamed")).unwrap();
        let (team, present) = (guest.team().unwrap(), alpha(&*guest));
        let newer = edited(&present, paint(1, "chest"));
        team.write_copy(
            &name("saved as"),
            newer.files(),
            IfExists::Refuse,
            Manifest::of(present.files()).hash(),
        )
        .unwrap();
        assert_eq!(
            ["from a folder", "draft", "renamed", "saved as"].map(|slot| behind(&*guest, slot)),
            [1, 1, 1, 0]
        );

        sandbox.dungeon("update draft").succeeded();
        sandbox.dungeon("slots restore draft 2").succeeded();
        assert_eq!(behind(&*guest, "draft"), 1);
    });
}

#[test]
fn a_rollback_takes_others_work_out_of_a_slot_and_never_its_own() {
    on_both_stores(|sandbox| {
        let [guest, joy] = team_of(sandbox, ["guest", "joy"]);
        save(&*joy, paint(1, "door"));
        publish(&*joy);
        sandbox.dungeon("update draft").succeeded();
        joy.roll_back(&Rollback::new(Release::Alpha)).unwrap();
        for user in ["guest", "joy"] {
            sandbox
                .dungeon(&format!("--user {user} update draft"))
                .succeeded();
        }
        assert_eq!(
            [&guest, &joy].map(|user| top_row(&draft(&**user))),
            ["wall wall wall", "wall door wall"]
        );
    });
}

#[test]
fn the_history_says_what_was_added_and_removed() {
    on_both_stores(|sandbox| {
        let [guest] = team_of(sandbox, ["guest"]);
        save(&*guest, |game| {
            game.add_map(&name("cellar"), dungeon_content::Size::new(3, 3))?;
            game.remove_actor(game.content().actor_named("Old Chest").unwrap())?;
            set_sight(2)(game)
        });
        let changes = &guest.history(&slot("draft")).unwrap()[0].changes;
        assert_eq!(
            changes,
            "added map cellar, removed actor Old Chest, actor Hero"
        );
    });
}

#[test]
fn what_an_author_takes_back_stays_out_in_whatever_order_offers_and_updates_come() {
    // Each step is a command, or a user, a column and a tile to paint there.
    let stories = [
        (
            "guest 0 key; offer draft; joy 1 door; joy; update draft; accept 1; guest 0 wall; offer draft; accept 2; update draft",
            "wall door wall",
        ),
        (
            "guest 0 key; offer draft; guest 0 wall; guest 2 key; offer draft; accept 2; accept 1; update draft",
            "wall wall key",
        ),
        (
            "joy 0 floor; joy; update draft; guest 0 wall; offer draft; accept 1; update draft",
            "wall wall wall",
        ),
        (
            "joy 0 key; joy; --user joy promote; joy 0 wall; joy; update draft; update draft --release official",
            "wall wall wall",
        ),
    ];
    for (story, expected) in stories {
        let sandbox = Sandbox::default();
        let [guest, joy] = team_of(&sandbox, ["guest", "joy"]);
        for step in story.split("; ") {
            match step.split(' ').collect::<Vec<_>>()[..] {
                ["joy"] => publish(&*joy),
                ["guest", x, tile] => save(&*guest, paint(x.parse().unwrap(), tile)),
                ["joy", x, tile] => save(&*joy, paint(x.parse().unwrap(), tile)),
                ["accept", offer] => {
                    _ = sandbox
                        .dungeon(&format!("--user joy offers accept {offer}"))
                        .succeeded()
                }
                _ => _ = sandbox.dungeon(step).succeeded(),
            }
        }
        assert_eq!(
            [draft(&*guest), alpha(&*guest)].map(|game| top_row(&game)),
            [expected; 2],
            "{story}"
        );
    }
}

#[test]
fn an_offer_that_was_merged_and_rolled_back_stays_in_its_slot() {
    let sandbox = Sandbox::default();
    let [guest, joy] = team_of(&sandbox, ["guest", "joy"]);
    save(&*guest, paint(0, "key"));
    save(&*joy, paint(1, "door"));
    publish(&*joy);
    for step in ["offer draft", "--user joy offers accept 1", "update draft"] {
        sandbox.dungeon(step).succeeded();
    }
    joy.roll_back(&Rollback::new(Release::Alpha)).unwrap();
    sandbox.dungeon("update draft").succeeded();
    assert_eq!(top_row(&draft(&*guest)), "key door wall");
}

#[test]
fn a_copy_of_a_shared_slot_comes_from_what_that_came_from() {
    let sandbox = Sandbox::default();
    let [guest, joy, sam] = team_of(&sandbox, ["guest", "joy", "sam"]);
    save(&*joy, paint(1, "door"));
    publish(&*joy);
    save(&*sam, paint(0, "key"));
    sandbox.dungeon("--user sam update draft").succeeded();
    sam.team()
        .unwrap()
        .share(&name("draft"), &name("guest"), true)
        .unwrap();
    sandbox
        .dungeon("copy shared:sam/draft slot:draft --force")
        .succeeded();
    save(&*joy, paint(1, "wall"));
    publish(&*joy);
    sandbox.dungeon("update draft").succeeded();
    assert_eq!(top_row(&draft(&*guest)), "key wall wall");
}
