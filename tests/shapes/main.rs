//! What the passes make of a program, so that a lost fusion or a new allocation fails with no clock involved.
//!
//! Each `.fs` file here is a test. It states what it expects in comments:
//!
//! - `// shape NAME: loops 1, allocations 0` counts statements in that function, as `--emit dps` shows it;
//! - `// is fused` (or `tabulated`, `vectorised`, `copied`) says that a pass reports so of that line, at every CPU level,
//!   and `// is not …` that none does.

use std::path::{Path, PathBuf};

use fsmooth::Session;
use fsmooth_ir::{Block, CpuLevel, Op, Program, RemarkKind, Stmt};
use fsmooth_specialise::Selection;
use libtest_mimic::{Arguments, Failed, Trial};
use regex::Regex;

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shapes");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let trials = files
        .filter(|file| file.extension().is_some_and(|extension| extension == "fs"))
        .map(|file| Trial::test(file.file_stem().unwrap().to_string_lossy().into_owned(), move || check(file)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check(file: PathBuf) -> Result<(), Failed> {
    let (source, mut session) = (std::fs::read_to_string(&file)?, Session::default());
    let refused = |_| "the program is refused";
    let unit = session.add_files(&[file]).map_err(refused)?[0];
    let (program, _) = session.exports(&Selection { unit, names: None, prefix: String::new() }).map_err(refused)?;
    let program = fsmooth::pass_destinations(fsmooth::optimise(program));
    let machines = [CpuLevel::Baseline, CpuLevel::V3, CpuLevel::V4]
        .map(|level| fsmooth_dps::to_machine(program.clone(), &[level]));

    let (shape, remark) = (Regex::new(r"// shape (\S+): (.*)")?, Regex::new(r"// is (not )?(\w+)$")?);
    let mut expectations = 0;
    for (line, text) in (1..).zip(source.lines()) {
        if let Some(found) = shape.captures(text) {
            let function = program
                .functions
                .values()
                .find(|function| function.name == found[1])
                .ok_or(format!("{text}\n{program}"))?;
            for (what, expected) in found[2].split(", ").map(|claim| claim.rsplit_once(' ').unwrap()) {
                let actual = count(&function.body, what);
                assert!(
                    actual.to_string() == expected,
                    "`{}` has {what} {actual}, not {expected}:\n{program}",
                    &found[1]
                );
            }
            expectations += 1;
        } else if let Some(found) = remark.captures(text) {
            let holds = |machine: &Program| reports(machine, line, &found[2]) == found.get(1).is_none();
            assert!(machines.iter().all(holds), "line {line} is otherwise: {text}\n{program}");
            expectations += 1;
        }
    }
    if expectations == 0 { Err("the file expects nothing".into()) } else { Ok(()) }
}

fn count(body: &Block, what: &str) -> usize {
    let mut found = 0;
    body.walk(&mut |stmt| {
        found += match what {
            "loops" => stmt.is_loop().into(),
            "allocations" => matches!(stmt.op, Op::Alloc(_)).into(),
            "stack slots" => matches!(stmt.op, Op::StackSlot(_)).into(),
            "releases" => (stmt.op == Op::Release).into(),
            "calls" => matches!(stmt.op, Op::Call(_)).into(),
            "moves" => matches!(stmt.op, Op::CallC(_)).into(),
            "checks" => is_check(stmt).into(),
            "innermost checks" if stmt.is_loop() && !stmt.blocks[0].any(&mut Stmt::is_loop) => {
                count(&stmt.blocks[0], "checks")
            }
            "innermost branches" if stmt.is_loop() && !stmt.blocks[0].any(&mut Stmt::is_loop) => {
                count(&stmt.blocks[0], "branches")
            }
            "innermost checks" | "innermost branches" => 0,
            "branches" => (stmt.op == Op::If).into(),
            _ => panic!("`{what}` cannot be counted"),
        }
    });
    found
}

fn is_check(stmt: &Stmt) -> bool {
    matches!(stmt.op, Op::Bound | Op::Check(_))
}

fn reports(program: &Program, line: u32, what: &str) -> bool {
    let is_meant = |kind: &RemarkKind| match what {
        "fused" => *kind == RemarkKind::Fused,
        "tabulated" => *kind == RemarkKind::Tabulated,
        "copied" => *kind == RemarkKind::Copied,
        "vectorised" => matches!(kind, RemarkKind::Vectorised { .. }),
        _ => panic!("no pass reports `{what}`"),
    };
    program.remarks.iter().any(|remark| is_meant(&remark.kind) && program.locations[remark.origin].line == line)
}
