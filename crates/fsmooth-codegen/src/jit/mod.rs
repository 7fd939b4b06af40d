//! Runs a program in this process.

mod marshal;
mod region;

use std::ffi::CStr;
use std::mem::ManuallyDrop;

use cranelift_entity::PrimaryMap;
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::FuncOrDataId;
use fsmooth_ir::abi::{self, Context, Status};
use fsmooth_ir::{CpuLevel, Datum, Kind, Libm, Location, Origin, Program, RunFailure, Stage};

pub use region::Region;

use crate::code::{Code, Placement, Symbol};
use crate::compile::compile;
use crate::link::{DATA_ALIGNMENT, link};
use crate::{Error, cranelift};

type Main = unsafe extern "C" fn(context: *mut Context, arguments: *const u64, results: *mut u64) -> i32;

/// A program's `main`, as machine code.
pub struct Executable {
    main: Main,
    signature: Signature,
    locations: PrimaryMap<Origin, Location>,
    module: ManuallyDrop<JITModule>,
}

/// What `main` takes and gives, which the machine stage no longer says.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub params: Vec<Kind>,
    pub results: Vec<Kind>,
}

impl Signature {
    /// From a program at the array stage.
    pub fn of_main(program: &Program) -> Signature {
        assert_eq!(program.stage, Stage::Arrays);
        let main = &program.functions[program.main.expect("the program has a main function")];
        Signature { params: main.param_kinds(), results: main.result_kinds() }
    }
}

impl Executable {
    /// Compiles a program at the machine stage, whose `main` had this signature.
    pub fn compile(program: &Program, signature: Signature) -> Result<Executable, Error> {
        let compiled = compile(program, Placement::ThisProcess)?;
        let isa = cranelift::isa(CpuLevel::Baseline, Placement::ThisProcess)?;
        let mut builder = JITBuilder::with_isa(isa, cranelift_module::default_libcall_names());
        // The interpreter's own functions, so that the two agree. The dynamic linker finds the rest of C.
        builder.symbols(Libm::ALL.iter().map(|function| (function.name, function.address())));
        // One arena keeps code and data within reach of each other.
        builder.memory_provider(Box::new(ArenaMemoryProvider::new_with_size(room_for(&compiled)).map_err(Error::new)?));
        let mut module = JITModule::new(builder);
        let ids = link(&mut module, program, &compiled)?;
        module.finalize_definitions().map_err(Error::new)?;

        let FuncOrDataId::Func(main) = ids[&Symbol::Function(program.main.expect("the program has a main function"))]
        else {
            unreachable!("main is a function")
        };
        // SAFETY: this is the convention of `Program::main`.
        let main = unsafe { std::mem::transmute::<*const u8, Main>(module.get_finalized_function(main)) };
        Ok(Executable { main, signature, locations: program.locations.clone(), module: ManuallyDrop::new(module) })
    }

    /// Calls `main`, and flushes what it printed. Its recursion may use `stack_budget` bytes of this thread's stack.
    ///
    /// # Panics
    /// If the arguments do not match the signature.
    pub fn call(
        &self,
        region: &mut Region,
        stack_budget: usize,
        arguments: &[Datum],
    ) -> Result<Vec<Datum>, RunFailure> {
        assert!(
            arguments.iter().map(Datum::kind).eq(self.signature.params.iter().copied()),
            "wrong kinds of arguments"
        );
        let arguments = marshal::Arguments::new(arguments);
        let mut results = vec![0; marshal::word_count(&self.signature.results)];
        // SAFETY: all zeros is a valid context.
        let empty: Context = unsafe { std::mem::zeroed() };
        let free = region.bytes();
        let mut context =
            Context { top: free.start, limit: free.end, stack_budget, cpu_level: host_level() as i32, ..empty };

        // SAFETY: generated code checks its accesses, and touches only its arguments, the results and the region,
        // all of which outlive the call. `fflush` of null flushes every stream.
        let status = unsafe {
            let status = (self.main)(&mut context, arguments.words.as_ptr(), results.as_mut_ptr());
            libc::fflush(std::ptr::null_mut());
            status
        };
        match Status::ALL[status as usize] {
            // SAFETY: `main` has just written these results, and the region has not been used since.
            Status::Ok => Ok(unsafe { marshal::read_results(&self.signature.results, &results) }),
            status => Err(self.failure(status, &context)),
        }
    }

    fn failure(&self, status: Status, context: &Context) -> RunFailure {
        // SAFETY: a failure sets the message to a static string.
        let message =
            (!context.message.is_null()).then(|| unsafe { CStr::from_ptr(context.message) }.to_string_lossy());
        let message = message.unwrap_or_default();
        let origin = Origin::from_u32(context.origin);
        let position = self.locations.get(origin).map(|at| format!("{}:{}:{}: ", at.file, at.line, at.column));
        let cause = position.and_then(|position| message.strip_prefix(&position)).unwrap_or(&message);
        let written = String::from_utf8_lossy(&context.text[..context.text_length.min(abi::TEXT_CAPACITY)]);
        RunFailure { status, origin, message: abi::expand_message(cause, context.operands, &written) }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: no call is running, results are copied out, and the module is not used again.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}

/// At least the size of the code and its data, each in whole pages.
fn room_for(compiled: &[(Symbol, Code)]) -> usize {
    const PAGES: usize = 1 << 20;
    let symbols: rustc_hash::FxHashSet<&Symbol> =
        compiled.iter().flat_map(|(_, code)| &code.relocations).map(|at| &at.symbol).collect();
    let data = symbols.into_iter().map(|symbol| if let Symbol::Data(bytes) = symbol { bytes.len() } else { 0 });
    compiled.iter().map(|(_, code)| code.bytes.len()).chain(data).map(|bytes| bytes + DATA_ALIGNMENT).sum::<usize>()
        + PAGES
}

/// The levels that this machine can run, from the lowest.
pub fn host_levels() -> Vec<CpuLevel> {
    let levels = [CpuLevel::Baseline, CpuLevel::V2, CpuLevel::V3, CpuLevel::V4];
    levels.into_iter().filter(|&level| level <= host_level()).collect()
}

#[cfg(target_arch = "x86_64")]
fn host_level() -> CpuLevel {
    macro_rules! has {
        ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
    }
    let additions = [
        (CpuLevel::V2, has!("sse3" "ssse3" "sse4.1" "sse4.2" "popcnt")),
        (CpuLevel::V3, has!("avx" "avx2" "fma" "bmi1" "bmi2" "lzcnt")),
        (CpuLevel::V4, has!("avx512f" "avx512dq" "avx512bw" "avx512vl")),
    ];
    additions
        .into_iter()
        .take_while(|&(_, is_present)| is_present)
        .last()
        .map_or(CpuLevel::Baseline, |(level, _)| level)
}

#[cfg(not(target_arch = "x86_64"))]
fn host_level() -> CpuLevel {
    CpuLevel::Baseline
}
