//! What both emitters produce: machine code that refers to symbols by name, not yet placed anywhere.

use std::borrow::Cow;
use std::sync::Arc;

use cranelift_codegen::binemit::Reloc;
use fsmooth_ir::{FuncId, Linkage, Program};

pub struct Code {
    pub bytes: Vec<u8>,
    pub alignment: u64,
    pub relocations: Vec<Relocation>,
}

pub struct Relocation {
    pub offset: u32,
    pub kind: Reloc,
    pub symbol: Symbol,
    pub addend: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(FuncId),
    /// The routine behind [`Op::DetectCpu`](fsmooth_ir::Op::DetectCpu).
    DetectCpu,
    /// Read-only bytes, which are stored once however often they occur.
    Data(Arc<[u8]>),
    CFunction(Cow<'static, str>),
    CGlobal(&'static str),
}

impl Symbol {
    /// Whether it is placed along with the code, and so within reach of a 32-bit offset.
    pub fn is_near(&self) -> bool {
        !matches!(self, Symbol::CFunction(_) | Symbol::CGlobal(_))
    }

    /// What linkers, profilers and listings call it. A local name has a dot, so that it is unlike any of C's.
    pub fn name(&self, program: &Program) -> String {
        match self {
            &Symbol::Function(id) => match &program.functions[id] {
                function if function.linkage == Linkage::Exported => function.name.clone(),
                function => format!("{}.{id}", function.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")),
            },
            Symbol::DetectCpu => "fs.detect_cpu".into(),
            Symbol::Data(bytes) if bytes.len() <= 8 => {
                format!("data({:#x})", bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
            }
            Symbol::Data(bytes) => format!("data({} bytes)", bytes.len()),
            Symbol::CFunction(name) => name.to_string(),
            Symbol::CGlobal(name) => name.to_string(),
        }
    }
}

/// Where code will live, which decides how it reaches the C library.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Through the linker's tables, as position-independent code.
    Object,
    /// By absolute addresses.
    ThisProcess,
}
