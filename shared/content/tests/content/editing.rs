//! Edits, their inverses and the history.

use dungeon_content::*;
use dungeon_test_games::*;
use proptest::prelude::*;

/// One of every kind of edit, with its choices taken from `a`, `b` and `text`. Many are refused, which must
/// change nothing.
pub(crate) fn any_edit(
    transaction: &mut Transaction<'_>,
    kind: u8,
    a: usize,
    b: usize,
    text: &str,
) -> Result<(), EditError> {
    fn nth<T>(all: impl Iterator<Item = T>, index: usize) -> Result<T, EditError> {
        let mut all: Vec<_> = all.collect();
        let index = index
            .checked_rem(all.len())
            .ok_or_else(|| EditError::Missing(String::new()))?;
        Ok(all.swap_remove(index))
    }
    let content = transaction.content().clone();
    let map = || nth(content.maps().names(), a);
    let image = || nth(content.images().names(), a);
    let actor = || nth(content.actors().map(|(key, _)| key), a);
    let (point, new_name) = (at(a as i32 % 12 - 1, b as i32 % 7 - 1), || Name::new(text));
    let size = Size::new(a as u32 % 12, b as u32 % 80);
    let part = || {
        map().map(|map| {
            MapPart::of_everything(
                &content,
                map,
                Region::rectangle(Area::between(at(1, 1), point)),
            )
        })
    };
    let subject = || match b % 7 {
        0 => actor().map(Subject::Actor),
        1 => nth(0..content.abilities().rows.len(), a).map(Subject::Ability),
        2 => nth(content.tile_names().into_iter(), a)
            .cloned()
            .map(Subject::Tile),
        3 => map().cloned().map(Subject::Map),
        4 => map().map(|map| Subject::Layer(map.clone(), a % 2)),
        5 => nth(content.type_names().into_iter(), a).map(|name| Subject::Type(name.to_owned())),
        _ => nth(content.tracks(), a).map(|(_, path)| Subject::File(path.clone())),
    };
    match kind {
        0 => transaction.paint(
            map()?,
            b % 2,
            Some((image()?, Flips::default().then(Transform::Turn))),
            shape::line(at(1, 1), point),
        ),
        1 => transaction.paint(map()?, 0, None, [point]),
        2 => transaction.add_map(&new_name()?, size),
        3 => transaction.add_layer(map()?, &new_name()?).map(drop),
        4 => transaction.add_image(&new_name()?, Image::filled(size, Color::TRANSPARENT)),
        5 => transaction.change_image(image()?, |image| {
            image.set(point, Color([a as u8, 0, 9, b as u8]))
        }),
        6 => transaction.change_image(image()?, |image| {
            *image = image.transformed(Transform::Turn)
        }),
        7 => transaction
            .add_actor(content.actor(actor()?).unwrap().clone())
            .map(drop),
        8 => transaction.remove_actor(actor()?),
        9 => transaction
            .rename(&Subject::Actor(actor()?), text)
            .map(drop),
        10 => transaction.set_or_inherit(
            &Subject::Actor(actor()?),
            "Blocking",
            Some(Value::Flag(b.is_multiple_of(2))),
        ),
        11 => transaction.set_property(
            &Subject::Actor(actor()?),
            "Ess",
            Some(Value::Amount(
                format!("{a}.00000{}", b % 10).parse().unwrap(),
            )),
        ),
        12 => transaction.set_property(
            &Subject::Tile(image()?.clone()),
            "Receiver",
            b.is_multiple_of(2)
                .then(|| Value::Names(vec!["Solid".into()])),
        ),
        13 => transaction.set_property(&Subject::Settings, "Title", Some(Value::Text(text.into()))),
        14 => transaction.set_property(
            &Subject::Conditions("Movement".into()),
            "Step Ticks",
            Some(Value::Integer(1 + a as i32 % 9)),
        ),
        15 => transaction.set_property(
            &Subject::Layer(map()?.clone(), 0),
            "ZIndex",
            Some(Value::Integer(point.x)),
        ),
        16..=18 => transaction.rename(&subject()?, text).map(drop),
        19 => transaction.duplicate(&subject()?).map(drop),
        20 => transaction.remove(&subject()?),
        21 => transaction.resize_map(map()?, Area::new(point, size)),
        22 => transaction.resize_image(image()?, Area::new(point, size)),
        23 => transaction.reorder_layer(map()?, b % 3, a % 3).map(drop),
        24 => transaction.replace_tile(image()?, Some(nth(content.images().names(), b)?)),
        25 => transaction
            .add_frame(&content.frames_around(image()?, None))
            .map(drop),
        26 => transaction.set_terrain(image()?, Some(("Moss", nth(Joins::every(), b)?))),
        27 => transaction.paint_terrain(map()?, 0, "Moss", &[point, at(2, 2)]),
        28 => transaction.make_granter(actor()?, text).map(drop),
        29 => transaction
            .paste(
                &Clip::copy(&content, part()?),
                nth(content.maps().names(), b)?,
                0,
                at(1, 0),
            )
            .map(drop),
        30 => transaction.clear(&part()?),
        31 => {
            let transform = [
                Transform::Turn,
                Transform::FlipHorizontally,
                Transform::Roll(at(1, 0)),
            ][b % 3];
            transaction.rearrange_actors(
                &part()?,
                &Rearrangement::transforming(part()?.region, transform),
            )
        }
        32 => transaction
            .add_type(text, Properties::new(property::actor::ALL))
            .map(drop),
        33 => transaction
            .add_track(&format!("{text}.ogg"), vec![a as u8].into())
            .map(drop),
        34 => transaction
            .paste_abilities(&format!("Name\tRarity\n{text}\t{a}"))
            .map(drop),
        35 => transaction.add_ability().map(drop),
        _ => transaction.change_abilities(|table| {
            Ok(std::sync::Arc::make_mut(nth(table.rows.iter_mut(), a)?)
                .set_cell(Column::ALL[1 + b % 9], text)?)
        }),
    }
}
pub(crate) const EDIT_KINDS: u8 = 37;

