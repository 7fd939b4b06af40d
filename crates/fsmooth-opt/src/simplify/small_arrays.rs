//! Arrays of small constant shape become scalars: literals are read and updated at compile time, and pass through
//! branches and loops an element at a time. What is then left of a literal is dead, unless it is indexed at run time.

use fsmooth_ir::{Block, Carried, Op, OpenLoop, Stmt, Type, Value, Values};
use smallvec::SmallVec;

use super::Simplifier;
use crate::Rewrite;

const MAX_ELEMENTS: i64 = 36;

pub(super) type SmallShape = SmallVec<[usize; 3]>;

impl<'f> Simplifier<'f> {
    pub(super) fn array_operation(&mut self, op: &Op, args: &[Value]) -> Option<Value> {
        let builder = &self.rewriter.builder;
        match (op, args) {
            (Op::Index, &[array, index]) => self.known_row(array, index),
            (Op::Slice, &[array, start, count]) => {
                let [start, count] =
                    [start, count].map(|value| builder.integer(value).and_then(|value| usize::try_from(value).ok()));
                let rows =
                    Values::from(self.small_literal(array)?.get(start?..)?.get(..count.filter(|&count| count > 0)?)?);
                Some(self.builder().array(&rows))
            }
            (Op::Reshape, &[array, ref shape @ ..]) if self.is_absent(array) => {
                let ty = Type::shaped(builder.scalar(array), shape);
                Some(self.builder().emit_typed(Op::Absent, shape, ty))
            }
            (Op::Reshape, &[array, ref shape @ ..]) => (builder.shape(array) == shape).then_some(array),
            (Op::Update, &[array, value, ref indices @ ..]) => self.update_literal(array, indices, value),
            _ => None,
        }
    }

    fn known_row(&self, array: Value, index: Value) -> Option<Value> {
        let builder = &self.rewriter.builder;
        match builder.definition(array)? {
            (Op::Literal, rows) if is_regular(builder, rows) => {
                rows.get(usize::try_from(builder.integer(index)?).ok()?).copied()
            }
            (Op::Update, &[_, value, at]) if at == index && !builder.is_array(value) => Some(value),
            _ => None,
        }
    }

    fn is_absent(&self, array: Value) -> bool {
        matches!(self.rewriter.builder.definition(array), Some((Op::Absent, _)))
    }

    fn small_literal(&self, array: Value) -> Option<&[Value]> {
        self.small_shape(array)?;
        let builder = &self.rewriter.builder;
        builder
            .definition(array)
            .filter(|&(op, rows)| *op == Op::Literal && is_regular(builder, rows))
            .map(|(_, rows)| rows)
    }

    fn update_literal(&mut self, array: Value, indices: &[Value], value: Value) -> Option<Value> {
        let Some((&index, rest)) = indices.split_first() else {
            return (self.rewriter.builder.shape(array) == self.rewriter.builder.shape(value)).then_some(value);
        };
        let mut rows = Values::from(self.small_literal(array)?);
        let row = rows.get_mut(usize::try_from(self.builder().integer(index)?).ok()?)?;
        *row = self.update_literal(*row, rest, value)?;
        Some(self.builder().array(&rows))
    }

    fn small_shape(&self, array: Value) -> Option<SmallShape> {
        let builder = &self.rewriter.builder;
        let shape = builder.shape(array);
        let is_small = !shape.is_empty() && (1..=MAX_ELEMENTS).contains(&builder.element_count(shape)?);
        is_small.then(|| shape.iter().filter_map(|&extent| Some(builder.integer(extent)? as usize)).collect())
    }

    /// The shape of two arrays that a branch should merge as scalars.
    pub(super) fn shape_to_merge(&self, x: Value, y: Value) -> Option<SmallShape> {
        let builder = &self.rewriter.builder;
        let is_made_here = |&array: &Value| !builder.is_outer(array) && self.small_literal(array).is_some();
        self.small_shape(x).filter(|_| builder.shape(x) == builder.shape(y) && [x, y].iter().any(is_made_here))
    }

