//! The list of offers: a publisher sees everyone's, and a designer their own.

use dungeon_content::same_name;
use dungeon_slots::{Offer, OfferState, local_time};
use egui::{Align, Label, Layout, RichText, ScrollArea, Ui, vec2};
use egui_material_icons::icons::{
    ICON_BLOCK, ICON_CHECK_CIRCLE, ICON_HOURGLASS_EMPTY, ICON_INBOX, ICON_UNDO,
};

use super::offer_review::OfferReviewDialog;
use super::published::close_ui;
use crate::theme::{self, GRID, tokens};
use crate::widgets::{buttons_ui, empty_ui, inset_ui, list_room, primary_button};
use crate::workbench::{Dialog, Message, Workbench};

const ROW_HEIGHT: f32 = 12.0 * GRID;

#[derive(Default)]
pub(crate) struct OffersDialog {
    has_asked: bool,
}

impl Dialog for OffersDialog {
    fn title(&self) -> &str {
        "Offers"
    }

    fn width(&self) -> f32 {
        170.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if !std::mem::replace(&mut self.has_asked, true) {
            bench.send(Message::TeamChanged);
        }
        // Those that wait come first, the oldest at the top.
        let (mut offers, ended): (Vec<_>, Vec<_>) = bench
            .news
            .offers
            .iter()
            .partition(|offer| offer.is_waiting());
        offers.reverse();
        offers.extend(ended);
        let mut reviewed = None;
        inset_ui(ui, list_room(ui, 80.0 * GRID), |ui| {
            if offers.is_empty() {
                return empty_ui(
                    ui,
                    ICON_INBOX,
                    "There is no offer yet. Team > Offer hands the open slot to the publishers.",
                    |_| {},
                );
            }
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW_HEIGHT,
                offers.len(),
                |ui, rows| {
                    for offer in &offers[rows] {
                        let size = vec2(ui.available_width() - 2.0 * GRID, ROW_HEIGHT);
                        if ui
                            .allocate_ui_with_layout(
                                size,
                                Layout::right_to_left(Align::Center),
                                |ui| row_ui(ui, bench, offer),
                            )
                            .inner
                        {
                            reviewed = Some(Offer::clone(offer));
                        }
                    }
                },
            );
        });
        if let Some(offer) = reviewed {
            bench.open(OfferReviewDialog::new(offer));
            ui.close();
        }
        buttons_ui(ui, close_ui);
    }
}

/// Says whether Review was clicked.
fn row_ui(ui: &mut Ui, bench: &mut Workbench<'_>, offer: &Offer) -> bool {
    let Offer {
        number,
        author,
        slot,
        release,
        state,
        ..
    } = offer;
    let (number, tokens) = (*number, tokens(ui));
    ui.set_min_height(ROW_HEIGHT);
    let mut is_reviewed = false;
    if offer.is_waiting() {
        is_reviewed = primary_button(ui, None, "Review…")
            .accessible_name(format!("Review offer {number}"))
            .clicked();
        if same_name(author, &bench.account.store.user())
            && ui
                .button("Withdraw")
                .accessible_name(format!("Withdraw offer {number}"))
                .clicked()
        {
            bench.later(move |session| {
                session.call_team(
                    "Withdrawing…",
                    "The offer was not withdrawn",
                    move |team| team.withdraw(number),
                    |_, ()| {},
                );
            });
        }
    }
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let (icon, color) = match state {
            OfferState::Waiting => (ICON_HOURGLASS_EMPTY, tokens.accent_text),
            OfferState::Accepted => (ICON_CHECK_CIRCLE, tokens.good),
            OfferState::Declined => (ICON_BLOCK, tokens.danger),
            _ => (ICON_UNDO, tokens.quiet),
        };
        ui.label(icon.rich_text().size(theme::ICON_SIZE).color(color));
        ui.vertical(|ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.add_space(GRID);
            let quoted = |note: &str| {
                if note.is_empty() {
                    String::new()
                } else {
                    format!(": “{note}”")
                }
            };
            ui.add(
                Label::new(format!(
                    "{number}. {author}'s {slot} for {release}{}",
                    quoted(&offer.note)
                ))
                .truncate(),
            );
            let publisher = offer
                .publisher
                .as_ref()
                .map(|publisher| format!(" by {publisher}"))
                .unwrap_or_default();
            let outcome = format!(
                "{}, {state}{publisher}{}",
                local_time(offer.time),
                quoted(&offer.answer)
            );
            let color = if *state == OfferState::Declined {
                tokens.danger
            } else {
                tokens.quiet
            };
            ui.add(Label::new(RichText::new(outcome).color(color)).truncate());
        });
    });
    is_reviewed
}
