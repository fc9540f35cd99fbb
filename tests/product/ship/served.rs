//! The page of a release, from the real server.

use dungeon_content::pack::Pack;
use dungeon_content::{GamePath, Stored};
use dungeon_slots::{IfExists, Location, Place, Publication, Release};
use dungeon_tests::*;

use super::titled;

const PAGE: &str = "/public/alpha/Dungeon/";

fn publish(sandbox: &Sandbox, game: &Stored) {
    let joy = sandbox.client("joy");
    joy.write_slot(&name("draft"), game.files(), IfExists::Replace)
        .unwrap();
    joy.publish(&Publication::new(
        Place::Slot(name("draft")),
        Release::Alpha,
    ))
    .unwrap();
}

#[test]
fn a_page_gets_one_whole_game_in_files_that_caches_keep() {
    let sandbox = Sandbox::served(&[]);
    give_players(&sandbox);
    let get = |file: &str| sandbox.server().request(&format!("GET {PAGE}{file}"));
    let page = get("").send().unwrap();
    assert_eq!(page.headers()["cache-control"], "public, no-cache");
    let page = page.text().unwrap();
    let named = |ending: &str| page.split('"').find(|word| word.ends_with(ending)).unwrap();

    publish(&sandbox, &titled("Newer"));
    assert!(
        get("")
            .send()
            .unwrap()
            .text()
            .unwrap()
            .contains("<title>Newer</title>")
    );
    let pack = Pack::read(get(named(".pack")).send().unwrap()).unwrap();
    assert!(text_of(&pack.files, "game.json").contains("Catacombs"));
    let music = GamePath::new("sounds/title.ogg");
    let fetched = get(&pack.addresses[&music])
        .send()
        .unwrap()
        .bytes()
        .unwrap();
    assert!(dungeon_slots::Sample::STARTER.files()[&music].bytes() == Ok(&fetched));

    for ending in [".wasm", ".js"] {
        let compressed = get(named(ending))
            .header("accept-encoding", "br, gzip;q=0.5")
            .send()
            .unwrap();
        assert_eq!(compressed.headers()["content-encoding"], "gzip");
        assert_eq!(
            compressed.headers()["cache-control"],
            "public, max-age=31536000, immutable"
        );
        let plain = get(named(ending)).send().unwrap().bytes().unwrap();
        assert!(compressed.bytes().unwrap().len() < plain.len() / 2);
    }
    let moved = sandbox
        .server()
        .request("GET /public/alpha/Dungeon")
        .send()
        .unwrap();
    assert_eq!(moved.url().path(), PAGE);
}

#[test]
fn no_file_of_a_game_is_served_as_a_page_and_no_private_one_at_all() {
    let sandbox = Sandbox::served(&[]);
    give_players(&sandbox);
    let hash_of = |game: &Stored| {
        serde_json::json!(dungeon_slots::Manifest::of(game.files()))["evil.html"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let [public, private] =
        ["<script>1</script>", "secret"].map(|text| two_rooms_with(&[("evil.html", text)]));
    publish(&sandbox, &public);
    Location::Slot(name("mine"))
        .write(
            sandbox.client("guest").as_ref(),
            private.files(),
            IfExists::Refuse,
        )
        .unwrap();
    let (public, private) = (hash_of(&public), hash_of(&private));
    for file in [
        "evil.html".to_owned(),
        format!("sound-{public}.html"),
        format!("sound-{public}.ogg.js"),
        format!("sound-{private}.ogg"),
    ] {
        assert_eq!(
            sandbox
                .server()
                .request(&format!("GET {PAGE}{file}"))
                .send()
                .unwrap()
                .status(),
            404,
            "{file}"
        );
    }
}

#[test]
fn a_save_made_on_a_releases_page_lasts_across_a_publish() {
    let (sandbox, browser) = (Sandbox::served(&[]), Browser::new(640, 360));
    give_players(&sandbox);
    let url = format!("{}{PAGE}", sandbox.server().url());
    publish(&sandbox, &titled("Two Rooms"));
    browser
        .play(&url)
        .keys("Enter ArrowDown Escape ArrowDown Enter");
    let mut changed = titled("Two Rooms").files().clone();
    changed.insert(GamePath::new("input.json"), b"{}".as_slice().into());
    publish(&sandbox, &Stored::read(changed).unwrap());
    browser
        .play(&url)
        .keys("Enter")
        .reaches("mode == 'world' && y == 2");
    assert!(
        sandbox
            .dungeon("--user joy publish draft")
            .succeeded()
            .stderr
            .contains(&url)
    );
}
