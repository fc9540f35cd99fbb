//! LDtk projects.

use dungeon_tests::*;
use image::imageops;
use serde_json::{Value, json};

use super::*;
use crate::dumped_actor;

fn layer(name: &str, kind: &str, more: Value) -> Value {
    let mut layer = json!({"__identifier": name, "__type": kind, "__cWid": 3, "__gridSize": 8, "__opacity": 1, "layerDefUid": 1, "visible": true});
    for (key, value) in more.as_object().unwrap() {
        layer[key] = value.clone();
    }
    layer
}

/// A project, and its second level, which has a file of its own.
pub(super) fn project() -> [Value; 2] {
    let lever = json!({"__identifier": "Lever", "iid": "a", "px": [12, 16], "__pivot": [0.5, 1], "width": 8, "height": 8, "__tile": {"tilesetUid": 7, "x": 2, "y": 2, "w": 8, "h": 8}, "fieldInstances": [
        {"__identifier": "opens", "__value": [{"entityIid": "b"}]}, {"__identifier": "HP", "__value": 4}, {"__identifier": "Path", "__value": [{"cx": 1, "cy": 0}]}, {"__identifier": "none", "__value": null}]});
    let tiles = json!([{"px": [0, 0], "src": [2, 2], "f": 0}, {"px": [0, 0], "src": [11, 2], "f": 1}, {"px": [11, 5], "src": [20, 11], "f": 2}]);
    let layers = [
        layer(
            "Things",
            "Entities",
            json!({"entityInstances": [lever, {"__identifier": "Player", "iid": "p", "px": [0, 0], "width": 8, "height": 8}]}),
        ),
        layer(
            "Walls",
            "IntGrid",
            json!({"__tilesetDefUid": 7, "intGridCsv": [0, 0, 1, 0, 0, 0], "autoLayerTiles": tiles}),
        ),
        layer(
            "Floor",
            "Tiles",
            json!({"__tilesetDefUid": 7, "__pxTotalOffsetY": 8, "gridTiles": [{"px": [16, 0], "src": [29, 20], "f": 3}]}),
        ),
    ];
    let door = layer(
        "Things",
        "Entities",
        json!({"entityInstances": [{"__identifier": "Door", "iid": "b", "px": [8, 0], "width": 16, "height": 8}]}),
    );
    let definitions = json!({"layers": [{"uid": 1, "intGridValues": [{"value": 1, "identifier": "wall", "color": "#FF0000"}]}],
        "tilesets": [{"uid": 7, "identifier": "Sheet", "relPath": "art/sheet.png", "tileGridSize": 8, "spacing": 1, "padding": 2}]});
    let outside = json!({"identifier": "Cellar", "pxWid": 24, "pxHei": 16, "layerInstances": null, "externalRelPath": "world/Cellar.ldtkl"});
    [
        json!({"defaultGridSize": 8, "defs": definitions, "levels": [{"identifier": "Yard", "pxWid": 24, "pxHei": 16, "layerInstances": layers}, outside]}),
        json!({"identifier": "Cellar", "pxWid": 24, "pxHei": 16, "layerInstances": [door, layer("Walls", "IntGrid", json!({"intGridCsv": [1, 0, 0, 0, 0, 0]}))]}),
    ]
}

#[test]
fn levels_layers_and_entities_come_along() {
    let (sandbox, [project, cellar]) = (super::tiled::with_art(), project());
    sandbox.write("world.ldtk", project.to_string());
    let said = sandbox.dungeon("import world.ldtk part").succeeded().stderr;
    assert!(said.contains("Cellar.ldtkl is left out: there is no such file"));
    sandbox.write("world/Cellar.ldtkl", cellar.to_string());
    assert_eq!(
        sandbox.dungeon("import world.ldtk game").succeeded().stdout,
        "Yard\nCellar\n"
    );

    let (sheet, mut expected) = (picture(&sandbox, "art/sheet.png"), RgbaImage::new(24, 16));
    let tile = |x, y| imageops::crop_imm(&sheet, x, y, 8, 8).to_image();
    let stack = [
        (imageops::rotate180(&tile(29, 20)), 16, 8),
        (tile(2, 2), 0, 0),
        (imageops::flip_horizontal(&tile(11, 2)), 0, 0),
        (imageops::flip_vertical(&tile(20, 11)), 11, 5),
    ];
    for (tile, x, y) in &stack {
        imageops::overlay(&mut expected, tile, *x, *y);
    }
    assert_alike(
        &rendered(&sandbox, "game --map Yard --no-actors"),
        &expected,
        0,
        "Yard",
    );
    assert_eq!(
        rendered(&sandbox, "game --map Cellar").get_pixel(0, 0).0,
        [255, 0, 0, 255],
        "values with no rules show their colours"
    );

    let game = sandbox.open("guest", "game");
    let lever = dumped_actor(game.content(), "Lever");
    let door = dumped_actor(game.content(), "Door");
    assert_eq!(
        json!([
            lever["X"],
            lever["Y"],
            lever["opens"],
            lever["HP"],
            lever["Path"]
        ]),
        json!([1, 1, ["Door"], 4, [{"X": 1, "Y": 0}]])
    );
    assert_eq!(
        json!([door["Map"], door["Width"], door["Blocking"]]),
        json!(["Cellar", 2, true])
    );
    assert_eq!(
        play(&game, "move right 3").unwrap().position(),
        at(1, 0),
        "the wall value blocks"
    );
}
