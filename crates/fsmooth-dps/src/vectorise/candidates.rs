//! The loops that could be vectorised, and how each would be laid out over registers.

use fsmooth_ir::{Block, CpuLevel, Function, Op, Remark, RemarkKind, Stmt, Value, ValueTable};
use fsmooth_opt::analysis::Definitions;
use rustc_hash::FxHashMap;

use super::rows::Rows;
use super::variance::Variance;

/// In a function of more statements than this, a loop with less than this share of the work is minor.
const LARGE_FUNCTION: usize = 200;
const MINOR_SHARE: f64 = 0.15;
/// What a loop of unknown length counts as, in sharing out the work.
const TYPICAL_TRIPS: i64 = 50;

/// By their indices.
pub type Candidates = FxHashMap<Value, Candidate>;

pub struct Candidate {
    pub variance: Variance,
    pub rows: Rows,
    pub layout: Layout,
    /// Whether it is probably such a small part of its function that compile time matters more than the last bit of speed.
    pub is_minor: bool,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub lanes: u8,
    /// How many vectors are worked on side by side, to hide latency.
    pub copies: usize,
    pub tail: Tail,
    /// Whether rows can be transposed in registers.
    pub has_tiles: bool,
}

/// What is done about the iterations that do not fill a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    /// Every block is masked, which costs next to nothing at the outer level of a nest.
    Masked,
    /// Single vectors follow the whole blocks, the last of them masked or overlapping.
    Vectors,
    /// Scalar code follows, since narrow processors have no masked loads.
    Scalar,
}

pub fn find(function: &Function, definitions: &Definitions, level: CpuLevel, remarks: &mut Vec<Remark>) -> Candidates {
    let mut works = FxHashMap::default();
    let total = share_work(&function.values, &function.body, 1.0, &mut works);
    let least_major = if function.body.size() > LARGE_FUNCTION { MINOR_SHARE * total } else { 0.0 };
    let mut candidates = Candidates::default();
    function.body.walk(&mut |stmt| match stmt.is_independent().then(|| Variance::new(function, definitions, stmt)) {
        Some(Ok(variance)) => {
            let index = stmt.blocks[0].params[0];
            let rows = level.is_wide().then(|| Rows::new(&function.values, definitions, &variance, stmt));
            let is_minor = works[&index] < least_major;
            let layout = Layout::new(stmt, &variance, level, is_minor);
            candidates.insert(index, Candidate { variance, rows: rows.unwrap_or_default(), layout, is_minor });
        }
        Some(Err(reason)) => remarks.push(Remark { origin: stmt.origin, kind: RemarkKind::NotVectorised(reason) }),
        None => {}
    });
    candidates
}

/// Guesses how many statements a block runs in all, if it is entered so often, and notes that of each `For` in it.
fn share_work(values: &ValueTable, block: &Block, entries: f64, works: &mut FxHashMap<Value, f64>) -> f64 {
    let mut total = entries * block.stmts.len() as f64;
    for stmt in &block.stmts {
        let is_counted = matches!(stmt.op, Op::For(_));
        let known = || Some(values.integer(stmt.args[1])? - values.integer(stmt.args[0])? + 1);
        let trips = if stmt.is_loop() { is_counted.then(known).flatten().unwrap_or(TYPICAL_TRIPS) } else { 1 };
        for inner in &stmt.blocks {
            let work = share_work(values, inner, entries * trips.max(0) as f64, works);
            works.extend(is_counted.then(|| (inner.params[0], work)));
            total += work;
        }
    }
    total
}

pub fn registers(level: CpuLevel) -> usize {
    if level == CpuLevel::V4 { 32 } else { 16 }
}

impl Layout {
    fn new(stmt: &Stmt, variance: &Variance, level: CpuLevel, is_minor: bool) -> Layout {
        let is_nest = stmt.blocks[0].any(&mut Stmt::is_loop);
        // A long straight body has independent work of its own.
        let by_size = match (is_nest, variance.varying_stmts) {
            _ if is_minor => 1,
            // Every object carries this level, and few processors need it.
            (false, ..=100) if level == CpuLevel::Baseline => 2,
            (false, ..=20) | (true, ..=200) => 4,
            (false, ..=100) | (true, ..=500) => 2,
            _ => 1,
        };
        let by_registers = [4, 2].into_iter().find(|copies| copies * (variance.largest_state + 2) <= registers(level));
        let tail = match (level.is_wide(), is_nest) {
            (true, true) => Tail::Masked,
            (true, false) => Tail::Vectors,
            (false, _) => Tail::Scalar,
        };
        let lanes = (level.vector_bits() / variance.widest_bits) as u8;
        Layout { lanes, copies: by_size.min(by_registers.unwrap_or(1)), tail, has_tiles: level.is_wide() }
    }

    pub fn block(self) -> i64 {
        i64::from(self.lanes) * self.copies as i64
    }
}
