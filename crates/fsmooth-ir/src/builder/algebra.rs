//! Algebraic identities. Integers wrap, so they form a ring; floats allow almost nothing.

use crate::{BinaryOp, Builder, CompareOp, Constant, Op, Scalar, UnaryOp, Value};

impl Builder {
    /// A simpler value that equals the operation, if there is one.
    pub(super) fn simplify(&mut self, op: &Op, args: &[Value]) -> Option<Value> {
        match (op, args) {
            (&Op::Unary(op), &[x]) => self.simplify_unary(op, x),
            (&Op::Binary(op), &[x, y]) if op.commutes() && self.order(x) < self.order(y) => Some(self.binary(op, y, x)),
            (&Op::Binary(op), &[x, y]) if self.scalar(x).is_float() => self.simplify_float(op, x, y),
            (&Op::Binary(op), &[x, y]) => self.simplify_integer(op, x, y),
            (&Op::Compare(op), &[x, y]) => self.simplify_compare(op, x, y),
            (Op::Select, &[condition, x, y]) => self.simplify_select(condition, x, y),
            (&Op::Convert(to), &[x]) => self.simplify_convert(to, x),
            (&Op::Bitcast(to), &[x]) => match self.definition(x)? {
                (Op::Bitcast(_), &[source]) if self.scalar(source) == to => Some(source),
                _ => None,
            },
            (Op::Offset(_), &[base, index]) if self.integer(index) == Some(0) => Some(base),
            (Op::Any | Op::FirstLane, &[vector]) => {
                self.operands(&Op::Splat(self.ty(vector).lanes()?), vector).map(|[x]| x)
            }
            _ => None,
        }
    }

    /// The arguments of the value's definition, if that is this operation.
    pub fn operands<const N: usize>(&self, op: &Op, value: Value) -> Option<[Value; N]> {
        self.definition(value).filter(|(defining, _)| *defining == op)?.1.try_into().ok()
    }

    /// The constant that a scalar is, or that fills a vector.
    pub fn uniform_constant(&self, value: Value) -> Option<Constant> {
        match self.definition(value) {
            Some((Op::Splat(_), &[lane])) => self.constant(lane),
            _ => self.constant(value),
        }
    }

    /// The value as `base + offset`, for a constant offset.
    pub fn split_offset(&self, value: Value) -> (Value, i64) {
        let sum = self.operands(&Op::Binary(BinaryOp::Add), value);
        sum.and_then(|[base, offset]| Some((base, self.integer(offset)?))).unwrap_or((value, 0))
    }

    /// Operands that commute are sorted by this, downwards, so constants go right.
    fn order(&self, value: Value) -> (bool, Value) {
        (self.uniform_constant(value).is_none(), value)
    }

    fn simplify_unary(&mut self, op: UnaryOp, x: Value) -> Option<Value> {
        if op == UnaryOp::Not
            && let Some(constant) = self.uniform_constant(x)
        {
            return Some(self.broadcast(&self.ty(x).clone(), Constant::evaluate(&Op::Unary(op), &[constant])?));
        }
        match (op, self.definition(x)?) {
            (UnaryOp::Neg | UnaryOp::Not, (&Op::Unary(inner), &[y])) if inner == op => Some(y),
            (UnaryOp::Not, (&Op::Compare(compare), &[a, b])) => match compare {
                CompareOp::Eq => Some(self.compare(CompareOp::Ne, a, b)),
                CompareOp::Ne => Some(self.compare(CompareOp::Eq, a, b)),
                _ if self.scalar(a).is_float() => None,
                CompareOp::Lt => Some(self.compare(CompareOp::Le, b, a)),
                CompareOp::Le => Some(self.compare(CompareOp::Lt, b, a)),
            },
            _ => None,
        }
    }

