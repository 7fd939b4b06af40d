//! Interactive sessions, in which each input is compiled and run before the next is known.
//!
//! Between inputs the top-level values are a frame, with a datum for each of its IR values. An input receives the
//! data that it uses and returns those that it makes or changes, so nothing is computed twice.

use fsmooth_infer::tree::{self, PatternKind, Statement, TypeId, Types, UnitId, VariableId};
use fsmooth_ir::{self as ir, Datum, Function, Value};
use fsmooth_syntax::{Diagnostic, SourceMap};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::call::Codes;
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::{Frame, Layouts, Packer, Sharing};

/// The top-level values of all inputs that have run to their end.
#[derive(Default)]
pub struct Session {
    statics: Statics,
    data: Vec<Datum>,
}

/// An input that is ready to run.
pub struct Input {
    pub program: ir::Program,
    /// For its `main`.
    pub arguments: Vec<Datum>,
    pub pending: Pending,
}

/// What the session is to become if the input runs to its end.
pub struct Pending {
    /// Absent if the input cannot end well.
    statics: Option<Statics>,
    /// Where each datum of the session will come from, and then each one of the value of `it`.
    sources: Vec<Source>,
}

/// All that is known of the top-level values at compile time.
#[derive(Default)]
struct Statics {
    /// One for each form of the frame.
    variables: Vec<VariableId>,
    frame: Frame,
    layouts: Layouts,
    codes: Codes,
    /// The table that the codes' types are in.
    types: Types,
}

#[derive(Clone, Copy)]
enum Source {
    Kept(usize),
    Result(usize),
}

impl Session {
    /// Compiles the units that the program has gained since the last input that was kept.
    pub fn prepare(
        &self,
        program: &tree::Program,
        sources: &SourceMap,
        units: &[UnitId],
    ) -> Result<Input, Vec<Diagnostic>> {
        let mut cx = Specialiser::new(program, sources);
        cx.layouts = self.statics.layouts.clone();
        cx.codes = self.statics.codes.translated(|ty| translate(&self.statics.types, ty, &mut cx.types));
        let ((params, ending), builder) = cx.in_new_function(|cx| {
            let (params, kept) = cx.receive(&self.statics.frame);
            self.statics
                .variables
                .iter()
                .zip(kept.values)
                .for_each(|(&variable, value)| cx.set_binding(variable, value));
            (params, cx.run_input(units).ok())
        });

        let mut origins: FxHashMap<Value, Source> = params.iter().copied().zip((0..).map(Source::Kept)).collect();
        let mut results = Vec::new();
        let mut source_of = |&value: &Value| {
            *origins.entry(value).or_insert_with(|| {
                results.push(value);
                Source::Result(results.len() - 1)
            })
        };
        let sources = ending.iter().flat_map(|(_, packer)| &packer.flat).map(&mut source_of).collect();
        let main = cx.add_function(builder, "main", &results);
        let is_used = drop_unused_params(&mut cx.output.functions[main], &params);
        let arguments = self.data.iter().zip(is_used).filter(|(_, is_used)| *is_used).map(|(datum, _)| datum.clone());

        cx.output.main = Some(main);
        let (layouts, codes, types) = (cx.layouts.clone(), cx.codes.clone(), cx.types.clone());
        let statics =
            ending.map(|(variables, packer)| Statics { variables, frame: packer.frame, layouts, codes, types });
        Ok(Input { program: cx.finish()?, arguments: arguments.collect(), pending: Pending { statics, sources } })
    }

    /// Keeps what an input defined, given the results of its `main`. If it ended in an expression, gives that value's
    /// scalars and arrays in the order of its type, with a union as its tag and then all of its cases.
    pub fn keep(&mut self, pending: Pending, results: Vec<Datum>) -> Vec<Datum> {
        let Some(statics) = pending.statics else { return Vec::new() };
        let datum = |source| match source {
            Source::Kept(position) => self.data[position].clone(),
            Source::Result(position) => results[position].clone(),
        };
        self.data = pending.sources.into_iter().map(datum).collect();
        self.statics = statics;
        self.data.split_off(self.statics.frame.kinds.len())
    }
}

impl Specialiser<'_> {
    /// Packs the top-level variables after the input. The value of `it` follows the frame's own IR values.
    fn run_input(&mut self, units: &[UnitId]) -> Flow<(Vec<VariableId>, Packer)> {
        let program = self.program;
        self.run_units(units.iter().map(|&unit| &program[unit]))?;
        let variables = self.activation.variables.keys().copied().filter(|&variable| program[variable].is_top_level);
        let variables: Vec<_> = variables.sorted().collect();
        let mut packer = Packer::new(Sharing::Exact);
        for &variable in &variables {
            let value = self.binding(variable)?;
            packer.add_fixed(self, &value)?;
        }
        packer.add_aliases(self);

        if let Some(&Statement::Let { pattern, .. }) = units.last().and_then(|&unit| program[unit].statements.last())
            && let PatternKind::Variable(it) = program[pattern].kind
            && program[it].name == "it"
        {
            let value = self.read_variable(it)?;
            self.at(program[it].span, |cx| cx.flatten(&value, &mut packer.flat));
        }
        Ok((variables, packer))
    }
}

/// Says which of the parameters, extents aside, are left.
fn drop_unused_params(function: &mut Function, params: &[Value]) -> Vec<bool> {
    let mut used: FxHashSet<Value> = function.body.yields.iter().copied().collect();
    function.body.stmts.iter().for_each(|stmt| stmt.uses(&function.values, &mut |value| _ = used.insert(value)));
    let is_used = |&param: &Value| function.values.with_extents(&[param]).iter().any(|value| used.contains(value));
    let kept: Vec<_> = params.iter().copied().filter(is_used).collect();
    function.body.params = function.values.with_extents(&kept);
    params.iter().map(is_used).collect()
}

fn translate(from: &Types, ty: TypeId, to: &mut Types) -> TypeId {
    let mut all = |parts: &[TypeId]| parts.iter().map(|&part| translate(from, part, to)).collect();
    let translated = match from[ty] {
        tree::Type::Tuple(ref parts) => tree::Type::Tuple(all(parts)),
        tree::Type::Named(definition, ref arguments) => tree::Type::Named(definition, all(arguments)),
        tree::Type::Array(element) => tree::Type::Array(translate(from, element, to)),
        tree::Type::Function(x, y) => tree::Type::Function(translate(from, x, to), translate(from, y, to)),
        ref simple => simple.clone(),
    };
    to.intern(translated)
}
