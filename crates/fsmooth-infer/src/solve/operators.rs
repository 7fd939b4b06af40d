//! Arithmetic. `a * b` may be built in or a static member of either type, so it waits until the types are known.

use fsmooth_syntax::Span;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::class::Class;
use crate::infer::Inference;
use crate::tree::{ExpressionId, ExpressionKind, Operator, Origin, Type, TypeId, TypeVariable};

/// That an operator exists at these types.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub operator: Operator,
    pub operands: Vec<TypeId>,
    pub result: TypeId,
}

impl Requirement {
    pub fn types(&self) -> impl Iterator<Item = TypeId> {
        self.operands.iter().copied().chain([self.result])
    }

    /// The types that decide the operator's meaning.
    pub fn owners(&self) -> &[TypeId] {
        if self.operands.is_empty() { std::slice::from_ref(&self.result) } else { &self.operands }
    }
}

/// The requirements of one unit in order of creation, where a met one leaves a gap.
#[derive(Default)]
pub struct Constraints {
    pub(super) pending: Vec<Option<Constraint>>,
    waiting: FxHashMap<TypeVariable, Vec<usize>>,
}

impl Constraints {
    /// Stands for the constraints that are yet to be made.
    pub fn mark(&self) -> usize {
        self.pending.len()
    }
}

#[derive(Clone)]
pub(super) struct Constraint {
    pub requirement: Requirement,
    span: Span,
    /// The operator's node, unless the requirement comes with a use of an `inline` function.
    site: Option<ExpressionId>,
}

/// How much may be assumed in order to meet a requirement.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Effort {
    /// Nothing: both operands must be known.
    Certain,
    /// One known operand decides the other. F# does this when it generalises, and before it looks up a member.
    Likely,
    /// Unknown operands are numbers of one type.
    Forced,
}

