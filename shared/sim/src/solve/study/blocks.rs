//! Whether one block has a bearing on winning, and what it then depends on.

use dungeon_content::expression::{Datum, Expression, Function, Operator, Piece};
use dungeon_content::property::Referent;
use dungeon_content::rules::{
    Block, BlockKind, Changes, Ending, Field, LiveStat, PARTY, SELF, Spot, Takes, Trigger, field,
};
use dungeon_content::{Decimal, fold};

use super::{Cast, Study, flag_key, overlap};
use crate::ActorId;
use crate::state::Actor;
use crate::story::Rule;
use crate::survey::is_blow;

pub(super) fn name_of(block: &Block) -> &str {
    actor_of(block, block.main())
}

pub(super) fn actor_of<'a>(block: &'a Block, field: &Field) -> &'a str {
    block.name(field).map_or(field.default, String::as_str)
}

/// Whether what it changes is known only in play.
pub(super) fn is_worked_out(block: &Block) -> bool {
    block.has_worked_out_name()
        && !matches!(block.kind.changes(), Changes::Presentation | Changes::Turn)
        && block.kind != BlockKind::Ask
}

/// The value of a field that is a plain whole number, or is left out and so is 1.
pub(super) fn whole_number(block: &Block, field: &Field) -> Option<i32> {
    match block.expression(field) {
        None => Some(1),
        Some(Expression::Literal(Datum::Number(number))) => number.to_whole(),
        Some(_) => None,
    }
}

/// Whether it can fail for the values that it reads.
fn divides(expression: &Expression) -> bool {
    match expression {
        Expression::Literal(_) | Expression::Name(_) | Expression::Call(..) => false,
        Expression::Not(inner) => divides(inner),
        Expression::Chain(first, rest) => {
            let by_unknown = |(operator, operand): &(Operator, Expression)| {
                matches!(operator, Operator::Divide | Operator::Remainder)
                    && !matches!(operand, Expression::Literal(_))
            };
            divides(first) || rest.iter().any(|part| by_unknown(part) || divides(&part.1))
        }
    }
}

impl Study {
    /// Whether it matters where one of these actors is, or whether it is there at all.
    fn is_significant(&self, cast: &Cast, actors: &[usize]) -> bool {
        actors.iter().any(|index| {
            self.is_significant_actor(
                &cast.game.state.actors[*index],
                cast.game.is_real_time(),
                cast.has_pushables,
            )
        })
    }

    pub(in crate::solve) fn is_significant_actor(
        &self,
        actor: &Actor,
        is_real_time: bool,
        has_pushables: bool,
    ) -> bool {
        let role = &actor.role;
        // The party gets past any enemy and any friend that moves, but a Pushable does not.
        let gives_way = if role.is_hostile {
            !is_real_time
        } else {
            role.movement.is_some()
        };
        let is_obstacle = (role.is_blocking || role.is_hostile) && (!gives_way || has_pushables);
        let may_answer =
            actor.made_from.is_some() && !role.is_hostile && overlap::has_default(role);
        let stops_pushes = has_pushables && (role.is_pickup || role.movement.is_some());
        is_obstacle
            || may_answer
            || stops_pushes
            || role.is_pullable && !role.is_pickup
            || self.has_a_part(actor)
    }

    pub(in crate::solve) fn watches_openness_of(&self, role: &crate::role::Role) -> bool {
        self.names_anything || self.watched_doors.contains(fold(&role.name).as_ref())
    }

    fn is_openness_significant(&self, cast: &Cast, actors: &[usize]) -> bool {
        let game = &cast.game;
        actors.iter().map(|index| ActorId(*index)).any(|id| {
            let role = game.role(id);
            // Opening an actor starts its timers again, and a Plate that is forced open comes up again.
            role.is_door
                || game.is_locked(id)
                || self.watches_openness_of(role)
                || self.has_rule(&role.rules, &[Trigger::Timer])
                || role.is_plate && self.involves(role)
                || self.has_block(&[BlockKind::Give]) && self.involves(role)
        })
    }

