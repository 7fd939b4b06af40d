//! Nested blocks become basic blocks. A truth value that is only branched on is never computed: comparisons fuse
//! into their branch, and each side of an `If` that yields one goes straight to where its answer leads.

use cranelift_entity::SecondaryMap;
use fsmooth_ir as ir;
use fsmooth_ir::{BinaryOp, Callee, CompareOp, Scalar, Stmt};

use super::Legaliser;
use crate::lir::{Block, BlockData, Edge, Op, Relation, Sign, Terminator, Type, Value};

/// Conditions may share parts, so following all of them could take exponential time.
const SHORT_CIRCUIT_DEPTH: u32 = 5;

/// The most statements in a loop that does nothing but call a function for each lane.
const LANE_LOOP_SIZE: usize = 16;

pub fn use_counts(function: &ir::Function) -> SecondaryMap<ir::Value, u32> {
    let mut counts = SecondaryMap::new();
    function.body.yields.iter().for_each(|&used| counts[used] += 1);
    function.body.walk(&mut |stmt| {
        stmt.args.iter().chain(stmt.blocks.iter().flat_map(|block| &block.yields)).for_each(|&used| counts[used] += 1);
    });
    counts
}

/// Where control goes if a condition holds, and if it does not. Both blocks take the same arguments.
#[derive(Clone, Copy)]
struct Fork<'a> {
    targets: [Block; 2],
    args: &'a [ir::Value],
}

/// A comparison of scalars that decides a truth value.
pub struct Test {
    pub relation: Relation,
    pub compared: [Value; 2],
    pub is_negated: bool,
}

impl Test {
    /// Puts first what applies when the relation holds.
    pub fn order<T>(&self, [if_true, if_false]: [T; 2]) -> [T; 2] {
        if self.is_negated { [if_false, if_true] } else { [if_true, if_false] }
    }
}

