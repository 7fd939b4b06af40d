//! Where each value of a finished function is defined, and how it varies with a loop's index.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{BinaryOp, Block, Function, Op, Stmt, UnaryOp, Value, ValueTable};

pub struct Definitions<'f> {
    values: &'f ValueTable,
    stmts: SecondaryMap<Value, Option<&'f Stmt>>,
    /// The number of loops around the definition.
    nesting: SecondaryMap<Value, usize>,
    uses: SecondaryMap<Value, u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    Invariant,
    /// `index + invariant`
    Unit,
    /// `invariant * index + invariant`
    Affine,
    Other,
}

/// Arithmetic on an index that is nested deeper than this is not followed.
const MAX_AFFINE_DEPTH: usize = 6;

impl<'f> Definitions<'f> {
    pub fn new(function: &'f Function) -> Definitions<'f> {
        let mut definitions = Definitions {
            values: &function.values,
            stmts: SecondaryMap::new(),
            nesting: SecondaryMap::new(),
            uses: SecondaryMap::new(),
        };
        definitions.record(&function.body, 0);
        definitions
    }

    fn record(&mut self, block: &'f Block, nesting: usize) {
        block.params.iter().for_each(|&param| self.nesting[param] = nesting);
        block.yields.iter().for_each(|&used| self.uses[used] += 1);
        for stmt in &block.stmts {
            stmt.args.iter().for_each(|&used| self.uses[used] += 1);
            stmt.blocks.iter().for_each(|inner| self.record(inner, nesting + usize::from(stmt.is_loop())));
            for &result in &stmt.results {
                (self.stmts[result], self.nesting[result]) = (Some(stmt), nesting);
                self.values.shape(result).iter().for_each(|&extent| self.uses[extent] += 1);
            }
        }
    }

    /// The statement that has this result.
    pub fn stmt(&self, value: Value) -> Option<&'f Stmt> {
        self.stmts[value]
    }

    /// The operation and arguments of the statement that has this result.
    pub fn operation(&self, value: Value) -> Option<(&'f Op, &'f [Value])> {
        self.stmt(value).map(|stmt| (&stmt.op, &stmt.args[..]))
    }

    pub fn use_count(&self, value: Value) -> u32 {
        self.uses[value]
    }

    /// Of a value in scope inside the loop that has this parameter: whether it is defined outside that loop.
    pub fn is_outside(&self, value: Value, param: Value) -> bool {
        self.nesting[value] < self.nesting[param]
    }

    /// The index before any bounds checks.
    pub fn unchecked(&self, index: Value) -> Value {
        match self.operation(index) {
            Some((Op::Bound, &[inner, _])) => self.unchecked(inner),
            _ => index,
        }
    }

    /// The array that a row or a slice is part of.
    pub fn whole(&self, array: Value) -> Value {
        self.stmt(array).filter(|stmt| stmt.is_view(self.values)).map_or(array, |view| self.whole(view.args[0]))
    }

    /// How an integer varies with a loop's index, in wrapping arithmetic.
    pub fn variation(&self, value: Value, index: Value) -> Variation {
        self.variation_within(value, index, MAX_AFFINE_DEPTH)
    }

    fn variation_within(&self, value: Value, index: Value, depth: usize) -> Variation {
        use Variation::*;
        let value = if self.is_outside(value, index) { return Invariant } else { self.unchecked(value) };
        if value == index {
            return Unit;
        }
        let of = |operand: Value| self.variation_within(operand, index, depth - 1);
        match self.operation(value).filter(|_| depth > 0) {
            Some((Op::Unary(UnaryOp::Neg), &[x])) if of(x) != Other => Affine,
            Some((&Op::Binary(op), &[x, y])) => match (op, of(x), of(y)) {
                (_, Other, _) | (_, _, Other) | (_, Invariant, Invariant) => Other,
                (BinaryOp::Add | BinaryOp::Sub, Unit, Invariant) | (BinaryOp::Add, Invariant, Unit) => Unit,
                (BinaryOp::Add | BinaryOp::Sub, ..) | (BinaryOp::Mul, Invariant, _) | (BinaryOp::Mul, _, Invariant) => {
                    Affine
                }
                _ => Other,
            },
            _ => Other,
        }
    }
}
