//! Arithmetic on scalars. Wherever C's own operator is undefined for some operands, a helper from `scalars.h` stands in.

use fsmooth_ir::{BinaryOp, CompareOp, Constant, CpuLevel, Op, Scalar, UnaryOp};

use super::operand::{Operand, Type, suffix};

pub fn expression(op: &Op, args: &[Operand], level: CpuLevel) -> String {
    let scalar = args[0].ty.scalar;
    match (op, args) {
        (&Op::Unary(op), [x]) => unary(op, x),
        (&Op::Binary(op), [x, y]) => binary(op, x, y),
        (&Op::Compare(op), [x, y]) if scalar == Scalar::Ptr => {
            format!("(uintptr_t){x} {} (uintptr_t){y}", relation(op))
        }
        (&Op::Compare(op @ (CompareOp::Eq | CompareOp::Ne)), [x, y]) => format!("{x} {} {y}", relation(op)),
        (&Op::Compare(op), [x, y]) => format!("{} {} {}", bound(x), relation(op), bound(y)),
        (Op::Select, [condition, x, y]) => format!("{condition} ? {x} : {y}"),
        (Op::MulAdd, [x, y, z]) if !level.is_wide() => format!("{x} * {y} + {z}"),
        (Op::Fma | Op::MulAdd, [x, y, z]) => format!("{}({x}, {y}, {z})", libm("fma", scalar)),
        (&Op::Convert(to), [x]) if scalar.is_float() && !to.is_float() => format!("fs_{}_of_float({x})", suffix(to)),
        (&Op::Bitcast(to), [x]) if to.is_float() && to != scalar => format!("fs_{}_of_bits({x})", suffix(to)),
        (&Op::Bitcast(to), [x]) if scalar.is_float() && to != scalar => {
            format!("({})fs_bits_of_{}({x})", Type::from(to), suffix(scalar))
        }
        (Op::Convert(Scalar::Bool), [x]) => format!("{x} & 1"),
        (&Op::Convert(to) | &Op::Bitcast(to), [x]) => {
            let through = if [scalar, to].contains(&Scalar::Ptr) { "(uintptr_t)" } else { "" };
            format!("({}){through}{x}", Type::from(to))
        }
        _ => unreachable!("{op:?} does not belong to the machine stage"),
    }
}

fn unary(op: UnaryOp, x: &Operand) -> String {
    let scalar = x.ty.scalar;
    let function = match op {
        UnaryOp::Neg if scalar.is_float() => return format!("-({x})"),
        UnaryOp::Neg => return format!("fs_sub_{}(0, {x})", suffix(scalar)),
        UnaryOp::Not if scalar == Scalar::Bool => return format!("!{x}"),
        UnaryOp::Not => return format!("({0})~({0}){x}", x.ty),
        UnaryOp::Abs => "fabs",
        UnaryOp::Sqrt => "sqrt",
        UnaryOp::Floor => "floor",
        UnaryOp::Ceil => "ceil",
        UnaryOp::Trunc => "trunc",
        UnaryOp::Round => "rint",
    };
    format!("{}({x})", libm(function, scalar))
}

fn binary(op: BinaryOp, x: &Operand, y: &Operand) -> String {
    use BinaryOp::*;
    let scalar = x.ty.scalar;
    match op {
        Least => format!("{x} < {y} ? {x} : {y}"),
        Greatest => format!("{x} > {y} ? {x} : {y}"),
        And | Or | Xor => format!("{x} {} {y}", operator(op)),
        Add | Sub | Mul | Div if scalar.is_float() => format!("{x} {} {y}", operator(op)),
        _ => format!("fs_{}_{}({x}, {y})", format!("{op:?}").to_lowercase(), suffix(scalar)),
    }
}

/// C compilers warn of an order that the type alone decides, unless the type's limit is an object.
fn bound(x: &Operand) -> String {
    let is_limit = |number: Constant| <[i128; 2]>::from(number.scalar().limits()).contains(&number.to_integer());
    if !x.ty.scalar.is_float() && x.constant.is_some_and(is_limit) {
        format!("({}){{{x}}}", x.ty)
    } else {
        x.to_string()
    }
}

pub fn operator(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::Div => "/",
        BinaryOp::Rem => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Shl => "<<",
        BinaryOp::Shr => ">>",
        BinaryOp::Min | BinaryOp::Least => "<",
        BinaryOp::Max | BinaryOp::Greatest => ">",
    }
}

pub fn relation(op: CompareOp) -> &'static str {
    match op {
        CompareOp::Eq => "==",
        CompareOp::Ne => "!=",
        CompareOp::Lt => "<",
        CompareOp::Le => "<=",
    }
}

fn libm(function: &str, precision: Scalar) -> String {
    format!("{function}{}", if precision == Scalar::F32 { "f" } else { "" })
}
