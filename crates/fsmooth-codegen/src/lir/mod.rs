//! The low-level IR that both emitters read: basic blocks of operations that the target has, on types that fit its
//! registers. There are no narrow integers, truth values are 0 or 1 in an `I32`, and operations carry the sign.

mod builder;
mod park;
mod uses;

use cranelift_entity::{PrimaryMap, entity_impl};
use fsmooth_ir::{BinaryOp, CompareOp, CpuLevel, Scalar, UnaryOp};
use smallvec::SmallVec;

pub use builder::Builder;

use crate::code::Symbol;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Value(u32);
entity_impl!(Value);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Block(u32);
entity_impl!(Block);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Inst(u32);
entity_impl!(Inst);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SymbolId(u32);
entity_impl!(SymbolId);

pub type Values = SmallVec<[Value; 4]>;

#[derive(Default)]
pub struct Function {
    pub level: CpuLevel,
    pub convention: Convention,
    pub results: Vec<Type>,
    pub values: PrimaryMap<Value, ValueData>,
    pub insts: PrimaryMap<Inst, InstData>,
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The reachable blocks, entry first. Only a loop's repetition goes backwards.
    pub layout: Vec<Block>,
    /// The size of the part of the frame that holds the stack slots.
    pub slot_bytes: u32,
    pub symbols: PrimaryMap<SymbolId, Symbol>,
}

impl Function {
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The bits of a constant, or of each of its lanes.
    pub fn constant(&self, value: Value) -> Option<u64> {
        if let Source::Constant(bits) = self.values[value].source { Some(bits) } else { None }
    }

    /// A constant integer, extended by its sign.
    pub fn integer(&self, value: Value) -> Option<i64> {
        let bits = self.constant(value)?;
        Some(if self.ty(value).lane == Lane::I32 { (bits as i32).into() } else { bits as i64 })
    }

    /// The instruction that gives the value.
    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        let Source::Inst(inst) = self.values[value].source else { return None };
        Some((self.insts[inst].op, &self.insts[inst].args))
    }

    /// The arguments of the value's definition, if that is this operation.
    pub fn operands<const N: usize>(&self, op: Op, value: Value) -> Option<[Value; N]> {
        self.definition(value).filter(|&(defining, _)| defining == op)?.1.try_into().ok()
    }

    /// Whether every iteration of the innermost loop around the block has a value of its own.
    pub fn is_local_to(&self, value: Value, block: Block) -> bool {
        self.blocks[self.values[value].block].enclosing_loop == self.blocks[block].enclosing_loop
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    #[default]
    C,
    /// Cranelift's own, which returns more values in registers.
    Private,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub lane: Lane,
    /// 1 for a scalar.
    pub lanes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    I32,
    I64,
    F32,
    F64,
    /// One bit of an AVX-512 mask register, whose bits past the last lane are zero. On other targets a mask is an
    /// integer vector with all of a lane's bits set or clear, as wide as the vectors that it meets.
    Bit,
}

impl Lane {
    pub fn bytes(self) -> u32 {
        match self {
            Lane::Bit => 0,
            Lane::I32 | Lane::F32 => 4,
            Lane::I64 | Lane::F64 => 8,
        }
    }

    pub fn bits(self) -> u32 {
        if self == Lane::Bit { 1 } else { 8 * self.bytes() }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Lane::F32 | Lane::F64)
    }

    /// The highest bit.
    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub fn all_ones(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// So many bytes of memory, filled with lanes of these bits.
    pub fn repeat(self, bits: u64, bytes: u32) -> impl Iterator<Item = u8> {
        bits.to_le_bytes().into_iter().take(self.bytes() as usize).cycle().take(bytes as usize)
    }
}

impl Type {
    pub const I32: Type = Type { lane: Lane::I32, lanes: 1 };
    pub const I64: Type = Type { lane: Lane::I64, lanes: 1 };

    pub fn bytes(self) -> u32 {
        self.lane.bytes() * u32::from(self.lanes)
    }

    pub fn is_vector(self) -> bool {
        self.lanes > 1
    }

    /// As many lanes, of another type.
    pub fn holding(self, lane: Lane) -> Type {
        Type { lane, ..self }
    }

    /// The type of one lane.
    pub fn scalar(self) -> Type {
        Type { lanes: 1, ..self }
    }

    /// Integers of the same size.
    pub fn as_integers(self) -> Type {
        self.holding(if self.lane.bytes() == 8 { Lane::I64 } else { Lane::I32 })
    }
}

#[derive(Clone, Copy)]
pub struct ValueData {
    pub ty: Type,
    pub source: Source,
    pub block: Block,
}

/// The last three need no instruction: an emitter makes them afresh where they are used, so they pin no register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Param,
    Inst(Inst),
    Constant(u64),
    /// The address so many bytes into the stack slots.
    Slot(u32),
    Symbol(SymbolId),
}

