//! Loops: where their state lives from one iteration to the next, and where their rows go.

use fsmooth_ir::{Carried, CompareOp, Constant, Gather, Op, OpenLoop, Order, Scalar, Stmt, Value, Values};
use fsmooth_opt::Rewrite;

use super::{Array, Destination, Lowering, Provider, View};
use crate::ownership::Role;

/// How a piece of state gets to the next iteration.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keeping {
    /// It is updated where it began.
    InPlace,
    /// It is a scalar, or an array that was made before the loop.
    Passed,
    /// It is made anew each time, in one shape, so two buffers take turns.
    Alternating,
    /// It may be made in the loop, in any shape.
    Sliding,
}

/// The memory for the rows that a loop stacks.
enum Rows {
    Placed(Destination),
    /// The first row will tell their shape. The address and the row's extents are carried.
    Unplaced(Vec<Carried>),
}

/// A loop that is being lowered.
struct Frame<'f> {
    stmt: &'f Stmt,
    open: OpenLoop,
    /// For each piece of state, what the new loop carries for it.
    state: Vec<(Keeping, Vec<Carried>)>,
    rows: Vec<Option<Rows>>,
}

impl<'f> Lowering<'f> {
    pub(super) fn repeat(&mut self, stmt: &'f Stmt) {
        let keeping: Vec<_> = (0..stmt.state().len()).map(|slot| self.keeping(stmt, slot)).collect();
        let inits: Vec<_> =
            keeping.iter().enumerate().map(|(slot, &keeping)| self.initial(stmt, slot, keeping)).collect();
        let placed: Vec<_> = stmt.gathers().map(|(_, _, result)| self.place_rows(stmt, result)).collect();
        let has_unplaced =
            stmt.gathers().zip(&placed).any(|((gather, ..), placed)| gather == Gather::Stack && placed.is_none());
        let start = (has_unplaced || keeping.contains(&Keeping::Sliding)).then(|| self.mark());

        let range = self.get_all(&stmt.args[..stmt.args.len() - inits.len()]);
        let (mut open, _) = self.open_loop(stmt, &range);
        open.order = if start.is_none() { self.order(stmt) } else { Order::Sequential };
        let mut frame = Frame { stmt, open, state: Vec::new(), rows: Vec::new() };
        self.carry_state(&mut frame, &keeping, &inits);
        for ((gather, row, _), placed) in stmt.gathers().zip(placed) {
            let rows = (gather == Gather::Stack)
                .then(|| placed.map_or_else(|| self.carry_rows(&mut frame.open, row), Rows::Placed));
            frame.rows.push(rows);
        }

        let iteration = self.mark();
        let destinations = self.loop_destinations(&frame);
        self.parallel_depth += usize::from(frame.open.order.is_independent());
        self.block(&stmt.blocks[0], &destinations);
        self.parallel_depth -= usize::from(frame.open.order.is_independent());
        let totals = self.accumulate(&mut frame, &range);
        self.advance_state(&mut frame);
        match start {
            Some(start) => self.slide_state(&mut frame, &start),
            None => self.release(&iteration),
        }
        self.finish_loop(frame, &totals);
    }

    fn keeping(&self, stmt: &Stmt, slot: usize) -> Keeping {
        let (aliases, state, nexts) = (self.aliases, stmt.state(), &stmt.blocks[0].yields);
        let (param, next) = (state[slot], nexts[slot]);
        let is_made_within = |&root: &Value| aliases.is_made_within(root, param);
        if aliases.is_stationary(param) {
            return Keeping::InPlace;
        }
        if !aliases.roots(stmt.results[slot]).iter().any(is_made_within) {
            return Keeping::Passed;
        }
        let keeps_shape = !self.rewriter.source.values.shape(param).iter().any(|extent| state.contains(extent));
        let is_always_new =
            aliases.roots(next).iter().all(|root| is_made_within(root) || aliases.role(*root) == Role::Mark);
        let mut others = nexts[..state.len()].iter().enumerate().filter(|&(other, _)| other != slot);
        let is_alone = !others.any(|(_, &other)| aliases.may_overlap(other, next) || aliases.may_overlap(other, param));
        if keeps_shape && is_always_new && is_alone { Keeping::Alternating } else { Keeping::Sliding }
    }

