//! The routes of slots, histories and publishing. Each takes a [`Caller`].

use std::collections::{BTreeSet, HashMap};

use axum::body::Body;
use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::routing::{get, post};
use axum::{Json, Router};
use dungeon_content::{Files, GamePath, Name};

use super::Shared;
use super::refusal::{Refusal, read_body, read_json};
use super::sign_in::Caller;
use crate::history::History;
use crate::wire::{self, Hashes, LONGEST_LISTING, Listing, SaveMode, bundle};
use crate::{
    Edits, Hash, IfExists, LocalStore, Place, Publication, Release, Side, SlotInfo, Store,
    StoreError, Team, Version, VersionNumber,
};

/// The most bytes of a request that names a few things.
pub(super) const LARGEST_REQUEST: u64 = 64 << 10;
/// The most bytes of a request that lists hashes.
pub(super) const LARGEST_HASH_LIST: u64 = 8 << 20;

pub(super) type Answer<T> = Result<Json<T>, Refusal>;

pub(super) fn routes() -> Router<Shared> {
    let mut routes = Router::new();
    for game in ["/api/slots/{slot}", "/api/releases/{release}"] {
        routes = routes
            .route(&format!("{game}/stamp"), get(stamp))
            .route(&format!("{game}/history"), get(history))
            .route(&format!("{game}/history/{{version}}"), get(listing));
    }
    routes
        .route("/api/slots", get(slots))
        .route("/api/deleted-slots", get(deleted_slots))
        .route("/api/slots/{slot}", get(listing).delete(delete))
        .route("/api/slots/{slot}/save", post(save))
        .route("/api/slots/{slot}/restore", post(restore))
        .route("/api/slots/{slot}/rename", post(rename))
        .route("/api/missing", post(missing))
        .route("/api/contents", post(contents))
        .route("/api/publish", post(publish))
        .route("/api/rollback", post(rollback))
}

/// What the route names. No text becomes part of a path except as a [`Name`] or a release.
struct RouteTarget {
    place: Place,
    version: Option<VersionNumber>,
}

impl FromRequestParts<Shared> for RouteTarget {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Shared) -> Result<Self, Refusal> {
        let Path(names) = Path::<HashMap<String, String>>::from_request_parts(parts, server)
            .await
            .map_err(Refusal::bad_request)?;
        let place = match names.get("release") {
            Some(release) => Place::Release(
                release
                    .parse()
                    .map_err(|cause| Refusal::new(StatusCode::NOT_FOUND, cause))?,
            ),
            None => Place::Slot(
                Name::new(names.get("slot").map_or("", String::as_str))
                    .map_err(Refusal::bad_request)?,
            ),
        };
        let version = names
            .get("version")
            .map(|version| version.parse())
            .transpose()
            .map_err(Refusal::bad_request)?;
        Ok(Self { place, version })
    }
}

impl RouteTarget {
    fn slot(&self) -> Result<&Name, StoreError> {
        match &self.place {
            Place::Slot(slot) => Ok(slot),
            release => Err(StoreError::ReadOnly(release.to_string())),
        }
    }
}

async fn slots(caller: Caller) -> Answer<Vec<SlotInfo>> {
    caller.answer(Store::slots).await
}

async fn deleted_slots(caller: Caller) -> Answer<Vec<SlotInfo>> {
    caller.answer(Store::deleted_slots).await
}

async fn stamp(caller: Caller, target: RouteTarget) -> Answer<Hash> {
    caller.answer(move |store| store.stamp(&target.place)).await
}

async fn history(caller: Caller, target: RouteTarget) -> Answer<Vec<Version>> {
    caller
        .answer(move |store| store.history(&target.place))
        .await
}

/// Lists a game's files. What it lists is a version by then, so its contents can be fetched whatever is saved
/// meanwhile.
async fn listing(caller: Caller, target: RouteTarget) -> Answer<Listing> {
    let list = move |store: &LocalStore| {
        store.with_history(&target.place, |game_history, folder| {
            match (target.version, folder) {
                (Some(version), _) => {
                    let missing = || StoreError::NoSuchVersion {
                        place: target.place.to_string(),
                        version,
                    };
                    game_history
                        .manifest(version)?
                        .map(Listing::new)
                        .ok_or_else(missing)
                }
                (None, Some(folder)) => {
                    // A file whose name cannot be sent is listed under one that can, so that no copy lacks it unseen.
                    let unread = folder.files.iter().filter_map(|(path, data)| {
                        if path.is_portable() {
                            Some((path.clone(), data.fault()?.to_owned()))
                        } else {
                            Some((
                                GamePath::new(&Name::nearest(path.as_str())),
                                format!(
                                    "its name, {:?}, cannot be sent; rename it on the server",
                                    path.as_str()
                                ),
                            ))
                        }
                    });
                    Ok(Listing {
                        unread: unread.collect(),
                        ..Listing::new(folder.manifest().as_ref().clone())
                    })
                }
                (None, None) => Err(StoreError::NoSuchSlot {
                    user: store.user(),
                    slot: target.slot()?.clone(),
                }),
            }
        })
    };
    caller.answer(list).await
}

async fn missing(caller: Caller, body: Body) -> Answer<Hashes> {
    let offer: wire::Upload = read_json(body, LARGEST_HASH_LIST).await?;
    bundle::check_size(
        offer.hashes.len(),
        offer.bytes,
        caller.server.arguments.largest_game(),
    )?;
    let find = move |store: &LocalStore| {
        let (history, namespace) = store.own_history()?;
        Ok(Hashes {
            hashes: &offer.hashes - &history.known_to(&namespace, offer.hashes.iter().copied())?,
        })
    };
    caller.answer(find).await
}

