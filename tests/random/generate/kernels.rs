//! The loop nests of numerical code, which the optimiser treats specially and chance alone would seldom make.

use super::{Generator, Place, Rule, Variable};
use crate::code::{Code, Number, Type};

/// By the rank of the result.
pub const RULES: [&[(usize, Rule)]; 3] = [
    &[(1, guarded_fold)],
    &[(3, stencil), (2, padded), (3, tabulated), (2, swapped_buffers)],
    &[(3, product), (1, grid_stencil)],
];

/// Each row of one input against each row or column of another, in full or up to the diagonal.
fn product(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    // Products of the inputs' elements sum exactly.
    let number = if ty.number == Number::Byte { Number::Int } else { ty.number };
    let matrix = Type { number, ..ty };
    let a = g.input(matrix);
    let b = if g.chance(50) { a.clone() } else { g.input(matrix) };
    let [i, j, k] = [(); 3].map(|()| g.counter(None));
    let (width, factor, room) = match g.chance(50) {
        true => (format!("{b}.Length"), format!("{b}.[{j}].[{k}]"), format!("{b}.[{j}].Length")),
        false => (
            format!("(if {b}.Length = 0 then 0 else {b}.[0].Length)"),
            format!("{b}.[{k}].[{j}]"),
            format!("{b}.Length"),
        ),
    };
    let mut depth = format!("{a}.[{i}].Length");
    if !(place.may_fail && g.chance(40)) {
        depth = format!("(min {depth} {room})");
    }
    let term = format!("{a}.[{i}].[{k}] * {factor}");
    let zero = number.literal(0);
    let reduction = match g.below(6) {
        0 => format!("Array.sum (Array.init (min {depth} ({} + 1)) (fun {k} -> {term}))", g.pick(&[&i, &j])),
        1 => format!("Array.sum (Array.init {depth} (fun {k} -> if {k} < {j} then {term} else {zero}))"),
        2 => format!("ifold (fun s {k} -> s + {term}) {zero} (Card {depth})"),
        _ => format!("Array.sum (Array.init {depth} (fun {k} -> {term}))"),
    };
    let template =
        format!("(Array.init {a}.Length (fun {i} -> Array.init {width} (fun {j} -> {} ({reduction}) + #)))", ty.number);
    let shift = g.with(&[i, j], |g| g.leaf(ty.number.scalar(), place.in_loop().in_loop()));
    Some(Code::expression(ty, template, [shift]))
}

fn stencil(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let v = g.named_array(ty);
    let (i, reach) = (g.counter(Some(&v.name)), g.pick(&[1, 1, 2]));
    let (left, right) = (format!("{v}.[{i} - {reach}]"), format!("{v}.[{i} + {reach}]"));
    let (at_start, at_end) = match reach == 1 || (place.may_fail && g.chance(30)) {
        true => (format!("{i} = 0"), format!("{i} = {v}.Length - 1")),
        false => (format!("{i} < {reach}"), format!("{i} + {reach} >= {v}.Length")),
    };
    let element = match g.below(3) {
        0 => format!("if {at_start} || {at_end} then # else {left} + {right} + #"),
        1 => format!("if {at_start} then # elif {at_end} then {left} else {left} + {right} + #"),
        _ => format!("(if {at_start} then # else {left}) + (if {at_end} then # else {right})"),
    };
    let template = format!("(Array.init {v}.Length (fun {i} -> {element}))");
    Some(Code::expression(ty, template, g.with(&[v, i], |g| [(); 2].map(|()| g.leaf(ty.element(), place.in_loop())))))
}

