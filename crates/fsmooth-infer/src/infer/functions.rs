//! Functions: `let`-bound ones, recursive groups, members and lambdas.
//!
//! A group's signatures come first, so that every body can name every function. Bodies follow in order, and the
//! functions so far are generalised as soon as none of them waits for a later one.

use fsmooth_syntax::ast::{self, Binding, BindingHead, ExprKind, Name};
use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use super::Inference;
use super::bindings::{NewName, Place};
use super::control::Goal;
use super::declarations::has_attribute;
use super::patterns::Binder;
use crate::names::Value;
use crate::tree::{DefinitionId, ExpressionId, FunctionId, PatternId, Type, TypeId, VariableId};

/// A function whose body is not yet checked.
struct Signature<'a> {
    function: FunctionId,
    binding: &'a Binding<'a>,
    name: &'a str,
    head: Head<'a>,
    /// The `<'a, 'b>` after the name.
    type_parameters: Vec<TypeId>,
    type_variables: Vec<(String, TypeId)>,
    is_operator_member: bool,
}

/// Checked parameters, and what is left to check under them.
struct Head<'a> {
    parameters: Vec<PatternId>,
    binder: Binder<'a>,
    body: Body<'a>,
    result: TypeId,
}

enum Body<'a> {
    Expression(&'a ast::Expr<'a>),
    /// The arms of a `function`, and the parameter that they match.
    Arms(VariableId, &'a [ast::Arm<'a>], Span),
}

pub(super) fn is_function(binding: &Binding) -> bool {
    let BindingHead::Named { parameters, .. } = binding.head else { return false };
    let is_lambda = matches!(binding.body.kind, ExprKind::Lambda(..) | ExprKind::Function(_));
    !parameters.is_empty() || (is_lambda && !binding.is_mutable)
}

