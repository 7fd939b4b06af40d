//! Emits the accesses that [`rows`](super::super::rows) has found.

use fsmooth_ir::{BinaryOp, CompareOp, Op, Scalar, Stmt, TILE_COLUMNS, Type, Value, Values};

use super::super::rows::{Role, Tile};
use super::memory::Places;
use super::{Parts, Widener, control, lane_numbers};

/// How many iterations of a sweeping loop run between the loading and the storing of its tiles.
const STRIP: i64 = 16;

/// Where a sweep's columns wait, interleaved as a temporary is.
#[derive(Clone, Copy)]
pub struct Staged {
    /// Where the column for index 0 would be.
    pub origin: Value,
    /// The old index of its loop.
    pub index: Value,
}

impl<'f> Widener<'_, 'f> {
    pub(super) fn tile(&mut self, stmt: &Stmt, scalar: Scalar, tile: &Tile) {
        let places = self.places(stmt.args[0], stmt.args[1]);
        let width = tile.members.last().map_or(0, |&(column, _)| column + 1);
        let (shift, width) = (self.builder().intern(-(tile.leader as i64)), self.builder().intern(width as i32));
        let columns = self.first_columns(width);
        if matches!(stmt.op, Op::Load(_)) {
            let loaded = self.load_tile(scalar, &places, shift, columns);
            self.parts.extend(tile.members.iter().map(|&(column, result)| (result, loaded[column].clone())));
        } else {
            let mut values: Vec<_> = tile.members.iter().map(|&(_, value)| self.parts(value)).collect();
            values.resize(TILE_COLUMNS, values[0].clone());
            self.store_tile(scalar, &places, shift, columns, &values);
        }
    }

    /// A `For` whose lanes start together. If it sweeps rows it runs in strips, each between its loads and its stores.
    pub(super) fn loop_in_strips(&mut self, each: &'f Stmt, inits: &[Parts]) -> Vec<Parts> {
        let (first, last) = (self.rewriter.get(each.args[0]), self.greatest(each.args[1]));
        let (body, rows) = (&each.blocks[0], self.rows);
        let sweeps: Vec<_> = body.stmts.iter().filter(|stmt| matches!(rows.role(stmt), Some(Role::Sweeps))).collect();
        if sweeps.is_empty() {
            return self.common_index_loop(each, [first, last], inits);
        }
        let buffers: Values = sweeps.iter().map(|sweep| self.buffer(element(sweep).bytes() * STRIP as u32)).collect();
        let builder = self.builder();
        let [wide_first, wide_last] = [first, last].map(|end| builder.convert(Scalar::I64, end));
        let span = builder.binary(BinaryOp::Sub, wide_last, wide_first);
        let last_strip = builder.binary_with(BinaryOp::Shr, span, STRIP.ilog2().into());
        let (zero, last_strip) = (builder.intern(0), builder.convert(Scalar::I32, last_strip));
        let (mut open, strip) = builder.open_for(zero, last_strip);
        let skipped = builder.binary_with(BinaryOp::Mul, strip, STRIP);
        let start = builder.binary(BinaryOp::Add, skipped, first);
        let beyond_first = builder.binary(BinaryOp::Sub, last, start);
        let beyond_first = builder.convert(Scalar::U32, beyond_first);
        let beyond_first = builder.binary_with(BinaryOp::Min, beyond_first, STRIP - 1);
        let beyond_first = builder.convert(Scalar::I32, beyond_first);
        let (end, count) =
            (builder.binary(BinaryOp::Add, start, beyond_first), builder.binary_with(BinaryOp::Add, beyond_first, 1));
        let state = self.carry(&mut open, each.state(), inits);

        let index = body.params[0];
        self.rewriter.bind(index, start);
        let mut stores = Vec::new();
        for (sweep, buffer) in sweeps.into_iter().zip(buffers) {
            self.emit_within_loop(sweep.args[1], index);
            let places = self.places(sweep.args[0], sweep.args[1]);
            let (block, builder) = (self.layout.block(), self.builder());
            let wide_start = builder.convert(Scalar::I64, start);
            let back = builder.binary_with(BinaryOp::Mul, wide_start, -block);
            let origin = builder.emit(Op::Offset(element(sweep)), &[buffer, back]);
            self.staged.insert(sweep, Staged { origin, index });
            match sweep.op {
                Op::Load(_) => self.copy_in(element(sweep), &places, count, buffer),
                _ => stores.push((element(sweep), places, buffer)),
            }
        }
        let current: Vec<Parts> =
            state.iter().map(|piece| piece.iter().map(|carried| carried.param).collect()).collect();
        let nexts = self.common_index_loop(each, [start, end], &current);
        stores.into_iter().for_each(|(scalar, places, buffer)| self.copy_out(scalar, &places, count, buffer));
        for (&carried, &next) in state.iter().flatten().zip(nexts.iter().flatten()) {
            self.builder().set_next(&mut open, carried, next);
        }
        control::finals(&state, &self.builder().close_for(open, &[]).state)
    }

    /// Emits the arithmetic by which a loop gets a value from its index.
    fn emit_within_loop(&mut self, value: Value, index: Value) {
        if let Some(stmt) = self.definitions.stmt(value).filter(|_| !self.definitions.is_outside(value, index)) {
            stmt.args.iter().for_each(|&arg| self.emit_within_loop(arg, index));
            self.stmt(stmt);
        }
    }

    /// Transposes so many columns into a buffer, which has room for whole tiles.
    pub(super) fn copy_in(&mut self, scalar: Scalar, rows: &Places, count: Value, buffer: Value) {
        self.each_tile(count, buffer, |this, column, columns, slots| {
            for (parts, slot) in this.load_tile(scalar, rows, column, columns).iter().zip(slots) {
                this.write(scalar, slot, parts);
            }
        });
    }

    fn copy_out(&mut self, scalar: Scalar, rows: &Places, count: Value, buffer: Value) {
        self.each_tile(count, buffer, |this, column, columns, slots| {
            let values: Vec<_> = slots.iter().map(|slot| this.read(scalar, slot)).collect();
            this.store_tile(scalar, rows, column, columns, &values);
        });
    }

    /// Gives `emit` each tile's first column, the mask of its columns, and their places in the buffer.
    fn each_tile(&mut self, count: Value, buffer: Value, emit: impl FnOnce(&mut Self, Value, Value, &[Places])) {
        let builder = self.builder();
        let last = builder.binary_with(BinaryOp::Sub, count, 1);
        let (zero, last) = (builder.intern(0), builder.binary_with(BinaryOp::Shr, last, TILE_COLUMNS.ilog2().into()));
        let (open, tile) = builder.open_for(zero, last);
        let column = builder.binary_with(BinaryOp::Mul, tile, TILE_COLUMNS as i64);
        let left = builder.binary(BinaryOp::Sub, count, column);
        let tile = builder.convert(Scalar::I64, tile);
        let column = builder.binary_with(BinaryOp::Mul, tile, TILE_COLUMNS as i64);
        let columns = self.first_columns(left);
        let slots: Vec<_> = (0..TILE_COLUMNS as i64)
            .map(|within| {
                let position = self.builder().binary_with(BinaryOp::Add, column, within);
                self.in_buffer(buffer, position)
            })
            .collect();
        emit(self, column, columns, &slots);
        self.builder().close_for(open, &[]);
    }

    /// The mask of a tile's first so many columns.
    fn first_columns(&mut self, count: Value) -> Value {
        let builder = self.builder();
        if builder.integer(count).is_some_and(|count| count >= TILE_COLUMNS as i64) {
            return builder.number(Type::Vector(Scalar::Bool, TILE_COLUMNS as u8), 1);
        }
        let (numbers, limit) =
            (lane_numbers(builder, TILE_COLUMNS as u8), builder.emit(Op::Splat(TILE_COLUMNS as u8), &[count]));
        builder.compare(CompareOp::Lt, numbers, limit)
    }

    /// Gives the parts of each column.
    fn load_tile(&mut self, scalar: Scalar, rows: &Places, shift: Value, columns: Value) -> Vec<Parts> {
        let mut loaded = vec![Parts::new(); TILE_COLUMNS];
        for part in 0..self.layout.copies {
            let (args, ty) =
                (self.tile_operands(scalar, rows, part, shift, columns), Type::Vector(scalar, self.layout.lanes));
            let vectors = self.builder().emit_many(Op::LoadTile(scalar), &args, vec![ty; TILE_COLUMNS]);
            loaded.iter_mut().zip(vectors).for_each(|(parts, vector)| parts.push(vector));
        }
        loaded
    }

    fn store_tile(&mut self, scalar: Scalar, rows: &Places, shift: Value, columns: Value, values: &[Parts]) {
        for part in 0..self.layout.copies {
            let mut args = self.tile_operands(scalar, rows, part, shift, columns);
            args.extend(values.iter().map(|parts| parts[part]));
            self.builder().perform(Op::StoreTile(scalar), &args);
        }
    }

    fn tile_operands(&mut self, scalar: Scalar, rows: &Places, part: usize, shift: Value, columns: Value) -> Values {
        let (mut args, lanes) = (self.operands(scalar, rows, part), self.layout.lanes);
        let builder = self.builder();
        args[0] = builder.emit(Op::Offset(scalar), &[args[0], shift]);
        if args.len() == 2 {
            args.push(builder.number(Type::Vector(Scalar::Bool, lanes), 1));
        }
        args.push(columns);
        args
    }
}

fn element(access: &Stmt) -> Scalar {
    let (Op::Load(access) | Op::Store(access)) = access.op else { unreachable!("only loads and stores sweep") };
    access.scalar
}
