//! The one place where requests change the document.

use dungeon_content::{EditError, Format, Transaction};

use super::message::Message;
use super::request::Request;
use super::selection::Selection;
use super::session::Session;

impl Session {
    /// Says whether it was carried out.
    pub(crate) fn apply(&mut self, request: Request) -> bool {
        let result = self.try_apply(request);
        self.finish_request(result)
    }

    /// Follows [`Self::try_apply`]. It shows a refusal, and says whether the request was carried out.
    pub(crate) fn finish_request(&mut self, result: Result<(), EditError>) -> bool {
        self.context.request_repaint();
        self.selection.repair(self.game.document.content());
        self.announce_format();
        if let Err(error) = &result {
            self.toasts.refusal(error);
        }
        result.is_ok()
    }

    /// Says so when an edit has raised the game to format 2.
    fn announce_format(&mut self) {
        const MOST_LISTED: usize = 3;
        let document = &self.game.document;
        let is_raised = document.content().format() > Format::One && !document.is_in_gesture();
        if let Some(old) = self.game.in_format_1.take_if(|_| is_raised) {
            let mut lines = old.renamed_by_raising();
            if lines.len() > MOST_LISTED {
                let more = lines.split_off(MOST_LISTED).len();
                lines.push(format!("The same goes for {more} more"));
            }
            lines.insert(
                0,
                "The game is now in format 2, which older versions of Dungeon cannot open"
                    .to_owned(),
            );
            self.toasts.notice(lines.join(". ") + ".");
        }
    }

    pub(crate) fn edit(
        &mut self,
        label: impl Into<String>,
        change: impl FnOnce(&mut Transaction<'_>, &mut Selection) -> Result<(), EditError> + 'static,
    ) -> bool {
        self.apply(Request::Edit {
            label: label.into(),
            change: Box::new(change),
        })
    }

    pub(crate) fn try_apply(&mut self, request: Request) -> Result<(), EditError> {
        if self.content().format() == Format::One {
            self.game.in_format_1 = Some(self.content().clone());
        }
        // An edit that is refused leaves the selection as it was, too.
        let mut selection = self.selection.clone();
        match request {
            Request::Edit { .. } | Request::Gesture { .. } if self.game.handed.is_some() => {
                return Err(format!(
                    "{} is read-only. Save makes a slot of your own from it",
                    self.game_name()
                )
                .into());
            }
            Request::Edit { label, change } => {
                self.end_drag();
                self.game
                    .before_edits
                    .insert(self.game.document.revision(), selection.clone());
                self.game
                    .document
                    .edit(&label, |transaction| change(transaction, &mut selection))?;
                self.selection = selection;
            }
            Request::Gesture {
                label,
                restarts,
                change,
            } => {
                if !self.game.document.is_in_gesture() {
                    self.game
                        .before_edits
                        .insert(self.game.document.revision(), selection.clone());
                } else if restarts {
                    self.game.document.cancel_gesture();
                }
                self.game
                    .document
                    .extend_gesture(label, |transaction| change(transaction, &mut selection))?;
                self.selection = selection;
            }
            Request::FinishGesture => self.game.document.finish_gesture(),
            Request::CancelGesture => self.cancel_gesture(),
            Request::Command(command) => self.send(Message::Command(command)),
            Request::Dialog(dialog) => self.dialogs.open(dialog),
            Request::Show(pane) => self.preferences.layout.show(pane),
            Request::Reveal(subject) => self.reveal(subject, None),
            Request::Refuse(cause) => return Err(cause.into()),
            Request::Send(message) => self.send(message),
            Request::Then(then) => then(self),
        }
        Ok(())
    }

    pub(crate) fn cancel_gesture(&mut self) {
        if let Some(earlier) = self
            .game
            .before_edits
            .get(&self.game.document.revision())
            .filter(|_| self.game.document.is_in_gesture())
        {
            self.selection.return_to(earlier, true);
            self.context.stop_dragging();
        }
        self.game.document.cancel_gesture();
    }

    /// Ends the drag in progress where it stands, as one undo step.
    pub(crate) fn end_drag(&mut self) {
        if self.game.document.is_in_gesture() {
            self.context.stop_dragging();
        }
        self.send(Message::DragEnded);
        self.game.document.finish_gesture();
    }
}