    /// Whether it, or a block inside it, changes something that matters.
    pub(super) fn has_bearing(&self, block: &Block, cast: &Cast, owner: Option<usize>) -> bool {
        if block.switch(block.main()) == Some(&false) {
            return false;
        }
        let name = name_of(block);
        let named = |field: &Field| cast.named(actor_of(block, field), owner);
        let is_party = |actors: &[usize]| actors.iter().any(|actor| cast.members.contains(actor));
        let is_outsider = |actors: &[usize]| {
            let mut others = actors.to_vec();
            others.retain(|actor| !cast.game.party().contains(&ActorId(*actor)));
            self.is_significant(cast, &others)
        };
        let content = cast.game.content();
        let inside = || {
            block
                .inner_blocks()
                .any(|inner| self.has_bearing(inner, cast, owner))
        };
        match block.kind {
            _ if is_worked_out(block) => true,
            // Fights are taken to be won, however hard a turn makes them.
            BlockKind::When if block.trigger() == Some(Trigger::Turn) && !self.reads_hit_points => {
                let mut blocks = block.with_inner_blocks().into_iter();
                blocks.any(|own| {
                    own.kind.changes() != Changes::Flow
                        && !is_blow(own)
                        && self.has_bearing(own, cast, owner)
                })
            }
            // One that is inside a called rule has nothing inside it. What it leads to is in the outermost.
            BlockKind::Call if block.list(&field::DO).is_none() => {
                self.has_block(&[BlockKind::Call])
            }
            BlockKind::When
            | BlockKind::Text
            | BlockKind::Ask
            | BlockKind::Puzzle
            | BlockKind::If
            | BlockKind::While
            | BlockKind::Call => inside(),
            BlockKind::Win | BlockKind::Lose | BlockKind::Join | BlockKind::Leave => true,
            BlockKind::Set | BlockKind::Roll => match content.own_value(name) {
                Some(value) if let Some(stat) = LiveStat::named(value.property) => {
                    self.reads_hit_points
                        || stat == LiveStat::Level && self.has_trigger(&[Trigger::LevelUp])
                        || stat == LiveStat::Hp
                            && (is_party(cast.named(value.owner, owner))
                                || self.is_significant(cast, cast.named(value.owner, owner)))
                }
                _ => self.follows(content, name),
            },
            BlockKind::Battle => {
                let is_wanted = |index: &usize| self.has_a_part(&cast.game.state.actors[*index]);
                inside()
                    || named(block.main()).iter().any(is_wanted)
                    || cast.game.granter(name).is_none()
                        && self.is_significant(cast, named(block.main()))
            }
            BlockKind::Shop => {
                let is_wanted = |index: &usize| self.has_a_part(&cast.game.state.actors[*index]);
                named(block.main()).iter().any(is_wanted)
            }
            BlockKind::SetTile => {
                self.has_block(&[BlockKind::SetTile])
                    || super::cells::changes_the_way(block, cast, owner)
            }
            BlockKind::Gain => self.reads_hit_points || self.has_trigger(&[Trigger::LevelUp]),
            BlockKind::Afflict | BlockKind::Cure | BlockKind::Use => {
                self.reads_hit_points
                    || block.kind != BlockKind::Use && (cast.game.is_real_time() || self.is_beyond)
            }
            BlockKind::Give | BlockKind::Take => self.folded_items.contains(fold(name).as_ref()),
            BlockKind::Earn | BlockKind::Pay => self.ess_matters,
            BlockKind::Hurt if is_party(named(&field::OR_LEADER)) => {
                self.reads_hit_points
                    || may_kill(block, cast)
                    || is_outsider(named(&field::OR_LEADER))
                        && actor_of(block, &field::OR_LEADER) != PARTY
                    || self.has_trigger(&[Trigger::Defeat]) && self.watches_the_party_fall(cast)
            }
            BlockKind::Heal
                if is_party(named(&field::OR_LEADER)) && !is_outsider(named(&field::OR_LEADER)) =>
            {
                self.reads_hit_points
            }
            BlockKind::Hurt => self.is_significant(cast, named(&field::OR_LEADER)),
            BlockKind::Heal => {
                (self.reads_hit_points || self.has_block(&[BlockKind::Hurt]))
                    && self.is_significant(cast, named(&field::OR_LEADER))
            }
            BlockKind::Open | BlockKind::Close => {
                self.is_openness_significant(cast, named(block.main()))
            }
            BlockKind::Remove | BlockKind::Spawn => self.is_significant(cast, named(block.main())),
            BlockKind::Become => {
                is_party(named(&field::OR_SELF))
                    || self.is_significant(cast, named(&field::OR_SELF))
            }
            BlockKind::Teleport => {
                is_party(named(&field::OR_LEADER))
                    || self.is_significant(cast, named(&field::OR_LEADER))
            }
            BlockKind::Move => {
                is_party(named(block.main())) || self.is_significant(cast, named(block.main()))
            }
            BlockKind::Face => is_party(named(block.main())),
            BlockKind::Checkpoint => cast.game.is_real_time(),
            BlockKind::Stop
            | BlockKind::Note
            | BlockKind::Save
            | BlockKind::Music
            | BlockKind::Say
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
            | BlockKind::Shake => false,
        }
    }

