//! Makes programs in which the same few arrays are named, stored, swapped and written in many ways.

use super::reference::Value;
use super::tree::Type::{self, Index, Int, Matrix, Maybe, Pair, Pairs, Vector};
use super::tree::{Expression, Function, Name, Operation, Statement};

const TYPES: [Type; 10] = [Int, Vector, Vector, Vector, Matrix, Matrix, Matrix, Pair, Pairs, Maybe];
/// Each array type with its elements' type.
const ARRAYS: [(Type, Type); 3] = [(Vector, Int), (Matrix, Vector), (Pairs, Pair)];

const ITEM: Operation = ("#.[#]", |x| x[0].parts()[x[1].int() as usize].clone());
const LITERAL: Operation = ("[| #; #; # |]", |x| Value::array(x.to_vec()));
const PAIR: Operation = ("#, #", |x| Value::Parts(x.to_vec()));
const SOME: Operation = ("Some #", |x| Value::Parts(x.to_vec()));
const NONE: Operation = ("None: int[] option", |_| Value::Parts(Vec::new()));
const MIX: Operation = ("(3 * # + #) % 1000", |x| Value::Int((3 * x[0].int() + x[1].int()) % 1000));
const MINUS: Operation = ("# - #", |x| Value::Int(x[0].int() - x[1].int()));
const SIGN: Operation = ("min 1 #", |x| Value::Int(x[0].int().min(1)));
const FIRST: Operation = ("fst #", |x| x[0].parts()[0].clone());
const SECOND: Operation = ("snd #", |x| x[0].parts()[1].clone());
const DEFAULT: Operation = ("defaultArg # #", |x| x[0].parts().pop().unwrap_or_else(|| x[1].clone()));
/// Each makes a new array of the elements of one or two others.
const REARRANGEMENTS: [Operation; 4] = [
    ("Array.copy #", |x| Value::array(x[0].parts())),
    ("Array.rev #", |x| Value::array(x[0].parts().into_iter().rev())),
    ("Array.sort #", |x| Value::array(sorted(x[0].parts()))),
    ("Array.append #.[..0] #.[1..]", |x| Value::array([&x[0].parts()[..1], &x[1].parts()[1..]].concat())),
];

pub fn program(seed: u64) -> Vec<Statement> {
    let mut generator = Generator { random: seed, names: 0, variables: Vec::new(), functions: Vec::new() };
    let mut body = Vec::from([Vector, Vector, Matrix, Matrix, Pairs].map(|ty| generator.definition(ty, 0)));
    (0..2 + generator.below(6)).for_each(|_| generator.add_statements(&mut body, 3));
    for (name, ty, _) in generator.variables.clone() {
        if element_of(ty).is_some() && generator.below(5) < 3 {
            body.push(Statement::Print(Expression::Variable(name)));
        }
    }
    body
}

struct Generator {
    random: u64,
    names: usize,
    /// Those in scope, each with whether it is mutable.
    variables: Vec<(Name, Type, bool)>,
    /// Those in scope, with the types of their parameters and results. Each first takes how often to recurse.
    functions: Vec<(Name, Vec<Type>, Type)>,
}

impl Generator {
    fn add_statements(&mut self, body: &mut Vec<Statement>, depth: usize) {
        let ty = self.pick(&TYPES);
        let (array, element) = self.pick(&[ARRAYS[0], ARRAYS[0], ARRAYS[0], ARRAYS[1], ARRAYS[1], ARRAYS[2]]);
        match self.below(if depth == 0 { 15 } else { 20 }) {
            0..4 => body.push(self.definition(ty, 2)),
            4..9 => body.push(Statement::Store([array, Index, element].map(|ty| self.expression(ty, 1)))),
            9..11 => body.extend(self.variable(ty, true).map(|name| Statement::Assign(name, self.expression(ty, 2)))),
            11..13 => body.extend(self.swap_of_elements(array, element).into_iter().flatten()),
            13 => body.extend(self.swap_of_variables(array).into_iter().flatten()),
            14 => body.push(Statement::Print(self.expression(array, 1))),
            15..17 => body.push(self.scoped(|this| {
                let (index, last) = (this.declare(Index, false), this.below(3) as i32);
                Statement::For { index, last, body: this.block(depth - 1) }
            })),
            17 => {
                let number = self.expression(Int, 1);
                body.push(Statement::IfEven(number, [(); 2].map(|()| self.scoped(|this| this.block(depth - 1)))));
            }
            _ => {
                body.push(Statement::Define(self.function(ty, depth - 1)));
                let call = self.call(self.functions.len() - 1, None, 1);
                body.push(self.bind(ty, call));
            }
        }
    }

