//! Playing the real game, and writing each step down as a line of a script.

mod fight;
mod shopping;

pub(super) use fight::size;

use std::sync::Arc;

use dungeon_content::{Direction, Position, limits};

use super::deed::Pick;
use super::ground::Place;
use super::route::Setback;
use super::study::Study;
use crate::battle::{FightRecord, Outcome};
use crate::script::{Lines, quoted};
use crate::{ActorId, Game, Menu, Mode, Screen, Script};

/// The most lines of one conversation or one battle.
const LONGEST_EXCHANGE: usize = 20_000;
/// The most puzzles of one scene. Each takes as long to play as thousands of lines.
const MOST_PUZZLES: usize = 8;
/// How many lines it waits for somebody who walks in the background, and whom it may be in the way of.
const LONGEST_STROLL: usize = 1200;

#[derive(Clone)]
pub(super) struct Pilot {
    pub(super) game: Game,
    pub(super) lines: Lines,
    pub(super) study: Arc<Study>,
    /// What it last set out to do, in words.
    pub(super) last_deed: Option<String>,
    /// Whether it tries each choice of a battle out first, and so knows how the dice will fall.
    pub(super) looks_ahead: bool,
    /// Whether it runs from the battle that a rule starts.
    pub(super) gives_up: bool,
    /// On an errand, what it answers to the first question. It then buys what makes it stronger, too.
    pub(super) errand_answer: Option<usize>,
    /// How many answers that question had.
    pub(super) answer_count: usize,
}

impl Pilot {
    pub(super) fn new(game: &Game, study: Arc<Study>) -> Self {
        let mut game = game.clone();
        game.fights = Some(Vec::new());
        game.saves.are_off = true;
        Self {
            game,
            looks_ahead: true,
            gives_up: false,
            errand_answer: None,
            answer_count: 0,
            lines: Lines::default(),
            study,
            last_deed: None,
        }
    }

    /// Lets go of whatever a player holds, and closes the cards and panels that only stand in front of play.
    pub(super) fn take_the_controls(&mut self) {
        let mut held: Vec<_> = self
            .game
            .state
            .controls
            .held
            .iter()
            .map(|way: &Direction| format!("release {}", way.name()))
            .collect();
        if !held.is_empty() {
            held.push("wait 1".to_owned());
            let _ = self.say(&held.join("\n"));
        }
        while let Some(menu) = self.game.menu() {
            let step = match menu.screen {
                Screen::Title => "choose \"New game\"",
                Screen::Help
                | Screen::Settings
                | Screen::Pause
                | Screen::Party
                | Screen::Item(..)
                | Screen::Recipients(..)
                | Screen::Targets { .. } => "press cancel",
                Screen::Won
                | Screen::Lost
                | Screen::Shop(_)
                | Screen::Question
                | Screen::Actions => break,
            };
            if self.say(step).is_err() {
                break;
            }
        }
    }

    pub(super) fn announce(&mut self, deed: String) {
        let deed = deed.replace(char::is_control, " ");
        self.lines.push(format!("# {deed}"));
        self.last_deed = Some(deed);
    }

    fn run(&mut self, text: &str) -> Result<(), Setback> {
        text.parse::<Script>()
            .and_then(|script| script.run(&mut self.game, &mut |_, _| Ok(())))
            .map_err(|error| Setback::new(error.cause))
    }

    pub(super) fn say(&mut self, text: &str) -> Result<(), Setback> {
        self.lines.push(text.to_owned());
        self.run(text)
    }

    /// One more of a step that takes a count.
    pub(super) fn repeat(&mut self, step: &str) -> Result<(), Setback> {
        self.lines.count(step.to_owned());
        self.run(&format!("{step} 1"))
    }

    /// By its label, where that is enough to tell it.
    pub(super) fn choose(&mut self, menu: &Menu, row: usize) -> Result<(), Setback> {
        let label = &self.game.script_label(&menu.rows[row]);
        let is_same =
            |other: &&crate::Row| dungeon_content::same_name(&self.game.script_label(other), label);
        let is_plain =
            !label.contains(char::is_control) && menu.rows.iter().filter(is_same).count() == 1;
        self.say(&if is_plain {
            format!("choose {}", quoted(label))
        } else {
            format!("point {}\npress confirm", row + 1)
        })
    }

