//! Makes a well-typed program that ends, and whose outcome the language fixes to the bit.
//!
//! The program is a few top-level values, all of which are compared. Two rules keep the comparison exact:
//!
//! - A sum may be regrouped, so the terms of a float sum are small whole numbers.
//! - A failure in an unused value may be dropped, so an operation that can fail is only put where the result certainly
//!   depends on it. Everywhere else it is guarded. A lost check then shows as a disagreement.

mod arrays;
mod control;
mod kernels;
mod scalars;
mod statements;

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

use crate::code::{Code, Number, Type};
use crate::inputs::{INPUTS, LENGTHS};

/// Loops nested deeper than this are very short.
const LONG_LOOPS: u32 = 2;

pub fn program(random: &mut TestRng) -> Code {
    let mut generator = Generator {
        random,
        scope: Vec::new(),
        declarations: Vec::new(),
        names: 0,
        budget: 0,
        number: Number::Int,
        length: 0,
    };
    generator.number = generator.pick(&[
        Number::Float,
        Number::Float,
        Number::Int,
        Number::Int,
        Number::Float32,
        Number::Int64,
        Number::Byte,
    ]);
    generator.length = generator.pick(&LENGTHS);
    let may_fail = generator.chance(85);
    for _ in 0..generator.pick(&[1, 1, 1, 1, 1, 2]) {
        generator.budget = generator.pick(&[3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 10, 25]);
        let ty = Type { number: generator.number(), rank: generator.pick(&[0, 0, 1, 1, 1, 2]) };
        let place = Place { depth: generator.pick(&[2, 3, 3, 4]), loops: 0, may_fail };
        let (value, name) = (generator.compound(ty, place), generator.name("result"));
        generator.declarations.push(Code::statement(format!("let {name} =\n    #"), [value]));
        generator.scope.push(Variable::new(&name, ty).with(Kind::TopLevel));
    }
    Code::lines(generator.declarations)
}

struct Generator<'r> {
    random: &'r mut TestRng,
    scope: Vec<Variable>,
    declarations: Vec<Code>,
    names: usize,
    /// How many more compound parts the current value may have. Compiling takes most of the time, so most are small.
    budget: usize,
    /// Most of a program keeps to one number type and one length, as real ones do.
    number: Number,
    length: usize,
}

/// Where an expression is to stand.
#[derive(Clone, Copy)]
struct Place {
    /// How many more levels it may have.
    depth: u32,
    /// How many loops are around it.
    loops: u32,
    /// The program's result certainly depends on all of the value.
    may_fail: bool,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    kind: Kind,
}

#[derive(Clone, PartialEq)]
enum Kind {
    Local,
    TopLevel,
    /// A loop's counter, and the array that it is a valid index of, if any.
    Counter(Option<String>),
    /// A mutable number, or an array that is written to and so must get no second name.
    Writable,
}

/// One way to make code of a type. It declines if its place or the scope does not suit it.
type Rule = fn(&mut Generator, Type, Place) -> Option<Code>;

impl Generator<'_> {
    fn expression(&mut self, ty: Type, place: Place) -> Code {
        if place.depth == 0 || self.budget == 0 || self.chance(15) {
            self.leaf(ty, place)
        } else {
            self.compound(ty, place)
        }
    }

    fn compound(&mut self, ty: Type, place: Place) -> Code {
        self.budget = self.budget.saturating_sub(1);
        let rules = match ty.rank {
            _ if place.loops == 0 && self.chance(8 + 8 * ty.rank) => kernels::RULES[ty.rank],
            _ if self.chance(30) => control::RULES,
            0 => scalars::RULES,
            1 => arrays::VECTOR_RULES,
            _ => arrays::MATRIX_RULES,
        };
        self.apply(rules, ty, Place { depth: place.depth.saturating_sub(1), ..place })
    }

    fn leaf(&mut self, ty: Type, place: Place) -> Code {
        if ty.rank == 0 { self.apply(scalars::LEAVES, ty, place) } else { self.array_leaf(ty, place) }
    }

    /// Draws rules by weight until one applies.
    fn apply(&mut self, rules: &[(usize, Rule)], ty: Type, place: Place) -> Code {
        loop {
            let mut ticket = self.below(rules.iter().map(|(weight, _)| weight).sum());
            let drawn =
                rules.iter().find(|(weight, _)| ticket.checked_sub(*weight).inspect(|&rest| ticket = rest).is_none());
            if let Some(code) = drawn.and_then(|(_, rule)| rule(self, ty, place)) {
                return code;
            }
        }
    }

    /// Runs `make` with more variables in scope.
    fn with<T>(&mut self, variables: &[Variable], make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        self.scope.extend_from_slice(variables);
        let made = make(self);
        self.scope.truncate(outer);
        made
    }

    fn expression_with(&mut self, variables: &[Variable], ty: Type, place: Place) -> Code {
        self.with(variables, |this| this.expression(ty, place))
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn variable(&mut self, ty: Type) -> Variable {
        Variable::new(&self.name(["x", "v", "m"][ty.rank]), ty)
    }

    fn counter(&mut self, array: Option<&str>) -> Variable {
        Variable::new(&self.name("i"), Type::INT).with(Kind::Counter(array.map(String::from)))
    }

    /// A variable in scope that passes the test. Inner ones are likelier.
    fn find(&mut self, test: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let found: Vec<_> = self.scope.iter().filter(|variable| test(variable)).cloned().collect();
        (!found.is_empty()).then(|| found[self.below(found.len()).max(self.below(found.len()))].clone())
    }

    /// An array that has a name: a variable or an input.
    fn named_array(&mut self, ty: Type) -> Variable {
        self.find(|variable| variable.ty == ty).filter(|_| self.chance(70)).unwrap_or_else(|| self.input(ty))
    }

    fn input(&mut self, ty: Type) -> Variable {
        let length = Some(self.length).filter(|_| ty.rank < 2 && self.chance(70));
        let inputs: Vec<_> =
            INPUTS.iter().filter(|input| input.ty == ty && length.is_none_or(|n| n == input.length)).collect();
        Variable::new(&self.pick(&inputs).name, ty)
    }

    fn number(&mut self) -> Number {
        if self.chance(80) { self.number } else { self.pick(&Number::ALL) }
    }

    fn any_type(&mut self) -> Type {
        Type { number: self.number(), rank: self.pick(&[0, 0, 0, 1, 1, 1, 2]) }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }
}

impl Place {
    /// For a value that the result might not depend on.
    fn safe(self) -> Place {
        Place { may_fail: false, ..self }
    }

    /// For a small part, such as an index or a condition.
    fn minor(self) -> Place {
        Place { depth: self.depth.min(1), ..self.safe() }
    }

    fn in_loop(self) -> Place {
        Place { loops: self.loops + 1, ..self }
    }

    fn allows_long_loop(self) -> bool {
        self.loops < LONG_LOOPS
    }
}

impl Variable {
    fn new(name: &str, ty: Type) -> Variable {
        Variable { name: name.into(), ty, kind: Kind::Local }
    }

    fn with(self, kind: Kind) -> Variable {
        Variable { kind, ..self }
    }
}

impl std::fmt::Display for Variable {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
