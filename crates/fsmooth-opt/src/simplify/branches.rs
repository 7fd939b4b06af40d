//! Branches: those that are decided, that only fail, or that are cheaper as a `select`.

use fsmooth_ir::{BinaryOp, Block, Effect, Op, Scalar, Stmt, UnaryOp, Value, Values};

use super::{Phase, Simplifier};
use crate::{Entry, Rewrite};

/// The most statements that are run needlessly to save a branch.
const MAX_SPECULATED: usize = 6;

impl<'f> Simplifier<'f> {
    pub(super) fn branch(&mut self, stmt: &'f Stmt, condition: Value) {
        let values = &self.rewriter.source.values;
        let failing = stmt.blocks.iter().position(|side| side.always_fails(values));
        let results = if let Some(decided) = self.builder().integer(condition) {
            self.restructured = true;
            self.splice(&stmt.blocks[usize::from(decided == 0)], &[])
        } else if let Some(failing) = failing {
            self.fail_if(condition, failing == 0, &stmt.blocks[failing]);
            self.splice(&stmt.blocks[1 - failing], &[])
        } else if self.is_worth_speculating(stmt) {
            let [then, otherwise] = [true, false]
                .map(|holds| self.splice_within(Entry::Branch { condition, holds }, &stmt.blocks[usize::from(!holds)]));
            then.into_iter().zip(otherwise).map(|(x, y)| self.builder().select(condition, x, y)).collect()
        } else {
            let [then, otherwise] = [true, false].map(|holds| self.side(stmt, condition, holds));
            self.join(condition, then, otherwise)
        };
        self.rewriter.bind_all(&stmt.results, &results);
    }

    fn join(&mut self, condition: Value, mut then: Block, mut otherwise: Block) -> Values {
        let pairs: Vec<_> = then.yields.iter().copied().zip(otherwise.yields.iter().copied()).collect();
        let shapes: Vec<_> = pairs.iter().map(|&(x, y)| self.shape_to_merge(x, y)).collect();
        if shapes.iter().any(Option::is_some) {
            self.restructured = true;
            [then, otherwise] = [then, otherwise].map(|side| self.yield_elements(side, &shapes));
        }
        let merged = self.builder().branch(condition, then, otherwise);
        let results = self.reassemble(&merged, &shapes);
        let builder = &mut self.rewriter.builder;
        // Only what the branch defines is known to be an extent on every path.
        let is_new = |&(&result, &(x, y)): &(&Value, &(Value, Value))| {
            result != x && result != y && builder.definition(result).is_none()
        };
        let defined: Values = results.iter().zip(&pairs).filter(is_new).map(|(&result, _)| result).collect();
        builder.mark_extents_among(&defined);
        let builder = &*builder;
        for (&result, &(x, y)) in
            results.iter().zip(&pairs).filter(|&(&result, _)| *builder.ty(result) == Scalar::Bool.into())
        {
            // `a && b` and `a || b`, where `b` could not be speculated.
            if let Some((constant, other, holds)) = [(y, x, true), (x, y, false)]
                .into_iter()
                .find_map(|(constant, other, holds)| Some((builder.integer(constant)?, other, holds)))
            {
                let truth = constant == 0;
                self.facts.declare_implication(result, truth, [(condition, holds), (other, truth)]);
            }
        }
        results
    }

    /// Emits a block that always fails on its own, so that what follows knows that it was not taken.
    fn fail_if(&mut self, condition: Value, holds: bool, block: &'f Block) {
        let values = &self.rewriter.source.values;
        let at = block.stmts.iter().position(|stmt| !self.is_speculable(stmt)).expect("the block holds a check");
        let check = &block.stmts[at];
        let passes = if holds { self.builder().not(condition) } else { condition };
        if matches!(check.op, Op::Check(_)) && values.integer(check.args[0]) == Some(0) {
            self.stmts(&block.stmts[..at]);
            let args: Values = [passes].into_iter().chain(self.get_all(&check.args[1..])).collect();
            self.builder().origin = check.origin;
            self.builder().perform(check.op.clone(), &args);
        } else {
            let fails = self.builder().not(passes);
            self.builder().open();
            self.splice_within(Entry::Branch { condition, holds }, block);
            let failing = self.builder().close(&[]);
            self.builder().branch(fails, failing, Block::default());
        }
        self.facts.assume(&self.rewriter.builder, condition, !holds);
    }

    fn is_worth_speculating(&self, stmt: &Stmt) -> bool {
        let values = &self.rewriter.source.values;
        let is_logic = stmt.results.iter().all(|&result| values.scalar(result) == Scalar::Bool);
        let limit = if is_logic || self.phase == Phase::Late { MAX_SPECULATED } else { 0 };
        let stmts = || stmt.blocks.iter().flat_map(|side| &side.stmts);
        stmt.results.iter().all(|&result| matches!(values.ty(result), fsmooth_ir::Type::Scalar(_)))
            && stmts().count() <= limit
            && stmts().all(|inner| self.is_speculable(inner))
    }

    fn is_speculable(&self, stmt: &Stmt) -> bool {
        let is_slow =
            matches!(stmt.op, Op::Binary(BinaryOp::Div | BinaryOp::Rem) | Op::Unary(UnaryOp::Sqrt) | Op::Foreign(_));
        !is_slow
            && stmt.blocks.is_empty()
            && Effect::of_op(&self.rewriter.source.values, &stmt.op, &stmt.args) == Effect::Pure
    }

    /// The leading statements if they are `check (a && b && …)` with branches for the `&&`, and otherwise none.
    pub(super) fn checked_conjunction(&self, stmts: &'f [Stmt]) -> &'f [Stmt] {
        let values = &self.rewriter.source.values;
        let is_and = |stmt: &Stmt| {
            stmt.op == Op::If
                && stmt.blocks[1].stmts.is_empty()
                && matches!(stmt.blocks[1].yields[..], [no] if values.scalar(no) == Scalar::Bool && values.integer(no) == Some(0))
        };
        let links = stmts
            .windows(2)
            .take_while(|pair| is_and(&pair[0]) && pair[1].args.first() == pair[0].results.first())
            .count();
        match stmts.get(links) {
            Some(check @ Stmt { op: Op::Check(_), .. })
                if links > 0 && check.args[1..].iter().all(|&x| values.constant(x).is_some()) =>
            {
                &stmts[..=links]
            }
            _ => &[],
        }
    }

    /// Checks each part of a [conjunction](Self::checked_conjunction) in turn, so that each becomes a fact.
    pub(super) fn check_each(&mut self, conjunction: &'f [Stmt]) {
        let (check, links) = conjunction.split_last().expect("a conjunction ends in its check");
        let mut args: Values = [links[0].args[0]].iter().chain(&check.args[1..]).map(|&arg| self.get(arg)).collect();
        self.restructured = true;
        self.builder().origin = check.origin;
        self.check(check, &args);
        for link in links {
            args[0] = self.splice(&link.blocks[0], &[])[0];
            self.check(check, &args);
            self.rewriter.bind(link.results[0], args[0]);
        }
    }
}
