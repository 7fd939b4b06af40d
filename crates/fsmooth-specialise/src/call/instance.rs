//! Instances: a function as an IR function, for one static shape of what it is given.
//!
//! A caller needs an instance's [`Summary`], which is known only once its body has run. So a recursive function is
//! first assumed never to return, and is run again with the summary that results, until that stops changing.

use std::mem;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use fsmooth_infer::tree::{self, FunctionId, NumberType, Origin, Type, TypeId, VariableId};
use fsmooth_ir::{FuncId, Function, Inlining};
use fsmooth_syntax::Span;
use rustc_hash::FxHashMap;

use super::Code;
use super::summary::Summary;
use crate::refusal::Refusal;
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::{Frame, Packer, Sharing, Symbolic};

/// How many instances of one recursive function may be in the making at once.
const MAX_NESTED_INSTANCES: usize = 40;
/// How often the body of one instance may be run in search of its summary.
const MAX_ATTEMPTS: usize = 64;

#[derive(Default)]
pub struct Instances {
    ids: FxHashMap<Key, FuncId>,
    table: SecondaryMap<FuncId, Instance>,
    /// Those in the making, outermost first, each with the call that needs it if its arguments share memory.
    active: Vec<(FunctionId, Option<Span>)>,
    /// Those that are made, but on an assumption about an active one.
    provisional: Vec<FuncId>,
    /// How many have been started. This numbers them, as in Tarjan's algorithm for cycles.
    started: usize,
    /// The earliest whose assumed summary the current one relies on.
    earliest_assumed: Option<usize>,
    /// How many explicit failures of the library have been emitted.
    pub library_failures: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    code: Code,
    /// The captures, the arguments, and the values of `ambient`.
    frame: Frame,
    ambient: Vec<VariableId>,
    /// Whether some of the arrays are rows of others, are given twice, or may share memory.
    has_sharing: bool,
}

#[derive(Clone, Default)]
struct Instance {
    progress: Progress,
    /// `None` if it never returns.
    summary: Option<Rc<Summary>>,
    /// Whether it recurses without end. It is then taken to return after all, since only the code after a call shows
    /// whether that is a tail call.
    is_endless: bool,
    /// For a library function that can fail: the call that its failures point at.
    blames: Option<Span>,
}

#[derive(Clone, Copy, Default)]
enum Progress {
    #[default]
    Outdated,
    Active {
        number: usize,
        is_assumed: bool,
    },
    Provisional {
        earliest_assumed: usize,
    },
    Final,
}

impl Instances {
    /// How many are in the making.
    pub fn depth(&self) -> usize {
        self.active.len()
    }

    /// The call of the innermost active instance, if its arguments share memory.
    pub fn call_with_sharing(&self) -> Option<Span> {
        self.active.last()?.1
    }

    /// The innermost recursive function that is being instantiated within itself.
    pub fn runaway(&self, program: &tree::Program) -> Option<FunctionId> {
        let mut functions = self.active.iter().rev().map(|&(function, _)| function);
        functions.find(|&function| is_recursive(&program[function]) && self.nesting(function) > 2)
    }

    fn nesting(&self, function: FunctionId) -> usize {
        self.active.iter().filter(|(active, _)| *active == function).count()
    }

    fn rely_on(&mut self, number: usize) {
        self.earliest_assumed = Some(self.earliest_assumed.map_or(number, |earliest| earliest.min(number)));
    }

    fn settle(&mut self, start: usize, progress: Progress) {
        self.provisional.drain(start..).for_each(|id| self.table[id].progress = progress);
    }
}

