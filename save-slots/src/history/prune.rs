//! Removing old saves of slots.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use rusqlite::{Connection, params};

use super::{Deed, History, Version};
use crate::{Hash, Pruned, StoreError};

struct Row {
    is_of_slot: bool,
    is_pending: bool,
    version: Version,
}

/// The versions of every game, by its id, the newest first.
fn rows(sql: &Connection) -> rusqlite::Result<BTreeMap<i64, Vec<Row>>> {
    let mut query = sql.prepare(
        "SELECT line, shelf LIKE 'slots/%', is_pending, facts FROM versions JOIN lines ON id = line ORDER BY number DESC",
    )?;
    let mut games = BTreeMap::<_, Vec<_>>::new();
    for row in query.query_map([], |row| <(i64, bool, bool, String)>::try_from(row))? {
        let (game, is_of_slot, is_pending, facts) = row?;
        let version = serde_json::from_str(&facts)
            .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?;
        games.entry(game).or_default().push(Row {
            is_of_slot,
            is_pending,
            version,
        });
    }
    Ok(games)
}

impl History {
    /// Removes the plain saves from before `cutoff`, apart from each slot's newest, the games in `needed`, and those
    /// that a release or another version came from.
    pub(crate) fn prune(
        &self,
        cutoff: DateTime<Utc>,
        mut needed: BTreeSet<Hash>,
    ) -> Result<Pruned, StoreError> {
        let pruned = self.database.write(|sql| {
            let games = rows(sql)?;
            for Row { is_of_slot, version, .. } in games.values().flatten() {
                needed.extend(version.parent);
                if !is_of_slot || matches!(version.action, Deed::Created | Deed::Replaced) {
                    needed.insert(version.hash);
                }
            }
            let mut pruned = Pruned::default();
            for (game, rows) in &games {
                let head = rows.iter().position(|row| !row.is_pending && row.version.action != Deed::SetAside);
                let restored: BTreeSet<_> = rows.iter().filter_map(|row| row.version.from).collect();
                let mut next_kept = 0;
                for (index, Row { is_of_slot, version, .. }) in rows.iter().enumerate() {
                    let is_plain = matches!(version.action, Deed::Saved | Deed::Found | Deed::SetAside)
                        && version.parent.is_none()
                        && version.version.0 > 1;
                    let is_needed = head.is_none_or(|head| index <= head)
                        || needed.contains(&version.hash)
                        || restored.contains(&version.version);
                    if !is_of_slot || !is_plain || is_needed || version.time > cutoff {
                        next_kept = version.version.0;
                        continue;
                    }
                    // A version lists only what changed, so the next one takes over the files that it does not list itself.
                    let number = version.version.0;
                    sql.execute("UPDATE OR IGNORE files SET number = ? WHERE line = ? AND number = ?", params![next_kept, game, number])?;
                    sql.execute("DELETE FROM versions WHERE line = ? AND number = ?", params![game, number])?;
                    pruned.versions += 1;
                }
            }
            let mut removal = sql.prepare(
                "DELETE FROM contents WHERE NOT EXISTS (SELECT 1 FROM files WHERE files.hash = contents.hash) RETURNING length(zstd)",
            )?;
            for length in removal.query_map([], |row| row.get::<_, u32>(0))? {
                pruned.bytes += u64::from(length?);
            }
            Ok(pruned)
        })?;
        if pruned.bytes > 0 {
            // The room is used again whether or not the file can be made smaller now.
            let _ = self.database.read(|sql| sql.execute_batch("VACUUM"));
        }
        Ok(pruned)
    }
}
