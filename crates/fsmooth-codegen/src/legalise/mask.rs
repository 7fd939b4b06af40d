//! Truth values and masks: comparing, combining and selecting.

use fsmooth_ir::{BinaryOp, CompareOp};

use super::{Legaliser, Target};
use crate::lir::{Lane, Op, Relation, Sign, Type, Value};

impl Legaliser<'_> {
    pub(super) fn compare(&mut self, op: CompareOp, sign: Sign, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        let compare = Op::Compare(Relation(op, sign));
        if !ty.is_vector() {
            return self.emit(compare, &[x, y], Type::I32);
        }
        let is_limited = self.target == Target::Avx2 && !ty.lane.is_float();
        match (op, sign) {
            (CompareOp::Ne | CompareOp::Le, _) if is_limited => {
                let opposite =
                    self.compare(if op == CompareOp::Ne { CompareOp::Eq } else { CompareOp::Lt }, sign, y, x);
                self.not(opposite)
            }
            (CompareOp::Lt, Sign::Unsigned) if is_limited => {
                let [x, y] = [x, y].map(|side| self.binary_with(BinaryOp::Xor, side, ty.lane.sign_bit()));
                self.compare(op, Sign::Signed, x, y)
            }
            _ if self.target == Target::Avx512 => self.emit(compare, &[x, y], ty.holding(Lane::Bit)),
            _ => {
                let mask = self.emit(compare, &[x, y], ty.as_integers());
                self.widen_mask(mask)
            }
        }
    }

    /// `x op bits`, signed.
    pub(super) fn compare_with(&mut self, op: CompareOp, x: Value, bits: u64) -> Value {
        let y = self.builder.bits(self.ty(x), bits);
        self.compare(op, Sign::Signed, x, y)
    }

    pub(super) fn compare_truths(&mut self, op: CompareOp, x: Value, y: Value) -> Value {
        let (logic, x) = match op {
            CompareOp::Ne => (BinaryOp::Xor, x),
            CompareOp::Eq => (BinaryOp::Xor, self.not(x)),
            CompareOp::Lt => (BinaryOp::And, self.not(x)),
            CompareOp::Le => (BinaryOp::Or, self.not(x)),
        };
        self.logic(logic, x, y)
    }

    pub(super) fn not(&mut self, truth: Value) -> Value {
        let ty = self.ty(truth);
        let set = self.bits(ty, if ty.is_vector() { u64::MAX } else { 1 });
        self.logic(BinaryOp::Xor, truth, set)
    }

    /// `And`, `Or` or `Xor`. Masks that came from narrow lanes are combined there, where they may be used.
    pub(super) fn logic(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        let was_narrow = |mask| self.operands::<1>(Op::Extend(Sign::Signed), mask).is_some();
        if self.ty(x).is_vector() && was_narrow(x) && (was_narrow(y) || self.constant(y).is_some()) {
            let [x, y] = [x, y].map(|mask| self.resize(Sign::Signed, mask, Lane::I32));
            let combined = self.binary(op, x, y);
            return self.widen_mask(combined);
        }
        self.binary(op, x, y)
    }

    pub(super) fn splat_truth(&mut self, truth: Value, lanes: u8) -> Value {
        if let Some(known) = self.constant(truth) {
            return self.builder.bits(self.target.mask_type(lanes), known.wrapping_neg());
        }
        let numbers = self.splat(truth, lanes);
        self.compare_with(CompareOp::Eq, numbers, 1)
    }

    pub(super) fn select(&mut self, condition: Value, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        if !ty.is_vector() {
            let test = self.test(condition);
            return self.emit(Op::Choose(test.relation), [test.compared, test.order([x, y])].as_flattened(), ty);
        }
        if ty.lane == Lane::Bit {
            let differences = self.binary(BinaryOp::Xor, x, y);
            let flips = self.binary(BinaryOp::And, condition, differences);
            return self.binary(BinaryOp::Xor, flips, y);
        }
        let mask = self.mask_for(ty, condition);
        // Without mask registers, clearing lanes is cheaper than blending.
        let zero_side = [y, x].iter().position(|&side| self.constant(side) == Some(0));
        if let Some(side) = zero_side.filter(|_| self.target != Target::Avx512) {
            let (kept, mask) = if side == 0 { (x, mask) } else { (y, self.binary_with(BinaryOp::Xor, mask, u64::MAX)) };
            let bits = self.bitcast(kept, ty.as_integers().lane);
            let cleared = self.binary(BinaryOp::And, bits, mask);
            return self.bitcast(cleared, ty.lane);
        }
        match self.operands(Op::plain(BinaryOp::Xor), mask) {
            Some([opposite, set]) if self.constant(set).is_some_and(|bits| bits != 0) => {
                self.emit(Op::Blend, &[opposite, y, x], ty)
            }
            _ => self.emit(Op::Blend, &[mask, x, y], ty),
        }
    }

    /// The mask in the form that an operation on this type takes.
    pub(super) fn mask_for(&mut self, ty: Type, mask: Value) -> Value {
        if self.target == Target::Avx512 { mask } else { self.resize(Sign::Signed, mask, ty.as_integers().lane) }
    }

    /// Every mask is widened where it is made, so outside loops if it is invariant. If nothing needs that, it is dead.
    fn widen_mask(&mut self, mask: Value) -> Value {
        let wide = self.target.mask_type(self.ty(mask).lanes);
        self.resize(Sign::Signed, mask, wide.lane)
    }
}