impl Inference<'_> {
    pub(super) fn function(&mut self, binding: &Binding, place: Place) -> FunctionId {
        self.function_group(|this| vec![this.signature(binding, None, place)])[0]
    }

    pub(super) fn recursive_functions(&mut self, bindings: &[Binding], place: Place) -> Vec<FunctionId> {
        self.function_group(|this| {
            let signatures = bindings.iter().map(|binding| this.signature(binding, None, place)).collect_vec();
            for &Signature { function, binding, name, .. } in &signatures {
                this.allow_recursion(function);
                this.define(NewName { name, value: Value::Function(function), binding }, place);
            }
            signatures
        })
    }

    pub(super) fn member_group(
        &mut self,
        members: &[(DefinitionId, &ast::TypeDefinition, &ast::Member)],
    ) -> Vec<FunctionId> {
        self.function_group(|this| {
            members.iter().map(|&(id, owner, member)| this.member_signature(id, owner, member)).collect()
        })
    }

    /// `fun … -> …` or `function …`
    pub(super) fn lambda_expression(&mut self, lambda: &ast::Expr, expected: TypeId) -> ExpressionId {
        let head = self.lambda_head(lambda, expected);
        let parameters = head.parameters.clone();
        let body = self.body(head);
        self.lambda(parameters, body, lambda.span)
    }

    fn function_group<'a>(&mut self, declare: impl FnOnce(&mut Self) -> Vec<Signature<'a>>) -> Vec<FunctionId> {
        self.unifier.level += 1;
        let signatures = declare(self);
        let functions = signatures.iter().map(|signature| signature.function).collect_vec();
        let (mut first, mut mark, mut types, mut is_inline) = (0, self.constraints.mark(), Vec::new(), true);
        let mut named_variables = Vec::new();
        for (index, signature) in signatures.into_iter().enumerate() {
            types.extend(signature.type_parameters.iter().copied().chain([self.program[signature.function].ty]));
            is_inline &= signature.binding.is_inline;
            named_variables.extend(self.define_function(signature));
            if functions[index + 1..].iter().all(|later| self.open_functions[later].is_empty()) {
                self.unifier.level -= 1;
                let scheme = self.generalise(&types, mark, is_inline);
                self.assign_scheme(&functions[first..=index], &scheme);
                self.remember_names(&std::mem::take(&mut named_variables));
                self.unifier.level += 1;
                (first, mark, types, is_inline) = (index + 1, self.constraints.mark(), Vec::new(), true);
            }
        }
        self.unifier.level -= 1;
        functions
    }

    /// Checks the body, and gives the type variables that the function names.
    fn define_function(&mut self, signature: Signature) -> Vec<(String, TypeId)> {
        let (mark, outer_variables, was_inline) =
            (self.constraints.mark(), self.type_variables.len(), self.is_within_inline);
        self.type_variables.extend(signature.type_variables);
        self.is_within_inline |= signature.binding.is_inline;
        self.program.functions[signature.function].body = self.body(signature.head);
        self.is_within_inline = was_inline;
        if signature.is_operator_member && signature.binding.is_inline {
            self.make_homogeneous(mark);
        }
        self.type_variables.split_off(outer_variables)
    }

    fn member_signature<'a>(
        &mut self,
        id: DefinitionId,
        owner: &ast::TypeDefinition,
        member: &'a ast::Member,
    ) -> Signature<'a> {
        self.type_variables.clear();
        let arguments = owner.parameters.iter().map(|&name| self.declare_type_variable(name)).collect();
        let own_type = self.intern(Type::Named(id, arguments));
        self.module_path.push(owner.name.text.into());
        let mut signature =
            self.signature(&member.binding, member.receiver.map(|name| (name, own_type)), Place::Module);
        self.module_path.pop();
        signature.type_variables.splice(0..0, self.type_variables.drain(..));
        signature.is_operator_member =
            !signature.name.starts_with(char::is_alphabetic) || matches!(signature.name, "Zero" | "One");
        self.allow_recursion(signature.function);
        self.unifier.types.definitions[id].members.push(signature.function);
        if let Some(declaration) = &mut self.program.functions[signature.function].declaration {
            declaration.has_receiver = member.receiver.is_some();
        }
        if signature.is_operator_member {
            self.member_operators.insert(signature.name.into());
        }
        signature
    }

    fn signature<'a>(
        &mut self,
        binding: &'a Binding,
        receiver: Option<(Name<'a>, TypeId)>,
        place: Place,
    ) -> Signature<'a> {
        let BindingHead::Named { name, type_parameters, parameters } = binding.head else {
            unreachable!("functions and members have names")
        };
        let outer_variables = self.type_variables.len();
        let type_parameters = type_parameters.iter().map(|&name| self.declare_type_variable(name)).collect();
        let mut head = if parameters.is_empty() && receiver.is_none() && is_function(binding) {
            let ty = self.annotation_or_fresh(binding.annotation);
            self.lambda_head(binding.body, ty)
        } else {
            let ty = self.fresh();
            let head = self.head(parameters, binding.body, ty, name.span);
            let result = self.annotation_or_fresh(binding.annotation);
            self.expect(result, head.result, name.span);
            head
        };
        if let Some((name, ty)) = receiver {
            head.parameters.insert(0, self.bind_variable(name, ty, &mut head.binder));
        }
        let placeholder = self.invalid(name.span);
        self.program.expressions[placeholder].ty = head.result;
        let function = self.function_node(head.parameters.clone(), placeholder, name.span);
        self.name_function(function, name, binding, place);
        self.open_functions.insert(function, Vec::new());
        self.check_attributes(function, binding);
        let type_variables = self.type_variables.split_off(outer_variables);
        Signature {
            function,
            binding,
            name: name.text,
            head,
            type_parameters,
            type_variables,
            is_operator_member: false,
        }
    }

    fn check_attributes(&mut self, function: FunctionId, binding: &Binding) {
        let span = self.program[function].span;
        if binding.is_mutable {
            let error = Diagnostic::error("mutable-function", span, "a function with parameters cannot be `mutable`");
            self.report(error.with_help("remove `mutable`"));
        }
        if has_attribute(binding.attributes, "EntryPoint") {
            let arguments = self.intern(Type::Array(self.common.string));
            let expected = self.intern(Type::Function(arguments, self.common.int));
            self.expect(self.program[function].ty, expected, span);
            if let Some(first) = self.entry_point.replace(function) {
                let error =
                    Diagnostic::error("second-entry-point", span, "a program can have only one `[<EntryPoint>]`");
                self.report(error.with_label(self.program[first].span, "the first is here"));
            }
        }
    }

    /// The analysis of captures clears the mark again unless the function really lies on a cycle.
    fn allow_recursion(&mut self, function: FunctionId) {
        if let Some(declaration) = &mut self.program.functions[function].declaration {
            declaration.is_recursive = true;
        }
    }

    fn lambda_head<'a>(&mut self, lambda: &'a ast::Expr, expected: TypeId) -> Head<'a> {
        match lambda.kind {
            ExprKind::Lambda(parameters, body) => self.head(parameters, body, expected, lambda.span),
            ExprKind::Function(arms) => {
                let (types, result) = self.expect_function(1, expected, lambda.span);
                let (subject, pattern) = self.temporary("argument", types[0], lambda.span);
                let body = Body::Arms(subject, arms, lambda.span);
                Head { parameters: vec![pattern], binder: Binder::default(), body, result }
            }
            _ => unreachable!("the caller has seen a lambda"),
        }
    }

    fn head<'a>(
        &mut self,
        written: &[ast::Pattern<'a>],
        body: &'a ast::Expr,
        expected: TypeId,
        span: Span,
    ) -> Head<'a> {
        let (types, result) = self.expect_function(written.len(), expected, span);
        let mut binder = Binder::default();
        let parameters =
            written.iter().zip(types).map(|(pattern, ty)| self.pattern(pattern, ty, &mut binder)).collect();
        Head { parameters, binder, body: Body::Expression(body), result }
    }

    /// The parameter types and the result type of a function that must have the type `expected`.
    fn expect_function(&mut self, arity: usize, expected: TypeId, span: Span) -> (Vec<TypeId>, TypeId) {
        let (parameters, result) = ((0..arity).map(|_| self.fresh()).collect_vec(), self.fresh());
        let ty = parameters.iter().rfold(result, |result, &parameter| self.intern(Type::Function(parameter, result)));
        self.expect(ty, expected, span);
        (parameters, result)
    }

    fn body(&mut self, Head { binder, body, result, .. }: Head) -> ExpressionId {
        self.with_variables(&binder, |this| match body {
            Body::Expression(body) => this.check(body, result),
            Body::Arms(subject, arms, span) => {
                let subject = this.read(subject, span);
                this.match_arms(subject, arms, Goal::Value(result), span)
            }
        })
    }
}
