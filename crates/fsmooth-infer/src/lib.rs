//! Name resolution and type inference: from the syntax tree to the typed [`tree`].
//!
//! This crate knows F#'s rules for names and types, and reduces sugar to a few forms. It must never know how a value
//! is laid out or computed, and it does no I/O.

pub mod tree;
