//! Shared slots and links.

use super::*;

#[test]
fn a_shared_slot_is_read_by_those_named_and_ends_with_the_slot() {
    on_both_stores(|sandbox| {
        let [guest, _sam, _joy] = team_of(sandbox, ["guest", "sam", "joy"]);
        let check = |user: &str, slot: &str| {
            sandbox.dungeon(&format!("--user {user} check shared:guest/{slot}"))
        };
        check("sam", "draft").refused(1, "there is no slot");
        assert_eq!(
            sandbox.dungeon("share draft --with sam").succeeded().stdout,
            "sam\n"
        );
        save(&*guest, paint(0, "key"));
        sandbox
            .dungeon("--user sam copy shared:Guest/Draft slot:taken")
            .succeeded();
        assert_eq!(top_row(&sandbox.open("sam", "slot:taken")), "key wall wall");
        check("joy", "draft").refused(1, "there is no slot");

        guest.rename_slot(&name("draft"), &name("moved")).unwrap();
        put(&*guest, "draft", two_rooms().files());
        check("sam", "moved").succeeded();
        check("sam", "draft").refused(1, "there is no slot");
        guest.delete_slot(&name("moved")).unwrap();
        sandbox.dungeon("slots restore moved 1").succeeded();
        check("sam", "moved").refused(1, "there is no slot");

        sandbox.dungeon("share draft --with sam").succeeded();
        sandbox.dungeon("share draft --without SAM").succeeded();
        check("sam", "draft").refused(1, "there is no slot");
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_reaches_only_the_page_of_its_slot_until_it_expires_or_is_revoked() {
    let sandbox = Sandbox::served(&[]);
    give_players(&sandbox);
    let [guest] = team_of(&sandbox, ["guest"]);
    let other = crate::store::game_with("sounds/secret.ogg", "secret");
    put(&*guest, "other", &other);
    let make = || {
        sandbox
            .dungeon("share draft --link --days 2")
            .succeeded()
            .stdout
            .trim()
            .to_owned()
    };
    let (link, second) = (make(), make());
    let get = |link: &str, file: &str| {
        let route = link.strip_prefix(&sandbox.server().url()).unwrap();
        sandbox
            .server()
            .request(&format!("GET {route}{file}"))
            .send()
            .unwrap()
    };
    let page = get(&link, "");
    assert_eq!(page.headers()["cache-control"], "private, no-cache");
    let page = page.text().unwrap();
    let pack = page
        .split('"')
        .find(|word| word.ends_with(".pack"))
        .unwrap();
    let files = dungeon_content::pack::Pack::read(get(&link, pack))
        .unwrap()
        .files;
    assert!(
        files
            .keys()
            .all(|path| !path.as_str().starts_with("playtests"))
    );

    let [own, other] = [two_rooms().files(), &other].map(Manifest::of);
    let sound = serde_json::json!(other)["sounds/secret.ogg"]
        .as_str()
        .unwrap()
        .to_owned();
    let playtest = serde_json::json!(own)["playtests/win.play"]
        .as_str()
        .unwrap()
        .to_owned();
    for file in [
        pack.replace(&own.hash().to_string(), &other.hash().to_string()),
        format!("sound-{sound}.ogg"),
        format!("sound-{playtest}.ogg"),
        "assets/game.json".to_owned(),
    ] {
        assert_eq!(get(&link, &file).status(), 404, "{file}");
    }

    sandbox
        .dungeon(&format!("share draft --revoke {link}"))
        .succeeded();
    assert_eq!(
        [get(&link, ""), get(&link, pack), get(&second, "")].map(|answer| answer.status()),
        [404, 404, 200]
    );
    let records = rusqlite::Connection::open(sandbox.path("home/team.sqlite")).unwrap();
    records
        .execute("UPDATE shares SET expires = expires - 2 * 86400", [])
        .unwrap();
    assert!(get(&second, "").text().unwrap().contains("has expired"));
    sandbox
        .dungeon("share draft --with nobody")
        .refused(1, "no user named");
}
