//! The static part of a function value.

use std::ops::Index;
use std::rc::Rc;

use fsmooth_infer::tree::{FunctionId, TypeId, TypeVariable, Types};
use fsmooth_syntax::Span;
use rustc_hash::FxHashMap;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Code {
    pub target: Target,
    pub substitution: Rc<Substitution>,
    /// For a library function, where the user named it. Its failures point there, wherever it is applied.
    pub site: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Function(FunctionId),
    /// Writes its argument as `%A` does, to the stream that it holds.
    Show {
        ty: TypeId,
        indent: usize,
    },
}

/// Concrete types for the generics of a function, and of those around it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Substitution {
    generics: Vec<TypeVariable>,
    arguments: Vec<TypeId>,
}

/// Numbers each code, so that a choice between closures is a choice between numbers.
#[derive(Clone, Default)]
pub struct Codes {
    codes: Vec<Code>,
    numbers: FxHashMap<Code, usize>,
}

impl Code {
    pub fn function(&self) -> FunctionId {
        let Target::Function(function) = self.target else { panic!("the code is not that of a function") };
        function
    }
}

impl Substitution {
    pub fn with(self: Rc<Self>, generics: &[TypeVariable], arguments: &[TypeId]) -> Rc<Substitution> {
        if generics.is_empty() {
            return self;
        }
        let kept = self.generics.iter().zip(&self.arguments).filter(|(generic, _)| !generics.contains(generic));
        let (generics, arguments) = kept.chain(generics.iter().zip(arguments)).unzip();
        Rc::new(Substitution { generics, arguments })
    }

    pub fn apply(&self, types: &mut Types, ty: TypeId) -> TypeId {
        types.substitute(ty, &self.generics, &self.arguments)
    }
}

impl Codes {
    pub fn intern(&mut self, code: Code) -> usize {
        *self.numbers.entry(code).or_insert_with_key(|code| {
            self.codes.push(code.clone());
            self.codes.len() - 1
        })
    }

    /// The same codes under the same numbers, for another table of types.
    pub fn translated(&self, mut translate: impl FnMut(TypeId) -> TypeId) -> Codes {
        let mut translated = Codes::default();
        for code in &self.codes {
            let target = match code.target {
                Target::Show { ty, indent } => Target::Show { ty: translate(ty), indent },
                function => function,
            };
            let mut substitution = Substitution::clone(&code.substitution);
            substitution.arguments.iter_mut().for_each(|argument| *argument = translate(*argument));
            translated.intern(Code { target, substitution: Rc::new(substitution), site: code.site });
        }
        translated
    }
}

impl Index<usize> for Codes {
    type Output = Code;

    fn index(&self, number: usize) -> &Code {
        &self.codes[number]
    }
}
