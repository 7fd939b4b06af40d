//! What generated code shares with its caller: statuses, the context, and the form of a failure's message.

use std::ffi::{c_char, c_void};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(i32)]
pub enum Status {
    Ok,
    OutOfBounds,
    ShapeMismatch,
    DivideByZero,
    Failed,
    OutOfMemory,
    TooDeep,
    Overlap,
    BadArgument,
}

impl Status {
    /// In the order of their numbers.
    pub const ALL: [Status; 9] = [
        Status::Ok,
        Status::OutOfBounds,
        Status::ShapeMismatch,
        Status::DivideByZero,
        Status::Failed,
        Status::OutOfMemory,
        Status::TooDeep,
        Status::Overlap,
        Status::BadArgument,
    ];
}

/// In a message, these stand for the failure's operands. They are control characters, unlike any printed text.
pub const OPERAND: [char; 2] = ['\u{1}', '\u{2}'];
/// In a message, this stands for the text written to stream 0.
pub const WRITTEN_TEXT: char = '\u{3}';

pub const OUT_OF_BOUNDS: &str = "index \u{1} is out of bounds for an array of length \u{2}";
pub const RAGGED_ROWS: &str =
    "shape mismatch: a row has length \u{1} where the others have length \u{2}, but arrays are rectangular";
pub const OUT_OF_MEMORY: &str = "out of memory: there is no room for this array";
pub const TOO_DEEP: &str = "the recursion is too deep for the stack";

/// Fills in a message's placeholders.
pub fn expand_message(message: &str, operands: [i64; 2], written: &str) -> String {
    message
        .replace(OPERAND[0], &operands[0].to_string())
        .replace(OPERAND[1], &operands[1].to_string())
        .replace(WRITTEN_TEXT, written)
}

/// How much text a failure can write. The rest is dropped.
pub const TEXT_CAPACITY: usize = 256;
/// The stack that a call may use when its context gives no budget.
pub const DEFAULT_STACK_BUDGET: u64 = 40 << 10;

/// `fs_context`. All zeros is a valid one, with an empty region.
#[repr(C)]
pub struct Context {
    /// The free part of the region. A call leaves both as it found them.
    pub top: *mut u8,
    pub limit: *mut u8,
    /// Called, if set, when the free part is too small. It points `top` and `limit` at a chunk of at least so many
    /// bytes and returns 1, or returns 0. It picks a chunk after the one that ends at `limit`, and frees none:
    /// released memory is still read while results slide down.
    pub grow: Option<unsafe extern "C" fn(context: *mut Context, bytes: usize) -> i32>,
    /// For the use of `grow`: its chunks, and its allocator's `malloc` and `free`.
    pub chunks: *mut c_void,
    pub allocate: Option<unsafe extern "C" fn(bytes: usize) -> *mut c_void>,
    pub release: Option<unsafe extern "C" fn(block: *mut c_void)>,
    /// The bytes of stack that recursion may use, or 0 for the default.
    pub stack_budget: usize,
    /// Set on entry, from the budget.
    pub stack_limit: usize,
    /// A [`CpuLevel`](crate::CpuLevel), or 0 until it is known.
    pub cpu_level: i32,
    /// The [`Origin`](crate::Origin) of the last failure.
    pub origin: u32,
    /// Its static message, `file:line:column: cause`, with placeholders.
    pub message: *const c_char,
    pub operands: [i64; 2],
    /// How much of `text` the last failure wrote.
    pub text_length: usize,
    pub reserved: [usize; 8],
    pub text: [u8; TEXT_CAPACITY],
}
