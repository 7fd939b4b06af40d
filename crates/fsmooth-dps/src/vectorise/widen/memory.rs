//! Loads, stores and temporaries.
//!
//! A temporary holds one array for each lane, interleaved, so that an element at a common index is a plain vector. An
//! input row that is read repeatedly is copied into that form first.

use fsmooth_ir::{BinaryOp, Op, Scalar, Stmt, TILE_COLUMNS, Type, Value, Values};

use super::super::rows::Role;
use super::super::variance::Class;
use super::tiles::Staged;
use super::{Parts, Widener};

/// The most stack that one vector loop's temporaries take. The rest go to the region.
const MAX_FRAME_BYTES: u32 = 8192;

/// Where each lane's element lies.
pub struct Places {
    base: Value,
    /// For each part, an `I64` offset from the base.
    starts: Values,
    /// For each part, a vector of further offsets, unless its lanes are consecutive.
    spreads: Option<Parts>,
    mask: Option<Parts>,
}

impl Widener<'_, '_> {
    pub(super) fn temporary(&mut self, stmt: &Stmt) {
        let address = match stmt.op {
            Op::StackSlot(bytes) => self.buffer(bytes),
            Op::Alloc(scalar) => {
                let extents: Values = stmt.args.iter().map(|&extent| self.greatest(extent)).collect();
                self.allocate(scalar, &extents)
            }
            _ => unreachable!("only these make temporaries"),
        };
        self.rewriter.bind(stmt.results[0], address);
    }

    /// So many bytes for each lane.
    pub(super) fn buffer(&mut self, bytes: u32) -> Value {
        let total = bytes * self.layout.block() as u32;
        if self.frame_bytes + total <= MAX_FRAME_BYTES {
            self.frame_bytes += total;
            return self.builder().emit(Op::StackSlot(total), &[]);
        }
        let bytes = self.builder().intern(bytes as i32);
        self.has_allocated = true;
        self.allocate(Scalar::U8, &[bytes])
    }

    fn allocate(&mut self, scalar: Scalar, extents: &[Value]) -> Value {
        let lanes = self.rewriter.builder.intern(self.layout.block() as i32);
        self.builder().emit(Op::Alloc(scalar), &extents.iter().copied().chain([lanes]).collect::<Values>())
    }

    pub(super) fn row(&mut self, stmt: &Stmt, scalar: Scalar) {
        let address = if self.variance.is_uniform(stmt.args[1]) {
            let Places { base, starts, .. } = self.places(stmt.args[0], stmt.args[1]);
            self.builder().emit(Op::Offset(scalar), &[base, starts[0]])
        } else {
            self.transposed(stmt, scalar)
        };
        self.rewriter.bind(stmt.results[0], address);
    }

    fn transposed(&mut self, stmt: &Stmt, scalar: Scalar) -> Value {
        let (mut source, length) = (self.places(stmt.args[0], stmt.args[1]), self.rewriter.get(stmt.args[2]));
        let step = if self.variance.is_private(stmt.args[0]) { self.layout.block() } else { 1 };
        self.has_allocated = true;
        if self.layout.has_tiles && step == 1 && scalar.bytes() >= 4 && source.spreads.is_some() {
            let wide_length = self.builder().convert(Scalar::I64, length);
            let room = self.builder().binary_with(BinaryOp::Add, wide_length, TILE_COLUMNS as i64 - 1);
            let copy = self.allocate(scalar, &[room]);
            self.copy_in(scalar, &source, length, copy);
            return copy;
        }
        let copy = self.allocate(scalar, &[length]);
        let builder = self.builder();
        let (open, column) = builder.open_counted(length);
        let column = builder.convert(Scalar::I64, column);
        let from = builder.binary_with(BinaryOp::Mul, column, step);
        source.starts.iter_mut().for_each(|start| *start = builder.binary(BinaryOp::Add, *start, from));
        let (parts, destination) = (self.read(scalar, &source), self.in_buffer(copy, column));
        self.write(scalar, &destination, &parts);
        self.builder().close_for(open, &[]);
        copy
    }

    /// A load or a store.
    pub(super) fn access(&mut self, stmt: &Stmt, scalar: Scalar) {
        let is_load = matches!(stmt.op, Op::Load(_));
        let places = match self.rows.role(stmt) {
            Some(Role::Leads(tile)) => return self.tile(stmt, scalar, tile),
            Some(Role::Follows) => return,
            Some(Role::Sweeps) => {
                let Staged { origin, index } = self.staged[&std::ptr::from_ref(stmt)];
                let index = self.rewriter.get(index);
                let position = self.builder().convert(Scalar::I64, index);
                self.in_buffer(origin, position)
            }
            None => {
                let mut places = self.places(stmt.args[0], stmt.args[1]);
                // Some lane is active, so an element at a common index exists in every lane's temporary.
                places.mask.take_if(|_| self.variance.is_uniform(stmt.args[1]) && (is_load || !self.has_diverged));
                places
            }
        };
        if is_load {
            let parts = self.read(scalar, &places);
            self.parts.insert(stmt.results[0], parts);
        } else {
            let parts = self.parts(stmt.args[2]);
            self.write(scalar, &places, &parts);
        }
    }

