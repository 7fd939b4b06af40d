//! Branches and loops. An array that passes through one takes its extents along as further scalar values.

use rustc_hash::FxHashMap;

use crate::{BinaryOp, Block, Builder, Gather, Loop, Op, Order, Type, Value, Values};

/// A loop whose body is being built.
pub struct OpenLoop {
    depth: usize,
    /// The first index, the last, and the parameter; `None` for a `While`.
    range: Option<[Value; 3]>,
    inits: Values,
    params: Values,
    nexts: Values,
    slots: FxHashMap<Value, usize>,
    pub order: Order,
}

/// A piece of a loop's state.
#[derive(Clone, Copy, Debug)]
pub struct Carried {
    /// Its value at the start of an iteration.
    pub param: Value,
    /// Its place in [`LoopResults::state`].
    pub slot: usize,
}

/// What to make of a value that each iteration yields.
#[derive(Clone, Debug)]
pub enum Gathered {
    /// `count` is the number of iterations. Rows must have the shape of the first.
    Stack {
        row: Value,
        count: Value,
    },
    Reduce(BinaryOp, Value),
    First(Value),
}

pub struct LoopResults {
    pub state: Values,
    /// One for each [`Gathered`].
    pub gathered: Values,
}

impl Builder {
    /// Emits an `If` of two blocks that were just closed, and gives a result for each of their yields.
    pub fn branch(&mut self, condition: Value, mut then: Block, mut otherwise: Block) -> Values {
        let pairs: Vec<_> = then.yields.drain(..).zip(otherwise.yields.drain(..)).collect();
        let mut join =
            Join { condition, blocks: [then, otherwise], results: Values::new(), known: FxHashMap::default() };
        let merged = pairs.into_iter().map(|(x, y)| join.merge(self, x, y)).collect();
        if !join.results.is_empty() || join.blocks.iter().any(|block| !block.stmts.is_empty()) {
            self.push(Op::If, [condition][..].into(), join.blocks.into(), join.results);
        }
        merged
    }

    /// Builds both sides of an `If`, or only the one that a constant condition takes.
    pub fn if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Builder) -> Values,
        otherwise: impl FnOnce(&mut Builder) -> Values,
    ) -> Values {
        match self.integer(condition) {
            Some(0) => otherwise(self),
            Some(_) => then(self),
            None => {
                let (then, otherwise) = (self.block(then), self.block(otherwise));
                self.branch(condition, then, otherwise)
            }
        }
    }

    /// An `If` with no results and nothing to do otherwise.
    pub fn when(&mut self, condition: Value, then: impl FnOnce(&mut Builder)) {
        let then = |builder: &mut Builder| {
            then(builder);
            Values::new()
        };
        self.if_else(condition, then, |_| Values::new());
    }

    pub fn block(&mut self, body: impl FnOnce(&mut Builder) -> Values) -> Block {
        self.open();
        let yields = body(self);
        self.close(&yields)
    }

    /// Opens the body of a `For`, and gives its index.
    pub fn open_for(&mut self, first: Value, last: Value) -> (OpenLoop, Value) {
        let open = self.open_while();
        let index = self.fresh(crate::Scalar::I32);
        (OpenLoop { range: Some([first, last, index]), ..open }, index)
    }

    /// Opens the body of a `For` from 0 to `count - 1`, for a count that is not negative.
    pub fn open_counted(&mut self, count: Value) -> (OpenLoop, Value) {
        let (first, last) = (self.intern(0), self.binary_with(BinaryOp::Sub, count, 1));
        self.open_for(first, last)
    }

    pub fn open_while(&mut self) -> OpenLoop {
        self.open_shedding();
        OpenLoop {
            depth: self.depth(),
            range: None,
            inits: Values::new(),
            params: Values::new(),
            nexts: Values::new(),
            slots: FxHashMap::default(),
            order: Order::Sequential,
        }
    }

    /// Adds state to an open loop, from any depth inside it. `init` is defined outside the loop. An array may
    /// change its shape. The state stays as it is unless [`set_next`](Self::set_next) is called.
    pub fn carry(&mut self, open: &mut OpenLoop, init: Value) -> Carried {
        let ty = self.ty(init).clone().map_extents(|extent| self.carry(open, extent).param);
        self.carry_as(open, init, ty)
    }

    /// Adds state of exactly this type. Each extent is earlier state, or is defined outside the loop and never changes.
    pub fn carry_as(&mut self, open: &mut OpenLoop, init: Value, ty: Type) -> Carried {
        let carried = Carried { param: self.fresh_at(ty, open.depth), slot: open.params.len() };
        open.inits.push(init);
        open.params.push(carried.param);
        open.nexts.push(carried.param);
        open.slots.insert(carried.param, carried.slot);
        carried
    }

    pub fn set_next(&mut self, open: &mut OpenLoop, carried: Carried, next: Value) {
        open.nexts[carried.slot] = next;
        for (extent, &next_extent) in self.shape(carried.param).iter().zip(self.shape(next)) {
            if let Some(&slot) = open.slots.get(extent) {
                open.nexts[slot] = next_extent;
            }
        }
    }

    /// Sets the next value of each piece of state. An extent's own has the last word over its array's type.
    pub fn set_state(&mut self, open: &mut OpenLoop, state: &[Carried], nexts: &[Value]) {
        state.iter().zip(nexts).rev().for_each(|(&carried, &next)| self.set_next(open, carried, next));
    }

    /// Closes a `While`, which runs again if the condition holds, and gives its final state.
    pub fn close_while(&mut self, open: OpenLoop, again: Value) -> Values {
        let mut body = Block { params: open.params.clone(), ..self.close(&open.nexts) };
        body.yields.push(again);
        let state = self.final_state(&open);
        self.push(Op::While, open.inits, vec![body], state.clone());
        state
    }

    pub fn close_for(&mut self, open: OpenLoop, gathered: &[Gathered]) -> LoopResults {
        let [first, last, index] = open.range.expect("the loop is a `For`");
        let params = [index].iter().chain(&open.params).copied().collect();
        let body = Block { params, ..self.close(&open.nexts) };
        let state = self.final_state(&open);
        let mut outputs = Outputs { body, gathers: Vec::new(), results: state.clone() };
        let gathered = gathered.iter().map(|gathered| outputs.add(self, gathered)).collect();
        let op = Op::For(Loop { gathers: outputs.gathers, order: open.order });
        let args = [first, last].iter().chain(&open.inits).copied().collect();
        self.push(op, args, vec![outputs.body], outputs.results);
        LoopResults { state, gathered }
    }

    fn final_state(&mut self, open: &OpenLoop) -> Values {
        let mut state = Values::new();
        for &param in &open.params {
            let ty = self.ty(param).map_extents(|extent| open.slots.get(&extent).map_or(extent, |&slot| state[slot]));
            state.push(self.fresh(ty));
        }
        state
    }
}

