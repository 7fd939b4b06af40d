//! Source files, and places in them.

use std::fmt;
use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};

/// Every file that a compilation has read.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: PrimaryMap<FileId, SourceFile>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

#[derive(Debug)]
struct SourceFile {
    name: String,
    text: String,
    line_starts: Vec<u32>,
    /// The bytes that do not start a character.
    continuations: Vec<u32>,
}

impl SourceMap {
    /// Adds a file, less its byte-order mark. Spans count bytes of the text that [`Self::text`] gives.
    pub fn add(&mut self, name: impl Into<String>, text: &str) -> FileId {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        let continuations = (0..text.len()).filter(|&at| !text.is_char_boundary(at)).map(|at| at as u32).collect();
        self.files.push(SourceFile { name: name.into(), text: text.to_owned(), line_starts, continuations })
    }

    /// In the order in which they were added.
    pub fn files(&self) -> impl DoubleEndedIterator<Item = FileId> + use<> {
        self.files.keys()
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.files[file].name
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file].text
    }

    /// Where a span starts.
    pub fn location(&self, span: Span) -> Location<'_> {
        let file = &self.files[span.file];
        let line = file.line_starts.partition_point(|&start| start <= span.start);
        let characters_before = |at: u32| at - file.continuations.partition_point(|&byte| byte < at) as u32;
        let column = characters_before(span.start) - characters_before(file.line_starts[line - 1]) + 1;
        Location { file: &file.name, line: line as u32, column }
    }
}

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place as people name it, shown as `file:line:column`. Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
