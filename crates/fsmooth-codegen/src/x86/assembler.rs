//! Assembles instructions from a mnemonic and operands, with labels and relocations.
//!
//! iced-x86 wants to be told the exact form of an instruction. Rather than keep a table of several hundred, this
//! offers it the forms of a mnemonic in turn, shortest first, and remembers the one that it accepts. So VEX is used
//! wherever it will do, and the selector need not care about widths or immediates' sizes.

use std::sync::LazyLock;

use cranelift_codegen::binemit::Reloc;
use cranelift_entity::{PrimaryMap, entity_impl};
use iced_x86::{Code as Form, Encoder, Instruction, Mnemonic, OpKind, Register};
use rustc_hash::FxHashMap;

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
/// Code is fetched and cached by lines of this size.
const CACHE_LINE: usize = 64;

pub struct Assembler {
    code: Code,
    has_avx512: bool,
    encoder: Encoder,
    accepted: FxHashMap<(Mnemonic, u64), (Form, OpKind)>,
    labels: PrimaryMap<Label, Option<usize>>,
    /// The end of each jump to a label that was not yet bound.
    forward_jumps: Vec<(usize, Label)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(u32);
entity_impl!(Label);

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

/// A state of the flags, numbered as in the encoding, where the lowest bit negates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Condition(u8);

impl Condition {
    pub const BELOW: Condition = Condition(2);
    pub const EQUAL: Condition = Condition(4);
    pub const ABOVE: Condition = Condition(7);
    pub const LESS: Condition = Condition(12);
    pub const GREATER: Condition = Condition(15);

    pub fn negated(self) -> Condition {
        Condition(self.0 ^ 1)
    }

    pub fn set(self) -> Mnemonic {
        self.counted_from(Form::Seto_rm8, 1)
    }

    pub fn conditional_move(self) -> Mnemonic {
        self.counted_from(Form::Cmovo_r16_rm16, 3)
    }

    /// Forms are listed in the order of their opcodes, so many to each.
    fn counted_from(self, first: Form, stride: usize) -> Mnemonic {
        Form::try_from(first as usize + stride * usize::from(self.0)).expect("every condition has a form").mnemonic()
    }
}

impl Assembler {
    pub fn new(has_avx512: bool) -> Assembler {
        Assembler {
            code: Code { bytes: Vec::new(), alignment: CACHE_LINE as u64, relocations: Vec::new() },
            has_avx512,
            encoder: Encoder::new(64),
            accepted: FxHashMap::default(),
            labels: PrimaryMap::new(),
            forward_jumps: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Code {
        for (end, label) in self.forward_jumps {
            let distance = self.labels[label].expect("every target is bound") - end;
            self.code.bytes[end - 4..end].copy_from_slice(&(distance as u32).to_le_bytes());
        }
        self.code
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
        self.labels.push(None)
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label] = Some(self.code.bytes.len());
    }

    /// Always, if there is no condition.
    pub fn jump(&mut self, condition: Option<Condition>, label: Label) {
        let bytes = &mut self.code.bytes;
        let distance_from = |end: usize| self.labels[label].map(|target| target as i32 - end as i32);
        if let Some(short) = distance_from(bytes.len() + 2).and_then(|distance| i8::try_from(distance).ok()) {
            return bytes.extend([condition.map_or(0xeb, |condition| 0x70 + condition.0), short as u8]);
        }
        match condition {
            Some(condition) => bytes.extend([0x0f, 0x80 + condition.0]),
            None => bytes.push(0xe9),
        }
        let distance = distance_from(bytes.len() + 4);
        bytes.extend(distance.unwrap_or(0).to_le_bytes());
        if distance.is_none() {
            self.forward_jumps.push((bytes.len(), label));
        }
    }

    /// Pads to the next cache line, with as few instructions as all processors decode quickly.
    pub fn align(&mut self) {
        const LONG_NOP: [u8; 11] = [0x66, 0x66, 0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0];
        let bytes = &mut self.code.bytes;
        while !bytes.len().is_multiple_of(CACHE_LINE) {
            match CACHE_LINE - bytes.len() % CACHE_LINE {
                gap @ 8.. => bytes.extend(&LONG_NOP[LONG_NOP.len().saturating_sub(gap)..]),
                4.. => bytes.extend([0x0f, 0x1f, 0x40, 0]),
                2.. => bytes.extend([0x66, 0x90]),
                _ => bytes.push(0x90),
            }
        }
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
