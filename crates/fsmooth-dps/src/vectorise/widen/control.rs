//! Branches and inner loops. Where all lanes agree they stay as they are; where not, they become masks.

use fsmooth_ir::{BinaryOp, Block, Carried, CompareOp, Effect, Op, OpenLoop, Stmt, Value, Values};

use super::{Parts, Widener};

/// The longest side of a branch that runs without first asking whether any lane takes it.
const MAX_UNGUARDED: usize = 48;

/// What a new loop carries for each piece of an old one's state.
pub type State = Vec<Vec<Carried>>;

pub fn finals(state: &State, finals: &[Value]) -> Vec<Parts> {
    state.iter().map(|piece| piece.iter().map(|carried| finals[carried.slot]).collect()).collect()
}

impl<'f> Widener<'_, 'f> {
    pub(super) fn branch(&mut self, stmt: &'f Stmt) {
        let results = if self.variance.diverges(stmt) { self.masked_branch(stmt) } else { self.uniform_branch(stmt) };
        self.bind_all(&stmt.results, results);
    }

    fn uniform_branch(&mut self, stmt: &'f Stmt) -> Vec<Parts> {
        let condition = self.rewriter.get(stmt.args[0]);
        let [then, otherwise] = [0, 1].map(|side| {
            self.builder().open();
            self.block(&stmt.blocks[side]);
            let yields = self.values_for(&stmt.results, &stmt.blocks[side].yields);
            self.builder().close(&flatten(&yields))
        });
        let merged = self.builder().branch(condition, then, otherwise);
        self.regroup(&stmt.results, &merged)
    }

    fn masked_branch(&mut self, stmt: &'f Stmt) -> Vec<Parts> {
        let holds = self.parts(stmt.args[0]);
        let mut sides = [(&stmt.blocks[0], holds.clone()), (&stmt.blocks[1], self.not(&holds))];
        sides.sort_by_key(|(side, _)| self.needs_guard(side));
        let mut results: Option<Vec<Parts>> = None;
        for (side, condition) in sides {
            let mask = self.among_active(&condition);
            let run = |this: &mut Self, others: Option<&Vec<Parts>>| {
                this.under(&mask, |this| this.block(side));
                let mut yields = this.values_for(&stmt.results, &side.yields);
                for (mine, theirs) in yields.iter_mut().zip(others.into_iter().flatten()) {
                    *mine = this.each_part(&Op::Select, &[&condition, mine, theirs]);
                }
                yields
            };
            results = Some(if self.needs_guard(side) {
                let skipped = results.clone().unwrap_or_else(|| self.zeros(&stmt.results));
                self.if_any(&mask, &stmt.results, &skipped, |this| run(this, results.as_ref()))
            } else {
                run(self, results.as_ref())
            });
        }
        results.unwrap_or_default()
    }

    /// Whether a side must, or had better, be skipped when no lane takes it.
    fn needs_guard(&self, side: &Block) -> bool {
        let values = &self.rewriter.source.values;
        let is_harmless = |stmt: &Stmt| match stmt.op {
            Op::Load(_) | Op::Store(_) => !self.variance.is_uniform(stmt.args[1]),
            Op::Foreign(_) => false,
            _ => Effect::of_op(values, &stmt.op, &stmt.args) == Effect::Pure,
        };
        side.size() > MAX_UNGUARDED || side.any(&mut |stmt| !is_harmless(stmt))
    }

    pub(super) fn repeat(&mut self, stmt: &'f Stmt) {
        let inits = self.values_for(stmt.state(), stmt.inits());
        let results = match stmt.op {
            Op::For(_) if self.variance.is_uniform(stmt.args[0]) => self.loop_in_strips(stmt, &inits),
            Op::For(_) => {
                let [first, last] = [0, 1].map(|end| self.parts(stmt.args[end]));
                let runs = self.each_part(&Op::Compare(CompareOp::Le), &[&first, &last]);
                let mask = self.among_active(&runs);
                self.if_any(&mask, &stmt.results, &inits, |this| this.masked_loop(stmt, &inits, mask.clone()))
            }
            _ if self.variance.diverges(stmt) => {
                let yes = self.builder().intern(true);
                let everyone = self.splat(yes);
                let mask = self.among_active(&everyone);
                self.masked_loop(stmt, &inits, mask)
            }
            _ => {
                let mut open = self.builder().open_while();
                let state = self.carry(&mut open, stmt.state(), &inits);
                self.iteration(&stmt.blocks[0]);
                self.advance(&mut open, &state, &stmt.blocks[0].yields, false);
                let again = self.rewriter.get(stmt.blocks[0].yields[state.len()]);
                finals(&state, &self.builder().close_while(open, again))
            }
        };
        self.bind_all(&stmt.results, results);
    }

    /// A `For` whose lanes start together, over this range. Lanes whose own range ends sooner are masked.
    pub(super) fn common_index_loop(
        &mut self,
        stmt: &'f Stmt,
        [first, last]: [Value; 2],
        inits: &[Parts],
    ) -> Vec<Parts> {
        let (body, diverges) = (&stmt.blocks[0], self.variance.diverges(stmt));
        let (mut open, index) = self.builder().open_for(first, last);
        open.order = stmt.order().unwrap_or_default();
        self.rewriter.bind(body.params[0], index);
        let state = self.carry(&mut open, stmt.state(), inits);
        let mut run = |this: &mut Self| {
            this.iteration(body);
            this.advance(&mut open, &state, &body.yields, diverges);
        };
        if diverges {
            let (indices, lasts) = (self.splat(index), self.parts(stmt.args[1]));
            let is_within = self.each_part(&Op::Compare(CompareOp::Le), &[&indices, &lasts]);
            let mask = self.among_active(&is_within);
            self.under(&mask, run);
        } else {
            run(self);
        }
        finals(&state, &self.builder().close_for(open, &[]).state)
    }

    /// A loop that carries its mask, of which at least one lane is set at first.
    fn masked_loop(&mut self, stmt: &'f Stmt, inits: &[Parts], mask: Parts) -> Vec<Parts> {
        let body = &stmt.blocks[0];
        let firsts = (stmt.op != Op::While).then(|| self.parts(stmt.args[0]));
        let mut open = self.builder().open_while();
        let active: Vec<_> = mask.iter().map(|&part| self.builder().carry(&mut open, part)).collect();
        let indices = self.carry(&mut open, &body.params, firsts.as_slice());
        let state = self.carry(&mut open, stmt.state(), inits);
        let mask: Parts = active.iter().map(|carried| carried.param).collect();
        self.under(&mask, |this| {
            this.iteration(body);
            this.advance(&mut open, &state, &body.yields, true);
        });
        let goes_on = if let [indices] = &indices[..] {
            for &carried in indices {
                let next = self.builder().binary_with(BinaryOp::Add, carried.param, 1);
                self.builder().set_next(&mut open, carried, next);
            }
            let [index, last] = [body.params[0], stmt.args[1]].map(|value| self.parts(value));
            self.each_part(&Op::Compare(CompareOp::Ne), &[&index, &last])
        } else {
            self.parts(body.yields[state.len()])
        };
        let still_active = self.binary(BinaryOp::And, &mask, &goes_on);
        active
            .iter()
            .zip(&still_active)
            .for_each(|(&carried, &next)| self.builder().set_next(&mut open, carried, next));
        let again = self.across_lanes(BinaryOp::Or, &still_active);
        finals(&state, &self.builder().close_while(open, again))
    }

    /// Carries these initial values, and binds the old parameters.
    pub(super) fn carry(&mut self, open: &mut OpenLoop, params: &[Value], inits: &[Parts]) -> State {
        let state: State =
            inits.iter().map(|parts| parts.iter().map(|&init| self.builder().carry(open, init)).collect()).collect();
        self.bind_all(params, state.iter().map(|piece| piece.iter().map(|carried| carried.param).collect()).collect());
        state
    }

    /// Sets the next state. If `holds_masked`, lanes that are not active keep theirs.
    pub(super) fn advance(&mut self, open: &mut OpenLoop, state: &State, nexts: &[Value], holds_masked: bool) {
        for (piece, &next) in state.iter().zip(nexts) {
            let current: Parts = piece.iter().map(|carried| carried.param).collect();
            let is_uniform = self.builder().ty(current[0]).lanes().is_none();
            let mut parts = if is_uniform { Parts::from_elem(self.rewriter.get(next), 1) } else { self.parts(next) };
            if let Some(mask) = self.mask.clone().filter(|_| holds_masked) {
                parts = self.each_part(&Op::Select, &[&mask, &parts, &current]);
            }
            piece.iter().zip(parts).for_each(|(&carried, part)| self.builder().set_next(open, carried, part));
        }
    }

    fn under(&mut self, mask: &Parts, emit: impl FnOnce(&mut Self)) {
        let outer = (self.mask.replace(mask.clone()), std::mem::replace(&mut self.has_diverged, true));
        emit(self);
        (self.mask, self.has_diverged) = outer;
    }

    /// Values for the old results: from `emit` if any lane of the mask is set, and otherwise those in `skipped`.
    pub(super) fn if_any(
        &mut self,
        mask: &Parts,
        results: &[Value],
        skipped: &[Parts],
        emit: impl FnOnce(&mut Self) -> Vec<Parts>,
    ) -> Vec<Parts> {
        let any = self.across_lanes(BinaryOp::Or, mask);
        self.if_else(any, results, skipped, emit)
    }

    pub(super) fn if_else(
        &mut self,
        condition: Value,
        results: &[Value],
        skipped: &[Parts],
        emit: impl FnOnce(&mut Self) -> Vec<Parts>,
    ) -> Vec<Parts> {
        if let Some(decided) = self.builder().integer(condition) {
            return if decided == 0 { skipped.to_vec() } else { emit(self) };
        }
        self.builder().open();
        let yields = emit(self);
        let taken = self.builder().close(&flatten(&yields));
        let merged = self.builder().branch(condition, taken, Block { yields: flatten(skipped), ..Block::default() });
        self.regroup(results, &merged)
    }

    /// The sources, each in the form that its target has: one scalar, or parts.
    fn values_for(&mut self, targets: &[Value], sources: &[Value]) -> Vec<Parts> {
        let converted = targets.iter().zip(sources).map(|(&target, &source)| {
            if self.variance.is_uniform(target) {
                Parts::from_elem(self.rewriter.get(source), 1)
            } else {
                self.parts(source)
            }
        });
        converted.collect()
    }

    fn zeros(&mut self, results: &[Value]) -> Vec<Parts> {
        let zeros = results.iter().map(|&result| {
            let zero = self.rewriter.builder.number(self.rewriter.source.values.scalar(result), 0);
            self.splat(zero)
        });
        zeros.collect()
    }

    fn regroup(&self, olds: &[Value], flat: &[Value]) -> Vec<Parts> {
        let mut flat = flat.iter().copied();
        let width = |old: Value| if self.variance.is_uniform(old) { 1 } else { self.layout.copies };
        olds.iter().map(|&old| flat.by_ref().take(width(old)).collect::<Values>()).collect()
    }

    fn bind_all(&mut self, olds: &[Value], news: Vec<Parts>) {
        for (&old, parts) in olds.iter().zip(news) {
            if self.variance.is_uniform(old) {
                self.rewriter.bind(old, parts[0]);
            } else {
                self.parts.insert(old, parts);
            }
        }
    }
}

fn flatten(values: &[Parts]) -> Values {
    values.iter().flatten().copied().collect()
}
