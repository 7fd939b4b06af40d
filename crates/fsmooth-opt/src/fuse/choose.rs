//! Which arrays to fuse. One stays if:
//!
//! - it is used whole, or its rows may differ in shape, or building it prints or asserts;
//! - an element may be read twice, unless computing it costs no more than loading it;
//! - building it may fail, and something is printed before it is read;
//! - an array that it reads is updated before it is read, which would then need a copy.

use fsmooth_ir::{BinaryOp, Block, Effect, Effects, Function, Gather, Op, Stmt, Value, ValueTable, Values};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Definitions, Variation};

/// The most statements in a body that is repeated freely, and in one that is copied to a few reads, of which
/// all but one take a single element.
const TRIVIAL_SIZE: usize = 5;
const SMALL_SIZE: usize = 40;
const FEW_READS: usize = 4;

pub fn choose<'f>(function: &'f Function, effects: &Effects) -> Vec<&'f Stmt> {
    let mut survey = Survey {
        values: &function.values,
        effects,
        definitions: Definitions::new(function),
        producers: Vec::new(),
        parts: FxHashMap::default(),
        loops: Vec::new(),
        position: 0,
        prints: Vec::new(),
        updates: FxHashMap::default(),
    };
    survey.block(&function.body);
    // A fused producer runs when its consumer does, so consumers are judged first.
    let mut chosen: Vec<Option<usize>> = vec![None; survey.producers.len()];
    for (id, producer) in survey.producers.iter().enumerate().rev() {
        let delays = producer.consumers.iter().filter_map(|consumer| survey.parts.get(consumer));
        let last_read = delays.filter_map(|consumer| chosen[consumer.producer]).fold(producer.last_read, usize::max);
        chosen[id] = (survey.saves_work(producer) && survey.may_wait(producer, last_read)).then_some(last_read);
    }
    survey.producers.iter().zip(chosen).filter_map(|(producer, chosen)| chosen.map(|_| producer.stmt)).collect()
}

struct Survey<'f, 'a> {
    values: &'f ValueTable,
    effects: &'a Effects,
    definitions: Definitions<'f>,
    producers: Vec<Producer<'f>>,
    /// The results of producers, and slices of those.
    parts: FxHashMap<Value, Part>,
    /// The loops around the current statement, each with the position at which it ends.
    loops: Vec<(&'f Stmt, usize)>,
    /// Statements are numbered in order, each before those that it holds.
    position: usize,
    prints: Vec<usize>,
    /// Where each array is, or may be, updated in place.
    updates: FxHashMap<Value, Vec<usize>>,
}

struct Producer<'f> {
    stmt: &'f Stmt,
    position: usize,
    nesting: usize,
    is_used_whole: bool,
    /// The distinct places that read an element: the block, the index and the starts of slices.
    reads: FxHashSet<(*const Block, Value, Values)>,
    reads_in_loops: usize,
    may_repeat: bool,
    last_read: usize,
    /// The first result of each loop that reads it.
    consumers: Vec<Value>,
}

#[derive(Clone)]
struct Part {
    producer: usize,
    starts: Values,
}

