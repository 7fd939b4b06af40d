//! Where arrays live, and how they are moved there.

use fsmooth_ir::abi::{self, Status};
use fsmooth_ir::{BinaryOp, Callee, CompareOp, Constant, Failure, Op, Order, Scalar, Value, Values};
use fsmooth_opt::Rewrite;

use super::Lowering;

/// The largest temporary that goes on the stack, and the most that one frame holds.
const MAX_SLOT_BYTES: i64 = 512;
const MAX_FRAME_BYTES: u32 = 2048;
/// The most elements that are copied without a loop.
const MAX_UNROLLED_COPY: i64 = 16;

const WRONG_DESTINATION: &str = "shape mismatch: the result has an extent of \u{1} where its destination has \u{2}";

/// Where an array's elements start. The base is kept apart, so that the vectoriser can tell whose memory it is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct View {
    pub base: Value,
    /// An `I64`, in elements.
    pub offset: Value,
}

pub struct Array {
    pub scalar: Scalar,
    pub view: View,
    pub shape: Values,
}

/// Memory that is waiting for a value. Nothing is written to it before the value's shape has been checked against it.
#[derive(Clone)]
pub struct Destination {
    pub view: View,
    pub shape: Values,
    pub provider: Provider,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    Caller,
    /// It is a row of an array, or a buffer for loop state.
    Array,
    /// As `Array`, but the value must be built elsewhere, since it will be overwritten later.
    CopyOnly,
}

/// A state of the region.
pub struct Mark {
    pub top: Value,
    pub limit: Value,
    allocations: usize,
}

