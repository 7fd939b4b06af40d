//! Applying functions, operators, members and union cases to their arguments.

use fsmooth_syntax::ast::{self, ExprKind, Name};
use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use super::Inference;
use super::comprehensions::Yields;
use super::paths::Reference;
use crate::builtins::Builtin;
use crate::class::{Class, DataUse};
use crate::names::Value;
use crate::solve::Requirement;
use crate::tree::{
    DefinitionId, ExpressionId, ExpressionKind, FunctionId, Literal, Operator, Origin, PatternKind, Sink, Type, TypeId,
};

#[derive(Clone, Copy)]
pub(super) enum Argument<'a> {
    Written(&'a ast::Expr<'a>),
    Checked(ExpressionId),
}

impl<'a> Argument<'a> {
    pub fn written(self) -> Option<ExprKind<'a>> {
        match self {
            Self::Written(expression) => Some(expression.kind),
            Self::Checked(_) => None,
        }
    }
}

impl Inference<'_> {
    /// `callee` with its arguments, of which there may be none.
    pub(super) fn application(
        &mut self,
        callee: &ast::Expr,
        arguments: &[Argument],
        expected: TypeId,
        span: Span,
    ) -> ExpressionId {
        let (callee, type_arguments) = match callee.kind {
            ExprKind::TypeApply(callee, types) => (callee, types.iter().map(|ty| self.annotation(ty)).collect()),
            _ => (callee, Vec::new()),
        };
        let reference = self.reference(callee);
        self.call(reference, &type_arguments, arguments, expected, callee.span, span)
    }

    /// A prefix or infix operator.
    pub(super) fn operator(
        &mut self,
        name: Name,
        operands: &[&ast::Expr],
        expected: TypeId,
        span: Span,
    ) -> ExpressionId {
        let mut arguments = operands.iter().map(|operand| Argument::Written(operand)).collect_vec();
        let value = self.scope.values.get(name.text, self.origin).cloned();
        let library_function = match value {
            Some(Value::Function(function)) if self.program[function].origin == Origin::Library => Some(function),
            _ => None,
        };
        if let (true, &[pieces, &ast::Expr { kind: ExprKind::Path(path), .. }]) =
            (self.is_library(library_function, "Operators.|>"), operands)
            && let Some((Value::Function(function), [])) = self.find_value(path)
            && self.is_library(Some(function), "Array.concat")
        {
            return self.call_function(function, &[], &[Argument::Written(pieces)], expected, operands[1].span, span);
        }
        // Any operator that the user has not bound with `let` may be a static member of an operand's type.
        if value.is_none() || (library_function.is_some() && self.member_operators.contains(name.text)) {
            let operands = operands.iter().map(|operand| self.infer(operand)).collect_vec();
            let types = operands.iter().map(|&operand| self.settle(self.type_of(operand))).collect_vec();
            let members = self.program.members_named(&self.unifier.types, &types, name.text);
            if !members.is_empty() {
                let argument = if let [only] = operands[..] { only } else { self.tuple(operands, span) };
                return self.call_overloaded(&members, &[], &[Argument::Checked(argument)], expected, name.span, span);
            }
            arguments = operands.into_iter().map(Argument::Checked).collect();
        }
        let reference = self.reference(&ast::Expr { kind: ExprKind::Path(&[name]), span: name.span });
        self.call(reference, &[], &arguments, expected, name.span, span)
    }

    /// `place` is that of the callee, and `span` that of the whole call.
    pub(super) fn call(
        &mut self,
        callee: Reference,
        type_arguments: &[TypeId],
        arguments: &[Argument],
        expected: TypeId,
        place: Span,
        span: Span,
    ) -> ExpressionId {
        let callee = match callee {
            Reference::Expression(callee) => callee,
            Reference::Named(Value::Variable(variable)) => self.read(variable, place),
            Reference::Named(Value::Constant(literal, ty)) => self.node(ExpressionKind::Literal(literal), ty, place),
            Reference::Named(Value::Function(function)) => {
                return self.call_function(function, type_arguments, arguments, expected, place, span);
            }
            Reference::Named(Value::Members(members)) => {
                return self.call_overloaded(&members, type_arguments, arguments, expected, place, span);
            }
            Reference::Member(receiver, members) => {
                let arguments = [&[Argument::Checked(receiver)], arguments].concat();
                return self.call_overloaded(&members, type_arguments, &arguments, expected, place, span);
            }
            Reference::Named(Value::Case(definition, case)) => {
                return self.construct(definition, case, arguments, expected, span);
            }
            Reference::Named(Value::Builtin(builtin)) => {
                type_arguments.iter().for_each(|&given| self.expect(given, expected, place));
                return self.call_builtin(builtin, arguments, expected, span);
            }
        };
        self.apply(callee, arguments, expected, span)
    }

    /// As in F#, the expected type reaches the result before any argument is checked.
    pub(super) fn apply(
        &mut self,
        callee: ExpressionId,
        arguments: &[Argument],
        expected: TypeId,
        span: Span,
    ) -> ExpressionId {
        if arguments.is_empty() {
            return self.coerce(callee, expected);
        }
        let (mut parameters, mut result) = (Vec::new(), self.type_of(callee));
        for (taken, &argument) in arguments.iter().enumerate() {
            let (parameter, rest) = self.split_function(result).unwrap_or_else(|| {
                self.report_extra_argument(callee, taken, result, self.span_of(argument));
                (self.unifier.poison, self.unifier.poison)
            });
            parameters.push(parameter);
            result = rest;
        }
        self.try_unify(result, expected);
        let arguments = self.check_arguments(arguments, &parameters);
        let call = self.node(ExpressionKind::Apply { callee, arguments }, result, span);
        self.coerce(call, expected)
    }

    /// A built-in form with these parameter types. Given too few arguments, it is wrapped in a lambda.
    pub(super) fn saturate(
        &mut self,
        parameters: &[TypeId],
        arguments: &[Argument],
        expected: TypeId,
        span: Span,
        build: impl FnOnce(&mut Self, Vec<ExpressionId>) -> ExpressionId,
    ) -> ExpressionId {
        let Some((own, further)) = arguments.split_at_checked(parameters.len()) else {
            let (patterns, values) = self.parameters(parameters, span);
            let body = build(self, values);
            let lambda = self.lambda(patterns, body, span);
            return self.apply(lambda, arguments, expected, span);
        };
        let values = self.check_arguments(own, parameters);
        let built = build(self, values);
        self.apply(built, further, expected, span)
    }

    pub(super) fn span_of(&self, argument: Argument) -> Span {
        match argument {
            Argument::Written(expression) => expression.span,
            Argument::Checked(expression) => self.program[expression].span,
        }
    }

    fn check_arguments(&mut self, arguments: &[Argument], types: &[TypeId]) -> Vec<ExpressionId> {
        let check = |(&argument, &ty): (&Argument, &TypeId)| match argument {
            Argument::Written(expression) => self.check(expression, ty),
            Argument::Checked(expression) => self.coerce(expression, ty),
        };
        arguments.iter().zip(types).map(check).collect()
    }

    fn split_function(&mut self, ty: TypeId) -> Option<(TypeId, TypeId)> {
        if let Type::Function(parameter, result) = self.shape_of(ty) {
            return Some((parameter, result));
        }
        let (parameter, result) = (self.fresh(), self.fresh());
        let function = self.intern(Type::Function(parameter, result));
        self.try_unify(ty, function).then_some((parameter, result))
    }

    fn is_library(&self, function: Option<FunctionId>, name: &str) -> bool {
        function.is_some() && self.program.library.get(name).copied() == function
    }

    fn call_function(
        &mut self,
        mut function: FunctionId,
        type_arguments: &[TypeId],
        arguments: &[Argument],
        expected: TypeId,
        place: Span,
        span: Span,
    ) -> ExpressionId {
        let is_concatenation = arguments.len() == 1 && self.is_library(Some(function), "Array.concat");
        match arguments.first().and_then(|argument| argument.written()) {
            Some(ExprKind::Array(pieces)) if is_concatenation => return self.concatenation(pieces, expected, span),
            Some(ExprKind::Comprehension(body)) if is_concatenation => {
                let joined = self.comprehension(body, Yields::Pieces, expected, span);
                return self.coerce(joined, expected);
            }
            Some(ExprKind::Interpolated(_)) if self.is_library(Some(function), "Operators.failwith") => {
                return self.print(Sink::Failure, false, arguments, expected, span);
            }
            Some(ExprKind::Tuple(parts)) => {
                function = self.overload_by_arity(function, parts.len()).unwrap_or(function)
            }
            _ => {}
        }
        let callee = self.use_function(function, type_arguments, place);
        self.apply(callee, arguments, expected, span)
    }

    /// The library spells .NET's overloads with their number of parameters: `Math.Round(x, 2)` is `Math.Round'2`.
    fn overload_by_arity(&self, function: FunctionId, arity: usize) -> Option<FunctionId> {
        let declaration = self.program[function].declaration.as_ref()?;
        let is_method =
            self.program[function].origin == Origin::Library && declaration.name.starts_with(char::is_uppercase);
        let name = is_method.then(|| format!("{}.{}'{arity}", declaration.path.join("."), declaration.name))?;
        self.program.library.get(&name).copied()
    }

    /// Where there are several members, the types of the arguments choose one.
    fn call_overloaded(
        &mut self,
        members: &[FunctionId],
        type_arguments: &[TypeId],
        arguments: &[Argument],
        expected: TypeId,
        place: Span,
        span: Span,
    ) -> ExpressionId {
        if let [only] = *members {
            return self.call_function(only, type_arguments, arguments, expected, place, span);
        }
        let types = arguments.iter().map(|_| self.fresh()).collect_vec();
        let arguments = self.check_arguments(arguments, &types).into_iter().map(Argument::Checked).collect_vec();
        let wanted = types.iter().rfold(self.fresh(), |result, &ty| {
            let ty = self.settle(ty);
            self.intern(Type::Function(ty, result))
        });
        if let [member] = self.choose_overloads(members, wanted)[..] {
            return self.call_function(member, type_arguments, &arguments, expected, place, span);
        }
        self.report_overloads(members, &types, place);
        self.unifier.spoil(expected);
        self.invalid(span)
    }

    fn construct(
        &mut self,
        definition: DefinitionId,
        case: usize,
        arguments: &[Argument],
        expected: TypeId,
        span: Span,
    ) -> ExpressionId {
        let (ty, type_arguments) = self.instantiate(definition);
        let types = self.unifier.types.field_types(definition, &type_arguments, case);
        if arguments.len() == 1 {
            self.try_unify(ty, expected);
        }
        let build = |this: &mut Self, fields| this.node(ExpressionKind::Case { case, fields }, ty, span);
        let parts = match arguments {
            [Argument::Written(ast::Expr { kind: ExprKind::Tuple(parts), .. })] if types.len() > 1 => *parts,
            [Argument::Written(only)] => std::slice::from_ref(*only),
            _ => &[],
        };
        if parts.len() == types.len() && !parts.is_empty() {
            let fields = self.in_field_order(definition, case, parts);
            return self.saturate(&types, &fields, expected, span, build);
        }
        if types.len() <= 1 {
            return self.saturate(&types, arguments, expected, span, build);
        }
        // As a function, a case with several fields takes a tuple.
        let (patterns, values) = self.parameters(&types, span);
        let tuple = self.intern(Type::Tuple(types.into()));
        let (pattern, body) = (self.pattern_node(PatternKind::Tuple(patterns), tuple, span), build(self, values));
        let lambda = self.lambda(vec![pattern], body, span);
        self.apply(lambda, arguments, expected, span)
    }

    /// Puts the arguments written `field = value` where they belong.
    fn in_field_order<'a>(
        &mut self,
        definition: DefinitionId,
        case: usize,
        parts: &'a [ast::Expr],
    ) -> Vec<Argument<'a>> {
        let fields = self.unifier.types[definition].fields(case);
        let placed = parts.iter().enumerate().map(|(position, part)| {
            if let ExprKind::Binary(Name { text: "=", .. }, &ast::Expr { kind: ExprKind::Path(&[name]), .. }, value) =
                part.kind
                && let Some(field) = fields.iter().position(|field| field.name == name.text)
            {
                return (field, value);
            }
            (position, part)
        });
        let placed = placed.sorted_by_key(|&(field, _)| field).collect_vec();
        if let Some((_, &(field, value))) = placed.iter().tuple_windows().find(|(a, b)| a.0 == b.0) {
            let message = format!("the field `{}` is given twice", fields[field].name);
            self.report(Diagnostic::error("duplicate-name", value.span, message));
        }
        placed.into_iter().map(|(_, value)| Argument::Written(value)).collect()
    }

    fn call_builtin(&mut self, builtin: Builtin, arguments: &[Argument], expected: TypeId, span: Span) -> ExpressionId {
        let bool = self.common.bool;
        match builtin {
            Builtin::Operator(operator) => self.arithmetic(operator, arguments, expected, span),
            Builtin::And | Builtin::Or => self.saturate(&[bool, bool], arguments, expected, span, |this, operands| {
                let decided = this.node(ExpressionKind::Literal(Literal::Bool(builtin == Builtin::Or)), bool, span);
                let (then, otherwise) =
                    if builtin == Builtin::Or { (decided, operands[1]) } else { (operands[1], decided) };
                this.node(ExpressionKind::If { condition: operands[0], then, otherwise }, bool, span)
            }),
            Builtin::Print { sink, ends_line } => self.print(sink, ends_line, arguments, expected, span),
            Builtin::Primitive => self.primitive(arguments, expected, span),
        }
    }

    fn arithmetic(&mut self, operator: Operator, arguments: &[Argument], expected: TypeId, span: Span) -> ExpressionId {
        let result = self.fresh();
        let operands = match operator {
            Operator::Zero | Operator::One => Vec::new(),
            Operator::Negate | Operator::Plus => vec![result],
            _ => vec![self.fresh(), self.fresh()],
        };
        // The result of a binary operator is never widened: `1 / 2` is no `float`.
        let is_whole = arguments.len() == operands.len();
        if is_whole && operands.len() < 2 {
            self.try_unify(result, expected);
        }
        self.saturate(&operands.clone(), arguments, expected, span, |this, values| {
            let site = this.node(ExpressionKind::Operator { operator, operands: values }, result, span);
            this.require(Requirement { operator, operands, result }, Some(site), span);
            if is_whole {
                this.expect(result, expected, span);
                this.program.expressions[site].ty = expected;
            }
            site
        })
    }

    fn primitive(&mut self, arguments: &[Argument], expected: TypeId, span: Span) -> ExpressionId {
        let Some(ExprKind::Literal(ast::Literal::String(name))) = arguments.first().and_then(|a| a.written()) else {
            return self.refuse(Diagnostic::error("library", span, "`primitive` takes a name"));
        };
        if matches!(name, "equal" | "less" | "lessOrEqual" | "compare") {
            for (_, ty) in self.type_variables.clone() {
                let compared = self.unifier.fresh(Class::data(DataUse::Compared));
                self.expect(ty, compared, span);
            }
        }
        self.node(ExpressionKind::Primitive(name.into()), expected, span)
    }
}
