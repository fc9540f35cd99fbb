//! The game as the search sees it. There is one [`Game`], which is set to whichever state is being looked at, and a
//! state is a short list of what differs from the start.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dungeon_content::expression::Datum;
use dungeon_content::rules::BlockKind;
use dungeon_content::{Amount, Area, Direction};

use super::dice::LoadedDice;
use super::ground::{Ground, Place};
use super::stakes::Stakes;
use super::study::{Study, stands_and_answers};
use super::version::{Mark, is_same};
use crate::cells::ChangedCells;
use crate::collections::{OrderedMap, OrderedSet};
use crate::role::Role;
use crate::state::Actor;
use crate::{ActorId, Game};

const MOST_REASONS: usize = 5;

type Flags = BTreeMap<String, (String, Datum)>;

type Stash = BTreeMap<Arc<str>, Amount>;

pub(super) struct Model {
    pub(super) game: Game,
    pub(super) study: Arc<Study>,
    pub(super) stakes: Stakes,
    pub(super) ground: Ground,
    /// Those of the content that were left out.
    pub(super) is_left_out: Vec<bool>,
    /// Whether the leader faces as it would in play. A walk to where a deed is done could have come from any side.
    pub(super) knows_facing: bool,
    /// The labels of the rules that have run.
    pub(super) fired: OrderedSet<Arc<str>>,
    /// What was met in the search, and is not modelled.
    pub(super) surprises: BTreeSet<String>,
    /// Like those, but they cast doubt only on a finding that there is no way.
    pub(super) untried: BTreeSet<String>,
    /// What the party is without for now, and may have back anywhere.
    pub(super) stash: Stash,
    /// About how many cells' work a run of the generous game is.
    pub(super) size: u64,
    /// The real game, from which the search starts.
    pub(super) real: Game,
    /// Each way that an actor has been, with its index. The first are the actors at the start, in their order.
    versions: Vec<(usize, Actor)>,
    version_numbers: OrderedMap<Mark, u32>,
    /// The version that each actor had when a state was last loaded or captured.
    last_seen: Vec<u32>,
    /// By how they are spelled.
    flag_sets: OrderedMap<String, Shared>,
}

/// What a state has beside its actors.
struct Shared {
    flags: Flags,
    stash: Stash,
    party: Option<Vec<ActorId>>,
    cells: ChangedCells,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Snapshot {
    /// The versions that are not those of the start, by their actors' order.
    versions: Arc<[u32]>,
    flags: u32,
    pub(super) place: Place,
    /// Only where the leader cannot turn without consequence, or could not face that way again.
    pub(super) facing: Option<Direction>,
}

impl Snapshot {
    pub(super) fn has_other_things_than(&self, other: &Self) -> bool {
        self.versions != other.versions
    }
}

impl Model {
    pub(super) fn new(game: &Game, study: Arc<Study>) -> Self {
        Self::avoiding(game, study, &[])
    }

    /// The enemies of these names are taken for walls.
    pub(super) fn avoiding(game: &Game, study: Arc<Study>, enemies: &[String]) -> Self {
        let cells: u64 = game
            .play_maps()
            .map(|play_map| play_map.map.size().count())
            .sum();
        let mut model = Self {
            game: game.clone(),
            stakes: Stakes::new(game, &study),
            study,
            ground: Ground::default(),
            is_left_out: Vec::new(),
            knows_facing: true,
            fired: OrderedSet::default(),
            surprises: BTreeSet::new(),
            untried: BTreeSet::new(),
            stash: Stash::new(),
            size: cells + 20 * game.state.actors.len() as u64,
            real: game.clone(),
            versions: Vec::new(),
            version_numbers: OrderedMap::default(),
            last_seen: Vec::new(),
            flag_sets: OrderedMap::default(),
        };
        model.game.saves.are_off = true;
        model.game.fights = None;
        model.game.dice = Some(Box::new(LoadedDice {
            study: model.study.clone(),
            values: [].into(),
            wanted: None,
        }));
        for enemy in enemies.iter().filter_map(|name| game.actor_named(name)) {
            let role = Role {
                is_hostile: false,
                is_blocking: true,
                is_goal: false,
                movement: None,
                ..game.role(enemy).clone()
            };
            model.game.actor_mut(enemy).role = role.into();
        }
        let actors = (0..game.state.actors.len()).map(ActorId);
        model.is_left_out = actors
            .clone()
            .map(|actor| model.is_dispensable(actor))
            .collect();
        for actor in actors {
            if model.is_left_out[actor.0] {
                model.game.remove(actor);
            }
            model.tidy(actor);
            model.number_of(actor);
        }
        model.game.place_party(game.state.map, game.position());
        model.ground = Ground::new(&model.game, &model.study, |actor| {
            model.never_changes(actor)
        });
        model.capture();
        model
    }

