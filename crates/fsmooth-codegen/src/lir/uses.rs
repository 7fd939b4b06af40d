//! Use counts, and the removal of what nothing uses.

use cranelift_entity::SecondaryMap;

use super::{Function, Value};

impl Function {
    /// How many times each value is read.
    pub fn use_counts(&self) -> SecondaryMap<Value, u32> {
        let mut counts = SecondaryMap::with_capacity(self.values.len());
        for block in self.layout.iter().map(|&block| &self.blocks[block]) {
            let args = block.insts.iter().flat_map(|&inst| &self.insts[inst].args).copied();
            args.chain(block.end.uses()).for_each(|used| counts[used] += 1);
        }
        counts
    }

    /// Drops the instructions that fusing has left unused. One backward pass is enough, as uses follow definitions.
    pub(super) fn remove_dead_code(&mut self) {
        let mut is_used = SecondaryMap::<Value, bool>::with_capacity(self.values.len());
        for &block in self.layout.iter().rev() {
            let block = &mut self.blocks[block];
            block.end.uses().for_each(|used| is_used[used] = true);
            block.insts.reverse();
            block.insts.retain(|&inst| {
                let inst = &self.insts[inst];
                let is_needed = inst.op.writes_memory() || inst.results.iter().any(|&result| is_used[result]);
                inst.args.iter().for_each(|&arg| is_used[arg] |= is_needed);
                is_needed
            });
            block.insts.reverse();
        }
    }
}
