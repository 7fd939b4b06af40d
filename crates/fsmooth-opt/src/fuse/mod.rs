//! Fusion: compute an element where it is read, so that its array is never stored.
//!
//! ```text
//! before                                     after
//! t = build n (i -> xs[i] * xs[i])           sum n (j -> xs[j] * xs[j])
//! sum n (j -> t[j])
//! ```
//!
//! It sees through slices. [`choose`] says which arrays stay.

mod choose;

use fsmooth_ir::{BinaryOp, Function, Op, RemarkKind, Stmt, Value, Values};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Context, Entry, Rewrite, Rewriter};

pub fn fuse(function: &mut Function, context: &mut Context) -> bool {
    let chosen = choose::choose(function, context.effects);
    if chosen.is_empty() {
        return false;
    }
    chosen.iter().for_each(|producer| context.remark(producer.origin, RemarkKind::Fused));
    let mut fuser = Fuser {
        rewriter: Rewriter::new(function),
        chosen: chosen.iter().map(|producer| producer.results[0]).collect(),
        delayed: FxHashMap::default(),
        computed: vec![FxHashMap::default()],
        instances: 0,
    };
    let yields = fuser.body();
    *function = fuser.rewriter.finish(yields);
    true
}

struct Fuser<'f> {
    rewriter: Rewriter<'f>,
    /// The first result of each producer to fuse.
    chosen: FxHashSet<Value>,
    delayed: FxHashMap<Value, Delayed<'f>>,
    /// For each open block, the elements computed in it, by instance and index. An array of tuples is several arrays
    /// from one producer, which runs once for them all.
    computed: Vec<FxHashMap<(usize, Value), Values>>,
    instances: usize,
}

/// An old array that is not built: one result of a producer, from some row on.
#[derive(Clone, Copy)]
struct Delayed<'f> {
    producer: &'f Stmt,
    /// Tells apart the copies of a producer that is itself inside a fused body.
    instance: usize,
    slot: usize,
    start: Value,
}

impl<'f> Fuser<'f> {
    fn element(&mut self, array: Delayed<'f>, index: Value) -> Value {
        let key = (array.instance, index);
        if let Some(elements) = self.computed.iter().find_map(|computed| computed.get(&key)) {
            return elements[array.slot];
        }
        let elements = self.splice(&array.producer.blocks[0], &[index]);
        let element = elements[array.slot];
        self.computed.last_mut().expect("a block is open").insert(key, elements);
        element
    }
}

impl<'f> Rewrite<'f> for Fuser<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.rewriter
    }

    fn stmt(&mut self, stmt: &'f Stmt) {
        if stmt.results.first().is_some_and(|result| self.chosen.contains(result)) {
            self.instances += 1;
            let (instance, start) = (self.instances, self.builder().intern(0));
            for (slot, &result) in stmt.results.iter().enumerate() {
                self.delayed.insert(result, Delayed { producer: stmt, instance, slot, start });
            }
            return;
        }
        let Some(&(mut array)) = stmt.args.first().and_then(|array| self.delayed.get(array)) else {
            return self.copy(stmt);
        };
        if stmt.op != Op::Reshape {
            let offset = self.get(stmt.args[1]);
            array.start = self.builder().binary(BinaryOp::Add, array.start, offset);
        }
        if stmt.op == Op::Index {
            let element = self.element(array, array.start);
            self.rewriter.bind(stmt.results[0], element);
        } else {
            self.delayed.insert(stmt.results[0], array);
        }
    }

    fn enter(&mut self, _entry: Entry) {
        self.computed.push(FxHashMap::default());
    }

    fn leave(&mut self) {
        self.computed.pop();
    }
}
