//! Accepting connections, and closing those that hold one and do nothing with it.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;
use tower_http::add_extension::AddExtension;
use tower_http::timeout::RequestBodyTimeoutLayer;

/// How long a request's whole header may take, from the connection's start or its last answer.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// How long the next part of a body may take, in either direction. A slow one that moves has no limit.
pub(super) const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const MOST_CONNECTIONS: u64 = 10_000;

/// Raises the limit on open files as far as it goes, and leaves a quarter of them for the home.
fn most_connections() -> usize {
    #[cfg(unix)]
    let files = {
        use rustix::process::{Resource, getrlimit, setrlimit};
        let mut limit = getrlimit(Resource::Nofile);
        let wanted = limit.maximum.unwrap_or(u64::MAX).min(2 * MOST_CONNECTIONS);
        limit.current = limit.current.map(|current| current.max(wanted));
        // If that is refused, the limit that stands is read back.
        let _ = setrlimit(Resource::Nofile, limit);
        getrlimit(Resource::Nofile).current
    };
    #[cfg(not(unix))]
    let files: Option<u64> = None;
    files.map_or(MOST_CONNECTIONS, |files| {
        (files / 4 * 3).min(MOST_CONNECTIONS)
    }) as usize
}

/// Serves connections until the future is dropped. Past the most connections, further ones wait in the system's queue.
pub(super) async fn accept(listener: TcpListener, routes: Router) {
    let routes = routes.layer(RequestBodyTimeoutLayer::new(BODY_TIMEOUT));
    let permits = Arc::new(Semaphore::new(most_connections()));
    while let Ok(permit) = permits.clone().acquire_owned().await {
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!("could not accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let service =
            TowerToHyperService::new(AddExtension::new(routes.clone(), ConnectInfo(peer)));
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(BODY_TIMEOUT));
        tokio::spawn(async move {
            let mut http = hyper::server::conn::http1::Builder::new();
            http.timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIMEOUT);
            if let Err(error) = http
                .serve_connection(TokioIo::new(Box::pin(stream)), service)
                .await
            {
                // Every browser leaves connections idle, so this is no news.
                tracing::debug!("closed the connection of {peer}: {error}");
            }
            drop(permit);
        });
    }
}
