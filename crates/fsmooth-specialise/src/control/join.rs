//! Merges the two sides of a branch: their values, and what they did to the heap.

use std::collections::BTreeSet;
use std::ops::Range;

use fsmooth_ir::{Kind, Value, Values};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Path;
use crate::heap::{Cell, CellId, Content, Node};
use crate::refusal::Refusal;
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::{CellForm, Form, Frame, Symbolic};

/// Something from each side. One may lack it, if it is in a case of a variant that only the other side has.
type Pair<T> = [Option<T>; 2];

/// The frame of what comes out of an `If`, as it is being worked out.
struct Join {
    /// The first cell that either side made.
    first: CellId,
    paths: [Path; 2],
    frame: Frame,
    /// What the sides yield.
    flat: Vec<Pair<Value>>,
    numbers: FxHashMap<Pair<CellId>, usize>,
    chosen: Vec<Chosen>,
}

/// An array that may be either of two. Its cell has no leaves until the `If` is emitted.
struct Chosen {
    cell: CellId,
    leaves: Range<usize>,
    sources: Pair<CellId>,
}

impl Specialiser<'_> {
    pub(super) fn join(&mut self, condition: Value, first: CellId, paths: [Path; 2], values: [Symbolic; 2]) -> Flow {
        let (frame, flat, numbers, chosen) = Default::default();
        let mut join = Join { first, paths, frame, flat, numbers, chosen };
        join.detach_on_both_sides(self);
        let value = join.form(self, values.each_ref().map(Some))?;
        join.frame.forms.push(value);

        let (mut variables, mut arrays) = (Vec::new(), Vec::new());
        for cell in join.changed() {
            match [0, 1].map(|side| join.state(self, side, cell).content.clone()) {
                [Content::Variable(x), Content::Variable(y)] => {
                    let form = join.form(self, [Some(&x), Some(&y)])?;
                    join.frame.forms.push(form);
                    variables.push(cell);
                }
                [Content::Array { element, leaves: xs }, Content::Array { leaves: ys, .. }] => {
                    arrays.push((cell, element, join.add_pairs(self, &xs, &ys)));
                }
                _ => unreachable!("a row changes only by being detached, and both sides have done that"),
            }
        }
        let links = [0, 1].map(|side| join.complete_side(self, side));

        let Join { paths: [then, otherwise], frame, chosen, .. } = join;
        let flat = self.ir.branch(condition, then.block, otherwise.block);
        for (&cell, state) in then.changes.iter().chain(&otherwise.changes) {
            self.heap.allow_for(cell, state, |alias| alias < first);
        }
        arrays.extend(chosen.into_iter().map(|Chosen { cell, leaves, .. }| (cell, self.element_layout(cell), leaves)));
        for (cell, element, leaves) in arrays {
            if let Content::Row(place) = self.heap[cell].content.clone() {
                self.heap.edit(place.root).rows.retain(|&row| row != cell);
            }
            self.heap.edit(cell).content = Content::Array { element, leaves: flat[leaves].into() };
        }
        let unpacked = self.unpack(&frame, &flat, &[]);
        for (&cell, value) in variables.iter().zip(&unpacked.values[1..]) {
            self.heap.edit(cell).content = Content::Variable(value.clone());
        }
        self.heap.link_all(links.into_iter().flatten());
        Ok(unpacked.values[0].clone())
    }
}

impl Join {
    fn changed(&self) -> BTreeSet<CellId> {
        self.paths.iter().flat_map(|path| path.changes.keys().copied()).collect()
    }

    fn state<'a>(&'a self, cx: &'a Specialiser, side: usize, cell: CellId) -> &'a Cell {
        self.paths[side].changes.get(&cell).unwrap_or(&cx.heap[cell])
    }

    fn detach_on_both_sides(&mut self, cx: &mut Specialiser) {
        for side in 0..2 {
            let is_row = |&cell: &CellId| matches!(self.state(cx, side, cell).content, Content::Row(_));
            let rows: Vec<_> = self.changed().into_iter().filter(is_row).collect();
            if !rows.is_empty() {
                cx.extend(self.first, &mut self.paths[side], |cx| rows.into_iter().for_each(|row| cx.detach(row)));
            }
        }
    }

