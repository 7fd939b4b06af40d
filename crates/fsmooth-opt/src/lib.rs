//! The opt stage.