impl Lowering<'_> {
    /// Memory for a new array: its destination if it has one, and otherwise a temporary.
    pub(super) fn place(&mut self, array: Value) -> View {
        let shape = self.shape(array);
        match self.destinations.remove(&array) {
            Some(destination) => {
                self.check_shape(&shape, &destination);
                destination.view
            }
            None => self.temporary(array, &shape),
        }
    }

    /// A temporary of this shape, for as long as the old array needs it.
    pub(super) fn temporary(&mut self, array: Value, shape: &[Value]) -> View {
        let scalar = self.rewriter.source.values.scalar(array);
        let mut most = shape.iter().map(|&extent| self.facts.greatest(&self.rewriter.builder, extent).max(0));
        let bytes = most.try_fold(i64::from(scalar.bytes()), i64::checked_mul);
        let escapes = self.aliases.roots(array).iter().any(|root| self.escaping.contains(root));
        let base = match bytes.filter(|&bytes| bytes <= MAX_SLOT_BYTES).map(|bytes| bytes as u32) {
            Some(0) => return self.nowhere(),
            Some(bytes) if !escapes && self.frame_bytes + bytes <= MAX_FRAME_BYTES => {
                self.frame_bytes += bytes;
                self.builder().emit(Op::StackSlot(bytes), &[])
            }
            _ => self.allocate(scalar, shape),
        };
        self.whole(base)
    }

    pub(super) fn allocate(&mut self, scalar: Scalar, shape: &[Value]) -> Value {
        self.allocations += 1;
        self.builder().emit(Op::Alloc(scalar), shape)
    }

    pub(super) fn mark(&mut self) -> Mark {
        let state = self.builder().emit_many(Op::Mark, &[], [Scalar::Ptr.into(), Scalar::Ptr.into()]);
        Mark { top: state[0], limit: state[1], allocations: self.allocations }
    }

    pub(super) fn has_allocated_since(&self, mark: &Mark) -> bool {
        self.allocations > mark.allocations
    }

    /// Frees what has been allocated since the mark, if there is anything.
    pub(super) fn release(&mut self, mark: &Mark) {
        if self.has_allocated_since(mark) {
            self.allocations = mark.allocations;
            self.builder().perform(Op::Release, &[mark.top, mark.limit]);
        }
    }

    /// Puts an old value in a destination, unless it was built there.
    pub(super) fn deliver(&mut self, value: Value, destination: &Destination) {
        if !self.is_array(value) {
            let value = self.get(value);
            return self.builder().store(destination.view.base, destination.view.offset, value);
        }
        if self.is_absent(value) {
            return;
        }
        let array = self.array(value);
        self.check_shape(&array.shape, destination);
        if self.is_literal_of_scalars(value) && !self.stored_literals.contains(&value) {
            self.store_literal(value, destination.view);
        } else if array.view != destination.view {
            self.copy_elements(&array, destination.view);
        }
    }

    /// Fails unless the extents agree, up to the first that is zero.
    pub(super) fn check_shape(&mut self, shape: &[Value], destination: &Destination) {
        let message = if destination.provider == Provider::Caller { WRONG_DESTINATION } else { abi::RAGGED_ROWS };
        let builder = self.builder();
        let mut is_empty = builder.intern(false);
        for (&extent, &expected) in shape.iter().zip(&destination.shape) {
            let agrees = builder.compare(CompareOp::Eq, extent, expected);
            let passes = builder.binary(BinaryOp::Or, is_empty, agrees);
            let failure = Failure { status: Status::ShapeMismatch, message: message.into(), mandatory: false };
            builder.check(passes, failure, &[extent, expected]);
            let is_zero = builder.compare_with(CompareOp::Eq, extent, 0);
            is_empty = builder.binary(BinaryOp::Or, is_empty, is_zero);
        }
    }

    /// The two are apart, or the same.
    pub(super) fn copy_elements(&mut self, source: &Array, target: View) {
        let scalar = source.scalar;
        if let Some(count @ ..=MAX_UNROLLED_COPY) = self.builder().element_count(&source.shape) {
            let builder = self.builder();
            for position in 0..count {
                let [from, to] =
                    [source.view, target].map(|view| builder.binary_with(BinaryOp::Add, view.offset, position));
                let element = builder.load(scalar, source.view.base, from);
                builder.store(target.base, to, element);
            }
        } else if self.parallel_depth > 0 {
            // A loop can be spread over lanes, and a call cannot.
            let (mut open, index) = self.builder().open_counted(source.shape[0]);
            open.order = Order::Repeatable;
            let shape = Values::from(&source.shape[1..]);
            let [view, target] = [source.view, target].map(|view| self.row(view, index, &shape));
            self.copy_elements(&Array { scalar, view, shape }, target);
            self.builder().close_for(open, &[]);
        } else {
            let [from, to] = [source.view, target].map(|view| self.address(scalar, view));
            let bytes = self.byte_count(source);
            self.move_bytes(to, from, bytes);
        }
    }

    pub(super) fn move_bytes(&mut self, to: Value, from: Value, bytes: Value) {
        self.builder().perform(Op::CallC(Callee::Named("memmove")), &[to, from, bytes]);
    }

    pub(super) fn byte_count(&mut self, array: &Array) -> Value {
        let count = self.element_count(&array.shape);
        self.builder().binary_with(BinaryOp::Mul, count, array.scalar.bytes().into())
    }

    /// An `I64`. It cannot overflow for an array that exists.
    pub(super) fn element_count(&mut self, shape: &[Value]) -> Value {
        let builder = self.builder();
        shape.iter().rev().fold(builder.intern(1i64), |count, &extent| {
            let extent = builder.convert(Scalar::I64, extent);
            builder.binary(BinaryOp::Mul, count, extent)
        })
    }

    pub(super) fn address(&mut self, scalar: Scalar, view: View) -> Value {
        self.builder().emit(Op::Offset(scalar), &[view.base, view.offset])
    }

    pub(super) fn whole(&mut self, base: Value) -> View {
        View { base, offset: self.builder().intern(0i64) }
    }

    /// For an array that has no elements, or that nothing reads.
    pub(super) fn nowhere(&mut self) -> View {
        let null = self.builder().intern(Constant::zero(Scalar::Ptr));
        self.whole(null)
    }
}