    fn simplify_float(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        let constant = self.uniform_constant(y)?;
        let number = constant.to_float();
        let is_power_of_two = number.to_bits() << 12 == 0 && (1e-30..1e30).contains(&number.abs());
        match op {
            BinaryOp::Mul | BinaryOp::Div if number == 1.0 => Some(x),
            BinaryOp::Add if number == 0.0 && number.is_sign_negative() => Some(x),
            BinaryOp::Sub if number == 0.0 && number.is_sign_positive() => Some(x),
            BinaryOp::Div if is_power_of_two => {
                let reciprocal = self.broadcast(&self.ty(x).clone(), Constant::float(constant.scalar(), 1.0 / number));
                Some(self.binary(BinaryOp::Mul, x, reciprocal))
            }
            _ => None,
        }
    }

    fn simplify_integer(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        use BinaryOp::*;
        if let Some(constant) = self.uniform_constant(y) {
            return self.simplify_with_constant(op, x, y, constant);
        }
        let ty = self.ty(x).clone();
        let ((x_base, x_offset), (y_base, y_offset)) = (self.split_offset(x), self.split_offset(y));
        let has_operand = |of: Value, operand: Value| {
            self.operands::<2>(&Op::Binary(op), of).is_some_and(|operands| operands.contains(&operand))
        };
        match op {
            Sub | Xor if x == y => Some(self.number(ty, 0)),
            Min | Max | And | Or if x == y || has_operand(x, y) => Some(x),
            Min | Max | And | Or if has_operand(y, x) => Some(y),
            // Constant terms move outwards, where they meet and end up in displacements.
            Add | Sub if x_offset != 0 || y_offset != 0 => {
                let bases = self.binary(op, x_base, y_base);
                let offset = if op == Add { x_offset.wrapping_add(y_offset) } else { x_offset.wrapping_sub(y_offset) };
                Some(self.binary_with(Add, bases, offset))
            }
            Add => [(x, y), (y, x)].into_iter().find_map(|(difference, other)| {
                self.operands(&Op::Binary(Sub), difference).filter(|&[_, b]| b == other).map(|[a, _]| a)
            }),
            Sub => {
                let [a, b] = self.operands(&Op::Binary(Add), x)?;
                [(a, b), (b, a)].into_iter().find(|&(_, cancelled)| cancelled == y).map(|(kept, _)| kept)
            }
            _ => None,
        }
    }

    fn simplify_with_constant(&mut self, op: BinaryOp, x: Value, y: Value, constant: Constant) -> Option<Value> {
        use BinaryOp::*;
        let (ty, scalar) = (self.ty(x).clone(), constant.scalar());
        let number = constant.to_integer();
        let absorbs = |dual| constant == Constant::identity(dual, scalar);
        match op {
            Add | Mul | Min | Max | And | Or | Xor if constant == Constant::identity(op, scalar) => Some(x),
            Shl | Shr if number == 0 => Some(x),
            Div if number == 1 => Some(x),
            Rem if number == 1 => Some(self.number(ty, 0)),
            Mul | And if number == 0 => Some(y),
            Or if absorbs(And) => Some(y),
            Sub => {
                let negated = self.broadcast(&ty, Constant::integer(scalar, -number));
                Some(self.binary(Add, x, negated))
            }
            Mul if self.split_offset(x).1 != 0 => {
                let (base, offset) = self.split_offset(x);
                let product = self.binary(Mul, base, y);
                Some(self.binary_with(Add, product, offset.wrapping_mul(number as i64)))
            }
            Add | Mul | Min | Max | And | Or | Xor => {
                let [inner, other] = self.operands(&Op::Binary(op), x)?;
                let merged = Constant::evaluate(&Op::Binary(op), &[self.uniform_constant(other)?, constant])?;
                let merged = self.broadcast(&ty, merged);
                Some(self.binary(op, inner, merged))
            }
            _ => None,
        }
    }

