//! The routes of updates, offers, sharing, reports and admins. Each takes a [`Caller`].

use std::collections::{BTreeSet, HashMap};
use std::str::FromStr;

use axum::Router;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::routing::{get, post};
use dungeon_content::Name;
use dungeon_sim::BugReport;

use super::Shared;
use super::accounts::Accounts;
use super::api::{Answer, LARGEST_HASH_LIST, LARGEST_REQUEST, pack_contents};
use super::refusal::{Refusal, read_json};
use super::sign_in::Caller;
use crate::wire::{Listing, team as request};
use crate::{
    Acceptance, GameSource, Link, LocalStore, Offer, Pruned, ReportNumber, Sharing, Standing,
    Store, StoreError, Team, Usage, Version,
};

/// The most bytes of a request that carries a report.
pub(super) const LARGEST_REPORT: u64 = BugReport::LARGEST as u64 + LARGEST_REQUEST;

pub(super) fn routes() -> Router<Shared> {
    Router::new()
        .route(
            "/api/news",
            get(async |caller: Caller| caller.answer(Team::news).await),
        )
        .route("/api/game", post(game))
        .route("/api/game/contents", post(game_contents))
        .route("/api/slots/{slot}/standing/{release}", get(standing))
        .route(
            "/api/offers",
            get(async |caller: Caller| caller.answer(Team::offers).await).post(offer),
        )
        .route("/api/offers/{number}/decline", post(decline))
        .route("/api/offers/{number}/withdraw", post(withdraw))
        .route("/api/accept", post(accept))
        .route("/api/slots/{slot}/sharing", get(sharing).post(share))
        .route("/api/slots/{slot}/link", post(add_link))
        .route("/api/slots/{slot}/revoke", post(revoke_link))
        .route(
            "/api/shared",
            get(async |caller: Caller| caller.answer(Team::shared_slots).await),
        )
        .route(
            "/api/reports",
            get(async |caller: Caller| caller.answer(Team::reports).await).post(send_report),
        )
        .route("/api/reports/{number}", get(read_report))
        .route("/api/reports/{number}/answer", post(answer_report))
        .route("/api/usage", get(usage))
        .route("/api/quota", post(set_quota))
        .route("/api/prune", post(prune))
        .route("/api/backup", post(back_up))
}

/// The parts of a route that stand in braces.
pub(super) struct RouteParts(HashMap<String, String>);

impl FromRequestParts<Shared> for RouteParts {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Shared) -> Result<Self, Refusal> {
        let path = Path::from_request_parts(parts, server).await;
        path.map(|Path(parts)| Self(parts))
            .map_err(Refusal::bad_request)
    }
}

impl RouteParts {
    pub(super) fn get<T: FromStr<Err: ToString>>(&self, name: &str) -> Result<T, Refusal> {
        let text = self.0.get(name).map_or("", String::as_str);
        text.parse().map_err(Refusal::bad_request)
    }
}

async fn game(caller: Caller, body: Body) -> Answer<Listing> {
    let request::Game { game } = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| store.handed_manifest(&game, None).map(Listing::new))
        .await
}

async fn game_contents(caller: Caller, body: Body) -> Result<Vec<u8>, Refusal> {
    let request::GameContents {
        game,
        version,
        hashes,
    } = read_json(body, LARGEST_HASH_LIST).await?;
    let largest = caller.server.arguments.largest_game();
    let pack = move |store: &LocalStore| {
        let own: BTreeSet<_> = store
            .handed_manifest(&game, Some(version))?
            .0
            .into_values()
            .collect();
        if !hashes.is_subset(&own) {
            return Err(StoreError::Missing(format!(
                "file with one of those hashes in {game}"
            )));
        }
        pack_contents(&store.own_history()?.0, hashes, largest)
    };
    Ok(caller.answer(pack).await?.0)
}

async fn standing(caller: Caller, parts: RouteParts) -> Answer<Standing> {
    let (slot, release) = (parts.get("slot")?, parts.get("release")?);
    caller
        .answer(move |store| store.standing(&slot, release))
        .await
}

