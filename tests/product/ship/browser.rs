//! The exported zip in real Chromium, inside a frame under a deep path.

use dungeon_slots::Sample;
use dungeon_tests::*;
use serde_json::json;

use super::{ready, titled};

fn hosted(sandbox: &Sandbox, game: &str) -> Host {
    sandbox
        .dungeon(&format!("export {game} --web -o game.zip"))
        .succeeded();
    Host::of(&sandbox.path("game.zip"))
}

const SAVE: &str = "Escape ArrowDown Enter";

#[test]
fn a_game_is_won_by_keys_across_a_reload_and_a_new_upload() {
    let sandbox = ready(&titled("Two Rooms"));
    let (host, browser) = (hosted(&sandbox, "game"), Browser::new(640, 360));
    let rows = browser
        .play(&host.url())
        .eval("dungeon.state().menu.rows.map((row) => row.label)");
    assert_eq!(
        rows,
        json!(["Continue", "New game", "How to play", "Settings"])
    );
    browser
        .keys("Enter ArrowDown ArrowDown")
        .reaches("x == 1 && y == 3")
        .keys(SAVE);
    browser.wait_until("localStorage['dungeon/two rooms/save.json']");

    sandbox.write("game/conditions.json", "{}");
    sandbox.dungeon("export game --web -o game.zip").succeeded();
    host.upload(&sandbox.path("game.zip"));
    browser
        .play(&host.url())
        .keys("Enter")
        .reaches("mode == 'world' && x == 1 && y == 3")
        .keys("ArrowUp");
    while browser.eval("dungeon.state().won") == false {
        assert!(
            browser
                .keys("ArrowRight")
                .eval("dungeon.state().tick")
                .as_u64()
                < Some(5000)
        );
    }
    browser
        .play(&host.url())
        .wait_until("JSON.parse(localStorage['dungeon/two rooms/rankings.json']).length == 1");
}

#[test]
fn every_playtest_of_the_samples_gives_the_native_state() {
    let (sandbox, browser) = (ready(&two_rooms()), Browser::new(960, 540));
    for sample in ["catacombs", "moonfall-cove"] {
        let game =
            dungeon_content::Stored::read(sample.parse::<Sample>().unwrap().files()).unwrap();
        browser
            .play(&hosted(&sandbox, &format!("sample:{sample}")).url())
            .pass(30);
        let colors: std::collections::HashSet<_> =
            browser.screenshot(sample).pixels().copied().collect();
        assert!(
            colors.len() > 100,
            "the title card and the map behind it are drawn"
        );
        assert!(game.content().playtests().count() > 0);
        for (name, path, _) in game.content().playtests() {
            let script = text_of(game.files(), path.as_str());
            let native = script
                .parse::<dungeon_sim::Script>()
                .unwrap()
                .play(game.content())
                .unwrap();
            let in_page = browser.eval(&format!("dungeon.run({})", json!(script)));
            assert_eq!(
                (&in_page["hash"], &in_page["tick"]),
                (&json!(native.hash()), &json!(native.ticks())),
                "{name}"
            );
        }
    }
    let refusal = browser.eval("(() => { try { dungeon.run('wait 1\\nexpect won') } catch (error) { return error.message } })()");
    assert!(
        refusal
            .as_str()
            .unwrap()
            .starts_with("line 2: expected won"),
        "{refusal}"
    );
    browser.reaches("mode == 'title'");
}

#[test]
fn a_game_of_format_2_plays_as_it_does_natively_and_keeps_its_automatic_save() {
    let (game, browser) = (chapter(), Browser::new(640, 360));
    let host = hosted(&ready(&game), "game");
    let script = dungeon_sim::solve(game.content(), &mut |_| true)
        .unwrap()
        .script
        .unwrap();
    let in_page = browser
        .play(&host.url())
        .eval(&format!("dungeon.run({})", json!(script)));
    assert_eq!(in_page["hash"], json!(play(&game, &script).unwrap().hash()));

    browser
        .keys("Enter ArrowLeft")
        .reaches("party.length == 2")
        .pass(20)
        .keys("ArrowRight")
        .reaches("x == 2")
        .pass(20);
    browser
        .keys("ArrowRight")
        .wait_until("Object.keys(localStorage).some((key) => key.endsWith('/save-auto.json'))");
    browser
        .play(&host.url())
        .keys("Enter")
        .reaches("map == 'cellar' && party.length == 2 && actors.Hero.Level == 2");
    browser
        .keys("Escape ArrowDown ArrowDown ArrowDown Enter")
        .reaches("menu.rows[0].label == 'Automatic'")
        .pass(20)
        .screenshot("load");
}

