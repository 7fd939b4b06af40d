//! Conversions between types.

use iced_x86::Mnemonic::*;

use super::{Selector, by_format, by_width};
use crate::lir::{Op, Sign, Type, Value};
use crate::x86::vcode::{Arg, Reg};

impl Selector<'_> {
    pub(super) fn convert(&mut self, op: Op, x: Value, to: Type) -> Reg {
        let from = self.ty(x);
        let mnemonic = match (op, to.is_vector()) {
            (Op::Truncate, false) | (Op::Bitcast, true) => return self.reg(x).sized(to.bytes()),
            (Op::Truncate, true) => return self.truncate_lanes(x, to),
            (Op::Bitcast, false) => {
                let x = if from.lane.is_float() { self.read(x) } else { self.source(x) };
                return self.cross(x, to);
            }
            // Writing 32 bits clears those above.
            (Op::Extend(Sign::Unsigned), false) => {
                let x = self.source(x);
                return self.produce(Mov, from, [x]).sized(to.bytes());
            }
            (Op::Extend(Sign::Signed), false) => Movsxd,
            (Op::Extend(Sign::Signed), true) => Vpmovsxdq,
            (Op::Extend(Sign::Unsigned), true) => Vpmovzxdq,
            (Op::IntToFloat, _) => by_format(to, [Vcvtdq2ps, Vcvtdq2pd, Vcvtsi2ss, Vcvtsi2sd]),
            (Op::FloatToInt, _) => by_format(from, [Vcvttps2dq, Vcvttpd2dq, Vcvttss2si, Vcvttsd2si]),
            (Op::FloatToFloat, _) => by_format(from, [Vcvtps2pd, Vcvtpd2ps, Vcvtss2sd, Vcvtsd2ss]),
            _ => unreachable!("{op:?} is no conversion"),
        };
        // A scalar float takes its upper lanes from a further operand, and would wait for a stale one.
        let upper_lanes = (to.lane.is_float() && !to.is_vector()).then(|| self.constant(to, 0).read());
        let x = self.source(x);
        self.produce(mnemonic, to, upper_lanes.into_iter().chain([x]))
    }

    fn truncate_lanes(&mut self, x: Value, to: Type) -> Reg {
        const EVEN_LANES: Arg = Arg::Immediate(0b10_00_10_00);
        let x = self.reg(x);
        if self.has_avx512 {
            return self.produce(Vpmovqd, to, [x.read()]);
        }
        let upper = if x.bytes > 16 { self.quarter(x, 1) } else { x };
        self.produce(Vshufps, to, [x.sized(16).read(), upper.read(), EVEN_LANES])
    }

    pub(super) fn mask_bits(&mut self, mask: Value) -> Reg {
        let mnemonic = if self.has_avx512 { Kmovw } else { by_width(self.ty(mask), [Vmovmskps, Vmovmskpd]) };
        let mask = self.read(mask);
        self.produce(mnemonic, Type::I32, [mask])
    }
}
