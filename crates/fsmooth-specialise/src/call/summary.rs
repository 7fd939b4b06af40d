//! What a caller has to know about an instance: the form of its result, and what it does to what it is given.

use std::collections::BTreeSet;

use fsmooth_ir::{FuncId, Value};

use crate::heap::{CellId, Claim, Content, Node};
use crate::specialiser::{Diverged, Flow, Specialiser};
use crate::symbolic::{Blame, CellForm, Frame, Packer, Sharing, Symbolic};

#[derive(PartialEq)]
pub struct Summary {
    /// The new value of each variable that is assigned, and then the result. The given cells are known.
    frame: Frame,
    writes: Vec<Write>,
}

#[derive(PartialEq)]
struct Write {
    /// Its number among the given cells.
    cell: usize,
    levels: BTreeSet<usize>,
    /// If it was written under another name.
    stale: Option<Blame>,
    /// The leaves that changed, each with its position among the results.
    leaves: Vec<(usize, usize)>,
}

/// How an instance's body ended.
pub struct Ending {
    pub summary: Summary,
    /// The new value of each of `owned`, and then the rest.
    pub results: Vec<Value>,
    /// The array parameters that it updates.
    pub owned: Vec<Value>,
}

impl Summary {
    pub fn writes_anything(&self) -> bool {
        !self.writes.is_empty()
    }
}

impl Specialiser<'_> {
    /// At the end of an instance, which received the frame `given` as `params` and `cells`.
    pub(super) fn summarise(
        &mut self,
        given: &Frame,
        params: &[Value],
        cells: &[CellId],
        result: &Symbolic,
    ) -> Flow<Ending> {
        let mut packer = Packer::new(Sharing::Exact);
        let (mut writes, mut owned, mut assigned) = (Vec::new(), Vec::new(), Vec::new());
        for (number, (&cell, form)) in cells.iter().zip(&given.cells).enumerate() {
            let is_row = matches!(form, CellForm::Row { .. });
            packer.know(cell, !is_row);
            let state = &self.heap[cell];
            if is_row || state.written.is_empty() {
                continue;
            }
            let stale = state.stale.map(Blame);
            let mut write = Write { cell: number, levels: state.written.clone(), stale, leaves: Vec::new() };
            match (form, &state.content) {
                (_, Content::Variable(value)) => assigned.push(value.clone()),
                (CellForm::Array { leaves: before, .. }, Content::Array { leaves: after, .. }) if stale.is_none() => {
                    for (leaf, (&before, &after)) in params[before.clone()].iter().zip(after).enumerate() {
                        if before != after {
                            write.leaves.push((leaf, packer.add_flat(self, &[after]).start));
                            owned.push(before);
                        }
                    }
                }
                _ => {}
            }
            writes.push(write);
        }
        assigned.iter().chain([result]).try_for_each(|value| packer.add(self, value))?;
        packer.add_aliases(self);
        Ok(Ending { summary: Summary { frame: packer.frame, writes }, results: packer.flat, owned })
    }

    /// Emits a call, and does to the heap what the callee's summary says. There is none if it never returns.
    pub(super) fn emit_call(&mut self, callee: FuncId, given: &Packer, summary: Option<&Summary>) -> Flow {
        let flat = self.ir.call(callee, &given.flat, summary.map_or(&[], |summary| &summary.frame.kinds));
        let Summary { frame, writes } = summary.ok_or(Diverged)?;
        // The callee has seen to what these share among themselves.
        let is_seen = |&cell: &CellId| given.sharing == Sharing::Exact && self.heap.node(cell).cell == cell;
        let seen: BTreeSet<CellId> = given.cells.iter().copied().filter(is_seen).collect();
        let written =
            writes.iter().flat_map(|write| write.levels.iter().map(|&level| (given.cells[write.cell], level)));
        let written: Vec<Node> = written.map(|(cell, level)| Node { cell, level }).collect();
        for &node in &written {
            if matches!(self.heap[node.cell].content, Content::Array { .. }) {
                self.detach_rows(node, |_| true);
            }
        }

        let unpacked = self.unpack(frame, &flat, &given.cells);
        // A result that may share with an argument may also share with whatever that argument does.
        let (mut links, mut claims) = (Vec::new(), Vec::new());
        for &[a, b] in &frame.aliases {
            links.push([a, b].map(|position| self.node_at(&unpacked.cells, position)));
            for [target, source] in [[a, b], [b, a]] {
                let is_given = |cell: usize| cell < given.cells.len();
                let may_receive = !is_given(target.cell) || writes.iter().any(|write| write.cell == target.cell);
                if may_receive && is_given(source.cell) {
                    let (group, takes_many) = (source.cell, source.level > 0);
                    let [target, source] = [target, source].map(|position| self.node_at(&unpacked.cells, position));
                    claims.push(Claim { target, source, group, takes_many });
                }
            }
        }
        links.extend(self.heap.inherited_links(&claims, |cell| !seen.contains(&cell)));
        written.into_iter().for_each(|node| self.note_write_sparing(node, |cell| seen.contains(&cell)));
        self.heap.link_all(links);

        let mut values = unpacked.values.into_iter();
        let mut next = || values.next().expect("the frame has a form for each variable and for the result");
        for write in writes {
            let cell = given.cells[write.cell];
            write.leaves.iter().for_each(|&(leaf, position)| self.heap.set_leaf(cell, leaf, flat[position]));
            self.heap.make_stale(cell, write.stale.map(|Blame(write)| write));
            if let Content::Variable(value) = &mut self.heap.edit(cell).content {
                *value = next();
            }
        }
        Ok(next())
    }
}
