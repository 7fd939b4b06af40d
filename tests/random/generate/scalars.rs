//! Numbers: arithmetic, reading arrays and reducing them; and the conditions, counts and indices of other code.

use super::{Generator, Kind, Place, Rule, Variable};
use crate::code::{Code, Number, Type};

pub const LEAVES: &[(usize, Rule)] =
    &[(10, variable), (4, literal), (8, valid_element), (2, guarded_element), (7, any_element), (1, length)];

pub const RULES: &[(usize, Rule)] = &[
    (8, addition),
    (8, binary),
    (3, unary),
    (2, division),
    (2, conversion),
    (2, guarded_element),
    (3, any_element),
    (2, element_of_temporary),
    (9, sum),
    (2, extreme),
    (1, search),
];

impl Generator<'_> {
    pub(super) fn condition(&mut self, place: Place) -> Code {
        let place = place.minor();
        match self.below(10) {
            0 => Code::fixed(
                format!("(# {} #)", self.pick(&["&&", "||"])),
                [self.comparison(place), self.comparison(place)],
            ),
            1 => Code::fixed("(not #)", [self.comparison(place)]),
            2 => Code::fixed("((# &&& 1) = 0)", [self.index(place)]),
            3 | 4 => {
                Code::fixed(format!("(# {} #)", self.pick(&["<", ">=", "="])), [self.index(place), self.count(place)])
            }
            _ => self.comparison(place),
        }
    }

    /// A length or a number of turns: never negative, and short where loops are already deep.
    pub(super) fn count(&mut self, place: Place) -> Code {
        let counter = self.find(|variable| matches!(variable.kind, Kind::Counter(_)));
        match (self.below(10), counter) {
            (0 | 1, _) => Code::fixed(self.below(5).to_string(), []),
            (2, _) => Code::fixed("(# &&& 3)", [self.leaf(Type::INT, place.safe())]),
            _ if !place.allows_long_loop() => Code::fixed(self.pick(&["n0", "n2", "n3", "2", "3"]), []),
            (3 | 4, Some(counter)) => Code::fixed(format!("(max {counter} 0)"), []),
            (5, _) => Code::fixed(self.pick(&["6", "8", "16", "19", "40"]), []),
            _ => Code::fixed(self.input(Type::INT).name, []),
        }
    }

    /// An `int` that is often, but not always, a valid index.
    pub(super) fn index(&mut self, place: Place) -> Code {
        let counter = self.find(|variable| matches!(variable.kind, Kind::Counter(_)));
        let text = match (self.below(10), counter) {
            (0..=3, Some(counter)) => counter.name,
            (4..=6, Some(i)) => format!("({i} {})", self.pick(&["+ 1", "- 1", "+ 2", "* 2", "/ 2", "% 3", "+ n1"])),
            (0..=6, None) => self.pick(&["0", "1", "2", "4", "n0", "n1", "n3", "n8", "(-1)"]).into(),
            _ => return self.expression(Type::INT, place.minor()),
        };
        Code::expression(Type::INT, text, [])
    }

    /// A counter that is a valid index of an array that passes the test, and that array.
    pub(super) fn valid_index(&mut self, test: impl Fn(&str) -> bool) -> Option<(String, String)> {
        let counter = self.find(|variable| matches!(&variable.kind, Kind::Counter(Some(array)) if test(array)))?;
        let Kind::Counter(Some(array)) = &counter.kind else { return None };
        let index = match self.below(8) {
            0 => format!("{array}.Length - 1 - {counter}"),
            1 => format!("{counter} / 2"),
            2 => format!("max ({counter} - 1) 0"),
            3 => format!("({counter} + 1) % {array}.Length"),
            _ => counter.name.clone(),
        };
        Some((index, array.clone()))
    }

    /// A number that depends on `kept` whatever else it holds, so `kept` may come from something that fails.
    pub(super) fn mix(&mut self, kept: &Variable, ty: Type, place: Place) -> Code {
        let number = ty.number;
        let kept = if kept.ty == ty { kept.name.clone() } else { format!("{number} {kept}") };
        let template = match number.is_float() {
            true if self.chance(50) => format!("({kept} + #)"),
            true => format!("({kept} / {} - #)", number.literal(2)),
            false => format!("({kept} * {} + #)", number.literal(31)),
        };
        Code::fixed(template, [self.expression(ty, place)])
    }

    fn comparison(&mut self, place: Place) -> Code {
        let ty = self.number().scalar();
        let operator = self.pick(&["<", "<", ">", "<=", ">=", "=", "<>"]);
        Code::fixed(format!("(# {operator} #)"), [self.expression(ty, place), self.leaf(ty, place)])
    }

    /// Makes a term that sums exactly and without overflow.
    fn exact_term(&mut self, term: Code, number: Number) -> Code {
        let template = match number.is_float() {
            true if self.chance(50) => format!("floor (max {} (min {} #))", number.literal(-30), number.literal(30)),
            true => format!("{number} (int # &&& 31)"),
            false => format!("(# &&& {})", number.literal(1023)),
        };
        Code::fixed(template, [term])
    }
}

