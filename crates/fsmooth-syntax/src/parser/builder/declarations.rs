use std::ops::Range;

use super::Builder;
use crate::ast::*;
use crate::{Diagnostic, Span};

/// What the grammar takes in a file or a module; the builder checks that it is in its place.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Header(Header<'a>, Span),
    Declaration(Declaration<'a>),
}

#[derive(Clone, Copy)]
pub enum Modifier<'a> {
    Inline,
    Mutable,
    Access(Access),
    Attributes(Attributes<'a>),
}

impl<'a> Builder<'a, '_> {
    pub fn file(&mut self, items: Vec<Item<'a>>) -> File<'a> {
        match items[..] {
            [Item::Header(header, _), ref rest @ ..] => {
                File { header: Some(header), declarations: self.declarations(rest) }
            }
            _ => File { header: None, declarations: self.declarations(&items) },
        }
    }

    pub fn header(
        &self,
        kind: HeaderKind,
        attributes: Attributes<'a>,
        access: Option<Access>,
        path: Path<'a>,
        tokens: Range<usize>,
    ) -> Item<'a> {
        let path = if kind == HeaderKind::Namespace && path[0].text == "global" { &path[1..] } else { path };
        Item::Header(Header { kind, attributes, access: access.unwrap_or(Access::Public), path }, self.span(tokens))
    }

    pub fn module(
        &mut self,
        attributes: Attributes<'a>,
        access: Option<Access>,
        name: Name<'a>,
        items: Vec<Item<'a>>,
    ) -> Declaration<'a> {
        let declarations = self.declarations(&items);
        if let [Declaration::Do(Expr { kind: ExprKind::Path(target), .. })] = declarations {
            return Declaration::ModuleAbbreviation { name, target };
        }
        for declaration in declarations {
            if let Declaration::Load { span, .. } = *declaration {
                let error = Diagnostic::error("misplaced-load", span, "`#load` cannot be inside a module");
                self.errors.push(error.with_help("move it to the top of the file"));
            }
        }
        Declaration::Module(Module { attributes, access: access.unwrap_or(Access::Public), name, declarations })
    }

    fn declarations(&mut self, items: &[Item<'a>]) -> &'a [Declaration<'a>] {
        let mut declarations = Vec::new();
        for item in items {
            match *item {
                Item::Declaration(declaration) => declarations.push(declaration),
                Item::Header(_, span) => self.errors.push(
                    Diagnostic::error("misplaced-header", span, "a file has one header, before all its declarations")
                        .with_help("start a nested module with `module Name =`, and indent its declarations"),
                ),
            }
        }
        self.slice(declarations)
    }

    pub fn loads(&self, paths: Vec<usize>) -> Vec<Item<'a>> {
        let load = |at| Item::Declaration(Declaration::Load { path: self.string(at), span: self.tokens[at].span });
        paths.into_iter().map(load).collect()
    }

    pub fn top_level(&mut self, statements: Vec<Statement<'a>>) -> Declaration<'a> {
        match statements[..] {
            [Statement::Let(bindings)] => Declaration::Let(bindings),
            _ => {
                let block = self.block(statements);
                Declaration::Do(self.alloc(block))
            }
        }
    }

    pub fn types(
        &self,
        attributes: Attributes<'a>,
        first: TypeDefinition<'a>,
        rest: Vec<TypeDefinition<'a>>,
    ) -> Declaration<'a> {
        let attributes = self.slice([attributes, first.attributes].concat());
        Declaration::Types(self.prepend(TypeDefinition { attributes, ..first }, rest))
    }

    pub fn binding(
        &self,
        head: BindingHead<'a>,
        annotation: Option<Type<'a>>,
        body: Expr<'a>,
        tokens: Range<usize>,
    ) -> Binding<'a> {
        Binding {
            doc: None,
            attributes: &[],
            access: Access::Public,
            is_inline: false,
            is_mutable: false,
            head,
            annotation: annotation.map(|ty| self.alloc(ty)),
            body: self.alloc(body),
            span: self.span(tokens),
        }
    }

    pub fn modify(&self, modifiers: Vec<Modifier<'a>>, binding: Binding<'a>) -> Binding<'a> {
        modifiers.into_iter().fold(binding, |binding, modifier| match modifier {
            Modifier::Inline => Binding { is_inline: true, ..binding },
            Modifier::Mutable => Binding { is_mutable: true, ..binding },
            Modifier::Access(access) => Binding { access, ..binding },
            Modifier::Attributes(more) => self.with_attributes(more, binding),
        })
    }

    /// Gives a binding what comes before its keyword: attributes, and a `///` comment before or among them.
    pub fn introduce(&self, first: usize, attributes: Attributes<'a>, binding: Binding<'a>) -> Binding<'a> {
        let mut before = self.tokens[first..].iter().take_while(|token| token.span.start < binding.span.start);
        let doc = before.find_map(|token| self.docs.get(&token.span.start));
        Binding { doc: doc.map(|doc| &*self.arena.alloc_str(doc)), ..self.with_attributes(attributes, binding) }
    }

    fn with_attributes(&self, attributes: Attributes<'a>, binding: Binding<'a>) -> Binding<'a> {
        Binding { attributes: self.slice([attributes, binding.attributes].concat()), ..binding }
    }

    pub fn attribute(&self, path: Path<'a>) -> Name<'a> {
        let name = path[path.len() - 1];
        Name { text: name.text.strip_suffix("Attribute").unwrap_or(name.text), ..name }
    }

    pub fn named_head(
        &self,
        name: Name<'a>,
        type_parameters: &'a [Name<'a>],
        parameters: Vec<Pattern<'a>>,
    ) -> BindingHead<'a> {
        BindingHead::Named { name, type_parameters, parameters: self.slice(parameters) }
    }

    pub fn value_head(&self, pattern: Pattern<'a>) -> BindingHead<'a> {
        match pattern.kind {
            PatternKind::Path(&[name]) => self.named_head(name, &[], Vec::new()),
            _ => BindingHead::Pattern(self.alloc(pattern)),
        }
    }
}