    fn simplify_compare(&mut self, op: CompareOp, x: Value, y: Value) -> Option<Value> {
        let mask = self.ty(x).holding(Scalar::Bool);
        let is_equality = matches!(op, CompareOp::Eq | CompareOp::Ne);
        if x == y && !self.scalar(x).is_float() {
            return Some(self.number(mask, matches!(op, CompareOp::Eq | CompareOp::Le).into()));
        }
        if is_equality && self.order(x) < self.order(y) {
            return Some(self.compare(op, y, x));
        }
        // The test of a union's tag that was just chosen.
        let [condition, a, b] = self.operands(&Op::Select, x)?;
        [a, b, y].iter().all(|&value| self.constant(value).is_some()).then(|| {
            let [a, b] = [a, b].map(|side| self.compare(op, side, y));
            self.select(condition, a, b)
        })
    }

    fn simplify_select(&mut self, condition: Value, x: Value, y: Value) -> Option<Value> {
        if let Some(constant) = self.uniform_constant(condition) {
            return Some(if constant.is_true() { x } else { y });
        }
        if x == y {
            return Some(x);
        }
        if let Some([positive]) = self.operands(&Op::Unary(UnaryOp::Not), condition) {
            return Some(self.select(positive, y, x));
        }
        for (side, taken) in [(x, 1), (y, 2)] {
            if let Some(inner) = self.operands::<3>(&Op::Select, side).filter(|inner| inner[0] == condition) {
                let [x, y] = if taken == 1 { [inner[1], y] } else { [x, inner[2]] };
                return Some(self.select(condition, x, y));
            }
        }
        if self.scalar(x) == Scalar::Bool {
            return self.select_as_logic(condition, x, y);
        }
        let (&Op::Compare(compare), &[a, b]) = self.definition(condition)? else { return None };
        let takes_less = match (x, y) {
            sides if sides == (a, b) => true,
            sides if sides == (b, a) => false,
            _ => return None,
        };
        let op = match (compare, self.scalar(x).is_float(), takes_less) {
            (CompareOp::Eq, false, _) => return Some(y),
            (CompareOp::Ne, false, _) => return Some(x),
            (CompareOp::Lt, true, true) => BinaryOp::Least,
            (CompareOp::Lt, true, false) => BinaryOp::Greatest,
            (CompareOp::Lt | CompareOp::Le, false, _) if self.scalar(x) == Scalar::Ptr => return None,
            (CompareOp::Lt | CompareOp::Le, false, true) => BinaryOp::Min,
            (CompareOp::Lt | CompareOp::Le, false, false) => BinaryOp::Max,
            _ => return None,
        };
        Some(self.binary(op, x, y))
    }

    fn select_as_logic(&mut self, condition: Value, x: Value, y: Value) -> Option<Value> {
        let [x_known, y_known] = [x, y].map(|side| self.uniform_constant(side).map(Constant::is_true));
        let (op, negated, other) = match (x_known, y_known) {
            (Some(true), _) => (BinaryOp::Or, false, y),
            (Some(false), _) => (BinaryOp::And, true, y),
            (_, Some(true)) => (BinaryOp::Or, true, x),
            (_, Some(false)) => (BinaryOp::And, false, x),
            _ => return None,
        };
        let condition = if negated { self.not(condition) } else { condition };
        Some(self.binary(op, condition, other))
    }

    fn simplify_convert(&mut self, to: Scalar, x: Value) -> Option<Value> {
        let via = self.scalar(x);
        let [source] = self.operands(&Op::Convert(via), x)?;
        let from = self.scalar(source);
        let all_integers = [from, via, to].iter().all(|scalar| scalar.is_integer());
        let keeps_value = via.limits().0 <= from.limits().0 && from.limits().1 <= via.limits().1;
        let is_direct = if all_integers {
            keeps_value || to.bits() <= via.bits()
        } else {
            (from, via) == (Scalar::F32, Scalar::F64) || (from, via, to) == (Scalar::I32, Scalar::F64, Scalar::I32)
        };
        is_direct.then(|| self.convert(to, source))
    }
}
