//! What every feature works with: the [`Session`], the [`Workbench`] that a panel sees of it during one frame, the
//! requests and messages by which anything is asked for, jobs, and the tables of commands, panes and tools.

mod account;
mod applying;
mod block_marks;
mod brushes;
mod command;
mod command_states;
mod controls;
mod dialogs;
mod jobs;
mod keymap;
mod layout;
mod loading;
mod measuring;
mod menus;
mod message;
mod news;
mod open_game;
mod overlay;
mod pane;
mod preferences;
mod request;
mod reveal;
mod rule_focus;
mod selected;
mod selection;
mod session;
mod solving;
mod tool;

use dungeon_content::{Content, Document, EditError, Problem, Subject, Transaction};
use dungeon_stage::{Gpu, Speaker, Textures};

pub(crate) use account::{Account, LoadedGame};
pub(crate) use brushes::{Brushes, PatternBrush, value_color};
pub use command::shortcut_table;
pub(crate) use command::{Command, CommandEntry, Menu, command_entries, is_in_f_row};
pub(crate) use command_states::Commands;
pub(crate) use controls::{GalleryCell, ListRow, Portrait, RowIcon, TextField, paint_animation};
pub(crate) use dialogs::{Dialog, Prompt, Question, UsesDialog, free_name};
pub(crate) use jobs::{Jobs, Wait};
pub(crate) use keymap::{Keymap, shortcut_of};
pub(crate) use layout::DockLayout;
pub(crate) use loading::{Loading, Reloading};
pub(crate) use measuring::{Balancing, Measuring};
pub(crate) use menus::{MENUS, SUBJECT_COMMANDS};
pub(crate) use message::{Message, PlayMessage, ReplayStart, ReportSource, Visit};
pub(crate) use news::News;
pub(crate) use open_game::{OUTSIDE_CHANGES_STEP, OpenGame, UPDATE_STEP, game_name_of};
pub(crate) use overlay::Overlay;
pub(crate) use pane::{Pane, PaneStyle};
pub(crate) use preferences::Preferences;
pub(crate) use request::{Change, Request, Then};
pub(crate) use rule_focus::{BlockAction, ChosenBlock, game_rules, own_rules};
pub(crate) use selected::{Copied, Selected};
pub(crate) use selection::{CanvasKind, PendingPick, Selection};
pub(crate) use session::Session;
pub(crate) use solving::Solving;
pub(crate) use tool::{ClickMode, ShapeKind, Tool, ToolAction};

use controls::Typing;

/// Everything that a panel or a dialog may read or ask for during one frame.
pub(crate) struct Workbench<'a> {
    pub(crate) content: &'a Content,
    /// The document that `content` is of.
    pub(crate) document: &'a Document,
    pub(crate) problems: &'a [Problem],
    pub(crate) account: &'a Account,
    pub(crate) news: &'a News,
    pub(crate) commands: &'a Commands,
    /// The panes that were in view when the frame began.
    pub(crate) shown_panes: &'a [Pane],
    pub(crate) keymap: &'a Keymap,
    pub(crate) brushes: &'a Brushes,
    pub(crate) selection: &'a mut Selection,
    pub(crate) typing: &'a mut Typing,
    pub(crate) textures: &'a mut Textures,
    pub(crate) speaker: &'a mut Speaker,
    pub(crate) gpu: &'a mut Gpu,
    pub(crate) requests: &'a mut Vec<Request>,
    pub(crate) status: &'a mut Status,
}

/// What the status bar says of the canvas.
#[derive(Default, PartialEq)]
pub(crate) struct Status {
    pub(crate) hint: String,
    pub(crate) place: String,
}

impl Workbench<'_> {
    pub(crate) fn edit(
        &mut self,
        label: impl Into<String>,
        change: impl FnOnce(&mut Transaction<'_>, &mut Selection) -> Result<(), EditError> + 'static,
    ) {
        self.requests.push(Request::Edit {
            label: label.into(),
            change: Box::new(change),
        });
    }

    pub(crate) fn gesture(
        &mut self,
        label: &'static str,
        restarts: bool,
        change: impl FnOnce(&mut Transaction<'_>, &mut Selection) -> Result<(), EditError> + 'static,
    ) {
        self.requests.push(Request::Gesture {
            label,
            restarts,
            change: Box::new(change),
        });
    }

    /// Goes to a subject and, if `place` starts with the address of one of its blocks, to that.
    pub(crate) fn reveal_at(&mut self, subject: &Subject, place: &str) {
        if place.starts_with("rule ") && rule_focus::may_have_rules(subject) {
            return self.reveal_rules(subject, place);
        }
        self.requests.push(Request::Reveal(subject.clone()));
        // A search could hide the place.
        self.selection.property_search = Default::default();
        self.selection.condition_search = Default::default();
        self.selection.block = None;
    }

    /// Shows a subject's rules in the Rules panel, at the block whose address `place` starts with, unless it is empty.
    pub(crate) fn reveal_rules(&mut self, subject: &Subject, place: &str) {
        let (subject, place) = (subject.clone(), place.to_owned());
        self.later(move |session| session.reveal_rules(subject, &place));
    }

    pub(crate) fn is_shown(&self, pane: Pane) -> bool {
        self.shown_panes.contains(&pane)
    }

    pub(crate) fn refuse(&mut self, cause: String) {
        self.requests.push(Request::Refuse(cause));
    }

    pub(crate) fn shows(&self, overlay: Overlay) -> bool {
        self.commands.is_on(Command::Toggle(overlay))
    }

    pub(crate) fn open(&mut self, dialog: impl Dialog + 'static) {
        self.requests.push(Request::Dialog(Box::new(dialog)));
    }

    /// Does `then` when this frame's requests are applied.
    pub(crate) fn later(&mut self, then: impl FnOnce(&mut Session) + 'static) {
        self.requests.push(Request::Then(Box::new(then)));
    }

    pub(crate) fn send(&mut self, message: impl Into<Message>) {
        self.requests.push(Request::Send(message.into()));
    }

    /// What the content would be after `change`. Previews use it, so that they cannot differ from the result.
    pub(crate) fn dry_run(
        &self,
        change: impl FnOnce(&mut Transaction<'_>, &mut Selection) -> Result<(), EditError>,
    ) -> Result<Content, EditError> {
        let mut document = Document::new(self.content.clone());
        document.extend_gesture("", |transaction| {
            change(transaction, &mut self.selection.clone())
        })?;
        Ok(document.content().clone())
    }
}
