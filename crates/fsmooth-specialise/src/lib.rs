//! The specialise stage.
