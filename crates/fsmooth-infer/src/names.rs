//! What names mean. One structure serves as the lexical scope and as the contents of a module.

use std::sync::Arc;

use fsmooth_syntax::ast::{Access, Path};
use rustc_hash::FxHashMap;

use crate::builtins::Builtin;
use crate::tree::{DefinitionId, FunctionId, Literal, Origin, TypeId, TypeVariable, VariableId};

/// F#'s five kinds of name, which do not hide each other.
#[derive(Clone, Default)]
pub struct Names {
    pub values: Table<Value>,
    /// The names that a pattern tests for and does not bind.
    pub patterns: Table<Value>,
    pub types: Table<TypeName>,
    /// Modules of one name add to each other, and the newest is searched first.
    pub modules: Table<Arc<Module>>,
    /// The records that have a field of a given name.
    pub labels: Table<DefinitionId>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Variable(VariableId),
    Function(FunctionId),
    /// A `[<Literal>]`.
    Constant(Literal, TypeId),
    Case(DefinitionId, usize),
    /// The overloads of a static member.
    Members(Vec<FunctionId>),
    Builtin(Builtin),
}

/// A record, a union, a built-in type or an abbreviation.
#[derive(Clone, Debug)]
pub struct TypeName {
    pub generics: Vec<TypeVariable>,
    pub ty: TypeId,
}

#[derive(Clone, Default)]
pub struct Module {
    pub names: Names,
    pub is_auto_open: bool,
    pub requires_qualified_access: bool,
    /// The `A` of a header `module A.B`, which holds only `B`.
    pub is_prefix: bool,
}

/// The size of a [`Names`], to cut it back to.
#[derive(Clone, Copy, Debug)]
pub struct Mark([usize; 5]);

impl Names {
    /// The first result of `find`, which is offered these names with the whole path, and then the contents of each
    /// module that the path leads through with the rest of the path.
    pub fn search<'p, T>(
        &self,
        path: Path<'p>,
        viewer: Origin,
        find: &mut impl FnMut(&Names, Path<'p>) -> Option<T>,
    ) -> Option<T> {
        find(self, path).or_else(|| {
            let (first, rest) = path.split_first().filter(|(_, rest)| !rest.is_empty())?;
            self.modules.all(first.text, viewer).find_map(|module| module.names.search(rest, viewer, find))
        })
    }

    /// Every module at `path`, oldest first.
    pub fn modules_at(&self, path: Path, viewer: Origin) -> Vec<Arc<Module>> {
        let mut found = Vec::new();
        self.search(path, viewer, &mut |names, rest| {
            if let [last] = rest {
                found.extend(names.modules.all(last.text, viewer).cloned());
            }
            None::<()>
        });
        found.reverse();
        found
    }

    /// Brings in what `viewer` may see of a module, and of the `[<AutoOpen>]` modules in it.
    pub fn open(&mut self, module: &Names, viewer: Origin) {
        self.values.include(&module.values, viewer);
        self.patterns.include(&module.patterns, viewer);
        self.types.include(&module.types, viewer);
        self.modules.include(&module.modules, viewer);
        self.labels.include(&module.labels, viewer);
        for entry in module.modules.visible(viewer).filter(|entry| entry.item.is_auto_open) {
            self.open(&entry.item.names, viewer);
        }
    }

    pub fn mark(&self) -> Mark {
        Mark([self.values.len(), self.patterns.len(), self.types.len(), self.modules.len(), self.labels.len()])
    }

    pub fn truncate(&mut self, Mark([values, patterns, types, modules, labels]): Mark) {
        self.values.truncate(values);
        self.patterns.truncate(patterns);
        self.types.truncate(types);
        self.modules.truncate(modules);
        self.labels.truncate(labels);
    }
}

/// Names in order of definition, where a later one hides an earlier one.
#[derive(Clone)]
pub struct Table<T> {
    entries: Vec<Entry<T>>,
    newest: FxHashMap<Arc<str>, usize>,
}

#[derive(Clone)]
struct Entry<T> {
    name: Arc<str>,
    item: T,
    /// `Internal` means internal to the library.
    access: Access,
    hides: Option<usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), newest: FxHashMap::default() }
    }
}

impl<T: Clone> Table<T> {
    pub fn add(&mut self, name: impl Into<Arc<str>>, item: T, access: Access) {
        let name = name.into();
        let hides = self.newest.insert(name.clone(), self.entries.len());
        self.entries.push(Entry { name, item, access, hides });
    }

    pub fn get(&self, name: &str, viewer: Origin) -> Option<&T> {
        self.all(name, viewer).next()
    }

    /// Newest first.
    pub fn all<'a>(&'a self, name: &str, viewer: Origin) -> impl Iterator<Item = &'a T> + use<'a, T> {
        self.chain(name).filter(move |entry| entry.is_visible(viewer)).map(|entry| &entry.item)
    }

    pub fn is_private(&self, name: &str) -> bool {
        self.chain(name).any(|entry| entry.access == Access::Private)
    }

    pub fn names(&self, viewer: Origin) -> impl Iterator<Item = &str> {
        self.visible(viewer).map(|entry| &*entry.name)
    }

    pub fn newest(&self) -> Option<&T> {
        self.entries.last().map(|entry| &entry.item)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn truncate(&mut self, length: usize) {
        for entry in self.entries.drain(length..).rev() {
            match entry.hides {
                Some(hidden) => self.newest.insert(entry.name, hidden),
                None => self.newest.remove(&entry.name),
            };
        }
    }

    fn include(&mut self, other: &Self, viewer: Origin) {
        for entry in other.visible(viewer) {
            self.add(entry.name.clone(), entry.item.clone(), entry.access);
        }
    }

    fn visible(&self, viewer: Origin) -> impl Iterator<Item = &Entry<T>> {
        self.entries.iter().filter(move |entry| entry.is_visible(viewer))
    }

    fn chain<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Entry<T>> + use<'a, T> {
        std::iter::successors(self.newest.get(name).copied(), |&at| self.entries[at].hides).map(|at| &self.entries[at])
    }
}

impl<T> Entry<T> {
    fn is_visible(&self, viewer: Origin) -> bool {
        self.access == Access::Public || (self.access == Access::Internal && viewer == Origin::Library)
    }
}
