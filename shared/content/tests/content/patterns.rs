//! Pattern rules: what they draw, what they leave alone, and learning them.

use std::collections::{BTreeMap, BTreeSet};

use dungeon_content::merge::{Choices, Merge};
use dungeon_content::patterns::PatternSet;
use dungeon_content::*;
use dungeon_test_games::*;

const SIZE: Size = Size::new(40, 18);

/// Every tile in `area`, by layer and cell.
fn drawn(
    content: &Content,
    map: &str,
    area: Area,
) -> BTreeMap<(String, Position), (String, [bool; 3])> {
    let map = content.maps().get(map).unwrap();
    let mut tiles = BTreeMap::new();
    for layer in map
        .layers()
        .iter()
        .filter(|layer| !layer.name().starts_with("plan"))
    {
        for (at, cell) in layer
            .cells()
            .filled_cells()
            .filter(|(at, _)| area.contains(*at))
        {
            let Flips {
                diagonal,
                horizontal,
                vertical,
            } = cell.flips();
            tiles.insert(
                (layer.name().to_string(), at),
                (
                    map.tile(cell).unwrap().to_owned(),
                    [diagonal, horizontal, vertical],
                ),
            );
        }
    }
    tiles
}

fn edited(
    content: &Content,
    change: impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError>,
) -> Content {
    let mut document = Document::new(content.clone());
    document.edit("", change).unwrap();
    document.content().clone()
}

fn any_area(random: &mut Dice, within: Size, longest: usize) -> Area {
    let corner = at(
        random.below(within.width as usize) as i32,
        random.below(within.height as usize) as i32,
    );
    Area::new(
        corner,
        Size::new(
            1 + random.below(longest) as u32,
            1 + random.below(longest) as u32,
        ),
    )
    .intersection(within.area())
}

/// Catacombs with a map `new`, on which one room is painted.
fn with_room() -> Content {
    with_floor(SIZE, Area::between(at(3, 3), at(9, 8)))
}

fn with_floor(size: Size, floor: Area) -> Content {
    edited(sample_game("catacombs").content(), |game| {
        game.add_map(&name("new"), size)?;
        game.paint_plan("new", "Crypt", Some("floor"), floor.positions())
    })
}

fn assert_order_does_not_matter(content: &Content, set: &PatternSet, seed: u64) {
    let (mut random, mut plan) = (Dice::new(seed), BTreeMap::new());
    let values: Vec<_> = set
        .values
        .iter()
        .map(|value| Some(value.name.as_str()))
        .chain([None])
        .collect();
    let by_strokes = edited(content, |game| {
        game.add_map(&name("new"), SIZE)?;
        for _ in 0..25 {
            let (value, area) = (random.one_of(&values), any_area(&mut random, SIZE, 7));
            plan.extend(area.positions().map(|at| (at, value)));
            game.paint_plan("new", &set.name, value, area.positions())?;
        }
        Ok(())
    });
    let mut cells: Vec<_> = plan.into_iter().collect();
    let by_cells = edited(content, |game| {
        game.add_map(&name("new"), SIZE)?;
        while let Some((at, value)) = random.take(&mut cells) {
            game.paint_plan("new", &set.name, value, [at])?;
        }
        Ok(())
    });
    let [first, second] =
        [&by_strokes, &by_cells].map(|content| drawn(content, "new", SIZE.area()));
    let differences: Vec<_> = first
        .keys()
        .chain(second.keys())
        .filter(|key| first.get(key) != second.get(key))
        .map(|key| (key, first.get(key), second.get(key)))
        .collect();
    assert!(
        first.len() > 100 && differences.is_empty(),
        "{}, seed {seed}: {differences:?}",
        set.name
    );
    assert_eq!(
        by_strokes.painted_by_hand(by_strokes.maps().get("new").unwrap(), set, SIZE.area()),
        []
    );
}

#[test]
fn what_patterns_draw_does_not_depend_on_the_order_of_painting() {
    for sample in ["catacombs", "moonfall-cove"] {
        let game = sample_game(sample);
        for set in game.content().pattern_sets().unwrap() {
            for seed in 0..4 {
                assert_order_does_not_matter(game.content(), &set, seed);
            }
        }
    }
}

