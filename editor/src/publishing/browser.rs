//! Playing in the system's browser, from a server on loopback that lasts as long as the editor.

use dungeon_slots::Loopback;
use dungeon_slots::ship::Shipment;

use crate::workbench::Session;

#[derive(Default)]
pub(crate) struct BrowserServers {
    home: Option<Loopback>,
    export: Option<Loopback>,
}

impl BrowserServers {
    pub(crate) fn play(&mut self, session: &mut Session, route: &str) {
        let home = session.account.store.home().clone();
        let server = self.home.take().map_or_else(|| Loopback::of_home(home), Ok);
        let address = server.map(|server| self.home.insert(server).url_of(route));
        open_in_browser(session, address);
    }

    pub(crate) fn play_export(&mut self, session: &mut Session, shipment: &Shipment) {
        self.export = None;
        let address =
            Loopback::of_shipment(shipment).map(|server| self.export.insert(server).url());
        open_in_browser(session, address);
    }
}

fn open_in_browser(session: &mut Session, address: std::io::Result<String>) {
    match address {
        Ok(address) => {
            session
                .toasts
                .notice(format!("It plays at {address} while the editor is open"));
            session.context.open_url(egui::OpenUrl::new_tab(address));
        }
        Err(cause) => session.toasts.refusal(format!(
            "could not serve the game on this computer: {cause}"
        )),
    }
}
