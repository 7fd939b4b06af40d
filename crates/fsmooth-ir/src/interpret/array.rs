//! Immutable arrays whose newest version is updated in constant time.
//!
//! An update moves the elements to the new version and leaves the old one a note of what it overwrote. An old version
//! that is read again rebuilds its elements from the notes. So the interpreter needs no analysis of ownership, and
//! can judge the compiler's.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

pub type Shape = SmallVec<[usize; 3]>;

#[derive(Clone)]
pub struct Array {
    version: Rc<Version>,
    start: usize,
    pub shape: Shape,
}

struct Version(RefCell<Contents>);

enum Contents {
    Held(Vec<u64>),
    Superseded { by: Rc<Version>, start: usize, overwritten: SmallVec<[u64; 1]> },
}

impl Array {
    pub fn new(shape: Shape, elements: Vec<u64>) -> Array {
        Array { version: Rc::new(Version(RefCell::new(Contents::Held(elements)))), start: 0, shape }
    }

    pub fn read<T>(&self, reader: impl FnOnce(&[u64]) -> T) -> T {
        self.version.restore();
        match &*self.version.0.borrow() {
            Contents::Held(elements) => reader(&elements[self.range()]),
            Contents::Superseded { .. } => unreachable!("the version was restored"),
        }
    }

    /// Panics if the rows are out of bounds, which the program has promised they are not.
    pub fn slice(&self, start: usize, count: usize) -> Array {
        assert!(count == 0 || start + count <= self.shape[0], "an unchecked access is out of bounds");
        let mut slice = self.clone();
        slice.shape[0] = count;
        if count > 0 {
            slice.start += start * element_count(&self.shape[1..]);
        }
        slice
    }

    /// A row, which has no extents if it is a single element.
    pub fn row(&self, index: usize) -> Array {
        let mut row = self.slice(index, 1);
        row.shape.remove(0);
        row
    }

    pub fn update(&self, indices: &[usize], replacement: &[u64]) -> Array {
        let start = indices.iter().fold(self.clone(), |array, &index| array.row(index)).start - self.start;
        let mut contents = self.version.0.borrow_mut();
        let elements = match &mut *contents {
            Contents::Held(elements) if elements.len() == self.range().len() => elements,
            _ => {
                drop(contents);
                return Array::new(self.shape.clone(), self.read(<[u64]>::to_vec)).update(indices, replacement);
            }
        };
        let mut overwritten = SmallVec::from_slice(replacement);
        elements[start..][..replacement.len()].swap_with_slice(&mut overwritten);
        let updated = Array::new(self.shape.clone(), std::mem::take(elements));
        *contents = Contents::Superseded { by: updated.version.clone(), start, overwritten };
        updated
    }

    fn range(&self) -> Range<usize> {
        self.start..self.start + element_count(&self.shape)
    }
}

pub fn element_count(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count, &extent| count.saturating_mul(extent))
}

impl Version {
    fn restore(self: &Rc<Version>) {
        if self.successor().is_none() {
            return;
        }
        let chain: Vec<_> = std::iter::successors(Some(self.clone()), |version| version.successor()).collect();
        let mut elements = Vec::new();
        for version in chain.iter().rev() {
            match &*version.0.borrow() {
                Contents::Held(newest) => elements.clone_from(newest),
                Contents::Superseded { start, overwritten, .. } => {
                    elements[*start..][..overwritten.len()].copy_from_slice(overwritten);
                }
            }
        }
        self.0.replace(Contents::Held(elements));
    }

    fn successor(&self) -> Option<Rc<Version>> {
        match &*self.0.borrow() {
            Contents::Held(_) => None,
            Contents::Superseded { by, .. } => Some(by.clone()),
        }
    }
}

impl Drop for Version {
    /// Unlinks a long chain in a loop, where the default would recurse.
    fn drop(&mut self) {
        let mut contents = self.0.replace(Contents::Held(Vec::new()));
        while let Contents::Superseded { by, .. } = contents
            && let Ok(next) = Rc::try_unwrap(by)
        {
            contents = next.0.replace(Contents::Held(Vec::new()));
        }
    }
}
