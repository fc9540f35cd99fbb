//! What the party could do with an actor.

use dungeon_content::conditions::{battle, field, shop};
use dungeon_content::{AbilityKind, Area, Column, Direction, Token, same_name};

use super::values::UNBOUNDED;
use super::{Analysis, Fact, MilestoneKind, START, StepIndex};
use crate::Slot;
use crate::role::CachedRole;
use crate::world::MapIndex;

impl Analysis<'_> {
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
            if let Some(on_map) = on_map.filter(|_| self.figures[figure].is_apart) {
                if let Some(met) = self.figures[figure].met {
                    self.meet(figure, &role, met);
                }
                self.reach_from_afar(figure, &role, on_map);
            }
            if self.figures[figure].is_of_party || self.figures[figure].has_grown {
                for lesson in &role.talents().learns {
                    self.begin_step(MilestoneKind::Fight, on_map.unwrap_or(START));
                    self.gain(&lesson.name, UNBOUNDED, true);
                }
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
            self.trade_with(figure);
        }
        if role.is_goal {
            begin(self, MilestoneKind::Goal);
            self.win();
        }
        if role.portal.is_some() && self.figures[figure].is_stood_on {
            begin(self, MilestoneKind::Travel);
            for landing in self.landings(role) {
                self.arrive(landing);
            }
        }
        if role.is_pushable && !role.is_hostile {
            begin(self, MilestoneKind::Push);
            self.try_push(figure);
        }
    }

    fn trade_with(&mut self, figure: usize) {
        let conditions = self.game.content().conditions();
        if conditions.get(&shop::SELL_RATE) > conditions.get(&shop::BUY_RATE) {
            self.earn(UNBOUNDED);
        }
        let purse = self.most_ess();
        self.take_goods(figure, Some(purse));
    }

    /// A rule opens its panel, wherever it is and whatever locks it has.
    pub(super) fn visit_shop(&mut self, figure: usize) {
        self.watch(Fact::Figure(figure));
        self.is_vague |= !self.figures[figure].locks.is_empty();
        self.trade_with(figure);
        if self.figures[figure].forms.iter().any(|role| role.is_free) {
            self.take_goods(figure, None);
            self.take_ess(figure);
            self.open(figure);
            self.clear(figure);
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
                    self.is_wall((map, at))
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
