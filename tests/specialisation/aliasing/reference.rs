//! What the programs mean in F#, where an array is a reference.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{self, Display};
use std::rc::Rc;

use super::tree::{Expression, Function, Name, Statement};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Int(i32),
    Array(Rc<RefCell<Vec<Value>>>),
    /// A pair, or an option with one part or none.
    Parts(Vec<Value>),
}

#[derive(Clone, Default)]
struct Scope<'a> {
    variables: HashMap<Name, Rc<RefCell<Value>>>,
    /// Each with the scope of its definition.
    functions: HashMap<Name, Rc<(&'a Function, Scope<'a>)>>,
    output: Rc<RefCell<String>>,
}

pub fn output_of(program: &[Statement]) -> String {
    let mut scope = Scope::default();
    scope.run(program);
    scope.output.take()
}

impl<'a> Scope<'a> {
    fn run(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            match statement {
                Statement::Let { name, value, .. } => *self = self.with(*name, self.evaluate(value)),
                Statement::Assign(name, value) => _ = self.variables[name].replace(self.evaluate(value)),
                Statement::Store(operands) => {
                    let [array, index, value] = operands.each_ref().map(|operand| self.evaluate(operand));
                    let Value::Array(array) = array else { panic!("{array} is not an array") };
                    array.borrow_mut()[index.int() as usize] = value;
                }
                Statement::Print(value) => {
                    let line = format!("{}\n", self.evaluate(value));
                    self.output.borrow_mut().push_str(&line);
                }
                Statement::For { index, last, body } => {
                    (0..=*last).for_each(|i| self.with(*index, Value::Int(i)).run(body))
                }
                Statement::IfEven(number, sides) => self.clone().run(&sides[self.parity(number)]),
                Statement::Define(function) => {
                    _ = self.functions.insert(function.name, Rc::new((function, self.clone())))
                }
            }
        }
    }

    fn evaluate(&self, expression: &Expression) -> Value {
        let all = |operands: &[Expression]| operands.iter().map(|operand| self.evaluate(operand)).collect::<Vec<_>>();
        match expression {
            &Expression::Number(number) => Value::Int(number),
            Expression::Variable(name) => self.variables[name].borrow().clone(),
            Expression::Operation((_, meaning), operands) => meaning(&all(operands)),
            Expression::IfEven(parts) => self.evaluate(&parts[1 + self.parity(&parts[0])]),
            Expression::Tabulate { index, element, .. } => {
                Value::array((0..3).map(|i| self.with(*index, Value::Int(i)).evaluate(element)))
            }
            Expression::Call(name, arguments) => {
                let (function, definition) = &*self.functions[name];
                let arguments = function.parameters.iter().zip(all(arguments));
                let mut scope =
                    arguments.fold(definition.clone(), |scope, (&(name, _), value)| scope.with(name, value));
                scope.functions.insert(*name, self.functions[name].clone());
                scope.run(&function.body);
                scope.evaluate(&function.result.0)
            }
        }
    }

    fn parity(&self, number: &Expression) -> usize {
        usize::from(self.evaluate(number).int() % 2 != 0)
    }

    fn with(&self, name: Name, value: Value) -> Scope<'a> {
        let mut scope = self.clone();
        scope.variables.insert(name, Rc::new(RefCell::new(value)));
        scope
    }
}

impl Value {
    pub fn array(elements: impl IntoIterator<Item = Value>) -> Value {
        Value::Array(Rc::new(RefCell::new(elements.into_iter().collect())))
    }

    pub fn int(&self) -> i32 {
        let &Value::Int(number) = self else { panic!("{self} is not a number") };
        number
    }

    pub fn parts(&self) -> Vec<Value> {
        match self {
            Value::Int(_) => Vec::new(),
            Value::Array(elements) => elements.borrow().clone(),
            Value::Parts(parts) => parts.clone(),
        }
    }
}

/// As `%A` shows arrays and pairs.
impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> = self.parts().iter().map(Value::to_string).collect();
        match self {
            Value::Int(number) => write!(out, "{number}"),
            Value::Array(_) => write!(out, "[|{}|]", parts.join("; ")),
            Value::Parts(_) => write!(out, "({})", parts.join(", ")),
        }
    }
}
