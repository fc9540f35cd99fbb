//! How hard a game is: its winning way, played on many seeds by a player who fights sensibly and cannot see the dice.

use std::sync::Arc;

use dungeon_content::{Amount, Content, Decimal};
use serde::Serialize;

use super::budget::Budget;
use super::pilot::Pilot;
use super::study::Study;
use super::way::Way;
use super::{Progress, SolveOptions, solve_with};
use crate::battle::{FightRecord, Outcome};
use crate::collections::OrderedMap;
use crate::{Game, Mode, Script, StartError};

/// The moves that finding the way may take.
const MOST_MOVES: u64 = 2_000_000;

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// How many were played.
    pub seeds: u32,
    /// In the order in which they are usually met.
    pub fights: Vec<FightBalance>,
    /// The share of the seeds that win the game, from 0 to 1.
    pub win_rate: f64,
    /// How long those take, in seconds, with every line passed at once. `None` if there is none.
    pub seconds: Option<Spread>,
    /// What the figures leave out.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FightBalance {
    /// The enemy that is met, or the Granter that it is made from.
    pub actor: String,
    pub map: String,
    /// How often it is fought, over all seeds. One that the way runs from does not count.
    pub fought: u32,
    /// The share of those that are won, from 0 to 1.
    pub win_rate: f64,
    /// These five are as the party comes to it. The hit points are those of all its members, and the level the leader's.
    pub hp: Spread,
    pub full_hp: Spread,
    pub level: Spread,
    pub ess: Spread,
    pub seconds: Spread,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    pub least: f64,
    pub median: f64,
    pub most: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BalanceError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(
        "no way to win was found, so there is none to play; the solver says why, and Balance Seconds allows a longer search"
    )]
    NoWay,
    #[error("it was stopped")]
    Stopped,
}

impl Spread {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        Some(Self {
            least: *values.first()?,
            median: values[values.len() / 2],
            most: *values.last()?,
        })
    }
}

fn seconds(ticks: u64) -> f64 {
    (ticks / u64::from(crate::TICKS_PER_SECOND)) as f64
}

pub fn clock_of_seconds(seconds: f64) -> String {
    crate::clock(seconds as u64 * u64::from(crate::TICKS_PER_SECOND))
}

fn number(amount: Amount) -> f64 {
    Decimal::from(amount).millionths() as f64 / 1e6
}

impl FightBalance {
    fn of(actor: &str, records: &[&FightRecord]) -> Self {
        let spread = |value: fn(&FightRecord) -> f64| {
            Spread::of(records.iter().map(|own| value(own))).unwrap_or_default()
        };
        let won = records
            .iter()
            .filter(|own| own.outcome == Some(Outcome::Won));
        Self {
            actor: actor.to_owned(),
            map: records[0].map.clone(),
            fought: records.len() as u32,
            win_rate: won.count() as f64 / records.len() as f64,
            hp: spread(|own| number(own.hp)),
            full_hp: spread(|own| number(own.full_hp)),
            level: spread(|own| own.level.into()),
            ess: spread(|own| number(own.ess)),
            seconds: spread(|own| seconds(own.ticks_played)),
        }
    }
}

impl Balance {
    /// Each run has its fights and, if it won, its ticks.
    fn of(runs: &[(Vec<FightRecord>, Option<u64>)], notes: Vec<String>) -> Self {
        let mut by_actor = OrderedMap::<_, Vec<_>>::default();
        let records = runs.iter().flat_map(|(fights, _)| fights);
        for record in
            records.filter(|own| matches!(own.outcome, Some(Outcome::Won | Outcome::Lost)))
        {
            let name = record
                .enemies
                .first()
                .map_or("", |name| name.split('~').next().unwrap_or(name));
            by_actor.entry(name).or_default().push(record);
        }
        let mut fights: Vec<_> = by_actor
            .iter()
            .map(|(actor, own)| FightBalance::of(actor, own))
            .collect();
        fights.sort_by(|a, b| a.seconds.median.total_cmp(&b.seconds.median));
        let finishes = runs.iter().filter_map(|(_, ticks)| ticks.map(seconds));
        Self {
            seeds: runs.len() as u32,
            fights,
            win_rate: finishes.clone().count() as f64 / runs.len().max(1) as f64,
            seconds: Spread::of(finishes),
            notes,
        }
    }

