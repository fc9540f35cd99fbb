//! Shapes, scatter, terrains, selections and the clipboard on the map.

use dungeon_content::Joins;
use dungeon_slots::{Location, Sample};
use dungeon_tests::*;
use egui::{Event, Key, Modifiers, PointerButton};
use serde_json::json;

use super::canvas::{place, rows};
use crate::{dumped_actor, problems};

fn paste(editor: &mut Driver) -> &mut Driver {
    editor.send(Event::Paste(
        "whatever the system's clipboard holds".to_owned(),
    ))
}

#[test]
fn lines_rectangles_and_ellipses_are_redrawn_as_they_are_dragged() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("key")
        .key(Key::L)
        .drag(&[(0, 0), (8, 0), (4, 4)]);
    assert_eq!(
        rows(&editor, "ground"),
        [
            "kwwwwwwww",
            "wkffwfffw",
            "wfkfffffw",
            "wffkwfffw",
            "wwwwkwwww"
        ]
    );
    editor
        .ctrl(Key::Z)
        .key(Key::U)
        .drag(&[(1, 1), (8, 4), (2, 2)])
        .click("Filled")
        .drag(&[(8, 0), (5, 2)]);
    assert_eq!(
        rows(&editor, "ground"),
        [
            "wwwwwkkkk",
            "wkkfwkffk",
            "wkkffkkkk",
            "wfffwfffw",
            "wwwwwwwww"
        ]
    );
    editor
        .ctrl(Key::Z)
        .ctrl(Key::Z)
        .key(Key::O)
        .holding(Modifiers::SHIFT, |editor| editor.drag(&[(0, 0), (4, 1)]));
    assert_eq!(
        rows(&editor, "ground"),
        [
            "wkkkwwwww",
            "kfffkfffw",
            "kfffkfffw",
            "kfffkfffw",
            "wkkkwwwww"
        ]
    );
    assert_eq!(editor.editor().undo_steps(), ["Ellipse"]);
}

#[test]
fn scatter_mixes_the_stamps_tiles_at_its_density() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click("key")
        .holding(Modifiers::COMMAND, |editor| editor.click("door"))
        .key(Key::D)
        .key(Key::U)
        .drag(&[(0, 0), (8, 4)]);
    let count = |letter| rows(&editor, "ground").concat().matches(letter).count();
    assert!(
        count('k') > 1 && count('d') > 3 && (10..28).contains(&(count('k') + count('d'))),
        "{:?}",
        rows(&editor, "ground")
    );
}

#[test]
fn whatever_interrupts_a_drag_leaves_one_step_or_none() {
    type Interruption = fn(&mut Driver) -> &mut Driver;
    fn moving_with(editor: &mut Driver, key: Key) -> &mut Driver {
        let (moved, modifiers) = (Event::PointerMoved(editor.point(5, 3)), Modifiers::NONE);
        editor.harness.input_mut().events.extend([
            moved,
            Event::Key {
                key,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers,
            },
        ]);
        editor.settle().harness.key_up(key);
        editor.settle()
    }
    let interruptions: [(Interruption, usize); 7] = [
        (|editor| moving_with(editor, Key::Escape), 0),
        (|editor| moving_with(editor, Key::E), 1),
        (|editor| editor.ctrl(Key::Z), 0),
        (|editor| editor.key(Key::Escape), 0),
        (
            |editor| {
                editor
                    .button(editor.point(3, 2), PointerButton::Secondary, true)
                    .release(PointerButton::Secondary)
            },
            0,
        ),
        (|editor| editor.key(Key::E), 1),
        (|editor| editor.key(Key::F5).key(Key::F5), 1),
    ];
    let mut editor = Driver::editing(&two_rooms());
    editor.enter("Ess", "1").click("key");
    let before = editor.content().clone();
    for tool in [Key::B, Key::U, Key::A, Key::M] {
        for (index, (interrupt, steps)) in interruptions.into_iter().enumerate() {
            editor.key(Key::Escape).key(tool);
            if tool == Key::M {
                editor.drag(&[(0, 0), (2, 1)]);
            }
            interrupt(editor.begin_drag(&[(1, 1), (2, 2), (3, 2)], PointerButton::Primary));
            let interrupted = editor.content().clone();
            editor
                .move_to(editor.point(6, 3))
                .release(PointerButton::Primary);
            assert_eq!(
                (editor.editor().undo_steps().len(), editor.content()),
                (1 + steps, &interrupted),
                "{tool:?}, interruption {index}"
            );
            if steps == 1 {
                editor.ctrl(Key::Z);
            }
            assert_eq!(editor.content(), &before, "{tool:?}, interruption {index}");
        }
    }
}

