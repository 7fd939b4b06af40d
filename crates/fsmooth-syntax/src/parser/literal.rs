//! The values of numbers and strings.

use crate::ast::{IntegerType, Literal};
use crate::token::Quotes;
use crate::{Diagnostic, Span};

/// Longer suffixes come before those that end them.
const INTEGER_SUFFIXES: [(&str, IntegerType); 10] = [
    ("uy", IntegerType::Byte),
    ("us", IntegerType::UInt16),
    ("ul", IntegerType::UInt32),
    ("UL", IntegerType::UInt64),
    ("uL", IntegerType::UInt64),
    ("s", IntegerType::Int16),
    ("l", IntegerType::Int32),
    ("u", IntegerType::UInt32),
    ("L", IntegerType::Int64),
    ("", IntegerType::Int32),
];

pub fn number(text: &str, span: Span) -> Result<Literal<'static>, Diagnostic> {
    let plain = text.replace('_', "");
    let is_negative = plain.starts_with('-');
    let unsigned = plain.trim_start_matches(['-', '+']);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        _ => (10, unsigned),
    };
    let integer = INTEGER_SUFFIXES.iter().find_map(|&(suffix, ty)| {
        let digits = digits.strip_suffix(suffix)?;
        (!digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))).then_some((digits, ty))
    });
    if let Some((digits, ty)) = integer {
        let value = u64::from_str_radix(digits, radix).ok().and_then(|n| integer_value(n, is_negative, radix, ty));
        return value.map(|value| Literal::Integer(value, ty)).ok_or_else(|| out_of_range(text, span, ty));
    }
    let float = match plain.strip_suffix(['f', 'F']) {
        _ if radix != 10 => bit_pattern(digits, radix).filter(|_| !is_negative),
        Some(digits) => digits.parse().ok().map(Literal::Float32),
        None => plain.parse().ok().map(Literal::Float),
    };
    float.ok_or_else(|| {
        Diagnostic::error("bad-number", span, format!("`{text}` is not a number of F~")).with_help(
            "write `1.0` (float), `1.0f` (float32), `1` (int), `1L` (int64), `1s`, `1us`, `1u`, `1UL` or `1uy`; \
             there is no `sbyte`, `nativeint`, `decimal` or `bigint`",
        )
    })
}

fn integer_value(magnitude: u64, is_negative: bool, radix: u32, ty: IntegerType) -> Option<i128> {
    let (least, greatest) = bounds(ty);
    let modulus = greatest - least + 1;
    let mut value = i128::from(magnitude);
    // Digits that are not decimal spell the bits, the sign bit among them.
    if radix != 10 && (greatest + 1..modulus).contains(&value) {
        value -= modulus;
    }
    if is_negative && value != least {
        value = -value;
    }
    (least..=greatest).contains(&value).then_some(value)
}

/// `0x3FF0000000000000LF` is 1.0.
fn bit_pattern(digits: &str, radix: u32) -> Option<Literal<'static>> {
    match digits.strip_suffix("lf") {
        Some(bits) => Some(Literal::Float32(f32::from_bits(u32::from_str_radix(bits, radix).ok()?))),
        None => Some(Literal::Float(f64::from_bits(u64::from_str_radix(digits.strip_suffix("LF")?, radix).ok()?))),
    }
}

fn bounds(ty: IntegerType) -> (i128, i128) {
    match ty {
        IntegerType::Byte => (0, u8::MAX.into()),
        IntegerType::Int16 => (i16::MIN.into(), i16::MAX.into()),
        IntegerType::UInt16 => (0, u16::MAX.into()),
        IntegerType::Int32 => (i32::MIN.into(), i32::MAX.into()),
        IntegerType::UInt32 => (0, u32::MAX.into()),
        IntegerType::Int64 => (i64::MIN.into(), i64::MAX.into()),
        IntegerType::UInt64 => (0, u64::MAX.into()),
    }
}

fn out_of_range(text: &str, span: Span, ty: IntegerType) -> Diagnostic {
    let (least, greatest) = bounds(ty);
    Diagnostic::error("bad-number", span, format!("`{text}` is outside the range of its type, {least} to {greatest}"))
        .with_help("end it with `L` for an int64 or `UL` for a uint64, or write it as a float")
}

/// The value of a string token, which includes its quotes.
pub fn string(token: &str) -> String {
    let quotes = Quotes::opening(token);
    unescape(&token[quotes.opener().len()..token.len() - quotes.closer().len()], quotes)
}

pub fn unescape(text: &str, quotes: Quotes) -> String {
    match quotes {
        Quotes::Triple => text.to_owned(),
        Quotes::Verbatim => text.replace("\"\"", "\""),
        Quotes::Plain => {
            // Escapes spell UTF-16 units, so two of them may make one character.
            let mut units = Vec::new();
            let mut rest = text;
            while let Some((before, after)) = rest.split_once('\\') {
                units.extend(before.encode_utf16());
                rest = escape(after, &mut units);
            }
            units.extend(rest.encode_utf16());
            String::from_utf16_lossy(&units)
        }
    }
}

/// Adds what the escape after a backslash stands for, and gives the text that follows it.
fn escape<'t>(text: &'t str, units: &mut Vec<u16>) -> &'t str {
    if let Some(next_line) = text.strip_prefix("\r\n").or(text.strip_prefix('\n')) {
        return next_line.trim_start_matches([' ', '\t']);
    }
    let code = |start: usize, end: usize, radix: u32| {
        let digits = text.get(start..end).filter(|digits| digits.chars().all(|digit| digit.is_digit(radix)))?;
        Some((u32::from_str_radix(digits, radix).ok()?, end))
    };
    let known = match text.bytes().next() {
        Some(b'n') => Some((10, 1)),
        Some(b't') => Some((9, 1)),
        Some(b'r') => Some((13, 1)),
        Some(b'a') => Some((7, 1)),
        Some(b'b') => Some((8, 1)),
        Some(b'v') => Some((11, 1)),
        Some(b'f') => Some((12, 1)),
        Some(itself @ (b'\\' | b'"' | b'\'')) => Some((itself.into(), 1)),
        Some(b'x') => code(1, 3, 16),
        Some(b'u') => code(1, 5, 16),
        Some(b'U') => code(1, 9, 16),
        _ => code(0, 3, 10).map(|(value, end)| (value % 256, end)),
    };
    // As in F#, a backslash that starts no escape stands for itself.
    let (value, length) = known.unwrap_or((b'\\'.into(), 0));
    match u16::try_from(value) {
        Ok(unit) => units.push(unit),
        Err(_) => {
            units.extend(&*char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf16(&mut [0; 2]))
        }
    }
    &text[length..]
}
