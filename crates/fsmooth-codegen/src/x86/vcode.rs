//! x86 instructions over virtual registers, in the form that regalloc2 reads.

use std::ops::Range;

use cranelift_codegen::binemit::Reloc;
use iced_x86::Mnemonic;
use regalloc2::{Block, InstRange, Operand, PRegSet, RegClass, VReg};
use smallvec::SmallVec;

use super::jumps::Condition;
use super::registers::{GENERAL, MASK, VECTOR};
use crate::code::Symbol;

/// The bytes in one of regalloc2's spill slots.
pub const SPILL_UNIT: u32 = 8;

#[derive(Default)]
pub struct VCode {
    /// The entry comes first, and loops are contiguous, which is how regalloc2 finds them.
    pub blocks: Vec<BlockData>,
    pub insts: Vec<Inst>,
    pub args: Vec<Arg>,
    operands: Vec<Operand>,
    register_count: usize,
    /// The size of the widest vector, which is what a move or a spill of any vector register takes.
    pub vector_bytes: u32,
}

#[derive(Default)]
pub struct BlockData {
    pub params: Vec<VReg>,
    pub insts: Range<usize>,
    pub successors: SmallVec<[Block; 2]>,
    pub predecessors: SmallVec<[Block; 2]>,
    /// What its jump passes.
    pub outgoing: Vec<VReg>,
    pub is_cold: bool,
    pub starts_loop: bool,
    pub starts_innermost_loop: bool,
}

pub struct Inst {
    pub kind: Kind,
    pub args: Range<usize>,
    operands: Range<usize>,
    clobbers: PRegSet,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Plain(Mnemonic),
    /// No instruction, only its arguments' effects.
    Nothing,
    /// `vzeroupper` and `call`, as one, so that no spill can come between them.
    Call,
    /// Like `lea` of a symbol, but from any distance.
    Absolute,
    Jump,
    /// To the first successor if the condition holds, and otherwise to the second.
    Branch(Condition),
    Return,
}

/// So many of the low bytes of a virtual register.
#[derive(Clone, Copy)]
pub struct Reg {
    pub vreg: VReg,
    pub bytes: u32,
}

impl Reg {
    pub fn sized(self, bytes: u32) -> Reg {
        Reg { bytes, ..self }
    }

    pub fn read(self) -> Arg {
        Arg::Reg(Operand::reg_use(self.vreg), self.bytes)
    }

    /// From its spill slot, if it is there.
    pub fn read_anywhere(self) -> Arg {
        Arg::Reg(Operand::any_use(self.vreg), self.bytes)
    }

    pub fn write(self) -> Arg {
        Arg::Reg(Operand::reg_def(self.vreg), self.bytes)
    }
}

#[derive(Clone)]
pub enum Arg {
    Reg(Operand, u32),
    /// A vector result that shares no register with an input, and is zeroed first.
    Cleared(Reg),
    /// A register that the instruction uses without naming it.
    Implicit(Operand),
    /// The lanes to write. The others are kept or zeroed.
    Mask {
        mask: Operand,
        zeroes: bool,
    },
    Memory(Memory),
    Immediate(i64),
}

#[derive(Clone)]
pub struct Memory {
    pub base: Base,
    pub index: Option<Reg>,
    pub scale: u32,
    pub displacement: i32,
    /// How much is accessed: one element for a gather or a broadcast, and nothing for `lea`.
    pub bytes: u32,
    pub is_broadcast: bool,
}

impl Memory {
    pub fn at(base: Base, bytes: u32) -> Memory {
        Memory { base, index: None, scale: 1, displacement: 0, bytes, is_broadcast: false }
    }
}

#[derive(Clone)]
pub enum Base {
    Reg(VReg),
    /// So many bytes into the stack slots.
    Slot(u32),
    Symbol(Symbol, Reloc),
}

impl VCode {
    pub fn new_register(&mut self, class: RegClass) -> VReg {
        self.register_count += 1;
        VReg::new(self.register_count - 1, class)
    }

    /// The instruction's allocations will come in the order of its arguments, a base before its index.
    pub fn push(&mut self, kind: Kind, args: impl IntoIterator<Item = Arg>, clobbers: PRegSet) {
        let (first_arg, first_operand) = (self.args.len(), self.operands.len());
        self.args.extend(args);
        for arg in &self.args[first_arg..] {
            match *arg {
                Arg::Reg(operand, _) | Arg::Implicit(operand) | Arg::Mask { mask: operand, .. } => {
                    self.operands.push(operand);
                }
                Arg::Cleared(reg) => self.operands.push(Operand::reg_def_at_start(reg.vreg)),
                Arg::Memory(ref memory) => {
                    let base = if let Base::Reg(base) = memory.base { Some(base) } else { None };
                    let index = memory.index.map(|index| index.vreg);
                    self.operands.extend(base.into_iter().chain(index).map(Operand::reg_use));
                }
                Arg::Immediate(_) => {}
            }
        }
        let (args, operands) = (first_arg..self.args.len(), first_operand..self.operands.len());
        self.insts.push(Inst { kind, args, operands, clobbers });
    }
}

impl regalloc2::Function for VCode {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let insts = &self.blocks[block.index()].insts;
        InstRange::new(regalloc2::Inst::new(insts.start), regalloc2::Inst::new(insts.end))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].params
    }

    fn is_ret(&self, inst: regalloc2::Inst) -> bool {
        matches!(self.insts[inst.index()].kind, Kind::Return)
    }

    fn is_branch(&self, inst: regalloc2::Inst) -> bool {
        matches!(self.insts[inst.index()].kind, Kind::Jump | Kind::Branch(_))
    }

    fn branch_blockparams(&self, block: Block, _: regalloc2::Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].outgoing
    }

    fn inst_operands(&self, inst: regalloc2::Inst) -> &[Operand] {
        &self.operands[self.insts[inst.index()].operands.clone()]
    }

    fn inst_clobbers(&self, inst: regalloc2::Inst) -> PRegSet {
        self.insts[inst.index()].clobbers
    }

    fn num_vregs(&self) -> usize {
        self.register_count
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        match class {
            GENERAL | MASK => 1,
            VECTOR => (self.vector_bytes / SPILL_UNIT) as usize,
        }
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].is_cold
    }
}
