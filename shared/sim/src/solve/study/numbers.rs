//! How far numbers need to be followed. Without a limit, a counter or a job that pays would make states without end.

use dungeon_content::expression::{Datum, Expression, Function, Operator};
use dungeon_content::rules::{Block, BlockKind, Changes, field};
use dungeon_content::{Amount, Content, Decimal, same_name};

use super::blocks::name_of;
use super::{Cast, Study, flag_key};
use crate::collections::OrderedMap;

#[derive(Default)]
pub(in crate::solve) struct Numbers {
    /// It says which names are own values.
    content: Content,
    /// By folded name, the largest number that a flag is compared with. It is `None` for one that can fall, or whose
    /// very value is used. A flag that only counts up behaves alike at every value above that.
    compared_with: OrderedMap<String, Option<Decimal>>,
    /// More Ess than the game holds and asks for, if every rule runs once.
    pub(in crate::solve) plenty_of_ess: Amount,
    /// The same, for any one item.
    pub(in crate::solve) plenty_of_items: Amount,
    /// Whether a rule asks more of Ess or of an amount than that it be large enough.
    pub(in crate::solve) reads_exact_amounts: bool,
}

fn number(expression: &Expression) -> Option<Decimal> {
    if let Expression::Literal(Datum::Number(number)) = expression {
        Some(*number)
    } else {
        None
    }
}

fn is_amount(expression: &Expression) -> bool {
    matches!(expression, Expression::Call(Function::Amount, _))
        || matches!(expression, Expression::Name(name) if same_name(name, "ess"))
}

impl Numbers {
    pub(super) fn new(study: &Study, cast: &Cast) -> Self {
        let game = &cast.game;
        let mut numbers = Self {
            content: game.content().clone(),
            ..Self::default()
        };
        let mut of_each = OrderedMap::<&str, Amount>::default();
        let mut of_locks = Amount::ZERO;
        for actor in &game.state.actors {
            numbers.need_ess(actor.ess);
            for slot in actor
                .inventory
                .iter()
                .filter(|slot| study.is_item(&slot.name))
            {
                let sum = of_each.entry(&slot.name).or_default();
                *sum = sum.saturating_add(slot.amount);
                let value = game
                    .world
                    .ability(&slot.name)
                    .map(|item| item.value())
                    .unwrap_or_default();
                numbers.need_ess(value.times_rounding_up(slot.amount).unwrap_or(Amount::MAX));
            }
            for drop in &actor.role.talents().drops {
                let sum = of_each.entry(&drop.name).or_default();
                *sum = sum.saturating_add(Amount::ONE);
            }
            of_locks = game
                .locks_of(actor)
                .fold(of_locks, |sum, lock| sum.saturating_add(lock.amount));
        }
        let rate = game
            .content()
            .conditions()
            .get(&dungeon_content::conditions::shop::BUY_RATE);
        let rate = Amount::try_from(rate).unwrap_or_default().max(Amount::ONE);
        numbers.plenty_of_ess = numbers
            .plenty_of_ess
            .times_rounding_up(rate)
            .unwrap_or(Amount::MAX);
        numbers.plenty_of_items = of_each
            .values()
            .copied()
            .max()
            .unwrap_or_default()
            .max(of_locks);
        for rule in cast
            .lists
            .iter()
            .flat_map(|list| &list.rules)
            .filter(|rule| study.matters(&rule.label))
        {
            for block in rule.block.with_inner_blocks() {
                numbers.read_block(block, study);
            }
        }
        numbers
    }

    /// The value that stands for a flag's in the search.
    pub(in crate::solve) fn limited(&self, folded: &str, value: &Datum) -> Datum {
        let limit = self.compared_with.get(folded).copied().flatten();
        let limit = limit.and_then(|largest| {
            Decimal::from_millionths(i128::from(largest.millionths()) + 1_000_000)
        });
        match (value, limit) {
            (Datum::Number(number), Some(limit)) => Datum::Number(limit.min(*number)),
            _ => value.clone(),
        }
    }

    fn need_ess(&mut self, ess: Amount) {
        self.plenty_of_ess = self.plenty_of_ess.saturating_add(ess);
    }

