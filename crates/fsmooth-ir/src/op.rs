//! The operations. Each one's comment gives its arguments in brackets, and its meaning.

use std::sync::Arc;

use crate::abi::Status;
use crate::{Foreign, FuncId, Scalar};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Arithmetic, at every stage. On vectors it works lane by lane.
    /// `[x]`
    Unary(UnaryOp),
    /// `[x, y]`, of one type.
    Binary(BinaryOp),
    /// `[x, y]`, of one type.
    Compare(CompareOp),
    /// `[condition, x, y]`. The condition is a mask exactly when `x` and `y` are vectors.
    Select,
    /// `[x, y, z]`: `x * y + z`, rounded once.
    Fma,
    /// `[x, y, z]`: `x * y + z`, rounded once where the processor can, and otherwise twice.
    MulAdd,
    /// `[x]`. Integers wrap or extend by the source's sign. Floats truncate and saturate, with 0 for NaN.
    Convert(Scalar),
    /// `[x]`, seen as another type of the same size.
    Bitcast(Scalar),
    /// The address of these read-only bytes, aligned to 64 if there are that many, and otherwise to 8.
    Data(Arc<[u8]>),

    // Control.
    /// `[condition]`, with two blocks. The results are what the chosen one yields.
    If,
    /// `[first, last, initial state…]`, with a block `(index, state…)` that runs for each `I32` index from `first` to
    /// `last` inclusive, and yields the next state and then one value for each gather. The results are in that order.
    For(Loop),
    /// `[initial state…]`, with a block `(state…)` that yields the next state and then whether to run again.
    /// It runs at least once. The results are the last state.
    While,
    /// `[arguments…]`. Among arguments and results alike, each array directly follows its extents.
    Call(FuncId),

    // Failure and the outside world, until the machine stage.
    /// `[index, extent]`: the index, or a failure if it is not in `0 .. extent - 1`. Loads use the result, which
    /// keeps them below their check wherever they are moved.
    Bound,
    /// `[condition, operands…]`: fails unless the condition holds. It has at most two operands, both integers.
    Check(Arc<Failure>),
    /// At the memory stage, an array of bytes is passed as its address and its length.
    Foreign(Foreign),

    // Arrays.
    /// `[elements…]`, at least one. Fails if they are arrays of different shapes.
    Literal,
    /// `[extents…]`: an array whose elements are unspecified.
    Blank,
    /// `[array, index]`: an element or a row. The index must be in bounds.
    Index,
    /// `[array, start, count]`: those rows, which must be in bounds. It shares the array's memory where it can.
    Slice,
    /// `[array, value, indices…]`: the array with one element or row replaced. The indices must be in bounds.
    /// Fails if a row has another shape. It is a store: the ownership pass copies whatever is still needed.
    Update,
    /// `[array, extents…]`: the same array, whose extents are known to equal these.
    Reshape,
    /// `[extents…]`: stands for an array on a path where nothing will touch it.
    Absent,
    /// `[array]`, in memory of its own.
    Copy,

    // Memory.
    /// `[base, index]` or `[base, index, mask]`: the value at `base + index * size + displacement`, for an `I64` index.
    /// A vector result takes consecutive elements or, if the index is a vector (`I32` or `I64`), gathers them.
    /// Lanes outside the mask touch no memory and are unspecified. At the array stage it reads a byte of a string.
    Load(Access),
    /// `[base, index, value]` or `[base, index, value, mask]`, addressed as a load is.
    Store(Access),
    /// `[base, index]`: the address `base + index * size`, for an `I64` index.
    Offset(Scalar),
    /// The address of so many bytes in the frame, aligned to 16, and to a vector's size in a function that has such.
    /// Each statement has one slot, however often it runs. It lasts to the end of its block, or of the first one around
    /// that yields no address.
    StackSlot(u32),
    /// `[base, index, count]`: as `Offset`, for a row of so many elements that is read again and again but never
    /// written. Vector code reads a transposed copy.
    Row(Scalar),
    /// `[extents…]`: room in the region for that many elements.
    Alloc(Scalar),
    /// The top and the limit of the region.
    Mark,
    /// `[top, limit]`: frees everything that was allocated since that mark.
    Release,

    // Vectors.
    /// `[x]`, in every lane.
    Splat(u8),
    /// `[vector]`, with lane `i` taken from lane `i xor distance`, which is a power of two. Not for masks.
    SwapLanes(u8),
    /// `[vector]`: lane 0. Not for masks.
    FirstLane,
    /// `[mask]`: whether any lane is set.
    Any,
    /// `[base, index, rows, columns]`: [`TILE_COLUMNS`] gathers of 32 or 64 bits under the mask `rows`, each one element
    /// further on than the last. Those outside the mask `columns` touch no memory. Only in nests, with 4 or 8 lanes.
    LoadTile(Scalar),
    /// `[base, index, rows, columns, values…]`: likewise, so many scatters.
    StoreTile(Scalar),

    // The machine stage.
    /// `[arguments…]`: calls a C function that is not variadic and has at most one result.
    CallC(Callee),
    /// The address of a C global.
    Symbol(&'static str),
    /// `[status]`: returns at once, leaving the other results unspecified. A block that holds one is cold.
    Exit,
    /// An address in the current frame.
    StackPointer,
    /// The `I32` number of the best [`CpuLevel`](crate::CpuLevel) that this processor and system support. It is slow.
    DetectCpu,
}

