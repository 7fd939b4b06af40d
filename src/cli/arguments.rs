//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use fsmooth_ir::CpuLevel;

const EXAMPLES: &str = "\
Examples:
  fsc                          start the REPL
  fsc run main.fs -- data.txt  compile and run a program
  fsc check lib.fs main.fs     report errors
  fsc kernel.fs                write kernel.o and kernel.h
  fsc main.fs --emit exe       write a standalone program
  fsc kernel.fs --emit dps     show each function's size and destination-passing forms";

/// Compiles F~, a functional array subset of F#, to native code with no garbage collector.
#[derive(Parser)]
#[command(name = "fsc", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the top-level statements, then the [<EntryPoint>] if there is one
    Run {
        /// Source files, each after those that it uses
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Use the slow reference interpreter, on unoptimised code
        #[arg(long)]
        interpret: bool,
        /// Use no instructions above this level
        #[arg(long, value_name = "NAME", conflicts_with = "interpret")]
        cpu: Option<Cpu>,
        /// Passed to the entry point
        #[arg(value_name = "ARG", last = true)]
        arguments: Vec<OsString>,
    },
    /// Report errors, and write nothing
    Check {
        /// Source files, each after those that it uses
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Evaluate definitions and expressions as they are typed
    Repl {
        /// Source files to run first; the names of the last are in scope
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

#[derive(Args)]
pub struct Compile {
    /// Source files, each after those that it uses
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// What to produce
    #[arg(long, value_name = "KIND", default_value = "obj", requires = "files")]
    pub emit: Emit,
    /// Where to write it [default: named after the last file, or standard output]
    #[arg(short, long, value_name = "PATH", requires = "files")]
    pub output: Option<PathBuf>,
    /// Also write a Make rule that names every source file, for a build system
    #[arg(long, value_name = "PATH", requires = "files")]
    pub depfile: Option<PathBuf>,
    /// The functions that get C symbols [default: the last file's public functions]
    #[arg(long, value_name = "F,G", value_delimiter = ',', requires = "files")]
    pub export: Option<Vec<String>>,
    /// Put this before each C symbol
    #[arg(long, value_name = "P", value_parser = c_prefix, requires = "files")]
    pub prefix: Option<String>,
    /// Build for one level alone [default: all, chosen at run time]
    #[arg(long, value_name = "NAME", requires = "files")]
    pub cpu: Option<Cpu>,
    /// Build for another processor, through its C compiler
    #[arg(long, value_name = "TRIPLE", requires = "files")]
    pub target: Option<Target>,
    /// Translate or show the program that `fsc run` runs, and not the exported functions
    #[arg(long, requires = "files", conflicts_with_all = ["export", "prefix"])]
    pub main: bool,
    /// Skip the optimiser
    #[arg(long, requires = "files")]
    pub unoptimised: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// An object file, and a C header beside it
    Obj,
    /// A shared library, and a C header beside it
    Shared,
    /// Portable C source, and a C header beside it
    C,
    /// A standalone program that does what `fsc run` does
    Exe,
    /// The functional IR
    Ir,
    /// Destination-passing style: each function's size, and the loops that fill its result
    Dps,
    /// Cranelift's IR
    Clif,
    /// Machine instructions
    Asm,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    #[value(name = "x86_64-unknown-linux-gnu")]
    X86_64,
    #[value(name = "aarch64-unknown-linux-gnu")]
    Aarch64,
}

impl Target {
    pub fn is_host(self) -> bool {
        cfg!(target_os = "linux")
            && match self {
                Target::X86_64 => cfg!(target_arch = "x86_64"),
                Target::Aarch64 => cfg!(target_arch = "aarch64"),
            }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Cpu {
    /// SSE2
    #[value(name = "x86-64")]
    Baseline,
    /// SSE4.2
    #[value(name = "x86-64-v2")]
    V2,
    /// AVX2 and FMA
    #[value(name = "x86-64-v3")]
    V3,
    /// AVX-512
    #[value(name = "x86-64-v4")]
    V4,
    /// The best that this machine has
    Native,
}

impl Cpu {
    pub fn level(self) -> CpuLevel {
        match self {
            Cpu::Baseline => CpuLevel::Baseline,
            Cpu::V2 => CpuLevel::V2,
            Cpu::V3 => CpuLevel::V3,
            Cpu::V4 => CpuLevel::V4,
            Cpu::Native => crate::engine::host_level(),
        }
    }
}

fn c_prefix(text: &str) -> Result<String, &'static str> {
    let is_word = text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    let is_legal = is_word && !text.starts_with(|first: char| first.is_ascii_digit());
    is_legal.then(|| text.to_owned()).ok_or("a C name has only ASCII letters, digits and `_`, and no digit first")
}
