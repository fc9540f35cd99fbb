//! The versions of the open game, of a deleted slot or of a release: who, when and what changed.

use dungeon_slots::{Deed, Location, Release, SlotInfo, StoreError, Version, VersionNumber};
use egui::{Align, Button, Label, Layout, Popup, RichText, Ui, vec2};
use egui_material_icons::icons::*;

use super::compare::CompareDialog;
use super::outside::{Merged, replace_document};
use super::recovery::offer_abandoned_edits;
use super::saving::ask_to_save;
use super::sign_in::report_failed_change;
use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{empty_ui, icon_button, labelled_button, rows_ui, shortened};
use crate::workbench::{Command, ListRow, Loading, Message, RowIcon, Session, Wait, Workbench};

#[derive(Default)]
pub(crate) struct HistoryList {
    /// `None` is the open game.
    chosen: Option<Location>,
    shown: Option<Loading<Listed>>,
    /// It takes the place of `shown` once it is here, so that the list does not blink.
    next: Option<Loading<Listed>>,
    is_fresh: bool,
    last_frame: u64,
}

struct Listed {
    location: Location,
    versions: Vec<Version>,
    deleted: Vec<SlotInfo>,
}

impl HistoryList {
    pub(crate) fn refresh(&mut self) {
        self.is_fresh = false;
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        // Others may have saved or published while it was out of view.
        let frame = ui.cumulative_frame_nr();
        self.is_fresh &= std::mem::replace(&mut self.last_frame, frame) + 1 >= frame;
        ui.horizontal(|ui| self.bar_ui(ui, bench));
        if !std::mem::replace(&mut self.is_fresh, true) {
            let chosen = self.chosen.clone();
            self.next = Some(Loading::start(bench, move |store, open| {
                let location = chosen.unwrap_or_else(|| open.location.clone());
                Ok(Listed {
                    versions: location.history(store)?,
                    deleted: store.deleted_slots()?,
                    location,
                })
            }));
        }
        self.shown = self
            .next
            .take_if(|next| next.is_finished() || self.shown.is_none())
            .or(self.shown.take());
        let Some(listed) = self
            .shown
            .as_ref()
            .and_then(|shown| shown.ui(ui, "Reading the history…"))
        else {
            return;
        };
        if listed.versions.is_empty() {
            return empty_ui(
                ui,
                ICON_HISTORY,
                "This game is read-only. Save it as a slot, and every save is kept here.",
                |_| {},
            );
        }
        rows_ui(ui, listed.versions.len(), |ui, index| {
            row_ui(ui, bench, listed, index)
        });
    }

    fn bar_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let before = self.chosen.clone();
        ui.selectable_value(&mut self.chosen, None, "This game");
        for release in Release::ALL {
            ui.selectable_value(
                &mut self.chosen,
                Some(Location::Public(release)),
                format!("The {release} release"),
            );
        }
        let deleted = self
            .shown
            .as_ref()
            .and_then(Loading::get)
            .map_or(&[][..], |listed| &listed.deleted);
        let label = match &self.chosen {
            Some(Location::Slot(slot)) => {
                format!("Deleted: {}", shortened(slot, 16))
            }
            _ => "Deleted slots".to_owned(),
        };
        let button = Button::selectable(
            matches!(self.chosen, Some(Location::Slot(_))),
            (label, ICON_ARROW_DROP_DOWN.rich_text()),
        );
        Popup::menu(&ui.add(button).accessible_name("Deleted slots"))
            .width(64.0 * GRID)
            .show(|ui| {
                if deleted.is_empty() {
                    ui.weak("You have deleted no slot.");
                }
                egui::ScrollArea::vertical()
                    .max_height(60.0 * GRID)
                    .show(ui, |ui| {
                        for SlotInfo { name, saved } in deleted {
                            let detail = &saved
                                .with_timezone(&chrono::Local)
                                .format("%Y-%m-%d")
                                .to_string();
                            if (ListRow {
                                leading: RowIcon::Icon(ICON_FOLDER_DELETE),
                                label: name,
                                detail,
                                is_selected: false,
                            })
                            .ui(ui, bench)
                            .clicked()
                            {
                                self.chosen = Some(Location::Slot(name.clone()));
                            }
                        }
                    });
            });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.is_fresh &=
                !icon_button(ui, ICON_REFRESH, "Read the history again", false).clicked();
            if let Some(Location::Public(release)) = self.chosen
                && bench.commands.is_enabled(Command::Publish)
            {
                let promote = (release == Release::Alpha).then_some((Command::Promote, "Promote…"));
                for (command, label) in [(Command::RollBack(release), "Roll back…")]
                    .into_iter()
                    .chain(promote)
                {
                    bench.command_ui(ui, command, |ui| {
                        labelled_button(ui, command.entry().icon, label)
                    });
                }
            }
        });
        if self.chosen != before {
            self.is_fresh = false;
            self.shown = None;
        }
    }
}

