//! Tiles: four columns of a row for each lane. Rows are loaded whole and transposed by shuffles, at a third of the
//! cost of four gathers. Eight rows are two tiles of four, side by side in the same registers.

use fsmooth_ir::{BinaryOp, Scalar, TILE_COLUMNS};

use super::{Legaliser, lane_of};
use crate::code::Symbol;
use crate::lir::{Lane, Op, Sign, Type, Value};

type Tile = [Value; TILE_COLUMNS];

/// The size of the widest row, and of the addresses of the most rows.
const SCRATCH_BYTES: u32 = 64;

impl Legaliser<'_> {
    /// Gives the columns.
    pub(super) fn load_tile(&mut self, element: Scalar, args: &[Value]) -> Tile {
        // Zeros, since whatever is on the stack might be subnormal and slow.
        let idle = self.symbol(Symbol::Data([0; SCRATCH_BYTES as usize].into()));
        let (rows, zero) = (self.row_addresses(element, args, idle), self.bits(Type::I64, 0));
        let ty = Type { lane: lane_of(element), lanes: self.ty(args[1]).lanes };
        let tile = std::array::from_fn(|first| {
            let halves: Vec<_> = (first..ty.lanes.into())
                .step_by(TILE_COLUMNS)
                .map(|row| {
                    let address = self.row_address(rows, row);
                    self.load(element.into(), &[address, zero, args[3]], Some(TILE_COLUMNS as u8))
                })
                .collect();
            if let [only] = halves[..] { only } else { self.emit(Op::Pack, &halves, ty) }
        });
        self.transpose(tile)
    }

    pub(super) fn store_tile(&mut self, element: Scalar, args: &[Value]) {
        let idle = self.take_slot(SCRATCH_BYTES);
        let (rows, zero) = (self.row_addresses(element, args, idle), self.bits(Type::I64, 0));
        let tile = self.transpose(std::array::from_fn(|column| args[4 + column]));
        let ty = self.ty(tile[0]);
        for row in 0..ty.lanes.into() {
            let (whole, address) = (tile[row % TILE_COLUMNS], self.row_address(rows, row));
            let first_lane = (row - row % TILE_COLUMNS) as u8;
            let own = self.emit(Op::Extract(first_lane), &[whole], Type { lanes: TILE_COLUMNS as u8, ..ty });
            self.store(element.into(), &[address, zero, own, args[3]]);
        }
    }

    /// Puts each row's address on the stack, whence it is cheapest to get one by one. Masked rows are at `idle`.
    fn row_addresses(&mut self, element: Scalar, args: &[Value], idle: Value) -> Value {
        let &[base, index, mask, ..] = args else { unreachable!("a tile has a base, an index and masks") };
        let index = self.resize(Sign::Signed, index, Lane::I64);
        let offsets = self.binary_with(BinaryOp::Shl, index, element.bytes().ilog2().into());
        let [bases, idle] = [base, idle].map(|address| self.builder.splat(address, self.ty(index).lanes));
        let mut addresses = self.binary(BinaryOp::Add, bases, offsets);
        if self.needed_mask(Some(&mask)).is_some() {
            addresses = self.select(mask, addresses, idle);
        }
        let slot = self.take_slot(SCRATCH_BYTES);
        let zero = self.bits(Type::I64, 0);
        self.store(Scalar::Ptr.into(), &[slot, zero, addresses]);
        slot
    }

    fn row_address(&mut self, rows: Value, row: usize) -> Value {
        let row = self.bits(Type::I64, row as u64);
        self.load(Scalar::Ptr.into(), &[rows, row], None)
    }

    /// Transposes each group of four lanes with the same group of the other vectors.
    fn transpose(&mut self, [a, b, c, d]: Tile) -> Tile {
        let ty = self.ty(a);
        let mut interleave = |lanes: u32, pair: [Value; 2]| {
            [false, true].map(|upper| self.emit(Op::Interleave { bytes: lanes * ty.lane.bytes(), upper }, &pair, ty))
        };
        let [[ab_lower, ab_upper], [cd_lower, cd_upper]] = [[a, b], [c, d]].map(|pair| interleave(1, pair));
        let [[first, second], [third, fourth]] =
            [[ab_lower, cd_lower], [ab_upper, cd_upper]].map(|pair| interleave(2, pair));
        // Lanes of 64 bits were first interleaved in pairs, and not in fours.
        if ty.lane.bytes() == 8 { [first, third, second, fourth] } else { [first, second, third, fourth] }
    }
}
