//! The optimiser: passes from IR to IR of the same stage.
//!
//! It knows nothing of where arrays will live, nor of any processor.
//!
//! An access is unchecked only where the branches, loop ranges and [`Check`](fsmooth_ir::Op::Check)s before it make it
//! safe. So no pass moves a [`Guarded`](fsmooth_ir::Effect::Guarded) statement above any of those.

pub mod analysis;
mod dead_code;
mod fuse;
mod inline;
mod loops;
mod rewrite;
mod simplify;

use fsmooth_ir::{Effects, FuncId, Function, Origin, Program, Remark, RemarkKind};

pub use dead_code::{Keep, remove_dead_code};
pub use loops::split_at_borders;
pub use rewrite::{Entry, Rewrite, Rewriter};
use simplify::{Phase, simplify};

/// Fusion reaches one more level of a nested array in each round, and may let the simplifier unroll more.
const MAX_ROUNDS: usize = 8;

/// Optimises a program at the array stage.
pub fn optimise(program: &mut Program) {
    let effects = Effects::of_program(program);
    let inlining = inline::Plan::new(program);
    for id in program.callees_first() {
        program.functions[id] = inlining.inline_into(program, id);
        Passes::new(program, id, &effects).fuse_and_simplify();
    }
    let effects = Effects::of_program(program);
    for id in program.callees_first() {
        let mut passes = Passes::new(program, id, &effects);
        // First, so that later passes find the guarded work at the top of its loop.
        passes.run("narrow", loops::narrow);
        passes.run("tabulate", loops::tabulate);
        if passes.run("hoist", loops::hoist) {
            passes.fuse_and_simplify();
        }
        // After all fusion, since a load that has lost its `Bound` is held in place by nothing but its position.
        if passes.run("check once", loops::check_once) {
            passes.run("hoist", loops::hoist);
        }
        passes.run("simplify", |function, context| simplify(function, context.effects, Phase::Late));
        passes.run("reductions", loops::find_reductions);
        // Last, for the loops that are still in order.
        passes.run("run ahead", loops::run_ahead);
    }
}

/// Cleans up a function of any stage after a pass that makes no effort to. It moves only pure arithmetic.
pub fn tidy(function: &mut Function, effects: &Effects) {
    simplify(function, effects, Phase::Late);
    remove_dead_code(function, effects, Keep::Effects);
}

/// What a pass may consult and report to.
struct Context<'a> {
    effects: &'a Effects,
    remarks: Vec<Remark>,
}

impl Context<'_> {
    fn remark(&mut self, origin: Origin, kind: RemarkKind) {
        self.remarks.push(Remark { origin, kind });
    }
}

/// Runs passes on one function.
struct Passes<'a> {
    program: &'a mut Program,
    id: FuncId,
    effects: &'a Effects,
}

impl<'a> Passes<'a> {
    fn new(program: &'a mut Program, id: FuncId, effects: &'a Effects) -> Passes<'a> {
        Passes { program, id, effects }
    }

    fn fuse_and_simplify(&mut self) {
        for _ in 0..MAX_ROUNDS {
            let restructured =
                self.run("simplify", |function, context| simplify(function, context.effects, Phase::Early));
            if !(self.run("fuse", fuse::fuse) || restructured) {
                break;
            }
        }
    }

    /// Runs a pass, which says whether it made a change that others can build on, and sweeps up after it.
    fn run(&mut self, name: &str, pass: impl FnOnce(&mut Function, &mut Context) -> bool) -> bool {
        let mut context = Context { effects: self.effects, remarks: Vec::new() };
        let function = &mut self.program.functions[self.id];
        let changed = pass(function, &mut context);
        remove_dead_code(function, self.effects, Keep::Effects);
        self.program.remarks.append(&mut context.remarks);
        self.program.debug_verify(self.id, name);
        changed
    }
}
