//! Vectors and matrices. Rows have one length unless the place may fail.

use super::{Generator, Kind, Place, Rule, Variable};
use crate::code::{Code, Type};

pub const VECTOR_RULES: &[(usize, Rule)] = &[
    (8, build),
    (8, build_over),
    (10, map),
    (3, map2),
    (4, map_rows),
    (4, slice),
    (3, append),
    (3, filter),
    (2, reorder),
    (3, update),
    (2, literal),
    (1, create),
    (1, row),
    (1, through_pairs),
    (1, scan),
    (1, flatten),
];

pub const MATRIX_RULES: &[(usize, Rule)] =
    &[(8, build_rows), (6, map_elements), (2, slice), (1, filter), (2, reorder), (1, literal_rows)];

impl Generator<'_> {
    pub(super) fn array_leaf(&mut self, ty: Type, place: Place) -> Code {
        let array = self.named_array(ty);
        let text = match ty.rank {
            1 if !place.allows_long_loop() => format!("{array}.[..2]"),
            _ if !place.allows_long_loop() => format!("{}_2x5", ty.number),
            _ if array.kind == Kind::Writable => format!("({} {array})", deep_copy(ty)),
            _ => array.name,
        };
        Code::expression(ty, text, [])
    }

    /// A vector, a variable for its element, and a number made from that. If the vector may fail, each element counts.
    pub(super) fn mapping(&mut self, result: Type, place: Place) -> (Code, Variable, Code) {
        let element = self.number().scalar();
        let (x, keeps) = (self.variable(element), self.chance(50));
        let array = self.expression(element.array(), if keeps { place } else { place.safe() });
        let body = self.with(std::slice::from_ref(&x), |this| match keeps {
            true => this.mix(&x, result, place.in_loop()),
            false => this.expression(result, place.in_loop()),
        });
        (array, x, body)
    }

    /// An array, a variable for its element, and a condition.
    pub(super) fn selection(&mut self, ty: Type, place: Place) -> (Code, Variable, Code) {
        let (array, x) = (self.expression(ty, place.safe()), self.variable(ty.element()));
        let test = self.with(std::slice::from_ref(&x), |this| this.condition(place.in_loop()));
        (array, x, test)
    }

    /// `array` with one element replaced.
    pub(super) fn updated(&mut self, array: &Variable, place: Place) -> Code {
        let (index, value) = (self.index(place), self.expression(array.ty.element(), place.safe()));
        let template = match place.may_fail && self.chance(50) {
            true => format!("(Array.updateAt # # {array})"),
            false => format!(
                "(if {array}.Length = 0 then {array} else Array.updateAt ((# &&& 127) % {array}.Length) # {array})"
            ),
        };
        Code::fixed(template, [index, value])
    }
}

/// The function that copies an array and its rows.
pub fn deep_copy(ty: Type) -> &'static str {
    if ty.rank == 1 { "Array.copy" } else { "Array.map Array.copy" }
}

fn build(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (count, i) = (g.count(place), g.counter(None));
    let template = match g.below(4) {
        0 => format!("[| for {i} in 0 .. # - 1 -> # |]"),
        _ => format!("(Array.init # (fun {i} -> #))"),
    };
    Some(Code::expression(ty, template, [count, g.expression_with(&[i], ty.element(), place.in_loop())]))
}

/// One element for each index of another vector.
fn build_over(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let source = place.allows_long_loop().then(|| g.number().scalar().array())?;
    let source = g.named_array(source);
    let i = g.counter(Some(&source.name));
    let template = format!("(Array.init {source}.Length (fun {i} -> #))");
    Some(Code::expression(ty, template, [g.expression_with(&[source, i], ty.element(), place.in_loop())]))
}

fn map(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (array, x, body) = g.mapping(ty.element(), place);
    let template = match g.below(5) {
        0 => format!("[| for {x} in # ->\n       # |]"),
        _ => format!("(#\n |> Array.map (fun {x} -> #))"),
    };
    Some(Code::expression(ty, template, [array, body]))
}

fn map2(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (x, y, v, w) = (g.variable(ty.element()), g.variable(ty.element()), g.name("v"), g.name("v"));
    let operands = match place.may_fail && g.chance(40) {
        true => format!("{v} {w}"),
        false => format!("{v}.[..{w}.Length - 1] {w}.[..{v}.Length - 1]"),
    };
    let template = format!("(let {v} = #\n let {w} = #\n Array.map2 (fun {x} {y} -> #) {operands})");
    let (left, right) = (g.expression(ty, place.safe()), g.expression(ty, place.safe()));
    Some(Code::expression(ty, template, [left, right, g.expression_with(&[x, y], ty.element(), place.in_loop())]))
}

fn map_rows(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (matrix, row, i) = (g.expression(ty.array(), place.safe()), g.variable(ty), g.counter(None));
    let template = format!("(#\n |> Array.mapi (fun {i} {row} -> #))");
    let body = g.with(&[i, row], |g| g.compound(ty.element(), place.in_loop()));
    Some(Code::expression(ty, template, [matrix, body]))
}

fn slice(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let array = g.expression(ty, place.safe());
    Some(match g.below(5) {
        0 => Code::expression(ty, "(#).[# ..]", [array, g.index(place)]),
        1 => Code::expression(ty, "(#).[.. #]", [array, g.index(place)]),
        2 if place.may_fail => Code::expression(ty, "(Array.sub # # #)", [array, g.index(place), g.count(place)]),
        _ => Code::expression(ty, "(#).[# .. #]", [array, g.index(place), g.count(place)]),
    })
}

