//! The `printf` family. A format is read at compile time, and each of its conversions gives an argument's type.

use fsmooth_syntax::ast::{self, ExprKind};
use fsmooth_syntax::{Diagnostic, Span};
use itertools::Itertools;

use super::Inference;
use super::application::Argument;
use crate::class::{Class, DataUse};
use crate::names::Value;
use crate::tree::{Conversion, ExpressionId, ExpressionKind, Literal, Piece, Sink, Specifier, TypeId};

/// The greatest width or precision.
const FIELD_LIMIT: u32 = 1_000_000;

const CONVERSIONS: &str = "F~ has %d %i %u %x %f %e %g %b %s %A and %%";

enum Part {
    Text(String),
    Hole(Specifier),
}

/// A format, and the values of its holes if it is an interpolated string.
#[derive(Default)]
struct Format<'a> {
    parts: Vec<Part>,
    values: Vec<Argument<'a>>,
}

impl Inference<'_> {
    pub(super) fn print(
        &mut self,
        sink: Sink,
        ends_line: bool,
        arguments: &[Argument],
        expected: TypeId,
        span: Span,
    ) -> ExpressionId {
        let place = arguments.first().map_or(span, |&format| self.span_of(format));
        let Format { mut parts, mut values } = match self.read_format(arguments.first().and_then(|a| a.written())) {
            Ok(format) => format,
            Err((message, help)) => {
                let callee = self.refuse(Diagnostic::error("format", place, message).with_help(help));
                return self.apply(callee, arguments.get(1..).unwrap_or_default(), expected, span);
            }
        };
        values.extend(&arguments[1..]);
        match parts.last_mut() {
            _ if !ends_line => {}
            Some(Part::Text(text)) => text.push('\n'),
            _ => parts.push(Part::Text("\n".into())),
        }
        let holes = parts.iter().filter_map(|part| match part {
            Part::Hole(specifier) => Some(self.type_of_hole(specifier.conversion)),
            Part::Text(_) => None,
        });
        let holes = holes.collect_vec();
        let result = if sink == Sink::Failure { self.fresh() } else { self.common.unit };
        self.saturate(&holes, &values, expected, span, |this, values| {
            let mut values = values.into_iter();
            let pieces = parts.into_iter().filter_map(|part| match part {
                Part::Text(text) => Some(Piece::Text(text)),
                Part::Hole(specifier) => Some(Piece::Value(specifier, values.next()?)),
            });
            this.node(ExpressionKind::Print { sink, pieces: pieces.collect() }, result, span)
        })
    }

    fn read_format<'a>(&self, written: Option<ExprKind<'a>>) -> Result<Format<'a>, Complaint> {
        let parts = match written {
            Some(ExprKind::Interpolated(pieces)) => return interpolate(pieces),
            Some(ExprKind::Literal(ast::Literal::String(text))) => parse(text)?,
            Some(ExprKind::Path(path))
                if let Some((Value::Constant(Literal::String(text), _), [])) = self.find_value(path) =>
            {
                parse(&text)?
            }
            _ => {
                return Err((
                    "a format must be a string literal".into(),
                    "to print a string, write `printfn \"%s\" text`",
                ));
            }
        };
        Ok(Format { parts, values: Vec::new() })
    }

    fn type_of_hole(&mut self, conversion: Conversion) -> TypeId {
        self.unifier.fresh(match conversion {
            Conversion::Bool => return self.common.bool,
            Conversion::String => return self.common.string,
            Conversion::Decimal | Conversion::Unsigned | Conversion::Hexadecimal { .. } => Class::INTEGER,
            Conversion::Fixed | Conversion::Exponent { .. } | Conversion::General { .. } => Class::FLOAT,
            Conversion::Structured => Class::data(DataUse::Printed),
            Conversion::Plain => Class::PLAIN,
        })
    }
}

/// What is wrong with a format, and the way out.
type Complaint = (String, &'static str);

fn interpolate<'a>(pieces: &[ast::Piece<'a>]) -> Result<Format<'a>, Complaint> {
    let mut format = Format::default();
    let count_holes = |parts: &[Part]| parts.iter().filter(|part| matches!(part, Part::Hole(_))).count();
    let mut open_holes = 0;
    for piece in pieces {
        match *piece {
            ast::Piece::Text(text) => {
                let parts = parse(text)?;
                open_holes += count_holes(&parts);
                format.parts.extend(parts);
            }
            ast::Piece::Hole { value, alignment, format: style } => {
                match (open_holes, format.parts.last()) {
                    (0, _) => format.parts.push(Part::Hole(dotnet_specifier(alignment, style)?)),
                    (1, Some(Part::Hole(_))) if alignment.is_none() && style.is_none() => open_holes = 0,
                    _ => break,
                }
                format.values.push(Argument::Written(value));
            }
        }
    }
    if open_holes > 0 {
        let message = "in an interpolated string, a `%` conversion must be followed by a plain `{value}`";
        return Err((message.into(), "write `%d{count}`, or `%%` for a percent sign"));
    }
    Ok(format)
}

