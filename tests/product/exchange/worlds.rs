//! Several maps at once: where they lie, what leads from one to another, and what they are painted with.

use dungeon_content::{Joins, Position};
use dungeon_tests::*;
use serde_json::json;

use super::tiled::with_art;
use super::walls::{column, floored, properties};
use super::*;
use crate::dumped_actor;

fn object(attributes: &str, [x, y]: [i32; 2], pairs: &[(&str, &str)]) -> String {
    format!(
        r#"<object {attributes} x="{}" y="{}" width="8" height="8">{}</object>"#,
        x * 8,
        y * 8,
        properties(pairs)
    )
}

fn with_objects(objects: &[String]) -> String {
    floored(
        "",
        &format!(
            "<objectgroup name=\"things\">{}</objectgroup>",
            objects.concat()
        ),
    )
}

fn corners(content: &Content) -> Vec<(&str, Position)> {
    content
        .placed_maps()
        .map(|(name, area)| (name.as_str(), area.origin))
        .collect()
}

#[test]
fn a_world_is_placed_and_joined_and_does_without_a_map_that_is_lost() {
    let sandbox = with_art();
    sandbox.write(
        "a.tmx",
        with_objects(&[object("name=\"player\"", [5, 2], &[])]),
    );
    sandbox.write("b.tmx", floored("", ""));
    let maps = [("a", -48, 0), ("gone", 0, 40), ("b", 0, 8)]
        .map(|(map, x, y)| json!({"fileName": format!("{map}.tmx"), "x": x, "y": y}));
    sandbox.write("land.world", json!({"maps": maps}).to_string());
    assert!(import(&sandbox, "land.world").contains("gone.tmx is left out: there is no such file"));
    let game = play(&sandbox.open("guest", "game"), "move right 1").unwrap();
    assert_eq!((game.map().0.as_str(), game.position()), ("b", at(0, 1)));

    for file in ["p_0_0.tmx", "p_0_1.tmx"] {
        sandbox.write(file, floored("", ""));
    }
    sandbox.write("grid.world", json!({"patterns": [{"regexp": r"p_(\d+)_(\d+)\.tmx", "multiplierX": 48, "multiplierY": 40}]}).to_string());
    import(&sandbox, "grid.world");
    assert_eq!(
        corners(&content(&sandbox)),
        [
            ("a", at(-6, 0)),
            ("b", at(0, 1)),
            ("p_0_0", at(14, 0)),
            ("p_0_1", at(14, 5))
        ]
    );
}

#[test]
fn a_folder_gives_its_maps_and_not_its_pictures() {
    let sandbox = with_art();
    let text = floored("", "").replace("art/", "../../art/");
    sandbox.write("project/maps/a.tmx", &text);
    sandbox.write(
        "project/maps/b.tmx",
        text.replace("orthogonal", "isometric"),
    );
    sandbox.write("project/maps/c.tmx", &text);
    sandbox.write("project/maps/notes.json", "{}");
    sandbox.write("project/maps/shot.png", png(noise(4, 4, 1, false)));
    let said = sandbox.dungeon("import project game").succeeded();
    assert_eq!(said.stdout, "a\nc\n");
    assert!(
        said.stderr
            .contains("b.tmx is left out: the map is isometric"),
        "{}",
        said.stderr
    );
    assert!(content(&sandbox).image("shot").is_none());
}

#[test]
fn ldtk_levels_lie_as_their_world_has_them() {
    let level = |name: &str, x: i32, depth: i32| json!({"identifier": name, "pxWid": 32, "pxHei": 16, "worldX": x, "worldY": 16, "worldDepth": depth, "layerInstances": []});
    let levels = [level("A", 32, 0), level("B", 0, 0), level("Cellar", 0, -1)];
    for (layout, expected) in [
        ("GridVania", [("A", at(4, 2)), ("B", at(0, 2))]),
        ("LinearVertical", [("A", at(0, 0)), ("B", at(0, 2))]),
    ] {
        let sandbox = Sandbox::default();
        sandbox.write(
            "w.ldtk",
            json!({"defaultGridSize": 8, "worldLayout": layout, "defs": {}, "levels": levels})
                .to_string(),
        );
        import(&sandbox, "w.ldtk");
        assert_eq!(corners(&content(&sandbox)), expected);
    }
}