fn row_ui(ui: &mut Ui, bench: &mut Workbench<'_>, listed: &Listed, index: usize) {
    let (version, tokens) = (&listed.versions[index], tokens(ui));
    let number = version.version;
    let present = listed
        .versions
        .iter()
        .find(|version| version.action != Deed::SetAside);
    let is_deleted = listed
        .deleted
        .iter()
        .any(|slot| Location::Slot(slot.name.clone()) == listed.location);
    let is_present = present == Some(version) && !is_deleted;
    let may_restore = !is_present
        && (!listed.location.is_read_only() || bench.commands.is_enabled(Command::Publish));
    let size = vec2(ui.available_width() - 2.0 * GRID, ROW_HEIGHT);
    if index.is_multiple_of(2) {
        ui.painter().rect_filled(
            egui::Rect::from_min_size(ui.cursor().min, size),
            theme::RADIUS,
            ui.visuals().faint_bg_color,
        );
    }
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let flat = |text| {
            Button::new(text)
                .frame_when_inactive(false)
                .min_size(vec2(16.0 * GRID, 0.0))
        };
        let restore = ui.add_enabled(
            may_restore,
            flat(if is_present { "Current" } else { "Restore" }),
        );
        let help = "Makes this the newest version. The others stay.";
        if restore
            .accessible_name(format!("Restore version {number}"))
            .on_hover_text(help)
            .clicked()
        {
            let location = listed.location.clone();
            bench.later(move |session| restore_version(session, location, number));
        }
        if ui
            .add(flat("Changes"))
            .accessible_name(format!("Changes of version {number}"))
            .clicked()
        {
            let previous = version
                .previous(&listed.versions)
                .map(|previous| previous.version);
            let present = present
                .filter(|_| !is_present)
                .map(|present| present.version);
            bench.open(CompareDialog::new(
                listed.location.clone(),
                version.clone(),
                previous,
                present,
                may_restore,
            ));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let user = version.user.as_ref().map_or("", |user| user.as_str());
            let columns = [
                (8.0, number.to_string(), tokens.quiet),
                (29.0, version.local_time(), tokens.quiet),
                (15.0, user.to_owned(), tokens.text),
            ];
            ui.add_space(2.0 * GRID);
            for (width, text, color) in columns {
                ui.allocate_ui(vec2(width * GRID, ROW_HEIGHT), |ui| {
                    ui.set_min_width(width * GRID);
                    ui.add(Label::new(RichText::new(text).color(color)).truncate());
                });
            }
            ui.add(Label::new(version.deed()).truncate());
            let note = if version.note.is_empty() {
                String::new()
            } else {
                format!("“{}”  ", version.note)
            };
            ui.add(
                Label::new(
                    RichText::new(format!(" {note}{}", version.changes)).color(tokens.quiet),
                )
                .truncate(),
            );
        });
    });
}

/// A release is restored by a publisher, after a question. A deleted slot is brought back and opened.
pub(super) fn restore_version(session: &mut Session, location: Location, version: VersionNumber) {
    if let Location::Public(release) = location {
        return session.send(Message::RollBack(release, version));
    }
    ask_to_save(session, "restoring", move |session| {
        let (account, place) = (session.account.clone(), location.clone());
        let work = move || {
            place.restore(account.store.as_ref(), version)?;
            Ok((
                place.open_for_editing(account.store.as_ref())?,
                account.listed()?,
            ))
        };
        session.jobs.start(
            Wait::Blocking("Restoring…"),
            work,
            move |session, result: Result<_, StoreError>| match result {
                Ok((stored, account)) => {
                    session.account = account;
                    if location == session.game.location {
                        replace_document(
                            session,
                            &format!("Restore version {version}"),
                            Merged::saved(stored),
                        );
                    } else {
                        session.show_game(location, stored);
                        offer_abandoned_edits(session, false);
                    }
                    session.toasts.notice(format!(
                        "Restored version {version} of {}",
                        session.game_name()
                    ));
                }
                Err(error) => report_failed_change(session, "The version was not restored", &error),
            },
        );
    });
}