    pub(super) fn watches_the_party_fall(&self, cast: &Cast) -> bool {
        let game = &cast.game;
        let mut lists = cast
            .members
            .iter()
            .map(|member| &game.role(ActorId(*member)).rules)
            .chain([&game.world.rules]);
        lists.any(|rules| self.has_rule(rules, &[Trigger::Defeat]))
    }

    /// Notes all that a rule that matters depends on.
    pub(super) fn read_rule(&mut self, rule: &Rule, cast: &Cast, owner: Option<usize>) {
        let reading = Reading {
            cast,
            owner,
            acts: self.acts(rule),
            may_be_refused: rule.may_be_refused,
        };
        self.read_block(&rule.block, reading);
    }

    fn read_block(&mut self, block: &Block, reading: Reading<'_>) {
        let Reading {
            cast,
            owner,
            acts,
            may_be_refused,
        } = reading;
        let has_bearing = self.has_bearing(block, cast, owner);
        // These can end the rule early, or decide how much of it a refusal takes back.
        let steers = |inner: &&Block| {
            matches!(
                inner.kind,
                BlockKind::Stop
                    | BlockKind::While
                    | BlockKind::Ask
                    | BlockKind::Puzzle
                    | BlockKind::Camera
                    | BlockKind::Move
                    | BlockKind::Battle
                    | BlockKind::Call
            ) || inner.kind.ending() == Ending::MayRefuse
                || inner.kind.ending() == Ending::Waits && may_be_refused
        };
        let is_read = has_bearing
            || matches!(block.kind, BlockKind::When | BlockKind::Text)
            || acts && block.with_inner_blocks().iter().any(steers);
        // A flight ends the rule, and so decides whether the rest of it is done.
        if has_bearing || acts && block.kind == BlockKind::Battle {
            self.kinds.insert(block.kind);
        }
        for field in block.kind.fields() {
            let lines = block.line(field).into_iter().flat_map(|line| &line.0);
            let values = lines.filter_map(|piece| {
                if let Piece::Value(value) = piece {
                    Some(value)
                } else {
                    None
                }
            });
            for expression in values.filter(|value| acts && divides(value)).chain(
                block
                    .expression(field)
                    .filter(|value| is_read || acts && divides(value)),
            ) {
                self.read_expression(expression, reading);
            }
        }
        if is_read {
            self.read_names(block, reading);
        }
        for inner in block.inner_blocks().filter(|_| acts) {
            self.read_block(inner, reading);
        }
    }

    fn read_names(&mut self, block: &Block, reading: Reading<'_>) {
        self.rules_read_ess |= block.kind == BlockKind::Pay;
        self.reads_position |= matches!(block.kind, BlockKind::Spawn | BlockKind::Move)
            || block.kind == BlockKind::Teleport
                && (block.name(&field::OR_LEADER).is_some()
                    || !matches!(block.spot(block.main()), Some(Spot::Cell(Some(_), _))));
        self.reads_position |= block.kind == BlockKind::Leave;
        let content = reading.cast.game.content();
        if block.kind.changes() == Changes::Flag
            && let Some(value) = content.own_value(name_of(block))
        {
            self.name(value.owner, reading);
        } else if block.kind == BlockKind::SetTile && block.spot(&field::CORNER).is_none() {
            self.name(SELF, reading);
        }
        for field in block
            .kind
            .fields()
            .iter()
            .filter(|_| block.kind != BlockKind::Use)
        {
            if field.takes == Takes::Reference(Referent::Ability) && block.kind != BlockKind::Give {
                self.asked_items
                    .extend(block.name(field).map(|item| fold(item).into_owned()));
            } else if field.takes == Takes::Reference(Referent::Actor) && *field != field::HOLDER
                || block.name(field).is_some() && *field == field::HOLDER
            {
                self.name(actor_of(block, field), reading);
            } else if let Some(Spot::Actor(name)) = block.spot(field) {
                self.name(name, reading);
            }
        }
    }

