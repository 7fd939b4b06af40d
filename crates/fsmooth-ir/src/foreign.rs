//! The calls that leave the program.

use crate::Scalar;

/// All that a program can ask of the outside world. Stream 0 is the message of the failure that is about to happen,
/// 1 is standard output and 2 is standard error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Foreign {
    /// `[x]` or `[x, y]`, all `F64`.
    Libm(Libm),
    /// `[bytes]`: the `F64` that they spell. They are a valid decimal number and a NUL.
    ParseFloat,
    /// `[stream, bytes]`
    WriteBytes,
    /// `[stream, string]`
    WriteText,
    /// `[path]`: an `I64` handle for reading, or 0.
    OpenFile,
    /// `[handle]`: the next byte as an `I32`, or -1 at the end, or -2 if reading failed.
    ReadByte,
    /// `[handle]`
    CloseFile,
    /// Nanoseconds on a steady clock, as an `I64`.
    Clock,
}

impl Foreign {
    pub fn result(self) -> Option<Scalar> {
        match self {
            Foreign::Libm(_) | Foreign::ParseFloat => Some(Scalar::F64),
            Foreign::OpenFile | Foreign::Clock => Some(Scalar::I64),
            Foreign::ReadByte => Some(Scalar::I32),
            Foreign::WriteBytes | Foreign::WriteText | Foreign::CloseFile => None,
        }
    }
}

/// A function of the C maths library, in double precision.
#[derive(Clone, Copy, Debug)]
pub struct Libm {
    pub name: &'static str,
    code: LibmCode,
}

#[derive(Clone, Copy, Debug)]
enum LibmCode {
    One(extern "C" fn(f64) -> f64),
    Two(extern "C" fn(f64, f64) -> f64),
}

macro_rules! libm {
    ($($one:ident)*; $($two:ident)*) => {
        // SAFETY: these are C's own signatures, and the functions are defined for every argument.
        unsafe extern "C" {
            $(safe fn $one(x: f64) -> f64;)*
            $(safe fn $two(x: f64, y: f64) -> f64;)*
        }

        impl Libm {
            pub const ALL: &[Libm] = &[
                $(Libm { name: stringify!($one), code: LibmCode::One($one) },)*
                $(Libm { name: stringify!($two), code: LibmCode::Two($two) },)*
            ];
        }
    };
}

libm!(exp log log10 log1p expm1 sin cos tan asin acos atan sinh cosh tanh lgamma erf; atan2 pow fmod);

impl Libm {
    pub fn named(name: &str) -> Option<Libm> {
        Libm::ALL.iter().copied().find(|function| function.name == name)
    }

    pub fn arity(self) -> usize {
        match self.code {
            LibmCode::One(_) => 1,
            LibmCode::Two(_) => 2,
        }
    }

    pub fn address(self) -> *const u8 {
        match self.code {
            LibmCode::One(code) => code as *const u8,
            LibmCode::Two(code) => code as *const u8,
        }
    }

    pub(crate) fn apply(self, arguments: &[f64]) -> f64 {
        match self.code {
            LibmCode::One(code) => code(arguments[0]),
            LibmCode::Two(code) => code(arguments[0], arguments[1]),
        }
    }
}

impl PartialEq for Libm {
    fn eq(&self, other: &Libm) -> bool {
        self.name == other.name
    }
}

impl Eq for Libm {}

impl std::hash::Hash for Libm {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
