//! The state of a loop: what is assumed to change from one iteration to the next.
//!
//! The rest of the assumption is the heap itself, which is widened until it holds at the start of every iteration.

use std::collections::{BTreeMap, BTreeSet};

use fsmooth_ir::{Carried, OpenLoop, Value};

use crate::heap::{CellId, Content, Node};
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
    // What it did that was not assumed.
    variables: Vec<CellId>,
    leaves: Vec<(CellId, usize)>,
    arrays: Vec<Part>,
    detached: Vec<CellId>,
    widened_heap: bool,
}

impl Ending {
    pub fn is_as_assumed(&self) -> bool {
        self.variables.len() + self.leaves.len() + self.arrays.len() + self.detached.len() == 0 && !self.widened_heap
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

    /// Undoes an iteration's changes to the cells before `first`. If control `returns` to the start of the loop,
    /// widens the heap by them.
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
        let (mut claims, mut stale) = (Vec::new(), Vec::new());
        for (group, &(cell, source)) in sources.values().enumerate() {
            let place = cx.heap.place(source);
            ending.nexts.extend(cx.leaves(&place));
            claims.extend(cx.claims(Node { cell, level: 0 }, source, group));
            stale.push((cell, cx.heap[place.root].stale));
        }
        let links = cx.heap.inherited_links(&claims, survives);

        let changes = cx.heap.undo();
        // A row has no links until it is detached, before the loop. The next attempt finds them again.
        let is_row = |&cell: &CellId| matches!(cx.heap[cell].content, Content::Row(_));
        ending.detached = changes.keys().copied().filter(is_row).collect();
        let survives = |cell: CellId| survives(cell) && ending.detached.binary_search(&cell).is_err();
        let is_whole = |node: &Node| ending.detached.binary_search(&node.cell).is_err();
        ending.widened_heap = cx.heap.link_all(links.into_iter().filter(|link| link.iter().all(is_whole)));
        stale.into_iter().for_each(|(cell, write)| ending.widened_heap |= cx.heap.make_stale(cell, write));
        for (cell, state) in changes.into_iter().filter(|&(cell, _)| survives(cell)) {
            match (cx.heap[cell].content.clone(), &state.content) {
                (Content::Array { leaves: before, .. }, Content::Array { leaves: after, .. }) => {
                    let written =
                        (0..before.len()).filter(|&leaf| before[leaf] != after[leaf]).map(|leaf| (cell, leaf));
                    ending.leaves.extend(written.filter(|leaf| !self.leaves.contains(leaf)));
                }
                (Content::Variable(before), Content::Variable(after))
                    if !heads.contains_key(&cell) && before != *after =>
                {
                    ending.variables.push(cell);
                    let pairs = parts(cx, &before).into_iter().zip(parts(cx, after)).enumerate();
                    let replaced = pairs.filter(|(_, (head, next))| matches!(head, Symbolic::Array(_)) && head != next);
                    ending.arrays.extend(replaced.map(|(position, _)| (cell, position)));
                }
                _ => {}
            }
            ending.widened_heap |= cx.heap.allow_for(cell, &state, survives);
        }
        ending
    }

    /// Assumes what an iteration did. It emits IR, so it must be called outside the loop.
    pub fn widen(&mut self, cx: &mut Specialiser, ending: Ending) {
        ending.detached.into_iter().for_each(|row| cx.detach(row));
        self.leaves.extend(ending.leaves);
        self.variables.extend(ending.variables);
        let replaced: BTreeSet<Part> = ending.arrays.into_iter().collect();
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
