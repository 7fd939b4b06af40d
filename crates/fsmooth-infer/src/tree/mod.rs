//! The typed tree: what inference hands to specialisation.
//!
//! Every name is an id, every expression has a type, and sugar is gone. The tree owns its data, and its nodes live in
//! the tables of one [`Program`], which grows by a [`Unit`] for each file or REPL input.

mod display;
mod expression;
mod format;
mod members;
mod types;

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use fsmooth_syntax::Span;
use rustc_hash::FxHashMap;

pub use expression::{Arm, Expression, ExpressionKind, Literal, Operator, Pattern, PatternKind, Statement};
pub use format::{Conversion, Piece, Sink, Specifier};
pub(crate) use types::TypesMark;
pub use types::{Case, Definition, Field, NumberType, Shape, Type, Types};

/// Everything that has been accepted so far. Index it with any of the ids.
#[derive(Clone, Default)]
pub struct Program {
    pub units: PrimaryMap<UnitId, Unit>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub expressions: PrimaryMap<ExpressionId, Expression>,
    pub patterns: PrimaryMap<PatternId, Pattern>,
    pub types: Types,
    /// The library's top-level functions by qualified name, such as `Format.integer`.
    pub library: FxHashMap<String, FunctionId>,
}

/// One file or REPL input, with its modules flattened.
#[derive(Clone, Debug)]
pub struct Unit {
    pub origin: Origin,
    /// Run in order. A library unit only defines functions, so it need not be run.
    pub statements: Vec<Statement>,
    /// The function marked `[<EntryPoint>]`, of type `string[] -> int`.
    pub entry_point: Option<FunctionId>,
}

/// Where a unit comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The built-in library, which may use primitives and `internal` modules.
    Library,
    /// A user's file.
    File,
    /// A REPL input. Its definitions stay in scope, and a final expression is bound to the variable `it`.
    Interactive,
}

/// A `let`-bound function, a member or a lambda.
#[derive(Clone, Debug)]
pub struct Function {
    /// Absent for a lambda.
    pub declaration: Option<Declaration>,
    /// What a use's type arguments stand for. The body may also mention the generics of enclosing functions.
    pub generics: Vec<TypeVariable>,
    /// One pattern for each curried parameter; a pattern may fail to match. A generic value (`let none = None`) or a
    /// value of the library has no parameters: its body is evaluated at each use.
    pub parameters: Vec<PatternId>,
    pub body: ExpressionId,
    /// The whole curried type.
    pub ty: TypeId,
    /// The variables from outside, top-level ones included, that the body reads or writes, directly or through the
    /// functions that it names. Sorted.
    pub captures: Vec<VariableId>,
    pub origin: Origin,
    /// The name, or the whole of a lambda.
    pub span: Span,
}

/// What a named function has and a lambda lacks.
#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// As the user wrote it; an operator is its bare symbol.
    pub name: String,
    /// The enclosing nested modules and, for a member, its type.
    pub path: Vec<String>,
    pub documentation: Option<String>,
    /// Defined in a module or a type, not inside an expression.
    pub is_top_level: bool,
    /// An instance member, whose first parameter is the value before the dot.
    pub has_receiver: bool,
    pub is_private: bool,
    pub is_inline: bool,
    /// Marked `[<DontInline>]`.
    pub dont_inline: bool,
    /// Lies on a cycle of references within its [`Statement::Functions`] group; a needless `rec` does not count.
    pub is_recursive: bool,
}

/// A name bound by a pattern. It is never generic.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: TypeId,
    pub is_mutable: bool,
    /// Bound by a `let` of a module, not inside an expression.
    pub is_top_level: bool,
    pub is_private: bool,
    pub span: Span,
}

macro_rules! ids {
    ($($id:ident)*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);
        entity_impl!($id, stringify!($id));
    )*};
}
ids!(UnitId FunctionId VariableId ExpressionId PatternId TypeId TypeVariable DefinitionId);

macro_rules! tables {
    ($($id:ty => $table:ident: $node:ty),*) => {$(
        impl Index<$id> for Program {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$table[id]
            }
        }
    )*};
}
tables!(
    UnitId => units: Unit,
    FunctionId => functions: Function,
    VariableId => variables: Variable,
    ExpressionId => expressions: Expression,
    PatternId => patterns: Pattern,
    TypeId => types: Type,
    DefinitionId => types: Definition
);
