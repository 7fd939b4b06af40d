//! Parks long-lived values in the frame, and fetches them where they are needed.
//!
//! ```text
//! before                       after
//! n = …                        n = …; store n
//! many blocks                  many blocks
//! loop { … n … }               m = load;  loop { … m … }
//! ```
//!
//! The register allocator would spill most of them anyway, but its time grows with the product of blocks and live
//! values. A small loop nest is left whole: what it needs is fetched before it, and may stay in registers throughout.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::Scalar;
use rustc_hash::FxHashMap;

use super::{Addressing, Block, Function, Inst, InstData, Op, Source, Type, Value, ValueData, Values};

/// The most blocks that a small loop has, and that a value lives through without being parked.
const NEAR: usize = 32;
/// A function of fewer blocks is quick to allocate, and may be too quick to run for even a few more loads.
const SMALL_FUNCTION: usize = 4 * NEAR;

impl Function {
    pub(super) fn park_long_lived_values(&mut self) {
        if self.layout.len() < SMALL_FUNCTION {
            return;
        }
        let loops = Loops::new(self);
        let mut parking = Parking { slots: SecondaryMap::new(), fetched: FxHashMap::default(), function: self };
        parking.assign_slots(&loops);
        for block in parking.function.layout.clone() {
            let is_hot = !parking.function.blocks[block].is_cold;
            parking.rewrite(block, loops.small_nest_entry[block].filter(|_| is_hot).unwrap_or(block));
        }
    }
}

#[derive(Default)]
struct Loops {
    /// In the layout.
    position: SecondaryMap<Block, usize>,
    /// For a loop's first block, the position of its last.
    end: SecondaryMap<Block, usize>,
    /// The block just before the outermost loop around this one that is small or innermost.
    small_nest_entry: SecondaryMap<Block, Option<Block>>,
}

impl Loops {
    fn new(function: &Function) -> Loops {
        let mut loops = Loops::default();
        for (position, &block) in function.layout.iter().enumerate() {
            loops.position[block] = position;
        }
        for (position, &block) in function.layout.iter().enumerate() {
            let mut around = function.blocks[block].enclosing_loop;
            while let Some(start) = around {
                loops.end[start] = position;
                around = loops.parent(function, start);
            }
        }
        for &block in &function.layout {
            let Some(start) = function.blocks[block].enclosing_loop else { continue };
            let entry = loops.entry(function, start);
            let is_small =
                function.blocks[start].starts_innermost_loop || loops.end[start] - loops.position[start] < NEAR;
            loops.small_nest_entry[block] = loops.small_nest_entry[entry].or(is_small.then_some(entry));
        }
        loops
    }

    /// The block that jumps into a loop.
    fn entry(&self, function: &Function, start: Block) -> Block {
        function.layout[self.position[start] - 1]
    }

    fn parent(&self, function: &Function, start: Block) -> Option<Block> {
        function.blocks[self.entry(function, start)].enclosing_loop
    }

    /// Through how many blocks a use keeps a value alive.
    fn reach(&self, function: &Function, definition: Block, user: Block) -> usize {
        let around = std::iter::successors(function.blocks[user].enclosing_loop, |&start| self.parent(function, start));
        let outermost = around.take_while(|&start| self.position[start] > self.position[definition]).last();
        outermost.map_or(self.position[user], |start| self.end[start]) - self.position[definition]
    }
}

struct Parking<'a> {
    function: &'a mut Function,
    slots: SecondaryMap<Value, Option<u32>>,
    /// The copy of a parked value that a block has loaded.
    fetched: FxHashMap<(Block, Value), Value>,
}

impl Parking<'_> {
    fn assign_slots(&mut self, loops: &Loops) {
        let function = &*self.function;
        let mut end = function.slot_bytes;
        for &block in &function.layout {
            let data = &function.blocks[block];
            for used in data.insts.iter().flat_map(|&inst| &function.insts[inst].args).copied().chain(data.end.uses()) {
                let ValueData { ty, source, block: definition } = function.values[used];
                if matches!(source, Source::Param | Source::Inst(_))
                    && self.slots[used].is_none()
                    && (!ty.is_vector() || ty.bytes() >= 16)
                    && loops.small_nest_entry[definition].is_none()
                    && loops.reach(function, definition, block) > NEAR
                {
                    let start = end.next_multiple_of(ty.bytes());
                    (self.slots[used], end) = (Some(start), start + ty.bytes());
                }
            }
        }
        self.function.slot_bytes = end;
    }

    /// What the block needs is fetched in `source`: an earlier block, or itself.
    fn rewrite(&mut self, block: Block, source: Block) {
        let insts = std::mem::take(&mut self.function.blocks[block].insts);
        self.park(block, self.function.blocks[block].params.clone());
        for inst in insts {
            for position in 0..self.function.insts[inst].args.len() {
                self.function.insts[inst].args[position] = self.fetch(source, self.function.insts[inst].args[position]);
            }
            self.function.blocks[block].insts.push(inst);
            self.park(block, self.function.insts[inst].results.clone());
        }
        let mut end = std::mem::take(&mut self.function.blocks[block].end);
        end.replace_uses(|used| self.fetch(source, used));
        self.function.blocks[block].end = end;
    }

    fn park(&mut self, block: Block, defined: Values) {
        for value in defined {
            if let Some(slot) = self.slots[value] {
                let store = self.access(block, Op::Store, slot, self.function.ty(value));
                self.function.insts[store].args.push(value);
            }
        }
    }

    fn fetch(&mut self, block: Block, value: Value) -> Value {
        let ValueData { ty, block: definition, .. } = self.function.values[value];
        let Some(slot) = self.slots[value].filter(|_| definition != block) else { return value };
        if let Some(&copy) = self.fetched.get(&(block, value)) {
            return copy;
        }
        let load = self.access(block, Op::Load, slot, ty);
        let copy = self.function.values.push(ValueData { ty, source: Source::Inst(load), block });
        self.function.insts[load].results.push(copy);
        self.fetched.insert((block, value), copy);
        copy
    }

    /// Appends a load or a store that still lacks its value.
    fn access(&mut self, block: Block, op: fn(Addressing, Scalar) -> Op, slot: u32, ty: Type) -> Inst {
        let element = if ty.lane.bytes() == 8 { Scalar::I64 } else { Scalar::I32 };
        let address = [Source::Slot(slot), Source::Constant(0)];
        let args =
            address.into_iter().map(|source| self.function.values.push(ValueData { ty: Type::I64, source, block }));
        let inst = InstData {
            op: op(Addressing { scale: 1, displacement: 0 }, element),
            args: args.collect(),
            results: Values::new(),
        };
        let inst = self.function.insts.push(inst);
        self.function.blocks[block].insts.push(inst);
        inst
    }
}
