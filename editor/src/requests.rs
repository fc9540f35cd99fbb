//! What panels are given, and how they ask for changes.

use dungeon_content::{Content, Document, EditError, Problem, Subject, Transaction};
use dungeon_stage::{Gpu, Speaker, Textures};

use crate::Editor;
use crate::app::{Commands, Pane, Playing, Proofs};
use crate::canvas::Overlay;
use crate::command::Command;
use crate::dialogs::Dialog;
use crate::selection::{BlockAction, ChosenBlock, Selection};
use crate::widgets::Typing;

/// Edits the document, and may select what it made.
pub(crate) type Change =
    Box<dyn FnOnce(&mut Transaction<'_>, &mut Selection) -> Result<(), EditError>>;
/// Something for the editor to do later: after a dialog is answered, or a job is done.
pub(crate) type Then = Box<dyn FnOnce(&mut Editor)>;

pub(crate) enum Request {
    /// One undo step.
    Edit {
        label: String,
        change: Change,
    },
    /// Part of the undo step of a drag. With `restarts`, it replaces what the drag has done so far.
    Gesture {
        label: &'static str,
        restarts: bool,
        change: Change,
    },
    FinishGesture,
    CancelGesture,
    Command(Command),
    Dialog(Box<dyn Dialog>),
    Show(Pane),
    /// Select this, and bring it into view.
    Reveal(Subject),
    /// Say why something cannot be done.
    Refuse(String),
    Run(Then),
}

/// Everything that a panel or a dialog may read or ask for during one frame.
pub(crate) struct Workbench<'a> {
    pub(crate) content: &'a Content,
    /// The one that `content` is of.
    pub(crate) document: &'a Document,
    pub(crate) problems: &'a [Problem],
    pub(crate) commands: &'a Commands,
    pub(crate) selection: &'a mut Selection,
    pub(crate) typing: &'a mut Typing,
    pub(crate) textures: &'a mut Textures,
    pub(crate) speaker: &'a mut Speaker,
    pub(crate) gpu: &'a mut Gpu,
    pub(crate) requests: &'a mut Vec<Request>,
    pub(crate) status: &'a mut Status,
    pub(crate) playing: Option<&'a mut Playing>,
    pub(crate) proofs: &'a mut Proofs,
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
        self.requests.push(Request::Reveal(subject.clone()));
        // A search could hide the place.
        self.selection.property_search = Default::default();
        self.selection.condition_search = Default::default();
        self.selection.block = place.starts_with("rule ").then(|| ChosenBlock {
            subject: subject.clone(),
            place: place.to_owned(),
            pending_action: Some(BlockAction::ComeIntoView),
        });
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

    pub(crate) fn run(&mut self, then: impl FnOnce(&mut Editor) + 'static) {
        self.requests.push(Request::Run(Box::new(then)));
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
