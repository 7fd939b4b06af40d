//! Symbolic values: their structure is known at compile time, and their numbers at run time.

mod frame;
mod layout;
mod pack;
mod table;

use std::rc::Rc;

use fsmooth_ir::{Kind, Scalar, Value};

pub use frame::{Blame, CellForm, Form, Frame, Position};
pub use layout::{Layout, LayoutId, Layouts};
pub use pack::{Packer, Sharing};
pub use table::{Slot, Table};

use crate::heap::CellId;
use crate::specialiser::Specialiser;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbolic {
    /// A number, a truth value or a string.
    Scalar(Value),
    /// Also a record, a union with one case, and unit.
    Tuple(Rc<[Symbolic]>),
    Variant(Rc<Variant>),
    Array(CellId),
    /// What the name of a mutable variable is bound to, and what a closure captures of it.
    Variable(CellId),
}

/// A union or a function: one of several cases, chosen at run time.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub family: Family,
    /// The `I32` number of the case.
    pub tag: Value,
    /// The cases that it may be, in order of their numbers, each with a tuple of its fields.
    pub cases: Vec<(usize, Symbolic)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Union(LayoutId),
    /// The cases are closures. A case's number is its code, and its fields are its captures and its arguments so far.
    Function,
}

/// The accessors panic on a value of another type, which inference has ruled out.
impl Symbolic {
    pub fn unit() -> Symbolic {
        Symbolic::tuple([])
    }

    pub fn tuple(parts: impl IntoIterator<Item = Symbolic>) -> Symbolic {
        Symbolic::Tuple(parts.into_iter().collect())
    }

    pub fn scalar(&self) -> Value {
        let &Symbolic::Scalar(value) = self else { panic!("{self:?} is not a scalar") };
        value
    }

    pub fn parts(&self) -> &[Symbolic] {
        let Symbolic::Tuple(parts) = self else { panic!("{self:?} is not a tuple") };
        parts
    }

    pub fn variant(&self) -> &Variant {
        let Symbolic::Variant(variant) = self else { panic!("{self:?} is not a union or a function") };
        variant
    }

    pub fn cell(&self) -> CellId {
        let (&Symbolic::Array(cell) | &Symbolic::Variable(cell)) = self else { panic!("{self:?} has no cell") };
        cell
    }
}

impl From<Value> for Symbolic {
    fn from(value: Value) -> Symbolic {
        Symbolic::Scalar(value)
    }
}

impl From<Variant> for Symbolic {
    fn from(variant: Variant) -> Symbolic {
        Symbolic::Variant(Rc::new(variant))
    }
}

impl Variant {
    pub fn case(&self, number: usize) -> Option<&Symbolic> {
        let position = self.cases.binary_search_by_key(&number, |&(number, _)| number).ok()?;
        Some(&self.cases[position].1)
    }
}

impl Specialiser<'_> {
    pub fn int(&mut self, number: usize) -> Value {
        self.ir.number(Scalar::I32, number as i64)
    }

    /// A variant whose case is known.
    pub fn known_case(&mut self, family: Family, number: usize, fields: Symbolic) -> Symbolic {
        Variant { family, tag: self.int(number), cases: vec![(number, fields)] }.into()
    }

    /// Zeros, first cases and empty arrays. A function in it has no cases, so that calling it goes nowhere.
    pub fn placeholder(&mut self, layout: LayoutId) -> Symbolic {
        match self.layouts[layout].clone() {
            Layout::Scalar(scalar) => self.placeholder_of_kind(scalar.into()).into(),
            Layout::Tuple(parts) => Symbolic::tuple(parts.iter().map(|&part| self.placeholder(part))),
            Layout::Union(cases) => {
                let fields = self.placeholder(cases[0]);
                self.known_case(Family::Union(layout), 0, fields)
            }
            Layout::Array(element) => Symbolic::Array(self.empty_array(element)),
            Layout::Function => Variant { family: Family::Function, tag: self.int(0), cases: Vec::new() }.into(),
        }
    }

    pub fn placeholder_of_kind(&mut self, kind: Kind) -> Value {
        if kind == Scalar::Ptr.into() { self.ir.text("") } else { self.ir.placeholder(kind) }
    }

    /// The variant's cases and a placeholder for each other one, so that all values of a union have one structure.
    /// A case that holds a function stays out, since it has no one structure.
    pub fn all_cases(&mut self, variant: &Variant) -> Vec<(usize, Symbolic)> {
        let Family::Union(layout) = variant.family else { return variant.cases.clone() };
        let Layout::Union(cases) = self.layouts[layout].clone() else { unreachable!("the family is a union") };
        let complete = |(number, &case): (usize, &LayoutId)| match variant.case(number) {
            Some(fields) => Some((number, fields.clone())),
            None => (!self.layouts.holds_function(case)).then(|| (number, self.placeholder(case))),
        };
        cases.iter().enumerate().filter_map(complete).collect()
    }
}