/// An `If` that is being given its results.
struct Join {
    condition: Value,
    blocks: [Block; 2],
    results: Values,
    known: FxHashMap<(Value, Value), Value>,
}

impl Join {
    fn merge(&mut self, builder: &mut Builder, x: Value, y: Value) -> Value {
        if x == y {
            return x;
        }
        if let Some(&merged) = self.known.get(&(x, y)) {
            return merged;
        }
        let ty = builder.ty(x).clone();
        if matches!(ty, Type::Scalar(_)) && builder.is_outer(x) && builder.is_outer(y) {
            return builder.select(self.condition, x, y);
        }
        let mut other_extents = Values::from(builder.shape(y)).into_iter();
        let ty = ty.map_extents(|extent| self.merge(builder, extent, other_extents.next().expect("the ranks agree")));
        let merged = builder.fresh(ty);
        self.blocks[0].yields.push(x);
        self.blocks[1].yields.push(y);
        self.results.push(merged);
        self.known.insert((x, y), merged);
        merged
    }
}

/// A `For` that is being given its gathers.
struct Outputs {
    body: Block,
    gathers: Vec<Gather>,
    results: Values,
}

impl Outputs {
    fn add(&mut self, builder: &mut Builder, gathered: &Gathered) -> Value {
        match *gathered {
            Gathered::Reduce(op, term) => self.gather(builder, Gather::Reduce(op), term, builder.ty(term).clone()),
            Gathered::First(value) if builder.is_outer(value) => value,
            Gathered::First(value) => self.gather(builder, Gather::First, value, builder.ty(value).clone()),
            Gathered::Stack { row, count } => {
                let mut shape = Values::from(&[count][..]);
                for extent in Values::from(builder.shape(row)) {
                    shape.push(self.add(builder, &Gathered::First(extent)));
                }
                self.gather(builder, Gather::Stack, row, Type::Array(builder.scalar(row), shape))
            }
        }
    }

    fn gather(&mut self, builder: &mut Builder, gather: Gather, value: Value, ty: Type) -> Value {
        let start = self.results.len() - self.gathers.len();
        let is_same = |&slot: &usize| self.gathers[slot - start] == gather && self.body.yields[slot] == value;
        if gather != Gather::Stack
            && let Some(slot) = (start..self.results.len()).find(is_same)
        {
            return self.results[slot];
        }
        let result = builder.fresh(ty);
        self.gathers.push(gather);
        self.body.yields.push(value);
        self.results.push(result);
        result
    }
}
