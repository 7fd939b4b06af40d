//! Builds a function a statement at a time, folding constants and reusing common subexpressions.

mod algebra;
mod control;
mod ops;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

pub use control::{Carried, Gathered, LoopResults, OpenLoop};

use crate::{Block, Constant, Effect, Function, Kind, Op, Origin, Scalar, Stmt, Type, Value, ValueTable, Values};

/// Dereferences to the [`ValueTable`] of the function being built.
pub struct Builder {
    values: ValueTable,
    /// Given to the statements emitted from now on.
    pub origin: Origin,
    params: Values,
    /// The function's body, then each block that is open inside it.
    open: Vec<OpenBlock>,
    /// How many blocks were open where each value was defined.
    depths: SecondaryMap<Value, usize>,
    definitions: SecondaryMap<Value, Option<Definition>>,
    available: FxHashMap<Definition, Option<Value>>,
    simplifies: bool,
}

/// An operation that has no blocks, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub op: Op,
    pub args: Values,
}

#[derive(Default)]
struct OpenBlock {
    /// Whether pure arithmetic on outer values is emitted outside it.
    sheds_arithmetic: bool,
    stmts: Vec<Stmt>,
    made_available: Vec<Definition>,
}

impl Builder {
    /// A builder that applies no algebra, so that its output can serve as the reference for the optimiser.
    pub fn literal(origin: Origin) -> Builder {
        Builder {
            values: ValueTable::default(),
            origin,
            params: Values::new(),
            open: vec![OpenBlock::default()],
            depths: SecondaryMap::new(),
            definitions: SecondaryMap::new(),
            available: FxHashMap::default(),
            simplifies: false,
        }
    }

    /// A builder that also applies algebraic identities, and emits pure arithmetic outside the loops it does not vary in.
    pub fn simplifying(origin: Origin) -> Builder {
        Builder { simplifies: true, ..Builder::literal(origin) }
    }

    /// Adds a parameter to the function, after one for each of its extents. It may be called at any time.
    pub fn param(&mut self, kind: impl Into<Kind>) -> Value {
        let value = self.fresh_with_extents(kind.into(), 1);
        self.params.extend(self.values.with_extents(&[value]));
        value
    }

    /// Adds a parameter of exactly this type to the function.
    pub fn raw_param(&mut self, ty: Type) -> Value {
        let value = self.fresh_at(ty, 1);
        self.params.push(value);
        value
    }

    /// The function's parameters so far, extents included.
    pub fn params(&self) -> &[Value] {
        &self.params
    }

    /// Ends the function, which returns each array after its extents.
    pub fn finish(self, name: impl Into<String>, results: &[Value]) -> Function {
        let yields = self.values.with_extents(results);
        let mut function = Function { name: name.into(), origin: self.origin, ..Function::default() };
        self.finish_into(&mut function, yields);
        function
    }

    /// Makes what was built the body of an existing function, with exactly these yields.
    pub fn finish_into(mut self, function: &mut Function, yields: Values) {
        function.body = Block { params: std::mem::take(&mut self.params), ..self.close(&yields) };
        function.values = self.values;
    }

    /// Starts a nested block. Statements go into it until it is closed.
    pub fn open(&mut self) {
        self.open.push(OpenBlock::default());
    }

    /// As [`open`](Self::open), but a simplifying builder treats the block as a loop's body: it emits pure arithmetic
    /// on outer values outside.
    pub fn open_shedding(&mut self) {
        self.open.push(OpenBlock { sheds_arithmetic: true, ..OpenBlock::default() });
    }

    /// Continues a block that was closed at this depth, and gives its yields.
    pub fn reopen(&mut self, block: Block) -> Values {
        self.open.push(OpenBlock { stmts: block.stmts, ..OpenBlock::default() });
        block.yields
    }

    /// Ends the innermost block. Its yields may still be changed, to any values in scope at its end.
    pub fn close(&mut self, yields: &[Value]) -> Block {
        let block = self.open.pop().expect("a block is open");
        for definition in &block.made_available {
            self.available.remove(definition);
        }
        Block { params: Values::new(), stmts: block.stmts, yields: yields.into() }
    }

    /// The number of open blocks, the function's body included.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The [`depth`](Self::depth) of the body of the innermost open loop, or 0.
    pub fn loop_depth(&self) -> usize {
        self.open.iter().rposition(|block| block.sheds_arithmetic).map_or(0, |position| position + 1)
    }

    /// The [`depth`](Self::depth) of the block that defines the value; 0 for a constant.
    pub fn depth_of(&self, value: Value) -> usize {
        self.depths[value]
    }

    /// Of a value from a block that was just closed: whether it was defined outside that block.
    pub fn is_outer(&self, value: Value) -> bool {
        self.depths[value] <= self.depth()
    }

    /// The operation that gave the value, if it has no blocks and no other result.
    pub fn definition(&self, value: Value) -> Option<(&Op, &[Value])> {
        self.definitions[value].as_ref().map(|definition| (&definition.op, &definition.args[..]))
    }

