//! One function: its variables, its control flow and its calls. It returns its status, and stores its other results.

use std::fmt::{Display, Write};

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{Block, Callee, FuncId, Function, Libm, Linkage, Op, Origin, Program, Scalar, Stmt, Value};
use itertools::Itertools;

use super::data::Tables;
use super::memory::{Place, offset};
use super::operand::{Operand, Type};
use super::tile::Tile;
use super::{scalar, vector};
use crate::header::comment;

/// Deeper blocks are not indented further, which keeps the text linear in the size of the program.
const DEEPEST_INDENT: usize = 24;

pub fn definition(program: &Program, id: FuncId, tables: &mut Tables) -> String {
    let function = &program.functions[id];
    let mut writer = Writer {
        program,
        function,
        tables,
        text: format!("{}{} {{\n", place(program, function.origin), signature(program, id)),
        depth: 1,
        is_read: SecondaryMap::new(),
        checks_depth: function.body.stmts.iter().any(|stmt| stmt.op == Op::StackPointer),
    };
    writer.body();
    writer.text + "}\n"
}

pub fn signature(program: &Program, id: FuncId) -> String {
    let function = &program.functions[id];
    let params = function.body.params.iter().map(|&param| type_of(function, param).declare(variable(function, param)));
    let results = function.body.yields.iter().enumerate().skip(1);
    let results =
        results.map(|(position, &result)| type_of(function, result).declare(format_args!("*result{position}")));
    let storage = if program.main == Some(id) { "" } else { "static " };
    format!("{storage}int32_t {}({})", name(program, id), params.chain(results).format(", "))
}

/// That of an entry point is the same in every version of the program.
pub fn name(program: &Program, id: FuncId) -> String {
    let function = &program.functions[id];
    match function.linkage {
        _ if program.main == Some(id) => function.name.clone(),
        Linkage::Exported => format!("fs_{}_entry", function.name),
        _ => format!("fs_{}_{id}", function.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")),
    }
}

/// The user's name is kept if no macro could be spelt like it.
fn variable(function: &Function, value: Value) -> String {
    let is_plain = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(|c| c.is_ascii_alphanumeric())
    };
    match function.values.name(value) {
        Some(name) if is_plain(name) => format!("{name}_{}", value.as_u32()),
        _ => value.to_string(),
    }
}

fn type_of(function: &Function, value: Value) -> Type {
    let ty = function.values.ty(value);
    Type { scalar: ty.scalar(), lanes: ty.lanes().unwrap_or(1) }
}

/// A comment on a line of its own, or nothing.
fn place(program: &Program, origin: Origin) -> String {
    let describe = |at: &fsmooth_ir::Location| comment(&format!("{}:{}:{}", at.file, at.line, at.column));
    program.locations.get(origin).map(describe).unwrap_or_default()
}

struct Writer<'a> {
    program: &'a Program,
    function: &'a Function,
    tables: &'a mut Tables,
    text: String,
    depth: usize,
    is_read: SecondaryMap<Value, bool>,
    checks_depth: bool,
}