    /// What the new loop starts with for a piece of state. Alternating buffers are the current view, and the bases of
    /// the next buffer and of the one after.
    fn initial(&mut self, stmt: &Stmt, slot: usize, keeping: Keeping) -> Values {
        let (init, result) = (stmt.inits()[slot], stmt.results[slot]);
        match keeping {
            Keeping::InPlace => Values::new(),
            Keeping::Passed => self.parts(init),
            Keeping::Sliding => {
                self.escaping.extend(
                    self.aliases
                        .roots(result)
                        .iter()
                        .filter(|&&root| self.aliases.is_made_within(root, stmt.state()[slot])),
                );
                self.parts(init)
            }
            Keeping::Alternating => {
                let shape = self.shape(stmt.state()[slot]);
                let [first, second] = [(); 2].map(|()| self.temporary(result, &shape));
                let mut current = self.views[init];
                // Under vectorisation, the state must be in each lane's own memory from the start.
                if self.parallel_depth > 0 {
                    let source = self.array(init);
                    self.copy_elements(&source, second);
                    current = second;
                }
                [current.base, current.offset, first.base, second.base][..].into()
            }
        }
    }

    fn carry_state(&mut self, frame: &mut Frame, keeping: &[Keeping], inits: &[Values]) {
        for (slot, (&keeping, inits)) in keeping.iter().zip(inits).enumerate() {
            let carried: Vec<_> = inits.iter().map(|&init| self.builder().carry(&mut frame.open, init)).collect();
            self.bind_state(frame.stmt, slot, frame.stmt.state()[slot], carried.iter().map(|carried| carried.param));
            frame.state.push((keeping, carried));
        }
    }

    fn bind_state(&mut self, stmt: &Stmt, slot: usize, old: Value, mut parts: impl ExactSizeIterator<Item = Value>) {
        if parts.len() == 0 {
            self.views[old] = self.views[stmt.inits()[slot]];
        } else {
            self.bind_parts(old, &mut parts);
        }
    }

    /// The whole array that a loop stacks, unless it is no array or the shape of its rows is not known yet.
    fn place_rows(&mut self, stmt: &Stmt, result: Value) -> Option<Destination> {
        let old_shape = self.rewriter.source.values.shape(result);
        let count = self.get(*old_shape.first()?);
        if old_shape.iter().any(|extent| stmt.results.contains(extent)) {
            let destination = self.destinations.remove(&result)?;
            self.check_shape(&[count], &destination);
            return Some(destination);
        }
        Some(Destination { view: self.place(result), shape: self.shape(result), provider: Provider::Array })
    }

    fn carry_rows(&mut self, open: &mut OpenLoop, row: Value) -> Rows {
        let rank = self.rewriter.source.values.shape(row).len();
        let builder = self.builder();
        let zeros = [Scalar::Ptr].into_iter().chain(vec![Scalar::I32; rank]).map(|scalar| {
            let zero = builder.intern(Constant::zero(scalar));
            builder.carry(open, zero)
        });
        Rows::Unplaced(zeros.collect())
    }

    fn loop_destinations(&mut self, frame: &Frame) -> Vec<Option<Destination>> {
        let (stmt, mut destinations) = (frame.stmt, Vec::new());
        for (&param, (keeping, carried)) in stmt.state().iter().zip(&frame.state) {
            destinations.push((*keeping == Keeping::Alternating).then(|| Destination {
                view: self.whole(carried[2].param),
                shape: self.shape(param),
                provider: Provider::Array,
            }));
        }
        let nexts = &stmt.blocks[0].yields[..frame.state.len()];
        for ((_, row, _), rows) in stmt.gathers().zip(&frame.rows) {
            destinations.push(if let Some(Rows::Placed(whole)) = rows {
                let is_also_state = nexts.iter().any(|&next| self.aliases.may_overlap(next, row));
                Some(self.row_destination(
                    stmt,
                    whole.view,
                    &whole.shape[1..],
                    if is_also_state { Provider::CopyOnly } else { whole.provider },
                ))
            } else {
                None
            });
        }
        destinations
    }

    fn row_destination(&mut self, stmt: &Stmt, whole: View, shape: &[Value], provider: Provider) -> Destination {
        let index = self.get(stmt.blocks[0].params[0]);
        Destination { view: self.row(whole, index, shape), shape: shape.into(), provider }
    }