/// `{value,alignment:style}`
fn dotnet_specifier(alignment: Option<i32>, style: Option<&str>) -> Result<Specifier, Complaint> {
    let width = alignment.map(|alignment| alignment.unsigned_abs().min(FIELD_LIMIT));
    let aligned = Specifier { width, left_align: alignment.is_some_and(i32::is_negative), ..Specifier::default() };
    let Some(style) = style else { return Ok(aligned) };
    let mut rest = style.get(1..).unwrap_or_default();
    let precision = take_number(&mut rest)?;
    let (conversion, precision) = match style.chars().next() {
        Some('F' | 'f') if rest.is_empty() => (Conversion::Fixed, precision.or(Some(2))),
        Some(letter @ ('E' | 'e')) if rest.is_empty() => {
            (Conversion::Exponent { upper_case: letter == 'E' }, precision)
        }
        Some(letter @ ('X' | 'x')) if style.len() == 1 => (Conversion::Hexadecimal { upper_case: letter == 'X' }, None),
        _ => {
            return Err((
                format!("F~ lacks the .NET format `{style}`"),
                "use `F3`, `E3` or `X`, or a conversion such as `%08.3f{x}`",
            ));
        }
    };
    Ok(Specifier { conversion, precision, ..aligned })
}

fn parse(mut format: &str) -> Result<Vec<Part>, Complaint> {
    let (mut parts, mut text) = (Vec::new(), String::new());
    while let Some((before, after)) = format.split_once('%') {
        text += before;
        format = after;
        if let Some(after) = format.strip_prefix('%') {
            text.push('%');
            format = after;
        } else {
            parts.extend((!text.is_empty()).then(|| Part::Text(std::mem::take(&mut text))));
            parts.push(Part::Hole(take_specifier(&mut format)?));
        }
    }
    text += format;
    parts.extend((!text.is_empty()).then_some(Part::Text(text)));
    Ok(parts)
}

/// Reads what follows a `%`.
fn take_specifier(rest: &mut &str) -> Result<Specifier, Complaint> {
    let flags = take_while(rest, |c| "-0+ ".contains(c));
    let width = take_number(rest)?;
    let precision = if take_while(rest, |c| c == '.').is_empty() { None } else { take_number(rest)?.or(Some(0)) };
    let letter =
        rest.chars().next().ok_or(("this format ends in the middle of a `%` conversion".into(), CONVERSIONS))?;
    *rest = &rest[letter.len_utf8()..];
    let upper_case = letter.is_uppercase();
    let conversion = match letter {
        'f' | 'F' => Conversion::Fixed,
        'e' | 'E' => Conversion::Exponent { upper_case },
        'g' | 'G' => Conversion::General { upper_case },
        'd' | 'i' | 'u' | 'x' | 'X' | 'b' | 's' | 'A' | 'O' if precision.is_some() => {
            return Err((format!("`%{letter}` takes no precision"), "only %f, %e and %g do"));
        }
        'd' | 'i' => Conversion::Decimal,
        'u' => Conversion::Unsigned,
        'x' | 'X' => Conversion::Hexadecimal { upper_case },
        'b' => Conversion::Bool,
        's' => Conversion::String,
        'A' => Conversion::Structured,
        'O' => Conversion::Plain,
        '*' => {
            return Err(("a width or precision must be written in the format".into(), "write a number, as in `%8.3f`"));
        }
        _ => return Err((format!("there is no conversion `%{letter}`"), CONVERSIONS)),
    };
    let [left_align, zero_pad, plus_sign, space_sign] = ['-', '0', '+', ' '].map(|flag| flags.contains(flag));
    Ok(Specifier { conversion, left_align, zero_pad, plus_sign, space_sign, width, precision })
}

fn take_number(rest: &mut &str) -> Result<Option<u32>, Complaint> {
    let digits = take_while(rest, |c| c.is_ascii_digit());
    match digits.parse() {
        _ if digits.is_empty() => Ok(None),
        Ok(number) if number <= FIELD_LIMIT => Ok(Some(number)),
        _ => Err((format!("a width or precision cannot exceed {FIELD_LIMIT}"), "use a smaller one")),
    }
}

fn take_while<'a>(rest: &mut &'a str, accept: impl Fn(char) -> bool) -> &'a str {
    let (taken, left) = rest.split_at(rest.find(|c| !accept(c)).unwrap_or(rest.len()));
    *rest = left;
    taken
}
