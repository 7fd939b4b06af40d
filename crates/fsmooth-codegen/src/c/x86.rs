//! The AVX2 and AVX-512 intrinsics for what vector extensions cannot say. Each gives `None` if the level has none.

use fsmooth_ir::{CpuLevel, Op, Scalar, UnaryOp};
use itertools::Itertools;

use super::operand::{Operand, Type};
use super::vector::convert;

pub fn arithmetic(op: &Op, args: &[Operand], level: CpuLevel) -> Option<String> {
    let ty = args[0].ty;
    let round = if ty.bits() == 512 { "roundscale" } else { "round" };
    let (name, direction) = match op {
        Op::Fma | Op::MulAdd => ("fmadd", None),
        Op::Unary(UnaryOp::Sqrt) => ("sqrt", None),
        Op::Unary(UnaryOp::Floor) => (round, Some("_MM_FROUND_TO_NEG_INF")),
        Op::Unary(UnaryOp::Ceil) => (round, Some("_MM_FROUND_TO_POS_INF")),
        Op::Unary(UnaryOp::Trunc) => (round, Some("_MM_FROUND_TO_ZERO")),
        Op::Unary(UnaryOp::Round) => (round, Some("_MM_FROUND_TO_NEAREST_INT")),
        _ => return None,
    };
    let args = args.iter().map(Operand::to_string).chain(direction.map(String::from)).join(", ");
    Some(format!("{}({args})", intrinsic(name, ty, &[], level)?))
}

pub fn masked_load(ty: Type, address: &str, mask: &Operand, level: CpuLevel) -> Option<String> {
    let call = if level == CpuLevel::V4 {
        format!("{}({}, {address})", intrinsic("maskz_loadu", ty, &[], level)?, bits(mask))
    } else {
        format!("{}((void *){address}, {})", intrinsic("maskload", ty, &[], level)?, widened(mask, ty))
    };
    Some(format!("({ty}){call}"))
}

pub fn masked_store(address: &str, value: &Operand, mask: &Operand, level: CpuLevel) -> Option<String> {
    let (name, mask) =
        if level == CpuLevel::V4 { ("mask_storeu", bits(mask)) } else { ("maskstore", widened(mask, value.ty)) };
    Some(format!("{}((void *){address}, {mask}, {})", intrinsic(name, value.ty, &[], level)?, in_register(value)))
}

pub fn gather(ty: Type, base: &str, index: &Operand, mask: &Operand, level: CpuLevel) -> Option<String> {
    let (scale, idle) = (ty.scalar.bytes(), in_register(&ty.operand(format_args!("({ty}){{0}}"))));
    let is_narrow = level == CpuLevel::V4 && ty.bits().max(index.ty.bits()) < 512;
    let name = format!("{}_i{}gather", if is_narrow { "mmask" } else { "mask" }, index.ty.scalar.bits());
    let (function, index) = (intrinsic(&name, ty, &[index.ty], level)?, in_register(index));
    Some(if level == CpuLevel::V4 {
        format!("({ty}){function}({idle}, {}, {index}, {base}, {scale})", bits(mask))
    } else {
        let mask = format!("({}){}", register(ty), widened(mask, ty));
        format!("({ty}){function}({idle}, (void *){base}, {index}, {mask}, {scale})")
    })
}

pub fn scatter(base: &str, index: &Operand, value: &Operand, mask: &Operand, level: CpuLevel) -> Option<String> {
    let name = format!("mask_i{}scatter", index.ty.scalar.bits());
    let function = intrinsic(&name, value.ty, &[index.ty], level).filter(|_| level == CpuLevel::V4)?;
    let scale = value.ty.scalar.bytes();
    Some(format!("{function}({base}, {}, {}, {}, {scale})", bits(mask), in_register(index), in_register(value)))
}

/// The function for this type. It and the other vectors involved must fill registers, with lanes of 32 or 64 bits.
fn intrinsic(name: &str, ty: Type, others: &[Type], level: CpuLevel) -> Option<String> {
    let fits = |ty: &Type| ty.scalar.bits() >= 32 && (128..=level.vector_bits()).contains(&ty.bits());
    let width = match others.iter().fold(ty.bits(), |widest, other| widest.max(other.bits())) {
        128 => String::new(),
        widest => widest.to_string(),
    };
    let lane = match ty.scalar {
        Scalar::F32 => "ps".into(),
        Scalar::F64 => "pd".into(),
        integer => format!("epi{}", integer.bits()),
    };
    (level.is_wide() && fits(&ty) && others.iter().all(fits)).then(|| format!("_mm{width}_{name}_{lane}"))
}

fn register(ty: Type) -> String {
    let class = match ty.scalar {
        Scalar::F32 => "",
        Scalar::F64 => "d",
        _ => "i",
    };
    format!("__m{}{class}", ty.bits())
}

fn in_register(x: &Operand) -> String {
    format!("({}){x}", register(x.ty))
}

/// The mask as AVX-512 takes it.
fn bits(mask: &Operand) -> String {
    format!("FS_BITS{}({mask})", mask.ty.lanes)
}

/// The mask as AVX2 takes it: in lanes as wide as those of the data.
fn widened(mask: &Operand, data: Type) -> String {
    in_register(&convert(mask, data.as_bits().scalar))
}