#[test]
fn selections_add_subtract_and_confine_painting() {
    let mut editor = Driver::editing(&two_rooms());
    editor.key(Key::W).click_cell(2, 2).key(Key::M);
    editor
        .holding(Modifiers::COMMAND, |editor| editor.drag(&[(4, 0), (8, 4)]))
        .holding(Modifiers::SHIFT, |editor| editor.click_cell(8, 4));
    editor.click("key").key(Key::U).drag(&[(0, 0), (8, 4)]);
    assert_eq!(
        rows(&editor, "ground"),
        [
            "wwwwwwwww",
            "wkkkwfffw",
            "wkkkffffw",
            "wkkkwfffw",
            "wwwwwwwwk"
        ]
    );
    assert_eq!(
        rows(
            editor.key(Key::Escape).key(Key::R).click_cell(0, 0),
            "ground"
        )[1],
        "kkkkkfffk"
    );
}

#[test]
fn a_selection_moves_flips_turns_and_rolls_with_its_actors() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .key(Key::M)
        .drag(&[(0, 1), (2, 3)])
        .drag(&[(1, 2), (9, 2)]);
    assert_eq!(
        (
            rows(&editor, "ground")[1].as_str(),
            place(&editor, "Hero").as_str()
        ),
        ("...fwfwff", "7, 1")
    );
    editor
        .chord(Modifiers::SHIFT, Key::V)
        .chord(Modifiers::ALT, Key::ArrowRight);
    assert_eq!(
        (
            rows(&editor, "ground")[1].as_str(),
            place(&editor, "Hero").as_str()
        ),
        ("...fwffwf", "8, 3")
    );
    editor.key(Key::Z);
    assert_eq!(
        (
            rows(&editor, "ground")[2].as_str(),
            place(&editor, "Hero").as_str()
        ),
        ("...fffwww", "6, 3")
    );
    assert!(text_of(editor.saved().files(), "maps/hall/ground.csv").contains("2d,2d,2d"));

    for _ in 0..4 {
        editor.ctrl(Key::Z);
    }
    editor.click("All layers").key(Key::Delete);
    assert_eq!(
        (
            rows(&editor, "ground")[1].as_str(),
            place(&editor, "Hero").as_str()
        ),
        ("...fwfffw", "1, 1")
    );
}

#[test]
fn pasted_actors_get_new_names_and_references_among_them_follow() {
    let actors = json!([
        {"Unique Name": "Solid", "Granter": true, "Blocking": true},
        {"Unique Name": "Look", "Granter": true, "Map": "hall", "X": 1, "Y": 1, "Sprite": "key"},
        {"Unique Name": "Pad", "Map": "hall", "X": 2, "Y": 1, "Receiver": ["Look", "Solid"], "Portal": {"Map": "hall", "X": 1, "Y": 2}, "Path": [[2, 2]]},
    ]);
    let mut editor = Driver::editing(&two_rooms_with(&[("actor.json", actors.to_string())]));
    paste(editor.key(Key::M).drag(&[(0, 1), (2, 2)]).send(Event::Copy)).click_cell(5, 2);
    let copy = dumped_actor(editor.content(), "Pad 2");
    assert_eq!(
        json!([copy["X"], copy["Receiver"], copy["Portal"], copy["Path"]]),
        json!([7, ["Look 2", "Solid"], {"Map": "hall", "X": 6, "Y": 3}, [{"X": 7, "Y": 3}]])
    );
    assert_eq!(rows(&editor, "ground")[2..4], ["wffffwffw", "wfffwwffw"]);

    paste(
        editor
            .send(Event::Cut)
            .click_through(&["New map", "Create"]),
    )
    .click_cell(0, 0);
    assert_eq!(
        dumped_actor(editor.content(), "Pad 2")["Portal"],
        json!({"Map": "Room", "X": 1, "Y": 1})
    );
    assert_eq!(
        (
            cell(editor.content(), "Room", "ground", 0, 0),
            cell(editor.content(), "hall", "ground", 5, 2)
        ),
        ("wall".into(), "floor".into())
    );
}

