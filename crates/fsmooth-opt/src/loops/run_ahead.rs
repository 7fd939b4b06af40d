//! In a loop that must keep its order, the work that does not depend on the state runs ahead, a strip at a time, in a
//! loop that can be vectorised.
//!
//! ```text
//! before                                     after
//! for i, with s { s + exp xs[i] }            for each strip of 64, with s {
//!                                              t = build (i -> exp xs[i])
//!                                              for i, with s { s + t[i] }
//!                                            }
//! ```
//!
//! A loop inside one without state is left alone, since the outer loop can have the lanes. So is one that prints.

use fsmooth_ir::{BinaryOp, Effect, Effects, Function, Gathered, Op, Scalar, Stmt, Value, Values};
use rustc_hash::FxHashSet;

use super::{cost, establishes_facts};
use crate::{Context, Rewrite, Rewriter};

const STRIP: i64 = 64;
/// The least cost, for each value that is handed over, that pays for storing and loading it.
const WORTH_A_VALUE: usize = 5;

pub fn run_ahead(function: &mut Function, context: &mut Context) -> bool {
    let mut pass = RunAhead { rewriter: Rewriter::new(function), effects: context.effects, changed: false };
    let yields = pass.body();
    let changed = pass.changed;
    *function = pass.rewriter.finish(yields);
    changed
}

struct RunAhead<'f> {
    rewriter: Rewriter<'f>,
    effects: &'f Effects,
    changed: bool,
}

/// A loop's body in two parts.
struct Parts<'f> {
    ahead: Vec<&'f Stmt>,
    /// It repeats the views that it needs of the first part.
    behind: Vec<&'f Stmt>,
    handed_over: Values,
}

impl<'f> Rewrite<'f> for RunAhead<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        let is_ordered = || self.effects.of(&self.rewriter.source.values, stmt) == Effect::Writes;
        match stmt.op {
            Op::For(_) if stmt.state().is_empty() && !is_ordered() => self.rewriter.copy(stmt),
            Op::For(_)
                if !is_ordered()
                    && let Some(parts) = self.divide(stmt) =>
            {
                self.changed = true;
                let results = self.in_strips(stmt, &parts);
                self.rewriter.bind_all(&stmt.results, &results);
            }
            _ => self.copy(stmt),
        }
    }
}

impl<'f> RunAhead<'f> {
    fn divide(&self, each: &'f Stmt) -> Option<Parts<'f>> {
        let (values, body) = (&self.rewriter.source.values, &each.blocks[0]);
        let (mut ordered, mut is_pinned): (FxHashSet<Value>, _) = (each.state().iter().copied().collect(), false);
        let (ahead, rest): (Vec<_>, Vec<_>) = body.stmts.iter().partition(|stmt| {
            let must_wait = is_pinned || stmt.has_call() || stmt.uses_any(values, |value| ordered.contains(&value));
            if must_wait {
                is_pinned |= stmt.op == Op::Bound || establishes_facts(values, stmt);
                ordered.extend(&stmt.results);
            }
            !must_wait
        });
        let mut wanted: FxHashSet<Value> = body.yields.iter().copied().collect();
        rest.iter().for_each(|stmt| stmt.uses(values, &mut |value| wanted.extend([value])));
        let (mut behind, mut handed_over) = (rest, Values::new());
        for &stmt in ahead.iter().rev() {
            let results: Values = stmt.results.iter().copied().filter(|result| wanted.contains(result)).collect();
            let is_on_index = stmt.blocks.is_empty() && stmt.args.first() == body.params.first() && cost(stmt) <= 1;
            if !results.is_empty() && (stmt.is_view(values) || is_on_index) {
                stmt.uses(values, &mut |value| wanted.extend([value]));
                behind.insert(0, stmt);
            } else {
                handed_over.extend(results);
            }
        }
        let mut work = 0;
        ahead.iter().for_each(|stmt| stmt.walk(&mut |inner| work += cost(inner)));
        let is_number = |&value: &Value| !values.is_array(value) && values.scalar(value) != Scalar::Ptr;
        let pays =
            !handed_over.is_empty() && handed_over.iter().all(is_number) && work >= WORTH_A_VALUE * handed_over.len();
        (pays && each.gathers().next().is_none()).then_some(Parts { ahead, behind, handed_over })
    }

    fn in_strips(&mut self, each: &'f Stmt, parts: &Parts<'f>) -> Values {
        let (args, body) = (self.get_all(&each.args), &each.blocks[0]);
        let builder = self.builder();
        let [first, last] = [args[0], args[1]].map(|end| builder.convert(Scalar::I64, end));
        let span = builder.binary(BinaryOp::Sub, last, first);
        let last_strip = builder.binary_with(BinaryOp::Shr, span, STRIP.ilog2().into());
        let (zero, last_strip) = (builder.intern(0), builder.convert(Scalar::I32, last_strip));
        let (mut strips, strip) = builder.open_for(zero, last_strip);
        let outer: Vec<_> =
            each.state().iter().zip(&args[2..]).map(|(&param, &init)| self.carry(&mut strips, param, init)).collect();

        let builder = self.builder();
        let skipped = builder.binary_with(BinaryOp::Mul, strip, STRIP);
        let start = builder.binary(BinaryOp::Add, skipped, args[0]);
        // Unsigned, since a loop may have more iterations than an `int` can count.
        let left = builder.binary(BinaryOp::Sub, args[1], start);
        let left = builder.convert(Scalar::U32, left);
        let left = builder.binary_with(BinaryOp::Min, left, STRIP - 1);
        let last_offset = builder.convert(Scalar::I32, left);
        let count = builder.binary_with(BinaryOp::Add, last_offset, 1);
        let open_strip = |this: &mut Self| {
            let (open, offset) = this.builder().open_for(zero, last_offset);
            let index = this.builder().binary(BinaryOp::Add, start, offset);
            this.rewriter.bind(body.params[0], index);
            (open, offset)
        };

        let (open, _) = open_strip(self);
        parts.ahead.iter().for_each(|stmt| self.rewriter.stmts(std::slice::from_ref(stmt)));
        self.builder().origin = each.origin;
        let rows: Vec<_> =
            parts.handed_over.iter().map(|&value| Gathered::Stack { row: self.get(value), count }).collect();
        let tables = self.builder().close_for(open, &rows).gathered;

        let (mut open, offset) = open_strip(self);
        let inner: Vec<_> =
            each.state().iter().zip(&outer).map(|(&param, outer)| self.carry(&mut open, param, outer.param)).collect();
        for (&value, table) in parts.handed_over.iter().zip(tables) {
            let element = self.builder().index(table, offset);
            self.rewriter.bind(value, element);
        }
        parts.behind.iter().for_each(|stmt| self.stmts(std::slice::from_ref(stmt)));
        let nexts = self.get_all(&body.yields);
        let builder = self.builder();
        builder.origin = each.origin;
        builder.set_state(&mut open, &inner, &nexts);
        let nexts = builder.close_for(open, &[]).state;
        builder.set_state(&mut strips, &outer, &nexts);
        builder.close_for(strips, &[]).state
    }
}
