//! The values that programs start from. They are computed once and passed to `main`, so no optimiser can see them.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::code::{Number, Type};

/// Around every vector width and unrolling factor.
pub const LENGTHS: [usize; 20] = [0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 47, 64, 65, 73];
const SHAPES: [(usize, usize); 11] =
    [(0, 3), (3, 0), (1, 1), (2, 5), (3, 3), (4, 33), (9, 9), (17, 4), (19, 21), (33, 3), (71, 2)];

pub struct Input {
    pub name: String,
    pub ty: Type,
    /// The outermost extent, or the value of a count.
    pub length: usize,
    arguments: String,
}

pub static INPUTS: LazyLock<Vec<Input>> = LazyLock::new(|| {
    let mut inputs = Vec::new();
    let mut add = |name, ty, length, arguments| inputs.push(Input { name, ty, length, arguments });
    for length in LENGTHS {
        add(format!("n{length}"), Type::INT, length, length.to_string());
    }
    for number in Number::ALL {
        let vector = number.scalar().array();
        for length in LENGTHS {
            // Two of each length, so that lengths can agree without being known to.
            add(format!("{number}_{length}a"), vector, length, format!("{length} 7"));
            add(format!("{number}_{length}b"), vector, length, format!("{length} 13"));
        }
        for (rows, columns) in SHAPES {
            add(format!("{number}_{rows}x{columns}"), vector.array(), rows, format!("{rows} {columns}"));
        }
    }
    inputs
});

/// Source that defines these inputs. Their makers are not inlined, so they stay unseen in a file that stands alone.
pub fn definitions<'a>(inputs: impl Iterator<Item = &'a Input> + Clone) -> String {
    let makers = inputs.clone().map(|input| maker(input.ty)).unique();
    let makers = makers.map(|(name, rest)| format!("[<DontInline>]\nlet {name} {rest}\n"));
    makers
        .chain(inputs.map(|input| format!("let {} = {} {}\n", input.name, maker(input.ty).0, input.arguments)))
        .collect()
}

/// The name of the function that makes inputs of a type, and the rest of its definition.
fn maker(Type { number, rank }: Type) -> (String, String) {
    match rank {
        0 => ("count".into(), "(n: int) = n".into()),
        1 => (
            format!("{number}Vector"),
            format!("n stride = Array.init n (fun i -> {})", element(number, "i * stride + n")),
        ),
        _ => {
            let row = format!("Array.init width (fun j -> {})", element(number, "i * 11 + j * 5"));
            (format!("{number}Matrix"), format!("height width = Array.init height (fun i -> {row})"))
        }
    }
}

fn element(number: Number, seed: &str) -> String {
    match number {
        Number::Int | Number::Int64 => format!("{number} (({seed}) % 23 - 4)"),
        Number::Byte => format!("byte (({seed}) * 29)"),
        Number::Float | Number::Float32 => format!("{number} (({seed}) % 37 - 12) / {}", number.literal(4)),
    }
}
