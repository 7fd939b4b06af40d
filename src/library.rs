//! The library of F~, which is written in F~ and built into the compiler.

macro_rules! files {
    ($($name:ident)*) => {
        [$((
            concat!("library/", stringify!($name), ".fs"),
            include_str!(concat!("../library/", stringify!($name), ".fs")),
        )),*]
    };
}

/// Names and texts, each file after those that it uses.
pub const FILES: &[(&str, &str)] = &files!(
    primitives operators numeric sugar parse conversions elementary maths system option sort array array2d
    digits format reader prototype linalg
);
