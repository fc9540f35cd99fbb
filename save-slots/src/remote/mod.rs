//! A home on a `dungeon-server`. Only contents that the other side lacks travel.

mod cache;
mod http;
mod logins;
mod public;
mod team;
mod url;

use std::sync::{Mutex, PoisonError};

use dungeon_content::{FileData, Files, Name};
use reqwest::Method;
use reqwest::blocking::RequestBuilder;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

pub use logins::read_password;
pub use url::{ReleaseUrl, ServerUrl};

use crate::manifest::Contents;
use crate::wire::{self, Hashes, Identity, LARGEST_GAME, Listing, SaveMode, bundle};
use crate::{
    Edits, Hash, Home, IfExists, Manifest, Place, Publication, Rollback, SlotInfo, Store,
    StoreError, Team, Version, VersionNumber,
};
use cache::Cache;
use http::{HttpClient, LONG_TIMEOUT};

/// A [`Store`] that sends each call to a server.
pub struct RemoteStore {
    home: Home,
    http: HttpClient,
    token: Option<String>,
    /// Who the user is, as the server last said.
    identity: Mutex<Identity>,
}

impl RemoteStore {
    /// Makes a store that uses the token that is kept for `user`, or for whoever signed in last. Releases can be read
    /// without one.
    pub fn new(home: Home, server: ServerUrl, user: Option<Name>) -> Self {
        let login = logins::find(&home, &server, user.as_ref());
        let user = login
            .as_ref()
            .map(|login| login.user.clone())
            .or(user)
            .unwrap_or_else(Home::login_name);
        Self {
            home,
            http: HttpClient::new(server),
            token: login.map(|login| login.token),
            identity: Mutex::new(Identity {
                user,
                publisher: false,
            }),
        }
    }

    pub fn with_token(self, token: String) -> Self {
        Self {
            token: Some(token),
            ..self
        }
    }

    /// Trades a password for a token, and keeps that in the home.
    pub fn sign_in(
        home: Home,
        server: ServerUrl,
        user: &Name,
        password: &str,
    ) -> Result<Self, StoreError> {
        let http = HttpClient::new(server.clone());
        let credentials = wire::Credentials {
            user: user.to_string(),
            password: password.to_owned(),
        };
        let wire::Token { token, user } =
            http.json(http.request(Method::POST, "/api/login")?.json(&credentials))?;
        logins::set(&home, &server, &user, Some(token.clone()))?;
        Ok(Self::new(home, server, Some(user)).with_token(token))
    }

    fn identity(&self) -> std::sync::MutexGuard<'_, Identity> {
        self.identity.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn request(&self, method: Method, route: &str) -> Result<RequestBuilder, StoreError> {
        let missing = || {
            StoreError::NotSignedIn(format!(
                "there is no sign-in to {} for {}",
                self.http.server,
                self.user()
            ))
        };
        Ok(self
            .http
            .request(method, route)?
            .bearer_auth(self.token.as_ref().ok_or_else(missing)?))
    }

    fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, StoreError> {
        self.http.json(self.request(Method::GET, route)?)
    }

    fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        body: &impl Serialize,
    ) -> Result<T, StoreError> {
        self.http.json(
            self.request(Method::POST, route)?
                .json(body)
                .timeout(LONG_TIMEOUT),
        )
    }

    fn cache(&self) -> Cache {
        Cache::new(&self.home, &self.http.server)
    }

    /// The game whose [`Listing`] is at `route`.
    fn download(&self, route: &str) -> Result<Files, StoreError> {
        self.fetch(self.get(route)?, "/api/contents", |wanted| {
            serde_json::json!(wanted)
        })
    }

    /// The game that `listing` lists. What is not cached is asked for at `route`, with the body that `asking` makes.
    fn fetch(
        &self,
        listing: Listing,
        route: &str,
        asking: impl FnOnce(&Hashes) -> serde_json::Value,
    ) -> Result<Files, StoreError> {
        let mut contents = self.cache().find(&listing.files);
        let hashes = listing
            .files
            .0
            .values()
            .copied()
            .filter(|hash| !contents.contains_key(hash));
        let wanted = Hashes {
            hashes: hashes.collect(),
        };
        if !wanted.hashes.is_empty() {
            let request = self
                .request(Method::POST, route)?
                .json(&asking(&wanted))
                .timeout(LONG_TIMEOUT);
            let (IgnoredAny, mut fetched) =
                bundle::unpack(&self.http.bytes(request, LARGEST_GAME)?, LARGEST_GAME)?;
            fetched.retain(|hash, _| wanted.hashes.contains(hash));
            self.cache().keep(&fetched);
            contents.extend(fetched);
        }
        let mut files = assemble(&self.http, &listing.files, &contents)?;
        files.extend(
            listing
                .unread
                .into_iter()
                .map(|(path, reason)| (path, FileData::Unread(reason.into()))),
        );
        Ok(files)
    }

    /// Sends a save. One request carries the whole save, so one that is cut off leaves no trace on the server.
    fn upload(&self, slot: &Name, mut save: wire::Save, files: &Files) -> Result<(), StoreError> {
        let files = &crate::folder::held(files);
        for (path, data) in files {
            let cause = match data.bytes() {
                Err(reason) => format!("it cannot be copied, because {reason}"),
                Ok(_) if !path.is_portable() => {
                    "a game on a server cannot hold this path".to_owned()
                }
                Ok(_) => continue,
            };
            return Err(StoreError::BadFile {
                place: path.to_string(),
                cause,
            });
        }
        save.files = Manifest::of(files);
        let mut contents = save.files.contents(files);
        let bytes = contents.values().map(|bytes| bytes.len() as u64).sum();
        let missing: Hashes = self.post(
            "/api/missing",
            &wire::Upload {
                hashes: contents.keys().copied().collect(),
                bytes,
            },
        )?;
        contents.retain(|hash, _| missing.hashes.contains(hash));
        let request = self
            .request(Method::POST, &slot_route(slot, "/save"))?
            .timeout(LONG_TIMEOUT);
        self.http
            .json::<IgnoredAny>(request.body(bundle::pack(&save, contents.values())?))?;
        self.cache().keep(&contents);
        Ok(())
    }
}

