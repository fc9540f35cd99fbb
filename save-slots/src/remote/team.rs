//! The calls of a team, sent to a server.

use dungeon_content::{Files, Name};
use dungeon_sim::BugReport;
use serde_json::json;

use super::{RemoteStore, slot_route};
use crate::wire::{self, Listing, team as request};
use crate::{
    Acceptance, Edits, GameSource, Handed, Hash, IfExists, Link, Offer, OfferNumber, Pruned,
    Release, Report, ReportNumber, SharedSlot, Sharing, Standing, StoreError, Team, Usage, Version,
};

impl crate::team::sealed::Sealed for RemoteStore {}

impl Team for RemoteStore {
    fn news(&self) -> Result<Hash, StoreError> {
        self.get("/api/news")
    }

    fn read_handed(&self, game: &Handed) -> Result<Files, StoreError> {
        let listing: Listing = self.post("/api/game", &request::Game { game: game.clone() })?;
        let version = listing.hash;
        self.fetch(listing, "/api/game/contents", |wanted| {
            json!(request::GameContents {
                game: game.clone(),
                version,
                hashes: wanted.hashes.clone()
            })
        })
    }

    fn standing(&self, slot: &Name, release: Release) -> Result<Standing, StoreError> {
        self.get(&slot_route(slot, &format!("/standing/{release}")))
    }

    fn save_update(
        &self,
        slot: &Name,
        edits: &Edits,
        release: Release,
        merged: Hash,
    ) -> Result<(), StoreError> {
        let save = wire::Save {
            parent: Some(merged),
            release: Some(release),
            ..wire::Save::of_edits(edits)
        };
        self.upload(slot, save, &edits.files)
    }

    fn write_copy(
        &self,
        slot: &Name,
        files: &Files,
        if_exists: IfExists,
        original: Hash,
    ) -> Result<(), StoreError> {
        let save = wire::Save {
            parent: Some(original),
            ..wire::Save::whole(if_exists)
        };
        self.upload(slot, save, files)
    }

    fn offer(&self, slot: &Name, release: Release, note: &str) -> Result<Offer, StoreError> {
        let (slot, note) = (slot.clone(), note.to_owned());
        self.post(
            "/api/offers",
            &request::NewOffer {
                slot,
                release,
                note,
            },
        )
    }

    fn offers(&self) -> Result<Vec<Offer>, StoreError> {
        self.get("/api/offers")
    }

    fn accept(&self, acceptance: &Acceptance) -> Result<Version, StoreError> {
        self.post("/api/accept", acceptance)
    }

    fn decline(&self, offer: OfferNumber, note: &str) -> Result<(), StoreError> {
        self.post(
            &format!("/api/offers/{offer}/decline"),
            &request::Note {
                note: note.to_owned(),
            },
        )
    }

    fn withdraw(&self, offer: OfferNumber) -> Result<(), StoreError> {
        self.post(&format!("/api/offers/{offer}/withdraw"), &())
    }

    fn sharing(&self, slot: &Name) -> Result<Sharing, StoreError> {
        self.get(&slot_route(slot, "/sharing"))
    }

    fn share(&self, slot: &Name, user: &Name, is_shared: bool) -> Result<(), StoreError> {
        self.post(
            &slot_route(slot, "/sharing"),
            &request::Share {
                user: user.clone(),
                shared: is_shared,
            },
        )
    }

    fn add_link(&self, slot: &Name, days: u32) -> Result<Link, StoreError> {
        self.post(&slot_route(slot, "/link"), &request::Days { days })
    }

    fn revoke_link(&self, slot: &Name, token: Hash) -> Result<(), StoreError> {
        self.post(&slot_route(slot, "/revoke"), &request::LinkToken { token })
    }

    fn shared_slots(&self) -> Result<Vec<SharedSlot>, StoreError> {
        self.get("/api/shared")
    }

    fn send_report(
        &self,
        game: &GameSource,
        report: &BugReport,
    ) -> Result<ReportNumber, StoreError> {
        report.ticks()?;
        self.post(
            "/api/reports",
            &request::NewReport {
                on: game.to_string(),
                report: report.clone(),
            },
        )
    }

    fn reports(&self) -> Result<Vec<Report>, StoreError> {
        self.get("/api/reports")
    }

    fn read_report(&self, report: ReportNumber) -> Result<BugReport, StoreError> {
        let read: BugReport = self.get(&format!("/api/reports/{report}"))?;
        read.ticks().map_err(|cause| self.http.bad_answer(&cause))?;
        Ok(read)
    }

    fn answer_report(
        &self,
        report: ReportNumber,
        answer: &str,
        is_closed: bool,
    ) -> Result<(), StoreError> {
        let answer = request::Answer {
            answer: answer.to_owned(),
            closed: is_closed,
        };
        self.post(&format!("/api/reports/{report}/answer"), &answer)
    }

    fn usage(&self) -> Result<Vec<Usage>, StoreError> {
        self.get("/api/usage")
    }

    fn set_quota(&self, user: &Name, mebibytes: Option<u32>) -> Result<(), StoreError> {
        self.post(
            "/api/quota",
            &request::Quota {
                user: user.clone(),
                mebibytes,
            },
        )
    }

    fn prune(&self, days: u32) -> Result<Pruned, StoreError> {
        self.post("/api/prune", &request::Days { days })
    }

    fn back_up(&self) -> Result<String, StoreError> {
        self.post("/api/backup", &())
    }
}
