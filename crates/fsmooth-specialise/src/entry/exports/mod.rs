//! Functions that C can call.

mod c_form;
mod c_name;

use fsmooth_infer::tree::{self, FunctionId, PatternKind, Statement, Type, TypeId, UnitId, VariableId};
use fsmooth_ir::{self as ir, Export, FuncId, Op};
use fsmooth_syntax::{Diagnostic, Severity, SourceMap, Span};
use itertools::Itertools;

use self::c_form::CForm;
use self::c_name::CNames;
use super::needs::Needs;
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::Symbolic;

/// Which functions to export.
pub struct Selection {
    /// The file whose public functions are exported if none are named.
    pub unit: UnitId,
    /// Functions of any file, each by its own name or with its modules, as in `Solver.step`.
    pub names: Option<Vec<String>>,
    /// Goes before each C name.
    pub prefix: String,
}

/// A program with an export for each selected function, and a note on each one that has no C form.
/// A named function that has none is an error.
///
/// An export has no state between calls, so each call computes the top-level values that it needs.
pub fn exports(
    program: &tree::Program,
    sources: &SourceMap,
    selection: &Selection,
) -> Result<(ir::Program, Vec<Diagnostic>), Vec<Diagnostic>> {
    let mut cx = Specialiser::new(program, sources);
    let needs = Needs::find(&mut cx);
    let (mut names, mut notes) = (CNames::new(&selection.prefix), Vec::new());
    for candidate in select(&mut cx, selection) {
        match cx.at(candidate.span, |cx| cx.export(&candidate, &needs)) {
            Ok(export) => cx.output.exports.push(Export { name: names.give(candidate.path, candidate.name), ..export }),
            Err(Obstacle { reason, help }) => {
                let note =
                    Diagnostic::warning("no-c-form", candidate.span, format!("`{}` is not exported", candidate.name));
                let note = note.with_label(candidate.span, reason).with_help(help);
                match selection.names {
                    Some(_) => cx.report(Diagnostic { severity: Severity::Error, ..note }),
                    None => notes.push(note),
                }
            }
        }
    }
    cx.finish().map(|program| (program, notes))
}

/// A top-level name for a function.
struct Candidate<'a> {
    source: Source,
    name: &'a str,
    path: &'a [String],
    is_public: bool,
    ty: TypeId,
    span: Span,
}

#[derive(Clone, Copy)]
enum Source {
    Function(FunctionId),
    /// As in `let double = scale 2.0`.
    Variable(VariableId),
}

/// Why a function has no C form.
struct Obstacle {
    reason: String,
    help: &'static str,
}

fn select<'a>(cx: &mut Specialiser<'a>, selection: &Selection) -> Vec<Candidate<'a>> {
    let program = cx.program;
    let Some(names) = &selection.names else {
        return candidates(program, &program[selection.unit]).filter(|candidate| candidate.is_public).collect();
    };
    let mut selected = Vec::new();
    for name in names.iter().unique() {
        let parts: Vec<&str> = name.split('.').collect();
        let is_named = |candidate: &Candidate| {
            let own: Vec<&str> = candidate.path.iter().map(String::as_str).chain([candidate.name]).collect();
            own.ends_with(&parts) || parts[1..] == own
        };
        match super::user_units(program).flat_map(|unit| candidates(program, unit)).filter(is_named).last() {
            Some(candidate) => selected.push(candidate),
            None => {
                let start = Span { start: 0, end: 0, ..cx.site };
                let diagnostic =
                    Diagnostic::error("unknown-export", start, format!("there is no function `{name}` to export"));
                let known = candidates(program, &program[selection.unit]).map(|candidate| candidate.name);
                let help = format!("this file's functions are: {}", known.collect::<Vec<_>>().join(", "));
                cx.report(diagnostic.with_label(start, "in this program").with_help(help));
            }
        }
    }
    selected
}

