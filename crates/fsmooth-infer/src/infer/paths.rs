//! Dotted names: modules, then a value, then its fields and members.

use fsmooth_syntax::Span;
use fsmooth_syntax::ast::{self, ExprKind, Name, Path};

use super::Inference;
use crate::names::{Names, Value};
use crate::tree::{ExpressionId, ExpressionKind, FunctionId, Shape, Type};

/// What a name or a dot stands for. Its meaning may depend on the arguments that follow.
pub(super) enum Reference {
    Expression(ExpressionId),
    Named(Value),
    /// The overloads of an instance member, and their receiver.
    Member(ExpressionId, Vec<FunctionId>),
}

impl Inference<'_> {
    pub(super) fn reference(&mut self, expression: &ast::Expr) -> Reference {
        match expression.kind {
            ExprKind::Path(path) => self.path(path),
            // In `Type<int>.Member`, the member's own type says what the arguments do.
            ExprKind::Field(
                &ast::Expr { kind: ExprKind::TypeApply(&ast::Expr { kind: ExprKind::Path(ty), .. }, _), .. },
                name,
            ) if self.find_value(ty).is_none() => self.path(&[ty, &[name]].concat()),
            ExprKind::Field(receiver, name) => {
                let receiver = self.infer(receiver);
                self.select(receiver, name, expression.span)
            }
            _ => Reference::Expression(self.infer(expression)),
        }
    }

    /// The value at the start of `path`, and the names after it.
    pub(super) fn find_value<'p>(&self, path: Path<'p>) -> Option<(Value, Path<'p>)> {
        let mut case_with_dots = None;
        let found = self.scope.search(path, self.origin, &mut |names, rest| {
            match names.values.get(rest[0].text, self.origin).map(|value| (value.clone(), &rest[1..])) {
                // A type or module of the same name goes before a union case.
                Some(found @ (Value::Case(..), [_, ..])) => case_with_dots = Some(found),
                Some(found) => return Some(found),
                None => {}
            }
            Some((self.type_member(names, rest)?, &rest[2..]))
        });
        found.or(case_with_dots)
    }

    pub(super) fn find_pattern_name(&self, path: Path) -> Option<Value> {
        self.scope.search(path, self.origin, &mut |names, rest| match rest {
            [name] => names.patterns.get(name.text, self.origin).cloned(),
            [_, _] => self.type_member(names, rest),
            _ => None,
        })
    }

    /// The case or static member that a path starting `Type.Name` names.
    fn type_member(&self, names: &Names, path: Path) -> Option<Value> {
        let ([owner, name, ..], types) = (path, &self.unifier.types) else { return None };
        names.types.all(owner.text, self.origin).find_map(|owner| {
            let Type::Named(definition, _) = types[owner.ty] else { return None };
            if let Shape::Union(cases) = &types[definition].shape
                && let Some(case) = cases.iter().position(|case| case.name == name.text)
            {
                return Some(Value::Case(definition, case));
            }
            let mut members = self.program.members_named(types, &[owner.ty], name.text);
            members.retain(|&member| !self.has_receiver(member));
            (!members.is_empty()).then_some(Value::Members(members))
        })
    }

    fn path(&mut self, path: Path) -> Reference {
        let Some((value, fields)) = self.find_value(path) else {
            self.report_unknown_value(path);
            return Reference::Expression(self.invalid(path[0].span));
        };
        let mut span = path[0].span.to(path[path.len() - fields.len() - 1].span);
        let mut reference = Reference::Named(value);
        for &name in fields {
            let ty = self.fresh();
            let receiver = self.call(reference, &[], &[], ty, span, span);
            span = span.to(name.span);
            reference = self.select(receiver, name, span);
        }
        reference
    }

    /// `receiver.name`. If the receiver's type is unknown, it is the newest record with such a field.
    fn select(&mut self, receiver: ExpressionId, name: Name, span: Span) -> Reference {
        let mut ty = self.settle(self.type_of(receiver));
        if let (Some(_), Some(&record)) = (self.unifier.unknown(ty), self.scope.labels.get(name.text, self.origin)) {
            let (guess, _) = self.instantiate(record);
            self.expect(ty, guess, self.program[receiver].span);
            ty = guess;
        }
        let mut members = self.program.members_named(&self.unifier.types, &[ty], name.text);
        members.retain(|&member| self.has_receiver(member));
        if !members.is_empty() {
            return Reference::Member(receiver, members);
        }
        let shape = self.shape_of(ty);
        if let Some(&function) = self.library_member(&shape, name.text).and_then(|name| self.program.library.get(name))
        {
            return Reference::Member(receiver, vec![function]);
        }
        Reference::Expression(match shape {
            Type::Array(_) if name.text == "Length" => {
                self.node(ExpressionKind::Length(receiver), self.common.int, span)
            }
            Type::Named(record, arguments) if self.has_label(record, name.text) => {
                let field = self.field_index(record, 0, name).expect("the record has the label");
                let ty = self.unifier.types.field_types(record, &arguments, 0)[field];
                self.node(ExpressionKind::Field { record: receiver, field }, ty, span)
            }
            _ => {
                self.report_unknown_member(ty, name);
                self.invalid(span)
            }
        })
    }

    /// The library function behind a member of a built-in type.
    fn library_member(&self, receiver: &Type, name: &str) -> Option<&'static str> {
        let types = &self.unifier.types;
        Some(match (receiver, name) {
            (Type::String, "Length") => "Sugar.textLength",
            (&Type::Named(id, _), "Length") if types.array_2d == Some(id) => "Sugar.gridLength",
            (&Type::Named(id, _), "GetLength") if types.array_2d == Some(id) => "Sugar.gridExtent",
            (&Type::Named(id, _), "Value") if types[id].name == "option" => "Option.get",
            (&Type::Named(id, _), "IsSome") if types[id].name == "option" => "Option.isSome",
            (&Type::Named(id, _), "IsNone") if types[id].name == "option" => "Option.isNone",
            _ => return None,
        })
    }

    fn has_receiver(&self, member: FunctionId) -> bool {
        self.program[member].declaration.as_ref().is_some_and(|declaration| declaration.has_receiver)
    }
}
