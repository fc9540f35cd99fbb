//! Who else may open and play the slot: named users, and whoever has a link.

use dungeon_content::Name;
use dungeon_slots::ship::{Platform, Players};
use dungeon_slots::{Link, Sharing, StoreError, Team, local_time};
use egui::{Align, Button, DragValue, Label, Layout, Margin, OpenUrl, ScrollArea, Ui, vec2};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{ICON_LINK, ICON_PERSON};

use super::player_build::PlayerBuild;
use super::published::close_ui;
use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{
    buttons_ui, heading_ui, inset_ui, number_ui, single_line, takes_enter, text_edit_ui,
};
use crate::workbench::{Dialog, Message, Reloading, Workbench};

type Change = Box<dyn FnOnce(&dyn Team, &Name) -> Result<(), StoreError> + Send>;

pub(crate) struct ShareDialog {
    title: String,
    slot: Name,
    sharing: Reloading<Sharing>,
    user: String,
    days: u32,
    copied: Option<Link>,
    /// The route that is to be opened on this computer, once there is a player for the web.
    wanted: Option<String>,
    build: PlayerBuild,
}

impl ShareDialog {
    pub(crate) fn new(slot: Name) -> Self {
        Self {
            title: format!("Share {slot}"),
            slot,
            sharing: Reloading::default(),
            user: String::new(),
            days: Link::USUAL_DAYS,
            copied: None,
            wanted: None,
            build: PlayerBuild::default(),
        }
    }

    fn users_ui(&mut self, ui: &mut Ui, users: &[Name]) -> Option<Change> {
        let mut change: Option<Change> = None;
        heading_ui(
            ui,
            "Users, who can open, play and copy it, and never change it",
        );
        list_ui(ui, users, "Nobody else can open it.", |ui, user| {
            if ui
                .button("Remove")
                .accessible_name(format!("Stop sharing with {user}"))
                .clicked()
            {
                let user = user.clone();
                change = Some(Box::new(move |team, slot| team.share(slot, &user, false)));
            }
            row_label_ui(ui, ICON_PERSON, user);
        });
        row_ui(ui, |ui| {
            let user = Name::new(self.user.trim()).ok();
            let is_clicked = ui
                .add_enabled(user.is_some(), Button::new("Share with them"))
                .clicked();
            let field = single_line(&mut self.user)
                .hint_text("A user's name")
                .margin(Margin::symmetric(8, 5))
                .return_key(None);
            let field = text_edit_ui(ui, field.desired_width(f32::INFINITY))
                .accessible_name("User to share with");
            if let Some(user) = user.filter(|_| is_clicked || field.has_focus() && takes_enter(ui))
            {
                self.user.clear();
                change = Some(Box::new(move |team, slot| team.share(slot, &user, true)));
            }
        });
        change
    }

    fn links_ui(&mut self, ui: &mut Ui, bench: &Workbench<'_>, links: &[Link]) -> Option<Change> {
        let mut change: Option<Change> = None;
        let server = bench.account.store.server();
        heading_ui(
            ui,
            "Links, with which anyone can play it in a browser and send reports",
        );
        list_ui(ui, links, "It has no link.", |ui, link| {
            let token = link.token;
            if ui.button("Revoke").clicked() {
                change = Some(Box::new(move |team, slot| team.revoke_link(slot, token)));
            }
            let address = server.map(|server| format!("{server}{}", link.route()));
            if ui.button("Open").clicked() {
                match &address {
                    Some(address) => ui.ctx().open_url(OpenUrl::new_tab(address)),
                    None => self.wanted = Some(link.route()),
                }
            }
            if let Some(address) = address
                && ui
                    .button(if self.copied.as_ref() == Some(link) {
                        "Copied"
                    } else {
                        "Copy"
                    })
                    .clicked()
            {
                ui.ctx().copy_text(address);
                self.copied = Some(link.clone());
            }
            row_label_ui(
                ui,
                ICON_LINK,
                &format!(
                    "{:.8}…, until {}",
                    token.to_string(),
                    local_time(link.expires)
                ),
            );
        });
        row_ui(ui, |ui| {
            if ui.button("Make a link").clicked() {
                let days = self.days;
                change = Some(Box::new(move |team, slot| {
                    team.add_link(slot, days).map(drop)
                }));
            }
            number_ui(
                ui,
                DragValue::new(&mut self.days)
                    .range(1..=Link::MOST_DAYS)
                    .suffix(" days"),
            )
            .accessible_name("Days");
            ui.weak("It lasts for");
        });
        if server.is_none() {
            ui.weak("With no server, a link opens only on this computer.");
        }
        change
    }
}

fn list_ui<T>(ui: &mut Ui, items: &[T], empty: &str, mut item_ui: impl FnMut(&mut Ui, &T)) {
    inset_ui(ui, vec2(ui.available_width(), 4.0 * ROW_HEIGHT), |ui| {
        if items.is_empty() {
            ui.weak(empty);
        }
        ScrollArea::vertical()
            .auto_shrink(false)
            .stick_to_bottom(true)
            .show(ui, |ui| {
                for item in items {
                    row_ui(ui, |ui| item_ui(ui, item));
                }
            });
    });
}

/// A row that is laid out from the right.
fn row_ui(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW_HEIGHT),
        Layout::right_to_left(Align::Center),
        add,
    );
}

fn row_label_ui(ui: &mut Ui, icon: MaterialIcon, text: &str) {
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.label(
            icon.rich_text()
                .size(theme::ICON_SIZE - 1.0)
                .color(tokens(ui).quiet),
        );
        ui.add(Label::new(text).truncate());
    });
}

impl Dialog for ShareDialog {
    fn title(&self) -> &str {
        &self.title
    }

    fn width(&self) -> f32 {
        130.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.sharing.advance();
        ui.weak("Others get the slot as you last saved it. Its history and your other slots stay private.");
        let change = self.sharing.get().cloned().and_then(|sharing| {
            self.users_ui(ui, &sharing.users)
                .or(self.links_ui(ui, bench, &sharing.links))
        });
        if change.is_some() || !self.sharing.has_started() {
            let slot = self.slot.clone();
            self.sharing.start(bench, move |store| {
                if let Some(change) = change {
                    change(store.team()?, &slot)?;
                }
                store.team()?.sharing(&slot)
            });
        }
        self.sharing.status_ui(ui, "Reading…");
        let players = Players::new(bench.account.store.home());
        if let Some(route) = self
            .wanted
            .take_if(|_| self.build.ui(ui, &players, Platform::Web))
        {
            bench.send(Message::PlayInBrowser(route));
        }
        buttons_ui(ui, close_ui);
    }
}
