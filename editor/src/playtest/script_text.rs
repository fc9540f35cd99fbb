//! Changing parts of a playtest's text, and leaving the rest as it was written.

use dungeon_content::{EditError, Name, Transaction};
use dungeon_sim::Script;

use crate::workbench::{Prompt, Session, Wait};

const KNOWN_TO_FAIL: &str = "known-to-fail";

/// The comment lines that a script starts with, as text, and the rest.
pub(super) fn split_note(script: &str) -> (String, &str) {
    let length = script
        .split_inclusive('\n')
        .take_while(|line| line.starts_with('#'))
        .map(str::len)
        .sum();
    let lines: Vec<_> = script[..length]
        .lines()
        .map(|line| line[1..].trim())
        .collect();
    (lines.join("\n"), &script[length..])
}

/// What follows the step's name, if the line is that step.
fn after_step<'a>(line: &'a str, step: &str) -> Option<&'a str> {
    let (name, rest) = line
        .trim()
        .split_once(char::is_whitespace)
        .unwrap_or((line.trim(), ""));
    name.eq_ignore_ascii_case(step).then_some(rest.trim())
}

/// The condition of an `expect` line, with any comment.
pub(super) fn expectation(line: &str) -> Option<&str> {
    after_step(line, "expect")
}

pub(super) fn is_known_to_fail(script: &str) -> bool {
    script
        .lines()
        .any(|line| after_step(line, KNOWN_TO_FAIL).is_some())
}

pub(super) fn marked(script: &str, is_known_to_fail: bool) -> String {
    let mut lines: Vec<_> = script
        .lines()
        .filter(|line| after_step(line, KNOWN_TO_FAIL).is_none())
        .collect();
    if is_known_to_fail {
        lines.insert(
            lines
                .iter()
                .take_while(|line| line.starts_with('#'))
                .count(),
            KNOWN_TO_FAIL,
        );
    }
    lines.join("\n")
}

/// The script with another line in place of the one at `index`, or with none. Past the end, the line is added.
pub(super) fn with_line(script: &str, index: usize, line: Option<&str>) -> String {
    let lines = || script.lines();
    lines()
        .take(index)
        .chain(line)
        .chain(lines().skip(index + 1))
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn write(
    transaction: &mut Transaction<'_>,
    name: &str,
    script: &str,
) -> Result<(), EditError> {
    transaction.write_script("playtests", &Name::new(name)?, script)
}

/// Asks for the condition of the `expect` line at `index`, which is added if the script is shorter.
pub(super) fn expectation_prompt(name: &str, script: &str, index: usize) -> Prompt {
    let old = script.lines().nth(index).and_then(expectation);
    let title = if old.is_some() {
        "Edit the expectation"
    } else {
        "Add an expectation"
    };
    let (name, whole) = (name.to_owned(), script.to_owned());
    Prompt::for_edit(
        title,
        "Expect this",
        old.unwrap_or("won"),
        move |entered, transaction, _| {
            let line = format!("expect {}", entered.text.trim());
            line.parse::<Script>().map_err(|error| error.cause)?;
            write(transaction, &name, &with_line(&whole, index, Some(&line)))
        },
    )
}

/// Makes every `expect` of a playtest say what happens now.
pub(super) fn accept_outcome(session: &mut Session, name: String, script: String) {
    let content = session.content().clone();
    let work = move || Script::with_new_outcome(&marked(&script, false), &content);
    session.jobs.start(Wait::Cancellable("Running the playtest…"), work, |session, result| match result {
        Ok(script) => {
            session.edit(format!("Accept the outcome of {name}"), move |transaction, _| write(transaction, &name, &script));
        }
        Err(error) => session.toasts.refusal(format!(
            "It has no new outcome, since a step can no longer be played: {error}. Watch it, take over there, and save that run"
        )),
    });
}
