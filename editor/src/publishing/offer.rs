//! Offering the open slot to the publishers.

use dungeon_content::diff::{self, Difference};
use dungeon_content::{Name, Stored};
use dungeon_slots::{GameSource, Handed, Release};
use egui::{Ui, vec2};

use super::checks::note_ui;
use crate::changes::ChangesView;
use crate::theme::GRID;
use crate::widgets::{confirm_ui, inset_ui};
use crate::workbench::{Dialog, Loading, Message, Session, Workbench};

struct OfferDialog {
    title: String,
    slot: Name,
    release: Release,
    note: String,
    is_unsaved: bool,
    view: ChangesView,
    /// The game that the slot came from and the slot, with what differs.
    changes: Option<Loading<([Stored; 2], Vec<Difference>)>>,
}

pub(crate) fn prompt_offer(session: &mut Session) {
    super::with_slot(session, "offered", |session, slot| {
        session.open(OfferDialog {
            title: format!("Offer {slot}"),
            slot,
            release: Release::Alpha,
            note: String::new(),
            is_unsaved: session.is_unsaved(),
            view: ChangesView::default(),
            changes: None,
        })
    });
}

impl Dialog for OfferDialog {
    fn title(&self) -> &str {
        &self.title
    }

    fn width(&self) -> f32 {
        220.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        ui.horizontal(|ui| {
            for release in Release::ALL {
                if ui
                    .radio_value(&mut self.release, release, release.name())
                    .changed()
                {
                    self.changes = None;
                }
            }
            ui.separator();
            ui.weak(
                "A publisher merges these changes into the release. You can work on meanwhile.",
            );
        });
        let base = GameSource::from(Handed::SlotBase(self.slot.clone(), self.release));
        let loading = self.changes.get_or_insert_with(|| {
            Loading::start(bench, move |store, open| {
                let games = [base.open(store)?, (open.edited)()];
                let differences = diff::between(&games[0], &games[1]);
                Ok((games, differences))
            })
        });
        let height = (ui.content_rect().height() - 66.0 * GRID).min(100.0 * GRID);
        match loading.get() {
            Some((games, differences)) => self.view.ui(ui, bench, games, differences, height),
            None => inset_ui(ui, vec2(ui.available_width(), height), |ui| {
                _ = loading.ui(ui, "Comparing…")
            }),
        }
        let note = note_ui(
            ui,
            &mut self.note,
            "A note for the publishers: what is new?",
        );
        if ui.memory(|memory| memory.focused().is_none()) {
            note.request_focus();
        }
        let verb = if self.is_unsaved {
            "Save and offer"
        } else {
            "Offer"
        };
        let has_changes = loading
            .get()
            .is_some_and(|(_, differences)| !differences.is_empty());
        if confirm_ui(ui, &format!("{verb} for {}", self.release), has_changes) {
            let (slot, release, note) = (self.slot.clone(), self.release, self.note.clone());
            let offer = move |session: &mut Session| {
                session.call_team(
                    "Offering…",
                    "The offer was not confirmed",
                    move |team| team.offer(&slot, release, &note),
                    |session, offer| {
                        session
                            .toasts
                            .notice(format!("Offer {} waits for a publisher", offer.number));
                    },
                );
            };
            if self.is_unsaved {
                bench.send(Message::Save(Box::new(offer)));
            } else {
                bench.later(offer);
            }
        }
    }
}
