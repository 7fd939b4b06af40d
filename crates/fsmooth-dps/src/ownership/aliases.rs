//! Which arrays may share memory.
//!
//! Each array has a set of *roots*, and two arrays can overlap only if they have one in common. A root is a value that
//! stands for memory, or a view, which marks everything that is derived from it.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{Block, FuncId, Function, Op, Program, Stmt, Value, ValueTable};
use rustc_hash::FxHashSet;

pub type Roots = BTreeSet<Value>;

/// The root of any read-only data that a call returns.
const CALLEES_CONSTANTS: Value = Value::RESERVED;

/// What an update's result is taken to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Updates {
    /// A new array. That is how it looks to whoever makes sure that the old one is never seen again.
    Renew,
    /// The memory that was written.
    InPlace,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Mark,
    /// Memory that this function obtains.
    Fresh,
    /// Read-only data.
    Constant,
    /// The function's parameter at this position.
    Param(usize),
    /// Whatever a loop's parameter holds, as seen from inside the loop.
    State,
}

/// Where one result of a function may lie.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct ResultSummary {
    pub params: BTreeSet<usize>,
    pub may_be_fresh: bool,
    may_be_constant: bool,
    /// The earlier results that it may overlap.
    overlaps: BTreeSet<usize>,
}

/// The aliases in every function of a program.
pub struct ProgramAliases {
    pub functions: SecondaryMap<FuncId, Aliases>,
    pub summaries: SecondaryMap<FuncId, Vec<ResultSummary>>,
}

impl ProgramAliases {
    pub fn new(program: &Program, updates: Updates) -> ProgramAliases {
        let mut all = ProgramAliases { functions: SecondaryMap::new(), summaries: SecondaryMap::new() };
        for group in program.recursion_groups() {
            // Recursive functions start from results that alias nothing, and grow until they settle.
            while group.iter().filter(|&&member| all.refresh(program, member, updates)).count() > 0
                && program.is_recursive(&group)
            {}
        }
        all
    }

    /// Analyses one function, and says whether its summary changed.
    pub fn refresh(&mut self, program: &Program, id: FuncId, updates: Updates) -> bool {
        let function = &program.functions[id];
        let mut walk = Walk {
            program,
            summaries: &self.summaries,
            values: &function.values,
            updates,
            found: Aliases::default(),
            position: 0,
        };
        for (position, &param) in function.body.params.iter().enumerate() {
            walk.define(param, Role::Param(position));
        }
        walk.block(&function.body);
        let summary = walk.found.summarise(function);
        self.functions[id] = walk.found;
        std::mem::replace(&mut self.summaries[id], summary.clone()) != summary
    }
}

#[derive(Clone, Default)]
pub struct Aliases {
    roots: SecondaryMap<Value, Roots>,
    roles: SecondaryMap<Value, Role>,
    /// The number of the statement that defines each root, in order, with a loop before its body.
    positions: SecondaryMap<Value, usize>,
    /// The roots of whatever is updated in place.
    consumed: FxHashSet<Value>,
    /// An earlier array that is the very same memory.
    same_as: SecondaryMap<Value, Option<Value>>,
}

impl Aliases {
    pub fn roots(&self, array: Value) -> &Roots {
        &self.roots[array]
    }

    pub fn role(&self, root: Value) -> Role {
        if root == CALLEES_CONSTANTS { Role::Constant } else { self.roles[root] }
    }

    pub fn may_overlap(&self, x: Value, y: Value) -> bool {
        !self.roots[x].is_disjoint(&self.roots[y])
    }

    /// Whether a loop updates this piece of its state in place, now or after it has moved to another piece.
    pub fn is_consumed(&self, param: Value) -> bool {
        self.consumed.contains(&param)
    }

    /// Whether a piece of loop state stays in the memory where it began.
    pub fn is_stationary(&self, param: Value) -> bool {
        self.same_as[param].is_some()
    }

    /// The earliest array that is the very same memory.
    pub fn original(&self, array: Value) -> Value {
        self.same_as[array].map_or(array, |earlier| self.original(earlier))
    }

