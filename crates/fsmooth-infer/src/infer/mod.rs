//! The walk over one unit's syntax tree, which resolves names, infers types and builds the typed tree together.
//!
//! As in F#, the type that the context expects flows into an expression, and what is learnt flows from left to right.
//! That is how `xs |> Array.map (fun r -> r.Length)` knows the type of `r` when it meets the dot.

mod annotations;
mod application;
mod arrays;
mod bindings;
mod comprehensions;
mod control;
mod declarations;
mod definitions;
mod expressions;
mod formats;
mod functions;
mod loops;
mod nodes;
mod paths;
mod patterns;
mod records;

use cranelift_entity::SecondaryMap;
use fsmooth_syntax::{Diagnostic, Span, ast};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Checker;
use crate::class::Class;
use crate::names::Names;
use crate::solve::{Constraints, Scheme};
use crate::tree::{ExpressionId, FunctionId, NumberType, Origin, Program, Type, TypeId, TypeVariable, Unit};
use crate::unify::Unifier;

/// The state of inference within one unit.
pub struct Inference<'c> {
    /// Its types are lent to the unifier until the end.
    pub program: &'c mut Program,
    pub scope: &'c mut Names,
    pub schemes: &'c mut SecondaryMap<FunctionId, Scheme>,
    member_operators: &'c mut FxHashSet<String>,
    pub origin: Origin,
    pub unifier: Unifier,
    pub constraints: Constraints,
    /// The variables that have been generalised.
    pub generics: FxHashSet<TypeVariable>,
    /// The functions that are not yet generalised, each with its uses so far.
    pub open_functions: FxHashMap<FunctionId, Vec<ExpressionId>>,
    pub diagnostics: Vec<Diagnostic>,
    /// The `'a`s in scope.
    pub type_variables: Vec<(String, TypeId)>,
    /// What the current module has defined so far.
    exports: Names,
    module_path: Vec<String>,
    entry_point: Option<FunctionId>,
    is_within_inline: bool,
    common: CommonTypes,
}

#[derive(Clone, Copy)]
struct CommonTypes {
    unit: TypeId,
    bool: TypeId,
    int: TypeId,
    string: TypeId,
}

impl<'c> Inference<'c> {
    pub fn run(
        checker: &'c mut Checker,
        file: &ast::File,
        name: &str,
        origin: Origin,
    ) -> Result<Unit, Vec<Diagnostic>> {
        let start = checker.checkpoint();
        let mut inference = Self::new(checker, origin);
        let statements = inference.file(file, name);
        inference.force_constraints();
        if inference.diagnostics.is_empty() {
            inference.finalise_types(start);
            if let Some(last) = inference.program.expressions.values().next_back() {
                inference.check_type_sizes(last.span);
            }
        }
        let Self { program, unifier, mut diagnostics, entry_point, .. } = inference;
        program.types = unifier.types;
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        diagnostics.dedup();
        if diagnostics.is_empty() { Ok(Unit { origin, statements, entry_point }) } else { Err(diagnostics) }
    }

    fn new(checker: &'c mut Checker, origin: Origin) -> Self {
        let Checker { program, scope, schemes, member_operators } = checker;
        let mut types = std::mem::take(&mut program.types);
        let [unit, bool, int, string] =
            [Type::Unit, Type::Bool, Type::Number(NumberType::Int), Type::String].map(|ty| types.intern(ty));
        Self {
            program,
            scope,
            schemes,
            member_operators,
            origin,
            unifier: Unifier::new(types),
            constraints: Constraints::default(),
            generics: FxHashSet::default(),
            open_functions: FxHashMap::default(),
            diagnostics: Vec::new(),
            type_variables: Vec::new(),
            exports: Names::default(),
            module_path: Vec::new(),
            entry_point: None,
            is_within_inline: false,
            common: CommonTypes { unit, bool, int, string },
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn fresh(&mut self) -> TypeId {
        self.unifier.fresh(Class::ANY)
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        self.unifier.types.intern(ty)
    }

    /// What is known so far of the outermost constructor of `ty`.
    pub fn shape_of(&mut self, ty: TypeId) -> Type {
        let head = self.unifier.head(ty);
        self.unifier.types[head].clone()
    }

    /// Makes the two types equal, or reports that what is at `span` has the wrong one.
    pub fn expect(&mut self, actual: TypeId, expected: TypeId, span: Span) {
        self.equate(actual, expected, span);
        self.wake();
    }

    /// [`Self::expect`] without waking any constraint.
    pub fn equate(&mut self, actual: TypeId, expected: TypeId, span: Span) {
        if let Err(mismatch) = self.unifier.unify(actual, expected) {
            self.report_mismatch(mismatch, actual, expected, span);
        }
    }

    /// Makes the two types equal if they can be.
    fn try_unify(&mut self, a: TypeId, b: TypeId) -> bool {
        let is_unified = self.unifier.unify(a, b).is_ok();
        self.wake();
        is_unified
    }

    /// Runs `check` and then forgets the values that it brought into scope.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scope.values.len();
        let result = check(self);
        self.scope.values.truncate(mark);
        result
    }
}
