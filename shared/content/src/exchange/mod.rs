//! Other programs' files: importing Tiled, LDtk, PNG and Aseprite, and exporting to Tiled and PNG.
//!
//! Each reader hands what it finds to an `importer`, which works on a copy of the game, so a refusal changes nothing.
//! `map_builder` lays tiles out as layers, and `pictures` decodes and cuts images. `sources` finds the files, and `words`
//! reads their names.

mod aseprite;
mod autotile;
mod character;
mod cutting;
mod importer;
mod ldtk;
mod map_builder;
mod pictures;
mod png_writer;
mod shapes;
mod sheet;
mod sources;
mod tiled;
mod words;

use std::path::{Path, PathBuf};

pub use self::tiled::write::export_tiled;
pub use autotile::Autotile;
pub use character::{CharacterLayout, CharacterOptions, RowOrder};
pub use importer::{MarkKind, WallMark};
pub use pictures::{ColorKey, Cut};
pub use png_writer::encode_png;
pub use sheet::sheet_of;
pub use sources::Sources;

use crate::{Content, Edit, EditError, Name, Transaction};
use importer::Importer;

/// The properties that other programs' objects say by their own name, class, place and size.
const BUILT_INTO_OBJECTS: [&str; 8] = [
    "Unique Name",
    "Id",
    "Type",
    "Map",
    "X",
    "Y",
    "Width",
    "Height",
];

/// How many maps of a folder or a world may fail half way, before the whole import is refused.
const MOST_RESTARTS: usize = 16;

/// The files that have failed half way, and why.
type LeftOut = std::collections::HashMap<PathBuf, Refusal>;

/// Gives the bytes of a file that an import names, or why not.
pub type Fetch<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>, String>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The name to give the map, the image or the animation, in place of the file's.
    pub name: Option<Name>,
    /// How to cut a picture into tiles.
    pub cut: Option<Cut>,
    /// The backdrop of a picture, which is made clear.
    pub color_key: Option<ColorKey>,
    /// Reads a picture as a sheet of characters.
    pub character: Option<CharacterOptions>,
    /// Reads a picture as blocks that become terrains.
    pub autotile: Option<Autotile>,
    /// Brings only the tiles that the maps use.
    pub used_only: bool,
    /// Changes the maps that the game has from these files, where it would add them again.
    pub update: bool,
    /// The names of [`WallMark`]s that block, whatever they seem.
    pub blocking: Vec<String>,
    /// The names of those that do not.
    pub not_blocking: Vec<String>,
}

/// A game with something imported into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    pub content: Content,
    pub maps: Vec<Name>,
    /// Those of `maps` that the game had, and that were updated.
    pub updated: Vec<Name>,
    /// The game's maps that [`ImportOptions::update`] changes, or would.
    pub known_maps: Vec<Name>,
    pub images: Vec<Name>,
    pub actors: usize,
    pub palettes: Vec<Name>,
    pub terrains: Vec<Name>,
    pub pattern_sets: Vec<Name>,
    /// How many warps became Portals.
    pub portals: usize,
    /// What could mean a wall in these files.
    pub walls: Vec<WallMark>,
    /// The actors and Granters that were given a character's animations.
    pub characters: Vec<String>,
    /// How the last sheet of characters was read.
    pub character_layout: Option<CharacterLayout>,
    /// Pictures that were there already, in the game or earlier in the file.
    pub merged: usize,
    /// What could not come along as it was.
    pub warnings: Vec<String>,
    before: Content,
}

/// Why nothing was imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct ImportError {
    pub file: PathBuf,
    pub line: Option<usize>,
    pub cause: String,
}

/// A refusal on its way up. The innermost file that it passes through names it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
struct Refusal {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

type ImportResult<T> = Result<T, Refusal>;

impl Refusal {
    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self {
            file: None,
            line: Some(line).filter(|line| *line > 0),
            cause: cause.into(),
        }
    }

