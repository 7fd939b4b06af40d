//! The emitter for all but wide nests: a one-to-one translation to Cranelift's IR.

mod isa;
mod operation;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_codegen::{Context, FinalizedRelocTarget};
use cranelift_entity::{EntityRef, SecondaryMap};

pub use isa::isa;

use crate::Error;
use crate::code::{Code, Relocation, Symbol};
use crate::lir::{self, Convention, Edge, Lane, Source, SymbolId, Terminator, Type, Value};

pub fn emit(function: &lir::Function, isa: &dyn TargetIsa) -> Result<Code, Error> {
    let mut context = Context::for_function(translate(function, isa));
    context.compile(isa, &mut ControlPlane::default()).map_err(|failure| Error::new(format!("{:?}", failure.inner)))?;
    let buffer = &context.compiled_code().expect("it has just been compiled").buffer;
    let symbol = |target: &FinalizedRelocTarget| match *target {
        FinalizedRelocTarget::ExternalName(clif::ExternalName::User(name)) => {
            function.symbols[SymbolId::from_u32(context.func.params.user_named_funcs()[name].index)].clone()
        }
        FinalizedRelocTarget::ExternalName(clif::ExternalName::LibCall(call)) => {
            Symbol::CFunction(cranelift_module::default_libcall_names()(call).into())
        }
        ref other => unreachable!("nothing refers to {other:?}"),
    };
    let relocations = buffer
        .relocs()
        .iter()
        .map(|at| Relocation { offset: at.offset, kind: at.kind, symbol: symbol(&at.target), addend: at.addend })
        .collect();
    let alignment = buffer.alignment.max(isa.function_alignment().preferred).into();
    Ok(Code { bytes: buffer.data().to_vec(), alignment, relocations })
}

/// In the result, the external name `u0:N` is the function's symbol `N`.
pub fn translate(function: &lir::Function, isa: &dyn TargetIsa) -> clif::Function {
    let mut output = clif::Function::new();
    let slots = clif::StackSlotData::new(clif::StackSlotKind::ExplicitSlot, function.slot_bytes, 4);
    let slots = output.create_sized_stack_slot(slots);
    let mut translator = Translator {
        function,
        c_convention: isa.default_call_conv(),
        cursor: FuncCursor::new(&mut output),
        values: SecondaryMap::with_default(clif::Value::new(0)),
        slots,
    };
    translator.body();
    output
}

/// Blocks keep their numbers.
struct Translator<'a> {
    function: &'a lir::Function,
    c_convention: CallConv,
    cursor: FuncCursor<'a>,
    values: SecondaryMap<Value, clif::Value>,
    slots: clif::StackSlot,
}

