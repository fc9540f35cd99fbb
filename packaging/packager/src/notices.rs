//! The licence notices of the crates and fonts in a player.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

const RULE: &str =
    "--------------------------------------------------------------------------------";

fn cargo(arguments: &[&str]) -> Result<String> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let output = cargo.args(arguments).arg("--locked").output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Finds the licence files at the top of a crate, those in a folder named for them, and the notes that come with its
/// fonts.
fn licence_files(folder: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| {
        std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    };
    let mut files = Vec::new();
    for path in entries(folder) {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_licence = ["licen", "copying", "copyright", "notice", "unlicense"]
            .iter()
            .any(|start| name.starts_with(start));
        match (path.is_dir(), is_licence) {
            (false, true) => files.push(path),
            (true, true) => files.extend(entries(&path)),
            (true, false) if name == "fonts" => {
                files.extend(
                    entries(&path)
                        .filter(|file| file.extension().is_some_and(|kind| kind == "txt")),
                );
            }
            _ => {}
        }
    }
    files.sort();
    files
}

pub(crate) fn of(package: &str, target: &str) -> Result<String> {
    let tree = cargo(&[
        "tree",
        "-p",
        package,
        "--target",
        target,
        "-e",
        "normal,no-proc-macro",
        "--prefix",
        "none",
    ])?;
    let inside: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| {
            let (name, rest) = line.split_once(" v")?;
            Some((name, rest.split(' ').next()?))
        })
        .collect();
    let metadata: Json = serde_json::from_str(&cargo(&[
        "metadata",
        "--format-version",
        "1",
        "--filter-platform",
        target,
    ])?)?;

    let mut notices = "This game's player holds the Rust standard library (MIT OR Apache-2.0; The Rust Project Developers;\n\
        https://github.com/rust-lang/rust), and these libraries and fonts, unchanged. The source of each is at its address.\n\
        Their licences follow the list. A library that comes with no text of its own uses the standard one of its licence.\n\n".to_owned();
    // Many crates share one text.
    let mut users_by_text = BTreeMap::<String, BTreeSet<&str>>::new();
    for package in metadata["packages"]
        .as_array()
        .context("cargo listed no packages")?
    {
        let text = |key: &str| package[key].as_str().unwrap_or_default();
        // Dungeon's own crates have no source but this checkout.
        if package["source"].is_null() || !inside.contains(&(text("name"), text("version"))) {
            continue;
        }
        let mut facts = vec![text("license")];
        facts.extend(
            package["authors"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Json::as_str),
        );
        facts.push(text("repository"));
        facts.retain(|fact| !fact.is_empty());
        writeln!(
            notices,
            "{} {}: {}",
            text("name"),
            text("version"),
            facts.join("; ")
        )?;
        for file in licence_files(&Path::new(text("manifest_path")).with_file_name("")) {
            let bytes = std::fs::read(&file).with_context(|| file.display().to_string())?;
            let licence = String::from_utf8_lossy(&bytes)
                .replace('\r', "")
                .trim()
                .to_owned();
            users_by_text
                .entry(licence)
                .or_default()
                .insert(text("name"));
        }
    }
    for (licence, users) in users_by_text {
        writeln!(
            notices,
            "\n{RULE}\n{}\n{RULE}\n\n{licence}",
            Vec::from_iter(users).join(", ")
        )?;
    }
    Ok(notices)
}
