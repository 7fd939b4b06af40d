//! Names the F# that F~ leaves out, from the token at which the grammar stopped, and gives the F~ way.

use crate::token::{Kind, Token};
use crate::{Diagnostic, Span};

/// What F~ has not, and what to write instead.
type Refusal = (&'static str, &'static str);

const LISTS: Refusal = ("lists", "use an array: `[| 1.0; 2.0 |]`. To index one, leave no space: `a[i]`");
const CLASSES: Refusal = (
    "classes or interfaces",
    "use a record, with members or functions: `type Disc = { Radius: float }`, made by `{ Radius = 1.0 }`",
);
const SEQUENCES: Refusal = ("`seq` expressions", "use an array: `[| for i in 1 .. n -> f i |]`");
const COMPUTATIONS: Refusal =
    ("computation expressions", "use plain `let`, `if` and `match`; the result of a block is its last line");

/// `before` holds the tokens of the declaration up to `token`.
pub fn recognise(source: &str, before: &[Token], token: Token) -> Option<Diagnostic> {
    let refuse = |span: Span, (what, help): Refusal| {
        Diagnostic::error("unsupported", span, format!("F~ has no {what}")).with_help(help)
    };
    if let Some(builder) = builder_of_braces(before) {
        return Some(refuse(builder.span, if builder.text(source) == "seq" { SEQUENCES } else { COMPUTATIONS }));
    }
    let refusal = match token.kind {
        Kind::Unsupported => Some(of_word(token.text(source))),
        _ => in_context(before, token.kind),
    };
    refusal.map(|refusal| refuse(token.span, refusal))
}

fn of_word(text: &str) -> Refusal {
    match text {
        "try" | "finally" | "exception" => (
            "`try` and no exceptions to catch",
            "test for the fault first, or return an `option`; `failwith` ends the program with a message",
        ),
        "class" | "interface" | "inherit" | "abstract" | "default" | "new" | "val" | "delegate" => CLASSES,
        "base" => ("classes, but `base` is a keyword all the same", "choose another name"),
        "override" => ("`override`", "write a `member` with a name of its own"),
        "struct" => ("`struct` keyword", "leave it out: tuples and records are never on a heap"),
        "let!" | "do!" | "use!" | "match!" | "return!" => COMPUTATIONS,
        "return" => ("`return`", "leave it out: the result of a function is its last line"),
        "use" => ("`use`, as there is nothing to dispose of", "write `let`"),
        "lazy" => ("`lazy` values", "use a function: `fun () -> …`"),
        "null" => ("`null`", "use an `option`, with `None`"),
        "extern" => ("`extern` functions", "write the function in F~, or call the kernel from C"),
        "upcast" | "downcast" | ":>" | ":?>" | ":?" => {
            ("casts or type tests", "convert with `float` or `int`, or use a union")
        }
        "::" => LISTS,
        ":=" => ("reference cells", "use `let mutable x = …` and `x <- …`"),
        "{|" | "|}" => ("anonymous records", "declare a record type, or use a tuple"),
        "or" => ("`or` operator", "write `||`"),
        "mod" => ("`mod` operator", "write `%`"),
        "land" | "lor" | "lxor" | "lsl" | "lsr" | "asr" => {
            ("bit operators spelt as words", "write `&&&`, `|||`, `^^^`, `<<<` or `>>>`")
        }
        "?" => ("optional parameters or dynamic lookup", "pass an `option`"),
        "#if" | "#else" | "#endif" => ("conditional compilation", "use `if` on a `[<Literal>]` constant"),
        _ if text.starts_with('#') => {
            ("directive of this name, and no flexible types", "the one directive is `#load \"file.fs\"`")
        }
        _ if text.starts_with('\'') => ("characters", "use a string, as in \"a\", or a number"),
        _ if text.starts_with(char::is_alphabetic) => {
            ("use for this word, which is a keyword of F#", "choose another name")
        }
        _ => ("operator of this spelling", "an operator needs a symbol other than `.` and `?`"),
    }
}

fn in_context(before: &[Token], kind: Kind) -> Option<Refusal> {
    use Kind::*;
    let previous = before.last().map(|token| token.kind);
    let since = |keywords: &[Kind]| before.iter().rposition(|token| keywords.contains(&token.kind));
    let definition = since(&[Type, Let, Member]).map(|start| &before[start..]);
    let is_in = |keyword| definition.is_some_and(|tokens| tokens[0].kind == keyword);
    let is_head = definition.is_some_and(|tokens| tokens.iter().all(|token| token.kind != Equals));
    Some(match kind {
        OpenBracket => LISTS,
        ConcatOperator | TypeVariable if matches!(previous, Some(OpenIndex | OpenResultIndex | DotDot)) => {
            ("indices from the end", "write `a[a.Length - 1]`, or use `Array.last`")
        }
        OpenParen | OpenCall if is_in(Type) && is_head => CLASSES,
        Let | Do | Member | Static if is_in(Type) && !is_head => CLASSES,
        With if is_in(Type) && is_head => {
            ("type extensions", "put the member in the type's definition, or write a function")
        }
        With if is_in(Member) && is_head => ("properties with `get` or `set`", "write `member x.Name = …`"),
        Equals if is_in(Type) && !is_head && since(&[OpenBrace]) < since(&[Type]) => {
            ("enumerations", "leave the numbers out to make a union, or use `[<Literal>]` constants")
        }
        When | OpenParen if is_head && (kind == When || since(&[When]) > since(&[Type, Let, Member])) => (
            "type constraints of this kind",
            "leave it out: constraints are inferred, and `inline` makes arithmetic generic",
        ),
        Bar if matches!(previous, Some(OpenParen | OpenCall)) => {
            ("active patterns", "write a function that returns a union or an `option`, and match on its result")
        }
        Rec if matches!(previous, Some(Module | Namespace)) => {
            ("recursive modules", "join the functions that call each other with `let rec … and`")
        }
        Type if previous == Some(Open) => ("`open type`", "name the type at each use, as in `Math.PI`"),
        _ => return None,
    })
}

/// The `seq` of `seq { …`, if the innermost open braces follow a name and hold no record.
fn builder_of_braces(before: &[Token]) -> Option<Token> {
    let mut open = Vec::new();
    for (index, token) in before.iter().enumerate() {
        match token.kind {
            Kind::OpenBrace => open.push(index),
            Kind::CloseBrace => drop(open.pop()),
            _ => {}
        }
    }
    let brace = open.pop()?;
    let is_record = before[brace..].iter().any(|token| matches!(token.kind, Kind::Equals | Kind::With | Kind::Colon));
    before[..brace].last().copied().filter(|builder| builder.kind == Kind::Name && !is_record)
}
