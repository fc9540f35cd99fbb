//! Why a game cannot be won: what the party never comes to, and what keeps it from that.

use dungeon_content::{Area, Direction, Position};

use super::generous::Analysis;
use super::model::Model;
use super::{Culprit, Solution};
use crate::ActorId;
use crate::world::MapIndex;

impl Culprit {
    pub(super) fn general(message: String) -> Self {
        Self {
            message,
            actor: None,
            map: None,
            area: Area::default(),
        }
    }
}

/// It goes by the generous game if it is given that, and else by all that the search has met.
pub(super) fn explain(model: &mut Model, generous: Option<&Analysis<'_>>, solution: &mut Solution) {
    model.load(&model.start());
    if !model.study.can_be_won {
        return solution.obstacles.push(Culprit::general(
            "No actor is a Goal, and no rule has Win".to_owned(),
        ));
    }
    if let Some(generous) = generous {
        for node in &mut model.ground.nodes {
            node.is_reached = generous.is_reached(node.place);
        }
    }
    let (game, ground, general) = (&model.game, &model.ground, Culprit::general);
    let is_reached = |map, at| {
        ground
            .node_at((map, at))
            .map(|node| &ground.nodes[node])
            .filter(|node| !node.is_wall)
            .map(|node| node.is_reached)
    };
    let has_fired = |rule: &str| {
        generous.map_or_else(
            || model.fired.contains(rule),
            |generous| generous.has_fired(rule),
        )
    };
    let is_ever_unlocked = |actor| {
        generous.map_or_else(
            || model.was_ever_unlocked(actor),
            |generous| generous.may_unlock(actor),
        )
    };
    let most_held = |item: &str| {
        generous.map_or_else(
            || model.most_ever_held(item),
            |generous| generous.most_held(item),
        )
    };
    let never_holds = |rule: &crate::story::Rule| {
        let condition = rule
            .condition
            .as_ref()
            .filter(|_| model.study.acts(rule) && !has_fired(&rule.label))?;
        Some(format!(
            "The condition of {} never holds: {condition}",
            rule.label
        ))
    };
    solution.obstacles.extend(
        game.world
            .rules
            .iter()
            .filter_map(|rule| never_holds(rule))
            .map(general),
    );

    let (mut wanted, mut gates) = (Vec::new(), Vec::new());
    for actor in (0..game.state.actors.len())
        .map(ActorId)
        .filter(|actor| !game.party().contains(actor))
    {
        let (Some(map), area, role) = (game.actor(actor).map, game.area(actor), game.role(actor))
        else {
            continue;
        };
        let culprit = |message| Culprit {
            message,
            actor: Some(game.name(actor)),
            map: Some(game.play_map(map).name.to_string()),
            area,
        };
        let beside = || {
            area.positions()
                .flat_map(|at| Direction::ALL.map(|way| at.step(way)))
                .filter(|at| !area.contains(*at))
                .filter_map(|at| is_reached(map, at))
        };
        let is_stood_on = area.positions().any(|at| is_reached(map, at) == Some(true));
        if !is_stood_on && !beside().any(|is_reached| is_reached) {
            let things: Vec<_> = game
                .actor(actor)
                .inventory
                .iter()
                .filter(|slot| model.is_precious(&slot.name))
                .map(|slot| &*slot.name)
                .collect();
            let what = if role.is_goal {
                ", the Goal,".to_owned()
            } else if !things.is_empty() {
                format!(", with {},", things.join(" and "))
            } else if role.rules.iter().any(|rule| model.study.acts(rule)) {
                String::new()
            } else {
                continue;
            };
            wanted.extend(ground.node_at((map, area.origin)));
            solution.out_of_reach.push(culprit(format!(
                "{}{what} is out of reach",
                game.name(actor)
            )));
            continue;
        }
        let stays_locked = game.is_locked(actor) && !is_ever_unlocked(actor);
        let holds_something = game
            .actor(actor)
            .inventory
            .iter()
            .any(|slot| model.is_precious(&slot.name));
        let message = if role.is_pushable {
            format!("{} cannot be pushed out of the way", game.name(actor))
        } else {
            game.why_blocks(actor) + &key_shortage(model, actor, most_held)
        };
        if stays_locked && (holds_something || role.is_goal || model.is_involved(actor)) {
            solution.obstacles.push(culprit(message));
        } else if game.blocks(actor) && (!is_stood_on || role.is_pushable) || stays_locked {
            gates.push((actor, culprit(message)));
        }
        solution.obstacles.extend(
            role.rules
                .iter()
                .filter_map(|rule| never_holds(rule))
                .map(culprit),
        );
    }
    let behind = cut_off_with(model, wanted);
    let bars_the_way = |actor: ActorId| {
        game.area(actor)
            .positions()
            .filter_map(|at| ground.node_at((game.actor(actor).map?, at)))
            .any(|node| behind[node])
    };
    let (barring, others): (Vec<_>, Vec<_>) = gates
        .into_iter()
        .partition(|(actor, _)| bars_the_way(*actor));
    solution
        .obstacles
        .splice(0..0, barring.into_iter().map(|(_, culprit)| culprit));
    if solution.obstacles.is_empty() {
        solution.obstacles.extend(
            others
                .into_iter()
                .filter(|(actor, _)| game.role(*actor).is_pushable)
                .map(|(_, culprit)| culprit),
        );
    }
    // The search of every input has found that a way which seemed open cannot be played.
    if solution.obstacles.is_empty() {
        solution
            .obstacles
            .extend(solution.reasons.drain(..).map(general));
    }
    if solution.obstacles.is_empty() {
        let why = if solution.out_of_reach.is_empty() {
            "Everything can be reached, but no way of playing wins"
        } else {
            "No floor leads there, or what is in the way cannot all be opened in one game"
        };
        solution.obstacles.push(general(why.to_owned()));
    }

    // Nobody stands on a chest or a portal, and yet it is not out of reach.
    let is_shaded = |map, at: Position| {
        let is_at_hand = |node: usize| {
            ground.nodes[node].is_cut
                && !behind[node]
                && Direction::ALL
                    .iter()
                    .any(|way| is_reached(map, at.step(*way)) == Some(true))
        };
        is_reached(map, at) == Some(false) && !ground.node_at((map, at)).is_some_and(is_at_hand)
    };
    for (index, play_map) in game.play_maps().enumerate() {
        let mut runs: Vec<Area> = Vec::new();
        for at in play_map
            .map
            .size()
            .area()
            .positions()
            .filter(|at| is_shaded(MapIndex(index), *at))
        {
            match runs
                .last_mut()
                .filter(|run| run.last() + Position::new(1, 0) == at)
            {
                Some(run) => run.size.width += 1,
                None => runs.push(Area::between(at, at)),
            }
        }
        solution.unreached.push((play_map.name.to_string(), runs));
    }
}

