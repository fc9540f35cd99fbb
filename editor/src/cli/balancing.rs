//! `dungeon balance`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use dungeon_content::Content;
use dungeon_content::conditions::playtesting::{BALANCE_SECONDS, BALANCE_SEEDS};
use dungeon_sim::{Balance, clock_of_seconds};

use super::{print_json, print_lines, progress_bar};

pub(super) fn balance(content: &Content, seeds: Option<u32>, is_json: bool) -> Result<()> {
    let seeds = seeds.unwrap_or(content.conditions().get(&BALANCE_SEEDS).unsigned_abs());
    let bar = progress_bar(seeds.into());
    let deadline =
        Instant::now() + Duration::from_secs(content.conditions().count(&BALANCE_SECONDS).into());
    let balance = dungeon_sim::balance(content, seeds, &mut |done| {
        bar.set_position(done.unwrap_or(0).into());
        done.is_some() || Instant::now() < deadline
    });
    drop(bar);
    let balance = balance.context("the balance cannot be measured")?;
    if is_json {
        print_json(&balance)
    } else {
        print_lines(describe(&balance))
    }
}

/// A table of the medians, below the headline.
fn describe(balance: &Balance) -> Vec<String> {
    let names = balance
        .fights
        .iter()
        .map(|fight| fight.actor.chars().count());
    let width = names.fold("fight".len(), usize::max);
    let row = |[name, won, hp, level, ess, time]: [String; 6]| {
        format!("{name:width$} {won:>5} {hp:>9} {level:>5} {ess:>6} {time:>7}")
    };
    let mut lines = vec![balance.headline()];
    if !balance.fights.is_empty() {
        lines.push(row(
            ["fight", "won", "HP", "level", "Ess", "time"].map(str::to_owned)
        ));
    }
    for fight in &balance.fights {
        lines.push(row([
            fight.actor.clone(),
            format!("{:.0}%", fight.win_rate * 100.0),
            format!("{:.0}/{:.0}", fight.hp.median, fight.full_hp.median),
            fight.level.median.to_string(),
            format!("{:.0}", fight.ess.median),
            clock_of_seconds(fight.seconds.median),
        ]));
    }
    lines.extend(balance.notes.iter().map(|note| format!("note: {note}")));
    lines
}
