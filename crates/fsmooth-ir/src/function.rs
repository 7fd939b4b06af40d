//! Functions, blocks, statements and values.

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Constant, CpuLevel, Gather, Kind, Op, Order, Origin, Scalar, Type};

/// A parameter, a statement's result, or a constant. Constants are in scope everywhere.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

impl Value {
    /// Never a value of any function.
    pub const RESERVED: Value = Value(u32::MAX);
}

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub origin: Origin,
    pub values: ValueTable,
    /// Among its parameters and yields alike, each array directly follows its extents.
    pub body: Block,
    pub inlining: Inlining,
    /// The positions of the array parameters that the caller gives up, so that they may be updated in place.
    pub owned: Vec<usize>,
    pub linkage: Linkage,
    /// At the machine stage, the instructions that it may use.
    pub level: CpuLevel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Allowed,
    Never,
}

/// How a function is called at the machine stage, where its first result is always a status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    /// In any way that the code generator likes.
    #[default]
    Local,
    /// A local loop nest for the wide selector: a C function of a few addresses, with only a status for a result.
    /// It holds no [`Op::Call`].
    Nest,
    /// A C function with a global symbol, and only a status for a result.
    Exported,
}

impl Function {
    pub fn param_kinds(&self) -> Vec<Kind> {
        self.values.without_extents(&self.body.params).iter().map(|&value| self.values.ty(value).kind()).collect()
    }

    pub fn result_kinds(&self) -> Vec<Kind> {
        self.values.without_extents(&self.body.yields).iter().map(|&value| self.values.ty(value).kind()).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Values,
    pub stmts: Vec<Stmt>,
    pub yields: Values,
}

impl Block {
    /// Visits every statement at any depth, each before those that it holds.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        for stmt in &self.stmts {
            stmt.walk(visit);
        }
    }

    /// Visits every statement at any depth, each after those that it holds.
    pub fn walk_up<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        for stmt in &self.stmts {
            stmt.blocks.iter().for_each(|block| block.walk_up(visit));
            visit(stmt);
        }
    }

    /// As [`walk_up`](Self::walk_up), to change them.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Stmt)) {
        for stmt in &mut self.stmts {
            stmt.blocks.iter_mut().for_each(|block| block.walk_mut(visit));
            visit(stmt);
        }
    }

    /// Whether a statement at any depth passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Stmt) -> bool) -> bool {
        self.stmts.iter().any(|stmt| stmt.any(test))
    }

    /// The number of statements at any depth.
    pub fn size(&self) -> usize {
        self.stmts.iter().map(Stmt::size).sum()
    }
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub results: Values,
    pub op: Op,
    pub args: Values,
    pub blocks: Vec<Block>,
    pub origin: Origin,
}

impl Stmt {
    /// A statement with no blocks and one result.
    pub fn simple(result: Value, op: Op, args: &[Value], origin: Origin) -> Stmt {
        Stmt { results: Values::from_elem(result, 1), op, args: args.into(), blocks: Vec::new(), origin }
    }

    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        visit(self);
        self.blocks.iter().for_each(|block| block.walk(visit));
    }

    pub fn any(&self, test: &mut impl FnMut(&Stmt) -> bool) -> bool {
        test(self) || self.blocks.iter().any(|block| block.any(test))
    }

    pub fn size(&self) -> usize {
        1 + self.blocks.iter().map(Block::size).sum::<usize>()
    }

    /// Visits the values that it reads at any depth, some more than once, with the extents of those that it defines.
    pub fn uses(&self, values: &ValueTable, visit: &mut impl FnMut(Value)) {
        self.walk(&mut |stmt| {
            stmt.args.iter().chain(stmt.blocks.iter().flat_map(|block| &block.yields)).for_each(|&used| visit(used));
            stmt.defines().flat_map(|defined| values.shape(defined)).for_each(|&extent| visit(extent));
        });
    }

    pub fn uses_any(&self, values: &ValueTable, test: impl Fn(Value) -> bool) -> bool {
        let mut found = false;
        self.uses(values, &mut |value| found = found || test(value));
        found
    }

    /// Its results and the parameters of its blocks.
    pub fn defines(&self) -> impl Iterator<Item = Value> + '_ {
        self.results.iter().chain(self.blocks.iter().flat_map(|block| &block.params)).copied()
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.op, Op::For(_) | Op::While)
    }

    /// Removes results of a branch or a loop, along with their yields, state and gathers.
    pub fn retain_results(&mut self, keep: impl Fn(Value) -> bool) {
        let kept: SmallVec<[bool; 16]> = self.results.iter().map(|&result| keep(result)).collect();
        if !kept.contains(&false) {
            return;
        }
        let (state_size, range_size) = (self.inits().len(), self.args.len() - self.inits().len());
        let filter = |list: &mut Values, skipped: usize, slots: &[bool]| {
            let mut flags = std::iter::repeat_n(&true, skipped).chain(slots);
            list.retain(|_| *flags.next().unwrap_or(&true));
        };
        filter(&mut self.results, 0, &kept);
        filter(&mut self.args, range_size, &kept[..state_size]);
        for block in &mut self.blocks {
            filter(&mut block.yields, 0, &kept);
            let index_size = block.params.len() - state_size;
            filter(&mut block.params, index_size, &kept[..state_size]);
        }
        if let Op::For(each) = &mut self.op {
            let mut flags = kept[state_size..].iter();
            each.gathers.retain(|_| flags.next() == Some(&true));
        }
    }

    /// Whether its one result shares the memory of its first argument.
    pub fn is_view(&self, values: &ValueTable) -> bool {
        matches!(self.op, Op::Index | Op::Slice | Op::Reshape) && values.is_array(self.results[0])
    }

    /// Whether it is a `For` that makes arrays and has no state.
    pub fn is_build(&self) -> bool {
        self.inits().is_empty() && self.gathers().any(|(gather, ..)| gather == Gather::Stack)
    }

    pub fn has_call(&self) -> bool {
        self.any(&mut |inner| matches!(inner.op, Op::Call(_)))
    }

    /// The order of a `For`.
    pub fn order(&self) -> Option<Order> {
        if let Op::For(each) = &self.op { Some(each.order) } else { None }
    }

    /// Whether it is a `For` whose iterations may run side by side.
    pub fn is_independent(&self) -> bool {
        self.order().is_some_and(Order::is_independent)
    }

    /// A loop's initial state, which lines up with its first results and yields.
    pub fn inits(&self) -> &[Value] {
        match self.op {
            Op::For(_) => &self.args[2..],
            Op::While => &self.args,
            _ => &[],
        }
    }

    /// The parameters that hold a loop's state.
    pub fn state(&self) -> &[Value] {
        match self.op {
            Op::For(_) => &self.blocks[0].params[1..],
            Op::While => &self.blocks[0].params,
            _ => &[],
        }
    }

    /// Each gather of a `For`, with the value yielded to it and its result.
    pub fn gathers(&self) -> impl Iterator<Item = (Gather, Value, Value)> + '_ {
        let gathers = if let Op::For(each) = &self.op { &each.gathers[..] } else { &[] };
        let start = self.inits().len();
        (start..).zip(gathers).map(|(slot, &gather)| (gather, self.blocks[0].yields[slot], self.results[slot]))
    }
}

