//! The simplifier: one walk that rebuilds a function under everything known at each point.
//!
//! The builder folds constants, applies algebra and shares subexpressions. This pass adds what needs context: it
//! decides comparisons and drops checks by [`Facts`], tidies branches and loops, and turns small arrays into scalars.

mod branches;
mod loops;
mod small_arrays;

use fsmooth_ir::{BinaryOp, CompareOp, Effects, Function, Op, Stmt, Value, Values};

use crate::analysis::{Facts, Unchanging};
use crate::{Entry, Rewrite, Rewriter};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Loads may still move, so each stays tied to its `Bound`, and branches are left for the loop passes to see.
    Early,
    Late,
}

/// Says whether it changed the function's structure, after which another walk may find more.
pub fn simplify(function: &mut Function, effects: &Effects, phase: Phase) -> bool {
    let rewriter = Rewriter::new(function);
    let facts = Facts::default();
    let unchanging = Unchanging::new(function);
    let mut simplifier = Simplifier { rewriter, effects, facts, unchanging, phase, restructured: false };
    let yields = simplifier.body();
    let restructured = simplifier.restructured;
    *function = simplifier.rewriter.finish(yields);
    restructured || Unchanging::new(function).found_any()
}

struct Simplifier<'f> {
    rewriter: Rewriter<'f>,
    effects: &'f Effects,
    facts: Facts,
    unchanging: Unchanging,
    phase: Phase,
    restructured: bool,
}

impl<'f> Rewrite<'f> for Simplifier<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmts(&mut self, mut stmts: &'f [Stmt]) {
        while let Some(stmt) = stmts.first() {
            let conjunction = self.checked_conjunction(stmts);
            if conjunction.is_empty() {
                self.builder().origin = stmt.origin;
                self.stmt(stmt);
            } else {
                self.check_each(conjunction);
            }
            stmts = &stmts[conjunction.len().max(1)..];
        }
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        let args = self.get_all(&stmt.args);
        match stmt.op {
            Op::If => self.branch(stmt, args[0]),
            Op::For(_) | Op::While => self.repeat(stmt, &args),
            Op::Check(_) => self.check(stmt, &args),
            _ => match self.operation(stmt, &args) {
                Some(value) => self.rewriter.bind(stmt.results[0], value),
                None => self.copy_with(stmt, &args),
            },
        }
        if matches!(stmt.op, Op::Call(_)) {
            let results: Values = stmt.results.iter().map(|&result| self.rewriter.get(result)).collect();
            self.builder().mark_extents_among(&results);
        }
    }

    /// Replaces a value, or an array's extents, by the constants that they are known to be here.
    fn get(&mut self, old: Value) -> Value {
        let value = self.rewriter.get(old);
        let shape = Values::from(self.rewriter.builder.shape(value));
        if !shape.iter().any(|&extent| self.facts.constant(extent).is_some()) {
            return self.refine(value);
        }
        let args: Values = [value].into_iter().chain(shape.into_iter().map(|extent| self.refine(extent))).collect();
        self.builder().emit(Op::Reshape, &args)
    }

    fn enter(&mut self, entry: Entry) {
        self.facts.enter(&self.rewriter.builder, entry);
    }

    fn leave(&mut self) {
        self.facts.leave();
    }
}

impl Simplifier<'_> {
    fn refine(&mut self, value: Value) -> Value {
        let builder = &mut self.rewriter.builder;
        self.facts.constant(value).map_or(value, |constant| builder.number(builder.scalar(value), constant))
    }

    /// The result of a statement that has no blocks, if the facts or the arrays it reads say more than the builder knows.
    fn operation(&mut self, stmt: &Stmt, args: &[Value]) -> Option<Value> {
        let (builder, facts) = (&mut self.rewriter.builder, &mut self.facts);
        match (&stmt.op, args) {
            (&Op::Compare(op), &[x, y]) => facts.decide(builder, op, x, y).map(|outcome| builder.intern(outcome)),
            (&Op::Binary(op @ (BinaryOp::Min | BinaryOp::Max)), &[x, y]) => {
                let (lower, upper) = [(x, y), (y, x)].into_iter().find(|&(x, y)| facts.is_ordered(builder, x, y, 0))?;
                Some(if op == BinaryOp::Min { lower } else { upper })
            }
            (&Op::Binary(op @ (BinaryOp::Div | BinaryOp::Rem)), &[x, y]) => {
                let divisor = builder.integer(y).filter(|&divisor| divisor > 0 && divisor.count_ones() == 1)?;
                facts.is_non_negative(builder, x).then(|| match op {
                    BinaryOp::Div => builder.binary_with(BinaryOp::Shr, x, divisor.trailing_zeros().into()),
                    _ => builder.binary_with(BinaryOp::And, x, divisor - 1),
                })
            }
            (Op::Binary(BinaryOp::Or), &[x, y]) => {
                [(x, y), (y, x)].into_iter().any(|(x, y)| self.holds_unless(x, y)).then(|| self.builder().intern(true))
            }
            (Op::Bound, &[index, extent]) if facts.is_in_bounds(builder, index, extent) => Some(index),
            (Op::Bound, &[index, extent]) if self.phase == Phase::Late => {
                builder.emit(Op::Bound, args);
                facts.assume_in_bounds(builder, index, extent);
                Some(index)
            }
            (Op::Index | Op::Slice | Op::Reshape | Op::Update, _) => self.array_operation(&stmt.op, args),
            _ => None,
        }
    }

    /// Whether a comparison is certain wherever another condition is false.
    fn holds_unless(&mut self, comparison: Value, exception: Value) -> bool {
        let (builder, facts) = (&self.rewriter.builder, &mut self.facts);
        let Some((&Op::Compare(op @ (CompareOp::Lt | CompareOp::Le)), &[x, y])) = builder.definition(comparison) else {
            return false;
        };
        builder.ty(comparison).lanes().is_none() && {
            facts.enter(builder, Entry::Branch { condition: exception, holds: false });
            let holds = facts.is_ordered(builder, x, y, (op == CompareOp::Lt).into());
            facts.leave();
            holds
        }
    }

    fn check(&mut self, stmt: &Stmt, args: &[Value]) {
        self.builder().perform(stmt.op.clone(), args);
        self.facts.assume(&self.rewriter.builder, args[0], true);
    }
}
