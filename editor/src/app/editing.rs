//! The commands that act on whatever is selected: Delete, and flips, turns and rolls.

use std::rc::Rc;

use dungeon_content::{
    EditError, MapPart, Position, Rearrangement, Region, Subject, Surface, Transaction, Transform,
};

use super::{Editor, Pane};
use crate::canvas::{Selected, Tool};
use crate::command::Command;
use crate::requests::Request;
use crate::selection::{CanvasKind, Selection};
use crate::widgets::counted;

/// What the commands of the Edit menu are about.
pub(super) enum Focus {
    Region(CanvasKind),
    /// The whole image in the pixel editor.
    Image,
    Actors,
    /// The map canvas, with nothing selected.
    Map,
    Abilities(Option<usize>),
    Nothing,
}

impl Editor {
    pub(super) fn focus(&self) -> Focus {
        let (selection, layout) = (&self.selection, &self.preferences.layout);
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

    pub(super) fn edit(
        &mut self,
        label: impl Into<String>,
        change: impl FnOnce(&mut Transaction<'_>, &mut Selection) -> Result<(), EditError> + 'static,
    ) -> bool {
        self.apply(Request::Edit {
            label: label.into(),
            change: Box::new(change),
        })
    }

    /// The cells, pixels or actors that are in focus.
    pub(super) fn selected(&self) -> Option<Selected> {
        let (content, selection) = (self.content(), &self.selection);
        match self.focus() {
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

    pub(super) fn delete(&mut self) {
        match (self.focus(), self.selected()) {
            (Focus::Region(_), Some(selected)) => {
                let actors = if let Selected::Cells(part, _) = &selected {
                    part.actors.iter().copied().map(Subject::Actor).collect()
                } else {
                    Vec::new()
                };
                self.ask_to_delete("the selection".to_owned(), &actors, move |editor| {
                    _ = editor.edit("Delete the selection", move |transaction, _| {
                        selected.clear(transaction)
                    })
                });
            }
            _ => self.delete_subjects(),
        }
    }

    pub(super) fn select_all(&mut self) {
        let (content, canvas) = (self.game.document.content(), self.selection.canvas);
        let size = match canvas {
            CanvasKind::Map => self.selection.map(content).map(|(_, map)| map.size()),
            CanvasKind::Image => self
                .selection
                .image
                .as_ref()
                .and_then(|name| content.images().get(name))
                .map(|image| image.size()),
        };
        match &self.selection.map {
            Some(map) if self.selection.tool.on(canvas) == Tool::Actors => {
                self.selection.actors = content
                    .actors_on(map)
                    .into_iter()
                    .map(|(key, _)| key)
                    .collect()
            }
            _ => self
                .selection
                .set_region(canvas, Region::rectangle(size.unwrap_or_default().area())),
        }
    }

    /// Gives up one thing: an errand, else the region, else the actors.
    pub(super) fn cancel(&mut self) {
        let canvas = self.selection.canvas;
        if self.selection.pending_pick.take().is_some() {
        } else if self.selection.region(canvas).is_some() {
            self.selection.set_region(canvas, Region::default());
        } else {
            self.selection.actors.clear();
        }
    }

    /// Whether a flip is of the brush, which it is while a tool paints on the map.
    pub(super) fn transforms_brush(&self) -> bool {
        matches!(self.focus(), Focus::Map | Focus::Region(CanvasKind::Map))
            && self.selection.tool.paints()
    }

    pub(super) fn transform(&mut self, command: Command, transform: Transform) {
        let (label, canvas) = (command.entry().name(), self.selection.canvas);
        match (self.focus(), self.selected()) {
            _ if self.transforms_brush() => {
                self.selection.stamp = Rc::new(self.selection.stamp.transformed(transform))
            }
            (Focus::Image, Some(Selected::Pixels(name, ..))) => {
                self.edit(label, move |transaction, _| {
                    transaction.change_image(&name, |image| *image = image.transformed(transform))
                });
            }
            (focus, Some(selected)) => {
                let region = selected.region().clone();
                let is_region = matches!(focus, Focus::Region(_));
                // Actors have nothing to wrap round, so a roll nudges them.
                let (label, how) = match transform {
                    Transform::Roll(by) if !is_region => (
                        format!("Move {}", counted(self.selection.actors.len(), "actor")),
                        Rearrangement::moving(region, by),
                    ),
                    _ => (
                        label.to_owned(),
                        Rearrangement::transforming(region, transform),
                    ),
                };
                self.edit(label, move |transaction, selection| {
                    selected.rearrange(transaction, how, selection, is_region.then_some(canvas))
                });
            }
            _ => {}
        }
    }

    pub(super) fn roll(&mut self, command: Command, x: i32, y: i32) {
        self.transform(command, Transform::Roll(Position::new(x, y)));
    }

    /// Goes to a point of the history, and back to where the last step that this undoes or redoes was made.
    pub(super) fn go_to(&mut self, position: usize) {
        let document = &mut self.game.document;
        let is_back = position < document.position();
        document.go_to(position - usize::from(!is_back && position > 0));
        let earlier = self.game.before_edits.get(&document.revision());
        document.go_to(position);
        if let Some(earlier) = earlier {
            self.selection.return_to(earlier, is_back);
        }
    }
}
