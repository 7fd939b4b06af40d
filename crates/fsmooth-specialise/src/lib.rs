//! Specialisation: from the typed tree to first-order, monomorphic IR, in which nothing is mutable.
//!
//! It is an abstract interpreter. It runs the typed tree on *symbolic* values, whose structure is known now and whose
//! numbers are IR values, and emits IR for whatever it cannot do now.
//!
//! | folder      | job |
//! |-------------|-----|
//! | `symbolic/` | values, their layouts, and their flat form at a boundary |
//! | `heap/`     | mutable variables and arrays, and which of them may share memory |
//! | `evaluate/` | expressions, patterns, operators, primitives, comparison and printing |
//! | `arrays/`   | reading, making and writing arrays, under the write rule |
//! | `control/`  | what branches and loops do to values and to the heap |
//! | `call/`     | closures, and one IR function for each static shape of a function's arguments |
//! | `entry/`    | executables, C exports and interactive sessions |
//! | `finish/`   | IR to IR: tail calls become loops, and unused functions go |
//!
//! This crate knows nothing of the source's syntax, nor of memory: an `Update` means a new array, and it is for later
//! passes to make that a store.

mod arrays;
mod call;
mod control;
mod entry;
mod evaluate;
mod finish;
mod heap;
mod refusal;
mod specialiser;
mod symbolic;
mod variables;

pub use entry::{Input, Pending, Selection, Session, executable, exports};
