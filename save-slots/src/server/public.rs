//! The public assets, which need no token. A release is served from its history and not from its folder, so a
//! reader never meets half of a publish, and a path in a request never reaches the disk.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use dungeon_content::{GamePath, limits};

use super::play::{self, Played};
use super::refusal::Refusal;
use super::{Server, Shared};
use crate::error::During;
use crate::folder::{self, LockedFolder, disk};
use crate::history::{History, Namespace};
use crate::home::OpenHome;
use crate::ink::{Asset, Assets, Query, decode_path};
use crate::wire::Listing;
use crate::{Hash, InkError, Release};

/// The folders that are served from `public` only with `"ge_paths": true`.
const GE_ROOTS: [&str; 3] = ["Gamepad-Enforcer", "GE", "Gamepads"];

/// What each release held when its folder was last read.
#[derive(Default)]
pub(super) struct ListingCache(Mutex<HashMap<Release, StampedListing>>);

#[derive(Clone)]
struct StampedListing {
    /// The stamp that the folder had when it was listed.
    stamp: Hash,
    listing: Arc<Listing>,
}

pub(super) fn routes() -> Router<Shared> {
    Router::new().route("/public/{*path}", get(asset))
}

async fn asset(
    State(server): State<Shared>,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    if let Some((release, file)) = play::named_by(uri.path()) {
        return match file.strip_prefix('/') {
            Some(name) => {
                play::answer(server, Played::Release(release), name.to_owned(), &headers).await
            }
            // The page's addresses are relative to its folder.
            None => Ok(Redirect::permanent("Dungeon/").into_response()),
        };
    }
    let query: Query = uri.query().unwrap_or_default().parse()?;
    let is_pinned = query.version.is_some();
    let Asset { media_type, bytes } = server
        .run(move |server| find(server, &uri.path()["/public/".len()..], &query))
        .await?;
    send(&server, &headers, media_type, bytes, is_pinned)
}

/// A public file. One that `is_pinned` never changes at its address.
pub(super) fn send(
    server: &Server,
    headers: &HeaderMap,
    media_type: &'static str,
    bytes: Bytes,
    is_pinned: bool,
) -> Result<Response, Refusal> {
    let busy = || {
        Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "too many large files are on their way; try again soon",
        )
    };
    let bytes = server.downloads.try_reserve_for(bytes).ok_or_else(busy)?;
    let tag = format!("\"{}\"", Hash::of(&bytes));
    let known = headers
        .get_all(header::IF_NONE_MATCH)
        .iter()
        .flat_map(|value| value.to_str())
        .flat_map(|list| list.split(','));
    let is_known = known
        .map(str::trim)
        .any(|known| known == "*" || known.trim_start_matches("W/") == tag);
    let caching = if is_pinned {
        "public, max-age=31536000, immutable"
    } else {
        "public, no-cache"
    };
    let shared = [
        (header::ETAG, tag.as_str()),
        (header::CACHE_CONTROL, caching),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    ];
    Ok(if is_known {
        (StatusCode::NOT_MODIFIED, shared).into_response()
    } else {
        (shared, [(header::CONTENT_TYPE, media_type)], bytes).into_response()
    })
}

fn find(server: &Server, route: &str, query: &Query) -> Result<Asset, Refusal> {
    let home = server.home.open()?;
    let missing = || InkError::Missing(route.to_owned());
    let (root, rest) = route.split_once('/').ok_or_else(missing)?;
    if home.has_ge_paths && GE_ROOTS.contains(&root) && query.version.is_none() {
        return Ok(ge_asset(&home, &decode_path(route)?, query)?);
    }
    let release = root.parse::<Release>().map_err(|_| missing())?;
    let rest = rest.strip_prefix("Dungeon/assets").ok_or_else(missing)?;
    let history = home.history()?;
    let listing = server
        .releases
        .listing(&home, &history, release, query.version)?;
    if ["", "/"].contains(&rest) {
        return Ok(Asset {
            media_type: "application/json",
            bytes: serde_json::json!(*listing).to_string().into(),
        });
    }
    let path = decode_path(rest.strip_prefix('/').ok_or_else(missing)?)?;
    Ok(Assets {
        files: &listing.files.0,
        load: &|hash| Ok(history.content(*hash)?),
    }
    .convert(&path, query)?)
}

fn ge_asset(home: &OpenHome, path: &GamePath, query: &Query) -> Result<Asset, InkError> {
    let public = home.public_folder();
    let is_served = |file: &std::path::PathBuf| {
        file.metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() <= limits::FILE_BYTES)
    };
    let file = disk::without_links(&public, public.join(path.as_str()))
        .ok()
        .filter(is_served);
    let files = BTreeMap::from_iter(file.map(|file| (path.clone(), file)));
    Assets {
        files: &files,
        load: &|file| Ok(std::fs::read(file).during("read", file)?.into()),
    }
    .convert(path, query)
}

impl ListingCache {
    /// The listing of the publish whose hash is `pin`, or else of the present one.
    pub(super) fn listing(
        &self,
        home: &OpenHome,
        history: &History,
        release: Release,
        pin: Option<Hash>,
    ) -> Result<Arc<Listing>, Refusal> {
        let seen = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let game_history = history.of_game(&Namespace::Releases, release.name());
        let known = seen().get(&release).cloned();
        if let Some(known) = &known
            && Some(known.listing.hash) == pin
        {
            return Ok(known.listing.clone());
        }
        if let Some(version) = pin.map(|pin| game_history.find(pin)).transpose()?.flatten() {
            return Ok(Arc::new(Listing::new(
                game_history.manifest(version.version)?.unwrap_or_default(),
            )));
        }
        let path = home.release_folder(release)?;
        let stamp = folder::stamp(&path)?;
        let head = game_history.head()?.map(|head| head.hash);
        let present = match known {
            Some(known) if known.stamp == stamp && Some(known.listing.hash) == head => {
                known.listing
            }
            _ => {
                let folder = LockedFolder::game(&path)?;
                game_history.catch_up(&folder)?;
                let listing = Arc::new(Listing::new(folder.manifest().as_ref().clone()));
                seen().insert(
                    release,
                    StampedListing {
                        stamp,
                        listing: listing.clone(),
                    },
                );
                listing
            }
        };
        match pin {
            Some(pin) if pin != present.hash => Err(Refusal::new(
                StatusCode::NOT_FOUND,
                format!("{release} has never had the version {pin}"),
            )),
            _ => Ok(present),
        }
    }
}
