//! Register blocking: runs a few iterations of a scalar loop together, when the vector loop inside it loads the same
//! vectors in each of them.
//!
//! ```text
//! before                                     after
//! for i {                                    for i, i + 1 {
//!   for k { s += a[i][k] * b[k] }              for k { v = b[k]; s += a[i][k] * v; t += a[i + 1][k] * v }
//! }                                          }
//! ```
//!
//! That saves loads, and gives the processor more sums to work on at once. Inner loops of different lengths run together
//! for as long as all of them last. Every sum keeps its order, so no result changes.

use fsmooth_ir::{
    BinaryOp, Block, CompareOp, CpuLevel, Effect, Foreign, Function, Op, Order, Scalar, Stmt, Value, ValueTable, Values,
};
use fsmooth_opt::{Rewrite, Rewriter};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most statements in a body that is worth multiplying.
const MAX_BODY: usize = 320;
const MAX_ROWS: usize = 4;

/// The loops whose indices are in `spared` are left alone.
pub fn jam(function: &mut Function, level: CpuLevel, spared: &FxHashSet<Value>) {
    let mut pass = Jam { rewriter: Rewriter::new(function), accumulators: super::registers(level) / 2, spared };
    let yields = pass.body();
    *function = pass.rewriter.finish(yields);
}

struct Jam<'f> {
    rewriter: Rewriter<'f>,
    /// How many vectors an inner loop may carry.
    accumulators: usize,
    spared: &'f FxHashSet<Value>,
}

impl<'f> Rewrite<'f> for Jam<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        if stmt.defines().any(|value| self.spared.contains(&value)) {
            return self.rewriter.copy(stmt);
        }
        // The loop nearest to some vectors gains most from sharing them, so they are left to it.
        let (values, mut claimed) = (&self.rewriter.source.values, Vec::new());
        let Some(plan) = Plan::new(values, stmt, self.accumulators).filter(|plan| {
            stmt.blocks[0].walk(&mut |inner| {
                claimed.extend(Plan::new(values, inner, self.accumulators).into_iter().flat_map(|plan| plan.served))
            });
            plan.served.iter().any(|index| !claimed.contains(index))
        }) else {
            return self.copy(stmt);
        };
        let mut args = self.get_all(&stmt.args);
        let (builder, rows) = (self.builder(), plan.rows as i64);
        let [first, last] = [args[0], args[1]].map(|end| builder.convert(Scalar::I64, end));
        let span = builder.binary(BinaryOp::Sub, last, first);
        let count = builder.binary_with(BinaryOp::Add, span, 1);
        let count = builder.binary_with(BinaryOp::Max, count, 0);
        let groups = builder.binary_with(BinaryOp::Shr, count, rows.ilog2().into());
        let (groups, left) =
            (builder.convert(Scalar::I32, groups), builder.binary_with(BinaryOp::And, count, rows - 1));
        let state = Rows { rewriter: &mut self.rewriter, names: vec![FxHashMap::default(); plan.rows], plan: &plan }
            .groups(stmt, &args, groups);

        let builder = self.builder();
        let (done, has_rest) =
            (builder.binary_with(BinaryOp::Mul, groups, rows), builder.compare_with(CompareOp::Ne, left, 0));
        args[0] = builder.binary(BinaryOp::Add, args[0], done);
        args[2..].copy_from_slice(&state);
        let results = self.resume_if(has_rest, &args, |this| this.copy_loop(stmt, &args));
        self.rewriter.bind_all(&stmt.results, &results);
    }
}

struct Plan {
    rows: usize,
    /// The indices of the inner loops that share vectors.
    served: Vec<Value>,
    /// The values that differ from row to row.
    own: FxHashSet<Value>,
    /// The loop's state, and what is computed from it. That runs last, a row at a time.
    ordered: FxHashSet<Value>,
}