    /// Turns each gather of a scalar into state.
    fn accumulate(&mut self, frame: &mut Frame, range: &[Value]) -> Vec<(Value, Carried)> {
        let stmt = frame.stmt;
        let scalars = stmt.gathers().filter(|(gather, ..)| *gather != Gather::Stack).map(|(gather, value, result)| {
            let (value, index) = (self.get(value), self.get(stmt.blocks[0].params[0]));
            let builder = self.builder();
            let scalar = builder.scalar(value);
            let init = builder.intern(if let Gather::Reduce(op) = gather {
                Constant::identity(op, scalar)
            } else {
                Constant::zero(scalar)
            });
            let total = builder.carry(&mut frame.open, init);
            let next = if let Gather::Reduce(op) = gather {
                builder.accumulate(op, value, total.param)
            } else {
                let is_first = builder.compare(CompareOp::Eq, index, range[0]);
                builder.select(is_first, value, total.param)
            };
            builder.set_next(&mut frame.open, total, next);
            (result, total)
        });
        scalars.collect()
    }

    fn advance_state(&mut self, frame: &mut Frame) {
        for (&next, (keeping, carried)) in frame.stmt.blocks[0].yields.iter().zip(&frame.state) {
            let nexts = match keeping {
                Keeping::InPlace | Keeping::Sliding => continue,
                Keeping::Passed => self.parts(next),
                Keeping::Alternating => {
                    let written = self.whole(carried[2].param);
                    [written.base, written.offset, carried[3].param, written.base][..].into()
                }
            };
            self.builder().set_state(&mut frame.open, carried, &nexts);
        }
    }

    /// Ends an iteration that leaves arrays in the region.
    fn slide_state(&mut self, frame: &mut Frame, start: &super::memory::Mark) {
        let stmt = frame.stmt;
        let sliding =
            || frame.state.iter().zip(&stmt.blocks[0].yields).filter(|((keeping, _), _)| *keeping == Keeping::Sliding);
        let unplaced = || {
            let gathers = stmt.gathers().zip(&frame.rows);
            gathers.filter_map(|((_, row, result), rows)| {
                if let Some(Rows::Unplaced(carried)) = rows { Some((row, result, carried)) } else { None }
            })
        };
        let mut arrays: Vec<_> = sliding().map(|(_, &next)| self.array(next)).collect();
        arrays.extend(unplaced().map(|(row, result, carried)| self.stack_row(stmt, row, result, carried)));
        let since = self.builder().carry(&mut frame.open, start.top);
        let top = self.slide(start, since.param, &mut arrays);
        self.builder().set_next(&mut frame.open, since, top);
        let mut arrays = arrays.into_iter();
        for (((_, carried), _), array) in sliding().zip(arrays.by_ref()) {
            self.builder().set_state(&mut frame.open, carried, &[array.view.base, array.view.offset]);
        }
        for ((.., carried), mut array) in unplaced().zip(arrays) {
            array.shape[0] = array.view.base;
            self.builder().set_state(&mut frame.open, carried, &array.shape);
        }
    }

    /// Stores a row in an array that is allocated when its first row is known.
    fn stack_row(&mut self, stmt: &Stmt, row: Value, result: Value, carried: &[Carried]) -> Array {
        let (index, count) =
            (self.get(stmt.blocks[0].params[0]), self.get(self.rewriter.source.values.shape(result)[0]));
        let Array { scalar, mut shape, .. } = self.array(row);
        shape.insert(0, count);
        let is_first = self.builder().compare_with(CompareOp::Eq, index, 0);
        self.builder().open();
        shape[0] = self.allocate(scalar, &shape);
        let first = self.builder().close(&shape);
        let later = self.builder().block(|_| carried.iter().map(|carried| carried.param).collect());
        let mut shape = self.builder().branch(is_first, first, later);
        let view = self.whole(std::mem::replace(&mut shape[0], count));
        let destination = self.row_destination(stmt, view, &shape[1..], Provider::Array);
        self.deliver(row, &destination);
        Array { scalar, view, shape }
    }

    fn finish_loop(&mut self, frame: Frame, totals: &[(Value, Carried)]) {
        let stmt = frame.stmt;
        let finals = if stmt.op == Op::While {
            let again = self.get(stmt.blocks[0].yields[frame.state.len()]);
            self.builder().close_while(frame.open, again)
        } else {
            self.builder().close_for(frame.open, &[]).state
        };
        for (slot, (_, carried)) in frame.state.iter().enumerate() {
            self.bind_state(stmt, slot, stmt.results[slot], carried.iter().map(|carried| finals[carried.slot]));
        }
        totals.iter().for_each(|&(result, total)| self.rewriter.bind(result, finals[total.slot]));
        for ((.., result), rows) in stmt.gathers().zip(frame.rows) {
            self.views[result] = match rows {
                Some(Rows::Placed(whole)) => whole.view,
                Some(Rows::Unplaced(carried)) => self.whole(finals[carried[0].slot]),
                None => continue,
            };
        }
    }
}
