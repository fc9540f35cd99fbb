//! The page that plays a release or a linked slot, and its files. The page names its game by the hash of that publish, and any publish
//! that a release has had can be asked for, so a page that is loading during another still gets one whole game.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;
use std::time::SystemTime;

use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::Response;
use dungeon_content::{Stored, fold};

use super::refusal::Refusal;
use super::{Server, Shared, public};
use crate::history::Namespace;
use crate::ship::web::{self, PACK_PREFIX, PAGE, SOUND_PREFIX, WebGame, WebPlayer};
use crate::ship::{Platform, Players, ShipError};
use crate::wire::Listing;
use crate::{Hash, LocalStore, Release, SharedSlot, StoreError};

/// Both releases, the publish before each, and a few slots.
const GAMES_KEPT: usize = 8;

/// What a page plays.
pub(super) enum Played {
    Release(Release),
    Slot(SharedSlot),
}

/// What has been made for earlier visitors.
#[derive(Default)]
pub(super) struct PageCache {
    player: Option<ReadyPlayer>,
    /// The packed games with the hashes of their publishes. The one that was last asked for is first.
    games: VecDeque<(Hash, Arc<WebGame>)>,
}

struct ReadyPlayer {
    built: Option<SystemTime>,
    files: WebPlayer,
    /// Each file's name, with its bytes in each encoding.
    encoded: Vec<(String, Encodings)>,
}

#[derive(Clone)]
struct Encodings {
    plain: Bytes,
    /// This is `None` for a file that is compressed already.
    gzip: Option<Bytes>,
}

impl Encodings {
    fn both(plain: Bytes) -> Self {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
        let gzip = encoder.write_all(&plain).and_then(|()| encoder.finish());
        Self {
            plain,
            gzip: gzip.ok().map(Bytes::from),
        }
    }

    fn only(plain: Bytes) -> Self {
        Self { plain, gzip: None }
    }
}

/// The release, and what follows `Dungeon` in a path, if that is the page or one of its files.
pub(super) fn named_by(path: &str) -> Option<(Release, String)> {
    let (release, rest) = path.strip_prefix("/public/")?.split_once("/Dungeon")?;
    let is_beside_page = rest
        .strip_prefix('/')
        .is_some_and(|name| name != "assets" && !name.contains('/'));
    (rest.is_empty() || is_beside_page).then_some((release.parse().ok()?, rest.to_owned()))
}

pub(super) async fn answer(
    server: Shared,
    played: Played,
    name: String,
    headers: &HeaderMap,
) -> Result<Response, Refusal> {
    let name = if name.is_empty() {
        PAGE.to_owned()
    } else {
        name
    };
    let media_type = web::media_type(&name);
    let is_hashed = web::is_hashed(&name);
    let found = if let Some(hash) = track_named(&name) {
        server
            .run(move |server| track(server, &played, hash))
            .await?
    } else {
        let mut pages = server.pages.clone().lock_owned().await;
        server
            .run(move |server| pages.find(server, &played, &name))
            .await?
    };
    let Encodings { plain, gzip } =
        found.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "the page has no such file"))?;
    let gzip = gzip.filter(|_| takes_gzip(headers));
    let is_compressed = gzip.is_some();
    let mut response = public::send(
        &server,
        headers,
        media_type,
        gzip.unwrap_or(plain),
        is_hashed,
    )?;
    let headers = response.headers_mut();
    headers.insert(header::VARY, HeaderValue::from_static("Accept-Encoding"));
    if is_compressed {
        headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    Ok(response)
}