fn candidates<'a>(program: &'a tree::Program, unit: &'a tree::Unit) -> impl Iterator<Item = Candidate<'a>> {
    let is_member = |id: &FunctionId| program.types.definitions.values().any(|owner| owner.members.contains(id));
    let of_function = move |&id: &FunctionId| {
        let (function, source) = (&program[id], Source::Function(id));
        let tree::Declaration { name, path, is_private, .. } = function.declaration.as_ref()?;
        let is_public = !is_private && unit.entry_point != Some(id) && !is_member(&id);
        Some(Candidate { source, name, path, is_public, ty: function.ty, span: function.span })
    };
    let of_statement = move |statement: &'a Statement| match statement {
        Statement::Functions(functions) => functions.iter().filter_map(of_function).collect(),
        &Statement::Let { pattern, .. } if let PatternKind::Variable(id) = program[pattern].kind => {
            let tree::Variable { ref name, ty, span, is_private, .. } = program[id];
            vec![Candidate { source: Source::Variable(id), name, path: &[], is_public: !is_private, ty, span }]
        }
        _ => Vec::new(),
    };
    let all = unit.statements.iter().flat_map(of_statement);
    all.filter(|candidate| matches!(program[candidate.ty], Type::Function(..)))
}

impl Specialiser<'_> {
    /// The export is yet to be named.
    fn export(&mut self, candidate: &Candidate, needs: &Needs) -> Result<Export, Obstacle> {
        let (mut forms, mut result) = (Vec::new(), candidate.ty);
        while let Type::Function(parameter, rest) = self.types[result] {
            forms.push(CForm::of(self, parameter)?);
            result = rest;
        }
        let result = CForm::of(self, result)?;
        let (function, uses) = match candidate.source {
            Source::Function(id) => (Some(&self.program[id]), self.program[id].captures.clone()),
            Source::Variable(variable) => (None, vec![variable]),
        };
        let mut params = Vec::new();
        let ((results, writes), builder) = self.in_new_function(|cx| {
            let mut arguments = Vec::new();
            for (position, form) in forms.iter().enumerate() {
                let pattern = function.and_then(|function| function.parameters.get(position).copied());
                arguments.push(form.receive(cx, pattern, &format!("argument{}", position + 1), &mut params));
            }
            let value = cx.call_export(candidate.source, &uses, needs, &arguments);
            let mut cells = Default::default();
            arguments.iter().for_each(|argument| cx.heap.reach(argument, &mut cells));
            (result.give(cx, value.ok()), cells.iter().any(|&cell| !cx.heap[cell].written.is_empty()))
        });
        if writes {
            let reason = "it writes to an array that it is given, and C's inputs are read-only".to_owned();
            return Err(Obstacle {
                reason,
                help: "export a function that copies the array, calls this one and returns the copy",
            });
        }
        let doc = function.and_then(|function| function.declaration.as_ref()?.documentation.clone());
        let wrapper = self.add_function(builder, candidate.name, &results);
        let results = self.output.functions[wrapper].result_kinds();
        let function = self.sole_callee(wrapper).unwrap_or(wrapper);
        Ok(Export { name: String::new(), doc: doc.unwrap_or_default(), function, params, results, sizing: None })
    }

    fn call_export(&mut self, source: Source, uses: &[VariableId], needs: &Needs, arguments: &[Symbolic]) -> Flow {
        let uses: Vec<_> = uses.iter().chain(&self.operator_captures).copied().collect();
        needs.statements(uses.into_iter()).into_iter().try_for_each(|statement| self.execute(statement))?;
        let callee = match source {
            Source::Function(id) => self.function_value(id, &[])?,
            Source::Variable(variable) => {
                let value = self.read_variable(variable)?;
                self.protect(variable, &value);
                value
            }
        };
        self.apply(&callee, arguments)
    }

    /// The function that a wrapper only hands its parameters to, if no other export has taken it.
    fn sole_callee(&self, wrapper: FuncId) -> Option<FuncId> {
        let body = &self.output.functions[wrapper].body;
        let [call @ ir::Stmt { op: Op::Call(callee), .. }] = &body.stmts[..] else { return None };
        let is_free = self.output.exports.iter().all(|export| export.function != *callee);
        (is_free && call.args == body.params && call.results == body.yields).then_some(*callee)
    }
}
