use std::ops::Range;

use super::Builder;
use crate::ast::*;
use crate::parser::literal;
use crate::token::Quotes;
use crate::{Diagnostic, Span};

/// What follows an expression and binds tighter than application.
pub enum Suffix<'a> {
    Field(Name<'a>),
    Index(&'a [Subscript<'a>]),
    Call(Expr<'a>),
    Types(&'a [Type<'a>]),
}

impl<'a> Builder<'a, '_> {
    pub fn block(&mut self, statements: Vec<Statement<'a>>) -> Expr<'a> {
        let span = span_of(statements[0]).to(span_of(statements[statements.len() - 1]));
        match statements[..] {
            [Statement::Do(only)] => only,
            [ref before @ .., Statement::Do(result)] => {
                Expr { kind: ExprKind::Block(self.arena.alloc_slice_copy(before), self.alloc(result)), span }
            }
            _ => {
                let last = span_of(statements[statements.len() - 1]);
                let error =
                    Diagnostic::error("unfinished-let", last, "this block ends with a `let`, so it has no result")
                        .with_help("add the result on a line of its own, with the same indentation as the `let`");
                self.report_missing_after(last, error);
                Expr { kind: ExprKind::Literal(Literal::Unit), span }
            }
        }
    }

    pub fn annotated_block(&mut self, statements: Vec<Statement<'a>>, ty: Type<'a>) -> Expr<'a> {
        let value = self.block(statements);
        Expr { kind: ExprKind::Annotated(self.alloc(value), self.alloc(ty)), span: value.span.to(ty.span) }
    }

    pub fn tuple(&self, parts: Vec<Expr<'a>>, tokens: Range<usize>) -> Expr<'a> {
        match parts[..] {
            [only] => only,
            _ => Expr { kind: ExprKind::Tuple(self.slice(parts)), span: self.span(tokens) },
        }
    }

    pub fn range(&self, first: Expr<'a>, step: Option<Expr<'a>>, last: Expr<'a>) -> ExprKind<'a> {
        ExprKind::Range { first: self.alloc(first), step: step.map(|step| self.alloc(step)), last: self.alloc(last) }
    }

    pub fn countdown(&self, first: Expr<'a>, downto: usize, last: Expr<'a>) -> ExprKind<'a> {
        let kind = ExprKind::Literal(Literal::Integer(-1, IntegerType::Int32));
        self.range(first, Some(Expr { kind, span: self.tokens[downto].span }), last)
    }

    pub fn binary(&self, left: Expr<'a>, operator: usize, right: Expr<'a>, tokens: Range<usize>) -> Expr<'a> {
        Expr {
            kind: ExprKind::Binary(self.name(operator), self.alloc(left), self.alloc(right)),
            span: self.span(tokens),
        }
    }

    pub fn unary(&self, operand: Expr<'a>, tokens: Range<usize>) -> Expr<'a> {
        let mut operator = self.name(tokens.start);
        if !operator.text.starts_with(['~', '!']) {
            operator.text = self.arena.alloc_str(&format!("~{}", operator.text));
        }
        Expr { kind: ExprKind::Unary(operator, self.alloc(operand)), span: self.span(tokens) }
    }

    pub fn apply(&self, function: Expr<'a>, arguments: Vec<Expr<'a>>, tokens: Range<usize>) -> Expr<'a> {
        Expr { kind: ExprKind::Apply(self.alloc(function), self.slice(arguments)), span: self.span(tokens) }
    }

    pub fn suffix(&mut self, base: Expr<'a>, suffix: Suffix<'a>, tokens: Range<usize>) -> Expr<'a> {
        let span = self.span(tokens);
        let kind = match (base.kind, suffix) {
            (ExprKind::Path(path), Suffix::Field(name)) if path.len() < LONGEST_PATH => {
                ExprKind::Path(self.slice([path, &[name]].concat()))
            }
            (ExprKind::Literal(_), Suffix::Types(_)) => {
                let error = Diagnostic::error("unsupported", span, "F~ has no units of measure");
                self.errors.push(error.with_help("leave the unit out, or name it in a comment"));
                base.kind
            }
            (_, Suffix::Field(name)) => ExprKind::Field(self.alloc(base), name),
            (_, Suffix::Index(subscripts)) => ExprKind::Index(self.alloc(base), subscripts),
            (_, Suffix::Call(argument)) => ExprKind::Apply(self.alloc(base), self.slice(vec![argument])),
            (_, Suffix::Types(types)) => ExprKind::TypeApply(self.alloc(base), types),
        };
        Expr { kind, span }
    }

    /// `_.Length` is a function whose parameter is named `_`, which no other expression can mention.
    pub fn shorthand_lambda(&self, underscore: usize, body: Expr<'a>) -> Expr<'a> {
        let name = self.name(underscore);
        let parameter = Pattern { kind: PatternKind::Path(self.slice(vec![name])), span: name.span };
        Expr { kind: ExprKind::Lambda(self.slice(vec![parameter]), self.alloc(body)), span: body.span }
    }

    pub fn array(&mut self, statements: Vec<Statement<'a>>) -> ExprKind<'a> {
        let element = |statement: &Statement<'a>| match *statement {
            Statement::Do(element) if is_one_element(&element) => Some(element),
            _ => None,
        };
        match statements.iter().map(element).collect() {
            Some(elements) => ExprKind::Array(self.slice(elements)),
            None => {
                let body = self.block(statements);
                ExprKind::Comprehension(self.alloc(body))
            }
        }
    }

    pub fn field_value(&mut self, field: Expr<'a>, value: Expr<'a>) -> FieldValue<'a> {
        let ExprKind::Path(path) = field.kind else {
            let error = Diagnostic::error("syntax", field.span, "expected the name of a field");
            self.errors.push(error.with_help("a record is written `{ X = 1.0; Y = 2.0 }` or `{ r with X = 1.0 }`"));
            return FieldValue { path: &[], value };
        };
        FieldValue { path, value }
    }

    pub fn interpolated(&self, mut pieces: Vec<Piece<'a>>) -> ExprKind<'a> {
        pieces.retain(|piece| !matches!(piece, Piece::Text("")));
        ExprKind::Interpolated(self.slice(pieces))
    }

    pub fn text(&self, at: usize, quotes: Quotes) -> Piece<'a> {
        let text = self.token_text(at).replace("{{", "{").replace("}}", "}");
        Piece::Text(self.arena.alloc_str(&literal::unescape(&text, quotes)))
    }

    /// The closer is `}` or `,alignment:format}`, with either part optional.
    pub fn hole(&mut self, value: Expr<'a>, closer: usize) -> Piece<'a> {
        let text = self.token_text(closer).trim_end_matches('}');
        let (alignment, format) = text.split_once(':').map_or((text, None), |(before, format)| (before, Some(format)));
        let alignment =
            alignment.strip_prefix(',').map(|width| width.trim().parse()).transpose().unwrap_or_else(|_| {
                let error = Diagnostic::error("syntax", self.tokens[closer].span, "a width must be a whole number");
                self.errors.push(error.with_help("write `{x,8}` for a width, or `{(x, y)}` for a tuple"));
                None
            });
        Piece::Hole { value: self.alloc(value), alignment, format }
    }
}

/// Later names become fields, so that extending a path by copying it takes bounded time.
const LONGEST_PATH: usize = 64;

/// Whether an expression between `[|` and `|]` gives exactly one element.
fn is_one_element(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::If { then, otherwise, .. } => is_branch_element(then) && otherwise.is_some_and(is_branch_element),
        ExprKind::Match(_, arms) => arms.iter().all(|arm| is_branch_element(&arm.body)),
        ExprKind::Block(before, result) => {
            before.iter().all(|statement| matches!(statement, Statement::Let(_))) && is_one_element(result)
        }
        ExprKind::Range { .. } | ExprKind::Yield(_) | ExprKind::YieldAll(_) => false,
        ExprKind::For { .. } | ExprKind::While { .. } => false,
        _ => true,
    }
}

/// A branch that is just `()` gives no element.
fn is_branch_element(branch: &Expr) -> bool {
    !matches!(branch.kind, ExprKind::Literal(Literal::Unit)) && is_one_element(branch)
}

fn span_of(statement: Statement) -> Span {
    match statement {
        Statement::Let(Let { bindings, .. }) => bindings[0].span.to(bindings[bindings.len() - 1].span),
        Statement::Do(expr) => expr.span,
    }
}
