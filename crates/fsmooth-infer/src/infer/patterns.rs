//! Patterns.

use fsmooth_syntax::ast::{self, Access, FieldPattern, Name, Path};
use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use super::Inference;
use crate::errors::count;
use crate::names::Value;
use crate::tree::{DefinitionId, PatternId, PatternKind, Type, TypeId, VariableId};

/// The variables that patterns have bound so far.
#[derive(Default)]
pub(super) struct Binder<'a> {
    pub variables: Vec<(&'a str, VariableId)>,
    /// The variables of the left sides of enclosing `|` patterns, which the right sides bind again.
    to_repeat: Vec<(&'a str, VariableId)>,
}

/// What follows the name of a case.
#[derive(Clone, Copy)]
enum Payload<'p, 'a> {
    None,
    Positional(&'p ast::Pattern<'a>),
    Named(&'p [FieldPattern<'a>]),
}

impl Inference<'_> {
    pub(super) fn pattern<'a>(&mut self, written: &ast::Pattern<'a>, ty: TypeId, binder: &mut Binder<'a>) -> PatternId {
        let span = written.span;
        let kind = match written.kind {
            ast::PatternKind::Wildcard => PatternKind::Wildcard,
            ast::PatternKind::Literal(literal) => {
                let (literal, actual) = self.literal(literal);
                self.expect(actual, ty, span);
                PatternKind::Literal(literal)
            }
            ast::PatternKind::Path(&[name]) if self.scope.patterns.get(name.text, self.origin).is_none() => {
                return self.bind_variable(name, ty, binder);
            }
            ast::PatternKind::Path(path) => self.named_pattern(path, Payload::None, ty, span, binder),
            ast::PatternKind::Case(path, inner) => {
                self.named_pattern(path, Payload::Positional(inner), ty, span, binder)
            }
            ast::PatternKind::CaseFields(path, fields) => {
                self.named_pattern(path, Payload::Named(fields), ty, span, binder)
            }
            ast::PatternKind::Tuple(parts) => {
                let types = parts.iter().map(|_| self.fresh()).collect_vec();
                let tuple = self.intern(Type::Tuple(types.as_slice().into()));
                self.expect(tuple, ty, span);
                PatternKind::Tuple(self.patterns(parts, types, binder))
            }
            ast::PatternKind::Array(elements) => {
                let element = self.fresh_element();
                let array = self.intern(Type::Array(element));
                self.expect(array, ty, span);
                PatternKind::Array(self.patterns(elements, std::iter::repeat(element), binder))
            }
            ast::PatternKind::Record(fields) => self.record_pattern(fields, ty, span, binder),
            ast::PatternKind::Or(left, right) => self.or_pattern(left, right, ty, binder),
            ast::PatternKind::As(inner, name) => {
                PatternKind::Both(self.pattern(inner, ty, binder), self.bind_variable(name, ty, binder))
            }
            ast::PatternKind::Annotated(inner, annotation) => {
                let annotated = self.annotation(annotation);
                self.expect(annotated, ty, span);
                return self.pattern(inner, annotated, binder);
            }
        };
        self.pattern_node(kind, ty, span)
    }

    pub(super) fn bind_variable<'a>(&mut self, name: Name<'a>, ty: TypeId, binder: &mut Binder<'a>) -> PatternId {
        let find = |variables: &[(&str, VariableId)]| variables.iter().find(|v| v.0 == name.text).map(|v| v.1);
        if find(&binder.variables).is_some() {
            let error = Diagnostic::error("duplicate-name", name.span, format!("`{}` is bound twice", name.text));
            self.report(error.with_help("give each variable a name of its own"));
        }
        let (variable, pattern) = match find(&binder.to_repeat) {
            Some(variable) => {
                self.expect(ty, self.program[variable].ty, name.span);
                (variable, self.pattern_node(PatternKind::Variable(variable), ty, name.span))
            }
            None => self.temporary(name.text, ty, name.span),
        };
        binder.variables.push((name.text, variable));
        pattern
    }

    /// Runs `check` with the binder's variables in scope.
    pub(super) fn with_variables<T>(&mut self, binder: &Binder, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|this| {
            for &(name, variable) in &binder.variables {
                this.scope.values.add(name, Value::Variable(variable), Access::Public);
            }
            check(this)
        })
    }

    fn patterns<'a>(
        &mut self,
        written: &[ast::Pattern<'a>],
        types: impl IntoIterator<Item = TypeId>,
        binder: &mut Binder<'a>,
    ) -> Vec<PatternId> {
        written.iter().zip(types).map(|(pattern, ty)| self.pattern(pattern, ty, binder)).collect()
    }

    fn or_pattern<'a>(
        &mut self,
        left: &ast::Pattern<'a>,
        right: &ast::Pattern<'a>,
        ty: TypeId,
        binder: &mut Binder<'a>,
    ) -> PatternKind {
        let (start, outer) = (binder.variables.len(), binder.to_repeat.len());
        let left_pattern = self.pattern(left, ty, binder);
        binder.to_repeat.extend(binder.variables.drain(start..));
        let right_pattern = self.pattern(right, ty, binder);
        let (on_left, on_right) = (binder.to_repeat.split_off(outer), binder.variables.split_off(start));
        for &(name, variable) in on_left.iter().chain(&on_right).unique() {
            if on_left.contains(&(name, variable)) != on_right.contains(&(name, variable)) {
                let message = format!("`{name}` is bound on only one side of `|`");
                let error = Diagnostic::error("or-pattern", self.program[variable].span, message);
                self.report(error.with_help("bind the same names on both sides, or write two arms"));
            }
            binder.variables.push((name, variable));
        }
        PatternKind::Or(left_pattern, right_pattern)
    }

    fn record_pattern<'a>(
        &mut self,
        fields: &[FieldPattern<'a>],
        ty: TypeId,
        span: Span,
        binder: &mut Binder<'a>,
    ) -> PatternKind {
        let paths = fields.iter().map(|field| field.path).collect_vec();
        let Some((record, types)) = self.expect_record(&paths, false, ty, span) else {
            return self.invalid_pattern(Payload::Named(fields), binder);
        };
        PatternKind::Record(self.field_patterns(fields, (record, 0), &types, binder))
    }

    fn field_patterns<'a>(
        &mut self,
        fields: &[FieldPattern<'a>],
        (definition, case): (DefinitionId, usize),
        types: &[TypeId],
        binder: &mut Binder<'a>,
    ) -> Vec<(usize, PatternId)> {
        let label = |field: &FieldPattern<'a>| field.path[field.path.len() - 1];
        self.refuse_duplicates(fields.iter().map(label), "field");
        let check = |field: &FieldPattern<'a>| {
            let index = self.field_index(definition, case, label(field));
            let pattern = self.pattern(&field.pattern, index.map_or(self.unifier.poison, |index| types[index]), binder);
            Some((index?, pattern))
        };
        fields.iter().filter_map(check).collect()
    }

    /// A union case or a `[<Literal>]`.
    fn named_pattern<'a>(
        &mut self,
        path: Path,
        payload: Payload<'_, 'a>,
        ty: TypeId,
        span: Span,
        binder: &mut Binder<'a>,
    ) -> PatternKind {
        let name = path[path.len() - 1];
        match (self.find_pattern_name(path), payload) {
            (Some(Value::Case(definition, case)), _) => {
                let (actual, arguments) = self.instantiate(definition);
                self.expect(actual, ty, span);
                let types = self.unifier.types.field_types(definition, &arguments, case);
                if let Some(fields) = self.case_fields(payload, (definition, case), &types, span, binder) {
                    return PatternKind::Case { case, fields };
                }
                let message = format!("the case `{}` has {}", name.text, count(types.len(), "field"));
                let example =
                    if types.is_empty() { String::new() } else { format!("({})", vec!["_"; types.len()].join(", ")) };
                self.report(
                    Diagnostic::error("case-fields", span, message)
                        .with_help(format!("write `{}{example}`", name.text)),
                );
            }
            (Some(Value::Constant(literal, actual)), Payload::None) => {
                self.expect(actual, ty, span);
                return PatternKind::Literal(literal);
            }
            (Some(_), _) => {
                let error =
                    Diagnostic::error("not-a-pattern", span, format!("`{}` cannot be matched in this way", name.text));
                self.report(error.with_help(format!("compare in a guard: `x when x = {}`", name.text)));
            }
            (None, _) => self.report_unknown_case(path),
        }
        self.invalid_pattern(payload, binder)
    }

    /// One pattern for each field of a case, unless the payload has the wrong number.
    fn case_fields<'a>(
        &mut self,
        payload: Payload<'_, 'a>,
        case: (DefinitionId, usize),
        types: &[TypeId],
        span: Span,
        binder: &mut Binder<'a>,
    ) -> Option<Vec<PatternId>> {
        let given = match payload {
            Payload::None => return types.is_empty().then(Vec::new),
            Payload::Named(fields) => self.field_patterns(fields, case, types, binder),
            Payload::Positional(inner) => match (inner.kind, types) {
                (ast::PatternKind::Wildcard, _) => Vec::new(),
                (_, &[only]) => vec![(0, self.pattern(inner, only, binder))],
                (ast::PatternKind::Tuple(parts), _) if parts.len() == types.len() => {
                    return Some(self.patterns(parts, types.iter().copied(), binder));
                }
                _ => return None,
            },
        };
        let mut fields = types.iter().map(|&ty| self.pattern_node(PatternKind::Wildcard, ty, span)).collect_vec();
        given.into_iter().for_each(|(index, pattern)| fields[index] = pattern);
        Some(fields)
    }

    /// After an error, binds the payload's variables so that their uses raise no further one.
    fn invalid_pattern<'a>(&mut self, payload: Payload<'_, 'a>, binder: &mut Binder<'a>) -> PatternKind {
        let inner = match payload {
            Payload::None => Vec::new(),
            Payload::Positional(inner) => vec![*inner],
            Payload::Named(fields) => fields.iter().map(|field| field.pattern).collect(),
        };
        PatternKind::Tuple(self.patterns(&inner, std::iter::repeat(self.unifier.poison), binder))
    }
}
