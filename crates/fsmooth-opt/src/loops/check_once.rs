//! An index that moves in equal steps is checked at both ends, before its loop, and not in each iteration.
//!
//! ```text
//! before                                     after
//! for i in 0 .. n - 1 {                      check n <= 0 || lag >= 0
//!   xs[bound (i + lag) m]                    check n <= 0 || lag + n - 1 < m       in 64 bits
//! }                                          for i in 0 .. n - 1 { xs[i + lag] }
//! ```
//!
//! If the unwrapped index leaves the array, then its first step outside is out of bounds in 32 bits too, so the loop
//! would have failed. A check under a branch stays, and so does any in a loop that prints.

use fsmooth_ir::abi::{self, Status};
use fsmooth_ir::{BinaryOp, CompareOp, Effect, Effects, Failure, Function, Op, Scalar, Stmt, Value};
use rustc_hash::FxHashSet;

use super::evaluate_at;
use crate::analysis::{Definitions, Variation};
use crate::{Context, Rewrite, Rewriter};

pub fn check_once(function: &mut Function, context: &mut Context) -> bool {
    let (rewriter, definitions) = (Rewriter::new(function), Definitions::new(function));
    let mut pass = CheckOnce { rewriter, definitions, effects: context.effects, checked: FxHashSet::default() };
    let yields = pass.body();
    let changed = !pass.checked.is_empty();
    *function = pass.rewriter.finish(yields);
    changed
}

struct CheckOnce<'f> {
    rewriter: Rewriter<'f>,
    definitions: Definitions<'f>,
    effects: &'f Effects,
    /// The results of the `Bound`s that are no longer needed.
    checked: FxHashSet<Value>,
}

impl CheckOnce<'_> {
    fn check_ends(&mut self, each: &Stmt, bound: &Stmt) {
        let [first, last, extent] = [each.args[0], each.args[1], bound.args[1]].map(|value| self.rewriter.get(value));
        let second = self.rewriter.builder.binary_with(BinaryOp::Add, first, 1);
        let index = each.blocks[0].params[0];
        let [start, next] =
            [first, second].map(|at| evaluate_at(&mut self.rewriter, &self.definitions, bound.args[0], index, at));
        let is_unit = self.definitions.variation(bound.args[0], index) == Variation::Unit;

        let builder = &mut self.rewriter.builder;
        builder.origin = bound.origin;
        let step = if is_unit { builder.intern(1) } else { builder.binary(BinaryOp::Sub, next, start) };
        let is_empty = builder.compare(CompareOp::Lt, last, first);
        let [first, last, extent, start, step] =
            [first, last, extent, start, step].map(|value| builder.convert(Scalar::I64, value));
        let steps = builder.binary(BinaryOp::Sub, last, first);
        let distance = builder.binary(BinaryOp::Mul, steps, step);
        let end = builder.binary(BinaryOp::Add, start, distance);
        let (lowest, highest) = match builder.integer(step) {
            Some(0..) => (start, end),
            Some(_) => (end, start),
            None => (builder.binary(BinaryOp::Min, start, end), builder.binary(BinaryOp::Max, start, end)),
        };
        let zero = builder.intern(0i64);
        for (op, x, y, reported) in [(CompareOp::Le, zero, lowest, lowest), (CompareOp::Lt, highest, extent, highest)] {
            let is_inside = builder.compare(op, x, y);
            let passes = builder.binary(BinaryOp::Or, is_empty, is_inside);
            let failure = Failure { status: Status::OutOfBounds, message: abi::OUT_OF_BOUNDS.into(), mandatory: false };
            builder.check(passes, failure, &[reported, extent]);
        }
        builder.origin = each.origin;
    }
}

impl<'f> Rewrite<'f> for CheckOnce<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        if stmt.op == Op::Bound && self.checked.contains(&stmt.results[0]) {
            let index = self.get(stmt.args[0]);
            return self.rewriter.bind(stmt.results[0], index);
        }
        if matches!(stmt.op, Op::For(_)) && self.effects.of(&self.rewriter.source.values, stmt) < Effect::Writes {
            let body = &stmt.blocks[0];
            for bound in body.stmts.iter().filter(|inner| inner.op == Op::Bound) {
                let [index, extent] =
                    [0, 1].map(|position| self.definitions.variation(bound.args[position], body.params[0]));
                if index != Variation::Other && extent == Variation::Invariant {
                    self.check_ends(stmt, bound);
                    self.checked.insert(bound.results[0]);
                }
            }
        }
        self.copy(stmt);
    }
}