    pub(super) fn read(&mut self, scalar: Scalar, places: &Places) -> Parts {
        let loads = (0..self.layout.copies).map(|part| {
            let args = self.operands(scalar, places, part);
            self.rewriter.builder.emit_typed(Op::Load(scalar.into()), &args, Type::Vector(scalar, self.layout.lanes))
        });
        loads.collect()
    }

    pub(super) fn write(&mut self, scalar: Scalar, places: &Places, parts: &Parts) {
        for (part, &value) in parts.iter().enumerate() {
            let mut args = self.operands(scalar, places, part);
            args.insert(2, value);
            self.builder().perform(Op::Store(scalar.into()), &args);
        }
    }

    /// Every lane's element at one `I64` position of an interleaved buffer.
    pub(super) fn in_buffer(&mut self, buffer: Value, position: Value) -> Places {
        let first = self.rewriter.builder.binary_with(BinaryOp::Mul, position, self.layout.block());
        let starts = self.part_starts().into_iter().map(|lane| self.builder().binary(BinaryOp::Add, first, lane));
        Places { base: buffer, starts: starts.collect(), spreads: None, mask: None }
    }

    /// The base, the index and any mask of one part's access.
    pub(super) fn operands(&mut self, scalar: Scalar, places: &Places, part: usize) -> Values {
        let address = match &places.spreads {
            Some(spreads) => {
                [self.builder().emit(Op::Offset(scalar), &[places.base, places.starts[part]]), spreads[part]]
            }
            None => [places.base, places.starts[part]],
        };
        address.into_iter().chain(places.mask.as_ref().map(|mask| mask[part])).collect()
    }

    pub(super) fn places(&mut self, base: Value, offset: Value) -> Places {
        let (is_private, block) = (self.variance.is_private(base), self.layout.block());
        let (base, mask) = (self.rewriter.get(base), self.mask.clone());
        let numbers = self.rewriter.builder.convert(Scalar::I64, self.lane_numbers);
        let (first, step, spreads) = match self.variance.class(offset) {
            _ if is_private => {
                let (common, own) = self.split(offset);
                let spreads = own.map(|own| {
                    let builder = self.builder();
                    let spreads = own.into_iter().map(|part| {
                        let wide = builder.convert(Scalar::I64, part);
                        let scaled = builder.binary_with(BinaryOp::Shl, wide, block.trailing_zeros().into());
                        builder.binary(BinaryOp::Add, scaled, numbers)
                    });
                    spreads.collect()
                });
                (self.builder().binary_with(BinaryOp::Mul, common, block), self.builder().intern(1i64), spreads)
            }
            Class::Linear(constant) => {
                let [first, step] = self.progression(offset);
                let steps = self.splat(step);
                (
                    first,
                    step,
                    (constant != Some(1))
                        .then(|| self.binary(BinaryOp::Mul, &steps, &Parts::from_elem(numbers, steps.len()))),
                )
            }
            _ => {
                let (common, own) = self.split(offset);
                (common, self.builder().intern(0i64), own)
            }
        };
        let starts = self.part_starts().into_iter().map(|lane| {
            let skipped = self.builder().binary(BinaryOp::Mul, step, lane);
            self.builder().binary(BinaryOp::Add, first, skipped)
        });
        Places { base, starts: starts.collect(), spreads, mask }
    }

    /// An old offset as a scalar that all lanes share plus, unless it is uniform, what each adds to that.
    fn split(&mut self, offset: Value) -> (Value, Option<Parts>) {
        let variance = self.variance;
        match self.definitions.operation(offset) {
            _ if variance.is_uniform(offset) => (self.rewriter.get(offset), None),
            Some((Op::Binary(BinaryOp::Add), &[x, y])) if variance.is_uniform(x) || variance.is_uniform(y) => {
                let [(x, x_own), (y, y_own)] = [x, y].map(|term| self.split(term));
                (self.builder().binary(BinaryOp::Add, x, y), x_own.or(y_own))
            }
            Some((Op::Convert(_), &[index])) if self.rewriter.source.values.scalar(index) == Scalar::I32 => {
                (self.builder().intern(0i64), Some(self.parts(index)))
            }
            _ => (self.builder().intern(0i64), Some(self.parts(offset))),
        }
    }
}
