//! New arrays.

use fsmooth_ir::{BinaryOp, Gathered, Op, Value, Values};

use crate::heap::{CellId, Content, Node};
use crate::refusal::Refusal;
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::{LayoutId, Symbolic};

impl Specialiser<'_> {
    pub fn new_array(&mut self, element: LayoutId, leaves: Values) -> CellId {
        self.heap.add(Content::Array { element, leaves })
    }

    pub fn empty_array(&mut self, element: LayoutId) -> CellId {
        let leaves = self.layouts.table(element).leaves.iter().map(|leaf| self.ir.placeholder(leaf.kind)).collect();
        self.new_array(element, leaves)
    }

    pub fn array_of(&mut self, element: LayoutId, elements: &[Symbolic]) -> Flow<CellId> {
        if elements.is_empty() {
            return Ok(self.empty_array(element));
        }
        let count = self.int(elements.len());
        let (array, table) = (self.unfinished_array(element, count), self.layouts.table(element));
        let mut columns = vec![Vec::new(); table.leaves.len()];
        for (index, value) in elements.iter().enumerate() {
            let index = self.int(index);
            self.add_element(array, index, value, None).into_iter().for_each(|(leaf, row)| columns[leaf].push(row));
        }
        for (leaf, rows) in columns.iter().enumerate().filter(|(_, rows)| !rows.is_empty()) {
            self.refuse_if_ragged(rows)?;
            let stacked = self.ir.array(rows);
            self.heap.set_leaf(array, leaf, stacked);
        }
        Ok(array)
    }

    /// The array of `make 0`, `make 1` and so on. A negative count gives none.
    pub fn build(&mut self, element: LayoutId, count: Value, make: &Symbolic) -> CellId {
        let count = self.ir.binary_with(BinaryOp::Max, count, 0);
        // It exists before the loop, so that an element that a later iteration writes to makes it stale.
        let array = self.unfinished_array(element, count);
        let mut leaves = Vec::new();
        let stacked = self.counted_loop(count, |cx, index| {
            let value = cx.apply(make, &[index.into()])?;
            let rows: Vec<Value>;
            (leaves, rows) = cx.add_element(array, index, &value, Some(index)).into_iter().unzip();
            Ok(rows.into_iter().map(|row| Gathered::Stack { row, count }).collect())
        });
        // If no iteration ends, then control gets here only if there was none.
        let Some(stacked) = stacked else { return self.empty_array(element) };
        leaves.into_iter().zip(stacked).for_each(|(leaf, stacked)| self.heap.set_leaf(array, leaf, stacked));
        array
    }

    /// So many unspecified elements of the shape of those of `like`.
    pub fn blank(&mut self, count: Value, like: CellId) -> CellId {
        let count = self.ir.binary_with(BinaryOp::Max, count, 0);
        self.derived_array(like, |cx, leaf| {
            let shape: Values = [count].iter().chain(&cx.ir.shape(leaf)[1..]).copied().collect();
            cx.ir.blank(cx.ir.scalar(leaf), &shape)
        })
    }

    /// Unchecked. As in F#, it is a new array of the same elements, so the two share their rows.
    pub fn slice(&mut self, source: CellId, start: Value, count: Value) -> CellId {
        self.require_current(source);
        let slice = self.derived_array(source, |cx, leaf| cx.ir.slice(leaf, start, count));
        let claims: Vec<_> = self.claims(self.heap.node(slice), source, 0).skip(1).collect();
        self.heap.link_all(self.heap.inherited_links(&claims, |_| true));
        slice
    }

    /// A cell of its own for what is still the same array.
    pub fn second_cell(&mut self, source: CellId) -> CellId {
        let cell = self.derived_array(source, |_, leaf| leaf);
        self.become_second_cell(cell, source);
        cell
    }

    pub(super) fn become_second_cell(&mut self, cell: CellId, source: CellId) {
        let claims: Vec<_> = self.claims(Node { cell, level: 0 }, source, 0).collect();
        self.heap.link_all(self.heap.inherited_links(&claims, |_| true));
        self.heap.make_stale(cell, self.heap[self.heap.node(source).cell].stale);
    }

    /// Takes the library's word that a new array holds no element of the sources more often than they do.
    pub fn assume_rearranged(&mut self, array: CellId, sources: &[CellId]) {
        let target = self.heap.node(array);
        let claims: Vec<_> =
            sources.iter().enumerate().flat_map(|(group, &source)| self.claims(target, source, group)).collect();
        let needed = self.heap.inherited_links(&claims, |_| false);
        self.heap.drop_inner_links(array, |levels| !needed.contains(&levels.map(|level| target.inner(level))));
    }

    fn derived_array(&mut self, source: CellId, mut derive: impl FnMut(&mut Self, Value) -> Value) -> CellId {
        let leaves = self.leaves(&self.heap.place(source)).into_iter().map(|leaf| derive(self, leaf)).collect();
        let element = self.element_layout(source);
        self.new_array(element, leaves)
    }

    /// Its optional leaves are ready to be written. The others must be replaced before it is used.
    fn unfinished_array(&mut self, element: LayoutId, count: Value) -> CellId {
        let zero = self.int(0);
        let table = self.layouts.table(element);
        let leaves = table.leaves.iter().map(|leaf| {
            let shape: Values = (0..leaf.kind.rank).map(|axis| if axis == 0 { count } else { zero }).collect();
            if leaf.is_optional() { self.ir.blank(leaf.kind.scalar, &shape) } else { count }
        });
        let leaves = leaves.collect();
        self.new_array(element, leaves)
    }

    /// Puts an element into the optional leaves of an unfinished array, and gives its rows for the other leaves.
    fn add_element(
        &mut self,
        array: CellId,
        index: Value,
        element: &Symbolic,
        counter: Option<Value>,
    ) -> Vec<(usize, Value)> {
        let table = self.table(array);
        let scattered = self.scatter(&table, None, element);
        for (level, source) in scattered.arrays {
            let claims: Vec<_> = self.claims(Node { cell: array, level }, source, 0).collect();
            let mut links = self.heap.inherited_links(&claims, |_| true);
            if counter.is_some_and(|counter| self.differs_in_each_iteration(source, counter)) {
                let holds_twice = |target: Node| {
                    let source = claims[target.level - level].source;
                    self.heap.are_linked(source, source)
                };
                links.retain(|&[a, b]| a != b || holds_twice(a));
            }
            self.heap.link_all(links);
        }
        let (optional, plain): (Vec<_>, Vec<_>) =
            scattered.pieces.into_iter().partition(|piece| table.leaves[piece.leaf].is_optional());
        optional.iter().for_each(|piece| self.put(array, &[index], piece));
        plain.into_iter().map(|piece| (piece.leaf, piece.value)).collect()
    }

    /// Whether the array is a row of one that the loop leaves alone, at an index that the loop never repeats.
    fn differs_in_each_iteration(&self, array: CellId, counter: Value) -> bool {
        let place = self.heap.place(array);
        self.heap.leaves(place.root).iter().all(|&leaf| self.is_invariant(leaf, counter))
            && place.path.iter().any(|&index| self.never_repeats(index, counter))
    }

    fn never_repeats(&self, index: Value, counter: Value) -> bool {
        match self.ir.definition(index) {
            Some((Op::Bound, &[index, _])) => self.never_repeats(index, counter),
            Some((Op::Binary(BinaryOp::Add | BinaryOp::Sub), &[x, y])) => [[x, y], [y, x]]
                .into_iter()
                .any(|[moving, fixed]| self.is_invariant(fixed, counter) && self.never_repeats(moving, counter)),
            _ => index == counter,
        }
    }

    fn is_invariant(&self, value: Value, counter: Value) -> bool {
        let is_outer = |value| self.ir.depth_of(value) < self.ir.depth_of(counter);
        is_outer(value)
            || self
                .ir
                .definition(value)
                .is_some_and(|(op, args)| matches!(op, Op::Binary(_)) && args.iter().all(|&arg| is_outer(arg)))
    }

    /// A mismatch is certain only outside branches and loops.
    fn refuse_if_ragged(&mut self, rows: &[Value]) -> Flow<()> {
        let mut lengths = rows.iter().filter_map(|&row| self.ir.integer(*self.ir.shape(row).first()?));
        let first = lengths.next();
        match first.zip(lengths.find(|&length| Some(length) != first)) {
            Some(lengths) if self.ir.depth() == 1 => Err(self.refuse(Refusal::RaggedRows(lengths.into()))),
            _ => Ok(()),
        }
    }
}
