//! Rebuilding a function statement by statement, for passes that change only some of them.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use fsmooth_ir::{Block, Builder, Carried, Function, Gather, Gathered, Op, OpenLoop, Stmt, Type, Value, Values};

/// The old function, the builder of the new one, and the new name of each old value.
pub struct Rewriter<'f> {
    pub source: &'f Function,
    pub builder: Builder,
    renamed: SecondaryMap<Value, PackedOption<Value>>,
}

impl<'f> Rewriter<'f> {
    /// A rewriter that simplifies, and has given the new function the old one's parameters.
    pub fn new(source: &'f Function) -> Rewriter<'f> {
        let mut rewriter = Rewriter::without_params(source, Builder::simplifying(source.origin));
        rewriter.copy_params();
        rewriter
    }

    pub fn without_params(source: &'f Function, builder: Builder) -> Rewriter<'f> {
        Rewriter { source, builder, renamed: SecondaryMap::new() }
    }

    pub fn copy_params(&mut self) {
        self.source.body.params.iter().for_each(|&param| self.copy_param(param));
    }

    pub fn copy_param(&mut self, param: Value) {
        let ty = self.ty(param);
        let new = self.builder.raw_param(ty);
        if let Some(name) = self.source.values.name(param) {
            self.builder.set_name(new, name.clone());
        }
        let (values, params) = (&self.source.values, &self.source.body.params);
        if values.is_extent(param) || params.iter().any(|&array| values.shape(array).contains(&param)) {
            self.builder.mark_extent(new);
        }
        self.bind(param, new);
    }

    pub fn get(&mut self, old: Value) -> Value {
        match self.source.values.constant(old) {
            Some(constant) => self.builder.intern(constant),
            None => self.renamed[old].expect("a value is defined before it is used"),
        }
    }

    pub fn bind(&mut self, old: Value, new: Value) {
        self.renamed[old] = new.into();
    }

    pub fn bind_all(&mut self, old: &[Value], new: &[Value]) {
        old.iter().zip(new).for_each(|(&old, &new)| self.bind(old, new));
    }

    /// An old value's type, in the new names.
    pub fn ty(&mut self, old: Value) -> Type {
        self.source.values.ty(old).map_extents(|extent| self.get(extent))
    }

    /// Turns to another function, to inline it. The result turns back.
    pub fn switch_source(&mut self, source: &'f Function) -> impl FnOnce(&mut Rewriter<'f>) + use<'f> {
        let previous = (std::mem::replace(&mut self.source, source), std::mem::take(&mut self.renamed));
        move |rewriter| (rewriter.source, rewriter.renamed) = previous
    }

    /// The new function, with the old one's name and attributes.
    pub fn finish(self, yields: Values) -> Function {
        let Function { name, origin, inlining, owned, linkage, level, .. } = self.source;
        let mut function = Function {
            name: name.clone(),
            origin: *origin,
            inlining: *inlining,
            owned: owned.clone(),
            linkage: *linkage,
            level: *level,
            ..Function::default()
        };
        self.builder.finish_into(&mut function, yields);
        function
    }
}

/// Why a block is being entered, in the new names.
#[derive(Clone, Copy)]
pub enum Entry {
    Branch { condition: Value, holds: bool },
    For { index: Value, first: Value, last: Value },
    While,
}

/// A pass that overrides [`stmt`](Self::stmt), and falls back on [`copy`](Self::copy) for what it leaves alone.
pub trait Rewrite<'f>: Sized {
    fn rewriter(&mut self) -> &mut Rewriter<'f>;

    fn stmt(&mut self, stmt: &'f Stmt);

    fn stmts(&mut self, stmts: &'f [Stmt]) {
        for stmt in stmts {
            self.builder().origin = stmt.origin;
            self.stmt(stmt);
        }
    }

    fn get(&mut self, old: Value) -> Value {
        self.rewriter().get(old)
    }

    /// Called inside each new block before its statements, and paired with [`leave`](Self::leave).
    fn enter(&mut self, _entry: Entry) {}

    fn leave(&mut self) {}

    fn builder<'a>(&'a mut self) -> &'a mut Builder
    where
        'f: 'a,
    {
        &mut self.rewriter().builder
    }

    fn get_all(&mut self, old: &[Value]) -> Values {
        old.iter().map(|&value| self.get(value)).collect()
    }

    /// Rewrites the function's body, and gives its yields.
    fn body(&mut self) -> Values {
        let body = &self.rewriter().source.body;
        self.splice(body, &[])
    }

    /// Rewrites a block's statements into the current block, with its first parameters bound, and gives its yields.
    fn splice(&mut self, block: &'f Block, args: &[Value]) -> Values {
        let origin = self.builder().origin;
        self.rewriter().bind_all(&block.params, args);
        self.stmts(&block.stmts);
        self.builder().origin = origin;
        self.get_all(&block.yields)
    }

    /// As [`splice`](Self::splice), between [`enter`](Self::enter) and [`leave`](Self::leave).
    fn splice_within(&mut self, entry: Entry, block: &'f Block) -> Values {
        self.enter(entry);
        let yields = self.splice(block, &[]);
        self.leave();
        yields
    }