pub struct InstData {
    pub op: Op,
    pub args: Values,
    pub results: Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// `[x, y]`. Floats have the bitwise operations, but no `Min` or `Max`. A shift's count is a constant below the
    /// width; or a scalar, taken modulo the width; or, on wide targets, a vector of counts below the width.
    Binary(BinaryOp, Sign),
    /// `[x, y]`: the upper half of the product of `I64` scalars.
    MulHigh(Sign),
    /// `[x, y]`: the whole products of the unsigned lower halves of `I64` lanes.
    MulHalves,
    /// `[x]`: a square root or a rounding.
    Unary(UnaryOp),
    /// `[x, y, z]`
    Fma,
    /// `[x, y]`: a truth value or a mask. On AVX2, integer vectors have only `Eq` and the signed `Lt`.
    Compare(Relation),
    /// `[x, y, if so, if not]`, all scalars.
    Choose(Relation),
    /// `[mask, where set, where clear]`
    Blend,
    /// `[x]`: from `I32` to `I64`.
    Extend(Sign),
    /// `[x]`: from `I64` to `I32`.
    Truncate,
    /// `[x]`, signed. A vector's lanes are `I32`.
    IntToFloat,
    /// `[x]`, signed likewise. Cranelift saturates; wide targets give the least integer for all that does not fit.
    FloatToInt,
    /// `[x]`: to the other precision.
    FloatToFloat,
    /// `[x]`
    Bitcast,
    /// `[x]`
    Splat,
    /// `[vector]`, with lane `i` taken from lane `i xor distance`.
    SwapLanes(u8),
    /// `[vector]`: this lane, or on wide targets the half that starts there.
    Extract(u8),
    /// `[lanes…]`, or on wide targets two halves.
    Pack,
    /// `[x, y]`: pieces of so many bytes from each in turn, out of the same half of every 16 bytes, or of every 32 if
    /// the pieces have 16. Wide targets only.
    Interleave {
        bytes: u32,
        upper: bool,
    },
    /// `[mask]`: an `I32` with a bit for each lane of the register.
    MaskBits,
    /// `[base, index]`
    Address(Addressing),
    /// `[base, index]` or `[base, index, mask]`. The type in memory may be narrower than the result's.
    Load(Addressing, Scalar),
    /// `[base, index, value]` or `[base, index, value, mask]`
    Store(Addressing, Scalar),
    /// `[function, arguments…]`
    Call(Convention),
    StackPointer,
}

impl Op {
    pub fn writes_memory(self) -> bool {
        matches!(self, Op::Store(..) | Op::Call(_))
    }

    /// A binary operation whose sign is positive or does not matter.
    pub const fn plain(op: BinaryOp) -> Op {
        Op::Binary(op, Sign::Signed)
    }
}

/// `Signed` wherever it makes no difference, so that like operations are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relation(pub CompareOp, pub Sign);

/// `base + index * scale + displacement`. An index that is constant is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Addressing {
    pub scale: u32,
    pub displacement: i32,
}

#[derive(Default)]
pub struct BlockData {
    pub params: Values,
    pub insts: Vec<Inst>,
    pub end: Terminator,
    pub is_cold: bool,
    /// The first block of the innermost loop that holds this one.
    pub enclosing_loop: Option<Block>,
    /// Cold loops inside it do not count.
    pub starts_innermost_loop: bool,
}

pub enum Terminator {
    Jump(Edge),
    /// The first edge is taken if the scalars are so related.
    Branch(Relation, [Value; 2], [Edge; 2]),
    Return(Values),
}

impl Default for Terminator {
    fn default() -> Terminator {
        Terminator::Return(Values::new())
    }
}

impl Terminator {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Terminator::Jump(edge) => std::slice::from_ref(edge),
            Terminator::Branch(_, _, edges) => edges,
            Terminator::Return(_) => &[],
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = Value> {
        let own = match self {
            Terminator::Jump(_) => &[][..],
            Terminator::Branch(_, compared, _) => compared,
            Terminator::Return(results) => results,
        };
        own.iter().chain(self.edges().iter().flat_map(|edge| &edge.args)).copied()
    }

    pub fn replace_uses(&mut self, mut replace: impl FnMut(Value) -> Value) {
        let (own, edges) = match self {
            Terminator::Jump(edge) => (&mut [][..], std::slice::from_mut(edge)),
            Terminator::Branch(_, compared, edges) => (&mut compared[..], &mut edges[..]),
            Terminator::Return(results) => (&mut results[..], &mut [][..]),
        };
        own.iter_mut().chain(edges.iter_mut().flat_map(|edge| &mut edge.args)).for_each(|used| *used = replace(*used));
    }
}

#[derive(Clone)]
pub struct Edge {
    pub target: Block,
    pub args: Values,
}

impl From<Block> for Edge {
    fn from(target: Block) -> Edge {
        Edge { target, args: Values::new() }
    }
}
