//! Integer arithmetic.

use fsmooth_ir::{BinaryOp, CompareOp, Scalar, UnaryOp};

use super::{Legaliser, Target, sign_of};
use crate::lir::{Lane, Op, Sign, Value};

impl Legaliser<'_> {
    pub(super) fn integer_unary(&mut self, op: UnaryOp, scalar: Scalar, x: Value) -> Value {
        match op {
            UnaryOp::Not if scalar == Scalar::Bool => self.not(x),
            UnaryOp::Not if scalar.is_signed() => self.binary_with(BinaryOp::Xor, x, u64::MAX),
            UnaryOp::Not => self.binary_with(BinaryOp::Xor, x, scalar.limits().1 as u64),
            _ => {
                let negated = self.negate(x);
                self.wrap(scalar, negated)
            }
        }
    }

    pub(super) fn integer_binary(&mut self, op: BinaryOp, scalar: Scalar, x: Value, y: Value) -> Value {
        let sign = sign_of(scalar);
        let unwrapped = match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => return self.binary(op, x, y),
            BinaryOp::Min | BinaryOp::Max => return self.extreme(op, sign, x, y),
            BinaryOp::Shr => return self.shift(op, scalar, x, y),
            BinaryOp::Shl => self.shift(op, scalar, x, y),
            BinaryOp::Mul => self.multiply(x, y),
            BinaryOp::Div | BinaryOp::Rem if self.ty(x).is_vector() => {
                self.lane_by_lane([x, y], |this, [x, y]| this.divide(op, sign, x, y))
            }
            BinaryOp::Div | BinaryOp::Rem => self.divide(op, sign, x, y),
            _ => self.binary(op, x, y),
        };
        self.wrap(scalar, unwrapped)
    }

    /// Brings 32 bits back into the range of a narrow type, and leaves any other alone.
    pub(super) fn wrap(&mut self, scalar: Scalar, x: Value) -> Value {
        match scalar {
            Scalar::U8 | Scalar::U16 => self.binary_with(BinaryOp::And, x, scalar.limits().1 as u64),
            Scalar::I16 => {
                let raised = self.binary_with(BinaryOp::Shl, x, 16);
                self.shift_right(Sign::Signed, raised, 16)
            }
            _ => x,
        }
    }

    pub(super) fn negate(&mut self, x: Value) -> Value {
        let zero = self.builder.bits(self.ty(x), 0);
        self.binary(BinaryOp::Sub, zero, x)
    }

    /// `Min` or `Max`.
    pub(super) fn extreme(&mut self, op: BinaryOp, sign: Sign, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        if ty.is_vector() && (ty.lane == Lane::I32 || self.target == Target::Avx512) {
            return self.emit(Op::Binary(op, sign), &[x, y], ty);
        }
        let is_less = self.compare(CompareOp::Lt, sign, x, y);
        if op == BinaryOp::Min { self.select(is_less, x, y) } else { self.select(is_less, y, x) }
    }

    pub(super) fn multiply(&mut self, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        if let Some(factor) = self.constant(y).filter(|factor| factor.is_power_of_two()) {
            return self.binary_with(BinaryOp::Shl, x, factor.ilog2().into());
        }
        if !(self.target == Target::Avx2 && ty.is_vector() && ty.lane == Lane::I64) {
            return self.binary(BinaryOp::Mul, x, y);
        }
        let [x_high, y_high] = [x, y].map(|side| self.shift_right(Sign::Unsigned, side, 32));
        let [low, left, right] = [[x, y], [x_high, y], [x, y_high]].map(|pair| self.emit(Op::MulHalves, &pair, ty));
        let middle = self.binary(BinaryOp::Add, left, right);
        let high = self.binary_with(BinaryOp::Shl, middle, 32);
        self.binary(BinaryOp::Add, low, high)
    }

    fn shift(&mut self, op: BinaryOp, scalar: Scalar, x: Value, count: Value) -> Value {
        let ty = self.ty(x);
        let count_bits = u64::from(scalar.bits() - 1);
        let count = match (self.constant(count), self.operands(Op::Splat, count)) {
            (Some(count), _) => self.bits(ty, count & count_bits),
            (_, Some([uniform])) if self.target == Target::Cranelift => {
                self.binary_with(BinaryOp::And, uniform, count_bits)
            }
            _ if ty.is_vector() && self.target == Target::Cranelift => {
                return self.lane_by_lane([x, count], |this, [x, count]| this.shift(op, scalar, x, count));
            }
            _ if ty.is_vector() || scalar.bytes() < 4 => self.binary_with(BinaryOp::And, count, count_bits),
            _ => count,
        };
        let logical = Op::Binary(BinaryOp::Shr, Sign::Unsigned);
        match op {
            BinaryOp::Shr if !scalar.is_signed() => self.emit(logical, &[x, count], ty),
            // AVX2 cannot shift 64 bits arithmetically, but a negative number is the complement of a positive one.
            BinaryOp::Shr if self.target == Target::Avx2 && ty.is_vector() && ty.lane == Lane::I64 => {
                let is_negative = self.compare_with(CompareOp::Lt, x, 0);
                let positive = self.binary(BinaryOp::Xor, x, is_negative);
                let shifted = self.emit(logical, &[positive, count], ty);
                self.binary(BinaryOp::Xor, shifted, is_negative)
            }
            _ => self.binary(op, x, count),
        }
    }
}
