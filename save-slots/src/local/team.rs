//! The calls of a team, on this machine's disk.

use dungeon_content::{Files, Name};
use dungeon_sim::BugReport;

use super::records::Records;
use super::{LocalStore, offers, releases, reports, sharing};
use crate::backup::BACKUPS;
use crate::history::VersionInfo;
use crate::{
    Acceptance, Deed, Edits, GameSource, Handed, Hash, IfExists, Link, Manifest, Offer,
    OfferNumber, Place, Pruned, Release, Report, ReportNumber, SharedSlot, Sharing, Standing,
    StoreError, Team, Usage, Version,
};

impl LocalStore {
    /// The manifest of a game that the user may read. `pin` is the one that an earlier call gave, since a shared slot
    /// may have been saved since.
    pub(crate) fn handed_manifest(
        &self,
        game: &Handed,
        pin: Option<Hash>,
    ) -> Result<Manifest, StoreError> {
        let history = self.open_home()?.history()?;
        let hash = match game {
            Handed::Offer(number) => offers::find(self, *number)?.offer.hash,
            Handed::OfferBase(number) => {
                let record = offers::find(self, *number)?;
                history
                    .standing(record.sequence, record.offer.release)?
                    .base
            }
            Handed::SlotBase(slot, release) => self.standing(slot, *release)?.base,
            Handed::Shared(shared) => {
                sharing::owner_of(self, shared)?.slot_hash(&shared.slot, pin)?
            }
            Handed::Report(number) => reports::game_of(self, *number)?,
        };
        let manifest = history.manifest(hash)?;
        manifest.ok_or_else(|| {
            StoreError::Refused(format!("the history no longer has the game of {game}"))
        })
    }

    /// The hash of a slot as it is, or `pin` if the slot has had that version.
    pub(crate) fn slot_hash(&self, slot: &Name, pin: Option<Hash>) -> Result<Hash, StoreError> {
        let Some(pin) = pin else {
            return Ok(self.saved_version(slot)?.0.hash);
        };
        let (history, namespace) = self.own_history()?;
        let mut versions = history.of_game(&namespace, slot).versions()?;
        // Those before are of a deleted slot of the same name.
        if let Some(first) = versions
            .iter()
            .position(|version| version.action == Deed::Created)
        {
            versions.truncate(first + 1);
        }
        let is_it = |version: &Version| version.hash == pin && version.action != Deed::SetAside;
        let found = versions.iter().any(is_it).then_some(pin);
        found.ok_or_else(|| StoreError::Missing(format!("such version of {slot}")))
    }
}

impl crate::team::sealed::Sealed for LocalStore {}

impl Team for LocalStore {
    fn news(&self) -> Result<Hash, StoreError> {
        let (history, namespace) = self.own_history()?;
        let changes = Records::rows::<(i64,)>(&self.home, "SELECT count FROM changes", [])?;
        Ok(Hash::of(
            format!("{} {changes:?}", history.latest(&namespace)?).as_bytes(),
        ))
    }

    fn read_handed(&self, game: &Handed) -> Result<Files, StoreError> {
        let history = self.open_home()?.history()?;
        self.handed_manifest(game, None)?
            .files(|_, hash| history.content(hash))
    }

    fn standing(&self, slot: &Name, release: Release) -> Result<Standing, StoreError> {
        self.settle(&Place::Release(release))?;
        self.settle(&Place::Slot(slot.clone()))?;
        let (history, namespace) = self.own_history()?;
        let head = history.of_game(&namespace, slot).head()?;
        history.standing(head.map_or(0, |head| head.sequence), release)
    }

    fn save_update(
        &self,
        slot: &Name,
        edits: &Edits,
        release: Release,
        merged: Hash,
    ) -> Result<(), StoreError> {
        let entry = VersionInfo {
            release: Some(release),
            parent: Some(merged),
            ..self.entry(Deed::Saved)
        };
        self.save_edits(slot, edits, entry)
    }

    fn write_copy(
        &self,
        slot: &Name,
        files: &Files,
        if_exists: IfExists,
        original: Hash,
    ) -> Result<(), StoreError> {
        self.write_whole(slot, files, if_exists, Some(original))
    }

    fn offer(&self, slot: &Name, release: Release, note: &str) -> Result<Offer, StoreError> {
        offers::add(self, slot, release, note)
    }

    fn offers(&self) -> Result<Vec<Offer>, StoreError> {
        Ok(offers::list(self)?
            .into_iter()
            .map(|record| record.offer)
            .collect())
    }

    fn accept(&self, acceptance: &Acceptance) -> Result<Version, StoreError> {
        releases::accept(self, acceptance)
    }

    fn decline(&self, offer: OfferNumber, note: &str) -> Result<(), StoreError> {
        offers::decline(self, offer, note)
    }

    fn withdraw(&self, offer: OfferNumber) -> Result<(), StoreError> {
        offers::withdraw(self, offer)
    }

    fn sharing(&self, slot: &Name) -> Result<Sharing, StoreError> {
        sharing::of(self, slot)
    }

    fn share(&self, slot: &Name, user: &Name, is_shared: bool) -> Result<(), StoreError> {
        sharing::share(self, slot, user, is_shared)
    }

    fn add_link(&self, slot: &Name, days: u32) -> Result<Link, StoreError> {
        sharing::add_link(self, slot, days)
    }

    fn revoke_link(&self, slot: &Name, token: Hash) -> Result<(), StoreError> {
        sharing::revoke_link(self, slot, token)
    }

    fn shared_slots(&self) -> Result<Vec<SharedSlot>, StoreError> {
        sharing::shared_with(self)
    }

    fn send_report(
        &self,
        game: &GameSource,
        report: &BugReport,
    ) -> Result<ReportNumber, StoreError> {
        reports::send(self, game, report)
    }

    fn reports(&self) -> Result<Vec<Report>, StoreError> {
        Ok(reports::list(self)?
            .into_iter()
            .map(|record| record.report)
            .collect())
    }

    fn read_report(&self, report: ReportNumber) -> Result<BugReport, StoreError> {
        reports::read(self, report)
    }

    fn answer_report(
        &self,
        report: ReportNumber,
        answer: &str,
        is_closed: bool,
    ) -> Result<(), StoreError> {
        reports::answer(self, report, answer, is_closed)
    }

    fn usage(&self) -> Result<Vec<Usage>, StoreError> {
        self.as_publisher()?;
        self.home.usage()
    }

    fn set_quota(&self, user: &Name, mebibytes: Option<u32>) -> Result<(), StoreError> {
        self.as_publisher()?;
        self.home.set_quota(user, mebibytes)
    }

    fn prune(&self, days: u32) -> Result<Pruned, StoreError> {
        self.as_publisher()?;
        self.home.prune(days)
    }

    fn back_up(&self) -> Result<String, StoreError> {
        self.as_publisher()?;
        let path = format!("{BACKUPS}/{}", chrono::Utc::now().format("%Y-%m-%d-%H%M%S"));
        self.home
            .back_up(&self.home.path().join(&path))
            .map(|()| path)
    }
}
