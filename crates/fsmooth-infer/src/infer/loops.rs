//! `for` loops and ranges. Counting an `int` up or down and walking an array become the tree's one `For`.

use fsmooth_syntax::Span;
use fsmooth_syntax::ast::{self, ExprKind};

use super::Inference;
use super::patterns::Binder;
use crate::class::Class;
use crate::tree::{ExpressionId, ExpressionKind, Literal, Operator, PatternId, PatternKind, Statement, Type, TypeId};

/// What a `for` takes its elements from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Range { first: ExpressionId, step: Option<ExpressionId>, last: ExpressionId },
    Array(ExpressionId),
}

impl Inference<'_> {
    pub(super) fn for_loop(
        &mut self,
        pattern: &ast::Pattern,
        source: &ast::Expr,
        span: Span,
        body: impl FnOnce(&mut Self) -> ExpressionId,
    ) -> ExpressionId {
        let (source, pattern, body) = self.for_parts(pattern, source, body);
        self.iterate(source, pattern, body, span)
    }

    pub(super) fn for_parts(
        &mut self,
        pattern: &ast::Pattern,
        source: &ast::Expr,
        body: impl FnOnce(&mut Self) -> ExpressionId,
    ) -> (Source, PatternId, ExpressionId) {
        let element = self.fresh();
        let source = self.source(source, element);
        let mut binder = Binder::default();
        let pattern = self.pattern(pattern, element, &mut binder);
        (source, pattern, self.with_variables(&binder, body))
    }

    /// A range or an array, with elements of the given type.
    pub(super) fn source(&mut self, source: &ast::Expr, element: TypeId) -> Source {
        let ExprKind::Range { first, step, last } = source.kind else {
            let array = self.intern(Type::Array(element));
            return Source::Array(self.check(source, array));
        };
        let first = self.check(first, element);
        let number = self.unifier.fresh(Class::NUMBER);
        self.expect(element, number, self.program[first].span);
        Source::Range { first, step: step.map(|step| self.check(step, number)), last: self.check(last, number) }
    }

    pub(super) fn source_array(&mut self, source: Source, span: Span) -> ExpressionId {
        match source {
            Source::Array(array) => array,
            Source::Range { first, step: None, last } => self.call_library("Sugar.range", &[first, last], span),
            Source::Range { first, step: Some(step), last } => {
                self.call_library("Sugar.rangeStep", &[first, step, last], span)
            }
        }
    }

    pub(super) fn iterate(
        &mut self,
        source: Source,
        pattern: PatternId,
        body: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        let (first, step, last) = match source {
            Source::Array(array) => return self.walk_array(array, pattern, body, span),
            Source::Range { first, step, last } => (first, step, last),
        };
        let constant_step = step.map_or(Some(1), |step| match self.program[step].kind {
            ExpressionKind::Literal(Literal::Integer(step)) => Some(step),
            _ => None,
        });
        match (self.counts_ints(self.type_of(first)), constant_step, &self.program[pattern].kind) {
            (true, Some(1), &PatternKind::Variable(counter)) => {
                self.node(ExpressionKind::For { counter, first, last, body }, self.common.unit, span)
            }
            (true, Some(1), _) => self.count(first, last, pattern, body, span, |_, counter| counter),
            (true, Some(-1), _) => self.count_down(first, last, pattern, body, span),
            _ => {
                let body = self.lambda(vec![pattern], body, span);
                match step {
                    Some(step) => self.call_library("Sugar.forStep", &[first, step, last, body], span),
                    None => self.call_library("Sugar.forRange", &[first, last, body], span),
                }
            }
        }
    }

    /// Outside `inline`, a counter that the whole loop leaves unknown is an `int`.
    fn counts_ints(&mut self, counter: TypeId) -> bool {
        let counter = self.settle(counter);
        counter == self.common.int || (!self.is_within_inline && self.try_unify(counter, self.common.int))
    }

    /// `for counter in first .. last do let pattern = element counter in body`
    fn count(
        &mut self,
        first: ExpressionId,
        last: ExpressionId,
        pattern: PatternId,
        body: ExpressionId,
        span: Span,
        element: impl FnOnce(&mut Self, ExpressionId) -> ExpressionId,
    ) -> ExpressionId {
        let (counter, _) = self.temporary("index", self.common.int, span);
        let index = self.read(counter, span);
        let value = element(self, index);
        let body = self.block(vec![Statement::Let { pattern, value }], body, span);
        self.node(ExpressionKind::For { counter, first, last, body }, self.common.unit, span)
    }

    /// Counts up and mirrors the counter, which is exact even where the sum of the bounds wraps.
    fn count_down(
        &mut self,
        high: ExpressionId,
        low: ExpressionId,
        pattern: PatternId,
        body: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        let mut statements = Vec::new();
        let (high, low) = (self.hold("first", high, &mut statements), self.hold("last", low, &mut statements));
        let [first, last, high, low] = [low, high, high, low].map(|bound| self.read(bound, span));
        let turns = self.count(first, last, pattern, body, span, |this, counter| {
            let done = this.int_operator(Operator::Subtract, counter, low);
            this.int_operator(Operator::Subtract, high, done)
        });
        self.block(statements, turns, span)
    }

    fn walk_array(&mut self, array: ExpressionId, pattern: PatternId, body: ExpressionId, span: Span) -> ExpressionId {
        let (mut statements, place) = (Vec::new(), self.program[array].span);
        let array = self.hold("elements", array, &mut statements);
        let [measured, array] = [array; 2].map(|array| self.read(array, place));
        let length = self.node(ExpressionKind::Length(measured), self.common.int, place);
        let (first, one) = (self.int(0, place), self.int(1, place));
        let last = self.int_operator(Operator::Subtract, length, one);
        let turns = self.count(first, last, pattern, body, span, |this, index| {
            this.node(ExpressionKind::Index { array, index }, this.program[pattern].ty, place)
        });
        self.block(statements, turns, span)
    }
}
