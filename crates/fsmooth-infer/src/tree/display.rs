//! Types as F# users write them.

use itertools::Itertools;

use super::{Type, TypeId, TypeVariable, Types};

impl Types {
    pub fn display(&self, ty: TypeId) -> String {
        let [text] = self.display_all([ty]);
        text
    }

    /// Several types for one message, in which a type variable has one name throughout.
    pub fn display_all<const N: usize>(&self, types: [TypeId; N]) -> [String; N] {
        let mut printer = Printer { types: self, names: Vec::new() };
        types.map(|ty| printer.print(ty, Precedence::Function))
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Function,
    Tuple,
    Postfix,
}

struct Printer<'a> {
    types: &'a Types,
    names: Vec<(TypeVariable, String)>,
}

impl Printer<'_> {
    fn print(&mut self, ty: TypeId, context: Precedence) -> String {
        use Precedence::{Function, Postfix, Tuple};
        let bracket = |own: Precedence, text: String| if own < context { format!("({text})") } else { text };
        match &self.types[ty] {
            Type::Unit => "unit".into(),
            Type::Bool => "bool".into(),
            Type::String => "string".into(),
            Type::Number(number) => number.name().into(),
            Type::Variable(variable) => format!("'{}", self.name(*variable)),
            Type::Array(element) => format!("{}[]", self.print(*element, Postfix)),
            Type::Tuple(parts) => bracket(Tuple, parts.iter().map(|&part| self.print(part, Postfix)).join(" * ")),
            Type::Function(parameter, result) => {
                bracket(Function, format!("{} -> {}", self.print(*parameter, Tuple), self.print(*result, Function)))
            }
            Type::Named(definition, arguments) => match (self.types[*definition].name.as_str(), &arguments[..]) {
                (name, []) => name.into(),
                ("option", &[value]) => format!("{} option", self.print(value, Postfix)),
                (_, &[element]) if self.types.array_2d == Some(*definition) => {
                    format!("{}[,]", self.print(element, Postfix))
                }
                (name, _) => format!("{name}<{}>", arguments.iter().map(|&a| self.print(a, Function)).join(", ")),
            },
        }
    }

    fn name(&mut self, variable: TypeVariable) -> String {
        if let Some((_, name)) = self.names.iter().find(|(known, _)| *known == variable) {
            return name.clone();
        }
        let given = self.types.variable_names.get(&variable).cloned();
        let mut candidates = given.into_iter().chain(('a'..='z').map(String::from));
        let name = candidates
            .find(|name| self.names.iter().all(|(_, taken)| taken != name))
            .unwrap_or_else(|| format!("t{}", self.names.len()));
        self.names.push((variable, name.clone()));
        name
    }
}
