//! The names that the library cannot define, because their types follow rules of their own.

use std::sync::Arc;

use fsmooth_syntax::ast::Access::{Internal, Public};

use crate::names::{Module, Names, TypeName, Value};
use crate::tree::{Case, Definition, Field, NumberType, Operator, Origin, Shape, Sink, Type, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Operator(Operator),
    And,
    Or,
    Print { sink: Sink, ends_line: bool },
    Primitive,
}

/// The scope in which the library's first file is checked.
pub fn scope(types: &mut Types) -> Names {
    let mut names = Names::default();
    add_values(&mut names);
    add_simple_types(&mut names, types);
    add_system_types(&mut names);
    add_generic_types(&mut names, types);
    names
}

fn add_values(names: &mut Names) {
    use Operator::{Add, Divide, Multiply, Negate, One, Plus, Remainder, Subtract, Zero};
    let operators = [Add, Subtract, Multiply, Divide, Remainder, Negate, Plus]
        .map(|operator| (operator.member_name(), Builtin::Operator(operator)));
    let others = [
        ("&&", Builtin::And),
        ("||", Builtin::Or),
        ("printf", Builtin::Print { sink: Sink::Output, ends_line: false }),
        ("printfn", Builtin::Print { sink: Sink::Output, ends_line: true }),
        ("eprintf", Builtin::Print { sink: Sink::Error, ends_line: false }),
        ("eprintfn", Builtin::Print { sink: Sink::Error, ends_line: true }),
        ("failwithf", Builtin::Print { sink: Sink::Failure, ends_line: false }),
    ];
    for (name, builtin) in operators.into_iter().chain(others) {
        names.values.add(name, Value::Builtin(builtin), Public);
    }
    names.values.add("primitive", Value::Builtin(Builtin::Primitive), Internal);

    let mut primitives = Module::default();
    for (name, operator) in [("GenericZero", Zero), ("GenericOne", One)] {
        primitives.names.values.add(name, Value::Builtin(Builtin::Operator(operator)), Public);
    }
    names.modules.add("LanguagePrimitives", Arc::new(primitives), Public);
}

fn add_simple_types(names: &mut Names, types: &mut Types) {
    use NumberType::{Byte, Float, Float32, Int, UInt32};
    let synonyms = [("double", Float), ("single", Float32), ("int32", Int), ("uint", UInt32), ("uint8", Byte)];
    let numbers = NumberType::ALL.map(|number| (number.name(), number)).into_iter().chain(synonyms);
    let others = [("unit", Type::Unit), ("bool", Type::Bool), ("string", Type::String)];
    for (name, ty) in numbers.map(|(name, number)| (name, Type::Number(number))).chain(others) {
        names.types.add(name, TypeName { generics: Vec::new(), ty: types.intern(ty) }, Public);
    }
}

/// .NET's names for the commonest types. The library adds its modules to the namespace.
fn add_system_types(names: &mut Names) {
    let mut system = Module::default();
    for (name, own) in
        [("Double", "float"), ("Single", "float32"), ("Int32", "int"), ("Int64", "int64"), ("Byte", "byte")]
    {
        let ty = names.types.get(own, Origin::Library).expect("the simple types come first");
        system.names.types.add(name, ty.clone(), Public);
    }
    names.modules.add("System", Arc::new(system), Public);
}

fn add_generic_types(names: &mut Names, types: &mut Types) {
    let generic = types.new_variable();
    let element = types.intern(Type::Variable(generic));
    let cases = vec![
        Case { name: "None".into(), fields: Vec::new() },
        Case { name: "Some".into(), fields: vec![Field { name: "Value".into(), ty: element }] },
    ];
    for (index, case) in cases.iter().enumerate() {
        let value = Value::Case(types.definitions.next_key(), index);
        names.values.add(&*case.name, value.clone(), Public);
        names.patterns.add(&*case.name, value, Public);
    }
    let shape = Shape::Union(cases);
    let option = Definition { name: "option".into(), generics: vec![generic], shape, members: Vec::new() };
    let option = Type::Named(types.definitions.push(option), [element].into());
    for (name, ty) in [("array", Type::Array(element)), ("option", option.clone()), ("Option", option)] {
        names.types.add(name, TypeName { generics: vec![generic], ty: types.intern(ty) }, Public);
    }
}
