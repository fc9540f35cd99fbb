//! The quick ways for large maps give what the plain ways give.

use dungeon_content::{Area, Cell, Flips, Grid, Size, Stored, Surface};
use dungeon_test_games::*;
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
            (quick.content().maps(), problems(&quick)),
            (full.content().maps(), problems(&full)),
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
