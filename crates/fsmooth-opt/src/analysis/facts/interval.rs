//! Constant bounds on integers that hold wherever the value is in scope.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{BinaryOp, Builder, Op, Scalar, UnaryOp, Value};

use super::linear::Linear;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn of_type(scalar: Scalar) -> Interval {
        let (low, high) = scalar.limits();
        Interval { low, high }
    }

    pub fn contains(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    fn spanning(numbers: [i128; 4]) -> Interval {
        Interval {
            low: numbers.into_iter().fold(i128::MAX, i128::min),
            high: numbers.into_iter().fold(i128::MIN, i128::max),
        }
    }

    /// The results of an operation that is monotonic in each operand.
    fn corners(self, other: Interval, apply: impl Fn(i128, i128) -> i128) -> Interval {
        let pairs = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        Interval::spanning(pairs.map(|(x, y)| apply(x, y)))
    }
}

#[derive(Default)]
pub struct Intervals {
    known: SecondaryMap<Value, Option<Interval>>,
    /// Whether the value's arithmetic is known not to wrap.
    exact: SecondaryMap<Value, bool>,
}

impl Intervals {
    pub fn declare(&mut self, value: Value, interval: Interval) {
        self.known[value] = Some(interval);
    }

    pub fn of(&mut self, builder: &Builder, value: Value) -> Interval {
        if let Some(interval) = self.known[value] {
            return interval;
        }
        let limits = Interval::of_type(builder.scalar(value));
        let interval = self.unwrapped(builder, value).filter(|&interval| limits.contains(interval));
        self.exact[value] = interval.is_some();
        *self.known[value].insert(interval.unwrap_or(limits))
    }

    pub fn never_wraps(&mut self, builder: &Builder, value: Value) -> bool {
        self.of(builder, value);
        self.exact[value]
    }

    pub fn least(&mut self, builder: &Builder, form: &Linear) -> i128 {
        form.terms.iter().fold(form.constant.into(), |sum, &(atom, coefficient)| {
            let interval = self.of(builder, atom);
            sum.saturating_add(i128::from(coefficient).saturating_mul(if coefficient > 0 {
                interval.low
            } else {
                interval.high
            }))
        })
    }

    /// What the value would be in unbounded arithmetic.
    fn unwrapped(&mut self, builder: &Builder, value: Value) -> Option<Interval> {
        if let Some(constant) = builder.constant(value) {
            return Some(Interval { low: constant.to_integer(), high: constant.to_integer() });
        }
        if builder.is_extent(value) {
            return Some(Interval { low: 0, high: i32::MAX.into() });
        }
        let (op, args) = builder.definition(value)?;
        Some(match (op, args) {
            (Op::Convert(_), &[x]) if !builder.scalar(x).is_float() => self.of(builder, x),
            (Op::Unary(UnaryOp::Neg), &[x]) => {
                let x = self.of(builder, x);
                Interval { low: -x.high, high: -x.low }
            }
            (Op::Select, &[_, x, y]) => {
                let (x, y) = (self.of(builder, x), self.of(builder, y));
                Interval::spanning([x.low, x.high, y.low, y.high])
            }
            (Op::Bound, &[_, extent]) => Interval { low: 0, high: (self.of(builder, extent).high - 1).max(0) },
            (&Op::Binary(op), &[x, y]) => {
                binary(op, self.of(builder, x), self.of(builder, y), builder.scalar(x).bits())?
            }
            _ => return None,
        })
    }
}

fn binary(op: BinaryOp, x: Interval, y: Interval, bits: u32) -> Option<Interval> {
    let is_small_count = Interval { low: 0, high: i128::from(bits) - 1 }.contains(y);
    Some(match op {
        BinaryOp::Add => x.corners(y, i128::saturating_add),
        BinaryOp::Sub => x.corners(y, i128::saturating_sub),
        BinaryOp::Mul => x.corners(y, i128::saturating_mul),
        BinaryOp::Min => x.corners(y, i128::min),
        BinaryOp::Max => x.corners(y, i128::max),
        BinaryOp::Div if y.low >= 0 => x.corners(y, |x, y| x / y.max(1)),
        BinaryOp::Rem => {
            let largest = (y.high.max(-y.low) - 1).max(0);
            Interval { low: x.low.clamp(-largest, 0), high: x.high.clamp(0, largest) }
        }
        BinaryOp::And => {
            Interval { low: 0, high: [x, y].into_iter().filter(|side| side.low >= 0).map(|side| side.high).min()? }
        }
        BinaryOp::Shl if is_small_count => x.corners(y, |x, count| x.saturating_mul(1 << count)),
        BinaryOp::Shr if is_small_count => x.corners(y, |x, count| x >> count),
        _ => return None,
    })
}
