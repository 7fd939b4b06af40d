//! Assembles instructions from a mnemonic and operands, with labels and relocations.
//!
//! iced-x86 wants to be told the exact form of an instruction. Rather than keep a table of several hundred, this
//! offers it the forms of a mnemonic in turn, shortest first, and remembers the one that it accepts. So VEX is used
//! wherever it will do, and the selector need not care about widths or immediates' sizes.

use std::sync::LazyLock;

use cranelift_codegen::binemit::Reloc;
use iced_x86::{Code as Form, Encoder, Instruction, Mnemonic, OpKind, Register};
use rustc_hash::FxHashMap;

use super::jumps::{CACHE_LINE, Condition, Jumps, Label};
use crate::code::{Code, Relocation, Symbol};

/// The forms of each mnemonic, by its number.
static FORMS: LazyLock<Vec<Vec<Form>>> = LazyLock::new(|| {
    let mut forms = vec![Vec::new(); Mnemonic::values().len()];
    // No operand tells the 16-bit `ret` from the real one.
    Form::values().filter(|&form| form != Form::Retnw).for_each(|form| forms[form.mnemonic() as usize].push(form));
    forms
});

/// The first byte of every AVX-512 instruction.
const EVEX: u8 = 0x62;

pub struct Assembler {
    code: Code,
    has_avx512: bool,
    encoder: Encoder,
    accepted: FxHashMap<(Mnemonic, u64), (Form, OpKind)>,
    jumps: Jumps,
}

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Register(Register),
    Memory(Address<'a>),
    Immediate(i64),
    Mask { mask: Register, zeroes: bool },
}

#[derive(Clone, Copy)]
pub struct Address<'a> {
    pub base: Register,
    pub index: Register,
    pub scale: u32,
    pub displacement: i32,
    /// Present exactly if the base is `rip`.
    pub symbol: Option<(&'a Symbol, Reloc)>,
    pub bytes: u32,
    pub is_broadcast: bool,
}

impl Address<'_> {
    pub fn in_frame(offset: u32, bytes: u32) -> Self {
        let (base, index, displacement) = (Register::RSP, Register::None, offset as i32);
        Address { base, index, scale: 1, displacement, symbol: None, bytes, is_broadcast: false }
    }
}

impl Assembler {
    pub fn new(has_avx512: bool) -> Assembler {
        Assembler {
            code: Code { bytes: Vec::new(), alignment: CACHE_LINE as u64, relocations: Vec::new() },
            has_avx512,
            encoder: Encoder::new(64),
            accepted: FxHashMap::default(),
            jumps: Jumps::default(),
        }
    }

    pub fn finish(self) -> Code {
        self.jumps.insert_into(self.code)
    }

    pub fn put(&mut self, mnemonic: Mnemonic, operands: &[Operand]) {
        let key = (mnemonic, operands.iter().fold(0, |shapes, operand| shapes << 12 | operand.shape()));
        if self.accepted.get(&key).copied().is_some_and(|(form, kind)| self.try_form(form, kind, operands)) {
            return;
        }
        let forms = &FORMS[mnemonic as usize];
        let mut candidates = IMMEDIATE_KINDS.into_iter().flat_map(|kind| forms.iter().map(move |&form| (form, kind)));
        let found = candidates.find(|&(form, kind)| self.try_form(form, kind, operands));
        self.accepted.insert(key, found.unwrap_or_else(|| panic!("{mnemonic:?} has no form {:x}", key.1)));
    }

    /// Moves a symbol's address into a register, as an immediate.
    pub fn put_absolute(&mut self, operands: &[Operand]) {
        let &[register, Operand::Memory(Address { symbol: Some((symbol, kind)), .. })] = operands else {
            unreachable!("it takes a register and a symbol")
        };
        self.put(Mnemonic::Mov, &[register, Operand::Immediate(i64::MAX)]);
        self.relocate(self.code.bytes.len() - 8..self.code.bytes.len(), symbol, kind, 0);
    }

    pub fn new_label(&mut self) -> Label {
        self.jumps.new_label()
    }

    pub fn bind(&mut self, label: Label) {
        self.jumps.bind(self.code.bytes.len(), label);
    }

    /// Always, if there is no condition.
    pub fn jump(&mut self, condition: Option<Condition>, label: Label) {
        self.jumps.jump(self.code.bytes.len(), condition, label);
    }

    /// Comes just before the label is bound.
    pub fn align_loop(&mut self, start: Label) {
        self.jumps.align_loop(self.code.bytes.len(), start);
    }

