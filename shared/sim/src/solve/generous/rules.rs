//! What rules could do. A rule runs if its event could come about and its If could hold, and it takes every branch that
//! it could.

use std::sync::Arc;

use dungeon_content::rules::{Block, BlockKind, Cause, Changes, Field, SELF, Spot, field};
use dungeon_content::{Area, Position};

use super::values::{Range, UNBOUNDED};
use super::{Analysis, Fact, MilestoneKind, Owner, START, StepIndex};
use crate::ActorId;
use crate::story::{self, Rule};
use crate::world::MapIndex;

/// A rule that is being followed.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) owner: Owner,
    /// It is under way in the real game, and may be anywhere in its blocks, whatever their conditions say by now.
    is_under_way: bool,
}

impl Analysis<'_> {
    pub(super) fn take_in_the_story(&mut self) {
        let (game, story) = (self.game, &self.game.state.story);
        if story.has_won {
            self.win();
        }
        if let Some(landing) = story.portal {
            self.arrive(landing);
        }
        for (owner, rule) in game.pending_rules() {
            let owner = match owner {
                story::Owner::Game => Owner::Game,
                story::Owner::Actor(actor) => Owner::Figure(actor.0),
                story::Owner::Tile(map, tile, _) => Owner::Tile(map, tile),
            };
            // It is not tried again, so nothing of it may be put off.
            self.allows_far_fetched = true;
            self.called.clear();
            self.follow(
                &rule.block,
                Run {
                    owner,
                    is_under_way: true,
                },
            );
        }
        self.allows_far_fetched = false;
    }

    /// Tries the rules of the game as a whole, or of a tile.
    pub(super) fn try_scenery(&mut self, owner: Owner) {
        let game = self.game;
        let (rules, on_map, touched) = match owner {
            Owner::Tile(map, tile) => {
                let floor = &self.floors[map.0];
                (
                    &game.play_map(map).tile_rules[tile],
                    floor.entered,
                    floor.touched_tiles[tile],
                )
            }
            Owner::Game | Owner::Figure(_) => (&game.world.rules, Some(START), Some(START)),
        };
        let rules = rules.iter().filter(|rule| {
            if owner == Owner::Game {
                rule.trigger.is_of_map()
            } else {
                rule.trigger.reaches_tiles()
            }
        });
        self.try_rules(rules, owner, None, |_, rule| match rule.trigger.cause() {
            Cause::Interaction | Cause::Arrival => touched,
            Cause::MapEntry | Cause::Time => on_map,
            Cause::Blow => on_map.filter(|_| game.is_real_time()),
            Cause::NewGame => (!game.state.has_begun).then_some(START),
            Cause::Defeat
            | Cause::Plate
            | Cause::ItemUse
            | Cause::Call
            | Cause::Turn
            | Cause::Growth => None,
        });
        // One who faints wakes up where the real game has last put them.
        if owner == Owner::Game && game.is_real_time() && game.state.has_begun {
            let checkpoint = &game.state.progress.checkpoint;
            let map = game
                .world
                .map_named(&checkpoint.map)
                .unwrap_or(game.start.map);
            self.begin_step(MilestoneKind::Travel, START);
            if self.is_time_for_far_fetched() {
                self.land_near((map, checkpoint.at));
            }
        }
    }

    pub(super) fn try_rules_of(&mut self, figure: usize, form: usize, on_map: Option<StepIndex>) {
        let (game, role) = (self.game, self.figures[figure].forms[form].clone());
        let rules = role.rules.iter().chain(
            game.world
                .rules
                .iter()
                .filter(|rule| !rule.trigger.is_of_map()),
        );
        let form_step = self.figures[figure].form_step(form);
        self.try_rules(rules, Owner::Figure(figure), form_step, |analysis, rule| {
            let own = &analysis.figures[figure];
            let of_party = own.is_of_party.then_some(START);
            let step = match rule.trigger.cause() {
                Cause::Interaction => own.met,
                Cause::Arrival => own.met.filter(|_| own.is_stood_on || own.cleared.is_some()),
                Cause::Blow | Cause::Turn => own.struck.or(of_party),
                Cause::Growth => of_party.or(own.has_grown.then_some(START)),
                Cause::Call => None,
                Cause::Defeat => own.defeated.or(of_party),
                Cause::MapEntry | Cause::Time => on_map,
                Cause::Plate => own
                    .opened
                    .filter(|_| role.is_plate && own.is_pressed && on_map.is_some()),
                Cause::ItemUse => of_party,
                Cause::NewGame => (!game.state.has_begun && own.map.is_some()).then_some(START),
            }?;
            // Enemies have abilities of their own, and a friend may be hit by the party's.
            let is_partys = of_party.is_none() || rule.trigger.cause() == Cause::ItemUse;
            let with = rule.block.name(&field::WITH).filter(|_| is_partys);
            with.is_none_or(|item| analysis.most_of(item) > 0)
                .then_some(step)
        });
    }

    /// `event` gives the step after which a rule's event could come about.
    fn try_rules<'r>(
        &mut self,
        rules: impl Iterator<Item = &'r Arc<Rule>>,
        owner: Owner,
        form: Option<StepIndex>,
        event: impl Fn(&mut Self, &Rule) -> Option<StepIndex>,
    ) {
        // The events that an earlier rule is sure to answer.
        let mut answered = Vec::new();
        for rule in rules {
            self.begin_step(
                if rule.trigger.cause() == Cause::Interaction {
                    MilestoneKind::Talk
                } else {
                    MilestoneKind::Rule
                },
                START,
            );
            let Some(via) = event(self, rule).filter(|_| !answered.contains(&rule.trigger)) else {
                continue;
            };
            self.via = via;
            self.needs.extend(form);
            let run = Run {
                owner,
                is_under_way: false,
            };
            let condition = self.value(&rule.block, &field::IF, run);
            // The rules of a state go when it does, and hide none of those for a turn.
            let has_state = matches!(owner, Owner::Figure(figure) if !self.figures[figure].forms[0].state_rules.is_empty());
            if !condition.may_be_false()
                && rule.block.name(&field::WITH).is_none()
                && !rule.block.has_worked_out_name()
                && rule.trigger.cause() != Cause::Time
                && !has_state
            {
                answered.push(rule.trigger);
            }
            if condition.may_be_true() {
                self.fired.insert(rule.label.clone());
                self.called.clear();
                self.follow_list(&rule.block, &field::DO, run);
            }
        }
    }

    pub(super) fn value(&mut self, block: &Block, field: &Field, run: Run) -> Range {
        match block.expression(field) {
            Some(_) if run.is_under_way => Range::ANY,
            Some(expression) => self.evaluate(expression, run.owner),
            None => Range::ONE,
        }
    }

    /// These two say whether the rule could go on afterwards.
    fn follow_list(&mut self, block: &Block, list: &Field, run: Run) -> bool {
        let mut blocks = block.list(list).into_iter().flat_map(|list| list.iter());
        blocks.all(|inner| self.follow(inner, run) || run.is_under_way)
    }

    fn follow(&mut self, block: &Block, run: Run) -> bool {
        let changes = block.kind.changes();
        if block.has_worked_out_name()
            && changes != Changes::Presentation
            && block.kind != BlockKind::Ask
            && block.kind != BlockKind::When
        {
            let plain = block.spelled_out(&|name| self.constant(name, run.owner), &|_| None);
            if !plain.has_worked_out_name() {
                return self.follow(&plain, run);
            }
            self.is_vague |= self.is_time_for_far_fetched();
            return true;
        }
        let main = block.main();
        if block.switch(main) == Some(&false) {
            return true;
        }
        let name = block.name(main).map_or("", String::as_str);
        match block.kind {
            BlockKind::When | BlockKind::Text => return self.follow_list(block, &field::DO, run),
            BlockKind::Ask => {
                for choice in block
                    .list(&field::CHOICES)
                    .into_iter()
                    .flat_map(|choices| choices.iter())
                {
                    if self.value(choice, &field::IF, run).may_be_true() {
                        self.follow_list(choice, &field::DO, run);
                    }
                }
            }
            BlockKind::If | BlockKind::While => {
                let condition = self.value(block, main, run);
                let if_so = condition.may_be_true() && self.follow_list(block, &field::DO, run);
                let if_not = condition.may_be_false() && self.follow_list(block, &field::ELSE, run);
                return if_so || if_not;
            }
            BlockKind::Puzzle => {
                let after_a_win = self.follow_list(block, &field::DO, run);
                return self.follow_list(block, &field::ELSE, run) || after_a_win;
            }
            BlockKind::Stop | BlockKind::Lose => return false,
            BlockKind::Win => {
                self.win();
                return false;
            }
            BlockKind::Set => {
                let value = self.value(block, &field::VALUE, run);
                self.assign(name, value, run.owner);
            }
            BlockKind::Roll => {
                let least = self.value(block, &field::LEAST, run).least;
                let most = self.value(block, &field::MOST, run).most;
                self.assign(
                    name,
                    Range {
                        least,
                        most: most.max(least),
                    },
                    run.owner,
                );
            }
            BlockKind::Call => self.follow_call(name, run),
            BlockKind::Join => self.each(name, run, Self::join),
            BlockKind::Leave => self.each(name, run, Self::leave),
            BlockKind::Shop => self.each(name, run, Self::visit_shop),
            BlockKind::SetTile => self.set_tile(block, run),
            BlockKind::Battle => {
                for foe in self.foes_named(name, run.owner) {
                    self.defeat(foe);
                    self.take_goods(foe, None);
                }
                let after_a_win = self.follow_list(block, &field::DO, run);
                let has_else = block.list(&field::ELSE).is_some();
                return has_else && self.follow_list(block, &field::ELSE, run) || after_a_win;
            }
            // On the map, the turns of a state go by whoever has it.
            BlockKind::Afflict if self.game.is_real_time() => {
                self.each(actor_of(block, &field::OR_LEADER), run, Self::hurt)
            }
            BlockKind::Give => {
                // The rule may run any number of times.
                if self.value(block, &field::AMOUNT, run).most > 0 {
                    self.gain(name, UNBOUNDED, true);
                }
            }
            BlockKind::Take => {
                let Some(holder) = block.name(&field::HOLDER) else {
                    return self.value(block, &field::AMOUNT, run).least <= self.most_of(name);
                };
                self.each(holder, run, Self::unlock);
            }
            BlockKind::Earn => self.earn(UNBOUNDED),
            BlockKind::Pay => return self.value(block, main, run).least <= self.most_ess(),
            BlockKind::Hurt => self.each(actor_of(block, &field::OR_LEADER), run, Self::hurt),
            BlockKind::Open => {
                self.each(name, run, Self::unlock);
                self.each(name, run, Self::open);
            }
            BlockKind::Close => self.each(name, run, Self::shut),
            BlockKind::Remove => self.each(name, run, Self::clear),
            BlockKind::Spawn => self.spawn(name),
            BlockKind::Become => {
                self.each(actor_of(block, &field::OR_SELF), run, |analysis, figure| {
                    analysis.take_form(figure, name)
                })
            }
            BlockKind::Teleport => {
                self.send(actor_of(block, &field::OR_LEADER), block.spot(main), run)
            }
            BlockKind::Move => self.send(name, block.spot(&field::DESTINATION), run),
            // A checkpoint is a cell that the party has been on.
            BlockKind::Checkpoint | BlockKind::Heal | BlockKind::Face => {}
            // These only change how a fight goes. A game with any other kind of state is vague from the start.
            BlockKind::Afflict | BlockKind::Cure | BlockKind::Use | BlockKind::Gain => {}
            BlockKind::Say
            | BlockKind::Note
            | BlockKind::Save
            | BlockKind::Music
            | BlockKind::Bubble
            | BlockKind::Toast
            | BlockKind::Banner
            | BlockKind::Picture
            | BlockKind::Objective
            | BlockKind::Wait
            | BlockKind::Camera
            | BlockKind::Fade
            | BlockKind::Voice
            | BlockKind::Sound
            | BlockKind::Shake => {}
        }
        true
    }

    /// Once in a rule is enough, since the rule is followed again whenever anything that it read has grown.
    fn follow_call(&mut self, name: &str, run: Run) {
        let game = self.game;
        for rule in game.world.rules.iter().filter(|rule| rule.is_called(name)) {
            let condition = self.value(&rule.block, &field::IF, run);
            if condition.may_be_true() && self.called.insert(rule.label.clone()) {
                self.fired.insert(rule.label.clone());
                self.follow_list(&rule.block, &field::DO, run);
            }
            if !condition.may_be_false() && !run.is_under_way {
                break;
            }
        }
    }

    fn each(&mut self, name: &str, run: Run, act: impl Fn(&mut Self, usize)) {
        for figure in self.figures_named(name, run.owner) {
            act(self, figure);
        }
    }

    fn send(&mut self, who: &str, spot: Option<&Spot>, run: Run) {
        self.each(who, run, |analysis, figure| {
            if analysis.figures[figure].is_apart {
                analysis.displace(figure);
            }
            analysis.watch(Fact::Figure(figure));
            if !analysis.figures[figure].is_of_party {
                return;
            }
            match analysis.places_of(spot, run) {
                Some(places) => {
                    for (map, area) in places {
                        for at in area.positions() {
                            analysis.land_near((map, at));
                        }
                    }
                }
                None => analysis.is_vague |= analysis.is_time_for_far_fetched(),
            }
        });
    }

    /// `None` if it could be anywhere.
    pub(super) fn places_of(
        &mut self,
        spot: Option<&Spot>,
        run: Run,
    ) -> Option<Vec<(MapIndex, Area)>> {
        let cell = |at: &Position| Area::between(*at, *at);
        match spot? {
            Spot::Cell(Some(map), at) => Some(
                self.game
                    .world
                    .map_named(map)
                    .map(|map| (map, cell(at)))
                    .into_iter()
                    .collect(),
            ),
            Spot::Cell(None, at) => {
                self.watch(Fact::Maps);
                let entered =
                    (0..self.floors.len()).filter(|map| self.floors[*map].entered.is_some());
                Some(entered.map(|map| (MapIndex(map), cell(at))).collect())
            }
            Spot::Actor(name) if name == SELF && !matches!(run.owner, Owner::Figure(_)) => None,
            Spot::Actor(name) => {
                let mut places = Vec::new();
                for figure in self.figures_named(name, run.owner) {
                    self.watch(Fact::Figure(figure));
                    let own = &self.figures[figure];
                    // One that is gone stands for its cell, on whichever map the party is.
                    if own.is_of_party
                        || own.cleared.is_some()
                        || self
                            .game
                            .state
                            .actors
                            .get(figure)
                            .is_none_or(|actor| actor.is_removed)
                    {
                        return None;
                    }
                    places.extend(own.map.map(|map| (map, self.game.area(ActorId(figure)))));
                }
                Some(places)
            }
        }
    }
}

fn actor_of<'b>(block: &'b Block, field: &Field) -> &'b str {
    block.name(field).map_or(field.default, String::as_str)
}
