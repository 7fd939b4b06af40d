//! The offside rule: turns indentation into tokens, so that the grammar needs no columns.
//!
//! ```text
//! let f x =               let f x = ⟨
//!     let y = x + 1           let y = ⟨ x + 1 ⟩ ;
//!     if y > 0 then y         if y > 0 then ⟨ y ⟩
//!     else 0                  else ⟨ 0 ⟩ ⟩
//! ```
//!
//! Every body is closed, on one line too, which keeps the grammar free of conflicts. Constructs end at
//! the same columns as in F#. A block may start further left than F# allows, since that changes the
//! meaning of no valid program.

mod brackets;
mod context;
mod length;

use std::collections::HashSet;

use crate::errors::Errors;
use crate::token::{Kind, Token};
use crate::{Diagnostic, Span};
use context::{Block, Branch, Construct, Context, LoopStage, Stage, is_layout_operator};

/// A level of nesting is a construct and the block inside it.
const DEEPEST_NESTING: usize = 2_000;

/// Gives `None` if the file is past a limit on the depth of its tree.
pub fn insert_blocks(tokens: &[Token], source: &str, errors: &mut Errors) -> Option<Vec<Token>> {
    let file = Context { construct: Construct::Block(Block::File), column: tokens[0].column, floor: 0 };
    let mut layout = Layout {
        source,
        unclosed: brackets::unclosed(tokens, source, errors),
        stack: vec![file],
        output: Vec::with_capacity(tokens.len() * 3 / 2),
        token: tokens[0],
        indentation: 0,
        is_placed: true,
        separator: None,
    };
    for (index, &token) in tokens.iter().enumerate() {
        layout.take(token, *tokens.get(index + 1).unwrap_or(&token));
        if layout.stack.len() > 2 * DEEPEST_NESTING {
            let message = format!("this is nested more than {DEEPEST_NESTING} levels deep");
            errors.push(Diagnostic::error("too-deep", token.span, message).with_help("name some parts with `let`"));
            return None;
        }
    }
    length::check(&layout.output).map_err(|error| errors.push(error)).ok()?;
    Some(layout.output)
}

struct Layout<'s> {
    source: &'s str,
    unclosed: HashSet<u32>,
    /// The open constructs, innermost last. The file itself is never popped.
    stack: Vec<Context>,
    output: Vec<Token>,
    token: Token,
    /// The column at which the line of `token` starts.
    indentation: u32,
    /// The next token starts a block or continues an item, so its column is not looked at.
    is_placed: bool,
    /// A `;` or `in` that is held back, to be dropped if nothing follows it in its block.
    separator: Option<Token>,
}

