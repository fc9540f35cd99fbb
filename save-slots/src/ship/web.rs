//! A game as a static site. Every file but the page and the notices is named by its hash, and the page names them all,
//! so whoever has a page gets one whole game.

use base64::Engine;
use bytes::Bytes;
use dungeon_content::Stored;

use super::players::PrebuiltPlayer;
use super::{NOTICES, ShipError, ShippedFile, icon};
use crate::{Hash, Manifest};

pub(crate) const PAGE: &str = "index.html";
/// A tag in the page, which tells it from any other.
pub(super) const PAGE_MARK: &str = r#"<meta name="generator" content="Dungeon">"#;
pub(crate) const SOUND_PREFIX: &str = "sound-";
pub(crate) const PACK_PREFIX: &str = "game-";
const PLAYER_PREFIX: &str = "player-";
/// What exported pages keep saves under, before the game's Id.
pub(crate) const STORAGE_PREFIX: &str = "dungeon";

/// itch.io takes 1,000 files. Further tracks stay in the pack.
const MOST_SEPARATE_TRACKS: usize = 990;

pub(crate) struct WebPlayer {
    pub(crate) module: ShippedFile,
    pub(crate) script: ShippedFile,
    pub(crate) notices: ShippedFile,
}

pub(crate) struct WebGame {
    title: String,
    icon: Vec<u8>,
    pub(crate) pack: Bytes,
    /// The tracks that are outside the pack, and are fetched when they are wanted.
    pub(crate) tracks: Vec<ShippedFile>,
}

fn hashed(prefix: &str, bytes: impl Into<Bytes>, extension: &str) -> ShippedFile {
    let bytes = bytes.into();
    ShippedFile::new(
        format!("{prefix}{}.{extension}", Hash::of(&bytes).short()),
        bytes,
    )
}

/// Whether an export would give a file this name, and so a cache may keep it for ever.
pub(crate) fn is_hashed(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
    let mut hashes = [SOUND_PREFIX, PACK_PREFIX, PLAYER_PREFIX]
        .into_iter()
        .filter_map(|prefix| stem.strip_prefix(prefix));
    hashes.any(|hash| hash.len() >= 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

/// The media type of a file, by the name that Dungeon gave it.
pub(crate) fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("txt") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    }
}

impl WebPlayer {
    pub(crate) fn read(player: &PrebuiltPlayer) -> Result<Self, ShipError> {
        Ok(Self {
            module: hashed(PLAYER_PREFIX, player.read("player.wasm")?, "wasm"),
            script: hashed(PLAYER_PREFIX, player.read("player.js")?, "js"),
            notices: ShippedFile::new(NOTICES, player.notices()?),
        })
    }
}

impl WebGame {
    pub(crate) fn of(game: &Stored, version: Hash) -> Result<Self, ShipError> {
        let mut pack = super::pack_of(game, version);
        let mut tracks = Vec::<ShippedFile>::new();
        for path in pack.long_tracks().into_iter().take(MOST_SEPARATE_TRACKS) {
            let bytes = pack.files[&path].load()?;
            let extension = path
                .as_str()
                .rsplit('.')
                .next()
                .unwrap_or_default()
                .to_lowercase();
            // The whole hash, by which a server finds it in its history.
            let address = format!("{SOUND_PREFIX}{}.{extension}", Hash::of(&bytes));
            if tracks.iter().all(|track| track.path != address) {
                tracks.push(ShippedFile::new(&address, bytes));
            }
            pack.set_apart(path, address);
        }
        Ok(Self {
            title: game.content().title(),
            icon: icon::png(game.content(), 64)?,
            pack: pack.to_bytes()?.into(),
            tracks,
        })
    }

    /// `reports` says where the page sends them: `link`, a release such as `public:alpha`, `file`, or for an export
    /// nothing, which also gives a file and shows no button.
    pub(crate) fn page(
        &self,
        player: &WebPlayer,
        pack_name: &str,
        storage_prefix: &str,
        reports: &str,
    ) -> String {
        let icon = base64::engine::general_purpose::STANDARD.encode(&self.icon);
        let value = |key: &str| match key {
            "title" => self.title.clone(),
            "icon" => format!("data:image/png;base64,{icon}"),
            "module" => player.module.path.clone(),
            "script" => player.script.path.clone(),
            "pack" => pack_name.to_owned(),
            "storage-prefix" => storage_prefix.to_owned(),
            "reports" => reports.to_owned(),
            "bytes" => (player.module.bytes.len() + self.pack.len()).to_string(),
            _ => String::new(),
        };
        // In one pass, so that nothing in a title is taken for a place to fill.
        let mut page = String::new();
        for part in include_str!("page.html").split("{{") {
            let (key, rest) = part.split_once("}}").unwrap_or(("", part));
            html_escape::encode_quoted_attribute_to_string(value(key), &mut page);
            page.push_str(rest);
        }
        page
    }
}

pub(super) fn site(game: &Stored, player: &PrebuiltPlayer) -> Result<Vec<ShippedFile>, ShipError> {
    let player = WebPlayer::read(player)?;
    let game = WebGame::of(game, Manifest::of(game.files()).hash())?;
    let pack = hashed(PACK_PREFIX, game.pack.clone(), "pack");
    let page = ShippedFile::new(PAGE, game.page(&player, &pack.path, STORAGE_PREFIX, ""));
    Ok([
        game.tracks,
        vec![player.module, player.script, player.notices, pack, page],
    ]
    .concat())
}

pub(super) fn beyond_itch_limits(files: &[ShippedFile]) -> Option<String> {
    let sizes = || files.iter().map(|file| file.bytes.len());
    (sizes().sum::<usize>() > 500_000_000 || sizes().any(|size| size > 200_000_000))
        .then(|| "This is too large for itch.io, which takes 200 MB in a file and 500 MB in all. Ogg files are far smaller than WAV files.".to_owned())
}
