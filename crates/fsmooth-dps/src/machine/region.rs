//! The region: a bump pointer in the context.

use std::mem::offset_of;

use fsmooth_ir::abi::{self, Context, Status};
use fsmooth_ir::{BinaryOp, Callee, CompareOp, Op, Scalar, Value, Values};

use super::emitter::Emitter;

/// Arrays start on a cache line.
const ALIGNMENT: i64 = 64;
/// An element count stops here, beyond any memory, so that no byte count overflows.
const MAX_ELEMENTS: i64 = 1 << 52;

impl Emitter<'_> {
    pub fn mark(&mut self) -> [Value; 2] {
        [offset_of!(Context, top), offset_of!(Context, limit)].map(|offset| self.field(Scalar::Ptr, offset))
    }

    pub fn release(&mut self, mark: &[Value]) {
        self.set_field(offset_of!(Context, top), mark[0]);
        self.set_field(offset_of!(Context, limit), mark[1]);
    }

    pub fn allocate(&mut self, scalar: Scalar, extents: &[Value]) -> Value {
        let bytes = self.byte_count(scalar, extents);
        let [top, limit] = self.mark();
        let end = self.end_of(top, bytes);
        let limit = self.bits(limit);
        let is_short = self.builder.compare(CompareOp::Lt, limit, end);
        let is_needed = self.builder.compare_with(CompareOp::Ne, bytes, 0);
        self.builder.open();
        self.when(is_needed, |emitter| emitter.grow(bytes));
        let moved = self.field(Scalar::Ptr, offset_of!(Context, top));
        let grown = self.builder.close(&[moved]);
        let unmoved = self.builder.block(|_| Values::from_elem(top, 1));
        let top = self.builder.branch(is_short, grown, unmoved)[0];
        let end = self.end_of(top, bytes);
        let start = self.builder.binary(BinaryOp::Sub, end, bytes);
        self.set_field(offset_of!(Context, top), end);
        self.builder.emit(Op::Bitcast(Scalar::Ptr), &[start])
    }

    /// Where an array would end if it came next.
    fn end_of(&mut self, top: Value, bytes: Value) -> Value {
        let top = self.bits(top);
        let padded = self.builder.binary_with(BinaryOp::Add, top, ALIGNMENT - 1);
        let start = self.builder.binary_with(BinaryOp::And, padded, -ALIGNMENT);
        self.builder.binary(BinaryOp::Add, start, bytes)
    }

    /// Asks the context's hook for another chunk, and fails if there is none.
    fn grow(&mut self, bytes: Value) {
        let hook = self.field(Scalar::Ptr, offset_of!(Context, grow));
        let has_hook = self.builder.compare_with(CompareOp::Ne, hook, 0);
        self.fail_unless(has_hook, Status::OutOfMemory, abi::OUT_OF_MEMORY, &[]);
        let needed = self.builder.binary_with(BinaryOp::Add, bytes, ALIGNMENT);
        let grown =
            self.builder.emit_many(Op::CallC(Callee::Pointer), &[hook, self.context, needed], [Scalar::I32.into()]);
        let has_grown = self.builder.compare_with(CompareOp::Ne, grown[0], 0);
        self.fail_unless(has_grown, Status::OutOfMemory, abi::OUT_OF_MEMORY, &[]);
    }

    /// A `U64` that is exact, or else too large for any memory. A lone extent may be an `I64`.
    pub fn byte_count(&mut self, scalar: Scalar, extents: &[Value]) -> Value {
        let builder = &mut *self.builder;
        let mut product = |scalar: Scalar| {
            extents.iter().fold(builder.number(scalar, 1), |count, &extent| {
                let extent = builder.convert(scalar, extent);
                builder.binary(BinaryOp::Mul, count, extent)
            })
        };
        let mut count = product(Scalar::I64);
        if extents.len() > 2 {
            let estimate = product(Scalar::F64);
            let (fits, most) =
                (builder.compare_with(CompareOp::Lt, estimate, MAX_ELEMENTS), builder.intern(MAX_ELEMENTS));
            count = builder.select(fits, count, most);
        } else if extents.len() == 2 {
            count = builder.binary_with(BinaryOp::Min, count, MAX_ELEMENTS);
        }
        let count = builder.convert(Scalar::U64, count);
        builder.binary_with(BinaryOp::Mul, count, scalar.bytes().into())
    }
}
