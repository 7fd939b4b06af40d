use super::{Expr, Name, Path, Pattern, Type};
use crate::Span;

#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    pub header: Option<Header<'a>>,
    pub declarations: &'a [Declaration<'a>],
}

/// `module A.B` or `namespace A.B` at the top of a file.
#[derive(Clone, Copy, Debug)]
pub struct Header<'a> {
    pub kind: HeaderKind,
    pub attributes: Attributes<'a>,
    pub access: Access,
    /// Empty for `namespace global`.
    pub path: Path<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderKind {
    Module,
    Namespace,
}

#[derive(Clone, Copy, Debug)]
pub enum Declaration<'a> {
    Let(Let<'a>),
    /// `type A = … and B = …`
    Types(&'a [TypeDefinition<'a>]),
    Module(Module<'a>),
    /// `module M = A.B`
    ModuleAbbreviation {
        name: Name<'a>,
        target: Path<'a>,
    },
    Open(Path<'a>),
    /// `#load "path"`, only outside nested modules. The driver loads the file before this one.
    Load {
        path: &'a str,
        span: Span,
    },
    /// A statement, with or without `do`.
    Do(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Module<'a> {
    pub attributes: Attributes<'a>,
    pub access: Access,
    pub name: Name<'a>,
    pub declarations: &'a [Declaration<'a>],
}

/// `let a = …`, or `let rec f x = … and g y = …`.
#[derive(Clone, Copy, Debug)]
pub struct Let<'a> {
    pub is_recursive: bool,
    pub bindings: &'a [Binding<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    /// The `///` lines above the binding, without their slashes, joined by newlines.
    pub doc: Option<&'a str>,
    pub attributes: Attributes<'a>,
    pub access: Access,
    pub is_inline: bool,
    pub is_mutable: bool,
    pub head: BindingHead<'a>,
    /// The type after the colon: a function's result, or the value's own type.
    pub annotation: Option<&'a Type<'a>>,
    pub body: &'a Expr<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum BindingHead<'a> {
    /// `x`, `f<'a> x (y, z)` or `(+.) a b`; a value has no parameters.
    Named { name: Name<'a>, type_parameters: &'a [Name<'a>], parameters: &'a [Pattern<'a>] },
    /// Anything else: `a, b`, `(Card n)`, `_`.
    Pattern(&'a Pattern<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Internal,
    Private,
}

/// The last name of each attribute, without its `Attribute` suffix or its arguments.
pub type Attributes<'a> = &'a [Name<'a>];

#[derive(Clone, Copy, Debug)]
pub struct TypeDefinition<'a> {
    pub attributes: Attributes<'a>,
    pub access: Access,
    pub name: Name<'a>,
    /// Without their quotes.
    pub parameters: &'a [Name<'a>],
    pub body: TypeBody<'a>,
    pub members: &'a [Member<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum TypeBody<'a> {
    /// As in F#, `type A = B` is a union of one case if there is no type `B`.
    Abbreviation(&'a Type<'a>),
    Record(&'a [FieldDefinition<'a>]),
    Union(&'a [CaseDefinition<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub struct FieldDefinition<'a> {
    pub name: Name<'a>,
    pub is_mutable: bool,
    pub ty: Type<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct CaseDefinition<'a> {
    pub name: Name<'a>,
    pub fields: &'a [CaseField<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct CaseField<'a> {
    pub name: Option<Name<'a>>,
    pub ty: Type<'a>,
}

/// `member v.Dot(w) = …` or `static member (+) (a, b) = …`.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    /// The name before the dot, which may be `_`; `None` for a static member.
    pub receiver: Option<Name<'a>>,
    /// Its head is always [`BindingHead::Named`]; a property has no parameters.
    pub binding: Binding<'a>,
}
