//! `let`: which kind of binding it is, and bindings of values.

use fsmooth_syntax::Diagnostic;
use fsmooth_syntax::ast::{self, Access, Binding, BindingHead, Name};

use super::Inference;
use super::declarations::has_attribute;
use super::functions::is_function;
use super::patterns::Binder;
use crate::names::Value;
use crate::tree::{Declaration, ExpressionId, ExpressionKind, FunctionId, Literal, Operator, Origin, Statement};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Module,
    Expression,
}

/// A name that a `let` is about to bring into scope.
pub(super) struct NewName<'a> {
    pub name: &'a str,
    pub value: Value,
    pub binding: &'a Binding<'a>,
}

impl Inference<'_> {
    pub(super) fn let_group(&mut self, group: &ast::Let, place: Place, statements: &mut Vec<Statement>) {
        if group.is_recursive && group.bindings.iter().all(is_function) {
            return statements.push(Statement::Functions(self.recursive_functions(group.bindings, place)));
        }
        let mut new_names = Vec::new();
        for binding in group.bindings {
            if group.is_recursive {
                self.admit_recursive_value(binding, group);
            }
            statements.extend(match binding.head {
                BindingHead::Named { name, .. } if is_function(binding) => {
                    let function = self.function(binding, place);
                    new_names.push(NewName { name: name.text, value: Value::Function(function), binding });
                    Some(Statement::Functions(vec![function]))
                }
                BindingHead::Named { name, type_parameters, .. } => {
                    self.named_value(binding, name, type_parameters, place, &mut new_names)
                }
                BindingHead::Pattern(pattern) => Some(self.destructure(binding, pattern, place, &mut new_names)),
            });
        }
        new_names.into_iter().for_each(|new_name| self.define(new_name, place));
    }

    pub(super) fn define(&mut self, NewName { name, value, binding }: NewName, place: Place) {
        if place == Place::Expression {
            return self.scope.values.add(name, value, Access::Public);
        }
        if let (Origin::Library, &Value::Function(function)) = (self.origin, &value) {
            self.program.library.insert(format!("{}.{name}", self.module_path.join(".")), function);
        }
        if has_attribute(binding.attributes, "Literal") {
            self.export(|names| &mut names.patterns, name, value.clone(), binding.access);
        }
        self.export(|names| &mut names.values, name, value, binding.access);
    }

    pub(super) fn name_function(&mut self, function: FunctionId, name: Name, binding: &Binding, place: Place) {
        self.program.functions[function].declaration = Some(Declaration {
            name: name.text.into(),
            path: self.module_path.clone(),
            documentation: binding.doc.map(String::from),
            is_top_level: place == Place::Module,
            is_private: binding.access == Access::Private,
            is_inline: binding.is_inline,
            dont_inline: has_attribute(binding.attributes, "DontInline"),
            ..Declaration::default()
        });
    }

    /// A needless `rec` on one value is harmless. In a group, the value is refused.
    fn admit_recursive_value(&mut self, binding: &Binding, group: &ast::Let) {
        if is_function(binding) || group.bindings.len() == 1 {
            return;
        }
        let error =
            Diagnostic::error("recursive-value", binding.span, "only functions can be defined by `let rec … and`");
        self.report(error.with_help("define this value before the group, or give it a parameter"));
    }

    /// `let x = …` is a constant, a generic value or a variable.
    fn named_value<'a>(
        &mut self,
        binding: &'a Binding,
        name: Name<'a>,
        type_parameters: &[Name],
        place: Place,
        new_names: &mut Vec<NewName<'a>>,
    ) -> Option<Statement> {
        let (mark, outer_variables) = (self.constraints.mark(), self.type_variables.len());
        self.unifier.level += 1;
        let mut types: Vec<_> = type_parameters.iter().map(|&name| self.declare_type_variable(name)).collect();
        let ty = self.annotation_or_fresh(binding.annotation);
        let value = self.check(binding.body, ty);
        self.unifier.level -= 1;
        self.type_variables.truncate(outer_variables);

        let mut bind = |value| new_names.push(NewName { name: name.text, value, binding });
        if let Some(constant) = self.constant(value).filter(|_| has_attribute(binding.attributes, "Literal")) {
            bind(Value::Constant(constant, self.unifier.resolve(ty)));
            return None;
        }
        let is_library_value = self.origin == Origin::Library && place == Place::Module;
        if !binding.is_mutable && (is_library_value || self.is_plain_value(value)) {
            types.push(ty);
            let scheme = self.generalise(&types, mark, binding.is_inline);
            if is_library_value || !scheme.generics.is_empty() {
                let function = self.function_node(Vec::new(), value, name.span);
                self.name_function(function, name, binding, place);
                self.assign_scheme(&[function], &scheme);
                bind(Value::Function(function));
                return Some(Statement::Functions(vec![function]));
            }
        }
        self.unifier.keep_monomorphic(ty);
        self.keep_constraints_monomorphic(mark);
        let (variable, pattern) = self.temporary(name.text, ty, name.span);
        self.program.variables[variable].is_mutable = binding.is_mutable;
        self.program.variables[variable].is_top_level = place == Place::Module;
        self.program.variables[variable].is_private = binding.access == Access::Private;
        bind(Value::Variable(variable));
        Some(Statement::Let { pattern, value })
    }

    fn destructure<'a>(
        &mut self,
        binding: &'a Binding,
        pattern: &ast::Pattern<'a>,
        place: Place,
        new_names: &mut Vec<NewName<'a>>,
    ) -> Statement {
        let ty = self.annotation_or_fresh(binding.annotation);
        let mut binder = Binder::default();
        let pattern = self.pattern(pattern, ty, &mut binder);
        let value = self.check(binding.body, ty);
        for (name, variable) in binder.variables {
            self.program.variables[variable].is_mutable = binding.is_mutable;
            self.program.variables[variable].is_top_level = place == Place::Module;
            self.program.variables[variable].is_private = binding.access == Access::Private;
            new_names.push(NewName { name, value: Value::Variable(variable), binding });
        }
        Statement::Let { pattern, value }
    }

    /// F#'s value restriction: only what computes nothing may be generic without being a function.
    fn is_plain_value(&self, expression: ExpressionId) -> bool {
        match &self.program[expression].kind {
            ExpressionKind::Literal(_) | ExpressionKind::Function { .. } | ExpressionKind::Lambda(_) => true,
            ExpressionKind::Variable(variable) => !self.program[*variable].is_mutable,
            ExpressionKind::Array(elements) => elements.is_empty(),
            ExpressionKind::Tuple(parts) | ExpressionKind::Case { fields: parts, .. } => {
                parts.iter().all(|&part| self.is_plain_value(part))
            }
            ExpressionKind::Record { base: None, fields } => {
                fields.iter().all(|&(_, field)| self.is_plain_value(field))
            }
            _ => false,
        }
    }

    /// The value of a literal, or of sums and products of `int` literals.
    fn constant(&mut self, expression: ExpressionId) -> Option<Literal> {
        let is_int = self.unifier.head(self.type_of(expression)) == self.common.int;
        match self.program[expression].kind.clone() {
            ExpressionKind::Literal(literal) => Some(literal),
            ExpressionKind::Operator { operator, operands } if is_int && operands.len() == 2 => {
                let (Literal::Integer(a), Literal::Integer(b)) =
                    (self.constant(operands[0])?, self.constant(operands[1])?)
                else {
                    return None;
                };
                let exact = match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    _ => return None,
                };
                Some(Literal::Integer((exact as i32).into()))
            }
            _ => None,
        }
    }
}
