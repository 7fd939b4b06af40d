//! Which operations wait for their user, and where each value is last read.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::BinaryOp;

use super::is_general;
use crate::lir::{Function, Lane, Op, Value};

/// Positions count instructions and terminators from 1, in the order of the layout.
pub struct Schedule {
    deferred: SecondaryMap<Value, bool>,
    /// Never, for a value that a loop reads from outside.
    last_use: SecondaryMap<Value, u32>,
}

impl Schedule {
    pub fn new(function: &Function, has_avx512: bool) -> Schedule {
        let use_counts = function.use_counts();
        let mut schedule = Schedule { deferred: SecondaryMap::new(), last_use: SecondaryMap::new() };
        // An operation can wait only within its stretch, which ends at a write to memory or the end of a block.
        let mut stretches = SecondaryMap::<Value, u32>::new();
        let (mut position, mut stretch) = (0, 1);
        for &block in &function.layout {
            let data = &function.blocks[block];
            let terminator_uses: Vec<Value> = data.end.uses().collect();
            let insts = data.insts.iter().map(|&inst| &function.insts[inst]);
            let steps = insts.map(|inst| (Some(inst.op), &inst.args[..], &inst.results[..]));
            for (user, args, results) in steps.chain([(None, &terminator_uses[..], &[][..])]) {
                position += 1;
                for &arg in args {
                    let last_use = if function.is_local_to(arg, block) { position } else { u32::MAX };
                    schedule.last_use[arg] = schedule.last_use[arg].max(last_use);
                    schedule.deferred[arg] =
                        use_counts[arg] == 1 && stretches[arg] == stretch && may_fold(function, arg, user, has_avx512);
                }
                stretch += u32::from(user.is_none_or(Op::writes_memory));
                results.iter().for_each(|&result| stretches[result] = stretch);
            }
        }
        schedule
    }

    pub fn is_deferred(&self, value: Value) -> bool {
        self.deferred[value]
    }

    /// A guess, which only decides between equivalent instructions.
    pub fn is_dead_after(&self, value: Value, position: u32) -> bool {
        self.last_use[value] <= position
    }
}

/// `user` is `None` for a terminator.
fn may_fold(function: &Function, value: Value, user: Option<Op>, has_avx512: bool) -> bool {
    let Some((op, args)) = function.definition(value) else { return false };
    match op {
        Op::Load(..) => args.len() == 2 && !function.ty(args[1]).is_vector(),
        Op::Splat | Op::MaskBits => true,
        // Negations, complements and tests of bits.
        Op::Binary(BinaryOp::Xor | BinaryOp::And, _) if function.constant(args[1]).is_some() => user != Some(op),
        Op::Binary(BinaryOp::Add, _) if matches!(user, Some(Op::Store(..))) => is_general(function.ty(value)),
        Op::Binary(..) | Op::Fma => has_avx512 && user == Some(Op::Blend),
        Op::Compare(_) => function.ty(value).lane == Lane::Bit && user == Some(Op::plain(BinaryOp::And)),
        _ => false,
    }
}
