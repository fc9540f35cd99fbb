//! The games and maps that are measured.

use std::fmt::Write;

use dungeon_content::{
    Area, Color, Document, Files, GamePath, Image, Size, Stored, Subject, write_image,
};
use dungeon_tests::{Sandbox, at, name, sample_game};
use serde_json::{Value, json};

const SEED: u64 = 9;
const TILES: u64 = 132;
/// Each with the percentage of its cells that is filled.
const LAYERS: [(&str, u64); 3] = [("ground", 100), ("decor", 30), ("above", 5)];

/// Like pixel art, it has a few colours in patches. Every other one is a figure on transparency.
fn tile(number: u64) -> Image {
    Image::from_fn(Size::new(16, 16), |pixel| {
        let patch = at(pixel.x / 2, pixel.y / 2).scrambled(number) % 4;
        let [red, green, blue, ..] = at(((number + patch * 7) % 32) as i32, 0)
            .scrambled(SEED)
            .to_le_bytes();
        if number % 2 == 1 && pixel.distance(at(8, 8)) > 7 {
            Color::TRANSPARENT
        } else {
            Color([red, green, blue, 255])
        }
    })
}

fn cells(side: u32, percent: u64, nothing: &str, row_end: &str) -> String {
    let mut text = String::new();
    for cell in Size::new(side, side).area().positions() {
        let chance = cell.scrambled(SEED + percent);
        let _ = if chance % 100 < percent {
            write!(text, "{}", 1 + chance / 100 % TILES)
        } else {
            text.write_str(nothing)
        };
        text += if cell.x + 1 == side as i32 {
            row_end
        } else {
            ","
        };
    }
    text
}

/// The map `world`, with the Hero in its middle, and `more` files.
pub(crate) fn random_game(side: u32, more: Vec<(String, Vec<u8>)>) -> Stored {
    let legend: Vec<_> = (0..TILES)
        .map(|number| format!("tile-{number:03}"))
        .collect();
    let layers: Vec<_> = (0..)
        .zip(LAYERS)
        .map(|(rank, (name, _))| json!({"Name": name, "ZIndex": rank * 10 - 30}))
        .collect();
    let mut files = vec![
        (
            "game.json".to_owned(),
            json!({"Format": 1, "Party": ["Hero"]})
                .to_string()
                .into_bytes(),
        ),
        (
            "actor.json".to_owned(),
            json!([hero(side)]).to_string().into(),
        ),
        (
            "maps/world/map.json".to_owned(),
            json!({"Width": side, "Height": side, "Legend": legend, "Layers": layers})
                .to_string()
                .into(),
        ),
    ];
    files.extend((0..).zip(&legend).map(|(number, name)| {
        (
            format!("tiles/{name}.csv"),
            write_image(&tile(number), None),
        )
    }));
    files.extend(LAYERS.map(|(name, percent)| {
        (
            format!("maps/world/{name}.csv"),
            cells(side, percent, ".", "\r\n").into(),
        )
    }));
    let files: Files = files
        .into_iter()
        .chain(more)
        .map(|(path, bytes)| (GamePath::new(&path), bytes.into()))
        .collect();
    Stored::read(files).expect("it has a game.json")
}

fn hero(side: u32) -> Value {
    json!({"Unique Name": "Hero", "Map": "world", "X": side / 2, "Y": side / 2, "Sprite": "tile-001"})
}

/// The same map as `world.tmx`.
pub(crate) fn write_tmx(sandbox: &Sandbox, side: u32) {
    let tiles: Vec<_> = (0..TILES).map(tile).collect();
    let (sheet, _) = dungeon_content::exchange::sheet_of(&tiles.iter().collect::<Vec<_>>())
        .expect("it is small");
    sandbox.write("sheet.png", sheet.to_png().expect("it is small"));
    let mut xml = format!(
        "<map version=\"1.8\" orientation=\"orthogonal\" width=\"{side}\" height=\"{side}\" tilewidth=\"16\" tileheight=\"16\">\n"
    );
    xml += "<tileset firstgid=\"1\" name=\"sheet\" tilewidth=\"16\" tileheight=\"16\" tilecount=\"132\" columns=\"12\"><image source=\"sheet.png\" width=\"192\" height=\"176\"/></tileset>\n";
    for (name, percent) in LAYERS {
        let cells = cells(side, percent, "0", ",\n");
        let _ = writeln!(
            xml,
            "<layer name=\"{name}\" width=\"{side}\" height=\"{side}\"><data encoding=\"csv\">\n{}\n</data></layer>",
            cells.trim_end_matches([',', '\n'])
        );
    }
    sandbox.write("world.tmx", xml + "</map>\n");
}

/// `actor.json` with the Hero and `count` more, one in every four cells of a square round him.
pub(crate) fn actors(
    side: u32,
    count: usize,
    properties: impl Fn(usize) -> Value,
) -> (String, Vec<u8>) {
    let across = (count as f64).sqrt().ceil() as usize;
    let actor = |index: usize| {
        let mut actor = properties(index);
        let [x, y] = [index % across, index / across]
            .map(|place| (side as usize / 2 - across + 2 * place) | 1);
        actor["Unique Name"] = format!("Actor {index}").into();
        actor["Map"] = "world".into();
        actor["X"] = x.into();
        actor["Y"] = y.into();
        actor
    };
    (
        "actor.json".to_owned(),
        std::iter::once(hero(side))
            .chain((0..count).map(actor))
            .collect::<Value>()
            .to_string()
            .into(),
    )
}

/// 10,000 actors, 5,000 images and 5,000 abilities.
pub(crate) fn long_lists() -> Stored {
    let mut more: Vec<_> = (TILES..5000)
        .map(|number| {
            (
                format!("tiles/image-{number}.csv"),
                write_image(&tile(number), None),
            )
        })
        .collect();
    let rows: String = (0..5000)
        .map(|number| {
            format!(
                "Thing {number},item,{number},sprite:image-{}\n",
                200 + number % 4000
            )
        })
        .collect();
    more.push((
        "abilities.csv".to_owned(),
        format!("Name,Kind,Value,Battle Stats\n{rows}").into(),
    ));
    more.push(actors(
        256,
        9999,
        |index| json!({"Sprite": format!("image-{}", 200 + index % 4000)}),
    ));
    random_game(256, more)
}

/// Catacombs with the map `world`, whose middle 128² is rooms that its patterns have drawn. The leader stands there.
pub(crate) fn planned_game(side: u32) -> Stored {
    let game = sample_game("catacombs");
    let (mut document, middle) = (
        Document::new(game.content().clone()),
        at(side as i32 / 2, side as i32 / 2),
    );
    let leader = Subject::Actor(game.content().leader().expect("it has a party"));
    let rooms = Area::new(middle - at(64, 64), Size::new(128, 128))
        .positions()
        .filter(|cell| {
            (cell.x - middle.x).rem_euclid(16) < 6 && (cell.y - middle.y).rem_euclid(16) < 5
        });
    document
        .edit("", |transaction| {
            transaction.add_map(&name("world"), Size::new(side, side))?;
            transaction.change_properties(&leader, |own| own.set_place("world", middle))?;
            transaction.paint_plan("world", "Crypt", Some("floor"), rooms)
        })
        .expect("the map is within the limits");
    game.write(document.content())
}
