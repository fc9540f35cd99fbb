//! When each command applies, and which feature carries it out.

use dungeon_content::{Subject, Transform};
use dungeon_slots::Home;
use dungeon_stage::Stage;
use egui::ViewportCommand;

use super::Editor;
use super::change_keys::ChangeKeysDialog;
use super::help::ShortcutsDialog;
use super::palette::PaletteDialog;
use crate::abilities::new_ability;
use crate::actors::{ReadyDialog, new_granter_prompt};
use crate::canvas::Viewport;
use crate::editing::{
    Focus, applies_to_subject, cancel_or_deselect, delete_selected, duplicate_selected, edit_focus,
    go_to_step, roll_selected, run_on_subject, select_everything, transform_selected,
    transforms_brush,
};
use crate::exchange::{ExportDialog, ImportDialog};
use crate::maps::{GenerateDialog, move_selected_layer, new_layer_prompt, new_map_prompt};
use crate::patterns::{hand_back_selection, learn_patterns_prompt, new_pattern_set_prompt};
use crate::playtest::OpenReportDialog;
use crate::publishing::{
    OffersDialog, ShareDialog, prompt_export_game, prompt_offer, prompt_promote, prompt_publish,
    prompt_roll_back,
};
use crate::settings::new_type_prompt;
use crate::slots::{
    FolderDialog, StorageDialog, ask_to_save, may_migrate, offer_migration, prompt_delete_slot,
    prompt_duplicate_slot, prompt_new_slot, prompt_rename_slot, prompt_save_as, prompt_sign_in,
    reload, save_then, sign_out, start_update, switch_user,
};
use crate::sounds::{AddSoundDialog, NewSoundDialog, add_full_set};
use crate::tiles::{new_terrain_prompt, new_tile_prompt, save_stamp_prompt};
use crate::workbench::{
    BlockAction, CanvasKind, ClickMode, Command, Commands, DockLayout, Pane, PendingPick,
    SUBJECT_COMMANDS, Session, Tool, command_entries,
};
use Command::*;

impl Editor {
    pub(super) fn commands(&self) -> Commands {
        let focus = edit_focus(&self.session);
        let all = || command_entries().map(|entry| entry.command);
        Commands {
            enabled: all()
                .filter(|command| self.is_enabled(*command, &focus))
                .collect(),
            on: all().filter(|command| self.is_on(*command)).collect(),
        }
    }

    fn is_enabled(&self, command: Command, focus: &Focus) -> bool {
        let (session, playtest) = (&self.session, &self.features.playtest);
        let (document, selection) = (&session.game.document, &session.selection);
        let stage = playtest.stage();
        match command {
            Play | Save | Quit | Shortcuts | ToggleTheme => true,
            SetClickMode(ClickMode::Edit) | Record if playtest.is_visiting() => false,
            Freeze | StepTick | SetClickMode(_) | Enlarge | Report => stage.is_some(),
            StepBack | Rewind | Record => stage
                .is_some_and(|stage| stage.timeline().moment() > *stage.timeline().span().start()),
            Slower => stage.is_some_and(|stage| stage.speed().slower().is_some()),
            Faster => stage.is_some_and(|stage| stage.speed().faster().is_some()),
            TakeOver => playtest.can_take_over(),
            Replay | SolveFromHere => stage.is_some(),
            PlayFromPointer => stage.is_none(),
            _ if selection.block.is_some() && Command::BLOCK_COMMANDS.contains(&command) => true,
            _ if command.is_for_publishers() => session.account.store.may_publish(),
            Migrate => may_migrate(session),
            SignOut | WorkLocally => session.account.store.server().is_some(),
            DuplicateSlot | RenameSlot | DeleteSlot | Update(_) | Share => session.slot().is_some(),
            Undo => document.position() > 0 || document.is_in_gesture(),
            Redo => document.position() < document.steps().len(),
            Cut | Copy => matches!(
                focus,
                Focus::Region(_) | Focus::Image | Focus::Actors | Focus::Abilities(Some(_))
            ),
            Duplicate => {
                matches!(focus, Focus::Region(_)) || applies_to_subject(session, DuplicateSubject)
            }
            Delete => {
                matches!(focus, Focus::Region(_) | Focus::Abilities(Some(_)))
                    || !selection.actors.is_empty() && matches!(focus, Focus::Actors | Focus::Map)
            }
            SelectAll => !matches!(focus, Focus::Abilities(_) | Focus::Nothing),
            SaveStamp | LearnPatterns => selection.region(CanvasKind::Map).is_some(),
            HandBack => {
                selection.region(CanvasKind::Map).is_some()
                    && selection.map(session.content()).is_some_and(|(_, map)| {
                        session
                            .brushes
                            .sets
                            .iter()
                            .any(|set| map.plan_of(&set.name).is_some())
                    })
            }
            NewLayer | NewActor => selection.map.is_some(),
            FlipHorizontally | FlipVertically | Turn | RollLeft | RollRight | RollUp | RollDown => {
                match focus {
                    _ if selection.pending_pick.is_some() => false,
                    _ if transforms_brush(session) => {
                        selection.paints_stamp() && !selection.stamp.tiles().is_empty()
                    }
                    _ => matches!(focus, Focus::Region(_) | Focus::Image | Focus::Actors),
                }
            }
            _ if SUBJECT_COMMANDS
                .iter()
                .any(|entry| entry.command == command) =>
            {
                applies_to_subject(session, command)
            }
            _ => true,
        }
    }

