//! From the machine stage to the [low-level IR](crate::lir): whatever an emitter lacks is spelt out here, once.
//!
//! ```text
//! before                          after
//! b: U8 = add x, y                t: I32 = add x, y;  b = and t, 255
//! q: I32 = div n, 10              a multiplication and two shifts
//! c = lt i, n;  if c {…}          branch lt i, n
//! ```
//!
//! It relies on the optimiser for common subexpressions and invariants, and moves nothing.

mod control;
mod convert;
mod division;
mod float;
mod integer;
mod mask;
mod memory;
mod tile;

use cranelift_entity::SecondaryMap;
use fsmooth_ir as ir;
use fsmooth_ir::{Callee, CompareOp, CpuLevel, FuncId, Linkage, Program, Scalar, Stmt};

use crate::code::Symbol;
use crate::lir::{self, Block, Convention, Lane, Op, Sign, Type, Value, Values};

pub fn legalise(program: &Program, id: FuncId) -> lir::Function {
    let source = &program.functions[id];
    let target = Target::of(source);
    let type_of = |&value: &ir::Value| target.register_type(source.values.ty(value));
    let function = lir::Function {
        level: source.level,
        convention: convention(program, id),
        results: source.body.yields.iter().map(type_of).collect(),
        ..lir::Function::default()
    };
    let mut legaliser = Legaliser {
        program,
        source,
        target,
        builder: lir::Builder::new(function, source.body.params.iter().map(type_of)),
        translations: SecondaryMap::new(),
        use_counts: control::use_counts(source),
        enclosing_loop: None,
        is_cold: false,
        slots_in_use: 0,
    };
    legaliser.body();
    legaliser.builder.finish()
}

/// The instructions that a function is legalised for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Cranelift,
    Avx2,
    Avx512,
}

impl Target {
    pub fn of(function: &ir::Function) -> Target {
        match (function.linkage, function.level) {
            (Linkage::Nest, CpuLevel::V3) => Target::Avx2,
            (Linkage::Nest, CpuLevel::V4) => Target::Avx512,
            _ => Target::Cranelift,
        }
    }

    fn register_type(self, ty: &ir::Type) -> Type {
        match *ty {
            ir::Type::Vector(Scalar::Bool, lanes) => self.mask_type(lanes),
            _ => Type { lane: lane_of(ty.scalar()), lanes: ty.lanes().unwrap_or(1) },
        }
    }

    /// Between operations, a mask's lanes are as wide as any vector of so many lanes can have.
    fn mask_type(self, lanes: u8) -> Type {
        let lane = match (self, lanes) {
            (Target::Avx512, _) => Lane::Bit,
            (Target::Avx2, ..=4) | (Target::Cranelift, ..=2) => Lane::I64,
            _ => Lane::I32,
        };
        Type { lane, lanes }
    }
}

/// Narrow integers are held in 32 bits, always extended by their own sign.
fn lane_of(scalar: Scalar) -> Lane {
    match scalar {
        Scalar::F32 => Lane::F32,
        Scalar::F64 => Lane::F64,
        _ if scalar.bytes() == 8 => Lane::I64,
        _ => Lane::I32,
    }
}

/// Narrow unsigned integers are small positive ones once widened, and signed operations are the cheaper.
fn sign_of(scalar: Scalar) -> Sign {
    if matches!(scalar, Scalar::U32 | Scalar::U64 | Scalar::Ptr) { Sign::Unsigned } else { Sign::Signed }
}

fn convention(program: &Program, id: FuncId) -> Convention {
    let is_private = program.functions[id].linkage == Linkage::Local && program.main != Some(id);
    if is_private { Convention::Private } else { Convention::C }
}

/// Dereferences to the builder of the new function.
struct Legaliser<'a> {
    program: &'a Program,
    source: &'a ir::Function,
    target: Target,
    builder: lir::Builder,
    translations: SecondaryMap<ir::Value, Value>,
    use_counts: SecondaryMap<ir::Value, u32>,
    enclosing_loop: Option<Block>,
    is_cold: bool,
    /// In bytes. Slots are taken and given up as on a stack, so those of successive loops share their room.
    slots_in_use: u32,
}

