//! Random input to the real app.

use dungeon_content::Stored;
use dungeon_slots::Sample;
use dungeon_tests::*;
use egui::{Key, Modifiers, PointerButton, pos2};
use egui_kittest::kittest::NodeT;

/// What would leave the document, the sandbox or this machine, or start another history.
const OFF_LIMITS: [&str; 9] = [
    "File",
    "Slot",
    "User",
    "Browse…",
    "History panel",
    "Export",
    "Replace it",
    "Sign in",
    "Reload",
];
const KEYS: [&str; 30] = [
    "A", "B", "E", "F", "R", "L", "U", "O", "M", "W", "I", "Z", "D", "H", "Delete", "Enter",
    "Escape", "Escape", "Tab", "Up", "Left", "Down", "Right", "F2", "F5", "F6", "F8", "F9", "F10",
    "Space",
];
const CONTROL_KEYS: [&str; 13] = [
    "Z", "Z", "Y", "X", "C", "V", "D", "A", "S", "R", "1", "2", "3",
];
const TEXTS: [&str; 9] = [
    "0",
    "-1",
    "3",
    "99999999999",
    "0.5",
    "wall",
    "é ß 字",
    "\"",
    "a and (b",
];

fn act(editor: &mut Driver, dice: &mut Dice) -> String {
    let nodes = editor.harness.root().children_recursive().map(|node| {
        (
            node.accesskit_node().label().unwrap_or_default(),
            node.accesskit_node().bounding_box().map(|_| node.rect()),
        )
    });
    let (banned, allowed): (Vec<_>, Vec<_>) = nodes
        .filter_map(|(label, rect)| Some((label, rect?)))
        .partition(|(label, _)| OFF_LIMITS.iter().any(|words| label.starts_with(words)));
    let labelled: Vec<_> = allowed
        .into_iter()
        .filter(|(label, rect)| {
            !label.is_empty()
                && rect.is_positive()
                && editor.harness.ctx.content_rect().contains(rect.center())
        })
        .collect();
    let ((label, rect), (_, other)) = (dice.one_of(&labelled), dice.one_of(&labelled));
    let mut on_canvas = || {
        pos2(
            290.0 + dice.below(800) as f32,
            100.0 + dice.below(600) as f32,
        )
    };
    let (from, to) = (on_canvas(), on_canvas());
    let is_safe = |point| {
        banned
            .iter()
            .all(|(_, rect)| !rect.expand(4.0).contains(point))
    };
    let key = dice.one_of(&KEYS);
    let control_key = dice.one_of(&CONTROL_KEYS);
    let text = dice.one_of(&TEXTS);
    let press = |editor: &mut Driver, modifiers, name| {
        _ = editor.chord(modifiers, Key::from_name(name).unwrap())
    };
    let kind = dice.below(20);
    match kind {
        0..=6 if is_safe(rect.center()) => {
            _ = editor.click_at(rect.center(), PointerButton::Primary)
        }
        7 if is_safe(rect.center()) => _ = editor.click_at(rect.center(), PointerButton::Secondary),
        8 if is_safe(rect.center()) => _ = editor.drag_between(rect.center(), other.center()),
        9..=11 if is_safe(from) => _ = editor.drag_between(from, to),
        12 if is_safe(from) => _ = editor.click_at(from, PointerButton::Primary),
        13 => _ = editor.move_to(from).wheel(dice.one_of(&[-2.0, 2.0])),
        14 => _ = editor.type_text(text),
        15 | 16 => press(editor, Modifiers::COMMAND, control_key),
        // These can walk the focus to any control, and press it.
        _ if ["Enter", "Space"].contains(&key)
            && editor.harness.root().children_recursive().any(|node| {
                node.is_focused() && banned.iter().any(|(_, rect)| *rect == node.rect())
            }) => {}
        _ => press(
            editor,
            dice.one_of(&[
                Modifiers::NONE,
                Modifiers::NONE,
                Modifiers::NONE,
                Modifiers::SHIFT,
            ]),
            key,
        ),
    }
    format!("{kind} {label:?} {from:?} {to:?} {key} Ctrl+{control_key} {text:?}")
}

#[test]
fn random_input_never_panics_and_undoing_everything_gives_the_start() {
    let seeds = std::env::var("DUNGEON_MONKEY_SEEDS").map_or(3, |count| count.parse().unwrap());
    let mut edits = 0;
    for seed in 0..seeds {
        let start = if seed % 3 == 2 {
            Stored::read(Sample::STARTER.files()).unwrap()
        } else {
            two_rooms()
        };
        let (mut editor, mut dice) = (Driver::editing(&start), Dice::new(seed));
        for step in 0..200 {
            println!("seed {seed}, step {step}: {}", act(&mut editor, &mut dice));
        }
        edits += undo_everything(&mut editor, &start);
    }
    assert!(
        edits as u64 > 2 * seeds,
        "the monkey made only {edits} edits"
    );
}

/// Gives how many steps that took.
fn undo_everything(editor: &mut Driver, start: &Stored) -> usize {
    for _ in 0..4 {
        editor.key(Key::Escape);
    }
    if editor.editor().running_game().is_some() {
        editor.key(Key::F5);
    }
    let steps = editor.editor().undo_steps().len();
    for _ in 0..steps {
        editor.ctrl(Key::Z);
    }
    assert!(
        editor.editor().undo_steps().is_empty() && editor.content() == start.content(),
        "it left {:?}",
        editor.editor().undo_steps()
    );
    steps
}

#[test]
fn random_input_never_panics_in_the_panels_that_have_no_tab_at_first() {
    let start = sample_game("stolen-wind");
    let ways: [&[&str]; 6] = [
        &["Game", "Look"],
        &["Game", "Languages"],
        &["View", "The balance, as last measured"],
        &["View", "The feel, as last measured"],
        &["Open in the Rules tab"],
        &["Edit", "Edit the dialogue"],
    ];
    for (seed, way) in (0..).zip(ways) {
        let (mut editor, mut dice) = (Driver::editing(&start), Dice::new(seed));
        editor
            .type_into("Search actors", "Sun Door")
            .click("Sun Door")
            .click_through(way);
        for step in 0..40 {
            println!("{way:?}, step {step}: {}", act(&mut editor, &mut dice));
        }
        undo_everything(&mut editor, &start);
    }
}
