//! Opening a game: every file is parsed and normalised here, once.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{
    Fault, Files, GamePath, Notes, abilities, image, layer, layout, legacy, map, parallel, records,
};
use crate::property::game;
use crate::{Content, Kept, Name, Problem, Subject, Surface, limits};

/// A game as it is in its files: the content, with the bytes that it was read from or written to.
#[derive(Clone, Debug)]
pub struct Stored {
    pub(super) content: Content,
    pub(super) files: Files,
    /// What reading noticed. Each holds until its file is written again.
    pub(super) warnings: Vec<Problem>,
    /// The files that hold something that writing them would drop, and what that is.
    pub(super) unwritable: BTreeMap<GamePath, &'static str>,
}

/// The only reasons for which a folder does not open. Anything else that is wrong with it is a [`Problem`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    #[error("there is no game.json, so this is not a game folder")]
    NotAGame,
    #[error("game.json has Format {0}, and this version of Dungeon reads up to {newest}; update Dungeon to open it", newest = limits::FORMAT)]
    NewerFormat(String),
}

impl Stored {
    pub fn read(files: Files) -> Result<Self, OpenError> {
        Self::parse(files.clone(), files)
    }

    /// The content and its [problems](Self::problems), for a game that will not be saved. The bytes of each image and
    /// layer are freed as it is read.
    #[doc(hidden)]
    pub fn read_and_check(all: Files) -> Result<(Content, Vec<Problem>), OpenError> {
        let mut needed = all.clone();
        for (path, data) in &mut needed {
            // No problem is found in these again, unless it is one of their letters.
            let is_grid = path.folded().ends_with(".csv") && path.as_str().contains('/');
            if is_grid && data.bytes().is_ok_and(|bytes| bytes.is_ascii()) {
                *data = Vec::new().into();
            }
        }
        let game = Self::parse(all, needed)?;
        let problems = game.problems(&game.content);
        Ok((game.content, problems))
    }

    /// `files` are what it keeps of `all`.
    fn parse(all: Files, files: Files) -> Result<Self, OpenError> {
        Self::check_format(&files)?;
        let mut reader = Reader {
            unclaimed: all,
            is_legacy: legacy::is_legacy(&files),
            kept: BTreeMap::new(),
            notes: Notes::default(),
            unwritable: BTreeMap::new(),
        };
        let mut content = Content::default();
        reader.read_into(
            &mut content.settings,
            &layout::settings(),
            records::read_settings,
        );
        reader.notes.format = content.format();
        reader.read_into(
            &mut content.conditions,
            &layout::conditions(),
            records::read_conditions,
        );
        // The groups that the file leaves out are of the game's format too.
        for record in Arc::make_mut(&mut content.conditions).records_mut() {
            record.take_format(reader.notes.format);
        }
        reader.read_into(&mut content.tiles, &layout::tiles(), records::read_tiles);
        reader.read_images(&files, &mut content);
        reader.read_maps(&files, &mut content);
        reader.read_into(
            &mut content.actors,
            &legacy::actors_path(&files),
            records::read_actors,
        );
        reader.read_into(
            &mut content.abilities,
            &layout::abilities(),
            |bytes, notes| Ok(abilities::read(bytes, notes)?.table),
        );
        if layout::settings().find_in(&files).is_none() {
            content.settings = Arc::new(legacy::implied_settings(&content));
        }

        let Reader {
            unclaimed,
            mut kept,
            notes,
            unwritable,
            ..
        } = reader;
        for (path, data) in unclaimed {
            let problem = data
                .fault()
                .map(|reason| Problem::error(Subject::File(path.clone()), reason));
            kept.insert(path, Kept { data, problem });
        }
        content.kept = Arc::new(kept);
        Ok(Self {
            content,
            files,
            warnings: notes.warnings,
            unwritable,
        })
    }

    /// A folder is a game if it has any of these. Only one from before format 1 lacks the first.
    pub const MARKER_FILES: [&str; 3] = ["game.json", "actor.json", legacy::OLD_ACTORS];

