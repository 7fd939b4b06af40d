//! Derives `f_size` from `f`, and decides which results of `f` go to a destination.
//!
//! `f_size` starts as "run `f` and give the extents of its results", and dead-code elimination removes the rest. If what
//! is left needs no element and no loop, the size is *cheap*: each call of `f` first calls `f_size`, and provides the
//! memory. Otherwise that would do the work twice, or exponentially often in a recursion, so `f` builds its result in the
//! region and slides it down.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{
    BinaryOp, Block, Effect, Effects, FuncId, Function, Op, Program, Scalar, SizeFunction, Sizing, Stmt, Values,
};
use fsmooth_opt::{Keep, remove_dead_code, tidy};

use crate::ownership::ProgramAliases;

/// How a function delivers its results.
#[derive(Clone, Default)]
pub struct Convention {
    /// Gives the extents of all the array results. If it is cheap, it takes only the scalar parameters.
    pub size: Option<SizeFunction>,
    /// The positions of the results that the caller provides memory for.
    pub destinations: Vec<usize>,
}

pub type Conventions = SecondaryMap<FuncId, Convention>;

/// Adds the size functions to the program, and a call of one before each call that needs it.
pub fn derive_sizes(program: &mut Program, aliases: &ProgramAliases) -> Conventions {
    let (mut conventions, mut effects) = (Conventions::new(), Effects::of_program(program));
    for group in program.recursion_groups() {
        for &id in &group {
            let function = &mut program.functions[id];
            let mut body = std::mem::take(&mut function.body);
            measure_before_calls(&mut body, function, &conventions);
            function.body = body;
            program.debug_verify(id, "sizes");
        }
        // Only now, since calls within the group have not been given sizes.
        let is_recursive = program.is_recursive(&group);
        for id in group.into_iter().filter(|&id| program.main != Some(id)).collect::<Vec<_>>() {
            let Some((size, sizing)) = size_of(&program.functions[id], &effects, &conventions) else { continue };
            let owned = &program.functions[id].owned;
            // A result that is part of an argument is already somewhere.
            let is_made = |slot: &usize| {
                let summary = &aliases.summaries[id][*slot];
                (summary.may_be_fresh || summary.params.is_empty())
                    && !summary.params.iter().any(|position| owned.contains(position))
            };
            // A size that may fail must not do so ahead of what the function prints.
            let may_go_first =
                effects.of_block(&size.values, &size.body) < Effect::Fails || effects.of_call(id) < Effect::Writes;
            let is_cheap = sizing == Sizing::FromShapes && !is_recursive && may_go_first;
            let destinations = array_results(&program.functions[id]).filter(|slot| is_cheap && is_made(slot)).collect();
            let effect = effects.of_block(&size.values, &size.body);
            let function = program.functions.push(size);
            effects.declare(function, effect);
            program.debug_verify(function, "sizes");
            conventions[id] = Convention { size: Some(SizeFunction { function, sizing }), destinations };
        }
    }
    conventions
}

/// The positions of the arrays among a function's results.
pub fn array_results(function: &Function) -> impl Iterator<Item = usize> + '_ {
    (0..function.body.yields.len()).filter(|&slot| function.values.is_array(function.body.yields[slot]))
}

fn size_of(function: &Function, effects: &Effects, conventions: &Conventions) -> Option<(Function, Sizing)> {
    array_results(function).next()?;
    let (values, yields) = (&function.values, &function.body.yields);
    let extents = array_results(function).flat_map(|slot| &yields[slot - values.shape(yields[slot]).len()..slot]);
    let mut measured = Function { name: format!("{}_size", function.name), ..function.clone() };
    measured.body.yields = extents.copied().collect();

    let is_costly = |size: &Function| {
        size.body.any(&mut |stmt| match stmt.op {
            Op::Call(callee) => {
                !conventions.values().any(|other| other.size.is_some_and(|size| size.function == callee))
            }
            _ => {
                stmt.is_loop()
                    || stmt.args.iter().any(|&arg| size.values.is_array(arg))
                    || matches!(stmt.op, Op::Foreign(_) | Op::Load(_))
            }
        })
    };
    // Without its checks, it must not divide, and must not pass on an extent that a check would have refused.
    let mut unchecked = measured.clone();
    clamp_results(&mut unchecked);
    let unchecked = shrink(unchecked, effects, Keep::Nothing);
    let mut size = if !is_costly(&unchecked) && effects.of_block(&unchecked.values, &unchecked.body) < Effect::Guarded {
        unchecked
    } else {
        shrink(measured, effects, Keep::Guards)
    };
    if is_costly(&size) {
        return Some((size, Sizing::FromData));
    }
    size.body.params.retain(|param| !size.values.is_array(*param));
    size.owned.clear();
    Some((size, Sizing::FromShapes))
}

fn shrink(mut size: Function, effects: &Effects, keep: Keep) -> Function {
    // Twice, since a loop that is left with the shape of its rows shrinks to its first iteration.
    for _ in 0..2 {
        remove_dead_code(&mut size, effects, keep);
        tidy(&mut size, effects);
    }
    size
}

fn clamp_results(size: &mut Function) {
    let zero = size.values.intern(0);
    for extent in &mut size.body.yields {
        let unclamped = std::mem::replace(extent, size.values.fresh(Scalar::I32));
        size.body.stmts.push(Stmt::simple(*extent, Op::Binary(BinaryOp::Max), &[unclamped, zero], size.origin));
    }
}

/// Makes the extents of a call's results come from a call of the size function, so that they are known before it.
fn measure_before_calls(block: &mut Block, function: &mut Function, conventions: &Conventions) {
    for mut stmt in std::mem::take(&mut block.stmts) {
        stmt.blocks.iter_mut().for_each(|inner| measure_before_calls(inner, function, conventions));
        if let Op::Call(callee) = stmt.op
            && let Convention { size: Some(size), destinations } = &conventions[callee]
            && !destinations.is_empty()
        {
            let values = &mut function.values;
            let mut extents = Values::new();
            for slot in 0..stmt.results.len() {
                for extent in slot - values.shape(stmt.results[slot]).len()..slot {
                    extents.push(std::mem::replace(&mut stmt.results[extent], values.fresh(Scalar::I32)));
                }
            }
            let args = stmt.args.iter().copied().filter(|&arg| !values.is_array(arg)).collect();
            block.stmts.push(Stmt {
                results: extents,
                op: Op::Call(size.function),
                args,
                blocks: Vec::new(),
                origin: stmt.origin,
            });
        }
        block.stmts.push(stmt);
    }
}
