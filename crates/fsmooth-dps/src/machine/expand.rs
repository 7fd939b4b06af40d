//! Spells out one function in the operations of the machine stage.

use std::mem::offset_of;

use cranelift_entity::SecondaryMap;
use fsmooth_ir::abi::{self, Context, Status};
use fsmooth_ir::{
    BinaryOp, Block, Builder, CompareOp, FuncId, Function, Linkage, Op, Order, Program, Scalar, Stmt, Value, Values,
};
use fsmooth_opt::analysis::Facts;
use fsmooth_opt::{Entry, Rewrite, Rewriter};
use rustc_hash::FxHashMap;

use super::address::Addressing;
use super::emitter::Emitter;

/// `numbers` gives each callee's place in `machine`. The new function takes the context first, and gives a status first.
pub fn expand(
    function: &Function,
    machine: &Program,
    numbers: &SecondaryMap<FuncId, FuncId>,
    is_recursive: bool,
) -> Function {
    let mut rewriter = Rewriter::without_params(function, Builder::simplifying(function.origin));
    let context = rewriter.builder.param(Scalar::Ptr);
    rewriter.builder.set_name(context, "context");
    let mut pass =
        Expander { rewriter, context, machine, numbers, facts: Facts::default(), counters: FxHashMap::default() };
    let mut yields = Values::from_elem(pass.builder().intern(Status::Ok as i32), 1);
    if function.linkage == Linkage::Nest {
        let words = pass.builder().param(Scalar::Ptr);
        let args = pass.emitter().load_words(words, &super::scalars(function, &function.body.params));
        let extents = function.body.params.iter().zip(&args).filter(|&(&param, _)| function.values.is_extent(param));
        extents.for_each(|(_, &arg)| pass.builder().mark_extent(arg));
        let results = pass.splice(&function.body, &args);
        pass.emitter().store_words(words, &results);
    } else {
        pass.rewriter.copy_params();
        if is_recursive {
            pass.check_depth();
        }
        yields.extend(pass.body());
    }
    pass.rewriter.finish(yields)
}

struct Expander<'f> {
    rewriter: Rewriter<'f>,
    context: Value,
    machine: &'f Program,
    numbers: &'f SecondaryMap<FuncId, FuncId>,
    facts: Facts,
    counters: FxHashMap<Value, Value>,
}

impl<'f> Rewrite<'f> for Expander<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        let mut args = self.get_all(&stmt.args);
        let results: Values = match stmt.op {
            Op::For(_) => self.counted_loop(stmt, &args),
            Op::Load(access) => {
                let (access, ty) = (self.addressing().regroup(access, &mut args), self.rewriter.ty(stmt.results[0]));
                self.builder().emit_many(Op::Load(access), &args, [ty])
            }
            Op::Store(access) => {
                let access = self.addressing().regroup(access, &mut args);
                return self.builder().perform(Op::Store(access), &args);
            }
            Op::Convert(Scalar::I64) if let Some(&counter) = self.counters.get(&args[0]) => {
                Values::from_elem(counter, 1)
            }
            Op::Row(scalar) => Values::from_elem(self.builder().emit(Op::Offset(scalar), &args[..2]), 1),
            Op::Bound => {
                let passes = self.builder().in_bounds(args[0], args[1]);
                self.emitter().fail_unless(passes, Status::OutOfBounds, abi::OUT_OF_BOUNDS, &args);
                args
            }
            Op::Check(ref failure) => {
                return self.emitter().fail_unless(args[0], failure.status, &failure.message, &args[1..]);
            }
            Op::Alloc(scalar) => Values::from_elem(self.emitter().allocate(scalar, &args), 1),
            Op::Mark => self.emitter().mark()[..].into(),
            Op::Release => return self.emitter().release(&args),
            Op::Foreign(function) => self.emitter().foreign(function, &args).into_iter().collect(),
            Op::Call(callee) => {
                let (callee, scalars) = (self.numbers[callee], super::scalars(self.rewriter.source, &stmt.results));
                let mut results = self.emitter().call(callee, &args, &scalars);
                self.emitter().propagate(results.remove(0));
                results
            }
            _ => return self.copy_with(stmt, &args),
        };
        self.rewriter.bind_all(&stmt.results, &results);
    }

    fn enter(&mut self, entry: Entry) {
        self.facts.enter(&self.rewriter.builder, entry);
    }

    fn leave(&mut self) {
        self.facts.leave();
    }
}

