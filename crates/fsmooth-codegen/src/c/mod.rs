//! The machine stage as C99 source, for the processors and toolchains that the other emitters do not reach.
//!
//! One file holds the program several times: in plain C, and with vectors of each width. The preprocessor keeps the
//! widest that the compiler's options allow. Blocks stay nested and values keep their types, so the file can be read.
//!
//! It does not go through [`legalise`](crate::legalise), whose work a C compiler does for itself.

mod data;
mod function;
mod memory;
mod operand;
mod scalar;
mod tile;
mod vector;
mod x86;

use fsmooth_ir::{CpuLevel, Export, Program, Scalar, Stage};
use itertools::Itertools;

use self::data::Tables;
use crate::header::{comment, entry_points, header};

/// One program at the machine stage, in each of its forms.
pub struct Versions {
    /// With no vector in it.
    pub plain: Program,
    /// Each for one level alone, by ascending width.
    pub vectorised: Vec<(CpuLevel, Program)>,
}

const PREAMBLE: &str = include_str!("text/preamble.h");
const LAUNCHER: &str = include_str!("text/launcher.c");

/// A file that needs only the standard headers. It defines what [`header`] declares, and C's `main` if there is one.
pub fn c_source(versions: &Versions, module: &str) -> String {
    let Versions { plain, vectorised } = versions;
    let mut tables = Tables::default();
    let widths = vectorised.iter().map(|(level, program)| (level.vector_bits(), program));
    let sections =
        [(0, plain)].into_iter().chain(widths).map(|(bits, program)| (bits, functions(program, &mut tables)));
    let sections = sections.dedup_by(|(_, narrower), (_, wider)| narrower == wider).collect_vec();
    let vectors = match sections[sections.len() - 1].0 {
        0 => String::new(),
        widest => include_str!("text/vectors.h").replace("@WIDEST@", &widest.to_string()),
    };
    let parts = [
        comment(&format!("{module}, translated from F~ by fsc.")) + PREAMBLE,
        header(plain, module),
        include_str!("text/scalars.h").into(),
        include_str!("text/system.h").into(),
        vectors,
        tables.definitions(),
        choose_by_width(&sections),
        plain.exports.iter().map(|export| wrappers(plain, export)).join("\n"),
        plain.main.map_or("", |_| LAUNCHER).into(),
    ];
    parts.iter().filter(|part| !part.is_empty()).join("\n")
}

/// The source of C's `main`, to be linked with the object of a program that has a [`main`](Program::main).
pub fn launcher(program: &Program) -> String {
    [PREAMBLE, &header(program, "a program"), LAUNCHER].join("\n")
}

/// Callees come first, so only those that call each other need prototypes.
fn functions(program: &Program, tables: &mut Tables) -> String {
    assert_eq!(program.stage, Stage::Machine);
    let mut text = String::new();
    for group in program.recursion_groups() {
        text.extend(group[1..].iter().map(|&id| format!("{};\n\n", function::signature(program, id))));
        text.extend(group.iter().map(|&id| function::definition(program, id, tables) + "\n"));
    }
    text
}

fn choose_by_width(sections: &[(u32, String)]) -> String {
    let (widest, last) = &sections[sections.len() - 1];
    if sections.len() == 1 {
        return last.clone();
    }
    let narrower =
        sections.iter().tuple_windows().map(|((_, text), (next, _))| format!("if FS_VECTOR_BITS < {next}\n\n{text}"));
    format!("#{}#else /* Vectors of {widest} bits. */\n\n{last}#endif\n", narrower.format("#el"))
}

/// Gives the entry points the types that the header promises.
fn wrappers(program: &Program, export: &Export) -> String {
    let definitions = entry_points(export).into_iter().map(|entry| {
        let function = &program.functions[entry.function];
        let arguments = function.body.params.iter().zip(&entry.parameters).map(|(&param, name)| {
            if function.values.scalar(param) == Scalar::Ptr { format!("(char *){name}") } else { name.clone() }
        });
        let callee = function::name(program, entry.function);
        format!("{} {{\n    return (fs_status){callee}({});\n}}\n", entry.prototype, arguments.format(", "))
    });
    definitions.collect_vec().join("\n")
}
