//! The cost model: roughly how many simple operations a loop takes with and without lanes of its own.
//!
//! Costs are values of the IR. With assumed trip counts they fold to constants, which decides what is worth emitting;
//! with the real ones they become the few instructions that choose a version at run time.

use fsmooth_ir::{BinaryOp, Block, Builder, CompareOp, Op, Scalar, Stmt, UnaryOp, Value};
use fsmooth_opt::Rewriter;
use fsmooth_opt::analysis::Definitions;

use super::rows::Role;
use super::variance::{Class, is_lanewise};
use super::{Candidate, Candidates, Tail};

const INTEGER: f64 = 0.4;
const DIVISION: f64 = 10.0;
const LIBM: f64 = 40.0;
const ALLOCATION: f64 = 5.0;
/// For each lane.
const GATHER: f64 = 4.0;
const SCATTER: f64 = 4.0;
/// For each lane of a column that moves as part of a tile, and of a tile.
const TRANSPOSED: f64 = 0.7;
const TILE: f64 = 2.0;
const LANEWISE: f64 = 5.0;
/// For starting and ending a loop, a vector loop, and each reduction across lanes.
const LOOP: f64 = 4.0;
const VECTOR_LOOP: f64 = 8.0;
const HORIZONTAL: f64 = 10.0;
/// The least that an iteration costs when it waits for the one before.
const LATENCY: f64 = 7.0;
/// Beyond this, a temporary for all lanes would leave the cache, and might need a region many times larger.
const MAX_TEMPORARY_BYTES: i64 = 1 << 19;
const PROHIBITIVE: f64 = 1e100;
/// For a loop whose range says nothing.
const UNKNOWN_TRIPS: i32 = 16;

#[derive(Clone, Copy)]
pub enum Trips {
    Assumed { outer: i32, inner: i32 },
    Actual,
}

pub struct Model<'a, 'f> {
    rewriter: &'a mut Rewriter<'f>,
    definitions: &'a Definitions<'f>,
    candidates: &'a Candidates,
    /// The loop to decide about.
    each: &'a Stmt,
    trips: Trips,
    /// The loops around the statement that is being costed.
    open: Vec<&'a Stmt>,
}

impl<'a, 'f> Model<'a, 'f> {
    pub fn new(
        rewriter: &'a mut Rewriter<'f>,
        definitions: &'a Definitions<'f>,
        candidates: &'a Candidates,
        each: &'a Stmt,
        trips: Trips,
    ) -> Self {
        Model { rewriter, definitions, candidates, each, trips, open: Vec::new() }
    }

    /// The cost of the loop if it is vectorised, and if that is left to the loops inside it.
    pub fn costs(mut self) -> [Value; 2] {
        let candidate = &self.candidates[&self.each.blocks[0].params[0]];
        [self.vector_loop(self.each, candidate), self.plain_loop(self.each, None)]
    }

    fn vector_loop(&mut self, stmt: &'a Stmt, candidate: &Candidate) -> Value {
        let (layout, trips) = (candidate.layout, self.trips(stmt));
        let granule = if layout.tail == Tail::Vectors { layout.lanes.into() } else { layout.block() };
        let block = self.iteration(stmt, Some(candidate));
        let builder = self.builder();
        let rounded = builder.binary_with(BinaryOp::Add, trips, granule - 1);
        let rounded = builder.binary_with(BinaryOp::And, rounded, -granule);
        let share = builder.intern(1.0 / layout.block() as f64);
        let each = builder.binary(BinaryOp::Mul, block, share);
        self.times(rounded, each, VECTOR_LOOP + HORIZONTAL * stmt.results.len() as f64)
    }

    /// A loop that has no lanes of its own, though it may be inside one that has.
    fn plain_loop(&mut self, stmt: &'a Stmt, within: Option<&Candidate>) -> Value {
        let (trips, iteration) = (self.trips(stmt), self.iteration(stmt, within));
        self.times(trips, iteration, LOOP)
    }

