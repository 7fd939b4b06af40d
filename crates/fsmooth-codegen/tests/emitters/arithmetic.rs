//! Every operation on every type, and the combinations that become one instruction.

use fsmooth_ir::BinaryOp::*;
use fsmooth_ir::{CompareOp, Op, Scalar, UnaryOp};
use itertools::{Itertools, iproduct};

use crate::formula::Formula;
use crate::harness::NUMBERS;

const FLOATS: [Scalar; 2] = [Scalar::F32, Scalar::F64];
const WORDS: [Scalar; 4] = [Scalar::I32, Scalar::U64, Scalar::F32, Scalar::F64];
const COMPARISONS: [CompareOp; 4] = [CompareOp::Eq, CompareOp::Ne, CompareOp::Lt, CompareOp::Le];

fn integers() -> impl Iterator<Item = Scalar> + Clone {
    NUMBERS.into_iter().filter(|scalar| scalar.is_integer())
}

fn all_types() -> impl Iterator<Item = Scalar> + Clone {
    NUMBERS.into_iter().chain([Scalar::Bool])
}

fn check<const N: usize>(inputs: &[Scalar], steps: [(Op, &[usize]); N]) {
    Formula { inputs: inputs.into(), steps: steps.into_iter().map(|(op, args)| (op, args.into())).collect() }.check();
}

#[test]
fn unary_operations() {
    use UnaryOp::*;
    let cases = iproduct!([Neg, Not], integers()).chain(iproduct!([Neg, Abs, Sqrt, Floor, Ceil, Trunc, Round], FLOATS));
    cases.chain([(Not, Scalar::Bool)]).for_each(|(op, scalar)| Formula::single(Op::Unary(op), &[scalar]).check());
}

#[test]
fn integer_operations() {
    let cases = iproduct!([Add, Sub, Mul, Min, Max, And, Or, Xor, Shl, Shr], integers());
    let logic = iproduct!([And, Or, Xor], [Scalar::Bool]);
    cases.chain(logic).for_each(|(op, scalar)| Formula::single(Op::Binary(op), &[scalar; 2]).check());
}

#[test]
fn integer_division() {
    iproduct!([Div, Rem], integers()).for_each(|(op, scalar)| Formula::single(Op::Binary(op), &[scalar; 2]).check());
}

#[test]
fn float_operations() {
    for scalar in FLOATS {
        for op in [Add, Sub, Mul, Div, Min, Max, Least, Greatest] {
            Formula::single(Op::Binary(op), &[scalar; 2]).check();
        }
        [Op::Fma, Op::MulAdd].into_iter().for_each(|op| Formula::single(op, &[scalar; 3]).check());
    }
}

#[test]
fn comparisons_and_selections() {
    for scalar in all_types() {
        COMPARISONS.into_iter().for_each(|op| Formula::single(Op::Compare(op), &[scalar; 2]).check());
        Formula::single(Op::Select, &[Scalar::Bool, scalar, scalar]).check();
    }
}

#[test]
fn conversions() {
    for (from, to) in iproduct!(all_types(), all_types()).filter(|(from, to)| from != to) {
        Formula::single(Op::Convert(to), &[from]).check();
        if from.bytes() == to.bytes() {
            Formula::single(Op::Bitcast(to), &[from]).check();
        }
    }
}

#[test]
fn narrow_results_wrap_before_they_are_used() {
    for (op, scalar) in iproduct!([Add, Sub, Mul, Shl], [Scalar::U8, Scalar::I16, Scalar::U16]) {
        check(
            &[scalar; 2],
            [(Op::Binary(op), &[0, 1]), (Op::Unary(UnaryOp::Not), &[2]), (Op::Convert(Scalar::I64), &[3])],
        );
    }
}

#[test]
fn a_comparison_selects_between_values_of_another_type() {
    for (op, compared, chosen) in iproduct!(COMPARISONS, WORDS, WORDS) {
        check(&[compared, chosen, chosen, compared], [(Op::Compare(op), &[0, 3]), (Op::Select, &[4, 1, 2])]);
    }
}

#[test]
fn masks_from_different_types_combine() {
    for (op, left, right) in iproduct!([And, Or], WORDS, WORDS) {
        let (less, not) = (Op::Compare(CompareOp::Lt), Op::Unary(UnaryOp::Not));
        check(
            &[left, right, right, left],
            [
                (less.clone(), &[0, 3]),
                (less, &[1, 2]),
                (not, &[4]),
                (Op::Binary(op), &[6, 5]),
                (Op::Select, &[7, 0, 3]),
            ],
        );
    }
}

#[test]
fn an_operation_merges_under_a_mask() {
    for (op, scalar, kept) in iproduct!([Add, Sub, Min], WORDS, [1, 3]) {
        check(&[Scalar::Bool, scalar, scalar, scalar], [(Op::Binary(op), &[1, 2]), (Op::Select, &[0, 4, kept])]);
    }
    for (scalar, kept) in iproduct!(FLOATS, 1..=3) {
        check(&[Scalar::Bool, scalar, scalar, scalar], [(Op::MulAdd, &[1, 2, 3]), (Op::Select, &[0, 4, kept])]);
    }
}

#[test]
fn negations_fold_into_a_fused_multiplication() {
    for (scalar, args) in iproduct!(FLOATS, [[3, 1, 2], [0, 4, 2], [0, 1, 5], [3, 4, 2], [3, 1, 5]]) {
        let negate = || Op::Unary(UnaryOp::Neg);
        check(&[scalar; 3], [(negate(), &[0]), (negate(), &[1]), (negate(), &[2]), (Op::Fma, &args)]);
    }
}

#[test]
fn more_values_than_registers_are_spilled() {
    for scalar in WORDS {
        let mut formula = Formula { inputs: vec![scalar; 2], steps: Vec::new() };
        let mut step = |op: Op, args: &[usize]| {
            formula.steps.push((op, args.into()));
            formula.steps.len() + 1
        };
        let terms =
            (0..40).map(|term| step(Op::Binary([Add, Sub, Max][term % 3]), &[term + 1, term / 2])).collect_vec();
        let masks = terms.windows(2).take(10).map(|pair| step(Op::Compare(CompareOp::Lt), pair)).collect_vec();
        let total = terms.iter().rev().fold(0, |total, &term| step(Op::Binary(Add), &[total, term]));
        masks.iter().zip(&terms).fold(total, |kept, (&mask, &term)| {
            let changed = step(Op::Binary(Sub), &[kept, term]);
            step(Op::Select, &[mask, changed, kept])
        });
        formula.check();
    }
}