    fn is_on(&self, command: Command) -> bool {
        let Session {
            selection,
            preferences,
            ..
        } = &self.session;
        let playtest = &self.features.playtest;
        match command {
            Command::Use(tool) => selection.tool.on(selection.canvas) == tool,
            Command::Toggle(overlay) => {
                overlay.is_on_by_default() != preferences.switched_overlays.contains(&overlay)
            }
            Command::SetClickMode(mode) => playtest.click_mode() == Some(mode),
            Command::Enlarge => playtest.is_enlarged(),
            Command::RulesBesideMap => preferences.layout.is_beside_map(Pane::Rules),
            Command::ToggleScatter => selection.options.scatters,
            Command::ToggleTheme => preferences.is_light,
            Command::FoldFrames => !preferences.unfolds_frames,
            Command::Freeze => playtest.stage().is_some_and(Stage::is_frozen),
            _ => false,
        }
    }

    pub(super) fn run_command(&mut self, command: Command) {
        if !self.is_enabled(command, &edit_focus(&self.session)) {
            return;
        }
        let Self {
            session, features, ..
        } = self;
        if let Some(block) = &mut session.selection.block
            && Command::BLOCK_COMMANDS.contains(&command)
        {
            block.pending_action = Some(BlockAction::Run(command));
            return;
        }
        // In mid-drag, Undo and Esc take the drag back. Anything but a change of view ends it where it stands.
        let is_dragging = features.panels.is_dragging() || session.game.document.is_in_gesture();
        if is_dragging && matches!(command, Undo | Cancel) {
            features.panels.drop_drags();
            return session.cancel_gesture();
        } else if !matches!(command, ZoomIn | ZoomOut | ZoomToFit | Toggle(_)) {
            session.end_drag();
        }
        self.carry_out(command);
        if matches!(command, Toggle(_) | ToggleTheme | ResetLayout | FoldFrames) {
            self.session.preferences.has_changed = true;
        }
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn carry_out(&mut self, command: Command) {
        let Self {
            session, features, ..
        } = self;
        match command {
            NewSlot => prompt_new_slot(session),
            Save => save_then(session, None),
            SaveAs => prompt_save_as(session, None),
            DuplicateSlot => prompt_duplicate_slot(session),
            RenameSlot => prompt_rename_slot(session),
            DeleteSlot => prompt_delete_slot(session),
            OpenFolder => session.open(FolderDialog::opening()),
            SaveToFolder => session.open(FolderDialog::saving()),
            Migrate => offer_migration(session),
            Reload => reload(session),
            ShowHistory => session.preferences.layout.show(Pane::History),
            SignIn => prompt_sign_in(session, None),
            SignOut => sign_out(session),
            WorkLocally => switch_user(session, Home::login_name()),
            Quit => ask_to_save(session, "quitting", |session| {
                session.may_close = true;
                session.context.send_viewport_cmd(ViewportCommand::Close);
            }),

            Import => session.open(ImportDialog::new(Vec::new())),
            Export => session.open(ExportDialog::new(session.content(), &session.selection)),
            ExportGame => prompt_export_game(session),
            Publish => prompt_publish(session),
            Promote => prompt_promote(session),
            RollBack(release) => prompt_roll_back(session, release, None),
            Update(release) => start_update(session, release),
            Offer => prompt_offer(session),
            ShowOffers => session.open(OffersDialog::default()),
            Share => {
                if let Some(slot) = session.slot().cloned() {
                    session.open(ShareDialog::new(slot));
                }
            }
            OpenReport => session.open(OpenReportDialog::default()),
            Storage => session.open(StorageDialog::default()),

            Undo => go_to_step(session, session.game.document.position().saturating_sub(1)),
            Redo => go_to_step(session, session.game.document.position() + 1),
            Cut => features.clipboard.cut(session),
            Copy => features.clipboard.copy(session),
            Paste => features.clipboard.paste(session),
            Duplicate => duplicate_selected(session),
            SelectAll => select_everything(session),
            Delete => delete_selected(session),
            Cancel => cancel_or_deselect(session),
            FlipHorizontally => transform_selected(session, command, Transform::FlipHorizontally),
            FlipVertically => transform_selected(session, command, Transform::FlipVertically),
            Turn => transform_selected(session, command, Transform::Turn),
            RollLeft => roll_selected(session, command, -1, 0),
            RollRight => roll_selected(session, command, 1, 0),
            RollUp => roll_selected(session, command, 0, -1),
            RollDown => roll_selected(session, command, 0, 1),
            Rename | DuplicateSubject | DeleteSubject | FindUses | ResizeSubject | MakeGranter
            | ReplaceTile | ReassignImage => run_on_subject(session, command),

            NewMap => session.open(new_map_prompt(session.content())),
            Generate => session.open(GenerateDialog::new(session.content())),
            NewPatternSet => session.open(new_pattern_set_prompt(session)),
            LearnPatterns => session.open(learn_patterns_prompt(session)),
            HandBack => hand_back_selection(session),
            SaveStamp => session.open(save_stamp_prompt(session)),
            NewLayer => session.open(new_layer_prompt()),
            RaiseLayer => move_selected_layer(session, 1),
            LowerLayer => move_selected_layer(session, -1),
            NewTile => session.open(new_tile_prompt(session.content())),
            NewTerrain => session.open(new_terrain_prompt()),
            NewType => session.open(new_type_prompt()),
            NewSound => session.open(NewSoundDialog::default()),
            FullSoundSet => add_full_set(session),
            AddSound => session.open(AddSoundDialog::default()),
            NewActor => {
                self.use_tool(Tool::Actors);
                self.session.selection.pending_pick = Some(PendingPick::PlaceActor);
            }
            NewGranter => session.open(new_granter_prompt()),
            ReadyGranters => session.open(ReadyDialog::new()),
            NewAbility => new_ability(session),
            GameSettings => session.reveal(Subject::Settings, None),

            Use(tool) => self.use_tool(tool),
            ToggleScatter => session.selection.options.scatters ^= true,
            ZoomIn => self.viewport().zoom_by(1),
            ZoomOut => self.viewport().zoom_by(-1),
            ZoomToFit => self.viewport().fit(),
            Toggle(overlay) => {
                let switched = &mut session.preferences.switched_overlays;
                if !switched.remove(&overlay) {
                    switched.insert(overlay);
                }
            }
            Show(pane) => session.preferences.layout.show(pane),
            RulesBesideMap => session.preferences.layout.toggle_beside_map(Pane::Rules),
            ToggleTheme => session.preferences.is_light ^= true,
            FoldFrames => session.preferences.unfolds_frames ^= true,
            ResetLayout => session.preferences.layout = DockLayout::default(),

            Play | PlayFromPointer | PlayFrom | Enlarge | SetClickMode(_) | Freeze | StepTick
            | StepBack | Rewind | Slower | Faster | TakeOver | Replay | Record | Report
            | SolveFromHere => {
                features
                    .playtest
                    .run_command(session, command, &features.panels.map.viewport)
            }
            Solve => features.playtest.solve(session),
            Balance => features.playtest.measure_balance(session),
            Feel => features.playtest.measure_feel(session),

            Palette => self.open_palette(),
            Shortcuts => session.open(ShortcutsDialog),
            ChangeKeys => session.open(ChangeKeysDialog::default()),
        }
    }

    fn open_palette(&mut self) {
        let commands = self.commands();

        let is_enabled = |command| commands.is_enabled(command);
        self.session
            .open(PaletteDialog::new(&self.session, is_enabled));
    }

    fn use_tool(&mut self, tool: Tool) {
        let (session, playtest) = (&mut self.session, &mut self.features.playtest);
        session.selection.tool = tool;
        session.selection.pending_pick = None;
        if playtest
            .click_mode()
            .is_some_and(|mode| mode != ClickMode::Edit)
            && !session.preferences.layout.is_shown(Pane::Tile)
        {
            playtest.set_click_mode(session, ClickMode::Edit);
        }
        let layout = &mut session.preferences.layout;
        let works_in_view = if tool == Tool::Door {
            layout.is_shown(Pane::World)
        } else {
            tool.on(CanvasKind::Image) == tool && layout.is_shown(Pane::Tile)
        };
        if !works_in_view {
            layout.show(Pane::Map);
        }
    }

    fn viewport(&mut self) -> &mut Viewport {
        let session = &self.session;
        let is_world = matches!(edit_focus(session), Focus::Nothing)
            && session.preferences.layout.is_shown(Pane::World);
        self.features
            .panels
            .viewport_mut((!is_world).then_some(session.selection.canvas))
    }
}
