use super::{Literal, Name, Path, Type};
use crate::Span;

#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a> {
    pub kind: PatternKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum PatternKind<'a> {
    Wildcard,
    Literal(Literal<'a>),
    /// A new variable, a union case without fields, or a `[<Literal>]`.
    Path(Path<'a>),
    /// `Some x`, or `Rectangle(w, h)` with a tuple.
    Case(Path<'a>, &'a Pattern<'a>),
    /// `Rectangle(width = w; height = h)`
    CaseFields(Path<'a>, &'a [FieldPattern<'a>]),
    Tuple(&'a [Pattern<'a>]),
    Record(&'a [FieldPattern<'a>]),
    Array(&'a [Pattern<'a>]),
    Or(&'a Pattern<'a>, &'a Pattern<'a>),
    As(&'a Pattern<'a>, Name<'a>),
    Annotated(&'a Pattern<'a>, &'a Type<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct FieldPattern<'a> {
    pub path: Path<'a>,
    pub pattern: Pattern<'a>,
}
