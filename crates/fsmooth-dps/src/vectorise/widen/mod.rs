//! Emits a loop with its iterations in lanes.
//!
//! A value that differs between lanes becomes a few vectors, its *parts*. Lanes that are past the end of the loop, or
//! that did not take a branch, are masked: they compute rubbish, but touch no memory and fail no check. Uniform code
//! runs only while some lane is active.

mod control;
mod lanewise;
mod memory;
mod tiles;
mod totals;

use fsmooth_ir::{BinaryOp, Block, Builder, CompareOp, Op, Order, Scalar, Stmt, Type, UnaryOp, Value, Values};
use fsmooth_opt::analysis::Definitions;
use fsmooth_opt::{Rewrite, Rewriter};
use rustc_hash::FxHashMap;

use super::rows::Rows;
use super::variance::{Class, Variance, is_lanewise};
use super::{Candidate, Layout, Tail};

/// Gives whether scalar code must go on, and then the arguments for its loop: the range that is left, and the state.
pub fn widen<'f>(
    rewriter: &mut Rewriter<'f>,
    definitions: &Definitions<'f>,
    candidate: &Candidate,
    layout: Layout,
    lane_numbers: Value,
    each: &'f Stmt,
) -> Values {
    let mut widener = Widener {
        rewriter,
        definitions,
        variance: &candidate.variance,
        rows: &candidate.rows,
        layout,
        lane_numbers,
        parts: FxHashMap::default(),
        progressions: FxHashMap::default(),
        staged: FxHashMap::default(),
        mask: None,
        has_diverged: false,
        has_allocated: false,
        frame_bytes: 0,
    };
    widener.whole_loop(each)
}

/// The vector 0, 1, 2, …
pub fn lane_numbers(builder: &mut Builder, lanes: u8) -> Value {
    let numbers = builder.emit(Op::Data((0..i32::from(lanes)).flat_map(i32::to_le_bytes).collect()), &[]);
    let zero = builder.intern(0i64);
    builder.emit_typed(Op::Load(Scalar::I32.into()), &[numbers, zero], Type::Vector(Scalar::I32, lanes))
}

type Parts = Values;

/// How a loop over blocks keeps within the range. The positions are `I64`.
#[derive(Clone, Copy)]
enum Edge {
    /// Every block is within it.
    Whole,
    MaskedAfter(Value),
    /// No block starts after this position.
    PulledBackTo(Value),
}

struct Widener<'a, 'f> {
    /// Renames the uniform values.
    rewriter: &'a mut Rewriter<'f>,
    definitions: &'a Definitions<'f>,
    variance: &'a Variance,
    rows: &'a Rows,
    layout: Layout,
    lane_numbers: Value,
    parts: FxHashMap<Value, Parts>,
    /// For a linear value, that of the first lane and the step. Its parts are usually dead.
    progressions: FxHashMap<Value, [Value; 2]>,
    staged: FxHashMap<*const Stmt, tiles::Staged>,
    /// The active lanes, unless all are.
    mask: Option<Parts>,
    /// Whether some lanes that are masked now will go on later.
    has_diverged: bool,
    /// Whether the current iteration has drawn on the region where the scalar code did not.
    has_allocated: bool,
    frame_bytes: u32,
}

