//! The state of the abstract interpreter.

use std::mem;
use std::rc::Rc;

use fsmooth_infer::tree::{self, TypeId, Types, VariableId};
use fsmooth_ir::{self as ir, Builder, Location, Origin};
use fsmooth_syntax::{SourceMap, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::call::{Codes, Instances, Substitution};
use crate::control::Attempt;
use crate::heap::Heap;
use crate::refusal::{Refusal, Report};
use crate::symbolic::{LayoutId, Layouts, Symbolic};

/// The steps that any program may take, and those that each of its expressions adds.
const BASE_FUEL: usize = 2_000_000;
const FUEL_PER_EXPRESSION: usize = 500;

/// Control does not get past this point: the program fails or never returns, or it was refused.
#[derive(Clone, Copy, Debug)]
pub struct Diverged;

pub type Flow<T = Symbolic> = Result<T, Diverged>;

pub struct Specialiser<'a> {
    pub program: &'a tree::Program,
    pub sources: &'a SourceMap,
    /// The program's types and their instantiations.
    pub types: Types,
    pub layouts: Layouts,
    pub layouts_of_types: FxHashMap<TypeId, LayoutId>,
    pub codes: Codes,
    pub instances: Instances,
    /// The top-level variables that overloaded operators use.
    pub operator_captures: FxHashSet<VariableId>,
    pub output: ir::Program,
    pub refusals: Vec<Report>,
    origins: FxHashMap<Span, Origin>,
    fuel: usize,

    // The IR function that is being built.
    pub ir: Builder,
    pub heap: Heap,
    /// The loops that are open in it, outermost first.
    pub attempts: Vec<Attempt>,
    /// The values of [`operator_captures`](Self::operator_captures). No function lists them, because which member an
    /// operator means is not known before types are concrete, so every function receives them.
    pub ambient: Vec<(VariableId, Symbolic)>,

    pub activation: Activation,
    /// The innermost expression that the user wrote. Failures and refusals point there.
    pub site: Span,
}

/// A function of the typed tree that is being run. Many are expanded into one IR function.
#[derive(Default)]
pub struct Activation {
    pub variables: FxHashMap<VariableId, Symbolic>,
    pub substitution: Rc<Substitution>,
    pub is_library: bool,
    /// How many others it is nested in.
    pub depth: usize,
    /// How many `let`s that choose between arrays are open in it.
    pub open_choices: usize,
}

impl<'a> Specialiser<'a> {
    pub fn new(program: &'a tree::Program, sources: &'a SourceMap) -> Self {
        let members = program.types.definitions.values().flat_map(|definition| &definition.members);
        let operators = members.map(|&member| &program[member]).filter(|member| {
            let name = member.declaration.as_ref().map_or("", |declaration| &declaration.name);
            matches!(name, "Zero" | "One") || !name.starts_with(char::is_alphabetic)
        });
        let last = program.expressions.values().next_back().expect("the library has expressions");
        let mut specialiser = Specialiser {
            program,
            sources,
            types: program.types.clone(),
            layouts: Layouts::default(),
            layouts_of_types: FxHashMap::default(),
            codes: Codes::default(),
            instances: Instances::default(),
            operator_captures: operators.flat_map(|member| member.captures.iter().copied()).collect(),
            output: ir::Program::default(),
            refusals: Vec::new(),
            origins: FxHashMap::default(),
            fuel: BASE_FUEL + FUEL_PER_EXPRESSION * program.expressions.len(),
            ir: Builder::literal(Origin::default()),
            heap: Heap::default(),
            attempts: Vec::new(),
            ambient: Vec::new(),
            activation: Activation::default(),
            site: last.span,
        };
        specialiser.ir.origin = specialiser.origin(last.span);
        specialiser
    }

    /// Sets the current IR function aside while `build` makes another.
    pub fn in_new_function<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (T, Builder) {
        let builder = Builder::literal(self.ir.origin);
        let builder = mem::replace(&mut self.ir, builder);
        let outer = (mem::take(&mut self.heap), mem::take(&mut self.attempts), mem::take(&mut self.ambient));
        let activation = Activation { depth: self.activation.depth, ..Activation::default() };
        let built = self.in_activation(activation, build);
        (self.heap, self.attempts, self.ambient) = outer;
        (built, mem::replace(&mut self.ir, builder))
    }

    pub fn in_activation<T>(&mut self, activation: Activation, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.activation, activation);
        let result = run(self);
        self.activation = outer;
        result
    }

    /// Attributes what `run` emits or refuses to a place in the user's source.
    pub fn at<T>(&mut self, site: Span, run: impl FnOnce(&mut Self) -> T) -> T {
        if site == self.site {
            return run(self);
        }
        let outer = (self.site, self.ir.origin);
        (self.site, self.ir.origin) = (site, self.origin(site));
        let result = run(self);
        (self.site, self.ir.origin) = outer;
        result
    }

    /// As [`at`](Self::at), for a span of the function being run, unless that is the library's.
    pub fn at_own<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> T) -> T {
        self.at(if self.activation.is_library { self.site } else { span }, run)
    }

    fn origin(&mut self, span: Span) -> Origin {
        *self.origins.entry(span).or_insert_with(|| {
            let place = self.sources.location(span);
            let bytes = span.start..span.end;
            let location = Location { file: place.file.into(), line: place.line, column: place.column, bytes };
            self.output.locations.push(location)
        })
    }

    /// A type of the function being run, with its generics replaced.
    pub fn concrete(&mut self, ty: TypeId) -> TypeId {
        self.activation.substitution.apply(&mut self.types, ty)
    }

    /// Takes a step. The supply is finite, so that no program keeps the compiler busy for ever.
    pub fn step(&mut self) -> Flow<()> {
        match self.fuel {
            0 => Err(Diverged),
            1 => {
                let runaway = self.instances.runaway(self.program);
                Err(self.give_up(runaway.map_or(Refusal::TooLarge, Refusal::UnboundedRecursion)))
            }
            _ => {
                self.fuel -= 1;
                Ok(())
            }
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.fuel == 0
    }

    /// Refuses the program, and looks for no further faults.
    pub fn give_up(&mut self, refusal: Refusal) -> Diverged {
        self.fuel = 0;
        self.refuse(refusal)
    }
}