pub(super) fn with_warps() -> String {
    let objects = [
        object(
            "name=\"One\" type=\"warp\"",
            [0, 0],
            &[("dest_map", "b"), ("dest_x", "3"), ("dest_y", "4")],
        ),
        object(
            "name=\"Two\"",
            [1, 0],
            &[("map", "maps/B.tmx"), ("x", "3"), ("y", "4")],
        ),
        object(
            "name=\"Three\"",
            [2, 0],
            &[("targetLevel", "b"), ("targetX", "28"), ("targetY", "32")],
        ),
        object(
            "name=\"Four\"",
            [3, 0],
            &[("act1", "transition_teleport b.tmx,3,4,0.3")],
        ),
        object(
            "name=\"Five\"",
            [4, 0],
            &[("target", "b"), ("pos", "cellar stairs")],
        ),
        object(
            "name=\"Six\"",
            [5, 0],
            &[("Portal", r#"{"Map": "b", "X": 3, "Y": 4}"#)],
        ),
        object(
            "name=\"Sign\"",
            [0, 1],
            &[("text", "b 3 4"), ("level", "b")],
        ),
        object(
            "name=\"Rat\" type=\"spawn\"",
            [1, 1],
            &[("count", "3"), ("sprite", "rat")],
        ),
        object("name=\"PlayerStart\"", [2, 1], &[]),
    ];
    with_objects(&objects).replace(
        "<objectgroup",
        &(column("Walls").replacen("2,0,0,0,0,0,2", "2,0,0,0,0,0,0", 1) + "<objectgroup"),
    )
}

#[test]
fn warps_become_portals_whichever_map_comes_first_and_play_starts_at_the_start() {
    for order in [&["a.tmx", "b.tmx"][..], &["."]] {
        let sandbox = with_art();
        sandbox.write("a.tmx", with_warps());
        sandbox.write(
            "b.tmx",
            with_objects(&[object("name=\"Cellar Stairs\"", [3, 4], &[])]),
        );
        let said: String = order.iter().map(|file| import(&sandbox, file)).collect();
        assert_eq!(
            said.contains("become Portals once it is imported: "),
            order.len() == 2,
            "{said}"
        );
        let game = content(&sandbox);
        for name in ["One", "Two", "Three", "Four", "Five", "Six"] {
            assert_eq!(
                dumped_actor(&game, name)["Portal"],
                json!({"Map": "b", "X": 3, "Y": 4}),
                "{name}"
            );
        }
        assert!(dumped_actor(&game, "Sign")["Portal"].is_null());
        assert_eq!(dumped_actor(&game, "Rat")["Imported sprite"], "rat");
        let played = play(&sandbox.open("guest", "game"), "move up 1").unwrap();
        assert_eq!(
            (played.map().0.as_str(), played.position()),
            ("b", at(3, 4)),
            "through the warp in the wall"
        );
    }
}

/// Sand on grass by corners: tiles 0 to 8 are a patch of it, 9 is grass, and 10 a rare flower.
pub(crate) fn with_wang_set() -> String {
    let tile = |id: i32| {
        let (column, row) = (id % 3, id / 3);
        let corner = |right: i32, down: i32| {
            1 + i32::from(
                id < 9 && (1..3).contains(&(column + right)) && (1..3).contains(&(row + down)),
            )
        };
        format!(
            r#"<wangtile tileid="{id}" wangid="0,{},0,{},0,{},0,{}"/>"#,
            corner(1, 0),
            corner(1, 1),
            corner(0, 1),
            corner(0, 0)
        )
    };
    let tiles: String = (0..11).map(tile).collect();
    floored(
        &format!(
            r#"<tile id="10" probability="0.01"/><wangsets><wangset name="Land" type="corner"><wangcolor name="Grass"/><wangcolor name="Sand"/>{tiles}</wangset></wangsets>"#
        ),
        "",
    )
}

#[test]
fn a_wang_set_becomes_terrains_and_a_tileset_a_palette() {
    let sandbox = with_art();
    sandbox.write("m.tmx", with_wang_set());
    assert!(import(&sandbox, "m.tmx").contains("1 palette and 2 terrains"));
    edit(&sandbox, |transaction| {
        let everywhere: Vec<_> = dungeon_content::Size::new(6, 5)
            .area()
            .positions()
            .collect();
        transaction.paint_terrain("m", 0, "Grass", &everywhere)?;
        transaction.paint_terrain(
            "m",
            0,
            "Sand",
            &dungeon_content::Area::between(at(1, 1), at(3, 3))
                .positions()
                .collect::<Vec<_>>(),
        )
    });
    let game = content(&sandbox);
    for id in 0..9 {
        assert_eq!(
            cell(&game, "m", "ground", 1 + id % 3, 1 + id / 3),
            format!("sheet-0{id}")
        );
    }
    assert_eq!(
        game.terrain("Grass").unwrap().tiles,
        [(name("sheet-09"), Joins::ALL)]
    );
    assert_eq!(
        game.palette("sheet").unwrap().get(at(1, 2)).unwrap().0,
        "sheet-09"
    );

    import(&sandbox, "m.tmx");
    let again = content(&sandbox);
    assert_eq!(
        (again.terrains(), again.tile_names()),
        (game.terrains(), game.tile_names())
    );
}

#[test]
fn a_folder_does_without_maps_that_fail_half_way() {
    let sandbox = with_art();
    let put = |file: &str, text: String| {
        sandbox.write(&format!("maps/{file}"), text.replace("art/", "../art/"))
    };
    put("a deep.tmx", floored("", &column("more").repeat(70)));
    put("b.tmx", floored("", ""));
    put("c.ldtk", "{\"levels\": [".to_owned());
    let mut project = super::ldtk_rules::project();
    project["levels"].as_array_mut().unwrap().push(
        json!({"identifier": "Lost", "pxWid": 8, "pxHei": 8, "externalRelPath": "lost.ldtkl"}),
    );
    put("d.ldtk", project.to_string());
    let said = import(&sandbox, "maps");
    for file in ["deep.tmx", "c.ldtk", "lost.ldtkl"] {
        assert!(said.contains(&format!("{file} is left out")), "{said}");
    }
    assert_eq!(
        Vec::from_iter(content(&sandbox).maps().names()),
        [&name("b"), &name("Yard")]
    );
}

#[test]
fn only_warps_become_portals_however_their_maps_are_named_and_whenever_they_come() {
    let sandbox = with_art();
    let wide = format!(
        r#"<object name="exit" x="20" y="32" width="7.5" height="8">{}</object>"#,
        properties(&[("target", "Dark Cave.tmx,1,0")])
    );
    let guard = object(
        "name=\"Guard\"",
        [1, 1],
        &[("area", "Dark Cave"), ("patrol_x", "1"), ("patrol_y", "1")],
    );
    let unnamed = object("", [5, 0], &[("map", "Dark Cave.tmx")]);
    sandbox.write("a.tmx", floored("", &format!("<objectgroup>{wide}{guard}</objectgroup><objectgroup name=\"Warps\">{unnamed}</objectgroup>")));
    let starts = [2, 3].map(|x| object("name=\"start point\" gid=\"3\"", [x, 3], &[]));
    sandbox.write("Dark Cave.tmx", with_objects(&starts));
    sandbox.write(
        "w.world",
        json!({"maps": [{"fileName": "Dark Cave.tmx"}]}).to_string(),
    );
    import(&sandbox, "a.tmx");
    import(&sandbox, "w.world");
    let game = content(&sandbox);
    let [exit, guard, unnamed, start] =
        ["exit", "Guard", "Object", "start point"].map(|name| dumped_actor(&game, name));
    assert_eq!(
        json!([
            exit["Portal"]["Map"],
            exit["X"],
            exit["Width"],
            guard["Portal"],
            unnamed["Portal"]["X"],
            start["Hidden"]
        ]),
        json!(["Dark Cave", 2, 2, null, 2, true])
    );
}
