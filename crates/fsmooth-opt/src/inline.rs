//! Inlining, which lets fusion and the range analysis see through calls.
//!
//! Callees are optimised first, and judged by the size that is left. A recursive or `[<DontInline>]` function stays a
//! call, and so does a large one with several callers, which keeps code linear in the size of the source.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{FuncId, Function, Inlining, Op, Program, Stmt};

use crate::{Rewrite, Rewriter};

/// The largest function, in statements, that is always inlined; that is inlined while its caller is within budget;
/// and that is inlined into its only caller.
const TINY: usize = 12;
const MODERATE: usize = 400;
const LARGE: usize = 2_000;
/// How many statements a function may gain from callees that have other callers too.
const BUDGET: usize = 4_000;

pub struct Plan {
    call_counts: SecondaryMap<FuncId, usize>,
    is_recursive: SecondaryMap<FuncId, bool>,
}

impl Plan {
    pub fn new(program: &Program) -> Plan {
        let mut plan = Plan { call_counts: SecondaryMap::new(), is_recursive: SecondaryMap::new() };
        for group in program.recursion_groups() {
            let is_recursive = program.is_recursive(&group);
            for member in group {
                plan.is_recursive[member] = is_recursive;
                program.callees(member).into_iter().for_each(|callee| plan.call_counts[callee] += 1);
            }
        }
        plan
    }

    pub fn inline_into(&self, program: &Program, caller: FuncId) -> Function {
        let rewriter = Rewriter::new(&program.functions[caller]);
        let mut inliner = Inliner { plan: self, program, rewriter, budget: BUDGET, is_inlining: false };
        let yields = inliner.body();
        inliner.rewriter.finish(yields)
    }
}

struct Inliner<'f> {
    plan: &'f Plan,
    program: &'f Program,
    rewriter: Rewriter<'f>,
    budget: usize,
    /// The calls that are left in a callee have been judged already.
    is_inlining: bool,
}

impl Inliner<'_> {
    fn accepts(&mut self, id: FuncId) -> bool {
        let callee = &self.program.functions[id];
        if self.is_inlining || callee.inlining == Inlining::Never || self.plan.is_recursive[id] {
            return false;
        }
        match callee.body.size() {
            ..=TINY => true,
            ..=LARGE if self.plan.call_counts[id] == 1 => true,
            size @ ..=MODERATE => self.budget.checked_sub(size).map(|left| self.budget = left).is_some(),
            _ => false,
        }
    }
}

impl<'f> Rewrite<'f> for Inliner<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        let callee = match stmt.op {
            Op::Call(id) if self.accepts(id) => &self.program.functions[id],
            _ => return self.copy(stmt),
        };
        let args = self.get_all(&stmt.args);
        let switch_back = self.rewriter.switch_source(callee);
        self.is_inlining = true;
        let results = self.splice(&callee.body, &args);
        self.is_inlining = false;
        switch_back(&mut self.rewriter);
        self.rewriter.bind_all(&stmt.results, &results);
    }
}
