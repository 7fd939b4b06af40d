//! Loads, stores and addresses.

use cranelift_codegen::binemit::Reloc;
use fsmooth_ir::{BinaryOp, Scalar};
use iced_x86::Mnemonic::{self, *};
use regalloc2::{Operand, PReg, PRegSet};

use super::vector::{merging, zeroing};
use super::{Selector, by_format, by_width, is_general};
use crate::lir::{Addressing, Lane, Op, Source, Type, Value};
use crate::x86::registers::{MASK, VECTOR};
use crate::x86::vcode::{Arg, Base, Kind, Memory, Reg};

impl Selector<'_> {
    pub(super) fn load(&mut self, addressing: Addressing, element: Scalar, args: &[Value], ty: Type) -> Reg {
        if self.ty(args[1]).is_vector() {
            let result = self.fresh(ty);
            let by_index = [[Vgatherdps, Vgatherdpd], [Vgatherqps, Vgatherqpd]];
            let memory = Arg::Memory(self.memory(addressing, args, element.bytes()));
            self.indexed(by_index, ty, args[1], [Arg::Cleared(result), memory], args.get(2).copied());
            return result;
        }
        let memory = Arg::Memory(self.memory(addressing, args, element.bytes() * u32::from(ty.lanes)));
        let mnemonic = match (element, ty.is_vector()) {
            (Scalar::Bool | Scalar::U8 | Scalar::U16, false) => Movzx,
            (Scalar::I16, false) => Movsx,
            (Scalar::Bool | Scalar::U8, true) => Vpmovzxbd,
            (Scalar::U16, true) => Vpmovzxwd,
            (Scalar::I16, true) => Vpmovsxwd,
            _ => plain_move(ty),
        };
        match args.get(2).map(|&mask| self.reg(mask)) {
            None => self.produce(mnemonic, ty, [memory]),
            Some(mask) if self.has_avx512 => self.produce(mnemonic, ty, [memory, zeroing(mask)]),
            Some(mask) => self.produce(by_width(ty, [Vmaskmovps, Vmaskmovpd]), ty, [mask.read(), memory]),
        }
    }

    pub(super) fn store(&mut self, addressing: Addressing, element: Scalar, args: &[Value]) {
        let ty = self.ty(args[2]);
        if let Some(term) = self.increment(addressing, element, args) {
            let term = self.immediate(term).map_or_else(|| self.read(term), |number| Arg::Immediate(number.into()));
            let memory = Arg::Memory(self.memory(addressing, args, ty.bytes()));
            return self.perform(Add, [memory, term]);
        }
        let value = match self.immediate(args[2]) {
            Some(number) if element.bytes() >= 4 => Arg::Immediate(number.into()),
            _ if is_general(ty) => self.reg(args[2]).sized(element.bytes()).read(),
            _ => self.read(args[2]),
        };
        if self.ty(args[1]).is_vector() {
            let by_index = [[Vscatterdps, Vscatterdpd], [Vscatterqps, Vscatterqpd]];
            let memory = Arg::Memory(self.memory(addressing, args, element.bytes()));
            return self.indexed(by_index, ty, args[1], [memory, value], args.get(3).copied());
        }
        let memory = Arg::Memory(self.memory(addressing, args, element.bytes() * u32::from(ty.lanes)));
        let mnemonic = match element.bytes() {
            1 if ty.is_vector() => Vpmovdb,
            2 if ty.is_vector() => Vpmovdw,
            _ => plain_move(ty),
        };
        match args.get(3).map(|&mask| self.reg(mask)) {
            None => self.perform(mnemonic, [memory, value]),
            Some(mask) if self.has_avx512 => self.perform(mnemonic, [memory, value, merging(mask)]),
            Some(mask) => self.perform(by_width(ty, [Vmaskmovps, Vmaskmovpd]), [memory, mask.read(), value]),
        }
    }

    /// What a store adds to the integer that is there already, if that is all it does.
    fn increment(&self, addressing: Addressing, element: Scalar, args: &[Value]) -> Option<Value> {
        let (Op::Binary(BinaryOp::Add, _), &[x, y]) = self.deferred(args[2])? else { return None };
        let is_whole = is_general(self.ty(x)) && element.bytes() == self.ty(x).bytes();
        let is_old = |value| is_whole && self.deferred(value) == Some((Op::Load(addressing, element), &args[..2]));
        [(x, y), (y, x)].into_iter().find_map(|(old, term)| is_old(old).then_some(term))
    }

    /// Emits a gather or a scatter. It clears its mask as it goes, so that gets a register which is then given up.
    fn indexed(&mut self, by_index: [[Mnemonic; 2]; 2], ty: Type, index: Value, args: [Arg; 2], mask: Option<Value>) {
        let mnemonic = by_width(ty, by_index[usize::from(self.ty(index).lane == Lane::I64)]);
        let mask_type = if self.has_avx512 { ty.holding(Lane::Bit) } else { ty };
        let mask = match mask {
            Some(mask) => self.reg(mask),
            None => self.constant(mask_type, mask_type.lane.all_ones()),
        };
        // Taking ymm4 keeps the index out of it, which QEMU 7.2 reads as no index at all.
        let register = if self.has_avx512 { PReg::new(7, MASK) } else { PReg::new(4, VECTOR) };
        let operand = Operand::reg_fixed_use(mask.vreg, register);
        let mask =
            if self.has_avx512 { Arg::Mask { mask: operand, zeroes: false } } else { Arg::Reg(operand, mask.bytes) };
        self.vcode.push(Kind::Plain(mnemonic), args.into_iter().chain([mask]), PRegSet::empty().with(register));
    }

    pub(super) fn address(&mut self, addressing: Addressing, args: &[Value]) -> Reg {
        let memory = self.memory(addressing, args, 0);
        self.produce(Lea, Type::I64, [Arg::Memory(memory)])
    }

    pub(super) fn stack_pointer(&mut self) -> Reg {
        self.produce(Lea, Type::I64, [Arg::Memory(Memory::at(Base::Slot(0), 0))])
    }

    /// So many bytes at the address that the first two arguments give.
    pub(super) fn memory(&mut self, addressing: Addressing, args: &[Value], bytes: u32) -> Memory {
        let index = self.immediate(args[1]).is_none().then(|| self.reg(args[1]));
        let base = match self.function.values[args[0]].source {
            Source::Slot(slot) => Base::Slot(slot),
            Source::Symbol(symbol) if index.is_none() && self.function.symbols[symbol].is_near() => {
                Base::Symbol(self.function.symbols[symbol].clone(), Reloc::X86PCRel4)
            }
            _ => Base::Reg(self.reg(args[0]).vreg),
        };
        Memory { index, scale: addressing.scale, displacement: addressing.displacement, ..Memory::at(base, bytes) }
    }
}

fn plain_move(ty: Type) -> Mnemonic {
    if is_general(ty) { Mov } else { by_format(ty, [Vmovups, Vmovupd, Vmovss, Vmovsd]) }
}