#[test]
fn a_learned_set_repaints_its_example() {
    let mut random = Dice::new(1);
    for sample in ["catacombs", "moonfall-cove"] {
        let drawn_by_rules = sample_game(sample);
        let by_hand = drawn_by_rules.write(&edited(drawn_by_rules.content(), |game| {
            drawn_by_rules
                .content()
                .pattern_sets()
                .unwrap()
                .iter()
                .try_for_each(|set| game.remove_pattern_set(&set.name))
        }));
        let maps = drawn_by_rules.content().maps().iter();
        for ((map, own), game) in
            maps.flat_map(|map| [(map, &by_hand), (map, &by_hand), (map, &drawn_by_rules)])
        {
            let area = any_area(&mut random, own.size(), 16);
            let example = drawn(game.content(), map, area);
            if example.is_empty() {
                continue;
            }
            let learned = edited(game.content(), |game| {
                game.learn_patterns(&name("Learned"), map, &Region::rectangle(area))
            });
            assert_eq!(
                drawn(&learned, map, own.size().area()),
                drawn(game.content(), map, own.size().area())
            );
            // Through the files, so that all that was learned is known to be stored.
            let learned = Stored::read(game.write(&learned).files().clone())
                .unwrap()
                .content()
                .clone();
            let (source, set) = (
                learned.maps().get(map).unwrap(),
                learned.pattern_sets().unwrap().pop().unwrap(),
            );
            let is_whole = |plan: &&Layer| {
                plan.name().starts_with("plan")
                    && area
                        .positions()
                        .all(|at| source.tile(plan.cells().get(at)).is_some())
            };
            let Some(plan) = source.layers().iter().find(is_whole).map(Layer::cells) else {
                assert!(std::ptr::eq(game, &drawn_by_rules));
                continue;
            };
            let repainted = edited(&learned, |game| {
                game.add_map(&name("new"), own.size())?;
                set.values.iter().try_for_each(|value| {
                    let cells = area
                        .positions()
                        .filter(|at| source.tile(plan.get(*at)) == Some(&value.tile));
                    game.paint_plan("new", "Learned", Some(&value.name), cells)
                })
            });
            assert_eq!(drawn(&repainted, "new", area), example, "{map}, {area:?}");
        }
    }
}

#[test]
fn a_learned_set_continues_its_example_in_a_room_of_another_shape() {
    let content = edited(&Content::default(), |game| {
        game.add_starter_patterns(&name("Plain"))?;
        game.add_map(&name("old"), Size::new(12, 10))?;
        game.paint_plan(
            "old",
            "Plain",
            Some("floor"),
            Area::between(at(2, 2), at(9, 7)).positions(),
        )?;
        game.remove_pattern_set("Plain")?;
        game.learn_patterns(
            &name("Learned"),
            "old",
            &Region::rectangle(Size::new(12, 10).area()),
        )?;
        game.add_map(&name("new"), SIZE)?;
        game.paint_plan(
            "new",
            "Learned",
            Some("floor"),
            Area::between(at(20, 5), at(36, 7)).positions(),
        )
    });
    let column = [3, 4, 5, 8].map(|y| cell(&content, "new", "walls", 30, y));
    assert_eq!(column, ["wall_top", "wall", ".", "wall_top"]);
    assert_eq!(cell(&content, "new", "ground", 30, 6), "floor");
}

#[test]
fn a_cell_that_was_painted_by_hand_stays_until_it_is_handed_back() {
    let content = with_room();
    let walls = content
        .maps()
        .get("new")
        .unwrap()
        .layer_index("walls")
        .unwrap();
    let content = edited(&content, |game| {
        game.paint("new", walls, Some(("rug", Flips::default())), [at(5, 2)])?;
        game.paint_plan(
            "new",
            "Crypt",
            Some("floor"),
            Area::between(at(3, 1), at(9, 2)).positions(),
        )
    });
    assert_eq!(
        [5, 6].map(|x| cell(&content, "new", "walls", x, 2)),
        ["rug", "."]
    );
    let content = edited(&content, |game| {
        game.hand_back("new", &Region::rectangle(SIZE.area()))
    });
    assert_eq!(cell(&content, "new", "walls", 5, 2), ".");
}

