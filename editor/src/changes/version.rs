//! A version of a game, in words.

use dungeon_slots::Version;

/// Gives text such as `Version 3, 2026-03-01 14:02, joy: Published draft, “a note”`.
pub(crate) fn describe_version(version: &Version) -> String {
    let user = version
        .user
        .as_ref()
        .map(|user| format!(", {user}"))
        .unwrap_or_default();
    let note = if version.note.is_empty() {
        String::new()
    } else {
        format!(", “{}”", version.note)
    };
    format!(
        "Version {}, {}{user}: {}{note}",
        version.version,
        version.local_time(),
        version.deed()
    )
}