impl Legaliser<'_> {
    /// Translates a statement that has no blocks.
    fn operation(&mut self, stmt: &Stmt) {
        let args = self.translate_all(&stmt.args);
        match stmt.op {
            ir::Op::Exit => self.exit(args[0]),
            ir::Op::Store(access) => self.store(access, &args),
            ir::Op::StoreTile(element) => self.store_tile(element, &args),
            ir::Op::LoadTile(element) => {
                let columns = self.load_tile(element, &args);
                stmt.results.iter().zip(columns).for_each(|(&result, column)| self.translations[result] = column);
            }
            ir::Op::Call(callee) => {
                self.call(stmt, Some(Symbol::Function(callee)), args, convention(self.program, callee));
            }
            ir::Op::CallC(Callee::Named(name)) => {
                self.call(stmt, Some(Symbol::CFunction(name.into())), args, Convention::C);
            }
            ir::Op::CallC(Callee::Pointer) => self.call(stmt, None, args, Convention::C),
            ir::Op::DetectCpu if cfg!(target_arch = "x86_64") => {
                self.call(stmt, Some(Symbol::DetectCpu), args, Convention::C);
            }
            _ => self.translations[stmt.results[0]] = self.expression(stmt, &args),
        }
    }

    fn expression(&mut self, stmt: &Stmt, args: &[Value]) -> Value {
        let ty = self.type_of(stmt.results[0]);
        let scalar = self.source.values.scalar(*stmt.args.last().unwrap_or(&stmt.results[0]));
        match (&stmt.op, args) {
            (&ir::Op::Unary(op), &[x]) if scalar.is_float() => self.float_unary(op, x),
            (&ir::Op::Unary(op), &[x]) => self.integer_unary(op, scalar, x),
            (&ir::Op::Binary(op), &[x, y]) if scalar.is_float() => self.float_binary(op, x, y),
            (&ir::Op::Binary(op), &[x, y]) if scalar == Scalar::Bool => self.logic(op, x, y),
            (&ir::Op::Binary(op), &[x, y]) => self.integer_binary(op, scalar, x, y),
            (&ir::Op::Compare(op), &[x, y]) if scalar == Scalar::Bool => self.compare_truths(op, x, y),
            (&ir::Op::Compare(op), &[x, y]) => self.compare(op, sign_of(scalar), x, y),
            (ir::Op::Select, &[condition, x, y]) => self.select(condition, x, y),
            (ir::Op::MulAdd, &[x, y, z]) if !self.level.is_wide() => {
                let product = self.binary(ir::BinaryOp::Mul, x, y);
                self.binary(ir::BinaryOp::Add, product, z)
            }
            (ir::Op::Fma | ir::Op::MulAdd, _) => self.emit(Op::Fma, args, ty),
            (&ir::Op::Convert(to), &[x]) => self.convert(scalar, to, x),
            (&ir::Op::Bitcast(to), &[x]) if to.bytes() < 4 => self.convert(scalar, to, x),
            (ir::Op::Bitcast(_), &[x]) => self.bitcast(x, ty.lane),
            (&ir::Op::Splat(lanes), &[x]) if scalar == Scalar::Bool => self.splat_truth(x, lanes),
            (&ir::Op::Splat(lanes), &[x]) => self.splat(x, lanes),
            (&ir::Op::SwapLanes(distance), _) => self.emit(Op::SwapLanes(distance), args, ty),
            (ir::Op::FirstLane, &[x]) => self.extract(x, 0),
            (ir::Op::Any, &[mask]) => {
                let bits = self.emit(Op::MaskBits, &[mask], Type::I32);
                self.compare_with(CompareOp::Ne, bits, 0)
            }
            (&ir::Op::Load(access), _) => self.load(access, args, self.source.values.ty(stmt.results[0]).lanes()),
            (&ir::Op::Offset(element), &[base, index]) => self.offset(element, base, index),
            (ir::Op::Data(bytes), _) => self.symbol(Symbol::Data(bytes.clone())),
            (&ir::Op::Symbol(name), _) => self.symbol(Symbol::CGlobal(name)),
            (&ir::Op::StackSlot(bytes), _) => self.take_slot(bytes),
            (ir::Op::StackPointer, _) => self.emit(Op::StackPointer, &[], ty),
            (ir::Op::DetectCpu, _) => self.bits(ty, CpuLevel::Baseline as u64),
            (op, _) => unreachable!("{op:?} does not belong to the machine stage"),
        }
    }

    /// Without a symbol, the first argument is the function.
    fn call(&mut self, stmt: &Stmt, callee: Option<Symbol>, mut args: Values, convention: Convention) {
        args.insert_many(0, callee.map(|callee| self.symbol(callee)));
        let types: Vec<Type> = stmt.results.iter().map(|&result| self.type_of(result)).collect();
        let results = self.emit_many(Op::Call(convention), &args, types);
        self.receive(&stmt.results, &results, convention);
    }

    /// Binds parameters or results. C leaves the upper bits of a narrow value unspecified.
    fn receive(&mut self, names: &[ir::Value], values: &[Value], convention: Convention) {
        for (&name, &value) in names.iter().zip(values) {
            self.translations[name] = match (convention, self.source.values.scalar(name)) {
                (Convention::Private, _) => value,
                (Convention::C, Scalar::Bool) => self.wrap(Scalar::U8, value),
                (Convention::C, scalar) => self.wrap(scalar, value),
            };
        }
    }

    fn take_slot(&mut self, bytes: u32) -> Value {
        let alignment = if self.target == Target::Cranelift { 16 } else { self.level.vector_bits() / 8 };
        let start = self.slots_in_use.next_multiple_of(alignment);
        self.slots_in_use = start + bytes.max(1);
        self.builder.slot(start..self.slots_in_use)
    }

    /// Applies a scalar operation to each lane in turn.
    fn lane_by_lane<const N: usize>(
        &mut self,
        vectors: [Value; N],
        operation: impl Fn(&mut Self, [Value; N]) -> Value,
    ) -> Value {
        let lanes: Values = (0..self.ty(vectors[0]).lanes)
            .map(|lane| {
                let scalars = vectors.map(|vector| self.extract(vector, lane));
                operation(self, scalars)
            })
            .collect();
        self.pack(&lanes)
    }

    fn translate(&mut self, value: ir::Value) -> Value {
        let Some(constant) = self.source.values.constant(value) else { return self.translations[value] };
        let bits = if constant.scalar().is_signed() { constant.to_integer() as u64 } else { constant.bits() };
        self.builder.bits(self.type_of(value), bits)
    }

    fn translate_all(&mut self, values: &[ir::Value]) -> Values {
        values.iter().map(|&value| self.translate(value)).collect()
    }

    fn type_of(&self, value: ir::Value) -> Type {
        self.target.register_type(self.source.values.ty(value))
    }
}

impl std::ops::Deref for Legaliser<'_> {
    type Target = lir::Builder;

    fn deref(&self) -> &lir::Builder {
        &self.builder
    }
}

impl std::ops::DerefMut for Legaliser<'_> {
    fn deref_mut(&mut self) -> &mut lir::Builder {
        &mut self.builder
    }
}
