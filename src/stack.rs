//! The compiler recurses over trees, and programs recurse as they please, so both run on a very large stack.

use std::{io, panic, thread};

/// Only the pages that are touched cost memory.
const LARGEST: usize = 4 << 30;
const SMALLEST: usize = 32 << 20;

/// Proof of being on a thread that [`with_large_stack`] made.
#[derive(Clone, Copy)]
pub struct Stack {
    bytes: usize,
}

impl Stack {
    /// How much a program's recursion may use. It is well short of the whole, so that an endless one fails soon.
    pub fn recursion_budget(self) -> usize {
        (self.bytes / 2).min(512 << 20)
    }
}

/// Runs `work` on a new thread, with as large a stack as the system allows.
pub fn with_large_stack<T: Send>(work: impl Fn(Stack) -> T + Sync) -> io::Result<T> {
    let work = &work;
    thread::scope(|scope| {
        let mut bytes = LARGEST;
        loop {
            match thread::Builder::new().stack_size(bytes).spawn_scoped(scope, move || work(Stack { bytes })) {
                Ok(thread) => return Ok(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))),
                Err(_) if bytes > SMALLEST => bytes /= 4,
                Err(error) => return Err(error),
            }
        }
    })
}
