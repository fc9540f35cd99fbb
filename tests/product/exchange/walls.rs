//! The ways in which other people's maps say what blocks.

use super::tiled::{SHEET, layer, map, with_art};
use super::*;

const OPEN: &str = "...... ...... ...... ...... ......";
const COLUMN: &str = "..#... ..#... ..#... ..#... ..#...";

/// A map with a floor. `tiles` go into its tileset, and `body` above the floor.
pub(crate) fn floored(tiles: &str, body: &str) -> String {
    map(
        "",
        &format!(
            "<tileset firstgid=\"1\" {SHEET}{tiles}</tileset>{}{body}",
            named_layer("ground", "", &[1; 30])
        ),
    )
}

pub(super) fn named_layer(name: &str, attributes: &str, gids: &[u32]) -> String {
    layer(attributes, gids).replace("\"L\"", &format!("\"{name}\""))
}

/// A layer with the second tile in the third column.
pub(crate) fn column(name: &str) -> String {
    named_layer(name, "", &[0, 0, 2, 0, 0, 0].repeat(5))
}

pub(super) fn properties(pairs: &[(&str, &str)]) -> String {
    let property = |(name, value): &(&str, &str)| {
        let kind = if value.parse::<bool>().is_ok() {
            "bool"
        } else if value.parse::<i32>().is_ok() {
            "int"
        } else {
            "string"
        };
        format!("<property name=\"{name}\" type=\"{kind}\" value='{value}'/>")
    };
    format!(
        "<properties>{}</properties>",
        pairs.iter().map(property).collect::<String>()
    )
}

fn strip(layer: &str, attributes: &str, inside: &str) -> String {
    format!(
        r#"<objectgroup name="{layer}"><object {attributes} x="16" y="0" width="8" height="40">{inside}</object></objectgroup>"#
    )
}

fn imported(text: &str, flags: &str) -> Content {
    let sandbox = with_art();
    sandbox.write("m.tmx", text);
    import(&sandbox, &format!("m.tmx {flags}"));
    content(&sandbox)
}