    /// How often the game is won and how long that takes, with no full stop.
    pub fn headline(&self) -> String {
        let won = format!(
            "Won on {:.0}% of {} seeds",
            self.win_rate * 100.0,
            self.seeds
        );
        let Some(time) = self.seconds else {
            return won;
        };
        let [least, median, most] = [time.least, time.median, time.most].map(clock_of_seconds);
        match least == most {
            true => format!("{won}, in {median}"),
            false => format!("{won}, in {median} ({least} to {most})"),
        }
    }

    /// What has changed since `before` by enough for a player to notice, a line for each. Chances of a win come first.
    pub fn changes_since(&self, before: &Self) -> Vec<String> {
        let percent = |rate: f64| format!("{:.0}%", rate * 100.0);
        let differ = |old: f64, new: f64| (old - new).abs() >= 0.05;
        let mut lines = Vec::new();
        if differ(before.win_rate, self.win_rate) {
            lines.push(format!(
                "The game is won on {} of seeds, and was on {}",
                percent(self.win_rate),
                percent(before.win_rate)
            ));
        }
        if let Some((old, new)) = before.seconds.zip(self.seconds)
            && (old.median - new.median).abs() > (old.median / 10.0).max(2.0)
        {
            lines.push(format!(
                "The way now takes {}, and took {} before",
                clock_of_seconds(new.median),
                clock_of_seconds(old.median)
            ));
        }
        let mut lesser = Vec::new();
        for fight in &self.fights {
            let (name, rate) = (&fight.actor, percent(fight.win_rate));
            match before.fights.iter().find(|old| old.actor == *name) {
                None if fight.win_rate < 0.95 => lines.push(format!(
                    "{name} is new on the way, and is won {rate} of the time"
                )),
                None => lesser.push(format!("{name} is new on the way")),
                Some(old) if differ(old.win_rate, fight.win_rate) => lines.push(format!(
                    "{name} is won {rate} of the time, and was {}",
                    percent(old.win_rate)
                )),
                Some(old) if old.level.median != fight.level.median => lesser.push(format!(
                    "{name} is met at level {}, and was at {}",
                    fight.level.median, old.level.median
                )),
                Some(old) if (old.hp.median - fight.hp.median).abs() > old.full_hp.median / 5.0 => {
                    lesser.push(format!(
                        "{name} is met with {} HP, and was with {}",
                        fight.hp.median, old.hp.median
                    ))
                }
                Some(_) => {}
            }
        }
        lines.append(&mut lesser);
        let is_gone =
            |old: &&FightBalance| self.fights.iter().all(|fight| fight.actor != old.actor);
        lines.extend(
            before
                .fights
                .iter()
                .filter(is_gone)
                .map(|old| format!("{} is no longer fought on the way", old.actor)),
        );
        lines
    }
}

