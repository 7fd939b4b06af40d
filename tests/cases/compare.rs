//! Compares printed output, allowing a fraction to differ in its last digit.

use std::sync::LazyLock;

use regex::Regex;

static FRACTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?[0-9]+\.([0-9]+)(?:[eE]([-+]?[0-9]+))?").unwrap());

pub fn outputs(found: &str, expected: &str) -> Result<(), String> {
    for (number, (found, expected)) in (1..).zip(found.lines().zip(expected.lines())) {
        if !lines_agree(found, expected) {
            return Err(format!("line {number} is\n  {found}\nand should be\n  {expected}"));
        }
    }
    match (found.lines().count(), expected.lines().count()) {
        (found, expected) if found == expected => Ok(()),
        (found, expected) => Err(format!("there are {found} lines, and should be {expected}")),
    }
}

fn lines_agree(found: &str, expected: &str) -> bool {
    FRACTION.split(found).eq(FRACTION.split(expected))
        && FRACTION.find_iter(found).zip(FRACTION.captures_iter(expected)).all(|(found, expected)| {
            let exponent: i32 = expected.get(2).map_or(0, |digits| digits.as_str().parse().unwrap());
            let last_digit = 1.01 * 10f64.powi(exponent - expected[1].len() as i32);
            let [found, expected]: [f64; 2] = [found.as_str(), &expected[0]].map(|text| text.parse().unwrap());
            found == expected || (found - expected).abs() <= last_digit.max(1e-9 * found.abs().max(expected.abs()))
        })
}
