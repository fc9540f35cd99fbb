//! The things that a player might set out to do next.

use std::sync::Arc;

use dungeon_content::rules::{Trigger, field};
use dungeon_content::{AbilityKind, Area, Column, Direction, Position, Surface, Token, same_name};

use super::hashed;
use super::steer::{self, Weapon};
use crate::solve::pilot::{DROP, Pilot, USE};
use crate::solve::route::Setback;
use crate::solve::study::Study;
use crate::story::Owner;
use crate::world::MapIndex;
use crate::{ActorId, Game, Mode, RowId, Screen};

/// After each errand, so that a quick timer can answer it.
const PAUSE: u32 = 6;
const LONGEST_WAIT: u32 = 7200;

#[derive(Clone, Debug, Hash)]
pub(super) enum Errand {
    /// Chooses a row of the open panel.
    Choose(usize),
    /// Wins the open puzzle, or gives it up.
    Puzzle {
        wins: bool,
    },
    /// Walks into an actor, or onto it.
    Meet(ActorId),
    /// Stands on one that does not block, and interacts with it.
    Examine(ActorId),
    Push(ActorId, Direction),
    Strike(ActorId, Arc<str>),
    /// Pulls an actor that way, from so many cells off.
    Pull(ActorId, Arc<str>, Direction, i32),
    /// Walks onto the nearest cell with this entry of the legend, or into it.
    Touch(usize),
    /// Walks over the edge to this map.
    Cross(MapIndex),
    Use(ActorId, Arc<str>),
    Drop(ActorId, Arc<str>),
    Wait(u32),
}

pub(super) fn helps_fights(game: &Game, item: &str) -> bool {
    game.has_effect(item) && !game.is_real_time()
        || game
            .world
            .ability(item)
            .is_some_and(|ability| game.is_field_ability(ability))
}

/// The nearest come first.
pub(super) fn all(game: &Game, study: &Study) -> Vec<Errand> {
    if game.mode() == Mode::Puzzle {
        return vec![
            Errand::Puzzle { wins: true },
            Errand::Puzzle { wins: false },
        ];
    } else if let Some(menu) = game.menu() {
        let is_wanted = |row: &crate::Row| {
            let is_goods = |item: &Arc<str>| {
                study.is_item(item) || row.column == 0 && helps_fights(game, item)
            };
            menu.screen == Screen::Question || row.item.as_ref().is_none_or(is_goods)
        };
        let mut rows: Vec<_> = (0..menu.rows.len())
            .filter(|row| is_wanted(&menu.rows[*row]))
            .collect();
        rows.sort_by_key(|row| menu.rows[*row].id != RowId::TakeAll);
        return rows.into_iter().map(Errand::Choose).collect();
    }
    let mut actors: Vec<_> = game
        .actors_here()
        .filter(|actor| !game.party().contains(actor))
        .collect();
    actors.sort_by_key(|actor| game.actor(*actor).position.distance(game.position()));
    let (mut errands, mut waits) = (Vec::new(), Vec::new());
    for &actor in &actors {
        add_errands_about(actor, game, study, &mut errands);
    }
    errands.extend(
        game.play_map(game.state.map)
            .neighbours
            .iter()
            .map(|(map, _)| Errand::Cross(*map)),
    );
    let tile_rules = &game.play_map(game.state.map).tile_rules;
    errands.extend(
        (0..tile_rules.len())
            .filter(|tile| study.has_rule(&tile_rules[*tile], &[Trigger::Step, Trigger::Interact]))
            .map(Errand::Touch),
    );
    for &member in game.party() {
        for item in game
            .actor(member)
            .inventory
            .iter()
            .map(|slot| &slot.name)
            .filter(|item| study.asks_about(item))
        {
            if game.use_event(member, &Some(item.clone())).is_some()
                || game.has_effect(item) && game.is_tradable(item)
            {
                errands.push(Errand::Use(member, item.clone()));
            }
            if study.can_fill_bags && game.is_tradable(item) {
                errands.push(Errand::Drop(member, item.clone()));
            }
        }
    }
    for owner in actors
        .iter()
        .chain(game.party())
        .map(|actor| Owner::Actor(*actor))
        .chain(game.tiles_and_game())
    {
        let timers = game
            .rules_of(owner, Trigger::Timer)
            .filter(|rule| study.acts(rule));
        waits.extend(timers.map(|rule| rule.every().clamp(PAUSE, LONGEST_WAIT)));
    }
    // Something that moves may come nearer, or get out of the way.
    if actors
        .iter()
        .any(|actor| game.role(*actor).movement.is_some())
    {
        waits.push(crate::TICKS_PER_SECOND);
    }
    waits.sort_unstable();
    waits.dedup();
    errands.extend(waits.into_iter().map(Errand::Wait));
    errands
}

