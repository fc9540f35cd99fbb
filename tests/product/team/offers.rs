//! Offering, accepting, declining and withdrawing.

use dungeon_content::merge::Choices;
use dungeon_slots::{Acceptance, OfferNumber, StoreError};

use super::*;

fn offer(store: &dyn Store) -> OfferNumber {
    store
        .team()
        .unwrap()
        .offer(&name("draft"), Release::Alpha, "")
        .unwrap()
        .number
}

#[test]
fn two_offers_are_merged_and_the_log_names_author_and_publisher() {
    on_both_stores(|sandbox| {
        let [guest, sam, joy] = team_of(sandbox, ["guest", "sam", "joy"]);
        save(&*guest, paint(0, "key"));
        save(&*sam, paint(1, "door"));
        assert_eq!(
            sandbox
                .dungeon("offer draft --note keys")
                .succeeded()
                .stdout,
            "1\n"
        );
        assert_eq!(
            sandbox.dungeon("--user sam offer draft").succeeded().stdout,
            "2\n"
        );
        // What is saved later is no part of the offer.
        save(&*guest, paint(0, "chest"));

        let count = |user: &str| {
            sandbox
                .dungeon(&format!("--user {user} offers list --json"))
                .json()
                .as_array()
                .unwrap()
                .len()
        };
        assert_eq!(["guest", "sam", "joy"].map(count), [1, 1, 2]);
        sandbox.dungeon("check offer:1").succeeded();
        sandbox
            .dungeon("--user joy diff public:alpha offer:2")
            .succeeded();
        sandbox
            .dungeon("check offer:2")
            .refused(1, "there is no offer 2 that guest may see");
        sandbox
            .dungeon("offers accept 1")
            .refused(1, "guest may not publish");
        sandbox
            .dungeon("copy sample:empty offer:1 --force")
            .refused(2, "read-only");

        for number in [2, 1] {
            sandbox
                .dungeon(&format!("--user joy offers accept {number}"))
                .succeeded();
        }
        assert_eq!(top_row(&alpha(&*joy)), "key door wall");
        let log = sandbox.dungeon("log --json").json();
        assert_eq!(
            ["user", "author", "note"].map(|key| log[0][key].clone()),
            ["joy", "guest", "keys"]
        );
        assert!(
            sandbox
                .dungeon("offers list")
                .stdout
                .contains("accepted by joy")
        );
        sandbox
            .dungeon("--user joy offers accept 1")
            .refused(1, "has been accepted already");
        sandbox
            .dungeon("offers withdraw 1")
            .refused(1, "has been accepted already");

        // The author has changed the same cell again, and that is no conflict with their own offer.
        sandbox.dungeon("update draft").succeeded();
        assert_eq!(top_row(&draft(&*guest)), "chest door wall");
    });
}

#[test]
fn a_conflict_a_failure_or_a_release_that_moved_on_stops_an_acceptance() {
    on_both_stores(|sandbox| {
        let [guest, joy] = team_of(sandbox, ["guest", "joy"]);
        save(&*guest, paint(0, "key"));
        save(&*guest, |game| {
            game.write_script("playtests", &name("wrong"), "expect won")
        });
        let number = offer(&*guest);
        let team = joy.team().unwrap();
        let mut acceptance = Acceptance::new(number);
        acceptance.reviewed = Some(
            team.offers().unwrap()[0]
                .review(&*joy, &Choices::default())
                .unwrap()
                .review
                .reviewed,
        );
        save(&*joy, paint(0, "door"));
        publish(&*joy);
        assert!(matches!(
            team.accept(&acceptance),
            Err(StoreError::NotAsReviewed(_))
        ));

        let accept = |flags: &str| sandbox.dungeon(&format!("--user joy offers accept 1 {flags}"));
        accept("--allow-problems")
            .refused(1, "map hall, ground, the cell at 0, 0: key, against door");
        accept("--prefer offer").refused(1, "playtest fails");
        assert_eq!(top_row(&alpha(&*joy)), "door wall wall");
        accept("--prefer offer --allow-problems").succeeded();
        assert_eq!(top_row(&alpha(&*joy)), "key wall wall");
        assert_eq!(
            deeds(&*joy, &ALPHA)[0],
            "Accepted offer 1 by guest with 1 problem"
        );
    });
}

#[test]
fn only_its_author_withdraws_an_offer_and_only_a_publisher_declines_it() {
    on_both_stores(|sandbox| {
        let [guest, joy] = team_of(sandbox, ["guest", "joy"]);
        save(&*guest, paint(0, "key"));
        let _ = [offer(&*guest), offer(&*guest)];
        // An offer outlasts its slot.
        guest.delete_slot(&name("draft")).unwrap();
        sandbox.dungeon("--user joy check offer:1").succeeded();
        sandbox
            .dungeon("offers decline 1 --note no")
            .refused(1, "may not publish");
        sandbox
            .dungeon("--user joy offers withdraw 2")
            .refused(1, "only guest can");
        sandbox
            .dungeon("--user joy offers decline 1 --note later")
            .succeeded();
        sandbox.dungeon("offers withdraw 2").succeeded();
        let offers = sandbox.dungeon("offers list --json").json();
        assert_eq!(
            [
                &offers[0]["state"],
                &offers[1]["state"],
                &offers[1]["answer"]
            ],
            ["withdrawn", "declined", "later"]
        );
        for number in [1, 2] {
            sandbox
                .dungeon(&format!("--user joy offers accept {number}"))
                .refused(1, "already");
        }
        assert_eq!(alpha(&*joy).files(), two_rooms().files());
    });
}

#[test]
fn publishers_who_accept_at_once_lose_no_offer_and_accept_none_twice() {
    on_both_stores(|sandbox| {
        let designers = team_of(sandbox, ["a", "b", "c"]);
        for (x, designer) in (0..).zip(&designers) {
            save(&**designer, paint(x, "key"));
            offer(&**designer);
        }
        let joy = sandbox.client("joy");
        let accepted = std::thread::scope(|scope| {
            let accept = |number| {
                let team = joy.team().unwrap();
                scope.spawn(move || team.accept(&Acceptance::new(OfferNumber(number))).is_ok())
            };
            [1, 2, 3, 1, 2, 3]
                .map(accept)
                .map(|thread| thread.join().unwrap())
        });
        assert_eq!(accepted.iter().filter(|is_ok| **is_ok).count(), 3);
        assert_eq!(top_row(&alpha(&*joy)), "key key key");
    });
}

#[test]
fn a_playtest_that_is_known_to_fail_stops_nothing() {
    on_both_stores(|sandbox| {
        let [joy] = team_of(sandbox, ["joy"]);
        save(&*joy, |game| {
            game.write_script("playtests", &name("bug"), "known-to-fail\nexpect won")
        });
        let tested = sandbox.dungeon("--user joy test slot:draft").succeeded();
        assert!(
            tested.stdout.starts_with("known   bug") && tested.stderr.contains("1 known to fail")
        );
        publish(&*joy);
    });
}
