//! How an array is stored: as one IR array, a *leaf*, for each scalar in its elements.
//!
//! ```text
//! { Mass: float; Path: int[][] }[]      leaves: f64[n], i32[n, a, b]
//!                                       levels: 0 the array, 1 the paths, 2 the rows of the paths
//! ```
//!
//! A *level* stands for all the arrays that F# would have at one place in the type.

use std::ops::Range;

use fsmooth_ir::{Kind, Scalar};

use super::{Layout, LayoutId, Layouts};

#[derive(Default)]
pub struct Table {
    pub leaves: Vec<Leaf>,
    /// Each comes before those inside it.
    pub levels: Vec<Level>,
}

pub struct Leaf {
    pub kind: Kind,
    /// The axes of arrays in a case of a union. Such an extent is zero until some element has that case.
    pub optional_axes: Vec<usize>,
}

pub struct Level {
    pub element: LayoutId,
    pub slot: Slot,
    /// Never empty, and the first always has the length of the level's arrays.
    pub leaves: Range<usize>,
    /// Itself and the levels inside it.
    pub levels: Range<usize>,
}

/// Where a part of an element is, by the numbers of leaves and levels.
pub enum Slot {
    Scalar(usize),
    Tuple(Vec<Slot>),
    Union {
        layout: LayoutId,
        tag: usize,
        cases: Vec<Slot>,
    },
    Array {
        level: usize,
        /// In a case of a union, a leaf for the length that was stored, which is -1 for another case.
        /// It tells an empty array from a missing one.
        length: Option<usize>,
    },
    /// The one leaf of an array whose elements hold nothing.
    Filler(usize, Box<Slot>),
}

/// The arrays and unions around a part of an element.
#[derive(Clone, Default)]
struct Surroundings {
    rank: usize,
    optional_axes: Vec<usize>,
    is_in_union: bool,
}

impl Table {
    pub fn new(layouts: &Layouts, element: LayoutId) -> Table {
        let mut table = Table::default();
        table.add_level(layouts, element, &Surroundings::default());
        table
    }

    fn add_level(&mut self, layouts: &Layouts, element: LayoutId, outer: &Surroundings) -> usize {
        let (level, first_leaf) = (self.levels.len(), self.leaves.len());
        self.levels.push(Level { element, slot: Slot::Tuple(Vec::new()), leaves: 0..0, levels: 0..0 });
        let optional_axes = outer.optional_axes.iter().copied().chain(outer.is_in_union.then_some(outer.rank));
        let inner = Surroundings { rank: outer.rank + 1, optional_axes: optional_axes.collect(), is_in_union: false };
        let mut slot = self.add_slot(layouts, element, &inner);
        if self.leaves.len() == first_leaf {
            slot = Slot::Filler(self.add_leaf(Scalar::Bool, &inner), Box::new(slot));
        }
        self.levels[level] =
            Level { element, slot, leaves: first_leaf..self.leaves.len(), levels: level..self.levels.len() };
        level
    }

    fn add_slot(&mut self, layouts: &Layouts, layout: LayoutId, around: &Surroundings) -> Slot {
        match &layouts[layout] {
            &Layout::Scalar(scalar) => Slot::Scalar(self.add_leaf(scalar, around)),
            Layout::Tuple(parts) => {
                Slot::Tuple(parts.iter().map(|&part| self.add_slot(layouts, part, around)).collect())
            }
            Layout::Union(cases) => {
                let tag = self.add_leaf(Scalar::I32, around);
                let around = Surroundings { is_in_union: true, ..around.clone() };
                let cases = cases.iter().map(|&case| self.add_slot(layouts, case, &around)).collect();
                Slot::Union { layout, tag, cases }
            }
            &Layout::Array(element) => {
                let length = around.is_in_union.then(|| self.add_leaf(Scalar::I32, around));
                Slot::Array { level: self.add_level(layouts, element, around), length }
            }
            Layout::Function => unreachable!("an array of functions has no layout"),
        }
    }

    fn add_leaf(&mut self, scalar: Scalar, around: &Surroundings) -> usize {
        self.leaves
            .push(Leaf { kind: Kind { scalar, rank: around.rank }, optional_axes: around.optional_axes.clone() });
        self.leaves.len() - 1
    }
}

impl Leaf {
    pub fn is_optional(&self) -> bool {
        !self.optional_axes.is_empty()
    }
}
