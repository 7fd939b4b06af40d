//! C names for exports. They get suffixes such as `_dps`, so none can be a keyword.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::finish::unique_name;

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
        let name = operator_name(name).unwrap_or_else(|| name.to_owned());
        let qualified: Vec<&str> = path.iter().chain([&name]).map(String::as_str).collect();
        unique_name(&mut self.taken, &identifier(&format!("{}{}", self.prefix, qualified.join("_"))))
    }
}

/// F#'s own name for an operator, such as `op_PlusDot` for `+.`.
fn operator_name(name: &str) -> Option<String> {
    const SYMBOLS: &str = "+-*/%.<>=!&|^~?@$";
    const WORDS: &str =
        "Plus Minus Multiply Divide Percent Dot Less Greater Equals Bang Amp Bar Hat Twiddle Qmark At Dollar";
    let words = name.chars().map(|symbol| WORDS.split(' ').nth(SYMBOLS.find(symbol)?));
    Some(format!("op_{}", words.collect::<Option<String>>()?))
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
