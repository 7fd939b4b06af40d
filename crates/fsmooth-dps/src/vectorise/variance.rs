//! How each value in a loop's body differs from lane to lane, and whether the body can run in lanes at all.

use fsmooth_ir::{BinaryOp, Block, Foreign, Function, Op, Scalar, Stmt, UnaryOp, Value, ValueTable};
use fsmooth_opt::analysis::Definitions;
use rustc_hash::FxHashMap;

/// The largest step with which 32-bit indices that are in bounds cannot wrap from one lane to another.
const MAX_NARROW_STEP: i64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// The same in every lane, so it stays a scalar.
    Uniform,
    /// Steps evenly from lane to lane, by this constant if it is one. It matters to addresses.
    Linear(Option<i64>),
    Varying,
}

/// Whose memory an address points into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Shared,
    /// A temporary, which each lane has its own of. The lanes of one element lie side by side.
    Private,
    /// Likewise, the copy of a `Row`. It lasts for one iteration of the loop that holds it.
    Transposed,
}

/// How a loop's state accumulates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Total {
    Reduce(BinaryOp),
    First,
}

pub struct Variance {
    classes: FxHashMap<Value, Class>,
    memories: FxHashMap<Value, Memory>,
    pub totals: Vec<Total>,
    /// The widest element that is held in lanes, which decides how many there are.
    pub widest_bits: u32,
    pub varying_stmts: usize,
    /// The most varying values that one loop carries.
    pub largest_state: usize,
}

/// Why a loop stays scalar.
type Refusal = &'static str;

impl Variance {
    pub fn new(function: &Function, definitions: &Definitions, each: &Stmt) -> Result<Variance, Refusal> {
        let (values, body) = (&function.values, &each.blocks[0]);
        let totals = body.yields.iter().map(|&next| match definitions.operation(next) {
            Some((Op::Binary(BinaryOp::Xor), _)) if values.scalar(next) == Scalar::Bool => None,
            Some((&Op::Binary(op), _)) if op.commutes() || matches!(op, BinaryOp::Least | BinaryOp::Greatest) => {
                Some(Total::Reduce(op))
            }
            Some((Op::MulAdd, _)) => Some(Total::Reduce(BinaryOp::Add)),
            Some((Op::Select, _)) if values.scalar(next) != Scalar::Bool => Some(Total::First),
            _ => None,
        });
        let totals = totals.collect::<Option<_>>().ok_or("its state is not a plain reduction")?;
        let (classes, memories) = (FxHashMap::default(), FxHashMap::default());
        let variance = Variance {
            classes,
            memories,
            totals,
            widest_bits: 32,
            varying_stmts: 0,
            largest_state: each.state().len(),
        };
        let mut walk = Walk { values, variance, changed: true };
        walk.set(body.params[0], Class::Linear(Some(1)))?;
        each.state().iter().try_for_each(|&param| walk.set(param, Class::Varying))?;
        while std::mem::take(&mut walk.changed) {
            walk.variance.varying_stmts = 0;
            walk.block(body)?;
        }
        Ok(walk.variance)
    }

    pub fn class(&self, value: Value) -> Class {
        self.classes.get(&value).copied().unwrap_or(Class::Uniform)
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.class(value) == Class::Uniform
    }

    pub fn is_private(&self, address: Value) -> bool {
        self.memories.get(&address).is_some_and(|&memory| memory != Memory::Shared)
    }

    /// Whether lanes may take different ways through a branch or a loop.
    pub fn diverges(&self, stmt: &Stmt) -> bool {
        let deciding = match stmt.op {
            Op::If => &stmt.args[..1],
            Op::For(_) => &stmt.args[..2],
            _ => &stmt.blocks[0].yields[stmt.state().len()..],
        };
        deciding.iter().any(|&value| !self.is_uniform(value))
    }
}

