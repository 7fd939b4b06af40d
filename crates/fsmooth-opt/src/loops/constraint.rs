//! Comparisons of a loop's index with something that the loop does not change, and the ranges in which they hold.

use fsmooth_ir::{BinaryOp, CompareOp, Op, Scalar, Value};

use super::evaluate_at;
use crate::Rewriter;
use crate::analysis::{Definitions, Variation};

/// `index + invariant` is on one side of an invariant limit.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub comparison: Value,
    pub op: CompareOp,
    pub sum: Value,
    pub limit: Value,
    /// Whether the limit is below the sum.
    pub is_lower: bool,
    pub is_strict: bool,
}

impl Constraint {
    /// What a comparison says when it holds. An equality or inequality says it only of the side that its limit is on.
    pub fn of(definitions: &Definitions, comparison: Value, index: Value) -> Option<Constraint> {
        let (&Op::Compare(op), &[x, y]) = definitions.operation(comparison)? else { return None };
        let (sum, limit, is_lower) = match [x, y].map(|side| definitions.variation(side, index)) {
            [Variation::Unit, Variation::Invariant] => (x, y, false),
            [Variation::Invariant, Variation::Unit] => (y, x, true),
            _ => return None,
        };
        Some(Constraint {
            comparison,
            op,
            sum,
            limit,
            is_lower,
            is_strict: matches!(op, CompareOp::Lt | CompareOp::Ne),
        })
    }
}

/// The first and last index, as new `I64` values, within a range at which all constraints hold and no sum wraps.
pub fn range_meeting(
    rewriter: &mut Rewriter,
    definitions: &Definitions,
    index: Value,
    range: [Value; 2],
    constraints: &[Constraint],
) -> [Value; 2] {
    let [mut low, mut high] = range.map(|end| rewriter.builder.convert(Scalar::I64, end));
    let zero = rewriter.builder.intern(0);
    for constraint in constraints {
        let (offset, limit) =
            (evaluate_at(rewriter, definitions, constraint.sum, index, zero), rewriter.get(constraint.limit));
        let builder = &mut rewriter.builder;
        let [least, greatest] = [i32::MIN, i32::MAX].map(|extreme| builder.intern(i64::from(extreme)));
        let [offset, limit] = [offset, limit].map(|value| builder.convert(Scalar::I64, value));
        let inwards = if constraint.is_lower { BinaryOp::Add } else { BinaryOp::Sub };
        let limit = builder.binary_with(inwards, limit, constraint.is_strict.into());
        let sums = if constraint.is_lower { [limit, greatest] } else { [least, limit] };
        let [from, to] = sums.map(|sum| builder.binary(BinaryOp::Sub, sum, offset));
        (low, high) = (builder.binary(BinaryOp::Max, low, from), builder.binary(BinaryOp::Min, high, to));
    }
    [low, high]
}
