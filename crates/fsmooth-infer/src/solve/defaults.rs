//! The end of a unit: what is still unknown gets its default, and the tree gets its final types.

use rustc_hash::FxHashMap;

use super::operators::Effort;
use crate::Checkpoint;
use crate::infer::Inference;
use crate::tree::{ExpressionKind, Type, TypeId};

impl Inference<'_> {
    pub fn force_constraints(&mut self) {
        self.solve_all(0..self.constraints.mark(), Effort::Likely);
        // Meeting one constraint with an `inline` member can add others.
        let mut done = 0;
        while done < self.constraints.mark() {
            let rest = done..self.constraints.mark();
            done = rest.end;
            self.solve_all(rest, Effort::Forced);
        }
    }

    /// Leaves no variable but generics in the nodes made since `start`.
    pub fn finalise_types(&mut self, start: Checkpoint) {
        let Self { program, unifier, generics, .. } = self;
        let mut finals = FxHashMap::default();
        let mut finalise = |ty: &mut TypeId| {
            *ty = *finals.entry(*ty).or_insert_with(|| {
                for unknown in unifier.unknowns(*ty).into_iter().filter(|u| !generics.contains(&u.variable)) {
                    let variable = unifier.types.intern(Type::Variable(unknown.variable));
                    let default = unifier.types.intern(unknown.class.default_type());
                    unifier.unify(variable, default).expect("a class admits its default");
                }
                unifier.resolve(*ty)
            });
        };
        for expression in program.expressions.values_mut().skip(start.expressions) {
            finalise(&mut expression.ty);
            if let ExpressionKind::Function { type_arguments, .. } = &mut expression.kind {
                type_arguments.iter_mut().for_each(&mut finalise);
            }
        }
        program.patterns.values_mut().skip(start.patterns).for_each(|pattern| finalise(&mut pattern.ty));
        program.variables.values_mut().skip(start.variables).for_each(|variable| finalise(&mut variable.ty));
        for (id, function) in program.functions.iter_mut().skip(start.functions) {
            finalise(&mut function.ty);
            self.schemes[id].types_mut().for_each(&mut finalise);
        }
    }
}
