//! Branches, loops, exits and calls.

use fsmooth_ir::abi::Status;
use fsmooth_ir::{BinaryOp, Builder, Callee, CompareOp, Constant, Op, Scalar, Value, Values};
use itertools::{Itertools, iproduct};

use crate::harness::{Buffer, Setting, load_at, repeat, store_at};

fn one(value: Value) -> Values {
    [value][..].into()
}

#[test]
fn branches_follow_each_comparison() {
    let comparisons = [CompareOp::Eq, CompareOp::Ne, CompareOp::Lt, CompareOp::Le];
    for (setting, op, scalar) in iproduct!(Setting::scalar(), comparisons, [Scalar::I32, Scalar::U64, Scalar::F64]) {
        let numbers = [-1.0, 0.0, 1e30, f64::NAN].map(|x| Constant::float(scalar, x));
        let pairs = iproduct!(numbers, numbers).collect_vec();
        let [xs, ys] = [0, 1].map(|side| Buffer::new(scalar, pairs.iter().map(|&pair| <[_; 2]>::from(pair)[side])));
        let failed = Buffer::zeros(Scalar::Bool, pairs.len());
        setting.run(&[xs.address, ys.address, failed.address], |builder, params| {
            repeat(builder, pairs.len(), 1, |builder, index| {
                let [x, y] = [0, 1].map(|side| builder.load(scalar, params[side], index));
                let holds = builder.compare(op, x, y);
                let (fails, yes) = (builder.not(holds), builder.intern(true));
                builder.when(fails, |builder| builder.store(params[2], index, yes));
            });
        });
        let expected = pairs.iter().map(|&(x, y)| Constant::evaluate(&Op::Compare(op), &[x, y]).unwrap().is_true());
        assert_eq!(failed.numbers(), expected.map(|holds| Constant::from(!holds)).collect_vec(), "{setting:?} {op:?}");
    }
}

#[test]
fn a_loop_that_tests_at_its_top_rotates_its_state() {
    for (setting, steps) in iproduct!(Setting::all(&[Scalar::F64]), 0..4) {
        let (limit, out) = (Buffer::of_integers(Scalar::I32, [steps]), Buffer::zeros(Scalar::F64, 3 * setting.width()));
        setting.run(&[limit.address, out.address], |builder, params| {
            let mut inits: Values = [1, 2, 3].map(|number| builder.number(setting.ty(Scalar::F64), number))[..].into();
            inits.push(load_at(builder, Scalar::I32, params[0], 0));
            let mut open = builder.open_while();
            let state = inits.iter().map(|&init| builder.carry(&mut open, init)).collect_vec();
            let [a, b, c, left] = [0, 1, 2, 3].map(|slot| state[slot].param);
            let goes_on = builder.compare_with(CompareOp::Ne, left, 0);
            let then = builder.block(|builder| {
                [b, c, a, builder.binary_with(BinaryOp::Sub, left, 1), builder.intern(true)][..].into()
            });
            let otherwise = builder.block(|builder| [a, b, c, left, builder.intern(false)][..].into());
            let results: Values =
                then.yields.clone().iter().map(|&value| builder.fresh(builder.ty(value).clone())).collect();
            builder.push(Op::If, one(goes_on), vec![then, otherwise], results.clone());
            state.iter().zip(&results).for_each(|(&carried, &next)| builder.set_next(&mut open, carried, next));
            for (slot, &last) in builder.close_while(open, results[4])[..3].iter().enumerate() {
                store_at(builder, params[1], slot * setting.width(), last);
            }
        });
        let expected = (0..3).flat_map(|slot| vec![((slot + steps) % 3 + 1) as f64; setting.width()]);
        assert_eq!(out.floats(), expected.collect_vec(), "{setting:?}");
    }
}

#[test]
fn a_guarded_condition_exits_from_inside_a_loop() {
    for (setting, (last, status)) in iproduct!(Setting::scalar(), [(0, Status::Ok), (7, Status::Failed)]) {
        let cells = Buffer::of_integers(Scalar::I32, [1, 2, last]);
        let outcome = setting.run(&[cells.address], |builder, params| {
            repeat(builder, 10, 1, |builder, index| {
                let is_inside = builder.compare_with(CompareOp::Lt, index, 3);
                let is_seven = |builder: &mut Builder| {
                    let cell = builder.load(Scalar::I32, params[0], index);
                    one(builder.compare_with(CompareOp::Eq, cell, 7))
                };
                let found = builder.if_else(is_inside, is_seven, |builder| one(builder.intern(false)))[0];
                let failed = builder.intern(Status::Failed as i32);
                builder.when(found, |builder| builder.perform(Op::Exit, &[failed]));
            });
        });
        assert_eq!(outcome, status, "{setting:?}");
    }
}

