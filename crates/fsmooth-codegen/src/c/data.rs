//! Read-only bytes: text is a string literal, and the rest is in tables that all versions of the program share.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The longest string literal that every C99 compiler accepts.
const LONGEST_LITERAL: usize = 4095;
const BYTES_PER_LINE: usize = 24;

#[derive(Default)]
pub struct Tables(FxHashMap<Arc<[u8]>, usize>);

impl Tables {
    /// An expression for the address of the bytes.
    pub fn address(&mut self, bytes: &Arc<[u8]>) -> String {
        match bytes.split_last() {
            Some((0, text)) if text.len() <= LONGEST_LITERAL && !text.contains(&0) => {
                format!("(char *)\"{}\"", text.iter().map(escape).format(""))
            }
            _ => {
                let next = self.0.len();
                format!("(char *)fs_table{}", self.0.entry(bytes.clone()).or_insert(next))
            }
        }
    }

    pub fn definitions(&self) -> String {
        let define = |(bytes, number): (&Arc<[u8]>, &usize)| {
            // C has no empty arrays.
            let bytes = if bytes.is_empty() { &[0] } else { &bytes[..] };
            let lines = bytes.chunks(BYTES_PER_LINE).map(|line| line.iter().format(",")).format(",\n    ");
            format!("static const unsigned char fs_table{number}[] FS_TABLE = {{\n    {lines}\n}};\n")
        };
        self.0.iter().sorted_by_key(|&(_, number)| number).map(define).collect()
    }
}

/// A question mark could start a trigraph, and an escape of fewer than three digits could swallow the next byte.
fn escape(&byte: &u8) -> String {
    match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b'\n' => "\\n".into(),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    }
}
