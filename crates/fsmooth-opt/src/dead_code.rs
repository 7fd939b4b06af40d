//! Dead-code elimination: keeps what the results and the effects need, down to single results of branches and loops.
//!
//! An array that nothing reads takes its checks along, but not an `assert`. Any other check stays even when its index
//! is unused: the simplifier may have folded away the load that it guarded, and the program must still fail.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{Block, Effect, Effects, Foreign, Function, Op, Stmt, Value, ValueTable};

/// What to keep besides the function's results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Effects,
    /// The checks that may guard a remaining load, and the reading of files. Nothing is printed.
    Guards,
    Nothing,
}

pub fn remove_dead_code(function: &mut Function, effects: &Effects, keep: Keep) {
    let mut marker = Marker {
        values: &function.values,
        effects,
        keep,
        nodes: Vec::new(),
        definitions: SecondaryMap::new(),
        live: SecondaryMap::new(),
        work: Vec::new(),
    };
    marker.number(&function.body, None, None);
    marker.work.extend(function.body.yields.iter().map(|&value| Need::Value(value)));
    marker.propagate();
    let kept: Vec<_> = marker.nodes.iter().map(|node| (node.live, node.end)).collect();
    let live = marker.live;
    Sweeper { kept, live, next: 0 }.block(&mut function.body);
}

/// A statement, numbered before those that it holds.
struct Node<'f> {
    stmt: &'f Stmt,
    parent: Option<usize>,
    /// The number after the last statement that it holds.
    end: usize,
    /// Statements inside it that are needed if it is.
    dependents: Vec<usize>,
    live: bool,
}

enum Need {
    Value(Value),
    Stmt(usize),
}

struct Marker<'f> {
    values: &'f ValueTable,
    effects: &'f Effects,
    keep: Keep,
    nodes: Vec<Node<'f>>,
    /// The statement of each result or piece of loop state, and its place among the results.
    definitions: SecondaryMap<Value, Option<(usize, usize)>>,
    live: SecondaryMap<Value, bool>,
    work: Vec<Need>,
}

impl<'f> Marker<'f> {
    /// `holder` is the innermost loop that takes the block's checks along if it is dead.
    fn number(&mut self, block: &'f Block, parent: Option<usize>, holder: Option<usize>) {
        for stmt in &block.stmts {
            let id = self.nodes.len();
            self.nodes.push(Node { stmt, parent, end: 0, dependents: Vec::new(), live: false });
            for defined in [&stmt.results, stmt.state()] {
                defined.iter().enumerate().for_each(|(slot, &value)| self.definitions[value] = Some((id, slot)));
            }
            let holds = stmt.is_build() || self.keep == Keep::Guards && stmt.is_loop();
            stmt.blocks.iter().for_each(|inner| self.number(inner, Some(id), if holds { Some(id) } else { holder }));
            self.nodes[id].end = self.nodes.len();
            match (self.obligation(block, stmt), holder) {
                (Effect::Fails, Some(holder)) => self.nodes[holder].dependents.push(id),
                (Effect::Fails | Effect::Asserts | Effect::Writes, _) => self.work.push(Need::Stmt(id)),
                _ => {}
            }
        }
    }

    /// The effect for whose sake a statement is kept, not counting its blocks.
    fn obligation(&self, block: &Block, stmt: &Stmt) -> Effect {
        match (self.keep, &stmt.op) {
            (Keep::Nothing, _) | (_, Op::Literal | Op::Update) => Effect::Pure,
            (Keep::Effects, Op::Call(_)) => self.effects.of(self.values, stmt),
            (Keep::Effects, op) => Effect::of_op(self.values, op, &stmt.args),
            (Keep::Guards, Op::Bound | Op::Check(_)) => Effect::Fails,
            (Keep::Guards, Op::Foreign(Foreign::OpenFile | Foreign::ReadByte | Foreign::CloseFile)) => Effect::Writes,
            (Keep::Guards, Op::Foreign(_) | Op::Call(_)) if block.always_fails(self.values) => Effect::Fails,
            (Keep::Guards, _) => Effect::Pure,
        }
    }

    fn propagate(&mut self) {
        while let Some(need) = self.work.pop() {
            match need {
                Need::Value(value) if !std::mem::replace(&mut self.live[value], true) => self.need_definition(value),
                Need::Stmt(id) if !std::mem::replace(&mut self.nodes[id].live, true) => self.need_operands(id),
                _ => {}
            }
        }
    }

    fn need_definition(&mut self, value: Value) {
        self.work.extend(self.values.shape(value).iter().map(|&extent| Need::Value(extent)));
        let Some((id, slot)) = self.definitions[value] else { return };
        let stmt = self.nodes[id].stmt;
        let yields = stmt.blocks.iter().map(|block| block.yields[slot]);
        let state = [stmt.inits(), stmt.state(), &stmt.results].into_iter().filter_map(|list| list.get(slot).copied());
        self.work.extend(yields.chain(state).map(Need::Value).chain([Need::Stmt(id)]));
    }

    fn need_operands(&mut self, id: usize) {
        let node = &self.nodes[id];
        let stmt = node.stmt;
        let args = &stmt.args[..stmt.args.len() - stmt.inits().len()];
        let again = stmt.blocks.first().filter(|_| stmt.op == Op::While).and_then(|body| body.yields.last());
        let fixed_results = if stmt.blocks.is_empty() { &stmt.results[..] } else { &[] };
        self.work.extend(args.iter().chain(again).chain(fixed_results).map(|&value| Need::Value(value)));
        self.work.extend(node.parent.iter().chain(&node.dependents).map(|&other| Need::Stmt(other)));
    }
}

struct Sweeper {
    /// For each numbered statement, whether it stays, and the number after those that it holds.
    kept: Vec<(bool, usize)>,
    live: SecondaryMap<Value, bool>,
    next: usize,
}

impl Sweeper {
    fn block(&mut self, block: &mut Block) {
        block.stmts.retain_mut(|stmt| {
            let (stays, end) = self.kept[self.next];
            self.next = if stays { self.next + 1 } else { end };
            if stays && !stmt.blocks.is_empty() {
                stmt.blocks.iter_mut().for_each(|inner| self.block(inner));
                stmt.retain_results(|result| self.live[result]);
            }
            stays
        });
    }
}
