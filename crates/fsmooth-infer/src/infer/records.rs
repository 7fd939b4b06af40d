//! Record expressions, and telling a record's type from the names of its fields.

use fsmooth_syntax::ast::{self, FieldValue, Name, Path};
use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use super::Inference;
use crate::tree::{DefinitionId, ExpressionId, ExpressionKind, Shape, Type, TypeId};

impl Inference<'_> {
    pub(super) fn record(
        &mut self,
        base: Option<&ast::Expr>,
        fields: &[FieldValue],
        expected: TypeId,
        span: Span,
    ) -> ExpressionId {
        let base = base.map(|base| self.check(base, expected));
        self.fill_record(base, fields, expected, span)
    }

    /// Finds the record that has these (perhaps qualified) fields, makes `ty` that record, and gives its field types.
    pub(super) fn expect_record(
        &mut self,
        paths: &[Path],
        is_whole: bool,
        ty: TypeId,
        span: Span,
    ) -> Option<(DefinitionId, Vec<TypeId>)> {
        let Some(record) = self.identify_record(paths, is_whole, ty) else {
            if !self.unifier.is_poison(ty) {
                self.report_unknown_label(paths[0]);
            }
            return None;
        };
        let (actual, arguments) = self.instantiate(record);
        self.expect(actual, ty, span);
        Some((record, self.unifier.types.field_types(record, &arguments, 0)))
    }

    /// The position of a field in a record or case, or else an error.
    pub(super) fn field_index(&mut self, definition: DefinitionId, case: usize, name: Name) -> Option<usize> {
        let index = self.unifier.types[definition].fields(case).iter().position(|field| field.name == name.text);
        if index.is_none() {
            let (ty, _) = self.instantiate(definition);
            self.report_unknown_member(ty, name);
        }
        index
    }

    pub(super) fn has_label(&self, definition: DefinitionId, label: &str) -> bool {
        let types = &self.unifier.types;
        matches!(&types[definition].shape, Shape::Record(fields) if fields.iter().any(|field| field.name == label))
            && (types.array_2d != Some(definition) || self.origin == crate::tree::Origin::Library)
    }

    fn fill_record(
        &mut self,
        base: Option<ExpressionId>,
        written: &[FieldValue],
        ty: TypeId,
        span: Span,
    ) -> ExpressionId {
        let paths = written.iter().map(|field| field.path).collect_vec();
        let Some((record, types)) = self.expect_record(&paths, base.is_none(), ty, span) else {
            written.iter().for_each(|field| _ = self.check(&field.value, self.unifier.poison));
            return self.invalid(span);
        };
        let written = written
            .iter()
            .map(|field| FieldValue { path: self.unqualified(record, field.path), ..*field })
            .collect_vec();
        let mut statements = Vec::new();
        let is_nested = |field: &FieldValue| field.path.len() > 1;
        let held =
            base.filter(|_| written.iter().any(is_nested)).map(|base| self.hold("record", base, &mut statements));

        let (mut fields, errors) = (Vec::new(), self.diagnostics.len());
        let mut by_label = written.iter().into_group_map_by(|field| field.path[0].text);
        for field in &written {
            let label = field.path[0];
            let Some(group) = by_label.remove(label.text) else { continue };
            let Some(index) = self.field_index(record, 0, label) else { continue };
            let value = match held {
                // `{ r with P.X = x }` is `{ r with P = { r.P with X = x } }`.
                Some(held) if group.iter().copied().all(is_nested) => {
                    let record = self.read(held, span);
                    let part = self.node(ExpressionKind::Field { record, field: index }, types[index], label.span);
                    let inner =
                        group.iter().map(|&field| FieldValue { path: &field.path[1..], ..*field }).collect_vec();
                    self.fill_record(Some(part), &inner, types[index], span)
                }
                None if is_nested(field) => self.refuse(
                    Diagnostic::error("nested-field", label.span, "a nested field can only be set in a copy")
                        .with_help(format!("give the whole of `{}`, or write `{{ record with … }}`", label.text)),
                ),
                _ => {
                    self.refuse_duplicates(group.iter().map(|field| field.path[0]), "field");
                    self.check(&field.value, types[index])
                }
            };
            fields.push((index, value));
        }
        if base.is_none() && self.diagnostics.len() == errors {
            self.refuse_missing_fields(record, &fields, span);
        }
        let base = held.map(|held| self.read(held, span)).or(base);
        let result = self.node(ExpressionKind::Record { base, fields }, ty, span);
        self.block(statements, result, span)
    }

    fn refuse_missing_fields(&mut self, record: DefinitionId, given: &[(usize, ExpressionId)], span: Span) {
        let definition = &self.unifier.types[record];
        let missing = definition.fields(0).iter().enumerate().filter(|&(index, _)| given.iter().all(|g| g.0 != index));
        let missing = missing.map(|(_, field)| format!("`{}`", field.name)).join(", ");
        if !missing.is_empty() {
            let error = Diagnostic::error("missing-field", span, format!("this `{}` lacks {missing}", definition.name));
            self.report(error.with_help("give every field, or copy the rest from another record: `{ other with … }`"));
        }
    }

    /// The known type wins. Failing that, F# takes the newest record that fits all of the names.
    fn identify_record(&mut self, paths: &[Path], is_whole: bool, ty: TypeId) -> Option<DefinitionId> {
        let known = match self.shape_of(ty) {
            Type::Named(known, _) if matches!(self.unifier.types[known].shape, Shape::Record(_)) => Some(known),
            _ => None,
        };
        if known.is_some_and(|known| paths.iter().any(|path| self.has_label(known, path[0].text))) {
            return known;
        }
        if let Some(qualified) = paths.iter().find_map(|path| self.qualifying_record(path)) {
            return Some(qualified);
        }
        let fit = |&record: &DefinitionId| {
            let shared = paths.iter().filter(|path| self.has_label(record, path[0].text)).count();
            std::cmp::Reverse((shared, is_whole && self.unifier.types[record].fields(0).len() == paths.len()))
        };
        let candidates =
            paths.iter().flat_map(|path| self.scope.labels.all(path[0].text, self.origin)).copied().unique();
        candidates.min_by_key(fit).or(known)
    }

    /// The record that `Type.Field` or `Module.Field` names.
    fn qualifying_record(&self, path: Path) -> Option<DefinitionId> {
        self.scope.search(path, self.origin, &mut |names, rest| {
            let by_type = rest.get(1).and_then(|label| {
                match self.unifier.types[names.types.get(rest[0].text, self.origin)?.ty] {
                    Type::Named(record, _) if self.has_label(record, label.text) => Some(record),
                    _ => None,
                }
            });
            by_type.or_else(|| names.labels.get(rest[0].text, self.origin).copied().filter(|_| rest.len() < path.len()))
        })
    }

    /// `path` without the modules and the type before its first field of `record`.
    fn unqualified<'p>(&self, record: DefinitionId, path: Path<'p>) -> Path<'p> {
        let first_field = path.iter().position(|name| self.has_label(record, name.text));
        &path[first_field.filter(|_| self.qualifying_record(path) == Some(record)).unwrap_or(0)..]
    }
}
