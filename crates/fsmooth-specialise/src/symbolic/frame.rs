//! Symbolic values at a boundary that only a flat list of IR values can cross: a call, a return, the end of a branch,
//! or the end of an interactive input. A [`Frame`] holds all the rest.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use fsmooth_ir::{Constant, Kind, Value};
use fsmooth_syntax::Span;

use super::{Family, LayoutId, Symbolic, Variant};
use crate::heap::{CellId, Content, Node};
use crate::specialiser::Specialiser;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// One for each of the IR values, which forms refer to by position.
    pub kinds: Vec<Kind>,
    pub forms: Vec<Form>,
    /// Numbered from after the cells that both sides of the boundary already know.
    pub cells: Vec<CellForm>,
    /// What may share memory.
    pub aliases: Vec<[Position; 2]>,
}

/// A level of a frame's cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub cell: usize,
    pub level: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// Valid on both sides, which are in one IR function.
    Known(Symbolic),
    Constant(Constant),
    Scalar(usize),
    Tuple(Vec<Form>),
    Variant {
        family: Family,
        tag: Box<Form>,
        cases: Vec<(usize, Form)>,
    },
    Array(usize),
    Variable(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum CellForm {
    /// Valid on both sides, which are in one IR function.
    Known(CellId),
    Array {
        element: LayoutId,
        leaves: Range<usize>,
        stale: Option<Blame>,
    },
    /// An array inside an earlier cell.
    Row {
        root: usize,
        level: usize,
        path: Range<usize>,
    },
    Variable(Form),
}

/// The write that made a cell stale. It serves only a message, so all are equal.
#[derive(Clone, Copy, Eq)]
pub struct Blame(pub Span);

impl PartialEq for Blame {
    fn eq(&self, _: &Blame) -> bool {
        true
    }
}

impl Hash for Blame {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

pub struct Unpacked {
    pub values: Vec<Symbolic>,
    /// The known cells, and then the frame's.
    pub cells: Vec<CellId>,
}

impl Specialiser<'_> {
    /// Makes a frame's values and cells out of a new parameter of the current IR function for each of its kinds.
    pub fn receive(&mut self, frame: &Frame) -> (Vec<Value>, Unpacked) {
        let params: Vec<Value> = frame.kinds.iter().map(|&kind| self.ir.param(kind)).collect();
        let unpacked = self.unpack(frame, &params, &[]);
        for &[a, b] in &frame.aliases {
            self.heap.link([self.node_at(&unpacked.cells, a), self.node_at(&unpacked.cells, b)]);
        }
        (params, unpacked)
    }

    /// Makes a frame's values and cells. It is for the caller to say what they share.
    pub fn unpack(&mut self, frame: &Frame, flat: &[Value], known: &[CellId]) -> Unpacked {
        let mut cells = known.to_vec();
        for form in &frame.cells {
            let cell = match form {
                &CellForm::Known(cell) => cell,
                CellForm::Array { element, leaves, stale } => {
                    let cell = self.new_array(*element, flat[leaves.clone()].into());
                    self.heap.edit(cell).stale = stale.map(|Blame(write)| write);
                    cell
                }
                CellForm::Row { root, level, path } => {
                    let place = self.heap.place(cells[*root]).inner(*level, &flat[path.clone()]);
                    self.heap.row(place)
                }
                CellForm::Variable(_) => self.heap.add(Content::Variable(Symbolic::unit())),
            };
            cells.push(cell);
        }
        // A variable may hold a closure that captures the variable, so all cells come first.
        for (form, &cell) in frame.cells.iter().zip(&cells[known.len()..]) {
            if let CellForm::Variable(form) = form {
                self.heap.edit(cell).content = Content::Variable(self.fill(form, flat, &cells));
            }
        }
        Unpacked { values: frame.forms.iter().map(|form| self.fill(form, flat, &cells)).collect(), cells }
    }

    pub fn node_at(&self, cells: &[CellId], position: Position) -> Node {
        self.heap.node(cells[position.cell]).inner(position.level)
    }

    fn fill(&mut self, form: &Form, flat: &[Value], cells: &[CellId]) -> Symbolic {
        match form {
            Form::Known(value) => value.clone(),
            &Form::Constant(constant) => self.ir.intern(constant).into(),
            &Form::Scalar(position) => flat[position].into(),
            Form::Tuple(parts) => Symbolic::tuple(parts.iter().map(|part| self.fill(part, flat, cells))),
            Form::Variant { family, tag, cases } => {
                let tag = self.fill(tag, flat, cells).scalar();
                let cases = cases.iter().map(|(number, fields)| (*number, self.fill(fields, flat, cells))).collect();
                Variant { family: *family, tag, cases }.into()
            }
            &Form::Array(cell) => Symbolic::Array(cells[cell]),
            &Form::Variable(cell) => Symbolic::Variable(cells[cell]),
        }
    }
}