#[test]
fn touch_alone_wins_on_a_phone() {
    // Each walk ends at a wall, since a slow machine cannot lift a finger in time.
    let rows = ["H###########", ".###########", "k.....D....G"];
    let sandbox = ready(&Sketch::drawn(&rows, json!({})).game());
    let (host, browser) = (hosted(&sandbox, "game"), Browser::new(390, 844));
    assert_eq!(
        browser
            .play(&host.url())
            .pass(30)
            .eval("document.getElementById('game').width"),
        780
    );
    // In the HUD's units, from the bottom left corner.
    let at = |x: f32, y: f32| (x * 390.0 / 32.0, 844.0 - y * 390.0 / 32.0);
    let (down, right, ok) = (at(5.4, 3.5), at(8.5, 6.6), at(26.6, 3.5));
    browser.tap(at(16.0, 14.0)).screenshot("phone-title");
    browser.tap(ok).reaches("mode == 'world'");
    browser
        .touch(Some(down))
        .reaches("y == 2")
        .touch(None)
        .pass(24);
    browser.screenshot("phone");
    // For longer than egui's long press.
    browser.touch(Some(right)).reaches("won").touch(None);
}

/// Counts audio contexts, and keeps the loudest sample that was queued.
const LISTENER: &str = "
    window.heard = {contexts: 0, loudest: 0};
    window.AudioContext = class extends AudioContext { constructor(options) { super(options); heard.contexts++ } };
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        heard.loudest = Math.max(heard.loudest, ...this.buffer.getChannelData(0));
        start.call(this, when);
    };";

#[test]
fn sound_starts_at_the_first_gesture_and_music_is_fetched_when_it_is_wanted() {
    let sandbox = ready(&two_rooms());
    let (host, browser) = (hosted(&sandbox, "sample:catacombs"), Browser::new(480, 270));
    let tracks = || {
        host.requests()
            .iter()
            .filter(|name| name.starts_with("sound-"))
            .count()
    };
    browser.prepare_pages(LISTENER).play(&host.url()).pass(30);
    assert_eq!((browser.eval("heard.contexts"), tracks()), (json!(0), 1));
    // A key that makes no sound of its own.
    browser
        .keys("ArrowLeft")
        .wait_until("heard.loudest > 0.01")
        .keys("Enter")
        .reaches("mode != 'title'")
        .pass(60);
    assert!(tracks() > 1);
}

#[test]
fn a_hidden_tab_pauses_and_a_gamepad_plays_and_the_screen_fills() {
    let sandbox = ready(&titled("Two Rooms"));
    let (host, browser) = (hosted(&sandbox, "game"), Browser::new(640, 360));
    // No browser can be given a real one.
    browser.prepare_pages("window.pad = {index: 0, id: 'Pad (Vendor: 054c Product: 1)', buttons: [], axes: []}; navigator.getGamepads = () => [pad, null];");
    browser
        .play(&host.url())
        .on_element("full-screen", "click", json!({}))
        .wait_until("document.fullscreenElement");
    browser
        .shows("Leave full screen")
        .pass(10)
        .on_element("full-screen", "click", json!({}))
        .wait_until("!document.fullscreenElement");
    browser.eval("pad.buttons = [{pressed: true}]");
    browser.reaches("mode == 'world'").eval("pad.axes = [0, 1]");
    browser.reaches("y == 3").eval("pad.axes = []");

    browser.devtools("Target.createTarget", json!({"url": "about:blank"}));
    browser
        .wait_until("document.hidden")
        .reaches("mode == 'paused'");
}

