//! The one place where what panels and keys have asked for is applied.

use dungeon_content::EditError;

use super::Editor;
use crate::requests::Request;

impl Editor {
    pub(super) fn apply_all(&mut self, requests: Vec<Request>) {
        // What was typed comes first, so that it counts for whatever was asked next.
        // A press elsewhere counts as leaving, so that the click that follows already sees the new value.
        let pressed_at = self.context.input(|input| {
            input
                .pointer
                .press_origin()
                .filter(|_| input.pointer.any_pressed())
        });
        let is_pressed_outside = |field| {
            pressed_at
                .zip(self.context.read_response(field))
                .is_some_and(|(at, field)| !field.rect.contains(at))
        };
        let has_left_field = self.typing.field().is_some_and(|field| {
            !crate::widgets::is_pointed_at(&self.context, field)
                && (is_pressed_outside(field)
                    || !self.context.memory(|memory| memory.has_focus(field)))
        });
        let typed = if has_left_field || !requests.is_empty() {
            self.typing.finish()
        } else {
            None
        };
        let is_refused = typed.is_some_and(|typed| !self.apply(typed));
        for request in requests {
            // Saving or playing without the value that was just refused would be a surprise.
            if !(is_refused && matches!(request, Request::Command(_))) {
                self.apply(request);
            }
        }
        if self.game.document.is_in_gesture()
            && !self.context.input(|input| input.pointer.any_down())
        {
            self.end_drag();
        }
    }

    /// Says whether it was carried out.
    pub(crate) fn apply(&mut self, request: Request) -> bool {
        self.context.request_repaint();
        let result = self.try_apply(request);
        self.selection.repair(self.game.document.content());
        result.map_err(|error| self.toasts.refusal(error)).is_ok()
    }

    fn try_apply(&mut self, request: Request) -> Result<(), EditError> {
        // An edit that is refused leaves the selection as it was, too.
        let mut selection = self.selection.clone();
        match request {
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
            Request::Command(command) => self.run_command(command),
            Request::Dialog(dialog) => self.dialogs.open(dialog),
            Request::Show(pane) => self.preferences.layout.show(pane),
            Request::Reveal(subject) => self.reveal(subject, None),
            Request::Refuse(cause) => return Err(cause.into()),
            Request::Run(then) => then(self),
        }
        Ok(())
    }

    pub(super) fn cancel_gesture(&mut self) {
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
    pub(super) fn end_drag(&mut self) {
        if self.game.document.is_in_gesture() {
            self.context.stop_dragging();
        }
        self.panels.drop_drags();
        self.game.document.finish_gesture();
    }
}
