//! Times what `fsc` makes of each kernel beside hand-written C, on one thread, and checks that the results agree.
//!
//! ```text
//! cargo bench                          every kernel
//! cargo bench -- gmm matmul            only these
//! cargo bench -- --cpu=x86-64-v3       flags go to fsc
//! ```
//!
//! The C is built by gcc and by clang, where installed, at `-O3 -march=native`, with and without `-ffast-math`.
//! "C" is the faster strict build and "best C" the fastest of all. A ratio above 1 means that fsc's code is faster.

mod array;
mod cases;
mod contender;

use std::error::Error;

use array::Array;
use cases::Case;
use contender::{Author, Contender};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 9;
const ROUND_SECONDS: f64 = 0.01;

fn main() -> Result<()> {
    let words = std::env::args().skip(1).filter(|word| word != "--bench");
    let (flags, only): (Vec<String>, Vec<String>) = words.partition(|word| word.starts_with('-'));
    let groups = [("The standard kernels", cases::standard()), ("Further kernels", cases::further())];
    if let Some(unknown) =
        only.iter().find(|name| !groups.iter().flat_map(|group| &group.1).any(|case| case.kernel == *name))
    {
        return Err(format!("there is no kernel named {unknown}").into());
    }

    let mut failed = Vec::new();
    for (title, mut cases) in groups {
        cases.retain(|case| only.is_empty() || only.iter().any(|name| name == case.kernel));
        if cases.is_empty() {
            continue;
        }
        println!("{title:34}{:>11}{:>11}{:>11}{:>7}{:>8}", "C µs", "best C µs", "fsc µs", "vs C", "vs best");
        let mut ratios = Vec::new();
        for cases in cases.chunk_by_mut(|a, b| a.kernel == b.kernel) {
            if let Err(error) = compare(cases, &flags, &mut ratios) {
                println!("{}: {error}", cases[0].kernel);
                failed.push(cases[0].kernel);
            }
        }
        let mean = |side: usize| (ratios.iter().map(|pair| pair[side].ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("{:67}{:7.2}{:8.2}\n", "geometric mean", mean(0), mean(1));
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("failed: {}", failed.join(", ")).into()) }
}

/// Prints a row for each case of one kernel, and adds its two ratios.
fn compare(cases: &mut [Case], flags: &[String], ratios: &mut Vec<[f64; 2]>) -> Result<()> {
    let contenders = Contender::all(&cases[0], flags)?;
    for case in cases {
        let times = measure(&contenders, case)?;
        let fastest = |authors: &[Author]| {
            let among = contenders.iter().zip(&times).filter(|(contender, _)| authors.contains(&contender.author));
            among.map(|(_, seconds)| seconds * 1e6).fold(f64::INFINITY, f64::min)
        };
        let [strict, best, ours] =
            [&[Author::StrictC][..], &[Author::StrictC, Author::FastC], &[Author::Fsc]].map(fastest);
        let name = format!("{} {}", case.kernel, case.label);
        println!("{name:34}{strict:11.3}{best:11.3}{ours:11.3}{:7.2}{:8.2}", strict / ours, best / ours);
        ratios.push([strict / ours, best / ours]);
    }
    Ok(())
}

/// Each contender's best time for a call, over interleaved rounds. The first one's result is taken as right.
fn measure(contenders: &[Contender], case: &mut Case) -> Result<Vec<f64>> {
    let mut expected: Option<Array> = None;
    let mut repetitions = Vec::new();
    for contender in contenders {
        case.result.spoil();
        let seconds = contender.time(case, 1)?;
        if !expected.get_or_insert_with(|| case.result.clone()).is_close_to(&case.result) {
            return Err(format!("{} gave a wrong result for {}", contender.name, case.label).into());
        }
        // One call may be shorter than reading the clock.
        let repetitions_for = |seconds: f64| (ROUND_SECONDS / seconds.max(1e-9)).ceil() as i64;
        repetitions.push(repetitions_for(contender.time(case, repetitions_for(10.0 * seconds))?));
    }
    let mut best = vec![f64::INFINITY; contenders.len()];
    for _ in 0..ROUNDS {
        for ((contender, &repetitions), best) in contenders.iter().zip(&repetitions).zip(&mut best) {
            *best = contender.time(case, repetitions)?.min(*best);
        }
    }
    Ok(best)
}