impl<'f> Expander<'f> {
    fn emitter(&mut self) -> Emitter<'_> {
        Emitter { builder: &mut self.rewriter.builder, context: self.context, program: self.machine }
    }

    fn addressing(&mut self) -> Addressing<'_> {
        Addressing { builder: &mut self.rewriter.builder, facts: &mut self.facts, counters: &self.counters }
    }

    fn check_depth(&mut self) {
        let mut emitter = self.emitter();
        let limit = emitter.field(Scalar::Ptr, offset_of!(Context, stack_limit));
        let here = emitter.builder.emit(Op::StackPointer, &[]);
        let has_room = emitter.builder.compare(CompareOp::Lt, limit, here);
        emitter.fail_unless(has_room, Status::TooDeep, abi::TOO_DEEP, &[]);
    }

    /// A `For` becomes a test, and a loop that tests at its bottom.
    fn counted_loop(&mut self, stmt: &'f Stmt, args: &[Value]) -> Values {
        let (first, last, inits) = (args[0], args[1], &args[2..]);
        if matches!(stmt.order(), Some(Order::Blocks(_)))
            || self.facts.is_ordered(&self.rewriter.builder, first, last, 0)
        {
            return self.entered_loop(stmt, first, last, inits);
        }
        let runs = self.builder().compare(CompareOp::Le, first, last);
        self.builder().open();
        let finals = self.entered_loop(stmt, first, last, inits);
        let entered = self.builder().close(&finals);
        self.builder().branch(runs, entered, Block { yields: inits.into(), ..Block::default() })
    }

    /// A loop that runs at least once. It counts in 64 bits, which is what addresses need.
    fn entered_loop(&mut self, stmt: &'f Stmt, first: Value, last: Value, inits: &[Value]) -> Values {
        if self.facts.is_ordered(&self.rewriter.builder, last, first, 0) {
            return self.splice(&stmt.blocks[0], &[first].iter().chain(inits).copied().collect::<Values>());
        }
        let builder = &mut self.rewriter.builder;
        let [start, end] = [first, last]
            .map(|index| self.counters.get(&index).copied().unwrap_or_else(|| builder.convert(Scalar::I64, index)));
        let mut open = builder.open_while();
        let counter = builder.carry(&mut open, start);
        let index = builder.convert(Scalar::I32, counter.param);
        self.counters.insert(index, counter.param);
        self.rewriter.bind(stmt.blocks[0].params[0], index);
        let state: Vec<_> =
            stmt.state().iter().zip(inits).map(|(&param, &init)| self.carry(&mut open, param, init)).collect();
        let nexts = self.splice_within(Entry::For { index, first, last }, &stmt.blocks[0]);
        let builder = self.builder();
        // Not shared with the body's own `index + 1`, so that the increment stays next to its test.
        let size = if let Some(Order::Blocks(size)) = stmt.order() { i64::from(size) } else { 1 };
        let step = builder.intern(size);
        let next = builder.emit_many(Op::Binary(BinaryOp::Add), &[counter.param, step], [Scalar::I64.into()])[0];
        // State that ends as the position after the loop is the counter itself.
        let is_position = |slot: usize| builder.split_offset(nexts[slot]) == (counter.param, size);
        let slots: Vec<_> =
            (0..state.len()).map(|slot| if is_position(slot) { counter.slot } else { state[slot].slot }).collect();
        state
            .iter()
            .zip(&nexts)
            .chain([(&counter, &next)])
            .for_each(|(&carried, &next)| builder.set_next(&mut open, carried, next));
        let again = builder.compare(CompareOp::Le, next, end);
        let finals = builder.close_while(open, again);
        slots.into_iter().map(|slot| finals[slot]).collect()
    }
}
