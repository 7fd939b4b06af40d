//! How many programs exercise each part of the compiler. Agreement means little if the passes had nothing to do.

use std::fmt;

use fsmooth_ir::RemarkKind;

use crate::comparison::Observed;

/// The least share, in percent, that each feature must have.
const SUBSTANTIAL: usize = 10;

type Test = fn(&Observed) -> bool;

const FEATURES: [(&str, Test); 4] = [
    ("fuse", |observed| observed.remarks.contains(&RemarkKind::Fused)),
    ("vectorise", |observed| observed.remarks.iter().any(|remark| matches!(remark, RemarkKind::Vectorised { .. }))),
    ("update in place", |observed| observed.remarks.contains(&RemarkKind::UpdatedInPlace)),
    ("fail", |observed| observed.has_failed),
];

#[derive(Default)]
pub struct Shares {
    programs: usize,
    counts: [usize; FEATURES.len()],
}

impl Shares {
    pub fn count(&mut self, observed: &Observed) {
        self.programs += 1;
        for (count, (_, test)) in self.counts.iter_mut().zip(FEATURES) {
            *count += usize::from(test(observed));
        }
    }

    pub fn assert_substantial(&self) {
        for (feature, percent) in self.percentages() {
            assert!(percent >= SUBSTANTIAL, "only {percent}% of the programs {feature}");
        }
    }

    fn percentages(&self) -> impl Iterator<Item = (&str, usize)> {
        FEATURES.iter().zip(self.counts).map(|(&(feature, _), count)| (feature, 100 * count / self.programs.max(1)))
    }
}

impl fmt::Display for Shares {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} programs agree", self.programs)?;
        self.percentages().try_for_each(|(feature, percent)| write!(f, "; {percent}% {feature}"))
    }
}
