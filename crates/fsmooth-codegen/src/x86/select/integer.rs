//! Scalar integers, and all that goes through the flags. The upper half of an `I32`'s register is unspecified.

use fsmooth_ir::{BinaryOp, CompareOp};
use iced_x86::Mnemonic::*;
use regalloc2::Operand;

use super::{Selector, by_width};
use crate::lir::{Lane, Op, Relation, Sign, Type, Value};
use crate::x86::jumps::Condition;
use crate::x86::registers::{RAX, RDX};
use crate::x86::vcode::{Arg, Base, Memory, Reg};

impl Selector<'_> {
    pub(super) fn integer_binary(&mut self, op: BinaryOp, sign: Sign, x: Value, y: Value) -> Reg {
        let ty = self.ty(x);
        let prefers_swapped = !self.is_in_memory(y) && (self.is_in_memory(x) || !self.is_expendable(x));
        let (x, y) = if op.commutes() && prefers_swapped { (y, x) } else { (x, y) };
        let (mnemonic, by_register) = match (op, sign) {
            (BinaryOp::Div | BinaryOp::Rem, _) => return self.divide(op, sign, x, y),
            (BinaryOp::Add, _) if !self.is_expendable(x) && (self.immediate(y).is_some() || !self.is_in_memory(y)) => {
                return self.add_without_overwriting(x, y);
            }
            (BinaryOp::Sub, _) if self.immediate(x) == Some(0) => {
                let y = self.reg(y);
                return self.update(Neg, y, []);
            }
            (BinaryOp::Mul, _) if self.immediate(y).is_some() => {
                let factors = [self.source(x), self.integer_source(y)];
                return self.produce(Imul, ty, factors);
            }
            (BinaryOp::Add, _) => (Add, None),
            (BinaryOp::Sub, _) => (Sub, None),
            (BinaryOp::Mul, _) => (Imul, None),
            (BinaryOp::And, _) => (And, None),
            (BinaryOp::Or, _) => (Or, None),
            (BinaryOp::Xor, _) => (Xor, None),
            (BinaryOp::Shl, _) => (Shl, Some(Shlx)),
            (BinaryOp::Shr, Sign::Signed) => (Sar, Some(Sarx)),
            (BinaryOp::Shr, Sign::Unsigned) => (Shr, Some(Shrx)),
            _ => unreachable!("{op:?} is not legal on scalar integers"),
        };
        if let Some(shift) = by_register.filter(|_| self.immediate(y).is_none()) {
            let sources = [self.source(x), self.read(y)];
            return self.produce(shift, ty, sources);
        }
        let (x, y) = (self.reg(x), self.integer_source(y));
        self.update(mnemonic, x, [y])
    }

    fn add_without_overwriting(&mut self, x: Value, y: Value) -> Reg {
        let mut sum = Memory::at(Base::Reg(self.reg(x).vreg), 0);
        match self.immediate(y) {
            Some(term) => sum.displacement = term,
            None => sum.index = Some(self.reg(y).sized(8)),
        }
        self.produce(Lea, self.ty(x), [Arg::Memory(sum)])
    }

    fn divide(&mut self, op: BinaryOp, sign: Sign, x: Value, y: Value) -> Reg {
        let (ty, low, divisor) = (self.ty(x), self.reg(x), self.read(y));
        let (mnemonic, high) = match sign {
            Sign::Signed => (Idiv, self.update(Sar, low, [Arg::Immediate(i64::from(ty.lane.bits()) - 1)])),
            Sign::Unsigned => (Div, self.constant(ty, 0)),
        };
        let high = Arg::Implicit(Operand::reg_fixed_use(high.vreg, RDX));
        let [quotient, remainder] = self.on_accumulator(mnemonic, low, [divisor, high]);
        if op == BinaryOp::Div { quotient } else { remainder }
    }

    pub(super) fn multiply_high(&mut self, sign: Sign, x: Value, y: Value) -> Reg {
        let (x, y) = (self.read(x), self.reg(y));
        self.on_accumulator(if sign == Sign::Signed { Imul } else { Mul }, y, [x])[1]
    }

    /// Emits an instruction that reads `rax`, and gives what it leaves in `rax` and `rdx`.
    fn on_accumulator(
        &mut self,
        mnemonic: iced_x86::Mnemonic,
        input: Reg,
        others: impl IntoIterator<Item = Arg>,
    ) -> [Reg; 2] {
        let [low, high] = [(); 2].map(|()| self.fresh(Type::I64).sized(input.bytes));
        let fixed = [
            Operand::reg_fixed_use(input.vreg, RAX),
            Operand::reg_fixed_def(low.vreg, RAX),
            Operand::reg_fixed_def(high.vreg, RDX),
        ];
        self.perform(mnemonic, others.into_iter().chain(fixed.map(Arg::Implicit)));
        [low, high]
    }

    pub(super) fn truth(&mut self, relation: Relation, x: Value, y: Value) -> Reg {
        let condition = self.set_flags(relation, x, y);
        let byte = self.fresh(Type::I32).sized(1);
        self.perform(condition.set(), [byte.write()]);
        self.produce(Movzx, Type::I32, [byte.read()])
    }

    pub(super) fn choose(&mut self, relation: Relation, [x, y]: [Value; 2], [if_so, if_not]: [Value; 2]) -> Reg {
        let ty = self.ty(if_so);
        if !ty.lane.is_float() {
            let swaps = self.is_in_memory(if_not) || (self.is_expendable(if_so) && !self.is_expendable(if_not));
            let (kept, moved) = if swaps { (if_so, if_not) } else { (if_not, if_so) };
            let (kept, moved) = (self.reg(kept), self.pooled_source(moved));
            let condition = self.set_flags(relation, x, y);
            return self.update(if swaps { condition.negated() } else { condition }.conditional_move(), kept, [moved]);
        }
        let mask = if self.ty(x) == ty {
            self.compare_lanes(relation, x, y, None)
        } else if self.has_avx512 {
            let truth = self.truth(relation, x, y);
            self.produce(Kmovw, ty.holding(Lane::Bit), [truth.read()])
        } else {
            let truth = self.truth(relation, x, y);
            let ones = self.update(Neg, truth.sized(8), []);
            self.cross(ones.read(), ty.holding(Lane::F64))
        };
        self.blend_by(mask, if_so, if_not)
    }

    /// Compares scalars, and gives the condition under which the relation holds.
    pub(super) fn set_flags(&mut self, relation: Relation, x: Value, y: Value) -> Condition {
        let Relation(op, sign) = relation;
        if self.ty(x).lane.is_float() {
            return self.set_flags_from_floats(relation, x, y);
        }
        let swaps = self.is_in_memory(x) && self.immediate(y).is_none();
        let (x, y) = if swaps { (y, x) } else { (x, y) };
        let is_zero_test = matches!(op, CompareOp::Eq | CompareOp::Ne) && self.immediate(y) == Some(0);
        match self.deferred(x).filter(|_| is_zero_test) {
            Some((Op::MaskBits, &[mask])) if self.has_avx512 => {
                let mask = self.reg(mask);
                self.perform(Kortestw, [mask.read(), mask.read()]);
            }
            Some((Op::Binary(BinaryOp::And, _), &[tested, bits])) if self.immediate(bits).is_some() => {
                let sources = [self.source(tested), self.integer_source(bits)];
                self.perform(Test, sources);
            }
            _ => {
                let x = if self.immediate(y).is_some() { self.source(x) } else { self.read(x) };
                let y = self.integer_source(y);
                self.perform(Cmp, [x, y]);
            }
        }
        let [less, greater] = match sign {
            Sign::Signed => [Condition::LESS, Condition::GREATER],
            Sign::Unsigned => [Condition::BELOW, Condition::ABOVE],
        };
        let (less, greater) = if swaps { (greater, less) } else { (less, greater) };
        match op {
            CompareOp::Eq => Condition::EQUAL,
            CompareOp::Ne => Condition::EQUAL.negated(),
            CompareOp::Lt => less,
            CompareOp::Le => greater.negated(),
        }
    }

    /// NaN sets the flags for both "below" and "equal", so orders are tested backwards, and equality through a mask.
    fn set_flags_from_floats(&mut self, relation: Relation, x: Value, y: Value) -> Condition {
        if let Relation(op @ (CompareOp::Lt | CompareOp::Le), _) = relation {
            let sources = [self.read(y), self.source(x)];
            self.perform(by_width(self.ty(x), [Vucomiss, Vucomisd]), sources);
            return if op == CompareOp::Lt { Condition::ABOVE } else { Condition::BELOW.negated() };
        }
        let mask = self.compare_lanes(relation, x, y, None);
        let bits = self.produce(if self.has_avx512 { Kmovw } else { Vmovd }, Type::I32, [mask.read()]);
        self.perform(Test, [bits.read(), bits.read()]);
        Condition::EQUAL.negated()
    }
}
