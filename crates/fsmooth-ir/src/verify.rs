//! Checks a program, so that a bug is caught after the pass that made it. The invariants:
//!
//! - Each value is defined once, and is in scope wherever it is used, also as an extent in a type.
//! - Each operation belongs to the program's stage, and has the number and types of operands that it documents.
//! - The yields of a block agree with the results of its statement, and a call agrees with its callee.

use std::fmt;

use cranelift_entity::SecondaryMap;

use crate::{BinaryOp, Block, FuncId, Function, Gather, Kind, Op, Program, Scalar, Stage, Stmt, Type, Value};

#[derive(Debug)]
pub struct VerifyError {
    fault: String,
    function_text: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}, in\n{}", self.fault, self.function_text)
    }
}

impl std::error::Error for VerifyError {}

pub fn verify(program: &Program) -> Result<(), VerifyError> {
    program.callees_first().into_iter().try_for_each(|id| verify_function(program, id))
}

fn verify_function(program: &Program, id: FuncId) -> Result<(), VerifyError> {
    let function = &program.functions[id];
    let mut verifier = Verifier { program, function, scopes: SecondaryMap::new() };
    verifier.block(&function.body).map_err(|fault| VerifyError { fault, function_text: program.show(id) })
}

impl Program {
    /// With debug assertions on, panics in the name of the pass if it has left the function invalid.
    pub fn debug_verify(&self, id: FuncId, pass: &str) {
        if cfg!(debug_assertions)
            && let Err(error) = verify_function(self, id)
        {
            panic!("after the pass `{pass}`: {error}");
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Scope {
    #[default]
    Undefined,
    Visible,
    Ended,
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
    scopes: SecondaryMap<Value, Scope>,
}

type Verdict = Result<(), String>;

impl Verifier<'_> {
    fn block(&mut self, block: &Block) -> Verdict {
        self.define(&block.params)?;
        for stmt in &block.stmts {
            self.require_visible(&stmt.args)?;
            stmt.blocks.iter().try_for_each(|inner| self.block(inner))?;
            self.define(&stmt.results)?;
            if !belongs_to(&stmt.op, self.program.stage) {
                return Err(format!("{:?} does not belong to the stage {:?}", stmt.op, self.program.stage));
            }
            if !self.is_well_typed(stmt) {
                return Err(format!("{:?} = {:?} {:?} is ill-typed", stmt.results, stmt.op, stmt.args));
            }
        }
        self.require_visible(&block.yields)?;
        for &value in block.params.iter().chain(block.stmts.iter().flat_map(|stmt| &stmt.results)) {
            self.scopes[value] = Scope::Ended;
        }
        Ok(())
    }

    fn define(&mut self, defined: &[Value]) -> Verdict {
        for &value in defined {
            if self.scopes[value] != Scope::Undefined || self.function.values.constant(value).is_some() {
                return Err(format!("{value} is defined twice"));
            }
            self.scopes[value] = Scope::Visible;
        }
        defined.iter().try_for_each(|&value| self.require_visible(self.function.values.shape(value)))
    }

    fn require_visible(&self, used: &[Value]) -> Verdict {
        let is_hidden =
            |&&value: &&Value| self.scopes[value] != Scope::Visible && self.function.values.constant(value).is_none();
        used.iter().find(is_hidden).map_or(Ok(()), |value| Err(format!("{value} is not in scope")))
    }

    fn is_well_typed(&self, stmt: &Stmt) -> bool {
        let values = &self.function.values;
        let ty = |value: Value| values.ty(value);
        let is = |value: Value, scalar: Scalar| *ty(value) == scalar.into();
        let all_ints = |list: &[Value]| list.iter().all(|&value| is(value, Scalar::I32));
        let alike = |xs: &[Value], ys: &[Value]| xs.iter().map(|&x| form(ty(x))).eq(ys.iter().map(|&y| form(ty(y))));
        let is_row_of = |row: Value, array: Value, depth: usize| {
            ty(array).kind() == Kind { rank: ty(row).kind().rank + depth, ..ty(row).kind() }
        };
        let is_address = |base: Value, index: Value| {
            is(base, Scalar::Ptr) && (is(index, Scalar::I64) || ty(index).lanes().is_some())
        };
        if let Some(expected) = stmt.op.result_type(values, &stmt.args)
            && !matches!(stmt.results[..], [result] if form(ty(result)) == form(&expected))
        {
            return false;
        }
        match (&stmt.op, &stmt.args[..], &stmt.blocks[..]) {
            (&Op::Binary(op), &[x, y], []) => ty(x) == ty(y) && !ty(x).is_array() && applies_to(op, ty(x).scalar()),
            (Op::Compare(_), &[x, y], []) => ty(x) == ty(y) && !ty(x).is_array(),
            (Op::Select, &[condition, x, y], []) => {
                ty(x) == ty(y) && !ty(x).is_array() && *ty(condition) == ty(x).holding(Scalar::Bool)
            }
            (Op::Fma | Op::MulAdd, &[x, y, z], []) => ty(x) == ty(y) && ty(x) == ty(z) && ty(x).scalar().is_float(),
            (Op::Bitcast(to), &[x], []) => to.bytes() == ty(x).scalar().bytes(),
            (Op::Unary(_) | Op::Convert(_) | Op::Splat(_), &[x], []) => !ty(x).is_array(),
            (Op::SwapLanes(_) | Op::FirstLane | Op::Any, &[x], []) => ty(x).lanes().is_some(),
            (Op::If, &[condition], [then, otherwise]) => {
                is(condition, Scalar::Bool)
                    && alike(&then.yields, &stmt.results)
                    && alike(&otherwise.yields, &stmt.results)
            }
            (Op::For(each), &[first, last, ref inits @ ..], [body]) => {
                body.params.len() == inits.len() + 1
                    && [&body.yields, &stmt.results].iter().all(|list| list.len() == inits.len() + each.gathers.len())
                    && all_ints(&[first, last, body.params[0]])
                    && [stmt.state(), &body.yields, &stmt.results].iter().all(|list| alike(inits, &list[..inits.len()]))
                    && stmt
                        .gathers()
                        .all(|(gather, value, result)| is_row_of(value, result, usize::from(gather == Gather::Stack)))
            }
            (Op::While, inits, [body]) => body.yields.split_last().is_some_and(|(&again, nexts)| {
                is(again, Scalar::Bool) && [&body.params, nexts, &stmt.results].iter().all(|list| alike(inits, list))
            }),
            (&Op::Call(callee), args, []) => {
                let callee = &self.program.functions[callee];
                let matches = |here: &[Value], there: &[Value]| {
                    here.iter().map(|&x| form(ty(x))).eq(there.iter().map(|&y| form(callee.values.ty(y))))
                };
                matches(args, &callee.body.params) && matches(&stmt.results, &callee.body.yields)
            }
            (Op::Bound, &[index, extent], []) => all_ints(&[index, extent]),
            (Op::Check(_), &[condition, ref operands @ ..], []) => {
                is(condition, Scalar::Bool)
                    && operands.len() <= 2
                    && operands.iter().all(|&x| ty(x).scalar().is_integer())
            }
            (Op::Literal, rows, []) => !rows.is_empty() && rows.iter().all(|&row| is_row_of(row, stmt.results[0], 1)),
            (Op::Blank | Op::Absent | Op::Alloc(_), extents, []) => {
                extents.iter().all(|&extent| is(extent, Scalar::I32) || is(extent, Scalar::I64))
            }
            (Op::Index | Op::Slice | Op::Reshape | Op::Copy, &[array, ref indices @ ..], []) => {
                ty(array).is_array() && all_ints(indices)
            }
            (Op::Update, &[array, value, ref indices @ ..], []) => {
                all_ints(indices) && is_row_of(value, array, indices.len())
            }
            (Op::Load(_), &[base, index] | &[base, index, _], []) => is_address(base, index),
            (Op::LoadTile(_) | Op::StoreTile(_), &[base, index, _, _, ref stored @ ..], []) => {
                is_address(base, index) && stored.len() + stmt.results.len() == crate::TILE_COLUMNS
            }
            (Op::Store(_), &[base, index, _] | &[base, index, _, _], []) => is_address(base, index),
            (Op::Offset(_), &[base, index], []) | (Op::Row(_), &[base, index, _], []) => {
                is(base, Scalar::Ptr) && is(index, Scalar::I64)
            }
            (Op::Release, &[top, limit], []) => is(top, Scalar::Ptr) && is(limit, Scalar::Ptr),
            (Op::Exit, &[status], []) => is(status, Scalar::I32),
            (Op::Data(_) | Op::StackSlot(_) | Op::Mark | Op::Symbol(_) | Op::StackPointer | Op::DetectCpu, [], []) => {
                true
            }
            (Op::Foreign(_) | Op::CallC(_), _, []) => true,
            _ => false,
        }
    }
}

/// A type without its extents.
fn form(ty: &Type) -> (Kind, Option<u8>) {
    (ty.kind(), ty.lanes())
}

fn applies_to(op: BinaryOp, scalar: Scalar) -> bool {
    use BinaryOp::*;
    match op {
        Add | Sub | Mul | Div | Min | Max => scalar.is_integer() || scalar.is_float(),
        Least | Greatest => scalar.is_float(),
        And | Or | Xor => scalar.is_integer() || scalar == Scalar::Bool,
        Rem | Shl | Shr => scalar.is_integer(),
    }
}

fn belongs_to(op: &Op, stage: Stage) -> bool {
    match op {
        Op::Literal | Op::Blank | Op::Index | Op::Slice | Op::Update | Op::Copy => stage == Stage::Arrays,
        Op::Reshape | Op::Absent => stage == Stage::Arrays,
        Op::For(each) if !each.gathers.is_empty() => stage == Stage::Arrays,
        Op::For(_) | Op::Bound | Op::Check(_) | Op::Foreign(_) => stage <= Stage::Memory,
        Op::Alloc(_) | Op::Row(_) | Op::Mark | Op::Release => stage == Stage::Memory,
        Op::Store(_) | Op::Offset(_) | Op::StackSlot(_) | Op::CallC(_) => stage >= Stage::Memory,
        Op::LoadTile(_) | Op::StoreTile(_) => stage >= Stage::Memory,
        Op::Splat(_) | Op::SwapLanes(_) | Op::FirstLane | Op::Any => stage >= Stage::Memory,
        Op::Symbol(_) | Op::Exit | Op::StackPointer | Op::DetectCpu => stage == Stage::Machine,
        _ => true,
    }
}
