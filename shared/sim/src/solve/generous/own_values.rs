//! What an actor's own values could come to. Each that rules set is followed as a flag of that figure's.

use dungeon_content::expression::Datum;
use dungeon_content::rules::{LiveStat, OwnValue, value_key};

use super::values::{Range, UNBOUNDED};
use super::{Analysis, Fact, Grown, Owner, START};
use crate::ActorId;

impl Analysis<'_> {
    /// What a name comes to, if it does all through the run.
    pub(super) fn constant(&self, name: &str, owner: Owner) -> Option<Datum> {
        let own = match owner {
            Owner::Figure(figure) => Some((&*self.figures[figure].forms[0], self.id_of(figure))),
            Owner::Game | Owner::Tile(..) => None,
        };
        self.game.constant(name, own)
    }

    /// A template has none.
    fn id_of(&self, figure: usize) -> Option<ActorId> {
        (figure < self.game.state.actors.len()).then_some(ActorId(figure))
    }

    /// The name of the flag that stands for the value, which starts as the actor has it.
    fn flag_for(&mut self, figure: usize, key: &str) -> String {
        let name = format!("{figure}.{key}");
        let role = &self.figures[figure].forms[0];
        let now = self.id_of(figure).map_or_else(
            || role.custom_value(key),
            |id| self.game.custom_value(id, key),
        );
        let value = if self.game.may_become(role) {
            Range::ANY
        } else {
            Range::of(&now)
        };
        self.flags.entry(name.clone()).or_insert(Grown {
            value,
            step: START,
            growths: 0,
        });
        name
    }

    pub(super) fn own_value(&mut self, value: OwnValue<'_>, owner: Owner) -> Range {
        if LiveStat::named(value.property).is_some() {
            return Range {
                least: 0,
                most: UNBOUNDED,
            };
        }
        match self.figures_named(value.owner, owner)[..] {
            [figure] if value.row().is_none() => {
                let name = self.flag_for(figure, &value_key(value.property));
                self.flag(&name)
            }
            _ => Range::ANY,
        }
    }

    pub(super) fn assign(&mut self, name: &str, range: Range, owner: Owner) {
        let Some(value) = self.game.content().own_value(name) else {
            return self.set_flag(name, range);
        };
        for figure in self.figures_named(value.owner, owner) {
            let stat = LiveStat::named(value.property);
            if stat == Some(LiveStat::Hp) {
                self.hurt(figure);
            } else if stat.is_none() {
                let name = self.flag_for(figure, &value_key(value.property));
                self.set_flag(&name, range);
            } else if !std::mem::replace(&mut self.figures[figure].has_grown, true) {
                self.announce(&Fact::Figure(figure));
                self.enqueue(Owner::Figure(figure));
            }
        }
    }

    pub(super) fn hurt(&mut self, figure: usize) {
        self.watch(Fact::Figure(figure));
        if self.figures[figure].is_apart {
            self.defeat(figure);
        }
    }
}
