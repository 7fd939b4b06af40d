//! Tabulation: costly work that depends on an inner loop's index, but not on the outer loop, is stored in a table.
//!
//! ```text
//! before                                     after
//! for p {                                    for p {
//!   for k { … exp q[k] … x[p] … }              table = build (k -> exp q[k])
//! }                                            for k { … table[k] … x[p] … }
//!                                            }
//! ```
//!
//! Hoisting then moves the table out. It may have several dimensions, but it is made only from an array that is indexed
//! in the same way, so it is never larger than the program's own data.

use fsmooth_ir::{BinaryOp, Block, Effect, Effects, Function, Gather, Loop, Op, RemarkKind, Scalar, Stmt, Type};
use fsmooth_ir::{Value, ValueTable, Values};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{cost, establishes_facts, rename};
use crate::Context;

/// The least cost, in simple operations, that is worth a load from a table.
const WORTH_A_TABLE: usize = 12;

pub fn tabulate(function: &mut Function, context: &mut Context) -> bool {
    let remarks = context.remarks.len();
    let (values, effects) = (&mut function.values, context.effects);
    function.body.walk_mut(&mut |stmt| {
        if stmt.is_loop() && stmt.blocks[0].any(&mut Stmt::is_loop) && effects.of(values, stmt) < Effect::Writes {
            let varying = stmt.blocks[0].params.iter().copied().collect();
            let mut local = FxHashSet::default();
            stmt.blocks[0].walk(&mut |inner| local.extend(inner.defines()));
            let mut tabulator = Tabulator {
                values,
                effects,
                context,
                varying,
                indexed: FxHashSet::default(),
                local,
                counts: Vec::new(),
            };
            tabulator.scan(&mut stmt.blocks[0]);
            stmt.blocks[0].stmts.splice(..0, tabulator.counts);
        }
    });
    context.remarks.len() > remarks
}

struct Tabulator<'a, 'c> {
    values: &'a mut ValueTable,
    effects: &'a Effects,
    context: &'a mut Context<'c>,
    /// What varies with the outer loop.
    varying: FxHashSet<Value>,
    /// What varies with the index of an inner loop.
    indexed: FxHashSet<Value>,
    /// What the outer loop's body defined to begin with.
    local: FxHashSet<Value>,
    /// The statements that give the tables' lengths, which go first.
    counts: Vec<Stmt>,
}

/// What goes into a value within one iteration.
#[derive(Clone, Copy, Default)]
struct Work {
    cost: usize,
    /// The highest rank of an array that is read at the loop's index.
    rank_read: usize,
}

impl Tabulator<'_, '_> {
    /// Sorts a block's statements into varying and not, and puts a table in front of each loop that wants one.
    /// Gives the positions of those that do not vary.
    fn scan(&mut self, block: &mut Block) -> Vec<usize> {
        let (mut steady, mut is_pinned) = (Vec::new(), false);
        for mut stmt in std::mem::take(&mut block.stmts) {
            let varies =
                is_pinned || self.uses_any(&stmt, &self.varying) || self.effects.of(self.values, &stmt) > Effect::Fails;
            if varies
                && !is_pinned
                && self.has_steady_range(&stmt)
                && let Some(tables) = self.split(&mut stmt)
            {
                steady.push(block.stmts.len());
                self.place(tables, block);
            }
            if varies {
                is_pinned |= establishes_facts(self.values, &stmt);
                self.varying.extend(&stmt.results);
            } else {
                steady.push(block.stmts.len());
            }
            self.place(stmt, block);
        }
        steady
    }

    fn place(&mut self, stmt: Stmt, block: &mut Block) {
        if self.uses_any(&stmt, &self.indexed) {
            self.indexed.extend(&stmt.results);
        }
        block.stmts.push(stmt);
    }

    fn uses_any(&self, stmt: &Stmt, set: &FxHashSet<Value>) -> bool {
        stmt.uses_any(self.values, |value| set.contains(&value))
    }

    fn is_steady(&self, value: &Value) -> bool {
        !self.varying.contains(value) && !self.local.contains(value)
    }

    fn has_steady_range(&self, stmt: &Stmt) -> bool {
        matches!(stmt.op, Op::For(_)) && self.values.integer(stmt.args[0]) == Some(0) && self.is_steady(&stmt.args[1])
    }

