//! `type` definitions: abbreviations, records and unions, and their members.

use fsmooth_syntax::Diagnostic;
use fsmooth_syntax::ast::{self, TypeBody, TypeDefinition, TypeKind};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Inference;
use super::declarations::has_attribute;
use crate::names::{TypeName, Value};
use crate::tree::{Case, Definition, DefinitionId, Field, Origin, Shape, Statement, Type, TypeId, TypeVariable};

/// The name of the library's record that stands for `'a[,]`.
const ARRAY_2D: &str = "Array2D";

/// A record or union whose name is in scope.
struct Declared<'a> {
    id: DefinitionId,
    written: &'a TypeDefinition<'a>,
    type_variables: Vec<(String, TypeId)>,
}

impl Inference<'_> {
    /// Defines a `type … and …` group, and gives the statement that defines its members.
    pub(super) fn type_definitions(&mut self, group: &[TypeDefinition]) -> Option<Statement> {
        let (abbreviations, nominal): (Vec<_>, Vec<_>) = group.iter().partition_map(|written| match written.body {
            TypeBody::Abbreviation(target) if self.sole_case(target).is_none() => {
                itertools::Either::Left((written, target))
            }
            _ => itertools::Either::Right(written),
        });
        let declared = nominal.into_iter().map(|written| self.declare_type(written)).collect_vec();
        for (written, target) in abbreviations {
            self.define_abbreviation(written, target);
        }
        for each in &declared {
            self.type_variables = each.type_variables.clone();
            self.unifier.types.definitions[each.id].shape = self.shape(each.written);
            self.refuse_recursion(each);
            self.export_parts(each);
        }
        for each in &declared {
            let (ty, _) = self.instantiate(each.id);
            self.unifier.measure(ty);
        }
        let members = declared.iter().flat_map(|each| each.written.members.iter().map(|m| (each.id, each.written, m)));
        let functions = self.member_group(&members.collect_vec());
        (!functions.is_empty()).then_some(Statement::Functions(functions))
    }

    /// `type A = B` is a union if there is no type `B`.
    fn sole_case<'a>(&self, target: &ast::Type<'a>) -> Option<ast::Name<'a>> {
        let TypeKind::Named(path @ &[name], []) = target.kind else { return None };
        (name.text.starts_with(char::is_uppercase) && self.find_type(path, None).is_none()).then_some(name)
    }

    fn declare_parameters(&mut self, written: &TypeDefinition) -> (Vec<TypeVariable>, Vec<TypeId>) {
        self.type_variables.clear();
        let types = written.parameters.iter().map(|&name| self.declare_type_variable(name)).collect_vec();
        (types.iter().filter_map(|&ty| self.unifier.unknown(ty)).map(|unknown| unknown.variable).collect(), types)
    }

    fn declare_type<'a>(&mut self, written: &'a TypeDefinition) -> Declared<'a> {
        let (generics, arguments) = self.declare_parameters(written);
        let name = written.name.text;
        let shape = Shape::Record(Vec::new());
        let definition = Definition { name: name.into(), generics: generics.clone(), shape, members: Vec::new() };
        let id = self.unifier.types.definitions.push(definition);
        if self.origin == Origin::Library && name == ARRAY_2D {
            self.unifier.types.array_2d = Some(id);
        }
        let ty = self.intern(Type::Named(id, arguments.into()));
        self.export(|names| &mut names.types, name, TypeName { generics, ty }, written.access);
        Declared { id, written, type_variables: std::mem::take(&mut self.type_variables) }
    }

    fn define_abbreviation(&mut self, written: &TypeDefinition, target: &ast::Type) {
        let (generics, _) = self.declare_parameters(written);
        let ty = self.closed_type(target, written);
        if let Some(member) = written.members.first() {
            let error =
                Diagnostic::error("abbreviation-member", member.binding.span, "an abbreviation cannot have members");
            self.report(error.with_help("define a function with `let`, or make the type a record"));
        }
        self.export(|names| &mut names.types, written.name.text, TypeName { generics, ty }, written.access);
    }

    /// A type in a definition, where the only variables are the definition's parameters.
    fn closed_type(&mut self, written: &ast::Type, owner: &TypeDefinition) -> TypeId {
        let ty = self.annotation(written);
        let parameters = self.type_variables[..owner.parameters.len()].iter().map(|&(_, ty)| ty).collect_vec();
        // Unification may have chosen other variables to stand for the parameters.
        let chosen = parameters.iter().filter_map(|&ty| self.unifier.unknown(ty)).map(|u| u.variable).collect_vec();
        if self.unifier.unknowns(ty).iter().all(|unknown| chosen.contains(&unknown.variable)) {
            let resolved = self.unifier.resolve(ty);
            return self.unifier.types.substitute(resolved, &chosen, &parameters);
        }
        let name = owner.name.text;
        let message = format!("this type has a variable that `{name}` does not declare");
        let error = Diagnostic::error("undeclared-type-variable", written.span, message);
        self.report(error.with_help(format!("name each variable after the type, as in `type {name}<'a> = …`")));
        self.unifier.poison
    }

    fn shape(&mut self, written: &TypeDefinition) -> Shape {
        match written.body {
            TypeBody::Record(fields) => {
                self.refuse_duplicates(fields.iter().map(|field| field.name), "field");
                Shape::Record(fields.iter().map(|field| self.record_field(field, written)).collect())
            }
            TypeBody::Union(cases) => {
                self.refuse_duplicates(cases.iter().map(|case| case.name), "case");
                Shape::Union(cases.iter().map(|case| self.union_case(case, written)).collect())
            }
            TypeBody::Abbreviation(target) => {
                let TypeKind::Named(&[name], _) = target.kind else { unreachable!("only a sole case is declared") };
                Shape::Union(vec![Case { name: name.text.into(), fields: Vec::new() }])
            }
        }
    }

    fn record_field(&mut self, field: &ast::FieldDefinition, owner: &TypeDefinition) -> Field {
        let name = field.name.text;
        if field.is_mutable {
            let error = Diagnostic::error("outside-subset", field.name.span, "F~ has no mutable record fields");
            let help = format!("keep the record in a `let mutable r`, and write `r <- {{ r with {name} = … }}`");
            self.report(error.with_help(help));
        }
        Field { name: name.into(), ty: self.closed_type(&field.ty, owner) }
    }

    fn union_case(&mut self, case: &ast::CaseDefinition, owner: &TypeDefinition) -> Case {
        let fields = case.fields.iter().enumerate().map(|(index, field)| {
            let name = match (field.name, case.fields.len()) {
                (Some(name), _) => name.text.into(),
                (None, 1) => "Item".into(),
                (None, _) => format!("Item{}", index + 1),
            };
            Field { name, ty: self.closed_type(&field.ty, owner) }
        });
        Case { name: case.name.text.into(), fields: fields.collect() }
    }

    /// A cycle closes at its last type, whose fields are then poisoned so that no later walk goes round.
    fn refuse_recursion(&mut self, declared: &Declared) {
        let types = &self.unifier.types;
        let field_types = |id: DefinitionId| (0..types[id].case_count()).flat_map(move |case| types[id].fields(case));
        let mut stack = field_types(declared.id).map(|field| field.ty).collect_vec();
        let mut seen = FxHashSet::default();
        loop {
            let Some(ty) = stack.pop() else { return };
            match types[ty] {
                Type::Named(id, _) if id == declared.id => break,
                _ if !seen.insert(ty) => continue,
                Type::Named(id, _) => stack.extend(field_types(id).map(|field| field.ty)),
                _ => {}
            }
            stack.extend(types[ty].children());
        }
        let fields = match &mut self.unifier.types.definitions[declared.id].shape {
            Shape::Record(fields) => fields.iter_mut().collect_vec(),
            Shape::Union(cases) => cases.iter_mut().flat_map(|case| &mut case.fields).collect(),
        };
        fields.into_iter().for_each(|field| field.ty = self.unifier.poison);
        let name = declared.written.name;
        let message = format!("`{}` contains itself, and F~ has no recursive types", name.text);
        let error = Diagnostic::error("recursive-type", name.span, message);
        self.report(error.with_help("keep the nodes in an array, and let each refer to others by index"));
    }

    /// Brings a record's labels or a union's cases into scope.
    fn export_parts(&mut self, &Declared { id, written, .. }: &Declared) {
        if has_attribute(written.attributes, "RequireQualifiedAccess") {
            return;
        }
        match self.unifier.types[id].shape.clone() {
            Shape::Record(fields) => {
                for field in fields {
                    self.export(|names| &mut names.labels, &field.name, id, written.access);
                }
            }
            Shape::Union(cases) => {
                for (index, case) in cases.iter().enumerate() {
                    self.export(|names| &mut names.values, &case.name, Value::Case(id, index), written.access);
                    self.export(|names| &mut names.patterns, &case.name, Value::Case(id, index), written.access);
                }
            }
        }
    }

    pub(super) fn refuse_duplicates<'a>(&mut self, names: impl Iterator<Item = ast::Name<'a>>, what: &str) {
        for name in names.duplicates_by(|name| name.text) {
            self.report(Diagnostic::error(
                "duplicate-name",
                name.span,
                format!("the {what} `{}` appears twice", name.text),
            ));
        }
    }
}
