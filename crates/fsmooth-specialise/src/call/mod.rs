//! Applying functions.
//!
//! A lambda or a library function is expanded where it is applied. Any other function becomes one IR function, an
//! *instance*, for each static shape of its captures and arguments, and inlining is left to the optimiser.

mod code;
mod instance;
mod names;
mod summary;

use std::rc::Rc;

use fsmooth_infer::tree::{ExpressionKind, FunctionId, Origin, TypeId};

pub use code::{Code, Codes, Substitution, Target};
pub use instance::Instances;

use crate::refusal::Refusal;
use crate::specialiser::{Activation, Flow, Specialiser};
use crate::symbolic::{Family, Symbolic};

/// How deeply calls may nest at compile time, where recursion counts once.
const MAX_DEPTH: usize = 25_000;

impl Specialiser<'_> {
    /// The value of a lambda, or of a function's name. The type arguments are concrete.
    pub fn function_value(&mut self, id: FunctionId, type_arguments: &[TypeId]) -> Flow {
        let (code, captures) = self.close_over(id, type_arguments)?;
        self.apply_code(code, captures, &[])
    }

    pub fn apply(&mut self, callee: &Symbolic, arguments: &[Symbolic]) -> Flow {
        if arguments.is_empty() {
            return Ok(callee.clone());
        }
        self.each_case(callee.variant(), &|cx, number, held| {
            cx.apply_code(cx.codes[number].clone(), held.parts().to_vec(), arguments)
        })
    }

    pub fn call_library(&mut self, name: &str, type_arguments: &[TypeId], arguments: &[Symbolic]) -> Flow {
        let function = self.program.library[name];
        let (code, captures) = self.close_over(function, &type_arguments[..self.program[function].generics.len()])?;
        self.apply_code(code, captures, arguments)
    }

    pub fn closure(&mut self, code: Code, held: Vec<Symbolic>) -> Symbolic {
        let number = self.codes.intern(code);
        self.known_case(Family::Function, number, Symbolic::tuple(held))
    }

    fn close_over(&mut self, id: FunctionId, type_arguments: &[TypeId]) -> Flow<(Code, Vec<Symbolic>)> {
        let function = &self.program[id];
        let is_top_level = function.declaration.as_ref().is_some_and(|declaration| declaration.is_top_level);
        let enclosing = if is_top_level { Rc::default() } else { self.activation.substitution.clone() };
        let code = Code {
            target: Target::Function(id),
            substitution: enclosing.with(&function.generics, type_arguments),
            site: (function.origin == Origin::Library).then_some(self.site),
        };
        Ok((code, function.captures.iter().map(|&variable| self.binding(variable)).collect::<Flow<_>>()?))
    }

    /// `held` is the code's captures, and then the arguments that it has had.
    fn apply_code(&mut self, code: Code, mut held: Vec<Symbolic>, arguments: &[Symbolic]) -> Flow {
        let function = match code.target {
            Target::Function(function) => &self.program[function],
            Target::Show { ty, indent } => return self.show(held[0].scalar(), &arguments[0], ty, indent),
        };
        let missing = function.captures.len() + function.parameters.len() - held.len();
        let Some((own, further)) = arguments.split_at_checked(missing) else {
            held.extend_from_slice(arguments);
            return Ok(self.closure(code, held));
        };
        held.extend_from_slice(own);
        let has_instances = function.declaration.as_ref().is_some_and(|declaration| {
            let is_shared = function.origin != Origin::Library || declaration.dont_inline || declaration.is_recursive;
            is_shared && !function.parameters.is_empty()
        });
        let result = self.at(code.site.unwrap_or(self.site), |cx| match has_instances {
            true => cx.call(Code { site: None, ..code }, &held),
            false => cx.expand(&code, &held),
        })?;
        self.apply(&result, further)
    }

    /// Runs a function's body on its captures and arguments.
    fn expand(&mut self, code: &Code, values: &[Symbolic]) -> Flow {
        let function = &self.program[code.function()];
        if self.activation.depth == MAX_DEPTH {
            return Err(self.give_up(Refusal::TooLarge));
        }
        let (captures, arguments) = values.split_at(function.captures.len());
        let activation = Activation {
            variables: function.captures.iter().copied().zip(captures.iter().cloned()).collect(),
            substitution: code.substitution.clone(),
            is_library: function.origin == Origin::Library,
            depth: self.activation.depth + 1,
            open_choices: 0,
        };
        self.in_activation(activation, |cx| {
            if let ExpressionKind::Primitive(name) = &cx.program[function.body].kind {
                return cx.primitive(name, function, arguments);
            }
            for (&parameter, argument) in function.parameters.iter().zip(arguments) {
                cx.bind_or_fail(parameter, argument)?;
            }
            cx.evaluate(function.body)
        })
    }
}
