//! Builds a kernel, wraps it in a `main`, and runs it on buffers.

use fsmooth_codegen::{Executable, Region, Signature, host_levels};
use fsmooth_ir::abi::Status;
use fsmooth_ir::{
    BinaryOp, Builder, CompareOp, Constant, CpuLevel, Datum, FuncId, Function, Linkage, Op, Origin, Program, Scalar,
    Stage, Type, Value, Values,
};

pub const NUMBERS: [Scalar; 9] = {
    use Scalar::*;
    [U8, I16, U16, I32, U32, I64, U64, F32, F64]
};

/// One way to compile a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub level: CpuLevel,
    pub linkage: Linkage,
    /// `None` for scalar code.
    pub lanes: Option<u8>,
}

impl Setting {
    /// Every emitter, level and lane count that can hold these types.
    pub fn all(types: &[Scalar]) -> Vec<Setting> {
        let widest = types.iter().map(|scalar| scalar.bits()).fold(32, u32::max);
        let mut settings = Vec::new();
        for level in host_levels() {
            let linkage = if level.is_wide() { Linkage::Nest } else { Linkage::Local };
            let counts = [2, 4, 8, 16].into_iter().filter(|&lanes| u32::from(lanes) * widest <= level.vector_bits());
            settings.extend([None].into_iter().chain(counts.map(Some)).map(|lanes| Setting { level, linkage, lanes }));
            if level == CpuLevel::V3 {
                settings.push(Setting { level, linkage: Linkage::Local, lanes: None });
            }
        }
        settings
    }

    pub fn scalar() -> Vec<Setting> {
        Setting::all(&[]).into_iter().filter(|setting| setting.lanes.is_none()).collect()
    }

    pub fn ty(self, scalar: Scalar) -> Type {
        self.lanes.map_or(Type::Scalar(scalar), |lanes| Type::Vector(scalar, lanes))
    }

    pub fn width(self) -> usize {
        self.lanes.unwrap_or(1).into()
    }

    /// The scalar, in every lane.
    pub fn spread(self, builder: &mut Builder, scalar: Value) -> Value {
        self.lanes.map_or(scalar, |lanes| builder.emit(Op::Splat(lanes), &[scalar]))
    }

    /// A function of so many addresses, which succeeds if it reaches its end.
    pub fn kernel(self, addresses: usize, body: impl FnOnce(&mut Builder, &[Value])) -> Function {
        let mut builder = Builder::literal(Origin::default());
        let params: Vec<Value> = (0..addresses).map(|_| builder.param(Scalar::Ptr)).collect();
        body(&mut builder, &params);
        let ok = builder.intern(0);
        Function { level: self.level, linkage: self.linkage, ..builder.finish("kernel", &[ok]) }
    }

    /// Compiles a kernel and calls it with the addresses.
    pub fn run(self, addresses: &[*mut u8], body: impl FnOnce(&mut Builder, &[Value])) -> Status {
        let mut program = machine_program();
        let kernel = program.functions.push(self.kernel(addresses.len(), body));
        let main = Setting::PLAIN.kernel(3, |builder, params| {
            let args: Values =
                (0..addresses.len()).map(|word| load_at(builder, Scalar::Ptr, params[1], word)).collect();
            call_and_exit(builder, kernel, &args);
        });
        program.main = Some(program.functions.push(main));
        fsmooth_ir::verify(&program).unwrap_or_else(|fault| panic!("{fault}"));

        let arguments: Vec<Datum> = addresses.iter().map(|&address| Constant::from(address as i64).into()).collect();
        let signature = Signature { params: arguments.iter().map(Datum::kind).collect(), results: Vec::new() };
        let executable = Executable::compile(&program, signature).unwrap();
        executable
            .call(&mut Region::reserve().unwrap(), 0, &arguments)
            .map_or_else(|failure| failure.status, |_| Status::Ok)
    }

    pub const PLAIN: Setting = Setting { level: CpuLevel::Baseline, linkage: Linkage::Local, lanes: None };
}

pub fn machine_program() -> Program {
    Program { stage: Stage::Machine, ..Program::default() }
}

pub fn call_and_exit(builder: &mut Builder, callee: FuncId, args: &[Value]) {
    let status = builder.emit_many(Op::Call(callee), args, [Scalar::I32.into()]);
    builder.perform(Op::Exit, &status);
}

pub fn load_at(builder: &mut Builder, ty: impl Into<Type>, base: Value, index: usize) -> Value {
    let (ty, index) = (ty.into(), builder.intern(index as i64));
    builder.emit_typed(Op::Load(ty.scalar().into()), &[base, index], ty)
}

pub fn store_at(builder: &mut Builder, base: Value, index: usize, value: Value) {
    let index = builder.intern(index as i64);
    builder.store(base, index, value);
}

/// A loop over the `I64` indices `0, step, …` below a positive count.
pub fn repeat(builder: &mut Builder, count: usize, step: usize, body: impl FnOnce(&mut Builder, Value)) {
    let (zero, mut open) = (builder.intern(0i64), builder.open_while());
    let index = builder.carry(&mut open, zero);
    body(builder, index.param);
    let next = builder.binary_with(BinaryOp::Add, index.param, step as i64);
    builder.set_next(&mut open, index, next);
    let again = builder.compare_with(CompareOp::Lt, next, count as i64);
    builder.close_while(open, again);
}

/// An array that ends where an unmapped page begins.
pub struct Buffer {
    scalar: Scalar,
    pub address: *mut u8,
    bytes: usize,
}

const PAGE: usize = 4096;

impl Buffer {
    pub fn new(scalar: Scalar, numbers: impl IntoIterator<Item = Constant>) -> Buffer {
        let size = scalar.bytes() as usize;
        let contents: Vec<u8> =
            numbers.into_iter().flat_map(|x| x.bits().to_le_bytes().into_iter().take(size)).collect();
        let (bytes, room) = (contents.len(), contents.len().next_multiple_of(PAGE));
        // SAFETY: the mapping is new, and holds the contents and one more page.
        unsafe {
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let start = libc::mmap(std::ptr::null_mut(), room + PAGE, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
            assert_eq!(libc::mprotect(start.add(room), PAGE, libc::PROT_NONE), 0);
            let address = start.cast::<u8>().add(room - bytes);
            address.copy_from(contents.as_ptr(), bytes);
            Buffer { scalar, address, bytes }
        }
    }

    pub fn of_integers(scalar: Scalar, numbers: impl IntoIterator<Item = usize>) -> Buffer {
        Buffer::new(scalar, numbers.into_iter().map(|number| Constant::integer(scalar, number as i128)))
    }

    pub fn zeros(scalar: Scalar, count: usize) -> Buffer {
        Buffer::of_integers(scalar, vec![0; count])
    }

    pub fn numbers(&self) -> Vec<Constant> {
        // SAFETY: `new` wrote so many bytes there.
        let bytes = unsafe { std::slice::from_raw_parts(self.address, self.bytes) };
        assert!(self.scalar != Scalar::Bool || bytes.iter().all(|&byte| byte <= 1), "a truth value is 0 or 1");
        Datum { shape: Vec::new(), elements: fsmooth_ir::Elements::Numbers(self.scalar, bytes.into()) }
            .numbers()
            .collect()
    }

    pub fn floats(&self) -> Vec<f64> {
        self.numbers().into_iter().map(Constant::to_float).collect()
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let room = self.bytes.next_multiple_of(PAGE);
        // SAFETY: this is the mapping that `new` made.
        unsafe { libc::munmap(self.address.sub(room - self.bytes).cast(), room + PAGE) };
    }
}
