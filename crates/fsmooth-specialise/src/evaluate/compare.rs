//! Structural equality and comparison.

use fsmooth_ir::{BinaryOp, CompareOp, Scalar, Value};

use crate::heap::Content;
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::Symbolic;

/// What a comparison makes of NaN.
#[derive(Clone, Copy, PartialEq)]
pub enum Nan {
    /// It equals itself and comes before every other number, as for `compare`.
    First,
    /// The first one ends the comparison with a positive result, so that `=`, `<` and `<=` are all false.
    Unordered,
}

impl Specialiser<'_> {
    pub(super) fn equal(&mut self, a: &Symbolic, b: &Symbolic) -> Flow<Value> {
        let (Symbolic::Tuple(xs), Symbolic::Tuple(ys)) = (a, b) else { return self.relate(CompareOp::Eq, a, b) };
        let always = self.ir.intern(true);
        xs.iter().zip(ys.iter()).try_fold(always, |all, (x, y)| self.and_then(all, |cx| cx.equal(x, y)))
    }

    pub(super) fn relate(&mut self, op: CompareOp, a: &Symbolic, b: &Symbolic) -> Flow<Value> {
        if let (&Symbolic::Scalar(x), &Symbolic::Scalar(y)) = (a, b)
            && self.ir.scalar(x) != Scalar::Ptr
        {
            return Ok(self.ir.compare(op, x, y));
        }
        let order = self.order(a, b, Nan::Unordered)?;
        Ok(self.ir.compare_with(op, order, 0))
    }

    /// -1, 0 or 1.
    pub(super) fn order(&mut self, a: &Symbolic, b: &Symbolic, nan: Nan) -> Flow<Value> {
        self.step()?;
        match *a {
            Symbolic::Scalar(x) if self.ir.scalar(x) == Scalar::Ptr => self.order_texts(x, b.scalar()),
            Symbolic::Scalar(x) => Ok(self.order_numbers(x, b.scalar(), nan)),
            Symbolic::Tuple(ref parts) => {
                let tie = self.int(0);
                let mut pairs = parts.iter().zip(b.parts());
                pairs.try_fold(tie, |order, (x, y)| self.break_tie(order, |cx| cx.order(x, y, nan)))
            }
            Symbolic::Variant(ref variant) => {
                let order = self.order_numbers(variant.tag, b.variant().tag, nan);
                let fields = |cx: &mut Self, number, x: &Symbolic| match b.variant().case(number) {
                    Some(y) => cx.order(x, y, nan).map(Symbolic::from),
                    None => Ok(cx.int(0).into()),
                };
                self.break_tie(order, |cx| cx.each_case(variant, &fields).map(|order| order.scalar()))
            }
            Symbolic::Array(xs) => {
                let (length, other_length) = (self.length(xs), self.length(b.cell()));
                let order = self.order_numbers(length, other_length, nan);
                self.first_difference(
                    order,
                    |cx, index| cx.ir.compare(CompareOp::Lt, index, length),
                    |cx, index| {
                        let (x, y) = (cx.element(xs, index), cx.element(b.cell(), index));
                        cx.order(&x, &y, nan)
                    },
                )
            }
            Symbolic::Variable(_) => unreachable!("only a closure holds a variable"),
        }
    }

    pub(super) fn text_byte(&mut self, text: Value, index: Value) -> Value {
        let index = self.ir.convert(Scalar::I64, index);
        self.ir.load(Scalar::U8, text, index)
    }

    fn order_numbers(&mut self, x: Value, y: Value, nan: Nan) -> Value {
        let [less, equal, greater] = [-1, 0, 1].map(|order| self.ir.intern(order));
        let mut otherwise = greater;
        if nan == Nan::First && self.ir.scalar(x).is_float() {
            let [x_is_nan, y_is_nan] = [x, y].map(|side| self.ir.compare(CompareOp::Ne, side, side));
            let if_x_is_nan = self.ir.select(y_is_nan, equal, less);
            otherwise = self.ir.select(x_is_nan, if_x_is_nan, greater);
        }
        let [is_less, is_equal] = [CompareOp::Lt, CompareOp::Eq].map(|op| self.ir.compare(op, x, y));
        let unless_less = self.ir.select(is_equal, equal, otherwise);
        self.ir.select(is_less, less, unless_less)
    }

    fn order_texts(&mut self, x: Value, y: Value) -> Flow<Value> {
        let order_at = |cx: &mut Self, index| {
            let [x, y] = [x, y].map(|text| cx.text_byte(text, index));
            cx.order_numbers(x, y, Nan::Unordered)
        };
        let start = self.int(0);
        let order = order_at(self, start);
        self.first_difference(
            order,
            |cx, index| {
                let byte = cx.text_byte(x, index);
                cx.ir.compare_with(CompareOp::Ne, byte, 0)
            },
            |cx, index| {
                let next = cx.ir.binary_with(BinaryOp::Add, index, 1);
                Ok(order_at(cx, next))
            },
        )
    }

    fn break_tie(&mut self, order: Value, next: impl FnOnce(&mut Self) -> Flow<Value>) -> Flow<Value> {
        let is_tie = self.ir.compare_with(CompareOp::Eq, order, 0);
        self.branch(is_tie, |cx| next(cx).map(Symbolic::from), |_| Ok(order.into())).map(|order| order.scalar())
    }

    /// Breaks a tie by the order at index 0, then 1, and so on while there are more.
    fn first_difference(
        &mut self,
        order: Value,
        has_index: impl Fn(&mut Self, Value) -> Value,
        order_at: impl Fn(&mut Self, Value) -> Flow<Value>,
    ) -> Flow<Value> {
        let [order, index] = [order, self.int(0)].map(|start| self.heap.add(Content::Variable(start.into())));
        let read = |cx: &Self, variable| cx.heap.variable(variable).scalar();
        let goes_on = |cx: &mut Self| {
            let is_tie = cx.ir.compare_with(CompareOp::Eq, read(cx, order), 0);
            cx.and_then(is_tie, |cx| Ok(has_index(cx, read(cx, index))))
        };
        self.while_loop(goes_on, |cx| {
            let found = order_at(cx, read(cx, index))?;
            let next = cx.ir.binary_with(BinaryOp::Add, read(cx, index), 1);
            cx.assign(order, found.into());
            cx.assign(index, next.into());
            Ok(())
        })?;
        Ok(read(self, order))
    }
}
