//! Temporaries at the top level of a function are released as soon as they, and all that lie above them, are dead.
//! Otherwise a long script would need room for all of them at once.

use fsmooth_ir::{Block, Op, Stmt, Value};
use fsmooth_opt::Rewrite;
use rustc_hash::FxHashMap;

use super::Lowering;
use super::memory::Mark;

impl<'f> Lowering<'f> {
    pub(super) fn stmts_with_releases(&mut self, body: &'f Block) {
        let last_uses = self.last_uses(body);
        // The state of the region before each statement that left something there, and when that is last used.
        let mut stack: Vec<(Mark, usize)> = Vec::new();
        for (position, stmt) in body.stmts.iter().enumerate() {
            let mark = may_allocate(stmt).then(|| self.mark());
            self.stmts(std::slice::from_ref(stmt));
            let roots = stmt.results.iter().flat_map(|&result| self.aliases.roots(result));
            let last_use = roots.filter_map(|root| last_uses.get(root).copied()).max().unwrap_or(position);
            stack.extend(mark.filter(|mark| self.has_allocated_since(mark)).map(|mark| (mark, last_use)));
            let lowest_dead = std::iter::from_fn(|| stack.pop_if(|(_, last_use)| *last_use <= position)).last();
            lowest_dead.into_iter().for_each(|(mark, _)| self.release(&mark));
        }
    }

    /// For each root, the last statement that reads it, or the position after them all if it is returned.
    fn last_uses(&self, body: &Block) -> FxHashMap<Value, usize> {
        let mut last_uses = FxHashMap::default();
        let mut note = |value: Value, position: usize| {
            last_uses.extend(self.aliases.roots(value).iter().map(|&root| (root, position)))
        };
        for (position, stmt) in body.stmts.iter().enumerate() {
            stmt.uses(&self.rewriter.source.values, &mut |value| note(value, position));
        }
        body.yields.iter().for_each(|&value| note(value, body.stmts.len()));
        last_uses
    }
}

fn may_allocate(stmt: &Stmt) -> bool {
    !stmt.blocks.is_empty() || matches!(stmt.op, Op::Call(_) | Op::Literal | Op::Blank | Op::Copy)
}
