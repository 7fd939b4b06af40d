//! What a type variable may stand for.

use crate::tree::{NumberType, Type};

/// A set of types. A variable's class narrows as its uses are seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    /// One bit for each number type, then for `string`, `bool` and all other types.
    kinds: u16,
    /// Set if the type must not hold a function.
    pub data_use: Option<DataUse>,
}

/// Why a type must not hold a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataUse {
    ArrayElement,
    Compared,
    Printed,
}

const fn bit(number: NumberType) -> u16 {
    1 << number as u16
}

const STRING: u16 = 1 << NumberType::ALL.len();
const BOOL: u16 = STRING << 1;
const OTHER: u16 = STRING << 2;

impl Class {
    pub const ANY: Self = Self::of(Self::PLAIN.kinds | OTHER);
    pub const NUMBER: Self = Self::of(STRING - 1);
    pub const FLOAT: Self = Self::of(bit(NumberType::Float) | bit(NumberType::Float32));
    pub const INTEGER: Self = Self::of(Self::NUMBER.kinds & !Self::FLOAT.kinds);
    pub const SIGNED: Self =
        Self::of(Self::FLOAT.kinds | bit(NumberType::Int) | bit(NumberType::Int64) | bit(NumberType::Int16));
    pub const CONVERTIBLE: Self = Self::of(Self::NUMBER.kinds | STRING);
    /// What an `int` can be given for.
    pub const WIDENED_INT: Self = Self::of(bit(NumberType::Int) | bit(NumberType::Int64) | bit(NumberType::Float));
    /// What a bare hole of an interpolated string can print.
    pub const PLAIN: Self = Self::of(Self::CONVERTIBLE.kinds | BOOL);

    const fn of(kinds: u16) -> Self {
        Self { kinds, data_use: None }
    }

    pub fn data(data_use: DataUse) -> Self {
        Self { data_use: Some(data_use), ..Self::ANY }
    }

    /// In the library, a type variable's name gives its class.
    pub fn of_library_variable(name: &str) -> Self {
        let classes = [
            ("number", Self::NUMBER),
            ("integer", Self::INTEGER),
            ("float", Self::FLOAT),
            ("signed", Self::SIGNED),
            ("convertible", Self::CONVERTIBLE),
        ];
        classes.into_iter().find(|(prefix, _)| name.starts_with(prefix)).map_or(Self::ANY, |(_, class)| class)
    }

    /// The types in both classes, if there are any.
    pub fn meet(self, other: Self) -> Option<Self> {
        let kinds = self.kinds & other.kinds;
        (kinds != 0).then_some(Self { kinds, data_use: self.data_use.or(other.data_use) })
    }

    /// Looks at the outermost constructor only.
    pub fn admits(self, ty: &Type) -> bool {
        let kind = match ty {
            Type::Number(number) => bit(*number),
            Type::String => STRING,
            Type::Bool => BOOL,
            _ => OTHER,
        };
        self.kinds & kind != 0
    }

    pub fn is_within(self, other: Self) -> bool {
        self.kinds & !other.kinds == 0
    }

    /// Whether only an `inline` function can be generic in a variable of this class.
    pub fn needs_inline(self) -> bool {
        self.is_within(Self::CONVERTIBLE)
    }

    /// The type of a variable that nothing has settled.
    pub fn default_type(self) -> Type {
        match self {
            Self::ANY => Type::Unit,
            _ if self.is_within(Self::FLOAT) => Type::Number(NumberType::Float),
            _ => Type::Number(NumberType::Int),
        }
    }

    /// The class in words, unless it admits every kind of type.
    pub fn description(self) -> Option<&'static str> {
        let descriptions = [
            (Self::FLOAT, "a `float` or `float32`"),
            (Self::INTEGER, "an integer"),
            (Self::SIGNED, "a signed number"),
            (Self::NUMBER, "a number"),
            (Self::CONVERTIBLE, "a number or a string"),
            (Self::PLAIN, "a number, a `bool` or a string"),
        ];
        descriptions.into_iter().find(|&(class, _)| self.is_within(class)).map(|(_, text)| text)
    }
}
