//! The vectoriser: runs many iterations of an independent loop at once, one in each lane.
//!
//! It takes a whole body, inner loops, branches and temporaries included, so the same code vectorises an outer loop
//! across points and an inner one along a row. Each lane keeps its own order of operations.
//!
//! [`variance`] finds what differs between lanes, [`cost`] says which loop of a nest should get them, and [`widen`]
//! emits the result. Where the best choice depends on trip counts, both versions are emitted behind a test.
//! [`jam`] then blocks the loops around it for registers.

mod candidates;
mod cost;
mod jam;
mod rows;
mod variance;
mod widen;

use fsmooth_ir::{
    BinaryOp, Block, Builder, CompareOp, CpuLevel, Effects, Function, Op, Remark, RemarkKind, Stmt, Value, Values,
};
use fsmooth_opt::analysis::Definitions;
use fsmooth_opt::{Entry, Keep, Rewrite, Rewriter, remove_dead_code};
use rustc_hash::{FxHashMap, FxHashSet};

use self::candidates::{Candidate, Candidates, Layout, Tail, registers};
use self::cost::{Model, Trips};

/// Says whether the function now holds vector code.
pub fn vectorise(function: &mut Function, level: CpuLevel, effects: &Effects, remarks: &mut Vec<Remark>) -> bool {
    let definitions = Definitions::new(function);
    let candidates = candidates::find(function, &definitions, level, remarks);
    if candidates.is_empty() {
        return false;
    }
    // At the top, so that masks which do not change can leave their loops.
    let (mut rewriter, most) = (Rewriter::new(function), (level.vector_bits() / 32) as u8);
    let lane_numbers =
        [most, most / 2].map(|lanes| (lanes, widen::lane_numbers(&mut rewriter.builder, lanes))).into_iter().collect();
    let mut planner = Planner {
        rewriter,
        definitions: &definitions,
        candidates: &candidates,
        remarks,
        lane_numbers,
        is_fallback: false,
        fallbacks: FxHashSet::default(),
        follows_stores: false,
        changed: false,
    };
    let yields = planner.body();
    let (changed, fallbacks) = (planner.changed, planner.fallbacks);
    *function = planner.rewriter.finish(yields);
    remove_dead_code(function, effects, Keep::Effects);
    if changed && level.is_wide() {
        jam::jam(function, level, &fallbacks);
        remove_dead_code(function, effects, Keep::Effects);
    }
    changed
}

struct Planner<'f, 'a> {
    rewriter: Rewriter<'f>,
    definitions: &'a Definitions<'f>,
    candidates: &'a Candidates,
    remarks: &'a mut Vec<Remark>,
    lane_numbers: FxHashMap<u8, Value>,
    /// Inside a version that runs only for a few iterations of an outer loop, where small code matters more than speed.
    is_fallback: bool,
    /// The new indices of the loops there.
    fallbacks: FxHashSet<Value>,
    /// Whether the nearest sequential loop around this point stores scalars itself.
    follows_stores: bool,
    changed: bool,
}

/// The trip counts of inner loops under which a long loop is judged, and the gain that is worth the code.
const INNER_TRIPS: [i32; 3] = [3, 16, 500];
const SHORT_TRIPS: [i32; 3] = [2, 4, 6];
/// A vector load waits for a recent scalar store, and what follows waits for the lanes to be combined.
const TRIPS_AFTER_STORES: i32 = 16;
const LONG_TRIPS: i32 = 1000;
const WORTHWHILE: f64 = 0.85;

