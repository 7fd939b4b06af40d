//! A value as an operand: in a register, in memory, broadcast from memory, or immediate.
//!
//! Constants are read from a pool at every use. That costs a load, of which there are usually some to spare, and
//! leaves all the registers to the computation.

use std::sync::Arc;

use cranelift_codegen::binemit::Reloc;
use fsmooth_ir::BinaryOp;
use iced_x86::Mnemonic;
use regalloc2::PRegSet;

use super::{Selector, by_format, by_width, is_general};
use crate::code::{Placement, Symbol};
use crate::lir::{Lane, Op, Source, Type, Value};
use crate::x86::vcode::{Arg, Base, Kind, Memory, Reg};

impl<'a> Selector<'a> {
    pub(super) fn reg(&mut self, value: Value) -> Reg {
        let ty = self.ty(value);
        match self.function.values[value].source {
            Source::Constant(bits) => self.constant(ty, bits),
            Source::Slot(slot) => self.produce(Mnemonic::Lea, ty, [Arg::Memory(Memory::at(Base::Slot(slot), 0))]),
            Source::Symbol(symbol) => self.symbol(self.function.symbols[symbol].clone()),
            Source::Param | Source::Inst(_) => match self.deferred(value) {
                Some((op, args)) => self.expression(op, args, ty),
                None => Reg { vreg: self.registers[value], bytes: ty.bytes() },
            },
        }
    }

    pub(super) fn read(&mut self, value: Value) -> Arg {
        self.reg(value).read()
    }

    /// In a register or in memory.
    pub(super) fn source(&mut self, value: Value) -> Arg {
        let ty = self.ty(value);
        match (self.function.constant(value), self.deferred(value)) {
            // The instruction would read more than there is.
            _ if ty.is_vector() && ty.bytes() < 16 => self.read(value),
            (Some(bits), _) if bits != 0 && !is_general(ty) => Arg::Memory(pooled(ty.lane, bits, ty.bytes())),
            (Some(_), _) => self.read(value),
            (_, Some((Op::Load(addressing, element), args))) if element.bytes() == ty.lane.bytes() => {
                Arg::Memory(self.memory(addressing, args, ty.bytes()))
            }
            (_, Some(_)) => self.read(value),
            (_, None) => self.reg(value).read_anywhere(),
        }
    }

    /// For an instruction that can also broadcast one element from memory, where there is AVX-512.
    pub(super) fn arithmetic_source(&mut self, value: Value) -> Arg {
        let ty = self.ty(value);
        let element = match (self.function.constant(value), self.deferred_splat_of_load(value)) {
            _ if !self.has_avx512 || !ty.is_vector() => return self.source(value),
            (Some(bits), _) => pooled(ty.lane, bits, ty.lane.bytes()),
            (_, Some(load)) => match self.source(load) {
                Arg::Memory(element) => element,
                _ => unreachable!("a deferred load of a whole lane is a memory operand"),
            },
            _ => return self.source(value),
        };
        Arg::Memory(Memory { is_broadcast: true, ..element })
    }

    /// For a packed instruction, which reads 16 bytes even if it is used on a scalar.
    pub(super) fn packed_source(&mut self, value: Value) -> Arg {
        match self.function.constant(value) {
            _ if self.ty(value).is_vector() => self.arithmetic_source(value),
            Some(bits) => Arg::Memory(pooled(self.ty(value).lane, bits, 16)),
            None => self.read(value),
        }
    }

    /// For an integer instruction that takes no immediate.
    pub(super) fn pooled_source(&mut self, value: Value) -> Arg {
        let ty = self.ty(value);
        self.function
            .constant(value)
            .map_or_else(|| self.source(value), |bits| Arg::Memory(pooled(ty.lane, bits, ty.bytes())))
    }

    /// In a register, in memory or immediate.
    pub(super) fn integer_source(&mut self, value: Value) -> Arg {
        self.immediate(value).map_or_else(|| self.source(value), |number| Arg::Immediate(number.into()))
    }

    pub(super) fn immediate(&self, value: Value) -> Option<i32> {
        self.function.integer(value).filter(|_| is_general(self.ty(value)))?.try_into().ok()
    }

