//! What passes between the host and `main`.

use std::mem::offset_of;

use fsmooth_codegen::{Executable, Region, Signature};
use fsmooth_ir::abi::{Context, Status};
use fsmooth_ir::{
    Builder, Constant, Datum, Elements, Location, Op, Origin, Program, RunFailure, Scalar, Type, Value, Values,
};

use crate::harness::{Setting, load_at, machine_program, store_at};

fn call(
    mut program: Program,
    arguments: &[Datum],
    main: impl FnOnce(&mut Builder, &[Value]),
) -> Result<Vec<Datum>, RunFailure> {
    program.main = Some(program.functions.push(Setting::PLAIN.kernel(3, main)));
    let kinds: Vec<_> = arguments.iter().map(Datum::kind).collect();
    let executable = Executable::compile(&program, Signature { params: kinds.clone(), results: kinds }).unwrap();
    executable.call(&mut Region::reserve().unwrap(), 0, arguments)
}

#[test]
fn data_come_back_through_a_function_of_many_results() {
    let data = [
        Constant::from(-2.5).into(),
        Constant::integer(Scalar::I16, -3).into(),
        Datum::from_numbers(Scalar::F32, vec![2, 3], [1f32, 2.0, 3.0, 4.0, 5.0, 6.0].map(Constant::from)),
        Datum::from_numbers(Scalar::U8, vec![0, 7], []),
        Datum { shape: vec![], elements: Elements::Texts(vec![c"alone".into()]) },
        Datum { shape: vec![2], elements: Elements::Texts(vec![c"one".into(), c"two".into()]) },
    ];
    const WORDS: usize = 11;
    let mut program = machine_program();
    let mut identity = Builder::literal(Origin::default());
    let mut results: Values = (0..WORDS).map(|_| identity.param(Scalar::I64)).collect();
    results.insert(0, identity.intern(0));
    let identity = program.functions.push(identity.finish("same name\0 \"as\" ever", &results));

    let returned = call(program, &data, |builder, params| {
        let words: Values = (0..WORDS).map(|word| load_at(builder, Scalar::I64, params[1], word)).collect();
        let types = [Scalar::I32].into_iter().chain([Scalar::I64; WORDS]).map(Type::from);
        for (word, &result) in builder.emit_many(Op::Call(identity), &words, types)[1..].iter().enumerate() {
            store_at(builder, params[2], word, result);
        }
    });
    assert_eq!(returned.unwrap(), data);
}

#[test]
fn a_failure_gives_its_cause_without_its_position() {
    let mut program = machine_program();
    let origin = program.locations.push(Location { file: "a: b.fs".into(), line: 3, column: 4, bytes: 0..0 });
    let failure = call(program, &[], |builder, params| {
        let (message, operand) = (builder.text("a: b.fs:3:4: index \u{1} is wrong"), builder.intern(-5i64));
        store_at(builder, params[0], offset_of!(Context, message) / 8, message);
        store_at(builder, params[0], offset_of!(Context, operands) / 8, operand);
        let status = builder.intern(Status::OutOfBounds as i32);
        builder.perform(Op::Exit, &[status]);
    });
    assert_eq!(failure, Err(RunFailure { status: Status::OutOfBounds, origin, message: "index -5 is wrong".into() }));
}
