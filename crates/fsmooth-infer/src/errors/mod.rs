//! The wording of errors that need more than a line: each names the cause in the user's terms, and a way out.

mod mismatch;
mod misuse;
mod outside_subset;
mod unknown;

/// "1 field", "2 fields"
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
