//! What a statement does besides giving its results, and so how freely it may move.

use cranelift_entity::SecondaryMap;

use crate::{BinaryOp, Block, Foreign, FuncId, Gather, Op, Program, Stmt, Value, ValueTable};

/// Each level allows less than the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// May run anywhere, even where the program would not have run it.
    #[default]
    Pure,
    /// Safe only under the branches and checks that precede it, as an unchecked load is.
    Guarded,
    /// Depends on the state of memory. It may be dropped, but not moved.
    Reads,
    /// May fail or never end. It is dropped only along with an array that nothing reads.
    Fails,
    /// May fail, and must run. The order of two failures is still free.
    Asserts,
    /// Stores, or reaches the outside world.
    Writes,
}

/// The effect of calling each function.
#[derive(Clone, Default)]
pub struct Effects(SecondaryMap<FuncId, Effect>);

impl Effects {
    pub fn of_program(program: &Program) -> Effects {
        let mut effects = Effects::default();
        for group in program.recursion_groups() {
            let least = if program.is_recursive(&group) { Effect::Fails } else { Effect::Guarded };
            let members = group.iter().map(|&member| &program.functions[member]);
            let effect = members.map(|member| effects.of_block(&member.values, &member.body)).fold(least, Effect::max);
            group.iter().for_each(|&member| effects.0[member] = effect);
        }
        effects
    }

    pub fn of_call(&self, callee: FuncId) -> Effect {
        self.0[callee]
    }

    /// Records the effect of a function that was added later.
    pub fn declare(&mut self, function: FuncId, effect: Effect) {
        self.0[function] = effect;
    }

    pub fn of_block(&self, values: &ValueTable, block: &Block) -> Effect {
        let effect = block.stmts.iter().map(|stmt| self.of(values, stmt)).max().unwrap_or_default();
        // What a block writes just before it fails is part of that failure.
        if effect == Effect::Writes && block.always_fails(values) { Effect::Asserts } else { effect }
    }

    pub fn of(&self, values: &ValueTable, stmt: &Stmt) -> Effect {
        let own = match stmt.op {
            Op::Call(callee) => self.0[callee],
            Op::For(_) => {
                let ragged =
                    |(gather, row, result)| gather == Gather::Stack && values.shape(row) != &values.shape(result)[1..];
                if stmt.gathers().any(ragged) { Effect::Fails } else { Effect::Guarded }
            }
            _ => Effect::of_op(values, &stmt.op, &stmt.args),
        };
        stmt.blocks.iter().map(|block| self.of_block(values, block)).fold(own, Effect::max)
    }
}

impl Effect {
    /// The effect of an operation, not counting its blocks. A call is taken to do anything.
    pub fn of_op(values: &ValueTable, op: &Op, args: &[Value]) -> Effect {
        let fails_if = |condition| if condition { Effect::Fails } else { Effect::Guarded };
        match op {
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) if values.scalar(args[1]).is_integer() => {
                if values.integer(args[1]).is_some_and(|divisor| divisor > 0) { Effect::Pure } else { Effect::Guarded }
            }
            Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Fma | Op::MulAdd => Effect::Pure,
            Op::Convert(_) | Op::Bitcast(_) | Op::Data(_) | Op::Offset(_) | Op::Symbol(_) | Op::If => Effect::Pure,
            Op::LoadTile(_) => Effect::Reads,
            Op::StoreTile(_) => Effect::Writes,
            Op::Splat(_) | Op::SwapLanes(_) | Op::FirstLane | Op::Any | Op::Foreign(Foreign::Libm(_)) => Effect::Pure,
            Op::Blank | Op::Absent | Op::Reshape | Op::Index | Op::Slice | Op::Copy | Op::For(_) => Effect::Guarded,
            Op::Literal => fails_if(args.iter().any(|&row| values.shape(row) != values.shape(args[0]))),
            Op::Update => fails_if(values.shape(args[1]) != &values.shape(args[0])[args.len() - 2..]),
            Op::Load(_) | Op::StackSlot(_) | Op::Alloc(_) | Op::Row(_) | Op::Mark => Effect::Reads,
            Op::StackPointer | Op::DetectCpu | Op::Foreign(Foreign::ParseFloat) => Effect::Reads,
            Op::Check(failure) if failure.mandatory => Effect::Asserts,
            Op::Bound | Op::Check(_) | Op::While => Effect::Fails,
            Op::Call(_) | Op::Foreign(_) | Op::Store(_) | Op::Release | Op::CallC(_) | Op::Exit => Effect::Writes,
        }
    }
}

impl Block {
    /// Whether it holds a check that cannot pass.
    pub fn always_fails(&self, values: &ValueTable) -> bool {
        self.stmts.iter().any(|stmt| matches!(stmt.op, Op::Check(_)) && values.integer(stmt.args[0]) == Some(0))
    }
}
