//! Tokens. They carry no values: the parser reads names and constants from the text that they span.

use logos::Logos;

use crate::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Counted from 0 in UTF-16 units, as F# does for layout.
    pub column: u32,
    pub starts_line: bool,
}

impl Token {
    pub fn text(self, source: &str) -> &str {
        &source[self.span.range()]
    }

    pub fn touches(self, next: Token) -> bool {
        self.span.end == next.span.start
    }
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"( |\r?\n)+")]
#[logos(subpattern name = r"[_\p{L}\p{Nl}][_'\p{L}\p{Nl}\p{Nd}\p{Mn}\p{Mc}\p{Pc}]*")]
#[logos(subpattern digits = r"[0-9][0-9_]*")]
pub enum Kind {
    /// Also a name between double backticks, and an operator between parentheses.
    #[regex(r"(?&name)", priority = 1)]
    #[regex(r"``[^`\n]+``")]
    #[token("(*)")]
    Name,
    #[regex(r"'(?&name)", priority = 1)]
    TypeVariable,
    /// With whatever letters follow it, so that a wrong suffix is reported as one.
    #[regex(r"(?&digits)(\.[0-9_]*)?([eE][-+](?&digits)|[a-zA-Z])?[a-zA-Z0-9_]*")]
    Number,
    /// The lexer extends this from the opening quotes to the closing ones.
    #[regex(r#"(@|\$|\$@|@\$)?"|\$?""""#)]
    String,

    #[token("and")]
    And,
    #[token("as")]
    As,
    #[token("assert")]
    Assert,
    #[token("do")]
    Do,
    #[token("done")]
    Done,
    #[token("downto")]
    Downto,
    #[token("elif")]
    Elif,
    #[token("else")]
    Else,
    #[token("false")]
    False,
    #[token("for")]
    For,
    #[token("fun")]
    Fun,
    #[token("function")]
    Function,
    #[token("if")]
    If,
    #[token("in")]
    In,
    #[token("inline")]
    Inline,
    #[token("internal")]
    Internal,
    #[token("let")]
    Let,
    #[token("#load")]
    Load,
    #[token("match")]
    Match,
    #[token("member")]
    Member,
    #[token("module")]
    Module,
    #[token("mutable")]
    Mutable,
    #[token("namespace")]
    Namespace,
    #[token("of")]
    Of,
    #[token("open")]
    Open,
    #[token("private")]
    Private,
    #[token("public")]
    Public,
    #[token("rec")]
    Rec,
    #[token("static")]
    Static,
    #[token("then")]
    Then,
    #[token("to")]
    To,
    #[token("true")]
    True,
    #[token("type")]
    Type,
    #[token("when")]
    When,
    #[token("while")]
    While,
    #[token("with")]
    With,
    #[token("yield")]
    Yield,
    #[token("yield!")]
    YieldAll,

    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("begin")]
    Begin,
    #[token("end")]
    End,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("[|")]
    OpenArray,
    #[token("|]")]
    CloseArray,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("[<")]
    OpenAttributes,
    #[token(">]")]
    CloseAttributes,

    #[token("->")]
    Arrow,
    #[token("<-")]
    Assign,
    #[token("|", priority = 3)]
    Bar,
    #[token(":")]
    Colon,
    #[token(",")]
    Comma,
    #[token(".", priority = 3)]
    Dot,
    #[token("..")]
    DotDot,
    #[token(";;")]
    DoubleSemicolon,
    #[token("=", priority = 3)]
    Equals,
    #[token(";")]
    Semicolon,
    #[token("*", priority = 3)]
    Star,
    #[token("_")]
    Underscore,

    /// Any other run of symbols, which [`Kind::of_operator`] sorts into the kinds below.
    #[regex(r"[-!$%&*+./<=>?@^|~]+", priority = 1)]
    Operator,
    #[token("||")]
    OrOperator,
    #[token("&&")]
    AndOperator,
    CompareOperator,
    ConcatOperator,
    AddOperator,
    MultiplyOperator,
    PowerOperator,
    PrefixOperator,

    /// Valid in F#, and in no sentence of the grammar. The parser's error says what it is.
    #[regex("abstract|base|class|const|default|delegate|downcast|exception|extern|finally|fixed|inherit")]
    #[regex("interface|lazy|new|null|or|override|return|sig|struct|try|upcast|use|val|void")]
    #[regex("mod|land|lor|lxor|lsl|lsr|asr|(let|do|use|match|return)!")]
    #[regex(r"::|:=|:>|:\?>?|\{\||\|\}|#[a-zA-Z]*")]
    #[regex(r"'([^'\\\n]|\\[^\n][0-9a-fA-F]*)'", priority = 9)]
    Unsupported,

    // These never leave the lexer.
    #[regex(r"(//|#!|#light|#nowarn)[^\r\n]*", allow_greedy = true)]
    LineComment,
    #[token("(*")]
    BlockComment,
    #[regex(r"[\t\r\u{a0}]")]
    WrongSpace,

    // The parts of an interpolated string.
    OpenInterpolation,
    CloseInterpolation,
    Text(Quotes),
    OpenHole,
    /// `}` or `,8:F3}`
    CloseHole,

    // Told from their plain forms by the spaces around them.
    /// The `-` of `f -x`.
    Sign,
    /// The `(` of `f(x)`.
    OpenCall,
    /// The `[` of `a[i]`.
    OpenIndex,
    /// The `[` of `(f x)[i]`, which indexes the whole application to its left.
    OpenResultIndex,
    OpenTypeArguments,
    CloseTypeArguments,

    // Inserted by the offside rule, which also inserts `Semicolon`.
    OpenBlock,
    /// A `<-` whose value is a block, and ends with it.
    AssignBlock,
    CloseBlock,
    CloseArms,
    NextDeclaration,
    OpenModule,
    CloseModule,

    /// A fault that has been reported already.
    Invalid,
    EndOfFile,
}

