//! Places compiled code and its data in one of Cranelift's modules: an object file, or this process.

use cranelift_module::{DataDescription, FuncOrDataId, Linkage, Module, ModuleReloc};
use fsmooth_ir::Program;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::code::{Code, Symbol};

/// The most that any data is aligned to: the size of the widest vector.
pub const DATA_ALIGNMENT: usize = 64;

/// Gives the module's name for each symbol.
pub fn link<'a>(
    module: &mut impl Module,
    program: &Program,
    compiled: &'a [(Symbol, Code)],
) -> Result<FxHashMap<&'a Symbol, FuncOrDataId>, Error> {
    let mut ids = FxHashMap::default();
    let mut id_of = |module: &mut _, symbol: &'a Symbol| {
        if let Some(&id) = ids.get(symbol) {
            return Ok(id);
        }
        let id = declare(module, program, symbol)?;
        ids.insert(symbol, id);
        Ok::<_, Error>(id)
    };
    for (symbol, code) in compiled {
        let mut relocations = Vec::new();
        for at in &code.relocations {
            let name = id_of(module, &at.symbol)?.into();
            relocations.push(ModuleReloc { offset: at.offset, kind: at.kind, name, addend: at.addend });
        }
        let FuncOrDataId::Func(id) = id_of(module, symbol)? else { unreachable!("only functions have code") };
        module.define_function_bytes(id, code.alignment, &code.bytes, &relocations).map_err(Error::new)?;
    }
    Ok(ids)
}

/// Data is also defined.
fn declare(module: &mut impl Module, program: &Program, symbol: &Symbol) -> Result<FuncOrDataId, Error> {
    let linkage = match *symbol {
        Symbol::Data(ref bytes) => {
            let mut data = DataDescription::new();
            // Even nothing needs an address.
            data.define(if bytes.is_empty() { [0].into() } else { bytes[..].into() });
            data.set_align(bytes.len().next_power_of_two().clamp(8, DATA_ALIGNMENT) as u64);
            let id = module.declare_anonymous_data(false, false).map_err(Error::new)?;
            return module.define_data(id, &data).map(|()| FuncOrDataId::Data(id)).map_err(Error::new);
        }
        Symbol::CGlobal(name) => {
            return module.declare_data(name, Linkage::Import, true, false).map(FuncOrDataId::Data).map_err(Error::new);
        }
        Symbol::CFunction(_) => Linkage::Import,
        Symbol::Function(id) if program.functions[id].linkage == fsmooth_ir::Linkage::Exported => Linkage::Export,
        Symbol::Function(_) | Symbol::DetectCpu => Linkage::Local,
    };
    // The code is compiled already, so the module has no use for its signature.
    let signature = module.make_signature();
    module.declare_function(&symbol.name(program), linkage, &signature).map(FuncOrDataId::Func).map_err(Error::new)
}