impl Legaliser<'_> {
    pub(super) fn body(&mut self) {
        let body = &self.source.body;
        let params = self.blocks[self.current()].params.clone();
        self.receive(&body.params, &params, self.convention);
        if self.statements(&body.stmts) {
            let results = self.translate_all(&body.yields);
            self.end(Terminator::Return(results));
        }
    }

    pub(super) fn exit(&mut self, status: Value) {
        let unspecified = self.results.clone().into_iter().skip(1).map(|ty| self.bits(ty, 0));
        let results = [status].into_iter().chain(unspecified).collect();
        self.end(Terminator::Return(results));
    }

    /// The comparison behind a truth value, unless repeating it would keep its operands alive through a loop.
    pub(super) fn test(&mut self, truth: Value) -> Test {
        match self.definition(truth).filter(|_| self.is_local_to(truth, self.current())) {
            Some((Op::Compare(relation), &[x, y])) => Test { relation, compared: [x, y], is_negated: false },
            Some((Op::Binary(BinaryOp::Xor, _), &[x, one])) if self.constant(one) == Some(1) => {
                let test = self.test(x);
                Test { is_negated: !test.is_negated, ..test }
            }
            _ => {
                let compared = [truth, self.bits(Type::I32, 0)];
                Test { relation: Relation(CompareOp::Ne, Sign::Signed), compared, is_negated: false }
            }
        }
    }

    /// Says whether control reaches their end.
    fn statements(&mut self, mut stmts: &[Stmt]) -> bool {
        while self.is_reachable() {
            stmts = match stmts {
                [] => return true,
                [decider, choice, rest @ ..] if self.only_decides(decider, choice) => {
                    self.conditional(choice, std::slice::from_ref(decider));
                    rest
                }
                [stmt, rest @ ..] => {
                    self.with_slots_of(stmt, |this| match stmt.op {
                        ir::Op::If => this.conditional(stmt, &[]),
                        ir::Op::While => this.repetition(stmt),
                        _ => this.operation(stmt),
                    });
                    rest
                }
            };
        }
        false
    }

    /// Gives up the stack slots that translating takes, unless the statement can give an address.
    fn with_slots_of(&mut self, stmt: &Stmt, translate: impl FnOnce(&mut Self)) {
        let before = self.slots_in_use;
        translate(self);
        if stmt.results.iter().all(|&result| self.source.values.scalar(result) != Scalar::Ptr) {
            self.slots_in_use = before;
        }
    }

    /// Whether both are `If`s, and the first gives nothing but the condition of the second.
    fn only_decides(&self, decider: &Stmt, choice: &Stmt) -> bool {
        [decider, choice].iter().all(|stmt| stmt.op == ir::Op::If)
            && decider.results == choice.args
            && self.use_counts[choice.args[0]] == 1
    }

    /// Translates an `If`, after the statements that give its condition.
    fn conditional(&mut self, stmt: &Stmt, deciders: &[Stmt]) {
        let join = self.block_for(&stmt.results, self.is_cold);
        let is_skipped = |side: &ir::Block| side.stmts.is_empty() && side.yields.is_empty();
        let sides = [&stmt.blocks[0], &stmt.blocks[1]];
        let targets = sides.map(|side| if is_skipped(side) { join } else { self.block_for_side(side) });
        self.decide(deciders, stmt.args[0], Fork { targets, args: &[] });
        for (side, block) in sides.into_iter().zip(targets).filter(|&(_, block)| block != join) {
            let fill = |this: &mut Self| {
                if this.statements(&side.stmts) {
                    let args = this.translate_all(&side.yields);
                    this.end(Terminator::Jump(Edge { target: join, args }));
                }
            };
            self.with_slots_of(stmt, |this| this.inside(block, fill));
        }
        self.bind_params(&stmt.results, join);
        self.enter(join);
    }

    fn repetition(&mut self, stmt: &Stmt) {
        let body = &stmt.blocks[0];
        let (&again, nexts) = body.yields.split_last().expect("a loop yields its condition");
        let [start, after] = [&body.params, &stmt.results].map(|names| self.block_for(names, self.is_cold));
        let args = self.translate_all(&stmt.args);
        self.end(Terminator::Jump(Edge { target: start, args }));

        let outer = self.enclosing_loop.replace(start);
        if let Some(outer) = outer.filter(|_| !self.is_cold) {
            self.blocks[outer].starts_innermost_loop = false;
        }
        self.blocks[start].enclosing_loop = Some(start);
        self.blocks[start].starts_innermost_loop = true;
        self.bind_params(&body.params, start);
        self.enter(start);
        self.decide(&body.stmts, again, Fork { targets: [start, after], args: nexts });
        self.enclosing_loop = outer;

        self.bind_params(&stmt.results, after);
        self.enter(after);
    }

    /// Translates the statements, and then forks on the condition.
    fn decide(&mut self, stmts: &[Stmt], condition: ir::Value, fork: Fork) {
        let decider = stmts.last().filter(|last| last.op == ir::Op::If && last.results.contains(&condition));
        if !self.statements(&stmts[..stmts.len() - usize::from(decider.is_some())]) {
            return;
        }
        let Some(decider) = decider else {
            let (condition, args) = (self.translate(condition), self.translate_all(fork.args));
            return self.branch(condition, fork.targets.map(|target| Edge { target, args: args.clone() }));
        };
        let targets = [0, 1].map(|side| self.block_for_side(&decider.blocks[side]));
        self.decide(&[], decider.args[0], Fork { targets, args: &[] });
        for (side, block) in decider.blocks.iter().zip(targets) {
            let on_this_side = |value: &ir::Value| {
                decider.results.iter().position(|result| result == value).map_or(*value, |slot| side.yields[slot])
            };
            let args: ir::Values = fork.args.iter().map(on_this_side).collect();
            self.inside(block, |this| this.decide(&side.stmts, on_this_side(&condition), Fork { args: &args, ..fork }));
        }
    }

    fn branch(&mut self, condition: Value, edges: [Edge; 2]) {
        if let Some(known) = self.constant(condition) {
            let [if_true, if_false] = edges;
            return self.end(Terminator::Jump(if known == 0 { if_false } else { if_true }));
        }
        self.short_circuit(condition, edges, SHORT_CIRCUIT_DEPTH);
    }

    /// Takes a branch for each side of an `And` or an `Or`, to so many levels.
    fn short_circuit(&mut self, condition: Value, [if_true, if_false]: [Edge; 2], levels: u32) {
        match self.definition(condition).filter(|_| levels > 0 && self.is_local_to(condition, self.current())) {
            Some((Op::Binary(BinaryOp::Xor, _), &[x, one])) if self.constant(one) == Some(1) => {
                self.short_circuit(x, [if_false, if_true], levels - 1);
            }
            Some((Op::Binary(op @ (BinaryOp::And | BinaryOp::Or), _), &[x, y])) => {
                let second = self.block_for(&[], self.is_cold);
                let edges = match op {
                    BinaryOp::And => [second.into(), if_false.clone()],
                    _ => [if_true.clone(), second.into()],
                };
                self.short_circuit(x, edges, levels - 1);
                self.enter(second);
                self.short_circuit(y, [if_true, if_false], levels - 1);
            }
            _ => {
                let test = self.test(condition);
                self.end(Terminator::Branch(test.relation, test.compared, test.order([if_true, if_false])));
            }
        }
    }

    /// The usual value, unless the condition holds. Then it is what `rare` gives, in a cold block.
    pub(super) fn unless_rarely(
        &mut self,
        condition: Value,
        usual: Value,
        rare: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (detour, ty) = (self.block_for(&[], true), self.ty(usual));
        let join = self.block_with([ty], self.is_cold);
        let edge = |value| Edge { target: join, args: [value][..].into() };
        self.branch(condition, [detour.into(), edge(usual)]);
        self.inside(detour, |this| {
            let value = rare(this);
            this.end(Terminator::Jump(edge(value)));
        });
        self.enter(join);
        self.blocks[join].params[0]
    }

    /// Fills the block, if it is reached.
    fn inside(&mut self, block: Block, fill: impl FnOnce(&mut Self)) {
        let is_cold = self.blocks[block].is_cold;
        let was_cold = std::mem::replace(&mut self.is_cold, is_cold);
        if self.enter(block) {
            fill(self);
        }
        self.is_cold = was_cold;
    }

    /// Failing is rare, and so are growing the region and falling back on the C library.
    fn block_for_side(&mut self, side: &ir::Block) -> Block {
        let is_rare =
            |stmt: &Stmt| matches!(stmt.op, ir::Op::Exit | ir::Op::DetectCpu | ir::Op::CallC(Callee::Pointer));
        let is_cold = side.stmts.iter().any(is_rare) || only_calls_c(side);
        self.block_for(&[], self.is_cold || is_cold)
    }

    /// A block with a parameter for each of the values.
    fn block_for(&mut self, names: &[ir::Value], is_cold: bool) -> Block {
        let types: Vec<Type> = names.iter().map(|&name| self.type_of(name)).collect();
        self.block_with(types, is_cold)
    }

    fn block_with(&mut self, params: impl IntoIterator<Item = Type>, is_cold: bool) -> Block {
        let data = BlockData { is_cold, enclosing_loop: self.enclosing_loop, ..BlockData::default() };
        self.new_block(data, params)
    }

    fn bind_params(&mut self, names: &[ir::Value], block: Block) {
        for (&name, &param) in names.iter().zip(&self.builder.blocks[block].params) {
            self.translations[name] = param;
        }
    }
}

/// Whether a block calls C, itself or from a small loop over lanes, and has no other loop.
fn only_calls_c(block: &ir::Block) -> bool {
    let is_call = |stmt: &Stmt| matches!(stmt.op, ir::Op::CallC(_));
    let calls =
        |stmt: &Stmt| is_call(stmt) || (stmt.is_loop() && stmt.size() <= LANE_LOOP_SIZE && stmt.any(&mut { is_call }));
    block.stmts.iter().any(calls) && block.stmts.iter().all(|stmt| calls(stmt) || !stmt.any(&mut Stmt::is_loop))
}
