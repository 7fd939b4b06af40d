//! Runs expressions and statements.

mod arithmetic;
mod block;
mod compare;
mod pattern;
mod primitive;
mod print;

use fsmooth_infer::tree::{Expression, ExpressionId, ExpressionKind, Literal, Statement, TypeId, VariableId};
use fsmooth_ir::abi::Status;
use fsmooth_ir::{Constant, Failure, Value};

use crate::specialiser::{Diverged, Flow, Specialiser};
use crate::symbolic::{Family, Layout, Symbolic};

/// A failure that may be dropped along with a value that nothing uses.
pub fn failure(status: Status, message: &str) -> Failure {
    Failure { status, message: message.to_owned(), mandatory: false }
}

/// A failure that the program asks for.
fn explicit_failure(message: &str) -> Failure {
    Failure { mandatory: true, ..failure(Status::Failed, message) }
}

impl Specialiser<'_> {
    pub fn evaluate(&mut self, id: ExpressionId) -> Flow {
        self.step()?;
        let expression = &self.program[id];
        match &expression.kind {
            ExpressionKind::Literal(literal) => self.literal(literal, expression.ty),
            &ExpressionKind::Variable(variable) => self.read_variable(variable),
            ExpressionKind::Block { statements, result } => self.block(statements, *result),
            _ => self.at_own(expression.span, |cx| cx.evaluate_located(expression)),
        }
    }

    pub fn execute(&mut self, statement: &Statement) -> Flow<()> {
        match *statement {
            Statement::Let { pattern, value } => {
                let value = self.evaluate(value)?;
                self.bind_or_fail(pattern, &value)
            }
            // A function gets its captures wherever it is named.
            Statement::Functions(_) => Ok(()),
            Statement::Do(expression) => self.evaluate(expression).map(drop),
        }
    }

    pub fn read_variable(&self, variable: VariableId) -> Flow {
        Ok(match self.binding(variable)? {
            Symbolic::Variable(cell) => self.heap.variable(cell).clone(),
            value => value,
        })
    }

    /// A top-level variable has none if control never got to its definition.
    pub fn binding(&self, variable: VariableId) -> Flow {
        let ambient = || self.ambient.iter().find(|(other, _)| *other == variable).map(|(_, value)| value);
        self.activation.variables.get(&variable).or_else(ambient).cloned().ok_or(Diverged)
    }

    /// Fails unless the condition holds.
    fn check(&mut self, condition: Value, failure: Failure, operands: &[Value]) -> Flow<()> {
        self.ir.check(condition, failure, operands);
        if self.ir.integer(condition) == Some(0) { Err(Diverged) } else { Ok(()) }
    }

    fn evaluate_located(&mut self, expression: &Expression) -> Flow {
        match expression.kind {
            ExpressionKind::Function { function, ref type_arguments } => {
                let type_arguments: Vec<_> = type_arguments.iter().map(|&ty| self.concrete(ty)).collect();
                self.function_value(function, &type_arguments)
            }
            ExpressionKind::Lambda(function) => self.function_value(function, &[]),
            ExpressionKind::Apply { callee, ref arguments } => {
                let (callee, arguments) = (self.evaluate(callee)?, self.evaluate_all(arguments)?);
                self.apply(&callee, &arguments)
            }
            ExpressionKind::Operator { operator, ref operands } => self.operator(operator, operands, expression.ty),
            ExpressionKind::If { condition, then, otherwise } => {
                let condition = self.evaluate_scalar(condition)?;
                self.branch(condition, |cx| cx.evaluate(then), |cx| cx.evaluate(otherwise))
            }
            ExpressionKind::Match { subject, ref arms } => {
                let subject = self.evaluate(subject)?;
                self.choose_arm(&subject, arms)
            }
            ExpressionKind::While { condition, body } => {
                self.while_loop(|cx| cx.evaluate_scalar(condition), |cx| cx.evaluate(body).map(drop))
            }
            ExpressionKind::Print { sink, ref pieces } => self.print(sink, pieces),
            ExpressionKind::For { .. }
            | ExpressionKind::Assign { .. }
            | ExpressionKind::Store { .. }
            | ExpressionKind::Assert(_) => self.perform(&expression.kind).map(|()| Symbolic::unit()),
            _ => self.evaluate_data(expression),
        }
    }

    /// An expression that is there for its effect.
    fn perform(&mut self, kind: &ExpressionKind) -> Flow<()> {
        match *kind {
            ExpressionKind::For { counter, first, last, body } => {
                let range = [self.evaluate_scalar(first)?, self.evaluate_scalar(last)?];
                self.for_loop(range, |cx, index| {
                    cx.activation.variables.insert(counter, index.into());
                    cx.evaluate(body).map(|_| Vec::new())
                });
            }
            ExpressionKind::Assign { variable, value } => {
                let value = self.evaluate(value)?;
                self.assign(self.binding(variable)?.cell(), value);
            }
            ExpressionKind::Store { array, index, value } => {
                let (array, index) = (self.evaluate(array)?.cell(), self.evaluate_scalar(index)?);
                let value = self.evaluate(value)?;
                let index = self.bound(array, index);
                self.store(array, index, &value);
            }
            ExpressionKind::Assert(condition) => {
                let condition = self.evaluate_scalar(condition)?;
                self.check(condition, explicit_failure("assertion failed"), &[])?;
            }
            _ => unreachable!("the expression has a value"),
        }
        Ok(())
    }

    /// An expression that makes a tuple, record, union or array, or takes one apart.
    fn evaluate_data(&mut self, expression: &Expression) -> Flow {
        Ok(match expression.kind {
            ExpressionKind::Tuple(ref parts) => Symbolic::tuple(self.evaluate_all(parts)?),
            ExpressionKind::Record { base, ref fields } => {
                let mut parts = match base {
                    Some(base) => self.evaluate(base)?.parts().to_vec(),
                    None => vec![Symbolic::unit(); fields.len()],
                };
                for &(field, value) in fields {
                    parts[field] = self.evaluate(value)?;
                }
                Symbolic::tuple(parts)
            }
            ExpressionKind::Field { record, field } => self.evaluate(record)?.parts()[field].clone(),
            ExpressionKind::Case { case, ref fields } => {
                let (fields, layout) = (Symbolic::tuple(self.evaluate_all(fields)?), self.layout_of(expression.ty)?);
                match self.layouts[layout] {
                    Layout::Union(_) => self.known_case(Family::Union(layout), case, fields),
                    _ => fields,
                }
            }
            ExpressionKind::Array(ref elements) => {
                let (elements, layout) = (self.evaluate_all(elements)?, self.element_layout_of(expression.ty)?);
                Symbolic::Array(self.array_of(layout, &elements)?)
            }
            ExpressionKind::Length(array) => {
                let array = self.evaluate(array)?.cell();
                self.length(array).into()
            }
            ExpressionKind::Index { array, index } => {
                let (array, index) = (self.evaluate(array)?.cell(), self.evaluate_scalar(index)?);
                let index = self.bound(array, index);
                self.element(array, index)
            }
            _ => unreachable!("the expression is not about data"),
        })
    }

    fn evaluate_all(&mut self, expressions: &[ExpressionId]) -> Flow<Vec<Symbolic>> {
        expressions.iter().map(|&expression| self.evaluate(expression)).collect()
    }

    fn evaluate_scalar(&mut self, expression: ExpressionId) -> Flow<Value> {
        self.evaluate(expression).map(|value| value.scalar())
    }

    fn literal(&mut self, literal: &Literal, ty: TypeId) -> Flow {
        let Some(scalar) = self.scalar_of(ty)? else { return Ok(Symbolic::unit()) };
        Ok(Symbolic::Scalar(match *literal {
            Literal::Unit => unreachable!("unit is not a scalar"),
            Literal::Bool(truth) => self.ir.intern(truth),
            Literal::Integer(number) => self.ir.number(scalar, number),
            Literal::Float(number) => self.ir.intern(Constant::float(scalar, number)),
            Literal::String(ref text) => self.ir.text(text),
        }))
    }
}