fn grid_stencil(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (m, i, j) = (g.named_array(ty), g.counter(None), g.counter(None));
    let edge = format!("{i} = 0 || {j} = 0 || {i} = {m}.Length - 1 || {j} = {m}.[{i}].Length - 1");
    let inner = format!("{m}.[{i} - 1].[{j}] + {m}.[{i} + 1].[{j}] + {m}.[{i}].[{j} - 1] + {m}.[{i}].[{j} + 1]");
    let row = format!("Array.init {m}.[{i}].Length (fun {j} -> if {edge} then {m}.[{i}].[{j}] else {inner} + #)");
    let template = format!("(Array.init {m}.Length (fun {i} -> {row}))");
    Some(Code::expression(ty, template, [g.with(&[i, j], |g| g.leaf(ty.number.scalar(), place.in_loop().in_loop()))]))
}

/// The sum of two vectors, of which the shorter is padded.
fn padded(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (a, b, i) = (g.named_array(ty), g.named_array(ty), g.counter(None));
    let [left, right] = [&a, &b].map(|v| format!("(if {i} < {v}.Length then {v}.[{i}] else #)"));
    let template = format!("(Array.init (max {a}.Length {b}.Length) (fun {i} -> {left} + {right}))");
    Some(Code::expression(ty, template, g.with(&[i], |g| [(); 2].map(|()| g.leaf(ty.element(), place.in_loop())))))
}

/// A fold whose state changes only for some indices.
fn guarded_fold(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let v = g.named_array(ty.array());
    let (state, i) = (g.variable(ty), g.counter(Some(&v.name)));
    let comparison = g.pick(&["<", "<=", ">", ">=", "=", "<>"]);
    let step = format!("if {i} {comparison} # then # else {state}");
    let template = format!("(ifold (fun {state} {i} -> {step}) {} (length {v}))", ty.constant());
    let bound = g.index(place);
    Some(Code::expression(ty, template, [bound, g.with(&[v, i], |g| g.mix(&state, ty, place.in_loop()))]))
}

/// An inner loop with a costly part that does not depend on the outer index.
fn tabulated(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (scalar, number) = (ty.element(), ty.number);
    let (m, count, i) = (g.named_array(ty.array()), g.count(place), g.counter(None));
    let (state, k) = (g.variable(scalar), g.counter(None));
    let row = Variable::new(&format!("{m}.[{k}]"), ty);
    let inner = place.in_loop().in_loop();
    let costly = g.with(&[k.clone(), row.clone()], |g| match g.below(3) {
        0 => Code::fixed(format!("Array.fold (+) # {row}"), [g.leaf(scalar, inner.safe())]),
        1 => Code::fixed(format!("{number} (sqrt (float #) / 3.0)"), [g.leaf(scalar, inner)]),
        _ => g.compound(scalar, inner),
    });
    let fold = format!("ifold (fun {state} {k} -> {state} + {number} {i} + (#)) # (length {m})");
    let template = format!("(Array.init # (fun {i} -> {fold}))");
    Some(Code::expression(ty, template, [count, costly, g.with(&[i], |g| g.leaf(scalar, place.in_loop()))]))
}

/// Two buffers that are written and change places, always or only sometimes.
fn swapped_buffers(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (initial, count, step) = (g.leaf(ty, place.safe()), g.count(place), g.counter(None));
    let [front, back] = [(); 2].map(|()| g.variable(ty));
    let i = g.counter(Some(&front.name));
    let lines = [
        format!("(let mutable {front} = Array.copy #"),
        format!(" let mutable {back} = Array.rev {front}"),
        format!(" for {step} in 1 .. # do"),
        format!("     for {i} in 0 .. {front}.Length - 1 do"),
        format!("         {back}.[{i}] <- {front}.[max ({i} - 1) 0] + #"),
        "     if # then".into(),
        format!("         let old = {front}"),
        format!("         {front} <- {back}"),
        format!("         {back} <- old"),
        format!(" Array.append {front} {back})"),
    ];
    let parts = g.with(&[step], |g| {
        let swaps = if g.chance(30) { Code::fixed("true", []) } else { g.condition(place.in_loop()) };
        [initial, count, g.with(&[i], |g| g.leaf(ty.element(), place.safe().in_loop().in_loop())), swaps]
    });
    Some(Code::expression(ty, lines.join("\n"), parts))
}
