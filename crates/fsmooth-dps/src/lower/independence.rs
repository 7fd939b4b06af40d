//! Whether a loop's iterations may run side by side.
//!
//! Purity settles it for a loop without state. A loop that updates arrays in place qualifies if, for each of them, one
//! axis is always indexed by the same `index + invariant`, so that every iteration keeps to its own elements.

use fsmooth_ir::{BinaryOp, Effect, Gather, Op, Order, Stmt, Value, Values};
use fsmooth_opt::analysis::Variation;
use rustc_hash::FxHashMap;

use super::Lowering;

impl Lowering<'_> {
    pub(super) fn order(&self, stmt: &Stmt) -> Order {
        match self.is_independent(stmt) {
            false => Order::Sequential,
            true if stmt.state().is_empty() && stmt.gathers().all(|(gather, ..)| gather == Gather::Stack) => {
                Order::Repeatable
            }
            true => Order::Independent,
        }
    }

    fn is_independent(&self, stmt: &Stmt) -> bool {
        // These run the loop again if the sign of a zero is in doubt, which must not repeat an update.
        let may_rerun =
            stmt.gathers().any(|(gather, ..)| matches!(gather, Gather::Reduce(BinaryOp::Least | BinaryOp::Greatest)));
        matches!(stmt.op, Op::For(_))
            && stmt.state().iter().all(|&param| {
                !may_rerun && self.aliases.is_stationary(param) && self.keeps_to_own_elements(stmt, param)
            })
            && self.surroundings.effects.of(&self.rewriter.source.values, stmt) < Effect::Writes
    }

    fn keeps_to_own_elements(&self, each: &Stmt, param: Value) -> bool {
        let (body, whole) = (&each.blocks[0], self.aliases.original(param));
        // The indices that lead to each row of the array, and those of each access.
        let (mut rows, mut accesses) = (FxHashMap::<Value, Values>::default(), Vec::new());
        let mut is_understood = each.gathers().all(|(_, value, _)| !self.aliases.may_overlap(value, param));
        body.walk_up(&mut |stmt| {
            let is_whole = |array: Value| self.is_array(array) && self.aliases.original(array) == whole;
            let path = |array: Value| if is_whole(array) { Some(Values::new()) } else { rows.get(&array).cloned() };
            let extended = |array: Value, indices: &[Value]| {
                path(array).map(|path| path.iter().chain(indices).copied().collect::<Values>())
            };
            match stmt.op {
                Op::Index if self.is_array(stmt.results[0]) => {
                    let row = extended(stmt.args[0], &stmt.args[1..]);
                    rows.extend(row.map(|path| (stmt.results[0], path)));
                }
                Op::Index => accesses.extend(extended(stmt.args[0], &stmt.args[1..])),
                Op::Update => {
                    accesses.extend(extended(stmt.args[0], &stmt.args[2..]).into_iter().chain(path(stmt.args[1])))
                }
                // A branch, an inner loop or a reshape may pass the whole array on, as long as it stays recognisable.
                _ => {
                    let (from, slots) = (stmt.args.len() - stmt.inits().len(), stmt.results.len());
                    let passed = stmt.blocks.iter().flat_map(|block| block.yields.iter().take(slots).enumerate());
                    let first = stmt.args.iter().take(1).enumerate().filter(|_| stmt.op == Op::Reshape);
                    let mut passed = passed.chain(stmt.args[from..].iter().enumerate()).chain(first);
                    is_understood &= passed.all(|(slot, &value)| path(value).is_none() || is_whole(stmt.results[slot]))
                        && (stmt.op == Op::Reshape || stmt.args[..from].iter().all(|&value| path(value).is_none()));
                }
            }
        });
        let is_own = |axis: usize| {
            let key = accesses[0][axis];
            self.definitions.variation(key, body.params[0]) == Variation::Unit
                && accesses.iter().all(|path| path.get(axis) == Some(&key))
        };
        is_understood && accesses.first().is_none_or(|path| (0..path.len()).any(is_own))
    }
}