#[test]
fn a_paste_into_another_slot_brings_what_it_needs() {
    let mut editor = Driver::editing(&two_rooms());
    editor.sandbox.put(
        &Location::Slot(name("blank")),
        "guest",
        &Sample::EMPTY.files(),
    );
    editor
        .key(Key::M)
        .ctrl(Key::A)
        .send(Event::Copy)
        .click_through(&["Slot", "blank", "Make a map", "Create"]);
    paste(&mut editor).click_cell(0, 0).ctrl(Key::S);
    let pasted = editor.sandbox.open("guest", "slot:blank");
    assert_eq!(
        problems(&pasted),
        ["game.json:5: warning: The game: the Party is empty, so there is nobody to play"]
    );
    assert_eq!(
        (
            pasted.content().images().len(),
            pasted.content().abilities().rows.len(),
            pasted.content().actors().len()
        ),
        (8, 4, 6)
    );
}

#[test]
fn a_terrain_is_set_up_by_pointing_at_pictures_and_then_fits_its_neighbours() {
    let mut editor = Driver::editing(&two_rooms());
    editor
        .click_through(&["Terrains panel", "Make a terrain"])
        .enter("Name", "Moss");
    // The shapes of a patch wait in turn, from its top left.
    editor.click_through(&[
        "chest",
        "door",
        "hero",
        "Shape joining n ne e se s sw w nw",
        "key",
    ]);
    let from = editor.locate("potion_1");
    let to = editor.locate("Shape joining nothing");
    editor
        .drag_between(from, to)
        .key(Key::Escape)
        .click_through(&["Map panel", "Moss terrain"])
        .key(Key::U)
        .drag(&[(1, 1), (3, 3)])
        .click_cell(6, 2);
    assert_eq!(rows(&editor, "ground")[1..3], ["wcdhwfffw", "wckhffpfw"]);
    assert_eq!(
        editor.saved().content().terrain("moss").unwrap().tiles[0],
        (name("chest"), "e se s".parse::<Joins>().unwrap())
    );
    assert_eq!(
        rows(editor.key(Key::E).click_cell(1, 1), "ground")[1],
        "w.chwfffw"
    );
}

#[test]
fn what_was_pasted_or_moved_floats_until_something_else_is_selected() {
    let mut editor = Driver::editing(&two_rooms());
    paste(editor.key(Key::M).drag(&[(0, 0), (1, 0)]).send(Event::Copy))
        .click_cell(5, 2)
        .drag(&[(5, 2), (5, 1)])
        .key(Key::Z)
        .drag(&[(5, 1), (2, 1)]);
    assert_eq!(
        rows(&editor, "ground")[1..4],
        ["wfwfwfffw", "wfwfffffw", "wfffwfffw"]
    );
    editor
        .key(Key::Escape)
        .drag(&[(2, 1), (2, 2)])
        .drag(&[(2, 1), (6, 1)])
        .drag(&[(6, 1), (5, 1)]);
    assert_eq!(rows(&editor, "ground")[1..3], ["wf.fwwffw", "wf.ffwffw"]);
}
