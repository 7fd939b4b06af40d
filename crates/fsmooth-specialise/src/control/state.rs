//! The state of a loop: what is assumed to change from one iteration to the next.
//!
//! The rest of the assumption is the heap itself, which is widened until it holds at the start of every iteration.

use std::collections::{BTreeMap, BTreeSet};

use fsmooth_ir::{Carried, OpenLoop, Value};
use fsmooth_syntax::Span;

use crate::heap::{CellId, Changes, Content, Heap, Node};
use crate::refusal::Refusal;
use crate::specialiser::Specialiser;
use crate::symbolic::{Family, Symbolic, Variant};

#[derive(Default)]
pub struct LoopState {
    /// Variables that are assigned. Their scalars are carried.
    variables: BTreeSet<CellId>,
    /// Leaves that are written.
    leaves: BTreeSet<(CellId, usize)>,
    /// For each part of a variable that comes to hold another array: a cell for whichever one it holds.
    arrays: BTreeMap<Part, CellId>,
}

/// A variable, and a position among the [`parts`] of its value.
type Part = (CellId, usize);

/// How an iteration ended.
#[derive(Default)]
pub struct Ending {
    /// What it yields for each carried value.
    pub nexts: Vec<Value>,
    // What it changed that is not in the state.
    variables: Vec<CellId>,
    leaves: Vec<(CellId, usize)>,
    arrays: Vec<Part>,
    detached: Vec<CellId>,
    // What the heap has to allow for.
    links: Vec<[Node; 2]>,
    stale: Vec<(CellId, Option<Span>)>,
    changes: Changes,
}

impl Ending {
    /// Whether the iteration did only what was assumed. If only the heap fell short, this widens it.
    pub fn confirm(&mut self, heap: &mut Heap) -> bool {
        self.variables.len() + self.leaves.len() + self.arrays.len() + self.detached.len() == 0 && !self.widen(heap)
    }

    /// Says whether the heap had not allowed for everything.
    fn widen(&mut self, heap: &mut Heap) -> bool {
        let mut grew = heap.link_all(self.links.drain(..));
        self.stale.drain(..).for_each(|(cell, write)| grew |= heap.make_stale(cell, write));
        // A link has changed the cells at both of its ends.
        let changes = std::mem::take(&mut self.changes);
        changes
            .iter()
            .for_each(|(&cell, state)| grew |= heap.allow_for(cell, state, |alias| changes.contains_key(&alias)));
        grew
    }
}

impl LoopState {
    /// Carries the state, and puts the loop's parameters into the heap.
    pub fn enter(&self, cx: &mut Specialiser, open: &mut OpenLoop) -> Vec<Carried> {
        let inits = self.values(cx);
        let carry = |(init, may_change_shape)| match cx.ir.ty(init).clone() {
            _ if may_change_shape => cx.ir.carry(open, init),
            ty => cx.ir.carry_as(open, init, ty),
        };
        let carried: Vec<_> = inits.into_iter().map(carry).collect();
        self.set(cx, carried.iter().map(|carried| carried.param));
        carried
    }

    /// The current values of the variables.
    pub fn variables(&self, cx: &Specialiser) -> BTreeMap<CellId, Symbolic> {
        self.variables.iter().map(|&variable| (variable, cx.heap.variable(variable).clone())).collect()
    }

    /// Undoes an iteration's changes to the cells before `first`. They matter only if control `returns` to the start.
    pub fn leave(
        &self,
        cx: &mut Specialiser,
        first: CellId,
        heads: &BTreeMap<CellId, Symbolic>,
        returns: bool,
    ) -> Ending {
        let mut ending = Ending::default();
        if !returns {
            cx.heap.undo();
            return ending;
        }
        let own: BTreeSet<CellId> = self.arrays.values().copied().collect();
        let survives = |cell: CellId| cell < first && !own.contains(&cell);

        let mut sources = BTreeMap::new();
        for (&variable, head) in heads {
            let next = cx.heap.variable(variable).clone();
            for (position, (head, next)) in parts(cx, head).into_iter().zip(parts(cx, &next)).enumerate() {
                match (next, self.arrays.get(&(variable, position))) {
                    (Symbolic::Scalar(next), _) => ending.nexts.push(next),
                    (Symbolic::Array(source), Some(&cell)) => _ = sources.insert((variable, position), (cell, source)),
                    (next, _) if next == head => {}
                    (Symbolic::Array(_), _) => ending.arrays.push((variable, position)),
                    _ => _ = cx.refuse(Refusal::FunctionInLoopState),
                }
            }
        }
        ending.nexts.extend(self.leaves.iter().map(|&(cell, leaf)| cx.heap.leaves(cell)[leaf]));
        let mut claims = Vec::new();
        for (group, &(cell, source)) in sources.values().enumerate() {
            let place = cx.heap.place(source);
            ending.nexts.extend(cx.leaves(&place));
            claims.extend(cx.claims(Node { cell, level: 0 }, source, group));
            ending.stale.push((cell, cx.heap[place.root].stale));
        }
        ending.links = cx.heap.inherited_links(&claims, survives);

        let mut changes = cx.heap.undo();
        changes.retain(|&cell, _| survives(cell));
        changes.iter().for_each(|(&cell, state)| self.compare(cx, cell, &state.content, &mut ending));
        Ending { changes, ..ending }
    }

