//! Asset conversions: a CSV as JSON, and a table of colours as a picture. The server and `dungeon ink` share them.

mod picture;
mod query;

use std::collections::BTreeMap;

use bytes::Bytes;
use dungeon_content::{
    Animation, Files, GamePath, Image, Stored, csv_to_json, parse_json, read_image, same_name,
};
use serde_json::Value as Json;

pub(crate) use query::Query;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InkError {
    #[error("there is no asset {0}")]
    Missing(String),
    /// The request makes no sense, or not for this file.
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Store(#[from] crate::StoreError),
}

/// The files of a game, and a way to load one.
pub(crate) struct Assets<'a, T> {
    pub(crate) files: &'a BTreeMap<GamePath, T>,
    pub(crate) load: &'a dyn Fn(&T) -> Result<Bytes, InkError>,
}

/// A file as it is sent in answer to a request.
pub(crate) struct Asset {
    pub(crate) media_type: &'static str,
    pub(crate) bytes: Bytes,
}

/// Answers a request such as `tiles/water.csv?png&w=8&h=8`, as a server would.
pub fn ink(files: &Files, request: &str) -> Result<Bytes, InkError> {
    let (path, query) = request.split_once('?').unwrap_or((request, ""));
    let mut path = decode_path(path)?;
    if let Some(inner) = path
        .as_str()
        .strip_prefix("assets/")
        .filter(|_| path.find_in(files).is_none())
    {
        path = GamePath::new(inner);
    }
    let load = |data: &dungeon_content::FileData| {
        data.bytes()
            .cloned()
            .map_err(|reason| InkError::Unfit(format!("{path}: {reason}")))
    };
    Ok(Assets { files, load: &load }
        .convert(&path, &query.parse()?)?
        .bytes)
}

pub(crate) fn decode_path(text: &str) -> Result<GamePath, InkError> {
    let path = percent_encoding::percent_decode_str(text)
        .decode_utf8()
        .map(|path| GamePath::new(&path));
    path.ok()
        .filter(GamePath::is_portable)
        .ok_or_else(|| InkError::Missing(text.to_owned()))
}

fn extension(path: &GamePath) -> String {
    path.as_str()
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase())
        .unwrap_or_default()
}

fn unfit(problem: impl ToString) -> InkError {
    InkError::Unfit(problem.to_string())
}

