//! Branches and loops, where paths through the program meet.

mod join;
mod loops;
mod state;

use fsmooth_ir::{BinaryOp, Block, CompareOp, Value};

pub use loops::Attempt;

use crate::heap::{CellId, Changes};
use crate::specialiser::{Diverged, Flow, Specialiser};
use crate::symbolic::{Symbolic, Variant};

/// What one path did, set aside.
#[derive(Default)]
pub struct Path {
    block: Block,
    pub changes: Changes,
}

impl Specialiser<'_> {
    /// Runs both sides, or only the one that a constant condition takes.
    pub fn branch(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Flow,
        otherwise: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        match self.ir.integer(condition) {
            Some(0) => return otherwise(self),
            Some(_) => return then(self),
            None => {}
        }
        // Where one side diverges, the other goes after the `If`, and nothing has to be merged.
        let first = self.heap.next_id();
        let (then_value, then_path) = self.aside(first, then);
        let Ok(then_value) = then_value else {
            self.ir.branch(condition, then_path.block, Block::default());
            return otherwise(self);
        };
        let (other_value, other_path) = self.aside(first, otherwise);
        let Ok(other_value) = other_value else {
            self.ir.branch(condition, Block::default(), other_path.block);
            self.adopt(then_path);
            return Ok(then_value);
        };
        self.join(condition, first, [then_path, other_path], [then_value, other_value])
    }

    /// Branches on which case a variant is, and runs `visit` on its number and fields.
    pub fn each_case(&mut self, variant: &Variant, visit: &impl Fn(&mut Self, usize, &Symbolic) -> Flow) -> Flow {
        self.each_case_from(variant, 0, visit)
    }

    pub fn is_case(&mut self, variant: &Variant, number: usize) -> Value {
        match variant.case(number) {
            Some(_) if variant.cases.len() > 1 => self.ir.compare_with(CompareOp::Eq, variant.tag, number as i64),
            found => self.ir.intern(found.is_some()),
        }
    }

    /// Both, without a branch.
    pub fn and(&mut self, x: Value, y: Value) -> Value {
        self.connect(BinaryOp::And, x, y)
    }

    /// Either, without a branch.
    pub fn or(&mut self, x: Value, y: Value) -> Value {
        self.connect(BinaryOp::Or, x, y)
    }

    /// Runs `run` in a block of its own, and undoes what it did to the cells before `first`.
    pub fn aside<T>(&mut self, first: CellId, run: impl FnOnce(&mut Self) -> T) -> (T, Path) {
        self.ir.open();
        self.heap.begin(first);
        let result = run(self);
        (result, Path { changes: self.heap.undo(), block: self.ir.close(&[]) })
    }

    /// Makes what a path did part of the current one.
    pub fn adopt(&mut self, path: Path) {
        let origin = self.ir.origin;
        for stmt in path.block.stmts {
            self.ir.origin = stmt.origin;
            self.ir.push(stmt.op, stmt.args, stmt.blocks, stmt.results);
        }
        self.ir.origin = origin;
        self.heap.redo(path.changes);
    }

    /// Goes on from the end of a path that was set aside.
    fn extend<T>(&mut self, first: CellId, path: &mut Path, run: impl FnOnce(&mut Self) -> T) -> T {
        let (result, more) = self.aside(first, |cx| {
            cx.heap.redo(std::mem::take(&mut path.changes));
            run(cx)
        });
        path.block.stmts.extend(more.block.stmts);
        path.changes = more.changes;
        result
    }

    fn each_case_from(
        &mut self,
        variant: &Variant,
        start: usize,
        visit: &impl Fn(&mut Self, usize, &Symbolic) -> Flow,
    ) -> Flow {
        match &variant.cases[start..] {
            [] => Err(Diverged),
            [(number, fields)] => visit(self, *number, fields),
            [(number, fields), ..] => {
                let is_case = self.is_case(variant, *number);
                self.branch(is_case, |cx| visit(cx, *number, fields), |cx| cx.each_case_from(variant, start + 1, visit))
            }
        }
    }

    fn connect(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        let decisive = i64::from(op == BinaryOp::Or);
        match [x, y].map(|side| self.ir.integer(side).map(|truth| truth == decisive)) {
            [Some(true), _] | [_, Some(false)] => x,
            [Some(false), _] | [_, Some(true)] => y,
            _ => self.ir.binary(op, x, y),
        }
    }
}
