//! What a host passes to a program's `main` and gets back, whether it is interpreted or native.

use std::ffi::CString;
use std::sync::Arc;

use crate::abi::Status;
use crate::{Constant, Kind, Origin, Scalar};

/// A scalar, whose shape is empty, or an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datum {
    pub shape: Vec<usize>,
    pub elements: Elements,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Elements {
    /// Row-major and little-endian, as generated code holds them.
    Numbers(Scalar, Arc<[u8]>),
    Texts(Vec<CString>),
}

impl Datum {
    pub fn kind(&self) -> Kind {
        let scalar = match self.elements {
            Elements::Numbers(scalar, _) => scalar,
            Elements::Texts(_) => Scalar::Ptr,
        };
        Kind { scalar, rank: self.shape.len() }
    }

    pub fn from_numbers(scalar: Scalar, shape: Vec<usize>, numbers: impl IntoIterator<Item = Constant>) -> Datum {
        let bytes = numbers.into_iter().flat_map(|x| x.bits().to_le_bytes().into_iter().take(scalar.bytes() as usize));
        Datum { shape, elements: Elements::Numbers(scalar, bytes.collect()) }
    }

    /// The elements in order; none if they are strings.
    pub fn numbers(&self) -> impl Iterator<Item = Constant> + '_ {
        let (scalar, bytes) = match &self.elements {
            Elements::Numbers(scalar, bytes) => (*scalar, &bytes[..]),
            Elements::Texts(_) => (Scalar::Ptr, &[][..]),
        };
        bytes.chunks(scalar.bytes() as usize).map(move |element| {
            Constant::from_bits(scalar, element.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
        })
    }
}

impl From<Constant> for Datum {
    fn from(constant: Constant) -> Datum {
        Datum::from_numbers(constant.scalar(), Vec::new(), [constant])
    }
}

/// How a run ended, if not well.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunFailure {
    pub status: Status,
    pub origin: Origin,
    /// The cause, without the position.
    pub message: String,
}
