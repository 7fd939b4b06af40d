//! The write rule: a write means what it does in F#, or the program is refused.

use std::collections::BTreeSet;
use std::ops::Range;

use fsmooth_infer::tree::VariableId;
use fsmooth_ir::{Value, Values};

use crate::heap::{CellId, Content, Node, Place};
use crate::refusal::Refusal;
use crate::specialiser::Specialiser;
use crate::symbolic::Symbolic;

/// What `m[i] <- m[j]` leaves: one row in two places. If the next write to the level puts the old `m[i]` at `j`,
/// the rows are as distinct as they were.
pub struct HalfSwap {
    /// The path to `m[j]`.
    vacated: Values,
    /// The leaves of the old `m[i]`.
    evicted: Values,
    /// The level's leaves after the move.
    leaves: Values,
    earlier_links: Vec<[usize; 2]>,
}

impl Specialiser<'_> {
    pub fn assign(&mut self, variable: CellId, value: Symbolic) {
        self.note_write(self.heap.node(variable));
        self.heap.edit(variable).content = Content::Variable(value);
    }

    /// `array[index] <- element`, unchecked.
    pub fn store(&mut self, array: CellId, index: Value, element: &Symbolic) {
        self.require_current(array);
        let place = self.heap.place(array).inner(0, &[index]);
        let table = self.table(place.root);
        let scattered = self.scatter(&table, Some(&place), element);
        let moves = scattered.arrays.iter().map(|&(level, source)| (Place { level, ..place.clone() }, source));
        let moves: Vec<_> = moves.collect();
        let finished: Vec<_> = moves.iter().filter_map(|(target, source)| self.finish_swap(target, *source)).collect();
        let started: Vec<_> = moves.iter().filter_map(|(target, source)| self.start_swap(target, *source)).collect();

        let is_unmoved = |level| scattered.unmoved.iter().any(|&unmoved| table.levels[unmoved].levels.contains(&level));
        self.detach_rows(place.node(), |level| !is_unmoved(level));
        self.note_write(place.node());
        for (target, source) in moves {
            let claims: Vec<_> = self.claims(target.node(), source, 0).collect();
            self.heap.link_all(self.heap.inherited_links(&claims, |_| true));
        }
        scattered.pieces.iter().for_each(|piece| self.put(place.root, &place.path, piece));

        for (levels, earlier_links) in finished {
            let is_swapped = |link: [usize; 2]| link.iter().all(|level| levels.contains(level));
            self.heap.drop_inner_links(place.root, |link| is_swapped(link) && !earlier_links.contains(&link));
        }
        for (node, half_swap) in started {
            let leaves = self.level_leaves(node);
            self.heap.half_swaps.insert(node, HalfSwap { leaves, ..half_swap });
        }
    }

    /// Makes stale whatever else may hold an array of this node.
    fn note_write(&mut self, node: Node) {
        if self.heap.aliases(node).any(|alias| alias.cell == node.cell) {
            self.refuse(Refusal::WriteToSharedRows);
        }
        self.note_write_sparing(node, |cell| cell == node.cell);
    }

    /// Records a write at a node, and makes stale its aliases but for the cells that are `up_to_date`.
    pub fn note_write_sparing(&mut self, node: Node, up_to_date: impl Fn(CellId) -> bool) {
        for holder in self.heap.aliases(node).chain([node]).collect::<Vec<_>>() {
            if let Some(variable) = self.heap[holder.cell].protected_by {
                self.refuse(Refusal::WriteToTopLevel(variable));
            }
            if !self.heap[holder.cell].written.contains(&holder.level) {
                self.heap.edit(holder.cell).written.insert(holder.level);
            }
            if !up_to_date(holder.cell) {
                self.heap.make_stale(holder.cell, Some(self.site));
            }
        }
    }

    /// Forbids the current function to write to anything in a top-level value.
    pub fn protect(&mut self, variable: VariableId, value: &Symbolic) {
        let mut cells = BTreeSet::new();
        self.heap.reach(value, &mut cells);
        cells.into_iter().for_each(|cell| self.heap.edit(cell).protected_by = Some(variable));
    }

    /// Prepares for the replacement of elements of a node's arrays, at the levels that pass the test. A name for a
    /// row keeps the row that it has now, so from here on it cannot stand for a place.
    pub fn detach_rows(&mut self, node: Node, is_replaced: impl Fn(usize) -> bool) {
        let inside = node.level + 1..self.table(node.cell).levels[node.level].levels.end;
        if inside.is_empty() {
            return;
        }
        for row in self.heap[node.cell].rows.clone() {
            let level = self.heap.node(row).level;
            if inside.contains(&level) && is_replaced(level) {
                self.detach(row);
            }
        }
    }

    /// Gives a row a cell of its own.
    pub fn detach(&mut self, row: CellId) {
        let place = self.heap.place(row);
        let content = Content::Array { element: self.element_layout(row), leaves: self.leaves(&place) };
        let source = self.heap.add(Content::Row(place.clone()));
        self.heap.edit(place.root).rows.retain(|&other| other != row);
        self.heap.edit(row).content = content;
        self.become_second_cell(row, source);
    }

    fn start_swap(&mut self, target: &Place, source: CellId) -> Option<(Node, HalfSwap)> {
        let source = self.heap.place(source);
        (source.node() == target.node()).then(|| {
            let (evicted, earlier_links) = (self.leaves(target), self.heap.inner_links(target.root));
            (target.node(), HalfSwap { vacated: source.path, evicted, leaves: Values::new(), earlier_links })
        })
    }

    /// If this move is the second of a swap: the levels that were swapped, and the links that the array had before.
    fn finish_swap(&mut self, target: &Place, source: CellId) -> Option<(Range<usize>, Vec<[usize; 2]>)> {
        let (leaves, stored) = (self.level_leaves(target.node()), self.leaves(&self.heap.place(source)));
        let levels = self.table(target.root).levels[target.level].levels.clone();
        let half = self.heap.half_swaps.get(&target.node())?;
        (half.leaves == leaves && half.vacated == target.path && half.evicted == stored)
            .then(|| (levels, half.earlier_links.clone()))
    }

    fn level_leaves(&mut self, node: Node) -> Values {
        let leaves = self.table(node.cell).levels[node.level].leaves.clone();
        self.heap.leaves(node.cell)[leaves].into()
    }
}
