//! Requests to one server. Nothing that comes back is trusted, not even its length.

use std::io::Read;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{Method, StatusCode};
use serde::de::DeserializeOwned;

use crate::wire::{Failure, LONGEST_LISTING};
use crate::{ServerUrl, StoreError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(30);
/// The timeout for requests that make the server work, such as a save, or a publish with its playtests.
pub(super) const LONG_TIMEOUT: Duration = Duration::from_secs(600);
/// How long an idle connection is kept. It is shorter than the server's, so that no request is sent on a connection
/// that it is closing.
const IDLE_TIMEOUT: Duration = Duration::from_secs(5);
const STOP_CHECK: Duration = Duration::from_millis(50);

pub(super) struct HttpClient {
    pub(super) server: ServerUrl,
    client: OnceLock<Result<Client, String>>,
    /// How often [`Self::stop_waiting`] has been called.
    stops: AtomicU64,
}

impl HttpClient {
    pub(super) fn new(server: ServerUrl) -> Self {
        Self {
            server,
            client: OnceLock::new(),
            stops: AtomicU64::new(0),
        }
    }

    pub(super) fn request(
        &self,
        method: Method,
        route: &str,
    ) -> Result<RequestBuilder, StoreError> {
        let client = self
            .client
            .get_or_init(|| self.build_client().map_err(|error| root_cause(&error)));
        let client = client
            .as_ref()
            .map_err(|cause| self.unreachable(cause.clone()))?;
        Ok(client.request(method, format!("{}{route}", self.server)))
    }

    fn build_client(&self) -> reqwest::Result<Client> {
        // A redirect could carry a password, or a game, to somewhere that the user never named.
        let mut builder = Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .pool_idle_timeout(IDLE_TIMEOUT)
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(TIMEOUT);
        if !self.server.is_encrypted() {
            // So that plain HTTP works on a machine with no certificates.
            builder = builder.tls_certs_only([]);
        }
        if self.server.is_loopback() {
            builder = builder.no_proxy();
        }
        builder.build()
    }

    /// The body of a success, which may have `largest` bytes.
    pub(super) fn bytes(
        &self,
        request: RequestBuilder,
        largest: u64,
    ) -> Result<Vec<u8>, StoreError> {
        let Answer { status, body } = self.await_answer(request, largest)?;
        let largest = limit(status, largest);
        if body.len() as u64 > largest {
            return Err(self.bad_answer(&format!("it has more than {} MiB", largest >> 20)));
        }
        if status.is_success() {
            return Ok(body);
        }
        Err(match serde_json::from_slice::<Failure>(&body) {
            Ok(failure) => failure.into(),
            // A proxy answers so for a server that is down.
            Err(_) if status.is_server_error() => {
                self.unreachable(format!("the answer was {status}"))
            }
            Err(_) => self.bad_answer(&format!("it was {status}; check the address")),
        })
    }

    pub(super) fn stop_waiting(&self) {
        self.stops.fetch_add(1, Relaxed);
    }

    /// A blocking request cannot be interrupted, so it runs on a thread that can be left behind.
    fn await_answer(&self, request: RequestBuilder, largest: u64) -> Result<Answer, StoreError> {
        let stops = self.stops.load(Relaxed);
        let (sender, receiver) = channel();
        std::thread::spawn(move || sender.send(exchange(request, largest)));
        let cause = loop {
            match receiver.recv_timeout(STOP_CHECK) {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(cause)) => break cause,
                Err(RecvTimeoutError::Timeout) if self.stops.load(Relaxed) == stops => {}
                Err(RecvTimeoutError::Timeout) => {
                    break "you stopped waiting for its answer".to_owned();
                }
                Err(RecvTimeoutError::Disconnected) => break "the request broke off".to_owned(),
            }
        };
        Err(self.unreachable(cause))
    }

    pub(super) fn json<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
    ) -> Result<T, StoreError> {
        serde_json::from_slice(&self.bytes(request, LONGEST_LISTING)?)
            .map_err(|error| self.bad_answer(&error))
    }

    pub(super) fn bad_answer(&self, cause: &dyn std::fmt::Display) -> StoreError {
        StoreError::Refused(format!(
            "the answer of {} cannot be used: {cause}",
            self.server
        ))
    }

    fn unreachable(&self, cause: String) -> StoreError {
        StoreError::Unreachable {
            server: self.server.to_string(),
            cause,
        }
    }
}

struct Answer {
    status: StatusCode,
    body: Vec<u8>,
}

/// Reads one byte past the limit, if there is one, so that the caller can tell.
fn exchange(request: RequestBuilder, largest: u64) -> Result<Answer, String> {
    let response = request.send().map_err(|error| root_cause(&error))?;
    let status = response.status();
    let mut body = Vec::new();
    response
        .take(limit(status, largest) + 1)
        .read_to_end(&mut body)
        .map_err(|error| root_cause(&error))?;
    Ok(Answer { status, body })
}

fn limit(status: StatusCode, of_success: u64) -> u64 {
    if status.is_success() {
        of_success
    } else {
        LONGEST_LISTING
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    let cause = error.source().map_or_else(|| error.to_string(), root_cause);
    let plain = cause.split(" (os error").next().unwrap_or_default();
    if error.source().is_none() && plain.contains("certificate") {
        format!(
            "{plain}; if your team made the certificate, add it to this system's or name it in SSL_CERT_FILE"
        )
    } else {
        plain.to_owned()
    }
}
