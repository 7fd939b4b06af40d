//! Compiles every function of a program, each by its emitter, on several threads where that pays.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use fsmooth_ir::{Program, Stage};
use itertools::Itertools;

use crate::code::{Code, Placement, Symbol};
use crate::legalise::{Target, legalise};
use crate::{Error, cranelift, lir, x86};

/// Emitting this many instructions takes several times as long as starting a thread.
const INSTRUCTIONS_PER_THREAD: usize = 300;

/// The code of each function, callees first. It does not depend on the number of threads.
pub fn compile(program: &Program, placement: Placement) -> Result<Vec<(Symbol, Code)>, Error> {
    assert_eq!(program.stage, Stage::Machine);
    let ids = program.callees_first();
    // Legalising recurses as deep as the source is nested, so it stays on the caller's large stack.
    let functions: Vec<lir::Function> = ids.iter().map(|&id| legalise(program, id)).collect();
    let emit = |position: usize| {
        let function = &functions[position];
        match Target::of(&program.functions[ids[position]]) {
            Target::Cranelift => cranelift::emit(function, &*cranelift::isa(function.level, placement)?),
            Target::Avx2 | Target::Avx512 => x86::emit(function, placement),
        }
    };
    let codes = largest_first(&functions.iter().map(|function| function.insts.len()).collect_vec(), emit);

    let mut compiled: Vec<_> =
        ids.iter().zip(codes).map(|(&id, code)| Ok((Symbol::Function(id), code?))).try_collect()?;
    if functions.iter().flat_map(|function| function.symbols.values()).contains(&Symbol::DetectCpu) {
        compiled.push((Symbol::DetectCpu, x86::detect_cpu()));
    }
    Ok(compiled)
}

/// Does a job for each size, and gives the results in their order.
fn largest_first<T: Send + Sync>(sizes: &[usize], job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let queue = (0..sizes.len()).sorted_by_key(|&position| Reverse(sizes[position])).collect_vec();
    let results = sizes.iter().map(|_| OnceLock::new()).collect_vec();
    let taken = AtomicUsize::new(0);
    let work = || {
        while let Some(&position) = queue.get(taken.fetch_add(1, Ordering::Relaxed)) {
            results[position].get_or_init(|| job(position));
        }
    };
    let shareable: usize = queue.iter().skip(1).map(|&position| sizes[position]).sum();
    let helpers = match (shareable / INSTRUCTIONS_PER_THREAD).min(sizes.len().saturating_sub(1)) {
        0 => 0,
        wanted => wanted.min(thread::available_parallelism().map_or(0, |cores| cores.get() - 1)),
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        (0..helpers).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
