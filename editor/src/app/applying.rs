//! Applies the requests of a frame, and delivers each message to the feature that it is for.

use super::Editor;
use super::features::Panels;
use crate::publishing::prompt_roll_back;
use crate::rules::take_pasted_block;
use crate::slots::{HistoryList, prompt_save_as, report_failure, save_then};
use crate::widgets::{is_pointed_at, pressed_at};
use crate::workbench::{Message, Request};

impl Editor {
    pub(super) fn apply_all(&mut self, requests: Vec<Request>) {
        // What was typed comes first, so that it counts for whatever was asked next.
        // A press elsewhere counts as leaving, so that the click that follows already sees the new value.
        let pressed_at = self.session.context.input(pressed_at);
        let is_pressed_outside = |field| {
            pressed_at
                .zip(self.session.context.read_response(field))
                .is_some_and(|(at, field)| !field.rect.contains(at))
        };
        let has_left_field = self.session.typing.field().is_some_and(|field| {
            !is_pointed_at(&self.session.context, field)
                && (is_pressed_outside(field)
                    || !self
                        .session
                        .context
                        .memory(|memory| memory.has_focus(field)))
        });
        let typed = if has_left_field || !requests.is_empty() {
            self.session.typing.finish()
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
        if self.session.game.document.is_in_gesture()
            && !self.session.context.input(|input| input.pointer.any_down())
        {
            self.session.end_drag();
            self.deliver_messages();
        }
    }

    /// Says whether it was carried out.
    fn apply(&mut self, request: Request) -> bool {
        let result = self.session.try_apply(request);
        self.deliver_messages();
        self.session.finish_request(result)
    }

    pub(super) fn deliver_messages(&mut self) {
        while let Some(message) = self.session.next_message() {
            self.deliver(message);
        }
    }

    fn deliver(&mut self, message: Message) {
        let Self {
            session, features, ..
        } = self;
        match message {
            Message::Command(command) => self.run_command(command),
            Message::Refuse(cause) => session.toasts.refusal(cause),
            Message::GameOpened => {
                features.playtest.reset(session);
                features.panels = Panels::default();
            }
            Message::DragEnded => features.panels.drop_drags(),
            Message::ShowCell(at) => features.panels.map.bring_into_view(at),
            Message::PasteText(text) => {
                session.end_drag();
                let is_block = take_pasted_block(&session.context, &text);
                features.clipboard.paste_text(session, text, is_block);
            }
            Message::PastePicture(picture) => {
                session.end_drag();
                features.clipboard.paste_picture(session, &picture);
            }
            Message::Save(then) => save_then(session, Some(then)),
            Message::SaveAs(then) => prompt_save_as(session, Some(then)),
            Message::StoreFailed {
                title,
                error,
                advice,
            } => report_failure(session, title, &error, advice),
            Message::HistoryChanged => {
                features.panels.history.refresh();
                features.news.ask_again();
            }
            Message::TeamChanged => features.news.ask_again(),
            Message::SlotRenamed => features.panels.history = HistoryList::default(),
            Message::EditsRecovered(edits) => features.autosave.take_over(session, *edits),
            Message::RollBack(release, version) => {
                prompt_roll_back(session, release, Some(version))
            }
            Message::PlayInBrowser(route) => features.browser.play(session, &route),
            Message::PlayExportInBrowser(shipment) => {
                features.browser.play_export(session, &shipment)
            }
            Message::Play(message) => features.playtest.receive(session, *message),
        }
    }
}
