//! Layouts: concrete types without their names.

use std::ops::Index;
use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use fsmooth_infer::tree::{NumberType, Type, TypeId};
use fsmooth_ir::Scalar;
use rustc_hash::FxHashMap;

use super::Table;
use crate::refusal::Refusal;
use crate::specialiser::{Flow, Specialiser};

/// The most parts that one type may have. Nested records can double the count at every level.
const MAX_SIZE: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LayoutId(u32);
entity_impl!(LayoutId, "layout");

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Layout {
    Scalar(Scalar),
    Tuple(Rc<[LayoutId]>),
    /// At least two cases, each a tuple.
    Union(Rc<[LayoutId]>),
    Array(LayoutId),
    Function,
}

#[derive(Clone, Default)]
pub struct Layouts {
    entries: PrimaryMap<LayoutId, Entry>,
    ids: FxHashMap<Layout, LayoutId>,
}

#[derive(Clone)]
struct Entry {
    layout: Layout,
    size: usize,
    holds_function: bool,
    holds_array: bool,
    table: Option<Rc<Table>>,
}

impl Layouts {
    pub fn intern(&mut self, layout: Layout) -> LayoutId {
        *self.ids.entry(layout).or_insert_with_key(|layout| {
            let parts = match layout {
                Layout::Tuple(parts) | Layout::Union(parts) => parts,
                Layout::Array(element) => std::slice::from_ref(element),
                Layout::Scalar(_) | Layout::Function => &[],
            };
            let size = 1 + parts.iter().map(|&part| self.entries[part].size).sum::<usize>();
            let holds_function =
                *layout == Layout::Function || parts.iter().any(|&part| self.entries[part].holds_function);
            let holds_array =
                matches!(layout, Layout::Array(_)) || parts.iter().any(|&part| self.entries[part].holds_array);
            self.entries.push(Entry { layout: layout.clone(), size, holds_function, holds_array, table: None })
        })
    }

    pub fn holds_function(&self, layout: LayoutId) -> bool {
        self.entries[layout].holds_function
    }

    pub fn holds_array(&self, layout: LayoutId) -> bool {
        self.entries[layout].holds_array
    }

    /// How an array of these elements is stored.
    pub fn table(&mut self, element: LayoutId) -> Rc<Table> {
        let table = self.entries[element].table.take().unwrap_or_else(|| Rc::new(Table::new(self, element)));
        self.entries[element].table.insert(table).clone()
    }
}

impl Index<LayoutId> for Layouts {
    type Output = Layout;

    fn index(&self, layout: LayoutId) -> &Layout {
        &self.entries[layout].layout
    }
}

impl Specialiser<'_> {
    /// The layout of a type of the function being run.
    pub fn layout_of(&mut self, ty: TypeId) -> Flow<LayoutId> {
        let ty = self.concrete(ty);
        self.concrete_layout(ty)
    }

    /// The layout of the elements of an array type of the function being run.
    pub fn element_layout_of(&mut self, array: TypeId) -> Flow<LayoutId> {
        let layout = self.layout_of(array)?;
        let Layout::Array(element) = self.layouts[layout] else { panic!("the type is not an array") };
        Ok(element)
    }

    pub fn scalar_of(&mut self, ty: TypeId) -> Flow<Option<Scalar>> {
        let layout = self.layout_of(ty)?;
        Ok(if let Layout::Scalar(scalar) = self.layouts[layout] { Some(scalar) } else { None })
    }

    pub fn concrete_layout(&mut self, ty: TypeId) -> Flow<LayoutId> {
        if let Some(&layout) = self.layouts_of_types.get(&ty) {
            return Ok(layout);
        }
        let layout = match self.types[ty].clone() {
            // Nothing settled this variable, so no value of its type is ever made.
            Type::Unit | Type::Variable(_) => self.tuple_layout(&[])?,
            Type::Bool => Layout::Scalar(Scalar::Bool),
            Type::String => Layout::Scalar(Scalar::Ptr),
            Type::Number(number) => Layout::Scalar(scalar_of_number(number)),
            Type::Tuple(parts) => self.tuple_layout(&parts)?,
            Type::Function(..) => Layout::Function,
            Type::Array(element) => {
                let element = self.concrete_layout(element)?;
                if self.layouts.holds_function(element) {
                    return Err(self.refuse(Refusal::FunctionInArray));
                }
                Layout::Array(element)
            }
            Type::Named(definition, arguments) => {
                let mut cases = Vec::new();
                for case in 0..self.types[definition].case_count() {
                    let fields = self.types.field_types(definition, &arguments, case);
                    let fields = self.tuple_layout(&fields)?;
                    cases.push(self.layouts.intern(fields));
                }
                if let [only] = cases[..] { self.layouts[only].clone() } else { Layout::Union(cases.into()) }
            }
        };
        let layout = self.layouts.intern(layout);
        if self.layouts.entries[layout].size > MAX_SIZE {
            return Err(self.give_up(Refusal::TooLarge));
        }
        self.layouts_of_types.insert(ty, layout);
        Ok(layout)
    }

    fn tuple_layout(&mut self, parts: &[TypeId]) -> Flow<Layout> {
        parts.iter().map(|&part| self.concrete_layout(part)).collect::<Flow<_>>().map(Layout::Tuple)
    }
}

fn scalar_of_number(number: NumberType) -> Scalar {
    match number {
        NumberType::Float => Scalar::F64,
        NumberType::Float32 => Scalar::F32,
        NumberType::Int => Scalar::I32,
        NumberType::Int64 => Scalar::I64,
        NumberType::Int16 => Scalar::I16,
        NumberType::UInt16 => Scalar::U16,
        NumberType::UInt32 => Scalar::U32,
        NumberType::UInt64 => Scalar::U64,
        NumberType::Byte => Scalar::U8,
    }
}