    fn form(&mut self, cx: &mut Specialiser, pair: Pair<&Symbolic>) -> Flow<Form> {
        cx.step()?;
        let either = pair[0].or(pair[1]).expect("one side has the value");
        let is_alone = pair.contains(&None);
        let is_outer = match *either {
            Symbolic::Scalar(value) => cx.ir.is_outer(value),
            Symbolic::Array(cell) | Symbolic::Variable(cell) => cell < self.first,
            _ => false,
        };
        if pair[0] == pair[1] || (is_alone && is_outer) {
            return Ok(Form::Known(either.clone()));
        }
        Ok(match either {
            &Symbolic::Scalar(value) => {
                Form::Scalar(self.add_flat(cx.ir.ty(value).kind(), pair.map(|side| side.map(Symbolic::scalar))))
            }
            Symbolic::Tuple(parts) => {
                let part = |position| self.form(cx, pair.map(|side| side.map(|tuple| &tuple.parts()[position])));
                Form::Tuple((0..parts.len()).map(part).collect::<Flow<_>>()?)
            }
            Symbolic::Variant(variant) => {
                let variants = pair.map(|side| side.map(Symbolic::variant));
                let tags = variants.map(|side| side.map(|variant| Symbolic::from(variant.tag)));
                let tag = Box::new(self.form(cx, tags.each_ref().map(Option::as_ref))?);
                let numbers = variants.iter().flatten().flat_map(|variant| variant.cases.iter().map(|case| case.0));
                let case = |number| Ok((number, self.form(cx, variants.map(|side| side?.case(number)))?));
                let cases = numbers.sorted().dedup().map(case).collect::<Flow<_>>()?;
                Form::Variant { family: variant.family, tag, cases }
            }
            Symbolic::Array(_) => Form::Array(self.array(cx, pair.map(|side| side.map(Symbolic::cell)))),
            Symbolic::Variable(_) if is_alone => {
                Form::Variable(self.variable(cx, pair.map(|side| side.map(Symbolic::cell)))?)
            }
            Symbolic::Variable(_) => return Err(cx.refuse(Refusal::ChoiceOfStatefulClosures)),
        })
    }

    fn array(&mut self, cx: &mut Specialiser, pair: Pair<CellId>) -> usize {
        if let Some(&number) = self.numbers.get(&pair) {
            return number;
        }
        let contents = [0, 1].map(|side| pair[side].map(|cell| self.state(cx, side, cell).content.clone()));
        let form = match contents {
            // One row or another of the same array is still a place in it.
            [Some(Content::Row(x)), Some(Content::Row(y))] if x.node() == y.node() => {
                self.frame.cells.push(CellForm::Known(x.root));
                let root = self.frame.cells.len() - 1;
                CellForm::Row { root, level: x.level, path: self.add_pairs(cx, &x.path, &y.path) }
            }
            _ => {
                let element = cx.element_layout(pair[0].or(pair[1]).expect("one side has the array"));
                let start = self.flat.len();
                cx.layouts.table(element).leaves.iter().for_each(|leaf| _ = self.add_flat(leaf.kind, [None; 2]));
                let cell = cx.new_array(element, Values::new());
                self.chosen.push(Chosen { cell, leaves: start..self.flat.len(), sources: pair });
                CellForm::Known(cell)
            }
        };
        self.add_cell(pair, form)
    }

    /// A variable that one side made, and that a closure takes out of it.
    fn variable(&mut self, cx: &mut Specialiser, pair: Pair<CellId>) -> Flow<usize> {
        if let Some(&number) = self.numbers.get(&pair) {
            return Ok(number);
        }
        let number = self.add_cell(pair, CellForm::Known(self.first));
        let values = pair.map(|side| side.map(|cell| cx.heap.variable(cell).clone()));
        self.frame.cells[number] = CellForm::Variable(self.form(cx, values.each_ref().map(Option::as_ref))?);
        Ok(number)
    }

    /// Gives a side its yields, and gives the links that the chosen arrays inherit from it.
    fn complete_side(&mut self, cx: &mut Specialiser, side: usize) -> Vec<[Node; 2]> {
        let Join { first, paths, frame, flat, chosen, .. } = self;
        let mut yields: Vec<Option<Value>> = flat.iter().map(|pair| pair[side]).collect();
        let (yields, links) = cx.extend(*first, &mut paths[side], |cx| {
            let mut claims = Vec::new();
            for (group, Chosen { cell, leaves, sources }) in chosen.iter().enumerate() {
                let Some(source) = sources[side] else { continue };
                let place = cx.heap.place(source);
                leaves.clone().zip(cx.leaves(&place)).for_each(|(position, leaf)| yields[position] = Some(leaf));
                claims.extend(cx.claims(Node { cell: *cell, level: 0 }, source, group));
                cx.heap.make_stale(*cell, cx.heap[place.root].stale);
            }
            let or_placeholder =
                |(value, &kind): (Option<Value>, _)| value.unwrap_or_else(|| cx.placeholder_of_kind(kind));
            let yields = yields.into_iter().zip(&frame.kinds).map(or_placeholder).collect();
            (yields, cx.heap.inherited_links(&claims, |cell| cell < *first))
        });
        paths[side].block.yields = yields;
        links
    }

    fn add_pairs(&mut self, cx: &Specialiser, xs: &[Value], ys: &[Value]) -> Range<usize> {
        xs.iter().zip(ys).for_each(|(&x, &y)| _ = self.add_flat(cx.ir.ty(x).kind(), [Some(x), Some(y)]));
        self.flat.len() - xs.len()..self.flat.len()
    }

    fn add_flat(&mut self, kind: Kind, pair: Pair<Value>) -> usize {
        self.frame.kinds.push(kind);
        self.flat.push(pair);
        self.flat.len() - 1
    }

    fn add_cell(&mut self, pair: Pair<CellId>, form: CellForm) -> usize {
        self.numbers.insert(pair, self.frame.cells.len());
        self.frame.cells.push(form);
        self.frame.cells.len() - 1
    }
}
