//! Blocks, branches and calls. An edge from a fork to a join gets a block, where the allocator can put its moves.

use cranelift_entity::SecondaryMap;
use regalloc2::{Block, Operand, PRegSet, VReg};

use super::Selector;
use crate::lir::{self, Edge, InstData, Terminator};
use crate::x86::registers::{self, GENERAL, RAX, XMM0};
use crate::x86::vcode::{Arg, BlockData, Kind};

/// What is known of each block before any is selected.
#[derive(Default)]
struct Places {
    /// Its place among the selected blocks.
    of: SecondaryMap<lir::Block, usize>,
    incoming: SecondaryMap<lir::Block, u32>,
}

impl Places {
    /// Of an edge out of a branch.
    fn needs_block(&self, edge: &Edge) -> bool {
        self.incoming[edge.target] > 1 || !edge.args.is_empty()
    }
}

impl Selector<'_> {
    pub(super) fn body(&mut self) {
        let function = self.function;
        let mut places = Places::default();
        for edge in function.layout.iter().flat_map(|&block| function.blocks[block].end.edges()) {
            places.incoming[edge.target] += 1;
        }
        for &block in &function.layout {
            let data = &function.blocks[block];
            places.of[block] = self.vcode.blocks.len();
            let params = data.params.iter().map(|&param| self.define(param)).collect();
            let (is_cold, starts_loop) = (data.is_cold, data.enclosing_loop == Some(block));
            let starts_innermost_loop = data.starts_innermost_loop;
            self.vcode.blocks.push(BlockData {
                params,
                is_cold,
                starts_loop,
                starts_innermost_loop,
                ..BlockData::default()
            });
            if let Terminator::Branch(_, _, edges) = &data.end {
                self.vcode
                    .blocks
                    .extend(edges.iter().filter(|edge| places.needs_block(edge)).map(|_| BlockData::default()));
            }
        }
        self.receive_arguments();
        for &block in &function.layout {
            for &inst in &function.blocks[block].insts {
                self.position += 1;
                self.instruction(&function.insts[inst]);
            }
            self.position += 1;
            self.terminator(&function.blocks[block].end, places.of[block], &places);
        }
    }

    fn define(&mut self, value: lir::Value) -> VReg {
        self.registers[value] = self.fresh(self.ty(value)).vreg;
        self.registers[value]
    }

    fn receive_arguments(&mut self) {
        let mut next_register = registers::argument_registers();
        let params = std::mem::take(&mut self.vcode.blocks[0].params);
        let arrive = |param: VReg| Arg::Implicit(Operand::reg_fixed_def(param, next_register(param.class())));
        self.vcode.push(Kind::Nothing, params.into_iter().map(arrive), PRegSet::empty());
    }

    fn terminator(&mut self, end: &Terminator, place: usize, places: &Places) {
        match end {
            Terminator::Jump(edge) => self.jump(place, edge, places),
            Terminator::Return(results) => {
                let status = self.reg(results[0]).vreg;
                self.end_block(place, Kind::Return, Some(Arg::Implicit(Operand::reg_fixed_use(status, RAX))), &[]);
            }
            &Terminator::Branch(relation, [x, y], [ref first, ref second]) => {
                let condition = self.set_flags(relation, x, y);
                // The edge that repeats a loop, or that leads to the next block, comes first.
                let in_order = places.of[first.target] <= places.of[second.target];
                let (condition, edges) =
                    if in_order { (condition, [first, second]) } else { (condition.negated(), [second, first]) };
                let mut last_split = place;
                let successors = edges.map(|edge| {
                    last_split += usize::from(places.needs_block(edge));
                    if places.needs_block(edge) { last_split } else { places.of[edge.target] }
                });
                self.end_block(place, Kind::Branch(condition), None, &successors);
                for (split, edge) in successors.into_iter().zip(edges).filter(|(_, edge)| places.needs_block(edge)) {
                    let blocks = &mut self.vcode.blocks;
                    blocks[split].is_cold = blocks[place].is_cold || blocks[places.of[edge.target]].is_cold;
                    self.jump(split, edge, places);
                }
            }
        }
    }

    fn jump(&mut self, place: usize, edge: &Edge, places: &Places) {
        self.vcode.blocks[place].outgoing = edge.args.iter().map(|&arg| self.reg(arg).vreg).collect();
        self.end_block(place, Kind::Jump, None, &[places.of[edge.target]]);
    }

    fn end_block(&mut self, place: usize, kind: Kind, arg: Option<Arg>, successors: &[usize]) {
        self.vcode.push(kind, arg, PRegSet::empty());
        let blocks = &mut self.vcode.blocks;
        blocks[place].insts = blocks[..place].last().map_or(0, |previous| previous.insts.end)..self.vcode.insts.len();
        for &successor in successors {
            blocks[place].successors.push(Block::new(successor));
            blocks[successor].predecessors.push(Block::new(place));
        }
    }

    pub(super) fn call(&mut self, inst: &InstData) {
        let mut args = vec![self.read(inst.args[0])];
        let mut next_register = registers::argument_registers();
        for &arg in &inst.args[1..] {
            let arg = self.reg(arg).vreg;
            args.push(Arg::Implicit(Operand::reg_fixed_use(arg, next_register(arg.class()))));
        }
        let mut clobbers = registers::clobbered_by_calls(self.has_avx512);
        if let Some(&result) = inst.results.first() {
            let result = self.define(result);
            let register = if result.class() == GENERAL { RAX } else { XMM0 };
            clobbers.remove(register);
            args.push(Arg::Implicit(Operand::reg_fixed_def(result, register)));
        }
        self.vcode.push(Kind::Call, args, clobbers);
    }
}
