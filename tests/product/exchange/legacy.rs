//! Folders from before `game.json`.

use dungeon_content::{Files, GamePath, Stored, dump};
use dungeon_tests::*;
use serde_json::json;

use crate::dumped_actor;

const ACTORS: &str = r#"[ // Kept from npc.json
	{"Unique Name": "Hero", "Map": "hall", "X": 1, "Y": 1, "Sprite": "sprite:/ink.php?path=Dungeon/assets/tiles/hero.csv&png"},
	{"Unique Name": "Band", "BGM": "C:\\Users\\Me\\My Music, old\\crypt.mp3", "Voice": "/srv/www/sounds/ah.ogg", "From": "assets/npc.json", "Note": "Press A / B: my_npc.json is https://example.com/a.mp3"}]"#;

fn legacy_with(actors: &str) -> Files {
    let mut files = files_of(&fixture("legacy"));
    files.insert(GamePath::new("npc.json"), actors.as_bytes().to_vec().into());
    files
}

#[test]
fn a_legacy_folder_opens_plays_and_saves_as_it_is() {
    let game = Stored::read(files_of(&fixture("legacy"))).unwrap();
    assert_eq!(play(&game, "move right 1").unwrap().position(), at(2, 1));
    assert_eq!(
        (
            &dump(game.content())["game"]["Tile Size"],
            game.write(game.content()).files()
        ),
        (&json!(8), game.files())
    );
    assert!(
        crate::problems(&game)
            .iter()
            .any(|problem| problem.starts_with("npc.json:1: warning")
                && problem.contains("dungeon migrate"))
    );

    let mut editor = Driver::editing(&game);
    let saved = editor.click("Not now").enter("X", "2").saved();
    assert!(
        text_of(saved.files(), "npc.json").contains("\"X\": 2")
            && saved.files().keys().eq(game.files().keys())
    );
    editor
        .click_through(&["File", "Migrate a legacy game…", "Migrate"])
        .wait_for(|editor| editor.says("The game is migrated"));
    assert_eq!(
        (editor.saved().is_legacy(), editor.content()),
        (false, editor.sandbox.open("guest", "slot:draft").content())
    );
}

#[test]
fn migrating_backs_up_keeps_the_meaning_happens_once_and_reverts_exactly() {
    let old = Stored::read(legacy_with(ACTORS)).unwrap();
    let sandbox = Sandbox::with_game(&old);
    let files = || files_of(&sandbox.path("game"));
    let planned = sandbox.dungeon("migrate game --dry-run").succeeded().stdout;
    assert_eq!(&files(), old.files());
    assert_eq!(sandbox.dungeon("migrate game").succeeded().stdout, planned);
    assert!(
        planned.contains("npc.json: becomes actor.json")
            && planned.contains("npc.json:3: /srv/www/sounds/ah.ogg becomes ah"),
        "{planned}"
    );

    let new = sandbox.open("guest", "game");
    assert!(
        sandbox.read("game/conditions.json").contains("Types")
            && !crate::problems(&new).concat().contains("conditions.json")
    );
    assert_eq!(
        (
            sandbox.read("game/npc.json.c2-migration.bak"),
            text_of(new.files(), "abilities.csv.c2-migration.bak")
        ),
        (ACTORS.to_owned(), text_of(old.files(), "abilities.csv"))
    );
    assert!(
        sandbox
            .read("game/actor.json")
            .contains("// Kept from actor.json")
            && sandbox
                .read("game/abilities.csv")
                .contains("sprite:key.csv,key.csv")
    );
    let band = dumped_actor(new.content(), "Band");
    assert_eq!(
        json!([
            band["BGM"],
            band["From"],
            band["Note"],
            dumped_actor(new.content(), "Hero")["Sprite"]
        ]),
        json!([
            "crypt",
            "assets/actor.json",
            "Press A / B: my_npc.json is https://example.com/a.mp3",
            ["hero.csv"]
        ])
    );
    for part in &["actors", "abilities", "tiles", "maps"] {
        assert_eq!(dump(new.content())[part], dump(old.content())[part]);
    }

    assert_eq!(
        (
            &sandbox.dungeon("migrate game").succeeded().stdout[..],
            &files()
        ),
        ("", new.files())
    );
    sandbox.dungeon("migrate game --revert").succeeded();
    assert_eq!(&files(), old.files());
}

#[test]
fn reverting_keeps_later_work_and_a_broken_folder_is_not_migrated() {
    let sandbox = Sandbox::with_game(&Stored::read(legacy_with("[]")).unwrap());
    sandbox.dungeon("migrate game").succeeded();
    sandbox.write("game/actor.json", "[{}]");
    sandbox.dungeon("migrate game --revert").succeeded();
    assert_eq!(
        [
            sandbox.read("game/npc.json"),
            sandbox.read("game/actor.json.before-revert.bak")
        ],
        ["[]", "[{}]"]
    );
    sandbox.write("game/npc.json", "[\n{");
    sandbox
        .dungeon("migrate game")
        .refused(1, "game is unchanged: npc.json:2");
}
