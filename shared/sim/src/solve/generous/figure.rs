//! An actor with all that may have become of it, and what the party could do with it.

use dungeon_content::conditions::{battle, field, shop};
use dungeon_content::rules::{LEADER, SELF};
use dungeon_content::{AbilityKind, Amount, Area, Column, Direction, Token, fold, same_name};

use super::values::{UNBOUNDED, millionths};
use super::{Analysis, Fact, MilestoneKind, Owner, START, StepIndex};
use crate::state::{Actor, ActorState, Origin};
use crate::world::{CachedRole, MapIndex};
use crate::{ActorId, Game, Slot};

/// Each step here is the one that first brought that about.
pub(super) struct Figure {
    pub(super) map: Option<MapIndex>,
    pub(super) area: Area,
    /// What it is now, and then what it may become.
    pub(super) forms: Vec<CachedRole>,
    form_names: Vec<(String, StepIndex)>,
    origin: Option<Origin>,
    pub(super) is_of_party: bool,
    /// It stands for any number of actors.
    is_template: bool,
    /// What the party has not had of it yet.
    goods: Vec<Slot>,
    ess: Amount,
    locks: Vec<Slot>,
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
        let is_moving = pulled.is_some() || actor.role.movement.is_some();
        Self {
            map: actor.map,
            area: Area::new(actor.position, actor.role.size),
            forms: vec![actor.role.clone()],
            form_names: Vec::new(),
            origin: made_from.clone(),
            is_of_party: false,
            is_template: false,
            goods: inventory.clone(),
            ess: *ess,
            unlocked: locks.is_empty().then_some(START),
            locks,
            blocks_now: false,
            met: pulled.map(|_| START),
            is_stood_on: false,
            struck: None,
            defeated: None,
            opened: is_open.then_some(START),
            may_be_shut: !is_open,
            is_pressed: *is_open,
            cleared: is_moving.then_some(START),
            is_anywhere: pulled.is_some(),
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
    fn mark(&mut self, figure: usize, fact: fn(&mut Figure) -> &mut Option<StepIndex>) {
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
        if self.figures[figure].forms.iter().any(|role| role.is_goal) {
            self.win();
        }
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

    fn take_ess(&mut self, figure: usize) {
        let ess = millionths(std::mem::take(&mut self.figures[figure].ess));
        self.earn(if self.figures[figure].is_template && ess > 0 {
            UNBOUNDED
        } else {
            ess
        });
    }

    /// With a `purse`, only what that could pay for.
    fn take_goods(&mut self, figure: usize, purse: Option<i64>) {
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

    /// Tries all that the party could do with one actor.
    pub(super) fn try_figure(&mut self, figure: usize) {
        let entered = self.figures[figure]
            .map
            .and_then(|map| self.floors[map.0].entered);
        let is_near = self.figures[figure].is_anywhere || self.figures[figure].is_of_party;
        let on_map = entered
            .or(self.figures[figure].met)
            .or(is_near.then_some(START));
        for form in 0..self.figures[figure].forms.len() {
            let role = self.figures[figure].forms[form].clone();
            if let Some(on_map) = on_map.filter(|_| !self.figures[figure].is_of_party) {
                if let Some(met) = self.figures[figure].met {
                    self.meet(figure, &role, met);
                }
                self.reach_from_afar(figure, &role, on_map);
            }
            self.try_rules_of(figure, form, on_map);
        }
    }

    fn try_keys(&mut self, figure: usize, met: StepIndex) {
        self.begin_step(MilestoneKind::Door, met);
        let game = self.game;
        let fits = |analysis: &mut Self, lock: &Slot| {
            let keys = game.content().abilities().rows.iter();
            let mut keys = keys.filter(|key| {
                same_name(key.cell(Column::Opens), &lock.name) && key.kind() == AbilityKind::Key
            });
            keys.any(|key| analysis.most_of(key.name()) > 0)
        };
        let is_locked = self.figures[figure].unlocked.is_none();
        if self.locks_move && !is_locked
            || is_locked
                && self.figures[figure]
                    .locks
                    .clone()
                    .iter()
                    .all(|lock| fits(self, lock))
        {
            self.unlock(figure);
            self.open(figure);
        }
    }

    fn meet(&mut self, figure: usize, role: &CachedRole, met: StepIndex) {
        self.try_keys(figure, met);
        if let Some(defeated) = self.figures[figure].defeated {
            self.begin_step(MilestoneKind::Thing, met);
            self.needs.push(defeated);
            self.take_goods(figure, None);
        }
        let Some(unlocked) = self.figures[figure].unlocked else {
            return;
        };
        let begin = |analysis: &mut Self, kind| {
            analysis.begin_step(kind, met);
            analysis.needs.push(unlocked);
        };
        if role.is_hostile && (!self.game.is_real_time() || self.has_field_ability()) {
            begin(self, MilestoneKind::Fight);
            self.defeat(figure);
            self.take_goods(figure, None);
            self.note_fight(figure);
        }
        if role.is_door && !role.is_sealed {
            begin(self, MilestoneKind::Door);
            self.open(figure);
        }
        if role.is_free || role.is_pickup && self.figures[figure].is_stood_on {
            begin(self, MilestoneKind::Thing);
            self.take_goods(figure, None);
            self.take_ess(figure);
            if role.is_free {
                self.open(figure);
            }
            if role.is_pickup || role.is_body_bag {
                self.clear(figure);
            }
        }
        if role.trades && !role.is_free {
            begin(self, MilestoneKind::Purchase);
            let conditions = self.game.content().conditions();
            if conditions.get(&shop::SELL_RATE) > conditions.get(&shop::BUY_RATE) {
                self.earn(UNBOUNDED);
            }
            let purse = self.most_ess();
            self.take_goods(figure, Some(purse));
        }
        if role.is_goal {
            begin(self, MilestoneKind::Goal);
            self.win();
        }
        if role.portal.is_some() && self.figures[figure].is_stood_on {
            begin(self, MilestoneKind::Travel);
            for landing in self.game.world.landings(role) {
                self.arrive(landing);
            }
        }
        if role.is_pushable && !role.is_hostile {
            begin(self, MilestoneKind::Push);
            self.try_push(figure);
        }
    }

    fn note_fight(&mut self, figure: usize) {
        let maps = self.figures[figure]
            .map
            .filter(|_| !self.figures[figure].is_anywhere);
        for map in maps.map_or(0..self.floors.len(), |map| map.0..map.0 + 1) {
            if !std::mem::replace(&mut self.floors[map].has_fight, true) {
                self.announce(&Fact::Floor(MapIndex(map)));
            }
        }
    }

    fn try_push(&mut self, figure: usize) {
        let area = self.figures[figure].area;
        if let Some(map) = self.figures[figure]
            .map
            .filter(|_| self.figures[figure].cleared.is_none())
        {
            self.watch(Fact::Floor(map));
            let floor = &self.floors[map.0];
            let is_kept_clear = |other: usize| {
                let other = &self.figures[other];
                other.is_solid()
                    || other.cleared.is_none()
                        && (other.forms[0].is_goal || other.forms[0].portal.is_some())
            };
            let can_go = |way: Direction| {
                let is_behind = |at| floor.reached_by(at).is_some();
                let is_shut = |at| {
                    self.game.world.map(map).blocks(at)
                        || floor
                            .figures_at(at)
                            .any(|other| other != figure && is_kept_clear(other))
                };
                Area::new(area.origin - way.offset(), area.size)
                    .positions()
                    .any(is_behind)
                    && !Area::new(area.origin.step(way), area.size)
                        .positions()
                        .any(is_shut)
            };
            if !Direction::ALL.into_iter().any(can_go) {
                return;
            }
            self.clear(figure);
        }
        self.loosen(figure);
    }

    /// It may now lie on any Plate.
    fn loosen(&mut self, figure: usize) {
        let maps = self.figures[figure]
            .map
            .filter(|_| !self.figures[figure].is_anywhere);
        for map in maps.map_or(0..self.floors.len(), |map| map.0..map.0 + 1) {
            if self.floors[map].loose_weight.is_none() {
                self.floors[map].loose_weight = Some(self.credit());
                self.announce(&Fact::Floor(MapIndex(map)));
            }
        }
    }

    /// The longest range among the field abilities that the party could have.
    fn field_range(&mut self) -> Option<i32> {
        let game = self.game;
        let usual = game
            .count(&field::LINE_RANGE)
            .max(game.count(&field::BURST_RANGE));
        let abilities = game
            .content()
            .abilities()
            .rows
            .iter()
            .filter(|ability| game.is_field_ability(ability));
        let held = abilities.filter(|ability| self.most_of(ability.name()) > 0);
        held.map(|ability| {
            ability
                .tokens()
                .amount(Token::Range)
                .shown()
                .clamp(usual.into(), 64) as i32
        })
        .max()
    }

    pub(super) fn has_field_ability(&mut self) -> bool {
        self.game.is_real_time() && self.field_range().is_some()
    }

    /// What needs no touch: a Plate's weight, a field ability, and joining another's battle.
    fn reach_from_afar(&mut self, figure: usize, role: &CachedRole, on_map: StepIndex) {
        let map = self.figures[figure].map.unwrap_or(self.game.state.map);
        let (area, met) = (self.figures[figure].area, self.figures[figure].met);
        let is_roaming = self.figures[figure].is_anywhere || self.figures[figure].cleared.is_some();
        if role.is_pullable && (self.figures[figure].is_anywhere || role.movement.is_some()) {
            self.begin_step(MilestoneKind::Push, on_map);
            self.loosen(figure);
        }
        if role.is_plate {
            self.watch(Fact::Floor(map));
            self.begin_step(MilestoneKind::Rule, on_map);
            let is_weighed = |other: usize| {
                self.figures[other]
                    .forms
                    .iter()
                    .any(|role| role.is_pullable)
            };
            let floor = &self.floors[map.0];
            let has_weight = is_roaming
                || area
                    .positions()
                    .any(|at| floor.figures_at(at).any(is_weighed));
            let party = met.filter(|_| !role.is_heavy && self.figures[figure].is_stood_on);
            if let Some(step) = party.or(floor.loose_weight).or(has_weight.then_some(START)) {
                self.needs.push(step);
                self.open(figure);
            }
            self.figures[figure].is_pressed |= self.figures[figure].opened.is_some();
            self.shut(figure);
        }
        if self.game.is_real_time() {
            self.begin_step(MilestoneKind::Strike, met.unwrap_or(on_map));
            self.watch(Fact::Floor(map));
            let Some(range) = self.field_range() else {
                return;
            };
            if met.is_some()
                || (is_roaming || self.floors[map.0].has_come_near(area, range + 1))
                    && self.is_time_for_far_fetched()
            {
                self.strike(figure, role);
            }
        } else if role.is_hostile
            && self.figures[figure].unlocked.is_some()
            && self.figures[figure].defeated.is_none()
        {
            self.begin_step(MilestoneKind::Fight, on_map);
            self.watch(Fact::Floor(map));
            let radius = self.game.count(&battle::JOIN_RADIUS) as i32 + 1;
            let floor = &self.floors[map.0];
            if (is_roaming || floor.has_fight && floor.has_come_near(area, radius))
                && self.is_time_for_far_fetched()
            {
                self.defeat(figure);
                self.note_fight(figure);
            }
        }
    }

    fn strike(&mut self, figure: usize, role: &CachedRole) {
        self.mark(figure, |figure| &mut figure.struck);
        if role.is_lightable {
            self.open(figure);
        }
        if self.figures[figure].unlocked.is_some() {
            if role.is_hostile {
                self.defeat(figure);
            }
            if role.is_pullable {
                self.displace(figure);
                self.loosen(figure);
            }
        }
    }
}
