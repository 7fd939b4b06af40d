//! Takes an element apart, into what each leaf of its array receives.

use fsmooth_ir::{BinaryOp, Builder, CompareOp, Value, Values};

use crate::heap::{CellId, Place};
use crate::specialiser::Specialiser;
use crate::symbolic::{Slot, Symbolic, Table};

#[derive(Default)]
pub struct Scattered {
    pub pieces: Vec<Piece>,
    /// The arrays in the element, each with the level that it goes to.
    pub arrays: Vec<(usize, CellId)>,
    /// The levels at which the element has the very array that is there already.
    pub unmoved: Vec<usize>,
}

pub struct Piece {
    pub leaf: usize,
    pub value: Value,
    /// Whether the element has the union cases that this is part of.
    pub is_present: Value,
}

struct Scatter<'a> {
    table: &'a Table,
    /// The place of the array that is written, with the element's index at the end of its path.
    destination: Option<&'a Place>,
    scattered: Scattered,
}

impl Specialiser<'_> {
    /// Scatters an element for a new array, or for a destination in an existing one.
    pub(super) fn scatter(&mut self, table: &Table, destination: Option<&Place>, element: &Symbolic) -> Scattered {
        let mut scatter = Scatter { table, destination, scattered: Scattered::default() };
        let (slot, always) = (&table.levels[destination.map_or(0, |place| place.level)].slot, self.ir.intern(true));
        scatter.visit(self, slot, Some(element), always);
        scatter.scattered
    }

    /// Updates a leaf of a whole array.
    pub(super) fn put(&mut self, root: CellId, path: &[Value], piece: &Piece) {
        let table = self.table(root);
        let (array, axes) = (self.heap.leaves(root)[piece.leaf], &table.leaves[piece.leaf].optional_axes);
        let updated = if axes.last().is_some_and(|&axis| axis >= path.len()) {
            self.put_optional(array, axes, path, piece)
        } else {
            self.ir.update(array, path, piece.value)
        };
        self.heap.set_leaf(root, piece.leaf, updated);
    }

    /// The first element that has a union case gives the case's leaves their shape.
    fn put_optional(&mut self, array: Value, axes: &[usize], path: &[Value], piece: &Piece) -> Value {
        let has_nothing = |ir: &mut Builder, shape: &[Value]| {
            let extents = axes.iter().map(|&axis| shape[axis]);
            let least = extents.reduce(|x, y| ir.binary(BinaryOp::Min, x, y)).expect("the leaf is optional");
            ir.compare_with(CompareOp::Eq, least, 0)
        };
        let unchanged = |_: &mut _| Values::from_slice(&[array]);
        let store = |ir: &mut Builder| {
            let old_shape = Values::from(ir.shape(array));
            let new_shape: Values = old_shape[..path.len()].iter().chain(ir.shape(piece.value)).copied().collect();
            let (is_unshaped, adds_nothing) = (has_nothing(ir, &old_shape), has_nothing(ir, &new_shape));
            let reshape = |ir: &mut Builder| {
                let widest = |(&old, &new)| if old == new { old } else { ir.binary(BinaryOp::Max, old, new) };
                let shape: Values = old_shape.iter().zip(&new_shape).map(widest).collect();
                Values::from_slice(&[ir.blank(ir.scalar(array), &shape)])
            };
            let shaped = ir.if_else(is_unshaped, reshape, unchanged);
            let update = |ir: &mut Builder| Values::from_slice(&[ir.update(shaped[0], path, piece.value)]);
            ir.if_else(adds_nothing, |_| shaped.clone(), update)
        };
        self.ir.if_else(piece.is_present, store, unchanged)[0]
    }
}

impl Scatter<'_> {
    /// There is no part in a union case that the element certainly does not have.
    fn visit(&mut self, cx: &mut Specialiser, slot: &Slot, part: Option<&Symbolic>, is_present: Value) {
        match slot {
            &Slot::Scalar(leaf) => self.add_scalar(cx, leaf, part.map(Symbolic::scalar)),
            Slot::Tuple(slots) => {
                for (position, slot) in slots.iter().enumerate() {
                    self.visit(cx, slot, part.map(|part| &part.parts()[position]), is_present);
                }
            }
            Slot::Union { tag, cases, .. } => {
                let variant = part.map(Symbolic::variant);
                self.add_scalar(cx, *tag, variant.map(|variant| variant.tag));
                for (number, slot) in cases.iter().enumerate() {
                    let is_case = variant.map_or(is_present, |variant| cx.is_case(variant, number));
                    let is_present = cx.and(is_present, is_case);
                    self.visit(cx, slot, variant.and_then(|variant| variant.case(number)), is_present);
                }
            }
            &Slot::Array { level, length } => {
                if let Some(leaf) = length {
                    let missing = cx.ir.intern(-1);
                    let length = part.map_or(missing, |array| cx.length(array.cell()));
                    let length = cx.ir.select(is_present, length, missing);
                    self.add_scalar(cx, leaf, Some(length));
                }
                if let Some(array) = part {
                    self.add_array(cx, level, array.cell(), is_present);
                }
            }
            &Slot::Filler(leaf, _) => self.add_scalar(cx, leaf, None),
        }
    }

    fn add_scalar(&mut self, cx: &mut Specialiser, leaf: usize, value: Option<Value>) {
        let value = value.unwrap_or_else(|| cx.placeholder_of_kind(self.table.leaves[leaf].kind.scalar.into()));
        self.scattered.pieces.push(Piece { leaf, value, is_present: cx.ir.intern(true) });
    }

    fn add_array(&mut self, cx: &mut Specialiser, level: usize, array: CellId, is_present: Value) {
        let source = cx.heap.place(array);
        if self.destination.is_some_and(|destination| source == Place { level, ..destination.clone() }) {
            return self.scattered.unmoved.push(level);
        }
        cx.require_current(array);
        let values = self.table.levels[level].leaves.clone().zip(cx.leaves(&source));
        self.scattered.pieces.extend(values.map(|(leaf, value)| Piece { leaf, value, is_present }));
        self.scattered.arrays.push((level, array));
    }
}
