//! The ticks from an input to its answer. Two stages go on from the same moment, one with the input and one without,
//! until they draw differently. So a flickering torch is never taken for an answer.

use std::mem::{Discriminant, discriminant};

use dungeon_content::conditions::movement;
use dungeon_content::rules::Address;
use dungeon_sim::{Action, Game, Input, Mode};

use super::frame::{Screen, World};
use super::score::{Fault, Finding, count};
use super::{SAMPLE_RATE, Tick};
use crate::{Mixer, Stage};

/// An answer is prompt within this many ticks after that of the input.
const PROMPT: u32 = 2;
const LONGEST: u32 = 30;
/// How often each kind of input is tried in each mode.
const TRIES: f64 = 6.0;

type Kind = (Mode, Discriminant<Input>, Option<Discriminant<Action>>);

#[derive(Default)]
pub(super) struct Answers {
    tried: Vec<(Kind, f64)>,
    delays: Vec<u32>,
    late: Vec<(Fault, f64)>,
}

/// A game that is about to get these inputs.
pub(super) struct Asked(Game, Vec<Input>);

impl Answers {
    pub(super) fn before_tick(&mut self, stage: &Stage) -> Option<Asked> {
        let inputs: Vec<_> = stage.timeline.inputs_ahead().collect();
        let first = inputs
            .iter()
            .find(|own| !matches!(own, Input::Release(_)))?;
        let action = match first {
            Input::Press(action) => Some(discriminant(action)),
            _ => None,
        };
        let kind = (stage.game().mode(), discriminant(first), action);
        if self
            .tried
            .iter()
            .any(|(known, tries)| *known == kind && *tries >= TRIES)
        {
            return None;
        }
        count(&mut self.tried, kind, 1.0);
        Some(Asked(stage.game().clone(), inputs))
    }

    pub(super) fn watch(&mut self, asked: Option<Asked>, tick: &Tick<'_>) {
        let Some(Asked(game, inputs)) = asked else {
            return;
        };
        // An input that changes nothing, such as confirm at an empty cell, has no answer to be late.
        let Some(delay) = delay(&game, inputs, tick.screen) else {
            return;
        };
        let delay = if tick.has_sounded { 0 } else { delay };
        self.delays.push(delay);
        if delay > PROMPT {
            count(&mut self.late, fault(tick.stage.game()), 1.0);
        }
    }

    pub(super) fn finding(mut self) -> Finding {
        self.delays.sort_unstable();
        let (tries, median) = (self.delays.len(), self.delays.get(self.delays.len() / 2));
        let seen = match median.zip(self.delays.last()) {
            Some((median, most)) => {
                format!("{median} ticks as a rule, and {most} at most, in {tries} tries")
            }
            None => "no input was given".to_owned(),
        };
        Finding {
            name: "Ticks to an answer",
            most: 15,
            seen,
            value: median.map(|ticks| f64::from(*ticks)),
            faults: self
                .late
                .into_iter()
                .map(|(fault, count)| (fault, count / tries as f64))
                .collect(),
        }
    }
}

fn delay(game: &Game, inputs: Vec<Input>, screen: &Screen) -> Option<u32> {
    let mut twins =
        [(); 2].map(|()| Stage::still(game.clone()).with_mixer(Mixer::offline(SAMPLE_RATE)));
    // Textures that differ would make any two frames differ.
    let mut textures = crate::Textures::default();
    twins[0].controls.inputs = inputs;
    for delay in 0..LONGEST {
        twins.iter_mut().for_each(Stage::tick);
        if World::of(&twins[0]) != World::of(&twins[1]) {
            return Some(delay);
        }
        let [with, without] = twins.each_mut().map(|stage| {
            std::mem::swap(&mut stage.hud.textures, &mut textures);
            let hud = screen.hud(stage);
            std::mem::swap(&mut stage.hud.textures, &mut textures);
            hud
        });
        if with != without {
            return Some(delay);
        } else if twins[0].game().hash() == twins[1].game().hash() {
            return None;
        }
    }
    Some(LONGEST)
}

/// `game` has had the input.
fn fault(game: &Game) -> Fault {
    let block = game.blocks_waiting().pop().or(game.blocks_run().last());
    let place = block.and_then(|own| Some((own.owner.subject(game.content())?, own.address)));
    match place {
        Some((subject, address)) => Fault {
            text: "The player is told nothing at first. Add a Bubble or a Sound".to_owned(),
            subject,
            property: Address::to_string(&address),
        },
        None => Fault::of_condition(
            &movement::STEP_TICKS,
            "A step is slow to show. Lower Step Ticks".to_owned(),
        ),
    }
}
