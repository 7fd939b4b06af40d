//! Files, modules and `open`.

use std::sync::Arc;

use fsmooth_syntax::Diagnostic;
use fsmooth_syntax::ast::{self, Access, Attributes, HeaderKind, Path};
use itertools::Itertools;

use super::Inference;
use super::bindings::Place;
use crate::names::{Module, Names, Table, Value};
use crate::tree::{Origin, Statement};

impl Inference<'_> {
    pub(super) fn file(&mut self, file: &ast::File, file_name: &str) -> Vec<Statement> {
        let mut statements = Vec::new();
        if self.origin == Origin::Interactive && file.header.is_none() {
            self.declarations(file.declarations, &mut statements);
            self.bind_last_value(&mut statements);
            return statements;
        }
        let implicit_name = implicit_module_name(file_name);
        let (path, attributes, access) = match file.header {
            Some(header) => (header.path.iter().map(|name| name.text).collect(), header.attributes, header.access),
            None => (vec![implicit_name.as_str()], &[][..], Access::Public),
        };
        if self.origin == Origin::Library {
            self.module_path = path.iter().map(|&name| name.into()).collect();
        }
        let mut module = self.module(attributes, |this| {
            file.header.iter().for_each(|header| this.open_enclosing_namespace(header));
            this.declarations(file.declarations, &mut statements);
        });
        let Some((outermost, inner)) = path.split_first() else {
            self.scope.open(&module.names, self.origin);
            return statements;
        };
        for &name in inner.iter().rev() {
            let mut prefix = Module { is_prefix: true, ..Module::default() };
            prefix.names.modules.add(name, Arc::new(module), Access::Public);
            module = prefix;
        }
        self.define_module(outermost, module, access);
        statements
    }

    /// A file sees what earlier files put into its namespace.
    fn open_enclosing_namespace(&mut self, header: &ast::Header) {
        let own_names = usize::from(header.kind == HeaderKind::Module);
        self.open(&header.path[..header.path.len().saturating_sub(own_names)]);
    }

    /// Whether there was a module to open.
    fn open(&mut self, path: Path) -> bool {
        let modules = self.scope.modules_at(path, self.origin);
        modules.iter().for_each(|module| self.scope.open(&module.names, self.origin));
        !modules.is_empty()
    }

    fn module(&mut self, attributes: Attributes, contents: impl FnOnce(&mut Self)) -> Module {
        let mark = self.scope.mark();
        let outer = std::mem::take(&mut self.exports);
        contents(self);
        self.scope.truncate(mark);
        Module {
            names: std::mem::replace(&mut self.exports, outer),
            is_auto_open: has_attribute(attributes, "AutoOpen"),
            requires_qualified_access: has_attribute(attributes, "RequireQualifiedAccess"),
            is_prefix: false,
        }
    }

    fn declarations(&mut self, declarations: &[ast::Declaration], statements: &mut Vec<Statement>) {
        for declaration in declarations {
            if self.unifier.is_exhausted {
                return;
            }
            self.declaration(declaration, statements);
            self.type_variables.clear();
        }
    }

    fn declaration(&mut self, declaration: &ast::Declaration, statements: &mut Vec<Statement>) {
        match *declaration {
            ast::Declaration::Let(ref group) => {
                self.let_group(group, Place::Module, statements);
                self.check_type_sizes(group.bindings[0].span);
            }
            ast::Declaration::Do(expression) => {
                statements.push(Statement::Do(match self.origin {
                    Origin::Interactive => self.infer(expression),
                    _ => self.statement(expression),
                }));
                self.check_type_sizes(expression.span);
            }
            ast::Declaration::Types(definitions) => {
                statements.extend(self.type_definitions(definitions));
                self.check_type_sizes(definitions[0].name.span);
            }
            ast::Declaration::Module(nested) => {
                self.module_path.push(nested.name.text.into());
                let module = self.module(nested.attributes, |this| this.declarations(nested.declarations, statements));
                self.module_path.pop();
                self.define_module(nested.name.text, module, nested.access);
            }
            ast::Declaration::ModuleAbbreviation { name, target } => {
                let modules = self.scope.modules_at(target, self.origin);
                if modules.is_empty() {
                    self.report_unknown_module(target);
                }
                modules.into_iter().for_each(|module| self.scope.modules.add(name.text, module, Access::Public));
            }
            ast::Declaration::Open(path) => self.open_declaration(path),
            ast::Declaration::Load { .. } => {}
        }
    }

    fn open_declaration(&mut self, path: Path) {
        if self.scope.modules_at(path, self.origin).iter().any(|module| module.requires_qualified_access) {
            let name = path.iter().map(|name| name.text).join(".");
            let error = Diagnostic::error("qualified-access", path[0].span, format!("`{name}` cannot be opened"));
            self.report(error.with_help(format!("it requires qualified access: write `{name}.` before its names")));
        }
        // Opening a namespace of .NET is harmless. What it would bring in is refused where it is used.
        if !self.open(path) && !matches!(path[0].text, "System" | "Microsoft" | "FSharp") {
            self.report_unknown_module(path);
        }
    }

    fn define_module(&mut self, name: &str, module: Module, access: Access) {
        let module = Arc::new(module);
        self.export(|names| &mut names.modules, name, module.clone(), access);
        if module.is_auto_open {
            self.scope.open(&module.names, self.origin);
        }
    }

    /// Defines a name of the current module.
    pub(super) fn export<T: Clone>(
        &mut self,
        table: fn(&mut Names) -> &mut Table<T>,
        name: &str,
        item: T,
        access: Access,
    ) {
        // All of a user's files make one assembly, so `internal` hides nothing there.
        let access = if access == Access::Internal && self.origin != Origin::Library { Access::Public } else { access };
        let in_scope = if access == Access::Private { Access::Public } else { access };
        let name: Arc<str> = name.into();
        table(self.scope).add(name.clone(), item.clone(), in_scope);
        table(&mut self.exports).add(name, item, access);
    }

    fn bind_last_value(&mut self, statements: &mut [Statement]) {
        let Some(last @ &mut Statement::Do(value)) = statements.last_mut() else { return };
        let (it, pattern) = self.temporary("it", self.type_of(value), self.program[value].span);
        self.program.variables[it].is_top_level = true;
        self.scope.values.add("it", Value::Variable(it), Access::Public);
        *last = Statement::Let { pattern, value };
    }
}

pub(super) fn has_attribute(attributes: Attributes, name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.text == name)
}

/// `solver/grid.fs` is the module `Grid`.
fn implicit_module_name(file_name: &str) -> String {
    let stem = std::path::Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
    let mut letters = stem.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