#[test]
fn a_changed_rule_or_a_renamed_tile_is_followed_on_every_map() {
    let content = edited(&with_room(), |game| {
        game.rename(&Subject::Tile(name("shadow_n")), "shade")?;
        game.paint_plan("new", "Crypt", Some("floor"), [at(10, 3), at(11, 3)])
    });
    assert_eq!(
        [5, 10].map(|x| cell(&content, "new", "walls", x, 3)),
        ["shade"; 2]
    );
    let content = edited(&content, |game| {
        game.change_pattern_set("Crypt", |_, set| {
            set.rules.retain(|rule| !rule.name.contains("hadow"));
            Ok(())
        })
    });
    assert_eq!(cell(&content, "new", "walls", 5, 3), ".");
}

#[test]
fn a_merge_draws_the_seam_between_what_two_people_painted() {
    let base = sample_game("catacombs").write(&with_room());
    let dig = |content: &Content, area: Area| {
        edited(content, |game| {
            game.paint_plan("new", "Crypt", Some("floor"), area.positions())
        })
    };
    let (left, right) = (
        Area::between(at(14, 4), at(18, 8)),
        Area::between(at(19, 6), at(24, 12)),
    );
    let [mine, theirs] = [left, right].map(|area| base.write(&dig(base.content(), area)));
    let merge = Merge::of(&base, &mine, &theirs, &Choices::default()).unwrap();
    assert_eq!(merge.conflicts.len(), 0);
    assert_eq!(
        drawn(merge.game.content(), "new", SIZE.area()),
        drawn(&dig(mine.content(), right), "new", SIZE.area())
    );
}

fn layer_of(content: &Content, map: &str, layer: &str) -> Subject {
    let index = content.maps().get(map).unwrap().layer_index(layer).unwrap();
    Subject::Layer(name(map), index)
}

#[test]
fn a_map_that_grows_gains_the_walls_that_were_off_its_edge() {
    let small = Size::new(4, 4);
    let content = edited(&with_floor(small, small.area()), |game| {
        game.resize_map(&name("new"), Area::new(at(-5, -5), SIZE))
    });
    let walls = Walls::of(content.maps().get("new").unwrap(), &Resolver::new(&content));
    for at in Area::between(at(4, 4), at(9, 9)).positions() {
        let is_floor = Area::new(Position::new(5, 5), Size::new(4, 4)).contains(at);
        assert_eq!(walls.contain(at), !is_floor, "{at:?}");
    }
}

#[test]
fn a_set_follows_a_renamed_layer_on_all_its_maps_and_through_a_merge() {
    let base = sample_game("catacombs").write(&with_room());
    let dig = |content: &Content| {
        edited(content, |game| {
            game.paint_plan("new", "Crypt", Some("floor"), [at(10, 5), at(11, 5)])
        })
    };
    let renamed = edited(base.content(), |game| {
        game.rename(&layer_of(base.content(), "new", "walls"), "stone")
            .map(drop)
    });
    for (_, map) in renamed.maps().iter() {
        assert!(map.plan_of("Crypt").is_none() || map.layer_index("walls").is_none());
    }
    let dug = dig(&renamed);
    let map = dug.maps().get("new").unwrap();
    let walls = Walls::of(map, &Resolver::new(&dug));
    assert!(
        !walls.contain(at(10, 5)) && walls.contain(at(12, 5)) && map.layer_index("walls").is_none()
    );

    let [mine, theirs] = [renamed, dig(base.content())].map(|side| base.write(&side));
    let merge = Merge::of(&base, &mine, &theirs, &Choices::default()).unwrap();
    assert_eq!(merge.conflicts.len(), 0);
    assert_eq!(
        drawn(merge.game.content(), "new", SIZE.area()),
        drawn(&dug, "new", SIZE.area())
    );
}

#[test]
fn a_locked_layer_is_not_handed_back() {
    let content = with_room();
    let walls = layer_of(&content, "new", "walls");
    let content = edited(&content, |game| {
        let index = content
            .maps()
            .get("new")
            .unwrap()
            .layer_index("walls")
            .unwrap();
        game.paint("new", index, Some(("rug", Flips::default())), [at(5, 2)])?;
        game.set_property(&walls, "Locked", Some(Value::Flag(true)))?;
        game.hand_back("new", &Region::rectangle(SIZE.area()))
    });
    assert_eq!(cell(&content, "new", "walls", 5, 2), "rug");
}