impl Translator<'_> {
    fn body(&mut self) {
        let function = self.function;
        let params = &function.blocks[function.layout[0]].params;
        self.cursor.func.signature = self.signature(function.convention, params, function.results.iter().copied());
        for data in function.blocks.values() {
            let block = self.cursor.func.dfg.make_block();
            for &param in &data.params {
                self.values[param] = self.cursor.func.dfg.append_block_param(block, register_type(function.ty(param)));
            }
        }
        for &id in &function.layout {
            let (block, data) = (clif::Block::new(id.index()), &function.blocks[id]);
            self.cursor.func.layout.append_block(block);
            if data.is_cold {
                self.cursor.func.layout.set_cold(block);
            }
            self.cursor.goto_bottom(block);
            data.insts.iter().for_each(|&inst| self.instruction(&function.insts[inst]));
            self.terminator(&data.end);
        }
    }

    fn terminator(&mut self, end: &Terminator) {
        match end {
            Terminator::Jump(edge) => {
                let (target, args) = self.edge(edge);
                self.cursor.ins().jump(target, &args);
            }
            Terminator::Branch(relation, [x, y], edges) => {
                let [(then, then_args), (otherwise, otherwise_args)] = edges.each_ref().map(|edge| self.edge(edge));
                let holds = self.compare(*relation, *x, *y);
                self.cursor.ins().brif(holds, then, &then_args, otherwise, &otherwise_args);
            }
            Terminator::Return(results) => {
                let results = self.values_of(results);
                self.cursor.ins().return_(&results);
            }
        }
    }

    fn edge(&mut self, edge: &Edge) -> (clif::Block, Vec<clif::BlockArg>) {
        (clif::Block::new(edge.target.index()), edge.args.iter().map(|&arg| self.value(arg).into()).collect())
    }

    fn call(&mut self, convention: Convention, inst: &lir::InstData) {
        let (callee, args) = (inst.args[0], &inst.args[1..]);
        let signature = self.signature(convention, args, inst.results.iter().map(|&result| self.function.ty(result)));
        let signature = self.cursor.func.import_signature(signature);
        let args = self.values_of(args);
        let call = if let Source::Symbol(symbol) = self.function.values[callee].source {
            let (name, colocated) = self.external_name(symbol);
            let callee =
                self.cursor.func.import_function(clif::ExtFuncData { name, signature, colocated, patchable: false });
            self.cursor.ins().call(callee, &args)
        } else {
            let callee = self.value(callee);
            self.cursor.ins().call_indirect(signature, callee, &args)
        };
        for (&result, &value) in inst.results.iter().zip(self.cursor.func.dfg.inst_results(call)) {
            self.values[result] = value;
        }
    }

    fn signature(
        &self,
        convention: Convention,
        params: &[Value],
        results: impl Iterator<Item = Type>,
    ) -> clif::Signature {
        let abi = |ty| clif::AbiParam::new(register_type(ty));
        clif::Signature {
            params: params.iter().map(|&param| abi(self.function.ty(param))).collect(),
            returns: results.map(abi).collect(),
            call_conv: if convention == Convention::C { self.c_convention } else { CallConv::Tail },
        }
    }

    /// The symbol's name, and whether it is near.
    fn external_name(&mut self, symbol: SymbolId) -> (clif::ExternalName, bool) {
        let name = self.cursor.func.declare_imported_user_function(clif::UserExternalName::new(0, symbol.as_u32()));
        (clif::ExternalName::user(name), self.function.symbols[symbol].is_near())
    }

    fn value(&mut self, value: Value) -> clif::Value {
        match self.function.values[value].source {
            Source::Param | Source::Inst(_) => self.values[value],
            Source::Constant(bits) => self.constant(self.function.ty(value), bits),
            Source::Slot(offset) => self.cursor.ins().stack_addr(types::I64, self.slots, offset as i32),
            Source::Symbol(symbol) => {
                let (name, colocated) = self.external_name(symbol);
                let data = clif::GlobalValueData::Symbol { name, offset: 0.into(), colocated, tls: false };
                let global = self.cursor.func.create_global_value(data);
                self.cursor.ins().symbol_value(types::I64, global)
            }
        }
    }

    fn values_of(&mut self, values: &[Value]) -> Vec<clif::Value> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn constant(&mut self, ty: Type, bits: u64) -> clif::Value {
        match ty.lane {
            _ if ty.is_vector() => {
                let bytes = self.cursor.func.dfg.constants.insert(ty.lane.repeat(bits, 16).collect());
                self.cursor.ins().vconst(register_type(ty), bytes)
            }
            Lane::F32 => self.cursor.ins().f32const(f32::from_bits(bits as u32)),
            Lane::F64 => self.cursor.ins().f64const(f64::from_bits(bits)),
            _ => self.cursor.ins().iconst(register_type(ty), bits as i64),
        }
    }
}

/// Two lanes of 32 bits are the lower half of four, and the upper half is unspecified.
fn register_type(ty: Type) -> clif::Type {
    assert!(ty.bytes() <= 16, "wide vectors occur only in nests");
    match (ty.lane, ty.is_vector()) {
        (Lane::I32, false) => types::I32,
        (Lane::I64, false) => types::I64,
        (Lane::F32, false) => types::F32,
        (Lane::F64, false) => types::F64,
        (Lane::I32, true) => types::I32X4,
        (Lane::I64, true) => types::I64X2,
        (Lane::F32, true) => types::F32X4,
        (Lane::F64, true) => types::F64X2,
        (Lane::Bit, _) => unreachable!("mask registers occur only in nests"),
    }
}
