//! A game's feel, measured. Its playtests are played through a real [`Stage`] with no window, and what that draws and
//! mixes is counted. The marks that a game is held to are not among its conditions, so that scores can be compared.

mod answers;
mod blows;
mod frame;
mod lulls;
mod score;
mod sounds;
mod walkers;

use dungeon_content::{Content, Subject};
use dungeon_sim::{Mode, Progress, Script, ScriptError, StartError, TICKS_PER_SECOND};
use serde::Serialize;

use crate::{Mixer, Profile, Stage};
use frame::Screen;

const SAMPLE_RATE: u32 = 16_000;
/// A sound counts if it is louder than this, 50 dB below full, within its first quarter second.
const QUIETEST: f32 = 0.003;
/// How long each run is watched after its last step.
const AFTERMATH: u64 = 2 * TICKS_PER_SECOND as u64;

#[derive(Clone, Debug, Serialize)]
pub struct FeelScore {
    /// Out of 100. It is what the measures have kept of their points.
    pub score: u32,
    pub measures: Vec<Measure>,
    /// What was played, and then what was left out or cut short.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Measure {
    pub name: &'static str,
    /// What was seen, in words.
    pub seen: String,
    /// The figure of that: a share from 0 to 1, a count or ticks. `None` if play gave no occasion for it.
    pub value: Option<f64>,
    pub points: u32,
    pub most: u32,
    /// What to change. Their points add up to those that were lost.
    pub advice: Vec<Advice>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Advice {
    pub points: u32,
    pub text: String,
    #[serde(skip)]
    pub subject: Subject,
    /// The subject, in words.
    pub owner: String,
    /// A property of the subject, or the address of one of its blocks. It may be empty.
    pub property: String,
}

impl Advice {
    /// Such as `Guard, Animations`.
    pub fn place(&self) -> String {
        match self.property.as_str() {
            "" => self.owner.clone(),
            property => format!("{}, {property}", self.owner),
        }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum FeelError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(
        "the game has no playtest that can be played, and the solver has found no way to win; record a playtest"
    )]
    NothingToPlay,
    #[error("it was cancelled")]
    Cancelled,
}

/// What is known of one tick of a run.
struct Tick<'a> {
    stage: &'a mut Stage,
    screen: &'a Screen,
    has_sounded: bool,
}

#[derive(Default)]
struct Tally {
    answers: answers::Answers,
    blows: blows::Blows,
    sounds: sounds::Sounds,
    walkers: walkers::Walkers,
    lulls: lulls::Lulls,
}

/// `goes_on` is told the share that has been played, or `None` while the solver looks for a way. If it then gives
/// `false`, the solver stops with what it has.
pub fn measure(
    content: &Content,
    goes_on: &mut dyn FnMut(Option<f32>) -> bool,
) -> Result<FeelScore, FeelError> {
    dungeon_sim::Game::new(content, 0)?;
    let (mut runs, mut notes, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for (name, path, data) in content.playtests() {
        match Script::of_file(path, data).and_then(|script| script.replay(content)) {
            Ok(replay) => {
                let failure =
                    |error: ScriptError| format!("{name} is played as far as it fails, at {error}");
                notes.extend(replay.failure.map(failure));
                names.push(name);
                runs.push(replay.timeline);
            }
            Err(error) => notes.push(format!("{name} cannot be played: {error}")),
        }
        goes_on(Some(0.0))
            .then_some(())
            .ok_or(FeelError::Cancelled)?;
    }
    let mut played = match names[..] {
        [] => Vec::new(),
        [only] => vec![format!("the playtest {only}")],
        _ => vec![format!("{} playtests", names.len())],
    };
    // Or a game would score the better, the less of it was played.
    if runs.iter().all(|run| run.game().mode() != Mode::Won) {
        let mut goes_on = |progress: Progress| progress.verdict.is_none() && goes_on(None);
        let script = dungeon_sim::solve(content, &mut goes_on)?.script;
        match script.and_then(|text| text.parse::<Script>().ok()?.replay(content).ok()) {
            Some(replay) => {
                runs.push(replay.timeline);
                played.push("the solver's way".to_owned());
            }
            None if runs.iter().all(|run| run.moment() == 0) => {
                return Err(FeelError::NothingToPlay);
            }
            None => notes
                .push("no run wins the game, so this is the score of only a part of it".to_owned()),
        }
    }
    let played = played.join(" and ");
    let (all, mut done) = (runs.iter().map(|run| run.moment()).sum::<u64>(), 0);
    notes.insert(
        0,
        format!("{} of play, by {played}", dungeon_sim::clock(all)),
    );

    let (screen, mut tally) = (Screen::default(), Tally::default());
    let mut samples = vec![0.0; SAMPLE_RATE as usize / 2];
    for mut timeline in runs {
        let end = timeline.moment();
        timeline.seek(0);
        let mut stage = Stage::on(timeline).with_mixer(Mixer::offline(SAMPLE_RATE));
        stage.profile = Profile::default();
        stage.profile.settings.mute_background();
        while stage.timeline.moment() < end + AFTERMATH {
            let asked = tally.answers.before_tick(&stage);
            stage.tick();
            let has_sounded = stage.mixer.take_peak(&mut samples) > QUIETEST;
            let mut tick = Tick {
                stage: &mut stage,
                screen: &screen,
                has_sounded,
            };
            tally.answers.watch(asked, &tick);
            tally.blows.watch(&mut tick);
            tally.sounds.watch(&tick);
            tally.walkers.watch(&tick);
            let moment = tick.stage.timeline.moment();
            if moment <= end {
                tally.lulls.watch(&tick, moment == end);
            }
            if moment.is_multiple_of(256)
                && !goes_on(Some((done + moment.min(end)) as f32 / all.max(1) as f32))
            {
                return Err(FeelError::Cancelled);
            }
        }
        tally.blows.end_run();
        done += end;
    }
    let mut findings = vec![tally.answers.finding()];
    findings.extend(tally.blows.findings());
    findings.extend([
        tally.sounds.finding(content),
        tally.walkers.finding(),
        tally.lulls.finding(),
    ]);
    let measures: Vec<_> = findings
        .into_iter()
        .map(|own| own.scored(content))
        .collect();
    Ok(FeelScore {
        score: measures.iter().map(|own| own.points).sum(),
        measures,
        notes,
    })
}
