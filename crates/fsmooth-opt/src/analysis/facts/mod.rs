//! What is known about integers at the point where a [`Builder`] stands: the one range analysis.
//!
//! Branches, loop ranges and passed checks give linear inequalities. A goal is proved by eliminating its latest value
//! with one of them, or with what that value's definition implies, until constant bounds settle it. The search is
//! short, so it may fail to prove something true.

mod interval;
mod linear;
mod prove;

use fsmooth_ir::{BinaryOp, Builder, CompareOp, Op, Scalar, UnaryOp, Value};
use rustc_hash::FxHashMap;

use self::interval::{Interval, Intervals};
use self::linear::Linear;
use crate::Entry;

#[derive(Default)]
pub struct Facts {
    intervals: Intervals,
    /// Forms that are not negative.
    inequalities: Vec<Linear>,
    /// The inequalities that mention each value.
    mentions: FxHashMap<Value, Vec<usize>>,
    /// Values that are known to equal a constant, conditions above all.
    constants: FxHashMap<Value, i64>,
    /// For the result of a short-circuit branch: when it has this truth value, so do those conditions.
    implications: FxHashMap<Value, (bool, [(Value, bool); 2])>,
    trail: Vec<Learnt>,
    scopes: Vec<usize>,
}

enum Learnt {
    Inequality,
    Constant(Value),
}

impl Facts {
    /// Starts a scope, in which what the entry implies is known.
    pub fn enter(&mut self, builder: &Builder, entry: Entry) {
        self.scopes.push(self.trail.len());
        match entry {
            Entry::Branch { condition, holds } => self.assume(builder, condition, holds),
            Entry::For { index, first, last } => {
                let (low, high) = (self.intervals.of(builder, first).low, self.intervals.of(builder, last).high);
                self.intervals.declare(index, Interval { low, high: high.max(low) });
                for (lower, upper) in [(first, last), (first, index), (index, last)] {
                    self.assume_order(builder, lower, upper, 0);
                }
            }
            Entry::While => {}
        }
    }

    /// Forgets everything since the matching [`enter`](Self::enter).
    pub fn leave(&mut self) {
        let start = self.scopes.pop().expect("a scope was entered");
        for learnt in self.trail.drain(start..).rev() {
            match learnt {
                Learnt::Constant(value) => drop(self.constants.remove(&value)),
                Learnt::Inequality => {
                    for (atom, _) in self.inequalities.pop().into_iter().flat_map(|form| form.terms) {
                        self.mentions.entry(atom).or_default().pop();
                    }
                }
            }
        }
    }

    /// Notes that whenever `value` is `truth`, each of the conditions has the given truth value.
    pub fn declare_implication(&mut self, value: Value, truth: bool, conditions: [(Value, bool); 2]) {
        self.implications.insert(value, (truth, conditions));
    }

    pub fn assume(&mut self, builder: &Builder, condition: Value, holds: bool) {
        if builder.constant(condition).is_some() || !self.learn_constant(condition, holds.into()) {
            return;
        }
        if let Some(&(_, conditions)) = self.implications.get(&condition).filter(|(truth, _)| *truth == holds) {
            conditions.into_iter().for_each(|(implied, holds)| self.assume(builder, implied, holds));
        }
        match (builder.definition(condition), holds) {
            (Some((Op::Unary(UnaryOp::Not), &[x])), _) => self.assume(builder, x, !holds),
            (Some((Op::Binary(BinaryOp::And), both)), true) | (Some((Op::Binary(BinaryOp::Or), both)), false) => {
                both.iter().for_each(|&side| self.assume(builder, side, holds));
            }
            (Some((&Op::Compare(op), &[x, y])), _) if is_tracked(builder, x) => match (op, holds) {
                (CompareOp::Lt, true) => self.assume_order(builder, x, y, 1),
                (CompareOp::Le, true) => self.assume_order(builder, x, y, 0),
                (CompareOp::Lt, false) => self.assume_order(builder, y, x, 0),
                (CompareOp::Le, false) => self.assume_order(builder, y, x, 1),
                (CompareOp::Eq, true) | (CompareOp::Ne, false) => self.assume_equal(builder, x, y),
                (CompareOp::Ne, true) | (CompareOp::Eq, false) => {
                    let ordered = [(x, y), (y, x)].into_iter().find(|&(x, y)| self.is_ordered(builder, x, y, 0));
                    ordered.into_iter().for_each(|(lower, upper)| self.assume_order(builder, lower, upper, 1));
                }
            },
            _ => {}
        }
    }

