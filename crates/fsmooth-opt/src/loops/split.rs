//! Splits a loop at the borders where its branches on the index change sides.
//!
//! ```text
//! before                                     after
//! for j in 0 .. n - 1 {                      for j in 0 .. 0 { the whole body }
//!   if j == 0 || j == n - 1 { edge }         for j in 1 .. n - 2 { stencil }
//!   else { stencil }                         for j in n - 1 .. n - 1 { the whole body }
//! }
//! ```
//!
//! The middle is taken to lie above a constant limit and below any other. A wrong guess costs speed only, since the
//! borders keep every test. It runs at the memory stage, where loops fill arrays in any pieces.

use fsmooth_ir::{BinaryOp, Block, CompareOp, Function, Op, Order, Scalar, Stmt, UnaryOp, Value, Values};
use rustc_hash::FxHashMap;

use super::constraint::{Constraint, range_meeting};
use crate::analysis::Definitions;
use crate::{Rewrite, Rewriter};

/// The most statements in a body that is worth having four times.
const MAX_BODY: usize = 160;

pub fn split_at_borders(function: &mut Function) {
    let (rewriter, definitions) = (Rewriter::new(function), Definitions::new(function));
    let mut pass = Split { rewriter, definitions, known: FxHashMap::default(), is_on_border: false };
    let yields = pass.body();
    *function = pass.rewriter.finish(yields);
}

struct Split<'f> {
    rewriter: Rewriter<'f>,
    definitions: Definitions<'f>,
    /// The outcomes of comparisons in the piece that is being emitted.
    known: FxHashMap<Value, bool>,
    /// Loops inside a border are not split again.
    is_on_border: bool,
}

impl<'f> Rewrite<'f> for Split<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        if let Some(&outcome) = stmt.results.first().and_then(|result| self.known.get(result)) {
            let outcome = self.builder().intern(outcome);
            return self.rewriter.bind(stmt.results[0], outcome);
        }
        let (middle, outcomes): (Vec<_>, Vec<_>) = self.borders(stmt).into_iter().unzip();
        // A border at a constant or at one element is narrow. Any other may hold much of the work.
        let has_wide_end = middle.iter().any(|each| !each.is_lower && matches!(each.op, CompareOp::Lt | CompareOp::Le));
        if middle.is_empty() || has_wide_end && stmt.blocks[0].any(&mut Stmt::is_loop) {
            return self.copy(stmt);
        }
        let (args, index) = (self.get_all(&stmt.args), stmt.blocks[0].params[0]);
        let [low, high] = range_meeting(&mut self.rewriter, &self.definitions, index, [args[0], args[1]], &middle);
        let builder = self.builder();
        let [first, last] = [args[0], args[1]].map(|end| builder.convert(Scalar::I64, end));
        let (before, after) = (builder.binary_with(BinaryOp::Sub, low, 1), builder.binary_with(BinaryOp::Add, high, 1));
        let has_middle = builder.compare(CompareOp::Le, low, high);

        builder.open();
        let mut state = self.border(stmt, [first, before], args[2..].into(), false);
        let outer = self.known.clone();
        self.known.extend(middle.iter().map(|constraint| constraint.comparison).zip(outcomes));
        state = self.piece(stmt, [low, high], state, true);
        self.known = outer;
        if !has_wide_end {
            state = self.border(stmt, [after, last], state, false);
        }
        state.push(if has_wide_end { after } else { self.builder().binary_with(BinaryOp::Add, last, 1) });
        let split = self.builder().close(&state);
        // One more copy of the body serves a wide border, and a range too short to have a middle.
        let unsplit = Block { yields: args[2..].iter().copied().chain([first]).collect(), ..Block::default() };
        let mut state = self.builder().branch(has_middle, split, unsplit);
        let next = state.pop().expect("the position comes last");
        state = self.border(stmt, [next, last], state, has_wide_end);
        self.rewriter.bind_all(&stmt.results, &state);
    }
}

impl<'f> Split<'f> {
    /// What must hold in the middle, for each comparison that steers a branch, and its outcome there.
    fn borders(&self, stmt: &Stmt) -> Vec<(Constraint, bool)> {
        let mut found = Vec::new();
        if stmt.is_independent() && stmt.blocks[0].size() <= MAX_BODY && !self.is_on_border {
            let body = &stmt.blocks[0];
            body.walk(&mut |inner| {
                if inner.op == Op::If {
                    self.collect(inner.args[0], body.params[0], &mut found);
                }
            });
        }
        found
    }

    fn collect(&self, condition: Value, index: Value, found: &mut Vec<(Constraint, bool)>) {
        if let Some((Op::Binary(BinaryOp::And | BinaryOp::Or) | Op::Unary(UnaryOp::Not), parts)) =
            self.definitions.operation(condition)
        {
            let inner = parts.iter().filter(|&&part| !self.definitions.is_outside(part, index));
            return inner.for_each(|&part| self.collect(part, index, found));
        }
        let Some(holding) = Constraint::of(&self.definitions, condition, index) else { return };
        let is_lower = self.rewriter.source.values.constant(holding.limit).is_some();
        found.push(match holding.op {
            CompareOp::Eq | CompareOp::Ne => {
                (Constraint { is_lower, is_strict: true, ..holding }, holding.op == CompareOp::Ne)
            }
            _ if is_lower == holding.is_lower => (holding, true),
            _ => (Constraint { is_lower, is_strict: !holding.is_strict, ..holding }, false),
        });
    }

    fn border(&mut self, stmt: &'f Stmt, range: [Value; 2], state: Values, is_wide: bool) -> Values {
        self.is_on_border = true;
        let state = self.piece(stmt, range, state, is_wide);
        self.is_on_border = false;
        state
    }

    /// The loop over a range of `I64` indices, which fit in 32 bits unless it is empty.
    fn piece(&mut self, stmt: &'f Stmt, range: [Value; 2], state: Values, may_vectorise: bool) -> Values {
        let runs = self.builder().compare(CompareOp::Le, range[0], range[1]);
        let ends = range.map(|end| self.builder().convert(Scalar::I32, end));
        let args: Values = ends.into_iter().chain(state).collect();
        self.resume_if(runs, &args, |this| {
            let (mut open, entry) = this.open_loop(stmt, &args);
            if !may_vectorise {
                open.order = Order::Sequential;
            }
            this.fill_loop(stmt, open, entry, &args)
        })
    }
}
