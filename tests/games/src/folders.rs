//! The fixtures and the samples, read from the repository.

use std::path::{Path, PathBuf};

use dungeon_content::assets::Asset;
use dungeon_content::{Files, GamePath, Stored};
use serde_json::Value as Json;

fn repository() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).unwrap()
}

/// The path of a file or a folder in `tests/fixtures`.
pub fn fixture(path: &str) -> PathBuf {
    repository().join("tests").join("fixtures").join(path)
}

/// The names of the games in `assets`, in alphabetical order.
pub fn sample_names() -> Vec<String> {
    let mut names = Vec::new();
    for entry in std::fs::read_dir(repository().join("assets")).unwrap() {
        let entry = entry.unwrap();
        if entry.path().is_dir() {
            names.push(entry.file_name().into_string().unwrap());
        }
    }
    names.sort();
    names
}

/// The game in `assets/<name>`.
pub fn sample_game(name: &str) -> Stored {
    Stored::read(read_folder(&repository().join("assets").join(name))).unwrap()
}

/// A sample as the first release had it: without its look, its display names and its pictures.
pub fn sample_in_format_1(name: &str) -> Stored {
    const LATER: [&str; 8] = [
        "Title Picture",
        "Icon",
        "Font",
        "Author",
        "Credits",
        "Look",
        "Display Name",
        "Battle Picture",
    ];
    fn strip(json: &mut Json) {
        match json {
            Json::Array(list) => {
                list.retain(|block| block.get("Picture").is_none());
                list.iter_mut().for_each(strip);
            }
            Json::Object(object) => {
                object.retain(|key, _| !LATER.contains(&key.as_str()));
                object.values_mut().for_each(strip);
                if let Some(format) = object.get_mut("Format") {
                    *format = 1.into();
                }
            }
            _ => {}
        }
    }
    let mut files = sample_game(name).files().clone();
    files.retain(|path, _| Asset::at(path).is_none());
    for (path, data) in &mut files {
        if ["game.json", "actor.json", "conditions.json", "map.json"]
            .iter()
            .any(|file| path.as_str().ends_with(file))
        {
            let mut json = serde_json::from_slice(data.bytes().unwrap()).unwrap();
            strip(&mut json);
            *data = format!("{json:#}").into_bytes().into();
        }
    }
    Stored::read(files).unwrap()
}

/// Reads every file below `folder`, apart from dot files. It takes no lock and finishes no save.
pub fn read_folder(folder: &Path) -> Files {
    let mut files = Files::new();
    let mut pending = vec![(String::new(), folder.to_owned())];
    while let Some((prefix, folder)) = pending.pop() {
        for entry in std::fs::read_dir(folder).unwrap() {
            let entry = entry.unwrap();
            let name = entry.file_name().into_string().unwrap();
            if name.starts_with('.') {
                continue;
            }
            if entry.path().is_dir() {
                pending.push((format!("{prefix}{name}/"), entry.path()));
            } else {
                let bytes = std::fs::read(entry.path()).unwrap();
                files.insert(GamePath::new(&format!("{prefix}{name}")), bytes.into());
            }
        }
    }
    files
}