    fn iteration(&mut self, stmt: &'a Stmt, within: Option<&Candidate>) -> Value {
        self.open.push(stmt);
        let cost = self.block(&stmt.blocks[0], within);
        self.open.pop();
        let waits = stmt.state().iter().any(|&param| self.rewriter.source.values.scalar(param).is_float());
        let least = self.builder().intern(if waits { LATENCY } else { 2.0 });
        self.builder().binary(BinaryOp::Greatest, cost, least)
    }

    fn block(&mut self, block: &'a Block, within: Option<&Candidate>) -> Value {
        let (mut fixed, mut parts) = (0.0, Vec::new());
        for stmt in &block.stmts {
            parts.extend(within.and_then(|within| self.crowding(stmt, within)));
            match stmt.op {
                Op::If => parts.push(self.branch(stmt, within)),
                Op::For(_) | Op::While => parts.push(self.inner_loop(stmt, within)),
                Op::Row(_) if let Some(within) = within.filter(|within| !within.variance.is_uniform(stmt.args[1])) => {
                    let length = self.estimate(stmt.args[2], 0).unwrap_or_else(|| self.unknown_trips());
                    let each = if within.layout.has_tiles { TRANSPOSED } else { GATHER };
                    let each = self.builder().intern(each * within.layout.block() as f64);
                    parts.push(self.times(length, each, ALLOCATION));
                }
                _ => fixed += self.operation(stmt, within),
            }
        }
        let builder = self.builder();
        parts.into_iter().fold(builder.intern(fixed), |total, part| builder.binary(BinaryOp::Add, total, part))
    }

    /// Prohibitive for a temporary that might be too large once every lane has its own, and otherwise nothing.
    fn crowding(&mut self, stmt: &Stmt, within: &Candidate) -> Option<Value> {
        let (scalar, extents) = match stmt.op {
            _ if matches!(self.trips, Trips::Assumed { .. }) => return None,
            Op::Alloc(scalar) => (scalar, &stmt.args[..]),
            Op::Row(scalar) if !within.variance.is_uniform(stmt.args[1]) => (scalar, &stmt.args[2..]),
            _ => return None,
        };
        let [prohibitive, nothing] = [PROHIBITIVE, 0.0].map(|cost| self.builder().intern(cost));
        let mut bytes = self.builder().intern(f64::from(scalar.bytes()) * within.layout.block() as f64);
        for &extent in extents {
            let Some(extent) = self.estimate(extent, 0) else { return Some(prohibitive) };
            let extent = self.builder().convert(Scalar::F64, extent);
            bytes = self.builder().binary(BinaryOp::Mul, bytes, extent);
        }
        let fits = self.builder().compare_with(CompareOp::Le, bytes, MAX_TEMPORARY_BYTES);
        Some(self.builder().select(fits, nothing, prohibitive))
    }

    /// Lanes that part ways pay for both sides. A side that fails or falls back on the C library is taken to be rare.
    fn branch(&mut self, stmt: &'a Stmt, within: Option<&Candidate>) -> Value {
        let [then, otherwise] = [0, 1].map(|side| {
            let side = &stmt.blocks[side];
            let is_rare = side.always_fails(&self.rewriter.source.values)
                || side.stmts.iter().any(|inner| matches!(inner.op, Op::Foreign(_)));
            if is_rare { self.builder().intern(1.0) } else { self.block(side, within) }
        });
        let diverges = within.is_some_and(|within| within.variance.diverges(stmt));
        self.builder().binary(if diverges { BinaryOp::Add } else { BinaryOp::Greatest }, then, otherwise)
    }

    fn inner_loop(&mut self, stmt: &'a Stmt, within: Option<&Candidate>) -> Value {
        let plain = self.plain_loop(stmt, within);
        let own = stmt.blocks[0].params.first().and_then(|index| self.candidates.get(index));
        own.filter(|_| within.is_none()).map_or(plain, |candidate| {
            let vector = self.vector_loop(stmt, candidate);
            self.builder().binary(BinaryOp::Least, vector, plain)
        })
    }

