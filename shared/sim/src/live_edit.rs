//! Edits that reach a running game. Its state is kept, apart from the live value of each property that was edited.

use std::sync::Arc;

use dungeon_content::property::Referent;
use dungeon_content::{Content, Position, fold};

use crate::battle::Side;
use crate::cells::NamedCell;
use crate::collections::{OrderedMap, OrderedSet};
use crate::state::{Actor, ActorState};
use crate::story::Owner;
use crate::world::{MapIndex, World};
use crate::{ActorId, Game, Screen, Slot, StartError};

/// Where each map, actor and ability of a game is after an edit.
struct IdRemap {
    maps: Vec<Option<MapIndex>>,
    actors: Vec<Option<ActorId>>,
    /// Those that were renamed.
    abilities: OrderedMap<Arc<str>, Arc<str>>,
    /// The actors and Types that were renamed, by their folded names.
    templates: OrderedMap<String, String>,
    /// How far everything on each map has moved, since it was resized at the left or the top.
    shifts: Vec<Position>,
}

/// How far the homes of a resized map's actors have all moved.
fn shift_of(
    old: &Game,
    new: &Game,
    map: MapIndex,
    now: MapIndex,
    actors: &[Option<ActorId>],
) -> Option<Position> {
    let pairs = old
        .start
        .actors
        .iter()
        .zip(actors)
        .filter_map(|(was, is)| Some((was, &new.start.actors[is.as_ref()?.0])));
    let mut moves = pairs
        .filter(|(was, is)| was.map == Some(map) && is.map == Some(now))
        .map(|(was, is)| is.position - was.position);
    let is_resized = old.world.map(map).map.size() != new.world.map(now).map.size();
    is_resized
        .then(|| moves.next())
        .flatten()
        .filter(|first| moves.all(|other| other == *first))
}

/// The one name that is gone, with the one that is new.
fn renamed(old: &[String], new: &[String]) -> Option<(String, String)> {
    let only_in = |one: &[String], other: &[String]| {
        let other: OrderedSet<_> = other.iter().collect();
        let mut names = one.iter().filter(|name| !other.contains(name));
        names.next().filter(|_| names.next().is_none()).cloned()
    };
    only_in(old, new).zip(only_in(new, old))
}

impl IdRemap {
    fn new(old_game: &Game, new_game: &Game) -> Self {
        let (old, new): (&World, &World) = (&old_game.world, &new_game.world);
        let renamed_map = |index: usize| {
            let is_it = |other: &crate::play_map::PlayMap| {
                old.map_named(&other.name).is_none() && other.map == old.maps[index].map
            };
            new.maps.iter().position(is_it).map(MapIndex)
        };
        let maps = (0..old.maps.len()).map(|index| {
            new.map_named(&old.maps[index].name)
                .or_else(|| renamed_map(index))
        });

        // By Id, which a rename keeps, and else by key, which an edit of the Id keeps.
        let numbered = || new.actors.iter().enumerate().rev();
        let by_id: OrderedMap<_, _> = numbered()
            .map(|(index, role)| (fold(&role.id), index))
            .collect();
        let by_key: OrderedMap<_, _> = numbered().map(|(index, role)| (role.key, index)).collect();
        let mut actors = vec![None; old.actors.len()];
        let mut is_taken = vec![false; new.actors.len()];
        for is_by_id in [true, false] {
            for (role, successor) in old
                .actors
                .iter()
                .zip(&mut actors)
                .filter(|(_, successor)| successor.is_none())
            {
                let found = if is_by_id {
                    by_id.get(&fold(&role.id))
                } else {
                    by_key.get(&role.key)
                };
                *successor = found
                    .filter(|index| !std::mem::replace(&mut is_taken[**index], true))
                    .map(|index| ActorId(*index));
            }
        }

        let rows = old
            .content
            .abilities()
            .rows
            .iter()
            .zip(&new.content.abilities().rows);
        let renamed = rows.filter(|(was, is)| {
            new.ability(was.name()).is_none() && old.ability(is.name()).is_none()
        });
        let maps: Vec<_> = maps.collect();
        let types = old
            .content
            .conditions()
            .type_names()
            .into_iter()
            .zip(new.content.conditions().type_names());
        let types = types
            .filter(|(was, _)| !new.content.conditions().type_names().contains(was))
            .filter(|(_, is)| !old.content.conditions().type_names().contains(is));
        let names = old
            .actors
            .iter()
            .zip(&actors)
            .filter_map(|(was, is)| Some((&*was.name, &*new.actors[is.as_ref()?.0].name)))
            .filter(|(was, is)| was != is);
        Self {
            templates: names
                .chain(types)
                .map(|(was, is)| (fold(was).into_owned(), is.to_owned()))
                .collect(),
            shifts: maps
                .iter()
                .enumerate()
                .map(|(map, now)| shift_of(old_game, new_game, MapIndex(map), (*now)?, &actors))
                .map(Option::unwrap_or_default)
                .collect(),
            maps,
            actors,
            abilities: renamed
                .map(|(was, is)| (was.name().into(), is.name().into()))
                .collect(),
        }
    }