    /// Emits an operation that has no blocks and whose one result has a type that follows from its arguments.
    pub fn emit(&mut self, op: Op, args: &[Value]) -> Value {
        let ty = op.result_type(&self.values, args).expect("the arguments determine the type");
        self.emit_typed(op, args, ty)
    }

    /// Emits an operation that has no blocks and one result.
    pub fn emit_typed(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        if let Some(value) = self.fold(&op, args) {
            return value;
        }
        let definition = Definition { op, args: args.into() };
        if let Some(&Some(value)) = self.available.get(&definition)
            && *self.values.ty(value) == ty
        {
            return value;
        }
        let depth = self.home(&definition);
        let value = self.fresh_at(ty, depth);
        self.definitions[value] = Some(definition.clone());
        self.append(depth, definition, Some(value));
        value
    }

    /// Emits an operation that has no blocks and no result.
    pub fn perform(&mut self, op: Op, args: &[Value]) {
        let passes = matches!(op, Op::Check(_)) && self.values.integer(args[0]) == Some(1);
        let definition = Definition { op, args: args.into() };
        if !passes && !self.available.contains_key(&definition) {
            self.append(self.depth(), definition, None);
        }
    }

    /// Emits any statement as it is, with new results of the given types.
    pub fn emit_many(&mut self, op: Op, args: &[Value], types: impl IntoIterator<Item = Type>) -> Values {
        let results: Values = types.into_iter().map(|ty| self.fresh(ty)).collect();
        self.push(op, args.into(), Vec::new(), results.clone());
        results
    }

    /// Emits any statement as it is. Its results come from [`fresh`](Self::fresh).
    pub fn push(&mut self, op: Op, args: Values, blocks: Vec<Block>, results: Values) {
        let stmt = Stmt { results, op, args, blocks, origin: self.origin };
        self.innermost().stmts.push(stmt);
    }

    /// A value for the innermost open block to define.
    pub fn fresh(&mut self, ty: impl Into<Type>) -> Value {
        self.fresh_at(ty.into(), self.depth())
    }

    fn fresh_at(&mut self, ty: Type, depth: usize) -> Value {
        let value = self.values.fresh(ty);
        self.depths[value] = depth;
        value
    }

    fn fresh_with_extents(&mut self, kind: Kind, depth: usize) -> Value {
        let shape: Values = (0..kind.rank).map(|_| self.fresh_at(Scalar::I32.into(), depth)).collect();
        self.fresh_at(Type::shaped(kind.scalar, &shape), depth)
    }

    fn fold(&mut self, op: &Op, args: &[Value]) -> Option<Value> {
        let constants: Option<smallvec::SmallVec<[Constant; 4]>> =
            args.iter().map(|&arg| self.values.constant(arg)).collect();
        if let Some(constant) = constants.and_then(|constants| Constant::evaluate(op, &constants)) {
            return Some(self.values.intern(constant));
        }
        if self.simplifies { self.simplify(op, args) } else { None }
    }

    /// The depth at which to emit an operation: just outside the outermost loop that it may leave, if there is one.
    fn home(&self, Definition { op, args }: &Definition) -> usize {
        let is_cheap = !matches!(op, Op::Foreign(_));
        if !(self.simplifies && is_cheap && Effect::of_op(&self.values, op, args) == Effect::Pure) {
            return self.depth();
        }
        let deepest = args.iter().map(|&arg| self.depths[arg]).fold(1, usize::max);
        (deepest..self.depth()).find(|&depth| self.open[depth].sheds_arithmetic).unwrap_or(self.depth())
    }

    fn append(&mut self, depth: usize, definition: Definition, result: Option<Value>) {
        let effect = Effect::of_op(&self.values, &definition.op, &definition.args);
        // Two arrays that are made alike stay two, since either may be updated in place.
        let makes_array = matches!(definition.op, Op::Literal | Op::Blank | Op::Slice | Op::Update | Op::Copy);
        // A failure that is certain marks its block, so every block keeps its own.
        let is_certain = matches!(definition.op, Op::Check(_)) && self.values.constant(definition.args[0]).is_some();
        if !makes_array && !is_certain && !matches!(effect, Effect::Reads | Effect::Writes) {
            self.available.insert(definition.clone(), result);
            self.open[depth - 1].made_available.push(definition.clone());
        }
        let (Definition { op, args }, results) = (definition, result.into_iter().collect());
        self.open[depth - 1].stmts.push(Stmt { results, op, args, blocks: Vec::new(), origin: self.origin });
    }

    fn innermost(&mut self) -> &mut OpenBlock {
        self.open.last_mut().expect("a block is open")
    }
}

impl std::ops::Deref for Builder {
    type Target = ValueTable;

    fn deref(&self) -> &ValueTable {
        &self.values
    }
}

impl std::ops::DerefMut for Builder {
    fn deref_mut(&mut self) -> &mut ValueTable {
        &mut self.values
    }
}
