//! What the renderer draws, pixel for pixel.

use dungeon_content::{Color, Surface};
use dungeon_tests::*;
use image::RgbaImage;
use serde_json::json;

fn render(sandbox: &Sandbox, arguments: &str) -> RgbaImage {
    sandbox
        .dungeon(&format!("render game -o out.png {arguments}"))
        .succeeded();
    image::open(sandbox.path("out.png")).unwrap().into_rgba8()
}

/// The red of each pixel, row by row: the images below number their pixels in it.
fn reds(picture: &RgbaImage) -> Vec<String> {
    picture
        .rows()
        .map(|row| row.map(|pixel| pixel[0].to_string()).collect())
        .collect()
}

fn small_map(width: u32, layers: serde_json::Value, more: &[(&str, &str)]) -> Sandbox {
    let map = json!({"Width": width, "Height": 1, "Tile Size": 2, "Legend": ["four", "nine", "wide"], "Layers": layers}).to_string();
    let files = [
        ("maps/m/map.json", map.as_str()),
        ("tiles/four.csv", "#010000,#020000\n#030000,#040000"),
        ("tiles/nine.csv", "#090000,.\n.,."),
    ];
    Sandbox::with_game(&two_rooms_with(&[&files, more].concat()))
}

#[test]
fn a_map_is_drawn_exactly_with_its_visible_actors() {
    let (game, sandbox) = (two_rooms(), Sandbox::with_game(&two_rooms()));
    let bare = render(&sandbox, "--map HALL --no-actors");
    let full = render(&sandbox, "--map hall --scale 40");
    assert_eq!(
        (bare.dimensions(), full.dimensions()),
        ((72, 40), (2880, 1600))
    );
    let pixel = |image: &str, x: u32, y: u32| {
        game.content()
            .image(image)
            .unwrap()
            .get(at(x as i32 % 8, y as i32 % 8))
    };
    for (x, y, drawn) in bare.enumerate_pixels() {
        let tile = pixel(
            &cell(game.content(), "hall", "ground", x as i32 / 8, y as i32 / 8),
            x,
            y,
        );
        let actor = [
            ((1, 1), "hero"),
            ((1, 3), "key"),
            ((3, 3), "chest"),
            ((4, 2), "door"),
        ]
        .into_iter()
        .find(|(place, _)| *place == (x / 8, y / 8));
        let top = actor
            .map(|(_, image)| pixel(image, x, y))
            .filter(|color| *color != Color::TRANSPARENT)
            .unwrap_or(tile);
        assert_eq!(
            (drawn.0, full[(x * 40, y * 40 + 39)].0),
            (tile.0, top.0),
            "at {x}, {y}"
        );
    }
    sandbox
        .dungeon("render game --map hall -o out.png --scale 9999")
        .refused(1, "268435456 in all is the most");
    sandbox
        .dungeon("render game --map attic -o out.png")
        .refused(1, "the game has hall");
}

#[test]
fn cells_flip_diagonally_then_horizontally_then_vertically() {
    let sandbox = small_map(
        8,
        json!([{"Name": "a"}]),
        &[("maps/m/a.csv", "1,1h,1v,1hv,1d,1dh,1dv,1dhv")],
    );
    assert_eq!(
        reds(&render(&sandbox, "--map m")),
        ["1221344313312442", "3443122124421331"]
    );
}