pub const TILE_COLUMNS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    /// Logical on `Bool`, bitwise on integers.
    Not,
    /// Floats only, like all that follow.
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    /// Halves go to the even neighbour.
    Round,
}

/// Integer arithmetic wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// On integers it truncates, and a check must already have ruled out zero and overflow.
    Div,
    /// Integers only, under the same condition.
    Rem,
    /// On floats, NaN if either side is, and -0 is below +0.
    Min,
    Max,
    /// `if x < y then x else y`. Floats only.
    Least,
    /// `if x > y then x else y`. Floats only.
    Greatest,
    And,
    Or,
    Xor,
    /// The count has the type of the value, and is taken modulo its width.
    Shl,
    /// Arithmetic on signed types.
    Shr,
}

impl BinaryOp {
    pub fn commutes(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | Min | Max | And | Or | Xor)
    }
}

/// Only `Ne` holds of NaN. Addresses compare as unsigned numbers, and `false` is below `true`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loop {
    /// Only at the array stage.
    pub gathers: Vec<Gather>,
    /// Only at the memory stage is it anything but sequential.
    pub order: Order,
}

/// How a `For` goes through its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Order {
    #[default]
    Sequential,
    /// No iteration touches what another writes, and any state only accumulates a reduction or keeps a value of the
    /// first iteration.
    Independent,
    /// Independent, and an iteration may even run twice: it has no state, and reads nothing that it writes.
    Repeatable,
    /// A vector loop, whose index goes up by so many. Its range is not empty.
    Blocks(u8),
}

impl Order {
    pub fn is_independent(self) -> bool {
        matches!(self, Order::Independent | Order::Repeatable)
    }
}

/// What a loop makes of a value that each iteration yields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gather {
    /// An array of them all, for a loop that starts at 0. Fails if the rows differ in shape.
    Stack,
    /// `total = op(value, total)`, from the operation's identity. A float `Add` may be regrouped and contracted.
    Reduce(BinaryOp),
    /// The scalar from the first iteration, which is unspecified if there is none.
    First,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Failure {
    pub status: Status,
    /// The cause, with the placeholders of [`abi`](crate::abi) for the operands and for text written to stream 0.
    pub message: String,
    /// An `assert` or `failwith`, which runs even if it stands in an array that nothing reads.
    pub mandatory: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub scalar: Scalar,
    /// In bytes.
    pub displacement: i32,
}

impl From<Scalar> for Access {
    fn from(scalar: Scalar) -> Access {
        Access { scalar, displacement: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Named(&'static str),
    /// The first argument is the function's address.
    Pointer,
}
