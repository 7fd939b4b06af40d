//! What is left to do once every function is IR.

mod tail_calls;

use std::mem;

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{FuncId, Op, Program};
use fsmooth_syntax::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::specialiser::Specialiser;

impl Specialiser<'_> {
    pub fn finish(mut self) -> Result<Program, Vec<Diagnostic>> {
        if !self.refusals.is_empty() {
            return Err(self.diagnostics());
        }
        tail_calls::turn_into_loops(&mut self.output);
        keep_reachable(&mut self.output);
        name_apart(&mut self.output);
        if cfg!(debug_assertions) {
            fsmooth_ir::verify(&self.output).unwrap_or_else(|fault| panic!("specialisation made invalid IR: {fault}"));
        }
        Ok(self.output)
    }
}

/// The name itself if it is free, or else the first free one of `name_2`, `name_3` and so on.
pub fn unique_name(taken: &mut FxHashSet<String>, name: &str) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| taken.insert(name.clone())).expect("the names never end")
}

/// Drops the instances that were made only to be checked, or for an attempt that was not kept.
fn keep_reachable(program: &mut Program) {
    let reachable = program.callees_first();
    let mut all = mem::take(&mut program.functions);
    let mut ids: SecondaryMap<FuncId, FuncId> = SecondaryMap::new();
    reachable.into_iter().for_each(|old| ids[old] = program.functions.push(mem::take(&mut all[old])));
    for function in program.functions.values_mut() {
        function.body.walk_mut(&mut |stmt| {
            if let Op::Call(callee) = &mut stmt.op {
                *callee = ids[*callee];
            }
        });
    }
    let roots = program.main.iter_mut().chain(program.exports.iter_mut().map(|export| &mut export.function));
    roots.for_each(|root| *root = ids[*root]);
}

/// The ways in have the first choice of names.
fn name_apart(program: &mut Program) {
    let roots = program.main.into_iter().chain(program.exports.iter().map(|export| export.function));
    let mut taken = FxHashSet::default();
    for id in roots.chain(program.functions.keys()).unique() {
        program.functions[id].name = unique_name(&mut taken, &program.functions[id].name);
    }
}
