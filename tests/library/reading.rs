//! `matrixRead`, on good and bad files.

use crate::{assert_fails, run};

const READ_TWO_BY_TWO: &str = r#"printfn "%A" (matrixRead "data.txt" 0 (Card 2) (Card 2))"#;

#[test]
fn any_usual_layout_is_read() {
    for data in [
        "1 2.5\n-3 4e2\n",
        "1 2.5\n-3 4e2",
        "\u{feff}1 2.5\r\n-3 4e2\r\n",
        "1 2.5\r-3 4e2\r",
        "\t 1\t+2.50  \n  -3.  \t.4E+3 \t\r\n",
        "1 2.5 7 and the rest\n-3 400 8\nnot read",
    ] {
        assert_eq!(run(READ_TWO_BY_TWO, data.as_bytes()).stdout, "[|[|1.0; 2.5|]; [|-3.0; 400.0|]|]\n", "{data:?}");
    }
}

#[test]
fn lines_count_from_zero_and_blank_ones_count() {
    let source = r#"printfn "%A %A" (numberRead "data.txt" 2) (vectorRead "data.txt" 3 (Card 3))"#;
    let data = format!("title\r\n\r\n0.{}1e300\nNaN -Infinity -0\n", "0".repeat(299));
    assert_eq!(run(source, data.as_bytes()).stdout, "1.0 [|nan; -infinity; -0.0|]\n");
}

#[test]
fn bad_input_is_named_by_file_line_and_cause() {
    let cases: [(&[u8], &str); 8] = [
        (b"", "data.txt, line 1: the file ends before this line"),
        (b"1 2\n", "data.txt, line 2: the file ends before this line"),
        (b"1 2\n3\n4 5\n", "data.txt, line 2: expected 2 numbers, but found 1"),
        (b"\n1 2\n", "data.txt, line 1: expected 2 numbers, but found 0"),
        (b"1 2\n3 4x\n", "data.txt, line 2: \"4x\" is not a number"),
        (b"1,2\n", "data.txt, line 1: \"1,2\" is not a number"),
        (b"1e 2\n", "data.txt, line 1: \"1e\" is not a number"),
        (b"1\0\xff 2\n", "data.txt, line 1: \"1??\" is not a number"),
    ];
    for (data, cause) in cases {
        assert_fails(&run(READ_TWO_BY_TWO, data), cause);
    }
}

#[test]
fn a_path_that_is_no_file_is_named() {
    assert_fails(&run(r#"numberPrint (numberRead "absent" 0)"#, b""), "absent: the file cannot be opened");
    assert_fails(&run(r#"numberPrint (numberRead "." 0)"#, b""), "the file cannot be read");
}
