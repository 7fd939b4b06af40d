//! From the memory stage to the machine stage: one copy of the program for each CPU level, and the ways into them.

mod address;
mod emitter;
mod entry;
mod expand;
mod foreign;
mod outline;
mod region;

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{CpuLevel, Effects, FuncId, Function, Program, Scalar, Stage, Value};
use fsmooth_opt::{Keep, remove_dead_code};

use self::entry::Entries;

/// The levels ascend. With several, each entry point picks the best that the processor has, or else the first.
pub fn to_machine(program: Program, levels: &[CpuLevel]) -> Program {
    spell_out(program, levels, outline::vectorise_program)
}

/// As [`to_machine`], with no vectors at all.
pub fn to_scalar_machine(program: Program) -> Program {
    spell_out(program, &[CpuLevel::Baseline], |_, _| ())
}

fn spell_out(program: Program, levels: &[CpuLevel], vectorise: fn(&mut Program, CpuLevel)) -> Program {
    let mut machine = Program { stage: Stage::Machine, locations: program.locations.clone(), ..Program::default() };
    let mut versions = Vec::new();
    for &level in levels {
        let mut version = program.clone();
        vectorise(&mut version, level);
        versions.push((level, append(&mut machine, &version, level)));
        machine.remarks = version.remarks;
    }
    let entries = Entries::new(&program, versions);
    machine.main = program.main.map(|main| entries.add_main(&mut machine, main));
    machine.exports = program.exports.iter().map(|export| entries.add_export(&mut machine, export)).collect();
    machine
}

/// Adds the functions of one level, and gives their new numbers.
fn append(machine: &mut Program, version: &Program, level: CpuLevel) -> SecondaryMap<FuncId, FuncId> {
    let (groups, mut numbers) = (version.recursion_groups(), SecondaryMap::new());
    for &id in groups.iter().flatten() {
        numbers[id] =
            machine.functions.push(Function { linkage: version.functions[id].linkage, ..Function::default() });
    }
    for group in &groups {
        for &id in group {
            let mut function = expand::expand(&version.functions[id], machine, &numbers, version.is_recursive(group));
            // Every call is followed by a test of its status, which keeps it.
            remove_dead_code(&mut function, &Effects::default(), Keep::Effects);
            machine.functions[numbers[id]] = Function { level, ..function };
        }
        group.iter().for_each(|&id| machine.debug_verify(numbers[id], "expand"));
    }
    numbers
}

fn scalars(function: &Function, values: &[Value]) -> Vec<Scalar> {
    values.iter().map(|&value| function.values.scalar(value)).collect()
}
