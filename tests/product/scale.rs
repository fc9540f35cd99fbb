//! The quick ways for large games give what the plain ways give.

use dungeon_content::{Area, Cell, Flips, Grid, Size, Stored, Surface};
use dungeon_sim::Game;
use dungeon_tests::*;
use serde_json::json;

fn with_layer(size: Size, text: &str) -> Stored {
    let map = json!({"Width": size.width, "Height": size.height, "Legend": vec!["floor"; 12], "Layers": [{"Name": "l"}]}).to_string();
    two_rooms_with(&[("maps/m/map.json", &*map), ("maps/m/l.csv", text)])
}

#[test]
fn a_layer_reads_the_same_with_and_without_the_quick_path() {
    let mut dice = Dice::new(3);
    for case in 0..400 {
        let size = Size::new(dice.one_of(&[1, 2, 65]), dice.one_of(&[1, 3]));
        let mut row = |_| {
            (0..size.width)
                .map(|_| dice.one_of(&[".", "1", "12", "7dhv", "3v", "02h"]))
                .collect::<Vec<_>>()
                .join(",")
        };
        let mut text = (0..size.height)
            .map(&mut row)
            .collect::<Vec<_>>()
            .join("\r\n")
            + ["\r\n", "\n", ""][case % 3];
        if case % 2 == 0 {
            text.insert_str(
                dice.below(text.len() + 1),
                dice.one_of(&[",", "\n", "0", "9", "h", ".", ";"]),
            );
        }
        // A byte-order mark means nothing, and sends the file to the full reader.
        let [quick, full] = [
            with_layer(size, &text),
            with_layer(size, &format!("\u{feff}{text}")),
        ];
        assert_eq!(
            (quick.content().maps(), crate::problems(&quick)),
            (full.content().maps(), crate::problems(&full)),
            "{text:?}"
        );
        assert_eq!(
            Stored::read(quick.rewritten()).unwrap().content().maps(),
            quick.content().maps()
        );
    }
}

#[test]
fn a_fill_is_each_of_its_cells_set() {
    let (mut dice, size) = (Dice::new(4), Size::new(200, 140));
    let (mut filled, mut set) = (Grid::new(size), Grid::new(size));
    for _ in 0..40 {
        let mut corner = || at(dice.below(300) as i32 - 50, dice.below(240) as i32 - 50);
        let area = Area::between(corner(), corner());
        let cell = dice.one_of(&[
            Cell::EMPTY,
            Cell::new(0, Flips::default()),
            Cell::new(5, Flips::default()),
        ]);
        filled.fill(area, cell);
        for at in area.positions() {
            set.set(at, cell);
        }
        assert!(filled == set);
    }
}

/// Granters stand nowhere, but enough of them make a game large.
fn roamers(chasers: usize, granters: usize) -> Game {
    let mut sketch = Sketch::drawn(&["H"], json!({}));
    sketch
        .maps
        .insert("hall".to_owned(), vec![vec![b'.'; 20]; 20]);
    for index in 0..60 {
        let movement = if index < chasers { "chase" } else { "wander" };
        let width = 1 + usize::from(index % 9 == 0);
        sketch.place(
            &format!("A{index}"),
            "hall",
            at(1 + index as i32 % 6 * 3, 1 + index as i32 / 6 * 2),
            json!({"Movement": movement, "Sight": 50, "Width": width}),
        );
    }
    sketch.actors.extend(
        (0..granters).map(|index| json!({"Unique Name": format!("G{index}"), "Granter": true})),
    );
    let mut game = Game::new(sketch.game().content(), 0).unwrap();
    for _ in 0..600 {
        game.tick(&[]);
    }
    game
}

#[test]
fn a_crowd_moves_as_a_few_do_and_a_swarm_closes_in_without_overlapping() {
    let areas = |game: &Game| {
        game.actors_in_view()
            .map(|actor| actor.area)
            .collect::<Vec<_>>()
    };
    assert_eq!(areas(&roamers(5, 0)), areas(&roamers(5, 200)));
    let swarm = areas(&roamers(60, 200));
    let cells: std::collections::HashSet<_> =
        swarm.iter().flat_map(|area| area.positions()).collect();
    assert_eq!(
        cells.len() as u64,
        swarm.iter().map(|area| area.size.count()).sum::<u64>()
    );
    assert!(cells.contains(&at(1, 0)) || cells.contains(&at(0, 1)));
}

#[test]
fn from_far_away_a_chequerboard_is_an_even_grey_that_follows_an_edit() {
    let rows: Vec<_> = (0..2048)
        .map(|y| {
            if y % 2 == 0 { "1,2," } else { "2,1," }
                .repeat(1024)
                .trim_end_matches(',')
                .to_owned()
        })
        .collect();
    let map = json!({"Width": 2048, "Height": 2048, "Tile Size": 1, "Legend": ["black", "white"], "Layers": [{"Name": "ground"}]}).to_string();
    let mut editor = Driver::editing(&two_rooms_with(&[
        ("maps/hall/map.json", &*map),
        ("maps/hall/ground.csv", &rows.join("\n")),
        ("tiles/black.csv", "#000000"),
        ("tiles/white.csv", "#FFFFFF"),
    ]));
    let reds = |editor: &mut Driver| {
        let (middle, picture) = (editor.point(1024, 1024), editor.harness.render().unwrap());
        (0..40)
            .map(|step| picture.get_pixel(middle.x as u32 + step, middle.y as u32 + step / 3)[0])
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(reds(&mut editor), [127].into());
    assert_eq!(
        reds(
            editor
                .choose_tile("white")
                .key(egui::Key::U)
                .drag(&[(500, 500), (1500, 1500)])
        ),
        [255].into()
    );
    assert_eq!(reds(editor.ctrl(egui::Key::Z)), [127].into());
}
