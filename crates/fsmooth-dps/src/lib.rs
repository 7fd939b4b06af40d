//! The dps stage.
