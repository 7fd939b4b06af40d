//! Objects and headers, through the system's C compiler.

use std::fs;
use std::mem::offset_of;
use std::path::Path;
use std::process::Command;

use fsmooth_ir::abi::Context;
use fsmooth_ir::{
    Callee, CompareOp, CpuLevel, Export, Function, Kind, Linkage, Op, Parameter, Program, Scalar, SizeFunction, Sizing,
    UnaryOp,
};

use crate::harness::{NUMBERS, Setting, call_and_exit, load_at, machine_program, repeat};

const STRICT: [&str; 6] = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"];

fn run(folder: &Path, program: &str, args: &[&str]) -> String {
    let output = Command::new(program).args(args).current_dir(folder).output().unwrap();
    assert!(
        output.status.success(),
        "{program} {args:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// `int transform(double *xs)` maps eight numbers to `fma(floor x, 2, 1)` at the best level, and gives that level.
fn dispatching_program() -> Program {
    let mut program = machine_program();
    let versions = [CpuLevel::Baseline, CpuLevel::V2, CpuLevel::V3, CpuLevel::V4].map(|level| {
        let linkage = if level.is_wide() { Linkage::Nest } else { Linkage::Local };
        let setting = Setting { level, linkage, lanes: Some((level.vector_bits() / 64) as u8) };
        let version = setting.kernel(1, |builder, params| {
            repeat(builder, 8, setting.width(), |builder, index| {
                let x = builder.emit_typed(Op::Load(Scalar::F64.into()), &[params[0], index], setting.ty(Scalar::F64));
                let [two, one] = [2, 1].map(|number| builder.number(setting.ty(Scalar::F64), number));
                let floor = builder.unary(UnaryOp::Floor, x);
                let result = builder.emit(Op::Fma, &[floor, two, one]);
                builder.store(params[0], index, result);
            });
            let (text, stdout) = (builder.text("level "), builder.emit(Op::Symbol("stdout"), &[]));
            let stream = load_at(builder, Scalar::Ptr, stdout, 0);
            builder.perform(Op::CallC(Callee::Named("fputs")), &[text, stream]);
            let level = builder.intern(level as i32);
            builder.perform(Op::Exit, &[level]);
        });
        (level, program.functions.push(version))
    });
    let entry = Setting { linkage: Linkage::Exported, ..Setting::PLAIN }.kernel(1, |builder, params| {
        let best = builder.emit(Op::DetectCpu, &[]);
        for (level, version) in versions {
            let is_best = builder.compare_with(CompareOp::Eq, best, level as i64);
            builder.when(is_best, |builder| call_and_exit(builder, version, params));
        }
    });
    program.functions.push(Function { name: "transform".into(), ..entry });
    program
}

fn link_dispatching_program(flags: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("kernel.o"), fsmooth_codegen::object(&dispatching_program()).unwrap()).unwrap();
    let host = r#"#include <stdio.h>
        int transform(double *xs);
        int main(void) {
            double xs[8] = { 0.5, 1, 2, 3, 4, 5, 6, -7.5 };
            int level = transform(xs);
            printf("%d: %g %g", level, xs[0], xs[7]);
        }"#;
    fs::write(folder.path().join("host.c"), host).unwrap();
    run(
        folder.path(),
        "cc",
        &[&["host.c", "kernel.o", "-o", "host", "-lm", "-Wl,-z,text,--fatal-warnings"], flags].concat(),
    );
    folder
}

#[test]
fn an_object_links_in_every_way_and_has_nothing_writable() {
    let expected = format!("level {}: 1 -15", *fsmooth_codegen::host_levels().last().unwrap() as i32);
    for flags in [&["-pie", "-fPIE"][..], &["-no-pie"], &["-static"]] {
        let folder = link_dispatching_program(flags);
        assert_eq!(run(folder.path(), "./host", &[]), expected);
    }
    let folder = link_dispatching_program(&["-shared", "-fPIC"]);
    let sections = run(folder.path(), "readelf", &["-SW", "kernel.o"]);
    assert!(!sections.contains(" WA ") && sections.contains(".note.GNU-stack"), "{sections}");
    let symbols = run(folder.path(), "nm", &["--print-size", "--extern-only", "--defined-only", "kernel.o"]);
    assert!(matches!(symbols.split_whitespace().collect::<Vec<_>>()[..], [_, _size, "T", "transform"]), "{symbols}");
}

#[test]
fn an_object_picks_what_an_older_processor_can_run() {
    if Command::new("qemu-x86_64").arg("--version").output().is_err() {
        return eprintln!("skipped: qemu-x86_64 is not installed");
    }
    let folder = link_dispatching_program(&[]);
    for (cpu, level) in
        [("Opteron_G1", 1), ("core2duo", 1), ("Nehalem", 2), ("SandyBridge", 2), ("Haswell,-xsave", 2), ("Haswell", 3)]
    {
        assert_eq!(
            run(folder.path(), "qemu-x86_64", &["-cpu", cpu, "./host"]),
            format!("level {level}: 1 -15"),
            "{cpu}"
        );
    }
}

#[test]
fn listings_name_what_the_code_refers_to() {
    let program = dispatching_program();
    let assembly = fsmooth_codegen::assembly(&program).unwrap();
    for expected in ["transform:", "call fs.detect_cpu", "[floor]", "vfmadd", "zmm", "{1to8}", "[stdout]", "jl .L"] {
        assert!(assembly.contains(expected), "no {expected} in\n{assembly}");
    }
    assert!(!assembly.contains("(bad)"), "{assembly}");
    let clif = fsmooth_codegen::clif(&program).unwrap();
    assert!(clif.contains("is fputs") && clif.contains("f64x2") && clif.contains("wide loop nest"), "{clif}");
}

/// A program whose export has every type, and awkward names and comments.
fn awkward_program(name: &str) -> Program {
    let mut program = machine_program();
    let function = program.functions.push(Function::default());
    let names =
        ["cx", "out", "int", "class", "x'", "x", "a b", "größe", "_", "NULL", "size_t", "fs_context", "linux", "*/"];
    let kinds = (0..3).flat_map(|rank| {
        NUMBERS.into_iter().chain([Scalar::Bool, Scalar::Ptr]).map(move |scalar| Kind { scalar, rank })
    });
    let results: Vec<Kind> = kinds.collect();
    let params =
        names.iter().cycle().zip(&results).map(|(name, &kind)| Parameter { name: name.to_string(), kind }).collect();
    let doc = "ends */ early /* or late ??/\n#error *\\\n/ no \u{202e} \0".into();
    program.exports.push(Export {
        name: name.into(),
        doc,
        function,
        params,
        results,
        sizing: Some(SizeFunction { function, sizing: Sizing::FromShapes }),
    });
    program
}

#[test]
fn headers_compile_together_and_their_helpers_work() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["first", "second"] {
        fs::write(
            folder.path().join(format!("{name}.h")),
            fsmooth_codegen::header(&awkward_program(name), "*/ module"),
        )
        .unwrap();
    }
    fs::write(folder.path().join("host.c"), include_str!("context.c")).unwrap();
    macro_rules! offsets {
        ($($field:ident)*) => { [$(offset_of!(Context, $field)),*] };
    }
    let offsets = offsets!(limit grow chunks allocate release stack_budget stack_limit cpu_level origin message operands text_length text);
    let expected = format!("{} {offsets:?}\nf.fs:1:2: -9223372036854775808 of 0: why\n", size_of::<Context>());
    for (compiler, language) in [("cc", &["-std=c99"][..]), ("c++", &["-std=c++11", "-xc++", "-Wold-style-cast"])] {
        run(folder.path(), compiler, &[&STRICT, language, &["-O2", "host.c", "-o", "host"]].concat());
        assert_eq!(run(folder.path(), "./host", &[]), expected);
    }
}