    /// Whether `files` are a game that this release may open and write over.
    pub fn check_format(files: &Files) -> Result<(), OpenError> {
        let Some((path, data)) = layout::settings().find_in(files) else {
            return legacy::actors_path(files)
                .find_in(files)
                .map(drop)
                .ok_or(OpenError::NotAGame);
        };
        let Ok(bytes) = data.bytes() else {
            return Ok(());
        };
        let format = match super::parse_json(path, bytes) {
            Ok(mut json) => json
                .as_object_mut()
                .and_then(|object| super::json::take_key(object, game::FORMAT.name))
                .map(|format| format.to_string()),
            // A newer game may well be one that this release cannot parse.
            Err(_) => super::decode_text(path, bytes).ok().and_then(|text| {
                Some(
                    text.to_lowercase()
                        .split_once("format\"")?
                        .1
                        .split([',', '}', '\n'])
                        .next()?
                        .to_owned(),
                )
            }),
        };
        match format
            .as_deref()
            .map(|format| format.trim_matches([':', '"', ' ', '\t', '\r']))
        {
            Some(format)
                if format
                    .parse::<f64>()
                    .is_ok_and(|number| number > f64::from(limits::FORMAT)) =>
            {
                Err(OpenError::NewerFormat(format.to_owned()))
            }
            _ => Ok(()),
        }
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    pub fn files(&self) -> &Files {
        &self.files
    }
}

struct Reader {
    /// The files that no part of the game has been read from yet.
    unclaimed: Files,
    is_legacy: bool,
    kept: BTreeMap<GamePath, Kept>,
    notes: Notes,
    unwritable: BTreeMap<GamePath, &'static str>,
}

impl Reader {
    /// Parses the file at `path`, if there is one. One that cannot be read is kept, with its problem.
    fn read<T>(
        &mut self,
        path: &GamePath,
        parse: impl FnOnce(&[u8], &mut Notes) -> Result<T, Fault>,
    ) -> Option<T> {
        let spellings: Vec<_> = path
            .spellings_in(&self.unclaimed)
            .map(|(path, _)| path.clone())
            .collect();
        let path = spellings.first()?;
        let mut notes = Notes {
            format: self.notes.format,
            ..Notes::default()
        };
        let result = match (self.unclaimed[path].bytes(), spellings.get(1)) {
            (_, Some(twin)) => Err(Fault::new(format!(
                "{path} and {twin} are the same name; remove or rename one"
            ))),
            (Err(reason), _) => Err(Fault {
                line: None,
                cause: reason.to_owned(),
            }),
            (Ok(bytes), _) => {
                let modern = if self.is_legacy {
                    legacy::modernised(path, bytes)
                } else {
                    None
                };
                parse(
                    modern.as_ref().map_or(bytes, |(bytes, _)| bytes),
                    &mut notes,
                )
            }
        };
        let mut claimed = spellings
            .iter()
            .filter_map(|path| self.unclaimed.remove_entry(path));
        match result {
            Ok(value) => {
                claimed.next();
                self.notes.warnings.append(&mut notes.warnings);
                if let Some(what) = notes.unwritable {
                    self.unwritable.insert(path.clone(), what);
                }
                Some(value)
            }
            Err(Fault { line, cause }) => {
                for (path, data) in claimed {
                    let problem = Some(
                        Fault {
                            line,
                            cause: cause.clone(),
                        }
                        .into_problem(&path),
                    );
                    self.kept.insert(path, Kept { data, problem });
                }
                None
            }
        }
    }

    fn read_into<T>(
        &mut self,
        part: &mut Arc<T>,
        path: &GamePath,
        parse: impl FnOnce(&[u8], &mut Notes) -> Result<T, Fault>,
    ) {
        if let Some(value) = self.read(path, parse) {
            *part = Arc::new(value);
        }
    }

    fn read_images(&mut self, files: &Files, content: &mut Content) {
        let images = Arc::make_mut(&mut content.images);
        let mut pixels = 0;
        for (path, stem) in files
            .keys()
            .filter_map(|path| Some((path, layout::image_name(path)?)))
        {
            let image = self.read(path, |bytes, notes| {
                let name = file_name(stem)?;
                if images.len() >= limits::IMAGES {
                    return Err(Fault::new(format!(
                        "a game has {} images at most",
                        limits::IMAGES
                    )));
                }
                let image = image::read(path, bytes, notes)?;
                if pixels + image.size().count() > limits::GAME_PIXELS {
                    return Err(Fault::new(format!(
                        "with this image the game has more than {} pixels",
                        limits::GAME_PIXELS
                    )));
                }
                Ok((name, image))
            });
            if let Some((name, image)) = image {
                pixels += image.size().count();
                images.swap(name, Some(Arc::new(image)));
            }
        }
        content.pixels = pixels;
    }

    fn read_maps(&mut self, files: &Files, content: &mut Content) {
        let mut cells_left = limits::GAME_CELLS;
        for (path, folder) in files
            .keys()
            .filter_map(|path| Some((path, layout::map_name(path)?)))
        {
            let read = self.read(path, |bytes, notes| {
                let name = file_name(folder)?;
                map::read(&name, bytes, cells_left, notes).map(|map| (name, map))
            });
            let Some((name, mut map)) = read else {
                continue;
            };
            cells_left -= map.cell_count();
            let standard = parallel::map(&map.layers, map.cell_count(), |own| {
                let (_, data) = layout::layer(&name, &own.name).find_in(&self.unclaimed)?;
                layer::standard_cells(data.bytes().ok()?, &map)
            });
            for (index, standard) in standard.into_iter().enumerate() {
                let path = layout::layer(&name, &map.layers[index].name);
                if path.find_in(files).is_none() {
                    let message = format!("{path} is missing, so the layer is read as empty");
                    self.notes.warnings.push(Problem::warning(
                        Subject::Layer(name.clone(), index),
                        message,
                    ));
                } else if let Some(cells) = self.read(&path, |bytes, notes| {
                    standard.map_or_else(|| layer::read_cells(&path, bytes, &map, notes), Ok)
                }) {
                    map.layers[index].cells = Arc::new(cells);
                }
            }
            Arc::make_mut(&mut content.maps).swap(name, Some(Arc::new(map)));
        }
    }
}

fn file_name(text: &str) -> Result<Name, Fault> {
    Name::new(text).map_err(|cause| Fault::new(format!("rename this file or its folder: {cause}")))
}
