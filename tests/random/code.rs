//! A program as a tree of text, which knows just enough about its parts to be made smaller.

use std::fmt::{self, Display};

/// Stands for a child in a template.
const HOLE: char = '#';

#[derive(Clone)]
pub struct Code {
    role: Role,
    layout: Layout,
    children: Vec<Code>,
}

/// How a part may be simplified.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// To a constant, or to an expression of the same type inside it.
    Expression(Type),
    /// To nothing.
    Statement,
    /// Only inside, because the code around it relies on its form.
    Fixed,
}

#[derive(Clone)]
enum Layout {
    /// Text with a hole for each child. After a line break it goes on under its start, so a template can indent.
    Template(String),
    /// One child under the other.
    Lines,
}

impl Code {
    pub fn expression(ty: Type, template: impl Into<String>, children: impl Into<Vec<Code>>) -> Code {
        Code { role: Role::Expression(ty), ..Code::fixed(template, children) }
    }

    pub fn statement(template: impl Into<String>, children: impl Into<Vec<Code>>) -> Code {
        Code { role: Role::Statement, ..Code::fixed(template, children) }
    }

    pub fn fixed(template: impl Into<String>, children: impl Into<Vec<Code>>) -> Code {
        Code { role: Role::Fixed, layout: Layout::Template(template.into()), children: children.into() }
    }

    pub fn lines(children: Vec<Code>) -> Code {
        Code { role: Role::Fixed, layout: Layout::Lines, children }
    }

    /// Every way to simplify one part, outer parts first.
    pub fn simplifications(&self) -> Box<dyn Iterator<Item = Code> + '_> {
        let own = match self.role {
            Role::Expression(ty) => {
                let constant = Code::fixed(ty.constant(), []);
                let mut replacements = vec![constant];
                self.children.iter().for_each(|child| child.collect_outermost(self.role, &mut replacements));
                replacements
            }
            Role::Statement => {
                let mut replacements = Vec::new();
                self.children.iter().for_each(|child| child.collect_outermost(self.role, &mut replacements));
                replacements
            }
            Role::Fixed => Vec::new(),
        };
        let with = move |at: usize, child: Option<Code>| {
            let mut simpler = self.clone();
            simpler.children.splice(at..=at, child);
            simpler
        };
        let removable = (0..self.children.len()).rev().filter(|&at| self.children[at].role == Role::Statement);
        let inner = self
            .children
            .iter()
            .enumerate()
            .flat_map(move |(at, child)| child.simplifications().map(move |child| with(at, Some(child))));
        Box::new(own.into_iter().chain(removable.map(move |at| with(at, None))).chain(inner))
    }

    fn collect_outermost(&self, role: Role, found: &mut Vec<Code>) {
        if self.role == role {
            found.push(self.clone());
        } else {
            self.children.iter().for_each(|child| child.collect_outermost(role, found));
        }
    }

    fn write(&self, text: &mut String) {
        let column = text.len() - text.rfind('\n').map_or(0, |at| at + 1);
        let new_line = |text: &mut String| text.extend(std::iter::once('\n').chain(std::iter::repeat_n(' ', column)));
        let mut children = self.children.iter();
        match &self.layout {
            Layout::Template(template) => template.chars().for_each(|letter| match letter {
                HOLE => children.next().expect("a child for each hole").write(text),
                '\n' => new_line(text),
                _ => text.push(letter),
            }),
            Layout::Lines => {
                match children.next() {
                    Some(first) => first.write(text),
                    None => text.push_str("()"),
                }
                for child in children {
                    new_line(text);
                    child.write(text);
                }
            }
        }
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        f.write_str(&text)
    }
}

/// A number, or an array of numbers with `rank` dimensions.
#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub number: Number,
    pub rank: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Int,
    Int64,
    Byte,
    Float,
    Float32,
}

impl Type {
    pub const INT: Type = Number::Int.scalar();

    pub fn array(self) -> Type {
        Type { rank: self.rank + 1, ..self }
    }

    pub fn element(self) -> Type {
        Type { rank: self.rank - 1, ..self }
    }

    pub fn constant(self) -> String {
        if self.rank == 0 { self.number.literal(1) } else { format!("[| {} |]", self.element().constant()) }
    }
}

impl Number {
    pub const ALL: [Number; 5] = [Number::Int, Number::Int64, Number::Byte, Number::Float, Number::Float32];

    pub const fn scalar(self) -> Type {
        Type { number: self, rank: 0 }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Number::Float | Number::Float32)
    }

    /// A byte takes the magnitude.
    pub fn literal(self, value: i32) -> String {
        let text = match self {
            Number::Int => format!("{value}"),
            Number::Int64 => format!("{value}L"),
            Number::Byte => return format!("{}uy", value.unsigned_abs() as u8),
            Number::Float => format!("{value}.0"),
            Number::Float32 => format!("{value}.0f"),
        };
        if value < 0 { format!("({text})") } else { text }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.number, "[]".repeat(self.rank))
    }
}

/// The name of the type, which is also that of the conversion to it.
impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Number::Int => "int",
            Number::Int64 => "int64",
            Number::Byte => "byte",
            Number::Float => "float",
            Number::Float32 => "float32",
        })
    }
}