    fn place(&self, actor: &Actor) -> Option<(MapIndex, Position)> {
        Some((
            self.maps[actor.map?.0]?,
            actor.position + self.shifts[actor.map?.0],
        ))
    }

    /// The cells that rules have changed, with the present names of their maps, layers and tiles.
    fn cells(&self, old: &Game, new: &Game) -> Vec<NamedCell> {
        let mut cells = old.named_cells();
        let tile_names = |game: &Game| game.content().names_of(Referent::Tile);
        let renamed_tile = (!cells.is_empty())
            .then(|| renamed(&tile_names(old), &tile_names(new)))
            .flatten();
        for ((&(map, layer, ..), _), cell) in old.state.cells.list().zip(&mut cells) {
            let Some(now) = self.maps[map.0].map(|map| new.world.map(map)) else {
                continue;
            };
            cell.map = now.name.to_string();
            cell.at = cell.at + self.shifts[map.0];
            let layers = now.map.layers();
            if now.map.layer_index(&cell.layer).is_none()
                && layers.len() == old.world.map(map).map.layers().len()
            {
                cell.layer = layers[layer].name().to_string();
            }
            if let Some((_, name)) = renamed_tile.as_ref().filter(|(was, _)| *was == cell.tile) {
                cell.tile.clone_from(name);
            }
        }
        cells
    }

    /// The actor, with the present names of what it was made from and has become.
    fn renamed(&self, actor: &Actor) -> Actor {
        let mut actor = actor.clone();
        let live = &mut actor.live;
        for name in live
            .form
            .iter_mut()
            .chain(live.made_from.iter_mut().map(|origin| &mut origin.template))
            .chain(live.states.iter_mut().map(|state| &mut state.name))
        {
            if let Some(now) = self.templates.get(fold(name).as_ref()) {
                name.clone_from(now);
            }
        }
        actor
    }

    fn things(&self, world: &World, actor: &Actor) -> Vec<Slot> {
        let renamed = |slot: &Slot| Slot {
            name: world.item_name(self.abilities.get(&slot.name).unwrap_or(&slot.name)),
            ..slot.clone()
        };
        actor.inventory.iter().map(renamed).collect()
    }

    /// `live` with whatever differs between how it started, `was`, and how it would start now, `is`.
    fn carry_over(&self, world: &World, live: &Actor, was: &Actor, is: Actor) -> Actor {
        let mut actor = Actor {
            map: self.place(live).map(|(map, _)| map),
            position: self.place(live).map_or(live.position, |(_, at)| at),
            ..self.renamed(live)
        };
        actor.motion = live.motion.filter(|_| actor.position == live.position);
        actor.inventory = self.things(world, live);
        let has_new_home =
            live.made_from.is_none() && self.place(was) != is.map.map(|map| (map, is.position));
        if has_new_home && !live.is_removed {
            actor.map = is.map;
            actor.position = is.position;
            actor.motion = None;
            actor.pulled = None;
            actor.stroll = None;
        }
        // Content gives an actor only the first four. The others are what play has done to it, and stay.
        let ActorState {
            facing,
            hp,
            ess,
            inventory,
            motion: _,
            rest: _,
            waypoint: _,
            is_open: _,
            is_removed: _,
            made_from: _,
            form: _,
            clock: _,
            stunned: _,
            scared: _,
            immune: _,
            pulled: _,
            xp: _,
            mp_spent: _,
            values: _,
            states: _,
            stroll: _,
        } = is.live;
        if was.facing != facing {
            actor.facing = facing;
        }
        if was.hp != hp && !live.is_removed {
            actor.hp = hp;
        }
        if was.ess != ess {
            actor.ess = ess;
        }
        if self.things(world, was) != inventory {
            actor.inventory = inventory;
        }
        let is_edited = |key: &str| was.role.custom_value(key) != is.role.custom_value(key);
        actor.values.0.retain(|key, _| !is_edited(key));
        if was.role.path != is.role.path {
            actor.waypoint = 0;
        }
        Actor {
            role: is.role,
            ..actor
        }
    }
}

