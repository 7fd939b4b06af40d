//! The optimiser.

mod rewrite;

pub use rewrite::{Entry, Rewrite, Rewriter};
