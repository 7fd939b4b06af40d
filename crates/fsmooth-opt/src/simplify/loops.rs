//! Loops: state that never changes is dropped, and short loops of constant length are unrolled.

use fsmooth_ir::{Block, Carried, CompareOp, Constant, Effect, Gather, Op, Stmt, Value, Values};
use rustc_hash::FxHashSet;

use super::small_arrays::SmallShape;
use super::{Phase, Simplifier};
use crate::Rewrite;

/// Pairs of the most iterations and the most statements that unrolling may give. Longer loops vectorise.
const UNROLL_LIMITS: [(i64, usize); 2] = [(8, 640), (16, 96)];

impl<'f> Simplifier<'f> {
    pub(super) fn repeat(&mut self, stmt: &'f Stmt, args: &[Value]) {
        let results = match self.indices_to_unroll(stmt, args) {
            Some(indices) => self.unroll(stmt, &indices, &args[2..]),
            None if self.needs_first_only(stmt) => self.first_iteration(stmt, args[0], args[1]),
            None => self.keep_loop(stmt, args),
        };
        self.rewriter.bind_all(&stmt.results, &results);
    }

    fn indices_to_unroll(&mut self, stmt: &'f Stmt, args: &[Value]) -> Option<Values> {
        let (Op::For(_), &[first, last, ..]) = (&stmt.op, args) else { return None };
        let (builder, body) = (&mut self.rewriter.builder, &stmt.blocks[0]);
        let makes_arrays = stmt.gathers().any(|(gather, ..)| gather == Gather::Stack);
        if !makes_arrays && self.facts.decide(builder, CompareOp::Lt, last, first) == Some(true) {
            return Some(Values::new());
        }
        let (first, last) = (builder.integer(first)?, builder.integer(last)?);
        let trips = last - first + 1;
        let is_straight = || !body.any(&mut |inner| inner.is_loop() || matches!(inner.op, Op::Call(_)));
        let is_short =
            || UNROLL_LIMITS.iter().any(|&(most, size)| trips <= most && trips as usize * body.size() <= size);
        let unrolls = trips == 1 || trips > 1 && self.phase == Phase::Early && is_short() && is_straight();
        unrolls.then(|| (first..=last).map(|index| builder.intern(index as i32)).collect())
    }

    fn unroll(&mut self, stmt: &'f Stmt, indices: &[Value], inits: &[Value]) -> Values {
        self.restructured = true;
        let mut state = Values::from(inits);
        let mut columns = vec![Values::new(); stmt.gathers().count()];
        for &index in indices {
            state.insert(0, index);
            state = self.splice(&stmt.blocks[0], &state);
            columns.iter_mut().zip(state.drain(inits.len()..)).for_each(|(column, value)| column.push(value));
        }
        let builder = &mut self.rewriter.builder;
        for ((gather, _, result), column) in stmt.gathers().zip(columns) {
            let scalar = self.rewriter.source.values.scalar(result);
            state.push(match gather {
                Gather::Stack => builder.array(&column),
                Gather::First => column.first().copied().unwrap_or_else(|| builder.number(scalar, 0)),
                Gather::Reduce(op) => {
                    let identity = builder.intern(Constant::identity(op, scalar));
                    column.iter().fold(identity, |total, &term| builder.accumulate(op, term, total))
                }
            });
        }
        state
    }

    /// Whether all that is left of a loop is the shape of its first row, as in a size function.
    fn needs_first_only(&self, stmt: &Stmt) -> bool {
        let values = &self.rewriter.source.values;
        matches!(stmt.op, Op::For(_))
            && stmt.inits().is_empty()
            && stmt.gathers().all(|(gather, ..)| gather == Gather::First)
            && self.effects.of(values, stmt) <= Effect::Guarded
    }

    fn first_iteration(&mut self, stmt: &'f Stmt, first: Value, last: Value) -> Values {
        let runs = self.builder().compare(CompareOp::Le, first, last);
        self.builder().open();
        let yields = self.splice(&stmt.blocks[0], &[first]);
        let builder = self.builder();
        let taken = builder.close(&yields);
        let skipped =
            builder.block(|builder| yields.iter().map(|&value| builder.number(builder.scalar(value), 0)).collect());
        builder.branch(runs, taken, skipped)
    }

    /// Emits, ahead of a loop, the rows that it takes from outer arrays and that are in bounds even here. The loop then
    /// shares these, so a row is taken once, and fusion sees that.
    fn take_rows_early(&mut self, body: &'f Block) {
        let (values, mut inner) = (&self.rewriter.source.values, FxHashSet::from_iter(body.params.iter().copied()));
        body.walk(&mut |stmt| {
            if stmt.op == Op::Index && stmt.is_view(values) && !stmt.args.iter().any(|arg| inner.contains(arg)) {
                let (array, index) = (self.get(stmt.args[0]), self.get(stmt.args[1]));
                let builder = &mut self.rewriter.builder;
                if self.facts.is_in_bounds(builder, index, builder.shape(array)[0]) {
                    return self.stmt(stmt);
                }
            }
            inner.extend(stmt.defines());
        });
    }

    fn keep_loop(&mut self, stmt: &'f Stmt, args: &[Value]) -> Values {
        let inits = &args[args.len() - stmt.inits().len()..];
        let scattered = stmt.state().iter().zip(inits).map(|(&param, &init)| {
            self.shape_to_carry(stmt, param, init).map(|shape| (self.elements(init, &shape), shape))
        });
        let scattered: Vec<_> = scattered.collect();
        self.take_rows_early(&stmt.blocks[0]);
        let (mut open, entry) = self.open_loop(stmt, args);
        let mut pieces = Vec::new();
        for ((&param, &init), scattered) in stmt.state().iter().zip(inits).zip(scattered) {
            pieces.push(if self.unchanging.holds_for(param) {
                self.rewriter.bind(param, init);
                Piece::Fixed(init)
            } else if let Some((elements, shape)) = scattered {
                self.restructured = true;
                Piece::Elements(self.carry_elements(&mut open, param, &elements, &shape), shape)
            } else {
                Piece::Whole(self.carry(&mut open, param, init))
            });
        }
        let params: Values = pieces.iter().filter_map(Piece::whole).map(|carried| carried.param).collect();
        self.builder().mark_extents_among(&params);
        let yields = self.splice_within(entry, &stmt.blocks[0]);
        // Backwards, so that an extent's own yield has the last word over its array's type.
        for (piece, &next) in pieces.iter().zip(&yields).rev() {
            match piece {
                Piece::Fixed(_) => {}
                Piece::Whole(carried) => self.builder().set_next(&mut open, *carried, next),
                Piece::Elements(elements, shape) => {
                    for (&carried, element) in elements.iter().zip(self.elements(next, shape)) {
                        self.builder().set_next(&mut open, carried, element);
                    }
                }
            }
        }
        let (state, gathered) = self.close_loop(stmt, open, &yields[pieces.len()..]);
        self.builder().mark_extents_among(&state);
        let finals = pieces.iter().map(|piece| match piece {
            Piece::Fixed(init) => *init,
            Piece::Whole(carried) => state[carried.slot],
            Piece::Elements(elements, shape) => {
                self.assemble(&mut elements.iter().map(|carried| state[carried.slot]), shape)
            }
        });
        finals.chain(gathered).collect()
    }
}

/// What has become of a piece of loop state.
enum Piece {
    Fixed(Value),
    Whole(Carried),
    Elements(Vec<Carried>, SmallShape),
}

impl Piece {
    fn whole(&self) -> Option<Carried> {
        if let Piece::Whole(carried) = self { Some(*carried) } else { None }
    }
}
