//! Shorthands for the operations that have no blocks.

use std::sync::Arc;

use crate::{
    Access, BinaryOp, Builder, CompareOp, Constant, Failure, Foreign, FuncId, Kind, Op, Scalar, Type, UnaryOp, Value,
    Values,
};

impl Builder {
    /// The number as a constant of any scalar type, or in every lane of a vector type.
    pub fn number(&mut self, ty: impl Into<Type>, number: i64) -> Value {
        let ty = ty.into();
        self.broadcast(&ty, Constant::integer(ty.scalar(), number.into()))
    }

    /// The constant, in every lane if `like` is a vector type.
    pub fn broadcast(&mut self, like: &Type, constant: Constant) -> Value {
        let value = self.intern(constant);
        like.lanes().map_or(value, |lanes| self.emit(Op::Splat(lanes), &[value]))
    }

    /// A string.
    pub fn text(&mut self, text: &str) -> Value {
        self.emit(Op::Data(text.bytes().chain([0]).collect()), &[])
    }

    pub fn unary(&mut self, op: UnaryOp, x: Value) -> Value {
        self.emit(Op::Unary(op), &[x])
    }

    pub fn binary(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        self.emit(Op::Binary(op), &[x, y])
    }

    /// `x op number`, in the type of `x`.
    pub fn binary_with(&mut self, op: BinaryOp, x: Value, number: i64) -> Value {
        let y = self.number(self.ty(x).clone(), number);
        self.binary(op, x, y)
    }

    pub fn compare(&mut self, op: CompareOp, x: Value, y: Value) -> Value {
        self.emit(Op::Compare(op), &[x, y])
    }

    /// `x op number`, in the type of `x`.
    pub fn compare_with(&mut self, op: CompareOp, x: Value, number: i64) -> Value {
        let y = self.number(self.ty(x).clone(), number);
        self.compare(op, x, y)
    }

    pub fn not(&mut self, x: Value) -> Value {
        self.unary(UnaryOp::Not, x)
    }

    pub fn select(&mut self, condition: Value, x: Value, y: Value) -> Value {
        self.emit(Op::Select, &[condition, x, y])
    }

    pub fn convert(&mut self, to: Scalar, x: Value) -> Value {
        if self.scalar(x) == to { x } else { self.emit(Op::Convert(to), &[x]) }
    }

    /// One step of a [`Reduce`](crate::Gather::Reduce). A product is contracted into a sum.
    pub fn accumulate(&mut self, op: BinaryOp, term: Value, total: Value) -> Value {
        match self.operands(&Op::Binary(BinaryOp::Mul), term) {
            Some([x, y]) if op == BinaryOp::Add && self.scalar(term).is_float() => {
                self.emit(Op::MulAdd, &[x, y, total])
            }
            _ => self.binary(op, term, total),
        }
    }

    /// Whether `0 <= index < extent`, for an extent that is not negative.
    pub fn in_bounds(&mut self, index: Value, extent: Value) -> Value {
        let [index, extent] = [index, extent].map(|value| self.convert(Scalar::U32, value));
        self.compare(CompareOp::Lt, index, extent)
    }

    /// The index, checked against the array's length.
    pub fn bound(&mut self, array: Value, index: Value) -> Value {
        self.emit(Op::Bound, &[index, self.shape(array)[0]])
    }

    pub fn check(&mut self, condition: Value, failure: impl Into<Arc<Failure>>, operands: &[Value]) {
        let args: Values = [condition].iter().chain(operands).copied().collect();
        self.perform(Op::Check(failure.into()), &args);
    }

    pub fn foreign(&mut self, function: Foreign, args: &[Value]) -> Option<Value> {
        if function.result().is_some() {
            return Some(self.emit(Op::Foreign(function), args));
        }
        self.perform(Op::Foreign(function), args);
        None
    }

