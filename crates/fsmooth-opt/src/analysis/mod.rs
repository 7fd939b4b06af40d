//! What passes find out about a function. An analysis changes nothing, and says "unknown" when in doubt.

mod definitions;
mod facts;
mod unchanging;

pub use definitions::{Definitions, Variation};
pub use facts::Facts;
pub(crate) use unchanging::Unchanging;
