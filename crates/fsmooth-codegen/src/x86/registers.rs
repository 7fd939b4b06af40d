//! The physical registers, and System V's rules for them.

use iced_x86::Register;
use regalloc2::{MachineEnv, PReg, PRegSet, RegClass};

pub const GENERAL: RegClass = RegClass::Int;
/// Scalar floats too.
pub const VECTOR: RegClass = RegClass::Float;
pub const MASK: RegClass = RegClass::Vector;

pub const RAX: PReg = general(0);
pub const RDX: PReg = general(2);
pub const XMM0: PReg = PReg::new(0, VECTOR);
pub const CALLEE_SAVED: [PReg; 6] = [general(3), general(5), general(12), general(13), general(14), general(15)];
const CALLER_SAVED: [usize; 9] = [0, 1, 2, 6, 7, 8, 9, 10, 11];
const INTEGER_ARGUMENTS: [usize; 6] = [7, 6, 2, 1, 8, 9];

const fn general(number: usize) -> PReg {
    PReg::new(number, GENERAL)
}

/// Every register but `rsp`, and `k0`, which cannot mask.
pub fn environment(has_avx512: bool) -> MachineEnv {
    let vectors = |numbers: std::ops::Range<usize>| numbers.map(|number| PReg::new(number, VECTOR)).collect();
    let masks = (1..8).map(|number| PReg::new(number, MASK)).collect();
    MachineEnv {
        preferred_regs_by_class: [CALLER_SAVED.map(general).into_iter().collect(), vectors(0..16), masks],
        non_preferred_regs_by_class: [
            CALLEE_SAVED.into_iter().collect(),
            vectors(16..if has_avx512 { 32 } else { 16 }),
            PRegSet::empty(),
        ],
        scratch_by_class: [None, None, Some(PReg::new(0, MASK))],
        fixed_stack_slots: Vec::new(),
    }
}

pub fn clobbered_by_calls(has_avx512: bool) -> PRegSet {
    let mut clobbered = PRegSet::from(&environment(has_avx512));
    CALLEE_SAVED.into_iter().for_each(|saved| clobbered.remove(saved));
    clobbered
}

/// Gives the register of each argument in turn, from its class.
pub fn argument_registers() -> impl FnMut(RegClass) -> PReg {
    let mut integers = INTEGER_ARGUMENTS.into_iter();
    let mut floats = 0..8;
    move |class| {
        let number = if class == GENERAL { integers.next() } else { floats.next() };
        PReg::new(number.expect("a nest passes every argument in a register"), class)
    }
}

/// The part of the register that holds so many bytes.
pub fn name(register: PReg, bytes: u32) -> Register {
    let number = register.hw_enc() as u32;
    let first = match (register.class(), bytes) {
        // `ah` to `bh` come between `bl` and `spl`.
        (GENERAL, 1) if number >= 4 => Register::AH,
        (GENERAL, 1) => Register::AL,
        (GENERAL, 2) => Register::AX,
        (GENERAL, 4) => Register::EAX,
        (GENERAL, _) => Register::RAX,
        (VECTOR, ..=16) => Register::XMM0,
        (VECTOR, 32) => Register::YMM0,
        (VECTOR, _) => Register::ZMM0,
        (MASK, _) => Register::K0,
    };
    first + number
}
