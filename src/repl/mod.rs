//! The REPL. Each input is compiled and run by itself, on the kept values of those before it.

mod input;

use std::io::{self, Write};
use std::path::PathBuf;

use fsmooth_infer::tree::{self, PatternId, PatternKind, Statement, Type, TypeId, UnitId};
use fsmooth_syntax::Span;
use itertools::Itertools;

use crate::{Engine, Error, Session};
use input::Inputs;

pub fn run(session: &mut Session, engine: Engine, files: &[PathBuf]) -> Result<(), Error> {
    let mut repl = Repl { session, engine, values: fsmooth_specialise::Session::default() };
    if !files.is_empty() {
        let units = repl.session.add_files(files)?;
        repl.execute(&units)?;
        repl.session.checker.open_last_file();
    }
    let mut inputs = Inputs::from_stdin()?;
    if inputs.is_terminal() {
        writeln!(io::stdout(), "F~ {}. A blank line ends an indented block; :quit leaves.", env!("CARGO_PKG_VERSION"))?;
    }
    for number in 1.. {
        let Some(input) = inputs.read()?.filter(|input| !is_quit(input)) else { break };
        match repl.evaluate(&format!("input{number}"), &input) {
            Ok(definitions) => definitions.iter().try_for_each(|definition| repl.show(definition))?,
            Err(error) => error.print(repl.session.sources()),
        }
    }
    Ok(())
}

struct Repl<'s> {
    session: &'s mut Session,
    engine: Engine,
    values: fsmooth_specialise::Session,
}

/// A name that an input has defined.
struct Definition {
    name: String,
    ty: TypeId,
    sort: Sort,
    span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Function,
    Value,
    Mutable,
}

impl Repl<'_> {
    /// An input that is refused, or that fails, leaves no definition behind.
    fn evaluate(&mut self, name: &str, text: &str) -> Result<Vec<Definition>, Error> {
        let start = self.session.checker.checkpoint();
        let added = self.session.add_input(name, text).and_then(|added| self.execute(&added.units).map(|()| added));
        let added = added.inspect_err(|_| self.session.checker.roll_back(start))?;

        let program = self.session.checker.program();
        let mut definitions = definitions(program, added.units[added.units.len() - 1]);
        definitions.retain(|definition| added.outermost.iter().any(|&outer| outer.to(definition.span) == outer));
        // Of two definitions with one name, only the later can still be seen.
        let mut visible: Vec<_> =
            definitions.into_iter().rev().unique_by(|definition| definition.name.clone()).collect();
        visible.retain(|definition| definition.name != "it" || program[definition.ty] != Type::Unit);
        visible.reverse();
        Ok(visible)
    }

    fn execute(&mut self, units: &[UnitId]) -> Result<(), Error> {
        let input = self.values.prepare(self.session.checker.program(), self.session.sources(), units)?;
        let results = self.engine.run(input.program, &input.arguments)?;
        self.values.keep(input.pending, results);
        Ok(())
    }

    /// A value is printed by F~'s own `%A`, in an input that is then forgotten.
    fn show(&mut self, definition: &Definition) -> io::Result<()> {
        let Definition { name, ty, sort, .. } = definition;
        let program = self.session.checker.program();
        let has_value = *sort != Sort::Function && !matches!(program[*ty], Type::Function(..));
        let is_operator = !name.contains(|character: char| character.is_alphanumeric() || character == '_');
        let shown = if is_operator { format!("({name})") } else { name.clone() };
        let mutable = if *sort == Sort::Mutable { "mutable " } else { "" };
        let signature = format!("val {mutable}{shown}: {}", program.types.display(*ty));

        let start = self.session.checker.checkpoint();
        let printing = format!(r#"printfn "%s = %A" """{signature}""" ``{name}``"#);
        let is_printed = has_value && self.print(&printing).is_ok();
        self.session.checker.roll_back(start);
        if is_printed { Ok(()) } else { writeln!(io::stdout(), "{signature}") }
    }

    fn print(&mut self, statement: &str) -> Result<(), Error> {
        let units = self.session.add_input("", statement)?.units;
        let input = self.values.prepare(self.session.checker.program(), self.session.sources(), &units)?;
        self.engine.run(input.program, &input.arguments).map(drop)
    }
}

fn definitions(program: &tree::Program, unit: UnitId) -> Vec<Definition> {
    let mut found = Vec::new();
    for statement in &program[unit].statements {
        match statement {
            Statement::Let { pattern, .. } => add_variables(program, *pattern, &mut found),
            Statement::Functions(group) => found.extend(group.iter().filter_map(|&id| {
                let function = &program[id];
                let name = function.declaration.as_ref()?.name.clone();
                Some(Definition { name, ty: function.ty, sort: Sort::Function, span: function.span })
            })),
            Statement::Do(_) => {}
        }
    }
    found
}

fn add_variables(program: &tree::Program, pattern: PatternId, found: &mut Vec<Definition>) {
    let kind = &program[pattern].kind;
    kind.children().into_iter().for_each(|child| add_variables(program, child, found));
    if let PatternKind::Variable(variable) = *kind {
        let tree::Variable { ref name, ty, is_mutable, span, .. } = program[variable];
        found.push(Definition {
            name: name.clone(),
            ty,
            sort: if is_mutable { Sort::Mutable } else { Sort::Value },
            span,
        });
    }
}

fn is_quit(input: &str) -> bool {
    matches!(input.trim().trim_end_matches(';').trim_end(), ":quit" | ":q" | "#quit" | "#q")
}
