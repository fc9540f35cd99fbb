//! Playing in the system's browser, from a server on loopback that lasts as long as the editor.

use dungeon_slots::ship::Shipment;
use dungeon_slots::{Loopback, Release};

use super::Editor;

#[derive(Default)]
pub(super) struct BrowserServers {
    home: Option<Loopback>,
    export: Option<Loopback>,
}

impl Editor {
    pub(crate) fn play_release_in_browser(&mut self, release: Release) {
        let home = self.account.store.home().clone();
        let server = self
            .browser_servers
            .home
            .take()
            .map_or_else(|| Loopback::of_home(home), Ok);
        let address = server.map(|server| self.browser_servers.home.insert(server).url_of(release));
        self.open_in_browser(address);
    }

    pub(crate) fn play_export_in_browser(&mut self, shipment: &Shipment) {
        self.browser_servers.export = None;
        let address = Loopback::of_shipment(shipment)
            .map(|server| self.browser_servers.export.insert(server).url());
        self.open_in_browser(address);
    }

    fn open_in_browser(&mut self, address: std::io::Result<String>) {
        match address {
            Ok(address) => {
                self.toasts
                    .notice(format!("It plays at {address} while the editor is open"));
                self.context.open_url(egui::OpenUrl::new_tab(address));
            }
            Err(cause) => self.toasts.refusal(format!(
                "could not serve the game on this computer: {cause}"
            )),
        }
    }
}