impl Kind {
    /// As in F#, the first symbol after any leading dots gives an operator its precedence.
    pub fn of_operator(text: &str) -> Kind {
        match text.trim_start_matches(['.', '?']).as_bytes() {
            [b'*', b'*', ..] => Kind::PowerOperator,
            [b'*' | b'/' | b'%', ..] => Kind::MultiplyOperator,
            [b'+' | b'-', ..] => Kind::AddOperator,
            [b'@' | b'^', ..] => Kind::ConcatOperator,
            [b'!', b'=', ..] | [b'<' | b'>' | b'=' | b'|' | b'&' | b'$', ..] => Kind::CompareOperator,
            [b'!' | b'~', ..] => Kind::PrefixOperator,
            _ => Kind::Unsupported,
        }
    }

    pub fn is_infix(self) -> bool {
        use Kind::*;
        matches!(
            self,
            OrOperator
                | AndOperator
                | Equals
                | CompareOperator
                | ConcatOperator
                | AddOperator
                | Star
                | MultiplyOperator
                | PowerOperator
        )
    }

    /// What closes this token, if it is an opening bracket.
    pub fn closer(self) -> Option<Kind> {
        use Kind::*;
        match self {
            OpenParen | OpenCall => Some(CloseParen),
            OpenBracket | OpenIndex | OpenResultIndex => Some(CloseBracket),
            Begin => Some(End),
            OpenArray => Some(CloseArray),
            OpenBrace => Some(CloseBrace),
            OpenAttributes => Some(CloseAttributes),
            OpenTypeArguments => Some(CloseTypeArguments),
            OpenInterpolation => Some(CloseInterpolation),
            OpenHole => Some(CloseHole),
            _ => None,
        }
    }

    pub fn is_closer(self) -> bool {
        use Kind::*;
        matches!(
            self,
            CloseParen
                | CloseBracket
                | End
                | CloseArray
                | CloseBrace
                | CloseAttributes
                | CloseTypeArguments
                | CloseInterpolation
                | CloseHole
        )
    }
}

/// The three ways to write a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    Plain,
    Verbatim,
    Triple,
}

impl Quotes {
    /// The quotes with which `text` starts.
    pub fn opening(text: &str) -> Quotes {
        match text.trim_start_matches('$').as_bytes() {
            [b'@', ..] => Quotes::Verbatim,
            [b'"', b'"', b'"', ..] => Quotes::Triple,
            _ => Quotes::Plain,
        }
    }

    pub fn opener(self) -> &'static str {
        if self == Quotes::Verbatim { "@\"" } else { self.closer() }
    }

    pub fn closer(self) -> &'static str {
        if self == Quotes::Triple { "\"\"\"" } else { "\"" }
    }
}