    /// The state of the real game, without whatever is under way in it. [`Act::Begin`](super::deed::Act) adds that.
    pub(super) fn start(&self) -> Snapshot {
        let facing = self.real.actor(self.real.leader()).facing;
        Snapshot {
            versions: [].into(),
            flags: 0,
            place: (self.real.state.map, self.real.position()),
            facing: Some(facing),
        }
    }

    pub(super) fn untried(&self) -> Vec<String> {
        self.study
            .untried
            .iter()
            .chain(&self.untried)
            .take(MOST_REASONS)
            .cloned()
            .collect()
    }

    pub(super) fn has_stash(&self) -> bool {
        !self.stash.is_empty()
    }

    /// The first few things that the search has come near and does not follow.
    pub(super) fn doubts(&self) -> Vec<String> {
        let near = self
            .study
            .doubts
            .iter()
            .filter(|(map, _)| map.is_none_or(|map| self.ground.has_reached(map)));
        let mut doubts: Vec<_> = near
            .map(|(_, why)| why)
            .chain(&self.surprises)
            .chain(&self.ground.doubt)
            .cloned()
            .collect();
        doubts.sort();
        doubts.dedup();
        doubts.truncate(MOST_REASONS);
        doubts
    }

    pub(super) fn place(&self) -> Place {
        (self.game.state.map, self.game.position())
    }

    fn number_of(&mut self, id: ActorId) -> u32 {
        let (actor, versions) = (self.game.actor(id), &mut self.versions);
        *self
            .version_numbers
            .entry(Mark::of(id.0, actor))
            .or_insert_with(|| {
                versions.push((id.0, actor.clone()));
                versions.len() as u32 - 1
            })
    }

    /// An actor that a rule has moved or made may have come under one that was left out as idle.
    fn look_for_unmodelled_rival(&mut self, id: ActorId) {
        let (game, actor) = (&self.game, self.game.actor(id));
        let start = self.real.state.actors.get(id.0);
        let has_come =
            start.is_none_or(|start| (start.map, start.position) != (actor.map, actor.position));
        if !has_come || actor.map.is_none() || actor.role.is_pushable || !self.is_worth_a_try(id) {
            return;
        }
        let left_out = self.real.state.actors.iter().zip(&self.is_left_out);
        let rival = left_out
            .filter_map(|(other, is_left_out)| is_left_out.then_some(other))
            .find(|other| {
                let is_there = other.map == actor.map
                    && !Area::new(other.position, other.role.size)
                        .intersection(game.area(id))
                        .is_empty();
                is_there
                    && !other.role.is_hostile
                    && !other.role.is_door
                    && stands_and_answers(game, other)
            });
        if let Some(rival) = rival {
            self.surprises.insert(format!("{} can come to share a cell with {}, and the solver cannot tell which of them then answers", game.name(id), rival.role.name));
        }
    }

