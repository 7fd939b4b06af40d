use super::{Name, Path};
use crate::Span;

#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    pub kind: TypeKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind<'a> {
    /// `_`
    Wildcard,
    /// `'a` or `^a`, without the mark.
    Variable(Name<'a>),
    /// `float`, `Outcome<int>`, and the postfix `float array` and `int option`.
    Named(Path<'a>, &'a [Type<'a>]),
    /// `t[]` has rank 1 and `t[,]` rank 2.
    Array {
        element: &'a Type<'a>,
        rank: u32,
    },
    Tuple(&'a [Type<'a>]),
    Function(&'a Type<'a>, &'a Type<'a>),
}