    /// Whether a root of something inside a loop is memory that the loop, which has this parameter, obtains.
    pub fn is_made_within(&self, root: Value, param: Value) -> bool {
        self.roles[root] == Role::Fresh && self.positions[root] > self.positions[param]
    }

    fn summarise(&self, function: &Function) -> Vec<ResultSummary> {
        let yields = &function.body.yields;
        let summarise = |(slot, &result): (usize, &Value)| {
            let overlaps = (0..slot).filter(|&earlier| self.may_overlap(yields[earlier], result)).collect();
            let mut summary = ResultSummary { overlaps, ..ResultSummary::default() };
            for &root in &self.roots[result] {
                match self.role(root) {
                    Role::Fresh => summary.may_be_fresh = true,
                    Role::Constant => summary.may_be_constant = true,
                    Role::Param(position) => drop(summary.params.insert(position)),
                    Role::Mark | Role::State => {}
                }
            }
            summary
        };
        yields.iter().enumerate().map(summarise).collect()
    }
}

struct Walk<'a> {
    program: &'a Program,
    summaries: &'a SecondaryMap<FuncId, Vec<ResultSummary>>,
    values: &'a ValueTable,
    updates: Updates,
    found: Aliases,
    position: usize,
}

impl Walk<'_> {
    fn block(&mut self, block: &Block) {
        for stmt in &block.stmts {
            self.position += 1;
            match stmt.op {
                Op::If => self.branch(stmt),
                Op::For(_) | Op::While => self.repeat(stmt),
                Op::Call(callee) => self.call(stmt, callee),
                _ => stmt
                    .results
                    .iter()
                    .filter(|&&result| self.values.is_array(result))
                    .for_each(|&result| self.operation(stmt, result)),
            }
        }
    }

    fn operation(&mut self, stmt: &Stmt, result: Value) {
        let is_constant = |&arg: &Value| self.values.constant(arg).is_some() || self.is_constant_literal(arg);
        match stmt.op {
            Op::Absent => {}
            Op::Literal if stmt.args.iter().all(is_constant) && is_regular(self.values, stmt) => {
                self.define(result, Role::Constant)
            }
            Op::Index | Op::Slice => {
                self.define(result, Role::Mark);
                self.inherit(result, stmt.args[0]);
            }
            Op::Update if self.updates == Updates::Renew => {
                self.consume(stmt.args[0]);
                self.define(result, Role::Fresh);
                self.found.same_as[result] = Some(stmt.args[0]);
            }
            Op::Update | Op::Reshape => {
                self.inherit(result, stmt.args[0]);
                self.found.same_as[result] = Some(stmt.args[0]);
            }
            _ => self.define(result, Role::Fresh),
        }
    }

    fn is_constant_literal(&self, array: Value) -> bool {
        self.found.roles[array] == Role::Constant
    }

    fn branch(&mut self, stmt: &Stmt) {
        stmt.blocks.iter().for_each(|side| self.block(side));
        for (slot, &result) in stmt.results.iter().enumerate().filter(|(_, result)| self.values.is_array(**result)) {
            let [x, y] = [0, 1].map(|side| stmt.blocks[side].yields[slot]);
            self.found.same_as[result] = Some(self.found.original(x)).filter(|&x| x == self.found.original(y));
            if let Some(untouched) = self.untouched_side(stmt, slot) {
                self.inherit(result, untouched);
            } else {
                self.define(result, Role::Mark);
                self.inherit(result, x);
                self.inherit(result, y);
            }
        }
    }

    /// The outer array that one side yields, if the other side only updates it. Its roots then say all there is to say,
    /// which keeps them from growing along a chain of conditional writes.
    fn untouched_side(&self, stmt: &Stmt, slot: usize) -> Option<Value> {
        self.found.same_as[stmt.results[slot]]?;
        let is_inner = |side: &Block| side.stmts.iter().any(|inner| inner.results.contains(&side.yields[slot]));
        let outer = stmt.blocks.iter().position(|side| !is_inner(side))?;
        let yields = &stmt.blocks[1 - outer].yields;
        let is_alone =
            (0..yields.len()).all(|other| other == slot || !self.found.may_overlap(yields[other], yields[slot]));
        (is_alone && is_inner(&stmt.blocks[1 - outer])).then(|| stmt.blocks[outer].yields[slot])
    }

    fn repeat(&mut self, stmt: &Stmt) {
        let (state, nexts) = (stmt.state(), &stmt.blocks[0].yields);
        stmt.blocks[0].params.iter().for_each(|&param| self.define(param, Role::State));
        self.block(&stmt.blocks[0]);
        let mut pending: Vec<_> = (0..state.len()).filter(|&slot| self.values.is_array(state[slot])).collect();
        while let Some(at) = pending.iter().position(|&slot| self.found.is_consumed(state[slot])) {
            let slot = pending.swap_remove(at);
            self.consume(nexts[slot]);
            self.consume(stmt.inits()[slot]);
            self.define(stmt.results[slot], Role::Fresh);
        }
        for &slot in &pending {
            self.found.roots[stmt.results[slot]] = self.reachable(stmt, slot);
        }
        let stays =
            |slot: &usize| self.values.is_array(state[*slot]) && self.found.original(nexts[*slot]) == state[*slot];
        for slot in (0..state.len()).filter(stays).collect::<Vec<_>>() {
            self.found.same_as[state[slot]] = Some(stmt.inits()[slot]);
            self.found.same_as[stmt.results[slot]] = Some(stmt.inits()[slot]);
        }
        stmt.results[state.len()..].iter().for_each(|&gathered| self.define(gathered, Role::Fresh));
    }

    /// The roots of all that a piece of state may ever hold.
    fn reachable(&self, stmt: &Stmt, slot: usize) -> Roots {
        let (mut roots, mut slots, mut visited) = (Roots::new(), vec![slot], 0);
        while let Some(&slot) = slots.get(visited) {
            visited += 1;
            for &root in self.found.roots[stmt.inits()[slot]].union(&self.found.roots[stmt.blocks[0].yields[slot]]) {
                match stmt.state().iter().position(|&param| param == root) {
                    Some(other) => slots.extend((!slots.contains(&other)).then_some(other)),
                    None => drop(roots.insert(root)),
                }
            }
        }
        roots
    }

    fn call(&mut self, stmt: &Stmt, callee: FuncId) {
        let given_up = if self.updates == Updates::Renew { &self.program.functions[callee].owned[..] } else { &[] };
        given_up.iter().for_each(|&position| self.consume(stmt.args[position]));
        for (&result, summary) in stmt.results.iter().zip(&self.summaries[callee]) {
            let is_fresh = summary.may_be_fresh || summary.params.iter().any(|position| given_up.contains(position));
            self.define(result, if is_fresh { Role::Fresh } else { Role::Mark });
            if summary.may_be_constant {
                self.found.roots[result].insert(CALLEES_CONSTANTS);
            }
            let borrowed = summary
                .params
                .iter()
                .filter(|position| !given_up.contains(position))
                .map(|&position| stmt.args[position]);
            borrowed
                .chain(summary.overlaps.iter().map(|&earlier| stmt.results[earlier]))
                .for_each(|other| self.inherit(result, other));
        }
    }

    /// Makes a value its own root, if it is an array.
    fn define(&mut self, value: Value, role: Role) {
        self.found.positions[value] = self.position;
        if self.values.is_array(value) {
            self.found.roles[value] = role;
            self.found.roots[value].insert(value);
        }
    }

    fn inherit(&mut self, array: Value, from: Value) {
        let roots = self.found.roots[from].clone();
        self.found.roots[array].extend(roots);
    }

    fn consume(&mut self, array: Value) {
        self.found.consumed.extend(&self.found.roots[array]);
    }
}

fn is_regular(values: &ValueTable, literal: &Stmt) -> bool {
    literal.args.iter().all(|&row| values.shape(row) == values.shape(literal.args[0]))
}
