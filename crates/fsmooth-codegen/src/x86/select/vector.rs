//! Arithmetic in vector registers, on scalar floats too, and masks.

use fsmooth_ir::{BinaryOp, CompareOp, UnaryOp};
use iced_x86::Mnemonic::{self, *};
use regalloc2::Operand;

use super::{Selector, by_format, by_width};
use crate::lir::{Lane, Op, Relation, Sign, Value};
use crate::x86::vcode::{Arg, Reg};

/// An AVX-512 selection that is done by the instruction that gives one side of it.
#[derive(Clone, Copy)]
pub struct Merge {
    mask: Reg,
    otherwise: Value,
}

/// By the negation of the product and of the addend; then in the orders 132, 213 and 231.
#[rustfmt::skip]
const FUSED: [[[[Mnemonic; 4]; 3]; 2]; 2] = [
    [
        [[Vfmadd132ps, Vfmadd132pd, Vfmadd132ss, Vfmadd132sd],
         [Vfmadd213ps, Vfmadd213pd, Vfmadd213ss, Vfmadd213sd],
         [Vfmadd231ps, Vfmadd231pd, Vfmadd231ss, Vfmadd231sd]],
        [[Vfmsub132ps, Vfmsub132pd, Vfmsub132ss, Vfmsub132sd],
         [Vfmsub213ps, Vfmsub213pd, Vfmsub213ss, Vfmsub213sd],
         [Vfmsub231ps, Vfmsub231pd, Vfmsub231ss, Vfmsub231sd]],
    ],
    [
        [[Vfnmadd132ps, Vfnmadd132pd, Vfnmadd132ss, Vfnmadd132sd],
         [Vfnmadd213ps, Vfnmadd213pd, Vfnmadd213ss, Vfnmadd213sd],
         [Vfnmadd231ps, Vfnmadd231pd, Vfnmadd231ss, Vfnmadd231sd]],
        [[Vfnmsub132ps, Vfnmsub132pd, Vfnmsub132ss, Vfnmsub132sd],
         [Vfnmsub213ps, Vfnmsub213pd, Vfnmsub213ss, Vfnmsub213sd],
         [Vfnmsub231ps, Vfnmsub231pd, Vfnmsub231ss, Vfnmsub231sd]],
    ],
];

