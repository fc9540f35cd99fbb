//! A deed in a designer's words.

use super::deed::{Act, Deed, Pick, Turn};
use super::ground::Place;
use super::model::Model;
use crate::{ActorId, Event};

impl Model {
    /// What a turn does, in words, and where. `name` is what to call its actor, if not as the model does.
    pub(super) fn describe(&mut self, turn: &Turn, name: Option<String>) -> (String, Place) {
        self.load(&turn.from);
        let (target, place) = self.target_of(&turn.deed);
        let name = target.map_or_else(
            || format!("{} on {}", place.1, self.game.map().0),
            |actor| name.unwrap_or_else(|| self.game.name(actor)),
        );
        let name = name
            .strip_suffix("~0")
            .map_or(name.clone(), |bag| format!("the {bag}"));
        self.begin(&turn.deed, &turn.picks);
        let telling = |event: &Event| match (event, &turn.deed.act) {
            (_, Act::Begin) => None,
            (Event::KeyTurned { key, .. }, _) => Some(format!("Turn {key} in {name}")),
            (Event::Pushed, Act::Step(way)) => Some(format!(
                "Push {name} {} to {}",
                way.name(),
                place.1.step(*way)
            )),
            (Event::Stepped, _) if !self.game.play_map(place.0).map.size().contains(place.1) => {
                Some(format!("Cross to {}", self.game.map().0))
            }
            (Event::BattleStarted, _) => Some(format!("Fight {name}")),
            (Event::Stepped, _)
                if target.is_some_and(|actor| {
                    self.game
                        .state
                        .actors
                        .get(actor.0)
                        .is_some_and(|live| live.role.is_pickup)
                }) =>
            {
                Some(format!("Pick up {name}"))
            }
            (Event::Stepped, _) => Some(format!("Step on {name}")),
            _ => None,
        };
        let mut words = self
            .game
            .events
            .iter()
            .find_map(telling)
            .unwrap_or_else(|| match &turn.deed.act {
                Act::Begin => "Start".to_owned(),
                Act::Use(_, item) => format!("Use {item}"),
                Act::Drop(item) => format!("Drop {item}"),
                _ => format!("Go to {name}"),
            });
        for pick in turn.choices() {
            words += &match (pick, self.game.menu()) {
                (Pick::Answer(index), Some(menu)) => {
                    format!(", answer “{}”", menu.rows[*index].label)
                }
                (Pick::Take(item), _) => format!(
                    ", {} {item}",
                    if target.is_some_and(|shop| self.game.role(shop).is_free) {
                        "take"
                    } else {
                        "buy"
                    }
                ),
                (Pick::Sell(item), _) => format!(", part with {item}"),
                (Pick::TakeAll, _) => ", take all".to_owned(),
                _ => String::new(),
            };
            self.pick(pick);
        }
        (words.replace(char::is_control, " "), place)
    }

    /// The cell that a deed is aimed at in the loaded state, and the actor there.
    pub(super) fn target_of(&mut self, deed: &Deed) -> (Option<ActorId>, Place) {
        let (map, at) = deed.stand;
        self.game.place_party(map, at);
        let at = match deed.act {
            Act::Step(way) | Act::Confirm(way, _) | Act::Click(way) => at.step(way),
            Act::Underfoot => at,
            _ => return (None, deed.stand),
        };
        let cell = dungeon_content::Area::between(at, at);
        let actors = match deed.act {
            Act::Click(_) => self.game.over_blockers(cell),
            _ => self.game.actors_in(cell),
        };
        let is_step = matches!(deed.act, Act::Step(_));
        (
            actors.into_iter().min_by_key(|actor| {
                (
                    !self.game.blocks(*actor),
                    !is_step && !self.is_worth_a_try(*actor),
                )
            }),
            (map, at),
        )
    }
}