    /// Notes how a cell's content at the end of an iteration differs from what is in the state.
    fn compare(&self, cx: &mut Specialiser, cell: CellId, after: &Content, ending: &mut Ending) {
        match (cx.heap[cell].content.clone(), after) {
            (Content::Row(_), _) => ending.detached.push(cell),
            (Content::Array { leaves: before, .. }, Content::Array { leaves: after, .. }) => {
                let written = (0..before.len()).filter(|&leaf| before[leaf] != after[leaf]).map(|leaf| (cell, leaf));
                ending.leaves.extend(written.filter(|leaf| !self.leaves.contains(leaf)));
            }
            (Content::Variable(before), Content::Variable(after))
                if before != *after && !self.variables.contains(&cell) =>
            {
                ending.variables.push(cell);
                let pairs = parts(cx, &before).into_iter().zip(parts(cx, after)).enumerate();
                let replaced = pairs.filter(|(_, (head, next))| matches!(head, Symbolic::Array(_)) && head != next);
                ending.arrays.extend(replaced.map(|(position, _)| (cell, position)));
            }
            _ => {}
        }
    }

    /// Assumes what an iteration did. It emits IR, so it must be called outside the loop.
    pub fn widen(&mut self, cx: &mut Specialiser, mut ending: Ending) {
        ending.detached.iter().for_each(|&row| cx.detach(row));
        self.leaves.extend(&ending.leaves);
        self.variables.extend(&ending.variables);
        let replaced: BTreeSet<Part> = ending.arrays.drain(..).collect();
        for &variable in &self.variables {
            let mut position = 0;
            update_parts(cx, variable, &mut |cx, part| {
                position += 1;
                if !replaced.contains(&(variable, position - 1)) {
                    return part.clone();
                }
                let cell = cx.second_cell(part.cell());
                self.arrays.insert((variable, position - 1), cell);
                Symbolic::Array(cell)
            });
        }
        // Last, since the new cells start as their arrays are before the loop.
        ending.widen(&mut cx.heap);
    }

    /// Puts values into the heap, in the order in which they are carried.
    pub fn set(&self, cx: &mut Specialiser, mut values: impl Iterator<Item = Value>) {
        let mut next = || values.next().expect("there is a value for all of the state");
        for &variable in &self.variables {
            update_parts(cx, variable, &mut |_, part| match part {
                Symbolic::Scalar(_) => next().into(),
                _ => part.clone(),
            });
        }
        self.leaves.iter().for_each(|&(cell, leaf)| cx.heap.set_leaf(cell, leaf, next()));
        for &cell in self.arrays.values() {
            (0..cx.heap.leaves(cell).len()).for_each(|leaf| cx.heap.set_leaf(cell, leaf, next()));
        }
    }

    /// For a draft: replaces the state by values that nothing defines.
    pub fn forget(&self, cx: &mut Specialiser) {
        let types: Vec<_> = self.values(cx).into_iter().map(|(value, _)| cx.ir.ty(value).clone()).collect();
        let unknown: Vec<_> = types.into_iter().map(|ty| cx.ir.fresh(ty)).collect();
        self.set(cx, unknown.into_iter());
    }

    /// What is carried, each with whether its shape may change.
    fn values(&self, cx: &mut Specialiser) -> Vec<(Value, bool)> {
        let mut values = Vec::new();
        for value in self.variables(cx).values() {
            let scalars = parts(cx, value).into_iter().filter(|part| matches!(part, Symbolic::Scalar(_)));
            values.extend(scalars.map(|part| (part.scalar(), false)));
        }
        for &(cell, leaf) in &self.leaves {
            values.push((cx.heap.leaves(cell)[leaf], cx.table(cell).leaves[leaf].is_optional()));
        }
        values.extend(self.arrays.values().flat_map(|&cell| cx.heap.leaves(cell)).map(|&leaf| (leaf, true)));
        values
    }
}

/// The scalars, arrays and functions in a value. All values of a type have the same number of them.
fn parts(cx: &mut Specialiser, value: &Symbolic) -> Vec<Symbolic> {
    let mut parts = Vec::new();
    map_parts(cx, value, &mut |_, part| {
        parts.push(part.clone());
        part.clone()
    });
    parts
}

type PartMap<'a> = dyn FnMut(&mut Specialiser, &Symbolic) -> Symbolic + 'a;

fn update_parts(cx: &mut Specialiser, variable: CellId, map: &mut PartMap) {
    let value = map_parts(cx, &cx.heap.variable(variable).clone(), map);
    cx.heap.edit(variable).content = Content::Variable(value);
}

fn map_parts(cx: &mut Specialiser, value: &Symbolic, map: &mut PartMap) -> Symbolic {
    match value {
        Symbolic::Tuple(parts) => Symbolic::tuple(parts.iter().map(|part| map_parts(cx, part, map))),
        Symbolic::Variant(variant) if matches!(variant.family, Family::Union(layout) if !cx.layouts.holds_function(layout)) =>
        {
            let tag = map(cx, &variant.tag.into()).scalar();
            let cases = cx.all_cases(variant).into_iter().map(|(number, case)| (number, map_parts(cx, &case, map)));
            Variant { family: variant.family, tag, cases: cases.collect() }.into()
        }
        _ => map(cx, value),
    }
}
