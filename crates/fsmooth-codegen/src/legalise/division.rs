//! Division by a constant, as multiplication by its scaled reciprocal.
//!
//! The formulas are those of Granlund and Montgomery, "Division by invariant integers using multiplication" (1994).

use fsmooth_ir::BinaryOp;

use super::Legaliser;
use crate::lir::{Lane, Op, Sign, Type, Value};

impl Legaliser<'_> {
    /// `Div` or `Rem` of scalars.
    pub(super) fn divide(&mut self, op: BinaryOp, sign: Sign, x: Value, y: Value) -> Value {
        let quotient = match (sign, self.constant(y).zip(self.integer(y))) {
            (_, None | Some((0, _))) => return self.builder.emit(Op::Binary(op, sign), &[x, y], self.ty(x)),
            (Sign::Unsigned, Some((divisor, _))) if op == BinaryOp::Rem && divisor.is_power_of_two() => {
                return self.binary_with(BinaryOp::And, x, divisor - 1);
            }
            (Sign::Unsigned, Some((divisor, _))) => self.unsigned_quotient(x, divisor),
            (Sign::Signed, Some((_, divisor))) => {
                let quotient = self.signed_quotient(x, divisor.unsigned_abs());
                if divisor < 0 { self.negate(quotient) } else { quotient }
            }
        };
        if op == BinaryOp::Div {
            return quotient;
        }
        let multiple = self.multiply(quotient, y);
        self.binary(BinaryOp::Sub, x, multiple)
    }

    fn unsigned_quotient(&mut self, x: Value, divisor: u64) -> Value {
        if divisor.is_power_of_two() {
            return self.shift_right(Sign::Unsigned, x, divisor.ilog2());
        }
        if self.ty(x).lane == Lane::I32 {
            let wide = self.resize(Sign::Unsigned, x, Lane::I64);
            let quotient = self.multiply_high(Sign::Unsigned, wide, reciprocal(divisor, 64));
            return self.resize(Sign::Unsigned, quotient, Lane::I32);
        }
        // The multiplier has 65 bits. Its top one adds `x`, by halves so that the sum cannot overflow.
        let log = divisor.ilog2() + 1;
        let low_bits = (((1u128 << log) - u128::from(divisor)) << 64) / u128::from(divisor) + 1;
        let product = self.multiply_high(Sign::Unsigned, x, low_bits as u64);
        let gap = self.binary(BinaryOp::Sub, x, product);
        let half_gap = self.shift_right(Sign::Unsigned, gap, 1);
        let half_sum = self.binary(BinaryOp::Add, product, half_gap);
        self.shift_right(Sign::Unsigned, half_sum, log - 1)
    }

    fn signed_quotient(&mut self, x: Value, divisor: u64) -> Value {
        if divisor == 1 {
            return x;
        }
        let (width, log) = (self.ty(x).lane.bits(), divisor.ilog2());
        let minus_one_if_negative = self.shift_right(Sign::Signed, x, width - 1);
        if divisor.is_power_of_two() {
            let bias = self.shift_right(Sign::Unsigned, if log == 1 { x } else { minus_one_if_negative }, width - log);
            let biased = self.binary(BinaryOp::Add, x, bias);
            return self.shift_right(Sign::Signed, biased, log);
        }
        let multiplier = reciprocal(divisor, width + log);
        let rounded_down = if width == 32 {
            let wide = self.resize(Sign::Signed, x, Lane::I64);
            let product = self.binary_with(BinaryOp::Mul, wide, multiplier);
            let quotient = self.shift_right(Sign::Signed, product, width + log);
            self.resize(Sign::Signed, quotient, Lane::I32)
        } else {
            // Read as signed, the multiplier is 2^64 too small.
            let product = self.multiply_high(Sign::Signed, x, multiplier);
            let corrected = self.binary(BinaryOp::Add, product, x);
            self.shift_right(Sign::Signed, corrected, log)
        };
        self.binary(BinaryOp::Sub, rounded_down, minus_one_if_negative)
    }

    fn multiply_high(&mut self, sign: Sign, x: Value, multiplier: u64) -> Value {
        let multiplier = self.bits(Type::I64, multiplier);
        self.emit(Op::MulHigh(sign), &[x, multiplier], Type::I64)
    }
}

/// `2^scale / divisor`, rounded up, for a divisor that is no power of two.
fn reciprocal(divisor: u64, scale: u32) -> u64 {
    (1u128 << scale).div_ceil(divisor.into()) as u64
}
