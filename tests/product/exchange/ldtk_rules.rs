//! LDtk's auto-layers as pattern rules.

use dungeon_content::Region;
use dungeon_tests::*;
use serde_json::{Value, json};

use super::tiled::with_art;
use super::*;

const COLUMNS: i32 = 5;

/// A level of 5×3 with these walls, and the tiles that LDtk would give it:
///
/// | Layer | Rule | Tile |
/// |---|---|---|
/// | Tops, a cell up | Every wall | 3 |
/// | Walls | A wall with floor to its left, or mirrored to its right. Others show through. | 2 |
/// | | Every wall | 1 |
/// | | 4 pixels into the floor under a wall | 4 |
/// | Floor | Every cell with no wall | 0 |
fn with_walls(walls: &[(i32, i32)]) -> Value {
    let rule = |uid: i32, tile: i32, pattern: Value, more: Value| {
        let size = pattern.as_array().unwrap().len().isqrt();
        let mut rule = json!({"uid": uid, "active": true, "size": size, "pattern": pattern, "tileRectsIds": [[tile]], "breakOnMatch": true});
        rule.as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        rule
    };
    let group = |rules: Value| json!([{"uid": 1, "name": "Stone", "active": true, "rules": rules}]);
    let wall_rules = json!([
        rule(
            12,
            2,
            json!([0, 0, 0, -1, 1, 0, 0, 0, 0]),
            json!({"flipX": true, "breakOnMatch": false})
        ),
        rule(11, 1, json!([1]), json!({})),
        rule(
            14,
            4,
            json!([0, 1, 0, 0, -1, 0, 0, 0, 0]),
            json!({"tileXOffset": 4})
        ),
    ]);
    let definitions = json!({"tilesets": [{"uid": 7, "identifier": "Sheet", "relPath": "art/sheet.png", "tileGridSize": 8, "spacing": 1, "padding": 2}], "layers": [
        {"uid": 3, "autoSourceLayerDefUid": 1, "autoRuleGroups": group(json!([rule(13, 3, json!([1_000_001]), json!({}))]))},
        {"uid": 1, "intGridValues": [{"value": 1, "identifier": "rock", "color": "#FF0000"}], "autoRuleGroups": group(wall_rules)},
        {"uid": 2, "autoSourceLayerDefUid": 1, "autoRuleGroups": group(json!([rule(10, 0, json!([-1_000_001]), json!({}))]))}]});

    let cells = || (0..3).flat_map(|y| (0..COLUMNS).map(move |x| (x, y)));
    let is_wall = |x, y| walls.contains(&(x, y));
    let is_floor = |x, y| (0..COLUMNS).contains(&x) && !is_wall(x, y);
    let placed = |tile: i32, flips: i32, shift: i32, matches: &dyn Fn(i32, i32) -> bool| {
        let one = |(x, y)| json!({"px": [x * 8 + shift, y * 8], "src": [2 + tile % 4 * 9, 2 + tile / 4 * 9], "f": flips, "d": [10 + tile]});
        cells()
            .filter(|(x, y)| matches(*x, *y))
            .map(one)
            .collect::<Vec<_>>()
    };
    let wall_tiles = [
        placed(4, 0, 4, &|x, y| is_wall(x, y - 1) && is_floor(x, y)),
        placed(1, 0, 0, &is_wall),
        placed(2, 0, 0, &|x, y| is_wall(x, y) && is_floor(x - 1, y)),
        placed(2, 1, 0, &|x, y| is_wall(x, y) && is_floor(x + 1, y)),
    ];
    let layer = |name: &str, kind: &str, uid: i32, tiles: Vec<Value>| json!({"__identifier": name, "__type": kind, "__cWid": COLUMNS, "__gridSize": 8, "layerDefUid": uid, "__tilesetDefUid": 7, "autoLayerTiles": tiles});
    let mut layers = [
        layer("Tops", "AutoLayer", 3, placed(3, 0, 0, &is_wall)),
        layer("Walls", "IntGrid", 1, wall_tiles.concat()),
        layer("Floor", "AutoLayer", 2, placed(0, 0, 0, &is_floor)),
    ];
    layers[0]["__pxTotalOffsetY"] = json!(-8);
    layers[1]["intGridCsv"] = cells().map(|(x, y)| i32::from(is_wall(x, y))).collect();
    json!({"defs": definitions, "levels": [{"identifier": "Yard", "pxWid": COLUMNS * 8, "pxHei": 24, "layerInstances": layers}]})
}

pub(super) fn project() -> Value {
    with_walls(&[(0, 1), (3, 1)])
}

fn imported(project: &Value) -> Sandbox {
    let sandbox = with_art();
    sandbox.write("w.ldtk", project.to_string());
    assert!(import(&sandbox, "w.ldtk").contains("1 pattern set"));
    sandbox
}

#[test]
fn painting_goes_on_as_it_would_in_ldtk() {
    let sandbox = imported(&project());
    let game = content(&sandbox);
    assert_eq!(walls_of(&game, "Yard"), "..... #..#. .....");
    edit(&sandbox, |transaction| {
        transaction.hand_back(
            "Yard",
            &Region::rectangle(game.maps().get("Yard").unwrap().size().area()),
        )
    });
    assert!(
        content(&sandbox) == game,
        "the rules draw just what came in"
    );

    edit(&sandbox, |transaction| {
        transaction.paint_plan(
            "Yard",
            "Walls",
            Some("rock"),
            [at(2, 0), at(2, 2), at(3, 2)],
        )?;
        transaction.paint_plan("Yard", "Walls", None, [at(3, 1)])
    });
    let expected = imported(&with_walls(&[(0, 1), (2, 0), (2, 2), (3, 2)]));
    let [ours, theirs] =
        [&sandbox, &expected].map(|sandbox| rendered(sandbox, "game --map Yard --no-actors"));
    assert_alike(&ours, &theirs, 0, "after painting");
    assert_eq!(walls_of(&content(&sandbox), "Yard"), "..#.. #.... ..##.");
}

#[test]
fn a_second_import_uses_the_same_set() {
    let sandbox = imported(&project());
    import(&sandbox, "w.ldtk");
    assert_eq!(content(&sandbox).pattern_sets().unwrap().len(), 1);
}

#[test]
fn an_update_keeps_edited_rules_and_dug_cells_and_follows_a_choice() {
    let sandbox = imported(&project());
    let mut sets: Value = serde_json::from_str(&sandbox.read("game/patterns.json")).unwrap();
    sets["Sets"][0]["Rules"].as_array_mut().unwrap().pop();
    sandbox.write("game/patterns.json", sets.to_string());
    edit(&sandbox, |transaction| {
        transaction.paint_plan("Yard", "Walls", None, [at(3, 1)])
    });
    for (flag, walls) in [
        ("not-blocking", "..... ..... ....."),
        ("blocking", "..... #.... ....."),
    ] {
        import(&sandbox, &format!("w.ldtk --update --{flag} rock"));
        let game = content(&sandbox);
        assert_eq!(
            (
                &*walls_of(&game, "Yard"),
                game.pattern_sets().unwrap().len()
            ),
            (walls, 1)
        );
    }
}
