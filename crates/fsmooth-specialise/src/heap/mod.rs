//! The abstract heap: a cell for each mutable variable and each array, holding its current IR values.
//!
//! Names for one array refer to one cell, and a row refers to a place in its array's cell, so a write through any of
//! them shows in all, as in F#. Where it is not known which array a value is, or an array is put inside another, there
//! are two cells that *may share* memory. A write to one then makes the other *stale*, and a program that goes on to
//! use a stale cell is refused.

mod aliases;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use fsmooth_infer::tree::VariableId;
use fsmooth_ir::{Value, Values};
use fsmooth_syntax::Span;

pub use aliases::{Claim, Node};
pub use sweep::Sweeper;

use crate::arrays::HalfSwap;
use crate::symbolic::{LayoutId, Symbolic};

/// Later cells have greater ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellId(u32);
entity_impl!(CellId, "cell");

#[derive(Default)]
pub struct Heap {
    cells: PrimaryMap<CellId, Cell>,
    /// For each open branch or loop: its first cell, and the earlier states of the older cells that it changed.
    journals: Vec<(CellId, Changes)>,
    /// The cells that are variables, in order.
    variables: Vec<CellId>,
    links_made: usize,
    /// The last move of a row within each level.
    pub half_swaps: BTreeMap<Node, HalfSwap>,
}

pub type Changes = BTreeMap<CellId, Cell>;

#[derive(Clone)]
pub struct Cell {
    pub content: Content,
    /// The [`Content::Row`]s inside it.
    pub rows: Vec<CellId>,
    /// Each of its levels with each node that may hold one of the same arrays. A level that is paired with itself
    /// may hold one array twice. The relation is symmetric, but not transitive.
    pub aliases: BTreeSet<(usize, Node)>,
    /// The levels that were written, under this name or another.
    pub written: BTreeSet<usize>,
    /// A write under another name, after which its content may not be what F# would show.
    pub stale: Option<Span>,
    /// The top-level value that it belongs to, if the current function may not write to it.
    pub protected_by: Option<VariableId>,
}

#[derive(Clone, PartialEq)]
pub enum Content {
    Variable(Symbolic),
    Array {
        element: LayoutId,
        leaves: Values,
    },
    /// An array inside another, whose cell has everything else that is known about it.
    Row(Place),
}

/// Where an array is: at a level of a [`Content::Array`], behind one index for each array around it.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub root: CellId,
    pub level: usize,
    pub path: Values,
}

impl Place {
    /// A place inside this one. `level` counts from this place's.
    pub fn inner(&self, level: usize, path: &[Value]) -> Place {
        Place { root: self.root, level: self.level + level, path: self.path.iter().chain(path).copied().collect() }
    }

    pub fn node(&self) -> Node {
        Node { cell: self.root, level: self.level }
    }
}

impl Heap {
    pub fn add(&mut self, content: Content) -> CellId {
        if let Content::Variable(_) = content {
            self.variables.push(self.next_id());
        }
        let (aliases, written) = Default::default();
        self.cells.push(Cell { content, rows: Vec::new(), aliases, written, stale: None, protected_by: None })
    }

    pub fn edit(&mut self, cell: CellId) -> &mut Cell {
        if let Some((first, earlier)) = self.journals.last_mut()
            && cell < *first
        {
            earlier.entry(cell).or_insert_with(|| self.cells[cell].clone());
        }
        &mut self.cells[cell]
    }

    /// The id of the next cell to be added.
    pub fn next_id(&self) -> CellId {
        self.cells.next_key()
    }

    /// Starts to record the changes to cells before `first`.
    pub fn begin(&mut self, first: CellId) {
        self.journals.push((first, Changes::new()));
    }

    /// Undoes the changes since [`begin`](Self::begin), and gives them.
    pub fn undo(&mut self) -> Changes {
        let (_, mut changes) = self.journals.pop().expect("changes are being recorded");
        changes.iter_mut().for_each(|(&cell, state)| std::mem::swap(&mut self.cells[cell], state));
        changes
    }

    pub fn redo(&mut self, changes: Changes) {
        changes.into_iter().for_each(|(cell, state)| *self.edit(cell) = state);
    }

    pub fn place(&self, array: CellId) -> Place {
        match &self[array].content {
            Content::Row(place) => place.clone(),
            _ => Place { root: array, level: 0, path: Values::new() },
        }
    }

    /// The cell for a place inside an array.
    pub fn row(&mut self, place: Place) -> CellId {
        let (root, content) = (place.root, Content::Row(place));
        self[root].rows.iter().rev().copied().find(|&row| self[row].content == content).unwrap_or_else(|| {
            let row = self.add(content);
            self.edit(root).rows.push(row);
            row
        })
    }

    pub fn variable(&self, cell: CellId) -> &Symbolic {
        let Content::Variable(value) = &self[cell].content else { panic!("{cell} is not a variable") };
        value
    }

    pub fn leaves(&self, root: CellId) -> &Values {
        let Content::Array { leaves, .. } = &self[root].content else { panic!("{root} is not a whole array") };
        leaves
    }

    pub fn set_leaf(&mut self, root: CellId, leaf: usize, value: Value) {
        let Content::Array { leaves, .. } = &mut self.edit(root).content else { panic!("{root} is not a whole array") };
        leaves[leaf] = value;
    }

    /// Adds the cells that a value leads to.
    pub fn reach(&self, value: &Symbolic, reached: &mut BTreeSet<CellId>) {
        match value {
            Symbolic::Scalar(_) => {}
            Symbolic::Tuple(parts) => parts.iter().for_each(|part| self.reach(part, reached)),
            Symbolic::Variant(variant) => variant.cases.iter().for_each(|(_, fields)| self.reach(fields, reached)),
            &Symbolic::Array(array) => reached.extend([array, self.node(array).cell]),
            &Symbolic::Variable(cell) => {
                if reached.insert(cell) {
                    self.reach(self.variable(cell), reached);
                }
            }
        }
    }
}

impl Index<CellId> for Heap {
    type Output = Cell;

    fn index(&self, cell: CellId) -> &Cell {
        &self.cells[cell]
    }
}
