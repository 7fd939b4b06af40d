//! Let-polymorphism: making a function generic in the variables that only it mentions, and instantiating it again.

use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Requirement;
use super::operators::Effort;
use crate::class::Class;
use crate::errors::count;
use crate::infer::Inference;
use crate::tree::{ExpressionId, ExpressionKind, FunctionId, Type, TypeId, TypeVariable};
use crate::unify::Unknown;

/// Requirements can double at each `inline` function. Past this many, each operator is taken to keep to one type.
const REQUIREMENT_LIMIT: usize = 64;

/// What a generic function asks of its type arguments.
#[derive(Clone, Default)]
pub struct Scheme {
    pub generics: Vec<TypeVariable>,
    /// One for each generic.
    classes: Vec<Class>,
    requirements: Vec<Requirement>,
}

impl Scheme {
    pub(super) fn types_mut(&mut self) -> impl Iterator<Item = &mut TypeId> {
        self.requirements.iter_mut().flat_map(|r| r.operands.iter_mut().chain([&mut r.result]))
    }
}

impl Inference<'_> {
    /// Generalises `types`, which were inferred one level further in, with the constraints made since `mark`.
    ///
    /// Only an `inline` function can be generic in its arithmetic. Otherwise such a variable stays open, for a later
    /// use to settle or else to get its default.
    pub fn generalise(&mut self, types: &[TypeId], mark: usize, is_inline: bool) -> Scheme {
        self.solve_all(mark..self.constraints.mark(), Effort::Likely);
        let requirements = if is_inline { self.take_requirements(mark) } else { Vec::new() };
        self.keep_constraints_monomorphic(mark);

        let mut scheme = Scheme::default();
        let mentioned = types.iter().copied().chain(requirements.iter().flat_map(Requirement::types)).collect_vec();
        for unknown in self.inner_unknowns(&mentioned) {
            if is_inline || !unknown.class.needs_inline() {
                scheme.generics.push(unknown.variable);
                scheme.classes.push(unknown.class);
                self.generics.insert(unknown.variable);
            } else {
                let ty = self.intern(Type::Variable(unknown.variable));
                self.unifier.keep_monomorphic(ty);
            }
        }
        scheme.requirements = requirements.iter().map(|r| map_types(r, |ty| self.unifier.resolve(ty))).collect();
        scheme
    }

    /// Stops the current `let` from generalising a variable of the constraints made since `mark`.
    pub fn keep_constraints_monomorphic(&mut self, mark: usize) {
        for constraint in self.constraints.pending[mark..].iter().flatten() {
            constraint.requirement.types().for_each(|ty| self.unifier.keep_monomorphic(ty));
        }
    }

    /// Makes each open operator since `mark` keep to one type, so that the operands decide all type arguments.
    pub fn make_homogeneous(&mut self, mark: usize) {
        self.solve_all(mark..self.constraints.mark(), Effort::Likely);
        for constraint in self.constraints.pending[mark..].iter().flatten() {
            for (a, b) in constraint.requirement.types().tuple_windows() {
                // Types that cannot be equal keep their requirement as it is.
                self.unifier.unify(a, b).ok();
            }
        }
        self.wake();
    }

    /// Gives the functions of a checked group their scheme, also where they name each other.
    pub fn assign_scheme(&mut self, functions: &[FunctionId], scheme: &Scheme) {
        let own = scheme.generics.iter().map(|&generic| self.intern(Type::Variable(generic))).collect_vec();
        for &function in functions {
            let ty = self.unifier.resolve(self.program[function].ty);
            self.program.functions[function].ty = ty;
            self.program.functions[function].generics = scheme.generics.clone();
            self.schemes[function] = scheme.clone();
            for site in self.open_functions.remove(&function).into_iter().flatten() {
                let kind = ExpressionKind::Function { function, type_arguments: own.clone() };
                self.program.expressions[site].kind = kind;
            }
        }
    }

    /// A use of `function`. The user may have `given` its first type arguments.
    pub fn use_function(&mut self, function: FunctionId, given: &[TypeId], span: Span) -> ExpressionId {
        let type_arguments = self.fresh_arguments(function);
        if given.len() > type_arguments.len() && !self.open_functions.contains_key(&function) {
            let message = format!("this takes {}, not {}", count(type_arguments.len(), "type argument"), given.len());
            self.report(Diagnostic::error("type-arguments", span, message));
        }
        for (&given, &argument) in given.iter().zip(&type_arguments) {
            self.expect(given, argument, span);
        }

        let (scheme, types) = (&self.schemes[function], &mut self.unifier.types);
        let mut instantiate = |ty| types.substitute(ty, &scheme.generics, &type_arguments);
        let ty = instantiate(self.program[function].ty);
        for requirement in scheme.requirements.iter().map(|r| map_types(r, &mut instantiate)).collect_vec() {
            self.require(requirement, None, span);
        }
        let site = self.node(ExpressionKind::Function { function, type_arguments }, ty, span);
        if let Some(sites) = self.open_functions.get_mut(&function) {
            sites.push(site);
        }
        site
    }

    pub(super) fn fresh_arguments(&mut self, function: FunctionId) -> Vec<TypeId> {
        self.schemes[function].classes.iter().map(|&class| self.unifier.fresh(class)).collect()
    }

    /// Removes the constraints since `mark` that mention a generalisable variable, and gives them without repeats.
    fn take_requirements(&mut self, mark: usize) -> Vec<Requirement> {
        if self.constraints.pending[mark..].iter().flatten().count() > REQUIREMENT_LIMIT {
            self.make_homogeneous(mark);
        }
        let mut requirements = Vec::new();
        let mut results = FxHashMap::default();
        for index in mark..self.constraints.mark() {
            let Some(constraint) = &self.constraints.pending[index] else { continue };
            let requirement = map_types(&constraint.requirement, |ty| self.unifier.resolve(ty));
            if self.inner_unknowns(&requirement.types().collect_vec()).is_empty() {
                continue;
            }
            self.constraints.pending[index] = None;
            let earlier = results.insert((requirement.operator, requirement.owners().to_vec()), requirement.result);
            if earlier.is_none_or(|result| self.unifier.unify(result, requirement.result).is_err()) {
                requirements.push(requirement);
            }
        }
        requirements
    }

    /// The variables of `types` that nothing outside the current `let` mentions.
    fn inner_unknowns(&mut self, types: &[TypeId]) -> Vec<Unknown> {
        let level = self.unifier.level;
        let unknowns = types.iter().flat_map(|&ty| self.unifier.unknowns(ty));
        unknowns.filter(|unknown| unknown.level > level).unique_by(|unknown| unknown.variable).collect()
    }
}

fn map_types(requirement: &Requirement, mut map: impl FnMut(TypeId) -> TypeId) -> Requirement {
    let operands = requirement.operands.iter().map(|&ty| map(ty)).collect();
    Requirement { operator: requirement.operator, operands, result: map(requirement.result) }
}
