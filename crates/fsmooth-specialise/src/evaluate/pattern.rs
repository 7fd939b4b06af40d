//! Pattern matching. A pattern is first tested as a whole, and its variables are bound where the test has passed.

use std::collections::BTreeSet;

use fsmooth_infer::tree::{Arm, Literal, PatternId, PatternKind, VariableId};
use fsmooth_ir::abi::Status;
use fsmooth_ir::{CompareOp, Scalar, Value};

use super::failure;
use crate::heap::Content;
use crate::specialiser::{Diverged, Flow, Specialiser};
use crate::symbolic::Symbolic;
use crate::variables;

impl Specialiser<'_> {
    pub fn bind_or_fail(&mut self, pattern: PatternId, value: &Symbolic) -> Flow<()> {
        if !self.is_irrefutable(pattern) {
            self.at_own(self.program[pattern].span, |cx| {
                let matches = cx.matches(pattern, value)?;
                cx.check(matches, failure(Status::Failed, "the value does not match this pattern"), &[])
            })?;
        }
        self.bind(pattern, value)
    }

    pub(super) fn choose_arm(&mut self, subject: &Symbolic, arms: &[Arm]) -> Flow {
        let is_exhaustive = self.is_exhaustive(subject, arms);
        self.try_arms(subject, arms, is_exhaustive)
    }

    fn try_arms(&mut self, subject: &Symbolic, arms: &[Arm], is_exhaustive: bool) -> Flow {
        let (arm, later) = arms.split_first().expect("a match has an arm");
        let run = |cx: &mut Self, expression| cx.bind(arm.pattern, subject).and_then(|()| cx.evaluate(expression));
        let mut applies = self.matches(arm.pattern, subject)?;
        if let Some(guard) = arm.guard {
            applies = self.and_then(applies, |cx| run(cx, guard).map(|holds| holds.scalar()))?;
        }
        if !later.is_empty() {
            return self.branch(applies, |cx| run(cx, arm.body), |cx| cx.try_arms(subject, later, is_exhaustive));
        }
        if !is_exhaustive || self.ir.integer(applies).is_some() {
            self.check(applies, failure(Status::Failed, "none of the cases of this match applies"), &[])?;
        }
        run(self, arm.body)
    }

    /// Both, where the second is worked out only if the first holds.
    pub(super) fn and_then(&mut self, first: Value, second: impl FnOnce(&mut Self) -> Flow<Value>) -> Flow<Value> {
        let no = self.ir.intern(false);
        self.branch(first, |cx| second(cx).map(Symbolic::from), |_| Ok(no.into())).map(|both| both.scalar())
    }

    fn matches(&mut self, pattern: PatternId, value: &Symbolic) -> Flow<Value> {
        let node = &self.program[pattern];
        let guard = match (&node.kind, value) {
            (PatternKind::Literal(literal), _) => {
                let literal = self.literal(literal, node.ty)?;
                return self.equal(value, &literal);
            }
            (&PatternKind::Or(left, right), _) => {
                let (left, right) = (self.matches(left, value)?, self.matches(right, value)?);
                return Ok(self.or(left, right));
            }
            (&PatternKind::Case { case, .. }, Symbolic::Variant(variant)) => self.is_case(variant, case),
            (PatternKind::Array(elements), _) => {
                let length = self.length(value.cell());
                self.ir.compare_with(CompareOp::Eq, length, elements.len() as i64)
            }
            _ => self.ir.intern(true),
        };
        if node.kind.children().into_iter().all(|child| self.is_irrefutable(child)) {
            return Ok(guard);
        }
        self.and_then(guard, |cx| {
            let always = cx.ir.intern(true);
            cx.parts_for(pattern, value)?.into_iter().try_fold(always, |all, (pattern, part)| {
                let matches = cx.matches(pattern, &part)?;
                Ok(cx.and(all, matches))
            })
        })
    }

    fn bind(&mut self, pattern: PatternId, value: &Symbolic) -> Flow<()> {
        match self.program[pattern].kind {
            PatternKind::Variable(variable) => self.define(variable, value.clone()),
            PatternKind::Or(left, right) => {
                let variables = variables::bound_by(self.program, left);
                let side = |cx: &mut Self, side| {
                    cx.bind(side, value)?;
                    variables.iter().map(|&variable| cx.binding(variable)).collect::<Flow<_>>().map(Symbolic::Tuple)
                };
                if !variables.is_empty() {
                    let is_left = self.matches(left, value)?;
                    let values = self.branch(is_left, |cx| side(cx, left), |cx| side(cx, right))?;
                    self.activation.variables.extend(variables.iter().copied().zip(values.parts().iter().cloned()));
                }
            }
            _ => self.parts_for(pattern, value)?.iter().try_for_each(|(pattern, part)| self.bind(*pattern, part))?,
        }
        Ok(())
    }

    fn define(&mut self, variable: VariableId, mut value: Symbolic) {
        if self.program[variable].is_mutable {
            value = Symbolic::Variable(self.heap.add(Content::Variable(value)));
        }
        self.set_binding(variable, value);
    }

    pub fn set_binding(&mut self, variable: VariableId, value: Symbolic) {
        if self.operator_captures.contains(&variable) {
            self.ambient.push((variable, value.clone()));
        }
        self.activation.variables.insert(variable, value);
    }

    /// The direct subpatterns, each with its part of a value that has the pattern's case or length.
    fn parts_for(&mut self, pattern: PatternId, value: &Symbolic) -> Flow<Vec<(PatternId, Symbolic)>> {
        let pair =
            |patterns: &[PatternId], tuple: &Symbolic| patterns.iter().copied().zip(tuple.parts().to_vec()).collect();
        Ok(match (&self.program[pattern].kind, value) {
            (PatternKind::Case { case, fields }, Symbolic::Variant(variant)) => {
                pair(fields, variant.case(*case).ok_or(Diverged)?)
            }
            (PatternKind::Tuple(parts) | PatternKind::Case { fields: parts, .. }, _) => pair(parts, value),
            (PatternKind::Record(fields), _) => {
                fields.iter().map(|&(field, pattern)| (pattern, value.parts()[field].clone())).collect()
            }
            (PatternKind::Array(elements), _) => {
                let element = |(index, &pattern)| {
                    let index = self.int(index);
                    (pattern, self.element(value.cell(), index))
                };
                elements.iter().enumerate().map(element).collect()
            }
            (kind, _) => kind.children().into_iter().map(|child| (child, value.clone())).collect(),
        })
    }

    /// Whether the pattern plainly matches every value.
    fn is_irrefutable(&self, pattern: PatternId) -> bool {
        match &self.program[pattern].kind {
            PatternKind::Literal(literal) => *literal == Literal::Unit,
            PatternKind::Case { .. } | PatternKind::Array(_) => false,
            kind => kind.children().into_iter().all(|child| self.is_irrefutable(child)),
        }
    }

    /// Whether the arms plainly cover every case of a union or a `bool`.
    fn is_exhaustive(&self, subject: &Symbolic, arms: &[Arm]) -> bool {
        let mut missing: BTreeSet<usize> = match subject {
            Symbolic::Variant(variant) => variant.cases.iter().map(|&(number, _)| number).collect(),
            &Symbolic::Scalar(value) if self.ir.scalar(value) == Scalar::Bool => [0, 1].into(),
            _ => return false,
        };
        let mut patterns: Vec<_> = arms.iter().filter(|arm| arm.guard.is_none()).map(|arm| arm.pattern).collect();
        while let Some(pattern) = patterns.pop() {
            match self.program[pattern].kind {
                PatternKind::Or(left, right) => patterns.extend([left, right]),
                PatternKind::Literal(Literal::Bool(truth)) => _ = missing.remove(&truth.into()),
                PatternKind::Case { case, ref fields } if fields.iter().all(|&field| self.is_irrefutable(field)) => {
                    missing.remove(&case);
                }
                _ => {}
            }
        }
        missing.is_empty()
    }
}
