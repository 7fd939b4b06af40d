//! Arguments and results, laid out as C sees them.

use fsmooth_ir::{Constant, Scalar};

/// A scalar, if its shape is empty. The elements start on a cache line, so that no contender has luckier addresses.
#[derive(Clone)]
pub struct Array {
    scalar: Scalar,
    shape: Vec<usize>,
    lines: Vec<CacheLine>,
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

impl Array {
    /// The elements come from their positions in row-major order.
    pub fn new(scalar: Scalar, shape: &[usize], mut element: impl FnMut(usize) -> f64) -> Array {
        let (count, size) = (shape.iter().product::<usize>(), scalar.bytes() as usize);
        let mut lines = vec![CacheLine([0; 64]); (count * size).div_ceil(64)];
        let places = lines.iter_mut().flat_map(|line| line.0.chunks_mut(size));
        for (position, place) in places.take(count).enumerate() {
            place.copy_from_slice(&Constant::float(scalar, element(position)).bits().to_le_bytes()[..size]);
        }
        Array { scalar, shape: shape.into(), lines }
    }

    pub fn zeros(scalar: Scalar, shape: &[usize]) -> Array {
        Array::new(scalar, shape, |_| 0.0)
    }

    /// Makes every float NaN, so that a missing result shows.
    pub fn spoil(&mut self) {
        self.lines.fill(CacheLine([0xff; 64]));
    }

    pub fn is_close_to(&self, other: &Array) -> bool {
        let largest = self.numbers().map(f64::abs).fold(0.0, f64::max);
        let tolerance = largest * if self.scalar == Scalar::F32 { 1e-4 } else { 1e-9 };
        self.numbers().zip(other.numbers()).all(|(x, y)| (x - y).abs() <= tolerance)
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let elements = self.lines.iter().flat_map(|line| line.0.chunks(self.scalar.bytes() as usize));
        let bits = elements.map(|bytes| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
        bits.take(self.shape.iter().product()).map(|bits| Constant::from_bits(self.scalar, bits).to_float())
    }

    /// Its address and then its extents, which is an array's view.
    pub fn view(&mut self) -> Vec<usize> {
        [self.lines.as_mut_ptr() as usize].into_iter().chain(self.shape.iter().copied()).collect()
    }

    /// A C expression that passes it as an argument, given the address of its view.
    pub fn passed_from(&self, view: &str) -> String {
        match self.scalar {
            _ if !self.shape.is_empty() => view.into(),
            Scalar::I32 => format!("**(int32_t **){view}"),
            _ => format!("**(double **){view}"),
        }
    }

    /// Likewise, as the place for a result.
    pub fn filled_from(&self, view: &str) -> String {
        if self.shape.is_empty() { format!("*(void **){view}") } else { view.into() }
    }

    /// The C type that it is passed as.
    pub fn c_type(&self) -> &'static str {
        match self.scalar {
            _ if !self.shape.is_empty() => "const void *",
            Scalar::I32 => "int32_t",
            _ => "double",
        }
    }
}

impl From<f64> for Array {
    fn from(number: f64) -> Array {
        Array::new(Scalar::F64, &[], |_| number)
    }
}

impl From<i32> for Array {
    fn from(number: i32) -> Array {
        Array::new(Scalar::I32, &[], |_| number.into())
    }
}
