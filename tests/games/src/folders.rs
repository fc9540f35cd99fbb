//! The fixtures and the samples, read from the repository.

use std::path::{Path, PathBuf};

use dungeon_content::{Files, GamePath, Stored};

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
