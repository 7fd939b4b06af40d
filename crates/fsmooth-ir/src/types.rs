//! The types of values.

use crate::{Value, Values};

/// The type of a number, a truth value or an address. Signedness is part of the type, not of the operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
    /// An address. Before memory is explicit it is a string: static, NUL-terminated UTF-8.
    Ptr,
}

impl Scalar {
    /// The size in memory.
    pub fn bytes(self) -> u32 {
        match self {
            Scalar::Bool | Scalar::U8 => 1,
            Scalar::I16 | Scalar::U16 => 2,
            Scalar::I32 | Scalar::U32 | Scalar::F32 => 4,
            Scalar::I64 | Scalar::U64 | Scalar::F64 | Scalar::Ptr => 8,
        }
    }

    pub fn bits(self) -> u32 {
        8 * self.bytes()
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::F32 | Scalar::F64)
    }

    pub fn is_integer(self) -> bool {
        !matches!(self, Scalar::Bool | Scalar::F32 | Scalar::F64 | Scalar::Ptr)
    }

    /// Whether this is a signed integer type.
    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    /// The least and the greatest value of a type that is not a float.
    pub fn limits(self) -> (i128, i128) {
        match self {
            Scalar::Bool => (0, 1),
            _ if self.is_signed() => (-(1 << (self.bits() - 1)), (1 << (self.bits() - 1)) - 1),
            _ => (0, (1 << self.bits()) - 1),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    /// So many lanes. A vector of `Bool` is a mask.
    Vector(Scalar, u8),
    /// A dense, rectangular array. Its extents are ordinary `I32` values, never negative, outermost first.
    /// Those after a zero extent mean nothing and are never compared.
    Array(Scalar, Values),
}

impl Type {
    /// The type itself, or that of its lanes or elements.
    pub fn scalar(&self) -> Scalar {
        match *self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Array(scalar, _) => scalar,
        }
    }

    /// The extents; none unless this is an array.
    pub fn shape(&self) -> &[Value] {
        match self {
            Type::Array(_, shape) => shape,
            _ => &[],
        }
    }

    pub fn lanes(&self) -> Option<u8> {
        match *self {
            Type::Vector(_, lanes) => Some(lanes),
            _ => None,
        }
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Type::Array(..))
    }

    pub fn kind(&self) -> Kind {
        Kind { scalar: self.scalar(), rank: self.shape().len() }
    }

    /// An array of this shape, or a scalar if the shape is empty.
    pub fn shaped(scalar: Scalar, shape: &[Value]) -> Type {
        if shape.is_empty() { Type::Scalar(scalar) } else { Type::Array(scalar, shape.into()) }
    }

    /// The same lanes or extents, holding another scalar type.
    pub fn holding(&self, scalar: Scalar) -> Type {
        match *self {
            Type::Vector(_, lanes) => Type::Vector(scalar, lanes),
            _ => Type::shaped(scalar, self.shape()),
        }
    }

    pub fn map_extents(&self, replace: impl FnMut(Value) -> Value) -> Type {
        match self {
            Type::Array(scalar, shape) => Type::Array(*scalar, shape.iter().copied().map(replace).collect()),
            _ => self.clone(),
        }
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type::Scalar(scalar)
    }
}

/// A type without its extents: a scalar (rank 0) or an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub scalar: Scalar,
    pub rank: usize,
}

impl From<Scalar> for Kind {
    fn from(scalar: Scalar) -> Kind {
        Kind { scalar, rank: 0 }
    }
}
