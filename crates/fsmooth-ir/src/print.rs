//! The IR as text, for `--emit` and for error reports.

use std::fmt::{self, Display, Formatter, Write};

use itertools::Itertools;

use crate::{
    Access, BinaryOp, Block, Callee, CompareOp, Constant, Foreign, FuncId, Gather, Op, Order, Program, Scalar, Stage,
    Stmt, Type, Value, ValueTable, abi,
};

impl Display for Program {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        // A size function is worth showing even if no call needs it.
        let shown = if self.stage == Stage::Memory { self.functions.keys().collect() } else { self.callees_first() };
        shown.into_iter().map(|function| self.show(function)).format("\n").fmt(out)
    }
}

impl Program {
    /// The text of one function.
    pub fn show(&self, id: FuncId) -> String {
        let function = &self.functions[id];
        let mut printer = Printer { program: self, values: &function.values, text: String::new(), indent: 0 };
        let params = function.body.params.iter().enumerate().map(|(position, &param)| {
            let ownership = if function.owned.contains(&position) { "owned " } else { "" };
            format!("{ownership}{}", printer.typed(param))
        });
        let header = format!("fn {}({}) {{", function.name, params.format(", "));
        printer.line(header);
        printer.block(&function.body, "return");
        printer.line("}");
        printer.text
    }
}

struct Printer<'a> {
    program: &'a Program,
    values: &'a ValueTable,
    text: String,
    indent: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: impl Display) {
        writeln!(self.text, "{:width$}{line}", "", width = 2 * self.indent).expect("a string takes any text");
    }

    fn block(&mut self, block: &Block, ending: &str) {
        self.indent += 1;
        block.stmts.iter().for_each(|stmt| self.stmt(stmt));
        if !block.yields.is_empty() {
            self.line(format!("{ending} {}", self.list(&block.yields)));
        }
        self.indent -= 1;
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let results = stmt.results.iter().map(|&result| self.typed(result)).join(", ");
        let assignment = if results.is_empty() { "" } else { " = " };
        let brace = if stmt.blocks.is_empty() { "" } else { " {" };
        self.line(format!("{results}{assignment}{}{brace}", self.operation(stmt).trim_end()));
        for (position, block) in stmt.blocks.iter().enumerate() {
            if position > 0 && block.stmts.is_empty() && block.yields.is_empty() {
                continue;
            }
            if position > 0 {
                self.line("} else {");
            }
            self.block(block, "yield");
        }
        if !stmt.blocks.is_empty() {
            self.line("}");
        }
    }

    fn operation(&self, stmt: &Stmt) -> String {
        let arg = |position: usize| self.value(stmt.args[position]);
        let rest = |start: usize| self.list(&stmt.args[start..]);
        let masked =
            |position: usize| stmt.args.get(position).map_or(String::new(), |_| format!(" where {}", arg(position)));
        let address = |access: &Access| match access.displacement {
            0 => format!("{}[{}]", arg(0), arg(1)),
            bytes => format!("({} {bytes:+})[{}]", arg(0), arg(1)),
        };
        match &stmt.op {
            Op::Binary(op) if let Some(symbol) = infix(*op) => format!("{} {symbol} {}", arg(0), arg(1)),
            Op::Binary(op) => format!("{} {}", word(op), rest(0)),
            Op::Unary(op) => format!("{} {}", word(op), rest(0)),
            Op::Compare(op) => format!("{} {} {}", arg(0), comparison(*op), arg(1)),
            Op::Data(bytes) => match bytes.split_last() {
                Some((0, text)) if let Ok(text) = str::from_utf8(text) => quoted(text),
                _ => format!("data of {} bytes", bytes.len()),
            },
            Op::For(each) => {
                let gathers = each.gathers.iter().map(|gather| match gather {
                    Gather::Reduce(op) => format!(", reduce {}", word(op)),
                    _ => format!(", {}", word(gather)),
                });
                let index = self.value(stmt.blocks[0].params[0]);
                let keyword = if each.order.is_independent() { "parallel for" } else { "for" };
                let step = if let Order::Blocks(step) = each.order { format!("{step} .. ") } else { String::new() };
                format!("{keyword} {index} in {} .. {step}{}{}{}", arg(0), arg(1), self.state(stmt), gathers.format(""))
            }
            Op::While => format!("repeat{}", self.state(stmt)),
            Op::Call(callee) => format!("{}({})", self.program.functions[*callee].name, rest(0)),
            Op::Check(failure) => format!("check {} else {} {}", arg(0), quoted(&failure.message), rest(1)),
            Op::Foreign(Foreign::Libm(function)) => format!("{}({})", function.name, rest(0)),
            Op::Foreign(function) => format!("{}({})", word(function), rest(0)),
            Op::Literal => format!("[{}]", rest(0)),
            Op::Index => format!("{}[{}]", arg(0), arg(1)),
            Op::Update => format!("{} with [{}] = {}", arg(0), rest(2), arg(1)),
            Op::Load(access) => format!("{}{}", address(access), masked(2)),
            Op::Store(access) => format!("{} <- {}{}", address(access), arg(2), masked(3)),
            Op::Offset(scalar) => format!("&{}[{}] of {scalar}", arg(0), arg(1)),
            Op::Alloc(scalar) => format!("alloc {scalar}[{}]", rest(0)),
            Op::Row(scalar) => format!("&{}[{}], a row of {scalar}[{}]", arg(0), arg(1), arg(2)),
            Op::StackSlot(bytes) => format!("stack {bytes} bytes"),
            Op::SwapLanes(distance) => format!("swap lanes {distance} apart of {}", arg(0)),
            Op::CallC(Callee::Named(name)) => format!("C {name}({})", rest(0)),
            Op::CallC(Callee::Pointer) => format!("C {}({})", arg(0), rest(1)),
            Op::Symbol(name) => format!("&{name}"),
            op => format!("{} {}", word(op), rest(0)),
        }
    }

    fn state(&self, stmt: &Stmt) -> String {
        let pieces = stmt.state().iter().zip(stmt.inits());
        pieces.map(|(&param, &init)| format!(", with {} = {}", self.typed(param), self.value(init))).join("")
    }

    fn list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value(value)).join(", ")
    }

    fn value(&self, value: Value) -> String {
        match (self.values.constant(value), self.values.name(value)) {
            (Some(constant), _) => constant.to_string(),
            (_, Some(name)) => name.to_string(),
            _ => value.to_string(),
        }
    }

    fn typed(&self, value: Value) -> String {
        let name = self.value(value);
        match self.values.ty(value) {
            Type::Scalar(scalar) => format!("{name}: {scalar}"),
            Type::Vector(scalar, lanes) => format!("{name}: {scalar}x{lanes}"),
            Type::Array(scalar, shape) => format!("{name}: {scalar}[{}]", self.list(shape)),
        }
    }
}

