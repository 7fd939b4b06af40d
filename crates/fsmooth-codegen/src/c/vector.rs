//! Arithmetic on vectors, in the extensions that GCC and Clang share. What they lack is done lane by lane.

use fsmooth_ir::{BinaryOp, CompareOp, Constant, CpuLevel, Op, Scalar, UnaryOp};
use itertools::Itertools;

use super::operand::{Operand, Type};
use super::scalar::{self, operator, relation};
use super::x86;

/// An expression of the type `result`, for an operation that takes or gives a vector.
pub fn expression(op: &Op, args: &[Operand], result: Type, level: CpuLevel) -> String {
    x86::arithmetic(op, args, level).or_else(|| whole(op, args, result)).unwrap_or_else(|| {
        from_lanes(result, |lane| scalar::expression(op, &args.iter().map(|arg| arg.lane(lane)).collect_vec(), level))
    })
}

pub fn from_lanes(ty: Type, scalar: impl Fn(u8) -> String) -> String {
    format!("({ty}){{{}}}", (0..ty.lanes).map(|lane| ty.as_lane(scalar(lane))).format(", "))
}

pub fn splat(x: &Operand, lanes: u8) -> Operand {
    let ty = Type { lanes, ..x.ty };
    ty.operand(format_args!("FS_SPLAT{lanes}({ty}, {})", ty.as_lane(x)))
}

/// Lane by lane, as a cast would.
pub fn convert(x: &Operand, to: Scalar) -> Operand {
    let ty = x.ty.holding(to);
    ty.operand(format_args!("FS_CONVERT({ty}, {x})"))
}

/// The condition is a mask or a comparison, of any width.
pub fn select(condition: impl std::fmt::Display, x: &Operand, y: &Operand) -> Operand {
    x.ty.operand(format_args!("FS_SELECT({}, {}, {condition}, {x}, {y})", x.ty, x.ty.as_bits()))
}

fn whole(op: &Op, args: &[Operand], result: Type) -> Option<String> {
    let (ty, bits) = (args[0].ty, args[0].ty.as_bits());
    Some(match (op, args) {
        (Op::Unary(UnaryOp::Neg), [x]) if ty.scalar.is_float() => format!("-{x}"),
        (Op::Unary(UnaryOp::Neg), [x]) => format!("({ty})-({bits}){x}"),
        (Op::Unary(UnaryOp::Not), [x]) => format!("~{x}"),
        (Op::Unary(UnaryOp::Abs), [x]) => format!("({ty})(({bits}){x} & {:#x}u)", u64::MAX >> (65 - ty.scalar.bits())),
        (&Op::Binary(op), [x, y]) => binary(op, x, y),
        // A lane that is set is below one that is clear, where `true` is above `false`.
        (&Op::Compare(op @ (CompareOp::Lt | CompareOp::Le)), [x, y]) if ty.scalar == Scalar::Bool => {
            format!("FS_CONVERT({result}, {y} {} {x})", relation(op))
        }
        (&Op::Compare(op), [x, y]) => format!("FS_CONVERT({result}, {x} {} {y})", relation(op)),
        (Op::Select, [condition, x, y]) => select(condition, x, y).to_string(),
        (Op::MulAdd, [x, y, z]) => format!("{x} * {y} + {z}"),
        (Op::Convert(Scalar::Bool), _) => return None,
        (Op::Convert(_), [x]) if ty.scalar == Scalar::Bool => format!("FS_CONVERT({result}, -{x})"),
        (&Op::Convert(to), [x]) if ty.scalar.is_float() && !to.is_float() => saturate(x, to).to_string(),
        (&Op::Convert(to), [x]) => convert(x, to).to_string(),
        (Op::Bitcast(_), [x]) => format!("({result}){x}"),
        (&Op::Splat(lanes), [x]) => splat(x, lanes).to_string(),
        (&Op::SwapLanes(distance), [x]) => {
            format!("FS_SHUFFLE({x}, {x}, {})", (0..ty.lanes).map(|lane| lane ^ distance).format(", "))
        }
        (Op::FirstLane, [x]) => x.lane(0).to_string(),
        (Op::Any, [mask]) => format!("FS_BITS{}({mask}) != 0", ty.lanes),
        _ => return None,
    })
}

fn binary(op: BinaryOp, x: &Operand, y: &Operand) -> String {
    use BinaryOp::*;
    let (ty, bits, symbol) = (x.ty, x.ty.as_bits(), operator(op));
    let longest_shift = ty.scalar.bits() - 1;
    match op {
        Min if ty.scalar.is_float() => format!("FS_MIN({ty}, {bits}, {x}, {y})"),
        Max if ty.scalar.is_float() => format!("-FS_MIN({ty}, {bits}, -{x}, -{y})"),
        Min | Max | Least | Greatest => select(format_args!("{x} {symbol} {y}"), x, y).to_string(),
        Add | Sub | Mul if ty.scalar.is_signed() => format!("({ty})(({bits}){x} {symbol} ({bits}){y})"),
        Shl => format!("({ty})(({bits}){x} << (({bits}){y} & {longest_shift}))"),
        Shr => format!("{x} >> ({y} & {longest_shift})"),
        _ => format!("{x} {symbol} {y}"),
    }
}

/// From floats to integers. Only the lanes that fit are converted, since C leaves the others undefined.
fn saturate(x: &Operand, to: Scalar) -> Operand {
    let (least, greatest) = to.limits();
    let spread = |scalar, number| splat(&Constant::integer(scalar, number).into(), x.ty.lanes);
    // Both are exact in any precision.
    let [below, above] = [least, greatest + 1].map(|limit| Operand::from(Constant::integer(x.ty.scalar, limit)));
    let fitting = select(format_args!("({x} > {below}) & ({x} < {above})"), x, &spread(x.ty.scalar, 0));
    let raised = select(format_args!("{x} <= {below}"), &spread(to, least), &convert(&fitting, to));
    select(format_args!("{x} >= {above}"), &spread(to, greatest), &raised)
}