impl Game {
    /// Goes on in an edited version of the same game. If that could not start, nothing changes.
    pub fn edit(&mut self, content: &Content) -> Result<(), StartError> {
        let present_name = |name: &String| {
            Some(
                content
                    .actor(self.content().actor_named(name)?)?
                    .unique_name()
                    .to_owned(),
            )
        };
        let mut party = self.world.chosen_party.clone();
        for name in party
            .iter_mut()
            .flatten()
            .filter(|name| content.actor_named(name).is_none())
        {
            *name = present_name(name).unwrap_or_else(|| name.clone());
        }
        let fresh = Self::with_party(content, self.state.seed, party)?;
        let mut next = IdRemap::new(self, &fresh);
        let may_be_renamed =
            !self.state.flags.is_empty() && !self.content().shares_traits_with(content);
        if let Some((old, new)) = may_be_renamed
            .then(|| {
                renamed(
                    &self.content().names_of(Referent::Flag),
                    &content.names_of(Referent::Flag),
                )
            })
            .flatten()
            && let Some((_, value)) = self.state.flags.remove(fold(&old).as_ref())
        {
            self.set_flag(&new, value)
        }
        let actors = self.carried_actors(&fresh, &mut next);
        let moved = |actor: ActorId| next.actors.get(actor.0).copied().flatten();
        let old_leader = self.actor(self.leader()).clone();
        let old_map = self.map().1.clone();
        let members = self.party_after_edit(&fresh, &moved);
        let is_same_party = (self.party().iter().map(|member| moved(*member)))
            .eq(members.iter().copied().map(Some));
        let cells = next.cells(self, &fresh);
        let checkpoint = self
            .world
            .map_named(&self.state.progress.checkpoint.map)
            .and_then(|map| next.maps[map.0]);
        self.world = fresh.world;
        self.start = fresh.start;
        self.state.actors = actors;
        self.residents =
            crate::residents::Residents::new(&self.world, &self.state.actors, &members);
        self.set_party(members);
        self.restore_cells(&cells);
        for actor in (0..self.state.actors.len()).map(ActorId) {
            if !self.actor(actor).states.is_empty() {
                let mut states = std::mem::take(&mut self.actor_mut(actor).states);
                states.retain(|state| self.granter(&state.name).is_some());
                self.actor_mut(actor).states = states;
                self.refresh_role(actor);
            }
        }

        let world = &self.world;
        let state = &mut self.state;
        if let Some(map) = checkpoint {
            state.progress.checkpoint.map = world.map(map).name.to_string();
        }
        state.story.renumber(&|owner| match owner {
            Owner::Game => Some(owner),
            Owner::Actor(actor) => moved(actor).map(Owner::Actor),
            Owner::Tile(map, tile, at) => next.maps[map.0]
                .filter(|map| tile < world.map(*map).tile_rules.len())
                .map(|map| Owner::Tile(map, tile, at)),
        });
        state.battle.take_if(|_| !is_same_party);
        if let Some(battle) = &mut state.battle {
            battle.renumber(&moved);
        }
        let has_battle = state.battle.is_some();
        let has_scene = state.story.mode().is_some();
        let still_stands = |screen: &mut Screen| match screen {
            Screen::Actions
            | Screen::Targets {
                is_in_battle: true, ..
            } if !has_battle => false,
            Screen::Question => has_scene,
            _ => screen
                .actor_mut()
                .is_none_or(|actor| moved(*actor).map(|now| *actor = now).is_some()),
        };
        let standing = state
            .pages
            .iter_mut()
            .map_while(|page| still_stands(&mut page.screen).then_some(()))
            .count();
        state.pages.truncate(standing);
        state.controls.walk.take_if(|walk| {
            walk.followed
                .as_mut()
                .is_some_and(|followed| moved(*followed).map(|now| *followed = now).is_none())
        });

        let leader = self.actor(self.leader());
        let place = if is_same_party {
            leader.map.map(|map| (map, leader.position))
        } else {
            next.place(&old_leader)
        };
        let place = place.filter(|(map, at)| self.world.map(*map).map.size().contains(*at));
        let (map, at) = place.unwrap_or((self.start.map, self.home(self.leader())));
        if is_same_party && Some((map, at)) == next.place(&old_leader) {
            self.state.map = map;
            self.gather_party();
        } else {
            self.place_party(map, at);
            self.state.controls.walk = None;
        }
        if !Arc::ptr_eq(&old_map, self.map().1)
            && let Some(walk) = &mut self.state.controls.walk
        {
            walk.route.clear();
        }
        if !self.has_enemies() {
            self.state
                .pages
                .retain(|page| page.screen.mode() != crate::Mode::Battle);
        }
        Ok(())
    }

