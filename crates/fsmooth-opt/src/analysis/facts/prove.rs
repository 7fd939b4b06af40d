//! The search for a proof that a linear form is not negative.

use fsmooth_ir::{BinaryOp, Builder, Op, UnaryOp, Value};
use smallvec::{SmallVec, smallvec};

use super::linear::Linear;
use super::{Facts, Interval, is_tracked};

/// How many forms one proof may look at, and how many values it may eliminate in a row.
const MAX_STEPS: u32 = 48;
const MAX_ELIMINATIONS: u32 = 6;
/// Only the most recent inequalities about a value are tried.
const MAX_TRIED: usize = 6;
/// How deep a value's arithmetic is followed.
const MAX_EXPANSION: u32 = 5;

#[derive(Clone, Copy, PartialEq)]
enum Arithmetic {
    /// The form equals the value.
    Exact,
    /// The form equals the value modulo the size of its type.
    Modular,
}

/// Ways to bound a value from one side. All the inequalities of one way must lead to the goal, since any may be the
/// one that holds.
type Ways = SmallVec<[Way; 2]>;
type Way = SmallVec<[Linear; 2]>;

impl Facts {
    /// A form that equals the value here, as far expanded as is known not to wrap.
    pub(super) fn form(&mut self, builder: &Builder, value: Value) -> Linear {
        let exact = self.expand(builder, value, Arithmetic::Exact, MAX_EXPANSION);
        let modular = self.expand(builder, value, Arithmetic::Modular, MAX_EXPANSION);
        let limits = Interval::of_type(builder.scalar(value));
        let [low, high] = [limits.low, limits.high].map(|limit| Linear::constant(limit as i64));
        let fits = modular != exact
            && self.proves(builder, high.excess_over(&modular, 0))
            && self.proves(builder, modular.excess_over(&low, 0));
        if fits { modular } else { exact }
    }

    fn expand(&mut self, builder: &Builder, value: Value, arithmetic: Arithmetic, depth: u32) -> Linear {
        if let Some(constant) = builder.integer(value) {
            return Linear::constant(constant);
        }
        let is_exact = self.intervals.never_wraps(builder, value);
        // What is known about a value that may wrap would be lost in its parts.
        let is_mentioned = || self.mentions.get(&value).is_some_and(|mentions| !mentions.is_empty());
        let expands = depth > 0 && (is_exact || arithmetic == Arithmetic::Modular && !is_mentioned());
        let mut part = |part: Value, arithmetic| self.expand(builder, part, arithmetic, depth - 1);
        let zero = Linear::default();
        let expanded = match builder.definition(value).filter(|_| expands) {
            Some((Op::Convert(_), &[x])) if is_exact && is_tracked(builder, x) => Some(part(x, Arithmetic::Exact)),
            Some((Op::Unary(UnaryOp::Neg), &[x])) => part(x, arithmetic).combine(-1, &zero, 0),
            Some((Op::Binary(BinaryOp::Add), &[x, y])) => part(x, arithmetic).combine(1, &part(y, arithmetic), 1),
            Some((Op::Binary(BinaryOp::Sub), &[x, y])) => part(x, arithmetic).combine(1, &part(y, arithmetic), -1),
            Some((Op::Binary(BinaryOp::Mul), &[x, y])) => {
                builder.integer(y).and_then(|factor| part(x, arithmetic).combine(factor, &zero, 0))
            }
            _ => None,
        };
        expanded.unwrap_or_else(|| Linear::atom(value))
    }

    pub(super) fn proves(&mut self, builder: &Builder, goal: Option<Linear>) -> bool {
        let mut steps = MAX_STEPS;
        goal.is_some_and(|goal| self.search(builder, &goal, MAX_ELIMINATIONS, &mut steps))
    }

