//! Loops. What a body changes is known only once it has run, so it is run on the assumption that it changes nothing,
//! and again with a wider assumption for as long as that turns out wrong. Only the last attempt is kept.

use fsmooth_ir::{BinaryOp, Builder, Gathered, LoopResults, OpenLoop, Value, Values};

use super::state::LoopState;
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::Symbolic;

/// A run of a loop's body.
///
/// If every loop repeated its own attempts, the cost would be exponential in their nesting. So a loop inside a first
/// attempt leaves a draft, which shows what it changes, and has the loop around it try again.
#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    First,
    Later,
    /// It holds a draft, and cannot be kept.
    Spoilt,
}

impl Specialiser<'_> {
    /// A `For`. Gives what it gathers, unless its body diverges.
    pub fn for_loop(
        &mut self,
        [first, last]: [Value; 2],
        mut body: impl FnMut(&mut Self, Value) -> Flow<Vec<Gathered>>,
    ) -> Option<Values> {
        let close =
            |ir: &mut Builder, open, gathered: Option<Vec<_>>| ir.close_for(open, &gathered.unwrap_or_default());
        self.repeat(|ir| ir.open_for(first, last), &mut body, close).ok()
    }

    /// A `For` from 0, for a count that is not negative.
    pub fn counted_loop(
        &mut self,
        count: Value,
        body: impl FnMut(&mut Self, Value) -> Flow<Vec<Gathered>>,
    ) -> Option<Values> {
        let range = [self.int(0), self.ir.binary_with(BinaryOp::Sub, count, 1)];
        self.for_loop(range, body)
    }

    /// Runs the body for as long as the condition holds.
    pub fn while_loop(
        &mut self,
        condition: impl Fn(&mut Self) -> Flow<Value>,
        body: impl Fn(&mut Self) -> Flow<()>,
    ) -> Flow {
        let close = |ir: &mut Builder, open, again: Option<Value>| {
            let again = again.unwrap_or_else(|| ir.intern(false));
            LoopResults { state: ir.close_while(open, again), gathered: Values::new() }
        };
        let mut iteration = |cx: &mut Self, ()| body(cx).and_then(|()| condition(cx));
        let enters = condition(self)?;
        self.branch(
            enters,
            |cx| cx.repeat(|ir| (ir.open_while(), ()), &mut iteration, close).map(|_| Symbolic::unit()),
            |_| Ok(Symbolic::unit()),
        )
    }

    /// Gives what the loop gathers, or says that its body diverges.
    fn repeat<Index, Yield>(
        &mut self,
        open: impl Fn(&mut Builder) -> (OpenLoop, Index),
        body: &mut dyn FnMut(&mut Self, Index) -> Flow<Yield>,
        close: impl Fn(&mut Builder, OpenLoop, Option<Yield>) -> LoopResults,
    ) -> Flow<Values> {
        let may_draft = self.attempts.last().is_some_and(|&outer| outer != Attempt::Later);
        let (mut state, mut attempt) = (LoopState::default(), Attempt::First);
        loop {
            let (mut open, index) = open(&mut self.ir);
            let first = self.heap.next_id();
            self.heap.begin(first);
            let carried = state.enter(self, &mut open);
            let heads = state.variables(self);
            self.attempts.push(attempt);
            let yielded = body(self, index);
            let is_spoilt = self.attempts.pop() == Some(Attempt::Spoilt);
            let mut ending = state.leave(self, first, &heads, yielded.is_ok());
            carried.iter().zip(&ending.nexts).for_each(|(&carried, &next)| self.ir.set_next(&mut open, carried, next));

            let is_settled = !is_spoilt && ending.confirm(&mut self.heap);
            if !is_settled && !may_draft {
                self.ir.close(&[]);
                state.widen(self, ending);
                attempt = Attempt::Later;
                continue;
            }
            let ends = yielded.as_ref().map(|_| ()).map_err(|&diverged| diverged);
            let results = close(&mut self.ir, open, yielded.ok());
            if is_settled {
                state.set(self, carried.iter().map(|carried| results.state[carried.slot]));
            } else {
                state.widen(self, ending);
                state.forget(self);
                *self.attempts.last_mut().expect("a draft is inside a loop") = Attempt::Spoilt;
            }
            return ends.map(|()| results.gathered);
        }
    }
}
