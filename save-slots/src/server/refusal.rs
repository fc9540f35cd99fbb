//! Every answer that is not a success, with its status.

use std::error::Error;
use std::path::Path;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;

use crate::ship::ShipError;
use crate::wire::Failure;
use crate::{InkError, StoreError};

pub(super) struct Refusal {
    status: StatusCode,
    failure: Box<Failure>,
    /// How many seconds the client should wait.
    retry_after: Option<u64>,
}

/// Why a response is a refusal, for the log.
#[derive(Clone)]
pub(super) struct Reason(pub(super) String);

impl Refusal {
    pub(super) fn new(status: StatusCode, error: impl ToString) -> Self {
        Self {
            status,
            failure: Box::new(Failure {
                error: error.to_string(),
                cause: None,
            }),
            retry_after: None,
        }
    }

    pub(super) fn into_plain_text(self) -> Response {
        (
            self.status,
            axum::Extension(Reason(self.failure.error.clone())),
            self.failure.error,
        )
            .into_response()
    }

    pub(super) fn bad_request(error: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }

    pub(super) fn too_soon(seconds: u64) -> Self {
        let error =
            format!("there have been too many wrong passwords; try again in {seconds} seconds");
        Self {
            retry_after: Some(seconds),
            ..Self::new(StatusCode::TOO_MANY_REQUESTS, error)
        }
    }

    /// Where the home lies is no client's business. A fault of the server's own goes to its log in full.
    pub(super) fn without_paths(mut self, home: &Path) -> Self {
        if self.status.is_server_error() {
            tracing::error!("{:?}", self.failure.error);
        }
        let prefix = home.join("").display().to_string();
        self.failure.error = self.failure.error.replace(&prefix, "");
        if let Some(serde_json::Value::Object(cause)) = &mut self.failure.cause {
            for (_, value) in cause {
                if let Some(text) = value.as_str() {
                    *value = text.replace(&prefix, "").into();
                }
            }
        }
        self
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        use StoreError::*;
        let status = match &error {
            NotSignedIn(_) => StatusCode::UNAUTHORIZED,
            NotPublisher { .. } | ReadOnly(_) => StatusCode::FORBIDDEN,
            NoSuchSlot { .. } | NoSuchVersion { .. } | Missing(_) => StatusCode::NOT_FOUND,
            Exists(_) | NotEmpty(_) | Conflict(_) | NotAsReviewed(_) | NothingEarlier(_)
            | Undecided(_) => StatusCode::CONFLICT,
            Objections(_) | Open { .. } | BadFile { .. } => StatusCode::UNPROCESSABLE_ENTITY,
            TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            TooSoon(_) => StatusCode::TOO_MANY_REQUESTS,
            Refused(_) => StatusCode::BAD_REQUEST,
            Disk { .. } | Database { .. } | Unfinished(_) | Unreachable { .. } => {
                StatusCode::INTERNAL_SERVER_ERROR
            }
        };
        let mut refusal = Self::new(status, &error);
        refusal.failure.cause = serde_json::to_value(&error).ok();
        refusal
    }
}

impl From<ShipError> for Refusal {
    fn from(error: ShipError) -> Self {
        match error {
            ShipError::Store(error) => error.into(),
            error => Self::new(StatusCode::SERVICE_UNAVAILABLE, error),
        }
    }
}

impl From<InkError> for Refusal {
    fn from(error: InkError) -> Self {
        match error {
            InkError::Missing(_) => Self::new(StatusCode::NOT_FOUND, error),
            InkError::Unfit(_) => Self::bad_request(error),
            InkError::Store(error) => error.into(),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let reason = axum::Extension(Reason(self.failure.error.clone()));
        let mut response = (self.status, reason, Json(self.failure)).into_response();
        let headers = response.headers_mut();
        if let Some(seconds) = self.retry_after {
            headers.insert(header::RETRY_AFTER, seconds.into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Reads no more than `largest` bytes of a request's body.
pub(super) async fn read_body(body: Body, largest: u64) -> Result<Bytes, Refusal> {
    let too_large = || {
        StoreError::TooLarge(format!(
            "this request may have {largest} bytes at most, and must arrive whole"
        ))
    };
    if axum::body::HttpBody::size_hint(&body).lower() > largest {
        return Err(too_large().into());
    }
    let read = axum::body::to_bytes(body, usize::try_from(largest).unwrap_or(usize::MAX)).await;
    read.map_err(|error| {
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        if !causes.any(|cause| cause.is::<tower_http::timeout::TimeoutError>()) {
            return too_large().into();
        }
        let seconds = super::connections::BODY_TIMEOUT.as_secs();
        Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("no more of the request came for {seconds} seconds"),
        )
    })
}

pub(super) async fn read_json<T: DeserializeOwned>(body: Body, largest: u64) -> Result<T, Refusal> {
    serde_json::from_slice(&read_body(body, largest).await?)
        .map_err(|error| Refusal::bad_request(format!("the request's JSON does not suit: {error}")))
}
