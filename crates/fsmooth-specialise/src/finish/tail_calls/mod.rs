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
//! turn it will be, or that an earlier turn has settled it.

mod sites;
mod turn;

use fsmooth_ir::{Builder, CompareOp, FuncId, Function, Inlining, Kind, Program, Scalar, Value, Values};
use itertools::Itertools;

use self::sites::Tail;

/// The route of a final result that is already known.
const SETTLED: i32 = -1;

pub fn turn_into_loops(program: &mut Program) {
    for members in sites::cycles(program) {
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
    /// For each result slot, if the cycle needs routes.
    routes: Values,
    /// The final results whose route is [`SETTLED`].
    settled: Values,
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
        let turn = if has_turns { ir.param(Scalar::I32) } else { ir.intern(0) };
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
        let routed = self.results.0.iter().enumerate().filter(|_| self.needs_routes);
        let (routes, settled) = routed.map(|(slot, &kind)| (ir.intern(slot as i32), ir.placeholder(kind))).unzip();

        let start = State { turn, slots, routes, settled };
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
        let mut results: Values = homes.iter().map(|&home| last.slots[home]).collect();
        if self.needs_routes {
            let mut arrived = last.clone();
            results
                .iter()
                .enumerate()
                .for_each(|(slot, &result)| self.settle(&mut ir, &last, slot, result, &mut arrived));
            results = arrived.settled;
        }
        let name = self.members.iter().map(|member| &member.function.name).take(3).join("_or_");
        let inlining = if has_turns { Inlining::Allowed } else { first.function.inlining };
        Function { inlining, owned: owned.into_iter().sorted().dedup().collect(), ..ir.finish(name, &results) }
    }

    /// The slot of state for each result slot. The last turn's results are known only as the loop ends, so they can
    /// go where parameters were, and the new value of a written parameter can stay where it is.
    fn homes(&self, slots: &mut Slots) -> Vec<usize> {
        let Member { function, params, param_slots, .. } = &self.members[0];
        let slot_of = |&position: &usize| {
            Some(param_slots[params.iter().position(|&param| param == function.body.params[position])?])
        };
        let written: Vec<_> = function.owned.iter().map_while(slot_of).take_while(|&slot| self.varies[slot]).collect();
        let is_usable = |slot| self.varies.get(slot) == Some(&true) && !written.contains(&slot);
        let others = slots.assign(&self.results.0[written.len()..], is_usable);
        [written, others].concat()
    }

    /// Settles each final result whose route is this result slot.
    fn settle(&self, ir: &mut Builder, state: &State, slot: usize, value: Value, next: &mut State) {
        for (last, is_routed) in self.reroute(ir, state, slot, SETTLED, next) {
            let earlier = next.settled[last];
            next.settled[last] = ir.if_else(is_routed, |_| [value][..].into(), |_| [earlier][..].into())[0];
        }
    }

    /// Gives the final results whose route may be this result slot, each with whether it is.
    fn reroute(
        &self,
        ir: &mut Builder,
        state: &State,
        slot: usize,
        route: i32,
        next: &mut State,
    ) -> Vec<(usize, Value)> {
        let (kinds, route) = (&self.results.0, ir.intern(route));
        let reroute = |last: usize| {
            let is_routed = ir.compare_with(CompareOp::Eq, state.routes[last], slot as i64);
            next.routes[last] = ir.select(is_routed, route, next.routes[last]);
            (last, is_routed)
        };
        kinds.iter().positions(|&kind| kind == kinds[slot]).map(reroute).collect()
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
        let run = |ir: &mut Builder| turn::copy(ir, self, member, state, homes);
        if first + 1 == self.members.len() {
            return run(ir);
        }
        let is_its_turn = ir.compare_with(CompareOp::Eq, state.turn, first as i64);
        ir.if_else(is_its_turn, run, |ir| self.dispatch(ir, first + 1, state, homes))
    }
}

impl State {
    fn flat(&self) -> Values {
        [self.turn].iter().chain(&self.slots).chain(&self.routes).chain(&self.settled).copied().collect()
    }

    fn with_flat(&self, flat: &[Value]) -> State {
        let (slots, rest) = flat[1..].split_at(self.slots.len());
        let (routes, settled) = rest.split_at(self.routes.len());
        State { turn: flat[0], slots: slots.into(), routes: routes.into(), settled: settled.into() }
    }
}
