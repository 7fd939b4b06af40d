//! Rows that one iteration reads more than once. When iterations become lanes, each such row is transposed once, so
//! that the reads are plain vector loads and not gathers.

use fsmooth_ir::{Block, Function, Op, Value};
use fsmooth_opt::Rewrite;
use fsmooth_opt::analysis::{Definitions, Variation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lowering, View};
use crate::ownership::{Aliases, Role};

pub fn reread_rows(function: &Function, definitions: &Definitions, aliases: &Aliases) -> FxHashSet<Value> {
    let mut search = Search {
        function,
        definitions,
        aliases,
        indices: Vec::new(),
        rows: FxHashMap::default(),
        sweeps: FxHashMap::default(),
    };
    search.block(&function.body);
    search.sweeps.into_iter().filter(|&(_, sweeps)| sweeps > 1).map(|(row, _)| row).collect()
}

struct Search<'a> {
    function: &'a Function,
    definitions: &'a Definitions<'a>,
    aliases: &'a Aliases,
    /// The first parameter of each enclosing loop.
    indices: Vec<Value>,
    /// For a row, and for what is derived from it: that row, and how many loops are around it.
    rows: FxHashMap<Value, (Value, usize)>,
    /// How often each row is read from end to end, as far as "more than once".
    sweeps: FxHashMap<Value, usize>,
}

impl Search<'_> {
    fn block(&mut self, block: &Block) {
        for stmt in &block.stmts {
            let index = stmt.blocks.first().and_then(|body| body.params.first());
            self.indices.extend(index);
            stmt.blocks.iter().for_each(|inner| self.block(inner));
            self.indices.pop_if(|_| index.is_some());
            let known = stmt.args.first().and_then(|array| self.rows.get(array)).copied();
            match (&stmt.op, known) {
                (Op::If, _) => {
                    for (&result, yielded) in stmt.blocks.iter().flat_map(|side| stmt.results.iter().zip(&side.yields))
                    {
                        self.rows.extend(self.rows.get(yielded).map(|&row| (result, row)));
                    }
                }
                (Op::Slice | Op::Reshape, Some(row)) => drop(self.rows.insert(stmt.results[0], row)),
                (Op::Index, Some(row)) => self.read(row, stmt.args[1]),
                (Op::Index, None) if self.is_input_row(stmt.results[0]) => {
                    self.rows.insert(stmt.results[0], (stmt.results[0], self.indices.len()));
                }
                _ => {}
            }
        }
    }

    /// Whether it is a vector within an array that the enclosing loop neither makes nor updates.
    fn is_input_row(&self, row: Value) -> bool {
        self.indices.last().is_some_and(|&index| {
            let is_input = |&root: &Value| {
                !self.aliases.is_made_within(root, index)
                    && (self.aliases.role(root) != Role::State || self.definitions.is_outside(root, index))
            };
            self.function.values.shape(row).len() == 1 && self.aliases.roots(row).iter().all(is_input)
        })
    }

    fn read(&mut self, (row, nesting): (Value, usize), at: Value) {
        let inner = &self.indices[nesting..];
        if inner.iter().any(|&index| self.definitions.variation(at, index) == Variation::Unit) {
            *self.sweeps.entry(row).or_default() += inner.len();
        }
    }
}

impl Lowering<'_> {
    pub(super) fn reread(&mut self, view: View, row: Value) -> View {
        let (scalar, length) = (self.rewriter.source.values.scalar(row), self.shape(row)[0]);
        let base = self.builder().emit(Op::Row(scalar), &[view.base, view.offset, length]);
        self.whole(base)
    }
}
