//! Copies the body of a function into the loop that its cycle becomes.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{Block, Builder, Stmt, Value, Values};

use super::sites::Tail;
use super::{Cycle, Member, State};

/// Gives the next state, flat, and whether to go on.
pub(super) fn copy(ir: &mut Builder, cycle: &Cycle, member: &Member, state: &State, homes: &[usize]) -> Values {
    let mut turn = Turn { cycle, member, state, homes, copies: SecondaryMap::new() };
    let params: Values = member.param_slots.iter().map(|&slot| state.slots[slot]).collect();
    member
        .function
        .body
        .params
        .iter()
        .zip(ir.with_extents(&params))
        .for_each(|(&old, new)| turn.copies[old] = Some(new));
    turn.copy_tail(ir, &member.tail)
}

struct Turn<'a> {
    cycle: &'a Cycle<'a>,
    member: &'a Member<'a>,
    state: &'a State,
    homes: &'a [usize],
    copies: SecondaryMap<Value, Option<Value>>,
}

impl Turn<'_> {
    fn copy_tail(&mut self, ir: &mut Builder, tail: &Tail) -> Values {
        let (Tail::Return { stmts, .. } | Tail::Call { stmts, .. } | Tail::Branch { stmts, .. }) = tail;
        stmts.iter().for_each(|stmt| self.copy_stmt(ir, stmt));
        let mut next = self.state.clone();
        match tail {
            Tail::Return { results, .. } => {
                for (&result, &slot) in results.iter().zip(&self.member.result_slots) {
                    next.slots[self.homes[slot]] = self.copy(ir, result);
                }
            }
            Tail::Call { call, callee, results, .. } => {
                let values = &self.member.function.values;
                let (turn, callee) = self.cycle.member(*callee);
                next.turn = ir.intern(turn as i32);
                for (argument, &slot) in values.without_extents(&call.args).into_iter().zip(&callee.param_slots) {
                    next.slots[slot] = self.copy(ir, argument);
                }
                if self.cycle.needs_routes {
                    self.pass_on(ir, results, &values.without_extents(&call.results), callee, &mut next);
                }
            }
            Tail::Branch { branch, sides, .. } => {
                let condition = self.copy(ir, branch.args[0]);
                let [then, otherwise] = sides.each_ref().map(|side| ir.block(|ir| self.copy_tail(ir, side)));
                ir.origin = branch.origin;
                return ir.branch(condition, then, otherwise);
            }
        }
        next.flat().into_iter().chain([ir.intern(matches!(tail, Tail::Call { .. }))]).collect()
    }

    /// At a tail call: each of this turn's results is known already, or is one that it would have received.
    fn pass_on(&mut self, ir: &mut Builder, results: &[Value], received: &[Value], callee: &Member, next: &mut State) {
        for (&result, &slot) in results.iter().zip(&self.member.result_slots) {
            if let Some(position) = received.iter().position(|&other| other == result) {
                self.cycle.reroute(ir, self.state, slot, callee.result_slots[position] as i32, next);
            } else {
                let known = self.copy(ir, result);
                self.cycle.settle(ir, self.state, slot, known, next);
            }
        }
    }

    fn copy_stmt(&mut self, ir: &mut Builder, stmt: &Stmt) {
        let args = stmt.args.iter().map(|&arg| self.copy(ir, arg)).collect();
        let blocks = stmt.blocks.iter().map(|block| self.copy_block(ir, block)).collect();
        let results = stmt.results.iter().map(|&result| self.copy(ir, result)).collect();
        ir.origin = stmt.origin;
        ir.push(stmt.op.clone(), args, blocks, results);
    }

    fn copy_block(&mut self, ir: &mut Builder, block: &Block) -> Block {
        ir.open();
        let params = block.params.iter().map(|&param| self.copy(ir, param)).collect();
        block.stmts.iter().for_each(|stmt| self.copy_stmt(ir, stmt));
        let yields: Values = block.yields.iter().map(|&value| self.copy(ir, value)).collect();
        Block { params, ..ir.close(&yields) }
    }

    /// A value is first met where it is defined.
    fn copy(&mut self, ir: &mut Builder, value: Value) -> Value {
        let values = &self.member.function.values;
        let copy = self.copies[value].unwrap_or_else(|| match values.constant(value) {
            Some(constant) => ir.intern(constant),
            None => {
                let ty = values.ty(value).map_extents(|extent| self.copy(ir, extent));
                ir.fresh(ty)
            }
        });
        *self.copies[value].insert(copy)
    }
}
