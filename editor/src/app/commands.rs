//! When each command applies, what its key does, and what it does.

use dungeon_content::{Subject, Transform};
use dungeon_slots::{Place, Publication, Release};
use egui::{Event, Popup, ViewportCommand};

use super::Editor;
use super::dock::{DockLayout, Pane};
use super::editing::Focus;
use crate::canvas::{Tool, Viewport};
use crate::command::{self, Command};
use crate::dialogs;
use crate::panels;
use crate::requests::Request;
use crate::selection::{BlockAction, CanvasKind, PendingPick};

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
        let (all, focus) = (
            command::command_entries().map(|entry| entry.command),
            self.focus(),
        );
        let (mut enabled, mut on) = (Vec::new(), Vec::new());
        for command in all {
            enabled.extend(self.is_enabled(command, &focus).then_some(command));
            on.extend(self.is_on(command).then_some(command));
        }
        Commands { enabled, on }
    }

    fn is_enabled(&self, command: Command, focus: &Focus) -> bool {
        use Command::*;
        let (document, selection) = (&self.game.document, &self.selection);
        let stage = self.playing.as_ref().map(|playing| &playing.stage);
        match command {
            Play | Save | Quit | Shortcuts | ToggleTheme => true,
            Freeze | StepTick | SetClickMode(_) | Enlarge => stage.is_some(),
            StepBack | Rewind | Record => stage
                .is_some_and(|stage| stage.timeline().moment() > *stage.timeline().span().start()),
            Slower => stage.is_some_and(|stage| stage.speed().slower().is_some()),
            Faster => stage.is_some_and(|stage| stage.speed().faster().is_some()),
            TakeOver => {
                stage.is_some_and(|stage| !stage.timeline().is_live())
                    || self
                        .playing
                        .as_ref()
                        .is_some_and(|playing| playing.script.is_some())
            }
            Replay => stage.is_some(),
            PlayFromPointer => stage.is_none(),
            _ if selection.block.is_some() && Command::BLOCK_COMMANDS.contains(&command) => true,
            _ if command.is_for_publishers() => self.account.store.may_publish(),
            Migrate => self.may_migrate(),
            SignOut | WorkLocally => self.account.store.server().is_some(),
            DuplicateSlot | RenameSlot | DeleteSlot => self.slot().is_some(),
            Undo => document.position() > 0 || document.is_in_gesture(),
            Redo => document.position() < document.steps().len(),
            Cut | Copy => matches!(
                focus,
                Focus::Region(_) | Focus::Image | Focus::Actors | Focus::Abilities(Some(_))
            ),
            Duplicate => {
                matches!(focus, Focus::Region(_)) || self.applies_to_subject(DuplicateSubject)
            }
            Delete => {
                matches!(focus, Focus::Region(_) | Focus::Abilities(Some(_)))
                    || !selection.actors.is_empty() && matches!(focus, Focus::Actors | Focus::Map)
            }
            SelectAll => !matches!(focus, Focus::Abilities(_) | Focus::Nothing),
            NewLayer | NewActor => selection.map.is_some(),
            FlipHorizontally | FlipVertically | Turn | RollLeft | RollRight | RollUp | RollDown => {
                match focus {
                    _ if selection.pending_pick.is_some() => false,
                    _ if self.transforms_brush() => {
                        selection.terrain.is_none() && !selection.stamp.tiles().is_empty()
                    }
                    _ => matches!(focus, Focus::Region(_) | Focus::Image | Focus::Actors),
                }
            }
            _ if command::SUBJECT_COMMANDS
                .iter()
                .any(|entry| entry.command == command) =>
            {
                self.applies_to_subject(command)
            }
            _ => true,
        }
    }

    fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Use(tool) => self.selection.tool.on(self.selection.canvas) == tool,
            Command::Toggle(overlay) => {
                overlay.is_on_by_default() != self.preferences.switched_overlays.contains(&overlay)
            }
            Command::SetClickMode(click_mode) => self
                .playing
                .as_ref()
                .is_some_and(|playing| playing.click_mode == click_mode),
            Command::Enlarge => self
                .playing
                .as_ref()
                .is_some_and(|playing| playing.is_large),
            Command::ToggleScatter => self.selection.options.scatters,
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
        let is_leaving_field = self.was_in_field
            && self
                .context
                .input(|input| input.key_pressed(egui::Key::Escape));
        let is_in_game = self.game_has_keyboard() && !is_leaving_field;
        if let Some(playing) = &mut self.playing {
            playing
                .stage
                .take_keys(&self.context, is_in_game && !is_modal && !is_in_menu);
        }
        if is_modal {
            return;
        }
        let is_typing =
            is_leaving_field || self.context.text_edit_focused() || self.typing.field().is_some();
        let mut take = |event: &Event| {
            // The window turns the clipboard's keys into these.
            if let Some(request) = super::clipboard::request_for(event).filter(|_| !is_typing) {
                requests.push(request);
                return true;
            }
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
            let is_bare = !modifiers.command && !command::is_in_f_row(key);
            let applies = |command: &Command| {
                let is_taken = is_in_game && is_bare || is_in_menu && *command == Command::Cancel;
                !is_taken && (!is_typing || command.works_while_typing())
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
        if !self.is_enabled(command, &self.focus()) {
            return;
        }
        if let Some(block) = self
            .selection
            .block
            .as_mut()
            .filter(|_| Command::BLOCK_COMMANDS.contains(&command))
        {
            return block.pending_action = Some(BlockAction::Run(command));
        }
        // In mid-drag, Undo and Esc take the drag back. Anything but a change of view ends it where it stands.
        let is_dragging = self.panels.is_dragging() || self.game.document.is_in_gesture();
        if is_dragging && matches!(command, Undo | Cancel) {
            self.panels.drop_drags();
            return self.cancel_gesture();
        } else if !matches!(command, ZoomIn | ZoomOut | ZoomToFit | Toggle(_)) {
            self.end_drag();
        }

        let content = self.content().clone();
        match (command, self.slot().cloned()) {
            (NewSlot, _) => self.prompt_new_slot(),
            (Save, _) => self.save_then(None),
            (SaveAs, _) => self.prompt_save_as(None),
            (DuplicateSlot, Some(slot)) => self.prompt_duplicate_slot(&slot),
            (RenameSlot, Some(slot)) => self.prompt_rename_slot(slot),
            (DeleteSlot, Some(slot)) => self.prompt_delete_slot(slot),
            (DuplicateSlot | RenameSlot | DeleteSlot, None) => {}
            (Import, _) => self
                .dialogs
                .open(Box::new(dialogs::ImportDialog::new(Vec::new()))),
            (Export, _) => self.dialogs.open(Box::new(dialogs::ExportDialog::new(
                &content,
                &self.selection,
            ))),
            (ExportGame, _) => {
                let players = dungeon_slots::ship::Players::new(self.account.store.home());
                self.dialogs.open(Box::new(dialogs::ExportGameDialog::new(
                    self.game.stored.clone(),
                    content,
                    players,
                )));
            }
            (Migrate, _) => self.offer_migration(),
            (Publish, _) => self.prompt_publish(),
            (Promote, _) => self.review(Publication::new(
                Place::Release(Release::Alpha),
                Release::Official,
            )),
            (RollBack(release), _) => self.prompt_roll_back(release, None),
            (ShowHistory, _) => self.preferences.layout.show(Pane::History),
            (SignIn, _) => self.prompt_sign_in(None),
            (SignOut, _) => self.sign_out(),
            (WorkLocally, _) => self.switch_user(dungeon_slots::Home::login_name()),
            (Quit, _) => self.ask_to_save("quitting", |editor| {
                editor.may_close = true;
                editor.context.send_viewport_cmd(ViewportCommand::Close);
            }),
            (Reload, _) => self.reload(),
            (Undo, _) => self.go_to_step(self.game.document.position().saturating_sub(1)),
            (Redo, _) => self.go_to_step(self.game.document.position() + 1),
            (Cut, _) => self.cut(),
            (Copy, _) => self.copy(),
            (Paste, _) => self.paste(),
            (Duplicate, _) => self.duplicate(),
            (SelectAll, _) => self.select_all(),
            (Delete, _) => self.delete(),
            (Cancel, _) => self.cancel(),
            (Palette, _) => {
                let commands = self.commands();
                let may_publish = self.account.store.may_publish();
                let is_enabled = |command| commands.is_enabled(command);
                let palette = dialogs::PaletteDialog::new(&content, may_publish, is_enabled);
                self.dialogs.open(Box::new(palette));
            }
            (FlipHorizontally, _) => self.transform(command, Transform::FlipHorizontally),
            (FlipVertically, _) => self.transform(command, Transform::FlipVertically),
            (Turn, _) => self.transform(command, Transform::Turn),
            (RollLeft, _) => self.roll(command, -1, 0),
            (RollRight, _) => self.roll(command, 1, 0),
            (RollUp, _) => self.roll(command, 0, -1),
            (RollDown, _) => self.roll(command, 0, 1),
            (NewMap, _) => self
                .dialogs
                .open(Box::new(panels::new_map_prompt(&content))),
            (NewLayer, _) => self.dialogs.open(Box::new(panels::new_layer_prompt())),
            (NewTile, _) => self
                .dialogs
                .open(Box::new(panels::new_tile_prompt(&content))),
            (NewTerrain, _) => self.dialogs.open(Box::new(panels::new_terrain_prompt())),
            (NewType, _) => self.dialogs.open(Box::new(panels::new_type_prompt())),
            (AddSound, _) => self.dialogs.open(Box::<dialogs::AddSoundDialog>::default()),
            (NewActor, _) => {
                self.use_tool(Tool::Actors);
                self.selection.pending_pick = Some(PendingPick::PlaceActor);
            }
            (NewAbility, _) => {
                self.edit("New ability", |transaction, selection| {
                    transaction.add_ability().map(|row| {
                        selection.inspect(Subject::Ability(row));
                        selection.unnamed_ability = Some(row);
                    })
                });
                self.preferences.layout.show(Pane::Abilities);
            }
            (GameSettings, _) => self.reveal(Subject::Settings, None),
            (
                Rename | DuplicateSubject | DeleteSubject | FindUses | ResizeSubject | MakeGranter
                | ReplaceTile | ReassignImage | RaiseLayer | LowerLayer,
                _,
            ) => self.run_on_subject(command),
            (Use(tool), _) => self.use_tool(tool),
            (ToggleScatter, _) => self.selection.options.scatters ^= true,
            (ZoomIn, _) => self.viewport().zoom_by(1),
            (ZoomOut, _) => self.viewport().zoom_by(-1),
            (ZoomToFit, _) => self.viewport().fit(),
            (Toggle(overlay), _) => {
                let switched = &mut self.preferences.switched_overlays;
                _ = switched.remove(&overlay) || switched.insert(overlay);
            }
            (ToggleTheme, _) => self.preferences.is_light ^= true,
            (ResetLayout, _) => self.preferences.layout = DockLayout::default(),
            (
                Play | PlayFromPointer | PlayFrom | Enlarge | SetClickMode(_) | Freeze | StepTick
                | StepBack | Rewind | Slower | Faster | TakeOver | Replay | Record,
                _,
            ) => self.run_play_command(command),
            (Solve, _) => self.solve(),
            (Shortcuts, _) => self.dialogs.open(Box::new(dialogs::ShortcutsDialog)),
        }
        self.preferences.has_changed |= matches!(command, Toggle(_) | ToggleTheme | ResetLayout);
    }

    fn use_tool(&mut self, tool: Tool) {
        self.selection.tool = tool;
        self.selection.pending_pick = None;
        if self
            .playing
            .as_ref()
            .is_some_and(|playing| playing.click_mode != super::ClickMode::Edit)
            && !self.preferences.layout.is_shown(Pane::Tile)
        {
            self.set_click_mode(super::ClickMode::Edit);
        }
        let layout = &mut self.preferences.layout;
        if tool.on(CanvasKind::Image) != tool || !layout.is_shown(Pane::Tile) {
            layout.show(Pane::Map);
        }
    }

    fn viewport(&mut self) -> &mut Viewport {
        let is_world =
            matches!(self.focus(), Focus::Nothing) && self.preferences.layout.is_shown(Pane::World);
        self.panels
            .viewport_mut((!is_world).then_some(self.selection.canvas))
    }
}
