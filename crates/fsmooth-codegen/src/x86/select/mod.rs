//! Instruction selection, in one forward pass. An operation that can become part of its only user, such as a load,
//! is [put off](schedule) until that user asks for it as an [operand].

mod control;
mod convert;
mod integer;
mod lanes;
mod memory;
mod operand;
mod schedule;
mod vector;

use cranelift_entity::SecondaryMap;
use iced_x86::Mnemonic;
use regalloc2::{Operand, PRegSet, VReg};

use self::schedule::Schedule;
use super::registers::{GENERAL, MASK, VECTOR};
use super::vcode::{Arg, Kind, Reg, VCode};
use crate::code::Placement;
use crate::lir::{Function, InstData, Lane, Op, Type, Value};

pub fn select(function: &Function, has_avx512: bool, placement: Placement) -> VCode {
    let mut selector = Selector {
        function,
        has_avx512,
        placement,
        schedule: Schedule::new(function, has_avx512),
        position: 0,
        registers: SecondaryMap::with_default(VReg::invalid()),
        vcode: VCode::default(),
    };
    selector.vcode.vector_bytes = function.values.values().map(|value| value.ty.bytes()).fold(16, u32::max);
    selector.body();
    selector.vcode
}

struct Selector<'a> {
    function: &'a Function,
    has_avx512: bool,
    placement: Placement,
    schedule: Schedule,
    /// Of the instruction being selected, as the schedule counts.
    position: u32,
    registers: SecondaryMap<Value, VReg>,
    vcode: VCode,
}

impl Selector<'_> {
    fn instruction(&mut self, inst: &InstData) {
        match inst.op {
            Op::Call(_) => self.call(inst),
            Op::Store(addressing, element) => self.store(addressing, element, &inst.args),
            _ if self.schedule.is_deferred(inst.results[0]) => {}
            op => self.registers[inst.results[0]] = self.expression(op, &inst.args, self.ty(inst.results[0])).vreg,
        }
    }

    fn expression(&mut self, op: Op, args: &[Value], ty: Type) -> Reg {
        match (op, args) {
            (Op::Binary(op, sign), &[x, y]) if is_general(ty) => self.integer_binary(op, sign, x, y),
            (Op::Binary(op, _), &[x, y]) if ty.lane == Lane::Bit => self.mask_logic(op, x, y),
            (Op::Binary(..) | Op::MulHalves, &[x, y]) => self.vector_binary(op, x, y, None),
            (Op::MulHigh(sign), &[x, y]) => self.multiply_high(sign, x, y),
            (Op::Unary(op), &[x]) => self.float_unary(op, x),
            (Op::Fma, &[x, y, z]) => self.fused([x, y, z], None),
            (Op::Compare(relation), &[x, y]) if ty.is_vector() => self.compare_lanes(relation, x, y, None),
            (Op::Compare(relation), &[x, y]) => self.truth(relation, x, y),
            (Op::Choose(relation), &[x, y, if_so, if_not]) => self.choose(relation, [x, y], [if_so, if_not]),
            (Op::Blend, &[mask, x, y]) => self.blend(mask, x, y),
            (Op::Splat, &[x]) => self.splat(x, ty),
            (Op::SwapLanes(distance), &[x]) => self.swap_lanes(x, distance),
            (Op::Extract(lane), &[x]) => self.extract(x, lane, ty),
            (Op::Interleave { bytes, upper }, &[x, y]) => self.interleave(bytes, upper, x, y),
            (Op::Pack, _) => self.pack(args),
            (Op::MaskBits, &[mask]) => self.mask_bits(mask),
            (Op::Address(addressing), _) => self.address(addressing, args),
            (Op::Load(addressing, element), _) => self.load(addressing, element, args, ty),
            (Op::StackPointer, _) => self.stack_pointer(),
            _ => self.convert(op, args[0], ty),
        }
    }

    fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    fn fresh(&mut self, ty: Type) -> Reg {
        let class = match ty.lane {
            Lane::Bit => MASK,
            _ if is_general(ty) => GENERAL,
            _ => VECTOR,
        };
        Reg { vreg: self.vcode.new_register(class), bytes: ty.bytes() }
    }

    /// Emits an instruction with exactly these arguments.
    fn perform(&mut self, mnemonic: Mnemonic, args: impl IntoIterator<Item = Arg>) {
        self.vcode.push(Kind::Plain(mnemonic), args, PRegSet::empty());
    }

    /// Emits an instruction that writes its first operand.
    fn produce(&mut self, mnemonic: Mnemonic, ty: Type, sources: impl IntoIterator<Item = Arg>) -> Reg {
        let result = self.fresh(ty);
        self.perform(mnemonic, [result.write()].into_iter().chain(sources));
        result
    }

    /// Emits an instruction that reads and writes its first operand. The allocator copies it if it is still needed.
    fn update(&mut self, mnemonic: Mnemonic, old: Reg, sources: impl IntoIterator<Item = Arg>) -> Reg {
        let result = Reg { vreg: self.vcode.new_register(old.vreg.class()), ..old };
        let tied =
            [Arg::Reg(Operand::reg_reuse_def(result.vreg, 1), old.bytes), Arg::Implicit(Operand::reg_use(old.vreg))];
        self.perform(mnemonic, tied.into_iter().chain(sources));
        result
    }
}

/// Whether it lives in a general-purpose register.
fn is_general(ty: Type) -> bool {
    !ty.is_vector() && !ty.lane.is_float()
}

/// Of two mnemonics, the one for lanes of 32 bits or of 64.
fn by_width(ty: Type, [narrow, wide]: [Mnemonic; 2]) -> Mnemonic {
    if ty.lane.bytes() == 4 { narrow } else { wide }
}

/// Of four mnemonics, the one for packed singles, packed doubles, a single or a double.
fn by_format(ty: Type, [ps, pd, ss, sd]: [Mnemonic; 4]) -> Mnemonic {
    by_width(ty, if ty.is_vector() { [ps, pd] } else { [ss, sd] })
}
