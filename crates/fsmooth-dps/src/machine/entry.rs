//! The C functions through which a program is entered: they check their arguments and pick a CPU level.

use std::mem::offset_of;

use cranelift_entity::SecondaryMap;
use fsmooth_ir::abi::{self, Context, Status};
use fsmooth_ir::{BinaryOp, Builder, CompareOp, CpuLevel, Export, FuncId, Function, Kind, Linkage, Op, Program};
use fsmooth_ir::{Scalar, SizeFunction, Sizing, Value, Values};

use super::emitter::Emitter;
use super::scalars;

pub struct Entries<'a> {
    /// The program at the memory stage.
    source: &'a Program,
    /// Each level, ascending, with the number that each function has there.
    versions: Vec<(CpuLevel, SecondaryMap<FuncId, FuncId>)>,
    has_recursion: bool,
}

/// An array that the host has passed: `{ data, shape[rank] }`.
struct HostArray {
    scalar: Scalar,
    data: Value,
    shape: Values,
}

impl<'a> Entries<'a> {
    pub fn new(source: &'a Program, versions: Vec<(CpuLevel, SecondaryMap<FuncId, FuncId>)>) -> Entries<'a> {
        let has_recursion = source.recursion_groups().iter().any(|group| source.is_recursive(group));
        Entries { source, versions, has_recursion }
    }

    pub fn add_main(&self, machine: &mut Program, main: FuncId) -> FuncId {
        let function = &self.source.functions[main];
        self.add(machine, "fs_main".to_owned(), main, |emitter| {
            let [arguments, results] = [(); 2].map(|()| emitter.builder.param(Scalar::Ptr));
            let args = emitter.load_words(arguments, &scalars(function, &function.body.params));
            let values = self.run(emitter, main, &args);
            emitter.store_words(results, &values);
        })
    }

    pub fn add_export(&self, machine: &mut Program, export: &Export) -> Export {
        let function =
            self.add(machine, format!("{}_dps", export.name), export.function, |emitter| self.fill(emitter, export));
        let sizing = export.sizing.map(|size| {
            let name = format!("{}_size", export.name);
            SizeFunction {
                function: self.add(machine, name, size.function, |emitter| self.measure(emitter, export, size)),
                ..size
            }
        });
        Export { function, sizing, ..export.clone() }
    }

    fn add(&self, machine: &mut Program, name: String, target: FuncId, body: impl FnOnce(&mut Emitter)) -> FuncId {
        let origin = self.source.functions[target].origin;
        let mut builder = Builder::simplifying(origin);
        let context = builder.param(Scalar::Ptr);
        body(&mut Emitter { builder: &mut builder, context, program: machine });
        let ok = builder.intern(Status::Ok as i32);
        let mut function =
            Function { linkage: Linkage::Exported, level: self.versions[0].0, ..builder.finish(name, &[ok]) };
        fsmooth_opt::remove_dead_code(&mut function, &fsmooth_ir::Effects::default(), fsmooth_opt::Keep::Effects);
        let id = machine.functions.push(function);
        machine.debug_verify(id, "entry");
        id
    }

    /// The body of `NAME_dps`.
    fn fill(&self, emitter: &mut Emitter, export: &Export) {
        let outs: Values = export.results.iter().map(|_| emitter.builder.param(Scalar::Ptr)).collect();
        let (args, mut others) = read_arguments(emitter, export, true);
        let mut destinations = Values::new();
        for (&out, &kind) in outs.iter().zip(&export.results).filter(|(_, kind)| kind.rank > 0) {
            let array = HostArray::read(emitter, out, kind, "the output", true);
            array.require_apart(emitter, &others);
            destinations.extend(array.shape.iter().copied().chain([array.data]));
            others.push(array);
        }
        destinations.extend(args);
        let results = self.run(emitter, export.function, &destinations);
        let scalar_outs = outs.iter().zip(&export.results).filter(|(_, kind)| kind.rank == 0);
        scalar_outs.zip(results).for_each(|((&out, _), result)| emitter.store(out, 0, result));
    }

    /// The body of `NAME_size`.
    fn measure(&self, emitter: &mut Emitter, export: &Export, size: SizeFunction) {
        let outs: Values = export.results.iter().map(|_| emitter.builder.param(Scalar::Ptr)).collect();
        let (args, _) = read_arguments(emitter, export, size.sizing == Sizing::FromData);
        let extents = self.run(emitter, size.function, &args);
        let places =
            outs.iter().zip(&export.results).flat_map(|(&out, kind)| (1..=kind.rank).map(move |word| (out, 8 * word)));
        for ((out, offset), extent) in places.zip(extents) {
            let extent = emitter.builder.convert(Scalar::I64, extent);
            emitter.store(out, offset, extent);
        }
    }

    /// Calls a function at the best level, and returns if it fails. Either way the region is left as it was.
    fn run(&self, emitter: &mut Emitter, target: FuncId, args: &[Value]) -> Values {
        let zero = emitter.builder.intern(0i64);
        emitter.set_field(offset_of!(Context, text_length), zero);
        if self.has_recursion {
            set_stack_limit(emitter);
        }
        let level = (self.versions.len() > 1).then(|| cpu_level(emitter));
        let mark = emitter.mark();
        let mut results = self.dispatch(emitter, level, self.versions.len() - 1, target, args);
        emitter.release(&mark);
        emitter.propagate(results.remove(0));
        results
    }

    /// Calls the best version up to `highest` that the processor's level allows.
    fn dispatch(
        &self,
        emitter: &mut Emitter,
        level: Option<Value>,
        highest: usize,
        target: FuncId,
        args: &[Value],
    ) -> Values {
        let (function, (needed, numbers)) = (&self.source.functions[target], &self.versions[highest]);
        let call =
            |emitter: &mut Emitter| emitter.call(numbers[target], args, &scalars(function, &function.body.yields));
        let Some(found) = level.filter(|_| highest > 0) else { return call(emitter) };
        let needed = emitter.builder.intern(*needed as i32);
        let suffices = emitter.builder.compare(CompareOp::Le, needed, found);
        let [this, lower] = [true, false].map(|is_this| {
            emitter.builder.open();
            let results =
                if is_this { call(emitter) } else { self.dispatch(emitter, level, highest - 1, target, args) };
            emitter.builder.close(&results)
        });
        emitter.builder.branch(suffices, this, lower)
    }
}

/// Adds the export's parameters. Gives them as its function takes them, and the arrays among them.
fn read_arguments(emitter: &mut Emitter, export: &Export, needs_data: bool) -> (Values, Vec<HostArray>) {
    let (mut args, mut arrays) = (Values::new(), Vec::new());
    for param in &export.params {
        if param.kind.rank == 0 {
            args.push(emitter.builder.param(param.kind.scalar));
            continue;
        }
        let view = emitter.builder.param(Scalar::Ptr);
        let array = HostArray::read(emitter, view, param.kind, &format!("`{}`", param.name), needs_data);
        args.extend(array.shape.iter().copied().chain(needs_data.then_some(array.data)));
        arrays.push(array);
    }
    (args, arrays)
}

impl HostArray {
    fn read(emitter: &mut Emitter, view: Value, kind: Kind, name: &str, needs_data: bool) -> HostArray {
        let data = emitter.load(Scalar::Ptr, view, 0);
        let mut shape = Values::new();
        for word in 1..=kind.rank {
            let extent = emitter.load(Scalar::U64, view, 8 * word);
            let is_valid = emitter.builder.compare_with(CompareOp::Le, extent, i32::MAX.into());
            let message = format!("{name} has an extent of {}, which is not in 0 .. {}", abi::OPERAND[0], i32::MAX);
            emitter.fail_unless(is_valid, Status::BadArgument, &message, &[extent]);
            shape.push(emitter.builder.convert(Scalar::I32, extent));
        }
        let array = HostArray { scalar: kind.scalar, data, shape };
        if needs_data {
            let is_null = emitter.builder.compare_with(CompareOp::Eq, data, 0);
            emitter.when(is_null, |emitter| {
                let bytes = emitter.byte_count(array.scalar, &array.shape);
                let is_empty = emitter.builder.compare_with(CompareOp::Eq, bytes, 0);
                emitter.fail_unless(
                    is_empty,
                    Status::BadArgument,
                    &format!("{name} has elements, but its data is null"),
                    &[],
                );
            });
        }
        array
    }

