//! The deeds that are worth trying from where the party can walk.

use super::{Footing, Reach};
use crate::ActorId;
use crate::solve::deed::{Act, Deed};
use crate::solve::ground::Place;
use crate::solve::model::Model;
use dungeon_content::Direction;
use dungeon_content::rules::Trigger;

impl Model {
    /// Whether a click on a blocked cell may come to something else than a step into it.
    fn has_something_over(&self, reach: &Reach, node: usize) -> bool {
        let z_index = |actor: ActorId| self.game.role(actor).z_index;
        let blockers = reach.on(node).filter(|actor| self.game.blocks(*actor));
        blockers.map(z_index).max().is_some_and(|level| {
            reach
                .on(node)
                .any(|actor| z_index(actor) > level && self.is_worth_a_try(actor))
        })
    }

    /// Each with the actor that it is about, if it is about just one.
    pub(in crate::solve) fn deeds(&mut self, reach: &mut Reach) -> Vec<(Deed, Option<ActorId>)> {
        let place = self.place();
        let facing = self.game.actor(self.game.leader()).facing;
        let mut deeds = Vec::new();
        let mut tried = Vec::new();
        // One who is poised loses that by any step, and may never have it again.
        if reach.nodes.is_empty() || reach.is_poised {
            deeds.extend(Direction::ALL.map(|way| {
                (
                    Deed {
                        stand: place,
                        act: Act::Step(way),
                    },
                    None,
                )
            }));
        }
        if reach.is_poised {
            deeds.push((
                Deed {
                    stand: place,
                    act: Act::Confirm(facing, None),
                },
                None,
            ));
        }
        for node in reach.nodes.clone() {
            let is_plain = self.footing(reach, node) == Footing::Plain;
            let only = |reach: &Reach, node| {
                reach
                    .on(node)
                    .next()
                    .filter(|_| is_plain && reach.on(node).count() == 1)
            };
            deeds.extend(self.answers(reach, node).then(|| {
                (
                    Deed {
                        stand: self.ground.nodes[node].place,
                        act: Act::Underfoot,
                    },
                    only(reach, node),
                )
            }));
            for (stand, way, onto) in self.ground.exits(node).collect::<Vec<_>>() {
                let (footing, about) = (self.footing(reach, onto), only(reach, onto));
                // A rule may turn the cell underfoot into a wall, which cannot be stepped back onto.
                let side_matters =
                    self.study.reads_position || self.study.changing_cells.contains(&stand);
                // It comes to the same from any side, unless the side decides where it goes or who joins in.
                let is_sideless = |actor: &ActorId| {
                    !side_matters
                        && !self.game.role(*actor).is_pushable
                        && !self.game.role(*actor).is_hostile
                };
                if footing == Footing::Blocked {
                    let sideless = about.filter(is_sideless);
                    if sideless.is_none_or(|actor| !tried.contains(&actor))
                        && self.answers(reach, onto)
                    {
                        tried.extend(sideless);
                        deeds.push((
                            Deed {
                                stand,
                                act: Act::Step(way),
                            },
                            about,
                        ));
                    }
                    if self.has_something_over(reach, onto) {
                        deeds.push((
                            Deed {
                                stand,
                                act: Act::Click(way),
                            },
                            None,
                        ));
                    }
                    continue;
                }
                let leads_out = reach.is_pinned
                    || self
                        .passage(reach, stand, onto)
                        .is_none_or(|(to, _)| !reach.is_inside[to]);
                deeds.extend(leads_out.then_some((
                    Deed {
                        stand,
                        act: Act::Step(way),
                    },
                    about,
                )));
                if (leads_out || footing != Footing::Plain || side_matters)
                    && self.answers(reach, onto)
                {
                    let behind = (stand.0, stand.1 - way.offset());
                    let is_inside = |from: &Place| {
                        self.ground
                            .node_at(*from)
                            .is_some_and(|node| reach.is_inside[node])
                    };
                    let by_portal = reach
                        .journeys
                        .iter()
                        .filter(|(_, taken, landing)| (*taken, *landing) == (way, stand))
                        .map(|(from, ..)| *from);
                    let run_up = is_plain
                        .then_some(behind)
                        .into_iter()
                        .chain(by_portal)
                        .find(is_inside);
                    deeds.extend(
                        (run_up.is_some() || reach.is_pinned && self.knows_facing && facing == way)
                            .then_some((
                                Deed {
                                    stand,
                                    act: Act::Confirm(way, run_up),
                                },
                                None,
                            )),
                    );
                }
            }
        }
        if self.study.has_trigger(&[Trigger::Use]) {
            let places = reach
                .nodes
                .iter()
                .map(|node| self.ground.nodes[*node].place);
            let stands: Vec<_> = match self.study.reads_position && !reach.is_pinned {
                true => places.collect(),
                false => {
                    let is_changing =
                        |own: &Place| *own != place && self.study.changing_cells.contains(own);
                    [place]
                        .into_iter()
                        .chain(places.filter(is_changing))
                        .collect()
                }
            };
            for stand in stands {
                self.game.place_party(stand.0, stand.1);
                let carried = self.game.party().iter().flat_map(|member| {
                    self.game
                        .actor(*member)
                        .inventory
                        .iter()
                        .map(|slot| (*member, slot.name.clone()))
                });
                let usable = carried.filter(|(member, item)| {
                    self.game.use_event(*member, &Some(item.clone())).is_some()
                });
                deeds.extend(usable.map(|(member, item)| {
                    (
                        Deed {
                            stand,
                            act: Act::Use(member, item),
                        },
                        None,
                    )
                }));
            }
        }
        self.stand(place, facing);
        deeds
    }
}
