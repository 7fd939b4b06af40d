//! Reads and parses source files, and those that they `#load`.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bumpalo::Bump;
use fsmooth_syntax::{Diagnostic, FileId, SourceMap, ast};

use crate::Error;

const LARGEST_FILE: u64 = 64 << 20;

/// Gathers syntax trees, and the syntax errors of all the files.
pub struct Loader<'a, 's> {
    arena: &'a Bump,
    sources: &'s mut SourceMap,
    trees: Vec<(FileId, ast::File<'a>)>,
    errors: Vec<Diagnostic>,
    /// A file is loaded once, however often and by whatever path it is named.
    seen: HashSet<PathBuf>,
    /// The files whose `#load`s are being followed.
    loading: Vec<PathBuf>,
}

impl<'a, 's> Loader<'a, 's> {
    pub fn new(arena: &'a Bump, sources: &'s mut SourceMap) -> Self {
        Self { arena, sources, trees: Vec::new(), errors: Vec::new(), seen: HashSet::new(), loading: Vec::new() }
    }

    pub fn file(&mut self, path: &Path) -> io::Result<()> {
        let identity = identity(path);
        if self.loading.contains(&identity) {
            return Err(io::Error::other("it is being loaded already, so the files load each other"));
        }
        if !self.seen.contains(&identity) {
            let text = read(path)?;
            self.seen.insert(identity.clone());
            self.loading.push(identity);
            self.text(path, &text);
            self.loading.pop();
        }
        Ok(())
    }

    /// A `#load` in the text is relative to the folder of `path`.
    pub fn text(&mut self, path: &Path, text: &str) {
        let file = self.sources.add(path.to_string_lossy(), text);
        let tree = match fsmooth_syntax::parse(self.arena, self.sources, file) {
            Ok(tree) => tree,
            Err(errors) => return self.errors.extend(errors.diagnostics),
        };
        for declaration in tree.declarations {
            if let &ast::Declaration::Load { path: relative, span } = declaration
                && let Err(cause) = self.file(&path.with_file_name(relative))
            {
                let error = Diagnostic::error("load", span, format!("cannot load `{relative}`: {cause}"));
                self.errors.push(error.with_help("give the path of another source file, relative to this one"));
            }
        }
        self.trees.push((file, tree));
    }

    /// Each tree comes after those that it loads.
    pub fn finish(self) -> Result<Vec<(FileId, ast::File<'a>)>, Error> {
        if self.errors.is_empty() { Ok(self.trees) } else { Err(Error::Refused(self.errors)) }
    }
}

/// The same for every path to one file.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other(format!("a source file may have at most {} MiB", LARGEST_FILE >> 20)));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
}