    fn read_block(&mut self, block: &Block, study: &Study) {
        let amount = |field| {
            block
                .expression(field)
                .map_or(Some(Decimal::ONE), number)
                .and_then(|amount| Amount::try_from(amount).ok())
        };
        if block.kind == BlockKind::Set {
            let (name, value) = (name_of(block), block.expression(&field::VALUE));
            let counts_up = matches!(value, Some(Expression::Chain(first, rest))
                if matches!(&**first, Expression::Name(own) if same_name(own, name))
                    && rest.iter().all(|(operator, step)| *operator == Operator::Add && number(step) >= Some(Decimal::ZERO)));
            if let Some(value) = value.filter(|_| !counts_up && study.follows(&self.content, name))
            {
                self.read_value(value);
            }
            return;
        } else if block.kind.changes() == Changes::Purse {
            self.need_ess(amount(block.main()).unwrap_or(Amount::MAX));
        } else if block.kind.changes() == Changes::Items {
            self.plenty_of_items = self
                .plenty_of_items
                .saturating_add(amount(&field::AMOUNT).unwrap_or(Amount::MAX));
        }
        for expression in block
            .kind
            .fields()
            .iter()
            .filter_map(|field| block.expression(field))
        {
            if block.kind.changes() == Changes::Flow {
                self.read_condition(expression)
            } else {
                self.read_value(expression)
            }
        }
    }

    fn compare(&mut self, flag: &str, with: Decimal) {
        let largest = self
            .compared_with
            .entry(flag_key(&self.content, flag))
            .or_insert(Some(Decimal::ZERO));
        *largest = largest.map(|largest| largest.max(with));
    }

    /// Only whether it is true counts.
    fn read_condition(&mut self, expression: &Expression) {
        match expression {
            Expression::Name(flag) => self.compare(flag, Decimal::ZERO),
            Expression::Literal(_)
            | Expression::Call(..)
            | Expression::Not(_)
            | Expression::Chain(..) => self.read_value(expression),
        }
    }

    fn read_value(&mut self, expression: &Expression) {
        match expression {
            Expression::Literal(_) => {}
            Expression::Name(_) | Expression::Call(..) if is_amount(expression) => {
                self.reads_exact_amounts = true
            }
            Expression::Name(flag) => {
                _ = self
                    .compared_with
                    .insert(flag_key(&self.content, flag), None)
            }
            Expression::Call(_, arguments) => arguments
                .iter()
                .for_each(|argument| self.read_value(argument)),
            Expression::Not(inner) => self.read_condition(inner),
            Expression::Chain(first, rest) => {
                let operands = || rest.iter().map(|(_, operand)| operand).chain([&**first]);
                if rest
                    .iter()
                    .all(|(operator, _)| matches!(operator, Operator::And | Operator::Or))
                {
                    operands().for_each(|operand| self.read_condition(operand));
                } else if !matches!(&rest[..], [(operator, second)] if self.read_comparison(first, *operator, second))
                {
                    operands().for_each(|operand| self.read_value(operand));
                }
            }
        }
    }

    /// Says whether it compares one flag or amount with a number.
    fn read_comparison(
        &mut self,
        first: &Expression,
        operator: Operator,
        second: &Expression,
    ) -> bool {
        let is_order = matches!(
            operator,
            Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast
        );
        let sides = number(second)
            .map(|with| (first, with))
            .or(number(first).map(|with| (second, with)));
        let Some((subject, with)) =
            sides.filter(|_| is_order || matches!(operator, Operator::Equal | Operator::Unequal))
        else {
            return false;
        };
        if is_amount(subject) {
            let with = Amount::try_from(with)
                .unwrap_or_default()
                .saturating_add(Amount::ONE);
            let plenty = if matches!(subject, Expression::Name(_)) {
                &mut self.plenty_of_ess
            } else {
                &mut self.plenty_of_items
            };
            *plenty = plenty.saturating_add(with);
            return is_order;
        }
        let Expression::Name(flag) = subject else {
            return false;
        };
        self.compare(flag, with);
        true
    }
}