/// The types of a function's values, and which of them are constants.
#[derive(Clone, Debug, Default)]
pub struct ValueTable {
    entries: PrimaryMap<Value, (Type, Option<Constant>)>,
    constants: FxHashMap<Constant, Value>,
    names: FxHashMap<Value, Arc<str>>,
    extents: FxHashSet<Value>,
}

impl ValueTable {
    pub fn fresh(&mut self, ty: impl Into<Type>) -> Value {
        self.entries.push((ty.into(), None))
    }

    pub fn intern(&mut self, constant: impl Into<Constant>) -> Value {
        let constant = constant.into();
        *self.constants.entry(constant).or_insert_with(|| self.entries.push((constant.scalar().into(), Some(constant))))
    }

    pub fn ty(&self, value: Value) -> &Type {
        &self.entries[value].0
    }

    pub fn scalar(&self, value: Value) -> Scalar {
        self.ty(value).scalar()
    }

    pub fn shape(&self, value: Value) -> &[Value] {
        self.ty(value).shape()
    }

    pub fn is_array(&self, value: Value) -> bool {
        self.ty(value).is_array()
    }

    pub fn constant(&self, value: Value) -> Option<Constant> {
        self.entries[value].1
    }

    /// The value of a constant integer or truth value, if it fits.
    pub fn integer(&self, value: Value) -> Option<i64> {
        self.constant(value).filter(|constant| !constant.scalar().is_float())?.to_integer().try_into().ok()
    }

    /// The number of elements, if every extent is constant.
    pub fn element_count(&self, shape: &[Value]) -> Option<i64> {
        shape.iter().try_fold(1i64, |count, &extent| count.checked_mul(self.integer(extent)?))
    }

    /// Whether the value is known to be an extent, and so not negative, wherever it is in scope.
    pub fn is_extent(&self, value: Value) -> bool {
        self.extents.contains(&value)
    }

    /// It stays known after the array has become an address.
    pub fn mark_extent(&mut self, value: Value) {
        self.extents.insert(value);
    }

    /// Marks the extents that are defined along with their arrays, as parameters or results.
    pub fn mark_extents_among(&mut self, defined: &[Value]) {
        let extents = defined.iter().flat_map(|&value| self.entries[value].0.shape());
        self.extents.extend(extents.filter(|extent| defined.contains(extent)));
    }

    /// A name to print the value by.
    pub fn name(&self, value: Value) -> Option<&Arc<str>> {
        self.names.get(&value)
    }

    pub fn set_name(&mut self, value: Value, name: impl Into<Arc<str>>) {
        self.names.insert(value, name.into());
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        self.entries.keys()
    }

    /// The values as a call passes them: each array after its extents.
    pub fn with_extents(&self, values: &[Value]) -> Values {
        values.iter().flat_map(|&value| self.shape(value).iter().copied().chain([value])).collect()
    }

    /// The reverse of [`with_extents`](Self::with_extents).
    pub fn without_extents(&self, values: &[Value]) -> Values {
        let mut kept = Values::new();
        for &value in values {
            kept.truncate(kept.len() - self.shape(value).len());
            kept.push(value);
        }
        kept
    }
}
