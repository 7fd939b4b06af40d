//! Forgets the cells that nothing can name any more.
//!
//! Each version of an array may share memory with all the versions before it, so without this the links in a long block
//! would grow with the square of its length.

use std::collections::BTreeSet;

use super::{CellId, Content, Heap, Node};
use crate::symbolic::Symbolic;

/// The growth of the heap that is never worth a sweep.
const LEAST_GROWTH: usize = 256;

/// Sweeps the cells that one block makes. Between its statements, only variables can lead to those.
pub struct Sweeper {
    first: CellId,
    /// The first cell that no sweep has seen, and the earlier ones that have survived.
    unseen: CellId,
    survivors: Vec<CellId>,
    /// The size of the heap at which to sweep next.
    due: usize,
}

impl Sweeper {
    pub fn new(heap: &Heap) -> Sweeper {
        let first = heap.next_id();
        Sweeper { first, unseen: first, survivors: Vec::new(), due: heap.size() + LEAST_GROWTH }
    }

    pub fn is_due(&self, heap: &Heap) -> bool {
        heap.size() >= self.due
    }

    /// `roots` are the values of the variables that may still be used.
    pub fn sweep<'a>(&mut self, heap: &mut Heap, roots: impl Iterator<Item = &'a Symbolic>) {
        let older = heap.variables.iter().take_while(|&&cell| cell < self.first).map(|&cell| Symbolic::Variable(cell));
        let mut live = BTreeSet::new();
        let mut cost = 0;
        for root in roots.cloned().chain(older) {
            heap.reach(&root, &mut live);
            cost += 1;
        }
        self.survivors.extend((self.unseen.0..heap.next_id().0).map(CellId));
        self.survivors.extract_if(.., |cell| !live.contains(cell)).for_each(|dead| heap.forget(dead));
        self.unseen = heap.next_id();
        self.due = heap.size() + LEAST_GROWTH + cost;
    }
}

impl Heap {
    /// How many cells and links it has ever had.
    fn size(&self) -> usize {
        self.cells.len() + self.links_made
    }

    fn forget(&mut self, dead: CellId) {
        if let Content::Row(place) = &self[dead].content {
            self.edit(place.root).rows.retain(|&row| row != dead);
        }
        for (level, alias) in std::mem::take(&mut self.edit(dead).aliases) {
            self.edit(alias.cell).aliases.remove(&(alias.level, Node { cell: dead, level }));
        }
    }
}