#[test]
fn layers_tiles_and_actors_share_one_scale_of_z_index() {
    let actor = |x: i32, z_index: i32, hidden: bool| json!({"Unique Name": format!("{x}"), "Map": "m", "X": x, "Sprite": "nine", "ZIndex": z_index, "Hidden": hidden});
    let actors = json!([actor(0, 0, false), actor(1, -1, false), actor(2, 5, true)]).to_string();
    let layers = json!([{"Name": "a"}, {"Name": "below", "ZIndex": -5}, {"Name": "unseen", "ZIndex": 9, "Hidden": true}]);
    let cells = [
        ("maps/m/a.csv", "1,1,1,1"),
        ("maps/m/below.csv", ".,.,.,2h"),
        ("maps/m/unseen.csv", "2v,2v"),
    ];
    let sandbox = small_map(
        4,
        layers,
        &[
            &cells[..],
            &[
                ("actor.json", &actors),
                ("tiles.json", r#"{"nine": {"ZIndex": 2}}"#),
            ],
        ]
        .concat(),
    );
    assert_eq!(reds(&render(&sandbox, "--map m")), ["92121219", "34343434"]);
}

#[test]
fn translucent_pixels_and_images_larger_than_their_cell_come_out_as_drawn() {
    let wide = ("tiles/wide.csv", "#C8649603,#0A141E80,#050000\n.,.,#060000");
    let picture = render(
        &small_map(2, json!([{"Name": "a"}]), &[("maps/m/a.csv", "3,."), wide]),
        "--map m",
    );
    assert_eq!(
        [0, 1, 2, 3].map(|x| picture[(x, 0)].0),
        [
            [200, 100, 150, 3],
            [10, 20, 30, 128],
            [5, 0, 0, 255],
            [0; 4]
        ]
    );
}

#[test]
fn a_scripts_screenshot_shows_the_game() {
    let sandbox = Sandbox::with_game(&two_rooms());
    sandbox.write(
        "look.play",
        "screenshot start.png\nmove down 2\nscreenshot later.png",
    );
    sandbox.dungeon("run game --script look.play").succeeded();
    let [start, later] = ["start.png", "later.png"]
        .map(|file| image::open(sandbox.path(file)).unwrap().into_rgba8());
    assert!(
        start
            .pixels()
            .any(|pixel| pixel.0 == [0xFF, 0x7E, 0x6B, 0xFF]),
        "the hero's coat"
    );
    assert!(start.dimensions() == (1280, 720) && start != later);
}

#[test]
fn a_battles_floor_is_the_rooms_and_not_the_tile_underfoot() {
    let actors = json!([
        {"Unique Name": "Hero", "X": 1, "Y": 1, "HP": 9},
        {"Unique Name": "Rat", "X": 2, "Y": 1, "HP": 9, "Hostile": true},
    ]);
    let map = json!({
        "Width": 9, "Height": 5, "Legend": ["grass", "wall", "rug"],
        "Layers": [{"Name": "plan", "ZIndex": -30, "Opacity": 0}, {"Name": "ground", "ZIndex": -10}],
    });
    let walls = "2,2,2,2,2,2,2,2,2\n";
    let cells = format!("{walls}2,3,1,1,1,2,2,2,2\n{}", walls.repeat(3));
    let files = [
        ("maps/hall/map.json", map.to_string()),
        ("maps/hall/ground.csv", cells),
        ("maps/hall/plan.csv", "3,3,3,3,3,3,3,3,3\n".repeat(5)),
        ("tiles/grass.csv", "#00FF00".to_owned()),
        ("tiles/rug.csv", "#0000FF".to_owned()),
    ];
    let files = files.map(|(path, text)| (path, text.into_bytes()));
    let sandbox = Sandbox::with_game(&cast(actors, "", &files));
    sandbox.write(
        "look.play",
        "move right 1\nwait 60\nexpect mode == \"battle\"\nscreenshot battle.png",
    );
    sandbox.dungeon("run game --script look.play").succeeded();
    let picture = image::open(sandbox.path("battle.png"))
        .unwrap()
        .into_rgba8();
    let count = |channel: usize| {
        let is_pure = |pixel: &&image::Rgba<u8>| {
            pixel[channel] > 100 && (0..3).all(|other| other == channel || pixel[other] < 30)
        };
        picture.pixels().filter(is_pure).count()
    };
    let (green, blue) = (count(1), count(2));
    assert!(green > 30_000 && blue == 0, "{green} green, {blue} blue");
}

#[test]
fn a_wall_keeps_the_light_from_the_floor_behind_it_unless_it_is_told_not_to() {
    let lit_behind = |wall: serde_json::Value| {
        let map = json!({"Width": 9, "Height": 5, "Darkness": 1, "Legend": ["wall", "rug"], "Layers": [{"Name": "ground", "ZIndex": -10}]});
        let files = [
            (
                "game.json",
                json!({"Format": 2, "Party": ["Hero"]}).to_string(),
            ),
            ("tiles.json", json!({"wall": wall}).to_string()),
            ("maps/hall/map.json", map.to_string()),
            ("maps/hall/ground.csv", "0,0,0,1,1,2,2,2,2\n".repeat(5)),
            ("tiles/rug.csv", (["#0000FF"; 8].join(",") + "\n").repeat(8)),
        ];
        let hero = json!([{"Unique Name": "Hero", "X": 1, "Y": 2, "Light": 30}]);
        let game = cast(
            hero,
            "",
            &files.map(|(path, text)| (path, text.into_bytes())),
        );
        let sandbox = Sandbox::with_game(&game);
        sandbox.write("look.play", "screenshot room.png");
        sandbox.dungeon("run game --script look.play").succeeded();
        let picture = image::open(sandbox.path("room.png")).unwrap().into_rgba8();
        picture
            .pixels()
            .filter(|pixel| pixel[2] > 200 && pixel[1] < 30)
            .count()
    };
    assert_eq!(lit_behind(json!({"Blocking": true})), 0);
    assert_eq!(lit_behind(json!({"Stops Light": "yes"})), 0);
    assert!(lit_behind(json!({"Blocking": true, "Stops Light": "no"})) > 10_000);
}