    /// The state that the game is in, with the leader exactly where it is.
    pub(super) fn capture(&mut self) -> Snapshot {
        let place = self.place();
        let facing = self.game.actor(self.game.leader()).facing;
        let placed = self.is_left_out.len();
        let mut made = self.game.state.actors.split_off(placed);
        let mut party = self.game.party().to_vec();
        let (mut index, mut kept) = (placed, placed);
        made.retain(|actor| {
            let is_empty_bag = actor.role.is_body_bag
                && actor.inventory.is_empty()
                && !self.stakes.is_in_range(actor);
            let is_spent = actor.is_removed && !self.study.names_made
                || is_empty_bag && !self.study.involves(&actor.role);
            let member = self.game.party().iter().position(|own| own.0 == index);
            let stays = member.is_some()
                || !is_spent
                    && (actor.role.is_body_bag
                        || self.study.is_significant_actor(
                            actor,
                            self.game.is_real_time(),
                            self.stakes.has_pushables(),
                        ));
            if let Some(place) = member {
                party[place] = ActorId(kept);
            }
            index += 1;
            kept += usize::from(stays);
            stays
        });
        if let Some(members) = &mut self.game.state.party {
            *members = party;
        }
        self.stakes.order_twins(&mut self.game.state.actors);
        self.game.state.actors.append(&mut made);
        self.last_seen
            .resize(self.game.state.actors.len(), u32::MAX);
        for index in 0..self.last_seen.len() {
            if self.ground.is_fixture(index) {
                self.last_seen[index] = index as u32;
                continue;
            }
            let known = self.versions.get(self.last_seen[index] as usize);
            if !known.is_some_and(|(_, known)| is_same(known, &self.game.state.actors[index])) {
                // A rule that has no bearing may have done something to one that was left out.
                if self.is_left_out.get(index) == Some(&true) {
                    self.game.state.actors[index].clone_from(&self.versions[index].1);
                }
                self.tidy(ActorId(index));
                self.last_seen[index] = self.number_of(ActorId(index));
                self.look_for_unmodelled_rival(ActorId(index));
            }
        }
        self.stand(place, facing);

        let flags = &mut self.game.state.flags;
        flags.retain(|name, (_, value)| self.study.is_flag(name) && *value != Datum::from(false));
        for (name, (_, value)) in flags.iter_mut() {
            *value = self.study.numbers.limited(name, value);
        }
        let mut spelled: String = flags
            .iter()
            .map(|(name, (_, value))| format!("{name}={value};"))
            .collect();
        spelled.extend(
            self.stash
                .iter()
                .map(|(item, amount)| format!("{item:?}{amount}")),
        );
        if !self.study.has_block(&[BlockKind::SetTile]) {
            self.game.state.cells.clone_from(&self.real.state.cells);
        }
        let state = &self.game.state;
        if state.party.is_some() || !state.cells.is_empty() {
            spelled += &format!("{:?}{:?}", state.party, state.cells);
        }
        let entry = self.flag_sets.entry(spelled);
        let number = entry.index() as u32;
        entry.or_insert_with(|| Shared {
            flags: state.flags.clone(),
            stash: self.stash.clone(),
            party: state.party.clone(),
            cells: state.cells.clone(),
        });
        Snapshot {
            versions: self
                .last_seen
                .iter()
                .copied()
                .filter(|version| *version as usize >= placed)
                .collect(),
            flags: number,
            place,
            facing: self.knows_facing.then_some(facing),
        }
    }

    pub(super) fn load(&mut self, snapshot: &Snapshot) {
        self.last_seen.clear();
        self.last_seen.extend(0..self.is_left_out.len() as u32);
        for version in snapshot.versions.iter() {
            match self.last_seen.get_mut(self.versions[*version as usize].0) {
                Some(seen) => *seen = *version,
                None => self.last_seen.push(*version),
            }
        }
        let state = &mut self.game.state;
        state.actors.truncate(self.last_seen.len());
        for (index, version) in self.last_seen.iter().enumerate() {
            if self.ground.is_fixture(index) {
                continue;
            }
            let wanted = &self.versions[*version as usize].1;
            match state.actors.get_mut(index) {
                Some(actor) if is_same(actor, wanted) => {}
                Some(actor) => actor.clone_from(wanted),
                None => state.actors.push(wanted.clone()),
            }
        }
        let shared = &self.flag_sets[snapshot.flags as usize];
        state.flags.clone_from(&shared.flags);
        state.cells.clone_from(&shared.cells);
        self.stash.clone_from(&shared.stash);
        (state.pages, state.battle, state.story, state.party) = Default::default();
        self.game
            .set_party(shared.party.clone().unwrap_or_default());
        for version in snapshot.versions.iter() {
            self.game
                .note_arrival(ActorId(self.versions[*version as usize].0));
        }
        self.knows_facing = snapshot.facing.is_some();
        self.stand(snapshot.place, snapshot.facing.unwrap_or_default());
    }

    pub(super) fn stand(&mut self, (map, at): Place, facing: Direction) {
        self.game.place_party(map, at);
        self.game.actor_mut(self.game.leader()).facing = facing;
    }

    pub(super) fn was_ever_unlocked(&self, actor: ActorId) -> bool {
        self.versions.iter().any(|(index, version)| {
            *index == actor.0
                && self
                    .game
                    .locks(actor)
                    .all(|lock| version.inventory.iter().all(|slot| slot.name != lock.name))
        })
    }