    /// Makes the loop read its costly steady values from tables, and gives the loop that builds those.
    fn split(&mut self, stmt: &mut Stmt) -> Option<Stmt> {
        let index = stmt.blocks[0].params[0];
        self.varying.extend(stmt.state());
        self.indexed.insert(index);
        let (last, origin, body) = (stmt.args[1], stmt.origin, &mut stmt.blocks[0]);
        let steady = self.scan(body);
        let chosen = self.choose(body, &steady);
        if chosen.is_empty() {
            return None;
        }
        self.context.remark(origin, RemarkKind::Tabulated);
        let entries: Values = chosen.iter().flat_map(|&at| body.stmts[at].results.clone()).collect();
        let own_index = self.values.fresh(Scalar::I32);
        let mut names = FxHashMap::from_iter([(index, own_index)]);
        let mut stmts: Vec<_> = steady.iter().map(|&at| body.stmts[at].clone()).collect();
        rename(self.values, &mut stmts, &mut names);

        // An array is read at `last`, so the loop fails anyway if that is the greatest `int`.
        let mut made = Vec::new();
        let steps = [(BinaryOp::Min, i32::MAX - 1), (BinaryOp::Add, 1), (BinaryOp::Max, 0), (BinaryOp::Sub, 1)];
        let [_, _, count, last] = steps.map(|(op, constant)| {
            let (result, constant) = (self.values.fresh(Scalar::I32), self.values.intern(constant));
            let previous = made.last().map_or(last, |previous: &Stmt| previous.results[0]);
            made.push(Stmt::simple(result, Op::Binary(op), &[previous, constant], origin));
            result
        });
        self.counts.extend(made);
        let tables = entries.iter().map(|&entry| {
            let shape = [count].iter().chain(self.values.shape(entry)).copied().collect();
            self.values.fresh(Type::Array(self.values.scalar(entry), shape))
        });
        let tables: Values = tables.collect();
        let mut lookups =
            entries.iter().zip(&tables).map(|(&entry, &table)| Stmt::simple(entry, Op::Index, &[table, index], origin));
        for (at, old) in std::mem::take(&mut body.stmts).into_iter().enumerate() {
            match chosen.contains(&at) {
                true => body.stmts.extend(lookups.by_ref().take(old.results.len())),
                false => body.stmts.push(old),
            }
        }
        let yields = entries.iter().map(|entry| names[entry]).collect();
        Some(Stmt {
            op: Op::For(Loop { gathers: vec![Gather::Stack; tables.len()], ..Loop::default() }),
            results: tables,
            args: [self.values.intern(0), last][..].into(),
            blocks: vec![Block { params: Values::from_elem(own_index, 1), stmts, yields }],
            origin,
        })
    }

    /// The positions of the costly steady statements whose results the rest of the body uses.
    fn choose(&self, body: &Block, steady: &[usize]) -> Vec<usize> {
        let mut wanted: FxHashSet<Value> = body.yields.iter().copied().collect();
        let others = body.stmts.iter().enumerate().filter(|(at, _)| steady.binary_search(at).is_err());
        others.for_each(|(_, stmt)| stmt.uses(self.values, &mut |value| wanted.extend([value])));
        let mut indices = FxHashSet::from_iter([body.params[0]]);
        let mut works: FxHashMap<Value, Work> = FxHashMap::default();
        let mut chosen = Vec::new();
        for (at, stmt) in steady.iter().map(|&at| (at, &body.stmts[at])) {
            let mut work = Work::default();
            stmt.walk(&mut |inner| match inner.op {
                Op::Bound if indices.contains(&inner.args[0]) => drop(indices.insert(inner.results[0])),
                Op::Index if indices.contains(&inner.args[1]) => {
                    work.rank_read = work.rank_read.max(self.values.shape(inner.args[0]).len());
                }
                _ => work.cost += cost(inner),
            });
            let mut inputs = Values::new();
            stmt.uses(self.values, &mut |value| {
                inputs.extend((works.contains_key(&value) && !inputs.contains(&value)).then_some(value))
            });
            for input in inputs.iter().map(|input| works[input]) {
                work =
                    Work { cost: work.cost.saturating_add(input.cost), rank_read: work.rank_read.max(input.rank_read) };
            }
            works.extend(
                stmt.results.iter().filter(|result| self.indexed.contains(result)).map(|&result| (result, work)),
            );
            let fits = |result: &Value| {
                let shape = self.values.shape(*result);
                shape.len() < work.rank_read && shape.iter().all(|extent| self.is_steady(extent))
            };
            let is_wanted = stmt.results.iter().any(|result| wanted.contains(result));
            if is_wanted && work.cost >= WORTH_A_TABLE && !stmt.is_view(self.values) && stmt.results.iter().all(fits) {
                chosen.push(at);
            }
        }
        chosen
    }
}
