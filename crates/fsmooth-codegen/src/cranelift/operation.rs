//! Each operation in Cranelift's terms, in the shapes that its instruction selector matches.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self as clif, Endianness, InstBuilder, MemFlagsData, types};
use fsmooth_ir::{BinaryOp, CompareOp, Scalar, UnaryOp};

use super::{Translator, register_type};
use crate::lir::{Addressing, InstData, Lane, Op, Relation, Sign, Type, Value};

/// Accesses never trap, and vectors may be unaligned.
const ACCESS: MemFlagsData = MemFlagsData::new().with_notrap();

impl Translator<'_> {
    pub(super) fn instruction(&mut self, inst: &InstData) {
        match inst.op {
            Op::Call(convention) => self.call(convention, inst),
            Op::Store(addressing, element) => self.store(addressing, element, &inst.args),
            op => self.values[inst.results[0]] = self.expression(op, &inst.args, self.function.ty(inst.results[0])),
        }
    }

    fn expression(&mut self, op: Op, args: &[Value], ty: Type) -> clif::Value {
        let to = register_type(ty);
        match (op, args) {
            (Op::Binary(op, sign), &[x, y]) if !ty.lane.is_float() => self.integer_binary(op, sign, x, y),
            (Op::Binary(op, _), &[x, y]) => self.float_binary(op, x, y),
            (Op::Compare(relation), &[x, y]) => {
                let holds = self.compare(relation, x, y);
                if ty.is_vector() { holds } else { self.cursor.ins().uextend(to, holds) }
            }
            (Op::Choose(relation), &[x, y, if_so, if_not]) => {
                let [if_so, if_not] = [if_so, if_not].map(|side| self.value(side));
                let holds = self.compare(relation, x, y);
                self.cursor.ins().select(holds, if_so, if_not)
            }
            (Op::Address(addressing), _) => {
                let sum = self.scaled_sum(addressing, args);
                self.cursor.ins().iadd_imm_s(sum, i64::from(addressing.displacement))
            }
            (Op::Load(addressing, element), _) => self.load(addressing, element, args, ty),
            _ => {
                let operands = self.values_of(args);
                if ty.is_vector() { self.vector(op, &operands, ty) } else { self.scalar(op, &operands, to) }
            }
        }
    }

    /// An operation whose result is a scalar, or that is the same on vectors.
    fn scalar(&mut self, op: Op, args: &[clif::Value], to: clif::Type) -> clif::Value {
        let ins = self.cursor.ins();
        match (op, args) {
            (Op::MulHigh(Sign::Signed), &[x, y]) => ins.smulhi(x, y),
            (Op::MulHigh(Sign::Unsigned), &[x, y]) => ins.umulhi(x, y),
            (Op::Unary(UnaryOp::Sqrt), &[x]) => ins.sqrt(x),
            (Op::Unary(UnaryOp::Floor), &[x]) => ins.floor(x),
            (Op::Unary(UnaryOp::Ceil), &[x]) => ins.ceil(x),
            (Op::Unary(UnaryOp::Trunc), &[x]) => ins.trunc(x),
            (Op::Unary(UnaryOp::Round), &[x]) => ins.nearest(x),
            (Op::Fma, &[x, y, z]) => ins.fma(x, y, z),
            (Op::Extend(Sign::Signed), &[x]) => ins.sextend(to, x),
            (Op::Extend(Sign::Unsigned), &[x]) => ins.uextend(to, x),
            (Op::Truncate, &[x]) => ins.ireduce(to, x),
            (Op::IntToFloat, &[x]) => ins.fcvt_from_sint(to, x),
            (Op::FloatToInt, &[x]) => ins.fcvt_to_sint_sat(to, x),
            (Op::FloatToFloat, &[x]) if to == types::F64 => ins.fpromote(to, x),
            (Op::FloatToFloat, &[x]) => ins.fdemote(to, x),
            (Op::Bitcast, &[x]) => self.reinterpret(to, x),
            (Op::Extract(lane), &[x]) => ins.extractlane(x, lane),
            (Op::MaskBits, &[mask]) => ins.vhigh_bits(to, mask),
            (Op::StackPointer, []) => ins.get_stack_pointer(to),
            _ => unreachable!("{op:?} is not legal for Cranelift"),
        }
    }

    fn vector(&mut self, op: Op, args: &[clif::Value], ty: Type) -> clif::Value {
        let to = register_type(ty);
        let from = self.cursor.func.dfg.value_type(args[0]);
        let ins = self.cursor.ins();
        match (op, args) {
            (Op::Blend, &[mask, x, y]) => {
                let mask = self.reinterpret(to, mask);
                self.cursor.ins().bitselect(mask, x, y)
            }
            (Op::Extend(Sign::Signed), &[x]) => ins.swiden_low(x),
            (Op::Extend(Sign::Unsigned), &[x]) => ins.uwiden_low(x),
            (Op::Truncate, &[x]) => self.shuffle_words(x, to, |word| word * 2 % 4),
            (Op::IntToFloat, &[x]) if ty.lane == Lane::F64 => {
                let wide = ins.swiden_low(x);
                self.cursor.ins().fcvt_from_sint(to, wide)
            }
            (Op::FloatToInt, &[x]) if from == types::F64X2 => {
                let wide = ins.fcvt_to_sint_sat(types::I64X2, x);
                let zero = self.constant(ty.holding(Lane::I64), 0);
                self.cursor.ins().snarrow(wide, zero)
            }
            (Op::FloatToFloat, &[x]) if ty.lane == Lane::F64 => ins.fvpromote_low(x),
            (Op::FloatToFloat, &[x]) => ins.fvdemote(x),
            (Op::Splat, &[x]) => ins.splat(to, x),
            (Op::SwapLanes(distance), &[x]) => {
                self.shuffle_words(x, to, |word| word ^ (distance * ty.lane.bytes() as u8 / 4))
            }
            (Op::Pack, &[first, ref rest @ ..]) => {
                let vector = ins.splat(to, first);
                (1..).zip(rest).fold(vector, |vector, (lane, &x)| self.cursor.ins().insertlane(vector, x, lane))
            }
            _ => self.scalar(op, args, to),
        }
    }

    fn integer_binary(&mut self, op: BinaryOp, sign: Sign, x: Value, y: Value) -> clif::Value {
        let y = match self.function.constant(y) {
            Some(count) if matches!(op, BinaryOp::Shl | BinaryOp::Shr) => self.constant(Type::I32, count),
            _ => self.value(y),
        };
        let x = self.value(x);
        let ins = self.cursor.ins();
        match (op, sign) {
            (BinaryOp::Add, _) => ins.iadd(x, y),
            (BinaryOp::Sub, _) => ins.isub(x, y),
            (BinaryOp::Mul, _) => ins.imul(x, y),
            (BinaryOp::Div, Sign::Signed) => ins.sdiv(x, y),
            (BinaryOp::Div, Sign::Unsigned) => ins.udiv(x, y),
            (BinaryOp::Rem, Sign::Signed) => ins.srem(x, y),
            (BinaryOp::Rem, Sign::Unsigned) => ins.urem(x, y),
            (BinaryOp::Min | BinaryOp::Least, Sign::Signed) => ins.smin(x, y),
            (BinaryOp::Min | BinaryOp::Least, Sign::Unsigned) => ins.umin(x, y),
            (BinaryOp::Max | BinaryOp::Greatest, Sign::Signed) => ins.smax(x, y),
            (BinaryOp::Max | BinaryOp::Greatest, Sign::Unsigned) => ins.umax(x, y),
            (BinaryOp::And, _) => ins.band(x, y),
            (BinaryOp::Or, _) => ins.bor(x, y),
            (BinaryOp::Xor, _) => ins.bxor(x, y),
            (BinaryOp::Shl, _) => ins.ishl(x, y),
            (BinaryOp::Shr, Sign::Signed) => ins.sshr(x, y),
            (BinaryOp::Shr, Sign::Unsigned) => ins.ushr(x, y),
        }
    }

    fn float_binary(&mut self, op: BinaryOp, x: Value, y: Value) -> clif::Value {
        let ty = self.function.ty(x);
        let [x, y] = [x, y].map(|side| self.value(side));
        let ins = self.cursor.ins();
        match op {
            BinaryOp::Add => ins.fadd(x, y),
            BinaryOp::Sub => ins.fsub(x, y),
            BinaryOp::Mul => ins.fmul(x, y),
            BinaryOp::Div => ins.fdiv(x, y),
            BinaryOp::And => ins.band(x, y),
            BinaryOp::Or => ins.bor(x, y),
            BinaryOp::Xor => ins.bxor(x, y),
            // Only with "less than" does the selection become one instruction.
            BinaryOp::Least | BinaryOp::Greatest => {
                let (low, high) = if op == BinaryOp::Least { (x, y) } else { (y, x) };
                let takes_x = self.compare_floats(FloatCC::LessThan, low, high);
                if ty.is_vector() {
                    self.vector(Op::Blend, &[takes_x, x, y], ty)
                } else {
                    self.cursor.ins().select(takes_x, x, y)
                }
            }
            _ => unreachable!("{op:?} is not legal on floats"),
        }
    }

    pub(super) fn compare(&mut self, Relation(op, sign): Relation, x: Value, y: Value) -> clif::Value {
        let is_float = self.function.ty(x).lane.is_float();
        let [x, y] = [x, y].map(|side| self.value(side));
        let (float, signed, unsigned) = match op {
            CompareOp::Eq => (FloatCC::Equal, IntCC::Equal, IntCC::Equal),
            CompareOp::Ne => (FloatCC::NotEqual, IntCC::NotEqual, IntCC::NotEqual),
            CompareOp::Lt => (FloatCC::LessThan, IntCC::SignedLessThan, IntCC::UnsignedLessThan),
            CompareOp::Le => (FloatCC::LessThanOrEqual, IntCC::SignedLessThanOrEqual, IntCC::UnsignedLessThanOrEqual),
        };
        match sign {
            _ if is_float => self.compare_floats(float, x, y),
            Sign::Signed => self.cursor.ins().icmp(signed, x, y),
            Sign::Unsigned => self.cursor.ins().icmp(unsigned, x, y),
        }
    }

    fn load(&mut self, addressing: Addressing, element: Scalar, args: &[Value], ty: Type) -> clif::Value {
        let (at, offset, to) = (self.scaled_sum(addressing, args), addressing.displacement, register_type(ty));
        let ins = self.cursor.ins();
        match element {
            Scalar::Bool | Scalar::U8 => ins.uload8(to, ACCESS, at, offset),
            Scalar::U16 => ins.uload16(to, ACCESS, at, offset),
            Scalar::I16 => ins.sload16(to, ACCESS, at, offset),
            _ if ty.bytes() < to.bytes() => {
                let half = ins.load(types::F64, ACCESS, at, offset);
                let whole = self.cursor.ins().scalar_to_vector(types::F64X2, half);
                self.reinterpret(to, whole)
            }
            _ => ins.load(to, ACCESS, at, offset),
        }
    }

    fn store(&mut self, addressing: Addressing, element: Scalar, args: &[Value]) {
        let (at, offset, ty) = (self.scaled_sum(addressing, args), addressing.displacement, self.function.ty(args[2]));
        let mut value = self.value(args[2]);
        if ty.bytes() < register_type(ty).bytes() {
            let halves = self.reinterpret(types::F64X2, value);
            value = self.cursor.ins().extractlane(halves, 0);
        }
        match element.bytes() {
            1 => self.cursor.ins().istore8(ACCESS, value, at, offset),
            2 => self.cursor.ins().istore16(ACCESS, value, at, offset),
            _ => self.cursor.ins().store(ACCESS, value, at, offset),
        };
    }

    /// `base + index * scale`
    fn scaled_sum(&mut self, addressing: Addressing, args: &[Value]) -> clif::Value {
        let base = self.value(args[0]);
        if self.function.constant(args[1]).is_some() {
            return base;
        }
        let index = self.value(args[1]);
        let bytes = self.cursor.ins().ishl_imm_u(index, i64::from(addressing.scale.ilog2()));
        self.cursor.ins().iadd(base, bytes)
    }

    /// Rearranges the four 32-bit words, which takes one instruction even with SSE2.
    fn shuffle_words(&mut self, x: clif::Value, to: clif::Type, source: impl Fn(u8) -> u8) -> clif::Value {
        let order = self.cursor.func.dfg.immediates.push((0..16).map(|byte| 4 * source(byte / 4) + byte % 4).collect());
        let bytes = self.reinterpret(types::I8X16, x);
        let shuffled = self.cursor.ins().shuffle(bytes, bytes, order);
        self.reinterpret(to, shuffled)
    }

    /// Cranelift folds a load into SSE's `cmpps` and `cmppd` although they fault on an unaligned address. A bitcast,
    /// which costs no instruction, keeps the load apart.
    fn compare_floats(&mut self, condition: FloatCC, x: clif::Value, y: clif::Value) -> clif::Value {
        let ty = self.cursor.func.dfg.value_type(x);
        let [x, y] = [x, y].map(|side| {
            if !ty.is_vector() {
                return side;
            }
            let bits = self.reinterpret(ty.as_int(), side);
            self.reinterpret(ty, bits)
        });
        self.cursor.ins().fcmp(condition, x, y)
    }

    fn reinterpret(&mut self, to: clif::Type, x: clif::Value) -> clif::Value {
        if self.cursor.func.dfg.value_type(x) == to {
            return x;
        }
        self.cursor.ins().bitcast(to, MemFlagsData::new().with_endianness(Endianness::Little), x)
    }
}