#[test]
fn with_storage_refused_a_save_is_downloaded_and_loaded() {
    let sandbox = ready(&titled("Two Rooms"));
    let (host, browser) = (hosted(&sandbox, "game"), Browser::new(640, 480));
    browser.prepare_pages("Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('no', 'SecurityError') }})");
    browser.devtools(
        "Browser.setDownloadBehavior",
        json!({"behavior": "allow", "downloadPath": sandbox.path("")}),
    );
    browser
        .play(&host.url())
        .shows("does not let the game keep anything")
        .keys("Enter ArrowDown")
        .keys(SAVE);
    browser.keys("Escape").screenshot("no-storage");
    browser.on_element("download", "click", json!({}));
    let file = sandbox.path("Two Rooms save.json");
    for _ in (0..100).take_while(|_| !file.exists()) {
        browser.pass(10);
    }
    sandbox.write(
        "other.json",
        sandbox
            .read("Two Rooms save.json")
            .replace("two rooms", "moonfall"),
    );
    sandbox.write("damaged.json", "{");

    let load =
        |name: &str| browser.on_element("save-file", "value", json!({"text": sandbox.path(name)}));
    browser.play(&host.url()).reaches("menu.rows[0].refusal");
    load("other.json").shows("a save of another game");
    load("damaged.json").shows("damaged.json cannot be loaded: it is damaged");
    load("Two Rooms save.json")
        .reaches("!menu.rows[0].refusal")
        .keys("Enter")
        .reaches("mode == 'world' && y == 2");
}

#[test]
fn each_failure_gives_a_plain_message() {
    let title = "</title><script>window.owned = 1</script> {{script}} \"&";
    let sandbox = ready(&titled(title));
    let (host, browser) = (hosted(&sandbox, "game"), Browser::new(640, 360));
    assert_eq!(
        browser
            .play(&host.url())
            .eval("[document.title, window.owned]"),
        json!([title, null])
    );
    browser.eval("document.getElementById('game').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
    browser.shows("took the graphics away");

    browser
        .prepare_pages("WebGL2RenderingContext.prototype.createShader = () => null")
        .go(&host.url())
        .shows("A fault stopped the game");
    host.lose(".pack");
    browser
        .go(&host.url())
        .shows("could not be downloaded")
        .shows("answered 404")
        .screenshot("failure");
    browser
        .prepare_pages("HTMLCanvasElement.prototype.getContext = () => null")
        .go(&host.url())
        .shows("needs WebGL 2");
    host.lose(".js");
    browser.go(&host.url()).shows("could not be downloaded");
    sandbox.dungeon("export game --web -o site").succeeded();
    browser
        .go(&format!(
            "file://{}",
            sandbox.path("site/index.html").display()
        ))
        .shows("from a web server");
}

#[test]
fn a_page_starts_in_the_browsers_language_with_the_games_font_and_keeps_the_players_choice() {
    let font = "/usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf";
    let files = [
        (
            "languages/ar.po",
            std::fs::read(fixture("languages/ar.po")).unwrap(),
        ),
        ("fonts/arabic.ttf", std::fs::read(font).unwrap()),
    ];
    let game = with_files(&sample_game("catacombs"), &files);
    assert_eq!(problems(&game), [""; 0]);
    let (host, browser) = (hosted(&ready(&game), "game"), Browser::new(640, 360));
    browser.prepare_pages(
        "Object.defineProperty(navigator, 'languages', { value: ['de', 'ar-EG', 'en'] })",
    );
    browser.play(&host.url()).pass(30).shows("تنزيل الحفظ");
    let arabic = browser.screenshot("arabic-title");
    assert_eq!(
        browser.eval("dungeon.state().menu.rows[1].label"),
        "New game"
    );

    browser
        .keys("ArrowDown ArrowDown Enter")
        .reaches("mode == 'settings'")
        .keys("Tab ArrowRight");
    browser
        .wait_until("JSON.parse(localStorage['dungeon/catacombs/settings.json']).Language == 'en'");
    browser.play(&host.url()).pass(30).shows("Download save");
    assert!(browser.screenshot("english-title") != arabic);
}

#[test]
fn the_puzzle_plays_in_a_page_as_it_does_natively() {
    let (game, browser) = (crate::puzzle::vault(), Browser::new(390, 844));
    let host = hosted(&ready(&game), "game");
    let script = "move left\nsolve-puzzle\nmove right 3\nexpect won";
    let in_page = browser
        .play(&host.url())
        .eval(&format!("dungeon.run({})", json!(script)));
    assert_eq!(in_page["hash"], json!(play(&game, script).unwrap().hash()));

    browser
        .keys("Enter")
        .reaches("mode == 'world'")
        .keys("ArrowLeft")
        .reaches("mode == 'puzzle'");
    browser
        .keys("Enter")
        .wait_until("dungeon.state().puzzle.stuck.length > 0")
        .pass(30)
        .screenshot("puzzle");
    browser
        .keys("Escape ArrowDown Enter")
        .reaches("mode == 'world'");
}
