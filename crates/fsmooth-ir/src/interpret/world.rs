//! The interpreter's side of [`Foreign`] calls.

use std::fs::File;
use std::io::{BufReader, Bytes, Read, Write};
use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::Live;
use crate::{Constant, Foreign, Scalar, abi};

pub struct World<'a> {
    pub output: &'a mut dyn Write,
    pub errors: &'a mut dyn Write,
    /// What was written to stream 0.
    pub failure_text: Vec<u8>,
    /// A string's address is its place here.
    strings: Vec<Arc<[u8]>>,
    addresses: FxHashMap<Arc<[u8]>, u64>,
    /// A file's handle is its place here, from 1.
    files: Vec<Option<Bytes<BufReader<File>>>>,
    started: Instant,
}

impl<'a> World<'a> {
    pub fn new(output: &'a mut dyn Write, errors: &'a mut dyn Write) -> World<'a> {
        let mut world = World {
            output,
            errors,
            failure_text: Vec::new(),
            strings: Vec::new(),
            addresses: FxHashMap::default(),
            files: Vec::new(),
            started: Instant::now(),
        };
        // The null string reads as the empty one.
        world.address(&[0].into());
        world
    }

    pub fn address(&mut self, bytes: &Arc<[u8]>) -> Constant {
        let address = *self.addresses.entry(bytes.clone()).or_insert_with(|| {
            self.strings.push(bytes.clone());
            self.strings.len() as u64 - 1
        });
        Constant::from_bits(Scalar::Ptr, address)
    }

    pub fn bytes(&self, address: u64) -> &[u8] {
        &self.strings[address as usize]
    }

    pub fn string(&self, address: u64) -> &std::ffi::CStr {
        std::ffi::CStr::from_bytes_until_nul(self.bytes(address)).expect("a string ends in NUL")
    }

    pub fn call(&mut self, function: Foreign, args: &[Live]) -> Option<Constant> {
        let bits = |position: usize| args[position].scalar().bits();
        let bytes =
            |position: usize| args[position].array().read(|all| all.iter().map(|&x| x as u8).collect::<Vec<_>>());
        match function {
            Foreign::Libm(_) => unreachable!("arithmetic is evaluated as constants are"),
            Foreign::ParseFloat => {
                let text = String::from_utf8_lossy(&bytes(0)).into_owned();
                let number = text.split('\0').next().and_then(|digits| digits.trim().parse::<f64>().ok());
                return Some(number.expect("the program has validated the number").into());
            }
            Foreign::WriteBytes => self.write(bits(0), &bytes(1)),
            Foreign::WriteText => self.write(bits(0), &self.string(bits(1)).to_owned().into_bytes()),
            Foreign::OpenFile => {
                let Ok(file) = File::open(&*self.string(bits(0)).to_string_lossy()) else { return Some(0i64.into()) };
                self.files.push(Some(BufReader::new(file).bytes()));
                return Some((self.files.len() as i64).into());
            }
            Foreign::ReadByte => {
                let next = self.files[bits(0) as usize - 1].as_mut().and_then(Iterator::next);
                return Some(next.map_or(-1, |byte| byte.map_or(-2, i32::from)).into());
            }
            Foreign::CloseFile => self.files[bits(0) as usize - 1] = None,
            Foreign::Clock => return Some((self.started.elapsed().as_nanos() as i64).into()),
        }
        None
    }

    fn write(&mut self, stream: u64, bytes: &[u8]) {
        // As in generated code, output that cannot be written is lost.
        let _ = match stream {
            0 => self.failure_text.write_all(&bytes[..bytes.len().min(abi::TEXT_CAPACITY - self.failure_text.len())]),
            1 => self.output.write_all(bytes),
            _ => self.errors.write_all(bytes),
        };
    }
}
