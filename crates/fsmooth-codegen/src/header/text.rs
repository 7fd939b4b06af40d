//! Users' names and comments, in forms that C cannot mistake for anything else.

use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The keywords of C and C++, and the lower-case macros of compilers and the standard headers.
const RESERVED: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class \
    co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype \
    default delete do double dynamic_cast else enum errno explicit export extern false float for friend goto i386 if \
    imaginary inline int linux long math_errhandling mutable namespace new noexcept noreturn not not_eq nullptr \
    operator or or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof \
    static static_assert static_cast stderr stdin stdout struct switch template this thread_local throw true try \
    typedef typeid typename typeof typeof_unqual union unix unsigned using virtual void volatile while xor xor_eq";

/// The names of one function's parameters.
#[derive(Default)]
pub struct Identifiers(FxHashSet<String>);

impl Identifiers {
    /// A new identifier, as like the wanted name as is safe.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).join("_");
        // Capitals are for macros, and the rest for types.
        let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.starts_with("fs_");
        if !is_plain {
            name = format!("arg_{name}").trim_end_matches('_').into();
        }
        if name.ends_with("_t") || RESERVED.split(' ').contains(&name[..]) {
            name += "_arg";
        }
        let mut candidates = [name.clone()].into_iter().chain((2..).map(|count| format!("{name}_{count}")));
        candidates.find(|candidate| self.0.insert(candidate.clone())).expect("some number is free")
    }
}

/// A block comment on lines of its own.
pub fn comment(text: &str) -> String {
    let is_bidirectional = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let line = |line: &str| {
        let mut safe = String::new();
        for c in line.chars().map(|c| if c.is_control() || is_bidirectional(c) { ' ' } else { c }) {
            // Nothing may open or close a comment, or form a trigraph.
            if matches!((safe.chars().last(), c), (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')) {
                safe.push(' ');
            }
            safe.push(c);
        }
        // A backslash at the end would join the next line.
        safe.trim_end().to_owned() + if safe.trim_end().ends_with('\\') { "." } else { "" }
    };
    format!("/* {} */\n", text.lines().map(line).join("\n   ").replace("\n   \n", "\n\n"))
}