    fn block(&mut self, depth: usize) -> Vec<Statement> {
        let mut body = Vec::new();
        (0..=self.below(3)).for_each(|_| self.add_statements(&mut body, depth));
        body
    }

    fn definition(&mut self, ty: Type, depth: usize) -> Statement {
        let value = self.expression(ty, depth);
        self.bind(ty, value)
    }

    fn bind(&mut self, ty: Type, value: Expression) -> Statement {
        let is_mutable = self.below(2) == 0;
        Statement::Let { name: self.declare(ty, is_mutable), is_mutable, value }
    }

    /// Now and then it puts the held element in the wrong place.
    fn swap_of_elements(&mut self, array: Type, element: Type) -> Option<[Statement; 3]> {
        let array = Expression::Variable(self.variable(array, false)?);
        let [i, j, other] = [(); 3].map(|()| self.expression(Index, 0));
        let item = |index: &Expression| Expression::Operation(ITEM, vec![array.clone(), index.clone()]);
        let hold = self.bind(element, item(&i));
        let held = Expression::Variable(self.variables.last()?.0);
        let move_over = Statement::Store([array.clone(), i, item(&j)]);
        Some([hold, move_over, Statement::Store([array, if self.below(5) == 0 { other } else { j }, held])])
    }

    fn swap_of_variables(&mut self, ty: Type) -> Option<[Statement; 3]> {
        let (a, b) = (self.variable(ty, true)?, self.variable(ty, true)?);
        let hold = self.bind(ty, Expression::Variable(a));
        let held = Expression::Variable(self.variables.last()?.0);
        Some([hold, Statement::Assign(a, Expression::Variable(b)), Statement::Assign(b, held)])
    }

    fn function(&mut self, ty: Type, depth: usize) -> Function {
        let types: Vec<_> = (0..=self.below(3)).map(|_| self.pick(&TYPES)).collect();
        let signature = (self.new_name(), types, ty);
        let function = self.scoped(|this| {
            let types = [Index].into_iter().chain(signature.1.iter().copied());
            let parameters: Vec<_> = types.map(|ty| (this.declare(ty, false), ty)).collect();
            let (body, mut result) = (this.block(depth), this.expression(ty, 1));
            if this.below(2) == 0 {
                let repeats = Expression::Variable(parameters[0].0);
                this.functions.push(signature.clone());
                let fewer = Expression::Operation(MINUS, vec![repeats.clone(), Expression::Number(1)]);
                let again = this.call(this.functions.len() - 1, Some(fewer), 0);
                result = Expression::IfEven(Box::new([Expression::Operation(SIGN, vec![repeats]), result, again]));
            }
            Function { name: signature.0, parameters, body, result: (result, ty) }
        });
        self.functions.push(signature);
        function
    }

    fn call(&mut self, function: usize, repeats: Option<Expression>, depth: usize) -> Expression {
        let (name, types, _) = self.functions[function].clone();
        let repeats = repeats.unwrap_or_else(|| self.expression(Index, 0));
        Expression::Call(
            name,
            [repeats].into_iter().chain(types.iter().map(|&ty| self.expression(ty, depth))).collect(),
        )
    }