impl<'f> Rewrite<'f> for Planner<'f, '_> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn enter(&mut self, entry: Entry) {
        if let Entry::For { index, .. } = entry
            && self.is_fallback
        {
            self.fallbacks.insert(index);
        }
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        if stmt.is_loop() && !stmt.is_independent() {
            let stores = stmt.blocks[0].stmts.iter().any(|inner| matches!(inner.op, Op::Store(_)));
            let outer = std::mem::replace(&mut self.follows_stores, stores);
            self.copy(stmt);
            self.follows_stores = outer;
            return;
        }
        let index = stmt.blocks.first().and_then(|body| body.params.first());
        let Some(candidate) = index.and_then(|index| self.candidates.get(index)) else { return self.copy(stmt) };
        let (is_nest, wins) = (stmt.blocks[0].any(&mut Stmt::is_loop), self.wins(stmt));
        if self.is_fallback && (is_nest || candidate.layout.tail == Tail::Scalar) || !wins.contains(&true) {
            self.remarks
                .push(Remark { origin: stmt.origin, kind: RemarkKind::NotVectorised("it would not be faster") });
            return self.copy(stmt);
        }
        let is_faster = if is_nest {
            let [vector, scalar] =
                Model::new(&mut self.rewriter, self.definitions, self.candidates, stmt, Trips::Actual).costs();
            self.builder().compare(CompareOp::Lt, vector, scalar)
        } else {
            self.is_long_enough(stmt, candidate)
        };
        let rest = match self.builder().integer(is_faster) {
            Some(0) => return self.copy(stmt),
            Some(_) => self.vector_version(stmt, candidate),
            None => {
                let untouched = [self.builder().intern(true)].into_iter().chain(self.get_all(&stmt.args)).collect();
                self.builder().open();
                let rest = self.vector_version(stmt, candidate);
                let vector = self.builder().close(&rest);
                self.builder().branch(is_faster, vector, Block { yields: untouched, ..Block::default() })
            }
        };
        let outer = self.is_fallback;
        self.is_fallback |= candidate.is_minor || !wins.contains(&false);
        let results = self.resume_if(rest[0], &rest[1..], |this| this.copy_loop(stmt, &rest[1..]));
        self.is_fallback = outer;
        self.rewriter.bind_all(&stmt.results, &results);
    }
}

impl<'f> Planner<'f, '_> {
    /// For each of [`INNER_TRIPS`], whether a long loop gains from having the lanes.
    fn wins(&self, stmt: &Stmt) -> [bool; INNER_TRIPS.len()] {
        INNER_TRIPS.map(|inner| self.wins_with(stmt, LONG_TRIPS, inner))
    }

    fn wins_with(&self, stmt: &Stmt, outer: i32, inner: i32) -> bool {
        let mut scratch = Rewriter::without_params(self.rewriter.source, Builder::literal(stmt.origin));
        let costs =
            Model::new(&mut scratch, self.definitions, self.candidates, stmt, Trips::Assumed { outer, inner }).costs();
        let [vector, scalar] =
            costs.map(|cost| scratch.builder.constant(cost).map_or(f64::NAN, |cost| cost.to_float()));
        vector < WORTHWHILE * scalar
    }

    /// Whether an innermost loop has the iterations to pay for combining its lanes.
    fn is_long_enough(&mut self, stmt: &Stmt, candidate: &Candidate) -> Value {
        let too_few = SHORT_TRIPS.into_iter().rfind(|&trips| !self.wins_with(stmt, trips, 0));
        let too_few = too_few.max(self.follows_stores.then_some(TRIPS_AFTER_STORES));
        let Some(too_few) = too_few.filter(|_| !stmt.state().is_empty() && !self.is_fallback && !candidate.is_minor)
        else {
            return self.builder().intern(true);
        };
        let [first, last] = [0, 1].map(|end| self.get(stmt.args[end]));
        let builder = self.builder();
        let (span, too_few) = (builder.binary(BinaryOp::Sub, last, first), builder.intern(too_few));
        builder.compare(CompareOp::Le, too_few, span)
    }

    /// Gives whether scalar code must go on, and then the arguments for its loop.
    fn vector_version(&mut self, stmt: &'f Stmt, candidate: &Candidate) -> Values {
        let layout = if self.is_fallback { Layout { copies: 1, ..candidate.layout } } else { candidate.layout };
        self.changed = true;
        self.remarks.push(Remark { origin: stmt.origin, kind: RemarkKind::Vectorised { lanes: layout.lanes } });
        widen::widen(&mut self.rewriter, self.definitions, candidate, layout, self.lane_numbers[&layout.lanes], stmt)
    }
}
