//! Array literals, indexing, slices and writes.

use fsmooth_syntax::ast::{self, ExprKind, Subscript};
use fsmooth_syntax::{Diagnostic, Span};

use super::Inference;
use crate::errors::count;
use crate::tree::{ExpressionId, ExpressionKind, Type, TypeId};

impl Inference<'_> {
    pub(super) fn array_literal(&mut self, written: &[ast::Expr], expected: TypeId, span: Span) -> ExpressionId {
        let (array, element) = self.expect_array(expected);
        let elements = written.iter().map(|each| self.check(each, element)).collect();
        self.refuse_jagged_rows(written);
        self.node(ExpressionKind::Array(elements), array, span)
    }

    pub(super) fn subscript(&mut self, array: &ast::Expr, subscripts: &[Subscript], span: Span) -> ExpressionId {
        use Subscript::{At, Slice};
        let Some((array, element)) = self.indexed_array(array, subscripts) else { return self.invalid(span) };
        let helper = match *subscripts {
            [At(index)] => {
                let index = self.check(index, self.common.int);
                return self.node(ExpressionKind::Index { array, index }, element, span);
            }
            [Slice { first: Some(bound), last: None }] | [Slice { first: None, last: Some(bound) }] => {
                let helper =
                    if matches!(subscripts, [Slice { last: None, .. }]) { "Sugar.sliceFrom" } else { "Sugar.sliceTo" };
                let bound = self.check(bound, self.common.int);
                return self.call_library(helper, &[array, bound], span);
            }
            [_] => "Sugar.slice",
            [At(_), At(_)] => "Sugar.gridItem",
            [At(_), _] => "Sugar.sliceRow",
            [_, At(_)] => "Sugar.sliceColumn",
            _ => "Sugar.sliceGrid",
        };
        let arguments = [vec![array], self.bounds(subscripts, span)].concat();
        self.call_library(helper, &arguments, span)
    }

    pub(super) fn store(
        &mut self,
        array: &ast::Expr,
        subscripts: &[Subscript],
        value: &ast::Expr,
        span: Span,
    ) -> ExpressionId {
        if subscripts.iter().any(|subscript| matches!(subscript, Subscript::Slice { .. })) {
            let error = Diagnostic::error("outside-subset", span, "F~ cannot assign to a slice");
            return self.refuse(error.with_help("use `Array.blit source 0 target start count`, or a loop"));
        }
        let Some((array, element)) = self.indexed_array(array, subscripts) else {
            return self.check(value, self.unifier.poison);
        };
        let (indices, value) = (self.bounds(subscripts, span), self.check(value, element));
        match indices[..] {
            [index] => self.node(ExpressionKind::Store { array, index, value }, self.common.unit, span),
            _ => self.call_library("Sugar.setGridItem", &[array, indices[0], indices[1], value], span),
        }
    }

    /// An array type and its element type, which is that of `expected` if it can be.
    pub(super) fn expect_array(&mut self, expected: TypeId) -> (TypeId, TypeId) {
        let element = self.fresh_element();
        let array = self.intern(Type::Array(element));
        self.try_unify(array, expected);
        (array, element)
    }

    /// The array and its element type, if it takes that many subscripts.
    fn indexed_array(&mut self, written: &ast::Expr, subscripts: &[Subscript]) -> Option<(ExpressionId, TypeId)> {
        let array = self.infer(written);
        let ty = self.settle(self.type_of(array));
        match (self.shape_of(ty), subscripts.len()) {
            (Type::Array(element), 1) => Some((array, element)),
            (Type::Named(name, arguments), 2) if self.unifier.types.array_2d == Some(name) => {
                Some((array, arguments[0]))
            }
            _ => {
                self.report_not_indexable(array, subscripts.len());
                None
            }
        }
    }

    /// Each index, and both ends of each slice. Slices are clamped, so an open end is an extreme one.
    fn bounds(&mut self, subscripts: &[Subscript], span: Span) -> Vec<ExpressionId> {
        let ends = subscripts.iter().flat_map(|subscript| match *subscript {
            Subscript::At(index) => vec![(Some(index), 0)],
            Subscript::Slice { first, last } => vec![(first, 0), (last, i32::MAX)],
        });
        let bound = |(written, extreme)| match written {
            Some(written) => self.check(written, self.common.int),
            None => self.int(extreme, span),
        };
        ends.map(bound).collect()
    }

    fn refuse_jagged_rows(&mut self, rows: &[ast::Expr]) {
        let mut literals = rows.iter().filter(|row| matches!(row.kind, ExprKind::Array(_)));
        let Some(first) = literals.next() else { return };
        let differs = |row| leading_rows(first).zip(leading_rows(row)).find(|(a, b)| a.0 != b.0);
        if let Some(((expected, model), (actual, span))) = literals.find_map(differs) {
            let error = Diagnostic::error("jagged-array", span, "the rows of an array must all have the same length")
                .with_label(span, format!("this row has {}", count(actual, "element")))
                .with_label(model, format!("this one has {expected}"));
            self.report(
                error.with_help("pad the rows, or keep the elements in one flat array beside an array of offsets"),
            );
        }
    }
}

/// The length and place of a literal, of its first row, of that one's first row, and so on.
fn leading_rows<'a>(literal: &'a ast::Expr<'a>) -> impl Iterator<Item = (usize, Span)> + 'a {
    let elements = |row: &ast::Expr<'a>| match row.kind {
        ExprKind::Array(elements) => Some((elements, row.span)),
        _ => None,
    };
    std::iter::successors(elements(literal), move |(row, _)| elements(row.first()?))
        .map(|(row, span)| (row.len(), span))
}
