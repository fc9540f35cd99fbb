//! The events of the first release that carry words, made from those that carry ids. Nothing of Dungeon reads them.

use crate::{Event, Game, RowId};

impl Game {
    pub(crate) fn word_events(&mut self) -> &[Event] {
        self.worded_events.clear();
        self.worded_events.extend(self.events.iter().map(|event| {
            match event {
                Event::Refusal(refusal) => Event::Refused(refusal.words(&self.world.wording)),
                &Event::Ailment(actor, ailment) => Event::Afflicted {
                    actor,
                    what: ailment.phrase(),
                },
                Event::Move(actor, ability) => Event::Acted {
                    actor: *actor,
                    action: ability
                        .clone()
                        .map_or(RowId::Attack, RowId::Item)
                        .to_string(),
                },
                other => other.clone(),
            }
        }));
        &self.worded_events
    }
}