    /// Whether it is best read by the instruction itself, as its last operand.
    pub(super) fn is_in_memory(&self, value: Value) -> bool {
        self.function.constant(value).is_some()
            || matches!(self.deferred(value), Some((Op::Load(..), _)))
            || (self.has_avx512 && self.deferred_splat_of_load(value).is_some())
    }

    /// Whether its register can be overwritten without a copy.
    pub(super) fn is_expendable(&self, value: Value) -> bool {
        self.function.constant(value).is_some() || self.schedule.is_dead_after(value, self.position)
    }

    /// The operation that gives the value, if it has not been emitted.
    pub(super) fn deferred(&self, value: Value) -> Option<(Op, &'a [Value])> {
        self.function.definition(value).filter(|_| self.schedule.is_deferred(value))
    }

    /// The `x` of a deferred `x xor bits`.
    pub(super) fn flipped(&self, value: Value, bits: u64) -> Option<Value> {
        let (Op::Binary(BinaryOp::Xor, _), &[x, flips]) = self.deferred(value)? else { return None };
        (self.function.constant(flips) == Some(bits)).then_some(x)
    }

    fn deferred_splat_of_load(&self, value: Value) -> Option<Value> {
        let (Op::Splat, &[lane]) = self.deferred(value)? else { return None };
        matches!(self.deferred(lane)?, (Op::Load(_, element), _) if element.bytes() >= 4).then_some(lane)
    }

    /// It leaves the flags alone.
    pub(super) fn constant(&mut self, ty: Type, bits: u64) -> Reg {
        use Mnemonic::*;
        match ty.lane {
            Lane::Bit => {
                let lanes = Memory { bytes: 2, ..pooled(Lane::I32, (bits << ty.lanes) - bits, 4) };
                self.produce(Kmovw, ty, [Arg::Memory(lanes)])
            }
            _ if is_general(ty) => match u32::try_from(bits) {
                Ok(low) => self.produce(Mov, Type::I32, [Arg::Immediate(low.cast_signed().into())]).sized(ty.bytes()),
                Err(_) => self.produce(Mov, ty, [Arg::Immediate(bits.cast_signed())]),
            },
            _ if bits == 0 => {
                let zero = self.fresh(ty);
                self.vcode.push(Kind::Nothing, [Arg::Cleared(zero)], PRegSet::empty());
                zero
            }
            lane => {
                let load = by_format(ty, [Vpbroadcastd, Vpbroadcastq, Vmovss, Vmovsd]);
                self.produce(load, ty, [Arg::Memory(pooled(lane, bits, lane.bytes()))])
            }
        }
    }

    /// A constant vector whose lanes differ.
    pub(super) fn table(&mut self, bytes: Arc<[u8]>, ty: Type) -> Reg {
        let location = Memory::at(Base::Symbol(Symbol::Data(bytes), Reloc::X86PCRel4), ty.bytes());
        self.produce(Mnemonic::Vmovups, ty, [Arg::Memory(location)])
    }

    fn symbol(&mut self, symbol: Symbol) -> Reg {
        let (kind, relocation, bytes) = match self.placement {
            _ if symbol.is_near() => (Kind::Plain(Mnemonic::Lea), Reloc::X86PCRel4, 0),
            Placement::Object => (Kind::Plain(Mnemonic::Mov), Reloc::X86GOTPCRel4, 8),
            Placement::ThisProcess => (Kind::Absolute, Reloc::Abs8, 0),
        };
        let address = self.fresh(Type::I64);
        let location = Arg::Memory(Memory::at(Base::Symbol(symbol, relocation), bytes));
        self.vcode.push(kind, [address.write(), location], PRegSet::empty());
        address
    }

    /// Moves bits between a general-purpose register and the lowest lane of a vector register.
    pub(super) fn cross(&mut self, source: Arg, to: Type) -> Reg {
        self.produce(by_width(to, [Mnemonic::Vmovd, Mnemonic::Vmovq]), to, [source])
    }
}

/// So many bytes of the constant pool.
fn pooled(lane: Lane, bits: u64, bytes: u32) -> Memory {
    Memory::at(Base::Symbol(Symbol::Data(lane.repeat(bits, bytes).collect()), Reloc::X86PCRel4), bytes)
}
