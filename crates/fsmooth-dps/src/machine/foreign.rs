//! The outside world, through functions of the C library that are not variadic.

use std::mem::offset_of;

use fsmooth_ir::abi::{self, Context};
use fsmooth_ir::{BinaryOp, Callee, CompareOp, Foreign, Op, Scalar, Value};

use super::emitter::Emitter;

/// As Linux numbers it.
const CLOCK_MONOTONIC: i32 = 1;

impl Emitter<'_> {
    pub fn foreign(&mut self, function: Foreign, args: &[Value]) -> Option<Value> {
        match function {
            Foreign::Libm(function) => return Some(self.call_c(function.name, args, Scalar::F64)),
            Foreign::ParseFloat => {
                let null = self.builder.number(Scalar::Ptr, 0);
                return Some(self.call_c("strtod", &[args[0], null], Scalar::F64));
            }
            Foreign::OpenFile => {
                let mode = self.builder.text("rb");
                return Some(self.call_c("fopen", &[args[0], mode], Scalar::I64));
            }
            Foreign::ReadByte => return Some(self.read_byte(args[0])),
            Foreign::Clock => return Some(self.clock()),
            Foreign::WriteBytes => {
                let length = self.builder.convert(Scalar::I64, args[2]);
                self.write(args[0], args[1], length);
            }
            Foreign::WriteText => {
                let length = match self.builder.definition(args[1]) {
                    Some((Op::Data(text), _)) => {
                        let length = text.iter().take_while(|&&byte| byte != 0).count();
                        self.builder.intern(length as i64)
                    }
                    _ => self.call_c("strlen", &args[1..], Scalar::I64),
                };
                self.write(args[0], args[1], length);
            }
            Foreign::CloseFile => self.run_c("fclose", args),
        }
        None
    }

    fn write(&mut self, stream: Value, bytes: Value, length: Value) {
        let is_message = self.builder.compare_with(CompareOp::Eq, stream, 0);
        self.when(is_message, |emitter| emitter.append_to_message(bytes, length));
        let is_file = self.builder.not(is_message);
        self.when(is_file, |emitter| {
            let builder = &mut *emitter.builder;
            let is_output = builder.compare_with(CompareOp::Eq, stream, 1);
            let [output, errors] = ["stdout", "stderr"].map(|name| builder.emit(Op::Symbol(name), &[]));
            let (variable, one) = (builder.select(is_output, output, errors), builder.intern(1i64));
            let file = emitter.load(Scalar::Ptr, variable, 0);
            emitter.run_c("fwrite", &[bytes, one, length, file]);
        });
    }

    fn append_to_message(&mut self, bytes: Value, length: Value) {
        let written = self.field(Scalar::I64, offset_of!(Context, text_length));
        let builder = &mut *self.builder;
        let wanted = builder.binary(BinaryOp::Add, written, length);
        let total = builder.binary_with(BinaryOp::Min, wanted, abi::TEXT_CAPACITY as i64);
        let taken = builder.binary(BinaryOp::Sub, total, written);
        let offset = builder.binary_with(BinaryOp::Add, written, offset_of!(Context, text) as i64);
        let end = builder.emit(Op::Offset(Scalar::U8), &[self.context, offset]);
        self.run_c("memmove", &[end, bytes, taken]);
        self.set_field(offset_of!(Context, text_length), total);
    }

    fn read_byte(&mut self, file: Value) -> Value {
        let byte = self.call_c("getc", &[file], Scalar::I32);
        let has_ended = self.builder.compare_with(CompareOp::Lt, byte, 0);
        self.builder.open();
        let error = self.call_c("ferror", &[file], Scalar::I32);
        let builder = &mut *self.builder;
        let (is_clean, [end, fault]) =
            (builder.compare_with(CompareOp::Eq, error, 0), [-1, -2].map(|code| builder.intern(code)));
        let code = builder.select(is_clean, end, fault);
        let (ended, read) = (builder.close(&[code]), builder.block(|_| [byte][..].into()));
        builder.branch(has_ended, ended, read)[0]
    }

    fn clock(&mut self) -> Value {
        let (time, clock) = (self.builder.emit(Op::StackSlot(16), &[]), self.builder.intern(CLOCK_MONOTONIC));
        self.run_c("clock_gettime", &[clock, time]);
        let parts = self.load_words(time, &[Scalar::I64; 2]);
        let whole = self.builder.binary_with(BinaryOp::Mul, parts[0], 1_000_000_000);
        self.builder.binary(BinaryOp::Add, whole, parts[1])
    }

    fn call_c(&mut self, name: &'static str, args: &[Value], result: Scalar) -> Value {
        self.builder.emit_many(Op::CallC(Callee::Named(name)), args, [result.into()])[0]
    }

    fn run_c(&mut self, name: &'static str, args: &[Value]) {
        self.builder.perform(Op::CallC(Callee::Named(name)), args);
    }
}
