//! Actors that share a cell. Only one of them answers an interaction, so even idle talk can keep another from it.

use dungeon_content::rules::Trigger;
use dungeon_content::{Area, Surface};

use crate::collections::{OrderedMap, OrderedSet};
use crate::role::Role;
use crate::state::Actor;
use crate::story::Rule;
use crate::{ActorId, Game};

fn has_interaction(rules: &[std::sync::Arc<Rule>]) -> bool {
    rules.iter().any(|rule| rule.trigger == Trigger::Interact)
}

/// Whether an interaction does something to it without a rule.
pub(super) fn has_default(role: &Role) -> bool {
    role.is_door || role.is_hostile || role.is_goal || role.is_free || role.trades
}

/// Whether it stays where it is, and could take an interaction for itself.
pub(in crate::solve) fn stands_and_answers(game: &Game, actor: &Actor) -> bool {
    let role = &actor.role;
    let answers = has_default(role)
        || has_interaction(&role.rules)
        || has_interaction(&game.world.rules)
        || game.locks_of(actor).next().is_some();
    answers && role.movement.is_none()
}

/// Those that start on a cell with another actor that answers, or with a tile that does.
pub(super) fn rivals(game: &Game) -> OrderedSet<usize> {
    let (mut first_on, mut rivals) = (OrderedMap::default(), OrderedSet::default());
    for (index, actor) in game.state.actors.iter().enumerate() {
        let is_placed = actor.made_from.is_none() && !game.party().contains(&ActorId(index));
        let Some(map) = actor
            .map
            .filter(|_| is_placed && stands_and_answers(game, actor))
        else {
            continue;
        };
        let play_map = game.play_map(map);
        let area = Area::new(actor.position, actor.role.size);
        for at in area.intersection(play_map.map.size().area()).positions() {
            let first = *first_on.entry((map, at)).or_insert(index);
            let layers = play_map.map.layers().iter();
            let mut tiles = layers.filter_map(|layer| {
                play_map
                    .tile_rules
                    .get(layer.cells().get(at).legend_index()?)
            });
            if first != index || tiles.any(|rules| has_interaction(rules)) {
                rivals.extend([first, index]);
            }
        }
    }
    rivals
}
