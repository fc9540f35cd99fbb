//! Why a game cannot be won: what the party never comes to, and what keeps it from that.

use dungeon_content::{Area, Direction, Position};

use super::model::Model;
use super::{Culprit, Solution};
use crate::ActorId;
use crate::world::MapIndex;

/// After a search of every state.
pub(super) fn explain(model: &mut Model, solution: &mut Solution) {
    model.load(&model.start());
    let (game, ground) = (&model.game, &model.ground);
    let is_reached = |map, at| {
        ground
            .node_at((map, at))
            .map(|node| &ground.nodes[node])
            .filter(|node| !node.is_wall)
            .map(|node| node.is_reached)
    };
    let general = |message: String| Culprit {
        message,
        actor: None,
        map: None,
        area: Area::default(),
    };
    solution.obstacles.extend(
        (!model.study.can_be_won)
            .then(|| general("No actor is a Goal, and no rule has Win".to_owned())),
    );
    let never_holds = |rule: &crate::story::Rule| {
        let condition = rule
            .condition
            .as_ref()
            .filter(|_| model.study.acts(&rule.block) && !model.fired.contains(&rule.label))?;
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
            map: Some(game.world.terrain(map).name.to_string()),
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
            let what = match () {
                _ if role.is_goal => ", the Goal,".to_owned(),
                _ if !things.is_empty() => format!(", with {},", things.join(" and ")),
                _ if role.rules.iter().any(|rule| model.study.acts(&rule.block)) => String::new(),
                _ => continue,
            };
            solution.out_of_reach.push(culprit(format!(
                "{}{what} is out of reach",
                game.name(actor)
            )));
            continue;
        }
        let bars_the_way =
            game.blocks(actor) && !is_stood_on && beside().any(|is_reached| !is_reached);
        let stays_locked = game.is_locked(actor) && !model.was_ever_unlocked(actor);
        solution
            .obstacles
            .extend((bars_the_way || stays_locked).then(|| culprit(game.why_blocks(actor))));
        solution.obstacles.extend(
            role.rules
                .iter()
                .filter_map(|rule| never_holds(rule))
                .map(culprit),
        );
    }
    if solution.obstacles.is_empty() {
        let why = if solution.out_of_reach.is_empty() {
            "Everything can be reached, but no order of deeds wins"
        } else {
            "No floor leads there, or no order of deeds opens all that is on the way"
        };
        solution.obstacles.push(general(why.to_owned()));
    }

    for (index, terrain) in game.world.maps.iter().enumerate() {
        let mut runs: Vec<Area> = Vec::new();
        for at in terrain
            .map
            .size()
            .area()
            .positions()
            .filter(|at| is_reached(MapIndex(index), *at) == Some(false))
        {
            match runs
                .last_mut()
                .filter(|run| run.last() + Position::new(1, 0) == at)
            {
                Some(run) => run.size.width += 1,
                None => runs.push(Area::between(at, at)),
            }
        }
        solution.unreached.push((terrain.name.to_string(), runs));
    }
}