impl<'f> Survey<'f, '_> {
    fn block(&mut self, block: &'f Block) {
        for stmt in &block.stmts {
            self.position += 1;
            let position = self.position;
            self.note_uses(block, stmt);
            self.note_hazards(stmt);
            self.loops.extend(stmt.is_loop().then(|| (stmt, position + stmt.size() - 1)));
            stmt.blocks.iter().for_each(|inner| self.block(inner));
            self.loops.pop_if(|_| stmt.is_loop());
            if stmt.is_build() && stmt.gathers().all(|(gather, ..)| gather == Gather::Stack) {
                let part = Part { producer: self.producers.len(), starts: Values::new() };
                self.parts.extend(stmt.results.iter().map(|&result| (result, part.clone())));
                self.producers.push(Producer {
                    stmt,
                    position,
                    nesting: self.loops.len(),
                    is_used_whole: false,
                    reads: FxHashSet::default(),
                    reads_in_loops: 0,
                    may_repeat: false,
                    last_read: position,
                    consumers: Vec::new(),
                });
            }
        }
        self.use_whole(&block.yields);
    }

    fn note_uses(&mut self, block: &Block, stmt: &Stmt) {
        let Some(mut part) = stmt.args.first().and_then(|array| self.parts.get(array)).cloned() else {
            return self.use_whole(&stmt.args);
        };
        match stmt.op {
            Op::Index => self.note_read(block, stmt.args[1], part),
            Op::Slice | Op::Reshape => {
                part.starts.extend((stmt.op == Op::Slice).then(|| stmt.args[1]));
                self.parts.insert(stmt.results[0], part);
            }
            _ => self.use_whole(&stmt.args),
        }
    }

    fn use_whole(&mut self, used: &[Value]) {
        for part in used.iter().filter_map(|value| self.parts.get(value)) {
            self.producers[part.producer].is_used_whole = true;
        }
    }

    fn note_read(&mut self, block: &Block, index: Value, part: Part) {
        let producer = &mut self.producers[part.producer];
        let between = &self.loops[producer.nesting..];
        producer.may_repeat |= match between {
            [] => false,
            [(Stmt { op: Op::For(_), blocks, .. }, _)] => {
                let variation = |value: Value| self.definitions.variation(value, blocks[0].params[0]);
                !matches!(variation(index), Variation::Unit | Variation::Affine)
                    || part.starts.iter().any(|&start| variation(start) != Variation::Invariant)
            }
            _ => true,
        };
        producer.last_read = producer.last_read.max(between.first().map_or(self.position, |&(_, end)| end));
        producer.consumers.extend(between.iter().filter_map(|(consumer, _)| consumer.results.first()));
        let is_new = producer.reads.insert((block, index, part.starts));
        producer.reads_in_loops += usize::from(is_new && !between.is_empty());
    }

    fn note_hazards(&mut self, stmt: &Stmt) {
        let calls_or_updates = |inner: &Stmt| matches!(inner.op, Op::Update | Op::Call(_));
        let updated = match stmt.op {
            Op::Update => &stmt.args[..1],
            Op::Call(_) => &stmt.args,
            _ if stmt.inits().iter().any(|&init| self.values.is_array(init)) && stmt.any(&mut { calls_or_updates }) => {
                stmt.inits()
            }
            _ => &[],
        };
        for &array in updated.iter().filter(|&&value| self.values.is_array(value)) {
            self.updates.entry(self.definitions.whole(array)).or_default().push(self.position);
        }
        if stmt.blocks.is_empty() && self.effects.of(self.values, stmt) == Effect::Writes {
            self.prints.push(self.position);
        }
    }

    fn saves_work(&self, producer: &Producer) -> bool {
        let body = &producer.stmt.blocks[0];
        let is_read_once = producer.reads.len() == 1
            || producer.reads_in_loops <= 1 && producer.reads.len() <= FEW_READS && body.size() <= SMALL_SIZE;
        !producer.is_used_whole && (is_read_once && !producer.may_repeat || self.is_trivial(body))
    }

    /// Whether a body is index arithmetic and at most one load from a stored array.
    fn is_trivial(&self, body: &Block) -> bool {
        let is_cheap = |stmt: &Stmt| match stmt.op {
            Op::Index => !self.parts.contains_key(&stmt.args[0]),
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) => self.values.scalar(stmt.args[0]).is_integer(),
            _ => matches!(stmt.op, Op::Bound | Op::Convert(_)),
        };
        body.stmts.len() <= TRIVIAL_SIZE
            && body.stmts.iter().all(is_cheap)
            && body.stmts.iter().filter(|stmt| stmt.op == Op::Index).count() <= 1
    }

    fn may_wait(&self, producer: &Producer, last_read: usize) -> bool {
        let any_between = |positions: &[usize]| {
            let later = &positions[positions.partition_point(|&position| position <= producer.position)..];
            later.first().is_some_and(|&position| position <= last_read)
        };
        let mut reads_updated = false;
        producer.stmt.uses(self.values, &mut |value| {
            let is_input =
                self.values.is_array(value) && self.definitions.is_outside(value, producer.stmt.blocks[0].params[0]);
            reads_updated |=
                is_input && self.updates.get(&self.definitions.whole(value)).is_some_and(|at| any_between(at));
        });
        match self.effects.of(self.values, producer.stmt) {
            Effect::Asserts | Effect::Writes => false,
            Effect::Fails if any_between(&self.prints) => false,
            _ => !reads_updated,
        }
    }
}
