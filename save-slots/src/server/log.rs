//! The server's log, on standard error.

use std::net::SocketAddr;
use std::time::Instant;

use axum::extract::{ConnectInfo, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

use super::Shared;
use super::refusal::Reason;

/// Starts the log. If nobody reads it, it loses lines, and does not hold up the server.
pub(super) fn start() -> WorkerGuard {
    let (writer, flusher) = NonBlockingBuilder::default()
        .buffered_lines_limit(10_000)
        .finish(std::io::stderr());
    let level = std::env::var("DUNGEON_LOG")
        .ok()
        .and_then(|level| level.parse().ok());
    let log = tracing_subscriber::fmt()
        .with_writer(writer)
        .with_target(false);
    // A program that embeds the server may have a log of its own.
    let _ = log
        .with_max_level(level.unwrap_or(LevelFilter::INFO))
        .try_init();
    flusher
}

/// A line for each request. It has no query, header, body or link's token, which may hold secrets.
pub(super) async fn request(
    State(server): State<Shared>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let from = server.client_address(peer, request.headers());
    let method = request.method().clone();
    let path = request.uri().path();
    let path = match path.strip_prefix(super::link::PREFIX) {
        Some(rest) => format!(
            "{}…/{}",
            super::link::PREFIX,
            rest.split_once('/').map_or("", |(_, file)| file)
        ),
        None => path.to_owned(),
    };
    let start = Instant::now();
    let response = next.run(request).await;
    let status = response.status().as_u16();
    let ms = start.elapsed().as_millis();
    let path = path.escape_debug();
    match response.extensions().get() {
        Some(Reason(reason)) => tracing::warn!(%from, ms, ?reason, "{method} {path} {status}"),
        None => tracing::info!(%from, ms, "{method} {path} {status}"),
    }
    response
}
