//! When each command applies, what its key does, and what it does.

use std::rc::Rc;

use dungeon_content::{Position, Subject, Transform};
use egui::{Event, Popup, ViewportCommand};

use super::Editor;
use super::dock::{Layout, Pane};
use crate::canvas::Tool;
use crate::command::{self, Command};
use crate::dialogs::Shortcuts;
use crate::panels::{new_layer_prompt, new_map_prompt, new_tile_prompt};
use crate::requests::Request;
use crate::selection::CanvasKind;
use crate::widgets::counted;

/// The state of every command during one frame.
pub(crate) struct Commands {
    enabled: Vec<Command>,
    on: Vec<Command>,
}

impl Commands {
    pub(crate) fn is_enabled(&self, command: Command) -> bool {
        self.enabled.contains(&command)
    }

    /// Whether it is a switch that is on, or the tool in use.
    pub(crate) fn is_on(&self, command: Command) -> bool {
        self.on.contains(&command)
    }
}

impl Editor {
    pub(super) fn commands(&self) -> Commands {
        let all = command::entries().map(|entry| entry.command);
        let (mut enabled, mut on) = (Vec::new(), Vec::new());
        for command in all {
            enabled.extend(self.is_enabled(command).then_some(command));
            on.extend(self.is_on(command).then_some(command));
        }
        Commands { enabled, on }
    }

    fn is_enabled(&self, command: Command) -> bool {
        use Command::*;
        let (document, selection) = (&self.game.document, &self.selection);
        match command {
            Play | Save | Quit | Shortcuts | ToggleTheme => true,
            Freeze | StepTick => self.playing.is_some(),
            _ if self.playing.is_some() => false,
            Publish => self.account.store.may_publish(),
            DuplicateSlot | RenameSlot | DeleteSlot => self.slot().is_some(),
            Undo => document.position() > 0 || document.is_in_gesture(),
            Redo => document.position() < document.steps().len(),
            Delete => !selection.actors.is_empty() && selection.canvas == CanvasKind::Map,
            NewLayer | NewActor => selection.map.is_some(),
            FlipHorizontally | FlipVertically | RollLeft | RollRight | RollUp | RollDown => {
                match selection.canvas {
                    CanvasKind::Map => !selection.stamp.tiles().is_empty(),
                    CanvasKind::Image => selection.image.is_some(),
                }
            }
            _ => true,
        }
    }

    fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Use(tool) => self.selection.tool.on(self.selection.canvas) == tool,
            Command::ToggleGrid => self.preferences.shows_grid,
            Command::ToggleTheme => self.preferences.is_light,
            Command::Freeze => self
                .playing
                .as_ref()
                .is_some_and(|playing| playing.stage.is_frozen()),
            _ => false,
        }
    }

    /// Gives keys to the game, and then to shortcuts, before any widget sees them.
    pub(super) fn take_keys(&mut self, requests: &mut Vec<Request>) {
        let is_modal = self.dialogs.is_any_open() || self.jobs.is_blocking();
        let is_in_menu = Popup::is_any_open(&self.context);
        if let Some(playing) = &mut self.playing {
            playing
                .stage
                .take_keys(&self.context, !is_modal && !is_in_menu);
        }
        if is_modal {
            return;
        }
        let is_typing = self.context.text_edit_focused() || self.typing.field().is_some();
        let mut take = |event: &Event| {
            let &Event::Key {
                key,
                pressed: true,
                repeat,
                modifiers,
                ..
            } = event
            else {
                return false;
            };
            let applies = |command: &Command| {
                (!is_typing || command.works_while_typing())
                    && !(is_in_menu && *command == Command::Cancel)
            };
            let Some(command) = Command::for_key(key, modifiers).filter(applies) else {
                return false;
            };
            requests.extend((!repeat || command.repeats()).then_some(Request::Command(command)));
            true
        };
        self.context
            .input_mut(|input| input.events.retain(|event| !take(event)));
    }

    pub(super) fn run_command(&mut self, command: Command) {
        use Command::*;
        if !self.is_enabled(command) {
            return;
        }
        // In mid-drag, Undo and Esc take the drag back. Anything but a change of view ends it where it stands.
        let is_dragging = self.panels.is_dragging() || self.game.document.is_in_gesture();
        if is_dragging && matches!(command, Undo | Cancel) {
            self.panels.drop_drags();
            return self.game.document.cancel_gesture();
        } else if !matches!(command, ZoomIn | ZoomOut | ZoomToFit | ToggleGrid) {
            self.end_drag();
        }

        let roll = |x, y| Transform::Roll(Position::new(x, y));
        match (command, self.slot().cloned()) {
            (NewSlot, _) => self.prompt_new_slot(),
            (Save, _) => self.save_then(None),
            (SaveAs, _) => self.prompt_save_as(None),
            (DuplicateSlot, Some(slot)) => self.prompt_duplicate_slot(&slot),
            (RenameSlot, Some(slot)) => self.prompt_rename_slot(slot),
            (DeleteSlot, Some(slot)) => self.prompt_delete_slot(slot),
            (DuplicateSlot | RenameSlot | DeleteSlot, None) => {}
            (Publish, _) => self.prompt_publish(),
            (Quit, _) => self.ask_to_save("quitting", |editor| {
                editor.may_close = true;
                editor.context.send_viewport_cmd(ViewportCommand::Close);
            }),
            (Undo, _) => self.game.document.undo(),
            (Redo, _) => self.game.document.redo(),
            (Delete, _) => self.delete_actors(),
            (Cancel, _) => self.cancel(),
            (FlipHorizontally, _) => self.transform(command, Transform::FlipHorizontally),
            (FlipVertically, _) => self.transform(command, Transform::FlipVertically),
            (RollLeft, _) => self.transform(command, roll(-1, 0)),
            (RollRight, _) => self.transform(command, roll(1, 0)),
            (RollUp, _) => self.transform(command, roll(0, -1)),
            (RollDown, _) => self.transform(command, roll(0, 1)),
            (NewMap, _) => self
                .dialogs
                .open(Box::new(new_map_prompt(self.game.document.content()))),
            (NewLayer, _) => self.dialogs.open(Box::new(new_layer_prompt())),
            (NewTile, _) => self
                .dialogs
                .open(Box::new(new_tile_prompt(self.game.document.content()))),
            (NewActor, _) => {
                self.use_tool(Tool::Actors);
                self.panels.map.start_placing();
            }
            (GameSettings, _) => self.reveal(Subject::Settings),
            (Use(tool), _) => self.use_tool(tool),
            (ZoomIn, _) => self.panels.canvas_mut(self.selection.canvas).zoom_by(1),
            (ZoomOut, _) => self.panels.canvas_mut(self.selection.canvas).zoom_by(-1),
            (ZoomToFit, _) => self.panels.canvas_mut(self.selection.canvas).fit(),
            (ToggleGrid, _) => self.preferences.shows_grid ^= true,
            (ToggleTheme, _) => self.preferences.is_light ^= true,
            (ResetLayout, _) => self.preferences.layout = Layout::default(),
            (Play, _) if self.playing.is_some() => self.stop_playing(),
            (Play, _) => self.start_playing(),
            (Freeze | StepTick, _) => {
                if let Some(stage) = self.playing.as_mut().map(|playing| &mut playing.stage) {
                    stage.set_frozen(command == StepTick || !stage.is_frozen());
                    (command == StepTick).then(|| stage.tick());
                }
            }
            (Command::Shortcuts, _) => self.dialogs.open(Box::new(self::Shortcuts)),
        }
        self.preferences.has_changed |= matches!(command, ToggleGrid | ToggleTheme | ResetLayout);
    }

    fn use_tool(&mut self, tool: Tool) {
        self.selection.tool = tool;
        if tool.on(CanvasKind::Image) != tool {
            self.preferences.layout.show(Pane::Map);
        }
    }

    fn cancel(&mut self) {
        if !self.panels.map.stop_placing() {
            self.selection.actors.clear();
        }
    }

    fn delete_actors(&mut self) {
        let actors = self.selection.actors.clone();
        let label = format!("Delete {}", counted(actors.len(), "actor"));
        self.apply(Request::Edit {
            label,
            change: Box::new(move |transaction, _| {
                actors
                    .into_iter()
                    .try_for_each(|key| transaction.remove_actor(key))
            }),
        });
    }

    /// Flips or rolls the image in the pixel editor, or the brush on the map.
    fn transform(&mut self, command: Command, transform: Transform) {
        match (self.selection.canvas, self.selection.image.clone()) {
            (CanvasKind::Image, Some(image)) => {
                let label = command.entry().name().to_owned();
                self.apply(Request::Edit {
                    label,
                    change: Box::new(move |transaction, _| {
                        transaction
                            .change_image(&image, |image| *image = image.transformed(transform))
                    }),
                });
            }
            _ => self.selection.stamp = Rc::new(self.selection.stamp.transformed(transform)),
        }
    }
}
