//! Which of the editor's folders may use which, checked against the source.

use std::path::{Path, PathBuf};

/// A folder may use only those in the rows below its own, so there is no circle.
const ROWS: &[&[&str]] = &[
    &["cli"],
    &["app"],
    // The features. One asks another for something by a command or a message.
    &[
        "abilities",
        "actors",
        "editing",
        "exchange",
        "languages",
        "look",
        "maps",
        "patterns",
        "playtest",
        "problems",
        "publishing",
        "rules",
        "settings",
        "slots",
        "sounds",
        "tiles",
    ],
    &["changes", "sheet", "solver"],
    &["pickers"],
    &["canvas"],
    &["workbench"],
    &["widgets"],
    &["files", "theme"],
];

fn row_of(folder: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&folder))
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    let entries = std::fs::read_dir(path).unwrap();
    entries
        .flat_map(|entry| files_in(&entry.unwrap().path()))
        .collect()
}

fn first_word(text: &str) -> &str {
    let mut words = text
        .trim_start()
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.next().unwrap_or_default()
}

/// Gives the first name of the path at the start of `text`, or of each path in the `{...}` group there.
fn first_names(text: &str) -> Vec<&str> {
    let Some(group) = text.strip_prefix('{') else {
        return vec![first_word(text)];
    };
    let mut names = vec![first_word(group)];
    let mut depth = 0;
    for (index, letter) in group.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => names.push(first_word(&group[index + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Gives what `source` names at the crate's root, which is `depth` modules above it.
fn root_names(source: &str, depth: usize) -> Vec<&str> {
    let mut names = Vec::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        for (index, _) in source.match_indices(&root) {
            names.extend(first_names(&source[index + root.len()..]));
        }
    }
    names
}

#[test]
fn a_folder_uses_only_the_rows_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in files_in(&root) {
        let module = file.strip_prefix(&root).unwrap().with_extension("");
        let parts: Vec<_> = module.iter().map(|part| part.to_str().unwrap()).collect();
        let folder = parts[0];
        let is_rust = file.extension().is_some_and(|extension| extension == "rs");
        if !is_rust || ["lib", "main", "structure"].contains(&folder) {
            continue;
        }
        let Some(row) = row_of(folder) else {
            faults.push(format!("{folder} is in no row"));
            continue;
        };
        let source = std::fs::read_to_string(&file).unwrap();
        let depth = parts.iter().filter(|part| **part != "mod").count();
        for used in root_names(&source, depth) {
            if used != folder && row_of(used).is_none_or(|other| other <= row) {
                faults.push(format!("{} uses {used}", module.display()));
            }
        }
        // Any feature could call such a method with no import to show for it.
        let extends = ["\nimpl Session", "\nimpl Workbench"]
            .iter()
            .any(|head| source.contains(head));
        if extends && folder != "workbench" {
            faults.push(format!(
                "{} adds methods to a shared type",
                module.display()
            ));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn groups_and_inline_paths_are_found() {
    let source = "use crate::{maps::{a, b},\n tiles,\n};\nfn f() { crate::slots::g(super::super::app::H, super::i) }";
    assert_eq!(root_names(source, 2), ["maps", "tiles", "slots", "app"]);
}
