//! Random programs must mean the same to the reference interpreter, on unoptimised IR, as to native code at full
//! optimisation, at every CPU level that this machine has.
//!
//! | variable | meaning | default |
//! |---|---|---|
//! | `FSC_RANDOM_PROGRAMS` | how many programs to try | 300 |
//! | `FSC_RANDOM_SEED` | which ones | 0 |
//!
//! ```text
//! FSC_RANDOM_PROGRAMS=100000 cargo test --release --test random -- --nocapture
//! ```
//!
//! A disagreement is shrunk, and shown as a file for `fsc run`. If native code kills the process or hangs, run again
//! with `PROPTEST_TIMEOUT=10000`: programs then run in a child process, and such a one is shrunk too.

mod code;
mod comparison;
mod generate;
mod inputs;
mod shares;
mod strategy;

use std::cell::RefCell;
use std::env;

use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};

use comparison::{Comparison, Fault};
use shares::Shares;
use strategy::Programs;

#[test]
fn native_code_agrees_with_the_interpreter() {
    let config = Config {
        cases: setting("FSC_RANDOM_PROGRAMS", 300),
        rng_seed: RngSeed::Fixed(setting("FSC_RANDOM_SEED", 0).into()),
        max_shrink_iters: 10_000,
        failure_persistence: None,
        test_name: Some("random::native_code_agrees_with_the_interpreter"),
        ..Config::default()
    };

    let shares = fsmooth::with_large_stack(|stack| {
        let (comparison, shares) = (RefCell::new(Comparison::new(stack)), RefCell::new(Shares::default()));
        let outcome = TestRunner::new(config.clone()).run(&Programs, |case| {
            match comparison.borrow_mut().run(&case.source) {
                Ok(observed) => shares.borrow_mut().count(&observed),
                Err(Fault::Refused(_)) if case.is_shrunk => {}
                Err(Fault::Refused(reason) | Fault::Disagreement(reason)) => return Err(TestCaseError::fail(reason)),
            }
            Ok(())
        });
        outcome.unwrap_or_else(|error| panic!("{error}"));
        shares.into_inner()
    });
    let shares = shares.unwrap();
    // A child process keeps its counts to itself.
    if !config.fork() {
        println!("{shares}");
        shares.assert_substantial();
    }
}

fn setting(variable: &str, default: u32) -> u32 {
    env::var(variable).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{variable} must be a number")))
}
