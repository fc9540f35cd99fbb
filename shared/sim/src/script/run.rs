//! Carries out a script's steps.

use dungeon_content::fold;

use super::{Capture, Script, ScriptError, Step};
use crate::{Action, Event, Game, Input, Mode, Slot};

type CaptureHandler<'a> = dyn FnMut(&Capture, &Game) -> Result<(), String> + 'a;

impl Script {
    /// Plays the script on a game that has just started. After a failure, `game` is as the failing step left it.
    pub fn run(
        &self,
        game: &mut Game,
        capture: &mut CaptureHandler<'_>,
    ) -> Result<(), ScriptError> {
        let mut runner = Runner {
            game,
            queued: Vec::new(),
        };
        for (line, step) in &self.steps {
            runner
                .run(step, capture)
                .map_err(|cause| ScriptError { line: *line, cause })?;
        }
        Ok(())
    }
}

struct Runner<'a> {
    game: &'a mut Game,
    /// `hold` and `release` take no time: they arrive with the next tick.
    queued: Vec<Input>,
}

impl Runner<'_> {
    fn run(&mut self, step: &Step, capture: &mut CaptureHandler<'_>) -> Result<(), String> {
        let world = self.game.world.clone();
        match step {
            Step::Start(name, at) => {
                let map = world
                    .map_named(name)
                    .ok_or_else(|| format!("there is no map named \"{name}\""))?;
                if world.terrain(map).blocks(*at) {
                    return Err(format!("{at} is in a wall of {name}, or off it"));
                }
                self.game.place_leader(map, *at);
            }
            Step::Give(item, amount) => {
                let ability = world
                    .ability(item)
                    .ok_or_else(|| format!("there is no ability named \"{item}\""))?;
                if !self.game.receive(
                    &world.party,
                    &[Slot {
                        name: ability.name().into(),
                        amount: *amount,
                    }],
                ) {
                    return Err(format!("the party has no room for {amount} {item}"));
                }
            }
            Step::Set(flag, value) => {
                if self.game.built_in_value(flag).is_some() {
                    return Err(format!("{flag} is a value of the game, not a flag"));
                }
                let value = value.evaluate(self.game, &mut Vec::new())?;
                self.game
                    .state
                    .flags
                    .insert(fold(flag).into_owned(), (flag.clone(), value));
            }
            Step::Move(direction, count) => {
                for _ in 0..*count {
                    self.settle();
                    self.press(Action::Move(*direction));
                    self.settle();
                }
            }
            Step::WalkTo(target) => {
                self.settle();
                if self.game.mode() != Mode::World {
                    return Err("nobody can walk now: the game is paused or over".to_owned());
                }
                let from = self.game.position();
                self.queued.push(Input::WalkTo(*target));
                if self
                    .tick()
                    .iter()
                    .any(|event| matches!(event, Event::NoWay { .. }))
                {
                    return Err(format!(
                        "there is no way from {from} to {target} on {}",
                        self.game.map().0
                    ));
                }
                self.settle();
            }
            Step::Press(action) => self.press(*action),
            Step::Hold(action) => self.queued.push(Input::Press(*action)),
            Step::Release(action) => self.queued.push(Input::Release(*action)),
            Step::Wait(ticks) => (0..*ticks).for_each(|_| _ = self.tick()),
            Step::Expect(expression, text) => {
                let mut seen = Vec::new();
                if !expression.evaluate(self.game, &mut seen)?.is_true() {
                    return Err(format!(
                        "expected {text}{}{}",
                        if seen.is_empty() { "" } else { ", but " },
                        seen.join(" and ")
                    ));
                }
            }
            Step::Capture(what) => capture(what, self.game)?,
        }
        Ok(())
    }

    fn tick(&mut self) -> &[Event] {
        self.game.tick(&std::mem::take(&mut self.queued))
    }

    fn press(&mut self, action: Action) {
        self.queued
            .extend([Input::Press(action), Input::Release(action)]);
        self.tick();
    }

    /// Waits for the step in progress. It ends even while a direction is held, since the next starts a tick later.
    fn settle(&mut self) {
        while self.game.is_busy() {
            self.tick();
        }
    }
}
