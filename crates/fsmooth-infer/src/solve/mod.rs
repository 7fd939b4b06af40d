//! What unification alone cannot decide: the meaning of arithmetic, which variables are generic, and defaults.

mod defaults;
mod generalise;
mod operators;
mod overloads;

pub use generalise::Scheme;
pub use operators::{Constraints, Requirement};
