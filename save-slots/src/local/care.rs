//! Keeping a home's size in hand: quotas, and pruning.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use dungeon_content::{Files, Name, fold, same_name};
use rusqlite::params;

use super::records::Records;
use super::{LocalStore, offers, reports};
use crate::{Home, Pruned, StoreError, Usage, folder, history};

impl Home {
    /// What each user stores: those who have a slot or a quota, and the publishers.
    pub fn usage(&self) -> Result<Vec<Usage>, StoreError> {
        let mut users = self.users()?;
        for (user,) in
            Records::rows::<(String,)>(self, "SELECT user FROM quotas ORDER BY user", [])?
        {
            if !users.iter().any(|known| same_name(known, &user)) {
                users.extend(Name::new(&user));
            }
        }
        users.iter().map(|user| self.usage_of(user)).collect()
    }

    pub(crate) fn usage_of(&self, user: &Name) -> Result<Usage, StoreError> {
        let home = self.open()?;
        let history = home.history()?.bytes_of(&home.slot_namespace(user))?;
        Ok(Usage {
            user: user.clone(),
            bytes: history + folder::size(&home.saves_folder(user)?),
            quota: self.quota_of(user)?,
        })
    }

    pub(super) fn quota_of(&self, user: &Name) -> Result<Option<u32>, StoreError> {
        let mut rows = Records::rows::<(u32,)>(
            self,
            "SELECT mebibytes FROM quotas WHERE user = ?",
            [fold(user)],
        )?;
        Ok(rows.pop().map(|(mebibytes,)| mebibytes))
    }

    /// Past their quota, a user's saves are refused.
    pub fn set_quota(&self, user: &Name, mebibytes: Option<u32>) -> Result<(), StoreError> {
        self.open()?;
        let change = |sql: &rusqlite::Connection| match mebibytes {
            Some(mebibytes) => sql.execute(
                "INSERT OR REPLACE INTO quotas VALUES (?, ?)",
                params![fold(user), mebibytes],
            ),
            None => sql.execute("DELETE FROM quotas WHERE user = ?", [fold(user)]),
        };
        Records::open(self)?.write(change).map(drop)
    }

    /// Removes the saves of slots that are more than `days` old. It keeps every publish, each slot's first and newest
    /// version, and whatever a publish, an update, an offer or an open report rests on.
    pub fn prune(&self, days: u32) -> Result<Pruned, StoreError> {
        let history = self.open()?.history()?;
        let mut needed: BTreeSet<_> = offers::all(self)?
            .iter()
            .map(|record| record.offer.hash)
            .collect();
        let reports = reports::all(self)?.into_iter().map(|record| record.report);
        needed.extend(
            reports
                .filter(|report| !report.closed)
                .map(|report| report.version),
        );
        match history::now().checked_sub_signed(TimeDelta::days(days.into())) {
            Some(cutoff) => history.prune(cutoff, needed),
            None => Ok(Pruned::default()),
        }
    }
}

impl LocalStore {
    /// Refuses to write `new` over `old` if the files that differ would take the user past their quota. A save that
    /// only removes files always goes through.
    pub(super) fn check_quota(&self, old: &Files, new: &Files) -> Result<(), StoreError> {
        let Some(quota) = self.home.quota_of(&self.user)? else {
            return Ok(());
        };
        let written = new
            .iter()
            .filter(|(path, data)| old.get(path) != Some(data));
        let more: u64 = written.map(|(_, data)| data.size()).sum();
        let used = self.home.usage_of(&self.user)?.bytes;
        if more == 0 || used + more <= u64::from(quota) << 20 {
            return Ok(());
        }
        Err(StoreError::TooLarge(format!(
            "this save would take {} past their quota of {quota} MiB, of which {} is used; delete a slot, or ask an admin to raise it or to prune old versions",
            self.user,
            Usage::size_in_words(used),
        )))
    }
}
