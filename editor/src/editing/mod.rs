//! The Edit menu: what its commands apply to, and Delete, flips, turns and rolls.

mod clipboard;
mod subjects;
mod undo;

use std::rc::Rc;

use dungeon_content::{MapPart, Position, Rearrangement, Region, Subject, Surface, Transform};

pub(crate) use clipboard::{Clipboard, clipboard_request, duplicate_selected};
pub(crate) use subjects::{applies_to_subject, run_on_subject};
pub(crate) use undo::{go_to_step, undo_ui};

use crate::widgets::counted;
use crate::workbench::{CanvasKind, Command, Pane, PendingPick, Selected, Session, Tool};
use subjects::delete_subjects;

/// What the commands of the Edit menu are about.
pub(crate) enum Focus {
    Region(CanvasKind),
    /// The whole image in the pixel editor.
    Image,
    Actors,
    /// The map canvas, with nothing selected.
    Map,
    Abilities(Option<usize>),
    Nothing,
}

pub(crate) fn edit_focus(session: &Session) -> Focus {
    let (selection, layout) = (&session.selection, &session.preferences.layout);
    let row = if let [Subject::Ability(row)] = selection.subjects()[..] {
        Some(row)
    } else {
        None
    };
    let has_canvas = layout.is_shown(Pane::Map) || layout.is_shown(Pane::Tile);
    match selection.canvas {
        _ if layout.is_shown(Pane::Abilities) && (row.is_some() || !has_canvas) => {
            Focus::Abilities(row)
        }
        _ if !has_canvas => Focus::Nothing,
        CanvasKind::Map if selection.tool == Tool::Actors && !selection.actors.is_empty() => {
            Focus::Actors
        }
        canvas if selection.region(canvas).is_some() => Focus::Region(canvas),
        CanvasKind::Image if selection.image.is_some() => Focus::Image,
        CanvasKind::Map if !selection.actors.is_empty() && !selection.tool.paints() => {
            Focus::Actors
        }
        CanvasKind::Map if selection.map.is_some() => Focus::Map,
        _ => Focus::Nothing,
    }
}

/// The cells, pixels or actors that are in focus.
pub(super) fn selected_part(session: &Session) -> Option<Selected> {
    let (content, selection) = (session.content(), &session.selection);
    match edit_focus(session) {
        Focus::Region(canvas) => Selected::on(canvas, content, selection),
        Focus::Image => selection.image.clone().and_then(|name| {
            Some(Selected::Pixels(
                name.clone(),
                Region::rectangle(content.images().get(&name)?.size().area()),
                None,
            ))
        }),
        Focus::Actors => Some(Selected::of_part(MapPart::of_actors(
            content,
            selection.map.as_ref()?,
            selection.actors.clone(),
        ))),
        _ => None,
    }
}

pub(crate) fn delete_selected(session: &mut Session) {
    match (edit_focus(session), selected_part(session)) {
        (Focus::Region(_), Some(selected)) => {
            let actors = if let Selected::Cells(part, _) = &selected {
                part.actors.iter().copied().map(Subject::Actor).collect()
            } else {
                Vec::new()
            };
            session.ask_to_delete("the selection".to_owned(), &actors, move |session| {
                _ = session.edit("Delete the selection", move |transaction, _| {
                    selected.clear(transaction)
                })
            });
        }
        _ => delete_subjects(session),
    }
}

pub(crate) fn select_everything(session: &mut Session) {
    let (content, canvas) = (session.game.document.content(), session.selection.canvas);
    let size = match canvas {
        CanvasKind::Map => session.selection.map(content).map(|(_, map)| map.size()),
        CanvasKind::Image => session
            .selection
            .image
            .as_ref()
            .and_then(|name| content.images().get(name))
            .map(|image| image.size()),
    };
    match &session.selection.map {
        Some(map) if session.selection.tool.on(canvas) == Tool::Actors => {
            session.selection.actors = content
                .actors_on(map)
                .into_iter()
                .map(|(key, _)| key)
                .collect()
        }
        _ => session
            .selection
            .set_region(canvas, Region::rectangle(size.unwrap_or_default().area())),
    }
}

/// Gives up one thing: a pending pick, else the region, else the actors.
pub(crate) fn cancel_or_deselect(session: &mut Session) {
    let canvas = session.selection.canvas;
    if let Some(PendingPick::RuleCell(pick)) = session.selection.pending_pick.clone() {
        session.end_cell_pick(&pick);
    } else if session.selection.pending_pick.is_some() {
        session.selection.pending_pick = None;
    } else if session.selection.region(canvas).is_some() {
        session.selection.set_region(canvas, Region::default());
    } else {
        session.selection.actors.clear();
    }
}

/// Whether a flip is of the brush, which it is while a tool paints on the map.
pub(crate) fn transforms_brush(session: &Session) -> bool {
    matches!(
        edit_focus(session),
        Focus::Map | Focus::Region(CanvasKind::Map)
    ) && session.selection.tool.paints()
}

pub(crate) fn transform_selected(session: &mut Session, command: Command, transform: Transform) {
    let (label, canvas) = (command.entry().name(), session.selection.canvas);
    match (edit_focus(session), selected_part(session)) {
        _ if transforms_brush(session) => {
            session.selection.stamp = Rc::new(session.selection.stamp.transformed(transform))
        }
        (Focus::Image, Some(Selected::Pixels(name, ..))) => {
            session.edit(label, move |transaction, _| {
                transaction.change_image(&name, |image| *image = image.transformed(transform))
            });
        }
        (focus, Some(selected)) => {
            let region = selected.region().clone();
            let is_region = matches!(focus, Focus::Region(_));
            // Actors have nothing to wrap round, so a roll nudges them.
            let (label, how) = match transform {
                Transform::Roll(by) if !is_region => (
                    format!("Move {}", counted(session.selection.actors.len(), "actor")),
                    Rearrangement::moving(region, by),
                ),
                _ => (
                    label.to_owned(),
                    Rearrangement::transforming(region, transform),
                ),
            };
            session.edit(label, move |transaction, selection| {
                selected.rearrange(transaction, how, selection, is_region.then_some(canvas))
            });
        }
        _ => {}
    }
}

pub(crate) fn roll_selected(session: &mut Session, command: Command, x: i32, y: i32) {
    transform_selected(session, command, Transform::Roll(Position::new(x, y)));
}