fn takes_gzip(headers: &HeaderMap) -> bool {
    let lists = headers
        .get_all(header::ACCEPT_ENCODING)
        .iter()
        .flat_map(HeaderValue::to_str);
    lists.flat_map(|list| list.split(',')).any(|entry| {
        let (name, weight) = entry.split_once(';').unwrap_or((entry, ""));
        name.trim().eq_ignore_ascii_case("gzip")
            && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

/// The hash in a track's file name. The name must have a sound's extension, since that gives the media type and the
/// bytes are a user's.
fn track_named(name: &str) -> Option<Hash> {
    let (hash, extension) = name.strip_prefix(SOUND_PREFIX)?.split_once('.')?;
    hash.parse()
        .ok()
        .filter(|_| ["mp3", "ogg", "wav"].contains(&extension))
}

fn track(server: &Server, played: &Played, hash: Hash) -> Result<Option<Encodings>, Refusal> {
    let home = server.home.open()?;
    let history = home.history()?;
    let is_its_own = match played {
        Played::Release(_) => !history.known_to(&Namespace::Releases, [hash])?.is_empty(),
        Played::Slot(shared) => history
            .of_game(&home.slot_namespace(&shared.owner), &shared.slot)
            .has_sound(hash)?,
    };
    if !is_its_own {
        return Ok(None);
    }
    Ok(Some(Encodings::only(history.content(hash)?)))
}

/// The start of a pack's file name. It has a mark of this version of Dungeon, since another may pack the same game in
/// another way.
fn pack_prefix() -> String {
    format!(
        "{PACK_PREFIX}{}",
        Hash::of(env!("CARGO_PKG_VERSION").as_bytes()).short()
    )
}

impl PageCache {
    fn find(
        &mut self,
        server: &Server,
        played: &Played,
        name: &str,
    ) -> Result<Option<Encodings>, Refusal> {
        if name == PAGE {
            let (hash, game) = self.game(server, played, None)?;
            let storage_prefix = match played {
                Played::Release(Release::Official) => web::STORAGE_PREFIX.to_owned(),
                Played::Release(release) => format!("{}-{release}", web::STORAGE_PREFIX),
                Played::Slot(SharedSlot { owner, slot }) => {
                    let key = Hash::of(fold(&format!("{owner}/{slot}")).as_bytes());
                    format!("{}-{}", web::STORAGE_PREFIX, key.short())
                }
            };
            let reports = match played {
                Played::Release(release) if server.arguments.has_accounts() => {
                    format!("public:{release}")
                }
                Played::Release(_) => "file".to_owned(),
                Played::Slot(_) => "link".to_owned(),
            };
            let page = game.page(
                &self.player(server)?.files,
                &format!("{}{hash}.pack", pack_prefix()),
                &storage_prefix,
                &reports,
            );
            return Ok(Some(Encodings::both(page.into())));
        }
        if let Some(Ok(pin)) = name
            .strip_prefix(&pack_prefix())
            .and_then(|rest| rest.strip_suffix(".pack"))
            .map(str::parse)
        {
            let (_, game) = self.game(server, played, Some(pin))?;
            return Ok(Some(Encodings::only(game.pack.clone())));
        }
        let mut files = self
            .player(server)
            .into_iter()
            .flat_map(|player| &player.encoded);
        Ok(files
            .find(|(own, _)| own == name)
            .map(|(_, file)| file.clone()))
    }

    /// The player for the web. It is looked for each time, so one that is built later needs no restart.
    fn player(&mut self, server: &Server) -> Result<&ReadyPlayer, ShipError> {
        let player = Players::new(&server.home).find(Platform::Web)?;
        if let Some(ready) = self
            .player
            .take()
            .filter(|ready| ready.built == player.stamp())
        {
            return Ok(self.player.insert(ready));
        }
        let built = player.stamp();
        let files = WebPlayer::read(&player)?;
        let encoded = [&files.module, &files.script, &files.notices]
            .map(|file| (file.path.clone(), Encodings::both(file.bytes.clone())));
        Ok(self.player.insert(ReadyPlayer {
            built,
            encoded: encoded.into(),
            files,
        }))
    }

    fn game(
        &mut self,
        server: &Server,
        played: &Played,
        pin: Option<Hash>,
    ) -> Result<(Hash, Arc<WebGame>), Refusal> {
        let home = server.home.open()?;
        let history = home.history()?;
        let listing = match played {
            Played::Release(release) => server.releases.listing(&home, &history, *release, pin)?,
            Played::Slot(SharedSlot { owner, slot }) => {
                let hash =
                    LocalStore::new(server.home.clone(), owner.clone()).slot_hash(slot, pin)?;
                Arc::new(Listing::new(history.manifest(hash)?.unwrap_or_default()))
            }
        };
        let index = self
            .games
            .iter()
            .position(|(hash, _)| *hash == listing.hash);
        let game = match index.and_then(|index| self.games.remove(index)) {
            Some((_, game)) => game,
            None => {
                let files = listing.files.files(|_, hash| history.content(hash))?;
                let stored = Stored::read(files).map_err(StoreError::opening(&"the game"))?;
                let mut game = WebGame::of(&stored, listing.hash)?;
                // They are served from the history.
                game.tracks.clear();
                Arc::new(game)
            }
        };
        self.games.push_front((listing.hash, game.clone()));
        self.games.truncate(GAMES_KEPT);
        Ok((listing.hash, game))
    }
}