impl Plan {
    fn new(values: &ValueTable, stmt: &Stmt, accumulators: usize) -> Option<Plan> {
        stmt.order().filter(|order| !matches!(order, Order::Blocks(_)))?;
        let body = &stmt.blocks[0];
        let must_keep_order = |inner: &Stmt| match inner.op {
            Op::Store(_) | Op::StoreTile(_) => !stmt.is_independent(),
            Op::Foreign(function) => !matches!(function, Foreign::Libm(_)),
            _ => matches!(inner.op, Op::Call(_) | Op::CallC(_)),
        };
        if !body.any(&mut Stmt::is_loop) || body.size() > MAX_BODY || body.any(&mut { must_keep_order }) {
            return None;
        }
        let mut plan = Plan {
            rows: 0,
            served: Vec::new(),
            own: FxHashSet::from_iter([body.params[0]]),
            ordered: stmt.state().iter().copied().collect(),
        };
        for inner in &body.stmts {
            if uses_any(values, inner, &plan.ordered) {
                (inner.blocks.is_empty() && Effect::of_op(values, &inner.op, &inner.args) == Effect::Pure)
                    .then_some(())?;
                plan.ordered.extend(&inner.results);
            }
        }
        plan.find_own(values, body);
        let mut sharing = Vec::new();
        plan.find_sharing(values, body, &mut sharing);
        plan.served = sharing.iter().map(|inner| inner.blocks[0].params[0]).collect();
        let fitting = sharing.into_iter().map(|inner| {
            // What is left of longer loops runs a row at a time.
            let most = if plan.own.contains(&inner.args[1]) { 2 } else { MAX_ROWS };
            most.min(accumulators / inner.state().len())
        });
        plan.rows = 1 << fitting.min().filter(|&rows| rows > 1)?.ilog2();
        Some(plan)
    }

    fn find_own(&mut self, values: &ValueTable, block: &Block) {
        for stmt in block.stmts.iter() {
            if self.is_own(values, stmt) {
                self.own.extend(stmt.results.iter().chain(stmt.state()));
                stmt.blocks.iter().for_each(|inner| self.find_own(values, inner));
            }
        }
    }

    fn is_own(&self, values: &ValueTable, stmt: &Stmt) -> bool {
        uses_any(values, stmt, &self.own) || stmt.any(&mut |inner| matches!(inner.op, Op::Alloc(_) | Op::StackSlot(_)))
    }

    /// Whether the rows can go through a branch or a loop together.
    fn is_joint(&self, stmt: &Stmt) -> bool {
        match &stmt.op {
            Op::If => !self.own.contains(&stmt.args[0]),
            Op::For(each) => {
                !self.own.contains(&stmt.args[0])
                    && (!self.own.contains(&stmt.args[1])
                        || !matches!(each.order, Order::Blocks(_)) && !stmt.blocks[0].any(&mut Stmt::is_loop))
            }
            _ => false,
        }
    }

    /// Finds the joint loops that accumulate, and load a vector that is the same for all rows.
    fn find_sharing<'a>(&self, values: &ValueTable, block: &'a Block, found: &mut Vec<&'a Stmt>) {
        let is_shared_load = |stmt: &Stmt| {
            matches!(stmt.op, Op::Load(_))
                && values.ty(stmt.results[0]).lanes().is_some()
                && !self.own.contains(&stmt.results[0])
        };
        for stmt in block.stmts.iter().filter(|stmt| self.is_joint(stmt) && self.is_own(values, stmt)) {
            if !stmt.state().is_empty()
                && stmt.args[0] != stmt.args[1]
                && stmt.blocks[0].stmts.iter().any(is_shared_load)
            {
                found.push(stmt);
            }
            stmt.blocks.iter().for_each(|inner| self.find_sharing(values, inner, found));
        }
    }
}

fn uses_any(values: &ValueTable, stmt: &Stmt, set: &FxHashSet<Value>) -> bool {
    stmt.uses_any(values, |value| set.contains(&value))
}

/// Emits several iterations at once.
struct Rows<'a, 'f> {
    rewriter: &'a mut Rewriter<'f>,
    plan: &'a Plan,
    /// Each row's names for its own values.
    names: Vec<FxHashMap<Value, Value>>,
}

