//! The programs, and their text. Every array has three elements, so nothing is out of bounds or ragged.

use std::fmt::{self, Display};

use super::reference::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Int,
    /// An `int` from 0 to 2.
    Index,
    Vector,
    Matrix,
    /// Two vectors.
    Pair,
    Pairs,
    /// An optional vector.
    Maybe,
}

/// Of a variable or a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(pub usize);

#[derive(Clone)]
pub enum Expression {
    Number(i32),
    Variable(Name),
    Operation(Operation, Vec<Expression>),
    /// Takes the first branch if the number is even.
    IfEven(Box<[Expression; 3]>),
    /// The array of the expression's values for each index: by `Array.init`, or else by a comprehension.
    Tabulate {
        index: Name,
        element: Box<Expression>,
        is_init: bool,
    },
    Call(Name, Vec<Expression>),
}

/// Its text, with `#` for each operand, and its meaning.
pub type Operation = (&'static str, fn(&[Value]) -> Value);

pub enum Statement {
    Let { name: Name, is_mutable: bool, value: Expression },
    Assign(Name, Expression),
    Store([Expression; 3]),
    Print(Expression),
    For { index: Name, last: i32, body: Vec<Statement> },
    IfEven(Expression, [Vec<Statement>; 2]),
    Define(Function),
}

pub struct Function {
    pub name: Name,
    pub parameters: Vec<(Name, Type)>,
    pub body: Vec<Statement>,
    pub result: (Expression, Type),
}

pub fn block(statements: &[Statement], depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let nested = |body, last: &dyn Display| format!("\n{}{indent}    {last}", block(body, depth + 1));
    let text = |statement| match statement {
        &Statement::Let { name, is_mutable, ref value } => {
            format!("let {}{name} = {value}", if is_mutable { "mutable " } else { "" })
        }
        Statement::Assign(name, value) => format!("{name} <- {value}"),
        Statement::Store([array, index, value]) => format!("{array}.[{index}] <- {value}"),
        Statement::Print(value) => format!("printfn \"%A\" {value}"),
        Statement::For { index, last, body } => format!("for {index} in 0 .. {last} do{}", nested(body, &"()")),
        Statement::IfEven(number, [then, otherwise]) => {
            format!("if {number} % 2 = 0 then{}\n{indent}else{}", nested(then, &"()"), nested(otherwise, &"()"))
        }
        Statement::Define(Function { name, parameters, body, result: (result, ty) }) => {
            let parameters: String = parameters.iter().map(|(name, ty)| format!("({name}: {ty}) ")).collect();
            format!("let rec {name} {parameters}: {ty} ={}", nested(body, result))
        }
    };
    statements.iter().map(|statement| format!("{indent}{}\n", text(statement))).collect()
}

impl Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Expression::Number(number) => return write!(out, "{number}"),
            Expression::Variable(name) => return write!(out, "{name}"),
            Expression::Operation((text, _), operands) => {
                operands.iter().fold((*text).to_owned(), |text, operand| text.replacen('#', &operand.to_string(), 1))
            }
            Expression::IfEven(parts) => format!("if {} % 2 = 0 then {} else {}", parts[0], parts[1], parts[2]),
            Expression::Tabulate { index, element, is_init: true } => {
                format!("Array.init 3 (fun {index} -> {element})")
            }
            Expression::Tabulate { index, element, is_init: false } => {
                format!("[| for {index} in 0 .. 9 do if {index} < 3 then yield {element} |]")
            }
            Expression::Call(name, arguments) => {
                arguments.iter().fold(name.to_string(), |text, argument| format!("{text} {argument}"))
            }
        };
        write!(out, "({text})")
    }
}

impl Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "x{}", self.0)
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Type::Int | Type::Index => "int",
            Type::Vector => "int[]",
            Type::Matrix => "int[][]",
            Type::Pair => "int[] * int[]",
            Type::Pairs => "(int[] * int[])[]",
            Type::Maybe => "int[] option",
        })
    }
}
