//! Comprehensions, and what is given straight to `Array.concat`.

use fsmooth_syntax::ast::{self, ExprKind};
use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use super::Inference;
use super::control::Goal;
use super::loops::Source;
use crate::tree::{ExpressionId, ExpressionKind, Type, TypeId, VariableId};

/// What each value that a comprehension yields is to its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Yields {
    Elements,
    /// Arrays to be joined. They may differ in length, because they never form an array.
    Pieces,
}

impl Inference<'_> {
    pub(super) fn comprehension(
        &mut self,
        body: &ast::Expr,
        yields: Yields,
        expected: TypeId,
        span: Span,
    ) -> ExpressionId {
        let (array, element) = self.expect_array(expected);
        let yielded = if yields == Yields::Pieces { array } else { element };
        let is_implicit = !any_statement(body, &|statement| matches!(statement.kind, ExprKind::Yield(_)));
        match body.kind {
            ExprKind::Range { .. } => {
                let range = self.source(body, yielded);
                self.source_array(range, span)
            }
            // The number of turns is known beforehand, so this is a map, which fuses.
            ExprKind::For { pattern, source, body } if yields_once(body, is_implicit) => {
                let (source, pattern, turn) =
                    self.for_parts(pattern, source, |this| this.reach(body, Goal::Element(yielded)));
                if is_implicit && self.unifier.head(yielded) == self.common.unit {
                    let error = Diagnostic::error("nothing-yielded", span, "this comprehension gives no elements");
                    return self.refuse(error.with_help("`yield` a value, or write the loop without `[| |]`"));
                }
                let (source, turn) = (self.source_array(source, span), self.lambda(vec![pattern], turn, span));
                match yields {
                    Yields::Elements => self.call_library("Sugar.mapArray", &[source, turn], span),
                    Yields::Pieces => self.call_library("Array.collect", &[turn, source], span),
                }
            }
            _ => {
                let consumer = self.intern(Type::Function(element, self.common.unit));
                let (mut emit, parameter) = self.temporary("yield", consumer, span);
                let mut statements = Vec::new();
                if yields == Yields::Pieces {
                    let (patterns, pieces) = self.parameters(&[array], span);
                    let body = self.emit_all(emit, Source::Array(pieces[0]), element, span);
                    let emit_piece = self.lambda(patterns, body, span);
                    emit = self.hold("yield", emit_piece, &mut statements);
                }
                let body = self.reach(body, Goal::Emit { emit, element: yielded, is_implicit });
                let body = self.block(statements, body, span);
                let producer = self.lambda(vec![parameter], body, span);
                self.call_library("Sugar.gather", &[producer], span)
            }
        }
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
                return self.emit_all(emit, source, element, span);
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

    fn emit_all(&mut self, emit: VariableId, source: Source, element: TypeId, span: Span) -> ExpressionId {
        let (patterns, values) = self.parameters(&[element], span);
        let body = self.emit(emit, values[0]);
        self.iterate(source, patterns[0], body, span)
    }

    fn emit(&mut self, emit: VariableId, value: ExpressionId) -> ExpressionId {
        let span = self.program[value].span;
        let callee = self.read(emit, span);
        self.node(ExpressionKind::Apply { callee, arguments: vec![value] }, self.common.unit, span)
    }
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