    /// By any one of the party.
    pub(super) fn most_ever_held(&self, item: &str) -> Amount {
        let members = self
            .versions
            .iter()
            .filter(|(index, _)| self.game.party().contains(&ActorId(*index)));
        let held = |(_, member): &(usize, Actor)| {
            member
                .inventory
                .iter()
                .filter(|slot| &*slot.name == item)
                .fold(Amount::ZERO, |sum, slot| sum.saturating_add(slot.amount))
        };
        members.map(held).max().unwrap_or_default()
    }

    /// How far play has come, to look for a win among the furthest states first. Shoving things about is no advance.
    pub(super) fn advance(&self, snapshot: &Snapshot) -> usize {
        let changed = snapshot
            .versions
            .iter()
            .filter(|version| !self.versions[**version as usize].1.role.is_pushable);
        changed.count() + self.flag_sets[snapshot.flags as usize].flags.len()
    }

    /// Like [`Self::agrees_with`], but it also counts what lies in Body Bags, since a drop is left in one.
    pub(super) fn has_the_luck_of(&mut self, real: &Game) -> bool {
        let loot = |game: &Game, study: &Study| {
            let made = game.state.actors.iter().skip(game.world.actors.len());
            let slots = made
                .filter(|own| own.role.is_body_bag)
                .flat_map(|own| &own.inventory);
            let mut slots: Vec<_> = slots
                .filter(|slot| study.is_item(&slot.name))
                .map(|slot| slot.name.clone())
                .collect();
            slots.sort();
            slots
        };
        self.agrees_with(real) && loot(real, &self.study) == loot(&self.game, &self.study)
    }

    /// Whether a real game has all that matters as the loaded state has it.
    pub(super) fn agrees_with(&mut self, real: &Game) -> bool {
        self.capture();
        let holds_the_same = |holders: &[ActorId]| {
            let slots = holders.iter().flat_map(|holder| {
                real.actor(*holder)
                    .inventory
                    .iter()
                    .chain(&self.game.actor(*holder).inventory)
            });
            let mut items = slots.filter(|slot| self.study.is_item(&slot.name));
            items.all(|slot| {
                real.amount_held(holders, &slot.name) == self.game.amount_held(holders, &slot.name)
            })
        };
        let mut actors = real.state.actors.clone();
        self.stakes.order_twins(&mut actors);
        let agrees = |actor: ActorId| {
            let (is, planned) = (&actors[actor.0], self.game.actor(actor));
            let has_same_place = is.map == planned.map
                && (is.position == planned.position
                    || is.role.movement.is_some()
                    || is.map.is_none());
            let has_same_openness = is.is_open == planned.is_open
                || !is.role.is_door && !self.study.watches_openness_of(&is.role);
            // An enemy that has no part may have joined a battle, or fallen on the way.
            is.role.is_hostile && !self.has_a_part(actor) && !self.stakes.has_pushables()
                || has_same_place
                    && has_same_openness
                    && is.form == planned.form
                    && self.study.followed_values(&is.values) == planned.values
                    && holds_the_same(&[actor])
        };
        let mut kept = (0..self.is_left_out.len())
            .map(ActorId)
            .filter(|actor| !self.is_left_out[actor.0] && !real.party().contains(actor));
        let flags =
            real.state.flags.iter().filter(|(name, (_, value))| {
                self.study.is_flag(name) && *value != Datum::from(false)
            });
        let flags = flags.map(|(name, (_, value))| (name, self.study.numbers.limited(name, value)));
        let has_same_values = |member: &ActorId| {
            self.study.followed_values(&real.actor(*member).values)
                == self.game.actor(*member).values
        };
        (real.state.map, real.position()) == self.place()
            && real.party() == self.game.party()
            && real.party().iter().all(has_same_values)
            && (!self.study.has_block(&[BlockKind::SetTile])
                || real.state.cells.list().eq(self.game.state.cells.list()))
            && holds_the_same(real.party())
            && (!self.study.ess_matters || real.purse() == self.game.purse())
            && kept.all(agrees)
            && flags.eq(self
                .game
                .state
                .flags
                .iter()
                .map(|(name, (_, value))| (name, value.clone())))
    }
}