    /// One side of an `If`, as a new block.
    fn side(&mut self, stmt: &'f Stmt, condition: Value, holds: bool) -> Block {
        self.builder().open();
        let yields = self.splice_within(Entry::Branch { condition, holds }, &stmt.blocks[usize::from(!holds)]);
        self.builder().close(&yields)
    }

    /// Emits the statement as it is, rewriting the blocks inside it.
    fn copy(&mut self, stmt: &'f Stmt) {
        let args = self.get_all(&stmt.args);
        self.copy_with(stmt, &args);
    }

    /// As [`copy`](Self::copy), with these new arguments.
    fn copy_with(&mut self, stmt: &'f Stmt, args: &[Value]) {
        let results = match (&stmt.op, &stmt.results[..]) {
            (Op::If, _) => match self.builder().integer(args[0]) {
                Some(condition) => self.splice(&stmt.blocks[usize::from(condition == 0)], &[]),
                None => {
                    let [then, otherwise] = [true, false].map(|holds| self.side(stmt, args[0], holds));
                    self.builder().branch(args[0], then, otherwise)
                }
            },
            (Op::For(_) | Op::While, _) => self.copy_loop(stmt, args),
            (op, []) => return self.builder().perform(op.clone(), args),
            (op, &[result]) if !matches!(op, Op::Call(_)) => {
                let ty = op.result_type(self.builder(), args).unwrap_or_else(|| self.rewriter().ty(result));
                Values::from_elem(self.builder().emit_typed(op.clone(), args, ty), 1)
            }
            (op, results) => {
                let rewriter = self.rewriter();
                let fresh = results.iter().map(|&old| {
                    let ty = rewriter.ty(old);
                    let new = rewriter.builder.fresh(ty);
                    rewriter.bind(old, new);
                    new
                });
                let results = fresh.collect();
                return rewriter.builder.push(op.clone(), args.into(), Vec::new(), results);
            }
        };
        self.rewriter().bind_all(&stmt.results, &results);
    }

    fn copy_loop(&mut self, stmt: &'f Stmt, args: &[Value]) -> Values {
        let (open, entry) = self.open_loop(stmt, args);
        self.fill_loop(stmt, open, entry, args)
    }

    /// The state after a `For` with these arguments, which `emit` makes and which runs only if the condition holds.
    fn resume_if(&mut self, condition: Value, args: &[Value], emit: impl FnOnce(&mut Self) -> Values) -> Values {
        match self.builder().integer(condition) {
            Some(0) => args[2..].into(),
            Some(_) => emit(self),
            None => {
                self.builder().open();
                let state = emit(self);
                let resumed = self.builder().close(&state);
                self.builder().branch(condition, resumed, Block { yields: args[2..].into(), ..Block::default() })
            }
        }
    }

    /// Gives an open loop the old one's state and body, and closes it.
    fn fill_loop(&mut self, stmt: &'f Stmt, mut open: OpenLoop, entry: Entry, args: &[Value]) -> Values {
        let inits = &args[args.len() - stmt.inits().len()..];
        let state = stmt.state().iter().zip(inits).map(|(&param, &init)| self.carry(&mut open, param, init));
        let state: Vec<_> = state.collect();
        let yields = self.splice_within(entry, &stmt.blocks[0]);
        self.builder().set_state(&mut open, &state, &yields);
        let (mut results, gathered) = self.close_loop(stmt, open, &yields[state.len()..]);
        results.extend(gathered);
        results
    }

    /// Opens a loop like the old one, whose new range starts `args`, and binds its index.
    fn open_loop(&mut self, stmt: &'f Stmt, args: &[Value]) -> (OpenLoop, Entry) {
        let Op::For(each) = &stmt.op else { return (self.builder().open_while(), Entry::While) };
        let (mut open, index) = self.builder().open_for(args[0], args[1]);
        open.order = each.order;
        self.rewriter().bind(stmt.blocks[0].params[0], index);
        (open, Entry::For { index, first: args[0], last: args[1] })
    }

    /// Adds state like the old parameter, and binds that.
    fn carry(&mut self, open: &mut OpenLoop, param: Value, init: Value) -> Carried {
        let ty = self.rewriter().ty(param);
        let carried = self.builder().carry_as(open, init, ty);
        self.rewriter().bind(param, carried.param);
        carried
    }

    /// Closes a loop like the old one, given the yields that follow its state. Gives its state and what it gathers.
    fn close_loop(&mut self, stmt: &'f Stmt, open: OpenLoop, rest: &[Value]) -> (Values, Values) {
        if stmt.op == Op::While {
            return (self.builder().close_while(open, rest[0]), Values::new());
        }
        let gathered = self.gathered(stmt, rest);
        let results = self.builder().close_for(open, &gathered);
        (results.state, results.gathered)
    }

    /// The old loop's gathers, of these new values.
    fn gathered(&mut self, stmt: &'f Stmt, yields: &[Value]) -> Vec<Gathered> {
        let values = &self.rewriter().source.values;
        let gathered = stmt.gathers().zip(yields).map(|((gather, _, result), &value)| match gather {
            Gather::Stack => Gathered::Stack { row: value, count: self.get(values.shape(result)[0]) },
            Gather::Reduce(op) => Gathered::Reduce(op, value),
            Gather::First => Gathered::First(value),
        });
        gathered.collect()
    }
}

impl<'f> Rewrite<'f> for Rewriter<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        self
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        self.copy(stmt);
    }
}
