//! What a route does beside its plan: using the Party Panel, and fetching what may win a fight.

use super::deed::{Act, Deed, Pick, Turn};
use super::route::{Route, Setback};
use crate::{ActorId, Mode, Screen};
use dungeon_content::Direction;

impl Route<'_> {
    /// Opens a slot in the Party Panel, takes one of its rows and, if it asks on whom, chooses `target`.
    pub(super) fn item_action(
        &mut self,
        member: ActorId,
        item: &str,
        action: usize,
        target: Option<ActorId>,
    ) -> Result<(), Setback> {
        let column = self.game.party().iter().position(|other| *other == member);
        let lacks = || format!("{item} was not at hand");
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

    /// Fetches whatever is free to take and has no bearing on the plan, since it may win a fight.
    pub(super) fn forage(&mut self, turn: &Turn) -> Result<(), Setback> {
        while self.game.mode() == Mode::World {
            self.model.load(&turn.from);
            let (game, model) = (&self.game, &*self.model);
            let is_spare = |actor: &ActorId| {
                let (live, role) = (game.actor(*actor), game.role(*actor));
                let is_useful = live
                    .inventory
                    .iter()
                    .any(|slot| game.has_effect(&slot.name))
                    && live
                        .inventory
                        .iter()
                        .all(|slot| !model.study.is_item(&slot.name));
                let may_be_planned = role.is_body_bag
                    && model.stakes.is_in_range(live)
                    && model.game.state.actors.len() > model.is_left_out.len();
                let is_neutral = !may_be_planned
                    && !model.study.involves(role)
                    && (live.ess.is_zero() || !model.study.ess_matters);
                role.is_free
                    && is_useful
                    && is_neutral
                    && !role.is_goal
                    && !self.visited.contains(actor)
            };
            let spare: Vec<_> = (0..game.state.actors.len())
                .map(ActorId)
                .filter(is_spare)
                .filter_map(|actor| {
                    Some((
                        actor,
                        (game.actor(actor).map?, game.actor(actor).position),
                        game.blocks(actor),
                    ))
                })
                .collect();
            let reach = self.model.survey();
            let mut deeds = Vec::new();
            for (actor, (map, at), blocks) in spare {
                let sides = Direction::ALL.map(|way| Deed {
                    stand: (map, at - way.offset()),
                    act: Act::Step(way),
                });
                let ways = if blocks {
                    sides.to_vec()
                } else {
                    vec![Deed {
                        stand: (map, at),
                        act: Act::Underfoot,
                    }]
                };
                let deed = ways.into_iter().find(|deed| {
                    self.model
                        .ground
                        .node_at(deed.stand)
                        .is_some_and(|node| reach.nodes.contains(&node))
                });
                deeds.extend(
                    deed.and_then(|deed| Some((self.way_to(deed.stand)?.len(), actor, deed))),
                );
            }
            let Some((_, actor, deed)) = deeds.into_iter().min_by_key(|(steps, ..)| *steps) else {
                break;
            };
            self.visited.insert(actor);
            self.lines.push(format!(
                "# Fetch what is in {}",
                self.game.name(actor).replace(char::is_control, " ")
            ));
            self.walk(turn, deed.stand)?;
            match deed.act {
                Act::Step(way) => self.repeat(&format!("move {}", way.name()))?,
                _ => self.click(self.game.position())?,
            }
            self.settle(&[Pick::TakeAll])?;
            self.recover()?;
        }
        Ok(())
    }
}
