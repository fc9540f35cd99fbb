//! The first release's client, against this server.

use serde_json::Value as Json;

use super::*;

/// A server whose histories have every kind of version that the first release lacks.
fn after_teamwork() -> Sandbox {
    let sandbox = Sandbox::served(&[]);
    let [guest, joy] = team_of(&sandbox, ["guest", "joy"]);
    save(&*guest, paint(0, "key"));
    save(&*joy, paint(1, "door"));
    for command in [
        "offer draft",
        "--user joy offers accept 1",
        "--user joy update draft",
    ] {
        sandbox.dungeon(command).succeeded();
    }
    sandbox
}

/// It refuses a whole history if one version lacks a key that it knows, or has a deed that it does not.
#[test]
fn every_version_has_the_keys_and_a_deed_that_it_knows() {
    const KEYS: &str =
        "version user time action changes note slot release from accepted_problems hash sequence";
    const DEEDS: &str =
        "found created saved replaced restored set_aside deleted published rolled_back";
    let sandbox = after_teamwork();
    let token = sandbox.server().token("joy");
    for game in ["releases/alpha", "slots/draft"] {
        let request = sandbox
            .server()
            .request(&format!("GET /api/{game}/history"));
        let versions: Vec<Json> = request.bearer_auth(&token).send().unwrap().json().unwrap();
        assert!(versions[0]["parent"].is_string());
        for version in versions {
            assert!(
                KEYS.split(' ').all(|key| version.get(key).is_some()),
                "{version}"
            );
            assert!(
                DEEDS.split(' ').any(|deed| version["action"] == deed),
                "{version}"
            );
        }
    }
}

#[test]
#[ignore = "it needs the first release's program, which `./dev promises` builds"]
fn the_real_program_signs_in_saves_publishes_and_rolls_back() {
    let program = std::env::var_os("DUNGEON_FIRST_RELEASE").unwrap();
    let sandbox = after_teamwork();
    let first = |arguments: &str| {
        let mut command = assert_cmd::Command::new(&program);
        command.current_dir(sandbox.path("")).args([
            "--home",
            "first",
            "--user",
            "joy",
            "--server",
            &sandbox.server().url(),
        ]);
        Outcome::of(command.args(arguments.split(' ')).write_stdin(PASSWORD))
    };
    first("offers list").refused(2, "unrecognized subcommand");
    for command in [
        "login --password-stdin",
        "slots list",
        "slots history draft",
        "log",
        "diff public:alpha@2 slot:draft",
        "copy public:alpha slot:old",
        "copy slot:draft folder",
        "copy folder slot:old --force",
        "publish old",
        "promote",
        "rollback",
        "slots restore draft 1",
        "slots delete draft",
        "logout",
    ] {
        first(command).succeeded();
    }
    sandbox.dungeon("--user joy update old").succeeded();
    assert_eq!(
        top_row(&sandbox.open("joy", "public:official")),
        "key door wall"
    );
}
