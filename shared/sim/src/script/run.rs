//! Carries out a script's steps.

use dungeon_content::expression::BUILT_IN_VALUES;
use dungeon_content::{Direction, Position, same_name};

use super::expect::{corrected, what_was_false};
use super::trace::Trace;
use super::{Capture, Script, ScriptError, Step};
use crate::puzzle::Autoplay;
use crate::{Action, ActorId, Event, Game, Input, Mode, Save, Slot};

/// Ten minutes: a walk after an actor that keeps ahead, or a battle in which the party never gets a turn, must end.
const LONGEST_WAIT: u32 = 36_000;

type CaptureHandler<'a> = dyn FnMut(&Capture, &Game) -> Result<(), String> + 'a;

impl Script {
    /// Plays the script on a game that has just started. After a failure, `game` is as the failing step left it.
    pub fn run(
        &self,
        game: &mut Game,
        capture: &mut CaptureHandler<'_>,
    ) -> Result<(), ScriptError> {
        self.run_traced(game, capture, None)
    }

    pub(super) fn run_traced(
        &self,
        game: &mut Game,
        capture: &mut CaptureHandler<'_>,
        trace: Option<&mut Trace>,
    ) -> Result<(), ScriptError> {
        let mut runner = Runner {
            game,
            trace,
            line: 0,
            queued: Vec::new(),
            stopped_rule: None,
        };
        for (line, step) in &self.steps {
            runner.line = *line;
            if !step.is_set_up() {
                if let Some(trace) = &mut runner.trace {
                    trace.note_line(*line, runner.game);
                }
                runner.game.events.clear();
                runner.game.begin();
                runner.watch_rules();
            }
            let result = runner.run(step, capture);
            runner
                .stopped_rule
                .take()
                .map_or(result, Err)
                .map_err(|cause| ScriptError { line: *line, cause })?;
        }
        Ok(())
    }
}

struct Runner<'a> {
    game: &'a mut Game,
    trace: Option<&'a mut Trace>,
    /// The line of the step that is being carried out.
    line: usize,
    /// What steps that take no time have sent. It arrives with the next tick.
    queued: Vec<Input>,
    /// Why a rule was stopped during this step, which fails it.
    stopped_rule: Option<String>,
}

