//! Conversions. Processors convert only between floats and signed integers, and do not saturate.

use fsmooth_ir::{BinaryOp, CompareOp, Scalar};

use super::{Legaliser, Target, lane_of};
use crate::lir::{Lane, Op, Sign, Value};

impl Legaliser<'_> {
    pub(super) fn convert(&mut self, from: Scalar, to: Scalar, x: Value) -> Value {
        let ty = self.ty(x).holding(lane_of(to));
        let fits_i32 = |scalar: Scalar| scalar.is_float() || scalar.limits().1 <= i32::MAX.into();
        match (from, to) {
            _ if from == to => x,
            (Scalar::Bool, _) if ty.is_vector() => {
                let [one, zero] = [1, 0].map(|number| self.bits(ty.holding(Lane::I32), number));
                let number = self.select(x, one, zero);
                self.convert(Scalar::U8, to, number)
            }
            (_, Scalar::Bool) => {
                let byte = self.convert(from, Scalar::U8, x);
                let number = if from.is_float() { byte } else { self.binary_with(BinaryOp::And, byte, 1) };
                self.compare_with(CompareOp::Ne, number, 0)
            }
            _ if from.is_float() && to.is_float() => self.emit(Op::FloatToFloat, &[x], ty),
            _ if !from.is_float() && !to.is_float() => self.convert_integer(from, to, x),
            _ if ty.is_vector() && !(fits_i32(from) && fits_i32(to)) => {
                self.lane_by_lane([x], |this, [x]| this.convert(from, to, x))
            }
            _ if from.is_float() => self.float_to_integer(to, x),
            _ => self.integer_to_float(from, ty.lane, x),
        }
    }

    fn convert_integer(&mut self, from: Scalar, to: Scalar, x: Value) -> Value {
        let sign = if from.is_signed() { Sign::Signed } else { Sign::Unsigned };
        let resized = self.resize(sign, x, lane_of(to));
        let always_fits = to.limits().0 <= from.limits().0 && from.limits().1 <= to.limits().1;
        if always_fits { resized } else { self.wrap(to, resized) }
    }

    fn integer_to_float(&mut self, from: Scalar, to: Lane, x: Value) -> Value {
        let ty = self.ty(x).holding(to);
        let x = if from == Scalar::U32 { self.resize(Sign::Unsigned, x, Lane::I64) } else { x };
        let direct = self.emit(Op::IntToFloat, &[x], ty);
        if from != Scalar::U64 {
            return direct;
        }
        // Halve a number that looks negative, keeping its lowest bit so that it rounds the same.
        let half = self.shift_right(Sign::Unsigned, x, 1);
        let lowest_bit = self.binary_with(BinaryOp::And, x, 1);
        let sticky_half = self.binary(BinaryOp::Or, half, lowest_bit);
        let converted = self.emit(Op::IntToFloat, &[sticky_half], ty);
        let doubled = self.binary(BinaryOp::Add, converted, converted);
        let is_large = self.compare_with(CompareOp::Lt, x, 0);
        self.select(is_large, doubled, direct)
    }

    fn float_to_integer(&mut self, to: Scalar, x: Value) -> Value {
        let lane = if to == Scalar::U32 { Lane::I64 } else { lane_of(to) };
        let saturated = self.saturate(x, lane);
        if matches!(to, Scalar::I32 | Scalar::I64) {
            return saturated;
        }
        let [least, greatest] =
            <[i128; 2]>::from(to.limits()).map(|limit| self.builder.bits(self.ty(saturated), limit as u64));
        let raised = self.extreme(BinaryOp::Max, Sign::Signed, saturated, least);
        if to != Scalar::U64 {
            let clamped = self.extreme(BinaryOp::Min, Sign::Signed, raised, greatest);
            return self.resize(Sign::Signed, clamped, lane_of(to));
        }
        let (top_bit, is_large) = self.reaches_top_bit(x, lane);
        let excess = self.binary(BinaryOp::Sub, x, top_bit);
        let excess = self.saturate(excess, lane);
        let large = self.binary_with(BinaryOp::Or, excess, lane.sign_bit());
        self.select(is_large, large, raised)
    }

    /// To a signed integer, with 0 for NaN.
    fn saturate(&mut self, x: Value, lane: Lane) -> Value {
        let to = self.ty(x).holding(lane);
        let converted = self.emit(Op::FloatToInt, &[x], to);
        match self.target {
            Target::Cranelift => converted,
            _ if to.is_vector() => self.saturate_without_branches(x, lane),
            _ => {
                let may_not_fit = self.compare_with(CompareOp::Eq, converted, lane.sign_bit());
                self.unless_rarely(may_not_fit, converted, |this| this.saturate_without_branches(x, lane))
            }
        }
    }

    fn saturate_without_branches(&mut self, x: Value, lane: Lane) -> Value {
        let (from, to) = (self.ty(x), self.ty(x).holding(lane));
        let (is_number, zero) = (self.compare(CompareOp::Eq, Sign::Signed, x, x), self.bits(from, 0));
        let number = self.select(is_number, x, zero);
        if (from.lane, lane) == (Lane::F64, Lane::I32) {
            let greatest = self.float(from, i32::MAX.into());
            let clamped = self.binary(BinaryOp::Least, number, greatest);
            return self.emit(Op::FloatToInt, &[clamped], to);
        }
        let (converted, greatest) = (self.emit(Op::FloatToInt, &[number], to), self.bits(to, !lane.sign_bit()));
        let (_, is_large) = self.reaches_top_bit(x, lane);
        self.select(is_large, greatest, converted)
    }

    /// The value of an integer's highest bit as a float, and whether `x` is at least that.
    fn reaches_top_bit(&mut self, x: Value, lane: Lane) -> (Value, Value) {
        let top_bit = self.builder.float(self.ty(x), lane.sign_bit() as f64);
        (top_bit, self.compare(CompareOp::Le, Sign::Signed, top_bit, x))
    }
}
