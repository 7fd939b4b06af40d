//! Moving data between lanes, and between vectors and scalars.

use iced_x86::Mnemonic::*;

use super::{Selector, by_width, is_general};
use crate::lir::{Lane, Op, Type, Value};
use crate::x86::vcode::{Arg, Reg};

const SWAP_NEIGHBOURS: i64 = 0b10_11_00_01;
const SWAP_PAIRS: i64 = 0b01_00_11_10;
const XMM: Type = Type { lane: Lane::I64, lanes: 2 };

impl Selector<'_> {
    pub(super) fn splat(&mut self, x: Value, ty: Type) -> Reg {
        let is_loaded = matches!(self.deferred(x), Some((Op::Load(_, element), _)) if element.bytes() >= 4);
        let mut source = self.source(x);
        if is_general(self.ty(x)) && !is_loaded && !self.has_avx512 {
            source = self.cross(source, Type { lanes: 2, ..ty }).read();
        }
        self.produce(by_width(ty, [Vpbroadcastd, Vpbroadcastq]), ty, [source])
    }

    pub(super) fn swap_lanes(&mut self, x: Value, distance: u8) -> Reg {
        let (ty, x) = (self.ty(x), self.reg(x));
        match u32::from(distance) * ty.lane.bytes() {
            4 => self.produce(Vpermilps, ty, [x.read(), Arg::Immediate(SWAP_NEIGHBOURS)]),
            8 => self.produce(Vpermilps, ty, [x.read(), Arg::Immediate(SWAP_PAIRS)]),
            16 => self.produce(Vpermpd, ty, [x.read(), Arg::Immediate(SWAP_PAIRS)]),
            _ => self.produce(Vshuff64x2, ty, [x.read(), x.read(), Arg::Immediate(SWAP_PAIRS)]),
        }
    }

    pub(super) fn interleave(&mut self, bytes: u32, upper: bool, x: Value, y: Value) -> Reg {
        let (ty, half) = (self.ty(x), usize::from(upper));
        let sources = [self.read(x), self.read(y)];
        match bytes {
            4 => self.produce([Vunpcklps, Vunpckhps][half], ty, sources),
            8 => self.produce([Vunpcklpd, Vunpckhpd][half], ty, sources),
            _ if !self.has_avx512 => {
                self.produce(Vperm2f128, ty, sources.into_iter().chain([Arg::Immediate([0x20, 0x31][half])]))
            }
            _ => {
                let lanes = u64::from(ty.lanes);
                let source = |lane: u64| lane / 4 * 4 + lane % 2 + 2 * u64::from(upper) + lane / 2 % 2 * lanes;
                let order = self.table((0..lanes).map(source).flat_map(u64::to_le_bytes).collect(), ty);
                self.update(Vpermi2pd, order, sources)
            }
        }
    }

    pub(super) fn extract(&mut self, x: Value, lane: u8, ty: Type) -> Reg {
        let (x, offset) = (self.reg(x), u32::from(lane) * ty.lane.bytes());
        match (ty.bytes(), offset) {
            (16 | 32, 0) => return x.sized(ty.bytes()),
            (16, _) => return self.quarter(x, offset / 16),
            (32, _) => return self.produce(Vextractf64x4, ty, [x.read(), Arg::Immediate(1)]),
            _ => {}
        }
        let (part, offset) = (self.quarter(x, offset / 16), offset % 16);
        match (offset, is_general(ty)) {
            (0, false) => part.sized(ty.bytes()),
            (0, true) => self.cross(part.read(), ty),
            (_, false) => {
                let word = i64::from(offset / 4);
                self.produce(Vpermilps, ty, [part.read(), Arg::Immediate(word | ((word + 1) % 4) << 2)])
            }
            (_, true) => {
                let lane = Arg::Immediate((offset / ty.bytes()).into());
                self.produce(by_width(ty, [Vpextrd, Vpextrq]), ty, [part.read(), lane])
            }
        }
    }

    /// One of the 16-byte parts of a register.
    pub(super) fn quarter(&mut self, x: Reg, position: u32) -> Reg {
        if position == 0 {
            return x.sized(16);
        }
        let mnemonic = if self.has_avx512 { Vextractf32x4 } else { Vextractf128 };
        self.produce(mnemonic, XMM, [x.read(), Arg::Immediate(position.into())])
    }

    pub(super) fn pack(&mut self, lanes: &[Value]) -> Reg {
        let part = self.ty(lanes[0]);
        let ty = Type { lanes: part.lanes * lanes.len() as u8, ..part };
        if ty.bytes() > 16 {
            let (lower, upper) = lanes.split_at(lanes.len() / 2);
            let (lower, upper) = match (lower, upper) {
                (&[lower], &[upper]) => (self.reg(lower), self.source(upper)),
                _ => (self.pack(lower), self.pack(upper).read()),
            };
            let mnemonic = match ty.bytes() {
                32 if self.has_avx512 => Vinsertf32x4,
                32 => Vinsertf128,
                _ => Vinsertf64x4,
            };
            return self.produce(mnemonic, ty, [lower.sized(ty.bytes()).read(), upper, Arg::Immediate(1)]);
        }
        let mut vector = if ty.lane.is_float() {
            self.reg(lanes[0])
        } else {
            let first = self.source(lanes[0]);
            self.cross(first, ty)
        };
        for (position, &lane) in (1..).zip(&lanes[1..]) {
            let (mnemonic, source, place) = match ty.lane {
                Lane::F64 => (Vunpcklpd, self.read(lane), None),
                Lane::F32 => (Vinsertps, self.source(lane), Some(position << 4)),
                _ => (by_width(ty, [Vpinsrd, Vpinsrq]), self.source(lane), Some(position)),
            };
            vector = self.produce(mnemonic, ty, [vector.read(), source].into_iter().chain(place.map(Arg::Immediate)));
        }
        vector
    }
}
