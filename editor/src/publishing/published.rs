//! After a publish: where the game can be played.

use dungeon_slots::ship::{Platform, Players};
use dungeon_slots::{Home, Release, ServerUrl};
use egui::{OpenUrl, Ui};

use super::player_build::PlayerBuild;
use crate::theme::{self, GRID, tokens};
use crate::widgets::{buttons_ui, primary_button};
use crate::workbench::{Dialog, Message, Workbench};

pub(crate) struct PublishedDialog {
    title: String,
    release: Release,
    home: Home,
    server: Option<ServerUrl>,
    build: PlayerBuild,
    /// Whether Play in a browser was pressed. Only then does a missing player matter.
    wants_to_play: bool,
    has_copied: bool,
}

impl PublishedDialog {
    pub(crate) fn new(title: String, release: Release, store: &dyn dungeon_slots::Store) -> Self {
        Self {
            title,
            release,
            home: store.home().clone(),
            server: store.server().cloned(),
            build: PlayerBuild::default(),
            wants_to_play: false,
            has_copied: false,
        }
    }

    fn address_ui(&mut self, ui: &mut Ui, address: String) {
        ui.label("Anyone who can reach the server can play it in a browser, at this address.");
        place_ui(ui, &address);
        buttons_ui(ui, |ui| {
            if primary_button(ui, None, "Open").clicked() {
                ui.ctx().open_url(OpenUrl::new_tab(&address));
            }
            if ui
                .button(if self.has_copied { "Copied" } else { "Copy" })
                .clicked()
            {
                ui.ctx().copy_text(address);
                self.has_copied = true;
            }
            close_ui(ui);
        });
    }

    fn folder_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let (folder, release) = (self.home.release_path(self.release), self.release);
        ui.label("The release is in this folder, on this computer.");
        place_ui(ui, &folder.display().to_string());
        ui.weak("To give it to others, choose File > Export the game, or publish on a server.");
        if self.wants_to_play && self.build.ui(ui, &Players::new(&self.home), Platform::Web) {
            self.wants_to_play = false;
            bench.send(Message::PlayInBrowser(release.page_route()));
        }
        buttons_ui(ui, |ui| {
            let play = ui.add_enabled_ui(!self.wants_to_play, |ui| {
                primary_button(ui, None, "Play in a browser")
            });
            self.wants_to_play |= play.inner.clicked();
            show_folder_ui(ui, bench, &folder);
            close_ui(ui);
        });
    }
}

pub(super) fn close_ui(ui: &mut Ui) {
    if ui.button("Close").clicked() {
        ui.close();
    }
}

impl Dialog for PublishedDialog {
    fn title(&self) -> &str {
        &self.title
    }

    fn width(&self) -> f32 {
        130.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        match &self.server {
            Some(server) => self.address_ui(ui, format!("{server}{}", self.release.page_route())),
            None => self.folder_ui(ui, bench),
        }
    }
}

/// Opens a folder in the system's file manager.
pub(super) fn show_folder_ui(ui: &mut Ui, bench: &mut Workbench<'_>, folder: &std::path::Path) {
    if ui.button("Show the folder").clicked()
        && let Err(cause) = open::that_detached(folder)
    {
        bench.refuse(format!("could not show {}: {cause}", folder.display()));
    }
}

/// An address or a path, which can be selected.
pub(super) fn place_ui(ui: &mut Ui, place: &str) {
    let frame = egui::Frame::new()
        .fill(tokens(ui).sunken)
        .corner_radius(theme::RADIUS);
    frame.inner_margin(2.0 * GRID).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(egui::Label::new(place).selectable(true).wrap());
    });
}