#[test]
fn layers_classes_and_properties_block_by_their_names_and_make_no_actors() {
    let tile = |attributes: &str, inside: &str| {
        floored(
            &format!("<tile id=\"1\" {attributes}>{inside}</tile>"),
            &column("things"),
        )
    };
    let body = |body: String| floored("", &body);
    let marks =
        (1..=5).map(|row| format!(r#"<object name="blocker" gid="2" x="16" y="{}"/>"#, row * 8));
    for (text, walls) in [
        (body(column("COLLISION_layer")), COLUMN),
        (body(column("solidTiles")), COLUMN),
        (
            body(format!("<group name=\"Walls\">{}</group>", column("stone"))),
            COLUMN,
        ),
        (
            body(
                column("things").replace("<data", &(properties(&[("isSolid", "true")]) + "<data")),
            ),
            COLUMN,
        ),
        (body(strip("Obstacles", "", "")), COLUMN),
        (body(strip("things", "class=\"InvisibleWall\"", "")), COLUMN),
        (body(strip("things", "name=\"wall 3\"", "")), COLUMN),
        (
            body(strip("things", "", &properties(&[("collides", "true")]))),
            COLUMN,
        ),
        (
            body(format!(
                "<objectgroup>{}</objectgroup>",
                marks.collect::<String>()
            )),
            COLUMN,
        ),
        (tile("type=\"StoneWall\"", ""), COLUMN),
        (tile("", &properties(&[("is_solid", "1")])), COLUMN),
        (tile("", &properties(&[("walkable", "false")])), COLUMN),
        (tile("", &properties(&[("kind", "wall")])), COLUMN),
        (
            tile(
                "",
                &properties(&[("solid", "false"), ("blocksLight", "true")]),
            ),
            OPEN,
        ),
        (body(column("No Collision")), OPEN),
        (body(column("Wall shadows")), OPEN),
        (
            body(
                column("Walls").replace("<data", &(properties(&[("Blocking", "false")]) + "<data")),
            ),
            OPEN,
        ),
    ] {
        let game = imported(&text, "");
        assert_eq!(
            (&*walls_of(&game, "m"), actor_names(&game)),
            (walls, vec!["Hero"]),
            "{text}"
        );
    }
}

pub(super) fn shapes() -> String {
    floored(
        "",
        &format!(
            r#"<objectgroup name="Collisions">
        <object id="1" x="0" y="0"><polygon points="0,0 26,0 0,26"/></object>
        <object id="2" x="41" y="1" width="2" height="14"/>
        <object id="3" x="48" y="40" width="16" height="8" rotation="180"/>
        <object id="4" x="1" y="36"><polyline points="0,0 14,0"/></object>
        <object id="5" x="32" y="0"><polyline points="0,0 0,24"/></object>
        <object id="6" name="Sign" type="event" x="24" y="16" width="8" height="8">{}</object>
        </objectgroup><objectgroup name="people"><object id="7" name="Guard" x="16" y="24" width="8" height="8">{}</object></objectgroup>"#,
            properties(&[("says", "Hello")]),
            properties(&[("solid", "true")]),
        ),
    )
}

#[test]
fn shapes_block_the_cells_that_they_cover_and_what_has_more_to_say_stays_an_actor() {
    let sandbox = with_art();
    sandbox.write("m.tmx", shapes());
    assert!(import(&sandbox, "m.tmx").contains("Where a line runs between two cells"));
    let game = content(&sandbox);
    assert_eq!(walls_of(&game, "m"), "###..# ##...# #..... ...... ##..##");
    assert_eq!(actor_names(&game), ["Sign", "Guard", "Hero"]);
    assert_eq!(crate::dumped_actor(&game, "Guard")["Blocking"], true);
}

#[test]
fn marks_are_not_drawn_in_play_and_walls_are() {
    let is_drawn = |layer: &str| {
        imported(&floored("", layer), "")
            .maps()
            .get("m")
            .unwrap()
            .layers()[1]
            .is_drawn_in_play()
    };
    assert!(!is_drawn(&column("Collision")) && !is_drawn(&strip("Walls", "", "")));
    assert!(is_drawn(&column("Walls")));
    assert!(
        is_drawn(&named_layer(
            "Collision",
            "",
            &(0..30).map(|index| index % 12 + 1).collect::<Vec<_>>()
        )),
        "scenery"
    );
}

#[test]
fn the_designer_chooses_what_blocks() {
    let text = floored(
        "",
        &(column("Fences")
            + &named_layer(
                "Walls",
                "",
                &[[2; 6], [0; 6], [0; 6], [0; 6], [0; 6]].concat(),
            )),
    );
    assert_eq!(
        walls_of(
            &imported(&text, "--blocking fences --not-blocking Walls"),
            "m"
        ),
        COLUMN
    );
    assert_eq!(
        walls_of(
            &imported(
                &floored("", &strip("things", "type=\"lava\"", "")),
                "--blocking Lava"
            ),
            "m"
        ),
        COLUMN
    );

    let sandbox = with_art();
    sandbox.write("m.tmx", text);
    sandbox
        .dungeon("import m.tmx game --blocking Fence")
        .refused(1, "is named \"Fence\"; it has Walls, ground, Fences");
    assert!(!sandbox.path("game").exists());
}

#[test]
fn an_export_blocks_just_where_its_map_does_whatever_its_layers_are_called() {
    let sandbox = with_art();
    sandbox.write(
        "m.tmx",
        floored(
            "",
            &(column("Fences") + &named_layer("Walls", "", &[2; 30])),
        ),
    );
    import(&sandbox, "m.tmx --blocking Fences --not-blocking Walls");
    sandbox
        .dungeon("export game --map m -o again.tmx")
        .succeeded();
    sandbox.dungeon("import again.tmx other").succeeded();
    assert_eq!(
        walls_of(sandbox.open("guest", "other").content(), "again"),
        COLUMN
    );
}

#[test]
fn a_floor_that_says_passable_opens_no_wall_and_a_wall_with_more_to_say_is_an_actor() {
    let floor = named_layer("floor", "", &[1; 30]).replace(
        "<data",
        &format!("{}<data", properties(&[("passable", "true")])),
    );
    assert_eq!(
        walls_of(
            &imported(&floored("", &(floor + &column("Collision"))), ""),
            "m"
        ),
        COLUMN
    );

    let gate = strip(
        "things",
        "name=\"Last one\" type=\"wall\"",
        &properties(&[("opens_with", "key")]),
    );
    let own = crate::dumped_actor(&imported(&floored("", &gate), ""), "Last one");
    assert!(own["Blocking"] == true && own["opens_with"] == "key");
}

#[test]
fn a_tile_that_blocks_through_its_granter_agrees_with_its_own_export() {
    let sandbox = Sandbox::default();
    sandbox.dungeon("copy sample:stolen-wind game").succeeded();
    sandbox
        .dungeon("export game --map Village -o again.tmx")
        .succeeded();
    let said = import(&sandbox, "again.tmx");
    assert!(!said.contains("block in the file"), "{said}");
}