    fn operation(&self, stmt: &Stmt, within: Option<&Candidate>) -> f64 {
        let values = &self.rewriter.source.values;
        let alone = match stmt.op {
            Op::Foreign(_) | Op::Call(_) | Op::CallC(_) => LIBM,
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) | Op::Unary(UnaryOp::Sqrt) => DIVISION,
            Op::Alloc(_) => return ALLOCATION,
            Op::Load(_) | Op::Store(_) => 1.0,
            _ if stmt.results.iter().any(|&result| values.scalar(result).is_float()) => 1.0,
            _ => INTEGER,
        };
        let Some(Candidate { variance, rows, layout, .. }) = within else { return alone };
        let (copies, lanes) = (layout.copies as f64, layout.block() as f64);
        let is_uniform = stmt.args.iter().all(|&arg| variance.is_uniform(arg) && !variance.is_private(arg));
        match stmt.op {
            _ if is_uniform => alone,
            Op::Load(_) | Op::Store(_) if let Some(role) = rows.role(stmt) => match role {
                Role::Sweeps => copies + lanes * TRANSPOSED,
                Role::Leads(_) => lanes * TILE,
                Role::Follows => 0.0,
            },
            Op::Load(_) | Op::Store(_) => match (variance.class(stmt.args[1]), variance.is_private(stmt.args[0])) {
                (Class::Uniform, _) | (Class::Linear(Some(1)), false) => copies,
                _ => lanes * if stmt.results.is_empty() { SCATTER } else { GATHER },
            },
            Op::Bound => 2.0 * copies,
            _ if is_lanewise(values, stmt) => lanes * (alone + LANEWISE),
            _ if stmt.results.iter().any(|&result| matches!(variance.class(result), Class::Linear(_))) => alone,
            _ => copies * alone.max(1.0),
        }
    }

    /// An `I32` estimate of the number of iterations.
    fn trips(&mut self, stmt: &Stmt) -> Value {
        let ends = matches!(stmt.op, Op::For(_))
            .then(|| Some([self.estimate(stmt.args[0], 0)?, self.estimate(stmt.args[1], 0)?]));
        match (ends.flatten(), self.trips) {
            (Some([first, last]), _) => {
                let span = self.builder().binary(BinaryOp::Sub, last, first);
                self.builder().binary_with(BinaryOp::Add, span, 1)
            }
            (None, Trips::Assumed { outer, .. }) if std::ptr::eq(stmt, self.each) => self.builder().intern(outer),
            (None, _) => self.unknown_trips(),
        }
    }

    fn unknown_trips(&mut self) -> Value {
        let trips = if let Trips::Assumed { inner, .. } = self.trips { inner } else { UNKNOWN_TRIPS };
        self.builder().intern(trips)
    }

    /// A typical value of an integer, in terms of what is known before the loop. An index is taken to be half way.
    fn estimate(&mut self, value: Value, depth: usize) -> Option<Value> {
        let is_known =
            matches!(self.trips, Trips::Actual) && self.definitions.is_outside(value, self.each.blocks[0].params[0]);
        if is_known || self.rewriter.source.values.constant(value).is_some() {
            return Some(self.rewriter.get(value));
        }
        if let Some(each) =
            self.open.iter().find(|each| matches!(each.op, Op::For(_)) && each.blocks[0].params[0] == value)
        {
            let last = self.estimate(each.args[1], depth + 1)?;
            return Some(self.builder().binary_with(BinaryOp::Shr, last, 1));
        }
        match self.definitions.operation(value).filter(|_| depth < 6)? {
            (&Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Min | BinaryOp::Max)), &[x, y]) => {
                let (x, y) = (self.estimate(x, depth + 1)?, self.estimate(y, depth + 1)?);
                Some(self.builder().binary(op, x, y))
            }
            _ => None,
        }
    }

    fn times(&mut self, count: Value, each: Value, overhead: f64) -> Value {
        let builder = self.builder();
        let (count, overhead) = (builder.convert(Scalar::F64, count), builder.intern(overhead));
        builder.emit(Op::MulAdd, &[count, each, overhead])
    }

    fn builder(&mut self) -> &mut Builder {
        &mut self.rewriter.builder
    }
}
