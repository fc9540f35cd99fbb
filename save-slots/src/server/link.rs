//! The routes of a link to a slot. Its token is all that they ask for, and it reaches only what a page needs to play.

use axum::body::Body;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use dungeon_sim::BugReport;

use super::Shared;
use super::api::Answer;
use super::play::{self, Played};
use super::refusal::{Refusal, read_json};
use super::team::{LARGEST_REPORT, RouteParts};
use crate::local::{reports, sharing};
use crate::{Hash, ReportNumber, SharedSlot};

pub(super) const PREFIX: &str = "/play/";

pub(super) fn routes() -> Router<Shared> {
    Router::new()
        .route(
            "/play/{token}",
            get(async |link: Holder| Redirect::temporary(&format!("{}/", link.token))),
        )
        .route("/play/{token}/", get(file))
        .route("/play/{token}/{file}", get(file))
        .route("/play/{token}/report", post(report))
}

/// Whoever has a link that is still good.
struct Holder {
    token: Hash,
    shared: SharedSlot,
    /// The file that is asked for, or nothing for the page.
    file: String,
}

impl FromRequestParts<Shared> for Holder {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, server: &Shared) -> Result<Self, Response> {
        Self::find(parts, server)
            .await
            .map_err(|refusal| match parts.method {
                // A person has followed the link, and is to read why it leads nowhere.
                Method::GET => refusal.into_plain_text(),
                _ => refusal.into_response(),
            })
    }
}

impl Holder {
    async fn find(parts: &mut Parts, server: &Shared) -> Result<Self, Refusal> {
        let gone = || {
            Refusal::new(
                StatusCode::NOT_FOUND,
                "this link has expired or was revoked; ask for a new one",
            )
        };
        let parts = RouteParts::from_request_parts(parts, server).await?;
        let token = parts.get("token").map_err(|_| gone())?;
        let shared = server
            .run(move |server| Ok(sharing::follow_link(&server.home, token)?))
            .await?;
        Ok(Self {
            token,
            shared: shared.ok_or_else(gone)?,
            file: parts.get("file")?,
        })
    }
}

async fn file(
    State(server): State<Shared>,
    link: Holder,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let mut response = play::answer(server, Played::Slot(link.shared), link.file, &headers).await?;
    let headers = response.headers_mut();
    headers.remove(header::ACCESS_CONTROL_ALLOW_ORIGIN);
    // The server is asked each time, so that revoking takes effect. An unchanged file is not sent again.
    headers.insert(
        header::CACHE_CONTROL,
        HeaderValue::from_static("private, no-cache"),
    );
    headers.insert(
        header::REFERRER_POLICY,
        HeaderValue::from_static("no-referrer"),
    );
    headers.insert(
        HeaderName::from_static("x-robots-tag"),
        HeaderValue::from_static("noindex"),
    );
    Ok(response)
}

async fn report(State(server): State<Shared>, link: Holder, body: Body) -> Answer<ReportNumber> {
    let report: BugReport = read_json(body, LARGEST_REPORT).await?;
    let send = move |server: &super::Server| {
        Ok(Json(reports::send_by_link(
            &server.home,
            link.token,
            &link.shared,
            &report,
        )?))
    };
    server.run(send).await
}
