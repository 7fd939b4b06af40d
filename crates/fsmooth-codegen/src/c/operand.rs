//! Types and expressions, as C spells them.

use std::fmt;

use fsmooth_ir::{Constant, Scalar};

use crate::header::c_type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub scalar: Scalar,
    /// 1 for a scalar.
    pub lanes: u8,
}

impl Type {
    pub fn is_vector(self) -> bool {
        self.lanes > 1
    }

    pub fn bits(self) -> u32 {
        self.scalar.bits() * u32::from(self.lanes)
    }

    /// As many lanes, of another type.
    pub fn holding(self, scalar: Scalar) -> Type {
        Type { scalar, ..self }
    }

    /// Unsigned integers of the same size, in which arithmetic wraps. A mask is its own bits.
    pub fn as_bits(self) -> Type {
        self.holding(match (self.scalar, self.scalar.bytes()) {
            (Scalar::Bool, _) | (_, 1) => self.scalar,
            (_, 2) => Scalar::U16,
            (_, 4) => Scalar::U32,
            _ => Scalar::U64,
        })
    }

    pub fn declare(self, declarator: impl fmt::Display) -> String {
        let ty = self.to_string();
        format!("{ty}{}{declarator}", if ty.ends_with('*') { "" } else { " " })
    }

    /// The text must bind as tightly as a cast does.
    pub fn operand(self, text: impl fmt::Display) -> Operand {
        Operand { text: text.to_string(), ty: self, constant: None }
    }

    /// A scalar as a lane of this vector holds it: a truth value fills all of its bits, and an address is a number.
    pub fn as_lane(self, scalar: impl fmt::Display) -> String {
        match self.scalar {
            Scalar::Bool => format!("-(int)({scalar})"),
            Scalar::Ptr => format!("(uintptr_t)({scalar})"),
            _ => scalar.to_string(),
        }
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type { scalar, lanes: 1 }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.scalar, self.lanes) {
            (Scalar::Ptr, 1) => write!(out, "char *"),
            (scalar, 1) => write!(out, "{}", c_type(scalar)),
            (Scalar::Bool, lanes) => write!(out, "fs_mask{lanes}"),
            (Scalar::Ptr, lanes) => write!(out, "fs_u64x{lanes}"),
            (scalar, lanes) => write!(out, "fs_{}x{lanes}", suffix(scalar)),
        }
    }
}

/// How the names of helpers end, as in `fs_add_i32`.
pub fn suffix(scalar: Scalar) -> String {
    format!("{scalar:?}").to_lowercase()
}

/// An expression without effects, which needs no brackets beside an operator.
#[derive(Clone)]
pub struct Operand {
    text: String,
    pub ty: Type,
    pub constant: Option<Constant>,
}

impl Operand {
    /// One lane of a vector. A scalar is the same in every lane.
    pub fn lane(&self, lane: impl fmt::Display) -> Operand {
        let ty = Type::from(self.ty.scalar);
        match self.ty.scalar {
            _ if !self.ty.is_vector() => self.clone(),
            Scalar::Bool => ty.operand(format_args!("({self}[{lane}] != 0)")),
            Scalar::Ptr => ty.operand(format_args!("(char *)(uintptr_t){self}[{lane}]")),
            _ => ty.operand(format_args!("{self}[{lane}]")),
        }
    }
}

impl From<Constant> for Operand {
    fn from(constant: Constant) -> Operand {
        Operand { text: literal(constant), ty: constant.scalar().into(), constant: Some(constant) }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

fn literal(constant: Constant) -> String {
    let (scalar, float, integer) = (constant.scalar(), constant.to_float(), constant.to_integer());
    match scalar {
        Scalar::Bool => constant.is_true().to_string(),
        Scalar::Ptr => format!("(char *)(uintptr_t){integer}u"),
        Scalar::F32 | Scalar::F64 if float.is_nan() => {
            format!("fs_{}_of_bits({:#x}u)", suffix(scalar), constant.bits())
        }
        Scalar::F32 | Scalar::F64 if float.is_infinite() => {
            format!("{}({})INFINITY", if float < 0.0 { "-" } else { "" }, c_type(scalar))
        }
        Scalar::F32 => format!("{:?}f", float as f32),
        Scalar::F64 => format!("{float:?}"),
        // The least integer is not the negation of any literal of its type.
        Scalar::I32 | Scalar::I64 if integer == scalar.limits().0 => format!("INT{}_MIN", scalar.bits()),
        Scalar::U32 | Scalar::U64 => format!("{integer}u"),
        _ => integer.to_string(),
    }
}