    /// Appends the instruction, if this form can express it.
    fn try_form(&mut self, form: Form, immediate_kind: OpKind, operands: &[Operand]) -> bool {
        let Some(instruction) = instruction(form, immediate_kind, operands) else { return false };
        let start = self.code.bytes.len();
        self.encoder.set_buffer(std::mem::take(&mut self.code.bytes));
        let outcome = self.encoder.encode(&instruction, 0);
        self.code.bytes = self.encoder.take_buffer();
        let is_evex = self.code.bytes.get(start) == Some(&EVEX);
        // The older encodings ignore a mask or a broadcast without complaint.
        let needs_evex = instruction.has_op_mask() || instruction.is_broadcast();
        if outcome.is_err() || (is_evex && !self.has_avx512) || (needs_evex && !is_evex) {
            self.code.bytes.truncate(start);
            return false;
        }
        for operand in operands {
            if let Operand::Memory(Address { symbol: Some((symbol, kind)), displacement, .. }) = *operand {
                let field = start + self.encoder.get_constant_offsets().displacement_offset();
                let to_end = (self.code.bytes.len() - field) as i64;
                self.relocate(field..field + 4, symbol, kind, i64::from(displacement) - to_end);
            }
        }
        true
    }

    fn relocate(&mut self, field: std::ops::Range<usize>, symbol: &Symbol, kind: Reloc, addend: i64) {
        self.code.relocations.push(Relocation { offset: field.start as u32, kind, symbol: symbol.clone(), addend });
        self.code.bytes[field].fill(0);
    }
}

/// Shortest first.
const IMMEDIATE_KINDS: [OpKind; 6] = [
    OpKind::Immediate8,
    OpKind::Immediate8to32,
    OpKind::Immediate8to64,
    OpKind::Immediate32,
    OpKind::Immediate32to64,
    OpKind::Immediate64,
];

/// `None` if the form plainly does not fit. The encoder has the last word.
fn instruction(form: Form, immediate_kind: OpKind, operands: &[Operand]) -> Option<Instruction> {
    let mut instruction = Instruction::with(Form::Nopd);
    instruction.set_code(form);
    let mut position = 0;
    for operand in operands {
        match *operand {
            Operand::Mask { mask, zeroes } => {
                instruction.set_op_mask(mask);
                instruction.set_zeroing_masking(zeroes);
                continue;
            }
            Operand::Register(register) => instruction.set_op_register(position, register),
            Operand::Immediate(number) => {
                let fits = match immediate_kind {
                    OpKind::Immediate8 => u8::try_from(number).is_ok(),
                    OpKind::Immediate8to32 | OpKind::Immediate8to64 => i8::try_from(number).is_ok(),
                    OpKind::Immediate32 | OpKind::Immediate32to64 => i32::try_from(number).is_ok(),
                    _ => true,
                };
                instruction.set_op_kind(position, fits.then_some(immediate_kind)?);
                instruction.set_immediate_i64(position, number);
            }
            Operand::Memory(address) => {
                instruction.set_op_kind(position, OpKind::Memory);
                instruction.set_memory_base(address.base);
                instruction.set_memory_index(address.index);
                instruction.set_memory_index_scale(if address.index == Register::None { 1 } else { address.scale });
                instruction.set_is_broadcast(address.is_broadcast);
                if address.symbol.is_none() {
                    instruction.set_memory_displacement64(i64::from(address.displacement) as u64);
                    // The encoder lengthens a displacement that does not fit in a byte.
                    instruction.set_memory_displ_size((address.displacement != 0).into());
                }
                if instruction.memory_size().size() != address.bytes as usize {
                    return None;
                }
            }
        }
        position += 1;
    }
    (instruction.op_count() == position).then_some(instruction)
}

impl Operand<'_> {
    /// Twelve bits that are alike for operands that usually take the same form.
    fn shape(&self) -> u64 {
        use Register::*;
        const BANKS: [Register; 9] = [AX, EAX, RAX, XMM0, XMM16, YMM0, YMM16, ZMM0, K0];
        let (tag, detail) = match *self {
            Operand::Register(register) => (2, BANKS.partition_point(|&first| first <= register)),
            Operand::Memory(address) => (3, address.bytes as usize + 128 * usize::from(address.is_broadcast)),
            Operand::Immediate(number) => {
                (4, usize::from(i8::try_from(number).is_ok()) + usize::from(i32::try_from(number).is_ok()))
            }
            Operand::Mask { .. } => (5, 0),
        };
        tag << 8 | detail as u64
    }
}