impl Inference<'_> {
    pub fn require(&mut self, requirement: Requirement, site: Option<ExpressionId>, span: Span) {
        self.constraints.pending.push(Some(Constraint { requirement, span, site }));
        self.solve(self.constraints.pending.len() - 1, Effort::Certain);
        self.wake();
    }

    /// Retries the constraints on the variables that unification has touched.
    pub fn wake(&mut self) {
        self.wake_with(Effort::Certain);
    }

    /// `ty`'s outermost constructor, after doing what can be done to learn it.
    pub fn settle(&mut self, ty: TypeId) -> TypeId {
        let mut unknowns = Vec::from_iter(self.unifier.unknown(ty));
        let (mut seen, mut related) = (FxHashSet::default(), FxHashSet::default());
        while let Some(unknown) = unknowns.pop() {
            let waiting = self.constraints.waiting.get(&unknown.variable).filter(|_| seen.insert(unknown.variable));
            for &index in waiting.into_iter().flatten() {
                if let Some(constraint) = &self.constraints.pending[index]
                    && related.insert(index)
                {
                    unknowns.extend(constraint.requirement.types().filter_map(|ty| self.unifier.unknown(ty)));
                }
            }
        }
        self.solve_all(related.into_iter().sorted(), Effort::Likely);
        self.unifier.head(ty)
    }

    pub(super) fn solve_all(&mut self, indices: impl Iterator<Item = usize>, effort: Effort) {
        for index in indices {
            self.solve(index, effort);
            self.wake_with(Effort::Likely);
        }
    }

    fn wake_with(&mut self, effort: Effort) {
        while let Some(variable) = self.unifier.touched.pop() {
            for index in self.constraints.waiting.remove(&variable).into_iter().flatten().sorted().dedup() {
                self.solve(index, effort);
            }
        }
    }

    fn solve(&mut self, index: usize, effort: Effort) {
        let Some(mut constraint) = self.constraints.pending[index].take() else { return };
        let requirement = &mut constraint.requirement;
        for ty in requirement.operands.iter_mut().chain([&mut requirement.result]) {
            *ty = self.unifier.head(*ty);
        }
        // New variables take their levels from the constraint's types, not from wherever it happens to be met.
        let level = std::mem::replace(&mut self.unifier.level, u32::MAX);
        let is_met = self.try_to_meet(&constraint, effort);
        self.unifier.level = level;
        if !is_met {
            for unknown in constraint.requirement.types().flat_map(|ty| self.unifier.unknowns(ty)) {
                self.constraints.waiting.entry(unknown.variable).or_default().push(index);
            }
            self.constraints.pending[index] = Some(constraint);
        }
    }

    /// Whether the constraint is done with, be it by an error.
    fn try_to_meet(&mut self, constraint: &Constraint, effort: Effort) -> bool {
        let requirement = &constraint.requirement;
        let owners = requirement.owners();
        if requirement.types().contains(&self.unifier.poison) {
            requirement.types().for_each(|ty| self.unifier.spoil(ty));
            return true;
        }
        let is_certain = owners.iter().all(|&ty| self.is_decided(ty));
        if !is_certain && effort == Effort::Certain {
            return false;
        }
        if owners.iter().any(|&ty| matches!(self.unifier.types[ty], Type::Named(..))) {
            return self.meet_with_member(constraint, effort);
        }
        // The library means numbers wherever it mentions one, which keeps its functions free of requirements.
        let is_likely = match self.origin {
            Origin::Library => requirement.types().any(|ty| self.is_decided(ty)),
            _ => owners.iter().any(|&ty| self.unifier.unknown(ty).is_none()),
        };
        let can_meet = is_certain || is_likely || effort == Effort::Forced;
        if can_meet {
            self.meet_with_numbers(requirement, constraint.span);
        }
        can_meet
    }

    /// Whether it is known if `ty` is a number.
    fn is_decided(&mut self, ty: TypeId) -> bool {
        self.unifier.unknown(ty).is_none_or(|unknown| unknown.class.is_within(Class::NUMBER))
    }

    fn meet_with_numbers(&mut self, requirement: &Requirement, span: Span) {
        let class = if requirement.operator == Operator::Negate { Class::SIGNED } else { Class::NUMBER };
        let number = self.unifier.fresh(class);
        if requirement.owners().iter().all(|&ty| self.unifier.unify(number, ty).is_ok()) {
            self.equate(number, requirement.result, span);
        } else {
            self.report_no_operator(requirement, span);
        }
    }

    fn meet_with_member(&mut self, constraint: &Constraint, effort: Effort) -> bool {
        let Constraint { requirement, span, site } = constraint;
        let name = requirement.operator.member_name();
        let candidates = self.program.members_named(&self.unifier.types, requirement.owners(), name);
        let result = if requirement.operands.is_empty() { requirement.result } else { self.fresh() };
        let wanted = self.unifier.types.operator_signature(&requirement.operands, result);
        match self.fitting_overloads(&candidates, wanted)[..] {
            [] => self.report_no_operator(requirement, *span),
            [member] => {
                let callee = self.use_function(member, &[], *span);
                self.equate(self.type_of(callee), wanted, *span);
                self.equate(result, requirement.result, *span);
                site.iter().for_each(|&site| self.call_member_at(site, callee));
            }
            _ if effort < Effort::Forced => return false,
            _ => {
                self.report_ambiguous_overload(name, *span);
                self.unifier.spoil(requirement.result);
            }
        }
        true
    }

    /// Turns an operator's node into a call of the member that it stands for.
    fn call_member_at(&mut self, site: ExpressionId, callee: ExpressionId) {
        let ExpressionKind::Operator { operands, .. } = self.program[site].kind.clone() else { return };
        let kind = match operands[..] {
            [] => self.program[callee].kind.clone(),
            [_] => ExpressionKind::Apply { callee, arguments: operands },
            _ => ExpressionKind::Apply { callee, arguments: vec![self.tuple(operands, self.program[site].span)] },
        };
        // An open function's type arguments are filled in later, and now belong at this site too.
        if let ExpressionKind::Function { function, .. } = kind {
            self.open_functions.entry(function).and_modify(|sites| sites.push(site));
        }
        self.program.expressions[site].kind = kind;
    }
}
