//! Checking an expression against the type that its context expects.

use fsmooth_syntax::ast::{self, ExprKind, IntegerType};
use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use super::Inference;
use super::application::Argument;
use super::comprehensions::Yields;
use super::control::Goal;
use crate::tree::{ExpressionId, ExpressionKind, Literal, NumberType, Type, TypeId};

impl Inference<'_> {
    pub(super) fn infer(&mut self, expression: &ast::Expr) -> ExpressionId {
        let ty = self.fresh();
        self.check(expression, ty)
    }

    pub(super) fn check(&mut self, expression: &ast::Expr, expected: TypeId) -> ExpressionId {
        let span = expression.span;
        let checked = match expression.kind {
            ExprKind::Path(_) | ExprKind::Field(..) | ExprKind::TypeApply(..) => {
                return self.application(expression, &[], expected, span);
            }
            ExprKind::Apply(callee, arguments) => {
                return self.application(
                    callee,
                    &arguments.iter().map(Argument::Written).collect_vec(),
                    expected,
                    span,
                );
            }
            ExprKind::Unary(operator, operand) => return self.operator(operator, &[operand], expected, span),
            ExprKind::Binary(operator, left, right) => return self.operator(operator, &[left, right], expected, span),
            ExprKind::Lambda(..) | ExprKind::Function(_) => return self.lambda_expression(expression, expected),
            ExprKind::Block(..)
            | ExprKind::If { .. }
            | ExprKind::Match(..)
            | ExprKind::For { .. }
            | ExprKind::While { .. } => {
                return self.reach(expression, Goal::Value(expected));
            }
            ExprKind::Literal(literal) => {
                let (literal, ty) = self.literal(literal);
                self.node(ExpressionKind::Literal(literal), ty, span)
            }
            ExprKind::Annotated(inner, annotation) => {
                let ty = self.annotation(annotation);
                self.check(inner, ty)
            }
            ExprKind::Tuple(parts) => self.tuple_expression(parts, expected, span),
            ExprKind::Record { base, fields } => self.record(base, fields, expected, span),
            ExprKind::Array(elements) => self.array_literal(elements, expected, span),
            ExprKind::Comprehension(body) => self.comprehension(body, Yields::Elements, expected, span),
            ExprKind::Index(array, subscripts) => self.subscript(array, subscripts, span),
            ExprKind::Assign(target, value) => self.assignment(target, value, span),
            ExprKind::Assert(condition) => {
                let condition = self.check(condition, self.common.bool);
                self.node(ExpressionKind::Assert(condition), self.common.unit, span)
            }
            ExprKind::Interpolated(_) => self.refuse(
                Diagnostic::error("outside-subset", span, "F~ cannot build a string, so this can only be printed")
                    .with_help(
                        "give the interpolated string straight to `printf`, `printfn`, `eprintfn` or `failwith`",
                    ),
            ),
            ExprKind::Range { .. } => self.refuse(
                Diagnostic::error("misplaced-range", span, "a range is not a value by itself")
                    .with_help("make it an array with `[| first .. last |]`, or loop over it with `for`"),
            ),
            ExprKind::Yield(_) | ExprKind::YieldAll(_) => self.refuse(
                Diagnostic::error("misplaced-yield", span, "this `yield` is not a statement of an array comprehension")
                    .with_help("write `[| for x in xs do yield … |]`; a loop outside an array takes `do`, not `->`"),
            ),
        };
        self.coerce(checked, expected)
    }

    /// `expression` as a value of type `expected`. As in F#, an `int` widens where a `float` or `int64` is known to be
    /// wanted.
    pub(super) fn coerce(&mut self, expression: ExpressionId, expected: TypeId) -> ExpressionId {
        let (actual, span) = (self.type_of(expression), self.program[expression].span);
        if let Type::Number(wide @ (NumberType::Float | NumberType::Int64)) = self.shape_of(expected)
            && self.unifier.head(actual) == self.common.int
        {
            return self.widen(expression, wide, expected, span);
        }
        if let Type::Tuple(types) = self.shape_of(expected)
            && let ExpressionKind::Tuple(parts) = self.program[expression].kind.clone()
            && actual != expected
            && parts.len() == types.len()
        {
            let parts = parts.into_iter().zip(types.iter()).map(|(part, &ty)| self.coerce(part, ty)).collect();
            return self.node(ExpressionKind::Tuple(parts), expected, span);
        }
        self.expect(actual, expected, span);
        expression
    }

    fn widen(&mut self, int: ExpressionId, wide: NumberType, ty: TypeId, span: Span) -> ExpressionId {
        let kind = match self.program[int].kind {
            ExpressionKind::Literal(Literal::Integer(value)) if wide.is_float() => {
                ExpressionKind::Literal(Literal::Float(value as f64))
            }
            ExpressionKind::Literal(Literal::Integer(value)) => ExpressionKind::Literal(Literal::Integer(value)),
            _ => {
                let converted = self.call_library("Prim.convert", &[int], span);
                self.expect(self.type_of(converted), ty, span);
                return converted;
            }
        };
        self.node(kind, ty, span)
    }

    pub(super) fn literal(&mut self, literal: ast::Literal) -> (Literal, TypeId) {
        let (literal, ty) = match literal {
            ast::Literal::Unit => (Literal::Unit, Type::Unit),
            ast::Literal::Bool(value) => (Literal::Bool(value), Type::Bool),
            ast::Literal::String(text) => (Literal::String(text.into()), Type::String),
            ast::Literal::Float(value) => (Literal::Float(value), Type::Number(NumberType::Float)),
            ast::Literal::Float32(value) => (Literal::Float(value.into()), Type::Number(NumberType::Float32)),
            ast::Literal::Integer(value, ty) => (Literal::Integer(value as i64), Type::Number(number_type(ty))),
        };
        (literal, self.intern(ty))
    }

    fn tuple_expression(&mut self, parts: &[ast::Expr], expected: TypeId, span: Span) -> ExpressionId {
        match self.shape_of(expected) {
            Type::Tuple(types) if types.len() == parts.len() => {
                // Integers go last, so that the `0` of `Math.Max(0, x)` widens to the type of `x`.
                let order = (0..parts.len())
                    .sorted_by_key(|&at| matches!(parts[at].kind, ExprKind::Literal(ast::Literal::Integer(..))));
                let checked = order.map(|at| (at, self.check(&parts[at], types[at]))).sorted();
                self.node(ExpressionKind::Tuple(checked.map(|(_, part)| part).collect()), expected, span)
            }
            _ => {
                let parts = parts.iter().map(|part| self.infer(part)).collect();
                self.tuple(parts, span)
            }
        }
    }

    fn assignment(&mut self, target: &ast::Expr, value: &ast::Expr, span: Span) -> ExpressionId {
        if let ExprKind::Index(array, subscripts) = target.kind {
            return self.store(array, subscripts, value, span);
        }
        let place = self.infer(target);
        let value = self.check(value, self.type_of(place));
        match self.program[place].kind {
            ExpressionKind::Variable(variable) if self.program[variable].is_mutable => {
                self.node(ExpressionKind::Assign { variable, value }, self.common.unit, span)
            }
            _ => {
                self.report_not_assignable(place);
                self.unit(span)
            }
        }
    }
}

fn number_type(ty: IntegerType) -> NumberType {
    match ty {
        IntegerType::Byte => NumberType::Byte,
        IntegerType::Int16 => NumberType::Int16,
        IntegerType::UInt16 => NumberType::UInt16,
        IntegerType::Int32 => NumberType::Int,
        IntegerType::UInt32 => NumberType::UInt32,
        IntegerType::Int64 => NumberType::Int64,
        IntegerType::UInt64 => NumberType::UInt64,
    }
}