/// A variant's name, in lower case and without its fields.
fn word(variant: &impl fmt::Debug) -> String {
    format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

fn quoted(message: &str) -> String {
    let placeholders = [(abi::OPERAND[0], "{0}"), (abi::OPERAND[1], "{1}"), (abi::WRITTEN_TEXT, "{text}")];
    format!("{:?}", placeholders.iter().fold(message.to_owned(), |text, (from, to)| text.replace(*from, to)))
}

fn infix(op: BinaryOp) -> Option<&'static str> {
    use BinaryOp::*;
    Some(match op {
        Add => "+",
        Sub => "-",
        Mul => "*",
        Div => "/",
        Rem => "%",
        And => "&",
        Or => "|",
        Xor => "^",
        Shl => "<<",
        Shr => ">>",
        Min | Max | Least | Greatest => return None,
    })
}

fn comparison(op: CompareOp) -> &'static str {
    match op {
        CompareOp::Eq => "==",
        CompareOp::Ne => "!=",
        CompareOp::Lt => "<",
        CompareOp::Le => "<=",
    }
}

impl Display for Scalar {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&word(self))
    }
}

impl Display for Constant {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.scalar() {
            Scalar::Bool => write!(out, "{}", self.is_true()),
            Scalar::F32 => write!(out, "{:?}f", self.to_float() as f32),
            Scalar::F64 => write!(out, "{:?}", self.to_float()),
            _ => write!(out, "{}", self.to_integer()),
        }
    }
}