impl Layout<'_> {
    fn take(&mut self, token: Token, next: Token) {
        let starts_block = next.starts_line || matches!(next.kind, Kind::If | Kind::Match | Kind::Let);
        let token =
            if token.kind == Kind::Assign && starts_block { Token { kind: Kind::AssignBlock, ..token } } else { token };
        self.token = token;
        if token.starts_line {
            self.indentation = token.column;
        }
        let is_placed = std::mem::take(&mut self.is_placed);
        match token.kind {
            Kind::EndOfFile => {
                self.pop_to(1);
                self.output.push(token);
            }
            Kind::DoubleSemicolon => {
                self.pop_to(1);
                if !self.output.is_empty() {
                    self.output.push(Token { kind: Kind::NextDeclaration, ..token });
                }
                self.restart_block(next);
            }
            kind if kind.is_closer() && self.return_to(|open| open == Construct::Bracket(kind)) => {
                self.pop_to(self.stack.len() - 1);
                self.output.push(token);
                // What attributes belong to may be on the next line.
                self.is_placed = kind == Kind::CloseAttributes;
            }
            _ => {
                if !is_placed && !self.is_undented_branch() {
                    self.apply_offside_rule();
                }
                self.return_to_owner();
                self.advance(next);
            }
        }
    }

    /// Ends what the token is left of, and starts a new item if it lines up with its block.
    fn apply_offside_rule(&mut self) {
        use Kind::*;
        let token = self.token;
        while self.top().is_ended_by(token, token.text(self.source)) {
            self.pop_to(self.stack.len() - 1);
        }
        let Context { construct: Construct::Block(block), column, .. } = self.top() else { return };
        let continues_item = token.kind.is_infix()
            || matches!(token.kind, Then | Elif | Else | With | And | In | Bar | Comma | Semicolon | Arrow | Done);
        if token.column < column && block != Block::File {
            return self.push(Construct::HangingOperator, token.column);
        }
        if !token.starts_line || token.column > column || continues_item {
            return;
        }
        if matches!(block, Block::File | Block::Module) {
            self.separator = None;
            self.insert(NextDeclaration);
            self.top_mut().column = token.column;
        } else {
            self.separator = Some(self.inserted(Semicolon));
        }
    }

    /// A `then` or `else` may be left of an `if` in the middle of a line, unless another `if` claims it.
    fn is_undented_branch(&self) -> bool {
        let wanted = match self.token.kind {
            Kind::Then => Construct::If(Branch::Condition),
            Kind::Elif | Kind::Else => Construct::If(Branch::Then),
            _ => return false,
        };
        let column = self.token.column;
        let within_bracket =
            self.stack.iter().rev().take_while(|open| !matches!(open.construct, Construct::Bracket(_)));
        let mut candidates = within_bracket.filter(|open| open.construct == wanted).peekable();
        candidates.peek().is_some_and(|innermost| innermost.floor <= column)
            && candidates.all(|open| open.column > column)
    }

    /// A keyword that continues a construct ends all that is open inside it.
    fn return_to_owner(&mut self) {
        use Construct::*;
        let owns: fn(Construct) -> bool = match self.token.kind {
            Kind::Then => |open| open == If(Branch::Condition),
            Kind::Elif | Kind::Else => |open| open == If(Branch::Then),
            Kind::Do => |open| matches!(open, Loop(LoopStage::Variable | LoopStage::Source)),
            Kind::Done => |open| open == Loop(LoopStage::Body),
            Kind::In => |open| matches!(open, Binding(_) | Loop(LoopStage::Variable)),
            Kind::And => |open| matches!(open, Binding(_) | Type),
            Kind::With => |open| matches!(open, Subject | Type | Bracket(Kind::CloseBrace)),
            Kind::Bar => |open| matches!(open, Arms { .. } | Type),
            Kind::Member | Kind::Static | Kind::End => |open| open == Type,
            _ => return,
        };
        if !(self.token.kind == Kind::Member && self.previous() == Some(Kind::Static)) {
            self.return_to(owns);
        }
    }

    /// Passes the token on, and opens what it starts.
    fn advance(&mut self, next: Token) {
        use Construct::*;
        let token = self.token;
        let top = self.top().construct;
        match (token.kind, top) {
            (Kind::Semicolon, _) => return self.separator = Some(token),
            (Kind::In, Binding(_)) => {
                self.pop_to(self.stack.len() - 1);
                return self.separator = Some(Token { kind: Kind::Semicolon, ..token });
            }
            (Kind::Done, Loop(_)) | (Kind::End, Type) => return self.pop_to(self.stack.len() - 1),
            (Kind::Let, _) if self.is_within_expression() => self.open_block(self::Block::Body, token),
            _ => {}
        }
        self.output.extend(self.separator.take());
        let follows_static = self.previous() == Some(Kind::Static);
        self.output.push(token);
        self.is_placed = false;

        match (token.kind, top) {
            (Kind::Member, _) if follows_static => {}
            (Kind::Let | Kind::Member | Kind::Static, _) => self.open_definition(Binding(Stage::Head)),
            (Kind::Type, _) => self.open_definition(Type),
            (Kind::Module | Kind::Namespace, _) => self.open_definition(Module(Stage::Head)),
            (Kind::And, Binding(_)) => self.top_mut().construct = Binding(Stage::Head),
            (Kind::Equals, Binding(Stage::Head)) => self.open_body(Binding(Stage::Body), next),
            (Kind::Equals, Module(Stage::Head)) => {
                self.top_mut().construct = Module(Stage::Body);
                self.open_block(self::Block::Module, next);
            }
            // With no `=`, this was the header of the file, and the declarations follow at any column.
            (Kind::Name, Module(Stage::Head)) if next.starts_line && next.kind != Kind::Equals => {
                self.pop_to(self.stack.len() - 1);
                self.insert(Kind::NextDeclaration);
                self.restart_block(next);
            }

            (Kind::If, _) => self.open_control(If(Branch::Condition)),
            (Kind::Then, If(_)) => self.open_body(If(Branch::Then), next),
            (Kind::Elif, If(_)) => self.top_mut().construct = If(Branch::Condition),
            (Kind::Else, If(_)) => self.open_body(If(Branch::Else), next),

            (Kind::For, _) => self.open_control(Loop(LoopStage::Variable)),
            (Kind::While, _) => self.open_control(Loop(LoopStage::Source)),
            (Kind::In | Kind::Equals, Loop(LoopStage::Variable)) => self.top_mut().construct = Loop(LoopStage::Source),
            (Kind::Do | Kind::Arrow, Loop(LoopStage::Source)) => self.open_body(Loop(LoopStage::Body), next),
            (Kind::Do, _) => self.open_block(self::Block::Body, next),

            (Kind::Fun, _) => self.push(Parameters, token.column),
            (Kind::Arrow, Parameters) => {
                self.pop_to(self.stack.len() - 1);
                self.open_block(self::Block::Body, next);
            }
            (Kind::Match, _) => self.open_control(Subject),
            (Kind::With, Subject) | (Kind::Function, _) => self.open_arms(next),
            (Kind::Bar, Arms { has_leading_bar, shared_body }) => {
                let shared_body = shared_body.filter(|&column| column <= token.column);
                self.top_mut().construct = Arms { has_leading_bar, shared_body };
            }
            (Kind::Arrow, Arms { has_leading_bar, shared_body }) => {
                let column = shared_body.map_or(next.column, |column| column.min(next.column));
                self.open_body(Arms { has_leading_bar, shared_body: Some(column) }, Token { column, ..next });
            }

            (Kind::With, Bracket(_)) => self.open_bare_block(next),
            (Kind::AssignBlock, _) => self.open_block(self::Block::Body, next),
            (Kind::Equals, _) if self.is_at_field() && next.starts_line => self.open_block(self::Block::Body, next),
            (Kind::Equals, _) if self.is_at_field() => self.open_bare_block(next),
            (kind, _) if next.starts_line && (kind.is_infix() || kind == Kind::Comma) => self.continue_at(next),
            (kind, _) => {
                if let Some(closer) = kind.closer() {
                    self.open_bracket(closer, next);
                }
            }
        }
    }

    fn open_definition(&mut self, construct: Construct) {
        // After an attribute on the same line, the definition starts where the line does.
        let has_attribute = self.output.iter().rev().nth(1).is_some_and(|token| token.kind == Kind::CloseAttributes);
        self.push(construct, if has_attribute { self.indentation } else { self.token.column });
        self.raise_floor(self.indentation + 1);
    }

    /// The body of an `if`, a loop or a `match` may line up with its keyword.
    fn open_control(&mut self, construct: Construct) {
        self.push(construct, self.token.column);
        self.raise_floor(self.indentation);
    }

    fn open_body(&mut self, owner: Construct, first: Token) {
        self.top_mut().construct = owner;
        self.open_block(Block::Body, first);
    }

    /// A block whose first token is too far left is empty, which the grammar refuses.
    fn open_block(&mut self, block: Block, first: Token) {
        self.insert(if block == Block::Module { Kind::OpenModule } else { Kind::OpenBlock });
        self.push(Construct::Block(block), first.column);
        self.is_placed = first.column >= self.top().floor;
        if !self.is_placed {
            self.pop_to(self.stack.len() - 1);
        }
    }

    fn open_bare_block(&mut self, first: Token) {
        self.push(Construct::Block(Block::Bare), first.column);
        self.is_placed = true;
    }

    fn open_bracket(&mut self, closer: Kind, next: Token) {
        if self.unclosed.contains(&self.token.span.start) {
            // It has been reported: the parser skips this declaration.
            self.insert(Kind::Invalid);
            return self.push(Construct::Unclosed, self.token.column);
        }
        self.push(Construct::Bracket(closer), self.token.column);
        self.top_mut().floor = self.top().floor.min(next.column);
        if !matches!(closer, Kind::CloseInterpolation | Kind::CloseTypeArguments) {
            self.open_bare_block(next);
        }
    }

    fn open_arms(&mut self, first: Token) {
        let floor = self.top().floor;
        if self.token.kind == Kind::With {
            self.pop_to(self.stack.len() - 1);
        }
        self.push(Construct::Arms { has_leading_bar: first.kind == Kind::Bar, shared_body: None }, first.column);
        self.raise_floor(floor);
        // The arms of `let f = function` may line up with the `let`.
        self.is_placed = first.column + u32::from(first.kind == Kind::Bar) >= floor;
        if !self.is_placed {
            self.pop_to(self.stack.len() - 1);
        }
    }

    /// After an operator that ends a line, the operand on the next line starts a block of its own.
    fn continue_at(&mut self, operand: Token) {
        let top = self.top();
        if operand.column < top.floor || top.construct == Construct::Type {
            return;
        }
        if top.construct == Construct::HangingOperator && top.column == self.token.column {
            self.pop_to(self.stack.len() - 1);
        }
        let is_in_block =
            matches!(top.construct, Construct::Block(_) | Construct::HangingOperator | Construct::Bracket(_));
        let is_operator = is_layout_operator(self.token.kind, self.token.text(self.source));
        if is_in_block && is_operator && self.top().column != operand.column {
            self.open_bare_block(operand);
        }
        self.is_placed = is_operator || operand.column == top.column;
    }

    fn restart_block(&mut self, first: Token) {
        self.top_mut().column = first.column;
        self.is_placed = true;
    }

    /// Whether the token is an operand, as the `let` of `a && let b = c in b` is, and not the start of an item.
    fn is_within_expression(&self) -> bool {
        use Kind::*;
        let awaits_operand = |kind: Kind| {
            kind.is_infix() || matches!(kind, Comma | Assign | If | Elif | While | Match | When | In | Yield | YieldAll)
        };
        self.separator.is_none() && self.previous().is_some_and(awaits_operand)
    }

    fn is_at_field(&self) -> bool {
        let innermost = self.stack.iter().rev().map(|open| open.construct).take(2);
        innermost.eq([Construct::Block(Block::Bare), Construct::Bracket(Kind::CloseBrace)])
    }

    /// Ends all that is inside the innermost construct that `owns` the token, if there is one within the
    /// innermost bracket.
    fn return_to(&mut self, owns: impl Fn(Construct) -> bool) -> bool {
        let stops = |open: &Context| owns(open.construct) || matches!(open.construct, Construct::Bracket(_));
        let owner = self.stack.iter().rposition(stops).filter(|&index| owns(self.stack[index].construct));
        owner.inspect(|index| self.pop_to(index + 1)).is_some()
    }

    fn pop_to(&mut self, depth: usize) {
        for index in (depth..self.stack.len()).rev() {
            let construct = self.stack[index].construct;
            if let Some(closer) = construct.closer() {
                self.insert(closer);
            }
            if construct.closer().is_some() || matches!(construct, Construct::Bracket(_)) {
                self.separator = None;
            }
        }
        self.stack.truncate(depth);
    }

    fn push(&mut self, construct: Construct, column: u32) {
        self.stack.push(Context { construct, column, floor: self.top().floor });
    }

    fn raise_floor(&mut self, floor: u32) {
        self.top_mut().floor = self.top().floor.max(floor);
    }

    fn insert(&mut self, kind: Kind) {
        self.output.push(self.inserted(kind));
    }

    /// A token with no text, just after the last one.
    fn inserted(&self, kind: Kind) -> Token {
        let end = self.output.last().map_or(0, |last| last.span.end);
        Token { kind, span: Span { start: end, end, ..self.token.span }, ..self.token }
    }

    fn previous(&self) -> Option<Kind> {
        self.output.last().map(|token| token.kind)
    }

    fn top(&self) -> Context {
        self.stack[self.stack.len() - 1]
    }

    fn top_mut(&mut self) -> &mut Context {
        let last = self.stack.len() - 1;
        &mut self.stack[last]
    }
}