impl<T> Assets<'_, T> {
    /// Reads an asset, and converts it as `query` asks.
    pub(crate) fn convert(&self, path: &GamePath, query: &Query) -> Result<Asset, InkError> {
        let extension = extension(path);
        if query.is_picture && extension != "png" {
            let image = match extension.as_str() {
                "csv" => self.csv_frame(path, query.frame)?,
                "json" => json_frame(path, &self.bytes(path)?, query.frame.unwrap_or(0))?,
                _ => {
                    return Err(unfit(format!(
                        "{path} cannot be made a picture; only a .csv or a .json of colours can"
                    )));
                }
            };
            return Ok(Asset {
                media_type: "image/png",
                bytes: picture::png(&image, query)?.into(),
            });
        }
        let bytes = self.bytes(path)?;
        // Nothing is ever served as a page or a script: the files are users'.
        let media_type = match extension.as_str() {
            "csv" if !query.is_raw => {
                let rows = csv_to_json(path, &bytes)
                    .map_err(|problem| unfit(format!("{problem}; ask for it with ?raw")))?;
                return Ok(Asset {
                    media_type: "application/json",
                    bytes: rows.into(),
                });
            }
            "csv" => "text/csv",
            "json" => "application/json",
            "play" | "txt" | "md" => "text/plain",
            "mp3" => "audio/mpeg",
            "ogg" => "audio/ogg",
            "wav" => "audio/wav",
            "png" => "image/png",
            _ => "application/octet-stream",
        };
        Ok(Asset { media_type, bytes })
    }

    fn bytes(&self, path: &GamePath) -> Result<Bytes, InkError> {
        let file = self
            .files
            .get(path)
            .or_else(|| path.find_in(self.files).map(|(_, file)| file));
        (self.load)(file.ok_or_else(|| InkError::Missing(path.to_string()))?)
    }

    fn csv_frame(&self, path: &GamePath, frame: Option<usize>) -> Result<Image, InkError> {
        let is_file = path.find_in(self.files).is_some();
        let path = match frame.or((!is_file).then_some(0)) {
            None => path.clone(),
            Some(frame) => {
                let frames = self.animation(path);
                if frames.is_empty() {
                    return Err(InkError::Missing(path.to_string()));
                }
                pick(path, &frames, frame)?.clone()
            }
        };
        read_image(&path, &self.bytes(&path)?)
            .map(|(image, _)| image)
            .map_err(unfit)
    }

    /// The first of: the `Frames` of the tile of this name; the numbered images that it is one of, or is the name
    /// of; the `Frames` of a tile that shows it; itself.
    fn animation(&self, path: &GamePath) -> Vec<GamePath> {
        let split = |path: &GamePath| {
            let (folder, file) = path
                .as_str()
                .rsplit_once('/')
                .unwrap_or(("", path.as_str()));
            (extension(path) == "csv").then(|| {
                (
                    folder.to_owned(),
                    file[..file.len() - ".csv".len()].to_owned(),
                )
            })
        };
        let (folder, stem) = split(path).unwrap_or_default();
        let own = path.find_in(self.files).map(|(path, _)| path.clone());
        let group = Animation::split_frame_name(&stem)
            .map(|(group, _)| group)
            .or(own.is_none().then_some(&stem));
        let number = |other: &GamePath| {
            let (other_folder, other_stem) = split(other)?;
            let (other_group, number) = Animation::split_frame_name(&other_stem)?;
            (same_name(&other_folder, &folder) && same_name(other_group, group?))
                .then(|| (number, other.clone()))
        };
        let mut numbered: Vec<_> = self.files.keys().filter_map(number).collect();
        numbered.sort_unstable();
        let is_member = own.is_some() || Animation::split_frame_name(&stem).is_none();
        let numbered: Vec<_> = numbered
            .into_iter()
            .map(|(_, path)| path)
            .filter(|_| is_member)
            .collect();

        let tiles = if same_name(&folder, "tiles") {
            self.tile_animations()
        } else {
            Vec::new()
        };
        let paths = |(_, frames): &(String, Animation)| {
            frames
                .frames()
                .iter()
                .map(|frame| GamePath::new(&format!("tiles/{frame}.csv")))
                .collect()
        };
        let shows_it = |(_, frames): &&(String, Animation)| {
            frames.frames().iter().any(|frame| same_name(frame, &stem))
        };
        let named = tiles
            .iter()
            .find(|(name, _)| same_name(name, &stem))
            .map(paths);
        named
            .or((!numbered.is_empty()).then_some(numbered))
            .or_else(|| tiles.iter().find(shows_it).map(paths))
            .unwrap_or_else(|| own.into_iter().collect())
    }

    fn tile_animations(&self) -> Vec<(String, Animation)> {
        let path = GamePath::new("tiles.json");
        let mut files = Files::from([(GamePath::new("game.json"), b"{}".as_slice().into())]);
        if let Ok(bytes) = self.bytes(&path) {
            files.insert(path, dungeon_content::FileData::Bytes(bytes));
        }
        let game = Stored::read(files).ok();
        let tiles = game
            .iter()
            .flat_map(|game| game.content().tile_entries().iter());
        let animations = tiles.map(|(name, own)| {
            (
                name.to_string(),
                own.get(&dungeon_content::property::tile::FRAMES),
            )
        });
        animations
            .filter(|(_, frames)| !frames.is_empty())
            .collect()
    }
}

fn pick<'a, T>(path: &GamePath, frames: &'a [T], frame: usize) -> Result<&'a T, InkError> {
    let last = frames.len().saturating_sub(1);
    frames.get(frame).ok_or_else(|| {
        unfit(format!(
            "{path} has no frame {frame}; its frames are 0 to {last}"
        ))
    })
}

/// Reads an image from rows of colours, or from a list of frames that are such rows.
fn json_frame(path: &GamePath, bytes: &[u8], frame: usize) -> Result<Image, InkError> {
    let json = parse_json(path, bytes).map_err(unfit)?;
    let frames = match &json {
        Json::Array(frames) if json[0][0].is_array() => frames.as_slice(),
        _ => std::slice::from_ref(&json),
    };
    let rows: Vec<Vec<String>> = serde_json::from_value(pick(path, frames, frame)?.clone())
        .map_err(|_| {
            unfit(format!(
                "{path} is not rows of colours, like [[\"#FF0000\", \".\"]]"
            ))
        })?;
    picture::from_rows(&rows).map_err(|cause| unfit(format!("{path}: {cause}")))
}