    fn expression(&mut self, ty: Type, depth: usize) -> Expression {
        if let Some(name) = self.variable(ty, false).filter(|_| self.below(10) < if depth == 0 { 8 } else { 4 }) {
            return Expression::Variable(name);
        }
        if depth == 0 || ty == Index {
            return self.new_value(ty, 0);
        }
        let depth = depth - 1;
        let callee = self.functions.iter().rposition(|function| function.2 == ty);
        match (self.below(12), ty) {
            (0, _) => Expression::IfEven(Box::new([Int, ty, ty].map(|ty| self.expression(ty, depth)))),
            (1..3, _) if let Some(callee) = callee => self.call(callee, None, depth),
            (3..6, Vector | Matrix | Pairs) => {
                let operation = self.pick(&REARRANGEMENTS);
                self.operation(operation, &vec![ty; operation.0.matches('#').count()], depth)
            }
            (3..9, _) if let Some(&(array, _)) = ARRAYS.iter().find(|array| array.1 == ty) => {
                self.operation(ITEM, &[array, Index], depth)
            }
            (9, Vector) => {
                let part = self.pick(&[FIRST, SECOND]);
                self.operation(part, &[Pair], depth)
            }
            (10, Vector) => self.operation(DEFAULT, &[Maybe, Vector], depth),
            (_, Int) => self.operation(MIX, &[Int, Int], depth),
            _ => self.new_value(ty, depth + 1),
        }
    }

    /// At depth 0 it holds no array that exists already.
    fn new_value(&mut self, ty: Type, depth: usize) -> Expression {
        let part = |this: &mut Self, ty| match depth {
            1.. => this.expression(ty, depth - 1),
            0 => this.new_value(ty, 0),
        };
        match (ty, element_of(ty)) {
            (Pair, _) => Expression::Operation(PAIR, vec![part(self, Vector), part(self, Vector)]),
            (Maybe, _) if self.below(3) == 0 => Expression::Operation(NONE, Vec::new()),
            (Maybe, _) => Expression::Operation(SOME, vec![part(self, Vector)]),
            (_, None) => Expression::Number(self.below(if ty == Index { 3 } else { 100 }) as i32),
            (_, Some(element)) if self.below(2) == 0 => {
                Expression::Operation(LITERAL, (0..3).map(|_| part(self, element)).collect())
            }
            (_, Some(element)) => self.scoped(|this| {
                let (index, is_init) = (this.declare(Index, false), this.below(4) > 0);
                Expression::Tabulate { index, element: Box::new(part(this, element)), is_init }
            }),
        }
    }

    fn operation(&mut self, operation: Operation, operands: &[Type], depth: usize) -> Expression {
        Expression::Operation(operation, operands.iter().map(|&ty| self.expression(ty, depth)).collect())
    }

    /// One of the latest few that fit.
    fn variable(&mut self, ty: Type, must_be_mutable: bool) -> Option<Name> {
        let fitting =
            self.variables.iter().rev().filter(|variable| variable.1 == ty && (variable.2 || !must_be_mutable));
        let latest: Vec<_> = fitting.take(4).map(|variable| variable.0).collect();
        (!latest.is_empty()).then(|| self.pick(&latest))
    }

    fn declare(&mut self, ty: Type, is_mutable: bool) -> Name {
        let name = self.new_name();
        self.variables.push((name, ty, is_mutable));
        name
    }

    fn new_name(&mut self) -> Name {
        self.names += 1;
        Name(self.names)
    }

    fn scoped<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, functions) = (self.variables.len(), self.functions.len());
        let generated = generate(self);
        self.variables.truncate(variables);
        self.functions.truncate(functions);
        generated
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// From the high bits of a linear congruential generator.
    fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as usize % limit
    }
}

fn element_of(array: Type) -> Option<Type> {
    ARRAYS.iter().find(|(ty, _)| *ty == array).map(|&(_, element)| element)
}

fn sorted(mut values: Vec<Value>) -> Vec<Value> {
    values.sort();
    values
}