fn variable(g: &mut Generator, ty: Type, _: Place) -> Option<Code> {
    let same_type = g.find(|variable| variable.ty == ty).filter(|_| g.chance(75));
    let variable = same_type.or_else(|| g.find(|variable| variable.ty.rank == 0))?;
    Some(Code::expression(ty, if variable.ty == ty { variable.name } else { format!("({ty} {variable})") }, []))
}

fn literal(g: &mut Generator, ty: Type, _: Place) -> Option<Code> {
    let special: &[&str] = match ty.number {
        Number::Int => &["2147483647", "(-2147483648)", "65536", "1000003"],
        Number::Int64 => &["9223372036854775807L", "(-9223372036854775808L)", "4294967296L"],
        Number::Byte => &["255uy", "128uy"],
        Number::Float => &["nan", "infinity", "(-0.0)", "0.1", "1e300", "5e-324", "0.5"],
        Number::Float32 => &["(float32 nan)", "(-0.0f)", "0.1f", "3e38f", "0.5f"],
    };
    let text = if g.chance(12) { g.pick(special).into() } else { ty.number.literal(g.below(12) as i32 - 3) };
    Some(Code::expression(ty, text, []))
}

fn length(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let array = Type { number: g.number(), rank: g.pick(&[1, 1, 2]) };
    Some(Code::expression(ty, format!("({ty} (Array.length #))"), [g.expression(array, place.safe())]))
}

/// An element at a loop's counter, which needs no check, or a neighbour behind a guard.
fn valid_element(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let vectors: Vec<_> = g.scope.iter().filter(|variable| variable.ty.rank == 1).map(|v| v.name.clone()).collect();
    let (index, array) = g.valid_index(|array| vectors.iter().any(|vector| vector == array))?;
    let (guard, neighbour) = match g.below(8) {
        0 => (format!("{index} > 0"), "- 1"),
        1 => (format!("{index} < {array}.Length - 1"), "+ 1"),
        _ => return Some(Code::expression(ty, format!("({ty} {array}.[{index}])"), [])),
    };
    let template = format!("(if {guard} then {ty} {array}.[{index} {neighbour}] else #)");
    Some(Code::expression(ty, template, [g.leaf(ty, place)]))
}

fn guarded_element(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (array, k) = (g.named_array(ty.array()), g.name("k"));
    let template = format!("(let {k} = #\n if {k} >= 0 && {k} < {array}.Length then {array}.[{k}] else #)");
    Some(Code::expression(ty, template, [g.index(place), literal(g, ty, place)?]))
}

fn any_element(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    place.may_fail.then(|| match g.below(4) {
        0 => Code::expression(
            ty,
            format!("{}.[#].[#]", g.named_array(ty.array().array())),
            [g.index(place), g.index(place)],
        ),
        _ => Code::expression(ty, format!("{}.[#]", g.named_array(ty.array())), [g.index(place)]),
    })
}

fn element_of_temporary(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (array, index) = (g.expression(ty.array(), place.safe()), g.index(place));
    let v = g.name("v");
    let guarded =
        format!("(let {v} = #\n if {v}.Length = 0 then {} else {v}.[(# &&& 127) % {v}.Length])", ty.constant());
    Some(Code::expression(ty, if place.may_fail { "(Array.get # #)".into() } else { guarded }, [array, index]))
}

