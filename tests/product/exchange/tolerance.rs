//! Files with faults that their own editors pass over, and files of their old versions.

use base64::Engine;
use serde_json::json;

use super::tiled::{plain_map, with_art};
use super::walls::{column, floored};
use super::*;

#[test]
fn a_map_opens_without_a_tileset_a_picture_a_tile_or_a_template_and_its_walls_still_block() {
    let walled = plain_map().replace("</map>", &(column("Collision") + "</map>"));
    for (text, warning) in [
        (
            walled.replace("sheet.tsx", "gone.tsx"),
            "gone.tsx: there is no such file, so its tiles are blank",
        ),
        (
            walled.replace("art/sheet.tsx", "m.tmx"),
            "this is no tileset of Tiled's",
        ),
        (walled.replace("art/sheet.tsx", "art"), "not a plain file"),
        (
            floored("", &column("Collision")).replace("sheet.png", "gone.png"),
            "gone.png: there is no such file",
        ),
        (
            floored("", &column("Collision")).replace("sheet.png", "sheet.tsx"),
            "this is not a PNG file",
        ),
        (
            floored("", &column("Collision").replace(",2,", ",99,")),
            "Tiles that the tileset sheet does not have are blank",
        ),
        (
            walled.replace(
                "</map>",
                "<objectgroup><object template=\"gone.tx\"/></objectgroup></map>",
            ),
            "its objects have only what the map gives them",
        ),
    ] {
        let sandbox = with_art();
        sandbox.write("m.tmx", text);
        let said = import(&sandbox, "m.tmx");
        assert!(said.contains(warning), "{warning}: {said}");
        assert_eq!(
            walls_of(&content(&sandbox), "m"),
            ["..#..."; 5].join(" "),
            "{warning}"
        );
    }
}

#[test]
fn a_picture_may_be_inside_the_file_or_a_bmp_or_named_as_on_windows() {
    let sandbox = with_art();
    sandbox.write("m.tmx", floored("", ""));
    import(&sandbox, "m.tmx");
    let expected = rendered(&sandbox, "game --map m --no-actors");
    picture(&sandbox, "art/sheet.png")
        .save(sandbox.path("art/sheet.bmp"))
        .unwrap();
    let stored = base64::prelude::BASE64_STANDARD
        .encode(std::fs::read(sandbox.path("art/sheet.png")).unwrap());
    for (index, picture) in [
        format!("<image format=\"png\"><data encoding=\"base64\">\n{stored}\n</data></image>"),
        "<image source=\"art/sheet.bmp\"/>".to_owned(),
        "<image source=\"art\\sheet.png\"/>".to_owned(),
    ]
    .iter()
    .enumerate()
    {
        sandbox.write(
            "m.tmx",
            floored("", "").replace(
                r#"<image source="art/sheet.png" width="39" height="30"/>"#,
                picture,
            ),
        );
        import(&sandbox, &format!("m.tmx --name m{index}"));
        assert_alike(
            &rendered(&sandbox, &format!("game --map m{index} --no-actors")),
            &expected,
            0,
            picture,
        );
    }
}

#[test]
fn the_json_of_an_old_tiled_and_its_list_of_types_are_read() {
    let sandbox = with_art();
    let tileset = json!({"firstgid": 1, "name": "solid", "tilewidth": 8, "tileheight": 8, "image": "art/solid.png",
        "tileproperties": {"1": {"solid": true}}, "tiles": {"1": {"terrain": [0, 0, 0, 0]}}, "terrains": [{"name": "Rock"}]});
    let layers = json!([{"type": "tilelayer", "name": "A", "width": 2, "height": 1, "data": [1, 2]},
        {"type": "objectgroup", "name": "B", "objects": [{"name": "Bat", "type": "Foe", "x": 0, "y": 0, "properties": {"Speed": 4}}]}]);
    sandbox.write("m.json", json!({"version": 1, "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "properties": {}, "tilesets": [tileset], "layers": layers}).to_string());
    sandbox.write("objecttypes.xml", r#"<objecttypes><objecttype name="Foe"><property name="HP" type="int" default="25"/><property name="Speed" type="int" default="1"/></objecttype></objecttypes>"#);
    import(&sandbox, "m.json");
    let game = content(&sandbox);
    let bat = crate::dumped_actor(&game, "Bat");
    assert_eq!(
        json!([
            walls_of(&game, "m"),
            bat["HP"],
            bat["Speed"],
            game.terrains()[0].name
        ]),
        json!([".#", 25, 4, "Rock"])
    );
}

#[test]
#[cfg(target_os = "linux")]
fn objects_that_are_turned_scaled_or_large_and_off_the_grid_are_where_tiled_draws_them() {
    let sandbox = with_art();
    let tileset = r#"<tileset firstgid="1" name="p" tilewidth="16" tileheight="16"><tile id="0"><image source="art/solid.png" width="16" height="16"/></tile></tileset>"#;
    for (index, place) in [
        r#"x="11" y="29""#,
        r#"x="13" y="9" rotation="90""#,
        r#"x="40" y="21" rotation="-90""#,
        r#"x="3" y="35" width="32" height="32""#,
        r#"x="-5" y="45""#,
    ]
    .iter()
    .enumerate()
    {
        let objects = format!(
            r#"<objectgroup><object name="player" visible="0" gid="1" x="0" y="16"/><object gid="1" {place}/></objectgroup>"#
        );
        sandbox.write(
            "m.tmx",
            super::tiled::map("", &format!("{tileset}{objects}")),
        );
        import(&sandbox, &format!("m.tmx --name m{index}"));
        assert_alike(
            &rendered(&sandbox, &format!("game --map m{index}")),
            &super::tiled::tiled_draws(&sandbox, "m.tmx"),
            0,
            place,
        );
    }
}