    pub(super) fn end_puzzle(&mut self, wins: bool) -> Result<(), Setback> {
        self.say(if wins {
            "solve-puzzle"
        } else {
            "press pause\nchoose \"Give up\""
        })
    }

    pub(super) fn place(&self) -> Place {
        (self.game.state.map, self.game.position())
    }

    pub(super) fn click(&mut self, at: Position) -> Result<(), Setback> {
        self.say(&format!("click {} {}\nwait 1", at.x, at.y))
    }

    /// Goes through whatever has come up, until the party is free again.
    pub(super) fn settle(&mut self, picks: &[Pick]) -> Result<(), Setback> {
        self.go_through(Some(picks))
    }

    /// Like [`Self::settle`], but it stops at a choice that matters.
    pub(super) fn settle_until_choice(&mut self) -> Result<(), Setback> {
        self.go_through(None)
    }

    /// A Plate answers only once a tick has passed.
    fn has_unsettled_plate(&self) -> bool {
        let game = &self.game;
        game.actors_here().any(|plate| {
            game.role(plate).is_plate && game.is_weighed_down(plate) != game.actor(plate).is_open
        })
    }

    fn has_stroller(&self) -> bool {
        let game = &self.game;
        game.actors_here()
            .any(|actor| game.actor(actor).stroll.is_some())
    }

    pub(super) fn fights(&self) -> &[FightRecord] {
        self.game.fights.as_deref().unwrap_or_default()
    }

    /// The last of its fights, if it comes after so many and was lost.
    pub(super) fn lost_fight(&self, before: usize) -> Option<Setback> {
        let last = self.fights().get(before..)?.last()?;
        (last.outcome == Some(Outcome::Lost)).then(|| Setback::lost_to(last.enemies.clone()))
    }

    fn go_through(&mut self, picks: Option<&[Pick]>) -> Result<(), Setback> {
        let stops_at_choice = picks.is_none();
        let mut picks = picks.unwrap_or_default().iter().peekable();
        let (mut enemies, mut has_waited) = (Vec::new(), false);
        let (mut course, mut puzzles) = (fight::Course::default(), 0);
        for count in 0..LONGEST_EXCHANGE {
            if enemies.is_empty() {
                enemies.extend(
                    self.game
                        .fighters()
                        .iter()
                        .filter(|fighter| fighter.is_enemy)
                        .map(|fighter| self.game.name(fighter.id)),
                );
            }
            let rule = self.game.state.story.running_rule();
            let matters = rule.is_some_and(|rule| self.study.acts(rule));
            match (self.game.mode(), self.game.menu()) {
                (Mode::World | Mode::Battle, _) if self.game.is_busy() => self.repeat("wait")?,
                (Mode::World, _)
                    if self.has_unsettled_plate() && !std::mem::replace(&mut has_waited, true) =>
                {
                    self.repeat("wait")?
                }
                (Mode::World, _) if count < LONGEST_STROLL && self.has_stroller() => {
                    self.repeat("wait")?
                }
                (Mode::World, _) if !enemies.is_empty() => return self.recover(),
                (Mode::World | Mode::Won, _) => return Ok(()),
                (Mode::Lost, _) if enemies.is_empty() => {
                    return Err(self
                        .lost_fight(0)
                        .unwrap_or_else(|| Setback::new("the game was lost")));
                }
                (Mode::Lost, _) => return Err(Setback::lost_to(enemies)),
                (Mode::Battle, _) if course.has_stalled(&self.game) => {
                    if let Some(record) = self.game.fights.as_mut().and_then(|all| all.last_mut()) {
                        record.outcome = Some(Outcome::Lost);
                    }
                    return Err(Setback::lost_to(enemies));
                }
                (Mode::Battle, _) => self.take_battle_turn(&course)?,
                (Mode::Puzzle, _) if matters && stops_at_choice => return Ok(()),
                (Mode::Puzzle, _) if puzzles == MOST_PUZZLES => break,
                (Mode::Puzzle, _) => {
                    // One that comes again and again with no bearing is won and given up in turn.
                    let pick = picks.next_if(|_| matters);
                    self.end_puzzle(pick.map_or(puzzles % 2 == 0, |own| *own != Pick::Answer(1)))?;
                    puzzles += 1;
                }
                (_, None) => self.say("read")?,
                (Mode::Dialogue, Some(menu)) => {
                    if matters && stops_at_choice {
                        return Ok(());
                    } else if let Some(answer) =
                        self.errand_answer.filter(|_| self.answer_count == 0)
                    {
                        self.answer_count = menu.rows.len();
                        self.choose(&menu, answer.min(menu.rows.len() - 1))?;
                        continue;
                    }
                    // In idle talk the last answer is usually the way out, and the others are tried in turn.
                    let row = picks.next_if(|_| matters).and_then(|pick| pick.row(&menu));
                    self.choose(
                        &menu,
                        row.unwrap_or(menu.rows.len() - 1 - count / 4 % menu.rows.len()),
                    )?;
                }
                (Mode::Shop, _) if stops_at_choice => return Ok(()),
                (Mode::Shop, Some(menu)) if self.errand_answer.is_some() => self.shop(&menu)?,
                (_, Some(menu)) => match picks.next().and_then(|pick| pick.row(&menu)) {
                    Some(row) => self.choose(&menu, row)?,
                    None => self.say("press cancel")?,
                },
            }
        }
        Err(Setback::new("a scene or a battle did not end"))
    }