#[test]
fn values_live_through_hundreds_of_blocks() {
    const LOOPS: usize = 100;
    for setting in Setting::all(&[Scalar::F32]) {
        let (width, ty) = (setting.width(), setting.ty(Scalar::F32));
        let (from, to) =
            (Buffer::of_integers(Scalar::F32, 0..LOOPS + width), Buffer::zeros(Scalar::F32, LOOPS * width));
        setting.run(&[from.address, to.address], |builder, params| {
            let early = (0..LOOPS).map(|start| load_at(builder, ty.clone(), params[0], start)).collect_vec();
            repeat(builder, 2, 1, |builder, round| {
                let round = builder.convert(Scalar::F32, round);
                for (position, &term) in early.iter().enumerate() {
                    repeat(builder, 3, 1, |builder, _| {
                        let (total, round) =
                            (load_at(builder, ty.clone(), params[1], position * width), setting.spread(builder, round));
                        let total = builder.emit(Op::MulAdd, &[term, round, total]);
                        store_at(builder, params[1], position * width, total);
                    });
                }
            });
        });
        let expected = iproduct!(0..LOOPS, 0..width).map(|(start, lane)| 3.0 * (start + lane) as f64);
        assert_eq!(to.floats(), expected.collect_vec(), "{setting:?}");
    }
}

#[test]
fn values_survive_a_call_to_c() {
    for setting in Setting::all(&[Scalar::F64]) {
        let width = setting.width();
        let cells = Buffer::of_integers(Scalar::F64, 2..2 + width.max(2));
        setting.run(&[cells.address], |builder, params| {
            let vector = load_at(builder, setting.ty(Scalar::F64), params[0], 0);
            let mask = builder.compare_with(CompareOp::Ne, vector, 3);
            let [two, three] = [0, 1].map(|index| load_at(builder, Scalar::F64, params[0], index));
            let nine = builder.emit_many(Op::CallC(Callee::Named("pow")), &[three, two], [Scalar::F64.into()])[0];
            let text = builder.text("four");
            let four = builder.emit_many(Op::CallC(Callee::Named("strlen")), &[text], [Scalar::I64.into()])[0];
            let four = builder.convert(Scalar::F64, four);
            let thirteen = builder.binary(BinaryOp::Add, nine, four);
            let thirteen = setting.spread(builder, thirteen);
            let sum = builder.binary(BinaryOp::Add, vector, thirteen);
            let chosen = builder.select(mask, sum, vector);
            store_at(builder, params[0], 0, chosen);
        });
        let expected = (2..2 + width).map(|x| if x == 3 { 3.0 } else { x as f64 + 13.0 });
        assert_eq!(cells.floats()[..width], expected.collect_vec(), "{setting:?}");
    }
}

#[test]
fn a_function_is_called_through_its_address() {
    extern "C" fn low_byte(word: u32) -> u32 {
        word
    }
    for setting in Setting::scalar() {
        let out = Buffer::zeros(Scalar::I32, 1);
        setting.run(&[low_byte as *mut u8, out.address], |builder, params| {
            let word = builder.intern(0x1234);
            let byte = builder.emit_many(Op::CallC(Callee::Pointer), &[params[0], word], [Scalar::U8.into()])[0];
            let widened = builder.convert(Scalar::I32, byte);
            store_at(builder, params[1], 0, widened);
        });
        assert_eq!(out.numbers(), [Constant::from(0x34)], "{setting:?}");
    }
}

#[test]
fn generated_code_detects_the_level_that_the_host_reports() {
    let out = Buffer::zeros(Scalar::I32, 1);
    Setting::PLAIN.run(&[out.address], |builder, params| {
        let level = builder.emit(Op::DetectCpu, &[]);
        store_at(builder, params[0], 0, level);
    });
    assert_eq!(out.numbers(), [Constant::from(*fsmooth_codegen::host_levels().last().unwrap() as i32)]);
}
