//! Arrays: reading them here, and making and writing them in the submodules.

mod make;
mod scatter;
mod write;

use std::rc::Rc;

use fsmooth_ir::abi::{self, Status};
use fsmooth_ir::{BinaryOp, CompareOp, Op, Value, Values};

pub use write::HalfSwap;

use crate::evaluate::failure;
use crate::heap::{CellId, Claim, Content, Node, Place};
use crate::refusal::Refusal;
use crate::specialiser::Specialiser;
use crate::symbolic::{Family, LayoutId, Slot, Symbolic, Table, Variant};

impl Specialiser<'_> {
    pub fn length(&mut self, array: CellId) -> Value {
        let place = self.heap.place(array);
        let first_leaf = self.table(place.root).levels[place.level].leaves.start;
        self.ir.shape(self.heap.leaves(place.root)[first_leaf])[place.path.len()]
    }

    /// The index, checked against the array's length.
    pub fn bound(&mut self, array: CellId, index: Value) -> Value {
        let length = self.length(array);
        self.ir.emit(Op::Bound, &[index, length])
    }

    /// Unchecked. The arrays in the element stay part of the whole.
    pub fn element(&mut self, array: CellId, index: Value) -> Symbolic {
        self.require_current(array);
        let place = self.heap.place(array).inner(0, &[index]);
        let table = self.table(place.root);
        self.read(&place, &table.levels[place.level].slot)
    }

    /// Refuses the program if the array's content may differ from what F# would show.
    pub fn require_current(&mut self, array: CellId) {
        if let Some(write) = self.heap[self.heap.node(array).cell].stale {
            self.refuse(Refusal::StaleArray(write));
        }
    }

    /// The IR arrays that hold the array at a place.
    pub fn leaves(&mut self, place: &Place) -> Values {
        self.table(place.root).levels[place.level].leaves.clone().map(|leaf| self.read_leaf(place, leaf)).collect()
    }

    pub fn table(&mut self, root: CellId) -> Rc<Table> {
        let Content::Array { element, .. } = self.heap[root].content else { panic!("{root} is not a whole array") };
        self.layouts.table(element)
    }

    pub fn element_layout(&mut self, array: CellId) -> LayoutId {
        let node = self.heap.node(array);
        self.table(node.cell).levels[node.level].element
    }

    /// Claims that `target` now holds the array.
    pub fn claims(&mut self, target: Node, array: CellId, group: usize) -> impl Iterator<Item = Claim> + use<> {
        let source = self.heap.node(array);
        Claim::of_array(target, source, self.table(source.cell).levels[source.level].levels.len(), group)
    }

    fn read(&mut self, place: &Place, slot: &Slot) -> Symbolic {
        match slot {
            &Slot::Scalar(leaf) => self.read_leaf(place, leaf).into(),
            Slot::Tuple(parts) => Symbolic::tuple(parts.iter().map(|part| self.read(place, part))),
            Slot::Union { layout, tag, cases } => {
                let tag = self.read_leaf(place, *tag);
                let cases = cases.iter().map(|case| self.read(place, case)).enumerate().collect();
                Variant { family: Family::Union(*layout), tag, cases }.into()
            }
            &Slot::Array { level, length } => {
                let row = self.heap.row(Place { level, ..place.clone() });
                if let Some(length) = length {
                    let stored = self.read_leaf(place, length);
                    self.check_stored_length(row, stored);
                }
                Symbolic::Array(row)
            }
            Slot::Filler(_, nothing) => self.read(place, nothing),
        }
    }

    fn read_leaf(&mut self, place: &Place, leaf: usize) -> Value {
        let whole = self.heap.leaves(place.root)[leaf];
        place.path.iter().fold(whole, |array, &index| self.ir.index(array, index))
    }

    /// An empty array in a case of a union is stored as a missing one is, so it is found to be ragged only now.
    fn check_stored_length(&mut self, row: CellId, stored: Value) {
        let length = self.length(row);
        let is_missing = self.ir.compare_with(CompareOp::Lt, stored, 0);
        let is_whole = self.ir.compare(CompareOp::Eq, stored, length);
        let fits = self.ir.binary(BinaryOp::Or, is_missing, is_whole);
        self.ir.check(fits, failure(Status::ShapeMismatch, abi::RAGGED_ROWS), &[stored, length]);
    }
}
