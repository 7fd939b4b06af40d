//! Types as they are written.

use fsmooth_syntax::ast::{self, Name, Path, TypeKind};
use fsmooth_syntax::{Diagnostic, Span};

use super::Inference;
use crate::class::{Class, DataUse};
use crate::errors::count;
use crate::names::TypeName;
use crate::tree::{DefinitionId, Origin, Type, TypeId};

impl Inference<'_> {
    pub(super) fn annotation(&mut self, written: &ast::Type) -> TypeId {
        let ty = match written.kind {
            TypeKind::Wildcard => return self.fresh(),
            TypeKind::Variable(name) => return self.type_variable(name),
            TypeKind::Named(path, arguments) => return self.named_type(path, arguments, written.span),
            TypeKind::Tuple(parts) => Type::Tuple(parts.iter().map(|part| self.annotation(part)).collect()),
            TypeKind::Function(parameter, result) => {
                Type::Function(self.annotation(parameter), self.annotation(result))
            }
            TypeKind::Array { element, rank } => {
                let element = self.element_annotation(element);
                match (rank, self.unifier.types.array_2d) {
                    (1, _) => Type::Array(element),
                    (2, Some(array_2d)) => Type::Named(array_2d, [element].into()),
                    _ => {
                        let message = format!("F~ has no arrays with {rank} indices in one bracket");
                        let error = Diagnostic::error("outside-subset", written.span, message);
                        self.report(error.with_help("nest arrays, as in `float[][][]`: they are stored as one block"));
                        return self.unifier.poison;
                    }
                }
            }
        };
        self.intern(ty)
    }

    pub(super) fn annotation_or_fresh(&mut self, written: Option<&ast::Type>) -> TypeId {
        match written {
            Some(written) => self.annotation(written),
            None => self.fresh(),
        }
    }

    /// Brings a new `'a` into scope.
    pub(super) fn declare_type_variable(&mut self, name: Name) -> TypeId {
        let class = if self.origin == Origin::Library { Class::of_library_variable(name.text) } else { Class::ANY };
        let ty = self.unifier.fresh(class);
        self.type_variables.push((name.text.into(), ty));
        ty
    }

    /// The type of an array's elements, of which nothing more is known.
    pub(super) fn fresh_element(&mut self) -> TypeId {
        self.unifier.fresh(Class::data(DataUse::ArrayElement))
    }

    /// A record or union at new type arguments, and those arguments.
    pub(super) fn instantiate(&mut self, definition: DefinitionId) -> (TypeId, Vec<TypeId>) {
        let arguments: Vec<_> = (0..self.unifier.types[definition].generics.len()).map(|_| self.fresh()).collect();
        (self.intern(Type::Named(definition, arguments.as_slice().into())), arguments)
    }

    pub(super) fn find_type(&self, path: Path, arity: Option<usize>) -> Option<TypeName> {
        self.scope.search(path, self.origin, &mut |names, rest| {
            let [name] = rest else { return None };
            names.types.all(name.text, self.origin).find(|ty| arity.is_none_or(|n| n == ty.generics.len())).cloned()
        })
    }

    fn type_variable(&mut self, name: Name) -> TypeId {
        match self.type_variables.iter().rfind(|(known, _)| known == name.text) {
            Some(&(_, ty)) => ty,
            None => self.declare_type_variable(name),
        }
    }

    fn element_annotation(&mut self, written: &ast::Type) -> TypeId {
        let actual = self.annotation(written);
        // The elements of an inner array have been checked, and doing so at each level would be quadratic.
        if matches!(self.unifier.types[actual], Type::Array(_)) {
            return actual;
        }
        let element = self.fresh_element();
        self.expect(actual, element, written.span);
        self.unifier.head(element)
    }

    fn named_type(&mut self, path: Path, arguments: &[ast::Type], span: Span) -> TypeId {
        let Some(TypeName { generics, ty }) = self.find_type(path, Some(arguments.len())) else {
            match self.find_type(path, None) {
                Some(other) => {
                    let (name, wanted) = (path[path.len() - 1].text, count(other.generics.len(), "type argument"));
                    let message = format!("the type `{name}` takes {wanted}, not {}", arguments.len());
                    self.report(Diagnostic::error("type-arguments", span, message));
                }
                None => self.report_unknown_type(path),
            }
            return self.unifier.poison;
        };
        let is_array = matches!(self.unifier.types[ty], Type::Array(element) if matches!(self.unifier.types[element], Type::Variable(_)));
        let argument = |written| if is_array { self.element_annotation(written) } else { self.annotation(written) };
        let arguments: Vec<_> = arguments.iter().map(argument).collect();
        self.unifier.types.substitute(ty, &generics, &arguments)
    }
}
