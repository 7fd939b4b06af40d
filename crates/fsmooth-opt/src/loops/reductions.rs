//! Loop state that only accumulates becomes a reduction, which may then run in any order.
//!
//! ```text
//! before                                     after
//! for i, with top = start {                  most = for i, reduce max { yield xs[i] }
//!   yield max top xs[i]                      max most start
//! }
//! ```
//!
//! Only operations that give the same bits in any grouping qualify, so never a sum of floats.

use fsmooth_ir::{BinaryOp, Constant, Function, Gathered, Op, Stmt, Value, Values};

use crate::analysis::Definitions;
use crate::{Context, Rewrite, Rewriter};

pub fn find_reductions(function: &mut Function, _: &mut Context) -> bool {
    let mut pass =
        Reductions { rewriter: Rewriter::new(function), definitions: Definitions::new(function), changed: false };
    let yields = pass.body();
    let changed = pass.changed;
    *function = pass.rewriter.finish(yields);
    changed
}

struct Reductions<'f> {
    rewriter: Rewriter<'f>,
    definitions: Definitions<'f>,
    changed: bool,
}

/// `state = op(term, state)`, perhaps only when a condition has some truth value.
struct Accumulation {
    op: BinaryOp,
    term: Value,
    when: Option<(Value, bool)>,
}

impl Reductions<'_> {
    /// `next` must be yielded by the loop's own block, so that all it is made from is in scope there.
    fn accumulation(&self, param: Value, next: Value) -> Option<Accumulation> {
        let (combined, when) = match self.definitions.operation(next)? {
            (Op::Select, &[condition, x, y]) if x == param || y == param => {
                (if y == param { x } else { y }, Some((condition, y == param)))
            }
            _ => (next, None),
        };
        let (&Op::Binary(op), &[x, y]) = self.definitions.operation(combined)? else { return None };
        let regroups = match op {
            BinaryOp::Add | BinaryOp::Mul => self.rewriter.source.values.scalar(param).is_integer(),
            BinaryOp::Least | BinaryOp::Greatest => y == param,
            _ => op.commutes(),
        };
        let is_private = [next, combined].iter().all(|&value| self.definitions.use_count(value) == 1)
            && self.definitions.use_count(param) == 1 + u32::from(when.is_some());
        (regroups && is_private && (x == param || y == param)).then_some(Accumulation {
            op,
            term: if y == param { x } else { y },
            when,
        })
    }

    fn term(&mut self, accumulation: &Accumulation) -> Value {
        let term = self.rewriter.get(accumulation.term);
        let Some((condition, holds)) = accumulation.when else { return term };
        let condition = self.rewriter.get(condition);
        let builder = &mut self.rewriter.builder;
        let nothing = Constant::identity(accumulation.op, builder.scalar(term));
        let nothing = builder.intern(nothing);
        if holds { builder.select(condition, term, nothing) } else { builder.select(condition, nothing, term) }
    }
}

impl<'f> Rewrite<'f> for Reductions<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        let pieces = stmt.state().iter().zip(stmt.blocks.iter().flat_map(|body| &body.yields));
        let found: Option<Vec<_>> = pieces.map(|(&param, &next)| self.accumulation(param, next)).collect();
        // A loop that keeps other state stays in order anyway.
        let (Some(found @ [_, ..]), Op::For(_)) = (found.as_deref(), &stmt.op) else { return self.copy(stmt) };
        self.changed = true;
        let args = self.get_all(&stmt.args);
        let (open, entry) = self.open_loop(stmt, &args);
        // The old accumulation is left dead.
        self.rewriter.bind_all(stmt.state(), &args[2..]);
        let yields = self.splice_within(entry, &stmt.blocks[0]);
        let mut gathered: Vec<_> = found.iter().map(|each| Gathered::Reduce(each.op, self.term(each))).collect();
        gathered.extend(self.gathered(stmt, &yields[found.len()..]));
        let builder = self.builder();
        let mut results: Values = builder.close_for(open, &gathered).gathered;
        for ((total, each), &init) in results.iter_mut().zip(found).zip(&args[2..]) {
            *total = builder.binary(each.op, *total, init);
        }
        self.rewriter.bind_all(&stmt.results, &results);
    }
}