    fn span(&self, emitter: &mut Emitter) -> [Value; 2] {
        let (start, bytes) = (emitter.bits(self.data), emitter.byte_count(self.scalar, &self.shape));
        [start, emitter.builder.binary(BinaryOp::Add, start, bytes)]
    }

    /// Fails if this output overlaps another array or the region.
    fn require_apart(&self, emitter: &mut Emitter, others: &[HostArray]) {
        let ([start, end], region) = (self.span(emitter), emitter.mark().map(|address| emitter.bits(address)));
        let spans: Vec<_> = others.iter().map(|other| other.span(emitter)).chain([region]).collect();
        let builder = &mut *emitter.builder;
        let is_apart = spans.into_iter().fold(builder.intern(true), |is_apart, [other_start, other_end]| {
            let (from, to) =
                (builder.binary(BinaryOp::Max, start, other_start), builder.binary(BinaryOp::Min, end, other_end));
            let shares_nothing = builder.compare(CompareOp::Le, to, from);
            builder.binary(BinaryOp::And, is_apart, shares_nothing)
        });
        emitter.fail_unless(is_apart, Status::Overlap, "the output overlaps another argument or the region", &[]);
    }
}

fn set_stack_limit(emitter: &mut Emitter) {
    let given = emitter.field(Scalar::U64, offset_of!(Context, stack_budget));
    let here = emitter.builder.emit(Op::StackPointer, &[]);
    let here = emitter.bits(here);
    let builder = &mut *emitter.builder;
    let (is_unset, default) =
        (builder.compare_with(CompareOp::Eq, given, 0), builder.number(Scalar::U64, abi::DEFAULT_STACK_BUDGET as i64));
    let budget = builder.select(is_unset, default, given);
    let budget = builder.binary(BinaryOp::Min, budget, here);
    let limit = builder.binary(BinaryOp::Sub, here, budget);
    emitter.set_field(offset_of!(Context, stack_limit), limit);
}

/// The processor's level, which the context remembers.
fn cpu_level(emitter: &mut Emitter) -> Value {
    let known = emitter.field(Scalar::I32, offset_of!(Context, cpu_level));
    let is_unknown = emitter.builder.compare_with(CompareOp::Eq, known, 0);
    emitter.when(is_unknown, |emitter| {
        let found = emitter.builder.emit(Op::DetectCpu, &[]);
        emitter.set_field(offset_of!(Context, cpu_level), found);
    });
    emitter.field(Scalar::I32, offset_of!(Context, cpu_level))
}
