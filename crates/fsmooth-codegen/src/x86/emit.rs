//! Writes out allocated code: the hot blocks in order, the epilogue, and then the cold blocks.

use iced_x86::{Mnemonic, Register};
use regalloc2::{Allocation, Block, Edit, InstOrEdit, Output};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::assembler::{Address, Assembler, Operand};
use super::frame::Frame;
use super::jumps::Label;
use super::registers::{self, GENERAL, MASK, VECTOR};
use super::vcode::{Arg, Base, Kind, Memory, VCode};
use crate::code::Code;

pub fn emit(vcode: &VCode, allocation: &Output, frame: &Frame, has_avx512: bool) -> Code {
    let mut assembler = Assembler::new(has_avx512);
    let (labels, epilogue) = (vcode.blocks.iter().map(|_| assembler.new_label()).collect(), assembler.new_label());
    let mut emitter = Emitter { vcode, allocation, frame, assembler, labels, epilogue, aligned: FxHashSet::default() };
    let blocks = (0..vcode.blocks.len()).map(Block::new).filter(|&block| !emitter.only_jumps(block));
    let (cold, mut hot): (Vec<_>, Vec<_>) = blocks.partition(|block| vcode.blocks[block.index()].is_cold);
    emitter.align_loops(&mut hot);

    frame.enter(&mut emitter.assembler);
    emitter.blocks(&hot, Some(epilogue));
    emitter.assembler.bind(epilogue);
    frame.leave(&mut emitter.assembler);
    emitter.blocks(&cold, None);
    emitter.assembler.finish()
}

struct Emitter<'a> {
    vcode: &'a VCode,
    allocation: &'a Output,
    frame: &'a Frame,
    assembler: Assembler,
    labels: Vec<Label>,
    epilogue: Label,
    aligned: FxHashSet<Block>,
}

impl<'a> Emitter<'a> {
    /// Notes where innermost loops start. Moves on the way back go before the start, which saves them a jump.
    fn align_loops(&mut self, order: &mut [Block]) {
        // From the end, so that no loop is met twice.
        for start in (0..order.len()).rev() {
            let header = &self.vcode.blocks[order[start].index()];
            if header.starts_innermost_loop {
                let latch = header.predecessors.last().filter(|&&latch| latch > order[start]);
                let within = latch.and_then(|latch| {
                    order[start..].iter().take_while(|&block| block <= latch).position(|block| block == latch)
                });
                order[start..=start + within.unwrap_or(0)].rotate_right(1);
                self.aligned.insert(order[start]);
            }
        }
    }

    fn blocks(&mut self, blocks: &[Block], following: Option<Label>) {
        for (position, &block) in blocks.iter().enumerate() {
            if self.aligned.contains(&block) {
                self.assembler.align_loop(self.labels[block.index()]);
            }
            self.assembler.bind(self.labels[block.index()]);
            let next = blocks.get(position + 1).map(|next| self.labels[next.index()]).or(following);
            for step in self.allocation.block_insts_and_edits(self.vcode, block) {
                match step {
                    InstOrEdit::Edit(&Edit::Move { from, to }) => self.transfer(from, to),
                    InstOrEdit::Inst(inst) => self.instruction(inst, block, next),
                }
            }
        }
    }

    /// Most blocks that split an edge get no moves, and are left out. Loops stay, so that jumps cannot form a ring.
    fn only_jumps(&self, block: Block) -> bool {
        let data = &self.vcode.blocks[block.index()];
        matches!(self.vcode.insts[data.insts.start].kind, Kind::Jump)
            && !data.starts_loop
            && self.allocation.block_insts_and_edits(self.vcode, block).count() == 1
    }

    fn successor(&self, block: Block, position: usize) -> Label {
        let mut target = self.vcode.blocks[block.index()].successors[position];
        while self.only_jumps(target) {
            target = self.vcode.blocks[target.index()].successors[0];
        }
        self.labels[target.index()]
    }

    fn instruction(&mut self, inst: regalloc2::Inst, block: Block, next: Option<Label>) {
        let operands = self.operands(inst);
        let target = match self.vcode.insts[inst.index()].kind {
            Kind::Plain(mnemonic) => return self.assembler.put(mnemonic, &operands),
            Kind::Nothing => return,
            Kind::Call => {
                self.assembler.put(Mnemonic::Vzeroupper, &[]);
                return self.assembler.put(Mnemonic::Call, &operands);
            }
            Kind::Absolute => return self.assembler.put_absolute(&operands),
            Kind::Jump => self.successor(block, 0),
            Kind::Return => self.epilogue,
            Kind::Branch(condition) => {
                let [taken, other] = [0, 1].map(|position| self.successor(block, position));
                let (condition, taken, other) =
                    if Some(taken) == next { (condition.negated(), other, taken) } else { (condition, taken, other) };
                self.assembler.jump(Some(condition), taken);
                other
            }
        };
        if Some(target) != next {
            self.assembler.jump(None, target);
        }
    }

    /// Also clears the results that ask for it.
    fn operands(&mut self, inst: regalloc2::Inst) -> SmallVec<[Operand<'a>; 5]> {
        let mut allocations = self.allocation.inst_allocs(inst).iter().copied();
        let mut next = || allocations.next().expect("every operand is allocated");
        let mut operands = SmallVec::new();
        for arg in &self.vcode.args[self.vcode.insts[inst.index()].args.clone()] {
            operands.push(match *arg {
                Arg::Implicit(_) => {
                    next();
                    continue;
                }
                Arg::Reg(_, bytes) => location(next(), bytes),
                Arg::Cleared(reg) => {
                    let result = next();
                    self.assembler.put(Mnemonic::Vxorps, &[location(result, 16); 3]);
                    location(result, reg.bytes)
                }
                Arg::Mask { zeroes, .. } => Operand::Mask { mask: register(next(), 2), zeroes },
                Arg::Memory(ref memory) => Operand::Memory(self.address(memory, &mut next)),
                Arg::Immediate(number) => Operand::Immediate(number),
            });
        }
        operands
    }

    fn address(&self, memory: &'a Memory, mut next: impl FnMut() -> Allocation) -> Address<'a> {
        let (base, offset, symbol) = match memory.base {
            Base::Reg(_) => (register(next(), 8), 0, None),
            Base::Slot(slot) => (Register::RSP, (self.frame.slots + slot) as i32, None),
            Base::Symbol(ref symbol, kind) => (Register::RIP, 0, Some((symbol, kind))),
        };
        let index = memory.index.map_or(Register::None, |index| register(next(), index.bytes));
        let Memory { scale, displacement, bytes, is_broadcast, .. } = *memory;
        Address { base, index, scale, displacement: displacement + offset, symbol, bytes, is_broadcast }
    }

    fn transfer(&mut self, from: Allocation, to: Allocation) {
        let (mnemonic, bytes) = match from.as_reg().or(to.as_reg()).expect("one side is a register").class() {
            GENERAL => (Mnemonic::Mov, 8),
            VECTOR => (Mnemonic::Vmovaps, self.vcode.vector_bytes),
            MASK => (Mnemonic::Kmovw, 2),
        };
        self.assembler.put(mnemonic, &[location(to, bytes), location(from, bytes)]);
    }
}

fn location(allocation: Allocation, bytes: u32) -> Operand<'static> {
    allocation
        .as_stack()
        .map_or_else(|| Operand::Register(register(allocation, bytes)), |slot| Frame::spill(slot, bytes))
}

fn register(allocation: Allocation, bytes: u32) -> Register {
    registers::name(allocation.as_reg().expect("a register was asked for"), bytes)
}