fn append(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let template = g.pick(&["(Array.append # #)", "(Array.append # #)", "(Array.concat [| #; # |])"]);
    Some(Code::expression(ty, template, [g.expression(ty, place), g.expression(ty, place)]))
}

fn filter(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (array, x, test) = g.selection(ty, place);
    let template = match g.below(4) {
        0 => format!("[| for {x} in # do\n       if # then yield {x} |]"),
        1 => format!("(#\n |> Array.choose (fun {x} -> if # then Some {x} else None))"),
        _ => format!("(#\n |> Array.filter (fun {x} -> #))"),
    };
    Some(Code::expression(ty, template, [array, test]))
}

fn reorder(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (function, place) = match ty.rank {
        2 if g.chance(70) => ("transpose", place),
        1 if g.chance(10) => ("sort", place.safe()),
        _ => ("rev", place),
    };
    Some(Code::expression(ty, format!("(Array.{function} #)"), [g.expression(ty, place)]))
}

fn update(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (array, v) = (g.expression(ty, place.safe()), g.variable(ty));
    let updated = g.with(std::slice::from_ref(&v), |g| g.updated(&v, place));
    Some(Code::expression(ty, format!("(let {v} = #\n #)"), [array, updated]))
}

fn literal(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let elements: Vec<_> = (0..g.below(5)).map(|_| g.expression(ty.element(), place)).collect();
    Some(Code::expression(ty, format!("([| {} |] : {ty})", vec!["#"; elements.len()].join("\n    ")), elements))
}

fn create(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    Some(Code::expression(ty, "(Array.create # #)", [g.count(place), g.expression(ty.element(), place.safe())]))
}

fn row(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (matrix, m) = (g.expression(ty.array(), place.safe()), g.name("m"));
    let guarded = format!("(let {m} = #\n if {m}.Length = 0 then [||] else {m}.[(# &&& 127) % {m}.Length])");
    Some(Code::expression(
        ty,
        if place.may_fail { "(Array.get # #)".into() } else { guarded },
        [matrix, g.index(place)],
    ))
}

fn through_pairs(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (array, x, first) = g.mapping(ty.element(), place.safe());
    let (a, b) = (g.variable(ty.element()), g.variable(x.ty));
    let template = format!(
        "(#\n |> Array.map (fun {x} -> (#, {x}))\n |> Array.{} |> Array.map (fun ({a}, {b}) -> #))",
        g.pick(&["rev", "copy", "filter (fun (a, _) -> a = a)"])
    );
    Some(Code::expression(ty, template, [array, first, g.expression_with(&[a, b], ty.element(), place.in_loop())]))
}

fn scan(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (array, state, x) = (g.expression(ty, place.safe()), g.variable(ty.element()), g.variable(ty.element()));
    let template = format!("(#\n |> Array.scan (fun {state} {x} -> #) {})", ty.element().constant());
    Some(Code::expression(ty, template, [array, g.expression_with(&[state, x], ty.element(), place.in_loop())]))
}

/// The pieces of a `collect` may differ in length. The result is cut short, to bound the work that follows.
fn flatten(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let place = Some(place.safe()).filter(|place| place.loops == 0)?;
    if g.chance(50) {
        return Some(Code::expression(ty, "(Array.concat #).[..79]", [g.expression(ty.array(), place)]));
    }
    let (array, x) = (g.expression(ty, place), g.variable(ty.element()));
    let template = format!("(#\n |> Array.collect (fun {x} -> #)).[..79]");
    Some(Code::expression(ty, template, [array, g.expression_with(&[x], ty, place.in_loop())]))
}

fn build_rows(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (height, width) = (g.count(place), g.count(place.in_loop()));
    let (n, i, j) = (g.name("width"), g.counter(None), g.counter(None));
    if place.may_fail && g.chance(20) {
        let template = format!("(Array.init # (fun {i} -> #))");
        return Some(Code::expression(ty, template, [height, g.expression_with(&[i], ty.element(), place.in_loop())]));
    }
    let template = format!("(let {n} = #\n Array.init # (fun {i} -> Array.init {n} (fun {j} -> #)))");
    let element = g.expression_with(&[i, j], ty.element().element(), place.in_loop().in_loop());
    Some(Code::expression(ty, template, [width, height, element]))
}

fn map_elements(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (matrix, row, x) = (g.expression(ty, place.safe()), g.variable(ty.element()), g.variable(ty.number.scalar()));
    let (j, ending) = (g.counter(Some(&row.name)), g.pick(&["", "", " |> Array.rev", " |> Array.append [||]"]));
    let template = format!("(#\n |> Array.map (fun {row} -> {row} |> Array.mapi (fun {j} {x} -> #){ending}))");
    let element = g.expression_with(&[row, j, x], ty.number.scalar(), place.in_loop().in_loop());
    Some(Code::expression(ty, template, [matrix, element]))
}

fn literal_rows(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (height, width) = (1 + g.below(3), 1 + g.below(3));
    let elements: Vec<_> = (0..height * width).map(|_| g.leaf(ty.number.scalar(), place)).collect();
    let row = format!("[| {} |]", vec!["#"; width].join("; "));
    Some(Code::expression(ty, format!("[| {} |]", vec![row; height].join("\n   ")), elements))
}
