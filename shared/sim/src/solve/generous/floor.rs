//! Where the party could walk, cell by cell.

use std::collections::VecDeque;

use dungeon_content::conditions::movement;
use dungeon_content::rules::Cause;
use dungeon_content::{Area, Direction, Position, Size, Surface};

use super::{Analysis, Fact, Owner, StepIndex};
use crate::Game;
use crate::solve::ground::Place;
use crate::world::MapIndex;

const NONE: u32 = u32::MAX;

pub(super) struct Floor {
    size: Size,
    /// The actors that start on it.
    pub(super) residents: Vec<usize>,
    /// The step by which the party first came to the map.
    pub(super) entered: Option<StepIndex>,
    /// These two have an entry for each cell, once the map has been entered: the step that first led there, and the
    /// first of `occupants` there.
    reached: Vec<StepIndex>,
    first_occupant: Vec<u32>,
    /// A figure, and the next entry on the same cell.
    occupants: Vec<(usize, u32)>,
    /// For each entry of the legend that has rules, the step that first led to or beside one.
    pub(super) touched_tiles: Vec<Option<StepIndex>>,
    /// The step that first moved something that can press a Plate.
    pub(super) loose_weight: Option<StepIndex>,
    pub(super) has_fight: bool,
}

impl Floor {
    pub(super) fn all(game: &Game) -> Vec<Self> {
        let floor = |play_map: &crate::play_map::PlayMap| Self {
            size: play_map.map.size(),
            residents: Vec::new(),
            entered: None,
            reached: Vec::new(),
            first_occupant: Vec::new(),
            occupants: Vec::new(),
            touched_tiles: Vec::new(),
            loose_weight: None,
            has_fight: false,
        };
        let mut floors: Vec<_> = game.play_maps().map(floor).collect();
        for (index, actor) in game.state.actors.iter().enumerate() {
            if let Some(map) = actor
                .map
                .filter(|_| !game.party().contains(&crate::ActorId(index)))
            {
                floors[map.0].residents.push(index);
            }
        }
        floors
    }

    fn index(&self, at: Position) -> Option<usize> {
        self.size
            .contains(at)
            .then(|| at.y as usize * self.size.width as usize + at.x as usize)
    }

    pub(super) fn reached_by(&self, at: Position) -> Option<StepIndex> {
        self.reached
            .get(self.index(at)?)
            .copied()
            .filter(|step| *step != NONE)
    }

    pub(super) fn figures_at(&self, at: Position) -> impl Iterator<Item = usize> + Clone {
        let entry = |index: u32| self.occupants.get(index as usize);
        let first = self
            .index(at)
            .and_then(|cell| entry(*self.first_occupant.get(cell)?));
        std::iter::successors(first, move |(_, next)| entry(*next)).map(|(figure, _)| *figure)
    }

    /// Whether the party has been within `distance` columns and rows of an area.
    pub(super) fn has_come_near(&self, area: Area, distance: i32) -> bool {
        let margin = Position::new(distance, distance);
        let around = Area::between(area.origin - margin, area.last() + margin);
        around
            .intersection(self.size.area())
            .positions()
            .any(|at| self.reached_by(at).is_some())
    }
}

