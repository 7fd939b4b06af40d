//! The routine by which generated code asks the processor for its level, since an object has no runtime to ask.

use fsmooth_ir::CpuLevel;
use iced_x86::Mnemonic::{Cmp, Cpuid, Mov, Not, Pop, Push, Ret, Test, Xgetbv};
use iced_x86::Register::{self, EAX, EBX, ECX, R8D, RBX};

use super::assembler::{Assembler, Operand};
use super::jumps::Condition;
use crate::code::Code;

enum Requirement {
    /// `cpuid` has this leaf, and sets these bits of this register.
    Features { leaf: u32, register: Register, bits: &'static [u32] },
    /// The system saves these kinds of registers.
    SavedState(&'static [u32]),
}

const EXTENDED_LEAVES: u32 = 0x8000_0000;

/// What each level adds, after the x86-64 psABI. `xgetbv` exists only where OSXSAVE is set, so that comes before it.
const LEVELS: [(CpuLevel, &[Requirement]); 3] = [
    // SSE3, SSSE3, SSE4.1, SSE4.2, POPCNT.
    (CpuLevel::V2, &[Requirement::Features { leaf: 1, register: ECX, bits: &[0, 9, 19, 20, 23] }]),
    (
        CpuLevel::V3,
        &[
            // FMA, OSXSAVE, AVX; BMI1, AVX2, BMI2; LZCNT; the xmm and ymm registers.
            Requirement::Features { leaf: 1, register: ECX, bits: &[12, 27, 28] },
            Requirement::Features { leaf: 7, register: EBX, bits: &[3, 5, 8] },
            Requirement::Features { leaf: EXTENDED_LEAVES + 1, register: ECX, bits: &[5] },
            Requirement::SavedState(&[1, 2]),
        ],
    ),
    // AVX-512 F, DQ, BW, VL; the mask and zmm registers.
    (
        CpuLevel::V4,
        &[
            Requirement::Features { leaf: 7, register: EBX, bits: &[16, 17, 30, 31] },
            Requirement::SavedState(&[5, 6, 7]),
        ],
    ),
];

/// A C function that gives the number of the best level.
pub fn detect_cpu() -> Code {
    let mut assembler = Assembler::new(false);
    let done = assembler.new_label();
    let with = |register, number: u32| [Operand::Register(register), Operand::Immediate(number.cast_signed().into())];
    assembler.put(Push, &[Operand::Register(RBX)]);
    assembler.put(Mov, &with(R8D, CpuLevel::Baseline as u32));
    for (level, requirements) in LEVELS {
        for requirement in requirements {
            let (register, bits) = match *requirement {
                Requirement::Features { leaf, register, bits } => {
                    assembler.put(Mov, &with(EAX, leaf & EXTENDED_LEAVES));
                    assembler.put(Cpuid, &[]);
                    assembler.put(Cmp, &with(EAX, leaf));
                    assembler.jump(Some(Condition::BELOW), done);
                    assembler.put(Mov, &with(EAX, leaf));
                    assembler.put(Mov, &with(ECX, 0));
                    assembler.put(Cpuid, &[]);
                    (register, bits)
                }
                Requirement::SavedState(bits) => {
                    assembler.put(Mov, &with(ECX, 0));
                    assembler.put(Xgetbv, &[]);
                    (EAX, bits)
                }
            };
            assembler.put(Not, &[Operand::Register(register)]);
            assembler.put(Test, &with(register, bits.iter().map(|bit| 1 << bit).sum()));
            assembler.jump(Some(Condition::EQUAL.negated()), done);
        }
        assembler.put(Mov, &with(R8D, level as u32));
    }
    assembler.bind(done);
    assembler.put(Mov, &[Operand::Register(EAX), Operand::Register(R8D)]);
    assembler.put(Pop, &[Operand::Register(RBX)]);
    assembler.put(Ret, &[]);
    assembler.finish()
}
