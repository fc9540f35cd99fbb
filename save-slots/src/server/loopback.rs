//! A server for this machine alone, so that the editor can show a game in a browser.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use axum::Router;
use axum::http::header;
use axum::routing::get;
use tokio::sync::oneshot;

use super::command_line::ServeArguments;
use super::{Server, connections, link, public};
use crate::Home;
use crate::ship::{Shipment, web};

/// A browser keeps saves by port, so these are tried in turn before any that is free.
const USUAL_PORTS: [u16; 3] = [7879, 7880, 7881];

/// A server that only this machine can reach. It stops when it is dropped.
pub struct Loopback {
    address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

impl Loopback {
    /// Serves a home's public routes and its links, and no others.
    pub fn of_home(home: Home) -> io::Result<Self> {
        Self::start(
            Server::new(home, ServeArguments::for_loopback())
                .answering(public::routes().merge(link::routes())),
        )
    }

    /// Serves the files of an export for the web.
    pub fn of_shipment(shipment: &Shipment) -> io::Result<Self> {
        let mut routes = Router::new();
        for file in &shipment.files {
            let headers = [
                (header::CONTENT_TYPE, web::media_type(&file.path)),
                (header::CACHE_CONTROL, "no-store"),
            ];
            let name = if file.path == web::PAGE {
                ""
            } else {
                &file.path
            };
            let bytes = file.bytes.clone();
            routes = routes.route(&format!("/{name}"), get(async move || (headers, bytes)));
        }
        Self::start(routes)
    }

    fn start(routes: Router) -> io::Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = USUAL_PORTS
            .into_iter()
            .find_map(|port| bind(port).ok())
            .map_or_else(|| bind(0), Ok)?;
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let address = listener.local_addr()?;
        let (stop, stopped) = oneshot::channel();
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        runtime.spawn(connections::accept(listener, routes));
        std::thread::spawn(move || runtime.block_on(stopped));
        Ok(Self {
            address,
            _stop: stop,
        })
    }

    /// The address of an export's page.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    pub fn url_of(&self, route: &str) -> String {
        format!("http://{}{route}", self.address)
    }
}
