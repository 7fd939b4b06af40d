//! Turns each cycle of tail calls into a loop, so that it runs in constant memory.
//!
//! ```text
//! before                                    after
//! count(n, total) =                         count(n, total) =
//!   if n = 0 then total                       while (n, total):
//!   else count(n - 1, total + n)                if n = 0 then (total, total), stop
//!                                               else (n - 1, total + n), again
//! ```
//!
//! Several functions become one, whose state also says whose turn it is. They share *slots* of state for their
//! parameters, and a slot that every call passes on unchanged stays outside the loop.
//!
//! A function returns the arrays that it writes. So if it swaps them in a tail call, or passes others, its results are
//! not simply the call's. The state then has a *route* for each final result, which says which result of the current
//! turn it will be.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{Block, Builder, CompareOp, FuncId, Function, Inlining, Kind, Op, Program, Stmt, Value, Values};
use itertools::Itertools;

use super::tail_sites::{self, Tail};

/// The route of a final result that is already known.
const ARRIVED: i64 = -1;

pub fn turn_into_loops(program: &mut Program) {
    for members in tail_sites::cycles(program) {
        let cycle = Cycle::new(program, &members);
        let looping = cycle.looping_function();
        if let [only] = members[..] {
            program.functions[only] = looping;
            continue;
        }
        let entrances: Vec<_> =
            (0..members.len()).map(|turn| cycle.entrance(turn, program.functions.next_key())).collect();
        program.functions.push(looping);
        members.into_iter().zip(entrances).for_each(|(member, entrance)| program.functions[member] = entrance);
    }
}

struct Cycle<'a> {
    members: Vec<Member<'a>>,
    params: Slots,
    results: Slots,
    /// For each parameter slot, whether some call changes it.
    varies: Vec<bool>,
    needs_routes: bool,
}

struct Member<'a> {
    id: FuncId,
    function: &'a Function,
    tail: Tail<'a>,
    /// Its parameters without their extents.
    params: Values,
    param_slots: Vec<usize>,
    result_slots: Vec<usize>,
}

/// Places for lists of values, of which one is in use at a time.
#[derive(Default)]
struct Slots(Vec<Kind>);

/// The loop's state, or what it is to be next.
#[derive(Clone)]
struct State {
    turn: Value,
    /// The parameter slots, and then any that only results use.
    slots: Values,
    routes: Values,
}

impl Slots {
    /// A slot for each kind: the first that fits, is not taken yet, and passes the test; or else a new one.
    fn assign(&mut self, kinds: &[Kind], is_usable: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut taken = Vec::new();
        for &kind in kinds {
            let free =
                (0..self.0.len()).find(|&slot| self.0[slot] == kind && is_usable(slot) && !taken.contains(&slot));
            taken.push(free.unwrap_or_else(|| {
                self.0.push(kind);
                self.0.len() - 1
            }));
        }
        taken
    }
}

