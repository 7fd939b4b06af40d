//! Reductions: each lane accumulates its own total, and the lanes are combined at the end.

use fsmooth_ir::{BinaryOp, Block, CompareOp, Constant, Op, Scalar, Stmt, Value, Values};

use super::super::variance::Total;
use super::{Parts, Widener};

impl Widener<'_, '_> {
    pub(super) fn start_totals(&mut self, each: &Stmt) -> Vec<Parts> {
        let starts = self.variance.totals.iter().zip(each.inits()).map(|(total, &init)| {
            let start = match *total {
                Total::Reduce(op) => {
                    self.rewriter.builder.intern(Constant::identity(op, self.rewriter.source.values.scalar(init)))
                }
                Total::First => self.rewriter.get(init),
            };
            self.splat(start)
        });
        starts.collect()
    }

    /// Goes from several vectors a block to one.
    pub(super) fn narrow_totals(&mut self, totals: &mut [Parts]) {
        for (total, parts) in self.variance.totals.iter().zip(totals) {
            let combined = if let Total::Reduce(op) = *total { self.across_parts(op, parts) } else { parts[0] };
            *parts = Parts::from_elem(combined, 1);
        }
        self.layout.copies = 1;
    }

    /// Gives the loop's state, and whether scalar code must start again. Of equal elements the first wins, so it must
    /// if the winner is a zero and `lanes`, which holds every lane's own winner, has both 0.0 and -0.0.
    pub(super) fn finish_totals(&mut self, each: &Stmt, totals: &[Parts], lanes: &[Parts]) -> (Values, Value) {
        let (mut results, mut is_in_doubt) = (Values::new(), self.builder().intern(false));
        for (slot, (total, parts)) in self.variance.totals.iter().zip(totals).enumerate() {
            let Total::Reduce(op) = *total else {
                results.push(self.builder().emit(Op::FirstLane, &parts[..1]));
                continue;
            };
            let (combined, init) = (self.across_lanes(op, parts), self.rewriter.get(each.inits()[slot]));
            if matches!(op, BinaryOp::Least | BinaryOp::Greatest) {
                let has_both = self.has_both_zeros(combined, &lanes[slot]);
                is_in_doubt = self.builder().binary(BinaryOp::Or, is_in_doubt, has_both);
            }
            let builder = self.builder();
            let is_identity = builder.constant(init) == Some(Constant::identity(op, builder.scalar(init)));
            results.push(if is_identity { combined } else { builder.binary(op, combined, init) });
        }
        (results, is_in_doubt)
    }

    /// Whether some lane equals the winner but has other bits.
    fn has_both_zeros(&mut self, winner: Value, lanes: &Parts) -> Value {
        let is_zero = self.builder().compare_with(CompareOp::Eq, winner, 0);
        self.builder().open();
        let winners = Parts::from_elem(self.splat(winner)[0], lanes.len());
        let bits = Op::Bitcast(if self.builder().scalar(winner) == Scalar::F32 { Scalar::I32 } else { Scalar::I64 });
        let [lane_bits, winner_bits] = [lanes, &winners].map(|parts| self.each_part(&bits, &[parts]));
        let is_equal = self.each_part(&Op::Compare(CompareOp::Eq), &[lanes, &winners]);
        let differs = self.each_part(&Op::Compare(CompareOp::Ne), &[&lane_bits, &winner_bits]);
        let is_rival = self.binary(BinaryOp::And, &is_equal, &differs);
        let (has_rival, no) = (self.across_lanes(BinaryOp::Or, &is_rival), self.builder().intern(false));
        let compared = self.builder().close(&[has_rival]);
        self.builder().branch(is_zero, compared, Block { yields: Values::from_elem(no, 1), ..Block::default() })[0]
    }

    /// The greatest value of an old integer in any active lane.
    pub(super) fn greatest(&mut self, old: Value) -> Value {
        if self.variance.is_uniform(old) {
            return self.rewriter.get(old);
        }
        let mut parts = self.parts(old);
        if let Some(mask) = self.mask.clone() {
            let least = self
                .rewriter
                .builder
                .intern(Constant::identity(BinaryOp::Max, self.rewriter.source.values.scalar(old)));
            let least = self.splat(least);
            parts = self.each_part(&Op::Select, &[&mask, &parts, &least]);
        }
        self.across_lanes(BinaryOp::Max, &parts)
    }

    pub(super) fn across_lanes(&mut self, op: BinaryOp, parts: &[Value]) -> Value {
        let (vector, lanes) = (self.across_parts(op, parts), self.layout.lanes);
        let builder = self.builder();
        match (builder.scalar(vector), op) {
            (Scalar::Bool, BinaryOp::Or) => builder.emit(Op::Any, &[vector]),
            (Scalar::Bool, _) => {
                let unset = builder.not(vector);
                let any_unset = builder.emit(Op::Any, &[unset]);
                builder.not(any_unset)
            }
            _ => {
                let folded = (0..lanes.ilog2()).rev().fold(vector, |vector, level| {
                    let swapped = builder.emit(Op::SwapLanes(1 << level), &[vector]);
                    builder.binary(op, swapped, vector)
                });
                builder.emit(Op::FirstLane, &[folded])
            }
        }
    }

    fn across_parts(&mut self, op: BinaryOp, parts: &[Value]) -> Value {
        let [_, _, ..] = parts else { return parts[0] };
        let (front, back) = parts.split_at(parts.len() / 2);
        let [front, back] = [front, back].map(|half| self.across_parts(op, half));
        self.builder().binary(op, back, front)
    }
}