fn addition(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    Some(Code::expression(ty, "(# + #)", [g.expression(ty, place), g.expression(ty, place)]))
}

/// An integer operation may cancel or mask an operand, which is then unused. A float operation never does.
fn binary(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (templates, place): (&[_], _) = if ty.number.is_float() {
        (&["(# - #)", "(# * #)", "(# * #)", "(# / #)"], place)
    } else {
        (&["(# - #)", "(# * #)", "(# ^^^ #)", "(# &&& #)", "(# ||| #)"], place.safe())
    };
    let (template, place) =
        if g.chance(20) { (g.pick(&["(min # #)", "(max # #)"]), place.safe()) } else { (g.pick(templates), place) };
    Some(Code::expression(ty, template, [g.expression(ty, place), g.expression(ty, place)]))
}

fn unary(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let operand = g.expression(ty, place.safe());
    Some(match ty.number {
        Number::Float | Number::Float32 => Code::expression(
            ty,
            g.pick(&["(-(#))", "(abs #)", "(sqrt #)", "(floor #)", "(ceil #)", "(round #)", "(truncate #)"]),
            [operand],
        ),
        _ if g.chance(70) => Code::expression(ty, g.pick(&["(# <<< #)", "(# >>> #)"]), [operand, g.index(place)]),
        Number::Byte => Code::expression(ty, "(~~~(#))", [operand]),
        Number::Int | Number::Int64 => Code::expression(ty, g.pick(&["(~~~(#))", "(-(#))"]), [operand]),
    })
}

fn division(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (number, operator) = (Some(ty.number).filter(|number| !number.is_float())?, g.pick(&["/", "%"]));
    let divisor = match g.below(3) {
        0 => Code::fixed(number.literal(g.pick(&[2, 3, 4, 7, 10, -2, -5])), []),
        1 if place.may_fail => g.leaf(ty, place.safe()),
        _ => {
            Code::fixed(format!("((# &&& {}) + {})", number.literal(7), number.literal(1)), [g.leaf(ty, place.safe())])
        }
    };
    Some(Code::expression(ty, format!("(# {operator} #)"), [g.expression(ty, place.safe()), divisor]))
}

fn conversion(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let from = g.pick(&Number::ALL).scalar();
    Some(Code::expression(ty, format!("({ty} #)"), [g.expression(from, place)]))
}

fn sum(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let number = if ty.number == Number::Byte { Number::Int } else { ty.number };
    let (array, x, term) = g.mapping(number.scalar(), place);
    let mut term = g.exact_term(term, number);
    if number.is_float() && g.chance(30) {
        let factor = Code::fixed(format!("({number} {x})"), []);
        term = Code::fixed("# * #", [term, g.exact_term(factor, number)]);
    }
    let summation = if g.chance(50) {
        format!("Array.sumBy (fun {x} -> #)")
    } else {
        format!("Array.map (fun {x} -> #) |> Array.sum")
    };
    Some(Code::expression(ty, format!("(#\n |> {summation} |> {ty})"), [array, term]))
}

fn extreme(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let which = g.pick(&["min", "max"]);
    let template = match g.below(3) {
        0 if place.may_fail => format!("(Array.{which} #)"),
        0 | 1 => format!("(Array.{which} (Array.append # {}))", ty.array().constant()),
        _ => format!("(Array.fold {which} {} #)", ty.constant()),
    };
    Some(Code::expression(ty, template, [g.expression(ty.array(), place.safe())]))
}

fn search(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (array, x, test) = g.selection(ty.array(), place);
    let template = match g.below(3) {
        0 => format!("(#\n |> Array.tryFind (fun {x} -> #) |> Option.defaultValue {})", ty.constant()),
        1 => format!("(#\n |> Array.tryFindIndex (fun {x} -> #) |> Option.defaultValue 99 |> {ty})"),
        _ => format!("(#\n |> Array.exists (fun {x} -> #) |> compare true |> {ty})"),
    };
    Some(Code::expression(ty, template, [array, test]))
}