/// Plays seeds 0 up to `seeds`. `goes_on` is told how many are done, and stops it by answering `false`. It is told
/// `None` while the way is looked for, and then `false` only ends that search.
pub fn balance(
    content: &Content,
    seeds: u32,
    goes_on: &mut dyn FnMut(Option<u32>) -> bool,
) -> Result<Balance, BalanceError> {
    let game = Game::new(content, 0)?;
    let study = Arc::new(Study::new(&game));
    let pilot = |seed: u32| {
        let mut pilot = Pilot::new(&game, study.clone());
        pilot.game.reseed(seed.into());
        pilot.looks_ahead = false;
        pilot
    };
    let mut way = Way::new(pilot(0));
    let found = way.find(true, &mut Budget::new(MOST_MOVES, &mut |_| goes_on(None)));
    let has_run_out = found.is_err() && !goes_on(None);
    if has_run_out
        || found
            .as_ref()
            .is_err_and(|setback| setback.victors.is_empty() && !study.has_rolls)
        || way.legs.is_empty()
    {
        return of_script(content, seeds, goes_on);
    }
    let (mut runs, mut strayed) = (Vec::new(), Vec::new());
    for seed in 0..seeds {
        let mut goes_on = |_: Progress| goes_on(Some(seed));
        let (pilot, played) = way.repeat(pilot(seed), &mut Budget::new(MOST_MOVES, &mut goes_on));
        if !goes_on(Progress::default()) {
            return Err(BalanceError::Stopped);
        }
        strayed.extend(
            played
                .err()
                .filter(|own| own.victors.is_empty())
                .map(|own| own.why),
        );
        let has_won = pilot.game.mode() == Mode::Won;
        runs.push((
            pilot.fights().to_vec(),
            has_won.then(|| pilot.game.ticks_played()),
        ));
    }
    let mut notes = Vec::new();
    if let Err(setback) = found {
        let training = if setback.victors.is_empty() {
            ""
        } else {
            ", with all the training in reach"
        };
        notes.push(format!("On the first seed {}{training}", setback.why));
    }
    if let Some(why) = strayed.first() {
        notes.push(format!(
            "{} seeds ended for no fight; on the first of them, {why}",
            strayed.len()
        ));
    }
    Ok(Balance::of(&runs, notes))
}

/// Where no plan can be played, as with fights on the map, a winning script is played as it is.
fn of_script(
    content: &Content,
    seeds: u32,
    goes_on: &mut dyn FnMut(Option<u32>) -> bool,
) -> Result<Balance, BalanceError> {
    let options = SolveOptions {
        seeks_dead_ends: false,
        ..SolveOptions::default()
    };
    let solution = solve_with(content, options, &mut |_| goes_on(None))?;
    let script: Option<Script> = solution.script.and_then(|text| text.parse().ok());
    let script = script.ok_or(if goes_on(Some(0)) {
        BalanceError::NoWay
    } else {
        BalanceError::Stopped
    })?;
    let mut game = Game::new(content, script.seed())?;
    game.fights = Some(Vec::new());
    game.keeps_arrivals = true;
    script
        .run(&mut game, &mut |_, _| Ok(()))
        .map_err(|_| BalanceError::NoWay)?;
    let study = Arc::new(Study::new(&Game::new(content, 0)?));
    let records = game.fights.take().unwrap_or_default();
    let mut runs = Vec::new();
    for seed in 0..seeds {
        if !goes_on(Some(seed)) {
            return Err(BalanceError::Stopped);
        }
        let again = |record: &FightRecord| {
            let mut pilot = Pilot::new(record.arrival.as_ref()?, study.clone());
            pilot.game.fights = Some(vec![FightRecord {
                arrival: None,
                outcome: None,
                ..record.clone()
            }]);
            pilot.game.state.seed = seed.into();
            pilot.looks_ahead = false;
            let _ = pilot.settle(&[]);
            pilot.fights().first().cloned()
        };
        let fights: Vec<_> = records
            .iter()
            .filter(|own| own.outcome == Some(Outcome::Won))
            .filter_map(again)
            .collect();
        let has_won = fights.iter().all(|own| own.outcome == Some(Outcome::Won));
        runs.push((fights, has_won.then(|| game.ticks_played())));
    }
    let note = if game.is_real_time() {
        "Fights on the map are not measured, and the time is that of one winning script"
    } else {
        "The way is one winning script, so each fight starts as that script comes to it"
    };
    Ok(Balance::of(&runs, vec![note.to_owned()]))
}
