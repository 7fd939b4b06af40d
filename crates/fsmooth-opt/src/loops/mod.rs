//! Passes that take work out of loops.

mod check_once;
mod constraint;
mod hoist;
mod narrow;
mod reductions;
mod run_ahead;
mod split;
mod tabulate;

use fsmooth_ir::{BinaryOp, Op, Stmt, UnaryOp, Value, ValueTable};
use rustc_hash::FxHashMap;

pub use check_once::check_once;
pub use hoist::hoist;
pub use narrow::narrow;
pub use reductions::find_reductions;
pub use run_ahead::run_ahead;
pub use split::split_at_borders;
pub use tabulate::tabulate;

use crate::analysis::{Definitions, Variation};
use crate::{Rewrite, Rewriter};

/// Whether later statements of its block may rely on it to make their unchecked accesses safe.
fn establishes_facts(values: &ValueTable, stmt: &Stmt) -> bool {
    matches!(stmt.op, Op::Check(_)) || stmt.op == Op::If && stmt.blocks.iter().any(|side| side.always_fails(values))
}

/// Gives new names to all that the statements define, and applies them along with those already in `names`.
fn rename(values: &mut ValueTable, stmts: &mut [Stmt], names: &mut FxHashMap<Value, Value>) {
    let apply = |list: &mut [Value], names: &FxHashMap<Value, Value>| {
        list.iter_mut().for_each(|value| *value = names.get(value).copied().unwrap_or(*value));
    };
    let define = |values: &mut ValueTable, list: &mut [Value], names: &mut FxHashMap<Value, Value>| {
        for value in list {
            let ty = values.ty(*value).map_extents(|extent| names.get(&extent).copied().unwrap_or(extent));
            let fresh = values.fresh(ty);
            names.insert(std::mem::replace(value, fresh), fresh);
        }
    };
    for stmt in stmts {
        apply(&mut stmt.args, names);
        for block in &mut stmt.blocks {
            define(values, &mut block.params, names);
            rename(values, &mut block.stmts, names);
            apply(&mut block.yields, names);
        }
        define(values, &mut stmt.results, names);
    }
}

/// What an old value, which is affine in a loop's index, would be at a new value of that index.
fn evaluate_at(rewriter: &mut Rewriter, definitions: &Definitions, value: Value, index: Value, at: Value) -> Value {
    if definitions.variation(value, index) == Variation::Invariant {
        return rewriter.get(value);
    }
    let Some((op, args)) = definitions.operation(definitions.unchecked(value)) else { return at };
    let args: Vec<_> = args.iter().map(|&arg| evaluate_at(rewriter, definitions, arg, index, at)).collect();
    rewriter.builder().emit(op.clone(), &args)
}

/// Roughly how many simple operations a statement takes, not counting those in its blocks.
fn cost(stmt: &Stmt) -> usize {
    match stmt.op {
        Op::For(_) | Op::While | Op::Call(_) | Op::Foreign(_) | Op::Unary(UnaryOp::Sqrt) => 12,
        Op::Binary(BinaryOp::Div | BinaryOp::Rem) => 6,
        Op::Index | Op::Slice | Op::Reshape | Op::Bound | Op::Check(_) => 0,
        _ => 1,
    }
}