impl<'f> Widener<'_, 'f> {
    fn whole_loop(&mut self, each: &'f Stmt) -> Values {
        let fresh = self.rewriter.get_all(&each.args);
        // In 64 bits, since the position after the last iteration need not fit in 32.
        let [start, end] = [fresh[0], fresh[1]].map(|index| self.builder().convert(Scalar::I64, index));
        let (mut next, mut totals) = (start, self.start_totals(each));
        let mut lanes = vec![Parts::new(); totals.len()];
        let tail = self.layout.tail;
        if tail == Tail::Scalar || tail == Tail::Vectors && self.layout.copies > 1 {
            next = self.whole_blocks(each, next, end, &mut totals);
        }
        let may_overlap = tail == Tail::Vectors && each.order() == Some(Order::Repeatable);
        if tail == Tail::Vectors {
            lanes.clone_from(&totals);
            self.narrow_totals(&mut totals);
            next = if may_overlap { next } else { self.whole_blocks(each, next, end, &mut totals) };
        }
        let mut has_rest = self.builder().compare(CompareOp::Le, next, end);
        if tail != Tail::Scalar {
            totals = self.if_else(has_rest, each.state(), &totals, |this| match tail {
                _ if may_overlap => this.overlapping_blocks(each, [start, next, end]),
                Tail::Masked => this.blocks(each, [next, end], Edge::MaskedAfter(end), &totals).0,
                _ => this.blocks(each, [next, next], Edge::MaskedAfter(end), &totals).0,
            });
            has_rest = self.builder().intern(false);
        }
        lanes.iter_mut().zip(&totals).for_each(|(lanes, total)| lanes.extend_from_slice(total));
        let (state, must_restart) = self.finish_totals(each, &totals, &lanes);
        let resumed = [self.builder().convert(Scalar::I32, next), fresh[1]].into_iter().chain(state);
        let builder = self.builder();
        let mut rest: Values = fresh
            .into_iter()
            .zip(resumed)
            .map(|(fresh, resumed)| builder.select(must_restart, fresh, resumed))
            .collect();
        rest.insert(0, builder.binary(BinaryOp::Or, has_rest, must_restart));
        rest
    }

    /// Runs the blocks that the iterations from `next` to `end` can fill, and gives the position after them.
    fn whole_blocks(&mut self, each: &'f Stmt, next: Value, end: Value, totals: &mut [Parts]) -> Value {
        let size = self.layout.block();
        let builder = self.builder();
        let last = builder.binary_with(BinaryOp::Sub, end, size - 1);
        let fills_one = builder.compare(CompareOp::Le, next, last);
        if builder.integer(fills_one) == Some(0) {
            return next;
        }
        let skipped = totals.iter().flatten().copied().chain([next]).collect();
        builder.open();
        let (state, after) = self.blocks(each, [next, last], Edge::Whole, totals);
        let ran = self.builder().close(&state.iter().flatten().copied().chain([after]).collect::<Values>());
        let mut results =
            self.builder().branch(fills_one, ran, Block { yields: skipped, ..Block::default() }).into_iter();
        totals.iter_mut().flatten().zip(results.by_ref()).for_each(|(part, result)| *part = result);
        results.next().expect("the position comes last")
    }

    /// Runs the iterations from `next` to `end`, and again some from `start` on so that the last vector is full. That
    /// is faster than a mask, which only a loop shorter than one vector still needs.
    fn overlapping_blocks(&mut self, each: &'f Stmt, [start, next, end]: [Value; 3]) -> Vec<Parts> {
        let flush = self.rewriter.builder.binary_with(BinaryOp::Sub, end, self.layout.block() - 1);
        let is_long = self.builder().compare(CompareOp::Le, start, flush);
        let is_short = self.builder().not(is_long);
        self.if_else(is_long, &[], &[], |this| this.blocks(each, [next, end], Edge::PulledBackTo(flush), &[]).0);
        self.if_else(is_short, &[], &[], |this| this.blocks(each, [start, start], Edge::MaskedAfter(end), &[]).0)
    }

    /// A loop over the blocks that start in a range of positions.
    /// Gives the totals, and the position after the last block.
    fn blocks(&mut self, each: &'f Stmt, range: [Value; 2], edge: Edge, totals: &[Parts]) -> (Vec<Parts>, Value) {
        let (body, [first, last]) =
            (&each.blocks[0], range.map(|position| self.builder().convert(Scalar::I32, position)));
        let (mut open, index) = self.builder().open_for(first, last);
        open.order = Order::Blocks(self.layout.block() as u8);
        let (builder, index) = (self.builder(), if first == last { first } else { index });
        let (here, one) = (builder.convert(Scalar::I64, index), builder.intern(1));
        let start = if let Edge::PulledBackTo(latest) = edge {
            let latest = builder.convert(Scalar::I32, latest);
            builder.binary(BinaryOp::Min, index, latest)
        } else {
            index
        };
        let end = if let Edge::MaskedAfter(end) = edge { Some(end) } else { None };

        let (offsets, starts) = (self.lane_offsets(), self.splat(start));
        let indices = self.binary(BinaryOp::Add, &starts, &offsets);
        self.parts.insert(body.params[0], indices);
        self.progressions.insert(body.params[0], [start, one]);
        self.mask = end.map(|end| {
            let end = self.builder().convert(Scalar::I32, end);
            // Unsigned, since a loop may have more iterations than an `int` can count.
            let left = self.builder().binary(BinaryOp::Sub, end, start);
            let limits = self.splat(left);
            let [offsets, limits] = [offsets, limits].map(|parts| self.each_part(&Op::Convert(Scalar::U32), &[&parts]));
            self.each_part(&Op::Compare(CompareOp::Le), &[&offsets, &limits])
        });
        let state = self.carry(&mut open, each.state(), totals);
        self.iteration(body);
        self.advance(&mut open, &state, &body.yields, end.is_some());
        let (size, builder) = (self.layout.block(), &mut self.rewriter.builder);
        let position = builder.carry(&mut open, range[0]);
        let after = builder.binary_with(BinaryOp::Add, here, size);
        builder.set_next(&mut open, position, after);
        let finals = builder.close_for(open, &[]).state;
        (control::finals(&state, &finals), finals[position.slot])
    }

    /// The body of a loop, which releases whatever widening has made it allocate.
    fn iteration(&mut self, body: &'f Block) {
        let outer = std::mem::take(&mut self.has_allocated);
        let mark = self.builder().emit_many(Op::Mark, &[], [Scalar::Ptr.into(), Scalar::Ptr.into()]);
        self.block(body);
        if std::mem::replace(&mut self.has_allocated, outer) {
            self.builder().perform(Op::Release, &mark);
        }
    }

    fn block(&mut self, block: &'f Block) {
        let origin = self.builder().origin;
        for stmt in &block.stmts {
            self.builder().origin = stmt.origin;
            self.stmt(stmt);
        }
        self.builder().origin = origin;
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        let variance = self.variance;
        match stmt.op {
            Op::If => self.branch(stmt),
            Op::For(_) | Op::While => self.repeat(stmt),
            Op::Alloc(_) | Op::StackSlot(_) => self.temporary(stmt),
            _ if stmt.args.iter().all(|&arg| variance.is_uniform(arg) && !variance.is_private(arg)) => {
                self.rewriter.copy(stmt)
            }
            Op::Load(access) | Op::Store(access) => self.access(stmt, access.scalar),
            Op::Row(scalar) | Op::Offset(scalar) => self.row(stmt, scalar),
            Op::Bound | Op::Check(_) => self.check(stmt),
            _ if is_lanewise(&self.rewriter.source.values, stmt) => self.lanewise(stmt, self.mask.clone()),
            _ => self.arithmetic(stmt),
        }
    }

    fn arithmetic(&mut self, stmt: &Stmt) {
        let result = stmt.results[0];
        let args: Vec<_> = stmt.args.iter().map(|&arg| self.parts(arg)).collect();
        let parts = match stmt.op {
            Op::Binary(op @ (BinaryOp::Div | BinaryOp::Rem))
                if self.rewriter.source.values.scalar(result).is_integer() =>
            {
                args[0].iter().zip(&args[1]).map(|(&x, &y)| divide(self.builder(), op, x, y)).collect()
            }
            _ => self.each_part(&stmt.op, &args.iter().collect::<Vec<_>>()),
        };
        self.parts.insert(result, parts);
        if let Class::Linear(_) = self.variance.class(result) {
            let (firsts, mut steps): (Values, Values) =
                stmt.args.iter().map(|&arg| self.progression(arg).into()).unzip();
            // A uniform factor scales the step.
            for (position, &arg) in stmt.args.iter().enumerate() {
                if stmt.op == Op::Binary(BinaryOp::Mul) && self.variance.is_uniform(arg) {
                    steps[position] = firsts[position];
                }
            }
            let progression = [firsts, steps].map(|args| self.builder().emit(stmt.op.clone(), &args));
            self.progressions.insert(result, progression);
        }
    }

    /// The first lane and the step of a value that is linear or uniform.
    fn progression(&mut self, old: Value) -> [Value; 2] {
        if !self.variance.is_uniform(old) {
            return self.progressions[&old];
        }
        let value = self.rewriter.get(old);
        let builder = self.builder();
        [value, builder.number(builder.scalar(value), 0)]
    }

    /// An old value in lanes, even if it is uniform.
    fn parts(&mut self, old: Value) -> Parts {
        if self.variance.is_uniform(old) {
            let value = self.rewriter.get(old);
            return self.splat(value);
        }
        self.parts[&old].clone()
    }

    fn splat(&mut self, value: Value) -> Parts {
        Parts::from_elem(self.rewriter.builder.emit(Op::Splat(self.layout.lanes), &[value]), self.layout.copies)
    }

    /// Each lane's place in its block.
    fn lane_offsets(&mut self) -> Parts {
        let starts = (0..self.layout.block()).step_by(self.layout.lanes.into());
        starts.map(|start| self.rewriter.builder.binary_with(BinaryOp::Add, self.lane_numbers, start)).collect()
    }

    fn each_part(&mut self, op: &Op, args: &[&Parts]) -> Parts {
        (0..args[0].len())
            .map(|part| self.builder().emit(op.clone(), &args.iter().map(|arg| arg[part]).collect::<Values>()))
            .collect()
    }

    fn binary(&mut self, op: BinaryOp, x: &Parts, y: &Parts) -> Parts {
        self.each_part(&Op::Binary(op), &[x, y])
    }

    fn not(&mut self, x: &Parts) -> Parts {
        self.each_part(&Op::Unary(UnaryOp::Not), &[x])
    }

    /// The active lanes in which a condition holds.
    fn among_active(&mut self, condition: &Parts) -> Parts {
        self.mask.clone().map_or_else(|| condition.clone(), |mask| self.binary(BinaryOp::And, &mask, condition))
    }

    fn builder(&mut self) -> &mut Builder {
        &mut self.rewriter.builder
    }
}

/// Doubles have enough digits to divide integers of 32 bits exactly, and masked lanes cannot trap.
fn divide(builder: &mut Builder, op: BinaryOp, x: Value, y: Value) -> Value {
    let scalar = builder.scalar(x);
    let [dividend, divisor] = [x, y].map(|operand| {
        let operand = builder.convert(Scalar::I32, operand);
        builder.convert(Scalar::F64, operand)
    });
    let exact = builder.binary(BinaryOp::Div, dividend, divisor);
    let quotient = builder.convert(Scalar::I32, exact);
    let quotient = builder.convert(scalar, quotient);
    if op == BinaryOp::Div {
        return quotient;
    }
    let multiple = builder.binary(BinaryOp::Mul, quotient, y);
    builder.binary(BinaryOp::Sub, x, multiple)
}
