//! Constructors for nodes of the typed tree, among them the calls that sugar is reduced to.

use fsmooth_syntax::{Diagnostic, Span};

use super::Inference;
use super::application::Argument;
use crate::tree::{
    Expression, ExpressionId, ExpressionKind, Function, FunctionId, Literal, Operator, Pattern, PatternId, PatternKind,
    Statement, Type, TypeId, Variable, VariableId,
};

impl Inference<'_> {
    pub fn node(&mut self, kind: ExpressionKind, ty: TypeId, span: Span) -> ExpressionId {
        self.program.expressions.push(Expression { kind, ty, span })
    }

    pub fn type_of(&self, expression: ExpressionId) -> TypeId {
        self.program[expression].ty
    }

    pub fn tuple(&mut self, parts: Vec<ExpressionId>, span: Span) -> ExpressionId {
        let ty = self.intern(Type::Tuple(parts.iter().map(|&part| self.type_of(part)).collect()));
        self.node(ExpressionKind::Tuple(parts), ty, span)
    }

    /// Stands in for an expression whose error has been reported.
    pub(super) fn invalid(&mut self, span: Span) -> ExpressionId {
        self.node(ExpressionKind::Literal(Literal::Unit), self.unifier.poison, span)
    }

    /// Reports an error, and gives a stand-in for the expression.
    pub(super) fn refuse(&mut self, diagnostic: Diagnostic) -> ExpressionId {
        let span = diagnostic.span;
        self.report(diagnostic);
        self.invalid(span)
    }

    pub(super) fn unit(&mut self, span: Span) -> ExpressionId {
        self.node(ExpressionKind::Literal(Literal::Unit), self.common.unit, span)
    }

    pub(super) fn int(&mut self, value: i32, span: Span) -> ExpressionId {
        self.node(ExpressionKind::Literal(Literal::Integer(value.into())), self.common.int, span)
    }

    pub(super) fn int_operator(&mut self, operator: Operator, a: ExpressionId, b: ExpressionId) -> ExpressionId {
        self.node(ExpressionKind::Operator { operator, operands: vec![a, b] }, self.common.int, self.program[a].span)
    }

    pub(super) fn read(&mut self, variable: VariableId, span: Span) -> ExpressionId {
        self.node(ExpressionKind::Variable(variable), self.program[variable].ty, span)
    }

    pub(super) fn block(&mut self, statements: Vec<Statement>, result: ExpressionId, span: Span) -> ExpressionId {
        if statements.is_empty() {
            return result;
        }
        self.node(ExpressionKind::Block { statements, result }, self.type_of(result), span)
    }

    pub(super) fn pattern_node(&mut self, kind: PatternKind, ty: TypeId, span: Span) -> PatternId {
        self.program.patterns.push(Pattern { kind, ty, span })
    }

    /// A variable that the user cannot name, and the pattern that binds it.
    pub(super) fn temporary(&mut self, name: &str, ty: TypeId, span: Span) -> (VariableId, PatternId) {
        let variable =
            Variable { name: name.into(), ty, is_mutable: false, is_top_level: false, is_private: false, span };
        let variable = self.program.variables.push(variable);
        (variable, self.pattern_node(PatternKind::Variable(variable), ty, span))
    }

    /// A variable that holds `value`, so that it can be read many times. Its `let`, if any, joins `statements`.
    pub(super) fn hold(&mut self, name: &str, value: ExpressionId, statements: &mut Vec<Statement>) -> VariableId {
        if let ExpressionKind::Variable(variable) = self.program[value].kind
            && !self.program[variable].is_mutable
        {
            return variable;
        }
        let (variable, pattern) = self.temporary(name, self.type_of(value), self.program[value].span);
        statements.push(Statement::Let { pattern, value });
        variable
    }

    /// A function that is not generic and has no name yet.
    pub(super) fn function_node(&mut self, parameters: Vec<PatternId>, body: ExpressionId, span: Span) -> FunctionId {
        let ty = parameters.iter().rfold(self.type_of(body), |result, &parameter| {
            self.intern(Type::Function(self.program[parameter].ty, result))
        });
        let (generics, captures) = (Vec::new(), Vec::new());
        let function =
            Function { declaration: None, generics, parameters, body, ty, captures, origin: self.origin, span };
        self.program.functions.push(function)
    }

    pub(super) fn lambda(&mut self, parameters: Vec<PatternId>, body: ExpressionId, span: Span) -> ExpressionId {
        let function = self.function_node(parameters, body, span);
        self.node(ExpressionKind::Lambda(function), self.program[function].ty, span)
    }

    /// Patterns that bind new parameters of the given types, and expressions that read them.
    pub(super) fn parameters(&mut self, types: &[TypeId], span: Span) -> (Vec<PatternId>, Vec<ExpressionId>) {
        let parameter = |&ty: &TypeId| {
            let (variable, pattern) = self.temporary("argument", ty, span);
            (pattern, self.read(variable, span))
        };
        types.iter().map(parameter).unzip()
    }

    pub(super) fn library_function(&mut self, name: &str, span: Span) -> ExpressionId {
        match self.program.library.get(name) {
            Some(&function) => self.use_function(function, &[], span),
            None => self.refuse(Diagnostic::error("library", span, format!("this needs the library's `{name}`"))),
        }
    }

    pub(super) fn call_library(&mut self, name: &str, arguments: &[ExpressionId], span: Span) -> ExpressionId {
        let callee = self.library_function(name, span);
        let arguments: Vec<_> = arguments.iter().copied().map(Argument::Checked).collect();
        let result = self.fresh();
        self.apply(callee, &arguments, result, span)
    }
}
