//! The commands and the links that the manual and `--help` show.

use std::path::{Path, PathBuf};

use dungeon_tests::*;

const PROGRAMS: [&str; 3] = ["dungeon", "dungeon-player", "dungeon-server"];

fn pages() -> Vec<(PathBuf, String)> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let manual = std::fs::read_dir(project.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = manual
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([project.join("README.md")]);
    pages
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

fn run(program: &str, words: &[&str]) -> Outcome {
    Outcome::of(assert_cmd::Command::new(binary(program)).args(words))
}

#[test]
fn every_command_and_flag_in_the_manual_exists() {
    let mut count = 0;
    for (page, text) in pages() {
        let shown = text
            .split("```")
            .enumerate()
            .flat_map(|(index, part)| -> Vec<_> {
                if index % 2 == 1 {
                    part.lines().collect()
                } else {
                    part.split('`').skip(1).step_by(2).collect()
                }
            });
        for line in shown.map(|line| line.split(" #").next().unwrap().trim()) {
            let mut words = line
                .split([' ', '[', ']', '\n'])
                .filter(|word| !word.is_empty());
            let Some(program) = words.next().filter(|word| PROGRAMS.contains(word)) else {
                continue;
            };
            let (mut path, mut help) = (Vec::new(), run(program, &["--help"]).stdout);
            while let Some(word) = words.next() {
                let has_commands = help.contains("\nCommands:");
                if word.starts_with('-') && word.contains(char::is_alphabetic) {
                    let known = help.split([' ', ',', '\n']).any(|known| known == word);
                    assert!(
                        known || line.contains('|'),
                        "{}: `{line}` has {word}",
                        page.display()
                    );
                    if has_commands && help.contains(&format!("{word} <")) {
                        words.next();
                    }
                } else if has_commands && word.starts_with(char::is_lowercase) {
                    path.push(word);
                    let asked = run(program, &[&path[..], &["--help"]].concat());
                    assert_eq!(asked.status, 0, "{}: `{line}` has {word}", page.display());
                    help = asked.stdout;
                }
            }
            count += 1;
        }
    }
    assert!(count > 40, "only {count} commands were found");
}

#[test]
fn the_examples_of_help_work_in_their_order() {
    let (sandbox, help) = (Sandbox::default(), run("dungeon", &["--help"]).stdout);
    let examples: Vec<_> = help
        .split_once("Examples:")
        .unwrap()
        .1
        .lines()
        .filter_map(|line| line.trim().split("  ").next()?.strip_prefix("dungeon "))
        .collect();
    assert!(examples.len() > 5);
    for example in examples {
        Outcome::of(
            assert_cmd::Command::from_std(sandbox.command(example)).env("DUNGEON_USER", "joy"),
        )
        .succeeded();
    }
}

#[test]
fn each_program_prints_completions() {
    for (program, word) in PROGRAMS.into_iter().zip(["migrate", "--server", "revoke"]) {
        assert!(
            run(program, &["--completions", "bash"])
                .succeeded()
                .stdout
                .contains(word)
        );
    }
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    for (page, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(')')?.0))
            .filter(|link| !link.starts_with("http"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = std::fs::read(if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            })
            .unwrap_or_else(|_| panic!("{}: {link}", page.display()));
            let slug = |heading: &str| {
                heading
                    .trim_start_matches('#')
                    .trim()
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
            };
            assert!(
                anchor.is_empty()
                    || String::from_utf8_lossy(&target)
                        .lines()
                        .any(|line| line.starts_with('#') && slug(line) == anchor),
                "{}: {link}",
                page.display()
            );
        }
    }
}