    pub fn assume_in_bounds(&mut self, builder: &Builder, index: Value, extent: Value) {
        let form = self.form(builder, index);
        self.learn(form);
        self.assume_order(builder, index, extent, 1);
    }

    /// The constant that a branch or a check has shown the value to be.
    pub fn constant(&self, value: Value) -> Option<i64> {
        self.constants.get(&value).copied()
    }

    /// The outcome of comparing two values, if it is certain.
    pub fn decide(&mut self, builder: &Builder, op: CompareOp, x: Value, y: Value) -> Option<bool> {
        if !is_tracked(builder, x) {
            return None;
        }
        let (x, y) = (self.form(builder, x), self.form(builder, y));
        let mut ordered = |lower: &Linear, upper: &Linear, gap| self.proves(builder, upper.excess_over(lower, gap));
        match op {
            CompareOp::Lt | CompareOp::Le => {
                let gap = i64::from(op == CompareOp::Lt);
                if ordered(&x, &y, gap) { Some(true) } else { ordered(&y, &x, 1 - gap).then_some(false) }
            }
            CompareOp::Eq | CompareOp::Ne => {
                let differ = ordered(&x, &y, 1) || ordered(&y, &x, 1);
                (differ || ordered(&x, &y, 0) && ordered(&y, &x, 0)).then_some(differ == (op == CompareOp::Ne))
            }
        }
    }

    /// Whether `lower + gap <= upper` is certain.
    pub fn is_ordered(&mut self, builder: &Builder, lower: Value, upper: Value, gap: i64) -> bool {
        is_tracked(builder, lower) && {
            let excess = self.form(builder, upper).excess_over(&self.form(builder, lower), gap);
            self.proves(builder, excess)
        }
    }

    pub fn is_non_negative(&mut self, builder: &Builder, value: Value) -> bool {
        is_tracked(builder, value) && {
            let form = self.form(builder, value);
            self.proves(builder, Some(form))
        }
    }

    pub fn is_in_bounds(&mut self, builder: &Builder, index: Value, extent: Value) -> bool {
        self.is_non_negative(builder, index) && self.is_ordered(builder, index, extent, 1)
    }

    /// A constant that an `I32` never exceeds.
    pub fn greatest(&mut self, builder: &Builder, value: Value) -> i64 {
        self.intervals.of(builder, value).high as i64
    }

    /// Whether the addition, subtraction or multiplication that defines the value is certain not to wrap, here or elsewhere.
    pub fn never_wraps(&mut self, builder: &Builder, value: Value) -> bool {
        self.intervals.never_wraps(builder, value)
    }

    fn assume_equal(&mut self, builder: &Builder, x: Value, y: Value) {
        self.assume_order(builder, x, y, 0);
        self.assume_order(builder, y, x, 0);
        if let Some(constant) = builder.integer(y) {
            self.learn_constant(x, constant);
        }
    }

    fn assume_order(&mut self, builder: &Builder, lower: Value, upper: Value, gap: i64) {
        if let Some(excess) = self.form(builder, upper).excess_over(&self.form(builder, lower), gap) {
            self.learn(excess);
        }
    }

    fn learn(&mut self, inequality: Linear) {
        for &(atom, _) in &inequality.terms {
            self.mentions.entry(atom).or_default().push(self.inequalities.len());
        }
        self.inequalities.push(inequality);
        self.trail.push(Learnt::Inequality);
    }

    /// Says whether it was news.
    fn learn_constant(&mut self, value: Value, constant: i64) -> bool {
        let is_new = !self.constants.contains_key(&value);
        if is_new {
            self.constants.insert(value, constant);
            self.trail.push(Learnt::Constant(value));
        }
        is_new
    }
}

fn is_tracked(builder: &Builder, value: Value) -> bool {
    [Scalar::I32.into(), Scalar::I64.into()].contains(builder.ty(value))
}
