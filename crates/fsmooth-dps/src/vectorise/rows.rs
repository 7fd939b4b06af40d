//! Finds where each lane reads or writes along a row of its own. A gather for every column would be slow, so such
//! rows move a few columns at a time, as a *tile*, and are transposed in registers.
//!
//! ```text
//! neighbours: one tile                a sweep: tiles, into a buffer
//! x = p[3 * i]                        for j in 0 .. n - 1 {
//! y = p[3 * i + 1]                      s += p[n * i + j]
//! z = p[3 * i + 2]                    }
//! ```
//!
//! An access under a branch or after a check stays as it is, unless its neighbours are there too.

use fsmooth_ir::{BinaryOp, Block, Op, Scalar, Stmt, TILE_COLUMNS, Value, ValueTable};
use fsmooth_opt::analysis::Definitions;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::variance::{Class, Variance};

/// Arithmetic on an offset that is nested deeper than this is not followed.
const MAX_DEPTH: usize = 8;

/// The part that each such load or store has, by its address in the function.
#[derive(Default)]
pub struct Rows(FxHashMap<*const Stmt, Role>);

pub enum Role {
    /// It moves one column on in each iteration of the loop whose body holds it.
    Sweeps,
    /// The first load or the last store of a tile, where the whole tile moves.
    Leads(Tile),
    Follows,
}

pub struct Tile {
    /// The column of the statement that leads it.
    pub leader: usize,
    /// The values that are loaded or stored, with their columns in ascending order.
    pub members: Vec<(usize, Value)>,
}

impl Rows {
    pub fn new(values: &ValueTable, definitions: &Definitions, variance: &Variance, each: &Stmt) -> Rows {
        let mut search = Search { values, definitions, variance, rows: Rows::default() };
        each.walk(&mut |stmt| {
            if matches!(stmt.op, Op::For(_)) && !std::ptr::eq(stmt, each) && !variance.diverges(stmt) {
                search.sweeps(stmt);
            }
            stmt.blocks.iter().for_each(|block| search.tiles(block));
        });
        search.rows
    }

    pub fn role(&self, stmt: &Stmt) -> Option<&Role> {
        self.0.get(&std::ptr::from_ref(stmt))
    }
}

struct Search<'a> {
    values: &'a ValueTable,
    definitions: &'a Definitions<'a>,
    variance: &'a Variance,
    rows: Rows,
}

/// Accesses of one kind whose offsets differ by constants: each one's constant, and its position in the block.
type Neighbours = Vec<(i64, usize)>;

