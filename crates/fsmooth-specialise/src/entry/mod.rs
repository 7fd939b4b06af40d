//! The ways into a program.

mod exports;
mod interactive;
mod needs;

use fsmooth_infer::tree::{self, Origin, Statement, Unit};
use fsmooth_ir::{self as ir, Builder, FuncId, Kind, Scalar, Value};
use fsmooth_syntax::{Diagnostic, SourceMap};

pub use exports::{Selection, exports};
pub use interactive::{Input, Pending, Session};

use crate::heap::Sweeper;
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::{Layout, Symbolic};

/// The whole program, as a `main` that takes the command line's arguments and gives the exit status. It runs the
/// top-level statements, and then the entry point if there is one.
///
/// Functions that nothing calls are checked too, as far as their types allow.
pub fn executable(program: &tree::Program, sources: &SourceMap) -> Result<ir::Program, Vec<Diagnostic>> {
    let mut cx = Specialiser::new(program, sources);
    let (status, builder) = cx.in_new_function(|cx| {
        let argv = cx.ir.param(Kind { scalar: Scalar::Ptr, rank: 1 });
        let string = cx.layouts.intern(Layout::Scalar(Scalar::Ptr));
        // The host keeps its own arguments, whatever the program writes.
        let copy = cx.ir.emit(ir::Op::Copy, &[argv]);
        let argv = Symbolic::Array(cx.new_array(string, [copy][..].into()));
        let status = cx.run_units(user_units(program)).and_then(|()| cx.run_entry_point(argv));
        status.ok().flatten().unwrap_or_else(|| cx.int(0))
    });
    cx.output.main = Some(cx.add_function(builder, "main", &[status]));
    cx.finish()
}

fn user_units(program: &tree::Program) -> impl Iterator<Item = &Unit> {
    program.units.values().filter(|unit| unit.origin != Origin::Library)
}

impl Specialiser<'_> {
    fn run_units<'u>(&mut self, units: impl Iterator<Item = &'u Unit>) -> Flow<()> {
        let (mut flow, mut sweeper) = (Ok(()), Sweeper::new(&self.heap));
        for statement in units.flat_map(|unit| &unit.statements) {
            if sweeper.is_due(&self.heap) {
                self.sweep(&mut sweeper, |_| true);
            }
            match statement {
                Statement::Functions(functions) => functions.iter().for_each(|&id| self.check_function(id)),
                _ => flow = flow.and_then(|()| self.execute(statement)),
            }
        }
        flow
    }

    fn run_entry_point(&mut self, argv: Symbolic) -> Flow<Option<Value>> {
        let Some(entry) = user_units(self.program).filter_map(|unit| unit.entry_point).last() else { return Ok(None) };
        let argv_type = self.types.intern(tree::Type::String);
        let argv_type = self.types.intern(tree::Type::Array(argv_type));
        let status = self.at(self.program[entry].span, |cx| {
            let entry = cx.function_value(entry, &vec![argv_type; cx.program[entry].generics.len()])?;
            cx.apply(&entry, &[argv])
        })?;
        Ok(Some(status.scalar()))
    }

    fn add_function(&mut self, builder: Builder, name: &str, results: &[Value]) -> FuncId {
        self.output.functions.push(builder.finish(name, results))
    }

    /// Appends the IR values of a value, in the order of its type. A union gives its tag and then all of its cases.
    fn flatten(&mut self, value: &Symbolic, flat: &mut Vec<Value>) {
        match *value {
            Symbolic::Scalar(value) => flat.push(value),
            Symbolic::Tuple(ref parts) => parts.iter().for_each(|part| self.flatten(part, flat)),
            Symbolic::Variant(ref variant) => {
                flat.push(variant.tag);
                self.all_cases(variant).iter().for_each(|(_, fields)| self.flatten(fields, flat));
            }
            Symbolic::Array(array) => {
                self.require_current(array);
                flat.extend(self.leaves(&self.heap.place(array)));
            }
            Symbolic::Variable(_) => {}
        }
    }
}
