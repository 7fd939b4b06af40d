//! Generated code as text.

use std::collections::BTreeSet;

use fsmooth_ir::{CpuLevel, FuncId, Program};
use iced_x86::{Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter, SymbolResolver, SymbolResult};
use itertools::Itertools;

use crate::code::{Code, Placement, Symbol};
use crate::compile::compile;
use crate::legalise::{Target, legalise};
use crate::{Error, cranelift};

/// Cranelift's IR for each function that Cranelift compiles.
pub fn clif(program: &Program) -> Result<String, Error> {
    let isa = cranelift::isa(CpuLevel::Baseline, Placement::Object)?;
    let show = |id: FuncId| {
        let source = &program.functions[id];
        let heading = format!("; {}, for {:?}", Symbol::Function(id).name(program), source.level);
        if Target::of(source) != Target::Cranelift {
            return format!("{heading}, is a wide loop nest and does not go through Cranelift\n");
        }
        let function = legalise(program, id);
        let names =
            function.symbols.iter().map(|(id, symbol)| format!("; u0:{} is {}\n", id.as_u32(), symbol.name(program)));
        format!("{heading}\n{}{}", names.format(""), cranelift::translate(&function, &*isa))
    };
    Ok(program.callees_first().into_iter().map(show).join("\n"))
}

/// The x86 instructions of the program's object file, in Intel's syntax.
pub fn assembly(program: &Program) -> Result<String, Error> {
    let compiled = compile(program, Placement::Object)?;
    Ok(compiled
        .iter()
        .map(|(symbol, code)| format!("{}:\n{}", symbol.name(program), disassemble(program, code)))
        .join("\n"))
}

fn disassemble(program: &Program, code: &Code) -> String {
    let instructions = reachable_instructions(&code.bytes);
    let targets: BTreeSet<u64> = instructions.iter().filter_map(jump_target).collect();
    let mut symbols: Vec<_> = code.relocations.iter().map(|at| (at.offset.into(), at.symbol.name(program))).collect();
    symbols.sort();
    let mut formatter = IntelFormatter::with_options(Some(Box::new(Names(symbols))), None);
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_space_after_operand_separator(true);
    options.set_show_branch_size(false);

    let mut text = String::new();
    for instruction in &instructions {
        if targets.contains(&instruction.ip()) {
            text += &format!("{}:\n", label(instruction.ip()));
        }
        text += "    ";
        formatter.format(instruction, &mut text);
        text += "\n";
    }
    text
}

/// Cranelift keeps its constants after the last instruction that anything jumps or falls to.
fn reachable_instructions(bytes: &[u8]) -> Vec<Instruction> {
    use iced_x86::Mnemonic::{Jmp, Ret, Ud2};
    let mut farthest_target = 0;
    let may_continue = |instruction: &Instruction| {
        farthest_target = farthest_target.max(jump_target(instruction).unwrap_or(0));
        instruction.ip() < farthest_target || ![Jmp, Ret, Ud2].contains(&instruction.mnemonic())
    };
    Decoder::new(64, bytes, DecoderOptions::NONE).into_iter().take_while_inclusive(may_continue).collect()
}

fn jump_target(instruction: &Instruction) -> Option<u64> {
    let is_jump =
        instruction.op0_kind() == iced_x86::OpKind::NearBranch64 && instruction.mnemonic() != iced_x86::Mnemonic::Call;
    is_jump.then(|| instruction.near_branch_target())
}

fn label(offset: u64) -> String {
    format!(".L{offset:x}")
}

/// The name of the symbol that is relocated at each offset, in order.
struct Names(Vec<(u64, String)>);

impl SymbolResolver for Names {
    fn symbol(
        &mut self,
        instruction: &Instruction,
        _: u32,
        operand: Option<u32>,
        address: u64,
        _: u32,
    ) -> Option<SymbolResult<'_>> {
        if let Some(target) = jump_target(instruction) {
            return Some(SymbolResult::with_string(address, label(target)));
        }
        let is_address =
            matches!(instruction.op_kind(operand?), iced_x86::OpKind::Memory | iced_x86::OpKind::NearBranch64);
        let (offset, name) = self.0.get(self.0.partition_point(|&(offset, _)| offset < instruction.ip()))?;
        (is_address && *offset < instruction.next_ip()).then(|| SymbolResult::with_str(address, name))
    }
}
