//! `dungeon-server`: a home, served to a team. Each request is answered through a [`LocalStore`] of the user whose
//! token it carries, so it can reach only what that user may.

mod accounts;
mod api;
mod command_line;
mod connections;
mod link;
mod log;
mod loopback;
mod memory_budget;
mod play;
mod public;
mod refusal;
mod sign_in;
mod team;
mod throttle;

use std::sync::Arc;

use anyhow::Context;
use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;

pub use command_line::run_server_command_line;
pub use loopback::Loopback;

use crate::Home;
use crate::ship::{Platform, Players};
use command_line::ServeArguments;
use refusal::Refusal;

/// How many requests may wait for the disk at once. The others queue.
const WORKERS: usize = 32;

struct Server {
    home: Home,
    arguments: ServeArguments,
    /// This is locked during a sign-in, so that guesses cannot outrun their count, and argon2's memory is needed only
    /// once.
    throttle: tokio::sync::Mutex<throttle::Throttle>,
    releases: public::ListingCache,
    /// This is locked while a page is made, so that many visitors make it once.
    pages: Arc<tokio::sync::Mutex<play::PageCache>>,
    uploads: memory_budget::MemoryBudget,
    downloads: memory_budget::MemoryBudget,
}

type Shared = Arc<Server>;

impl Server {
    fn new(home: Home, arguments: ServeArguments) -> Shared {
        Arc::new(Self {
            home,
            arguments,
            throttle: Default::default(),
            releases: Default::default(),
            pages: Default::default(),
            uploads: Default::default(),
            downloads: Default::default(),
        })
    }

    /// `routes`, with the refusals and the headers that every answer has.
    fn answering(self: Shared, routes: Router<Shared>) -> Router {
        routes
            .fallback(async || {
                Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address")
            })
            .method_not_allowed_fallback(async || {
                Refusal::new(
                    StatusCode::METHOD_NOT_ALLOWED,
                    "this address does not take that method",
                )
            })
            .layer(axum::middleware::map_response(add_default_headers))
            .layer(axum::middleware::from_fn_with_state(
                self.clone(),
                log::request,
            ))
            .with_state(self)
    }

    /// Does work that waits for the disk.
    async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let server = self.clone();
        let result = tokio::task::spawn_blocking(move || work(&server)).await;
        let fault = |_| {
            Refusal::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "a fault in the server stopped this request",
            )
        };
        result
            .map_err(fault)?
            .map_err(|refusal| refusal.without_paths(self.home.path()))
    }
}

fn serve(home: Home, arguments: ServeArguments) -> anyhow::Result<()> {
    home.open()?.history()?;
    if accounts::Accounts::open(&home)?.users()?.is_empty() {
        eprintln!(
            "Links and releases can be played. For anyone to sign in, add a user with `dungeon-server user add NAME --password-stdin`"
        );
    }
    let address = arguments.listen;
    let is_behind_proxy = arguments.behind_proxy;
    if let Err(missing) = Players::new(&home).check(Platform::Web) {
        eprintln!("Releases cannot be played in a browser yet: {missing}");
    }
    let _flusher = log::start();
    let server = Server::new(home, arguments);
    let routes = server.clone().answering(
        Router::new()
            .merge(sign_in::routes())
            .merge(api::routes())
            .merge(team::routes())
            .merge(link::routes())
            .merge(public::routes()),
    );
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(WORKERS)
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::bind(address)
            .await
            .with_context(|| format!("could not listen on {address}"))?;
        if !address.ip().is_loopback() && !is_behind_proxy {
            eprintln!("Warning: this is plain HTTP, so others on the network can read passwords. Put a TLS proxy in front of it.");
        }
        eprintln!(
            "Serving {} at http://{}",
            server.home.path().display(),
            listener.local_addr()?
        );
        // Any signal may end it at any moment, since every write is all or nothing.
        connections::accept(listener, routes).await;
        Ok(())
    })
}

/// No answer is cached unless it says that it may be, and none is taken for another kind of file.
async fn add_default_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}
