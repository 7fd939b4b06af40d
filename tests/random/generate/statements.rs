//! Imperative code: a block makes a number or an array, changes it in loops and branches, and gives it as its value.

use super::arrays::deep_copy;
use super::{Generator, Kind, Place, Variable};
use crate::code::{Code, Type};

pub fn imperative(g: &mut Generator, ty: Type, place: Place) -> Option<Code> {
    let target = g.variable(ty).with(Kind::Writable);
    let binding = if ty.rank == 0 { format!("mutable {target} =") } else { format!("{target} = {}", deep_copy(ty)) };
    let initial = g.expression(ty, place.minor());
    let body =
        g.with(std::slice::from_ref(&target), |g| g.statements(&target, Place { depth: place.depth + 1, ..place }));
    Some(Code::expression(ty, format!("(let {binding} #\n #\n {target})"), [initial, body]))
}

impl Generator<'_> {
    fn statements(&mut self, target: &Variable, place: Place) -> Code {
        self.with(&[], |this| {
            let mut lines = Vec::new();
            for _ in 0..this.pick(&[1, 1, 1, 1, 2, 2, 3]) {
                if this.chance(12) {
                    lines.push(this.local(place));
                }
                lines.push(this.statement(target, place));
            }
            Code::lines(lines)
        })
    }

    fn local(&mut self, place: Place) -> Code {
        let ty = self.any_type();
        let (value, x) = (self.expression(ty, place.minor()), self.variable(ty));
        let line = Code::statement(format!("let {x} = #"), [value]);
        self.scope.push(x);
        line
    }

    fn statement(&mut self, target: &Variable, place: Place) -> Code {
        let (Some(depth), Some(budget)) = (place.depth.checked_sub(1), self.budget.checked_sub(1)) else {
            return self.write(target, place);
        };
        let inner = Place { depth, ..place };
        self.budget = budget;
        match self.below(if place.loops == 0 { 10 } else { 20 }) {
            0..=2 => self.loop_over_indices(target, inner),
            3 | 4 => self.counted_loop(target, inner),
            5 => {
                let element = self.number().scalar();
                let (array, x) = (self.expression(element.array(), inner.safe()), self.variable(element));
                Code::statement(format!("for {x} in # do\n    #"), [array, self.loop_body(&[x], target, inner)])
            }
            6 => self.while_loop(target, inner),
            7 | 10 => Code::statement("if # then\n    #", [self.condition(inner), self.statements(target, inner)]),
            11 => {
                let parts = [self.condition(inner), self.statements(target, inner), self.statements(target, inner)];
                Code::statement("if # then\n    #\nelse\n    #", parts)
            }
            _ => self.write(target, inner),
        }
    }

    fn loop_body(&mut self, variables: &[Variable], target: &Variable, place: Place) -> Code {
        self.with(variables, |this| this.statements(target, place.in_loop()))
    }

    fn loop_over_indices(&mut self, target: &Variable, place: Place) -> Code {
        if !place.allows_long_loop() {
            return self.counted_loop(target, place);
        }
        let array = if target.ty.rank > 0 { target.clone() } else { self.named_array(target.ty.array()) };
        let i = self.counter(Some(&array.name));
        let range = match self.below(6) {
            0 => format!("= {array}.Length - 1 downto 0"),
            1 => format!("in 1 .. {array}.Length - 2"),
            _ => format!("in 0 .. {array}.Length - 1"),
        };
        Code::statement(format!("for {i} {range} do\n    #"), [self.loop_body(&[array, i], target, place)])
    }

    fn counted_loop(&mut self, target: &Variable, place: Place) -> Code {
        let (count, i) = (self.count(place), self.counter(None));
        let range = self.pick(&["in 0 .. # - 1", "in 0 .. # - 1", "= 1 to #", "= # downto 1", "in 0 .. 3 .. #"]);
        Code::statement(format!("for {i} {range} do\n    #"), [count, self.loop_body(&[i], target, place)])
    }

    fn while_loop(&mut self, target: &Variable, place: Place) -> Code {
        let (count, i, limit) = (self.count(place), self.counter(None), self.name("limit"));
        let test = match self.chance(50) {
            true => Code::fixed(" && #", [self.with(std::slice::from_ref(&i), |this| this.condition(place.in_loop()))]),
            false => Code::fixed("", []),
        };
        let stride = self.pick(&[1, 1, 2]);
        let template =
            format!("let {limit} = #\nlet mutable {i} = 0\nwhile {i} < {limit}# do\n    #\n    {i} <- {i} + {stride}");
        Code::statement(template, [count, test, self.loop_body(&[i], target, place)])
    }

    /// A write to the block's own target or, now and then, to that of a block around it.
    fn write(&mut self, target: &Variable, place: Place) -> Code {
        let outer =
            self.find(|variable| variable.kind == Kind::Writable && variable.ty.rank < 2).filter(|_| self.chance(15));
        let target = outer.as_ref().unwrap_or(target);
        let (scalar, place_of_value) = (target.ty.number.scalar(), place.safe());
        match (target.ty.rank, self.below(8)) {
            (0, _) => Code::statement(format!("{target} <- #"), [self.mix(target, scalar, place)]),
            (_, 0) => self.at_index(&target.name, place, |this, i| {
                this.at_index(&target.name, place, |this, j| {
                    let t = this.name("t");
                    Code::fixed(
                        format!("let {t} = {target}.[{i}]\n{target}.[{i}] <- {target}.[{j}]\n{target}.[{j}] <- {t}"),
                        [],
                    )
                })
            }),
            (1, 1) => self.write_through_call(target, place),
            (1, form) => self.at_index(&target.name, place, |this, i| {
                let old = if form < 5 { format!("{target}.[{i}] + ") } else { String::new() };
                Code::fixed(format!("{target}.[{i}] <- {old}#"), [this.expression(scalar, place_of_value)])
            }),
            (_, 1 | 2) => self.at_index(&target.name, place, |this, i| {
                this.at_index(&target.name, place, |this, j| {
                    let x = this.variable(scalar);
                    let template = format!("{target}.[{i}] <- {target}.[{j}] |> Array.map (fun {x} -> #)");
                    Code::fixed(template, [this.expression_with(&[x], scalar, place_of_value.in_loop())])
                })
            }),
            _ => self.at_index(&target.name, place, |this, i| {
                this.at_index(&format!("{target}.[{i}]"), place, |this, j| {
                    Code::fixed(format!("{target}.[{i}].[{j}] <- #"), [this.expression(scalar, place_of_value)])
                })
            }),
        }
    }

    fn write_through_call(&mut self, target: &Variable, place: Place) -> Code {
        let (f, ty) = (self.name("poke"), target.ty);
        let body = "if k >= 0 && k < v.Length then v.[k] <- v.[k] + x";
        let definition = format!("[<DontInline>]\nlet {f} (v: {ty}) (k: int) (x: {}) =\n    {body}", ty.element());
        self.declarations.push(Code::statement(definition, []));
        Code::statement(format!("{f} {target} # #"), [self.index(place), self.leaf(ty.element(), place.safe())])
    }

    /// Binds an index of `array` for `write` to use: a valid one, a guarded one or, where it may fail, any one.
    fn at_index(&mut self, array: &str, place: Place, write: impl FnOnce(&mut Self, &str) -> Code) -> Code {
        if let Some((index, _)) = self.valid_index(|indexed| indexed == array).filter(|_| self.chance(75)) {
            return Code::statement("#", [write(self, &index)]);
        }
        let (index, k) = (self.index(place), self.name("k"));
        let template = match place.may_fail && self.chance(30) {
            true => format!("let {k} = #\n#"),
            false => format!("let {k} = #\nif {k} >= 0 && {k} < {array}.Length then\n    #"),
        };
        Code::statement(template, [index, write(self, &k)])
    }
}
