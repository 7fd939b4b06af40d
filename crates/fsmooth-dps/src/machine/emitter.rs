//! What all machine-stage code has in common: the context, failure and calls.

use std::mem::offset_of;

use fsmooth_ir::abi::{Context, Status};
use fsmooth_ir::{Access, Builder, CompareOp, FuncId, Linkage, Op, Program, Scalar, Value, Values};

pub struct Emitter<'a> {
    pub builder: &'a mut Builder,
    /// The address of the [`Context`].
    pub context: Value,
    /// The machine-stage program so far, in which every callee has its linkage.
    pub program: &'a Program,
}

impl Emitter<'_> {
    /// Loads from so many bytes after an address.
    pub fn load(&mut self, scalar: Scalar, address: Value, offset: usize) -> Value {
        let zero = self.builder.intern(0i64);
        self.builder.load(Access { scalar, displacement: offset as i32 }, address, zero)
    }

    pub fn store(&mut self, address: Value, offset: usize, value: Value) {
        let (zero, scalar) = (self.builder.intern(0i64), self.builder.scalar(value));
        self.builder.perform(Op::Store(Access { scalar, displacement: offset as i32 }), &[address, zero, value]);
    }

    pub fn field(&mut self, scalar: Scalar, offset: usize) -> Value {
        self.load(scalar, self.context, offset)
    }

    pub fn set_field(&mut self, offset: usize, value: Value) {
        self.store(self.context, offset, value);
    }

    /// Emits code that runs only if the condition holds.
    pub fn when(&mut self, condition: Value, then: impl FnOnce(&mut Emitter)) {
        let (context, program) = (self.context, self.program);
        self.builder.when(condition, |builder| then(&mut Emitter { builder, context, program }));
    }

    pub fn fail_unless(&mut self, condition: Value, status: Status, message: &str, operands: &[Value]) {
        let fails = self.builder.not(condition);
        self.when(fails, |emitter| emitter.fail(status, message, operands));
    }

    fn fail(&mut self, status: Status, message: &str, operands: &[Value]) {
        let origin = self.builder.origin;
        let place = self.program.locations.get(origin).map_or(String::new(), |place| {
            format!("{}:{}:{}: ", place.file.replace(char::is_control, "?"), place.line, place.column)
        });
        let message = self.cold(Op::Data(place.bytes().chain(message.bytes()).chain([0]).collect()), &[], Scalar::Ptr);
        self.set_field(offset_of!(Context, message), message);
        let origin = self.builder.number(Scalar::U32, origin.as_u32().into());
        self.set_field(offset_of!(Context, origin), origin);
        for (position, &operand) in operands.iter().enumerate() {
            let operand = self.cold(Op::Convert(Scalar::I64), &[operand], Scalar::I64);
            self.set_field(offset_of!(Context, operands) + 8 * position, operand);
        }
        let status = self.builder.intern(status as i32);
        self.builder.perform(Op::Exit, &[status]);
    }

    /// Emits an operation right here, where the builder would move it out of a loop and so tie up a register.
    fn cold(&mut self, op: Op, args: &[Value], result: Scalar) -> Value {
        match *args {
            [only] if self.builder.scalar(only) == result || self.builder.constant(only).is_some() => {
                self.builder.convert(result, only)
            }
            _ => self.builder.emit_many(op, args, [result.into()])[0],
        }
    }

    /// Calls a function, and gives its status and then its results, which mean nothing unless the status is 0.
    pub fn call(&mut self, callee: FuncId, args: &[Value], results: &[Scalar]) -> Values {
        let status = [Scalar::I32.into()];
        if self.program.functions[callee].linkage != Linkage::Nest {
            let args: Values = [self.context].iter().chain(args).copied().collect();
            return self.builder.emit_many(
                Op::Call(callee),
                &args,
                status.into_iter().chain(results.iter().map(|&scalar| scalar.into())),
            );
        }
        // A nest takes its arguments from an array of words, and leaves its results there.
        let words = self.builder.emit(Op::StackSlot(8 * args.len().max(results.len()).max(1) as u32), &[]);
        self.store_words(words, args);
        let mut returned = self.builder.emit_many(Op::Call(callee), &[self.context, words], status);
        returned.extend(self.load_words(words, results));
        returned
    }

    /// Returns at once if a callee has failed.
    pub fn propagate(&mut self, status: Value) {
        let has_failed = self.builder.compare_with(CompareOp::Ne, status, 0);
        self.builder.when(has_failed, |builder| builder.perform(Op::Exit, &[status]));
    }

    pub fn load_words(&mut self, words: Value, scalars: &[Scalar]) -> Values {
        scalars.iter().enumerate().map(|(position, &scalar)| self.load(scalar, words, 8 * position)).collect()
    }

    pub fn store_words(&mut self, words: Value, values: &[Value]) {
        values.iter().enumerate().for_each(|(position, &value)| self.store(words, 8 * position, value));
    }

    /// An address as a number.
    pub fn bits(&mut self, address: Value) -> Value {
        self.builder.emit(Op::Bitcast(Scalar::U64), &[address])
    }
}
