//! What has no vector form is done a lane at a time, through the stack: failing checks, and calls of the C library.

use std::sync::Arc;

use fsmooth_ir::abi::{OUT_OF_BOUNDS, Status};
use fsmooth_ir::{BinaryOp, Builder, CompareOp, Failure, Op, Scalar, Stmt, Value, Values};

use super::{Parts, Widener};

/// A value in a form from which scalar code can pick any lane.
enum Spilt {
    Uniform(Value),
    Lanes(Scalar, Value),
}

impl Spilt {
    fn at(&self, builder: &mut Builder, lane: Value) -> Value {
        match *self {
            Spilt::Uniform(value) => value,
            Spilt::Lanes(scalar, buffer) => builder.load(scalar, buffer, lane),
        }
    }
}

impl Widener<'_, '_> {
    /// Tests all lanes at once. If some fail, the first of them is reported.
    pub(super) fn check(&mut self, stmt: &Stmt) {
        let mut passes = self.parts(stmt.args[0]);
        if stmt.op == Op::Bound {
            self.parts.insert(stmt.results[0], passes.clone());
            if let Some(&progression) = self.progressions.get(&stmt.args[0]) {
                self.progressions.insert(stmt.results[0], progression);
            }
            let extents = self.parts(stmt.args[1]);
            passes =
                passes.iter().zip(extents).map(|(&index, extent)| self.builder().in_bounds(index, extent)).collect();
        }
        let fails = self.not(&passes);
        let failing = self.among_active(&fails);
        self.if_any(&failing, &[], &[], |this| {
            this.fail_in_first_lane(stmt, &failing);
            Vec::new()
        });
    }

    /// The failure is certain, so the code generator knows that this block is cold and that nothing outlives it.
    fn fail_in_first_lane(&mut self, stmt: &Stmt, failing: &Parts) {
        let (failure, operands) = match &stmt.op {
            Op::Check(failure) => (failure.clone(), &stmt.args[1..]),
            _ => (
                Arc::new(Failure { status: Status::OutOfBounds, message: OUT_OF_BOUNDS.into(), mandatory: false }),
                &stmt.args[..],
            ),
        };
        let lane = if operands.iter().all(|&operand| self.variance.is_uniform(operand)) {
            self.builder().intern(0i64)
        } else {
            self.first_lane_of(failing)
        };
        let operands: Values =
            self.spill_all(operands).into_iter().map(|operand| operand.at(self.builder(), lane)).collect();
        let never = self.builder().intern(false);
        self.builder().check(never, failure, &operands);
    }

    /// The `I64` number of the first lane in a mask that is not empty.
    fn first_lane_of(&mut self, mask: &Parts) -> Value {
        let flags = self.spill_mask(mask);
        let builder = self.builder();
        let (before, mut open) = (builder.intern(-1i64), builder.open_while());
        let previous = builder.carry(&mut open, before);
        let lane = builder.binary_with(BinaryOp::Add, previous.param, 1);
        builder.set_next(&mut open, previous, lane);
        let flag = flags.at(builder, lane);
        let is_clear = builder.compare_with(CompareOp::Eq, flag, 0);
        builder.close_while(open, is_clear)[0]
    }

    /// Runs a scalar operation for each lane of the mask.
    pub(super) fn lanewise(&mut self, stmt: &Stmt, mask: Option<Parts>) {
        let (scalar, count) = (self.rewriter.source.values.scalar(stmt.results[0]), self.layout.block() as i32);
        let (flags, args) = (mask.map(|mask| self.spill_mask(&mask)), self.spill_all(&stmt.args));
        let results = self.lane_buffer(scalar);
        let builder = self.builder();
        let (count, zero) = (builder.intern(count), builder.intern(0i64));
        let (open, lane) = builder.open_counted(count);
        let lane = builder.convert(Scalar::I64, lane);
        let flag = flags.unwrap_or_else(|| Spilt::Uniform(builder.intern(1))).at(builder, lane);
        let is_active = builder.compare_with(CompareOp::Ne, flag, 0);
        builder.when(is_active, |builder| {
            let args: Values = args.iter().map(|arg| arg.at(builder, lane)).collect();
            let result = builder.emit(stmt.op.clone(), &args);
            builder.store(results, lane, result);
        });
        builder.close_for(open, &[]);
        let places = self.in_buffer(results, zero);
        let parts = self.read(scalar, &places);
        self.parts.insert(stmt.results[0], parts);
    }

    fn spill_all(&mut self, olds: &[Value]) -> Vec<Spilt> {
        let spilt = olds.iter().map(|&old| {
            if self.variance.is_uniform(old) {
                return Spilt::Uniform(self.rewriter.get(old));
            }
            let parts = self.parts(old);
            self.spill(&parts)
        });
        spilt.collect()
    }

    /// As integers, since only AVX-512 can store a vector of bytes.
    fn spill_mask(&mut self, mask: &Parts) -> Spilt {
        let flags = self.each_part(&Op::Convert(Scalar::I32), &[mask]);
        self.spill(&flags)
    }

    fn spill(&mut self, parts: &Parts) -> Spilt {
        let (scalar, zero) = (self.builder().scalar(parts[0]), self.builder().intern(0i64));
        let buffer = self.lane_buffer(scalar);
        let places = self.in_buffer(buffer, zero);
        self.write(scalar, &places, parts);
        Spilt::Lanes(scalar, buffer)
    }

    fn lane_buffer(&mut self, scalar: Scalar) -> Value {
        self.rewriter.builder.emit(Op::StackSlot(scalar.bytes() * self.layout.block() as u32), &[])
    }

    /// The `I64` number of each part's first lane.
    pub(super) fn part_starts(&mut self) -> Values {
        (0..self.layout.block())
            .step_by(self.layout.lanes.into())
            .map(|start| self.rewriter.builder.intern(start))
            .collect()
    }
}
