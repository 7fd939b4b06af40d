//! Types that do not fit.

use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use super::count;
use crate::class::{Class, DataUse};
use crate::infer::Inference;
use crate::solve::Requirement;
use crate::tree::{FunctionId, Operator, Shape, Type, TypeId};
use crate::unify::{Mismatch, TYPE_SIZE_LIMIT};

const TOO_LARGE: &str = "type-too-large";

impl Inference<'_> {
    pub fn report_mismatch(&mut self, mismatch: Mismatch, actual: TypeId, expected: TypeId, span: Span) {
        let [found, wanted] = self.describe_all([actual, expected]);
        let error = match mismatch {
            Mismatch::HoldsFunction(data_use, ty) => self.function_as_data(data_use, ty, span),
            Mismatch::Infinite => {
                let message = format!("this would have a type that contains itself: {found} must equal {wanted}");
                Diagnostic::error("infinite-type", span, message).with_help("look for a missing argument or index")
            }
            Mismatch::Different | Mismatch::OutsideClass(..) => {
                let error = Diagnostic::error("type-mismatch", span, format!("expected {wanted}, but this is {found}"));
                let help = self.advise(actual, expected).or_else(|| {
                    let Mismatch::OutsideClass(class, ty) = mismatch else { return None };
                    let is_part = ty != self.unifier.head(actual) && ty != self.unifier.head(expected);
                    is_part.then(|| Some(format!("{} is not {}", self.describe(ty), class.description()?)))?
                });
                Diagnostic { help, ..error.with_label(span, format!("this is {found}")) }
            }
        };
        self.report(error);
        self.unifier.spoil(actual);
        self.unifier.spoil(expected);
    }

    pub fn report_no_operator(&mut self, requirement: &Requirement, span: Span) {
        let name = requirement.operator.member_name();
        let symbol = name.trim_start_matches('~');
        let types = requirement.owners().iter().map(|&ty| self.describe(ty)).join(" and ");
        let message = match requirement.operator {
            Operator::Zero | Operator::One => format!("this needs the `{name}` of {types}, which has none"),
            _ => format!("`{symbol}` is not defined for {types}"),
        };
        let help = match requirement.owners().iter().map(|&ty| self.shape_of(ty)).collect_vec()[..] {
            [Type::Number(a), Type::Number(b)] => {
                let wider = if a.is_float() { a } else { b };
                format!("F~ does not mix number types: convert one side, as in `{} x`", wider.name())
            }
            [Type::Number(_)] => "convert it to a signed type first".into(),
            [Type::String, _] => "F~ cannot build strings: print the parts with `printf`".into(),
            [Type::Array(_), Type::Array(_)] => format!("work element by element: `Array.map2 ( {symbol} ) xs ys`"),
            [Type::Array(_), ..] | [_, Type::Array(_)] => "work element by element, with `Array.map`".into(),
            [Type::Function(..), ..] | [_, Type::Function(..)] => "a function here lacks an argument".into(),
            [Type::Named(id, _), ..] | [_, Type::Named(id, _)] if self.unifier.types[id].name == "option" => {
                "take the value out of the option first, with `match` or `defaultArg`".into()
            }
            [Type::Named(..)] if requirement.operands.is_empty() => format!("give the type a `static member {name}`"),
            [Type::Named(..), ..] | [_, Type::Named(..)] => {
                format!("give the type a `static member ( {name} )` for this")
            }
            _ => "both sides must be numbers of one type".into(),
        };
        self.report(Diagnostic::error("no-such-operator", span, message).with_help(help));
        requirement.types().for_each(|ty| self.unifier.spoil(ty));
    }

    pub fn report_ambiguous_overload(&mut self, name: &str, span: Span) {
        let error = Diagnostic::error("overload", span, format!("more than one `{name}` fits here"));
        self.report(error.with_help("annotate the types of the operands"));
    }

    pub fn report_overloads(&mut self, members: &[FunctionId], arguments: &[TypeId], span: Span) {
        if arguments.iter().any(|&ty| self.unifier.is_poison(ty)) {
            return;
        }
        let given = arguments.last().map_or("no arguments".into(), |&ty| self.describe(ty));
        let mut error = Diagnostic::error("overload", span, format!("no single overload fits {given}"));
        for &member in members {
            let ty = self.describe(self.program[member].ty);
            error = error.with_label(self.program[member].span, format!("this one is {ty}"));
        }
        self.report(error.with_help("annotate or convert the arguments so that exactly one fits"));
    }

    /// Reports, once, that some type at `span` has outgrown the limit.
    pub fn check_type_sizes(&mut self, span: Span) {
        if self.unifier.is_exhausted && self.diagnostics.iter().all(|diagnostic| diagnostic.code != TOO_LARGE) {
            let error =
                Diagnostic::error(TOO_LARGE, span, format!("a type here has more than {TYPE_SIZE_LIMIT} parts"));
            self.report(error.with_help("keep repeated parts in an array, not in nested tuples or records"));
        }
    }

    /// "`float[]`", or "an integer" for a variable of that class.
    pub fn describe(&mut self, ty: TypeId) -> String {
        let [text] = self.describe_all([ty]);
        text
    }

    /// Records the user's names of type variables, for printing.
    pub fn remember_names(&mut self, variables: &[(String, TypeId)]) {
        for (name, ty) in variables {
            if let Some(unknown) = self.unifier.unknown(*ty) {
                self.unifier.types.variable_names.insert(unknown.variable, name.clone());
            }
        }
    }

    fn describe_all<const N: usize>(&mut self, types: [TypeId; N]) -> [String; N] {
        self.remember_names(&self.type_variables.clone());
        let resolved = types.map(|ty| self.unifier.resolve(ty));
        let texts = self.unifier.types.display_all(resolved);
        std::array::from_fn(|at| {
            let class = self.unifier.unknown(resolved[at]).and_then(|unknown| unknown.class.description());
            class.map_or_else(|| format!("`{}`", texts[at]), String::from)
        })
    }

    fn function_as_data(&mut self, data_use: DataUse, ty: TypeId, span: Span) -> Diagnostic {
        let (message, help) = match data_use {
            DataUse::ArrayElement => (
                "an array cannot hold functions",
                "store a union with a case for each function, and choose between them with `match`",
            ),
            DataUse::Compared => ("functions cannot be compared", "compare their results; is an argument missing?"),
            DataUse::Printed => ("a function cannot be printed", "print its result; is an argument missing?"),
        };
        let label = format!("this involves {}", self.describe(ty));
        Diagnostic::error("function-as-data", span, message).with_label(span, label).with_help(help)
    }

    /// The usual way from one type to the other.
    fn advise(&mut self, actual: TypeId, expected: TypeId) -> Option<String> {
        let class = self.unifier.unknown(expected).map(|unknown| unknown.class);
        let wants = |wanted| class.is_some_and(|class| class.is_within(wanted));
        Some(match (self.shape_of(actual), self.shape_of(expected)) {
            (Type::Number(_), Type::Number(wanted)) => format!("convert it with `{}`", wanted.name()),
            (Type::Number(_), _) if wants(Class::FLOAT) => {
                "convert it with `float`; in a format, an integer takes `%d`".into()
            }
            (Type::Number(_), _) if wants(Class::INTEGER) => {
                "convert it with `int`; in a format, a float takes `%f`".into()
            }
            _ => return self.advise_on_structure(actual, expected),
        })
    }

    fn advise_on_structure(&mut self, actual: TypeId, expected: TypeId) -> Option<String> {
        if let Some(missing) = self.missing_arguments(actual, expected) {
            return Some(format!("this function still needs {}", count(missing, "argument")));
        }
        if let Some(case) = self.wrapping_case(actual, expected) {
            return Some(format!("wrap it: `{case} (…)`"));
        }
        if let Some(case) = self.wrapping_case(expected, actual) {
            return Some(format!("take the value out with the pattern `{case} x`"));
        }
        let is_plain = self.unifier.unknown(expected).is_some_and(|unknown| unknown.class == Class::PLAIN);
        Some(match (self.shape_of(actual), self.shape_of(expected)) {
            _ if is_plain => "print it with `%A`, as in `$\"%A{x}\"`".into(),
            (Type::Function(takes, _), Type::Function(given, _)) if !self.unifier.could_unify(takes, given) => {
                let [takes, given] = self.describe_all([takes, given]);
                format!("this function takes {takes}, but would be given {given}")
            }
            (Type::Tuple(_), Type::Tuple(_)) => return None,
            (Type::Bool, Type::Unit) => "`=` compares; to assign, write `<-`".into(),
            (_, Type::Unit) => "drop the value with `|> ignore`".into(),
            (Type::Tuple(_), _) => "a curried function takes its arguments with spaces: `f a b`, not `f (a, b)`".into(),
            _ => return None,
        })
    }

    fn missing_arguments(&mut self, actual: TypeId, expected: TypeId) -> Option<usize> {
        let Type::Function(_, result) = self.shape_of(actual) else { return None };
        if matches!(self.shape_of(expected), Type::Function(..)) {
            return None;
        }
        Some(1 + self.missing_arguments(result, expected).unwrap_or(0))
    }

    /// The case of the union `outer` whose only field is an `inner`.
    fn wrapping_case(&mut self, inner: TypeId, outer: TypeId) -> Option<String> {
        let Type::Named(union, arguments) = self.shape_of(outer) else { return None };
        let Shape::Union(cases) = self.unifier.types[union].shape.clone() else { return None };
        let wraps = |&(case, _): &(usize, _)| match self.unifier.types.field_types(union, &arguments, case)[..] {
            [field] => self.unifier.could_unify(field, inner),
            _ => false,
        };
        cases.into_iter().enumerate().find(wraps).map(|(_, case)| case.name)
    }
}
