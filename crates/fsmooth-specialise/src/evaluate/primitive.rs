//! The primitives. `library/primitives.fs` says what each one means.

use fsmooth_infer::tree::{Function, Type, TypeId};
use fsmooth_ir::abi::{self, Status};
use fsmooth_ir::{BinaryOp, CompareOp, Constant, Foreign, Gathered, Op, Scalar, UnaryOp, Value, Values};

use super::compare::Nan;
use super::{explicit_failure, failure};
use crate::refusal::Refusal;
use crate::specialiser::{Diverged, Flow, Specialiser};
use crate::symbolic::{Layout, LayoutId, Symbolic};

impl Specialiser<'_> {
    pub fn primitive(&mut self, name: &str, function: &Function, arguments: &[Symbolic]) -> Flow {
        let result = self.program[function.body].ty;
        let mut parameter_type = |position: usize| self.concrete(self.program[function.parameters[position]].ty);
        Ok(match (name, arguments) {
            ("sameType", _) => {
                let is_same = parameter_type(0) == parameter_type(1);
                self.ir.intern(is_same).into()
            }
            ("holdsNumbers", _) => {
                let array = parameter_type(0);
                let holds = self.types[array].children().all(|element| matches!(self.types[element], Type::Number(_)));
                self.ir.intern(holds).into()
            }
            ("cast", [x]) => x.clone(),
            ("zero", _) => self.zero(result)?,

            ("build", [count, make]) => {
                let element = self.element_layout_of(result)?;
                Symbolic::Array(self.build(element, count.scalar(), make))
            }
            ("blank", [count, like]) => Symbolic::Array(self.blank(count.scalar(), like.cell())),
            ("item", [array, index]) => self.element(array.cell(), index.scalar()),
            ("slice", [array, start, count]) => {
                Symbolic::Array(self.slice(array.cell(), start.scalar(), count.scalar()))
            }
            ("rearranged" | "joined", [sources @ .., array]) => {
                self.assume_rearranged(array.cell(), &sources.iter().map(Symbolic::cell).collect::<Vec<_>>());
                array.clone()
            }
            ("sum", [count, term]) => self.reduce(BinaryOp::Add, count.scalar(), term, result)?,
            ("maximum", [count, term]) => self.reduce(BinaryOp::Max, count.scalar(), term, result)?,
            ("greatest", [count, term]) => self.extreme([BinaryOp::Max, BinaryOp::Greatest], count, term, result)?,
            ("least", [count, term]) => self.extreme([BinaryOp::Min, BinaryOp::Least], count, term, result)?,

            ("equal", [a, b]) => self.equal(a, b)?.into(),
            ("less", [a, b]) => self.relate(CompareOp::Lt, a, b)?.into(),
            ("lessOrEqual", [a, b]) => self.relate(CompareOp::Le, a, b)?.into(),
            ("compare", [a, b]) => self.order(a, b, Nan::First)?.into(),

            ("check", [condition, status, message, a, b]) => {
                let status = self.ir.integer(status.scalar()).expect("the status is a constant");
                let message = self.constant_text(message.scalar());
                let [first, second] = abi::OPERAND.map(String::from);
                let operands = [a, b].map(Symbolic::scalar);
                let used = ["{0}", "{1}"].iter().rposition(|hole| message.contains(hole)).map_or(0, |last| last + 1);
                let message = message.replace("{0}", &first).replace("{1}", &second);
                self.check(condition.scalar(), failure(Status::ALL[status as usize], &message), &operands[..used])?;
                Symbolic::unit()
            }
            ("fail", _) => {
                self.instances.library_failures += 1;
                return Err(self.fail_with_written_text());
            }
            _ => match foreign(name) {
                Some(function) => self.call_foreign(function, arguments),
                None => {
                    let result = self.scalar_of(result)?.expect("the primitive gives a scalar");
                    let arguments: Vec<_> = arguments.iter().map(Symbolic::scalar).collect();
                    self.scalar_primitive(name, &arguments, result).into()
                }
            },
        })
    }

    pub(super) fn fail_with_written_text(&mut self) -> Diverged {
        let never = self.ir.intern(false);
        self.ir.check(never, explicit_failure(&abi::WRITTEN_TEXT.to_string()), &[]);
        Diverged
    }

    fn scalar_primitive(&mut self, name: &str, arguments: &[Value], result: Scalar) -> Value {
        let op = match (name, arguments) {
            ("convert", &[x]) => return self.convert(result, x),
            ("textByte", &[text, index]) => return self.text_byte(text, index),
            ("libm" | "libm2", &[name, ref arguments @ ..]) => return self.libm(&self.constant_text(name), arguments),
            ("shiftLeft" | "shiftRight", &[x, count]) => {
                let count = self.ir.convert(result, count);
                return self.ir.binary(if name == "shiftLeft" { BinaryOp::Shl } else { BinaryOp::Shr }, x, count);
            }
            ("abs", &[x]) if result.is_integer() => {
                let negated = if result.is_signed() { self.ir.unary(UnaryOp::Neg, x) } else { x };
                return self.ir.binary(BinaryOp::Max, x, negated);
            }
            ("reinterpret", _) => Op::Bitcast(result),
            ("select", _) => Op::Select,
            ("min", _) => Op::Binary(BinaryOp::Min),
            ("max", _) => Op::Binary(BinaryOp::Max),
            ("bitAnd", _) => Op::Binary(BinaryOp::And),
            ("bitOr", _) => Op::Binary(BinaryOp::Or),
            ("bitXor", _) => Op::Binary(BinaryOp::Xor),
            ("bitNot", _) => Op::Unary(UnaryOp::Not),
            ("abs", _) => Op::Unary(UnaryOp::Abs),
            ("sqrt", _) => Op::Unary(UnaryOp::Sqrt),
            ("floor", _) => Op::Unary(UnaryOp::Floor),
            ("ceil", _) => Op::Unary(UnaryOp::Ceil),
            ("truncate", _) => Op::Unary(UnaryOp::Trunc),
            ("round", _) => Op::Unary(UnaryOp::Round),
            ("fma", _) => Op::Fma,
            ("mulAdd", _) => Op::MulAdd,
            _ => panic!("the library uses an unknown primitive, `{name}`"),
        };
        self.ir.emit(op, arguments)
    }

    fn call_foreign(&mut self, function: Foreign, arguments: &[Symbolic]) -> Symbolic {
        let flatten = |argument: &Symbolic| match *argument {
            Symbolic::Scalar(value) => Some(value),
            Symbolic::Array(bytes) => Some(self.leaves(&self.heap.place(bytes))[0]),
            _ => None,
        };
        let arguments: Vec<_> = arguments.iter().filter_map(flatten).collect();
        self.ir.foreign(function, &arguments).map_or_else(Symbolic::unit, Symbolic::from)
    }

    fn constant_text(&self, text: Value) -> String {
        let Some((Op::Data(bytes), _)) = self.ir.definition(text) else { panic!("the string is not a constant") };
        String::from_utf8_lossy(&bytes[..bytes.len() - 1]).into_owned()
    }

    fn zero(&mut self, ty: TypeId) -> Flow {
        let layout = self.layout_of(ty)?;
        if !self.has_zero(layout) {
            let ty = self.concrete(ty);
            return Err(self.refuse(Refusal::ZeroOfArray(ty)));
        }
        Ok(self.placeholder(layout))
    }

    fn has_zero(&self, layout: LayoutId) -> bool {
        match &self.layouts[layout] {
            Layout::Scalar(_) | Layout::Function => true,
            Layout::Tuple(parts) => parts.iter().all(|&part| self.has_zero(part)),
            Layout::Union(cases) => self.has_zero(cases[0]),
            Layout::Array(_) => false,
        }
    }

    /// Reduces numbers, or tuples of numbers side by side.
    fn reduce(&mut self, op: BinaryOp, count: Value, term: &Symbolic, ty: TypeId) -> Flow {
        let totals = self.gather_terms(count, term, |term| match term {
            Symbolic::Tuple(parts) => parts.iter().map(|part| Gathered::Reduce(op, part.scalar())).collect(),
            _ => vec![Gathered::Reduce(op, term.scalar())],
        });
        match (totals.as_deref(), self.scalar_of(ty)?) {
            (Some(&[total]), Some(_)) => Ok(total.into()),
            (Some(totals), _) => Ok(Symbolic::tuple(totals.iter().map(|&total| total.into()))),
            (None, Some(scalar)) => Ok(self.ir.intern(Constant::identity(op, scalar)).into()),
            (None, None) => self.zero(ty),
        }
    }

    /// Only a leading NaN survives, whereas the reduction of floats passes over all of them.
    fn extreme(
        &mut self,
        [on_integers, on_floats]: [BinaryOp; 2],
        count: &Symbolic,
        term: &Symbolic,
        ty: TypeId,
    ) -> Flow {
        if !self.scalar_of(ty)?.is_some_and(Scalar::is_float) {
            return self.reduce(on_integers, count.scalar(), term, ty);
        }
        let gather = |term: &Symbolic| vec![Gathered::First(term.scalar()), Gathered::Reduce(on_floats, term.scalar())];
        let Some(&[first, extreme]) = self.gather_terms(count.scalar(), term, gather).as_deref() else {
            return self.zero(ty);
        };
        let first_is_nan = self.ir.compare(CompareOp::Ne, first, first);
        Ok(self.ir.select(first_is_nan, first, extreme).into())
    }

    /// Gives nothing if no term is ever finished.
    fn gather_terms(
        &mut self,
        count: Value,
        term: &Symbolic,
        gather: impl Fn(&Symbolic) -> Vec<Gathered>,
    ) -> Option<Values> {
        let count = self.ir.binary_with(BinaryOp::Max, count, 0);
        self.counted_loop(count, |cx, index| cx.apply(term, &[index.into()]).map(|term| gather(&term)))
    }
}

fn foreign(primitive: &str) -> Option<Foreign> {
    Some(match primitive {
        "writeText" => Foreign::WriteText,
        "writeBytes" => Foreign::WriteBytes,
        "openFile" => Foreign::OpenFile,
        "readByte" => Foreign::ReadByte,
        "closeFile" => Foreign::CloseFile,
        "parseFloat" => Foreign::ParseFloat,
        "clock" => Foreign::Clock,
        _ => return None,
    })
}
