//! Making, learning and renaming a set, and handing cells back to one.

use dungeon_content::patterns::PatternSet;
use dungeon_content::{Name, numbered};

use crate::workbench::{CanvasKind, Pane, PatternBrush, Prompt, Selection, Session};

fn free_name(session: &Session) -> String {
    numbered("Rooms", |name| session.brushes.set(name).is_some())
}

fn take_up(selection: &mut Selection, set: &Name) {
    selection.pattern_set = set.to_string();
    selection.choose_pattern(PatternBrush {
        set: set.to_string(),
        value: "floor".to_owned(),
    });
}

pub(crate) fn new_pattern_set_prompt(session: &Session) -> Prompt {
    let prompt = Prompt::for_edit(
        "New pattern set",
        "Create",
        &free_name(session),
        |entered, transaction, selection| {
            let name = entered.name()?;
            take_up(selection, &name);
            transaction.add_starter_patterns(&name)
        },
    );
    prompt.then_show(Pane::Patterns)
}

pub(crate) fn learn_patterns_prompt(session: &Session) -> Prompt {
    Prompt::for_edit(
        "Learn patterns",
        "Learn",
        &free_name(session),
        |entered, transaction, selection| {
            let name = entered.name()?;
            let (Some(map), Some(region)) = (&selection.map, selection.region(CanvasKind::Map))
            else {
                return Err("select a finished room first".to_owned().into());
            };
            transaction.learn_patterns(&name, map, region)?;
            // A selection would confine the next stroke to the example.
            selection.set_region(CanvasKind::Map, Default::default());
            take_up(selection, &name);
            Ok(())
        },
    )
}

pub(super) fn rename_prompt(set: &PatternSet) -> Prompt {
    let old = set.name.clone();
    Prompt::for_edit(
        format!("Rename {old}"),
        "Rename",
        &set.name,
        move |entered, transaction, selection| {
            let name = entered.name()?;
            selection.pattern_set = name.to_string();
            if let Some(brush) = selection
                .pattern
                .as_mut()
                .filter(|brush| brush.set == old.as_str())
            {
                brush.set = name.to_string();
            }
            transaction.change_pattern_set(&old, |_, set| {
                set.name = name;
                Ok(())
            })
        },
    )
}

pub(crate) fn hand_back_selection(session: &mut Session) {
    session.edit(
        "Hand back to the patterns",
        |transaction, selection| match (&selection.map, selection.region(CanvasKind::Map)) {
            (Some(map), Some(region)) => transaction.hand_back(map, region),
            _ => Ok(()),
        },
    );
}
