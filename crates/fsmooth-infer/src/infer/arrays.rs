//! Array literals, comprehensions, indexing, slices and writes.

use fsmooth_syntax::ast::{self, ExprKind, Subscript};
use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use super::Inference;
use super::control::Goal;
use crate::errors::count;
use crate::tree::{ExpressionId, ExpressionKind, Type, TypeId, VariableId};

impl Inference<'_> {
    pub(super) fn array_literal(&mut self, written: &[ast::Expr], expected: TypeId, span: Span) -> ExpressionId {
        let (array, element) = self.expect_array(expected);
        let elements = written.iter().map(|each| self.check(each, element)).collect();
        self.refuse_jagged_rows(written);
        self.node(ExpressionKind::Array(elements), array, span)
    }

    /// `Array.concat [| a; b; c |]`, whose pieces may differ in length because they never form an array.
    pub(super) fn concatenation(&mut self, pieces: &[ast::Expr], expected: TypeId, span: Span) -> ExpressionId {
        let (array, _) = self.expect_array(expected);
        let pieces = pieces.iter().map(|piece| self.check(piece, array)).collect_vec();
        let joined =
            pieces.into_iter().tree_reduce(|front, back| self.call_library("Sugar.append", &[front, back], span));
        let joined = joined.unwrap_or_else(|| self.node(ExpressionKind::Array(Vec::new()), array, span));
        self.coerce(joined, expected)
    }

    pub(super) fn comprehension(&mut self, body: &ast::Expr, expected: TypeId, span: Span) -> ExpressionId {
        let (_, element) = self.expect_array(expected);
        let is_implicit = !any_statement(body, &|statement| matches!(statement.kind, ExprKind::Yield(_)));
        match body.kind {
            ExprKind::Range { .. } => {
                let range = self.source(body, element);
                self.source_array(range, span)
            }
            // The length is known beforehand, so this is a map, which fuses.
            ExprKind::For { pattern, source, body } if yields_once(body, is_implicit) => {
                let (source, pattern, turn) =
                    self.for_parts(pattern, source, |this| this.reach(body, Goal::Element(element)));
                if is_implicit && self.unifier.head(element) == self.common.unit {
                    let error = Diagnostic::error("nothing-yielded", span, "this comprehension gives no elements");
                    return self.refuse(error.with_help("`yield` a value, or write the loop without `[| |]`"));
                }
                let arguments = [self.source_array(source, span), self.lambda(vec![pattern], turn, span)];
                self.call_library("Sugar.mapArray", &arguments, span)
            }
            _ => {
                let consumer = self.intern(Type::Function(element, self.common.unit));
                let (emit, parameter) = self.temporary("yield", consumer, span);
                let body = self.reach(body, Goal::Emit { emit, element, is_implicit });
                let producer = self.lambda(vec![parameter], body, span);
                self.call_library("Sugar.gather", &[producer], span)
            }
        }
    }

    /// A simple statement of a comprehension.
    pub(super) fn emitting_statement(
        &mut self,
        written: &ast::Expr,
        emit: VariableId,
        element: TypeId,
        is_implicit: bool,
    ) -> ExpressionId {
        let span = written.span;
        let value = match written.kind {
            ExprKind::Yield(value) => self.check(value, element),
            ExprKind::YieldAll(source) => {
                let source = self.source(source, element);
                let (patterns, values) = self.parameters(&[element], span);
                let body = self.emit(emit, values[0]);
                return self.iterate(source, patterns[0], body, span);
            }
            _ if !is_implicit => return self.statement(written),
            _ => {
                let value = self.infer(written);
                let ty = self.settle(self.type_of(value));
                let is_call =
                    matches!(self.program[value].kind, ExpressionKind::Apply { .. } | ExpressionKind::Print { .. });
                if ty == self.common.unit || (is_call && self.try_unify(ty, self.common.unit)) {
                    return value;
                }
                self.coerce(value, element)
            }
        };
        self.emit(emit, value)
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
    fn expect_array(&mut self, expected: TypeId) -> (TypeId, TypeId) {
        let element = self.fresh_element();
        let array = self.intern(Type::Array(element));
        self.try_unify(array, expected);
        (array, element)
    }

    fn emit(&mut self, emit: VariableId, value: ExpressionId) -> ExpressionId {
        let span = self.program[value].span;
        let callee = self.read(emit, span);
        self.node(ExpressionKind::Apply { callee, arguments: vec![value] }, self.common.unit, span)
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

/// Whether any simple statement of a comprehension's body passes the test.
fn any_statement(body: &ast::Expr, test: &impl Fn(&ast::Expr) -> bool) -> bool {
    let inside = |part: &ast::Expr| any_statement(part, test);
    match body.kind {
        ExprKind::Block(statements, result) => actions(statements).chain([result]).any(inside),
        ExprKind::If { then, otherwise, .. } => inside(then) || otherwise.is_some_and(inside),
        ExprKind::Match(_, arms) => arms.iter().any(|arm| inside(&arm.body)),
        ExprKind::For { body, .. } | ExprKind::While { body, .. } => inside(body),
        _ => test(body),
    }
}

/// Whether every path through `body` ends in its only element.
fn yields_once(body: &ast::Expr, is_implicit: bool) -> bool {
    let may_yield = |statement: &ast::Expr| match statement.kind {
        ExprKind::Yield(_) | ExprKind::YieldAll(_) => true,
        ExprKind::Assign(..) | ExprKind::Assert(_) | ExprKind::Literal(ast::Literal::Unit) => false,
        _ => is_implicit,
    };
    let once = |part: &ast::Expr| yields_once(part, is_implicit);
    match body.kind {
        ExprKind::Block(statements, result) => {
            once(result) && !actions(statements).any(|s| any_statement(s, &may_yield))
        }
        ExprKind::If { then, otherwise, .. } => once(then) && otherwise.is_some_and(once),
        ExprKind::Match(_, arms) => arms.iter().all(|arm| once(&arm.body)),
        ExprKind::For { .. } | ExprKind::While { .. } | ExprKind::YieldAll(_) => false,
        _ => may_yield(body),
    }
}

fn actions<'s, 'a>(statements: &'s [ast::Statement<'a>]) -> impl Iterator<Item = &'s ast::Expr<'a>> {
    statements.iter().filter_map(|statement| match statement {
        ast::Statement::Do(action) => Some(action),
        ast::Statement::Let(_) => None,
    })
}
