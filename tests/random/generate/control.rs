//! Expressions of any type: bindings, branches, tuples, folds, calls and recursion.

use super::statements::imperative;
use super::{Generator, Kind, Place, Rule, Variable};
use crate::code::{Code, Type};

pub const RULES: &[(usize, Rule)] = &[
    (4, binding),
    (4, branch),
    (1, matching),
    (1, pair),
    (4, fold),
    (1, fold_pair),
    (2, reassignment),
    (3, call),
    (2, recursion),
    (12, imperative),
];

impl Generator<'_> {
    /// The next value of a loop's state. Where the place may fail, it depends on all of the last one.
    fn step(&mut self, state: &Variable, place: Place) -> Code {
        let ty = state.ty;
        match (ty.rank, self.below(6)) {
            (0, 0) => self.expression(ty, place.safe()),
            (0, _) => self.mix(state, ty, place),
            (1, 0 | 1) => self.updated(state, place),
            (1, 2) => Code::fixed(format!("(Array.append {state} [| # |])"), [self.expression(ty.element(), place)]),
            (1, 3) if place.allows_long_loop() => {
                let (i, x) = (self.counter(Some(&state.name)), self.variable(ty.element()));
                let template = format!("({state} |> Array.mapi (fun {i} {x} -> #))");
                Code::fixed(template, [self.with(&[i, x.clone()], |this| this.mix(&x, x.ty, place.in_loop()))])
            }
            (1, _) => Code::fixed("(#).[..79]", [self.expression(ty, place.safe())]),
            _ => Code::fixed("(#).[..8]", [self.expression(ty, place.safe())]),
        }
    }

    fn step_with(&mut self, state: &Variable, other: Variable, place: Place) -> Code {
        self.with(&[other, state.clone()], |this| this.step(state, place.in_loop()))
    }

    /// Runs `make` where only top-level values and the given parameters are in scope.
    fn at_top_level(&mut self, parameters: &[Variable], make: impl FnOnce(&mut Self) -> Code) -> Code {
        let top_level = self.scope.iter().filter(|variable| variable.kind == Kind::TopLevel).cloned().collect();
        let inner = std::mem::replace(&mut self.scope, top_level);
        let code = self.with(parameters, make);
        self.scope = inner;
        code
    }
}

fn binding(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let bound = g.any_type();
    let (value, x) = (g.expression(bound, place.safe()), g.variable(bound));
    Some(Code::expression(ty, format!("(let {x} = #\n #)"), [value, g.with(&[x], |g| g.compound(ty, place))]))
}

fn branch(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let parts = [g.condition(place), g.expression(ty, place), g.expression(ty, place)];
    Some(Code::expression(ty, "(if #\n then #\n else #)", parts))
}

fn matching(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let parts = [g.index(place), g.expression(ty, place), g.leaf(ty, place), g.expression(ty, place)];
    Some(Code::expression(ty, "(match # with\n | 0 -> #\n | 1 | 3 -> #\n | _ -> #)", parts))
}

fn pair(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let other = g.any_type();
    let (a, b) = (g.variable(ty), g.variable(other));
    let template = format!("(let {a}, {b} =\n     if #\n     then (#, #)\n     else (#, #)\n #)");
    let mut parts = vec![g.condition(place)];
    parts.extend([ty, other, ty, other].map(|part| g.expression(part, place.minor())));
    parts.push(g.expression_with(&[a, b], ty, place));
    Some(Code::expression(ty, template, parts))
}

fn fold(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (state, initial) = (g.variable(ty), g.expression(ty, place.minor()));
    if g.chance(50) {
        let (count, i) = (g.count(place), g.counter(None));
        let template = format!("((#, Card #)\n ||> ifold (fun {state} {i} -> #))");
        return Some(Code::expression(ty, template, [initial, count, g.step_with(&state, i, place)]));
    }
    let element = Type { number: g.number(), rank: g.pick(&[0, 0, 0, 1]) };
    let (array, x) = (g.expression(element.array(), place.safe()), g.variable(element));
    let template = format!("((#, #)\n ||> Array.fold (fun {state} {x} -> #))");
    Some(Code::expression(ty, template, [initial, array, g.step_with(&state, x, place)]))
}

/// Two states, which may change places as buffers do.
fn fold_pair(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (place, swaps) = (place.safe(), g.chance(50));
    let other = if swaps { ty } else { g.any_type() };
    let (a, b, i) = (g.variable(ty), g.variable(other), g.counter(None));
    let template = format!(
        "(((#, #), Card #)\n ||> ifold (fun ({a}, {b}) {i} -> (#,\n{}#)) |> fst)",
        " ".repeat(format!(" ||> ifold (fun ({a}, {b}) {i} -> (").len())
    );
    let mut parts = vec![g.leaf(ty, place), g.leaf(other, place), g.count(place)];
    parts.extend(g.with(&[i], |g| {
        let first = if swaps { Code::fixed(&b.name, []) } else { g.step_with(&a, b.clone(), place) };
        [first, if swaps { g.step_with(&a, b, place) } else { g.step_with(&b, a, place) }]
    }));
    Some(Code::expression(ty, template, parts))
}

fn reassignment(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (state, i) = (g.variable(ty), g.counter(None));
    let template = format!("(let mutable {state} = #\n for {i} in 1 .. # do\n     {state} <- #\n {state})");
    Some(Code::expression(
        ty,
        template,
        [g.expression(ty, place.minor()), g.count(place), g.step_with(&state, i, place)],
    ))
}

fn call(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let types = [g.any_type(), g.any_type()];
    let ([a, b], f) = (types.map(|ty| g.variable(ty)), g.name("f"));
    let template = format!("[<DontInline>]\nlet {f} ({a}: {}) ({b}: {}) : {ty} =\n    #", a.ty, b.ty);
    let body = g.at_top_level(&[a, b], |g| g.compound(ty, place));
    g.declarations.push(Code::statement(template, [body]));
    Some(Code::expression(ty, format!("({f} # #)"), types.map(|ty| g.expression(ty, place.minor()))))
}

fn recursion(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let (f, k, state) = (g.name("f"), g.counter(None), g.variable(ty));
    let recursive_case = match g.chance(50) {
        true => format!("{f} ({k} - 1) #"),
        false => format!("let {state} = {f} ({k} - 1) {state}\n        #"),
    };
    let definition = format!(
        "let rec {f} ({k}: int) ({state}: {ty}) : {ty} =\n    if {k} <= 0 then {state}\n    else\n        {recursive_case}"
    );
    let call = Code::fixed(format!("({f} # #)"), [g.count(place), g.expression(ty, place.minor())]);
    if g.chance(50) {
        let definition = Code::fixed(definition, [g.step_with(&state, k, place)]);
        return Some(Code::expression(ty, "(#\n #)", [definition, call]));
    }
    let step = g.at_top_level(&[], |g| g.step_with(&state, k, place));
    g.declarations.push(Code::statement(definition, [step]));
    Some(Code::expression(ty, "#", [call]))
}