    /// Opens a slot in the Party Panel, takes one of its rows and, if it asks on whom, chooses `target`.
    pub(super) fn item_action(
        &mut self,
        member: ActorId,
        item: &str,
        action: usize,
        target: Option<ActorId>,
    ) -> Result<(), Setback> {
        let column = self.game.party().iter().position(|other| *other == member);
        let lacks = || Setback::new(format!("{item} was not at hand"));
        self.say("press party")?;
        let menu = self.game.menu().ok_or_else(lacks)?;
        self.choose(
            &menu,
            menu.rows
                .iter()
                .position(|row| Some(row.column) == column && row.item.as_deref() == Some(item))
                .ok_or_else(lacks)?,
        )?;
        let menu = self
            .game
            .menu()
            .filter(|menu| {
                menu.rows
                    .get(action)
                    .is_some_and(|row| row.refusal.is_none())
            })
            .ok_or_else(lacks)?;
        self.choose(&menu, action)?;
        if let Some(menu) = self
            .game
            .menu()
            .filter(|menu| matches!(menu.screen, Screen::Targets { .. } | Screen::Recipients(..)))
        {
            self.choose(
                &menu,
                menu.rows
                    .iter()
                    .position(|row| row.actor == target)
                    .ok_or_else(lacks)?,
            )?;
        }
        if self.game.mode() == Mode::Party {
            self.say("press party")
        } else {
            Ok(())
        }
    }

    /// Drops what has no bearing until so many slots are free, or there is no more of that.
    pub(super) fn make_room(&mut self, slots: usize) -> Result<(), Setback> {
        while self.game.party_slots().count() + slots
            > self.game.party().len() * limits::INVENTORY_SLOTS
            && self.game.mode() == Mode::World
        {
            let game = &self.game;
            let carried = game.party().iter().flat_map(|member| {
                game.actor(*member)
                    .inventory
                    .iter()
                    .map(move |slot| (*member, slot))
            });
            let spare = carried.filter(|(_, slot)| {
                !self.study.is_item(&slot.name)
                    && game.can_part_with(&slot.name)
                    && !slot.is_equipped
            });
            let Some((member, slot)) = spare.min_by_key(|(_, slot)| game.has_effect(&slot.name))
            else {
                break;
            };
            self.item_action(member, &slot.name.clone(), DROP, None)?;
        }
        Ok(())
    }
}

/// The rows of an item in the Party Panel.
pub(super) const USE: usize = 0;
const GIVE: usize = 1;
pub(super) const DROP: usize = 2;
