//! Types. They are interned, so two [`TypeId`]s of one [`Types`] are equal exactly if their types are.

use std::ops::Index;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::{DefinitionId, FunctionId, TypeId, TypeVariable};
use crate::checker::truncate;

/// Abbreviations are expanded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Unit,
    Bool,
    String,
    Number(NumberType),
    Tuple(Arc<[TypeId]>),
    Array(TypeId),
    Function(TypeId, TypeId),
    /// A record or union with its type arguments. `option` and `'a[,]` are among these.
    Named(DefinitionId, Arc<[TypeId]>),
    /// A generic of an enclosing function or definition.
    Variable(TypeVariable),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NumberType {
    Float,
    Float32,
    Int,
    Int64,
    Int16,
    UInt16,
    UInt32,
    UInt64,
    Byte,
}

/// A record or union. It never contains itself.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub generics: Vec<TypeVariable>,
    pub shape: Shape,
    /// Members as plain functions. An instance member takes its receiver as a first curried parameter.
    pub members: Vec<FunctionId>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Record(Vec<Field>),
    Union(Vec<Case>),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// `Item`, or `Item1`, `Item2` and so on, for the unnamed fields of a case.
    pub name: String,
    /// In terms of the definition's generics.
    pub ty: TypeId,
}

/// All types and definitions. A later stage clones it to instantiate generics; existing ids keep their meaning.
#[derive(Clone, Default)]
pub struct Types {
    types: PrimaryMap<TypeId, Type>,
    ids: FxHashMap<Type, TypeId>,
    pub definitions: PrimaryMap<DefinitionId, Definition>,
    /// The names that users gave to type variables, without the quote.
    pub(crate) variable_names: FxHashMap<TypeVariable, String>,
    /// The library's record that stands for `'a[,]`.
    pub array_2d: Option<DefinitionId>,
    variable_count: u32,
}

/// The size of a [`Types`], to cut it back to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypesMark {
    types: usize,
    definitions: usize,
    variables: u32,
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        *self.ids.entry(ty).or_insert_with_key(|ty| self.types.push(ty.clone()))
    }

    /// `ty` with each of `generics` replaced by the argument at its position.
    pub fn substitute(&mut self, ty: TypeId, generics: &[TypeVariable], arguments: &[TypeId]) -> TypeId {
        if generics.is_empty() {
            return ty;
        }
        match self[ty] {
            Type::Variable(variable) => generics.iter().position(|&g| g == variable).map_or(ty, |at| arguments[at]),
            _ => self.map_children(ty, |types, child| types.substitute(child, generics, arguments)),
        }
    }

    /// `ty` with each direct part replaced.
    pub fn map_children(&mut self, ty: TypeId, mut map: impl FnMut(&mut Self, TypeId) -> TypeId) -> TypeId {
        let mapped = match self[ty].clone() {
            Type::Unit | Type::Bool | Type::String | Type::Number(_) | Type::Variable(_) => return ty,
            Type::Tuple(parts) => Type::Tuple(parts.iter().map(|&part| map(self, part)).collect()),
            Type::Array(element) => Type::Array(map(self, element)),
            Type::Function(parameter, result) => Type::Function(map(self, parameter), map(self, result)),
            Type::Named(name, parts) => Type::Named(name, parts.iter().map(|&part| map(self, part)).collect()),
        };
        self.intern(mapped)
    }

    /// The field types of a record (whose only case is 0) or of a union's case, at the given type arguments.
    pub fn field_types(&mut self, definition: DefinitionId, arguments: &[TypeId], case: usize) -> Vec<TypeId> {
        let generics = self[definition].generics.clone();
        let declared: Vec<TypeId> = self[definition].fields(case).iter().map(|field| field.ty).collect();
        declared.into_iter().map(|ty| self.substitute(ty, &generics, arguments)).collect()
    }

    /// The types of what a value of type `ty` holds directly.
    pub(crate) fn contents(&mut self, ty: TypeId) -> Vec<TypeId> {
        let Type::Named(definition, arguments) = self[ty].clone() else { return self[ty].children().collect() };
        (0..self[definition].case_count()).flat_map(|case| self.field_types(definition, &arguments, case)).collect()
    }

    pub(crate) fn new_variable(&mut self) -> TypeVariable {
        self.variable_count += 1;
        TypeVariable::from_u32(self.variable_count - 1)
    }

    pub(crate) fn mark(&self) -> TypesMark {
        TypesMark { types: self.types.len(), definitions: self.definitions.len(), variables: self.variable_count }
    }

    pub(crate) fn truncate(&mut self, mark: TypesMark) {
        for ty in self.types.values().skip(mark.types) {
            self.ids.remove(ty);
        }
        truncate(&mut self.types, mark.types);
        truncate(&mut self.definitions, mark.definitions);
        self.variable_names.retain(|variable, _| variable.as_u32() < mark.variables);
        self.variable_count = mark.variables;
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

impl Index<DefinitionId> for Types {
    type Output = Definition;

    fn index(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id]
    }
}

impl Type {
    /// The direct parts: of a named type its arguments, not its fields.
    pub fn children(&self) -> impl Iterator<Item = TypeId> {
        let (few, many): ([Option<TypeId>; 2], &[TypeId]) = match self {
            Self::Array(element) => ([Some(*element), None], &[]),
            Self::Function(parameter, result) => ([Some(*parameter), Some(*result)], &[]),
            Self::Tuple(parts) | Self::Named(_, parts) => ([None; 2], parts),
            Self::Unit | Self::Bool | Self::String | Self::Number(_) | Self::Variable(_) => ([None; 2], &[]),
        };
        few.into_iter().flatten().chain(many.iter().copied())
    }

    /// Whether the two are equal but for their children.
    pub(crate) fn same_head(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tuple(a), Self::Tuple(b)) => a.len() == b.len(),
            (Self::Named(a, _), Self::Named(b, _)) => a == b,
            (Self::Array(_), Self::Array(_)) | (Self::Function(..), Self::Function(..)) => true,
            _ => self == other,
        }
    }
}

impl Definition {
    /// A record has one.
    pub fn case_count(&self) -> usize {
        match &self.shape {
            Shape::Record(_) => 1,
            Shape::Union(cases) => cases.len(),
        }
    }

    /// The fields of a record (whose only case is 0) or of a union's case.
    pub fn fields(&self, case: usize) -> &[Field] {
        match &self.shape {
            Shape::Record(fields) => fields,
            Shape::Union(cases) => &cases[case].fields,
        }
    }
}

impl NumberType {
    pub const ALL: [Self; 9] = [
        Self::Float,
        Self::Float32,
        Self::Int,
        Self::Int64,
        Self::Int16,
        Self::UInt16,
        Self::UInt32,
        Self::UInt64,
        Self::Byte,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Float32 => "float32",
            Self::Int => "int",
            Self::Int64 => "int64",
            Self::Int16 => "int16",
            Self::UInt16 => "uint16",
            Self::UInt32 => "uint32",
            Self::UInt64 => "uint64",
            Self::Byte => "byte",
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Float32)
    }

    pub fn is_signed(self) -> bool {
        !matches!(self, Self::UInt16 | Self::UInt32 | Self::UInt64 | Self::Byte)
    }
}
