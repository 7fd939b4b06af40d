//! Why a well-typed program is refused, and what to write instead.

use fsmooth_infer::tree::{FunctionId, TypeId, VariableId};
use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use crate::specialiser::{Diverged, Specialiser};

pub enum Refusal {
    WriteToTopLevel(VariableId),
    WriteToSharedRows,
    /// A use of an array after that write, which may have reached it under another name.
    StaleArray(Span),
    RaggedRows([i64; 2]),
    ZeroOfArray(TypeId),
    FunctionInLoopState,
    FunctionInArray,
    ChoiceOfStatefulClosures,
    UnboundedRecursion(FunctionId),
    TooLarge,
}

pub struct Report {
    diagnostic: Diagnostic,
    /// How many instances were in the making.
    depth: usize,
}

impl Specialiser<'_> {
    /// Reports a fault at the current site.
    pub fn refuse(&mut self, refusal: Refusal) -> Diverged {
        let mut diagnostic = self.explain(refusal);
        if let Some(call) = self.instances.call_with_sharing() {
            diagnostic = diagnostic.with_label(call, "this call passes arrays that may share memory");
        }
        self.report(diagnostic);
        Diverged
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.refusals.push(Report { diagnostic, depth: self.instances.depth() });
    }

    /// Takes back the reports from `first` on, since their code is to be run again in another way. Those from other
    /// instances stand, as do the instances, and so does one that has stopped the compiler.
    pub fn withdraw_refusals(&mut self, first: usize) {
        let (depth, has_given_up) = (self.instances.depth(), self.has_given_up());
        let later = self.refusals.split_off(first);
        self.refusals.extend(later.into_iter().filter(|report| has_given_up || report.depth > depth));
    }

    /// One for each cause, in the order of the source.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let all = self.refusals.iter().map(|report| &report.diagnostic);
        let causes = all.unique_by(|&diagnostic| (&diagnostic.message, diagnostic.labels[0].span));
        causes.cloned().sorted_by_key(|diagnostic| diagnostic.span).collect()
    }

    /// The first label marks the cause.
    fn explain(&self, refusal: Refusal) -> Diagnostic {
        let site = self.site;
        let error = |code, message: &str, label: &str| Diagnostic::error(code, site, message).with_label(site, label);
        match refusal {
            Refusal::WriteToTopLevel(variable) => {
                let name = &self.program[variable].name;
                let message = format!("a function cannot write to `{name}`, which is a top-level value");
                error("write-to-top-level", &message, &format!("this may change `{name}` for every later call"))
                    .with_help(format!("pass `{name}` as an argument, work on a copy, or return the new value"))
            }
            Refusal::WriteToSharedRows => error(
                "write-to-shared-rows",
                "this writes to a row that may be in its array more than once",
                "F# would show the write in every place that holds the row",
            )
            .with_help("give each place a row of its own: `Array.init n (fun _ -> …)`, or `Array.copy row`"),
            Refusal::StaleArray(write) => {
                Diagnostic::error("write-through-alias", site, "this array may have been written under another name")
                    .with_label(write, "F# would show this write in every array that shares the memory")
                    .with_label(site, "one of those arrays is used here, afterwards")
                    .with_help(
                        "use one name for the array from the write on, or make the other a real copy: \
                         `Array.copy v`, or `Array.map Array.copy m` for a matrix",
                    )
            }
            Refusal::RaggedRows([first, other]) => error(
                "ragged-rows",
                "the rows of this array differ in length, but arrays are rectangular",
                &format!("one row has length {first} and another has length {other}"),
            )
            .with_help("pad the rows to one length, or keep them in a tuple or record"),
            Refusal::ZeroOfArray(ty) => error(
                "zero-of-array",
                &format!("`{}` has no zero, because it holds an array", self.types.display(ty)),
                "F# would give null here",
            )
            .with_help("make each element with `Array.init`: `Array.init rows (fun _ -> Array.zeroCreate columns)`"),
            Refusal::FunctionInLoopState => error(
                "function-in-loop-state",
                "a function cannot be part of the state of a loop",
                "this loop replaces a function from one iteration to the next",
            )
            .with_help("keep the data that the function is made from, such as a number or a union, and apply it after"),
            Refusal::FunctionInArray => error("function-in-array", "an array cannot hold functions", "this one does")
                .with_help("store a union that names each function, and choose with `match`"),
            Refusal::ChoiceOfStatefulClosures => error(
                "choice-of-stateful-closures",
                "this chooses between closures of one function that have different mutable variables",
                "which variable the closure assigns would be known only at run time",
            )
            .with_help("choose the closure's arguments in the branches, and make the closure after them"),
            Refusal::UnboundedRecursion(function) => error(
                "unbounded-recursion",
                &format!("`{}` needs a new version of itself at each level of its recursion", self.name_of(function)),
                "a function or a type is wrapped anew at each level",
            )
            .with_help("pass the same function at every level, and keep what changes in a number or an array"),
            Refusal::TooLarge => error(
                "too-large",
                "the program grows too large as its functions and types are expanded",
                "the limit was reached here",
            )
            .with_help("give a name, with `let f x = …`, to a composition of functions that is used many times over"),
        }
    }

    pub fn name_of(&self, function: FunctionId) -> &str {
        self.program[function].declaration.as_ref().map_or("lambda", |declaration| &declaration.name)
    }
}