    /// The party that play now starts with, less those who have left and with those who have joined.
    fn party_after_edit(
        &self,
        fresh: &Self,
        moved: &impl Fn(ActorId) -> Option<ActorId>,
    ) -> Vec<ActorId> {
        let now = |members: &[ActorId]| -> Vec<_> {
            members.iter().filter_map(|own| moved(*own)).collect()
        };
        let (present, first) = (now(self.party()), now(&self.world.party));
        let mut members = fresh.party().to_vec();
        if members == first && !present.is_empty() {
            return present;
        }
        members.retain(|member| present.contains(member) || !first.contains(member));
        for joined in present.into_iter().filter(|member| !first.contains(member)) {
            members.extend((!members.contains(&joined)).then_some(joined));
        }
        if members.is_empty() {
            fresh.party().to_vec()
        } else {
            members
        }
    }

    fn has_enemies(&self) -> bool {
        !self.standing(Side::Enemies).is_empty()
    }

    /// The actors of `fresh`, each as far as it has come in this game, and then those that were made in play.
    fn carried_actors(&self, fresh: &Self, next: &mut IdRemap) -> Vec<Actor> {
        let mut actors = fresh.state.actors.clone();
        for (index, live) in self.state.actors.iter().enumerate() {
            let is_made = index >= self.world.actors.len();
            let Some(now) = (if is_made {
                Some(actors.len())
            } else {
                next.actors[index].map(|actor| actor.0)
            }) else {
                continue;
            };
            let rebuild = (is_made || live.form.is_some())
                .then(|| {
                    let renamed = next.renamed(live);
                    let was = self.rebuild(index, live.made_from.as_ref(), live.form.as_deref());
                    was.zip(fresh.rebuild(now, renamed.made_from.as_ref(), renamed.form.as_deref()))
                })
                .flatten();
            if is_made {
                next.actors.push(rebuild.as_ref().map(|_| ActorId(now)));
                actors
                    .extend(rebuild.map(|(was, is)| next.carry_over(&fresh.world, live, &was, is)));
                continue;
            }
            let form = next.renamed(live).live.form.filter(|_| rebuild.is_some());
            let (was, is) =
                rebuild.unwrap_or_else(|| (self.start.actors[index].clone(), actors[now].clone()));
            let mut actor = next.carry_over(&fresh.world, live, &was, is);
            let has_joined = self.party().contains(&ActorId(index))
                && !self.world.party.contains(&ActorId(index));
            if has_joined
                || fresh
                    .party()
                    .iter()
                    .skip(1)
                    .any(|follower| follower.0 == now)
            {
                // A follower has no place of its own to edit.
                actor.map = next.place(live).map(|(map, _)| map);
                actor.position = next.place(live).map_or(live.position, |(_, at)| at);
            }
            let has_left = self.world.party.contains(&ActorId(index))
                && !self.party().contains(&ActorId(index));
            actor.is_removed &= has_left || !fresh.party().contains(&ActorId(now));
            actor.form = form;
            actors[now] = actor;
        }
        actors
    }
}
