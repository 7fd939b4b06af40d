//! Jumps and padding. Their sizes depend on each other, so they are left as gaps until the rest of the code is known.

use cranelift_entity::{PrimaryMap, entity_impl};
use iced_x86::{Code as Form, Mnemonic};

use crate::code::Code;

/// Code is fetched and cached by lines of this size.
pub const CACHE_LINE: usize = 64;
/// A longer loop does not notice one more line.
const LONGEST_ALIGNED_LOOP: usize = 4 * CACHE_LINE;
const SHORT_JUMP: usize = 2;

#[derive(Default)]
pub struct Jumps {
    gaps: Vec<Gap>,
    labels: PrimaryMap<Label, Option<Place>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(u32);
entity_impl!(Label);

/// After so many bytes of instructions, and so many gaps.
#[derive(Clone, Copy)]
struct Place {
    bytes: usize,
    gaps: usize,
}

struct Gap {
    /// The bytes of instructions before it.
    at: usize,
    size: usize,
    filling: Filling,
}

#[derive(Clone, Copy)]
enum Filling {
    Jump(Option<Condition>, Label),
    /// Before the loop that starts at this label.
    Padding(Label),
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

impl Jumps {
    pub fn new_label(&mut self) -> Label {
        self.labels.push(None)
    }

    pub fn bind(&mut self, at: usize, label: Label) {
        self.labels[label] = Some(Place { bytes: at, gaps: self.gaps.len() });
    }

    pub fn jump(&mut self, at: usize, condition: Option<Condition>, label: Label) {
        self.gaps.push(Gap { at, size: SHORT_JUMP, filling: Filling::Jump(condition, label) });
    }

    pub fn align_loop(&mut self, at: usize, start: Label) {
        self.gaps.push(Gap { at, size: 0, filling: Filling::Padding(start) });
    }

    /// Fills the gaps in the code, whose relocations are in order.
    pub fn insert_into(mut self, mut code: Code) -> Code {
        let shifts = self.settle();
        for relocation in &mut code.relocations {
            relocation.offset += shifts[self.gaps.partition_point(|gap| gap.at <= relocation.offset as usize)] as u32;
        }
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for (position, gap) in self.gaps.iter().enumerate() {
            bytes.extend(&code.bytes[copied..gap.at]);
            copied = gap.at;
            match gap.filling {
                Filling::Padding(_) => pad(&mut bytes, gap.size),
                Filling::Jump(condition, label) => {
                    let distance = self.distance(position, label, &shifts).to_le_bytes();
                    match (gap.size, condition) {
                        (SHORT_JUMP, None) => bytes.push(0xeb),
                        (SHORT_JUMP, Some(condition)) => bytes.push(0x70 + condition.0),
                        (_, None) => bytes.push(0xe9),
                        (_, Some(condition)) => bytes.extend([0x0f, 0x80 + condition.0]),
                    }
                    bytes.extend(&distance[..if gap.size == SHORT_JUMP { 1 } else { 4 }]);
                }
            }
        }
        bytes.extend(&code.bytes[copied..]);
        Code { bytes, ..code }
    }

    /// Lengthens jumps until all reach, and gives the total size of the gaps before each gap and before the end.
    fn settle(&mut self) -> Vec<usize> {
        loop {
            let mut shifts = vec![0];
            for position in 0..self.gaps.len() {
                if let Filling::Padding(start) = self.gaps[position].filling {
                    self.gaps[position].size = self.padding(position, start, self.gaps[position].at + shifts[position]);
                }
                shifts.push(shifts[position] + self.gaps[position].size);
            }
            let mut has_grown = false;
            for position in 0..self.gaps.len() {
                if let Gap { size: SHORT_JUMP, filling: Filling::Jump(condition, label), .. } = self.gaps[position]
                    && i8::try_from(self.distance(position, label, &shifts)).is_err()
                {
                    self.gaps[position].size = if condition.is_some() { 6 } else { 5 };
                    has_grown = true;
                }
            }
            if !has_grown {
                return shifts;
            }
        }
    }

    /// From the end of a gap.
    fn distance(&self, position: usize, label: Label, shifts: &[usize]) -> i32 {
        let target = self.labels[label].expect("every target is bound");
        (target.bytes + shifts[target.gaps]) as i32 - (self.gaps[position].at + shifts[position + 1]) as i32
    }

    /// Padding runs on each entry, so there is some only if the loop would otherwise span a line too many.
    fn padding(&self, position: usize, start: Label, address: usize) -> usize {
        let mut jump_bytes = 0;
        for gap in &self.gaps[position + 1..] {
            jump_bytes += gap.size;
            let length = gap.at - self.gaps[position].at + jump_bytes;
            if length > LONGEST_ALIGNED_LOOP {
                break;
            }
            if matches!(gap.filling, Filling::Jump(_, target) if target == start) {
                let offset = address % CACHE_LINE;
                let gains = (offset + length).div_ceil(CACHE_LINE) > length.div_ceil(CACHE_LINE);
                return if gains { CACHE_LINE - offset } else { 0 };
            }
        }
        0
    }
}

/// With the longest instructions that all processors decode quickly.
fn pad(bytes: &mut Vec<u8>, size: usize) {
    const LONG_NOP: [u8; 11] = [0x66, 0x66, 0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0];
    let end = bytes.len() + size;
    while bytes.len() < end {
        match end - bytes.len() {
            rest @ 8.. => bytes.extend(&LONG_NOP[LONG_NOP.len().saturating_sub(rest)..]),
            4.. => bytes.extend([0x0f, 0x1f, 0x40, 0]),
            2.. => bytes.extend([0x66, 0x90]),
            _ => bytes.push(0x90),
        }
    }
}
