//! The inputs of each kernel. The cases of one kernel stand together.

use std::cell::Cell;

use fsmooth_ir::Scalar::{F32, F64, I32};

use crate::array::Array;

pub struct Case {
    pub kernel: &'static str,
    pub label: String,
    pub arguments: Vec<Array>,
    pub result: Array,
}

/// The workloads of the destination-passing paper and of GradBench, and some classics.
pub fn standard() -> Vec<Case> {
    let mut cases = Cases::default();
    let mixture = |n, d, k| {
        let triangles = scaled(1.0 / d as f64, &[k, d * (d - 1) / 2]);
        vec![normal(&[n, d]), normal(&[k]), uniform(0.0, &[k, d]), scaled(0.3, &[k, d]), triangles]
    };
    for (n, d, k) in [(10000, 2, 5), (1000, 10, 25), (1000, 64, 25)] {
        cases.add("gmm", format!("n={n} d={d} K={k}"), [mixture(n, d, k), vec![1.0.into(), 0.into()]].concat(), &[]);
    }
    for (n, d, k) in [(100, 3, 5), (1000, 20, 10)] {
        cases.add("gmm_core", format!("n={n} d={d} K={k}"), mixture(n, d, k), &[]);
    }
    for (cameras, points, seen) in [(5, 30, 100), (49, 7776, 31843)] {
        let places = Array::new(F64, &[points, 3], |at| gaussian() + if at % 3 == 2 { 20.0 } else { 0.0 });
        let pair = |at: usize| if at.is_multiple_of(2) { below(cameras) } else { (at / 2 * points / seen) as f64 };
        let scene = [scaled(0.3, &[cameras, 11]), places, uniform(0.0, &[seen])];
        let observations = [Array::new(I32, &[seen, 2], pair), normal(&[seen, 2])];
        cases.add("bundle", format!("p={seen}"), [&scene[..], &observations].concat(), &[seen, 2]);
    }
    for (bones, vertices) in [(22, 544), (22, 10000)] {
        let parents = Array::new(I32, &[bones], |bone| if bone % 4 == 1 { 0.0 } else { bone as f64 - 1.0 });
        let [rest, unbind] = [(); 2].map(|()| scaled(0.5, &[bones, 4, 4]));
        let arguments =
            [normal(&[bones, 3]), parents, rest, unbind, normal(&[vertices, 4]), uniform(0.0, &[vertices, bones])];
        cases.add("hand", format!("v={vertices}"), arguments, &[vertices, 3]);
    }
    for (n, shorter) in [(100, 100), (100000, 90000)] {
        cases.add("add_norm", format!("n={n}"), [normal(&[n]), normal(&[shorter]), normal(&[n])], &[]);
    }
    for (rows, columns) in [(1000, 10), (32, 4000)] {
        cases.add("softmax", format!("{rows}x{columns}"), [normal(&[rows, columns])], &[rows, columns]);
    }
    for (n, d, k) in [(10000, 3, 20), (2000, 64, 100)] {
        cases.add("kmeans", format!("n={n} d={d} k={k}"), [normal(&[n, d]), normal(&[k, d])], &[]);
    }
    for n in [12, 300] {
        cases.add("matmul", format!("{n}x{n}"), [normal(&[n, n]), normal(&[n, n])], &[n, n]);
    }
    for n in [50, 2000] {
        cases.add("nbody", format!("n={n}"), [normal(&[n, 3]), normal(&[n]), 0.01.into()], &[n, 3]);
    }
    for (n, steps) in [(30, 50), (500, 21)] {
        cases.add("heat", format!("{n}x{n}"), [normal(&[n, n]), 0.2.into(), steps.into()], &[n, n]);
    }
    for (size, features, steps) in [(14, 14, 500), (128, 64, 100)] {
        let arguments = [singles(&[4 * size, features + size]), singles(&[4 * size]), singles(&[steps, features])];
        cases.add_with("lstm", format!("h={size}"), arguments, Array::zeros(F32, &[size]));
    }
    let diagonal =
        |scale: f64, noise: f64| Array::new(F64, &[4, 4], |at| scale * f64::from(at % 5 == 0) + noise * gaussian());
    cases.add(
        "kalman",
        "t=1000".into(),
        [diagonal(0.8, 0.03), diagonal(0.1, 0.0), normal(&[4]), 0.5.into(), normal(&[1000])],
        &[4],
    );
    cases.0
}

