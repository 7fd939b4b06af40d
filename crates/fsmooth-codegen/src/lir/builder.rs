//! Builds a function a block at a time.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use fsmooth_ir::BinaryOp;

use super::{Block, BlockData, Function, InstData, Lane, Op, Sign, Source, Terminator, Type, Value, ValueData, Values};
use crate::code::Symbol;

/// Dereferences to the function so far.
pub struct Builder {
    function: Function,
    /// `None` where control cannot reach.
    current: Option<Block>,
    is_reached: SecondaryMap<Block, bool>,
}

impl Builder {
    /// Gives the function an entry block with these parameters, and enters it.
    pub fn new(function: Function, params: impl IntoIterator<Item = Type>) -> Builder {
        let mut builder = Builder { function, current: None, is_reached: SecondaryMap::new() };
        let entry = builder.new_block(BlockData::default(), params);
        builder.is_reached[entry] = true;
        builder.enter(entry);
        builder
    }

    pub fn finish(mut self) -> Function {
        self.function.remove_dead_code();
        self.function.park_long_lived_values();
        self.function
    }

    pub fn new_block(&mut self, data: BlockData, params: impl IntoIterator<Item = Type>) -> Block {
        let block = self.blocks.push(data);
        let params = params.into_iter().map(|ty| self.values.push(ValueData { ty, source: Source::Param, block }));
        self.blocks[block].params = params.collect();
        block
    }

    /// Continues in the block, if an edge leads there, and says whether one does.
    pub fn enter(&mut self, block: Block) -> bool {
        self.current = self.is_reached[block].then_some(block);
        self.function.layout.extend(self.current);
        self.is_reachable()
    }

    pub fn is_reachable(&self) -> bool {
        self.current.is_some()
    }

    pub fn current(&self) -> Block {
        self.current.expect("unreachable code is skipped")
    }

    pub fn end(&mut self, end: Terminator) {
        end.edges().iter().for_each(|edge| self.is_reached[edge.target] = true);
        let block = self.current();
        self.blocks[block].end = end;
        self.current = None;
    }

    pub fn emit(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        self.emit_many(op, args, [ty])[0]
    }

    pub fn emit_many(&mut self, op: Op, args: &[Value], types: impl IntoIterator<Item = Type>) -> Values {
        let source = Source::Inst(self.insts.next_key());
        let results: Values = types.into_iter().map(|ty| self.define(ty, source)).collect();
        let inst = self.insts.push(InstData { op, args: args.into(), results: results.clone() });
        let block = self.current();
        self.blocks[block].insts.push(inst);
        results
    }

    /// These bits, or as many as fit, in every lane.
    pub fn bits(&mut self, ty: Type, bits: u64) -> Value {
        self.define(ty, Source::Constant(bits & ty.lane.all_ones()))
    }

    pub fn float(&mut self, ty: Type, number: f64) -> Value {
        self.bits(ty, if ty.lane == Lane::F32 { (number as f32).to_bits().into() } else { number.to_bits() })
    }

    pub fn slot(&mut self, bytes: Range<u32>) -> Value {
        self.slot_bytes = self.slot_bytes.max(bytes.end);
        self.define(Type::I64, Source::Slot(bytes.start))
    }

    pub fn symbol(&mut self, symbol: Symbol) -> Value {
        let symbol = self.symbols.push(symbol);
        self.define(Type::I64, Source::Symbol(symbol))
    }

    /// An operation whose sign is positive or does not matter.
    pub fn binary(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        // Most instructions overwrite their first operand, and a loop's state is best updated where it is.
        let is_state =
            |value: Value| self.values[value].source == Source::Param && self.is_local_to(value, self.current());
        let swaps = op.commutes() && (self.constant(x).is_some() || (is_state(y) && !is_state(x)));
        let (x, y) = if swaps { (y, x) } else { (x, y) };
        self.emit(Op::plain(op), &[x, y], self.ty(x))
    }

    /// `x op bits`, likewise.
    pub fn binary_with(&mut self, op: BinaryOp, x: Value, bits: u64) -> Value {
        let y = self.bits(self.ty(x), bits);
        self.binary(op, x, y)
    }

    pub fn shift_right(&mut self, sign: Sign, x: Value, count: u32) -> Value {
        let count = self.bits(self.ty(x), count.into());
        self.emit(Op::Binary(BinaryOp::Shr, sign), &[x, count], self.ty(x))
    }

    /// The integer at another width, or the same.
    pub fn resize(&mut self, sign: Sign, x: Value, lane: Lane) -> Value {
        let ty = self.ty(x).holding(lane);
        match (self.constant(x), self.definition(x)) {
            _ if self.ty(x) == ty => x,
            (Some(bits), _) if sign == Sign::Signed => self.bits(ty, bits as i32 as u64),
            (Some(bits), _) => self.bits(ty, bits),
            (_, Some((Op::Extend(_), &[narrow]))) if ty.is_vector() => narrow,
            _ if lane == Lane::I32 => self.emit(Op::Truncate, &[x], ty),
            _ => self.emit(Op::Extend(sign), &[x], ty),
        }
    }

    pub fn bitcast(&mut self, x: Value, lane: Lane) -> Value {
        let ty = self.ty(x).holding(lane);
        match self.constant(x) {
            _ if self.ty(x) == ty => x,
            Some(bits) => self.bits(ty, bits),
            None => self.emit(Op::Bitcast, &[x], ty),
        }
    }

    pub fn splat(&mut self, x: Value, lanes: u8) -> Value {
        let ty = Type { lanes, ..self.ty(x) };
        match self.constant(x) {
            Some(bits) => self.bits(ty, bits),
            None => self.emit(Op::Splat, &[x], ty),
        }
    }

    pub fn extract(&mut self, vector: Value, lane: u8) -> Value {
        let ty = self.ty(vector).scalar();
        match (self.constant(vector), self.definition(vector)) {
            (Some(bits), _) => self.bits(ty, bits),
            (_, Some((Op::Splat, &[x]))) => x,
            (_, Some((Op::Pack, lanes))) if self.ty(lanes[0]) == ty => lanes[usize::from(lane)],
            _ => self.emit(Op::Extract(lane), &[vector], ty),
        }
    }

    pub fn pack(&mut self, lanes: &[Value]) -> Value {
        self.emit(Op::Pack, lanes, Type { lanes: lanes.len() as u8, ..self.ty(lanes[0]) })
    }

    fn define(&mut self, ty: Type, source: Source) -> Value {
        let block = self.current();
        self.values.push(ValueData { ty, source, block })
    }
}

impl std::ops::Deref for Builder {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.function
    }
}

impl std::ops::DerefMut for Builder {
    fn deref_mut(&mut self) -> &mut Function {
        &mut self.function
    }
}
