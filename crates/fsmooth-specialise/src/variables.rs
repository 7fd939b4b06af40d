//! Which variables a piece of the typed tree binds or uses.

use fsmooth_infer::tree::{ExpressionId, ExpressionKind, PatternId, PatternKind, Program, VariableId};

pub fn bound_by(program: &Program, pattern: PatternId) -> Vec<VariableId> {
    match program[pattern].kind {
        PatternKind::Variable(variable) => vec![variable],
        PatternKind::Or(either, _) => bound_by(program, either),
        ref kind => kind.children().into_iter().flat_map(|child| bound_by(program, child)).collect(),
    }
}

/// Those that the expressions name, themselves or through functions. One may be listed more than once.
pub fn used_by(program: &Program, expressions: impl IntoIterator<Item = ExpressionId>) -> Vec<VariableId> {
    let (mut used, mut pending) = (Vec::new(), Vec::from_iter(expressions));
    while let Some(expression) = pending.pop() {
        let kind = &program[expression].kind;
        match *kind {
            ExpressionKind::Variable(variable) | ExpressionKind::Assign { variable, .. } => used.push(variable),
            ExpressionKind::Function { function, .. } | ExpressionKind::Lambda(function) => {
                used.extend(&program[function].captures);
            }
            _ => {}
        }
        kind.for_each_child(|child| pending.push(child));
    }
    used
}