#[test]
fn any_run_of_edits_undoes_to_the_start_and_survives_save_and_reopen() {
    let texts = [
        "Crypt",
        "crypt",
        "hall",
        "HALL",
        "wall",
        "Solid",
        "Potion",
        "é",
        "big key",
        "2.5",
        "key",
        "=a\\f\"b,c",
        "two\nlines",
        "a;b",
        "",
    ];
    let edit = (
        0..EDIT_KINDS,
        0..200_usize,
        0..200_usize,
        prop::sample::select(texts.to_vec()),
        prop::bool::weighted(0.2),
    );
    let start = two_rooms();
    let run = |edits: Vec<(u8, usize, usize, &str, bool)>| {
        let (mut document, mut stored) = (Document::new(start.content().clone()), start.clone());
        let mut states = vec![start.content().clone()];
        for (kind, a, b, text, saves) in edits {
            let before = document.content().clone();
            let _ = document.edit("", |transaction| any_edit(transaction, kind, a, b, text));
            if document.position() == states.len() {
                states.push(document.content().clone());
            }
            prop_assert_eq!(
                document.content(),
                states.last().unwrap(),
                "a refused or empty edit changed the document"
            );
            if (16..=18).contains(&kind) {
                let errors = |content: &Content| {
                    check(content)
                        .iter()
                        .filter(|problem| problem.is_error())
                        .count()
                };
                prop_assert!(
                    errors(document.content()) <= errors(&before),
                    "a rename broke a reference"
                );
            }
            if saves {
                stored = stored.write(document.content());
            }
        }
        let reopened = Stored::read(stored.write(document.content()).files().clone()).unwrap();
        prop_assert_eq!(reopened.content(), document.content());
        for position in (0..states.len()).rev().chain(0..states.len()) {
            document.go_to(position);
            prop_assert_eq!(document.content(), &states[position]);
            prop_assert_eq!(document.is_unsaved(), position > 0);
        }
        Ok(())
    };
    property_runner(600)
        .run(&prop::collection::vec(edit, 1..40), run)
        .unwrap();
}

fn paint(tile: &'static str, x: i32) -> impl FnOnce(&mut Transaction<'_>) -> Result<(), EditError> {
    move |transaction| transaction.paint("hall", 0, Some((tile, Flips::default())), [at(x, 1)])
}

