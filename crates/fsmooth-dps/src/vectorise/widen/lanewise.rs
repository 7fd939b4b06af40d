//! What has no vector form is done a lane at a time, through the stack: failing checks, and calls of the C library.

use fsmooth_ir::{Op, Scalar, Stmt, Type, Value, Values};

use super::{Parts, Widener};

impl Widener<'_, '_> {
    /// Tests all lanes at once. If one fails, the scalar check finds and reports it.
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
            this.each_lane(stmt, Some(failing.clone()), None);
            Vec::new()
        });
    }

    pub(super) fn lanewise(&mut self, stmt: &Stmt, mask: Option<Parts>) {
        let scalar = self.rewriter.source.values.scalar(stmt.results[0]);
        let results = self.lane_buffer(scalar);
        self.each_lane(stmt, mask, Some(results));
        let (starts, ty) = (self.part_starts(), Type::Vector(scalar, self.layout.lanes));
        let parts = starts
            .into_iter()
            .map(|start| self.builder().emit_typed(Op::Load(scalar.into()), &[results, start], ty.clone()));
        let parts = parts.collect();
        self.parts.insert(stmt.results[0], parts);
    }

    /// Runs a scalar statement for each lane of the mask, storing its result if there is somewhere to.
    fn each_lane(&mut self, stmt: &Stmt, mask: Option<Parts>, results: Option<Value>) {
        let mask = mask.map(|mask| self.spill(&mask));
        let spilt = stmt.args.iter().map(|&arg| {
            (!self.variance.is_uniform(arg)).then(|| {
                let parts = self.parts(arg);
                self.spill(&parts)
            })
        });
        let spilt: Vec<_> = spilt.collect();
        let count = self.rewriter.builder.intern(self.layout.block() as i32);
        let (open, lane) = self.builder().open_counted(count);
        let lane = self.builder().convert(Scalar::I64, lane);
        let args = stmt.args.iter().zip(spilt).map(|(&arg, buffer)| match buffer {
            Some(buffer) => self.rewriter.builder.load(self.rewriter.source.values.scalar(arg), buffer, lane),
            None => self.rewriter.get(arg),
        });
        let args: Values = args.collect();
        let builder = self.builder();
        let is_active =
            if let Some(mask) = mask { builder.load(Scalar::Bool, mask, lane) } else { builder.intern(true) };
        builder.when(is_active, |builder| {
            if stmt.results.is_empty() {
                return builder.perform(stmt.op.clone(), &args);
            }
            let result = builder.emit(stmt.op.clone(), &args);
            results.into_iter().for_each(|results| builder.store(results, lane, result));
        });
        builder.close_for(open, &[]);
    }

    fn spill(&mut self, parts: &Parts) -> Value {
        let scalar = self.builder().scalar(parts[0]);
        let buffer = self.lane_buffer(scalar);
        self.part_starts().into_iter().zip(parts).for_each(|(start, &part)| self.builder().store(buffer, start, part));
        buffer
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