impl Selector<'_> {
    pub(super) fn vector_binary(&mut self, op: Op, x: Value, y: Value, merge: Option<Merge>) -> Reg {
        let ty = self.ty(x);
        let commutes = matches!(op, Op::Binary(op, _) if op.commutes());
        let (x, y) = if commutes && self.is_in_memory(x) { (y, x) } else { (x, y) };
        let count = self.function.integer(y).map(Arg::Immediate);
        let complement = self.complement_among(x, y).filter(|_| op == Op::plain(BinaryOp::And));
        let (x, y) = complement.unwrap_or((x, y));
        let (mnemonic, second) = match op {
            _ if complement.is_some() => (by_width(ty, [Vandnps, Vandnpd]), self.packed_source(y)),
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), _) => {
                (by_width(ty, bitwise(op)), self.packed_source(y))
            }
            Op::Binary(op @ (BinaryOp::Shl | BinaryOp::Shr), sign) => {
                let mnemonic = by_width(ty, shift(op, sign)[usize::from(count.is_none())]);
                (mnemonic, count.unwrap_or_else(|| self.arithmetic_source(y)))
            }
            Op::Binary(op, _) if ty.lane.is_float() => (by_format(ty, float(op)), self.arithmetic_source(y)),
            Op::Binary(op, sign) => (by_width(ty, integer(op, sign)), self.arithmetic_source(y)),
            _ => (Vpmuludq, self.arithmetic_source(y)),
        };
        let sources = [self.read(x), second].into_iter();
        match merge {
            None => self.produce(mnemonic, ty, sources),
            Some(Merge { mask, otherwise }) if self.function.constant(otherwise) == Some(0) => {
                self.produce(mnemonic, ty, sources.chain([zeroing(mask)]))
            }
            Some(Merge { mask, otherwise }) => {
                let kept = self.reg(otherwise);
                self.update(mnemonic, kept, sources.chain([merging(mask)]))
            }
        }
    }

    /// Overwrites an operand that is not needed again, the addend for choice, so that sums accumulate in place.
    pub(super) fn fused(&mut self, operands: [Value; 3], merge: Option<Merge>) -> Reg {
        let ty = self.ty(operands[0]);
        let is_kept = |value| merge.is_some_and(|merge| merge.otherwise == value);
        let negated = operands.map(|operand| self.flipped(operand, ty.lane.sign_bit()));
        let [x, y, z] = [0, 1, 2].map(|position| negated[position].unwrap_or(operands[position]));
        let [negates_x, negates_y, negates_z] = negated.map(|operand| operand.is_some());
        let [factor_132, factor_213, addend_231] = FUSED[usize::from(negates_x != negates_y)][usize::from(negates_z)];

        // A load into the result's register is as good as a memory operand, but only one operand gains by each.
        let merit = |value| match (self.is_in_memory(value), self.is_expendable(value)) {
            _ if is_kept(value) => 3,
            (false, true) => 2,
            (true, _) => 1,
            (false, false) => 0,
        };
        let (x, y) = if merit(y) > merit(x) { (y, x) } else { (x, y) };
        let (mnemonics, [overwritten, second, last]) = match merit(z) >= merit(x) {
            true if self.is_in_memory(x) => (addend_231, [z, y, x]),
            true => (addend_231, [z, x, y]),
            false if self.is_in_memory(y) => (factor_132, [x, z, y]),
            false => (factor_213, [x, y, z]),
        };
        let (overwritten, sources) = (self.reg(overwritten), [self.read(second), self.arithmetic_source(last)]);
        self.update(
            by_format(ty, mnemonics),
            overwritten,
            sources.into_iter().chain(merge.map(|merge| merging(merge.mask))),
        )
    }

    pub(super) fn float_unary(&mut self, op: UnaryOp, x: Value) -> Reg {
        const QUIETLY: i64 = 8;
        let mode = [UnaryOp::Round, UnaryOp::Floor, UnaryOp::Ceil, UnaryOp::Trunc].iter().position(|&mode| mode == op);
        let mnemonics = match mode {
            None => [Vsqrtps, Vsqrtpd, Vsqrtss, Vsqrtsd],
            Some(_) if self.has_avx512 => [Vrndscaleps, Vrndscalepd, Vrndscaless, Vrndscalesd],
            Some(_) => [Vroundps, Vroundpd, Vroundss, Vroundsd],
        };
        let (ty, x) = (self.ty(x), self.reg(x));
        // The scalar forms take their upper lanes from a further operand.
        let sources = std::iter::repeat_n(x.read(), if ty.is_vector() { 1 } else { 2 });
        self.produce(
            by_format(ty, mnemonics),
            ty,
            sources.chain(mode.map(|mode| Arg::Immediate(mode as i64 | QUIETLY))),
        )
    }

    /// Gives a mask, of one lane for scalar floats. With AVX-512 it can be limited to the lanes of another.
    pub(super) fn compare_lanes(&mut self, relation: Relation, x: Value, y: Value, within: Option<Reg>) -> Reg {
        let (Relation(op, sign), ty) = (relation, self.ty(x));
        if !self.has_avx512 && !ty.lane.is_float() {
            let (mnemonics, x, y) =
                if op == CompareOp::Eq { ([Vpcmpeqd, Vpcmpeqq], x, y) } else { ([Vpcmpgtd, Vpcmpgtq], y, x) };
            let sources = [self.read(x), self.source(y)];
            return self.produce(by_width(ty, mnemonics), ty, sources);
        }
        let swaps = self.is_in_memory(x);
        let predicate = match (op, swaps, ty.lane.is_float()) {
            (CompareOp::Eq, ..) => 0,
            (CompareOp::Ne, ..) => 4,
            (CompareOp::Lt, false, _) => 1,
            (CompareOp::Le, false, _) => 2,
            (CompareOp::Le, true, false) => 5,
            (CompareOp::Lt, true, false) => 6,
            (CompareOp::Le, true, true) => 13,
            (CompareOp::Lt, true, true) => 14,
        };
        let mnemonic = match sign {
            _ if ty.lane.is_float() => by_format(ty, [Vcmpps, Vcmppd, Vcmpss, Vcmpsd]),
            Sign::Signed => by_width(ty, [Vpcmpd, Vpcmpq]),
            Sign::Unsigned => by_width(ty, [Vpcmpud, Vpcmpuq]),
        };
        let (x, y) = if swaps { (y, x) } else { (x, y) };
        let sources = [self.read(x), self.arithmetic_source(y), Arg::Immediate(predicate)];
        let mask = if self.has_avx512 { ty.holding(Lane::Bit) } else { ty };
        let result = self.produce(mnemonic, mask, sources.into_iter().chain(within.map(merging)));
        // A comparison of two 32-bit lanes also fills the mask for the two unspecified ones above them.
        if self.has_avx512 && ty.is_vector() && ty.bytes() < 16 {
            let lanes = self.constant(mask, 1);
            return self.produce(Kandw, mask, [result.read(), lanes.read()]);
        }
        result
    }

    pub(super) fn mask_logic(&mut self, op: BinaryOp, x: Value, y: Value) -> Reg {
        let ty = self.ty(x);
        if op == BinaryOp::And {
            for (comparison, other) in [(y, x), (x, y)] {
                if let Some((Op::Compare(relation), &[left, right])) = self.deferred(comparison) {
                    let within = self.reg(other);
                    return self.compare_lanes(relation, left, right, Some(within));
                }
            }
        }
        let (mnemonic, operands) = match (op, self.complement_among(x, y)) {
            (BinaryOp::And, Some((x, y))) => (Kandnw, &[x, y][..]),
            (BinaryOp::And, None) => (Kandw, &[x, y][..]),
            (BinaryOp::Or, _) => (Korw, &[x, y][..]),
            _ if self.function.constant(y) == Some(1) && ty.lanes == 8 => (Knotb, &[x][..]),
            _ if self.function.constant(y) == Some(1) && ty.lanes == 16 => (Knotw, &[x][..]),
            _ => (Kxorw, &[x, y][..]),
        };
        let sources: Vec<Arg> = operands.iter().map(|&operand| self.read(operand)).collect();
        self.produce(mnemonic, ty, sources)
    }

    /// If one of the two is a deferred complement: its operand, and the other.
    fn complement_among(&self, x: Value, y: Value) -> Option<(Value, Value)> {
        let ones = self.ty(x).lane.all_ones();
        [(x, y), (y, x)].into_iter().find_map(|(complement, other)| Some((self.flipped(complement, ones)?, other)))
    }

    pub(super) fn blend(&mut self, mask: Value, x: Value, y: Value) -> Reg {
        let is_loaded_under_mask =
            matches!(self.function.definition(x), Some((Op::Load(..), &[_, _, own])) if own == mask);
        if is_loaded_under_mask && self.function.constant(y) == Some(0) {
            return self.reg(x);
        }
        let (ty, mask) = (self.ty(x), self.reg(mask));
        let merge = Some(Merge { mask, otherwise: y });
        match self.deferred(x).filter(|_| self.has_avx512) {
            Some((op @ Op::Binary(..), &[left, right])) => self.vector_binary(op, left, right, merge),
            Some((Op::Fma, &[a, b, c])) if [a, b, c].contains(&y) => self.fused([a, b, c], merge),
            _ if self.function.constant(y) == Some(0) => {
                let x = self.source(x);
                self.produce(by_width(ty, [Vmovups, Vmovupd]), ty, [x, zeroing(mask)])
            }
            _ => self.blend_by(mask, x, y),
        }
    }

    pub(super) fn blend_by(&mut self, mask: Reg, x: Value, y: Value) -> Reg {
        let ty = self.ty(x);
        let (mnemonics, mask) = if self.has_avx512 {
            ([Vblendmps, Vblendmpd], merging(mask))
        } else {
            ([Vblendvps, Vblendvpd], mask.read())
        };
        let sources = [self.read(y), self.packed_source(x), mask];
        self.produce(by_width(ty, mnemonics), ty, sources)
    }
}

