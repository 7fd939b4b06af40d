//! A library function fails where F#'s throws or would give a ragged array, at the user's call and with its cause.

use crate::{assert_fails, run};

fn assert_all_fail(cases: &[(&str, &str)]) {
    for (expression, cause) in cases {
        let source = format!("let xs = [| 1; 2; 3 |] in printfn \"%A\" ({expression})");
        assert_fails(&run(&source, b""), cause);
    }
}

#[test]
fn arrays() {
    assert_all_fail(&[
        ("Array.init -1 id", "negative length"),
        ("Array2D.create 1 -2 0", "negative length"),
        ("Array.head xs[3..]", "empty"),
        ("Array.reduce (+) xs[3..]", "empty"),
        ("Array.minBy id xs[3..]", "empty"),
        ("Array.averageBy float xs[3..]", "empty"),
        ("Array.sub xs 2 2", "out of bounds"),
        ("Array.sub xs 1 2147483647", "out of bounds"),
        ("Array.take 4 xs", "out of bounds"),
        ("Array.skip 4 xs", "out of bounds"),
        ("Array.updateAt 3 0 xs", "out of bounds"),
        ("Array.fill xs 2 2 0; xs", "out of bounds"),
        ("Array.zip xs xs[1..]", "lengths are 3 and 2"),
        ("Array.find ((=) 4) xs", "not found"),
        ("Array.windowed 0 xs", "must be positive"),
        ("Array.chunkBySize 2 xs", "rectangular"),
        ("Option.get (Array.tryFind ((=) 4) xs)", "None"),
        ("[| 1 .. 0 .. 3 |]", "cannot be zero"),
        ("[| 0.0 .. nan |]", "NaN"),
        ("[| -1 .. 2147483647 |]", "too many"),
    ]);
}

#[test]
fn numbers() {
    assert_all_fail(&[
        ("Array.sum [| 2147483647; 1 |]", "overflow"),
        ("Array.sum [| 200uy; 56uy |]", "overflow"),
        ("Array.sum [| -9223372036854775807L; -2L |]", "overflow"),
        ("Array.sum [| 18446744073709551615UL; 1UL |]", "overflow"),
        ("abs -2147483648", "overflow"),
        ("abs -32768s", "overflow"),
        ("abs System.Int64.MinValue", "overflow"),
        ("pown 2 31", "overflow"),
        ("pown 3L 40", "overflow"),
        ("pown 0 -1", "zero"),
        ("sign nan", "NaN"),
        ("int \"1.0\"", "\"1.0\" is not a whole number"),
        ("int \"\"", "is not a whole number"),
        ("int \"2147483648\"", "out of range"),
        ("byte \"-1\"", "out of range"),
        ("uint64 \"18446744073709551616\"", "out of range"),
        ("float \"1,5\"", "\"1,5\" is not a number"),
    ]);
}
