//! The values that programs start from. They are computed once and passed to `main`, so no optimiser can see them.

use std::sync::LazyLock;

use crate::code::{Number, Type};

/// Around every vector width and unrolling factor.
pub const LENGTHS: [usize; 20] = [0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 47, 64, 65, 73];
const SHAPES: [(usize, usize); 10] =
    [(0, 3), (3, 0), (1, 1), (2, 5), (3, 3), (4, 33), (9, 9), (17, 4), (33, 3), (71, 2)];

/// In a program that stands alone, this keeps the inputs from the optimiser.
pub const HIDE: &str = "[<DontInline>]\nlet hide x = x\n";

pub struct Input {
    pub name: String,
    pub ty: Type,
    /// The outermost extent, or the value of a count.
    pub length: usize,
    pub definition: String,
}

pub static INPUTS: LazyLock<Vec<Input>> = LazyLock::new(|| {
    let mut inputs = Vec::new();
    let mut add = |name: String, ty, length, value: String| {
        inputs.push(Input { definition: format!("let {name} = hide ({value})\n"), name, ty, length });
    };
    for length in LENGTHS {
        add(format!("n{length}"), Type::INT, length, length.to_string());
    }
    for number in Number::ALL {
        let vector = number.scalar().array();
        // Two of each length, so that lengths can agree without being known to.
        for (length, (letter, stride)) in LENGTHS.into_iter().flat_map(|n| [(n, ('a', 7)), (n, ('b', 13))]) {
            let element = element(number, &format!("i * {stride} + {length}"));
            add(
                format!("{number}_{length}{letter}"),
                vector,
                length,
                format!("Array.init {length} (fun i -> {element})"),
            );
        }
        for (rows, columns) in SHAPES {
            let element = element(number, "i * 11 + j * 5");
            let value = format!("Array.init {rows} (fun i -> Array.init {columns} (fun j -> {element}))");
            add(format!("{number}_{rows}x{columns}"), vector.array(), rows, value);
        }
    }
    inputs
});

fn element(number: Number, seed: &str) -> String {
    match number {
        Number::Int | Number::Int64 => format!("{number} (({seed}) % 23 - 4)"),
        Number::Byte => format!("byte (({seed}) * 29)"),
        Number::Float | Number::Float32 => format!("{number} (({seed}) % 37 - 12) / {}", number.literal(4)),
    }
}
