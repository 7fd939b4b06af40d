//! Sums of multiples of values, in unbounded arithmetic.

use fsmooth_ir::Value;
use smallvec::SmallVec;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    /// The latest value first. No coefficient is zero.
    pub terms: SmallVec<[(Value, i64); 4]>,
    pub constant: i64,
}

impl Linear {
    pub fn constant(constant: i64) -> Linear {
        Linear { terms: SmallVec::new(), constant }
    }

    pub fn atom(value: Value) -> Linear {
        Linear { terms: smallvec::smallvec![(value, 1)], constant: 0 }
    }

    pub fn coefficient(&self, value: Value) -> i64 {
        self.terms.iter().find(|term| term.0 == value).map_or(0, |term| term.1)
    }

    /// `self * own + other * theirs`, unless a number overflows.
    pub fn combine(&self, own: i64, other: &Linear, theirs: i64) -> Option<Linear> {
        let weigh =
            |x: i64, y: i64| x.checked_mul(own)?.checked_add(y.checked_mul(theirs)?).filter(|&sum| sum > i64::MIN);
        let mut atoms: SmallVec<[Value; 8]> = self.terms.iter().chain(&other.terms).map(|term| term.0).collect();
        atoms.sort_unstable_by(|x, y| y.cmp(x));
        atoms.dedup();
        let mut sum = Linear::constant(weigh(self.constant, other.constant)?);
        for atom in atoms {
            match weigh(self.coefficient(atom), other.coefficient(atom))? {
                0 => {}
                coefficient => sum.terms.push((atom, coefficient)),
            }
        }
        Some(sum)
    }

    /// `self - other - gap`, which is not negative exactly when `other + gap <= self`.
    pub fn excess_over(&self, other: &Linear, gap: i64) -> Option<Linear> {
        let mut difference = self.combine(1, other, -1)?;
        difference.constant = difference.constant.checked_sub(gap)?;
        Some(difference)
    }
}