impl Writer<'_> {
    fn body(&mut self) {
        let body = &self.function.body;
        if self.yields_address(body) {
            self.declare_slots(body);
        }
        self.statements(body);
        let results = self.read_all(&body.yields);
        for (position, result) in results.iter().enumerate().skip(1) {
            self.line(format_args!("*result{position} = {result};"));
        }
        self.discard_unread(body);
        self.line(format_args!("return {};", results[0]));
    }

    fn statements(&mut self, block: &Block) {
        if !self.yields_address(block) {
            self.declare_slots(block);
        }
        for stmt in &block.stmts {
            let args = self.read_all(&stmt.args);
            match stmt.op {
                Op::If => self.conditional(stmt, &args[0]),
                Op::While => self.repetition(stmt, &args),
                _ => self.operation(stmt, &args),
            }
        }
    }

    /// The slots that end with this block: its own, and those whose addresses may come out of the blocks in it.
    fn declare_slots(&mut self, block: &Block) {
        for stmt in &block.stmts {
            if let Op::StackSlot(bytes) = stmt.op {
                let alignment = bytes.next_power_of_two().clamp(16, self.function.level.vector_bits() / 8);
                let slot = self.variable(stmt.results[0]);
                self.line(format_args!("char {slot}[{}] FS_ALIGNED({alignment});", bytes.max(1)));
            }
            for inner in &stmt.blocks {
                if self.yields_address(inner) {
                    self.declare_slots(inner);
                }
            }
        }
    }

    fn yields_address(&self, block: &Block) -> bool {
        block.yields.iter().any(|&value| self.function.values.scalar(value) == Scalar::Ptr)
    }

    fn conditional(&mut self, stmt: &Stmt, condition: &Operand) {
        self.declare_results(stmt);
        let is_rare = |inner: &Stmt| matches!(inner.op, Op::Exit | Op::CallC(Callee::Pointer));
        if stmt.blocks[0].stmts.iter().any(is_rare) {
            self.line(format_args!("if (FS_RARELY({condition})) {{"));
        } else {
            self.line(format_args!("if ({condition}) {{"));
        }
        self.side(&stmt.blocks[0], &stmt.results);
        if !stmt.blocks[1].stmts.is_empty() || !stmt.results.is_empty() {
            self.line("} else {");
            self.side(&stmt.blocks[1], &stmt.results);
        }
        self.line("}");
    }

    fn side(&mut self, side: &Block, results: &[Value]) {
        self.depth += 1;
        self.statements(side);
        self.assign(results, &side.yields);
        self.discard_unread(side);
        self.depth -= 1;
    }

    /// The results hold the state between iterations. The body reads copies, so the state may be assigned in any order.
    fn repetition(&mut self, stmt: &Stmt, inits: &[Operand]) {
        let body = &stmt.blocks[0];
        let (&again, nexts) = body.yields.split_last().expect("a loop yields its condition");
        stmt.results.iter().zip(inits).for_each(|(&state, init)| self.define(state, init));
        self.line(format!("for (;;) {{ {}", place(self.program, stmt.origin)).trim_end());
        self.depth += 1;
        for (&param, state) in body.params.iter().zip(self.read_all(&stmt.results)) {
            self.define(param, state);
        }
        self.statements(body);
        self.assign(&stmt.results, nexts);
        let again = self.read(again);
        self.discard_unread(body);
        self.line(format_args!("if (!{again}) break;"));
        self.depth -= 1;
        self.line("}");
    }

    /// A statement that has no blocks.
    fn operation(&mut self, stmt: &Stmt, args: &[Operand]) {
        let level = self.function.level;
        let place = |access, mask: usize| Place { access, base: &args[0], index: &args[1], mask: args.get(mask) };
        let tile = || Tile { base: &args[0], index: &args[1], rows: &args[2], columns: &args[3], level };
        let result = stmt.results.first().map(|&result| self.variable(result));
        let expression = match (&stmt.op, result) {
            (Op::StackSlot(_), _) => return,
            (Op::Exit, _) => return self.line(format_args!("return {};", args[0])),
            (&Op::Call(callee), _) => return self.call(stmt, callee, args),
            (&Op::CallC(callee), None) => return self.line(call_c(callee, args) + ";"),
            (&Op::Store(access), _) => {
                return place(access, 3).store(&args[2], level).iter().for_each(|line| self.line(line));
            }
            (Op::StoreTile(_), _) => return self.scope(tile().store(&args[4..])),
            (Op::LoadTile(_), _) => {
                self.declare_results(stmt);
                return self
                    .scope(tile().load(&stmt.results.iter().map(|&column| self.variable(column)).collect_vec()));
            }
            (op, None) => unreachable!("{op:?} does not belong to the machine stage"),
            (&Op::CallC(callee), _) => call_c(callee, args),
            (&Op::Load(access), Some(result)) => place(access, 2).load(result.ty, level),
            (&Op::Offset(element), _) => offset(&args[0], &args[1], element),
            (Op::Data(bytes), _) => self.tables.address(bytes),
            // A stream may be a macro, which has no address, and so a copy stands in.
            (Op::Symbol(stream), Some(result)) => {
                self.line(format_args!("FILE *{result}_stream = {stream};"));
                format!("(char *)&{result}_stream")
            }
            (Op::StackPointer, _) => "FS_FRAME()".into(),
            (op, Some(result)) if result.ty.is_vector() || args[0].ty.is_vector() => {
                vector::expression(op, args, result.ty, level)
            }
            (op, _) => scalar::expression(op, args, level),
        };
        self.define(stmt.results[0], expression);
    }

    fn call(&mut self, stmt: &Stmt, callee: FuncId, args: &[Operand]) {
        let (&status, results) = stmt.results.split_first().expect("a function gives a status");
        results.iter().for_each(|&result| self.define(result, 0));
        let addresses = results.iter().map(|&result| format!("&{}", self.variable(result)));
        let args = args.iter().map(Operand::to_string).chain(addresses).join(", ");
        // Were the C compiler to make a loop of an endless recursion, that would never be found too deep.
        let qualifier = if self.checks_depth { "volatile " } else { "" };
        self.line(format_args!(
            "{qualifier}int32_t {} = {}({args});",
            self.variable(status),
            name(self.program, callee)
        ));
    }

    fn scope(&mut self, lines: Vec<String>) {
        self.line("{");
        lines.iter().for_each(|line| self.line(format_args!("    {line}")));
        self.line("}");
    }

    fn declare_results(&mut self, stmt: &Stmt) {
        for &result in &stmt.results {
            let variable = self.variable(result);
            self.line(variable.ty.declare(&variable) + ";");
        }
    }

    fn define(&mut self, value: Value, expression: impl Display) {
        let variable = self.variable(value);
        self.line(format_args!("{} = {expression};", variable.ty.declare(&variable)));
    }

    fn assign(&mut self, variables: &[Value], values: &[Value]) {
        for (&variable, value) in variables.iter().zip(self.read_all(values)) {
            self.line(format_args!("{} = {value};", self.variable(variable)));
        }
    }

    /// C compilers warn of a variable that nothing reads.
    fn discard_unread(&mut self, block: &Block) {
        for &value in block.params.iter().chain(block.stmts.iter().flat_map(|stmt| &stmt.results)) {
            if !std::mem::take(&mut self.is_read[value]) {
                self.line(format_args!("(void){};", self.variable(value)));
            }
        }
    }

    fn variable(&self, value: Value) -> Operand {
        type_of(self.function, value).operand(variable(self.function, value))
    }

    fn read(&mut self, value: Value) -> Operand {
        self.is_read[value] = true;
        self.function.values.constant(value).map_or_else(|| self.variable(value), Operand::from)
    }

    fn read_all(&mut self, values: &[Value]) -> Vec<Operand> {
        values.iter().map(|&value| self.read(value)).collect()
    }

    fn line(&mut self, line: impl Display) {
        let indent = 4 * self.depth.min(DEEPEST_INDENT);
        writeln!(self.text, "{:indent$}{line}", "").expect("a string takes any text");
    }
}

/// All but the maths library is reached through `system.h`, which has the IR's types.
fn call_c(callee: Callee, args: &[Operand]) -> String {
    let args = args.iter().format(", ");
    match callee {
        Callee::Named(name) if Libm::named(name).is_some() => format!("{name}({args})"),
        Callee::Named(name) => format!("fs_{name}({args})"),
        Callee::Pointer => format!("fs_call_grow({args})"),
    }
}