async fn offer(caller: Caller, body: Body) -> Answer<Offer> {
    let request::NewOffer {
        slot,
        release,
        note,
    } = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| store.offer(&slot, release, &note))
        .await
}

async fn decline(caller: Caller, parts: RouteParts, body: Body) -> Answer<()> {
    let caller = caller.publisher().await?;
    let number = parts.get("number")?;
    let request::Note { note } = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| store.decline(number, &note))
        .await
}

async fn withdraw(caller: Caller, parts: RouteParts) -> Answer<()> {
    let number = parts.get("number")?;
    caller.answer(move |store| store.withdraw(number)).await
}

async fn accept(caller: Caller, body: Body) -> Answer<Version> {
    let caller = caller.publisher().await?;
    let acceptance: Acceptance = read_json(body, LARGEST_HASH_LIST).await?;
    let accept = move |store: &LocalStore| {
        let version = store.accept(&acceptance)?;
        if let Some(offer) = store
            .offers()?
            .iter()
            .find(|offer| offer.number == acceptance.offer)
        {
            super::api::log(offer.release, &version);
        }
        Ok(version)
    };
    caller.answer(accept).await
}

async fn sharing(caller: Caller, parts: RouteParts) -> Answer<Sharing> {
    let slot = parts.get("slot")?;
    caller.answer(move |store| store.sharing(&slot)).await
}

async fn share(caller: Caller, parts: RouteParts, body: Body) -> Answer<()> {
    let slot = parts.get("slot")?;
    let request::Share { user, shared } = read_json(body, LARGEST_REQUEST).await?;
    let share = move |store: &LocalStore| {
        store.sharing(&slot)?;
        if shared {
            Accounts::open(store.home())?.require(&user)?;
        }
        store.share(&slot, &user, shared)
    };
    caller.answer(share).await
}

async fn add_link(caller: Caller, parts: RouteParts, body: Body) -> Answer<Link> {
    let slot = parts.get("slot")?;
    let request::Days { days } = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| store.add_link(&slot, days))
        .await
}

async fn revoke_link(caller: Caller, parts: RouteParts, body: Body) -> Answer<()> {
    let slot = parts.get("slot")?;
    let request::LinkToken { token } = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| store.revoke_link(&slot, token))
        .await
}

async fn send_report(caller: Caller, body: Body) -> Answer<ReportNumber> {
    let request::NewReport { on, report } = read_json(body, LARGEST_REPORT).await?;
    let game: GameSource = on.parse().map_err(Refusal::bad_request)?;
    caller
        .answer(move |store| store.send_report(&game, &report))
        .await
}

async fn read_report(caller: Caller, parts: RouteParts) -> Answer<BugReport> {
    let number = parts.get("number")?;
    caller.answer(move |store| store.read_report(number)).await
}

async fn answer_report(caller: Caller, parts: RouteParts, body: Body) -> Answer<()> {
    let number = parts.get("number")?;
    let request::Answer { answer, closed } = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| store.answer_report(number, &answer, closed))
        .await
}

/// It also lists those who have an account and have not saved yet, so that they can be given a quota first.
async fn usage(caller: Caller) -> Answer<Vec<Usage>> {
    let list = |store: &LocalStore| {
        let mut usage = store.usage()?;
        for user in Accounts::open(store.home())?.users()? {
            if !usage
                .iter()
                .any(|known| dungeon_content::same_name(&known.user, &user.name))
            {
                usage.push(store.home().usage_of(&Name::nearest(&user.name))?);
            }
        }
        Ok(usage)
    };
    caller.answer(list).await
}

async fn set_quota(caller: Caller, body: Body) -> Answer<()> {
    let caller = caller.publisher().await?;
    let request::Quota { user, mebibytes } = read_json(body, LARGEST_REQUEST).await?;
    caller
        .answer(move |store| store.set_quota(&user, mebibytes))
        .await
}

async fn prune(caller: Caller, body: Body) -> Answer<Pruned> {
    let caller = caller.publisher().await?;
    let request::Days { days } = read_json(body, LARGEST_REQUEST).await?;
    caller.answer(move |store| store.prune(days)).await
}

async fn back_up(caller: Caller) -> Answer<String> {
    caller.answer(Team::back_up).await
}
