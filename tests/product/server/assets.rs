//! The public assets, as a page, a cache or a CDN sees them.

use dungeon_slots::{Publication, Release};

use super::*;
use crate::store::slot;

#[test]
fn assets_have_etags_and_a_manifest_whose_hash_pins_a_publish() {
    let sandbox = Sandbox::served(&[]);
    let joy = sandbox.client("joy");
    let get = |path: &str| {
        sandbox
            .server()
            .request(&format!("GET /public/alpha/Dungeon/assets/{path}"))
    };
    let publish = |text: &str| {
        put(&*joy, "draft", &game_with("my notes.txt", text));
        joy.publish(&Publication::new(slot("draft"), Release::Alpha))
            .unwrap()
            .hash
            .to_string()
    };
    let first = publish("first");
    let manifest: Value = get("").send().unwrap().json().unwrap();
    let response = get("my%20notes.txt").send().unwrap();
    let tag = response.headers()["ETag"].to_str().unwrap().to_owned();
    assert_eq!(
        (
            &manifest["hash"],
            manifest["files"]["my notes.txt"].to_string()
        ),
        (&json!(first), tag.clone())
    );
    assert_eq!(response.headers()["Cache-Control"], "public, no-cache");
    assert_eq!(
        send(get("my%20notes.txt").header("If-None-Match", format!("\"other\", W/{tag}"))),
        (304, String::new())
    );

    publish("second");
    assert_eq!(
        send(get("my%20notes.txt").header("If-None-Match", &tag)),
        (200, "second".to_owned())
    );
    let pinned = get(&format!("my%20notes.txt?version={first}"))
        .send()
        .unwrap();
    assert!(
        pinned.headers()["Cache-Control"]
            .to_str()
            .unwrap()
            .contains("immutable")
            && pinned.text().unwrap() == "first"
    );
    assert_eq!(
        send(get(&format!("game.json?version={}", "0".repeat(64)))).0,
        404
    );
    // A slot's hash pins nothing, since that would show it to anyone.
    put(&*joy, "draft", &game_with("my notes.txt", "private"));
    assert_eq!(
        send(get(&format!(
            "my%20notes.txt?version={}",
            joy.history(&slot("draft")).unwrap()[0].hash
        )))
        .0,
        404
    );

    sandbox.write("home/public/alpha/Dungeon/assets/my notes.txt", "by hand");
    assert_eq!(send(get("my%20notes.txt")).1, "by hand");
}

#[test]
fn the_server_converts_as_the_command_does() {
    let sandbox = Sandbox::served(&[]);
    let get = |path: &str| {
        sandbox
            .server()
            .request(&format!("GET /public/official/Dungeon/assets/{path}"))
            .send()
            .unwrap()
    };
    let mut tags = std::collections::HashSet::new();
    for (request, media_type) in [
        ("tiles/wall.csv", "application/json"),
        ("tiles/wall.csv?raw", "text/csv"),
        ("tiles/wall.csv?png=1&w=8&h=4&style=cover", "image/png"),
    ] {
        let response = get(request);
        let mut command = sandbox.command(&format!("ink sample:catacombs {request}"));
        assert!(
            response.headers()["Content-Type"] == media_type
                && tags.insert(response.headers()["ETag"].clone())
        );
        assert_eq!(response.bytes().unwrap(), command.output().unwrap().stdout);
    }
    assert_eq!(
        ["tiles/wall.csv?png&w=99999", "tiles/nothing.csv"]
            .map(|request| get(request).status().as_u16()),
        [400, 404]
    );
}