fn add_errands_about(actor: ActorId, game: &Game, study: &Study, errands: &mut Vec<Errand>) {
    let (own, role) = (game.actor(actor), game.role(actor));
    let answers = |trigger| {
        game.rules_of(Owner::Actor(actor), trigger)
            .any(|rule| study.acts(rule))
    };
    let has_goods = own
        .inventory
        .iter()
        .any(|slot| study.is_item(&slot.name) || helps_fights(game, &slot.name))
        || study.ess_matters && (role.trades || !own.ess.is_zero());
    let is_container = (role.is_free || role.trades) && has_goods;
    let is_foe = role.is_hostile && (has_goods || study.has_a_part(own));
    let interacts = answers(Trigger::Interact) || is_container || game.fitting_key(actor).is_some();
    let is_stepped_on = role.portal.is_some()
        || role.is_pickup && (has_goods || study.involves(role))
        || answers(Trigger::Step)
        || answers(Trigger::Enter)
        || role.is_plate && !role.is_heavy && study.involves(role);
    if role.is_goal
        || is_foe && !game.is_real_time()
        || if game.blocks(actor) {
            interacts
        } else {
            is_stepped_on
        }
    {
        errands.push(Errand::Meet(actor));
    }
    if interacts && !game.blocks(actor) {
        errands.push(Errand::Examine(actor));
    }
    if role.is_pushable {
        errands.extend(Direction::ALL.map(|way| Errand::Push(actor, way)));
    }
    for ability in game.field_abilities().map(|field| field.ability) {
        let (name, tokens) = (Arc::<str>::from(ability.name()), ability.tokens());
        let is_for_it = |rule: &&Arc<crate::story::Rule>| {
            rule.block
                .name(&field::WITH)
                .is_none_or(|with| same_name(with, &name))
        };
        let is_immune = role.immune.iter().any(|immune| same_name(immune, &name));
        let lights =
            role.is_lightable && tokens.has(Token::Light) && !own.is_open && study.involves(role);
        let is_line = ability.cell(Column::Target) == "line";
        let fetches = is_line && role.is_pickup && has_goods;
        if game
            .rules_of(Owner::Actor(actor), Trigger::Hit)
            .filter(is_for_it)
            .any(|rule| study.acts(rule))
            || !is_immune && (lights || fetches || is_foe && tokens.has(Token::Damage))
        {
            errands.push(Errand::Strike(actor, name.clone()));
        }
        if is_line && role.is_pullable && !role.is_pickup {
            for distance in (2..=Weapon::of(game, ability).range).rev() {
                errands.extend(
                    Direction::ALL.map(|way| Errand::Pull(actor, name.clone(), way, distance)),
                );
            }
        }
    }
}

impl Errand {
    fn actor(&self) -> Option<ActorId> {
        match self {
            Self::Meet(actor)
            | Self::Examine(actor)
            | Self::Push(actor, _)
            | Self::Strike(actor, _)
            | Self::Pull(actor, ..) => Some(*actor),
            Self::Choose(_)
            | Self::Puzzle { .. }
            | Self::Touch(_)
            | Self::Cross(_)
            | Self::Use(..)
            | Self::Drop(..)
            | Self::Wait(_) => None,
        }
    }

    /// The same errand on an actor that has since become something else is another.
    pub(super) fn key(&self, game: &Game) -> u64 {
        let subject = self
            .actor()
            .map(|actor| (&game.actor(actor).form, game.actor(actor).is_open));
        let row = if let Self::Choose(row) = self {
            game.menu().map(|menu| menu.rows[*row].label.clone())
        } else {
            None
        };
        hashed((self, game.state.map, subject, row))
    }

