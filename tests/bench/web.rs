//! The starter game in headless Chromium.

use std::io::Write;

use dungeon_tests::{Browser, Host, Sandbox, give_players};

use crate::{median, report};

/// Notes when `window.dungeon` appears, and how long each frame's callback takes.
const STOPWATCH: &str = "
    window.frameTimes = [];
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => request((time) => {
        const start = performance.now();
        draw(time);
        frameTimes.push([start, performance.now() - start]);
        queueMicrotask(() => { if (window.dungeon) window.firstFrame ??= performance.now() });
    });";

fn gzipped(bytes: &[u8]) -> f64 {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(bytes)
        .and_then(|()| gzip.finish())
        .map_or(f64::NAN, |bytes| bytes.len() as f64 / 1e6)
}

pub(crate) fn web() {
    let sandbox = Sandbox::default();
    give_players(&sandbox);
    sandbox
        .dungeon("export sample:catacombs --web -o game.zip")
        .succeeded();
    let (host, browser) = (Host::of(&sandbox.path("game.zip")), Browser::new(1280, 720));
    browser.prepare_pages(STOPWATCH);
    let number = |expression: &str| browser.eval(expression).as_f64().unwrap_or(f64::NAN);
    let to_title = median((0..5).map(|_| {
        browser.play(&host.url()).wait_until("window.firstFrame");
        number("firstFrame")
    }));
    let asked: std::collections::BTreeSet<_> = host.requests().into_iter().collect();
    let megabytes = |start: &[&str]| -> f64 {
        let names = asked
            .iter()
            .filter(|name| start.iter().any(|start| name.starts_with(start)));
        names.map(|name| gzipped(&host.file(name))).sum()
    };
    let (player, game) = (megabytes(&["player-", "index"]), megabytes(&["game-"]));
    report(
        "In a browser, to the title card",
        format!("{player:.2} MB of player and {game:.2} MB of game in gzip, {to_title:.0} ms"),
        "a player of at most 2.5 MB",
        player <= 2.5,
    );

    browser.keys("Enter").eval("frameTimes.length = 0");
    for _ in 0..5 {
        browser.keys("ArrowRight ArrowLeft");
    }
    let own =
        number("frameTimes.map(([, time]) => time).sort((a, b) => a - b)[frameTimes.length >> 1]");
    let whole = number("(frameTimes.at(-1)[0] - frameTimes[0][0]) / (frameTimes.length - 1)");
    report(
        "A frame of play in a browser",
        format!("{own:.1} ms our own; {whole:.0} ms in all"),
        "under 8 ms of our own",
        own < 8.0,
    );
}
