//! A nest's stack frame. From `rsp` upwards: spills, stack slots, and the `rsp` from before it was aligned.
//! There is no frame pointer, since loop nests are short of integer registers.

use iced_x86::{Mnemonic, Register};
use regalloc2::{Allocation, Edit, Output, PRegSet, SpillSlot};

use super::assembler::{Address, Assembler, Operand};
use super::registers::{self, CALLEE_SAVED};
use super::vcode::{Kind, SPILL_UNIT, VCode};
use crate::lir;

const ALIGNMENT: u32 = 64;
const PAGE: u32 = 4096;
const RSP: Operand = Operand::Register(Register::RSP);
/// No argument arrives in it.
const SCRATCH: Operand = Operand::Register(Register::RAX);

pub struct Frame {
    saved: Vec<Register>,
    /// Where the stack slots start.
    pub slots: u32,
    /// Zero if `rsp` need not move.
    bytes: u32,
}

impl Frame {
    pub fn new(function: &lir::Function, vcode: &VCode, allocation: &Output) -> Frame {
        let moved_to = allocation.edits.iter().map(|&(_, Edit::Move { to, .. })| to);
        let used: PRegSet = allocation.allocs.iter().copied().chain(moved_to).filter_map(Allocation::as_reg).collect();
        let saved = CALLEE_SAVED.into_iter().filter(|&register| used.contains(register));

        let slots = (allocation.num_spillslots as u32 * SPILL_UNIT).next_multiple_of(ALIGNMENT);
        let end = slots + function.slot_bytes;
        let is_needed = end > 0 || vcode.insts.iter().any(|inst| matches!(inst.kind, Kind::Call));
        let bytes = if is_needed { (end + 8).next_multiple_of(ALIGNMENT) } else { 0 };
        Frame { saved: saved.map(|register| registers::name(register, 8)).collect(), slots, bytes }
    }

    pub fn spill(slot: SpillSlot, bytes: u32) -> Operand<'static> {
        Operand::Memory(Address::in_frame(slot.index() as u32 * SPILL_UNIT, bytes))
    }

    pub fn enter(&self, assembler: &mut Assembler) {
        self.saved.iter().for_each(|&register| assembler.put(Mnemonic::Push, &[Operand::Register(register)]));
        if self.bytes == 0 {
            return;
        }
        assembler.put(Mnemonic::Mov, &[SCRATCH, RSP]);
        assembler.put(Mnemonic::And, &[RSP, Operand::Immediate(-i64::from(ALIGNMENT))]);
        // Touch every page, so that a large frame cannot step over the guard below the stack.
        let mut remaining = self.bytes;
        while remaining > 0 {
            let step = remaining.min(PAGE - ALIGNMENT);
            assembler.put(Mnemonic::Sub, &[RSP, Operand::Immediate(step.into())]);
            if self.bytes > step {
                assembler.put(Mnemonic::Mov, &[Operand::Memory(Address::in_frame(0, 8)), SCRATCH]);
            }
            remaining -= step;
        }
        assembler.put(Mnemonic::Mov, &[self.old_stack_pointer(), SCRATCH]);
    }

    pub fn leave(&self, assembler: &mut Assembler) {
        if self.bytes > 0 {
            assembler.put(Mnemonic::Mov, &[RSP, self.old_stack_pointer()]);
        }
        self.saved.iter().rev().for_each(|&register| assembler.put(Mnemonic::Pop, &[Operand::Register(register)]));
        assembler.put(Mnemonic::Vzeroupper, &[]);
        assembler.put(Mnemonic::Ret, &[]);
    }

    fn old_stack_pointer(&self) -> Operand<'static> {
        Operand::Memory(Address::in_frame(self.bytes - 8, 8))
    }
}
