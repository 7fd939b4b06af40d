//! Expressions, statements and patterns. Operands are evaluated from left to right, in the order of the fields here.

use fsmooth_syntax::Span;

use super::{ExpressionId, FunctionId, PatternId, Piece, Sink, TypeId, VariableId};

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Literal(Literal),
    Variable(VariableId),
    /// A use of a named function, with one type argument for each of its generics.
    Function {
        function: FunctionId,
        type_arguments: Vec<TypeId>,
    },
    Lambda(FunctionId),
    /// Curried application, to fewer or more arguments than the callee has parameters.
    Apply {
        callee: ExpressionId,
        arguments: Vec<ExpressionId>,
    },
    /// On numbers this is arithmetic. Inside an `inline` function the types may turn out to be records or unions, and
    /// then [`Program::operator_member`](super::Program::operator_member) says which member is meant.
    Operator {
        operator: Operator,
        operands: Vec<ExpressionId>,
    },
    /// The whole body of a library function, which is implemented on that function's parameters.
    Primitive(String),

    Block {
        statements: Vec<Statement>,
        result: ExpressionId,
    },
    /// Also stands for `&&` and `||`.
    If {
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
    },
    /// Fails if no arm applies.
    Match {
        subject: ExpressionId,
        arms: Vec<Arm>,
    },
    /// Counts an `int` up by one. Both bounds are included, and evaluated once.
    For {
        counter: VariableId,
        first: ExpressionId,
        last: ExpressionId,
        body: ExpressionId,
    },
    While {
        condition: ExpressionId,
        body: ExpressionId,
    },

    Tuple(Vec<ExpressionId>),
    /// Fields by index, in the order written. Those left out come from `base`.
    Record {
        base: Option<ExpressionId>,
        fields: Vec<(usize, ExpressionId)>,
    },
    Field {
        record: ExpressionId,
        field: usize,
    },
    /// A union case with all of its fields.
    Case {
        case: usize,
        fields: Vec<ExpressionId>,
    },

    Array(Vec<ExpressionId>),
    Length(ExpressionId),
    Index {
        array: ExpressionId,
        index: ExpressionId,
    },

    /// `variable <- value`, where the variable is mutable.
    Assign {
        variable: VariableId,
        value: ExpressionId,
    },
    /// `array[index] <- value`. Whether the array may be written is not yet checked.
    Store {
        array: ExpressionId,
        index: ExpressionId,
        value: ExpressionId,
    },

    Assert(ExpressionId),
    /// A `printf`, `failwithf` or the like with all of its arguments, which are evaluated before anything is written.
    Print {
        sink: Sink,
        pieces: Vec<Piece>,
    },
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// Fails if the pattern does not match.
    Let { pattern: PatternId, value: ExpressionId },
    /// One function, or a group whose functions may name each other.
    Functions(Vec<FunctionId>),
    /// Evaluates an expression of any type and drops its value.
    Do(ExpressionId),
}

/// A constant. The node that holds it gives its exact type.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Unit,
    Bool(bool),
    /// In the range of its type; a `uint64` is given by its bits.
    Integer(i64),
    /// A `float32` is already rounded.
    Float(f64),
    String(String),
}

/// The operations that a record or union can overload with a static member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    /// Unary `+`.
    Plus,
    /// `LanguagePrimitives.GenericZero`, which has no operands.
    Zero,
    /// `LanguagePrimitives.GenericOne`, which has no operands.
    One,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: PatternId,
    pub guard: Option<ExpressionId>,
    pub body: ExpressionId,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Wildcard,
    Variable(VariableId),
    Literal(Literal),
    Tuple(Vec<PatternId>),
    /// Some of the fields, by index.
    Record(Vec<(usize, PatternId)>),
    /// One pattern for each field of the case.
    Case {
        case: usize,
        fields: Vec<PatternId>,
    },
    /// An array of exactly this length.
    Array(Vec<PatternId>),
    /// Both sides bind the same variables.
    Or(PatternId, PatternId),
    /// `p as q`: both must match.
    Both(PatternId, PatternId),
}

impl Operator {
    /// The name of the static member that overloads the operator.
    pub fn member_name(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Negate => "~-",
            Self::Plus => "~+",
            Self::Zero => "Zero",
            Self::One => "One",
        }
    }
}

impl ExpressionKind {
    /// Visits the direct subexpressions in order of evaluation. It does not enter the body of a function or lambda.
    pub fn for_each_child(&self, mut visit: impl FnMut(ExpressionId)) {
        match self {
            Self::Literal(_) | Self::Variable(_) | Self::Function { .. } | Self::Lambda(_) | Self::Primitive(_) => {}
            Self::Field { record: only, .. }
            | Self::Length(only)
            | Self::Assign { value: only, .. }
            | Self::Assert(only) => visit(*only),
            Self::While { condition: a, body: b } | Self::Index { array: a, index: b } => {
                [*a, *b].into_iter().for_each(visit)
            }
            Self::If { condition: a, then: b, otherwise: c }
            | Self::For { first: a, last: b, body: c, .. }
            | Self::Store { array: a, index: b, value: c } => [*a, *b, *c].into_iter().for_each(visit),
            Self::Operator { operands: all, .. }
            | Self::Tuple(all)
            | Self::Case { fields: all, .. }
            | Self::Array(all) => all.iter().copied().for_each(visit),
            Self::Apply { callee, arguments } => [callee].into_iter().chain(arguments).copied().for_each(visit),
            Self::Block { statements, result } => {
                statements.iter().filter_map(Statement::expression).chain([*result]).for_each(visit)
            }
            Self::Match { subject, arms } => {
                visit(*subject);
                arms.iter().flat_map(|arm| arm.guard.into_iter().chain([arm.body])).for_each(visit)
            }
            Self::Record { base, fields } => {
                base.iter().chain(fields.iter().map(|(_, value)| value)).copied().for_each(visit)
            }
            Self::Print { pieces, .. } => pieces.iter().filter_map(Piece::value).for_each(visit),
        }
    }
}

impl Statement {
    /// What running the statement evaluates.
    pub fn expression(&self) -> Option<ExpressionId> {
        match self {
            Self::Let { value, .. } | Self::Do(value) => Some(*value),
            Self::Functions(_) => None,
        }
    }
}

impl PatternKind {
    /// The direct subpatterns.
    pub fn children(&self) -> Vec<PatternId> {
        match self {
            Self::Wildcard | Self::Variable(_) | Self::Literal(_) => Vec::new(),
            Self::Tuple(all) | Self::Case { fields: all, .. } | Self::Array(all) => all.clone(),
            Self::Record(fields) => fields.iter().map(|&(_, field)| field).collect(),
            Self::Or(left, right) | Self::Both(left, right) => vec![*left, *right],
        }
    }
}