#[test]
fn a_gesture_is_one_step_and_one_that_ends_where_it_began_is_none() {
    let mut document = Document::new(two_rooms().content().clone());
    for (tile, x) in [("wall", 1), ("floor", 1)] {
        document
            .extend_gesture("There and back", paint(tile, x))
            .unwrap();
    }
    document.finish_gesture();
    document
        .extend_gesture("Cancelled", paint("key", 2))
        .unwrap();
    document.cancel_gesture();
    assert_eq!(
        (document.steps().len(), document.content()),
        (0, two_rooms().content())
    );

    for x in 1..4 {
        document.extend_gesture("Paint", paint("wall", x)).unwrap();
    }
    document.finish_gesture();
    assert_eq!(document.steps().collect::<Vec<_>>(), ["Paint"]);
    document.undo();
    assert_eq!(document.content(), two_rooms().content());
}

#[test]
fn a_transaction_that_fails_half_way_changes_nothing() {
    let mut document = Document::new(two_rooms().content().clone());
    let result = document.edit("", |transaction| {
        paint("wall", 1)(transaction).and_then(|()| transaction.add_map(&name("HALL"), Size::ONE))
    });
    assert_eq!(
        result.unwrap_err().to_string(),
        "there is already a map named \"HALL\""
    );
    assert_eq!(document.content(), two_rooms().content());
}

#[test]
fn unsaved_follows_the_history_and_not_the_count_of_steps() {
    let mut document = Document::new(two_rooms().content().clone());
    document.edit("", paint("wall", 1)).unwrap();
    let being_saved = document.revision();
    document.edit("", paint("wall", 2)).unwrap();
    document.mark_saved(being_saved);
    assert!(document.is_unsaved(), "an edit made during the save");
    document.undo();
    assert!(!document.is_unsaved());
    document.undo();
    document.edit("", paint("wall", 3)).unwrap();
    assert!(document.is_unsaved(), "another step at the saved position");
}

#[test]
fn terrain_does_not_depend_on_the_order_of_painting() {
    let starter = sample_game("catacombs");
    let mut blank = Document::new(starter.content().clone());
    let water = |transaction: &mut Transaction<'_>| {
        transaction.add_map(&name("m"), Size::new(7, 7))?;
        [
            ("water", Joins::ALL),
            ("lily", Joins::ALL),
            ("water_edge_n", "e se s sw w".parse().unwrap()),
        ]
        .into_iter()
        .try_for_each(|(tile, joins)| transaction.set_terrain(&name(tile), Some(("Water", joins))))
    };
    blank.edit("", water).unwrap();
    assert_eq!(Joins::every().count(), 47);
    assert!(Joins::every().all(|joins| {
        starter
            .content()
            .terrain("Rock")
            .unwrap()
            .tiles
            .iter()
            .any(|(_, own)| *own == joins)
    }));

    // 0 is Rock, 1 is Water, 2 erases and 3 is a plain tile.
    let painted = |strokes: &[(i32, i32, u8)]| {
        let mut document = Document::new(blank.content().clone());
        for (x, y, what) in strokes {
            let before = document.content().clone();
            let stroke = |transaction: &mut Transaction<'_>| match what {
                0 | 1 => transaction.paint_terrain(
                    "m",
                    0,
                    ["Rock", "Water"][*what as usize],
                    &[at(*x, *y)],
                ),
                _ => transaction
                    .paint(
                        "m",
                        0,
                        (*what == 3).then_some(("floor", Flips::default())),
                        [at(*x, *y)],
                    )
                    .and_then(|()| transaction.mend_terrains("m", &before, false)),
            };
            document.edit("", stroke).unwrap();
        }
        Size::new(7, 7)
            .area()
            .positions()
            .map(|at| cell(document.content(), "m", "ground", at.x, at.y))
            .collect::<Vec<_>>()
    };
    let run = |strokes: Vec<(i32, i32, u8)>| {
        let last: std::collections::BTreeMap<_, _> = strokes
            .iter()
            .map(|(x, y, what)| ((*x, *y), *what))
            .collect();
        prop_assert_eq!(
            painted(&strokes),
            painted(
                &last
                    .into_iter()
                    .rev()
                    .map(|((x, y), what)| (x, y, what))
                    .collect::<Vec<_>>()
            )
        );
        Ok(())
    };
    property_runner(25)
        .run(&prop::collection::vec((0..7, 0..7, 0..4_u8), 1..70), run)
        .unwrap();
}
