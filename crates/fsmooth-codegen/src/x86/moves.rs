//! Drops spills and reloads that change nothing.
//!
//! regalloc2 sees through them only within a block. So a loop that reloads an invariant stores it again on its way
//! back, which also costs a second jump.

use regalloc2::{Allocation, Block, Edit, Function, InstOrEdit, OperandKind, Output, PReg, SpillSlot};

use super::vcode::VCode;

pub fn drop_redundant_moves(vcode: &VCode, allocation: &mut Output) {
    // What holds on every way into each block so far. Facts only disappear, so this settles.
    let mut entries: Vec<Option<Mirrors>> = vec![None; vcode.blocks.len()];
    entries[0] = Some(Mirrors::default());
    let mut is_needed = Vec::new();
    let mut is_settled = allocation.num_spillslots == 0;
    while !std::mem::replace(&mut is_settled, true) {
        is_needed.clear();
        for (position, block) in vcode.blocks.iter().enumerate() {
            let mut mirrors = entries[position].clone().expect("a predecessor comes earlier");
            for step in allocation.block_insts_and_edits(vcode, Block::new(position)) {
                match step {
                    InstOrEdit::Edit(&Edit::Move { from, to }) => is_needed.push(mirrors.transfer(from, to)),
                    InstOrEdit::Inst(inst) => {
                        let operands = vcode.inst_operands(inst).iter().zip(allocation.inst_allocs(inst));
                        let results = operands.filter(|(operand, _)| operand.kind() == OperandKind::Def);
                        let written = results.filter_map(|(_, location)| location.as_reg());
                        written.chain(vcode.inst_clobbers(inst)).for_each(|register| mirrors.set(register, None));
                    }
                }
            }
            for successor in &block.successors {
                let entry = entries[successor.index()].get_or_insert_with(|| mirrors.clone());
                let count = entry.0.len();
                entry.0.retain(|pair| mirrors.0.contains(pair));
                is_settled &= successor.index() > position || entry.0.len() == count;
            }
        }
    }
    let mut is_needed = is_needed.into_iter();
    allocation.edits.retain(|_| is_needed.next().unwrap_or(true));
}

/// The registers that hold the same as a spill slot.
#[derive(Clone, Default)]
struct Mirrors(Vec<(PReg, SpillSlot)>);

impl Mirrors {
    /// Says whether the move may change anything.
    fn transfer(&mut self, from: Allocation, to: Allocation) -> bool {
        let [old, new] = [to, from].map(|location| self.slot_behind(location));
        if old.is_some() && old == new {
            return false;
        }
        match (to.as_reg(), from.as_reg()) {
            (Some(register), _) => self.set(register, new),
            (None, source) => {
                self.0.retain(|&(_, slot)| Some(slot) != old);
                source.into_iter().for_each(|register| self.set(register, old));
            }
        }
        true
    }

    fn slot_behind(&self, location: Allocation) -> Option<SpillSlot> {
        let mirrored = || self.0.iter().find(|&&(register, _)| Some(register) == location.as_reg());
        location.as_stack().or_else(|| mirrored().map(|&(_, slot)| slot))
    }

    fn set(&mut self, register: PReg, slot: Option<SpillSlot>) {
        self.0.retain(|&(other, _)| other != register);
        self.0.extend(slot.map(|slot| (register, slot)));
    }
}
