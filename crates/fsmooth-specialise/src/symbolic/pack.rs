//! Splits symbolic values into a [`Frame`] and the IR values that go with it.

use std::ops::Range;

use fsmooth_ir::Value;
use rustc_hash::FxHashMap;

use super::{Blame, CellForm, Form, Frame, Position, Symbolic};
use crate::heap::{CellId, Content};
use crate::specialiser::{Flow, Specialiser};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// Each array is taken for one of its own, which is true enough for a function that writes nothing.
    Ignored,
    /// A row goes as its whole array and a path, an array goes once, and the frame says what may share memory.
    Exact,
}

pub struct Packer {
    pub sharing: Sharing,
    pub frame: Frame,
    pub flat: Vec<Value>,
    /// The known cells, and then the source of each of the frame's.
    pub cells: Vec<CellId>,
    known: usize,
    numbers: FxHashMap<CellId, usize>,
}

impl Packer {
    pub fn new(sharing: Sharing) -> Packer {
        Packer {
            sharing,
            frame: Frame::default(),
            flat: Vec::new(),
            cells: Vec::new(),
            known: 0,
            numbers: FxHashMap::default(),
        }
    }

    /// Gives the next number to a cell that the other side has. Unless `is_current`, the cell has since come to
    /// stand for something else, and nothing will refer to it by that number.
    pub fn know(&mut self, cell: CellId, is_current: bool) {
        if is_current {
            self.numbers.insert(cell, self.known);
        }
        self.cells.push(cell);
        self.known += 1;
    }

    pub fn add(&mut self, cx: &mut Specialiser, value: &Symbolic) -> Flow<()> {
        let form = self.form(cx, value)?;
        self.frame.forms.push(form);
        Ok(())
    }

    /// Adds a value that never changes. If it is a constant, the other side will know that.
    pub fn add_fixed(&mut self, cx: &mut Specialiser, value: &Symbolic) -> Flow<()> {
        if let &Symbolic::Scalar(value) = value
            && let Some(constant) = cx.ir.constant(value)
        {
            self.frame.forms.push(Form::Constant(constant));
            return Ok(());
        }
        self.add(cx, value)
    }

    pub fn add_flat(&mut self, cx: &Specialiser, values: &[Value]) -> Range<usize> {
        self.frame.kinds.extend(values.iter().map(|&value| cx.ir.ty(value).kind()));
        self.flat.extend(values);
        self.flat.len() - values.len()..self.flat.len()
    }

    /// Records which of the cells so far may share memory.
    pub fn add_aliases(&mut self, cx: &Specialiser) {
        for (&cell, &number) in &self.numbers {
            for &(level, other) in &cx.heap[cell].aliases {
                let Some(&other_number) = self.numbers.get(&other.cell) else { continue };
                let pair = [Position { cell: number, level }, Position { cell: other_number, level: other.level }];
                if pair[0] <= pair[1] {
                    self.frame.aliases.push(pair);
                }
            }
        }
        self.frame.aliases.sort_unstable();
    }

    fn form(&mut self, cx: &mut Specialiser, value: &Symbolic) -> Flow<Form> {
        cx.step()?;
        Ok(match value {
            &Symbolic::Scalar(value) => Form::Scalar(self.add_flat(cx, &[value]).start),
            Symbolic::Tuple(parts) => Form::Tuple(parts.iter().map(|part| self.form(cx, part)).collect::<Flow<_>>()?),
            Symbolic::Variant(variant) => {
                let cases = cx.all_cases(variant);
                let tag = match cases[..] {
                    [] => Form::Constant(0.into()),
                    [(only, _)] => Form::Constant((only as i32).into()),
                    _ => self.form(cx, &variant.tag.into())?,
                };
                let cases = cases.iter().map(|(number, fields)| Ok((*number, self.form(cx, fields)?)));
                Form::Variant { family: variant.family, tag: Box::new(tag), cases: cases.collect::<Flow<_>>()? }
            }
            &Symbolic::Array(cell) => Form::Array(self.array(cx, cell)),
            &Symbolic::Variable(cell) => Form::Variable(self.variable(cx, cell)?),
        })
    }

    fn array(&mut self, cx: &mut Specialiser, cell: CellId) -> usize {
        if self.sharing == Sharing::Exact
            && let Some(&number) = self.numbers.get(&cell)
        {
            return number;
        }
        let place = cx.heap.place(cell);
        let form = if self.sharing == Sharing::Exact && place.root != cell {
            let root = self.array(cx, place.root);
            CellForm::Row { root, level: place.level, path: self.add_flat(cx, &place.path) }
        } else {
            let leaves = cx.leaves(&place);
            let stale = cx.heap[cell].stale.filter(|_| self.sharing == Sharing::Exact).map(Blame);
            CellForm::Array { element: cx.element_layout(cell), leaves: self.add_flat(cx, &leaves), stale }
        };
        self.add_cell(cell, form)
    }

    fn variable(&mut self, cx: &mut Specialiser, cell: CellId) -> Flow<usize> {
        if let Some(&number) = self.numbers.get(&cell) {
            return Ok(number);
        }
        let number = self.add_cell(cell, CellForm::Known(cell));
        let Content::Variable(value) = cx.heap[cell].content.clone() else { unreachable!("the cell is a variable") };
        self.frame.cells[number - self.known] = CellForm::Variable(self.form(cx, &value)?);
        Ok(number)
    }

    fn add_cell(&mut self, cell: CellId, form: CellForm) -> usize {
        self.numbers.insert(cell, self.cells.len());
        self.cells.push(cell);
        self.frame.cells.push(form);
        self.cells.len() - 1
    }
}
