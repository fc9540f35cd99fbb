//! Those who walk, and show one picture while they do.

use std::collections::BTreeMap;
use std::sync::Arc;

use dungeon_content::property::actor;
use dungeon_content::{Image, Subject};

use dungeon_sim::Mode;

use super::Tick;
use super::score::{Fault, Finding};
use crate::play::image_of;

/// Nobody is judged by fewer ticks of walking one way.
const LEAST_TICKS: u32 = 18;

/// By Unique Name, or for those made in play by their Granter.
#[derive(Default)]
pub(super) struct Walkers(BTreeMap<String, Walker>);

struct Walker {
    subject: Subject,
    /// For each direction, the first picture and the ticks.
    ways: [Option<(*const Image, u32)>; 4],
    is_animated: bool,
}

impl Walkers {
    pub(super) fn watch(&mut self, tick: &Tick<'_>) {
        let (game, feel) = (tick.stage.game(), &tick.stage.feel);
        let walking = game
            .actors_in_view()
            .filter(|own| own.step.is_some() && own.is_walking);
        // A crate that is pushed does not walk.
        for actor in
            walking.filter(|own| !own.is_hidden && (own.is_alive || game.mode() == Mode::Cutscene))
        {
            let Some(image) = image_of(game, feel, &actor).map(Arc::as_ptr) else {
                continue;
            };
            let walker = self.0.entry(actor.name.to_owned()).or_insert_with(|| {
                let key = actor.key.or_else(|| game.content().actor_named(actor.name));
                Walker {
                    subject: key
                        .map_or_else(|| Subject::Type(actor.name.to_owned()), Subject::Actor),
                    ways: [None; 4],
                    is_animated: false,
                }
            });
            let (first, ticks) = walker.ways[actor.facing as usize].get_or_insert((image, 0));
            *ticks += 1;
            // A picture for being hurt is no walk.
            walker.is_animated |=
                *first != image && actor.animation.frame(0) != actor.animation.frame(1);
        }
    }

    pub(super) fn finding(self) -> Finding {
        let is_known = |walker: &Walker| {
            walker.is_animated
                || walker
                    .ways
                    .iter()
                    .flatten()
                    .any(|(_, ticks)| *ticks >= LEAST_TICKS)
        };
        let known: Vec<_> = self
            .0
            .into_iter()
            .filter(|(_, walker)| is_known(walker))
            .collect();
        let all = known.len();
        let fault = |(name, walker): (String, Walker)| {
            let fault = Fault {
                text: format!(
                    "{name} slides. Give it a walk animation, or a Sprite of several frames"
                ),
                subject: walker.subject,
                property: actor::ANIMATIONS.name.to_owned(),
            };
            (fault, 1.0 / all as f64)
        };
        let faults: Vec<_> = known
            .into_iter()
            .filter(|(_, own)| !own.is_animated)
            .map(fault)
            .collect();
        Finding {
            name: "Walk animations",
            most: 12,
            seen: format!("{} of {all} walkers slid", faults.len()),
            value: (all > 0).then_some(faults.len() as f64),
            faults,
        }
    }
}
