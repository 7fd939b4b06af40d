//! Which pieces of loop state never change, although they pass through branches, inner loops or each other.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{Block, Function, Op, Stmt, Value};

/// For a value that is known to equal an earlier one, that one.
#[derive(Default)]
pub struct Unchanging(SecondaryMap<Value, Option<Value>>);

impl Unchanging {
    pub fn new(function: &Function) -> Unchanging {
        let mut analysis = Unchanging::default();
        analysis.block(&function.body);
        analysis
    }

    /// Whether a loop's parameter always has its initial value.
    pub fn holds_for(&self, param: Value) -> bool {
        self.0[param].is_some()
    }

    pub fn found_any(&self) -> bool {
        self.0.values().any(Option::is_some)
    }

    fn resolve(&self, value: Value) -> Value {
        self.0[value].map_or(value, |earlier| self.resolve(earlier))
    }

    fn block(&mut self, block: &Block) {
        for stmt in &block.stmts {
            stmt.blocks.iter().for_each(|inner| self.block(inner));
            if stmt.op == Op::If {
                for (slot, &result) in stmt.results.iter().enumerate() {
                    let [x, y] = [0, 1].map(|side| self.resolve(stmt.blocks[side].yields[slot]));
                    self.0[result] = (x == y).then_some(x);
                }
            } else if stmt.is_loop() {
                self.state(stmt);
            }
        }
    }

    /// Assumes that nothing changes, and withdraws the assumption wherever an iteration breaks it.
    fn state(&mut self, stmt: &Stmt) {
        for (&param, &init) in stmt.state().iter().zip(stmt.inits()) {
            self.0[param] = Some(self.resolve(init));
        }
        let pieces = || stmt.state().iter().copied().zip(stmt.blocks[0].yields.iter().copied());
        let mut settled = false;
        while !std::mem::replace(&mut settled, true) {
            for (param, next) in pieces() {
                if self.0[param].is_some_and(|init| init != self.resolve(next)) {
                    (self.0[param], settled) = (None, false);
                }
            }
        }
        stmt.state().iter().zip(&stmt.results).for_each(|(&param, &result)| self.0[result] = self.0[param]);
    }
}