/// For each node, whether it is never stood on, and leads over others like it to one of `wanted`.
fn cut_off_with(model: &Model, mut wanted: Vec<usize>) -> Vec<bool> {
    let (game, ground) = (&model.game, &model.ground);
    let portal = |actor: &crate::state::Actor| {
        Some((
            ground.node_at((actor.map?, actor.position))?,
            ground.node_at(actor.role.portal?)?,
        ))
    };
    let portals: Vec<_> = game.state.actors.iter().filter_map(portal).collect();
    let mut is_behind = vec![false; ground.nodes.len()];
    while let Some(node) = wanted.pop() {
        if !ground.nodes[node].is_wall
            && !ground.nodes[node].is_reached
            && !std::mem::replace(&mut is_behind[node], true)
        {
            wanted.extend(
                ground
                    .exits(node)
                    .filter_map(|(.., next)| {
                        ground.nodes[next]
                            .across
                            .map_or(Some(next), |across| ground.node_at(across))
                    })
                    .chain(
                        portals
                            .iter()
                            .filter(|(_, landing)| *landing == node)
                            .map(|(entrance, _)| *entrance),
                    ),
            );
        }
    }
    is_behind
}

/// What follows "is locked", if the party never has a whole key for it.
fn key_shortage(
    model: &Model,
    actor: ActorId,
    most_held: impl Fn(&str) -> dungeon_content::Amount,
) -> String {
    let game = &model.game;
    let fits = |key: &&std::sync::Arc<dungeon_content::Ability>| {
        game.locks(actor).any(|lock| {
            dungeon_content::same_name(key.cell(dungeon_content::Column::Opens), &lock.name)
        })
    };
    let Some(key) = game.content().abilities().rows.iter().find(fits) else {
        return if game.is_locked(actor) {
            "; no key fits it".to_owned()
        } else {
            String::new()
        };
    };
    let shop = (0..game.state.actors.len()).map(ActorId).find(|shop| {
        game.role(*shop).trades
            && !game.role(*shop).is_free
            && !game.amount_held(&[*shop], key.name()).is_zero()
    });
    let for_sale = shop
        .map(|shop| format!(", which {} sells for {} Ess", game.name(shop), key.value()))
        .unwrap_or_default();
    match most_held(key.name()) {
        most if most.is_zero() => format!("; the party never gets {}{for_sale}", key.name()),
        most => format!(
            "; the party never holds more than {most} {}{for_sale}",
            key.name()
        ),
    }
}
