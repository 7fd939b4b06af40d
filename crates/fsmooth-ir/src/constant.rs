//! Scalar values, and the meaning of arithmetic. The interpreter and constant folding both come here.

use std::cmp::Ordering;

use crate::{BinaryOp, CompareOp, Foreign, Op, Scalar, UnaryOp};

/// A scalar value. Two are equal when their bits are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    scalar: Scalar,
    bits: u64,
}

impl Constant {
    /// Takes as many low bits as the type has.
    pub fn from_bits(scalar: Scalar, bits: u64) -> Constant {
        let width = if scalar == Scalar::Bool { 1 } else { scalar.bits() };
        Constant { scalar, bits: bits & (u64::MAX >> (64 - width)) }
    }

    /// The number, wrapped or rounded to any type.
    pub fn integer(scalar: Scalar, value: i128) -> Constant {
        match scalar {
            Scalar::F32 => (value as f32).into(),
            Scalar::F64 => (value as f64).into(),
            _ => Constant::from_bits(scalar, value as u64),
        }
    }

    /// The number, rounded or saturated to any type.
    pub fn float(scalar: Scalar, value: f64) -> Constant {
        match scalar {
            Scalar::F32 => (value as f32).into(),
            Scalar::F64 => value.into(),
            _ => Constant::integer(scalar, (value as i128).clamp(scalar.limits().0, scalar.limits().1)),
        }
    }

    pub fn zero(scalar: Scalar) -> Constant {
        Constant { scalar, bits: 0 }
    }

    /// What a reduction by `op` starts from.
    pub fn identity(op: BinaryOp, scalar: Scalar) -> Constant {
        match op {
            BinaryOp::Mul => Constant::integer(scalar, 1),
            BinaryOp::And => Constant::from_bits(scalar, u64::MAX),
            BinaryOp::Min | BinaryOp::Least => Constant::float(scalar, f64::INFINITY),
            BinaryOp::Max | BinaryOp::Greatest => Constant::float(scalar, f64::NEG_INFINITY),
            _ => Constant::zero(scalar),
        }
    }

    pub fn scalar(self) -> Scalar {
        self.scalar
    }

    /// The representation, extended with zeros.
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The value of anything but a float.
    pub fn to_integer(self) -> i128 {
        let unused = 64 - self.scalar.bits();
        if self.scalar.is_signed() { ((self.bits << unused) as i64 >> unused).into() } else { self.bits.into() }
    }

    pub fn to_float(self) -> f64 {
        match self.scalar {
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            Scalar::F64 => f64::from_bits(self.bits),
            _ => self.to_integer() as f64,
        }
    }

    pub fn is_true(self) -> bool {
        self.bits != 0
    }

    /// The result of an arithmetic operation; `None` for any other, and for a division by zero.
    pub fn evaluate(op: &Op, args: &[Constant]) -> Option<Constant> {
        Some(match (op, args) {
            (&Op::Unary(op), &[x]) => x.unary(op),
            (&Op::Binary(op), &[x, y]) if x.scalar.is_float() => x.float_binary(op, y)?,
            (&Op::Binary(op), &[x, y]) => x.integer_binary(op, y)?,
            (&Op::Compare(op), &[x, y]) => x.compare(op, y).into(),
            (Op::Select, &[condition, x, y]) => [y, x][usize::from(condition.is_true())],
            (Op::Fma, &[x, y, z]) if x.scalar == Scalar::F32 => {
                (x.to_float() as f32).mul_add(y.to_float() as f32, z.to_float() as f32).into()
            }
            (Op::Fma, &[x, y, z]) => x.to_float().mul_add(y.to_float(), z.to_float()).into(),
            (Op::MulAdd, _) => Constant::evaluate(&Op::Fma, args)?,
            (&Op::Convert(to), &[x]) if x.scalar.is_float() => Constant::float(to, x.to_float()),
            (&Op::Convert(to), &[x]) => Constant::integer(to, x.to_integer()),
            (&Op::Bitcast(to), &[x]) => Constant::from_bits(to, x.bits),
            (Op::Foreign(Foreign::Libm(function)), _) => {
                function.apply(&args.iter().map(|x| x.to_float()).collect::<Vec<_>>()).into()
            }
            _ => return None,
        })
    }

