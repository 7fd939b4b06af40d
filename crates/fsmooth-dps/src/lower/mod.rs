//! Derives `f_dps` from `f`: arrays become addresses, and each is built where it is wanted.
//!
//! ```text
//! before                                     after
//! fn twice(n, xs: f64[n]) {                  fn twice_dps(m, out, n, xs) {
//!   return build n (i -> 2.0 * xs[i])          check m == n
//! }                                            for i in 0 .. n - 1 { out[i] <- 2.0 * xs[i] }
//!                                            }
//! ```
//!
//! A block is given a [`Destination`] for some of its yields, and hands it back to the statement that makes that array.
//! Any other array is a temporary: on the stack if it is certain to be small, and otherwise in the region, which
//! each function and each iteration of a loop releases.

mod independence;
mod lifetimes;
mod literals;
mod loops;
mod memory;
mod reuse;
mod slide;

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{
    BinaryOp, Block, Builder, Effects, Foreign, FuncId, Function, Op, Program, Scalar, Stmt, Value, Values,
};
use fsmooth_opt::analysis::{Definitions, Facts};
use fsmooth_opt::{Rewrite, Rewriter};
use rustc_hash::{FxHashMap, FxHashSet};

use self::memory::{Array, Destination, Provider, View};
use crate::ownership::{Aliases, ProgramAliases, Role};
use crate::sizes::Conventions;

/// What lowering needs to know of the whole program.
pub struct Surroundings<'a> {
    pub program: &'a Program,
    pub effects: Effects,
    pub aliases: ProgramAliases,
    pub conventions: Conventions,
    /// The number that each function will have once it is lowered.
    pub lowered: SecondaryMap<FuncId, FuncId>,
}

/// Lowers a function so that the results at these positions go to destinations.
///
/// Each destination is its extents and an address, before the other parameters. The results that remain are the
/// scalars, and the extents and address of each other array.
pub fn lower(surroundings: &Surroundings, id: FuncId, destinations: &[usize]) -> Function {
    let function = &surroundings.program.functions[id];
    let definitions = Definitions::new(function);
    let mut lowering = Lowering {
        rewriter: Rewriter::without_params(function, Builder::simplifying(function.origin)),
        surroundings,
        aliases: &surroundings.aliases.functions[id],
        stored_literals: literals::stored(function),
        reread_rows: reuse::reread_rows(function, &definitions, &surroundings.aliases.functions[id]),
        definitions,
        views: SecondaryMap::new(),
        destinations: FxHashMap::default(),
        escaping: FxHashSet::default(),
        facts: Facts::default(),
        frame_bytes: 0,
        allocations: 0,
        parallel_depth: 0,
    };
    let yields = lowering.function(function, destinations);
    let mut lowered = lowering.rewriter.finish(yields);
    lowered.owned.clear();
    if !destinations.is_empty() || surroundings.conventions[id].size.is_some() {
        lowered.name += "_dps";
    }
    lowered
}

struct Lowering<'f> {
    /// Renames scalars. Arrays are in `views`.
    rewriter: Rewriter<'f>,
    surroundings: &'f Surroundings<'f>,
    aliases: &'f Aliases,
    definitions: Definitions<'f>,
    stored_literals: FxHashSet<Value>,
    reread_rows: FxHashSet<Value>,
    views: SecondaryMap<Value, View>,
    destinations: FxHashMap<Value, Destination>,
    /// The roots of arrays that outlive the iteration or call that makes them, and so cannot be on the stack.
    escaping: FxHashSet<Value>,
    facts: Facts,
    frame_bytes: u32,
    /// How often the region has been drawn on and not yet released.
    allocations: usize,
    /// The number of enclosing loops that may be vectorised.
    parallel_depth: usize,
}

impl<'f> Rewrite<'f> for Lowering<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        match stmt.op {
            Op::If => self.branch(stmt),
            Op::For(_) | Op::While => self.repeat(stmt),
            Op::Call(callee) => self.call(stmt, callee),
            Op::Foreign(function @ (Foreign::WriteBytes | Foreign::ParseFloat)) => self.pass_bytes(stmt, function),
            Op::Index if !self.is_array(stmt.results[0]) => {
                let View { base, offset } = self.part(stmt.args[0], &stmt.args[1..]);
                let scalar = self.rewriter.source.values.scalar(stmt.results[0]);
                let element = self.builder().load(scalar, base, offset);
                self.rewriter.bind(stmt.results[0], element);
            }
            _ if stmt.results.first().is_some_and(|&result| self.is_array(result)) => {
                self.views[stmt.results[0]] = self.array_operation(stmt, stmt.results[0]);
            }
            _ => self.copy(stmt),
        }
    }
}