fn assemble(
    http: &HttpClient,
    manifest: &Manifest,
    contents: &Contents,
) -> Result<Files, StoreError> {
    let mut total = 0;
    manifest.files(|path, hash| {
        let bytes = contents
            .get(&hash)
            .ok_or_else(|| http.bad_answer(&format!("it lacks {path}")))?;
        total += bytes.len() as u64;
        bundle::check_size(manifest.0.len(), total, LARGEST_GAME).map(|()| bytes.clone())
    })
}

fn slot_route(slot: &Name, rest: &str) -> String {
    format!("/api/slots/{}{rest}", url::escape(slot))
}

fn route(place: &Place, rest: &str) -> String {
    match place {
        Place::Slot(slot) => slot_route(slot, rest),
        Place::Release(release) => format!("/api/releases/{release}{rest}"),
    }
}

impl Store for RemoteStore {
    fn sign_out(&self) -> Result<(), StoreError> {
        let revoked = self.post::<IgnoredAny>("/api/logout", &());
        logins::set(&self.home, &self.http.server, &self.user(), None)?;
        match revoked {
            Ok(_) | Err(StoreError::NotSignedIn(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn team(&self) -> Result<&dyn Team, StoreError> {
        Ok(self)
    }

    fn stop_waiting(&self) {
        self.http.stop_waiting();
    }

    fn home(&self) -> &Home {
        &self.home
    }

    fn server(&self) -> Option<&ServerUrl> {
        Some(&self.http.server)
    }

    fn user(&self) -> Name {
        self.identity().user.clone()
    }

    fn may_publish(&self) -> bool {
        self.identity().publisher
    }

    fn slots(&self) -> Result<Vec<SlotInfo>, StoreError> {
        let identity = self.get("/api/me")?;
        *self.identity() = identity;
        self.get("/api/slots")
    }

    fn deleted_slots(&self) -> Result<Vec<SlotInfo>, StoreError> {
        self.get("/api/deleted-slots")
    }

    fn read(&self, place: &Place) -> Result<Files, StoreError> {
        match place {
            Place::Slot(_) => self.download(&route(place, "")),
            Place::Release(release) => ReleaseUrl {
                server: self.http.server.clone(),
                release: *release,
            }
            .read(&self.home),
        }
    }

    fn stamp(&self, place: &Place) -> Result<Hash, StoreError> {
        self.get(&route(place, "/stamp"))
    }

    fn history(&self, place: &Place) -> Result<Vec<Version>, StoreError> {
        self.get(&route(place, "/history"))
    }

    fn read_version(&self, place: &Place, version: VersionNumber) -> Result<Files, StoreError> {
        self.download(&route(place, &format!("/history/{version}")))
    }

    fn save_slot(&self, slot: &Name, edits: &Edits) -> Result<(), StoreError> {
        self.upload(slot, wire::Save::of_edits(edits), &edits.files)
    }

    fn write_slot(
        &self,
        slot: &Name,
        files: &Files,
        if_exists: IfExists,
    ) -> Result<(), StoreError> {
        self.upload(slot, wire::Save::whole(if_exists), files)
    }

    fn set_aside(&self, slot: &Name, files: &Files) -> Result<(), StoreError> {
        self.upload(slot, wire::Save::new(SaveMode::SetAside), files)
    }

    fn restore_slot(&self, slot: &Name, version: VersionNumber) -> Result<(), StoreError> {
        self.post::<IgnoredAny>(&slot_route(slot, "/restore"), &wire::Restore { version })
            .map(drop)
    }

    fn rename_slot(&self, slot: &Name, new_name: &Name) -> Result<(), StoreError> {
        self.post::<IgnoredAny>(
            &slot_route(slot, "/rename"),
            &wire::Rename {
                name: new_name.clone(),
            },
        )
        .map(drop)
    }

    fn delete_slot(&self, slot: &Name) -> Result<(), StoreError> {
        self.http
            .json::<IgnoredAny>(self.request(Method::DELETE, &slot_route(slot, ""))?)
            .map(drop)
    }

    fn publish(&self, publication: &Publication) -> Result<Version, StoreError> {
        let Publication {
            source,
            release,
            note,
            allow_problems,
            reviewed,
        } = publication.clone();
        let (slot, from) = match source {
            Place::Slot(slot) => (Some(slot), None),
            Place::Release(other) => (None, Some(other)),
        };
        self.post(
            "/api/publish",
            &wire::Publish {
                slot,
                from,
                release,
                note,
                allow_problems,
                reviewed,
            },
        )
    }

    fn roll_back(&self, rollback: &Rollback) -> Result<Version, StoreError> {
        self.post("/api/rollback", rollback)
    }
}
