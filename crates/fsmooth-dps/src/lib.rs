//! From pure functions of arrays to code that a processor can run, with no garbage collector.
//!
//! [`pass_destinations`] derives `f_size` and `f_dps` for each function. [`to_machine`] vectorises the loops, and spells
//! out checks, the region and the C entry points. This crate knows how wide vectors are, but no instruction set.

mod lower;
mod machine;
mod ownership;
mod sizes;
mod vectorise;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use fsmooth_ir::{Effects, FuncId, Program, SizeFunction, Stage};

use self::lower::{Surroundings, lower};
pub use self::machine::{to_machine, to_scalar_machine};
use self::ownership::{ProgramAliases, Updates};

/// Takes a program from the array stage to the memory stage.
pub fn pass_destinations(mut program: Program) -> Program {
    ownership::insert_copies(&mut program);
    let mut aliases = ProgramAliases::new(&program, Updates::InPlace);
    let originals = program.callees_first();
    let conventions = sizes::derive_sizes(&mut program, &aliases);

    // Each function follows its size function. An export needs a version of its own if it would slide a result.
    let mut versions: PrimaryMap<FuncId, (FuncId, Vec<usize>)> = PrimaryMap::new();
    let mut lowered = SecondaryMap::new();
    for id in originals {
        if let Some(size) = conventions[id].size {
            aliases.refresh(&program, size.function, Updates::InPlace);
            lowered[size.function] = versions.push((size.function, Vec::new()));
        }
        lowered[id] = versions.push((id, conventions[id].destinations.clone()));
    }
    let mut exports = program.exports.clone();
    for export in &mut exports {
        let id = export.function;
        let all: Vec<_> = sizes::array_results(&program.functions[id]).collect();
        export.sizing = conventions[id].size.map(|size| SizeFunction { function: lowered[size.function], ..size });
        export.function = if all == conventions[id].destinations { lowered[id] } else { versions.push((id, all)) };
    }

    let main = program.main.map(|main| lowered[main]);
    let surroundings =
        Surroundings { program: &program, effects: Effects::of_program(&program), aliases, conventions, lowered };
    let functions = versions.values().map(|(id, destinations)| lower(&surroundings, *id, destinations)).collect();
    let mut program = Program { stage: Stage::Memory, functions, main, exports, ..program };
    let effects = Effects::of_program(&program);
    for id in (0..program.functions.len()).map(FuncId::new) {
        program.debug_verify(id, "destinations");
        fsmooth_opt::split_at_borders(&mut program.functions[id]);
        fsmooth_opt::tidy(&mut program.functions[id], &effects);
    }
    program
}
