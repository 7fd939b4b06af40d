//! The types that cross to C, and the IR values that they cross as.

use fsmooth_infer::tree::{self, PatternId, PatternKind, Type, TypeId};
use fsmooth_ir::{Kind, Op, Parameter, Scalar, Value};

use super::Obstacle;
use crate::specialiser::Specialiser;
use crate::symbolic::{Layout, Symbolic};

pub enum CForm {
    /// A number, a truth value, a string, or an array of numbers or truth values.
    Plain(Kind),
    /// One value for each part. Unit has none, and `Cardinality` has one.
    Tuple(Vec<CForm>),
    /// `'a[,]`, as an array of rank two.
    Grid(Scalar),
}

impl CForm {
    pub fn of(cx: &mut Specialiser, ty: TypeId) -> Result<CForm, Obstacle> {
        let form = match cx.types[ty].clone() {
            Type::Unit => Some(CForm::Tuple(Vec::new())),
            Type::Tuple(parts) => {
                Some(CForm::Tuple(parts.iter().map(|&part| CForm::of(cx, part)).collect::<Result<_, _>>()?))
            }
            Type::String => Some(CForm::Plain(Scalar::Ptr.into())),
            Type::Named(definition, arguments) if Some(definition) == cx.types.array_2d => {
                numeric_kind(cx, arguments[0]).filter(|kind| kind.rank == 0).map(|kind| CForm::Grid(kind.scalar))
            }
            Type::Named(definition, arguments) if cx.types[definition].name == "Cardinality" => {
                let fields = cx.types.field_types(definition, &arguments, 0);
                let forms = fields.into_iter().map(|field| CForm::of(cx, field)).collect::<Result<_, _>>()?;
                (cx.types[definition].case_count() == 1).then_some(CForm::Tuple(forms))
            }
            _ => numeric_kind(cx, ty).map(CForm::Plain),
        };
        form.ok_or_else(|| {
            let shown = cx.types.display(ty);
            if is_generic(cx, ty) {
                let reason = format!("it is generic: C needs to know the type `{shown}`");
                return Obstacle {
                    reason,
                    help: "annotate its parameters, or export a function that calls it on one type",
                };
            }
            let help = "C takes numbers, strings, arrays of numbers, and tuples of those";
            Obstacle { reason: format!("the type `{shown}` has no C form"), help }
        })
    }

    /// Adds parameters to the current IR function, named as the pattern names them, and gives the value that they make.
    pub fn receive(
        &self,
        cx: &mut Specialiser,
        pattern: Option<PatternId>,
        default_name: &str,
        params: &mut Vec<Parameter>,
    ) -> Symbolic {
        let (name, patterns) = pattern.map_or((None, &[][..]), |pattern| names_in(cx.program, pattern));
        let name = name.unwrap_or(default_name);
        let kind = match *self {
            CForm::Plain(kind) => kind,
            CForm::Grid(scalar) => Kind { scalar, rank: 2 },
            CForm::Tuple(ref parts) => {
                return Symbolic::tuple(parts.iter().enumerate().map(|(position, part)| {
                    let name = if parts.len() == 1 { name.to_owned() } else { format!("{name}_{}", position + 1) };
                    part.receive(cx, patterns.get(position).copied(), &name, params)
                }));
            }
        };
        params.push(Parameter { name: name.to_owned(), kind });
        let param = cx.ir.param(kind);
        let mut value = param.into();
        if kind.rank > 0 {
            let scalar = cx.layouts.intern(Layout::Scalar(kind.scalar));
            let element = (1..kind.rank).fold(scalar, |element, _| cx.layouts.intern(Layout::Array(element)));
            value = Symbolic::Array(cx.new_array(element, [param][..].into()));
        }
        cx.name_value(&value, name);
        if let CForm::Grid(_) = self { Symbolic::tuple([value, cx.ir.shape(param)[1].into()]) } else { value }
    }

    /// The results for a value, or placeholders for a function that never returns.
    pub fn give(&self, cx: &mut Specialiser, value: Option<Symbolic>) -> Vec<Value> {
        let mut flat = Vec::new();
        match (self, value) {
            (CForm::Tuple(parts), value) => {
                for (position, part) in parts.iter().enumerate() {
                    flat.extend(part.give(cx, value.as_ref().map(|tuple| tuple.parts()[position].clone())));
                }
            }
            (&CForm::Plain(kind), None) => flat.push(cx.placeholder_of_kind(kind)),
            (&CForm::Grid(scalar), None) => flat.push(cx.placeholder_of_kind(Kind { scalar, rank: 2 })),
            (CForm::Plain(_), Some(value)) => cx.flatten(&value, &mut flat),
            (CForm::Grid(_), Some(value)) => {
                cx.flatten(&value, &mut flat);
                // With no rows, only the record knows the width.
                let [rows, width] = flat[..] else { unreachable!("a grid is its rows and its width") };
                let height = cx.ir.shape(rows)[0];
                flat = vec![cx.ir.emit(Op::Reshape, &[rows, height, width])];
            }
        }
        flat
    }
}

fn numeric_kind(cx: &mut Specialiser, ty: TypeId) -> Option<Kind> {
    match cx.types[ty] {
        Type::Bool | Type::Number(_) => cx.scalar_of(ty).ok()?.map(Kind::from),
        Type::Array(element) => numeric_kind(cx, element).map(|kind| Kind { rank: kind.rank + 1, ..kind }),
        _ => None,
    }
}

fn is_generic(cx: &Specialiser, ty: TypeId) -> bool {
    matches!(cx.types[ty], Type::Variable(_)) || cx.types[ty].children().any(|child| is_generic(cx, child))
}

/// The name that a pattern gives to all of its value, and the patterns for the parts of a tuple.
fn names_in(program: &tree::Program, pattern: PatternId) -> (Option<&str>, &[PatternId]) {
    match &program[pattern].kind {
        &PatternKind::Variable(variable) => (Some(&program[variable].name), &[]),
        PatternKind::Tuple(parts) | PatternKind::Case { fields: parts, .. } => (None, parts),
        _ => (None, &[]),
    }
}