impl Search<'_> {
    /// Loads move to before the loop and stores to after it, so neither may pass what touches the same memory.
    fn sweeps(&mut self, each: &Stmt) {
        let (body, index) = (&each.blocks[0], each.blocks[0].params[0]);
        let is_independent = each.is_independent();
        let passes = |stmts: &[Stmt], obstacle: &dyn Fn(&Stmt) -> bool| {
            !stmts.iter().any(|stmt| stmt.any(&mut |inner| obstacle(inner)))
        };
        let sweeps = body.stmts.iter().enumerate().filter(|&(position, stmt)| {
            let (before, after) = (&body.stmts[..position], &body.stmts[position + 1..]);
            let is_unit = || {
                self.definitions.is_outside(stmt.args[0], index) && self.step(stmt.args[1], index, MAX_DEPTH) == Some(1)
            };
            self.is_scattered(stmt)
                && is_unit()
                && match stmt.op {
                    Op::Load(_) => {
                        passes(before, &|other| self.stops_loads(other))
                            && (is_independent || passes(after, &|other| self.is_shared_store(other)))
                    }
                    _ => {
                        passes(after, &|other| self.is_shared(other))
                            && (is_independent || passes(before, &|other| self.is_shared(other)))
                    }
                }
        });
        let found = sweeps.map(|(_, stmt)| (std::ptr::from_ref(stmt), Role::Sweeps)).collect_vec();
        self.rows.0.extend(found);
    }

    /// How much an offset grows from one iteration to the next.
    fn step(&self, offset: Value, index: Value, depth: usize) -> Option<i64> {
        if offset == index || self.definitions.is_outside(offset, index) {
            return Some((offset == index).into());
        }
        let step = |operand| self.step(operand, index, depth - 1);
        match self.definitions.operation(offset).filter(|_| depth > 0)? {
            (Op::Binary(BinaryOp::Add), &[x, y]) => Some(step(x)? + step(y)?),
            (Op::Binary(BinaryOp::Sub), &[x, y]) => Some(step(x)? - step(y)?),
            (Op::Convert(Scalar::I64), &[x]) if self.values.scalar(x) == Scalar::I32 => step(x),
            _ => None,
        }
    }

    fn tiles(&mut self, block: &Block) {
        let mut loads: FxHashMap<Vec<Value>, Neighbours> = FxHashMap::default();
        let (mut stored_row, mut stores) = (Vec::new(), Neighbours::new());
        for (position, stmt) in block.stmts.iter().enumerate() {
            let place = (self.is_scattered(stmt) && self.rows.role(stmt).is_none()).then(|| self.place(stmt));
            let is_store = matches!(stmt.op, Op::Store(_));
            if stmt.any(&mut |inner| self.stops_loads(inner)) {
                loads.drain().for_each(|(_, neighbours)| self.group(block, neighbours));
            }
            let continues_row = is_store && place.as_ref().is_some_and(|(row, _)| *row == stored_row);
            if !continues_row && stmt.any(&mut |inner| self.is_shared(inner)) {
                self.group(block, std::mem::take(&mut stores));
            }
            match place {
                Some((row, column)) if is_store => {
                    stored_row = row;
                    stores.push((column, position));
                }
                Some((row, column)) => loads.entry(row).or_default().push((column, position)),
                None => {}
            }
        }
        loads.into_values().chain([stores]).for_each(|neighbours| self.group(block, neighbours));
    }

    /// Cuts neighbours into tiles. Loads may skip or repeat a column, and stores may not.
    fn group(&mut self, block: &Block, mut neighbours: Neighbours) {
        neighbours.sort();
        let mut rest = &neighbours[..];
        while let [(first, position), ..] = *rest {
            let is_load = matches!(block.stmts[position].op, Op::Load(_));
            if !is_load && !neighbours.iter().map(|(column, _)| column).all_unique() {
                return;
            }
            let belongs = |&(count, &(column, _)): &(usize, &(i64, usize))| {
                let column = column.abs_diff(first);
                column < TILE_COLUMNS as u64 && (is_load || column == count as u64)
            };
            let own = rest.split_off(..rest.iter().enumerate().take_while(belongs).count()).unwrap_or_default();
            if own[own.len() - 1].0 == first {
                continue;
            }
            let members = own.iter().map(|&(column, position)| {
                let stmt = &block.stmts[position];
                self.rows.0.insert(stmt, Role::Follows);
                ((column - first) as usize, if is_load { stmt.results[0] } else { stmt.args[2] })
            });
            let members = members.collect();
            let by_position = own.iter().sorted_by_key(|&&(_, position)| position).collect_vec();
            let &(column, leader) = by_position[if is_load { 0 } else { own.len() - 1 }];
            self.rows.0.insert(&block.stmts[leader], Role::Leads(Tile { leader: (column - first) as usize, members }));
        }
    }

    /// An access's address as its base and the terms of its offset, and the constant that is added to those.
    fn place(&self, stmt: &Stmt) -> (Vec<Value>, i64) {
        let (mut terms, mut constant, mut pending) = (vec![stmt.args[0]], 0i64, vec![(stmt.args[1], MAX_DEPTH)]);
        while let Some((term, depth)) = pending.pop() {
            match (self.values.integer(term), self.definitions.operation(term)) {
                (Some(number), _) => constant = constant.wrapping_add(number),
                (_, Some((Op::Binary(BinaryOp::Add), &[x, y]))) if depth > 0 => {
                    pending.extend([(x, depth - 1), (y, depth - 1)])
                }
                _ => terms.push(term),
            }
        }
        terms.sort();
        (terms, constant)
    }

    /// Whether it would be a gather or a scatter, of elements that a tile can hold.
    fn is_scattered(&self, stmt: &Stmt) -> bool {
        matches!(stmt.op, Op::Load(access) | Op::Store(access) if access.scalar.bytes() >= 4)
            && self.is_shared(stmt)
            && !matches!(self.variance.class(stmt.args[1]), Class::Uniform | Class::Linear(Some(1)))
    }

    fn is_shared(&self, stmt: &Stmt) -> bool {
        matches!(stmt.op, Op::Load(_) | Op::Store(_) | Op::Row(_)) && !self.variance.is_private(stmt.args[0])
    }

    fn is_shared_store(&self, stmt: &Stmt) -> bool {
        matches!(stmt.op, Op::Store(_)) && self.is_shared(stmt)
    }

    /// A later load may rely on a check to keep it in bounds.
    fn stops_loads(&self, stmt: &Stmt) -> bool {
        matches!(stmt.op, Op::Bound | Op::Check(_)) || self.is_shared_store(stmt)
    }
}
