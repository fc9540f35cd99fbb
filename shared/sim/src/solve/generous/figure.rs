//! An actor with all that may have become of it.

use dungeon_content::conditions::shop;
use dungeon_content::rules::{LEADER, PARTY, SELF};
use dungeon_content::{Amount, Area, fold, same_name};

use super::values::{UNBOUNDED, millionths};
use super::{Analysis, Fact, Owner, START, StepIndex};
use crate::role::CachedRole;
use crate::state::{Actor, ActorState, Origin};
use crate::world::MapIndex;
use crate::{ActorId, Game, Slot};

/// Each step here is the one that first brought that about.
pub(super) struct Figure {
    pub(super) map: Option<MapIndex>,
    pub(super) area: Area,
    /// What it is now, and then what it may become.
    pub(super) forms: Vec<CachedRole>,
    form_names: Vec<(String, StepIndex)>,
    origin: Option<Origin>,
    /// These two say that it may be among the party, and that it may be outside it.
    pub(super) is_of_party: bool,
    pub(super) is_apart: bool,
    /// A rule may have set its level.
    pub(super) has_grown: bool,
    /// It stands for any number of actors.
    is_template: bool,
    /// What the party has not had of it yet.
    goods: Vec<Slot>,
    ess: Amount,
    pub(super) locks: Vec<Slot>,
    blocks_now: bool,

    pub(super) met: Option<StepIndex>,
    pub(super) is_stood_on: bool,
    pub(super) struck: Option<StepIndex>,
    pub(super) defeated: Option<StepIndex>,
    pub(super) unlocked: Option<StepIndex>,
    pub(super) opened: Option<StepIndex>,
    pub(super) may_be_shut: bool,
    pub(super) is_pressed: bool,
    /// It may have left its cells.
    pub(super) cleared: Option<StepIndex>,
    /// A rule may have put it wherever the party is.
    pub(super) is_anywhere: bool,
}

impl Figure {
    pub(super) fn of(game: &Game, id: ActorId) -> Self {
        let mut figure = Self::new(game, game.actor(id));
        figure.is_of_party = game.party().contains(&id);
        figure.is_apart = !figure.is_of_party;
        figure.blocks_now = game.blocks(id);
        figure
    }

    fn new(game: &Game, actor: &Actor) -> Self {
        // What passes by itself only ever holds an actor back.
        let ActorState {
            ess,
            is_open,
            inventory,
            made_from,
            pulled,
            stroll,
            xp: _,
            mp_spent: _,
            values: _,
            states: _,
            is_removed: _,
            form: _,
            facing: _,
            motion: _,
            rest: _,
            waypoint: _,
            hp: _,
            clock: _,
            stunned: _,
            scared: _,
            immune: _,
        } = &actor.live;
        let locks: Vec<_> = game.locks_of(actor).cloned().collect();
        let is_on_its_way = pulled.is_some() || stroll.is_some();
        let is_moving = is_on_its_way || actor.role.movement.is_some();
        Self {
            map: actor.map,
            area: Area::new(actor.position, actor.role.size),
            forms: vec![actor.role.clone()],
            form_names: Vec::new(),
            origin: made_from.clone(),
            is_of_party: false,
            is_apart: true,
            has_grown: false,
            is_template: false,
            goods: inventory.clone(),
            ess: *ess,
            unlocked: locks.is_empty().then_some(START),
            locks,
            blocks_now: false,
            met: is_on_its_way.then_some(START),
            is_stood_on: stroll.is_some(),
            struck: None,
            defeated: None,
            opened: is_open.then_some(START),
            may_be_shut: !is_open,
            is_pressed: *is_open,
            cleared: is_moving.then_some(START),
            is_anywhere: is_on_its_way,
        }
    }

    pub(super) fn is_solid(&self) -> bool {
        let role = &self.forms[0];
        let opens = role.is_door && !role.is_hostile && !role.is_pushable && self.opened.is_some();
        self.blocks_now && self.cleared.is_none() && !opens
    }

