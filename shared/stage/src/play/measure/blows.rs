//! What each blow comes with, and whether a shake dies down.

use dungeon_content::conditions::{feel, sounds};
use dungeon_content::property::Property;
use dungeon_sim::{Event, TICKS_PER_SECOND};
use strum::VariantArray;

use super::Tick;
use super::frame::is_shaken;
use super::score::{Fault, Finding, count, seconds};
use crate::play::feel::conditions_of_blow;

/// A blow's stop and shake count if they come within this many ticks.
const WINDOW: u32 = 20;
/// A shake must be over this long after its cause.
const LONGEST_SHAKE: u32 = 3 * TICKS_PER_SECOND / 2;

#[derive(Clone, Copy, PartialEq, VariantArray)]
enum Part {
    Stop,
    Flash,
    Shake,
    Number,
    Sound,
}

#[derive(Default)]
pub(super) struct Blows {
    count: u32,
    /// By [`Part`], what blows went without it, and how many did.
    lacking: [Vec<(Fault, f64)>; 5],
    /// The parts that recent blows still wait for, each with its ticks left.
    awaited: Vec<(Part, &'static Property, u32)>,
    /// The clock of the animations, a tick ago.
    last_clock: Option<u64>,
    last_stop: Option<u32>,
    since_cause: Option<u32>,
    longest_shake: Option<u32>,
}

impl Blows {
    pub(super) fn watch(&mut self, tick: &mut Tick<'_>) {
        let is_held = self.last_clock.replace(tick.stage.feel.now) == Some(tick.stage.feel.now);
        self.last_stop = if is_held {
            Some(0)
        } else {
            self.last_stop.map(|ticks| ticks + 1)
        };
        self.since_cause = self.since_cause.map(|ticks| ticks + 1);
        for event in tick.stage.game().events().to_vec() {
            if matches!(event, Event::Shake | Event::Hurt { .. }) {
                self.since_cause = Some(0);
            }
            if let Event::Hurt {
                actor,
                amount,
                share,
            } = event
                && !tick.stage.game().view(actor).is_hidden
            {
                let (stop, trauma) = conditions_of_blow(tick.stage.game(), actor, share);
                self.watch_blow(tick, &amount.shown().to_string(), stop, trauma);
            }
        }
        let is_shaken = self.since_cause.is_some() && is_shaken(tick.stage);
        if is_shaken {
            self.longest_shake = self.longest_shake.max(self.since_cause);
        }
        for (part, condition, left) in std::mem::take(&mut self.awaited) {
            match (
                if part == Part::Stop {
                    is_held
                } else {
                    is_shaken
                },
                left,
            ) {
                (true, _) => {}
                (false, 0) => self.lacks(part, condition),
                (false, _) => self.awaited.push((part, condition, left - 1)),
            }
        }
    }

    /// The settings are read only to say which of them to change.
    fn watch_blow(
        &mut self,
        tick: &mut Tick<'_>,
        number: &str,
        stop: &'static Property,
        trauma: &'static Property,
    ) {
        self.count += 1;
        let hud = tick.screen.hud(tick.stage);
        let conditions = tick.stage.game().content().conditions();
        // One stop serves the blows that follow close on it.
        if self.last_stop.is_none_or(|ticks| ticks > WINDOW) {
            self.awaited.push((Part::Stop, stop, WINDOW));
        }
        let has_no_shake = conditions.float(&feel::SHAKE) == 0.0;
        self.awaited.push((
            Part::Shake,
            if has_no_shake { &feel::SHAKE } else { trauma },
            WINDOW,
        ));
        if !hud.has_flash() {
            self.lacks(Part::Flash, &feel::FLASH);
        }
        if !hud.has_text(number) {
            let has_no_room = conditions.count(&feel::MOST_TEXTS) == 0;
            self.lacks(
                Part::Number,
                if has_no_room {
                    &feel::MOST_TEXTS
                } else {
                    &feel::TEXT_TIME
                },
            );
        }
        if !tick.has_sounded {
            self.lacks(Part::Sound, &sounds::HIT);
        }
    }

    fn lacks(&mut self, part: Part, condition: &Property) {
        let name = condition.name;
        let text = match part {
            Part::Stop => format!("The picture does not hold. Raise {name}"),
            Part::Flash => {
                format!("Nobody shows white. Raise {name}, and give whoever is hit a Sprite")
            }
            Part::Shake => format!("The view does not move by a pixel. Raise {name}"),
            Part::Number => format!("No number rises. Raise {name}"),
            Part::Sound => format!("Nothing is heard. Give {name} a track"),
        };
        count(
            &mut self.lacking[part as usize],
            Fault::of_condition(condition, text),
            1.0,
        );
    }

    pub(super) fn end_run(&mut self) {
        self.awaited.clear();
        (self.last_clock, self.last_stop, self.since_cause) = (None, None, None);
    }

    pub(super) fn findings(self) -> Vec<Finding> {
        let all = f64::from(self.count);
        let mut findings = Vec::new();
        for (part, lacking) in Part::VARIANTS.iter().zip(self.lacking) {
            let with = all - lacking.iter().map(|(_, count)| count).sum::<f64>();
            findings.push(Finding {
                name: match part {
                    Part::Stop => "Blows with a stop",
                    Part::Flash => "Blows with a flash",
                    Part::Shake => "Blows with a shake",
                    Part::Number => "Blows with a number",
                    Part::Sound => "Blows with a sound",
                },
                most: 6,
                seen: if self.count == 0 {
                    "no blow was struck".to_owned()
                } else {
                    format!("{with} of {all} blows")
                },
                value: (self.count > 0).then(|| with / all),
                faults: lacking
                    .into_iter()
                    .map(|(fault, count)| (fault, count / all))
                    .collect(),
            });
        }
        let too_long = self
            .longest_shake
            .filter(|ticks| *ticks > LONGEST_SHAKE)
            .map(|_| {
                let text = format!(
                    "A shake lasts more than {}. Raise Trauma Decay",
                    seconds(LONGEST_SHAKE)
                );
                (Fault::of_condition(&feel::TRAUMA_DECAY, text), 1.0)
            });
        findings.push(Finding {
            name: "A shake dies down",
            most: 8,
            seen: match self.longest_shake {
                Some(ticks) => format!("the longest lasted {}", seconds(ticks)),
                None => "nothing shook".to_owned(),
            },
            value: self.longest_shake.map(f64::from),
            faults: too_long.into_iter().collect(),
        });
        findings
    }
}
