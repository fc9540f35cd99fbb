//! The commands by which a team hands work round: updates, offers, sharing and reports.

use anyhow::{Result, anyhow};
use clap::{Args, Subcommand, ValueEnum};
use dungeon_content::Name;
use dungeon_content::merge::{Choice, Choices};
use dungeon_sim::clock;
use dungeon_slots::{
    Acceptance, Hash, Link, Offer, OfferNumber, Release, Report, ReportNumber, Store, StoreError,
    Update, local_time,
};

use super::releases::{PublishArguments, announce};
use super::{print, print_json, print_lines, slot_name};
use crate::widgets::counted;

#[derive(Args)]
pub(super) struct UpdateArguments {
    #[arg(value_parser = slot_name)]
    slot: Name,
    /// alpha or official
    #[arg(long, default_value = "alpha")]
    release: Release,
    /// Which side wins every conflict: the slot is mine, and the release is theirs
    #[arg(long, value_name = "SIDE")]
    prefer: Option<UpdateSide>,
}

#[derive(Clone, Copy, ValueEnum)]
enum UpdateSide {
    Mine,
    Theirs,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum OfferSide {
    #[value(alias = "mine")]
    Offer,
    #[value(alias = "theirs")]
    Release,
}

#[derive(Args)]
pub(super) struct OfferArguments {
    #[arg(value_parser = slot_name)]
    slot: Name,
    /// alpha or official
    #[arg(long, default_value = "alpha")]
    release: Release,
    /// What is new, for the publishers and the log
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

#[derive(Subcommand)]
pub(super) enum OffersCommand {
    /// List your offers, or as a publisher everyone's, the newest first
    List,
    /// Merge an offer into its release, and publish that (publishers only)
    Accept {
        number: OfferNumber,
        /// Which side wins every conflict
        #[arg(long, value_name = "SIDE")]
        prefer: Option<OfferSide>,
        #[command(flatten)]
        arguments: PublishArguments,
    },
    /// Turn an offer down (publishers only)
    Decline {
        number: OfferNumber,
        /// Why, for its author
        #[arg(long, value_name = "TEXT")]
        note: String,
    },
    /// Take back an offer of yours
    Withdraw { number: OfferNumber },
}

#[derive(Args)]
pub(super) struct ShareArguments {
    #[arg(value_parser = slot_name)]
    slot: Name,
    /// Let this user open it, as shared:YOU/SLOT
    #[arg(long, value_name = "USER")]
    with: Vec<Name>,
    /// No longer let this user
    #[arg(long, value_name = "USER")]
    without: Vec<Name>,
    /// Make a link that plays it in a browser, and print only that
    #[arg(long)]
    link: bool,
    /// How long the link lasts
    #[arg(long, value_name = "N", default_value_t = Link::USUAL_DAYS, requires = "link")]
    days: u32,
    /// End a link
    #[arg(long, value_name = "LINK", value_parser = link_token)]
    revoke: Vec<Hash>,
}

#[derive(Subcommand)]
pub(super) enum ReportsCommand {
    /// List the reports on the releases, on your slots and offers, and those that you sent, the newest first
    List,
    /// Print a report's run as a script, which `dungeon run report:N` plays to the same hash
    Script { number: ReportNumber },
    /// Close a report
    Close {
        number: ReportNumber,
        /// An answer for the tester
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
    /// Open a closed report again
    Reopen { number: ReportNumber },
}

fn link_token(link: &str) -> Result<Hash, &'static str> {
    let token = link.trim_end_matches('/').rsplit('/').next();
    token
        .unwrap_or_default()
        .parse()
        .map_err(|_| "give the link as `dungeon share SLOT` lists it")
}

pub(super) fn update(store: &dyn Store, arguments: UpdateArguments) -> Result<()> {
    let UpdateArguments {
        slot,
        release,
        prefer,
    } = arguments;
    let update = Update::prepare(store, &slot, release)?;
    if update.is_needless() {
        eprintln!("{slot} has all that is in {release}");
        return Ok(());
    }
    let merge = update.merge(&Choices::preferring(prefer.map(|side| match side {
        UpdateSide::Mine => Choice::Mine,
        UpdateSide::Theirs => Choice::Theirs,
    })))?;
    print_lines(
        merge
            .conflicts
            .iter()
            .map(|conflict| format!("conflict in {conflict}")),
    )?;
    update.save(store, &merge).map_err(|error| match error {
        StoreError::Undecided(conflicts) => anyhow!(
            "{slot} is unchanged, because of {}. Choose each in the editor, or add --prefer mine or --prefer theirs",
            counted(conflicts.len(), "conflict")
        ),
        error => error.into(),
    })?;
    for note in &merge.notes {
        eprintln!("{}", note.replace(char::is_control, " "));
    }
    eprintln!("Updated {slot} from {release}. What it held is in its history");
    Ok(())
}

pub(super) fn offer(store: &dyn Store, arguments: OfferArguments) -> Result<()> {
    let OfferArguments {
        slot,
        release,
        note,
    } = arguments;
    let offer = store
        .team()?
        .offer(&slot, release, &note.unwrap_or_default())?;
    eprintln!("Offered {slot} for {release}. `dungeon offers list` shows what becomes of it");
    print(format!("{}\n", offer.number))
}

fn offer_line(offer: &Offer) -> String {
    let Offer {
        number,
        author,
        slot,
        release,
        state,
        ..
    } = offer;
    let publisher = offer
        .publisher
        .as_ref()
        .map(|publisher| format!("; {state} by {publisher}"));
    format!(
        "{:<4} {}  {state:<9}  {author}'s {slot} for {release}{}{}{}",
        number.0,
        local_time(offer.time),
        quoted(&offer.note),
        publisher.unwrap_or_default(),
        quoted(&offer.answer)
    )
}

fn quoted(note: &str) -> String {
    if note.is_empty() {
        String::new()
    } else {
        format!(" \"{note}\"")
    }
}

pub(super) fn offers(store: &dyn Store, command: OffersCommand, as_json: bool) -> Result<()> {
    let team = store.team()?;
    let number = match command {
        OffersCommand::List if as_json => return print_json(&team.offers()?),
        OffersCommand::List => return print_lines(team.offers()?.iter().map(offer_line)),
        OffersCommand::Accept {
            number,
            prefer,
            arguments,
        } => {
            let mut acceptance = Acceptance::new(number);
            acceptance.allow_problems = arguments.allow_problems;
            acceptance.note = arguments.note.unwrap_or_default();
            acceptance.choices = Choices::preferring(prefer.map(|side| match side {
                OfferSide::Offer => Choice::Mine,
                OfferSide::Release => Choice::Theirs,
            }));
            let offer = team
                .offers()?
                .into_iter()
                .find(|offer| offer.number == number);
            announce(
                store,
                offer.map(|offer| offer.release).unwrap_or_default(),
                team.accept(&acceptance),
            )?;
            number
        }
        OffersCommand::Decline { number, note } => {
            team.decline(number, &note)?;
            eprintln!("Declined offer {number}");
            number
        }
        OffersCommand::Withdraw { number } => {
            team.withdraw(number)?;
            eprintln!("Withdrew offer {number}");
            number
        }
    };
    if as_json {
        print_json(&team.offers()?.iter().find(|offer| offer.number == number))?;
    }
    Ok(())
}

pub(super) fn share(store: &dyn Store, arguments: ShareArguments) -> Result<()> {
    let (team, slot) = (store.team()?, &arguments.slot);
    for user in &arguments.with {
        team.share(slot, user, true)?;
    }
    for user in &arguments.without {
        team.share(slot, user, false)?;
    }
    for token in arguments.revoke {
        team.revoke_link(slot, token)?;
    }
    let server = store.server().map(ToString::to_string).unwrap_or_default();
    if arguments.link {
        let link = team.add_link(slot, arguments.days)?;
        eprintln!(
            "Whoever has this link can play {slot} until {}",
            local_time(link.expires)
        );
        if server.is_empty() {
            eprintln!("It goes after the address of a dungeon-server that serves this home");
        }
        return print(format!("{server}{}\n", link.route()));
    }
    let sharing = team.sharing(slot)?;
    if sharing.users.is_empty() && sharing.links.is_empty() {
        eprintln!("{slot} is private");
    }
    let link_line = |link: &Link| {
        format!(
            "{server}{}  until {}",
            link.route(),
            local_time(link.expires)
        )
    };
    print_lines(
        sharing
            .users
            .iter()
            .map(Name::to_string)
            .chain(sharing.links.iter().map(link_line)),
    )
}

fn report_line(report: &Report) -> String {
    let Report {
        number,
        game,
        map,
        at,
        ..
    } = report;
    let answerer = report
        .answered_by
        .as_ref()
        .filter(|_| !report.answer.is_empty());
    format!(
        "{:<4} {}  {:<6}  from {} on {game}, at {at} of {map} after {}{}{}",
        number.0,
        local_time(report.time),
        if report.closed { "closed" } else { "open" },
        report.tester_in_words(),
        clock(report.ticks),
        quoted(&report.note),
        answerer
            .map(|user| format!("; {user}:{}", quoted(&report.answer)))
            .unwrap_or_default()
    )
}

pub(super) fn reports(store: &dyn Store, command: ReportsCommand, as_json: bool) -> Result<()> {
    let team = store.team()?;
    let number = match command {
        ReportsCommand::List if as_json => return print_json(&team.reports()?),
        ReportsCommand::List => return print_lines(team.reports()?.iter().map(report_line)),
        ReportsCommand::Script { number } if as_json => {
            return print_json(&team.read_report(number)?);
        }
        ReportsCommand::Script { number } => {
            let report = team.read_report(number)?;
            let note = report.note.lines().map(|line| format!("# {line}"));
            return print_lines(note.chain(report.script.lines().map(str::to_owned)));
        }
        ReportsCommand::Close { number, note } => {
            team.answer_report(number, &note.unwrap_or_default(), true)?;
            eprintln!("Closed report {number}");
            number
        }
        ReportsCommand::Reopen { number } => {
            team.answer_report(number, "", false)?;
            eprintln!("Opened report {number} again");
            number
        }
    };
    if as_json {
        print_json(
            &team
                .reports()?
                .iter()
                .find(|report| report.number == number),
        )?;
    }
    Ok(())
}