async fn contents(caller: Caller, body: Body) -> Result<Vec<u8>, Refusal> {
    let Hashes { hashes } = read_json(body, LARGEST_HASH_LIST).await?;
    let largest = caller.server.arguments.largest_game();
    let pack = move |store: &LocalStore| {
        let (history, namespace) = store.own_history()?;
        if history.known_to(&namespace, hashes.iter().copied())? != hashes {
            return Ok(None);
        }
        pack_contents(&history, hashes, largest).map(Some)
    };
    let missing = || {
        Refusal::new(
            StatusCode::NOT_FOUND,
            "one of those hashes is in none of your slots and in no release",
        )
    };
    caller.answer(pack).await?.0.ok_or_else(missing)
}

pub(super) fn pack_contents(
    history: &History,
    hashes: BTreeSet<Hash>,
    largest: u64,
) -> Result<Vec<u8>, StoreError> {
    let mut contents = Vec::new();
    let mut total = 0;
    for hash in hashes {
        let bytes = history.content(hash)?;
        total += bytes.len() as u64;
        bundle::check_size(contents.len(), total, largest)?;
        contents.push(bytes);
    }
    bundle::pack(&(), &contents)
}

async fn save(caller: Caller, target: RouteTarget, body: Body) -> Answer<()> {
    let largest = caller.server.arguments.largest_game();
    let _reservation = caller
        .server
        .uploads
        .reserve(
            axum::body::HttpBody::size_hint(&body)
                .upper()
                .unwrap_or(largest),
        )
        .await;
    let packed = read_body(body, largest + LONGEST_LISTING).await?;
    let save = move |store: &LocalStore| {
        let (save, files) = unpack_save(store, &packed, largest)?;
        let slot = target.slot()?;
        let write = |if_exists| match save.parent {
            Some(original) => store.write_copy(slot, &files, if_exists, original),
            None => store.write_slot(slot, &files, if_exists),
        };
        match save.mode {
            SaveMode::Create => write(IfExists::Refuse),
            SaveMode::Replace => write(IfExists::Replace),
            SaveMode::SetAside => store.set_aside(slot, &files),
            SaveMode::Edit => {
                let edits = Edits {
                    before: save.before,
                    after: save.files,
                    files,
                };
                let present = store.in_folder(&target.place, crate::folder::read_and_remember)?;
                let game = edits.onto(&present, Side::Mine);
                let bytes = game.values().map(|data| data.size()).sum();
                bundle::check_size(game.len(), bytes, largest)?;
                match save.release.zip(save.parent) {
                    Some((release, merged)) => store.save_update(slot, &edits, release, merged),
                    None => store.save_slot(slot, &edits),
                }
            }
        }
    };
    caller.answer(save).await
}

/// The files of a save: those that it brought, and those that the caller had here already.
fn unpack_save(
    store: &LocalStore,
    packed: &[u8],
    largest: u64,
) -> Result<(wire::Save, Files), StoreError> {
    let (save, mut contents): (wire::Save, _) = bundle::unpack(packed, largest)?;
    let count = save.files.0.len().max(save.before.0.len());
    bundle::check_size(count, 0, largest)?;
    let (history, namespace) = store.own_history()?;
    let absent: BTreeSet<_> = save
        .files
        .0
        .values()
        .copied()
        .filter(|hash| !contents.contains_key(hash))
        .collect();
    let known = history.known_to(&namespace, absent)?;
    let mut total = 0;
    let files = save.files.files(|path, hash| {
        if known.contains(&hash) && !contents.contains_key(&hash) {
            contents.insert(hash, history.content(hash)?);
        }
        let bytes = contents.get(&hash).ok_or_else(|| {
            StoreError::Refused(format!("the save names {path}, and does not bring it"))
        })?;
        total += bytes.len() as u64;
        bundle::check_size(count, total, largest).map(|()| bytes.clone())
    })?;
    Ok((save, files))
}

async fn restore(caller: Caller, target: RouteTarget, body: Body) -> Answer<()> {
    let wire::Restore { version } = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| store.restore_slot(target.slot()?, version))
        .await
}

async fn rename(caller: Caller, target: RouteTarget, body: Body) -> Answer<()> {
    let wire::Rename { name } = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| store.rename_slot(target.slot()?, &name))
        .await
}

async fn delete(caller: Caller, target: RouteTarget) -> Answer<()> {
    caller
        .answer(move |store| store.delete_slot(target.slot()?))
        .await
}

async fn publish(caller: Caller, body: Body) -> Answer<Version> {
    let caller = caller.publisher().await?;
    let wire::Publish {
        slot,
        from,
        release,
        note,
        allow_problems,
        reviewed,
    } = read_json(body, LARGEST_REQUEST).await?;
    let source = match (slot, from) {
        (Some(slot), None) => Place::Slot(slot),
        (None, Some(other)) => Place::Release(other),
        _ => {
            return Err(Refusal::bad_request(
                "give either \"slot\", or \"from\" with the other release",
            ));
        }
    };
    caller
        .answer(move |store| {
            let version = store.publish(&Publication {
                source,
                release,
                note,
                allow_problems,
                reviewed,
            })?;
            log(release, &version);
            Ok(version)
        })
        .await
}

async fn rollback(caller: Caller, body: Body) -> Answer<Version> {
    let caller = caller.publisher().await?;
    let rollback = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| {
            let version = store.roll_back(&rollback)?;
            log(rollback.release, &version);
            Ok(version)
        })
        .await
}

pub(super) fn log(release: Release, version: &Version) {
    let user = version.user.as_deref().unwrap_or_default();
    tracing::info!(
        "{user}: {}, as version {} of {release}",
        version.deed(),
        version.version
    );
}
