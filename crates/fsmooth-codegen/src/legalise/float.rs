//! Floating-point arithmetic.

use fsmooth_ir::{BinaryOp, UnaryOp};

use super::Legaliser;
use crate::lir::{Lane, Op, Value};

impl Legaliser<'_> {
    pub(super) fn float_unary(&mut self, op: UnaryOp, x: Value) -> Value {
        let ty = self.ty(x);
        match op {
            UnaryOp::Neg => self.binary_with(BinaryOp::Xor, x, ty.lane.sign_bit()),
            UnaryOp::Abs => self.binary_with(BinaryOp::And, x, !ty.lane.sign_bit()),
            _ => self.emit(Op::Unary(op), &[x], ty),
        }
    }

    pub(super) fn float_binary(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        match op {
            BinaryOp::Min => self.float_extreme(BinaryOp::Least, x, y),
            BinaryOp::Max => self.float_extreme(BinaryOp::Greatest, x, y),
            _ => self.binary(op, x, y),
        }
    }

    /// The NaN-propagating form of `Least` or `Greatest`, which give their second operand on a NaN or a tie.
    fn float_extreme(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        let (x, y) = if self.constant(x).is_some() { (y, x) } else { (x, y) };
        let backwards = self.binary(op, y, x);
        match self.float_constant(y).filter(|limit| !limit.is_nan()) {
            Some(limit) if limit != 0.0 || limit.is_sign_positive() == (op == BinaryOp::Least) => return backwards,
            // Adding +0 changes nothing but -0.
            Some(_) if op == BinaryOp::Greatest => return self.binary(BinaryOp::Add, backwards, y),
            _ => {}
        }
        // The two orders differ only on zeros and NaN, and the union of their bits is -0 or a NaN.
        let forwards = self.binary(op, x, y);
        let union = self.binary(BinaryOp::Or, forwards, backwards);
        if op == BinaryOp::Least {
            return union;
        }
        let difference = self.binary(BinaryOp::Xor, forwards, backwards);
        self.emit(Op::plain(BinaryOp::Sub), &[union, difference], ty)
    }

    fn float_constant(&self, x: Value) -> Option<f64> {
        let bits = self.constant(x)?;
        Some(if self.ty(x).lane == Lane::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) })
    }
}
