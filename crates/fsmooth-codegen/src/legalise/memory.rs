//! Loads, stores and addresses. Constant offsets fold into displacements, and a vector access that the target lacks
//! is done lane by lane, without branches: a lane outside the mask uses a spare stack slot in place of its address.

use fsmooth_ir::{Access, BinaryOp, CompareOp, Scalar};

use super::{Legaliser, Target, lane_of};
use crate::lir::{Addressing, Lane, Op, Sign, Type, Value, Values};

#[derive(Clone, Copy)]
struct Address {
    base: Value,
    index: Value,
    addressing: Addressing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Load,
    Store,
}

impl Legaliser<'_> {
    pub(super) fn offset(&mut self, element: Scalar, base: Value, index: Value) -> Value {
        let address = self.address(element.into(), base, index);
        self.compute(address)
    }

    pub(super) fn load(&mut self, access: Access, args: &[Value], lanes: Option<u8>) -> Value {
        let ty = Type { lane: lane_of(access.scalar), lanes: lanes.unwrap_or(1) };
        let (address, mask) = (self.address(access, args[0], args[1]), self.needed_mask(args.get(2)));
        let load = |this: &mut Self, at: Address, mask: Option<Value>, ty: Type| {
            let args: Values = [at.base, at.index].into_iter().chain(mask).collect();
            this.emit(Op::Load(at.addressing, access.scalar), &args, ty)
        };
        let loaded = if self.has_instruction(Direction::Load, access.scalar, ty, address, mask) {
            let mask = mask.map(|mask| self.mask_for(ty, mask));
            load(self, address, mask, ty)
        } else {
            let addresses = self.lane_addresses(address, access.scalar, ty.lanes, mask);
            let lanes: Values = addresses.into_iter().map(|at| load(self, at, None, ty.scalar())).collect();
            self.pack(&lanes)
        };
        if access.scalar == Scalar::Bool && ty.is_vector() {
            self.compare_with(CompareOp::Ne, loaded, 0)
        } else {
            loaded
        }
    }

    pub(super) fn store(&mut self, access: Access, args: &[Value]) {
        let value =
            if access.scalar == Scalar::Bool { self.convert(Scalar::Bool, Scalar::U8, args[2]) } else { args[2] };
        let ty = self.ty(value);
        let (address, mask) = (self.address(access, args[0], args[1]), self.needed_mask(args.get(3)));
        let store = |this: &mut Self, at: Address, value: Value, mask: Option<Value>| {
            let args: Values = [at.base, at.index, value].into_iter().chain(mask).collect();
            this.emit_many(Op::Store(at.addressing, access.scalar), &args, []);
        };
        if self.has_instruction(Direction::Store, access.scalar, ty, address, mask) {
            let mask = mask.map(|mask| self.mask_for(ty, mask));
            return store(self, address, value, mask);
        }
        for (lane, at) in (0..).zip(self.lane_addresses(address, access.scalar, ty.lanes, mask)) {
            let element = self.extract(value, lane);
            store(self, at, element, None);
        }
    }

    pub(super) fn needed_mask(&self, mask: Option<&Value>) -> Option<Value> {
        mask.copied().filter(|&mask| self.constant(mask).is_none_or(|bits| bits == 0))
    }

    fn has_instruction(
        &self,
        direction: Direction,
        element: Scalar,
        ty: Type,
        at: Address,
        mask: Option<Value>,
    ) -> bool {
        let (is_narrow, is_indexed) = (element.bytes() < 4, self.ty(at.index).is_vector());
        match self.target {
            _ if !ty.is_vector() => true,
            Target::Cranelift => !is_narrow && !is_indexed && mask.is_none(),
            _ if ty.bytes() < 16 => false,
            Target::Avx2 if is_narrow => direction == Direction::Load && !is_indexed && mask.is_none(),
            Target::Avx2 => direction == Direction::Load || !is_indexed,
            Target::Avx512 => !(is_narrow && is_indexed),
        }
    }

    fn lane_addresses(&mut self, at: Address, element: Scalar, lanes: u8, mask: Option<Value>) -> Vec<Address> {
        let mask_bits = mask.map(|mask| self.emit(Op::MaskBits, &[mask], Type::I32));
        let spare = mask.map(|_| self.take_slot(element.bytes()));
        let lane_address = |lane: u8| {
            let own = if self.ty(at.index).is_vector() {
                let index = self.extract(at.index, lane);
                let index = self.resize(Sign::Signed, index, Lane::I64);
                self.fold_offsets(Address { index, ..at })
            } else {
                let (base, index) = (self.compute(at), self.bits(Type::I64, lane.into()));
                self.address(element.into(), base, index)
            };
            let Some((mask_bits, spare)) = mask_bits.zip(spare) else { return own };
            let bit = self.binary_with(BinaryOp::And, mask_bits, 1 << lane);
            let is_active = self.compare_with(CompareOp::Ne, bit, 0);
            let own = self.compute(own);
            let (base, index) = (self.select(is_active, own, spare), self.bits(Type::I64, 0));
            self.address(element.into(), base, index)
        };
        (0..lanes).map(lane_address).collect()
    }

    fn compute(&mut self, at: Address) -> Value {
        if self.constant(at.index).is_some() && at.addressing.displacement == 0 {
            return at.base;
        }
        self.emit(Op::Address(at.addressing), &[at.base, at.index], Type::I64)
    }

    fn address(&mut self, access: Access, base: Value, index: Value) -> Address {
        let addressing = Addressing { scale: access.scalar.bytes(), displacement: access.displacement };
        self.fold_offsets(Address { base, index, addressing })
    }

    /// Moves into the addressing mode the constant part of the index, and then what it can of the base.
    fn fold_offsets(&mut self, mut at: Address) -> Address {
        let scale = i64::from(at.addressing.scale);
        if !self.ty(at.index).is_vector() {
            let (rest, elements) = match (self.integer(at.index), self.operands(Op::plain(BinaryOp::Add), at.index)) {
                (Some(elements), _) => (self.bits(Type::I64, 0), Some(elements)),
                (_, Some([rest, term])) => (rest, self.integer(term)),
                _ => (at.index, None),
            };
            let bytes = elements.map(|elements| elements.wrapping_mul(scale));
            match (bytes.and_then(|bytes| displaced(at.addressing, bytes)), bytes) {
                (Some(addressing), _) => at = Address { index: rest, addressing, ..at },
                (None, Some(bytes)) => {
                    at = Address { base: self.binary_with(BinaryOp::Add, at.base, bytes as u64), index: rest, ..at };
                }
                (None, None) => {}
            }
        }
        if let Some((Op::Address(inner), &[base, index])) = self.definition(at.base)
            && let Some(addressing) = displaced(at.addressing, inner.displacement.into())
        {
            if self.constant(index).is_some() {
                return Address { base, addressing, ..at };
            }
            // Across a loop's boundary this would keep two values alive in place of one.
            let has_no_index = self.constant(at.index).is_some() && !self.ty(at.index).is_vector();
            if has_no_index && self.is_local_to(at.base, self.current()) {
                return Address { base, index, addressing: Addressing { scale: inner.scale, ..addressing } };
            }
        }
        at
    }
}

/// Leaves room for an emitter to add a slot's place in the frame.
fn displaced(addressing: Addressing, bytes: i64) -> Option<Addressing> {
    let sum = bytes.checked_add(addressing.displacement.into()).filter(|sum| sum.unsigned_abs() < 1 << 30)?;
    Some(Addressing { displacement: sum as i32, ..addressing })
}
