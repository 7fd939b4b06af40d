//! Array literals: constant ones are read-only data, and nested ones are stored straight into the outermost.

use fsmooth_ir::{Function, Op, Stmt, Value};
use fsmooth_opt::Rewrite;
use rustc_hash::FxHashSet;

use super::{Destination, Lowering, Provider, View};
use crate::ownership::Role;

/// A constant literal with no more elements than this is stored into its destination, not copied there.
const MAX_STORED_CONSTANTS: i64 = 16;

/// The arrays that are used other than as rows of a literal or of an update, and so need memory of their own.
pub fn stored(function: &Function) -> FxHashSet<Value> {
    let mut stored: FxHashSet<Value> = function.body.yields.iter().copied().collect();
    function.body.walk(&mut |stmt| {
        let used = match stmt.op {
            Op::Literal => &[],
            Op::Update => &stmt.args[..1],
            _ => &stmt.args[..],
        };
        let yields = stmt.blocks.iter().flat_map(|block| &block.yields);
        stored.extend(used.iter().chain(yields).filter(|&&value| function.values.is_array(value)));
    });
    stored
}

impl<'f> Lowering<'f> {
    pub(super) fn literal(&mut self, stmt: &Stmt) -> View {
        let result = stmt.results[0];
        if !self.stored_literals.contains(&result) && self.is_literal_of_scalars(result) {
            return self.nowhere();
        }
        let values = &self.rewriter.source.values;
        let is_short = values.element_count(values.shape(result)).is_some_and(|count| count <= MAX_STORED_CONSTANTS);
        if self.aliases.role(result) == Role::Constant && !(is_short && self.destinations.contains_key(&result)) {
            let mut bytes = Vec::new();
            self.append_bytes(result, &mut bytes);
            let base = self.builder().emit(Op::Data(bytes.into()), &[]);
            return self.whole(base);
        }
        let view = self.place(result);
        self.store_literal(result, view);
        view
    }

    pub(super) fn store_literal(&mut self, literal: Value, view: View) {
        let shape = self.shape(literal);
        for (position, &row) in (0i32..).zip(self.rows(literal)) {
            let index = self.builder().intern(position);
            let view = self.row(view, index, &shape[1..]);
            self.deliver(row, &Destination { view, shape: shape[1..].into(), provider: Provider::Array });
        }
    }

    /// Whether it can be stored at any later time, since it is made of scalars alone.
    pub(super) fn is_literal_of_scalars(&self, array: Value) -> bool {
        matches!(self.definitions.operation(array), Some((Op::Literal, rows))
            if rows.iter().all(|&row| !self.is_array(row) || self.is_literal_of_scalars(row)))
    }

    fn append_bytes(&self, value: Value, bytes: &mut Vec<u8>) {
        match self.rewriter.source.values.constant(value) {
            Some(constant) => bytes.extend(&constant.bits().to_le_bytes()[..constant.scalar().bytes() as usize]),
            None => self.rows(value).iter().for_each(|&row| self.append_bytes(row, bytes)),
        }
    }

    fn rows(&self, literal: Value) -> &'f [Value] {
        self.definitions.operation(literal).expect("a literal has a statement").1
    }
}