    fn search(&mut self, builder: &Builder, goal: &Linear, depth: u32, steps: &mut u32) -> bool {
        if self.intervals.least(builder, goal) >= 0 {
            return true;
        }
        let Some(&(atom, coefficient)) = goal.terms.first().filter(|_| depth > 0 && *steps > 0) else { return false };
        *steps -= 1;
        self.ways_to_bound(builder, atom, coefficient.signum()).iter().any(|way| {
            way.iter().all(|bound| {
                let rest = goal.combine(bound.coefficient(atom).abs(), bound, -coefficient.abs());
                rest.is_some_and(|rest| self.search(builder, &rest, depth - 1, steps))
            })
        })
    }

    /// Inequalities in which the value's coefficient has the given sign: lower bounds for 1, upper bounds for -1.
    fn ways_to_bound(&mut self, builder: &Builder, atom: Value, sign: i64) -> Ways {
        let mentions = self.mentions.get(&atom).into_iter().flatten().rev().map(|&at| &self.inequalities[at]);
        let known = mentions.filter(|known| known.coefficient(atom).signum() == sign).take(MAX_TRIED);
        let (direct, indirect): (Ways, Ways) =
            known.map(|known| Way::from_elem(known.clone(), 1)).partition(|way| way[0].terms[0].0 == atom);
        let mut ways = direct;
        ways.extend(self.implied_bounds(builder, atom, sign).unwrap_or_default());
        let interval = self.intervals.of(builder, atom);
        if let Ok(limit) = i64::try_from(if sign > 0 { interval.low } else { interval.high }) {
            ways.extend(
                Linear::atom(atom).combine(sign, &Linear::constant(limit), -sign).map(|bound| smallvec![bound]),
            );
        }
        ways.extend(indirect);
        ways
    }

    /// The bounds that follow from the value's definition.
    fn implied_bounds(&mut self, builder: &Builder, atom: Value, sign: i64) -> Option<Ways> {
        let (op, args) = builder.definition(atom)?;
        let is_non_negative = |facts: &mut Facts, value| facts.intervals.of(builder, value).low >= 0;
        // `scale * atom` is bounded by `value + offset`.
        let by = |facts: &mut Facts, scale: i64, value: Value, offset: i64| {
            let limit = facts.expand(builder, value, Arithmetic::Exact, MAX_EXPANSION);
            Linear::atom(atom).combine(sign * scale, &limit, -sign)?.excess_over(&Linear::default(), sign * offset)
        };
        let is_upper = sign < 0;
        Some(match (op, args) {
            (&Op::Binary(op @ (BinaryOp::Min | BinaryOp::Max)), &[x, y]) if (op == BinaryOp::Min) == is_upper => {
                smallvec![smallvec![by(self, 1, x, 0)?], smallvec![by(self, 1, y, 0)?]]
            }
            (Op::Binary(BinaryOp::Min | BinaryOp::Max), &[x, y]) | (Op::Select, &[_, x, y]) => {
                smallvec![smallvec![by(self, 1, x, 0)?, by(self, 1, y, 0)?]]
            }
            (Op::Bound, &[index, extent]) if is_upper => {
                smallvec![smallvec![by(self, 1, extent, -1)?], smallvec![by(self, 1, index, 0)?]]
            }
            (Op::Bound, &[index, _]) => smallvec![smallvec![by(self, 1, index, 0)?]],
            (Op::Binary(BinaryOp::Rem), &[_, divisor]) if is_upper && is_non_negative(self, divisor) => {
                smallvec![smallvec![by(self, 1, divisor, -1)?]]
            }
            (&Op::Binary(op @ (BinaryOp::Div | BinaryOp::Shr)), &[x, y]) if is_non_negative(self, x) => {
                let constant = builder.integer(y).filter(|&constant| constant > 0)?;
                let divisor = if op == BinaryOp::Div { constant } else { (constant < 31).then(|| 1 << constant)? };
                let rounding = if is_upper { 0 } else { 1 - divisor };
                smallvec![smallvec![by(self, divisor, x, rounding)?]]
            }
            _ => return None,
        })
    }
}
