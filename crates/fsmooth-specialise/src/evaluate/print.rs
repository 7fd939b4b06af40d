//! Format strings. The library writes each number, truth value and string; `%A` walks to them here.

use std::rc::Rc;

use fsmooth_infer::tree::{Conversion, DefinitionId, Piece, Shape, Sink, Specifier, Type, TypeId};
use fsmooth_ir::{Foreign, Value};

use crate::call::{Code, Target};
use crate::specialiser::{Flow, Specialiser};
use crate::symbolic::Symbolic;

/// Where `%A` writes a value.
#[derive(Clone, Copy)]
struct Cursor {
    stream: Value,
    /// The column at which the value starts, not counting the width of values before it. A record's fields line up.
    indent: usize,
    /// Whether it follows the name of a union case, so that it needs parentheses if it has spaces of its own.
    is_argument: bool,
}

impl Specialiser<'_> {
    pub(super) fn print(&mut self, sink: Sink, pieces: &[Piece]) -> Flow {
        let operands: Vec<_> = pieces.iter().filter_map(Piece::value).collect();
        let mut values = self.evaluate_all(&operands)?.into_iter();
        let stream = self.int(match sink {
            Sink::Failure => 0,
            Sink::Output => 1,
            Sink::Error => 2,
        });
        for piece in pieces {
            match *piece {
                Piece::Text(ref text) => self.write(stream, text),
                Piece::Value(specifier, operand) => {
                    let value = values.next().expect("each operand has a value");
                    let ty = self.concrete(self.program[operand].ty);
                    match value {
                        Symbolic::Scalar(_) => self.format(stream, specifier, &value, ty)?,
                        _ => self.show(stream, &value, ty, 0)?,
                    };
                }
            }
        }
        if sink == Sink::Failure { Err(self.fail_with_written_text()) } else { Ok(Symbolic::unit()) }
    }

    /// `%A`
    pub fn show(&mut self, stream: Value, value: &Symbolic, ty: TypeId, indent: usize) -> Flow {
        self.show_at(Cursor { stream, indent, is_argument: false }, value, ty)?;
        Ok(Symbolic::unit())
    }

    fn format(&mut self, stream: Value, specifier: Specifier, value: &Symbolic, ty: TypeId) -> Flow {
        let name = match specifier.conversion {
            Conversion::Decimal => "Format.decimal",
            Conversion::Unsigned => "Format.unsigned",
            Conversion::Hexadecimal { upper_case: false } => "Format.hex",
            Conversion::Hexadecimal { upper_case: true } => "Format.upperHex",
            Conversion::Fixed => "Format.fixedPoint",
            Conversion::Exponent { upper_case: false } => "Format.exponential",
            Conversion::Exponent { upper_case: true } => "Format.upperExponential",
            Conversion::General { upper_case: false } => "Format.general",
            Conversion::General { upper_case: true } => "Format.upperGeneral",
            Conversion::Bool => "Format.boolean",
            Conversion::String => "Format.text",
            Conversion::Structured => "Format.structured",
            Conversion::Plain => "Format.plain",
        };
        let flags = [specifier.left_align, specifier.zero_pad, specifier.plus_sign, specifier.space_sign];
        let flags = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | i32::from(flag));
        let (width, precision) = (specifier.width.unwrap_or(0), specifier.precision.map_or(-1, u32::cast_signed));
        let [flags, width, precision] = [flags, width.cast_signed(), precision].map(|x| self.ir.intern(x).into());
        self.call_library(name, &[ty], &[stream.into(), flags, width, precision, value.clone()])
    }

    fn show_at(&mut self, cursor: Cursor, value: &Symbolic, ty: TypeId) -> Flow<()> {
        self.step()?;
        match self.types[ty].clone() {
            Type::Bool | Type::String | Type::Number(_) => {
                let specifier = Specifier { conversion: Conversion::Structured, ..Specifier::default() };
                self.format(cursor.stream, specifier, value, ty)?;
            }
            Type::Unit | Type::Variable(_) => self.write(cursor.stream, "()"),
            Type::Function(..) => self.write(cursor.stream, "<fun>"),
            Type::Tuple(types) => self.show_tuple(cursor, value, &types)?,
            Type::Array(element) => self.show_elements("Format.array", cursor, value, element)?,
            Type::Named(definition, arguments) if Some(definition) == self.types.array_2d => {
                self.show_elements("Format.grid", cursor, value, arguments[0])?;
            }
            Type::Named(definition, arguments) => {
                let case = |cx: &mut Self, number, fields: &Symbolic| {
                    cx.show_case(cursor, definition, &arguments, number, fields).map(|()| Symbolic::unit())
                };
                match value {
                    Symbolic::Variant(variant) => self.each_case(variant, &case)?,
                    _ => case(self, 0, value)?,
                };
            }
        }
        Ok(())
    }

    fn show_elements(&mut self, writer: &str, cursor: Cursor, array: &Symbolic, element: TypeId) -> Flow<()> {
        let target = Target::Show { ty: element, indent: cursor.indent + "[|".len() };
        let show = self.closure(Code { target, substitution: Rc::default(), site: None }, vec![cursor.stream.into()]);
        self.call_library(writer, &[element], &[cursor.stream.into(), show, array.clone()]).map(drop)
    }

    fn show_tuple(&mut self, cursor: Cursor, tuple: &Symbolic, types: &[TypeId]) -> Flow<()> {
        for (position, (part, &ty)) in tuple.parts().iter().zip(types).enumerate() {
            self.write(cursor.stream, if position == 0 { "(" } else { ", " });
            self.show(cursor.stream, part, ty, cursor.indent + 1)?;
        }
        self.write(cursor.stream, ")");
        Ok(())
    }

    /// A record, or one case of a union.
    fn show_case(
        &mut self,
        cursor: Cursor,
        definition: DefinitionId,
        arguments: &[TypeId],
        number: usize,
        fields: &Symbolic,
    ) -> Flow<()> {
        let Cursor { stream, indent, is_argument } = cursor;
        let types = self.types.field_types(definition, arguments, number);
        match &self.program[definition].shape {
            Shape::Record(declared) => {
                for (position, (field, part)) in declared.iter().zip(fields.parts()).enumerate() {
                    let opening = if position == 0 { "{".to_owned() } else { format!("\n{:indent$} ", "") };
                    self.write(stream, &format!("{opening} {} = ", field.name));
                    self.show(stream, part, types[position], indent + field.name.chars().count() + "{  = ".len())?;
                }
                self.write(stream, " }");
            }
            Shape::Union(cases) if types.is_empty() => self.write(stream, &cases[number].name),
            Shape::Union(cases) => {
                let opening = format!("{}{} ", if is_argument { "(" } else { "" }, cases[number].name);
                self.write(stream, &opening);
                let inner = Cursor { stream, indent: indent + opening.chars().count(), is_argument: true };
                match types[..] {
                    [only] => self.show_at(inner, &fields.parts()[0], only)?,
                    _ => self.show_tuple(inner, fields, &types)?,
                }
                if is_argument {
                    self.write(stream, ")");
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, stream: Value, text: &str) {
        // A string ends at its first NUL, so text that holds one goes as bytes.
        let (function, text) = if text.contains('\0') {
            let bytes: Vec<_> = text.bytes().map(|byte| self.ir.intern(byte)).collect();
            (Foreign::WriteBytes, self.ir.array(&bytes))
        } else {
            (Foreign::WriteText, self.ir.text(text))
        };
        self.ir.foreign(function, &[stream, text]);
    }
}
