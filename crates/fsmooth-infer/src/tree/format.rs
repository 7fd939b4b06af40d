//! Format strings, parsed and paired with their arguments.

use super::ExpressionId;

/// Where formatted text goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    Output,
    Error,
    /// The text is the message of a failure, so the expression may have any type.
    Failure,
}

#[derive(Clone, Debug)]
pub enum Piece {
    /// Written as it is: `%%` is reduced, and the line end of a `printfn` is included.
    Text(String),
    Value(Specifier, ExpressionId),
}

/// `%[flags][width][.precision]conversion`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Specifier {
    pub conversion: Conversion,
    /// The flag `-`.
    pub left_align: bool,
    /// The flag `0`.
    pub zero_pad: bool,
    /// The flag `+`.
    pub plus_sign: bool,
    /// The flag ` `.
    pub space_sign: bool,
    pub width: Option<u32>,
    pub precision: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Conversion {
    /// `%d` or `%i`, of any integer.
    Decimal,
    /// `%u`, of any integer.
    Unsigned,
    /// `%x` or `%X`, of any integer.
    Hexadecimal { upper_case: bool },
    /// `%f`, of a `float` or `float32`.
    Fixed,
    /// `%e` or `%E`, of a `float` or `float32`.
    Exponent { upper_case: bool },
    /// `%g` or `%G`, of a `float` or `float32`.
    General { upper_case: bool },
    /// `%b`
    Bool,
    /// `%s`
    String,
    /// `%A`, of any type without a function in it.
    Structured,
    /// `%O`, or a bare `{hole}` of an interpolated string: .NET's `ToString` of a number, a `bool` or a string.
    #[default]
    Plain,
}

impl Piece {
    pub fn value(&self) -> Option<ExpressionId> {
        match self {
            Self::Text(_) => None,
            Self::Value(_, value) => Some(*value),
        }
    }
}