    fn in_file(self, path: &Path) -> Self {
        Self {
            file: self.file.or_else(|| Some(path.to_owned())),
            ..self
        }
    }
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self::at(0, cause)
    }
}

impl From<&str> for Refusal {
    fn from(cause: &str) -> Self {
        Self::at(0, cause)
    }
}

impl From<EditError> for Refusal {
    fn from(error: EditError) -> Self {
        error.to_string().into()
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        let message = error.to_string();
        let cause = if error.is_eof() {
            "the file is cut off"
        } else {
            message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause)
        };
        Self::at(error.line(), cause.chars().take(200).collect::<String>())
    }
}

impl Import {
    /// What names of files it takes end in, apart from `world`.
    pub const EXTENSIONS: [&str; 9] = [
        "tmx", "tmj", "tsx", "tsj", "json", "ldtk", "png", "aseprite", "ase",
    ];

    /// Reads `files`, and whatever they refer to, into a copy of `content`.
    pub fn read(
        content: &Content,
        files: &[PathBuf],
        options: &ImportOptions,
        fetch: Fetch<'_>,
    ) -> Result<Self, ImportError> {
        Self::read_from(content, files, options, &Sources::new(fetch))
    }

    /// Like [`Self::read`]. Where `sources` can list folders, a path may be one, and Tiled's project files are found.
    pub fn read_from(
        content: &Content,
        paths: &[PathBuf],
        options: &ImportOptions,
        sources: &Sources<'_>,
    ) -> Result<Self, ImportError> {
        let mut left_out = LeftOut::new();
        let read = loop {
            let mut importer = Importer::new(content, sources, options);
            let known = left_out.len();
            match read_all(&mut importer, paths, &mut left_out) {
                Ok(()) => break importer.finish(),
                // What was added of that map cannot be taken back, so all is read again without it.
                Err(_) if (known + 1..=MOST_RESTARTS).contains(&left_out.len()) => {}
                Err(refusal) => break Err(refusal),
            }
        };
        read.map_err(|refusal| ImportError {
            file: refusal
                .file
                .or_else(|| paths.first().cloned())
                .unwrap_or_default(),
            line: refusal.line,
            cause: refusal.cause.replace(char::is_control, " "),
        })
    }

    /// Whether [`Self::read_from`] takes a path for pictures, and so has a use for the options that only they have.
    pub fn is_of_pictures(path: &Path, sources: &Sources<'_>) -> bool {
        sources::is_picture(path)
            || sources
                .list(path)
                .is_some_and(|entries| sources::holds_pictures(sources, &entries))
    }

    /// Says what was imported, such as "1 map, 132 images and 4 actors".
    pub fn summary(&self) -> String {
        let counts = [
            (self.maps.len() - self.updated.len(), "map"),
            (self.updated.len(), "updated map"),
            (self.images.len(), "image"),
            (self.actors, "actor"),
            (self.palettes.len(), "palette"),
            (self.terrains.len(), "terrain"),
            (self.pattern_sets.len(), "pattern set"),
            (self.portals, "Portal"),
        ]
        .into_iter()
        .filter(|(count, _)| *count > 0);
        let mut parts: Vec<_> = counts
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
            .collect();
        let last = parts.pop().unwrap_or_else(|| "nothing new".to_owned());
        let listed = if parts.is_empty() {
            last
        } else {
            format!("{} and {last}", parts.join(", "))
        };
        match self.merged {
            0 => listed,
            1 => listed + " (1 duplicate merged)",
            count => format!("{listed} ({count} duplicates merged)"),
        }
    }

    /// Fails if the game is no longer the one that it was read into.
    pub fn apply(self, transaction: &mut Transaction<'_>) -> Result<(), EditError> {
        if *transaction.content() != self.before {
            return Err(
                "the game changed while the file was being read; import it again"
                    .to_owned()
                    .into(),
            );
        }
        transaction.apply(Edit::Everything(self.content))
    }
}

