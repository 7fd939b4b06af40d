//! Addresses in the form that processors like: a base that is worked out outside the loop, one index, and a constant.

use fsmooth_ir::{Access, BinaryOp, Builder, Op, Scalar, Value, Values};
use fsmooth_opt::analysis::Facts;
use rustc_hash::FxHashMap;

/// Sums that are nested deeper than this are left whole.
const MAX_DEPTH: usize = 8;

pub struct Addressing<'a> {
    pub builder: &'a mut Builder,
    pub facts: &'a mut Facts,
    /// The 64-bit counter behind each loop's index.
    pub counters: &'a FxHashMap<Value, Value>,
}

/// An index as a sum.
#[derive(Default)]
struct Terms {
    values: Values,
    constant: i64,
}

impl Addressing<'_> {
    /// Regroups the base and the index, which are the first two arguments of a load or a store.
    pub fn regroup(&mut self, access: Access, args: &mut [Value]) -> Access {
        let is_gather = self.builder.ty(args[1]).lanes().is_some();
        let mut terms = Terms::default();
        while let Some([base, index]) = self.builder.operands(&Op::Offset(access.scalar), args[0]) {
            args[0] = base;
            self.collect(index, 1, MAX_DEPTH, &mut terms);
        }
        if !is_gather {
            self.collect(args[1], 1, MAX_DEPTH, &mut terms);
        }
        let builder = &mut *self.builder;
        let bytes = terms
            .constant
            .checked_mul(access.scalar.bytes().into())
            .and_then(|bytes| bytes.checked_add(access.displacement.into()));
        let displacement = bytes.and_then(|bytes| i32::try_from(bytes).ok()).unwrap_or_else(|| {
            terms.values.push(builder.intern(terms.constant));
            access.displacement
        });
        terms.values.sort_by_key(|&term| (builder.depth_of(term), term));
        if !is_gather {
            // Where no term changes faster than the base, the whole address can leave the loop.
            let index = terms.values.last().copied().filter(|&last| builder.depth_of(last) >= builder.loop_depth());
            terms.values.truncate(terms.values.len() - usize::from(index.is_some()));
            args[1] = index.unwrap_or_else(|| builder.intern(0i64));
        }
        args[0] =
            terms.values.into_iter().fold(args[0], |base, term| builder.emit(Op::Offset(access.scalar), &[base, term]));
        Access { displacement, ..access }
    }

    /// Adds the terms of `value * scale`, for an `I64`.
    fn collect(&mut self, value: Value, scale: i64, depth: usize, terms: &mut Terms) {
        let builder = &*self.builder;
        match builder.definition(value).filter(|_| depth > 0) {
            Some((Op::Convert(Scalar::I64), &[index])) if builder.scalar(index) == Scalar::I32 => {
                self.collect_narrow(index, scale, true, terms);
            }
            Some((Op::Binary(BinaryOp::Add), &[x, y])) => {
                [x, y].into_iter().for_each(|part| self.collect(part, scale, depth - 1, terms));
            }
            Some((Op::Binary(BinaryOp::Mul), &[x, y])) if let Some(factor) = builder.integer(y) => {
                self.collect(x, scale.wrapping_mul(factor), depth - 1, terms);
            }
            // The rows above and below share the product of the row between.
            Some((Op::Binary(BinaryOp::Mul), &[x, y])) => {
                let (row, stride) = if builder.depth_of(x) >= builder.depth_of(y) { (x, y) } else { (y, x) };
                let mut rows = Terms::default();
                self.collect(row, 1, depth - 1, &mut rows);
                if rows.constant == 0 || rows.values.len() != 1 {
                    return self.add_term(value, scale, terms);
                }
                let middle = self.builder.binary(BinaryOp::Mul, rows.values[0], stride);
                self.add_term(middle, scale, terms);
                self.add_term(stride, scale.wrapping_mul(rows.constant), terms);
            }
            _ => self.add_term(value, scale, terms),
        }
    }

    /// The same for an `I32`, whose parts may be widened one by one only if it did not wrap. An index is in bounds, so
    /// it cannot have wrapped if one of its two parts is not negative: that could only have made it negative.
    /// Nor can it have by subtracting 1, since the greatest `int` is never in bounds.
    fn collect_narrow(&mut self, value: Value, scale: i64, is_index: bool, terms: &mut Terms) {
        let (builder, facts) = (&*self.builder, &mut *self.facts);
        let never_wraps = facts.never_wraps(builder, value);
        match builder.definition(value) {
            Some((Op::Binary(BinaryOp::Add), &[x, y]))
                if never_wraps
                    || is_index && builder.integer(y) == Some(-1)
                    || is_index && [x, y].into_iter().any(|part| facts.is_non_negative(builder, part)) =>
            {
                [x, y].into_iter().for_each(|part| self.collect_narrow(part, scale, false, terms));
            }
            Some((Op::Binary(BinaryOp::Mul), &[x, y])) if never_wraps && let Some(factor) = builder.integer(y) => {
                self.collect_narrow(x, scale.wrapping_mul(factor), false, terms);
            }
            _ => {
                let wide =
                    self.counters.get(&value).copied().unwrap_or_else(|| self.builder.convert(Scalar::I64, value));
                self.add_term(wide, scale, terms);
            }
        }
    }

    fn add_term(&mut self, value: Value, scale: i64, terms: &mut Terms) {
        match self.builder.integer(value) {
            Some(constant) => terms.constant = terms.constant.wrapping_add(constant.wrapping_mul(scale)),
            None => terms.values.push(self.builder.binary_with(BinaryOp::Mul, value, scale)),
        }
    }
}