    /// Calls a function, passing and receiving each array's extents along with it.
    pub fn call(&mut self, callee: FuncId, args: &[Value], results: &[Kind]) -> Values {
        let results: Values = results.iter().map(|&kind| self.fresh_with_extents(kind, self.depth())).collect();
        self.push(Op::Call(callee), self.with_extents(args), Vec::new(), self.with_extents(&results));
        results
    }

    /// An array with unspecified elements, or zero if the shape is empty. No extent may be negative.
    pub fn blank(&mut self, scalar: Scalar, shape: &[Value]) -> Value {
        if shape.is_empty() {
            return self.intern(Constant::zero(scalar));
        }
        self.emit_typed(Op::Blank, shape, Type::shaped(scalar, shape))
    }

    /// Zero, or an array with no rows: something to yield where nothing will look.
    pub fn placeholder(&mut self, kind: Kind) -> Value {
        let zero = self.intern(0);
        self.blank(kind.scalar, &vec![zero; kind.rank])
    }

    /// An array of at least one element.
    pub fn array(&mut self, elements: &[Value]) -> Value {
        let count = self.intern(elements.len() as i32);
        let shape: Values = [count].iter().chain(self.shape(elements[0])).copied().collect();
        self.emit_typed(Op::Literal, elements, Type::Array(self.scalar(elements[0]), shape))
    }

    /// Unchecked.
    pub fn index(&mut self, array: Value, index: Value) -> Value {
        self.emit(Op::Index, &[array, index])
    }

    /// Unchecked. A negative count gives no rows.
    pub fn slice(&mut self, array: Value, start: Value, count: Value) -> Value {
        let count = self.binary_with(BinaryOp::Max, count, 0);
        self.emit(Op::Slice, &[array, start, count])
    }

    /// Unchecked.
    pub fn update(&mut self, array: Value, indices: &[Value], value: Value) -> Value {
        let args: Values = [array, value].iter().chain(indices).copied().collect();
        self.emit(Op::Update, &args)
    }

    /// Loads the scalar at `base[index]`.
    pub fn load(&mut self, access: impl Into<Access>, base: Value, index: Value) -> Value {
        let access = access.into();
        self.emit_typed(Op::Load(access), &[base, index], access.scalar.into())
    }

    /// Stores to `base[index]`.
    pub fn store(&mut self, base: Value, index: Value, value: Value) {
        self.perform(Op::Store(self.scalar(value).into()), &[base, index, value]);
    }
}

impl Op {
    /// The type of the operation's one result, where its arguments determine it.
    pub fn result_type(&self, values: &crate::ValueTable, args: &[Value]) -> Option<Type> {
        let ty = |position: usize| args.get(position).map(|&arg| values.ty(arg));
        Some(match *self {
            Op::Unary(_) | Op::Binary(_) | Op::Fma | Op::MulAdd | Op::Bound => ty(0)?.clone(),
            Op::Update | Op::Copy | Op::SwapLanes(_) => ty(0)?.clone(),
            Op::Select => ty(1)?.clone(),
            Op::Compare(_) => ty(0)?.holding(Scalar::Bool),
            Op::Convert(to) | Op::Bitcast(to) => ty(0)?.holding(to),
            Op::Index => Type::shaped(ty(0)?.scalar(), ty(0)?.shape().get(1..)?),
            Op::Slice => {
                let rest = ty(0)?.shape().get(1..)?;
                Type::Array(ty(0)?.scalar(), [args.get(2)?].into_iter().chain(rest).copied().collect())
            }
            Op::Reshape => Type::shaped(ty(0)?.scalar(), &args[1..]),
            Op::Foreign(function) => function.result()?.into(),
            Op::Data(_) | Op::Offset(_) | Op::StackSlot(_) | Op::Alloc(_) | Op::Row(_) => Scalar::Ptr.into(),
            Op::Symbol(_) | Op::StackPointer => Scalar::Ptr.into(),
            Op::Splat(lanes) => Type::Vector(ty(0)?.scalar(), lanes),
            Op::FirstLane | Op::Any => ty(0)?.scalar().into(),
            Op::DetectCpu => Scalar::I32.into(),
            _ => return None,
        })
    }
}
