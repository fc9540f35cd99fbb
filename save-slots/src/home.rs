//! The home folder: its settings, and where releases and slots lie in it.

use std::path::{Path, PathBuf};

use dungeon_content::{GamePath, Name, parse_json, same_name};

use crate::error::During;
use crate::folder::{self, Lock, disk};
use crate::history::{History, Namespace};
use crate::{IfExists, Release, Sample, StoreError};

const SETTINGS_FILE: &str = "home.json";
const FIRST_SETTINGS: &str = "{\r\n\t\"Publishers\": [\r\n\t\t\"admin\",\r\n\t\t\"joy\"\r\n\t],\r\n\t\"Flavor\": \"local\"\r\n}\r\n";
const PUBLIC: &str = "public";
const PROJECT: &str = "Dungeon";

/// Where a home is. Nothing is read or created until it is used, so work on plain folders needs none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    root: PathBuf,
}

/// A home that exists, with its settings.
pub(crate) struct OpenHome {
    root: PathBuf,
    flavor: Name,
    pub(crate) publishers: Vec<String>,
    /// Whether a server also serves the gamepad folders of `public`.
    pub(crate) has_ge_paths: bool,
}

impl Home {
    /// The home at `root`, or in the platform's data folder.
    pub fn new(root: Option<PathBuf>) -> Self {
        let data_folder = || {
            Some(
                directories::ProjectDirs::from("", "", PROJECT)?
                    .data_dir()
                    .to_owned(),
            )
        };
        Self {
            root: root
                .or_else(data_folder)
                .unwrap_or_else(|| PathBuf::from(PROJECT)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Where a release's files are.
    #[doc(hidden)]
    pub fn release_path(&self, release: Release) -> PathBuf {
        release_folder(&self.root, release)
    }

    /// The name of whoever is logged in, made fit to be a user's.
    pub fn login_name() -> Name {
        let mut names = ["USER", "USERNAME", "LOGNAME"]
            .into_iter()
            .filter_map(|variable| std::env::var(variable).ok());
        let folder_name = || {
            Some(
                directories::BaseDirs::new()?
                    .home_dir()
                    .file_name()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        Name::nearest(
            &names
                .find(|name| !name.is_empty())
                .or_else(folder_name)
                .unwrap_or_else(|| "guest".to_owned()),
        )
    }

    /// The publishers, and everyone who has a folder of slots.
    pub fn users(&self) -> Result<Vec<Name>, StoreError> {
        let home = self.open()?;
        let mut users = disk::named_folders(&home.users_folder())?;
        for publisher in home
            .publishers
            .iter()
            .filter_map(|name| Name::new(name.trim()).ok())
        {
            if !users.iter().any(|user| same_name(user, &publisher)) {
                users.push(publisher);
            }
        }
        users.sort_by_cached_key(|user| dungeon_content::fold(user).into_owned());
        Ok(users)
    }

    /// Reads the settings. First use creates the home, with the starter game in both releases.
    pub(crate) fn open(&self) -> Result<OpenHome, StoreError> {
        let path = self.root.join(SETTINGS_FILE);
        let releases = Release::ALL.map(|release| release_folder(&self.root, release));
        if !path.exists() || !releases.iter().all(|release| folder::holds_game(release)) {
            disk::create_folders(&self.root)?;
            let _lock = Lock::on(&self.root)?;
            for release in releases.iter().filter(|release| folder::is_vacant(release)) {
                folder::write(release, &Sample::STARTER.files(), IfExists::Replace)?;
            }
            if !path.exists() {
                disk::replace_file(&path, FIRST_SETTINGS.as_bytes())?;
            }
        }
        let bytes = std::fs::read(&path).during("read", &path)?;
        self.read_settings(&bytes)
            .map_err(|cause| StoreError::BadFile {
                place: path.display().to_string(),
                cause,
            })
    }

    fn read_settings(&self, bytes: &[u8]) -> Result<OpenHome, String> {
        let parse = |bytes: &[u8]| {
            parse_json(&GamePath::new(SETTINGS_FILE), bytes).map_err(|problem| {
                format!("line {}: {}", problem.line.unwrap_or(1), problem.message)
            })
        };
        let settings = parse(bytes)?;
        let defaults = parse(FIRST_SETTINGS.as_bytes())?;
        let settings = settings.as_object().ok_or("the settings must be in { }")?;
        let setting = |key: &str| {
            settings
                .iter()
                .find(|(name, _)| same_name(name.trim(), key))
                .map_or(&defaults[key], |(_, value)| value)
                .clone()
        };
        let publishers: Vec<String> = serde_json::from_value(setting("Publishers"))
            .map_err(|_| "Publishers must be a list of names, like [\"admin\", \"joy\"]")?;
        let flavor = Name::new(setting("Flavor").as_str().unwrap_or_default())
            .map_err(|cause| format!("Flavor: {cause}"))?;
        let has_ge_paths = match setting("ge_paths") {
            serde_json::Value::Null => false,
            value => value.as_bool().ok_or("ge_paths must be true or false")?,
        };
        Ok(OpenHome {
            has_ge_paths,
            root: self.root.clone(),
            flavor,
            publishers,
        })
    }
}

fn release_folder(root: &Path, release: Release) -> PathBuf {
    root.join(PUBLIC)
        .join(release.name())
        .join(PROJECT)
        .join("assets")
}

impl OpenHome {
    pub(crate) fn public_folder(&self) -> PathBuf {
        self.root.join(PUBLIC)
    }

    pub(crate) fn release_folder(&self, release: Release) -> Result<PathBuf, StoreError> {
        disk::without_links(&self.public_folder(), release_folder(&self.root, release))
    }

    pub(crate) fn slot_namespace(&self, user: &Name) -> Namespace {
        Namespace::Slots {
            flavor: self.flavor.clone(),
            user: user.clone(),
        }
    }

    pub(crate) fn history(&self) -> Result<History, StoreError> {
        History::open(&self.root)
    }

    pub(crate) fn is_publisher(&self, user: &str) -> bool {
        self.publishers
            .iter()
            .any(|publisher| same_name(publisher.trim(), user))
    }

    /// The folder of a user's slots. Their `trash` lies beside it.
    pub(crate) fn saves_folder(&self, user: &Name) -> Result<PathBuf, StoreError> {
        let users = self.users_folder();
        disk::without_links(
            &users,
            disk::child(&users, user)?.join(PROJECT).join("saves"),
        )
    }

    fn users_folder(&self) -> PathBuf {
        let name = format!("{}-private", self.flavor);
        let known = disk::named_folders(&self.root).unwrap_or_default();
        let other_spelling = known
            .iter()
            .find(|known| same_name(known, &name))
            .filter(|_| !self.root.join(&name).exists());
        self.root
            .join(other_spelling.map_or(name.as_str(), Name::as_str))
            .join("users")
    }
}