impl Runner<'_> {
    fn run(&mut self, step: &Step, capture: &mut CaptureHandler<'_>) -> Result<(), String> {
        let world = self.game.world.clone();
        match step {
            Step::Start(name, at) => {
                let map = world
                    .map_named(name)
                    .ok_or_else(|| format!("there is no map named \"{name}\""))?;
                if world.map(map).blocks(*at) {
                    return Err(format!("{at} is in a wall of {name}, or off it"));
                }
                self.game.place_party(map, *at);
            }
            Step::Give(item, amount) => {
                let ability = world
                    .ability(item)
                    .ok_or_else(|| format!("there is no ability named \"{item}\""))?;
                if !self.game.receive(
                    &self.game.members(),
                    &[Slot::new(ability.name().into(), *amount)],
                ) {
                    return Err(format!("the party has no room for {amount} {item}"));
                }
            }
            Step::Party(members) => {
                *self.game =
                    Game::with_party(&world.content, self.game.state.seed, Some(members.clone()))
                        .map_err(|error| error.to_string())?
            }
            Step::Ess(ess) => self.game.actor_mut(self.game.leader()).ess = *ess,
            Step::Set(flag, value, _) | Step::Force(flag, value) => {
                if BUILT_IN_VALUES
                    .iter()
                    .any(|(name, _)| same_name(name, flag))
                {
                    return Err(format!("{flag} is a value of the game, not a flag"));
                }
                let value = self.game.scope(None).evaluate(value)?;
                let forced = self
                    .trace
                    .iter_mut()
                    .filter(|_| matches!(step, Step::Force(..)));
                for trace in forced {
                    trace.note(crate::timeline::Happening::Flag(
                        flag.clone(),
                        value.clone(),
                    ));
                }
                self.game.assign(flag, value, None)?;
            }
            Step::Read => self.read()?,
            Step::SolvePuzzle => self.solve_puzzle()?,
            Step::Move(direction, count) => {
                for _ in 0..*count {
                    self.settle()?;
                    self.press(Action::Move(*direction));
                    self.finish_walking()?;
                }
            }
            Step::StartAtTitle => self.game.show_title(),
            Step::NoQuit => self.game.leave_out_quit(),
            Step::Save(save) => self.game.offer_save(Save::clone(save)),
            Step::WalkTo(target) => self.walk(*target, None)?,
            Step::WalkToActor(name) => {
                let actor = self.actor_here(name)?;
                self.walk(self.game.actor(actor).position, Some(actor))?;
            }
            Step::Follow(name) => {
                let actor = self.actor_here(name)?;
                self.follow(self.game.actor(actor).position, actor);
            }
            Step::Choose(label) => self.choose(label)?,
            Step::Use(item) => self.use_item(item)?,
            Step::Press(action) => self.press(*action),
            Step::Send(input) => self.queued.push(*input),
            Step::Wait(ticks) => {
                for _ in 0..*ticks {
                    self.tick();
                }
            }
            Step::Expect(expression, text) => {
                if !self.game.scope(None).evaluate(expression)?.is_true() {
                    match self
                        .trace
                        .as_mut()
                        .and_then(|trace| trace.corrections.as_mut())
                    {
                        Some(corrections) => {
                            corrections.push((self.line, corrected(self.game, text)))
                        }
                        None => return Err(what_was_false(self.game, text)),
                    }
                }
            }
            Step::Capture(what) => capture(what, self.game)?,
        }
        Ok(())
    }

    fn tick(&mut self) {
        let inputs = std::mem::take(&mut self.queued);
        self.game.tick(&inputs);
        if let Some(trace) = &mut self.trace {
            trace.note_tick(&inputs, self.game);
        }
        self.watch_rules();
    }

    fn actor_here(&self, name: &str) -> Result<ActorId, String> {
        let actor = self
            .game
            .actors_here()
            .find(|actor| same_name(&self.game.name(*actor), name))
            .or_else(|| {
                self.game
                    .actor_named(name)
                    .filter(|actor| self.game.seen_position(*actor).is_some())
            });
        actor.ok_or_else(|| {
            format!(
                "there is no actor named \"{name}\" on {}",
                self.game.map().0
            )
        })
    }

    fn follow(&mut self, target: Position, actor: ActorId) {
        if let Some(trace) = &mut self.trace {
            trace.note(crate::timeline::Happening::Follow(self.game.name(actor)));
        }
        self.game.start_walk_after(target, Some(actor));
    }

    fn watch_rules(&mut self) {
        for event in &self.game.events {
            if let Event::RuleStopped(why) = event {
                self.stopped_rule.get_or_insert_with(|| why.clone());
            }
        }
    }

    /// Confirms each line and sits through each cutscene, until there is a question or the rule has ended.
    fn read(&mut self) -> Result<(), String> {
        for _ in 0..LONGEST_WAIT {
            match self.game.mode() {
                Mode::Cutscene => self.tick(),
                Mode::Dialogue if self.game.menu().is_none() => self.press(Action::Confirm),
                _ => return Ok(()),
            }
        }
        Err("the scene has gone on for ten minutes".to_owned())
    }

    /// Plays the open puzzle with a player's presses, until it is won.
    fn solve_puzzle(&mut self) -> Result<(), String> {
        self.settle()?;
        self.read()?;
        let mut autoplay = Autoplay::default();
        for _ in 0..LONGEST_WAIT {
            let puzzle = self
                .game
                .puzzle()
                .filter(|_| self.game.mode() == Mode::Puzzle);
            match autoplay.next(puzzle.ok_or("no puzzle is being played")?) {
                Some(action) => self.press(action),
                None => self.tick(),
            }
            if self.game.events.iter().any(Event::is_puzzle_won) {
                return Ok(());
            }
        }
        Err("the puzzle was not won in ten minutes".to_owned())
    }

    fn press(&mut self, action: Action) {
        self.queued
            .extend([Input::Press(action), Input::Release(action)]);
        self.tick();
    }

    fn need_world(&mut self) -> Result<(), String> {
        self.settle()?;
        match self.game.mode() {
            Mode::World => Ok(()),
            Mode::Battle => Err("the party is in a battle".to_owned()),
            Mode::Dialogue => Err("somebody is speaking; read or choose first".to_owned()),
            Mode::Puzzle => Err("a puzzle is open; solve-puzzle first".to_owned()),
            Mode::Party | Mode::Shop => Err("a panel is open; press cancel first".to_owned()),
            _ => Err("nobody can walk now: the game is paused or over".to_owned()),
        }
    }

    /// A battle ends it early, and is no failure.
    fn walk(&mut self, target: Position, followed: Option<ActorId>) -> Result<(), String> {
        self.need_world()?;
        let no_way = format!(
            "there is no way from {} to {target} on {}",
            self.game.position(),
            self.game.map().0
        );
        self.game.events.clear();
        match followed {
            Some(actor) => self.follow(self.game.actor(actor).position, actor),
            None => self.queued.push(Input::WalkTo(target)),
        }
        for tick in 0..LONGEST_WAIT {
            if self
                .game
                .events
                .iter()
                .any(|event| matches!(event, Event::NoWay { .. }))
            {
                break;
            } else if tick > 0 && !self.is_walking() {
                return Ok(());
            }
            self.tick();
        }
        Err(no_way)
    }

    /// Moves the cursor as a player would. Of two rows with one label, that in the cursor's column is meant.
    fn choose(&mut self, label: &str) -> Result<(), String> {
        self.settle()?;
        self.read()?;
        let menu = self
            .game
            .menu()
            .ok_or_else(|| format!("no panel is open to choose \"{label}\" in"))?;
        let named = menu.rows.iter().enumerate().filter(|(_, row)| {
            let is_meant = |actor| same_name(&self.game.name(actor), label);
            same_name(&row.label, label) || row.actor.is_some_and(is_meant)
        });
        // An actor's Unique Name goes before another's Display Name.
        let is_other = |actor| !same_name(&self.game.name(actor), label);
        let Some((wanted, row)) = named.min_by_key(|(_, row)| {
            (
                row.actor.is_some_and(is_other),
                row.column != menu.rows[menu.cursor].column,
            )
        }) else {
            let labels: Vec<_> = menu.rows.iter().map(|row| row.label.as_str()).collect();
            return Err(format!(
                "the panel has no row \"{label}\"; it has {}",
                labels.join(", ")
            ));
        };
        while let Some(now) = self.game.menu().filter(|now| now.cursor != wanted) {
            self.press(Action::Move(
                match now.rows[now.cursor].column.cmp(&row.column) {
                    std::cmp::Ordering::Less => Direction::Right,
                    std::cmp::Ordering::Greater => Direction::Left,
                    std::cmp::Ordering::Equal => Direction::Down,
                },
            ));
        }
        self.press(Action::Confirm);
        // So that the next step sees the enemies' answer, and the end of the battle.
        self.wait_while(|runner| runner.game.is_busy() && runner.game.mode() != Mode::Cutscene)
    }

    /// On the first member who is hurt, or else the first. One that is refused changes nothing, as for a player.
    fn use_item(&mut self, item: &str) -> Result<(), String> {
        self.need_world()?;
        self.press(Action::Party);
        self.choose(item)?;
        self.queued.push(Input::Choose(0));
        self.tick();
        if let Some(menu) = self
            .game
            .menu()
            .filter(|menu| menu.rows[menu.cursor].actor.is_some())
        {
            let is_hurt = |row: &&crate::Row| {
                row.refusal.is_none()
                    && row
                        .actor
                        .map(|actor| self.game.stats(actor))
                        .is_some_and(|stats| stats.hp < stats.full_hp)
            };
            let row = menu
                .rows
                .iter()
                .find(is_hurt)
                .unwrap_or(&menu.rows[menu.cursor]);
            self.choose(&self.game.script_label(row))?;
        }
        if self.game.mode() == Mode::Party {
            self.press(Action::Party);
        }
        Ok(())
    }

    fn is_walking(&self) -> bool {
        self.game.mode() == Mode::World && self.game.is_busy()
    }

    fn finish_walking(&mut self) -> Result<(), String> {
        self.wait_while(Self::is_walking)
    }

    /// Waits for the step in progress, or for the party's turn. A step ends even while a direction is held, since
    /// the next starts a tick later.
    fn settle(&mut self) -> Result<(), String> {
        self.wait_while(|runner| runner.game.is_busy())
    }

    fn wait_while(&mut self, goes_on: impl Fn(&Self) -> bool) -> Result<(), String> {
        for _ in 0..LONGEST_WAIT {
            if !goes_on(self) {
                return Ok(());
            }
            self.tick();
        }
        Err("the party has had no turn for ten minutes".to_owned())
    }
}