    /// The shape of loop state that should be carried as scalars: the loop needs no array like it in memory.
    pub(super) fn shape_to_carry(&self, stmt: &Stmt, param: Value, init: Value) -> Option<SmallShape> {
        let shape = self.small_shape(init)?;
        let values = &self.rewriter.source.values;
        let changes = |value: Value| stmt.state().contains(&value) && !self.unchanging.holds_for(value);
        if !changes(param) || values.shape(param).iter().any(|&extent| changes(extent)) {
            return None;
        }
        let is_like = |&array: &Value| values.ty(array) == values.ty(param);
        let is_dynamic = |indices: &[Value]| indices.iter().any(|&index| values.constant(index).is_none());
        let needs_memory = stmt.any(&mut |inner| match inner.op {
            Op::Update => is_like(&inner.args[0]) && is_dynamic(&inner.args[2..]),
            Op::For(_) => inner.is_build() && inner.results.iter().any(is_like),
            Op::Call(_) => inner.args.iter().any(is_like),
            _ => false,
        });
        (!needs_memory).then_some(shape)
    }

    /// Carries the elements of an array, and binds the old parameter to a literal of them.
    pub(super) fn carry_elements(
        &mut self,
        open: &mut OpenLoop,
        param: Value,
        inits: &[Value],
        shape: &[usize],
    ) -> Vec<Carried> {
        let carried: Vec<_> = inits.iter().map(|&element| self.builder().carry(open, element)).collect();
        let array = self.assemble(&mut carried.iter().map(|carried| carried.param), shape);
        self.rewriter.bind(param, array);
        carried
    }

    /// The elements in row-major order.
    pub(super) fn elements(&mut self, array: Value, shape: &[usize]) -> Vec<Value> {
        let Some((&count, rest)) = shape.split_first() else { return vec![array] };
        if self.is_absent(array) {
            let builder = self.builder();
            return vec![builder.number(builder.scalar(array), 0); shape.iter().product()];
        }
        let rows = (0..count as i32).flat_map(|position| {
            let index = self.builder().intern(position);
            let row = self.known_row(array, index).unwrap_or_else(|| self.builder().index(array, index));
            self.elements(row, rest)
        });
        rows.collect()
    }

    /// A literal of the next elements.
    pub(super) fn assemble(&mut self, elements: &mut impl Iterator<Item = Value>, shape: &[usize]) -> Value {
        let Some((&count, rest)) = shape.split_first() else {
            return elements.next().expect("the elements fill the shape");
        };
        let rows: Values = (0..count).map(|_| self.assemble(elements, rest)).collect();
        self.builder().array(&rows)
    }

    /// Makes a closed block yield the elements of each array that has a shape here.
    pub(super) fn yield_elements(&mut self, side: Block, shapes: &[Option<SmallShape>]) -> Block {
        let yields = self.builder().reopen(side);
        let elements = yields
            .iter()
            .zip(shapes)
            .flat_map(|(&value, shape)| self.elements(value, shape.as_deref().unwrap_or_default()));
        let elements: Values = elements.collect();
        self.builder().close(&elements)
    }

    /// The reverse of [`yield_elements`](Self::yield_elements), for the results of the branch.
    pub(super) fn reassemble(&mut self, merged: &[Value], shapes: &[Option<SmallShape>]) -> Values {
        let mut elements = merged.iter().copied();
        shapes.iter().map(|shape| self.assemble(&mut elements, shape.as_deref().unwrap_or_default())).collect()
    }
}

/// Whether a literal's rows certainly have one shape, so that it cannot fail.
fn is_regular(builder: &fsmooth_ir::Builder, rows: &[Value]) -> bool {
    !builder.is_array(rows[0]) || rows.iter().all(|&row| builder.shape(row) == builder.shape(rows[0]))
}
