//! Values that are called, indexed or assigned, and cannot be.

use fsmooth_syntax::{Diagnostic, Span};

use super::count;
use crate::infer::Inference;
use crate::tree::{ExpressionId, ExpressionKind, Type, TypeId};

impl Inference<'_> {
    /// After `taken` arguments, `callee` has given a `result` that is no function.
    pub fn report_extra_argument(&mut self, callee: ExpressionId, taken: usize, result: TypeId, argument: Span) {
        let (name, place, ty) = (self.name_of(callee), self.program[callee].span, self.describe(self.type_of(callee)));
        let error = match (taken, &self.program[callee].kind) {
            (0, ExpressionKind::Print { .. }) => {
                Diagnostic::error("too-many-arguments", argument, "the format has no conversion for this argument")
                    .with_help("add a conversion, or put brackets round an argument that is a call: `(f x)`")
            }
            (0, _) => {
                let help = match self.shape_of(result) {
                    Type::Array(_) => "to index an array, leave no space before the bracket: `xs[i]`",
                    _ => "look for a missing operator or `;`; note that `a -1` is a call and `a - 1` a subtraction",
                };
                Diagnostic::error(
                    "not-a-function",
                    place,
                    format!("{name} is {ty}, not a function, so it takes no argument"),
                )
                .with_label(argument, "this is given to it")
                .with_help(help)
            }
            _ => Diagnostic::error(
                "too-many-arguments",
                argument,
                format!("{name} takes {}, but is given more", count(taken, "argument")),
            )
            .with_label(argument, "this argument is one too many")
            .with_label(place, format!("this is {ty}"))
            .with_help("remove it, or put brackets round an argument that is a call: `f (g x)`"),
        };
        self.report(error);
    }

    pub fn report_not_indexable(&mut self, array: ExpressionId, subscripts: usize) {
        let (name, span, ty) = (self.name_of(array), self.program[array].span, self.type_of(array));
        if self.unifier.is_poison(ty) {
            return;
        }
        if self.unifier.unknown(ty).is_some() {
            let error = Diagnostic::error(
                "unknown-type",
                span,
                format!("the type of {name} must be known before it is indexed"),
            );
            self.report(
                error.with_help("annotate it, as in `(xs: float[])`, or pipe the array in first: `xs |> Array.map …`"),
            );
            return self.unifier.spoil(ty);
        }
        let help = match self.shape_of(ty) {
            Type::Array(_) => "an array of arrays takes one index in each bracket: `m[i][j]`",
            Type::Named(id, _) if self.unifier.types.array_2d == Some(id) => {
                "write `m[i, j]` for an element, or `m[i, *]` for a row"
            }
            Type::String => "F~ has no characters: strings are only for paths, messages and arguments",
            Type::Tuple(_) => "take a tuple apart with a pattern: `let a, b = pair`",
            _ => "only arrays can be indexed; note that `f m[i][j]` means `(f m[i])[j]`",
        };
        let message =
            format!("{name} is {}, which does not take {}", self.describe(ty), count(subscripts, "subscript"));
        self.report(Diagnostic::error("not-indexable", span, message).with_help(help));
    }

    pub fn report_not_assignable(&mut self, place: ExpressionId) {
        let (name, span) = (self.name_of(place), self.program[place].span);
        let error = Diagnostic::error("not-mutable", span, format!("{name} is not mutable, so it cannot be assigned"));
        let error = match self.program[place].kind {
            _ if self.unifier.is_poison(self.type_of(place)) => return,
            ExpressionKind::Variable(variable) => error
                .with_label(self.program[variable].span, "it is bound here")
                .with_help(format!("bind it with `let mutable {} = …`", self.program[variable].name)),
            ExpressionKind::Field { .. } => error.with_help("replace the whole record: `r <- { r with Field = … }`"),
            _ => error.with_help("only a `let mutable` variable or an array's element can be"),
        };
        self.report(error);
    }

    fn name_of(&self, expression: ExpressionId) -> String {
        let name = match self.program[expression].kind {
            ExpressionKind::Variable(variable) => Some(&self.program[variable].name),
            ExpressionKind::Function { function, .. } => self.program[function].declaration.as_ref().map(|d| &d.name),
            _ => None,
        };
        name.map_or("this".into(), |name| format!("`{name}`"))
    }
}
