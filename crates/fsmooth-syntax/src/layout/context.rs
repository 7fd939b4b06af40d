//! The constructs that are open at a point of the file, and the columns at which they end.

use crate::token::{Kind, Token};

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub construct: Construct,
    pub column: u32,
    /// The leftmost column at which a block inside may start.
    pub floor: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Construct {
    /// Items that line up, and so get separators.
    Block(Block),
    /// An operator left of its block. Whatever is right of it belongs to its operand, even in line with the block.
    HangingOperator,
    /// Only its closer ends it. A bracket without one is [`Construct::Unclosed`].
    Bracket(Kind),
    Unclosed,
    /// A `let` or a member.
    Binding(Stage),
    Type,
    Module(Stage),
    If(Branch),
    Loop(LoopStage),
    /// From `fun` to its arrow.
    Parameters,
    /// From `match` to `with`.
    Subject,
    Arms {
        has_leading_bar: bool,
        /// Arms on one line share the block of the first, which starts at this column.
        shared_body: Option<u32>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Block {
    File,
    Module,
    /// After `=`, `->`, `then`, `else` or `do`.
    Body,
    /// Inside a bracket, or after an operator that ends a line. The grammar sees only its separators.
    Bare,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Head,
    Body,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branch {
    Condition,
    Then,
    Else,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LoopStage {
    Variable,
    Source,
    Body,
}

impl Context {
    /// Whether a token is so far left that it ends this context.
    pub fn is_ended_by(self, token: Token, text: &str) -> bool {
        use Kind::*;
        let left_of = |column: u32| token.column < column;
        let unless_aligned = |may_align: bool| left_of(self.column + u32::from(!may_align));
        match self.construct {
            Construct::Block(Block::File) | Construct::Bracket(_) => false,
            Construct::Block(_) => token.column + undentation(token.kind, text) < self.column,
            Construct::Unclosed => token.starts_line && left_of(self.floor.max(1)),
            Construct::Binding(_) => unless_aligned(matches!(token.kind, And | In)),
            Construct::Type => unless_aligned(matches!(token.kind, And | Bar | With | End)),
            Construct::Module(_) | Construct::HangingOperator => unless_aligned(false),
            Construct::If(Branch::Condition) | Construct::Loop(LoopStage::Source) | Construct::Subject
                if token.kind.is_infix() =>
            {
                false
            }
            Construct::If(_) => unless_aligned(matches!(token.kind, Then | Elif | Else)),
            Construct::Loop(_) => unless_aligned(matches!(token.kind, Do | Done)),
            Construct::Parameters => left_of(self.floor),
            Construct::Subject => unless_aligned(token.kind == With),
            Construct::Arms { has_leading_bar: true, .. } => unless_aligned(token.kind == Bar),
            Construct::Arms { has_leading_bar: false, .. } => {
                token.column + 1 + u32::from(token.kind == Bar) < self.column
            }
        }
    }
}

impl Construct {
    /// The token that shows the grammar where this ends.
    pub fn closer(self) -> Option<Kind> {
        match self {
            Construct::Block(Block::Module) => Some(Kind::CloseModule),
            Construct::Block(Block::Body) => Some(Kind::CloseBlock),
            Construct::Arms { .. } => Some(Kind::CloseArms),
            Construct::Unclosed => Some(Kind::Invalid),
            _ => None,
        }
    }
}

/// An infix operator may hang left of its block by its own length and a space.
fn undentation(kind: Kind, text: &str) -> u32 {
    if is_layout_operator(kind, text) { text.len() as u32 + 1 } else { 0 }
}

/// F# leaves out of its layout rules the operators that have other uses too.
pub(super) fn is_layout_operator(kind: Kind, text: &str) -> bool {
    kind == Kind::Comma || kind.is_infix() && !matches!(text, "=" | "<" | ">" | "%")
}
