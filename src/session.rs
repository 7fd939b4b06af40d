//! The front end: the library and the user's files, checked, and ready to be specialised.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bumpalo::Bump;
use fsmooth_infer::Checker;
use fsmooth_infer::tree::{Origin, UnitId};
use fsmooth_ir::Program;
use fsmooth_specialise::Selection;
use fsmooth_syntax::{Diagnostic, FileId, SourceMap, Span, ast};

use crate::load::{self, Loader};
use crate::{Error, library};

pub struct Session {
    sources: SourceMap,
    pub checker: Checker,
}

/// What a piece of text added to a session.
pub struct Added {
    /// The files that it loads, and then its own.
    pub units: Vec<UnitId>,
    /// Its bindings and statements, but for those inside modules.
    pub outermost: Vec<Span>,
}

impl Default for Session {
    /// A session that holds the library.
    fn default() -> Self {
        let mut session = Session { sources: SourceMap::default(), checker: Checker::default() };
        let arena = Bump::new();
        for (name, text) in library::FILES {
            let file = session.sources.add(*name, text);
            let tree = fsmooth_syntax::parse(&arena, &session.sources, file).map_err(|errors| errors.diagnostics);
            if let Err(diagnostics) = tree.and_then(|tree| session.checker.add(&tree, name, Origin::Library)) {
                Error::Refused(diagnostics).print(&session.sources);
                panic!("the built-in library is not valid F~");
            }
        }
        session
    }
}

impl Session {
    /// Adds files in order, each after those that it loads.
    pub fn add_files(&mut self, paths: &[PathBuf]) -> Result<Vec<UnitId>, Error> {
        let arena = Bump::new();
        let mut loader = Loader::new(&arena, &mut self.sources);
        for path in paths {
            loader.file(path).map_err(|cause| Error::File { action: "read", path: path.clone(), cause })?;
        }
        let trees = loader.finish()?;
        self.check(&trees, Origin::File)
    }

    /// Adds text as the REPL does: its definitions stay in scope, and a final expression is named `it`.
    pub fn add_input(&mut self, name: &str, text: &str) -> Result<Added, Error> {
        let arena = Bump::new();
        let mut loader = Loader::new(&arena, &mut self.sources);
        loader.text(Path::new(name), text);
        let trees = loader.finish()?;
        let declarations = trees.last().into_iter().flat_map(|(_, own)| own.declarations);
        let outermost = declarations.flat_map(|declaration| match declaration {
            ast::Declaration::Let(group) => group.bindings.iter().map(|binding| binding.span).collect(),
            ast::Declaration::Do(statement) => vec![statement.span],
            _ => Vec::new(),
        });
        Ok(Added { outermost: outermost.collect(), units: self.check(&trees, Origin::Interactive)? })
    }

    /// Stops at the first file with errors, since the files after it would only echo them.
    fn check(&mut self, trees: &[(FileId, ast::File)], origin_of_last: Origin) -> Result<Vec<UnitId>, Error> {
        let checked = trees.iter().enumerate().map(|(index, (file, tree))| {
            match if index + 1 == trees.len() { origin_of_last } else { Origin::File } {
                Origin::Interactive => self.checker.add(tree, "", Origin::Interactive),
                origin => self.checker.add(tree, self.sources.name(*file), origin),
            }
        });
        Ok(checked.collect::<Result<_, _>>()?)
    }

    /// The whole program. Its `main` takes the command-line arguments and gives the exit status.
    pub fn executable(&self) -> Result<Program, Error> {
        Ok(fsmooth_specialise::executable(self.checker.program(), &self.sources)?)
    }

    /// The functions of `selection`, to be called from C, and a note on each that was skipped.
    pub fn exports(&self, selection: &Selection) -> Result<(Program, Vec<Diagnostic>), Error> {
        Ok(fsmooth_specialise::exports(self.checker.program(), &self.sources, selection)?)
    }

    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// The files that have been read, by their [identity](load::identity).
    pub(crate) fn paths(&self) -> HashSet<PathBuf> {
        let users_files = self.sources.files().skip(library::FILES.len());
        users_files.map(|file| load::identity(Path::new(self.sources.name(file)))).collect()
    }
}