    /// Whether a step onto it always ends somewhere else.
    pub(super) fn is_sure_portal(&self) -> bool {
        self.forms[0].portal.is_some() && self.locks.is_empty() && self.cleared.is_none()
    }

    pub(super) fn may_move(&self) -> bool {
        self.forms
            .iter()
            .any(|role| role.movement.is_some() || role.is_pullable)
    }

    pub(super) fn most_cells(&self) -> u64 {
        if self.is_template {
            u32::MAX.into()
        } else {
            self.forms.iter().map(|role| role.size.count()).sum()
        }
    }

    pub(super) fn form_step(&self, form: usize) -> Option<StepIndex> {
        Some(self.form_names.get(form.checked_sub(1)?)?.1)
    }
}

impl Analysis<'_> {
    /// A name such as `Rat~2` may be any of its kind.
    pub(super) fn figures_named(&mut self, name: &str, owner: Owner) -> Vec<usize> {
        match (name, owner) {
            (SELF, Owner::Figure(figure)) => vec![figure],
            (SELF, Owner::Game | Owner::Tile(..)) => Vec::new(),
            (LEADER, _) => vec![self.game.leader().0],
            _ => {
                if let Some(actor) = self.game.world.actor_named(name) {
                    return vec![actor.0];
                }
                self.watch(Fact::Maps);
                if name == PARTY {
                    let all = 0..self.figures.len();
                    return all
                        .filter(|figure| self.figures[*figure].is_of_party)
                        .collect();
                }
                let template = name.split('~').next().unwrap_or(name);
                let is_one = |figure: &usize| {
                    self.figures[*figure]
                        .origin
                        .as_ref()
                        .is_some_and(|origin| same_name(&origin.template, template))
                };
                (self.game.world.actors.len()..self.figures.len())
                    .filter(is_one)
                    .collect()
            }
        }
    }

    /// Notes that one of a figure's facts has come about, if it had not.
    pub(super) fn mark(&mut self, figure: usize, fact: fn(&mut Figure) -> &mut Option<StepIndex>) {
        if fact(&mut self.figures[figure]).is_none() {
            let step = self.credit();
            *fact(&mut self.figures[figure]) = Some(step);
            self.reconsider(figure);
        }
    }

    pub(super) fn unlock(&mut self, figure: usize) {
        self.mark(figure, |figure| &mut figure.unlocked);
    }

    pub(super) fn open(&mut self, figure: usize) {
        self.mark(figure, |figure| &mut figure.opened);
    }

    pub(super) fn shut(&mut self, figure: usize) {
        if !std::mem::replace(&mut self.figures[figure].may_be_shut, true) {
            self.reconsider(figure);
        }
    }

    pub(super) fn clear(&mut self, figure: usize) {
        self.mark(figure, |figure| &mut figure.cleared);
    }

    pub(super) fn defeat(&mut self, figure: usize) {
        self.mark(figure, |figure| &mut figure.struck);
        self.mark(figure, |figure| &mut figure.defeated);
        self.clear(figure);
        self.take_ess(figure);
        for role in self.figures[figure].forms.clone() {
            if role.is_goal {
                self.win();
            }
            for drop in role
                .talents()
                .drops
                .iter()
                .filter(|drop| !drop.number.is_zero())
            {
                self.gain(&drop.name, UNBOUNDED, true);
            }
        }
    }

    pub(super) fn join(&mut self, figure: usize) {
        if !std::mem::replace(&mut self.figures[figure].is_of_party, true) {
            let is_template = self.figures[figure].is_template;
            for slot in std::mem::take(&mut self.figures[figure].goods) {
                let amount = if is_template {
                    UNBOUNDED
                } else {
                    millionths(slot.amount)
                };
                self.gain(&slot.name, amount, true);
            }
            self.displace(figure);
            self.reconsider(figure);
            self.announce(&Fact::Maps);
        }
    }

    pub(super) fn leave(&mut self, figure: usize) {
        self.is_vague |= figure == self.game.leader().0;
        if !std::mem::replace(&mut self.figures[figure].is_apart, true) {
            // It may take a lock along that it was given.
            self.unlock(figure);
            self.displace(figure);
        }
    }

    /// Like [`Self::figures_named`], but a Granter stands for a new actor.
    pub(super) fn foes_named(&mut self, name: &str, owner: Owner) -> Vec<usize> {
        if self.game.granter(name).is_none() {
            return self.figures_named(name, owner);
        }
        self.spawn(name);
        self.spawned
            .get(fold(name).as_ref())
            .copied()
            .into_iter()
            .collect()
    }

    /// A rule or a line has moved it, and it may now be met at once.
    pub(super) fn displace(&mut self, figure: usize) {
        if std::mem::replace(&mut self.figures[figure].is_anywhere, true) {
            return;
        }
        self.figures[figure].is_stood_on = true;
        self.mark(figure, |figure| &mut figure.met);
        self.clear(figure);
        self.reconsider(figure);
        self.announce(&Fact::Maps);
    }

    pub(super) fn spawn(&mut self, template: &str) {
        let origin = Origin {
            template: template.to_owned(),
            number: 0,
            home: Default::default(),
        };
        if !self.spawned.contains_key(fold(template).as_ref())
            && let Some(actor) = self.game.rebuild(usize::MAX, Some(&origin), None)
        {
            self.spawned
                .insert(fold(template).into_owned(), self.figures.len());
            self.figures.push(Figure {
                is_template: true,
                origin: Some(origin),
                ..Figure::new(self.game, &actor)
            });
            self.displace(self.figures.len() - 1);
        }
    }

    pub(super) fn take_form(&mut self, figure: usize, granter: &str) {
        if !self.figures[figure]
            .form_names
            .iter()
            .any(|(name, _)| same_name(name, granter))
            && let Some(actor) =
                self.game
                    .rebuild(figure, self.figures[figure].origin.as_ref(), Some(granter))
        {
            let step = self.credit();
            let has_grown = actor.role.size != self.figures[figure].area.size;
            self.is_vague |= has_grown && self.figures[figure].is_of_party;
            self.figures[figure]
                .form_names
                .push((granter.to_owned(), step));
            self.figures[figure].forms.push(actor.role);
            self.clear(figure);
            self.reconsider(figure);
            if has_grown {
                self.displace(figure);
            }
        }
    }

    pub(super) fn take_ess(&mut self, figure: usize) {
        let ess = millionths(std::mem::take(&mut self.figures[figure].ess));
        self.earn(if self.figures[figure].is_template && ess > 0 {
            UNBOUNDED
        } else {
            ess
        });
    }

    /// With a `purse`, only what that could pay for.
    pub(super) fn take_goods(&mut self, figure: usize, purse: Option<i64>) {
        let rate = self
            .game
            .content()
            .conditions()
            .get(&shop::BUY_RATE)
            .try_into()
            .unwrap_or_default();
        for slot in std::mem::take(&mut self.figures[figure].goods) {
            let value = self
                .game
                .world
                .ability(&slot.name)
                .map(|ability| ability.value())
                .unwrap_or_default();
            // What is left of a stack costs less than a whole one.
            let least = millionths(slot.amount) % 1_000_000;
            let is_fraction = least != 0;
            let price = value
                .times_rounding_down(rate)
                .map_or(UNBOUNDED, millionths);
            if self.figures[figure].locks.contains(&slot) && self.figures[figure].defeated.is_none()
            {
                self.figures[figure].goods.push(slot);
            } else if purse.is_none_or(|purse| price <= purse || is_fraction) {
                let amount = if self.figures[figure].is_template {
                    UNBOUNDED
                } else {
                    millionths(slot.amount)
                };
                self.gain(&slot.name, amount, purse.is_none());
            } else {
                self.figures[figure].goods.push(slot);
            }
        }
    }
}
