//! What a panel, a dialog or a key asks for. Requests are queued during a frame, and applied in order at its end.

use dungeon_content::{EditError, Subject, Transaction};

use super::command::Command;
use super::dialogs::Dialog;
use super::message::Message;
use super::pane::Pane;
use super::selection::Selection;
use super::session::Session;

/// Edits the document, and may select what it made.
pub(crate) type Change =
    Box<dyn FnOnce(&mut Transaction<'_>, &mut Selection) -> Result<(), EditError>>;

/// Work for later: after a dialog is answered, or a job is done. It reaches a feature only by a [`Message`].
pub(crate) type Then = Box<dyn FnOnce(&mut Session)>;

pub(crate) enum Request {
    /// Makes one undo step.
    Edit {
        label: String,
        change: Change,
    },
    /// Adds to the undo step of a drag. With `restarts`, it replaces what the drag has done so far.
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
    /// Selects this, and brings it into view.
    Reveal(Subject),
    /// Says why something cannot be done.
    Refuse(String),
    Send(Message),
    /// Does something that needs the session, such as starting a job.
    Then(Then),
}
