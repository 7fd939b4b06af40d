use super::{Let, Literal, Name, Path, Pattern, Type};
use crate::Span;

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Literal(Literal<'a>),
    /// `$"…"`
    Interpolated(&'a [Piece<'a>]),
    /// `x`, `(+)`, `Array.map`, `p.Position.X`: only name resolution can tell modules from fields.
    Path(Path<'a>),
    /// `.name` after anything that is not a path.
    Field(&'a Expr<'a>, Name<'a>),
    /// `f<float>`
    TypeApply(&'a Expr<'a>, &'a [Type<'a>]),
    /// `f a b`, with at least one argument; `f(a, b)` has one, a tuple.
    Apply(&'a Expr<'a>, &'a [Expr<'a>]),
    /// A prefix operator, named `~-`, `~+`, `~~~` or `!…`.
    Unary(Name<'a>, &'a Expr<'a>),
    /// Any infix operator, `&&`, `||` and `|>` among them.
    Binary(Name<'a>, &'a Expr<'a>, &'a Expr<'a>),
    /// `a[i]`, `a.[i]`, `a[i..]`, `m[i, *]`
    Index(&'a Expr<'a>, &'a [Subscript<'a>]),
    /// `target <- value`
    Assign(&'a Expr<'a>, &'a Expr<'a>),
    /// `e : t`
    Annotated(&'a Expr<'a>, &'a Type<'a>),
    Tuple(&'a [Expr<'a>]),
    /// `{ X = 1 }` or `{ base with P.X = 1 }`
    Record {
        base: Option<&'a Expr<'a>>,
        fields: &'a [FieldValue<'a>],
    },
    /// `[| a; b |]`, where each expression gives exactly one element.
    Array(&'a [Expr<'a>]),
    /// Any other `[| body |]`. The body is a [`Range`](Self::Range), or statements that yield. If it
    /// has no `yield`, each of its statements that is not of type `unit` gives an element.
    Comprehension(&'a Expr<'a>),
    /// `yield e`, and the `-> e` of a `for`.
    Yield(&'a Expr<'a>),
    /// `yield! e`
    YieldAll(&'a Expr<'a>),
    /// `first .. last` or `first .. step .. last`. It has a meaning only as the source of a `for` and
    /// as the body of a comprehension, but may be written elsewhere.
    Range {
        first: &'a Expr<'a>,
        step: Option<&'a Expr<'a>>,
        last: &'a Expr<'a>,
    },
    /// `fun a b -> body`
    Lambda(&'a [Pattern<'a>], &'a Expr<'a>),
    /// `function | … -> …`
    Function(&'a [Arm<'a>]),
    Match(&'a Expr<'a>, &'a [Arm<'a>]),
    /// `elif` is an `If` in the `else` branch.
    If {
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: Option<&'a Expr<'a>>,
    },
    /// `for pattern in source do body`. `for i = a to b` has the source `a .. b`, and `downto` has
    /// `a .. -1 .. b`.
    For {
        pattern: &'a Pattern<'a>,
        source: &'a Expr<'a>,
        body: &'a Expr<'a>,
    },
    While {
        condition: &'a Expr<'a>,
        body: &'a Expr<'a>,
    },
    Assert(&'a Expr<'a>),
    /// At least one statement, and then the result.
    Block(&'a [Statement<'a>], &'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Statement<'a> {
    /// In scope for the rest of the block.
    Let(Let<'a>),
    Do(Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Subscript<'a> {
    At(&'a Expr<'a>),
    /// Both ends are included; `*` has neither.
    Slice {
        first: Option<&'a Expr<'a>>,
        last: Option<&'a Expr<'a>>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct FieldValue<'a> {
    /// `X`, `Point.X`, or the nested `P.X`.
    pub path: Path<'a>,
    pub value: Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Arm<'a> {
    pub pattern: Pattern<'a>,
    pub guard: Option<&'a Expr<'a>>,
    pub body: Expr<'a>,
}

/// A part of an interpolated string.
#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    /// Escapes, `{{` and `}}` are replaced; `%%`, and a `%d` before a hole, are left as written.
    Text(&'a str),
    /// `{value}` or `{value,alignment:format}`
    Hole { value: &'a Expr<'a>, alignment: Option<i32>, format: Option<&'a str> },
}
