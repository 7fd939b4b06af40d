//! C names for exports. They get suffixes such as `_dps`, so none can be a keyword.

use std::fmt::Write;

use rustc_hash::FxHashSet;

pub struct CNames<'a> {
    prefix: &'a str,
    taken: FxHashSet<String>,
}

impl<'a> CNames<'a> {
    pub fn new(prefix: &'a str) -> Self {
        CNames { prefix, taken: FxHashSet::default() }
    }

    /// A name that no earlier export has. A function in a nested module gets the module's name first.
    pub fn give(&mut self, path: &[String], name: &str) -> String {
        let qualified: Vec<&str> = path.iter().map(String::as_str).chain([name]).collect();
        crate::finish::unique_name(&mut self.taken, &identifier(&format!("{}{}", self.prefix, qualified.join("_"))))
    }
}

/// Spells out what C does not allow: `f'` is `f_prime`, and `σ` is `u03c3`.
fn identifier(name: &str) -> String {
    let mut spelt = String::from(if name.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" });
    for character in name.chars() {
        match character {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => spelt.push(character),
            ' ' => spelt.push('_'),
            '\'' => spelt.push_str("_prime"),
            _ => write!(spelt, "u{:04x}", u32::from(character)).expect("a string can grow"),
        }
    }
    spelt
}
