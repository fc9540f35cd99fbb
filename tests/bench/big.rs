//! A whole game of a realistic size, and one of ten times that.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use dungeon_content::{Color, Files, GamePath, Image, Size, Stored, write_image};
use dungeon_sim::Game;
use dungeon_tests::{Sandbox, at, binary, long_game};
use egui::{Key, Modifiers};
use serde_json::json;

use crate::files::measure;
use crate::window::Window;
use crate::{median, report, timed};

const SCALES: [usize; 2] = [1, 10];
const SIDE: i32 = 64;
const TRACK_BYTES: u32 = 4_000_000;
/// A folder that was written a moment ago is read afresh each time, which a designer's game is not.
const SETTLING: Duration = Duration::from_secs(4);

/// Noise, which compresses no better than real music.
fn track(number: usize) -> Vec<u8> {
    let mut bytes = b"RIFF".to_vec();
    bytes.extend((TRACK_BYTES + 36).to_le_bytes());
    bytes.extend(b"WAVEfmt ");
    // Sixteen bits of PCM, in one channel, at 22,050 Hz.
    bytes.extend(
        [16, 0x1_0001, 22_050, 44_100, 0x10_0002_u32]
            .map(u32::to_le_bytes)
            .as_flattened(),
    );
    bytes.extend(b"data");
    bytes.extend(TRACK_BYTES.to_le_bytes());
    bytes.extend(
        (0..TRACK_BYTES as i32 / 8)
            .flat_map(|step| at(step, 0).scrambled(number as u64).to_le_bytes()),
    );
    bytes
}

fn layer(cell: impl Fn(i32, i32) -> Option<u64>) -> Vec<u8> {
    let text = |x, y| cell(x, y).map_or(".".to_owned(), |number| number.to_string());
    let row = |y| (0..SIDE).map(|x| text(x, y)).collect::<Vec<_>>().join(",") + "\r\n";
    (0..SIDE).map(row).collect::<String>().into()
}

/// For each step of the scale: 60 maps of three layers, 3,000 actors, 2,000 images and 40 MB of music.
fn big_game(scale: usize) -> Stored {
    let (maps, images, tracks) = (60 * scale, 2000 * scale, 10 * scale);
    let mut sketch = long_game(maps);
    let image = |number: usize| format!("art{}", number % images);
    for (index, actor) in sketch.actors.iter_mut().enumerate() {
        actor["Sprite"] = json!([image(index)]);
        if actor["Type"] == "Door" {
            actor["BGM"] = format!("track{}", index / 50 % tracks).into();
        }
    }
    let mut files = Files::new();
    let mut put = |path: String, bytes: Vec<u8>| files.insert(GamePath::new(&path), bytes.into());
    let settings = json!({"Format": 1, "Title": "Big", "Party": ["Hero"]});
    put("game.json".into(), settings.to_string().into());
    put(
        "tiles.json".into(),
        br#"{"art0": {"Blocking": true}}"#.into(),
    );
    put(
        "actor.json".into(),
        format!("{:#}", json!(sketch.actors)).into(),
    );
    put("abilities.csv".into(), sketch.abilities.into());
    for number in 0..images {
        let pixels = Image::from_fn(Size::new(16, 16), |pixel| {
            match pixel.scrambled(number as u64) % 6 {
                0 => Color::TRANSPARENT,
                shade => Color(
                    (at(shade as i32, 0).scrambled(number as u64) as u32 | 0xFF).to_be_bytes(),
                ),
            }
        });
        put(
            format!("tiles/{}.csv", image(number)),
            write_image(&pixels, None),
        );
    }
    for number in 0..tracks {
        put(format!("sounds/track{number}.wav"), track(number));
    }
    let mut script = String::new();
    for number in 0..maps {
        let floors = (0..40).map(|index| image(1 + (number * 40 + index) % (images - 1)));
        let legend: Vec<_> = std::iter::once(image(0)).chain(floors).collect();
        let layers = [("ground", -10), ("walls", -5), ("decor", 5)]
            .map(|(name, z)| json!({"Name": name, "ZIndex": z}));
        let map = json!({"Width": SIDE, "Height": SIDE, "Legend": legend, "Layers": layers});
        let rows = &sketch.maps[&format!("m{number}")];
        let chance = |x, y| at(x, y).scrambled(number as u64);
        let file = |name: &str| format!("maps/m{number}/{name}");
        put(file("map.json"), map.to_string().into());
        put(
            file("ground.csv"),
            layer(|x, y| Some(2 + chance(x, y) % 40)),
        );
        put(
            file("walls.csv"),
            layer(|x, y| (rows[y as usize][x as usize] == b'#').then_some(1)),
        );
        put(
            file("decor.csv"),
            layer(|x, y| Some(2 + chance(x, y) / 40 % 400).filter(|tile| *tile < 42)),
        );
        script += &format!(
            "walk-to {} 1\nmove right 1\nexpect open(\"Door {number}\")\nmove right 3\n",
            SIDE - 5
        );
    }
    put(
        "playtests/win.play".into(),
        (script + "expect won\n").into(),
    );
    Stored::read(files).expect("it has a game.json")
}

