//! Who may send and see reports, and what becomes of one.

use dungeon_slots::{GameSource, StoreError};

use super::*;

fn send(store: &dyn Store, game: &str, report: &BugReport) -> Result<u32, StoreError> {
    let game: GameSource = game.parse().unwrap();
    store
        .team()?
        .send_report(&game, report)
        .map(|number| number.0)
}

#[test]
fn a_report_plays_to_its_hash_on_its_version_whatever_is_published_since() {
    on_both_stores(|sandbox| {
        let [_guest, tester, joy] = team_of(sandbox, ["guest", "tester", "joy"]);
        let report = report_on(&two_rooms(), "stuck\nscreenshot stolen.png\u{1b}[2J");
        assert_eq!(send(&*tester, "public:alpha", &report).unwrap(), 1);
        save(&*joy, |game| {
            game.paint("hall", 0, Some(("wall", Flips::default())), [at(3, 1)])
        });
        publish(&*joy);
        assert!(alpha(&*joy).files().keys().eq(two_rooms().files().keys()));

        sandbox.write(
            "run.play",
            sandbox.dungeon("reports script 1").succeeded().stdout,
        );
        let hash = |game: &str| {
            sandbox
                .dungeon(&format!("run {game} --script run.play"))
                .succeeded()
                .json()["hash"]
                .clone()
        };
        assert!(hash("report:1") == report.hash && hash("public:alpha") != report.hash);
        assert!(!sandbox.path("stolen.png").exists());
        let listed = sandbox.dungeon("reports list").stdout;
        assert!(
            listed.contains("from tester on alpha, at 3, 1 of hall") && !listed.contains('\u{1b}'),
            "{listed}"
        );

        sandbox.dungeon("reports close 1 --note mended").succeeded();
        let seen = &tester.team().unwrap().reports().unwrap()[0];
        assert!(seen.closed && seen.answer == "mended" && seen.answered_by == Some(name("guest")));
    });
}

#[test]
fn a_report_on_a_slot_is_for_its_owner_and_opens_no_other_game() {
    on_both_stores(|sandbox| {
        let [guest, tester, joy] = team_of(sandbox, ["guest", "tester", "joy"]);
        save(&*guest, paint(0, "key"));
        let report = report_on(&draft(&*guest), "");
        for game in [
            "shared:guest/draft",
            "public:alpha",
            "slot:draft",
            "sample:catacombs",
        ] {
            assert!(send(&*tester, game, &report).is_err(), "{game}");
        }
        sandbox.dungeon("share draft --with tester").succeeded();
        send(&*tester, "shared:guest/draft", &report).unwrap();
        assert_eq!(
            [&guest, &tester, &joy].map(|user| user.team().unwrap().reports().unwrap().len()),
            [1, 1, 0]
        );
        sandbox.dungeon("check report:1").succeeded();
        sandbox
            .dungeon("--user tester check report:1")
            .refused(1, "may open");
        for command in ["check report:1", "reports script 1", "reports close 1"] {
            sandbox
                .dungeon(&format!("--user joy {command}"))
                .refused(1, "there is no report 1");
        }
    });
}

#[test]
fn reports_are_limited_in_size_and_rate() {
    on_both_stores(|sandbox| {
        let [guest, tester] = team_of(sandbox, ["guest", "tester"]);
        let report = report_on(&two_rooms(), "");
        let mut large = report.clone();
        large.script = "hold up\n".repeat(120_000);
        assert!(matches!(
            send(&*tester, "public:alpha", &large),
            Err(StoreError::TooLarge(_))
        ));
        for _ in 0..6 {
            send(&*tester, "public:alpha", &report).unwrap();
        }
        assert!(matches!(
            send(&*tester, "public:alpha", &report),
            Err(StoreError::TooSoon(_))
        ));
        assert_eq!(send(&*guest, "public:alpha", &report).unwrap(), 7);
    });
}
