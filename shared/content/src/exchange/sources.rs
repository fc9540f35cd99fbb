//! Where an import's files come from, and which of them a folder or a world stands for.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::importer::Importer;
use super::tiled::World;
use super::{Fetch, ImportResult, Refusal};
use crate::limits;

/// How deep a folder that has nothing to import itself is searched for maps, and how many folders in all.
const MOST_DEPTH: usize = 4;
const MOST_FOLDERS: usize = 1000;

/// What an import asks of its host.
#[non_exhaustive]
pub struct Sources<'a> {
    pub fetch: Fetch<'a>,
    /// Gives what is in a folder, or `None` for a path that is no folder.
    pub list: &'a dyn Fn(&Path) -> Option<Vec<PathBuf>>,
    /// Hears how many files are read, and of how many.
    pub progress: &'a dyn Fn(usize, usize),
}

impl<'a> Sources<'a> {
    /// Sources that have no folders.
    pub fn new(fetch: Fetch<'a>) -> Self {
        Self {
            fetch,
            list: &|_| None,
            progress: &|_, _| {},
        }
    }

    /// What is in a folder apart from dot files, in order.
    pub(super) fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let mut entries = (self.list)(if folder.as_os_str().is_empty() {
            Path::new(".")
        } else {
            folder
        })?;
        entries.retain(|path| {
            path.file_name()
                .is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
        });
        entries.sort();
        Some(entries)
    }
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: Vec<Listed>,
    pub(super) worlds: Vec<World>,
}

pub(super) struct Listed {
    pub(super) path: PathBuf,
    /// Whether a folder or a world named it, so that the others can do without it.
    pub(super) is_one_of_many: bool,
}

pub(super) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

pub(super) fn is_picture(path: &Path) -> bool {
    matches!(&*extension(path), "png" | "aseprite" | "ase")
}

/// One spelling for the paths that lead to a file by different ways.
pub(super) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && tidy.file_name().is_some() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

/// A path as a file names it, which may have been written on Windows.
pub(super) fn beside(file: &Path, named: &str) -> PathBuf {
    file.parent()
        .unwrap_or(Path::new(""))
        .join(named.replace('\\', "/"))
}

fn is_map(sources: &Sources<'_>, path: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct Map {
        #[serde(rename = "layers")]
        _layers: serde::de::IgnoredAny,
        #[serde(rename = "tilewidth")]
        _tile_width: serde::de::IgnoredAny,
    }
    let is_json_map = |bytes: Vec<u8>| {
        crate::decode_text(&crate::GamePath::new(""), &bytes)
            .is_ok_and(|text| serde_json::from_str::<Map>(&text).is_ok())
    };
    match &*extension(path) {
        "tmx" | "tmj" | "world" | "ldtk" => true,
        "json" => (sources.fetch)(path).is_ok_and(is_json_map),
        _ => false,
    }
}

pub(super) fn holds_pictures(sources: &Sources<'_>, entries: &[PathBuf]) -> bool {
    entries.iter().any(|path| is_picture(path)) && !entries.iter().any(|path| is_map(sources, path))
}

/// The maps in a folder, or if it has none, those in its nearest subfolders that have any.
fn maps_in(sources: &Sources<'_>, mut entries: Vec<PathBuf>) -> Vec<PathBuf> {
    for _ in 0..MOST_DEPTH {
        let mut maps: Vec<_> = entries
            .iter()
            .filter(|path| is_map(sources, path))
            .cloned()
            .collect();
        if !maps.is_empty() {
            // Maps are often kept beside their exports.
            let originals: HashSet<_> = maps
                .iter()
                .filter(|path| extension(path) == "tmx")
                .map(|path| path.with_extension(""))
                .collect();
            maps.retain(|path| {
                !matches!(&*extension(path), "json" | "tmj")
                    || !originals.contains(&path.with_extension(""))
            });
            return maps;
        }
        entries = entries
            .iter()
            .filter_map(|path| sources.list(path))
            .take(MOST_FOLDERS)
            .flatten()
            .collect();
    }
    Vec::new()
}

pub(super) fn list(importer: &mut Importer<'_>, paths: &[PathBuf]) -> ImportResult<Listing> {
    let options = importer.options;
    let wants_pictures = options.cut.is_some()
        || options.color_key.is_some()
        || options.character.is_some()
        || options.autotile.is_some();
    let mut listing = Listing::default();
    for path in paths {
        let Some(mut entries) = importer.sources.list(path) else {
            listing.add(importer, path, false)?;
            continue;
        };
        if wants_pictures || holds_pictures(importer.sources, &entries) {
            entries.retain(|path| is_picture(path));
        } else {
            entries = maps_in(importer.sources, entries);
        }
        let cause = match entries.len() {
            0 if wants_pictures => "it holds no PNG or Aseprite file".to_owned(),
            0 => "it holds no PNG or Aseprite file, and no map".to_owned(),
            count if count > limits::IMAGES => format!(
                "it holds {count} files, and a game has {} images at most",
                limits::IMAGES
            ),
            _ => {
                entries
                    .iter()
                    .try_for_each(|path| listing.add(importer, path, true))?;
                continue;
            }
        };
        return Err(Refusal::from(cause).in_file(path));
    }
    let mut seen = HashSet::new();
    listing.files.retain(|file| seen.insert(tidy(&file.path)));
    Ok(listing)
}

impl Listing {
    fn add(
        &mut self,
        importer: &mut Importer<'_>,
        path: &Path,
        is_one_of_many: bool,
    ) -> ImportResult<()> {
        if extension(path) != "world" {
            self.files.push(Listed {
                path: path.to_owned(),
                is_one_of_many,
            });
            return Ok(());
        }
        match World::read(importer, path).map_err(|refusal| refusal.in_file(path)) {
            Ok(world) => {
                self.files.extend(world.files().map(|path| Listed {
                    path: path.to_owned(),
                    is_one_of_many: true,
                }));
                self.worlds.push(world);
            }
            Err(refusal) if is_one_of_many => {
                importer.warn(format!("{} is left out: {refusal}", path.display()))
            }
            Err(refusal) => return Err(refusal),
        }
        Ok(())
    }
}
