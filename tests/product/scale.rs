//! Drawing a large map from far away.

use dungeon_tests::*;
use serde_json::json;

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