fn read_all(
    importer: &mut Importer<'_>,
    paths: &[PathBuf],
    left_out: &mut LeftOut,
) -> ImportResult<()> {
    let sources::Listing { files, worlds } = sources::list(importer, paths)?;
    let options = importer.options;
    let mut tiled = tiled::Batch::default();
    let (mut first_refusal, mut has_any) = (None, false);
    for (done, file) in files.iter().enumerate() {
        (importer.sources.progress)(done, files.len());
        importer.pixels_left = Some(pictures::FILE_PIXELS);
        let path = &file.path;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = match &options.name {
            Some(prefix) if files.len() > 1 => Name::nearest(&format!("{prefix} {stem}")),
            Some(name) => name.clone(),
            None => Name::nearest(&stem),
        };
        let can_be_spared = file.is_one_of_many && !sources::is_picture(path);
        let outcome = match left_out.get(path) {
            Some(refusal) => Ok(Err(refusal.clone())),
            None => read_file(importer, &mut tiled, path, &name),
        };
        match outcome {
            Ok(Ok(())) => has_any = true,
            Ok(Err(refusal)) if can_be_spared => {
                importer.warn(format!("{} is left out: {refusal}", path.display()));
                first_refusal.get_or_insert(refusal.in_file(path));
            }
            Ok(Err(refusal)) | Err(refusal) => {
                if can_be_spared {
                    left_out.insert(path.clone(), refusal.clone());
                }
                return Err(refusal.in_file(path));
            }
        }
    }
    if let Some(refusal) = first_refusal.filter(|_| !has_any) {
        return Err(refusal);
    }
    tiled.finish(importer, &worlds)
}

/// The inner refusal is of a file of which nothing has been added.
fn read_file(
    importer: &mut Importer<'_>,
    batch: &mut tiled::Batch,
    path: &Path,
    name: &Name,
) -> ImportResult<ImportResult<()>> {
    if read_other(importer, path, name)? {
        return Ok(Ok(()));
    }
    match tiled::load(importer, path) {
        Ok(loaded) => batch.import(importer, loaded, path, name).map(Ok),
        Err(refusal) => Ok(Err(refusal)),
    }
}

/// Reads a file that is not Tiled's, and says whether it was one.
fn read_other(importer: &mut Importer<'_>, path: &Path, name: &Name) -> ImportResult<bool> {
    let (options, extension) = (importer.options, sources::extension(path));
    if !Import::EXTENSIONS.contains(&&*extension) {
        let hint = match &*extension {
            "ldtkl" => "this is one level; import its .ldtk project",
            "tx" | "tj" => "this is a template; import a map that uses it",
            "tiled-project" => "this is a project; import its folder of maps, or a .world",
            _ => {
                "only Tiled (.tmx, .tmj, .tsx, .tsj, .world), LDtk (.ldtk), PNG and Aseprite files can be imported"
            }
        };
        return Err(importer.bytes(path).err().unwrap_or_else(|| hint.into()));
    }
    let is_picture = sources::is_picture(path);
    if options.cut.is_some() && !is_picture {
        importer.warn("A map has its own grid, so the one that was given is not used");
    }
    importer.color_key = options.color_key.filter(|_| is_picture);
    if !is_picture
        && (options.color_key.is_some()
            || options.character.is_some()
            || options.autotile.is_some())
    {
        return Err("only a picture can be read as characters or autotiles, or have its backdrop made clear".into());
    } else if let Some(character) = &options.character {
        character::import(importer, path, name, character)?;
    } else if let Some(kind) = options.autotile {
        autotile::import(
            importer,
            path,
            name,
            kind,
            options.cut.map(|cut| cut.grid.width),
        )?;
    } else {
        match (&*extension, options.cut) {
            (_, Some(cut)) if is_picture => pictures::import_sheet(importer, path, name, cut)?,
            ("png", _) => pictures::import_image(importer, path, name)?,
            ("aseprite" | "ase", _) => aseprite::import(importer, path, name)?,
            ("ldtk", _) => ldtk::import(importer, path, options.name.as_ref())?,
            _ => return Ok(false),
        }
    }
    Ok(true)
}