    fn name(&mut self, name: &str, Reading { cast, owner, .. }: Reading<'_>) {
        self.names_made |= name.contains('~') && cast.game.world.actor_named(name).is_none();
        self.names.insert(cast.key(name, owner));
        self.names.extend(
            cast.named(name, owner)
                .iter()
                .map(|kin| fold(&cast.game.state.actors[*kin].role.name).into_owned()),
        );
    }

    fn read_expression(&mut self, expression: &Expression, reading: Reading<'_>) {
        match expression {
            Expression::Literal(_) => {}
            Expression::Name(name)
                if let Some(value) = reading.cast.game.content().own_value(name) =>
            {
                self.reads_hit_points |= LiveStat::named(value.property).is_some();
                self.flags
                    .insert(flag_key(reading.cast.game.content(), name));
                self.name(value.owner, reading);
            }
            Expression::Name(name) => match fold(name).as_ref() {
                "x" | "y" | "map" => self.reads_position = true,
                "ess" => self.rules_read_ess = true,
                "won" | "mode" | "self" | "leader" => {}
                flag => _ = self.flags.insert(flag.to_owned()),
            },
            Expression::Not(inner) => self.read_expression(inner, reading),
            Expression::Chain(first, rest) => {
                for operand in rest.iter().map(|(_, operand)| operand).chain([&**first]) {
                    self.read_expression(operand, reading);
                }
            }
            Expression::Call(function, arguments) => {
                self.reads_hit_points |= *function == Function::Hp;
                self.reads_position |= *function == Function::Count;
                for (argument, referent) in arguments.iter().zip(function.arguments()) {
                    self.read_argument(*function, argument, *referent, reading);
                }
            }
        }
    }

    fn read_argument(
        &mut self,
        function: Function,
        argument: &Expression,
        referent: Referent,
        reading: Reading<'_>,
    ) {
        let name = if let Expression::Literal(Datum::Text(name)) = argument {
            name.clone()
        } else if let Expression::Name(name) = argument
            && ["self", "leader"].contains(&fold(name).as_ref())
        {
            fold(name).into_owned()
        } else {
            self.names_anything = true;
            return self.read_expression(argument, reading);
        };
        if referent == Referent::Ability {
            self.asked_items.insert(fold(&name).into_owned());
            return;
        }
        self.name(&name, reading);
        if function == Function::Open {
            let actors = &reading.cast.game.state.actors;
            self.watched_doors.extend(
                reading
                    .cast
                    .named(&name, reading.owner)
                    .iter()
                    .map(|kin| fold(&actors[*kin].role.name).into_owned()),
            );
        }
    }
}

/// The rule that is being read, and whose it is.
#[derive(Clone, Copy)]
struct Reading<'a> {
    cast: &'a Cast,
    owner: Option<usize>,
    /// If not, it matters only by taking another's place, and only its If is read.
    acts: bool,
    may_be_refused: bool,
}

/// Lesser wounds are taken to be survived, as fights are.
fn may_kill(hurt: &Block, cast: &Cast) -> bool {
    let (least, _) = cast.game.full_hp_range(cast.game.leader());
    harm_of(hurt).is_none_or(|harm| harm >= least.into())
}

/// Whether levels or states decide if the leader lives through it.
pub(super) fn may_be_outgrown(hurt: &Block, cast: &Cast) -> bool {
    let (least, most) = cast.game.full_hp_range(cast.game.leader());
    least < most && may_kill(hurt, cast) && harm_of(hurt).is_none_or(|harm| harm < most.into())
}

/// `None` if it is known only in play.
fn harm_of(hurt: &Block) -> Option<Decimal> {
    if let Expression::Literal(Datum::Number(amount)) = hurt.expression(hurt.main())? {
        Some(*amount)
    } else {
        None
    }
}