impl Specialiser<'_> {
    /// Calls the instance for these captures and arguments.
    ///
    /// What they share matters only to a function that writes, so only such a function has an instance for each way
    /// of sharing. The instance that assumes none tells whether it writes.
    pub(super) fn call(&mut self, code: Code, values: &[Symbolic]) -> Flow {
        let (key, mut given) = self.key(code.clone(), values, Sharing::Ignored)?;
        given.cells.iter().for_each(|&cell| self.require_current(cell));
        let mut id = self.instance(key.clone())?;
        if self.instances.table[id].summary.as_ref().is_some_and(|summary| summary.writes_anything()) {
            let exact;
            (exact, given) = self.key(code, values, Sharing::Exact)?;
            id = self.instance(Key { has_sharing: exact.frame != key.frame, ..exact })?;
        }
        let summary = self.instances.table[id].summary.clone();
        self.emit_call(id, &given, summary.as_deref())
    }

    /// Finds the faults of a top-level function whether or not anything calls it.
    pub fn check_function(&mut self, id: FunctionId) {
        let function = &self.program[id];
        let is_inline = function.declaration.as_ref().is_some_and(|declaration| declaration.is_inline);
        // What an `inline` function's types must support is not known here. Any other generic can be `int`.
        if function.parameters.is_empty() || (is_inline && !function.generics.is_empty()) {
            return;
        }
        let int = self.types.intern(Type::Number(NumberType::Int));
        self.aside(self.heap.next_id(), |cx| {
            let (code, mut values) = cx.close_over(id, &vec![int; function.generics.len()]).ok()?;
            for &parameter in &function.parameters {
                values.push(cx.placeholder_for(&code, cx.program[parameter].ty).ok()?);
            }
            let (key, _) = cx.key(code, &values, Sharing::Ignored).ok()?;
            cx.instance(key).ok()
        });
    }

    fn placeholder_for(&mut self, code: &Code, ty: TypeId) -> Flow {
        let ty = code.substitution.apply(&mut self.types, ty);
        self.concrete_layout(ty).map(|layout| self.placeholder(layout))
    }

    fn key(&mut self, code: Code, values: &[Symbolic], sharing: Sharing) -> Flow<(Key, Packer)> {
        let function = &self.program[code.function()];
        let mut packer = Packer::new(sharing);
        for (position, value) in values.iter().enumerate() {
            match function.captures.get(position) {
                Some(&capture) if self.program[capture].is_top_level => packer.add_fixed(self, value)?,
                _ => packer.add(self, value)?,
            }
        }
        let ambient = if function.origin == Origin::Library { Vec::new() } else { self.ambient.clone() };
        ambient.iter().try_for_each(|(_, value)| packer.add_fixed(self, value))?;
        if sharing == Sharing::Exact {
            packer.add_aliases(self);
        }
        let ambient = ambient.into_iter().map(|(variable, _)| variable).collect();
        Ok((Key { code, frame: mem::take(&mut packer.frame), ambient, has_sharing: false }, packer))
    }

    fn instance(&mut self, mut key: Key) -> Flow<FuncId> {
        let id = self.instances.ids.get(&key).copied().unwrap_or_else(|| {
            let id = self.output.functions.push(Function::default());
            self.instances.ids.insert(key.clone(), id);
            id
        });
        match &mut self.instances.table[id].progress {
            Progress::Outdated => self.instantiate(id, &key)?,
            Progress::Active { number, is_assumed } => {
                *is_assumed = true;
                let number = *number;
                self.instances.rely_on(number);
            }
            &mut Progress::Provisional { earliest_assumed } => self.instances.rely_on(earliest_assumed),
            Progress::Final => {}
        }
        match self.instances.table[id].blames {
            Some(site) if site != self.site => {
                key.code.site = Some(self.site);
                self.instance(key)
            }
            blames => {
                self.instances.library_failures += usize::from(blames.is_some());
                Ok(id)
            }
        }
    }

    fn instantiate(&mut self, id: FuncId, key: &Key) -> Flow<()> {
        let function = key.code.function();
        if is_recursive(&self.program[function]) && self.instances.nesting(function) == MAX_NESTED_INSTANCES {
            return Err(self.give_up(Refusal::UnboundedRecursion(function)));
        }
        let instances = &mut self.instances;
        instances.started += 1;
        instances.active.push((function, key.has_sharing.then_some(self.site)));
        let (number, dependants, failures) =
            (instances.started, instances.provisional.len(), instances.library_failures);
        let outer_assumed = instances.earliest_assumed.take();

        let settles = (0..MAX_ATTEMPTS).any(|_| {
            self.instances.settle(dependants, Progress::Outdated);
            self.instances.table[id].progress = Progress::Active { number, is_assumed: false };
            let summary = self.build_instance(id, key).map(Rc::new);
            let instance = &mut self.instances.table[id];
            let assumed = mem::replace(&mut instance.summary, summary);
            let is_assumed = matches!(instance.progress, Progress::Active { is_assumed: true, .. });
            if instance.summary.is_none() && !instance.is_endless && self.instances.earliest_assumed == Some(number) {
                instance.is_endless = true;
                return false;
            }
            !is_assumed || assumed == instance.summary
        });

        let instances = &mut self.instances;
        instances.active.pop();
        let can_fail = self.program[function].origin == Origin::Library && instances.library_failures != failures;
        instances.table[id].blames = can_fail.then_some(self.site);
        instances.provisional.push(id);
        match mem::replace(&mut instances.earliest_assumed, outer_assumed).filter(|&earliest| earliest < number) {
            Some(earliest_assumed) => {
                instances.table[id].progress = Progress::Provisional { earliest_assumed };
                instances.rely_on(earliest_assumed);
            }
            None => instances.settle(dependants, Progress::Final),
        }
        if settles { Ok(()) } else { Err(self.give_up(Refusal::UnboundedRecursion(function))) }
    }

    fn build_instance(&mut self, id: FuncId, key: &Key) -> Option<Summary> {
        let function = &self.program[key.code.function()];
        let declaration = function.declaration.as_ref().expect("a lambda has no instances");
        let site = if function.origin == Origin::Library { self.site } else { function.span };
        let build = |cx: &mut Self| {
            let (params, given) = cx.receive(&key.frame);
            let (values, ambient) = given.values.split_at(given.values.len() - key.ambient.len());
            cx.ambient = key.ambient.iter().copied().zip(ambient.iter().cloned()).collect();
            for (&variable, value) in function.captures.iter().zip(values) {
                cx.name_value(value, &cx.program[variable].name);
                // With sharing, a top-level array may be an argument too, and then it may be written as that.
                if declaration.is_top_level && !key.has_sharing {
                    cx.protect(variable, value);
                }
            }
            for (&pattern, value) in function.parameters.iter().zip(&values[function.captures.len()..]) {
                cx.name_parameter(pattern, value);
            }
            let result = match cx.expand(&key.code, values) {
                Err(_) if cx.instances.table[id].is_endless => {
                    cx.placeholder_for(&key.code, cx.program[function.body].ty).ok()?
                }
                flow => flow.ok()?,
            };
            cx.summarise(&key.frame, &params, &given.cells, &result).ok()
        };
        let (ending, builder) = self.at(site, |cx| cx.in_new_function(build));
        let mut built = builder.finish(&declaration.name, ending.as_ref().map_or(&[], |ending| &ending.results));
        built.inlining = if declaration.dont_inline { Inlining::Never } else { Inlining::Allowed };
        let position = |owned| built.body.params.iter().position(|param| param == owned);
        built.owned = ending.iter().flat_map(|ending| &ending.owned).filter_map(position).collect();
        self.output.functions[id] = built;
        ending.map(|ending| ending.summary)
    }
}

fn is_recursive(function: &tree::Function) -> bool {
    function.declaration.as_ref().is_some_and(|declaration| declaration.is_recursive)
}
