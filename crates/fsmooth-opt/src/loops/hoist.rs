//! Hoisting: loads, checks and whole inner loops that do not vary with a loop move in front of it.
//!
//! ```text
//! before                                     after
//! for i in 0 .. n - 1 {                      t = if 0 <= n - 1 { sum xs }
//!   … sum xs …                               for i in 0 .. n - 1 { … t … }
//! }
//! ```
//!
//! They run only if the loop does, and under any unvarying branch that held them, so nothing fails that would not have.
//! Nothing moves above a check that stays, and nothing that may fail moves above a print. The builder has already
//! moved pure arithmetic.

use fsmooth_ir::{Block, CompareOp, Constant, Effect, Effects, Function, Op, Origin, Scalar, Stmt, Type};
use fsmooth_ir::{Value, ValueTable, Values};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{establishes_facts, rename};
use crate::Context;

pub fn hoist(function: &mut Function, context: &mut Context) -> bool {
    let mut hoister = Hoister { values: &mut function.values, effects: context.effects, changed: false };
    hoister.block(&mut function.body);
    hoister.changed
}

struct Hoister<'a> {
    values: &'a mut ValueTable,
    effects: &'a Effects,
    changed: bool,
}

impl Hoister<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts) {
            stmt.blocks.iter_mut().for_each(|inner| self.block(inner));
            if stmt.is_loop() {
                let mut varying = stmt.blocks[0].params.iter().copied().collect();
                let lifted = self.lift(&mut stmt.blocks[0], &mut varying, Effect::Asserts);
                self.changed |= !lifted.is_empty();
                if stmt.op == Op::While || lifted.is_empty() {
                    block.stmts.extend(lifted);
                } else {
                    let runs = self.values.fresh(Scalar::Bool);
                    block.stmts.push(Stmt::simple(runs, Op::Compare(CompareOp::Le), &stmt.args[..2], stmt.origin));
                    block.stmts.extend(self.guard(runs, true, lifted, stmt.origin));
                }
            }
            block.stmts.push(stmt);
        }
    }

    /// Takes the unvarying statements out of a block, as long as their effect is within `allowed`.
    fn lift(&mut self, block: &mut Block, varying: &mut FxHashSet<Value>, mut allowed: Effect) -> Vec<Stmt> {
        let mut lifted = Vec::new();
        // The block's own check is what marks it as failing.
        if block.always_fails(self.values) {
            allowed = Effect::Pure;
        }
        // Checks that were hoisted from the next loop, and that stay, still guard it.
        let mut guards_loop = false;
        for mut stmt in std::mem::take(&mut block.stmts) {
            let limit = if guards_loop { Effect::Pure } else { allowed };
            guards_loop &= !stmt.is_loop();
            let effect = self.effects.of(self.values, &stmt);
            // These cost no more to make than to copy, which is what an iteration that keeps or writes one would do.
            let is_fill = stmt.is_build() && stmt.blocks[0].stmts.is_empty();
            let stays = effect > limit || is_fill || matches!(stmt.op, Op::Blank | Op::Absent);
            if !stays && !stmt.uses_any(self.values, |value| varying.contains(&value)) {
                lifted.push(stmt);
                continue;
            }
            if stmt.op == Op::If && !varying.contains(&stmt.args[0]) {
                lifted.extend(self.lift_from_branch(&mut stmt, varying, limit));
                guards_loop |= stmt.any(&mut |inner| matches!(inner.op, Op::Check(_)));
            }
            if establishes_facts(self.values, &stmt) {
                allowed = Effect::Pure;
            } else if effect == Effect::Writes {
                allowed = allowed.min(Effect::Reads);
            }
            varying.extend(&stmt.results);
            block.stmts.push(stmt);
        }
        lifted
    }

    fn lift_from_branch(&mut self, stmt: &mut Stmt, varying: &mut FxHashSet<Value>, allowed: Effect) -> Vec<Stmt> {
        let mut lifted = Vec::new();
        for (side, holds) in stmt.blocks.iter_mut().zip([true, false]) {
            let inner = self.lift(side, varying, allowed);
            lifted.extend(self.guard(stmt.args[0], holds, inner, stmt.origin));
        }
        // A result follows if both its yields have gone.
        for (slot, &result) in stmt.results.iter().enumerate() {
            if let Some(side) = stmt.blocks.iter().position(|side| yields_absent(side, slot))
                && let present = stmt.blocks[1 - side].yields[slot]
                && !varying.contains(&present)
                && self.values.ty(present) == self.values.ty(result)
            {
                stmt.blocks[side].yields[slot] = present;
            }
            let mut parts = stmt.blocks.iter().map(|side| &side.yields[slot]).chain(self.values.shape(result));
            if parts.any(|part| varying.contains(part)) {
                varying.insert(result);
            }
        }
        if stmt.results.iter().any(|result| !varying.contains(result)) {
            let blocks =
                stmt.blocks.iter().map(|side| Block { yields: side.yields.clone(), ..Block::default() }).collect();
            let mut merge = Stmt {
                results: stmt.results.clone(),
                op: Op::If,
                args: stmt.args.clone(),
                blocks,
                origin: stmt.origin,
            };
            merge.retain_results(|result| !varying.contains(&result));
            stmt.retain_results(|result| varying.contains(&result));
            lifted.push(merge);
        }
        lifted
    }

    /// The statements, with those that need it in an `If` that runs them when the condition is as given.
    fn guard(&mut self, condition: Value, holds: bool, stmts: Vec<Stmt>, origin: Origin) -> Vec<Stmt> {
        let mut held = FxHashSet::default();
        let (guarded, mut free): (Vec<_>, Vec<_>) = stmts.into_iter().partition(|stmt| {
            let is_work = stmt.any(&mut |inner| matches!(inner.op, Op::Foreign(_))) || stmt.size() > 1;
            let is_held = is_work
                || self.effects.of(self.values, stmt) > Effect::Pure
                || stmt.uses_any(self.values, |value| held.contains(&value));
            held.extend(stmt.results.iter().copied().filter(|_| is_held));
            is_held
        });
        free.extend((!guarded.is_empty()).then(|| self.branch(condition, holds, guarded, origin)));
        free
    }

    /// An `If` that defines all that the statements did, and runs them when the condition is as given.
    fn branch(&mut self, condition: Value, holds: bool, mut stmts: Vec<Stmt>, origin: Origin) -> Stmt {
        let results: Values = stmts.iter().flat_map(|stmt| stmt.results.iter().copied()).collect();
        // An index stands in for itself, so that no choice is left once its check has gone.
        let bounds = stmts.iter().filter(|stmt| stmt.op == Op::Bound && !results.contains(&stmt.args[0]));
        let indices: FxHashMap<_, _> = bounds.map(|bound| (bound.results[0], bound.args[0])).collect();
        let mut names = FxHashMap::default();
        rename(self.values, &mut stmts, &mut names);
        let taken =
            Block { params: Values::new(), stmts, yields: results.iter().map(|result| names[result]).collect() };
        let mut skipped = Block::default();
        let zero = self.values.intern(0);
        for &result in &results {
            let stand_in = match self
                .values
                .ty(result)
                .map_extents(|extent| if names.contains_key(&extent) { zero } else { extent })
            {
                Type::Scalar(scalar) => {
                    indices.get(&result).copied().unwrap_or_else(|| self.values.intern(Constant::zero(scalar)))
                }
                ty => {
                    let absent = self.values.fresh(ty.clone());
                    skipped.stmts.push(Stmt::simple(absent, Op::Absent, ty.shape(), origin));
                    absent
                }
            };
            skipped.yields.push(stand_in);
        }
        let blocks = if holds { vec![taken, skipped] } else { vec![skipped, taken] };
        Stmt { results, op: Op::If, args: Values::from_elem(condition, 1), blocks, origin }
    }
}

fn yields_absent(block: &Block, slot: usize) -> bool {
    block.stmts.iter().any(|stmt| stmt.op == Op::Absent && stmt.results[0] == block.yields[slot])
}