#[test]
fn a_learned_set_keeps_what_its_layers_are_for() {
    let room = Area::between(at(1, 1), at(11, 10));
    let learned = edited(&with_room(), |game| {
        game.set_blocking(&name("new"), &[at(5, 5)], true)?;
        game.learn_patterns(&name("Learned"), "new", &Region::rectangle(room))
    });
    let stored = Stored::read(sample_game("catacombs").write(&learned).files().clone()).unwrap();
    let content = edited(stored.content(), |game| {
        game.add_map(&name("next"), SIZE)?;
        game.paint_plan(
            "next",
            "Learned",
            Some("floor"),
            Area::between(at(3, 3), at(9, 8)).positions(),
        )
    });
    let map = content.maps().get("next").unwrap();
    assert!(Walls::of(map, &Resolver::new(&content)).contain(at(5, 5)));
    assert!(!map.layers()[map.layer_index("blocked").unwrap()].is_drawn_in_play());
}

#[test]
fn a_new_value_does_not_take_the_tile_of_a_renamed_one() {
    let content = edited(&Content::default(), |game| {
        game.add_starter_patterns(&name("Plain"))?;
        game.change_pattern_set("Plain", |game, set| {
            set.values[0].name = name("sand");
            game.add_pattern_value(set, name("floor"))
        })
    });
    let values = &content.pattern_sets().unwrap()[0].values;
    assert_eq!(
        [&values[0].tile, &values.last().unwrap().tile],
        ["plan floor", "plan floor 2"]
    );
}

#[test]
fn changes_that_make_no_valid_set_together_are_a_conflict() {
    let base = sample_game("catacombs");
    let [mine, theirs] = [1, 2].map(|margin| {
        let mut set = PatternSet::new(name("Rooms"));
        set.margin = margin;
        base.write(&edited(base.content(), |game| game.add_pattern_set(set)))
    });
    let merge = Merge::of(&base, &mine, &theirs, &Choices::default()).unwrap();
    assert_eq!(merge.conflicts.len(), 1);
    assert!(merge.game.content().pattern_sets().is_ok());
}

#[test]
fn a_pasted_plan_goes_to_the_plan_of_its_own_set() {
    let content = with_room();
    let part = MapPart::of_everything(&content, &name("new"), Region::rectangle(SIZE.area()));
    let clip = Clip::copy(&content, part);
    let content = edited(&content, |game| {
        game.add_map(&name("next"), SIZE)?;
        game.paint_plan("next", "Sanctum", Some("floor"), [at(30, 5)])?;
        game.paste(&clip, &name("next"), 0, at(0, 0)).map(drop)
    });
    let map = content.maps().get("next").unwrap();
    let painted = ["Sanctum", "Crypt"].map(|set| {
        map.layers()[map.plan_of(set).unwrap()]
            .cells()
            .filled_cells()
            .count()
    });
    assert_eq!(painted, [1, 42]);
}