pub fn merging(mask: Reg) -> Arg {
    Arg::Mask { mask: Operand::reg_use(mask.vreg), zeroes: false }
}

pub fn zeroing(mask: Reg) -> Arg {
    Arg::Mask { mask: Operand::reg_use(mask.vreg), zeroes: true }
}

fn float(op: BinaryOp) -> [Mnemonic; 4] {
    match op {
        BinaryOp::Add => [Vaddps, Vaddpd, Vaddss, Vaddsd],
        BinaryOp::Sub => [Vsubps, Vsubpd, Vsubss, Vsubsd],
        BinaryOp::Mul => [Vmulps, Vmulpd, Vmulss, Vmulsd],
        BinaryOp::Div => [Vdivps, Vdivpd, Vdivss, Vdivsd],
        BinaryOp::Least => [Vminps, Vminpd, Vminss, Vminsd],
        BinaryOp::Greatest => [Vmaxps, Vmaxpd, Vmaxss, Vmaxsd],
        _ => unreachable!("{op:?} is not legal on floats"),
    }
}

fn integer(op: BinaryOp, sign: Sign) -> [Mnemonic; 2] {
    match (op, sign) {
        (BinaryOp::Add, _) => [Vpaddd, Vpaddq],
        (BinaryOp::Sub, _) => [Vpsubd, Vpsubq],
        (BinaryOp::Mul, _) => [Vpmulld, Vpmullq],
        (BinaryOp::Min, Sign::Signed) => [Vpminsd, Vpminsq],
        (BinaryOp::Min, Sign::Unsigned) => [Vpminud, Vpminuq],
        (BinaryOp::Max, Sign::Signed) => [Vpmaxsd, Vpmaxsq],
        (BinaryOp::Max, Sign::Unsigned) => [Vpmaxud, Vpmaxuq],
        _ => unreachable!("{op:?} is not legal on integer vectors"),
    }
}

/// The forms for floats serve integers too, and have the same names in both encodings.
fn bitwise(op: BinaryOp) -> [Mnemonic; 2] {
    match op {
        BinaryOp::And => [Vandps, Vandpd],
        BinaryOp::Or => [Vorps, Vorpd],
        _ => [Vxorps, Vxorpd],
    }
}

/// By an immediate, and by a count for each lane.
fn shift(op: BinaryOp, sign: Sign) -> [[Mnemonic; 2]; 2] {
    match (op, sign) {
        (BinaryOp::Shl, _) => [[Vpslld, Vpsllq], [Vpsllvd, Vpsllvq]],
        (_, Sign::Signed) => [[Vpsrad, Vpsraq], [Vpsravd, Vpsravq]],
        (_, Sign::Unsigned) => [[Vpsrld, Vpsrlq], [Vpsrlvd, Vpsrlvq]],
    }
}