impl<'f> Rows<'_, 'f> {
    /// The loop over whole groups of rows. Gives its final state.
    fn groups(&mut self, stmt: &'f Stmt, args: &[Value], count: Value) -> Values {
        let (body, values) = (&stmt.blocks[0], &self.rewriter.source.values);
        let builder = &mut self.rewriter.builder;
        let (mut open, group) = builder.open_counted(count);
        let skipped = builder.binary_with(BinaryOp::Mul, group, self.plan.rows as i64);
        let start = builder.binary(BinaryOp::Add, skipped, args[0]);
        for (row, names) in self.names.iter_mut().enumerate() {
            names.insert(body.params[0], builder.binary_with(BinaryOp::Add, start, row as i64));
        }
        let carried: Vec<_> = args[2..].iter().map(|&init| builder.carry(&mut open, init)).collect();
        let (ordered, free): (Vec<_>, Vec<_>) =
            body.stmts.iter().partition(|inner| uses_any(values, inner, &self.plan.ordered));
        free.into_iter().for_each(|inner| self.stmt(inner));
        let mut state: Values = carried.iter().map(|carried| carried.param).collect();
        for row in 0..self.plan.rows {
            self.names[row].extend(stmt.state().iter().copied().zip(state));
            ordered.iter().for_each(|inner| self.alone(inner, row, None));
            state = self.get(row, &body.yields);
        }
        carried.iter().zip(state).for_each(|(&carried, next)| self.rewriter.builder.set_next(&mut open, carried, next));
        self.rewriter.builder.close_for(open, &[]).state
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        self.rewriter.builder.origin = stmt.origin;
        if !self.plan.is_own(&self.rewriter.source.values, stmt) {
            self.rewriter.copy(stmt);
        } else if !self.plan.is_joint(stmt) {
            (0..self.plan.rows).for_each(|row| self.alone(stmt, row, None));
        } else if stmt.op == Op::If {
            let condition = self.rewriter.get(stmt.args[0]);
            let [then, otherwise] = [0, 1].map(|side| {
                self.rewriter.builder.open();
                let yields = self.block(&stmt.blocks[side]);
                self.rewriter.builder.close(&yields)
            });
            let results = self.rewriter.builder.branch(condition, then, otherwise);
            self.bind(&stmt.results, &results);
        } else {
            self.joint_loop(stmt);
        }
    }

    fn joint_loop(&mut self, stmt: &'f Stmt) {
        let (first, lasts, inits) =
            (self.rewriter.get(stmt.args[0]), self.get_all(&stmt.args[1..2]), self.get_all(stmt.inits()));
        let builder = &mut self.rewriter.builder;
        let common = lasts.iter().fold(lasts[0], |least, &last| builder.binary(BinaryOp::Min, least, last));
        let (mut open, index) = builder.open_for(first, common);
        open.order = stmt.order().unwrap_or_default();
        let carried: Vec<_> = inits.iter().map(|&init| builder.carry(&mut open, init)).collect();
        self.rewriter.bind(stmt.blocks[0].params[0], index);
        self.bind(stmt.state(), &carried.iter().map(|carried| carried.param).collect::<Values>());
        let nexts = self.block(&stmt.blocks[0]);
        carried.iter().zip(nexts).for_each(|(&carried, next)| self.rewriter.builder.set_next(&mut open, carried, next));
        let finals = self.rewriter.builder.close_for(open, &[]).state;
        self.bind(&stmt.results, &finals);
        for (row, &last) in lasts.iter().enumerate().filter(|&(_, &last)| last != common) {
            let builder = &mut self.rewriter.builder;
            let (has_rest, after) =
                (builder.compare(CompareOp::Lt, common, last), builder.binary_with(BinaryOp::Add, common, 1));
            let resumed = builder.binary(BinaryOp::Max, after, first);
            let args: Values = [resumed, last].into_iter().chain(self.get(row, &stmt.results)).collect();
            self.alone(stmt, row, Some((has_rest, &args)));
        }
    }

    /// Emits a statement for one row, or the rest of a loop if there is a condition for that and new arguments.
    fn alone(&mut self, stmt: &'f Stmt, row: usize, rest: Option<(Value, &[Value])>) {
        let (rewriter, names) = (&mut *self.rewriter, &mut self.names[row]);
        stmt.uses(&rewriter.source.values, &mut |old| {
            names.get(&old).into_iter().for_each(|&new| rewriter.bind(old, new))
        });
        let results = rest
            .map(|(has_rest, args)| rewriter.resume_if(has_rest, args, |this| this.copy_loop(stmt, args)))
            .unwrap_or_else(|| {
                rewriter.copy(stmt);
                rewriter.get_all(&stmt.results)
            });
        names.extend(stmt.results.iter().copied().zip(results));
    }

    /// Gives the yields of one row after another.
    fn block(&mut self, block: &'f Block) -> Values {
        block.stmts.iter().for_each(|stmt| self.stmt(stmt));
        self.get_all(&block.yields)
    }

    fn get(&mut self, row: usize, olds: &[Value]) -> Values {
        olds.iter().map(|old| self.names[row].get(old).copied().unwrap_or_else(|| self.rewriter.get(*old))).collect()
    }

    fn get_all(&mut self, olds: &[Value]) -> Values {
        (0..self.plan.rows).flat_map(|row| self.get(row, olds)).collect()
    }

    fn bind(&mut self, olds: &[Value], news: &[Value]) {
        for (names, news) in self.names.iter_mut().zip(news.chunks(olds.len().max(1))) {
            names.extend(olds.iter().copied().zip(news.iter().copied()));
        }
    }
}
