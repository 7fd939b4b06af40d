//! Choosing among the members of one name.

use crate::class::Class;
use crate::infer::Inference;
use crate::tree::{FunctionId, NumberType, Type, TypeId};

impl Inference<'_> {
    /// The candidates that could have the type `wanted` or, if there are none, that type with wider numbers for its
    /// `int` parameters.
    pub fn choose_overloads(&mut self, candidates: &[FunctionId], wanted: TypeId) -> Vec<FunctionId> {
        let exact = self.fitting_overloads(candidates, wanted);
        if !exact.is_empty() {
            return exact;
        }
        let widened = self.widen_parameters(wanted);
        self.fitting_overloads(candidates, widened)
    }

    fn widen_parameters(&mut self, function: TypeId) -> TypeId {
        let Type::Function(parameter, result) = self.shape_of(function) else { return function };
        let widened = Type::Function(self.widen_ints(parameter), self.widen_parameters(result));
        self.intern(widened)
    }

    fn widen_ints(&mut self, ty: TypeId) -> TypeId {
        match self.shape_of(ty) {
            Type::Number(NumberType::Int) => self.unifier.fresh(Class::WIDENED_INT),
            Type::Tuple(parts) => {
                let parts = parts.iter().map(|&part| self.widen_ints(part)).collect();
                self.intern(Type::Tuple(parts))
            }
            _ => ty,
        }
    }

    /// The candidates that could have the type `wanted`.
    pub(super) fn fitting_overloads(&mut self, candidates: &[FunctionId], wanted: TypeId) -> Vec<FunctionId> {
        let fits = |&candidate: &FunctionId| {
            let arguments = self.fresh_arguments(candidate);
            let function = &self.program[candidate];
            let ty = self.unifier.types.substitute(function.ty, &function.generics, &arguments);
            self.unifier.could_unify(ty, wanted)
        };
        candidates.iter().copied().filter(fits).collect()
    }
}