impl<'f> Lowering<'f> {
    fn function(&mut self, function: &'f Function, destinations: &[usize]) -> Values {
        let body = &function.body;
        let mut wanted = vec![None; body.yields.len()];
        for (number, &slot) in destinations.iter().enumerate() {
            let name = if destinations.len() == 1 { "out".to_owned() } else { format!("out{number}") };
            let axes = 0..function.values.shape(body.yields[slot]).len();
            let shape = axes.map(|axis| self.named_param(Scalar::I32, &format!("{name}.len{axis}"))).collect();
            let base = self.named_param(Scalar::Ptr, &name);
            wanted[slot] = Some(Destination { view: self.whole(base), shape, provider: Provider::Caller });
        }
        for &param in &body.params {
            if self.is_array(param) {
                let base = self.named_param(Scalar::Ptr, function.values.name(param).map_or("", |name| name));
                self.views[param] = self.whole(base);
            } else {
                self.rewriter.copy_param(param);
            }
        }
        let returned: Vec<_> =
            returned_slots(function, &body.yields, destinations).map(|slot| body.yields[slot]).collect();
        let is_made_here =
            |&&array: &&Value| self.aliases.roots(array).iter().any(|&root| self.aliases.role(root) == Role::Fresh);
        let slid: Vec<_> = returned.iter().filter(is_made_here).copied().collect();
        self.escaping.extend(slid.iter().flat_map(|&array| self.aliases.roots(array)));

        let mark = self.mark();
        self.block(body, &wanted);
        let mut arrays: Vec<_> = slid.iter().map(|&array| self.array(array)).collect();
        if arrays.is_empty() {
            self.release(&mark);
        } else {
            self.slide(&mark, mark.top, &mut arrays);
            slid.iter().zip(arrays).for_each(|(&old, array)| self.views[old] = array.view);
        }
        returned.into_iter().map(|value| self.operand(value)).collect()
    }

    fn named_param(&mut self, scalar: Scalar, name: &str) -> Value {
        let param = self.builder().param(scalar);
        if !name.is_empty() {
            self.builder().set_name(param, name);
        }
        param
    }

    /// Lowers a block into the current one. Each yield that has a destination ends up there.
    fn block(&mut self, block: &'f Block, destinations: &[Option<Destination>]) {
        let wanted = || {
            block.yields.iter().copied().zip(destinations).filter_map(|(array, wanted)| Some((array, wanted.as_ref()?)))
        };
        for (array, destination) in wanted().filter(|(_, destination)| destination.provider != Provider::CopyOnly) {
            let original = self.aliases.original(array);
            if self.is_array(array) && block.stmts.iter().rev().any(|stmt| stmt.results.contains(&original)) {
                self.destinations.entry(original).or_insert_with(|| destination.clone());
            }
        }
        let origin = self.builder().origin;
        if std::ptr::eq(block, &self.rewriter.source.body) {
            self.stmts_with_releases(block);
        } else {
            self.stmts(&block.stmts);
        }
        self.builder().origin = origin;
        for (array, destination) in wanted() {
            self.deliver(array, destination);
        }
    }

    fn array_operation(&mut self, stmt: &'f Stmt, result: Value) -> View {
        match stmt.op {
            Op::Index | Op::Slice => {
                let view = self.part(stmt.args[0], &stmt.args[1..2]);
                if self.reread_rows.contains(&result) { self.reread(view, result) } else { view }
            }
            Op::Reshape => self.views[stmt.args[0]],
            Op::Absent => self.nowhere(),
            Op::Blank => self.place(result),
            Op::Literal => self.literal(stmt),
            Op::Copy => {
                let view = self.place(result);
                let source = self.array(stmt.args[0]);
                self.copy_elements(&source, view);
                view
            }
            Op::Update => {
                let (array, value, indices) = (stmt.args[0], stmt.args[1], &stmt.args[2..]);
                let (view, shape) = (self.part(array, indices), self.shape(array)[indices.len()..].into());
                self.deliver(value, &Destination { view, shape, provider: Provider::Array });
                self.views[array]
            }
            ref op => unreachable!("{op:?} gives no array"),
        }
    }

    fn branch(&mut self, stmt: &'f Stmt) {
        let condition = self.get(stmt.args[0]);
        let destinations: Vec<_> = stmt.results.iter().map(|result| self.destinations.remove(result)).collect();
        let merged_slots = || (0..stmt.results.len()).filter(|&slot| destinations[slot].is_none());
        // A view that is absent on one side needs no merging if its address can be worked out before the branch.
        let has_absent = stmt.blocks.iter().any(|side| side.stmts.iter().any(|inner| inner.op == Op::Absent));
        let [mut then, mut otherwise] = [0, 1].map(|side| {
            let block = &stmt.blocks[side];
            if has_absent {
                self.builder().open_shedding()
            } else {
                self.builder().open()
            }
            self.block(block, &destinations);
            let yields: Values = merged_slots().flat_map(|slot| self.parts(block.yields[slot])).collect();
            self.builder().close(&yields)
        });
        let mut at = 0;
        for slot in merged_slots() {
            let width = 1 + usize::from(self.is_array(stmt.results[slot]));
            let [x, y] = [0, 1].map(|side| self.is_absent(stmt.blocks[side].yields[slot]));
            for (mine, theirs) in then.yields[at..at + width].iter_mut().zip(&mut otherwise.yields[at..]) {
                let (absent, present) = if x { (mine, *theirs) } else { (theirs, *mine) };
                *absent = if (x || y) && self.builder().is_outer(present) { present } else { *absent };
            }
            at += width;
        }
        let mut merged = self.builder().branch(condition, then, otherwise).into_iter();
        for (&result, destination) in stmt.results.iter().zip(&destinations) {
            match destination {
                Some(destination) => self.views[result] = destination.view,
                None => self.bind_parts(result, &mut merged),
            }
        }
    }