impl Analysis<'_> {
    fn enter(&mut self, map: MapIndex) {
        let step = self.credit();
        let floor = &mut self.floors[map.0];
        floor.entered = Some(step);
        floor.reached = vec![NONE; floor.size.count() as usize];
        floor.first_occupant = floor.reached.clone();
        let residents = floor.residents.clone();
        for &figure in &residents {
            for at in self.figures[figure]
                .area
                .intersection(floor.size.area())
                .positions()
            {
                let cell = at.y as usize * floor.size.width as usize + at.x as usize;
                let next = std::mem::replace(
                    &mut floor.first_occupant[cell],
                    floor.occupants.len() as u32,
                );
                floor.occupants.push((figure, next));
            }
        }
        let tile_rules = &self.game.play_map(map).tile_rules;
        if tile_rules.iter().any(|rules| !rules.is_empty()) {
            floor.touched_tiles = vec![None; tile_rules.len()];
        }
        for tile in (0..tile_rules.len()).filter(|tile| !tile_rules[*tile].is_empty()) {
            self.enqueue(Owner::Tile(map, tile));
        }
        for figure in residents {
            self.enqueue(Owner::Figure(figure));
        }
        self.announce(&Fact::Maps);
    }

    /// Puts the party on a cell, whatever is there, and walks on from it.
    pub(super) fn arrive(&mut self, (map, at): Place) {
        if self.floors[map.0].reached_by(at).is_some() || !self.floors[map.0].size.contains(at) {
            return;
        }
        if self.floors[map.0].entered.is_none() {
            self.enter(map);
        }
        let step = self.credit();
        self.steps[step as usize].opens_floor = true;
        self.touch((map, at), step);
        self.walk_from((map, at), step);
    }

    /// A rule puts the party on the nearest free cell, which may be across a wall.
    pub(super) fn land_near(&mut self, (map, wanted): Place) {
        if !self.is_wall((map, wanted)) {
            self.arrive((map, wanted));
        }
        let may_block = |figure: &usize| {
            self.figures[*figure]
                .forms
                .iter()
                .any(|role| role.is_blocking || role.is_hostile || role.is_pushable)
        };
        let wanders =
            |figure: &usize| self.figures[*figure].is_anywhere || self.figures[*figure].may_move();
        let is_near = |figure: &usize| {
            self.figures[*figure].map == Some(map) || self.figures[*figure].is_anywhere
        };
        let (strays, fixtures): (Vec<_>, Vec<_>) = (0..self.figures.len())
            .filter(is_near)
            .filter(may_block)
            .partition(wanders);
        let is_free = |at: &Position| {
            !self.game.play_map(map).blocks(*at)
                && !self.changed_cells.contains_key(&(map, *at))
                && fixtures
                    .iter()
                    .all(|figure| !self.figures[*figure].area.contains(*at))
        };
        let radius = self.game.count(&movement::ROOM_RADIUS) as i32;
        let margin = Position::new(radius, radius);
        let mut cells: Vec<_> = Area::between(wanted - margin, wanted + margin)
            .positions()
            .collect();
        cells.sort_by_key(|at| (at.distance(wanted), -at.y, at.x));
        // Each stray can take so many of the nearest cells.
        let taken: u64 = strays
            .iter()
            .map(|figure| self.figures[*figure].most_cells())
            .sum();
        let last = cells
            .iter()
            .enumerate()
            .filter(|(_, at)| is_free(at))
            .nth(taken as usize)
            .map(|(index, _)| index);
        if last != Some(0) && self.is_time_for_far_fetched() {
            cells.truncate(last.map_or(cells.len(), |last| last + 1));
            cells.retain(|at| !self.is_wall((map, *at)) || last.is_none() && *at == wanted);
            for at in cells {
                self.arrive((map, at));
            }
        }
        self.watch(Fact::Maps);
    }

    /// The party has come to a cell, or beside it.
    fn touch(&mut self, (map, at): Place, step: StepIndex) {
        let floor = &self.floors[map.0];
        if floor
            .figures_at(at)
            .any(|figure| self.figures[figure].met.is_none())
        {
            for figure in floor.figures_at(at).collect::<Vec<_>>() {
                if self.figures[figure].met.is_none() {
                    self.figures[figure].met = Some(step);
                    self.enqueue(Owner::Figure(figure));
                }
            }
        }
        if self.floors[map.0].touched_tiles.is_empty() || !self.floors[map.0].size.contains(at) {
            return;
        }
        for layer in self.game.play_map(map).map.layers() {
            let Some(tile) = layer.cells().get(at).legend_index() else {
                continue;
            };
            if let Some(touched @ None) = self.floors[map.0].touched_tiles.get_mut(tile) {
                *touched = Some(step);
                self.enqueue(Owner::Tile(map, tile));
            }
        }
    }

    /// Steps onto a cell if nothing is surely in the way, and says whether the party can stay there.
    fn step_onto(&mut self, (map, at): Place) -> bool {
        let floor = &self.floors[map.0];
        if self.is_wall((map, at))
            || floor
                .figures_at(at)
                .any(|figure| self.figures[figure].is_solid())
        {
            return false;
        }
        if floor.figures_at(at).next().is_none() {
            return true;
        }
        let here: Vec<_> = floor.figures_at(at).collect();
        // A rule on the way may take the party elsewhere, or call the journey off.
        let has_rule = |rules: &[std::sync::Arc<crate::story::Rule>]| {
            rules
                .iter()
                .any(|rule| rule.trigger.cause() == Cause::Arrival)
        };
        let may_be_held_up = self.locks_move
            || !floor.touched_tiles.is_empty()
            || has_rule(&self.game.world.rules)
            || here
                .iter()
                .flat_map(|figure| &self.figures[*figure].forms)
                .any(|role| has_rule(&role.rules));
        let can_stay = may_be_held_up
            || !here
                .iter()
                .any(|figure| self.figures[*figure].is_sure_portal());
        self.stand_on(&here);
        can_stay
    }

    fn stand_on(&mut self, figures: &[usize]) {
        for &figure in figures {
            if !std::mem::replace(&mut self.figures[figure].is_stood_on, true) {
                self.enqueue(Owner::Figure(figure));
            }
        }
    }

    /// Gives how many cells were new.
    fn walk_from(&mut self, (map, start): Place, step: StepIndex) -> u64 {
        let here: Vec<_> = self.floors[map.0].figures_at(start).collect();
        self.stand_on(&here);
        let mark = |floor: &mut Floor, at: Position| {
            if let Some(cell) = floor.index(at) {
                floor.reached[cell] = step;
            }
        };
        mark(&mut self.floors[map.0], start);
        let mut open = VecDeque::from([start]);
        let mut count = 0;
        let mut beyond = Vec::new();
        while let Some(from) = open.pop_front() {
            count += 1;
            for at in Direction::ALL.map(|way| from.step(way)) {
                if !self.floors[map.0].size.contains(at) {
                    beyond.extend(
                        self.game
                            .beyond(map, at)
                            .filter(|place| !self.is_wall(*place)),
                    );
                } else if self.floors[map.0].reached_by(at).is_none() {
                    self.touch((map, at), step);
                    if self.step_onto((map, at)) {
                        mark(&mut self.floors[map.0], at);
                        open.push_back(at);
                    }
                }
            }
        }
        self.announce(&Fact::Floor(map));
        // Whoever stands on the other side of an edge is taken to be out of the way.
        for place in beyond {
            self.arrive(place);
        }
        count
    }

    /// Something about a figure has changed, so its cells may now be passed.
    pub(super) fn reconsider(&mut self, figure: usize) {
        self.announce(&Fact::Figure(figure));
        self.enqueue(Owner::Figure(figure));
        let area = self.figures[figure].area;
        if let Some(map) = self.figures[figure].map {
            self.reopen(map, area);
        }
    }

    /// Tries cells again that were in the way.
    pub(super) fn reopen(&mut self, map: MapIndex, area: Area) {
        if self.floors[map.0].entered.is_none() {
            return;
        }
        self.announce(&Fact::Floor(map));
        for at in area
            .intersection(self.floors[map.0].size.area())
            .positions()
        {
            let floor = &self.floors[map.0];
            let beside = Direction::ALL
                .iter()
                .filter_map(|way| floor.reached_by(at.step(*way)))
                .min();
            if floor.reached_by(at).is_none() && beside.is_some() && self.step_onto((map, at)) {
                self.needs.extend(beside);
                let (step, waiting) = (self.credit(), self.queue.len());
                let count = self.walk_from((map, at), step);
                self.steps[step as usize].opens_floor |= count > area.size.count()
                    || self
                        .queue
                        .iter()
                        .skip(waiting)
                        .any(|owner| self.is_newly_met(*owner, step));
            }
        }
    }

    fn is_newly_met(&self, owner: Owner, step: StepIndex) -> bool {
        matches!(owner, Owner::Figure(figure) if self.figures[figure].met == Some(step))
    }
}
