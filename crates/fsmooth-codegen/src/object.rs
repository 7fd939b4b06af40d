//! Object files: position-independent, with nothing writable and nothing to run at start-up.

use cranelift_object::{ObjectBuilder, ObjectModule};
use fsmooth_ir::{CpuLevel, Program};

use crate::code::Placement;
use crate::compile::compile;
use crate::link::link;
use crate::{Error, cranelift};

/// The bytes of an object file for the host's system, with a global symbol for each exported function.
pub fn object(program: &Program) -> Result<Vec<u8>, Error> {
    let isa = cranelift::isa(CpuLevel::Baseline, Placement::Object)?;
    let builder = ObjectBuilder::new(isa, "fsc", cranelift_module::default_libcall_names()).map_err(Error::new)?;
    let mut module = ObjectModule::new(builder);
    link(&mut module, program, &compile(program, Placement::Object)?)?;
    module.finish().emit().map_err(Error::new)
}
