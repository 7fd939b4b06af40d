//! Names that are not defined, and what may have been meant.

use std::cmp::Reverse;

use fsmooth_syntax::Diagnostic;
use fsmooth_syntax::ast::{Name, Path};
use itertools::Itertools;

use super::outside_subset;
use crate::infer::Inference;
use crate::names::{Names, Table};
use crate::tree::{Shape, Type, TypeId};

/// A suggestion compares against every name in scope, so only this many errors get one.
const SUGGESTION_LIMIT: usize = 100;

impl Inference<'_> {
    pub fn report_unknown_value(&mut self, path: Path) {
        self.report_unknown(path, "name", |names| &names.values);
    }

    pub fn report_unknown_case(&mut self, path: Path) {
        self.report_unknown(path, "union case", |names| &names.patterns);
    }

    pub fn report_unknown_type(&mut self, path: Path) {
        self.report_unknown(path, "type", |names| &names.types);
    }

    pub fn report_unknown_module(&mut self, path: Path) {
        self.report_unknown(path, "module", |names| &names.modules);
    }

    pub fn report_unknown_label(&mut self, path: Path) {
        self.report_unknown(path, "record field", |names| &names.labels);
    }

    /// A value of type `ty` has no field or member `name`.
    pub fn report_unknown_member(&mut self, ty: TypeId, name: Name) {
        if self.unifier.is_poison(ty) {
            return;
        }
        let error = if self.unifier.unknown(ty).is_some() {
            let message = format!("the type of this value must be known before `.{}` is looked up", name.text);
            let label = self.closest(name.text, self.scope.labels.names(self.origin));
            let help = "annotate it, as in `(xs: float[])`, or pipe the data in first: `xs |> Array.map (fun x -> …)`";
            Diagnostic::error("unknown-type", name.span, message).with_help(label.unwrap_or(help.into()))
        } else {
            let message = format!("{} has no field or member `{}`", self.describe(ty), name.text);
            let (shape, parts) = (self.shape_of(ty), self.parts_of(ty));
            let help = self.closest(name.text, parts.iter().map(String::as_str)).or_else(|| match shape {
                Type::Array(_) => Some("an array has only `.Length`; the rest is in the module `Array`".into()),
                Type::Tuple(_) => Some("take a tuple apart with a pattern: `let a, b = pair`".into()),
                _ if parts.is_empty() => Some("F~ has none of .NET's methods; use the library's functions".into()),
                _ => Some(format!("it has {}", parts.iter().map(|part| format!("`{part}`")).join(", "))),
            });
            Diagnostic { help, ..Diagnostic::error("unknown-member", name.span, message) }
        };
        self.report(error);
        self.unifier.spoil(ty);
    }

    fn report_unknown<T: Clone>(&mut self, path: Path, what: &str, table: fn(&Names) -> &Table<T>) {
        let known = (1..path.len()).take_while(|&n| !self.scope.modules_at(&path[..n], self.origin).is_empty()).count();
        let (modules, name) = (self.scope.modules_at(&path[..known], self.origin), path[known]);
        let places = if known == 0 { vec![&*self.scope] } else { modules.iter().map(|module| &module.names).collect() };
        let is_last = known + 1 == path.len();
        let owner = places.iter().find_map(|names| names.types.get(name.text, self.origin)).map(|owner| owner.ty);
        if let (Some(owner), false) = (owner, is_last) {
            return self.report_unknown_member(owner, path[known + 1]);
        }

        let written = path[..=known].iter().map(|name| name.text).join(".");
        let error = if places
            .iter()
            .any(|names| table(names).is_private(name.text) || names.modules.is_private(name.text))
        {
            Diagnostic::error("private", name.span, format!("`{written}` is private to its module"))
                .with_help("remove `private` from its definition")
        } else if let Some(error) = outside_subset::refusal(path, known) {
            error
        } else {
            let mut candidates = places.iter().flat_map(|names| table(names).names(self.origin)).collect_vec();
            if !is_last {
                candidates.extend(places.iter().flat_map(|names| names.modules.names(self.origin)));
            }
            let help = match owner {
                Some(_) => {
                    Some(format!("`{written}` is a type; make a value of it with a union case or `{{ Field = … }}`"))
                }
                None => self.qualifier_of(name.text, table).filter(|_| known == 0),
            };
            let help = help.or_else(|| self.closest(name.text, candidates.into_iter()));
            let help = help.unwrap_or_else(|| match (name.text, known) {
                ("!=", _) => "F# writes \"not equal\" as `<>`".into(),
                ("==", _) => "F# writes \"equal\" as `=`".into(),
                ("+=" | "-=" | "*=" | "/=", _) => format!("write `x <- x {} …`", &name.text[..1]),
                ("return", _) => "a function's result is its last expression".into(),
                ("break" | "continue", _) => "end a loop early with `while` and a mutable flag, or by recursion".into(),
                (_, 0) => "define it above this line; a function that calls itself needs `let rec`".into(),
                _ => format!("`{}` has nothing of this or a similar name; define it yourself", path[known - 1].text),
            });
            Diagnostic::error("unknown-name", name.span, format!("the {what} `{written}` is not defined"))
                .with_help(help)
        };
        self.report(error);
    }

    /// Advice for a name that exists in a module or union that is not open.
    fn qualifier_of<T: Clone>(&self, name: &str, table: fn(&Names) -> &Table<T>) -> Option<String> {
        let (scope, viewer) = (&*self.scope, self.origin);
        if self.diagnostics.len() >= SUGGESTION_LIMIT {
            return None;
        }
        let in_module =
            |owner: &&str| scope.modules.all(owner, viewer).any(|m| table(&m.names).get(name, viewer).is_some());
        let in_union = |owner: &&str| {
            scope.types.all(owner, viewer).any(|owner| match self.unifier.types[owner.ty] {
                Type::Named(id, _) => matches!(&self.unifier.types[id].shape, Shape::Union(cases) if cases.iter().any(|case| case.name == name)),
                _ => false,
            })
        };
        let owners = scope.types.names(viewer).filter(in_union).chain(scope.modules.names(viewer).filter(in_module));
        let choices = owners.unique().take(3).map(|owner| format!("`{owner}.{name}`")).join(" or ");
        (!choices.is_empty()).then(|| format!("did you mean {choices}?"))
    }

    /// Asks about the candidate that is fewest slips away, and of equals the shortest and newest.
    fn closest<'a>(&self, name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
        if self.diagnostics.len() >= SUGGESTION_LIMIT {
            return None;
        }
        let (lower_case, tolerance) = (name.to_lowercase(), name.chars().count() / 3);
        let near =
            candidates.filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= tolerance);
        let scored = near.map(|candidate| (strsim::osa_distance(&lower_case, &candidate.to_lowercase()), candidate));
        let (_, best) = scored
            .filter(|&(slips, _)| slips <= tolerance)
            .max_by_key(|&(slips, text)| Reverse((slips, text.len())))?;
        Some(format!("did you mean `{best}`?"))
    }

    /// What can follow a dot after a value of type `ty`, or after its name.
    fn parts_of(&mut self, ty: TypeId) -> Vec<String> {
        let parts = match self.shape_of(ty) {
            Type::Array(_) | Type::String => vec!["Length"],
            Type::Named(id, _) if self.unifier.types.array_2d == Some(id) => vec!["Length", "GetLength"],
            Type::Named(id, _) => {
                let definition = &self.unifier.types[id];
                let own = match &definition.shape {
                    Shape::Record(fields) => fields.iter().map(|field| field.name.as_str()).collect_vec(),
                    Shape::Union(cases) => cases.iter().map(|case| case.name.as_str()).collect(),
                };
                let members = definition.members.iter().filter_map(|&member| self.program[member].declaration.as_ref());
                own.into_iter().chain(members.map(|member| member.name.as_str())).unique().collect()
            }
            _ => Vec::new(),
        };
        parts.into_iter().map(String::from).collect()
    }
}
