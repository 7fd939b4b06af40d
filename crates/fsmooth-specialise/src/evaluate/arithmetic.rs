//! The operators that a record or union can overload, and conversions between numbers.

use fsmooth_infer::tree::{ExpressionId, Operator, TypeId};
use fsmooth_ir::abi::Status;
use fsmooth_ir::{BinaryOp, CompareOp, Foreign, Libm, Op, Scalar, UnaryOp, Value};

use super::failure;
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::Symbolic;

impl Specialiser<'_> {
    pub(super) fn operator(&mut self, operator: Operator, operands: &[ExpressionId], result: TypeId) -> Flow {
        let values = self.evaluate_all(operands)?;
        if let Some(scalar) = self.scalar_of(result)?
            && values.iter().all(|value| matches!(value, Symbolic::Scalar(_)))
        {
            let values: Vec<_> = values.iter().map(Symbolic::scalar).collect();
            return self.arithmetic(operator, &values, scalar).map(Symbolic::from);
        }
        let types: Vec<_> = operands.iter().map(|&operand| self.concrete(self.program[operand].ty)).collect();
        let result = self.concrete(result);
        let member = self.program.operator_member(&mut self.types, operator, &types, result);
        let (member, type_arguments) = member.expect("inference has found the member");
        let member = self.function_value(member, &type_arguments)?;
        match values.len() {
            2 => self.apply(&member, &[Symbolic::tuple(values)]),
            _ => self.apply(&member, &values),
        }
    }

    /// As .NET converts: a float goes to a type narrower than `int` by way of `int`.
    pub(super) fn convert(&mut self, to: Scalar, mut x: Value) -> Value {
        if self.ir.scalar(x).is_float() && to.bytes() < 4 {
            x = self.ir.convert(Scalar::I32, x);
        }
        self.ir.convert(to, x)
    }

    pub(super) fn libm(&mut self, name: &str, arguments: &[Value]) -> Value {
        let function = Libm::named(name).expect("the library names a function of libm");
        self.ir.emit(Op::Foreign(Foreign::Libm(function)), arguments)
    }

    fn arithmetic(&mut self, operator: Operator, operands: &[Value], scalar: Scalar) -> Flow<Value> {
        Ok(match (operator, operands) {
            (Operator::Zero, _) => self.ir.number(scalar, 0),
            (Operator::One, _) => self.ir.number(scalar, 1),
            (Operator::Plus, &[x]) => x,
            (Operator::Negate, &[x]) => self.ir.unary(UnaryOp::Neg, x),
            (Operator::Add, &[x, y]) => self.ir.binary(BinaryOp::Add, x, y),
            (Operator::Subtract, &[x, y]) => self.ir.binary(BinaryOp::Sub, x, y),
            (Operator::Multiply, &[x, y]) => self.ir.binary(BinaryOp::Mul, x, y),
            (Operator::Divide, &[x, y]) if scalar.is_float() => self.ir.binary(BinaryOp::Div, x, y),
            (Operator::Divide, &[x, y]) => self.divide(BinaryOp::Div, x, y)?,
            // A remainder is exact, so nothing is lost by taking it in double precision.
            (Operator::Remainder, &[x, y]) if scalar.is_float() => {
                let wide = [x, y].map(|operand| self.ir.convert(Scalar::F64, operand));
                let remainder = self.libm("fmod", &wide);
                self.ir.convert(scalar, remainder)
            }
            (Operator::Remainder, &[x, y]) => self.divide(BinaryOp::Rem, x, y)?,
            _ => unreachable!("the operator has its number of operands"),
        })
    }

    fn divide(&mut self, op: BinaryOp, x: Value, y: Value) -> Flow<Value> {
        let scalar = self.ir.scalar(x);
        // .NET divides these as `int`s, where nothing overflows.
        if scalar == Scalar::I16 {
            let [x, y] = [x, y].map(|operand| self.ir.convert(Scalar::I32, operand));
            return self.divide(op, x, y).map(|result| self.ir.convert(scalar, result));
        }
        let is_not_zero = self.ir.compare_with(CompareOp::Ne, y, 0);
        self.check(is_not_zero, failure(Status::DivideByZero, "division by zero"), &[])?;
        if scalar.is_signed() && self.ir.integer(y).is_none_or(|divisor| divisor == -1) {
            let is_not_least = self.ir.compare_with(CompareOp::Ne, x, scalar.limits().0 as i64);
            let is_not_minus_one = self.ir.compare_with(CompareOp::Ne, y, -1);
            let fits = self.or(is_not_least, is_not_minus_one);
            self.check(fits, failure(Status::Failed, "overflow: the least integer is divided by -1"), &[])?;
        }
        Ok(self.ir.binary(op, x, y))
    }
}