    fn words(&self, game: &Game) -> String {
        let name = self
            .actor()
            .map(|actor| game.name(actor))
            .unwrap_or_default();
        match self {
            Self::Choose(row) => format!(
                "Choose “{}”",
                game.menu()
                    .map(|menu| menu.rows[*row].label.clone())
                    .unwrap_or_default()
            ),
            Self::Puzzle { wins: true } => "Win the puzzle".to_owned(),
            Self::Puzzle { wins: false } => "Give the puzzle up".to_owned(),
            Self::Meet(_) | Self::Examine(_) => format!("Go to {name}"),
            Self::Push(_, way) => format!("Push {name} {}", way.name()),
            Self::Strike(_, ability) => format!("Use {ability} on {name}"),
            Self::Pull(_, ability, way, _) => format!("Pull {name} {} with {ability}", way.name()),
            Self::Touch(tile) => format!("Go to the tile {}", game.map().1.legend()[*tile]),
            Self::Cross(map) => format!("Go to {}", game.play_map(*map).name),
            Self::Use(_, item) => format!("Use {item}"),
            Self::Drop(_, item) => format!("Drop {item}"),
            Self::Wait(_) => "Wait".to_owned(),
        }
    }

    pub(super) fn carry_out(&self, pilot: &mut Pilot) -> Result<(), Setback> {
        pilot.announce(self.words(&pilot.game));
        match self {
            Self::Choose(row) => {
                if let Some(menu) = pilot.game.menu() {
                    pilot.choose(&menu, *row)?;
                }
            }
            Self::Puzzle { wins } => pilot.end_puzzle(*wins)?,
            Self::Meet(actor) => {
                pilot.make_room(usize::from(pilot.study.can_fill_bags))?;
                steer::walk_into(
                    pilot,
                    &|game, at, _| game.area(*actor).contains(at),
                    Some(*actor),
                )?;
            }
            Self::Examine(actor) => {
                if steer::walk_until(
                    pilot,
                    &|game, at, _| game.area(*actor).contains(at),
                    Some(*actor),
                )? {
                    pilot.click(pilot.game.position())?;
                }
            }
            Self::Push(actor, way) => steer::walk_into(
                pilot,
                &|game, at, facing| facing == *way && game.area(*actor).contains(at),
                Some(*actor),
            )?,
            Self::Strike(actor, ability) => steer::strike(pilot, *actor, ability, &|_, _, _| true)?,
            Self::Pull(actor, ability, way, distance) => {
                let offset = Position::new(way.offset().x * distance, way.offset().y * distance);
                steer::strike(pilot, *actor, ability, &|game, at, _| {
                    at - offset == game.actor(*actor).position
                })?;
            }
            Self::Touch(tile) => {
                let has_tile = |game: &Game, at: Position, _| {
                    game.map()
                        .1
                        .layers()
                        .iter()
                        .any(|layer| layer.cells().get(at).legend_index() == Some(*tile))
                };
                steer::walk_into(pilot, &has_tile, None)?;
                let here = pilot.game.position();
                if pilot.game.mode() == Mode::World
                    && !pilot.game.tiles_in(Area::between(here, here)).is_empty()
                {
                    pilot.click(here)?;
                }
            }
            Self::Cross(map) => {
                let is_beyond = |game: &Game, at, _| {
                    game.across(game.state.map, at)
                        .is_some_and(|(other, _)| other == *map)
                };
                steer::walk_into(pilot, &is_beyond, None)?;
            }
            Self::Use(member, item) => {
                let is_worn = pilot
                    .game
                    .world
                    .ability(item)
                    .is_some_and(|ability| ability.kind() == AbilityKind::Equipment);
                pilot.item_action(*member, item, USE, (!is_worn).then_some(*member))?;
            }
            Self::Drop(member, item) => pilot.item_action(*member, item, DROP, None)?,
            Self::Wait(ticks) => steer::wait(pilot, *ticks)?,
        }
        pilot.settle_until_choice()?;
        if pilot.study.has_trigger(&[Trigger::Timer]) || matches!(self, Self::Pull(..)) {
            steer::wait(pilot, PAUSE)?;
        }
        Ok(())
    }
}
