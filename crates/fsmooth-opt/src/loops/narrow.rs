//! Guards become loop bounds: a loop that does nothing unless its index is in some range runs over that range alone.
//!
//! ```text
//! before                                     after
//! for i in 0 .. n - 1 {                      for i in max 0 start .. min (n - 1) (start + k - 1) {
//!   if i - start >= 0 && i - start < k {…}     …
//! }                                          }
//! ```
//!
//! The bounds are worked out in 64 bits. An index from 0 up, plus any `int`, can wrap only to a negative number, so a
//! comparison of such a sum is used only where the guard also says that the sum is not negative.

use fsmooth_ir::{BinaryOp, CompareOp, Constant, Effect, Function, Gather, Op, Scalar, Stmt, Value, Values};
use rustc_hash::FxHashSet;

use super::constraint::{Constraint, range_meeting};
use crate::analysis::Definitions;
use crate::{Context, Rewrite, Rewriter};

pub fn narrow(function: &mut Function, _: &mut Context) -> bool {
    let mut pass = Narrow {
        rewriter: Rewriter::new(function),
        definitions: Definitions::new(function),
        met: FxHashSet::default(),
    };
    let yields = pass.body();
    let changed = !pass.met.is_empty();
    *function = pass.rewriter.finish(yields);
    changed
}

struct Narrow<'f> {
    rewriter: Rewriter<'f>,
    definitions: Definitions<'f>,
    /// The comparisons that the new bounds make true.
    met: FxHashSet<Value>,
}

impl<'f> Narrow<'f> {
    /// The condition without which an iteration does nothing.
    fn guard(&self, stmt: &Stmt) -> Option<Value> {
        let (values, body) = (&self.rewriter.source.values, &stmt.blocks[0]);
        let mut impure = body
            .stmts
            .iter()
            .filter(|inner| !inner.blocks.is_empty() || Effect::of_op(values, &inner.op, &inner.args) != Effect::Pure);
        let branch = impure.next().filter(|branch| branch.op == Op::If && branch.blocks[1].stmts.is_empty())?;
        let when_skipped = |value: Value| {
            branch
                .results
                .iter()
                .position(|&result| result == value)
                .map_or(value, |slot| branch.blocks[1].yields[slot])
        };
        let keeps_state = stmt.state().iter().zip(&body.yields).all(|(&param, &next)| when_skipped(next) == param);
        let adds_nothing = stmt.gathers().all(|(gather, term, _)| {
            matches!(gather, Gather::Reduce(op) if values.constant(when_skipped(term)) == Some(Constant::identity(op, values.scalar(term))))
        });
        (impure.next().is_none() && keeps_state && adds_nothing).then(|| branch.args[0])
    }

    fn collect(&self, condition: Value, index: Value, constraints: &mut Vec<Constraint>) {
        if let Some((Op::Binary(BinaryOp::And), both)) = self.definitions.operation(condition) {
            both.iter().for_each(|&side| self.collect(side, index, constraints));
        } else if let Some(constraint) = Constraint::of(&self.definitions, condition, index) {
            constraints.extend((constraint.op != CompareOp::Ne).then_some(constraint));
            constraints.extend(
                (constraint.op == CompareOp::Eq).then_some(Constraint { is_lower: !constraint.is_lower, ..constraint }),
            );
        }
    }

    fn constraints(&self, stmt: &Stmt) -> Vec<Constraint> {
        let values = &self.rewriter.source.values;
        let is_natural = |value: Value| values.integer(value).is_some_and(|constant| constant >= 0);
        let mut constraints = Vec::new();
        if matches!(stmt.op, Op::For(_))
            && is_natural(stmt.args[0])
            && let Some(guard) = self.guard(stmt)
        {
            let index = stmt.blocks[0].params[0];
            self.collect(guard, index, &mut constraints);
            let natural = constraints.iter().filter(|constraint| constraint.is_lower && is_natural(constraint.limit));
            let unwrapped: Values = natural.map(|constraint| constraint.sum).chain([index]).collect();
            constraints.retain(|constraint| unwrapped.contains(&constraint.sum));
        }
        constraints
    }

    fn narrowed_range(&mut self, index: Value, range: [Value; 2], constraints: &[Constraint]) -> [Value; 2] {
        let [low, high] = range_meeting(&mut self.rewriter, &self.definitions, index, range, constraints);
        let builder = self.builder();
        let greatest = builder.intern(i64::from(i32::MAX));
        let (runs, none) = (builder.compare(CompareOp::Le, low, high), builder.intern(-1i64));
        [builder.binary(BinaryOp::Min, low, greatest), builder.select(runs, high, none)]
            .map(|end| builder.convert(Scalar::I32, end))
    }
}

impl<'f> Rewrite<'f> for Narrow<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        if let [result] = stmt.results[..]
            && self.met.contains(&result)
        {
            let yes = self.builder().intern(true);
            return self.rewriter.bind(result, yes);
        }
        let (mut args, constraints) = (self.get_all(&stmt.args), self.constraints(stmt));
        if !constraints.is_empty() {
            [args[0], args[1]] = self.narrowed_range(stmt.blocks[0].params[0], [args[0], args[1]], &constraints);
            self.met.extend(constraints.iter().map(|constraint| constraint.comparison));
        }
        self.copy_with(stmt, &args);
    }
}
