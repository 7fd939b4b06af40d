//! Data to and from the words that `main` reads and writes: a scalar is one word, and an array is its extents and
//! then its address.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use fsmooth_ir::{Constant, Datum, Elements, Kind, Scalar};

/// Words that point into the arguments.
pub struct Arguments<'a> {
    pub words: Vec<u64>,
    /// The elements of the arrays of strings.
    tables: Vec<Vec<u64>>,
    arguments: PhantomData<&'a [Datum]>,
}

impl Arguments<'_> {
    pub fn new(arguments: &[Datum]) -> Arguments<'_> {
        let mut marshalled = Arguments { words: Vec::new(), tables: Vec::new(), arguments: PhantomData };
        for Datum { shape, elements } in arguments {
            marshalled.words.extend(shape.iter().map(|&extent| extent as u64));
            let count: usize = shape.iter().product();
            let word = match elements {
                Elements::Numbers(scalar, bytes) => {
                    assert_eq!(bytes.len(), count * scalar.bytes() as usize, "the elements do not fit the shape");
                    if shape.is_empty() { little_endian(bytes) } else { bytes.as_ptr() as u64 }
                }
                Elements::Texts(texts) => {
                    assert_eq!(texts.len(), count, "the strings do not fit the shape");
                    let table = marshalled.tables.push_mut(texts.iter().map(|text| text.as_ptr() as u64).collect());
                    if shape.is_empty() { table[0] } else { table.as_ptr() as u64 }
                }
            };
            marshalled.words.push(word);
        }
        marshalled
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

pub fn word_count(kinds: &[Kind]) -> usize {
    kinds.iter().map(|kind| kind.rank + 1).sum()
}

/// Copies the results out.
///
/// # Safety
/// The words hold values of these kinds, and all that they point to is still there.
pub unsafe fn read_results(kinds: &[Kind], mut words: &[u64]) -> Vec<Datum> {
    let read = |&Kind { scalar, rank }: &Kind| {
        let own = words.split_off(..=rank).expect("there are words for every result");
        let shape: Vec<usize> = own[..rank].iter().map(|&extent| (extent as i32).max(0) as usize).collect();
        if rank == 0 && scalar != Scalar::Ptr {
            return Constant::from_bits(scalar, own[0]).into();
        }
        let address = if rank == 0 { own.as_ptr().cast() } else { own[rank] as *const u8 };
        let size = if shape.contains(&0) { 0 } else { shape.iter().product::<usize>() * scalar.bytes() as usize };
        // SAFETY: the caller vouches for the address of any array that is not empty.
        let bytes = if size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(address, size) } };
        let text = |pointer: &[u8]| match little_endian(pointer) as *const c_char {
            // A string that nothing reads, such as a field of another case of a union, may be null.
            text if text.is_null() => Default::default(),
            // SAFETY: the caller vouches for the strings too.
            text => unsafe { CStr::from_ptr(text) }.to_owned(),
        };
        let elements = match scalar {
            Scalar::Ptr => Elements::Texts(bytes.chunks(8).map(text).collect()),
            _ => Elements::Numbers(scalar, bytes.into()),
        };
        Datum { shape, elements }
    };
    kinds.iter().map(read).collect()
}
