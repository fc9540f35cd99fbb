//! Who a request is from.

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use axum::body::Body;
use axum::extract::{ConnectInfo, FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::routing::{get, post};
use axum::{Json, Router};
use dungeon_content::fold;

use super::Shared;
use super::accounts::Accounts;
use super::refusal::{Refusal, read_json};
use crate::wire::{Credentials, Identity, Token};
use crate::{LocalStore, Store, StoreError};

const LARGEST_LOGIN: u64 = 8 << 10;

/// The bearer of a valid token. A route that takes one refuses everyone else before it reads their request's body.
pub(super) struct Caller {
    pub(super) server: Shared,
    store: LocalStore,
    token: String,
}

pub(super) fn routes() -> Router<Shared> {
    Router::new()
        .route("/api/login", post(login))
        .route("/api/logout", post(logout))
        .route("/api/me", get(me))
}

impl FromRequestParts<Shared> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Shared) -> Result<Self, Refusal> {
        let refusal = |cause: &str| Refusal::from(StoreError::NotSignedIn(cause.to_owned()));
        let header = parts
            .headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        let bearer = header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let token = bearer
            .ok_or_else(|| refusal("this needs a token; sign in first"))?
            .1
            .trim()
            .to_owned();
        let shown = token.clone();
        let user = server
            .run(move |server| Ok(Accounts::open(&server.home)?.bearer(&shown)?))
            .await?;
        let user = user.ok_or_else(|| refusal("the sign-in has expired or was revoked"))?;
        Ok(Self {
            store: LocalStore::new(server.home.clone(), user),
            server: server.clone(),
            token,
        })
    }
}

impl Caller {
    /// Answers with what `work` makes of the caller's own store.
    pub(super) async fn answer<T: Send + 'static>(
        self,
        work: impl FnOnce(&LocalStore) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<Json<T>, Refusal> {
        let store = self.store;
        self.server.run(move |_| Ok(Json(work(&store)?))).await
    }

    /// Refuses anyone but a publisher.
    pub(super) async fn publisher(self) -> Result<Self, Refusal> {
        self.server
            .clone()
            .run(|_| Ok(self.store.as_publisher().map(|_| self)?))
            .await
    }
}

async fn login(
    State(server): State<Shared>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Token>, Refusal> {
    let Credentials { user, password } = read_json(body, LARGEST_LOGIN).await?;
    let address = server.client_address(peer, &headers);
    // A task of its own, so that a client that hangs up still has its guess counted.
    let attempt = tokio::spawn(async move {
        let mut throttle = server.throttle.lock().await;
        let key = fold(&user).into_owned();
        if let Some(wait) = throttle.wait(&key, address, Instant::now()) {
            return Err(Refusal::too_soon(wait.as_secs() + 1));
        }
        let check = move |server: &super::Server| {
            Ok(Accounts::open(&server.home)?.sign_in(
                &user,
                &password,
                server.arguments.token_seconds,
            )?)
        };
        if let Some(token) = server.run(check).await? {
            return Ok(Json(token));
        }
        throttle.fail(key, address, Instant::now());
        Err(StoreError::NotSignedIn("the name or the password is wrong".to_owned()).into())
    });
    attempt
        .await
        .map_err(|cause| Refusal::new(axum::http::StatusCode::INTERNAL_SERVER_ERROR, cause))?
}

impl super::Server {
    pub(super) fn client_address(&self, peer: SocketAddr, headers: &HeaderMap) -> IpAddr {
        forwarded_for(headers)
            .filter(|_| self.arguments.behind_proxy)
            .unwrap_or(peer.ip())
    }
}

/// The last address is the one that our own proxy saw. A client can write any of the others.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    headers
        .get_all("x-forwarded-for")
        .iter()
        .next_back()?
        .to_str()
        .ok()?
        .rsplit(',')
        .next()?
        .trim()
        .parse()
        .ok()
}

async fn logout(caller: Caller) -> Result<Json<()>, Refusal> {
    let token = caller.token.clone();
    caller
        .answer(move |store| Accounts::open(store.home())?.revoke(&token))
        .await
}

async fn me(caller: Caller) -> Result<Json<Identity>, Refusal> {
    caller
        .answer(|store| {
            store.open_home().map(|_| Identity {
                user: store.user(),
                publisher: store.may_publish(),
            })
        })
        .await
}