/// Whether an operation has no vector form, and is done a lane at a time.
pub fn is_lanewise(values: &ValueTable, stmt: &Stmt) -> bool {
    let is_awkward = |scalar: Scalar| matches!(scalar, Scalar::U32 | Scalar::I64 | Scalar::U64);
    match stmt.op {
        Op::Binary(BinaryOp::Div | BinaryOp::Rem) => is_awkward(values.scalar(stmt.args[0])),
        Op::Convert(to) => {
            let from = values.scalar(stmt.args[0]);
            from.is_float() && is_awkward(to) || to.is_float() && is_awkward(from)
        }
        Op::Foreign(_) => true,
        _ => false,
    }
}

struct Walk<'a> {
    values: &'a ValueTable,
    variance: Variance,
    changed: bool,
}

impl Walk<'_> {
    fn block(&mut self, block: &Block) -> Result<(), Refusal> {
        block.stmts.iter().try_for_each(|stmt| match stmt.op {
            Op::If | Op::For(_) | Op::While => self.control(stmt),
            _ => self.operation(stmt),
        })
    }

    fn control(&mut self, stmt: &Stmt) -> Result<(), Refusal> {
        if matches!(stmt.op, Op::For(_)) && !self.variance.is_uniform(stmt.args[0]) {
            self.set(stmt.blocks[0].params[0], Class::Varying)?;
        }
        for (&param, &init) in stmt.state().iter().zip(stmt.inits()) {
            self.merge(param, init, false)?;
        }
        stmt.blocks.iter().try_for_each(|inner| self.block(inner))?;
        let diverges = self.variance.diverges(stmt);
        for (slot, &result) in stmt.results.iter().enumerate() {
            let merged = stmt.state().get(slot).copied().unwrap_or(result);
            stmt.blocks.iter().try_for_each(|inner| self.merge(merged, inner.yields[slot], diverges))?;
            self.merge(result, merged, false)?;
            if stmt.is_loop() && self.variance.memories.get(&result) == Some(&Memory::Transposed) {
                return Err("an inner loop keeps a row");
            }
        }
        let carried = stmt.state().iter().filter(|&&param| !self.variance.is_uniform(param)).count();
        self.variance.largest_state = self.variance.largest_state.max(carried);
        Ok(())
    }

    /// Notes that `merged` may take the value of `source`.
    fn merge(&mut self, merged: Value, source: Value, diverges: bool) -> Result<(), Refusal> {
        if diverges || !self.variance.is_uniform(source) {
            return self.set(merged, Class::Varying);
        }
        if self.values.scalar(source) != Scalar::Ptr || self.values.constant(source).is_some() {
            return Ok(());
        }
        let memory = self.memory(source);
        let known = *self.variance.memories.entry(merged).or_insert(memory);
        if known == memory { Ok(()) } else { Err("it chooses between a temporary and an outer array") }
    }

    fn operation(&mut self, stmt: &Stmt) -> Result<(), Refusal> {
        let (variance, args) = (&self.variance, &stmt.args[..]);
        let is_uniform = args.iter().all(|&arg| variance.is_uniform(arg));
        let is_private = args.iter().any(|&arg| variance.is_private(arg));
        let memory = match stmt.op {
            Op::Call(_) => return Err("it calls a function that is not inlined"),
            Op::CallC(_) => return Err("it holds an array whose shape changes"),
            Op::Alloc(_) | Op::StackSlot(_) => Memory::Private,
            Op::Row(_) if !variance.is_uniform(args[2]) => return Err("it reads rows of different lengths"),
            Op::Row(_) if !is_uniform => Memory::Transposed,
            Op::Row(_) | Op::Offset(_) if is_uniform => self.memory(args[0]),
            Op::Store(_) if !is_private && variance.is_uniform(args[1]) => {
                return Err("every iteration writes to one place");
            }
            Op::Load(_) | Op::Store(_) if !is_uniform || is_private => return self.access(stmt),
            Op::Foreign(function) if !matches!(function, Foreign::Libm(_)) && (!is_uniform || is_private) => {
                return Err("it formats a message");
            }
            _ if is_private => return Err("it chooses between arrays"),
            _ if is_uniform => return Ok(()),
            _ => return self.arithmetic(stmt),
        };
        if memory == Memory::Transposed {
            self.variance.widest_bits = 64;
        }
        self.variance.memories.insert(stmt.results[0], memory);
        Ok(())
    }

    fn access(&mut self, stmt: &Stmt) -> Result<(), Refusal> {
        self.variance.varying_stmts += 1;
        let is_dense = match self.variance.class(stmt.args[1]) {
            Class::Uniform => true,
            class => class == Class::Linear(Some(1)) && !self.variance.is_private(stmt.args[0]),
        };
        let element = stmt.results.first().unwrap_or_else(|| &stmt.args[2]);
        if self.values.scalar(*element) == Scalar::Ptr {
            return Err("it handles strings");
        }
        self.hold(&[*element]);
        if !is_dense {
            self.hold(&stmt.args[1..2]);
        }
        stmt.results.iter().try_for_each(|&result| self.set(result, Class::Varying))
    }

    fn arithmetic(&mut self, stmt: &Stmt) -> Result<(), Refusal> {
        let class = self.linear_class(stmt).unwrap_or(Class::Varying);
        if class == Class::Varying {
            self.variance.varying_stmts += 1;
            self.hold(&stmt.args);
        }
        // Integers are divided as doubles.
        if matches!(stmt.op, Op::Binary(BinaryOp::Div | BinaryOp::Rem)) && self.values.scalar(stmt.args[0]).is_integer()
        {
            self.variance.widest_bits = 64;
        }
        stmt.results.iter().try_for_each(|&result| self.set(result, class))
    }

    fn linear_class(&self, stmt: &Stmt) -> Option<Class> {
        let step = |value: Value| match self.variance.class(value) {
            Class::Uniform => Some(Some(0)),
            Class::Linear(step) => Some(step),
            Class::Varying => None,
        };
        let scalar = self.values.scalar(*stmt.results.first()?);
        let step = match (&stmt.op, &stmt.args[..]) {
            _ if !matches!(scalar, Scalar::I32 | Scalar::I64) => return None,
            (Op::Bound, &[x, _]) => step(x)?,
            (Op::Unary(UnaryOp::Neg), &[x]) => step(x)?.and_then(i64::checked_neg),
            (Op::Binary(BinaryOp::Add), &[x, y]) => step(x)?.zip(step(y)?).and_then(|(x, y)| x.checked_add(y)),
            (Op::Binary(BinaryOp::Sub), &[x, y]) => step(x)?.zip(step(y)?).and_then(|(x, y)| x.checked_sub(y)),
            (Op::Binary(BinaryOp::Mul), &[x, y]) => {
                let (linear, factor) =
                    [(x, y), (y, x)].into_iter().find(|&(_, factor)| self.variance.is_uniform(factor))?;
                step(linear)?.zip(self.values.integer(factor)).and_then(|(x, y)| x.checked_mul(y))
            }
            (Op::Convert(Scalar::I64), &[x]) if self.values.scalar(x) == Scalar::I32 => {
                Some(step(x)?.filter(|step| (1..=MAX_NARROW_STEP).contains(step))?)
            }
            _ => return None,
        };
        Some(Class::Linear(step))
    }

    fn memory(&self, address: Value) -> Memory {
        self.variance.memories.get(&address).copied().unwrap_or(Memory::Shared)
    }

    fn set(&mut self, value: Value, class: Class) -> Result<(), Refusal> {
        if self.values.scalar(value) == Scalar::Ptr {
            return Err("its iterations choose between arrays or strings");
        }
        if class == Class::Varying {
            self.hold(&[value]);
        }
        self.changed |= self.variance.classes.insert(value, class) != Some(class);
        Ok(())
    }

    /// Notes that these values are held in lanes.
    fn hold(&mut self, held: &[Value]) {
        self.variance.widest_bits =
            held.iter().map(|&value| self.values.scalar(value).bits()).fold(self.variance.widest_bits, u32::max);
    }
}
