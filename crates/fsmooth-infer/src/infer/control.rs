//! Blocks, branches and `while`, in ordinary code and in comprehensions alike.

use fsmooth_syntax::ast::{self, ExprKind};
use fsmooth_syntax::{Diagnostic, Span};

use super::Inference;
use super::bindings::Place;
use super::patterns::Binder;
use crate::tree::{Arm, ExpressionId, ExpressionKind, Statement, TypeId, VariableId};

/// What the last expression of each path through a block or a branch is for.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    Value(TypeId),
    /// The one element that each turn of a comprehension gives, with or without `yield`.
    Element(TypeId),
    /// Any number of elements, handed one by one to the function `emit`.
    Emit {
        emit: VariableId,
        element: TypeId,
        /// The comprehension has no `yield`, so any statement with a value gives an element.
        is_implicit: bool,
    },
}

impl Inference<'_> {
    pub(super) fn reach(&mut self, expression: &ast::Expr, goal: Goal) -> ExpressionId {
        let span = expression.span;
        match (expression.kind, goal) {
            (ExprKind::Block(statements, result), _) => {
                self.scoped(|this| this.sequence(statements, result, goal, span))
            }
            (ExprKind::If { condition, then, otherwise }, _) => self.branch(condition, then, otherwise, goal, span),
            (ExprKind::Match(subject, arms), _) => {
                let subject = self.infer(subject);
                self.match_arms(subject, arms, goal, span)
            }
            (ExprKind::For { pattern, source, body }, _) => {
                let turns = self.for_loop(pattern, source, span, |this| this.loop_body(body, goal));
                self.coerce(turns, self.type_of_goal(goal))
            }
            (ExprKind::While { condition, body }, _) => {
                let (condition, body) = (self.check(condition, self.common.bool), self.loop_body(body, goal));
                let turns = self.node(ExpressionKind::While { condition, body }, self.common.unit, span);
                self.coerce(turns, self.type_of_goal(goal))
            }
            (ExprKind::Yield(value), Goal::Element(ty)) => self.check(value, ty),
            (_, Goal::Value(ty) | Goal::Element(ty)) => self.check(expression, ty),
            (_, Goal::Emit { emit, element, is_implicit }) => {
                self.emitting_statement(expression, emit, element, is_implicit)
            }
        }
    }

    /// An expression whose value is dropped. F# only warns if it has one.
    pub(super) fn statement(&mut self, expression: &ast::Expr) -> ExpressionId {
        let checked = self.infer(expression);
        if self.try_unify(self.type_of(checked), self.common.unit) {
            return checked;
        }
        let unit = self.unit(expression.span);
        self.block(vec![Statement::Do(checked)], unit, expression.span)
    }

    pub(super) fn match_arms(
        &mut self,
        subject: ExpressionId,
        arms: &[ast::Arm],
        goal: Goal,
        span: Span,
    ) -> ExpressionId {
        let arm = |arm: &ast::Arm| {
            let mut binder = Binder::default();
            let pattern = self.pattern(&arm.pattern, self.type_of(subject), &mut binder);
            self.with_variables(&binder, |this| {
                let guard = arm.guard.map(|guard| this.check(guard, this.common.bool));
                Arm { pattern, guard, body: this.reach(&arm.body, goal) }
            })
        };
        let arms = arms.iter().map(arm).collect();
        self.node(ExpressionKind::Match { subject, arms }, self.type_of_goal(goal), span)
    }

    fn type_of_goal(&self, goal: Goal) -> TypeId {
        match goal {
            Goal::Value(ty) | Goal::Element(ty) => ty,
            Goal::Emit { .. } => self.common.unit,
        }
    }

    /// A statement that may yield if it is part of a comprehension.
    fn loop_body(&mut self, body: &ast::Expr, goal: Goal) -> ExpressionId {
        match goal {
            Goal::Emit { .. } => self.reach(body, goal),
            Goal::Value(_) | Goal::Element(_) => self.statement(body),
        }
    }

    fn sequence(&mut self, written: &[ast::Statement], result: &ast::Expr, goal: Goal, span: Span) -> ExpressionId {
        let mut statements = Vec::with_capacity(written.len());
        for statement in written {
            match statement {
                ast::Statement::Let(group) => self.let_group(group, Place::Expression, &mut statements),
                ast::Statement::Do(action) => statements.push(Statement::Do(self.loop_body(action, goal))),
            }
        }
        let result = self.reach(result, goal);
        self.block(statements, result, span)
    }

    fn branch(
        &mut self,
        condition: &ast::Expr,
        then: &ast::Expr,
        otherwise: Option<&ast::Expr>,
        goal: Goal,
        span: Span,
    ) -> ExpressionId {
        let ty = self.type_of_goal(goal);
        let (condition, then) = (self.check(condition, self.common.bool), self.reach(then, goal));
        let otherwise = match otherwise {
            Some(otherwise) => self.reach(otherwise, goal),
            None if self.try_unify(ty, self.common.unit) => self.unit(span),
            None => {
                let message = format!("this `if` has no `else`, but it must give {}", self.describe(ty));
                let error = Diagnostic::error("missing-else", self.program[condition].span, message);
                self.refuse(error.with_help("add an `else`; without one, an `if` can only give `()`"))
            }
        };
        self.node(ExpressionKind::If { condition, then, otherwise }, ty, span)
    }
}