    fn unary(self, op: UnaryOp) -> Constant {
        let sign = 1 << (self.scalar.bits() - 1);
        let float = |apply: fn(f64) -> f64| Constant::float(self.scalar, apply(self.to_float()));
        match op {
            UnaryOp::Neg if self.scalar.is_float() => Constant::from_bits(self.scalar, self.bits ^ sign),
            UnaryOp::Neg => Constant::integer(self.scalar, -self.to_integer()),
            UnaryOp::Not => Constant::from_bits(self.scalar, !self.bits),
            UnaryOp::Abs => Constant::from_bits(self.scalar, self.bits & !sign),
            UnaryOp::Sqrt => float(f64::sqrt),
            UnaryOp::Floor => float(f64::floor),
            UnaryOp::Ceil => float(f64::ceil),
            UnaryOp::Trunc => float(f64::trunc),
            UnaryOp::Round => float(f64::round_ties_even),
        }
    }

    /// Single precision is computed in double, which has enough digits that rounding twice changes nothing.
    fn float_binary(self, op: BinaryOp, other: Constant) -> Option<Constant> {
        let (x, y) = (self.to_float(), other.to_float());
        let result = match op {
            BinaryOp::Add => x + y,
            BinaryOp::Sub => x - y,
            BinaryOp::Mul => x * y,
            BinaryOp::Div => x / y,
            BinaryOp::Min | BinaryOp::Max if x.is_nan() || y.is_nan() => f64::NAN,
            BinaryOp::Min => std::cmp::min_by(x, y, f64::total_cmp),
            BinaryOp::Max => std::cmp::max_by(x, y, f64::total_cmp),
            BinaryOp::Least => [y, x][usize::from(x < y)],
            BinaryOp::Greatest => [y, x][usize::from(x > y)],
            _ => return None,
        };
        Some(Constant::float(self.scalar, result))
    }

    fn integer_binary(self, op: BinaryOp, other: Constant) -> Option<Constant> {
        let (x, y) = (self.to_integer(), other.to_integer());
        let count = other.bits % u64::from(self.scalar.bits());
        let result = match op {
            BinaryOp::Add => x + y,
            BinaryOp::Sub => x - y,
            BinaryOp::Mul => x.wrapping_mul(y),
            BinaryOp::Div => x.checked_div(y)?,
            BinaryOp::Rem => x.checked_rem(y)?,
            BinaryOp::Min => x.min(y),
            BinaryOp::Max => x.max(y),
            BinaryOp::And => x & y,
            BinaryOp::Or => x | y,
            BinaryOp::Xor => x ^ y,
            BinaryOp::Shl => x << count,
            BinaryOp::Shr => x >> count,
            BinaryOp::Least | BinaryOp::Greatest => return None,
        };
        Some(Constant::integer(self.scalar, result))
    }

    fn compare(self, op: CompareOp, other: Constant) -> bool {
        let order = if self.scalar.is_float() {
            self.to_float().partial_cmp(&other.to_float())
        } else {
            Some(self.to_integer().cmp(&other.to_integer()))
        };
        match op {
            CompareOp::Eq => order == Some(Ordering::Equal),
            CompareOp::Ne => order != Some(Ordering::Equal),
            CompareOp::Lt => order == Some(Ordering::Less),
            CompareOp::Le => order.is_some_and(Ordering::is_le),
        }
    }
}

macro_rules! constant_from {
    ($($rust:ty => $scalar:ident by $bits:expr;)*) => {$(
        impl From<$rust> for Constant {
            fn from(value: $rust) -> Constant {
                Constant::from_bits(Scalar::$scalar, $bits(value) as u64)
            }
        }
    )*};
}

constant_from! {
    bool => Bool by u8::from;
    u8 => U8 by u32::from;
    i32 => I32 by i32::cast_unsigned;
    i64 => I64 by i64::cast_unsigned;
    f32 => F32 by f32::to_bits;
    f64 => F64 by f64::to_bits;
}
