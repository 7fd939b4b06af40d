//! Finding the static member that an operator stands for, once its types are concrete.

use rustc_hash::FxHashMap;

use super::{FunctionId, Operator, Program, Type, TypeId, TypeVariable, Types};

impl Program {
    /// The member that `operator` means at these concrete types, with its type arguments. A binary operator's member
    /// takes one pair, a unary operator's one value, and `Zero` and `One` have no parameters.
    ///
    /// Inference has checked that there is one unless all the types are numbers.
    pub fn operator_member(
        &self,
        types: &mut Types,
        operator: Operator,
        operands: &[TypeId],
        result: TypeId,
    ) -> Option<(FunctionId, Vec<TypeId>)> {
        let wanted = types.operator_signature(operands, result);
        let unit = types.intern(Type::Unit);
        let owners = if operands.is_empty() { &[result][..] } else { operands };
        self.members_named(types, owners, operator.member_name()).into_iter().find_map(|member| {
            let mut bound = FxHashMap::default();
            let argument = |bound: &FxHashMap<_, _>, generic| bound.get(generic).copied().unwrap_or(unit);
            matches(types, self[member].ty, wanted, &mut bound)
                .then(|| (member, self[member].generics.iter().map(|generic| argument(&bound, generic)).collect()))
        })
    }

    /// The members of that name of each of the `owners` that is a record or union.
    pub(crate) fn members_named(&self, types: &Types, owners: &[TypeId], name: &str) -> Vec<FunctionId> {
        let mut members = Vec::new();
        for &owner in owners {
            let Type::Named(definition, _) = types[owner] else { continue };
            for &member in &types[definition].members {
                if self[member].declaration.as_ref().is_some_and(|d| d.name == name) && !members.contains(&member) {
                    members.push(member);
                }
            }
        }
        members
    }
}

impl Types {
    /// The type that a member must have to serve as an operator on these types.
    pub(crate) fn operator_signature(&mut self, operands: &[TypeId], result: TypeId) -> TypeId {
        let parameter = match operands {
            [] => return result,
            [only] => *only,
            _ => self.intern(Type::Tuple(operands.into())),
        };
        self.intern(Type::Function(parameter, result))
    }
}

fn matches(types: &Types, generic: TypeId, concrete: TypeId, bound: &mut FxHashMap<TypeVariable, TypeId>) -> bool {
    match (&types[generic], &types[concrete]) {
        (Type::Variable(variable), _) => *bound.entry(*variable).or_insert(concrete) == concrete,
        (a, b) => a.same_head(b) && a.children().zip(b.children()).all(|(a, b)| matches(types, a, b, bound)),
    }
}