#[test]
fn an_export_to_tiled_says_what_a_layer_is_for() {
    let content = edited(&with_room(), |game| {
        game.set_blocking(&name("new"), &[at(5, 5)], true)
    });
    let map = content.maps().get("new").unwrap();
    let (files, _) = exchange::export_tiled(&content, &name("new"), map, "new").unwrap();
    let text = String::from_utf8_lossy(&files[0].1);
    let layer = text.split_once(r#"name="blocked""#).unwrap().1;
    let properties = layer.split_once("</properties>").unwrap().0;
    for purpose in ["Blocking", "Editor Only"] {
        assert!(
            properties.contains(&format!("name=\"{purpose}\"")),
            "{properties}"
        );
    }
}

#[test]
fn a_rule_with_no_tiles_yet_changes_no_map() {
    let game = sample_game("catacombs");
    let content = edited(game.content(), |game| {
        game.change_pattern_set("Crypt", |_, set| {
            set.rules
                .splice(..0, (0..set.layers.len()).map(patterns::PatternRule::new));
            Ok(())
        })
    });
    assert!(content.maps() == game.content().maps());
}

#[test]
fn learning_leaves_a_planned_map_alone_and_makes_no_rule_of_its_furniture() {
    let game = sample_game("catacombs");
    let content = edited(game.content(), |game| {
        game.learn_patterns(
            &name("Learned"),
            "Crypt",
            &Region::rectangle(Size::new(9, 8).area()),
        )
    });
    assert!(content.maps() == game.content().maps());
    let set = content.pattern_sets().unwrap().pop().unwrap();
    assert_eq!(
        set.values
            .iter()
            .map(|value| value.name.as_str())
            .collect::<Vec<_>>(),
        ["floor", "wall"]
    );
    let general = set.rules.iter().filter(|rule| rule.every == Size::ONE);
    let layers: BTreeSet<_> = general
        .map(|rule| set.layers[rule.layer].name.as_str())
        .collect();
    assert_eq!(layers, ["ground", "walls"].into());
}

#[test]
fn a_corridor_runs_on_past_the_edge_until_the_map_grows() {
    let corridor = |size| with_floor(size, Area::between(at(0, 4), at(9, 6)));
    let open = corridor(Size::new(10, 12));
    assert_eq!([0, 9].map(|x| cell(&open, "new", "walls", x, 5)), ["."; 2]);
    let grown = edited(&open, |game| game.resize_map(&name("new"), SIZE.area()));
    assert_eq!(
        drawn(&grown, "new", SIZE.area()),
        drawn(&corridor(SIZE), "new", SIZE.area())
    );
}

#[test]
fn a_door_can_be_seen_and_is_refused_deep_in_the_rock() {
    let mut document = Document::new(with_room());
    let mut add = |cell| {
        document.edit("", |game| {
            game.add_door([(name("new"), cell), (name("new"), at(6, 6))])
                .map(drop)
        })
    };
    assert!(
        add(at(5, 1))
            .unwrap_err()
            .to_string()
            .contains("no floor beside")
    );
    add(at(5, 2)).unwrap();
    let sprites = ["Door to new", "Door to new 2"]
        .map(|door| dumped_actor(document.content(), door)["Sprite"].to_string());
    assert!(
        sprites[0].contains("door.csv") && sprites[1].contains("stairs_down"),
        "{sprites:?}"
    );
}

#[test]
fn two_maps_are_scattered_differently_and_a_seed_redraws_its_own_map() {
    let floor = Area::between(at(1, 1), at(12, 10));
    let content = edited(&with_floor(SIZE, floor), |game| {
        game.add_map(&name("twin"), SIZE)?;
        game.paint_plan("twin", "Crypt", Some("floor"), floor.positions())
    });
    let [new, twin] = ["new", "twin"].map(|map| drawn(&content, map, floor));
    assert_ne!(new, twin);

    let plan = content.properties(&layer_of(&content, "new", "plan"));
    let seed = plan.unwrap().value("Pattern Seed").cloned();
    let alike = edited(&content, |game| {
        game.set_property(&layer_of(&content, "twin", "plan"), "Pattern Seed", seed)
    });
    assert_eq!(drawn(&alike, "twin", floor), new);

    // Stored cells that today's rules could not have made count as painted by hand, so a seed must keep its result.
    let row = (twin.iter()).filter(|((_, at), _)| at.y == 5);
    let row = Vec::from_iter(row.map(|(_, (tile, _))| tile.as_str())).join(" ");
    assert_eq!(
        row,
        "floor_overgrown floor_a floor floor_a floor_a floor_b floor_d floor_d floor floor_a floor_b floor shadow_w"
    );
}

#[test]
fn a_door_leaves_a_painted_doorway_as_it_looks() {
    let content = edited(&with_room(), |game| {
        let layer = game.add_layer("new", &name("house"))?;
        game.paint("new", layer, Some(("door", Flips::default())), [at(4, 4)])?;
        game.paint(
            "new",
            layer,
            Some(("outdoor_rug", Flips::default())),
            [at(6, 6)],
        )?;
        game.add_door([(name("new"), at(4, 4)), (name("new"), at(6, 6))])
            .map(drop)
    });
    let sprites = ["Door to new", "Door to new 2"]
        .map(|door| dumped_actor(&content, door)["Sprite"].to_string());
    assert!(
        sprites[0] == "[]" && sprites[1].contains("stairs"),
        "{sprites:?}"
    );
}
