//! Name resolution and type inference: from the syntax tree to the typed [`tree`].
//!
//! This crate knows F#'s rules for names and types, and reduces sugar to a few forms. It must never know how a value
//! is laid out or computed, and it does no I/O.
//!
//! | module | job |
//! |---|---|
//! | `checker` | adds units to a program, and takes them back |
//! | `names`, `builtins` | what names mean, and those that no file defines |
//! | `unify` | equations between types |
//! | `infer` | the walk over the syntax tree |
//! | `solve` | arithmetic whose types are not yet known, and generalisation |
//! | `errors` | the wording of type errors, unknown names and F# outside the subset |
//! | `captures` | free variables and recursion |

mod builtins;
mod captures;
mod checker;
mod class;
mod errors;
mod infer;
mod names;
mod solve;
pub mod tree;
mod unify;

pub use checker::{Checker, Checkpoint};