/// Statistics, imaging, finance, differential equations, and sparse and imperative loops.
pub fn further() -> Vec<Case> {
    let mut cases = Cases::default();
    for (n, d) in [(200, 6), (2000, 100)] {
        cases.add("covariance", format!("n={n} d={d}"), [normal(&[n, d])], &[d, d]);
    }
    for n in [30, 20000] {
        cases.add("standardise", format!("n={n}"), [normal(&[n])], &[n]);
    }
    for (n, d) in [(500, 5), (2000, 100)] {
        cases.add("logistic", format!("n={n} d={d}"), [normal(&[n, d]), uniform(0.0, &[n]), scaled(0.1, &[d])], &[d]);
    }
    for n in [28, 512] {
        cases.add_with("sobel", format!("{n}x{n}"), [singles(&[n, n])], Array::zeros(F32, &[n - 2, n - 2]));
    }
    for (n, taps) in [(256, 5), (20000, 64)] {
        cases.add_with(
            "fir",
            format!("n={n} taps={taps}"),
            [singles(&[n]), singles(&[taps])],
            Array::zeros(F32, &[n - taps + 1]),
        );
    }
    cases.add("mandelbrot", "200x200".into(), [3.1.into(), 200.into(), 50.into()], &[]);
    for n in [20, 10000] {
        let [spots, strikes, years] = [(); 3].map(|()| uniform(0.5, &[n]));
        cases.add("options", format!("n={n}"), [spots, strikes, years, 0.02.into(), 0.3.into()], &[n]);
    }
    for n in [1, 200] {
        cases.add("lorenz", format!("n={n}"), [normal(&[n, 3]), 0.005.into(), 200.into()], &[n, 3]);
    }
    for (n, width) in [(10000, 5), (2000, 60)] {
        let starts = Array::new(I32, &[n + 1], |row| (row * width) as f64);
        let arguments = [normal(&[n * width]), Array::new(I32, &[n * width], |_| below(n)), starts, normal(&[n])];
        cases.add("sparse", format!("n={n} per row={width}"), arguments, &[n]);
    }
    cases.add_with("histogram", "n=50000".into(), [normal(&[50000]), 64.into()], Array::zeros(I32, &[64]));
    for n in [8, 200] {
        cases.add("cholesky", format!("{n}x{n}"), [normal(&[n, n]), (n as f64 + 10.0).into()], &[n, n]);
    }
    let [a, b] = [300, 400].map(|length| Array::new(I32, &[length], |_| below(4)));
    cases.add_with("edits", "300x400".into(), [a, b], Array::zeros(I32, &[]));
    cases.0
}

#[derive(Default)]
struct Cases(Vec<Case>);

impl Cases {
    /// The result has this shape, in double precision.
    fn add(&mut self, kernel: &'static str, label: String, arguments: impl Into<Vec<Array>>, shape: &[usize]) {
        self.add_with(kernel, label, arguments, Array::zeros(F64, shape));
    }

    fn add_with(&mut self, kernel: &'static str, label: String, arguments: impl Into<Vec<Array>>, result: Array) {
        self.0.push(Case { kernel, label, arguments: arguments.into(), result });
    }
}

fn normal(shape: &[usize]) -> Array {
    scaled(1.0, shape)
}

fn scaled(deviation: f64, shape: &[usize]) -> Array {
    Array::new(F64, shape, |_| deviation * gaussian())
}

fn singles(shape: &[usize]) -> Array {
    Array::new(F32, shape, |_| 0.1 * gaussian())
}

/// Between `least` and one more.
fn uniform(least: f64, shape: &[usize]) -> Array {
    Array::new(F64, shape, |_| least + fraction())
}

fn below(limit: usize) -> f64 {
    (fraction() * limit as f64).floor()
}

/// By the Box-Muller transform.
fn gaussian() -> f64 {
    (-2.0 * (1.0 - fraction()).ln()).sqrt() * (std::f64::consts::TAU * fraction()).cos()
}

/// At least 0 and below 1, from a linear congruential generator, so that every run has the same inputs.
fn fraction() -> f64 {
    thread_local!(static STATE: Cell<u64> = const { Cell::new(1) });
    STATE.set(STATE.get().wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407));
    (STATE.get() >> 11) as f64 / (1u64 << 53) as f64
}
