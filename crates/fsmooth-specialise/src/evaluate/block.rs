//! Blocks, and the one case in which a `let` is not simply bound.
//!
//! A write to an array that an `if` chose would make both candidates stale. So the rest of the block moves into the
//! branches, where the name is for one array:
//!
//! ```text
//! let t = if c then a else b          if c then (let t = a in t[0] <- 1)
//! t[0] <- 1                           else (let t = b in t[0] <- 1)
//! ```

use std::collections::BTreeSet;
use std::iter::repeat;

use fsmooth_infer::tree::{ExpressionId, ExpressionKind, PatternId, Statement, VariableId};
use rustc_hash::FxHashMap;

use crate::heap::Sweeper;
use crate::specialiser::{Flow, Specialiser};
use crate::variables;

/// How many such `let`s may be open at once in a function. Each one multiplies the code that follows it.
const MAX_OPEN_CHOICES: usize = 4;

/// A `let` without its value, and what follows it.
#[derive(Clone, Copy)]
struct Rest<'a> {
    pattern: PatternId,
    statements: &'a [Statement],
    result: ExpressionId,
}

impl Specialiser<'_> {
    pub(super) fn block(&mut self, statements: &[Statement], result: ExpressionId) -> Flow {
        let (mut sweeper, mut last_uses) = (Sweeper::new(&self.heap), None);
        for (position, statement) in statements.iter().enumerate() {
            if sweeper.is_due(&self.heap) {
                let last_uses = last_uses.get_or_insert_with(|| self.last_uses(statements, result));
                self.sweep(&mut sweeper, |variable| last_uses.get(&variable).is_some_and(|&last| last >= position));
            }
            if let Statement::Let { pattern, value } = *statement
                && self.may_choose_array(value)?
            {
                self.activation.open_choices += 1;
                let flow = self.choose(value, Rest { pattern, statements: &statements[position + 1..], result });
                self.activation.open_choices -= 1;
                return flow;
            }
            self.execute(statement)?;
        }
        self.evaluate(result)
    }

    /// Keeps the cells of the variables that are still live.
    pub fn sweep(&mut self, sweeper: &mut Sweeper, is_live: impl Fn(VariableId) -> bool) {
        let live = self.activation.variables.iter().filter(|&(&variable, _)| is_live(variable)).map(|(_, value)| value);
        sweeper.sweep(&mut self.heap, live);
    }

    /// The position of the last statement that uses each variable, where the result comes after all of them.
    fn last_uses(&self, statements: &[Statement], result: ExpressionId) -> FxHashMap<VariableId, usize> {
        let expressions = statements.iter().map(Statement::expression).chain([Some(result)]).enumerate();
        let uses =
            |(position, expression)| variables::used_by(self.program, expression).into_iter().zip(repeat(position));
        expressions.flat_map(uses).collect()
    }

    fn may_choose_array(&mut self, value: ExpressionId) -> Flow<bool> {
        let is_choice = matches!(self.program[value].kind, ExpressionKind::If { .. }) && self.only_names(value);
        if !is_choice || self.activation.open_choices == MAX_OPEN_CHOICES {
            return Ok(false);
        }
        let layout = self.layout_of(self.program[value].ty)?;
        Ok(self.layouts.holds_array(layout))
    }

    /// Whether the expression gives only values that exist already.
    fn only_names(&self, expression: ExpressionId) -> bool {
        match self.program[expression].kind {
            ExpressionKind::Variable(_) | ExpressionKind::Literal(_) => true,
            ExpressionKind::Field { record: whole, .. } | ExpressionKind::Index { array: whole, .. } => {
                self.only_names(whole)
            }
            ExpressionKind::If { then, otherwise, .. } => self.only_names(then) && self.only_names(otherwise),
            ExpressionKind::Tuple(ref parts) => parts.iter().all(|&part| self.only_names(part)),
            _ => false,
        }
    }

    /// Tries the `let` as it stands, and keeps that unless the chosen array is written.
    fn choose(&mut self, value: ExpressionId, rest: Rest) -> Flow {
        let (first, earlier_refusals) = (self.heap.next_id(), self.refusals.len());
        let mut chosen = BTreeSet::new();
        let (flow, path) = self.aside(first, |cx| {
            let value = cx.evaluate(value)?;
            cx.heap.reach(&value, &mut chosen);
            cx.bind_or_fail(rest.pattern, &value)?;
            cx.block(rest.statements, rest.result)
        });
        if chosen.range(first..).all(|&cell| self.heap[cell].written.is_empty()) {
            self.adopt(path);
            return flow;
        }
        self.withdraw_refusals(earlier_refusals);
        self.continue_in_branches(value, rest)
    }

    fn continue_in_branches(&mut self, value: ExpressionId, rest: Rest) -> Flow {
        if let ExpressionKind::If { condition, then, otherwise } = self.program[value].kind {
            let condition = self.evaluate_scalar(condition)?;
            let side = |side| move |cx: &mut Self| cx.continue_in_branches(side, rest);
            return self.branch(condition, side(then), side(otherwise));
        }
        self.execute(&Statement::Let { pattern: rest.pattern, value })?;
        self.block(rest.statements, rest.result)
    }
}