    fn call(&mut self, stmt: &'f Stmt, callee: FuncId) {
        let destinations = &self.surroundings.conventions[callee].destinations;
        let mut args = Values::new();
        for &slot in destinations {
            let result = stmt.results[slot];
            self.views[result] = self.place(result);
            args.extend(self.shape(result));
            args.push(self.operand(result));
        }
        args.extend(stmt.args.iter().map(|&arg| self.operand(arg)));
        let source = self.rewriter.source;
        let returned: Vec<_> = returned_slots(source, &stmt.results, destinations).collect();
        let types = returned.iter().map(|&slot| stmt.results[slot]).map(|result| {
            if source.values.is_array(result) { Scalar::Ptr.into() } else { source.values.ty(result).clone() }
        });
        let results = self.rewriter.builder.emit_many(Op::Call(self.surroundings.lowered[callee]), &args, types);
        for (slot, new) in returned.into_iter().zip(results) {
            if self.is_array(stmt.results[slot]) {
                self.views[stmt.results[slot]] = self.whole(new);
                self.allocations += usize::from(self.surroundings.aliases.summaries[callee][slot].may_be_fresh);
            } else {
                self.rewriter.bind(stmt.results[slot], new);
            }
        }
    }

    /// From here on, an array of bytes is passed as its address and its length.
    fn pass_bytes(&mut self, stmt: &'f Stmt, function: Foreign) {
        let mut args: Values = stmt.args.iter().map(|&arg| self.operand(arg)).collect();
        args.extend(self.shape(stmt.args[stmt.args.len() - 1]));
        let result = self.builder().foreign(function, &args);
        self.rewriter.bind_all(&stmt.results, result.as_slice());
    }

    /// The row or element that these old indices lead to.
    fn part(&mut self, array: Value, indices: &[Value]) -> View {
        let (mut view, shape) = (self.views[array], self.shape(array));
        for (axis, &index) in indices.iter().enumerate() {
            let index = self.get(index);
            view = self.row(view, index, &shape[axis + 1..]);
        }
        view
    }

    fn row(&mut self, array: View, index: Value, row_shape: &[Value]) -> View {
        let stride = self.element_count(row_shape);
        let builder = self.builder();
        let index = builder.convert(Scalar::I64, index);
        let skipped = builder.binary(BinaryOp::Mul, index, stride);
        View { base: array.base, offset: builder.binary(BinaryOp::Add, array.offset, skipped) }
    }

    fn array(&mut self, old: Value) -> Array {
        Array { scalar: self.rewriter.source.values.scalar(old), view: self.views[old], shape: self.shape(old) }
    }

    fn shape(&mut self, old: Value) -> Values {
        self.rewriter.ty(old).shape().into()
    }

    fn is_array(&self, old: Value) -> bool {
        self.rewriter.source.values.is_array(old)
    }

    fn is_absent(&self, old: Value) -> bool {
        matches!(self.definitions.operation(old), Some((Op::Absent, _)))
    }

    /// A value as a call passes it: an array is the address of its first element.
    fn operand(&mut self, old: Value) -> Value {
        if !self.is_array(old) {
            return self.get(old);
        }
        let array = self.array(old);
        self.address(array.scalar, array.view)
    }

    /// A value as a branch or a loop passes it: an array is its base and its offset.
    fn parts(&mut self, old: Value) -> Values {
        let View { base, offset } = self.views[old];
        if self.is_array(old) { [base, offset][..].into() } else { Values::from_elem(self.get(old), 1) }
    }

    fn bind_parts(&mut self, old: Value, parts: &mut impl Iterator<Item = Value>) {
        let mut next = || parts.next().expect("there is a value for each part");
        if self.is_array(old) {
            self.views[old] = View { base: next(), offset: next() };
        } else {
            self.rewriter.bind(old, next());
        }
    }
}

/// The positions of the results that are neither a destination nor one of its extents.
fn returned_slots<'a>(
    function: &'a Function,
    results: &'a [Value],
    destinations: &'a [usize],
) -> impl Iterator<Item = usize> + 'a {
    let covers =
        |slot: usize, array: usize| (array - function.values.shape(results[array]).len()..=array).contains(&slot);
    (0..results.len()).filter(move |&slot| !destinations.iter().any(|&array| covers(slot, array)))
}