impl<'a> Cycle<'a> {
    fn new(program: &'a Program, ids: &[FuncId]) -> Cycle<'a> {
        let (mut params, mut results) = (Slots::default(), Slots::default());
        let member = |&id: &FuncId| {
            let function = &program.functions[id];
            Member {
                id,
                function,
                tail: Tail::of(function, &|callee| ids.contains(&callee)),
                params: function.values.without_extents(&function.body.params),
                param_slots: params.assign(&function.param_kinds(), |_| true),
                result_slots: results.assign(&function.result_kinds(), |_| true),
            }
        };
        let members = ids.iter().map(member).collect();
        let mut cycle = Cycle { members, params, results, varies: Vec::new(), needs_routes: false };
        let mut varies = vec![false; cycle.params.0.len()];
        for member in &cycle.members {
            for site in member.tail.sites(member.function) {
                cycle.needs_routes |= site.received != site.results;
                for (&argument, &slot) in site.arguments.iter().zip(&cycle.member(site.callee).1.param_slots) {
                    varies[slot] |= !member.params.iter().zip(&member.param_slots).contains(&(&argument, &slot));
                }
            }
        }
        Cycle { varies, ..cycle }
    }

    /// Its turn, and the member.
    fn member(&self, id: FuncId) -> (usize, &Member<'a>) {
        self.members.iter().find_position(|member| member.id == id).expect("the callee is in the cycle")
    }

    /// It takes the first turn if there is a choice, and then the parameter slots. It gives the result slots.
    fn looping_function(&self) -> Function {
        let first = &self.members[0];
        let mut ir = Builder::literal(first.function.origin);
        let has_turns = self.members.len() > 1;
        let turn = if has_turns { ir.param(fsmooth_ir::Scalar::I32) } else { ir.intern(0) };
        let params: Values = self.params.0.iter().map(|&kind| ir.param(kind)).collect();
        let mut owned = Vec::new();
        for member in &self.members {
            for (&old, &slot) in member.params.iter().zip(&member.param_slots) {
                let olds = member.function.values.with_extents(&[old]);
                for (old, new) in olds.into_iter().zip(ir.with_extents(&[params[slot]])) {
                    member.function.values.name(old).inspect(|&name| ir.set_name(new, name.clone()));
                }
                if member.function.owned.iter().any(|&position| member.function.body.params[position] == old) {
                    owned.extend(ir.params().iter().position(|&param| param == params[slot]));
                }
            }
        }

        let mut slots = Slots(self.params.0.clone());
        let homes = self.homes(&mut slots);
        let extra = slots.0[params.len()..].iter().map(|&kind| ir.placeholder(kind));
        let slots: Values = params.iter().copied().chain(extra).collect();
        let routes = (0..homes.len()).filter(|_| self.needs_routes).map(|slot| ir.intern(slot as i32)).collect();

        let start = State { turn, slots, routes };
        let is_carried = |position: usize| match position.checked_sub(1) {
            None => has_turns,
            Some(slot) => self.varies.get(slot).is_none_or(|&varies| varies),
        };
        let mut open = ir.open_while();
        let mut flat = start.flat();
        let carried: Vec<_> = (0..flat.len())
            .filter(|&position| is_carried(position))
            .map(|at| (at, ir.carry(&mut open, flat[at])))
            .collect();
        carried.iter().for_each(|&(position, carried)| flat[position] = carried.param);
        let next = self.dispatch(&mut ir, 0, &start.with_flat(&flat), &homes);
        carried.iter().for_each(|&(position, carried)| ir.set_next(&mut open, carried, next[position]));
        let last = ir.close_while(open, next[flat.len()]);
        carried.iter().for_each(|&(position, carried)| flat[position] = last[carried.slot]);

        let last = start.with_flat(&flat);
        let results: Values = homes.iter().map(|&home| last.slots[home]).collect();
        let name = self.members.iter().map(|member| &member.function.name).take(3).join("_or_");
        let inlining = if has_turns { Inlining::Allowed } else { first.function.inlining };
        Function { inlining, owned: owned.into_iter().sorted().dedup().collect(), ..ir.finish(name, &results) }
    }

    /// The slot of state for each result slot. Without routes, results are known only as the loop ends, so they can
    /// go where parameters were, and the new value of a written parameter can stay where it is.
    fn homes(&self, slots: &mut Slots) -> Vec<usize> {
        if self.needs_routes {
            return slots.assign(&self.results.0, |_| false);
        }
        let Member { function, params, param_slots, .. } = &self.members[0];
        let slot_of = |&position: &usize| {
            Some(param_slots[params.iter().position(|&param| param == function.body.params[position])?])
        };
        let written: Vec<_> = function.owned.iter().map_while(slot_of).take_while(|&slot| self.varies[slot]).collect();
        let is_usable = |slot| self.varies.get(slot) == Some(&true) && !written.contains(&slot);
        let others = slots.assign(&self.results.0[written.len()..], is_usable);
        [written, others].concat()
    }

    /// A member's new body, which starts the loop at its turn.
    fn entrance(&self, turn: usize, looping: FuncId) -> Function {
        let Member { function, param_slots, result_slots, .. } = &self.members[turn];
        let mut ir = Builder::literal(function.origin);
        let params: Values = function.param_kinds().into_iter().map(|kind| ir.param(kind)).collect();
        let mut arguments = vec![ir.intern(turn as i32)];
        for (slot, &kind) in self.params.0.iter().enumerate() {
            let own = param_slots.iter().position(|&own| own == slot);
            arguments.push(own.map_or_else(|| ir.placeholder(kind), |position| params[position]));
        }
        let received = ir.call(looping, &arguments, &self.results.0);
        let results: Values = result_slots.iter().map(|&slot| received[slot]).collect();
        Function { inlining: function.inlining, owned: function.owned.clone(), ..ir.finish(&function.name, &results) }
    }

    /// Runs the member whose turn it is, from `first` on. Gives the next state, flat, and whether to go on.
    fn dispatch(&self, ir: &mut Builder, first: usize, state: &State, homes: &[usize]) -> Values {
        let member = &self.members[first];
        let run = |ir: &mut Builder| {
            let mut turn = Turn { cycle: self, member, state, homes, copies: SecondaryMap::new() };
            for (&old, &slot) in member.params.iter().zip(&member.param_slots) {
                let pairs =
                    member.function.values.with_extents(&[old]).into_iter().zip(ir.with_extents(&[state.slots[slot]]));
                pairs.for_each(|(old, new)| turn.copies[old] = Some(new));
            }
            turn.copy_tail(ir, &member.tail)
        };
        if first + 1 == self.members.len() {
            return run(ir);
        }
        let is_its_turn = ir.compare_with(CompareOp::Eq, state.turn, first as i64);
        ir.if_else(is_its_turn, run, |ir| self.dispatch(ir, first + 1, state, homes))
    }
}

impl State {
    fn flat(&self) -> Values {
        [self.turn].iter().chain(&self.slots).chain(&self.routes).copied().collect()
    }

