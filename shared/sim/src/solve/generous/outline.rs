//! What opens what in a level, and what no player can ever reach.

use dungeon_content::{Area, Position, same_name};
use serde::Serialize;

use super::{Analysis, Owner, START, Step, StepIndex};
use crate::world::MapIndex;
use crate::{ActorId, Culprit};

/// The level as a graph. It takes nothing to be used up, so one key may be shown opening several doors.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// Each comes after all that it needs. The first is the start.
    pub milestones: Vec<Milestone>,
    #[serde(skip)]
    floors: Vec<(String, Vec<(Area, usize)>)>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Milestone {
    pub kind: MilestoneKind,
    /// What the player does, such as `Open Iron Door`.
    pub label: String,
    pub actor: Option<String>,
    pub map: Option<String>,
    /// The indices of the milestones that make it possible.
    pub needs: Vec<usize>,
    /// Whether it is on the way to the Goal. The others are optional.
    pub is_needed: bool,
    pub opens_floor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MilestoneKind {
    Start,
    Thing,
    Purchase,
    Door,
    Fight,
    Push,
    /// A field ability reaches it.
    Strike,
    Talk,
    /// Any other rule runs.
    Rule,
    Travel,
    Goal,
}

impl Outline {
    /// The floor of a map that can be reached, as runs of cells in reading order. Each has the index of the milestone
    /// that first leads there.
    pub fn floor(&self, map: &str) -> &[(Area, usize)] {
        self.floors
            .iter()
            .find(|(name, _)| same_name(name, map))
            .map_or(&[], |(_, runs)| runs)
    }
}

impl Step {
    fn earlier(&self) -> impl Iterator<Item = usize> {
        self.needs
            .iter()
            .chain([&self.via])
            .map(|step| *step as usize)
    }
}

impl Analysis<'_> {
    /// Each step is marked with all that it needs.
    fn with_their_needs(&self, mut marks: Vec<bool>) -> Vec<bool> {
        for index in (0..marks.len()).rev() {
            for need in self.steps[index]
                .earlier()
                .filter(|_| marks[index])
                .collect::<Vec<_>>()
            {
                marks[need] = true;
            }
        }
        marks
    }

    /// Floor that a step has only cleared, such as a rat's cell, belongs to the step that led there.
    fn floor_owner(&self, mut step: StepIndex) -> usize {
        while !self.steps[step as usize].opens_floor {
            step = self.steps[step as usize].via;
        }
        step as usize
    }

    pub(in crate::solve) fn outline(&mut self) -> Outline {
        for index in 0..self.steps.len() {
            let via = self.steps[index].via;
            let is_floor = self.steps[index].owner != self.steps[via as usize].owner
                && self.steps[index].kind != MilestoneKind::Rule;
            if is_floor && self.steps[via as usize].kind != MilestoneKind::Talk {
                self.steps[index].via = self.floor_owner(via) as StepIndex;
            }
        }
        let count = self.steps.len();
        let is_win = |index: usize| self.won == Some(index as StepIndex);
        let is_needed = self.with_their_needs((0..count).map(is_win).collect());
        // An optional quest opens no floor, but needs something from elsewhere.
        let is_quest = |step: &Step| {
            step.needs.iter().any(|need| {
                *need != START
                    && self.steps[*need as usize].owner != step.owner
                    && *need != step.via
            })
        };
        let is_telling = |step: &Step| {
            step.opens_floor
                || matches!(step.kind, MilestoneKind::Talk | MilestoneKind::Door) && is_quest(step)
        };
        let is_shown = self.with_their_needs(
            (0..count)
                .map(|index| is_needed[index] || is_telling(&self.steps[index]))
                .collect(),
        );

        let mut milestones: Vec<Milestone> = Vec::new();
        let mut numbers = vec![0; count];
        let mut latest = crate::collections::OrderedMap::default();
        for (index, step) in self
            .steps
            .iter()
            .enumerate()
            .filter(|(index, _)| is_shown[*index])
        {
            let mut needs: Vec<_> = step
                .earlier()
                .filter(|need| *need < index)
                .map(|need| numbers[need])
                .collect();
            needs.sort_unstable();
            needs.dedup();
            // The start goes without saying, and so does what another need has needed.
            let all = needs.clone();
            needs.retain(|need| {
                (*need > 0 || all.len() == 1)
                    && all
                        .iter()
                        .all(|other| !milestones[*other].needs.contains(need))
            });
            // A counter grows by many steps, which are one to a designer.
            if let Some(&same) = latest
                .get(&(step.owner, step.kind as u8))
                .filter(|same| needs == [**same] && !is_win(index))
            {
                numbers[index] = same;
                milestones[same].opens_floor |= step.opens_floor;
                continue;
            }
            numbers[index] = milestones.len();
            latest.insert((step.owner, step.kind as u8), milestones.len());
            milestones.push(Milestone {
                needs,
                is_needed: is_needed[index],
                ..self.describe(step, is_win(index))
            });
        }
        let floors = self.game.play_maps().enumerate().map(|(map, play_map)| {
            let mut runs: Vec<(Area, usize)> = Vec::new();
            for at in play_map
                .map
                .size()
                .area()
                .positions()
                .take_while(|_| self.floors[map].entered.is_some())
            {
                let Some(step) = self.floors[map].reached_by(at) else {
                    continue;
                };
                let number = numbers[self.floor_owner(step)];
                match runs
                    .last_mut()
                    .filter(|(run, own)| *own == number && run.last() + Position::new(1, 0) == at)
                {
                    Some((run, _)) => run.size.width += 1,
                    None => runs.push((Area::between(at, at), number)),
                }
            }
            (play_map.name.to_string(), runs)
        });
        Outline {
            milestones,
            floors: floors.collect(),
        }
    }

    fn describe(&self, step: &Step, wins: bool) -> Milestone {
        let map_name = |map: MapIndex| self.game.play_map(map).name.to_string();
        let (name, actor, map) = match step.owner {
            Owner::Game => ("the game".to_owned(), None, None),
            Owner::Tile(map, tile) => (
                self.game.play_map(map).map.legend()[tile].clone(),
                None,
                Some(map),
            ),
            Owner::Figure(figure) => {
                let own = &self.figures[figure];
                (
                    own.forms[0].name.clone(),
                    Some(own.forms[0].name.clone()),
                    own.map,
                )
            }
        };
        let label = match step.kind {
            MilestoneKind::Start => "Start".to_owned(),
            MilestoneKind::Thing => format!("Take from {name}"),
            MilestoneKind::Purchase => format!("Buy from {name}"),
            MilestoneKind::Door => format!("Open {name}"),
            MilestoneKind::Fight => format!("Defeat {name}"),
            MilestoneKind::Push => format!("Move {name}"),
            MilestoneKind::Strike => format!("Strike {name}"),
            MilestoneKind::Talk => format!("Go to {name}"),
            MilestoneKind::Rule => format!("Set off {name}"),
            MilestoneKind::Travel => format!("Go through {name}"),
            MilestoneKind::Goal => format!("Reach {name}"),
        };
        let is_pickup =
            matches!(step.owner, Owner::Figure(figure) if self.figures[figure].forms[0].is_pickup);
        Milestone {
            kind: if wins { MilestoneKind::Goal } else { step.kind },
            label: if is_pickup && step.kind == MilestoneKind::Thing {
                format!("Pick up {name}")
            } else {
                label
            },
            actor,
            map: map.map(map_name),
            needs: Vec::new(),
            is_needed: false,
            opens_floor: step.opens_floor,
        }
    }

    /// The maps that are never entered, and on the others the actors that offer something and are never met.
    pub(in crate::solve) fn unreachable(&self) -> Vec<Culprit> {
        let (game, mut found) = (self.game, Vec::new());
        for (floor, play_map) in self
            .floors
            .iter()
            .zip(&game.world.maps)
            .filter(|_| !self.is_vague)
        {
            let map = Some(play_map.name.to_string());
            if floor.entered.is_none() {
                found.push(Culprit {
                    message: format!("Nothing leads to the map {}", play_map.name),
                    actor: None,
                    map,
                    area: Area::default(),
                });
                continue;
            }
            for &index in &floor.residents {
                let (own, actor) = (&self.figures[index], ActorId(index));
                let role = game.role(actor);
                let is_met_by_rule = role.rules.iter().any(|rule| {
                    !rule.trigger.is_of_map()
                        || rule.trigger == dungeon_content::rules::Trigger::Step
                });
                let offers = is_met_by_rule
                    || role.is_goal
                    || role.is_pickup
                    || role.is_free
                    || role.trades
                    || role.is_hostile
                    || role.portal.is_some();
                let name = game.name(actor);
                let message =
                    if offers && own.met.is_none() && own.struck.is_none() && !own.is_pressed {
                        format!("{name} can never be reached")
                    } else if own.met.is_some() && own.unlocked.is_none() {
                        format!("{name} can never be unlocked")
                    } else {
                        continue;
                    };
                found.push(Culprit {
                    message,
                    actor: Some(name),
                    map: map.clone(),
                    area: own.area,
                });
            }
        }
        found
    }
}
