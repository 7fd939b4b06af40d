//! Vectorises a program. For a wide level, vector code goes into functions of its own, the *nests*, since only the
//! wide selector can emit it.
//!
//! A function that calls no other becomes a nest as a whole. Of any other, each outermost loop without calls does.

use fsmooth_ir::{Block, Builder, CpuLevel, Effects, FuncId, Function, Linkage, Op, Program, Stmt, Values};
use fsmooth_opt::{Rewrite, Rewriter};
use rustc_hash::FxHashSet;

use crate::vectorise::vectorise;

pub fn vectorise_program(program: &mut Program, level: CpuLevel) {
    let effects = Effects::of_program(program);
    for id in program.callees_first() {
        let mut function = std::mem::take(&mut program.functions[id]);
        if level.is_wide() && function.body.stmts.iter().any(Stmt::has_call) {
            let mut body = std::mem::take(&mut function.body);
            Outliner { program, parent: &function, effects: &effects, level }.block(&mut body);
            function.body = body;
        } else if (vectorise(&mut function, level, &effects, &mut program.remarks) || computes(&function))
            && level.is_wide()
        {
            function.linkage = Linkage::Nest;
        }
        program.functions[id] = function;
        program.debug_verify(id, "vectorise");
    }
}

struct Outliner<'a> {
    program: &'a mut Program,
    parent: &'a Function,
    effects: &'a Effects,
    level: CpuLevel,
}

impl Outliner<'_> {
    fn block(&mut self, block: &mut Block) {
        for stmt in &mut block.stmts {
            if !stmt.is_loop() || stmt.has_call() {
                stmt.blocks.iter_mut().for_each(|inner| self.block(inner));
            } else if let Some((nest, args)) = self.nest(stmt) {
                (stmt.op, stmt.args, stmt.blocks) = (Op::Call(nest), args, Vec::new());
            }
        }
    }

    /// The loop as a function, and its arguments, if it gains from being a nest.
    fn nest(&mut self, stmt: &Stmt) -> Option<(FuncId, Values)> {
        let values = &self.parent.values;
        let (mut known, mut args) = (FxHashSet::default(), Values::new());
        stmt.walk(&mut |inner| known.extend(inner.defines()));
        stmt.uses(values, &mut |used| {
            args.extend((values.constant(used).is_none() && known.insert(used)).then_some(used))
        });
        let mut rewriter = Rewriter::without_params(self.parent, Builder::simplifying(stmt.origin));
        args.iter().for_each(|&arg| rewriter.copy_param(arg));
        rewriter.copy(stmt);
        let yields = rewriter.get_all(&stmt.results);
        let mut nest =
            Function { name: format!("{}_nest", self.parent.name), linkage: Linkage::Nest, ..rewriter.finish(yields) };
        (vectorise(&mut nest, self.level, self.effects, &mut self.program.remarks) || computes(&nest)).then(|| {
            let id = self.program.functions.push(nest);
            self.program.debug_verify(id, "vectorise");
            (id, args)
        })
    }
}

/// Whether a function has a loop over floats, which the wide selector's registers and fused operations serve better.
fn computes(function: &Function) -> bool {
    let is_float = |stmt: &Stmt| stmt.results.iter().any(|&result| function.values.scalar(result).is_float());
    function.body.any(&mut |stmt| stmt.is_loop() && stmt.any(&mut { is_float }))
}
