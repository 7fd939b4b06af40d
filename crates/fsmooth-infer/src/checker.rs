//! The state that outlives a unit: the program so far, and the names that the next unit can see.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use fsmooth_syntax::{Diagnostic, ast};
use rustc_hash::FxHashSet;

use crate::infer::Inference;
use crate::names::{Mark, Names};
use crate::solve::Scheme;
use crate::tree::{FunctionId, Origin, Program, TypesMark, UnitId};
use crate::{builtins, captures};

/// Checks the library, then files and REPL inputs, one at a time.
#[derive(Clone)]
pub struct Checker {
    pub(crate) program: Program,
    pub(crate) scope: Names,
    pub(crate) schemes: SecondaryMap<FunctionId, Scheme>,
    /// The operators that some type may have a member for. All others are checked without looking.
    pub(crate) member_operators: FxHashSet<String>,
}

/// A state that a [`Checker`] can return to, at a cost in proportion to what was added since.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    scope: Mark,
    types: TypesMark,
    units: usize,
    pub(crate) functions: usize,
    pub(crate) variables: usize,
    pub(crate) expressions: usize,
    pub(crate) patterns: usize,
}

impl Default for Checker {
    fn default() -> Self {
        let mut program = Program::default();
        let scope = builtins::scope(&mut program.types);
        Self { program, scope, schemes: SecondaryMap::new(), member_operators: FxHashSet::default() }
    }
}

impl Checker {
    /// Checks one unit and appends it to the program. A unit with errors leaves no trace.
    ///
    /// As in F#, a file without a header is a module named after the last part of `file_name`.
    pub fn add(&mut self, file: &ast::File, file_name: &str, origin: Origin) -> Result<UnitId, Vec<Diagnostic>> {
        let start = self.checkpoint();
        let unit = Inference::run(self, file, file_name, origin).inspect_err(|_| self.roll_back(start))?;
        captures::analyse(&mut self.program, start.functions);
        Ok(self.program.units.push(unit))
    }

    /// Makes the public names of the file added last visible without a qualifier, as a REPL wants of a loaded file.
    pub fn open_last_file(&mut self) {
        let Some(mut module) = self.scope.modules.newest().cloned() else { return };
        while let Some(inner) = module.names.modules.newest().filter(|_| module.is_prefix).cloned() {
            module = inner;
        }
        self.scope.open(&module.names, Origin::Interactive);
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let Program { units, functions, variables, expressions, patterns, types, .. } = &self.program;
        Checkpoint {
            scope: self.scope.mark(),
            types: types.mark(),
            units: units.len(),
            functions: functions.len(),
            variables: variables.len(),
            expressions: expressions.len(),
            patterns: patterns.len(),
        }
    }

    /// Forgets the units added since the checkpoint.
    pub fn roll_back(&mut self, to: Checkpoint) {
        self.scope.truncate(to.scope);
        self.schemes.resize(to.functions);
        let program = &mut self.program;
        program.types.truncate(to.types);
        truncate(&mut program.units, to.units);
        truncate(&mut program.functions, to.functions);
        truncate(&mut program.variables, to.variables);
        truncate(&mut program.expressions, to.expressions);
        truncate(&mut program.patterns, to.patterns);
    }
}

pub(crate) fn truncate<K: EntityRef, V>(table: &mut PrimaryMap<K, V>, length: usize) {
    let mut values = Vec::from(std::mem::take(table));
    values.truncate(length);
    *table = values.into();
}