pub(crate) fn tick() {
    let mut games = SCALES.map(|scale| Game::new(big_game(scale).content(), 0).expect("it starts"));
    let mut times = [const { Vec::new() }; 2];
    for _ in 0..9 {
        for (game, times) in games.iter_mut().zip(&mut times) {
            times.push(timed(|| (0..10_000).for_each(|_| _ = game.tick(&[]))) / 10.0);
        }
    }
    let [small, large] = times.map(median);
    let text = format!("{small:.2} µs and {large:.2} µs");
    report(
        "An idle tick, with 50 actors on the map",
        text,
        "within 1.5× of each other",
        large <= 1.5 * small,
    );
}

pub(crate) fn commands() {
    let [small, large] = SCALES.map(|scale| {
        let sandbox = Sandbox::with_game(&big_game(scale));
        ["test game", "check game", "copy game out"]
            .map(|command| measure(&sandbox, 5, &binary("dungeon"), command, "out"))
    });
    let text = |which: usize| {
        let [small, large] =
            [small, large].map(|all| format!("{:.0} ms in {:.0} MiB", all[which].0, all[which].1));
        format!("{small}, and {large}")
    };
    let is_within =
        |(time, memory): (f64, f64), most: [f64; 2]| time <= most[0] && memory <= most[1];
    report(
        "`test`",
        text(0),
        "10× costs at most 12×",
        large[0].0 <= 12.0 * small[0].0,
    );
    let is_met = is_within(small[1], [250.0, 27.0]) && is_within(large[1], [2750.0, 240.0]);
    report(
        "`check`",
        text(1),
        "250 ms in 27 MiB, and 2750 ms in 240 MiB",
        is_met,
    );
    report(
        "`copy`",
        text(2),
        "less memory than the music",
        large[2].1 < 400.0,
    );
}

/// Until the player's window is shown, which is once its first frame has been drawn.
pub(crate) fn start() {
    let mut screen = Command::new("Xvfb")
        .args(["-displayfd", "1", "-noreset", "-screen", "0", "1440x900x24"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("Xvfb is installed");
    let number = screen
        .stdout
        .take()
        .and_then(|out| BufReader::new(out).lines().next()?.ok());
    let display = format!(":{}", number.expect("it names its display"));
    let [small, large] = SCALES.map(|scale| {
        let sandbox = Sandbox::with_game(&big_game(scale));
        let is_shown = || {
            let mut search = Command::new("xdotool");
            search
                .args(["search", "--onlyvisible", "--name", "^Big$"])
                .env("DISPLAY", &display);
            search
                .output()
                .expect("xdotool is installed")
                .status
                .success()
        };
        median((0..5).map(|_| {
            let mut player = Command::new(binary("dungeon-player"))
                .args(["--home", "home", "game"])
                .current_dir(sandbox.path(""))
                .env("DISPLAY", &display)
                .env_remove("WAYLAND_DISPLAY")
                .stderr(Stdio::null())
                .spawn()
                .expect("it is built");
            let time = timed(|| {
                while !is_shown() {
                    assert!(
                        matches!(player.try_wait(), Ok(None)),
                        "the player has ended"
                    );
                    std::thread::sleep(Duration::from_millis(20));
                }
            });
            player
                .kill()
                .and_then(|()| player.wait())
                .expect("it was running");
            std::thread::sleep(Duration::from_millis(200));
            time
        }))
    });
    screen
        .kill()
        .and_then(|()| screen.wait())
        .expect("it was running");
    let text = format!("{small:.0} ms and {large:.0} ms");
    report(
        "The player's start",
        text,
        "under 500 ms and 2000 ms",
        small < 500.0 && large < 2000.0,
    );
}

/// From the key until the save is on the disk, with frames laid out meanwhile and not drawn.
pub(crate) fn save() {
    let [small, large] = SCALES.map(|scale| {
        let mut window = Window::editing(big_game(scale));
        std::thread::sleep(SETTLING);
        window.key(Modifiers::NONE, Key::E);
        median((0..7).map(|round| {
            let cell = window
                .editor
                .canvas_rect(at(9 + 2 * round, 9))
                .expect("the map is shown");
            window.button(cell.center(), true);
            window.button(cell.center(), false);
            window.settle();
            assert!(window.editor.is_unsaved());
            std::thread::sleep(Duration::from_secs(1));
            window.time_save()
        }))
    });
    let text = format!("{small:.0} ms and {large:.0} ms");
    report(
        "Saving a one-cell edit in the editor",
        text,
        "under 100 ms",
        small.max(large) < 100.0,
    );
}