    fn with_flat(&self, flat: &[Value]) -> State {
        let (slots, routes) = flat[1..].split_at(self.slots.len());
        State { turn: flat[0], slots: slots.into(), routes: routes.into() }
    }
}

/// Copies a member's body into the loop.
struct Turn<'a> {
    cycle: &'a Cycle<'a>,
    member: &'a Member<'a>,
    state: &'a State,
    homes: &'a [usize],
    copies: SecondaryMap<Value, Option<Value>>,
}

impl Turn<'_> {
    /// Gives the next state, flat, and whether to go on.
    fn copy_tail(&mut self, ir: &mut Builder, tail: &Tail) -> Values {
        let (Tail::Return { stmts, .. } | Tail::Call { stmts, .. } | Tail::Branch { stmts, .. }) = tail;
        stmts.iter().for_each(|stmt| self.copy_stmt(ir, stmt));
        let mut next = self.state.clone();
        match tail {
            Tail::Return { results, .. } => self.deliver(ir, results, None, &mut next),
            Tail::Call { call, callee, results, .. } => {
                let values = &self.member.function.values;
                let (turn, callee) = self.cycle.member(*callee);
                next.turn = ir.intern(turn as i32);
                for (argument, &slot) in values.without_extents(&call.args).into_iter().zip(&callee.param_slots) {
                    next.slots[slot] = self.copy(ir, argument);
                }
                if self.cycle.needs_routes {
                    self.deliver(ir, results, Some((&values.without_extents(&call.results), callee)), &mut next);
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

    /// Sends each of this turn's results home if it is known, or else routes it to the call that will give it.
    fn deliver(&mut self, ir: &mut Builder, results: &[Value], call: Option<(&[Value], &Member)>, next: &mut State) {
        for (&result, &slot) in results.iter().zip(&self.member.result_slots) {
            let onward = call.and_then(|(received, callee)| {
                received.iter().position(|&other| other == result).map(|position| callee.result_slots[position])
            });
            if !self.cycle.needs_routes {
                next.slots[self.homes[slot]] = self.copy(ir, result);
                continue;
            }
            let kinds = &self.cycle.results.0;
            for last in (0..kinds.len()).filter(|&last| kinds[last] == kinds[slot]) {
                let is_routed = ir.compare_with(CompareOp::Eq, self.state.routes[last], slot as i64);
                let route = ir.number(fsmooth_ir::Scalar::I32, onward.map_or(ARRIVED, |slot| slot as i64));
                next.routes[last] = ir.select(is_routed, route, next.routes[last]);
                if onward.is_none() {
                    let (known, home) = (self.copy(ir, result), &mut next.slots[self.homes[last]]);
                    *home = ir.if_else(is_routed, |_| [known][..].into(), |_| [*home][..].into())[0];
                }
            }
        }
    }

    fn copy_stmt(&mut self, ir: &mut Builder, stmt: &Stmt) {
        let args = stmt.args.iter().map(|&arg| self.copy(ir, arg)).collect();
        let blocks = stmt.blocks.iter().map(|block| self.copy_block(ir, block)).collect();
        let results = stmt.results.iter().map(|&result| self.copy(ir, result)).collect();
        ir.origin = stmt.origin;
        ir.push(Op::clone(&stmt.op), args, blocks, results);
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
