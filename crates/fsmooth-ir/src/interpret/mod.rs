//! The reference interpreter: the meaning of the array stage, written as plainly as it can be.

mod array;
mod world;

use std::io::Write;

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use self::array::{Array, Shape, element_count};
use self::world::World;
use crate::abi::{self, Status};
use crate::{Block, Constant, Datum, Elements, FuncId, Gather, Op, Origin, Program, RunFailure, Scalar, Stmt};
use crate::{Value, ValueTable};

/// The deepest recursion that is allowed. Each level takes up to a few kilobytes of the host's stack.
pub const MAX_CALL_DEPTH: usize = 150_000;
/// The most elements that one array may have.
const MAX_ELEMENTS: usize = 1 << 29;

/// Runs the program's `main`.
pub fn run(
    program: &Program,
    args: &[Datum],
    output: &mut dyn Write,
    errors: &mut dyn Write,
) -> Result<Vec<Datum>, RunFailure> {
    let main = program.main.expect("the program has a `main`");
    let mut interpreter = Interpreter { program, world: World::new(output, errors), depth: 0 };
    let args = args.iter().flat_map(|arg| interpreter.import(arg)).collect();
    let mut results = interpreter.call(main, args)?.into_iter();
    let exported = program.functions[main]
        .result_kinds()
        .into_iter()
        .map(|kind| interpreter.export(kind.scalar, &results.nth(kind.rank).expect("an array follows its extents")));
    Ok(exported.collect())
}

/// A value at run time.
#[derive(Clone)]
enum Live {
    Scalar(Constant),
    Array(Array),
}

type Lives = SmallVec<[Live; 2]>;
type Outcome<T = Lives> = Result<T, RunFailure>;

impl Live {
    fn scalar(&self) -> Constant {
        let Live::Scalar(constant) = self else { panic!("an array stands where a scalar should") };
        *constant
    }

    fn array(&self) -> &Array {
        let Live::Array(array) = self else { panic!("a scalar stands where an array should") };
        array
    }

    fn integer(&self) -> i64 {
        self.scalar().to_integer() as i64
    }

    fn size(&self) -> usize {
        self.scalar().bits() as usize
    }

    fn shape(&self) -> &[usize] {
        if let Live::Array(array) = self { &array.shape } else { &[] }
    }

    fn append_to(&self, elements: &mut Vec<u64>) {
        match self {
            Live::Scalar(constant) => elements.push(constant.bits()),
            Live::Array(array) => array.read(|own| elements.extend(own)),
        }
    }
}

struct Interpreter<'a> {
    program: &'a Program,
    world: World<'a>,
    depth: usize,
}

struct Frame<'a> {
    values: &'a ValueTable,
    bound: SecondaryMap<Value, Option<Live>>,
}

impl Frame<'_> {
    fn get(&self, value: Value) -> Live {
        let constant = self.values.constant(value).map(Live::Scalar);
        constant.or_else(|| self.bound[value].clone()).expect("a value is defined before it is used")
    }

    fn bind(&mut self, values: &[Value], lives: Lives) {
        values.iter().zip(lives).for_each(|(&value, live)| self.bound[value] = Some(live));
        // An array without elements takes the meaningless extents of its type.
        for &value in values {
            let shape: Shape = self.values.shape(value).iter().map(|&extent| self.get(extent).size()).collect();
            if let Some(Live::Array(array)) = &mut self.bound[value] {
                assert!(mismatch(&array.shape, &shape).is_none(), "{value} does not have the shape of its type");
                array.shape = shape;
            }
        }
    }
}

impl Interpreter<'_> {
    fn call(&mut self, callee: FuncId, args: Lives) -> Outcome {
        let function = &self.program.functions[callee];
        if self.depth == MAX_CALL_DEPTH {
            return Err(self.failure(Status::TooDeep, function.origin, abi::TOO_DEEP, [0; 2]));
        }
        self.depth += 1;
        let results =
            self.block(&mut Frame { values: &function.values, bound: SecondaryMap::new() }, &function.body, args);
        self.depth -= 1;
        results
    }

    fn block(&mut self, frame: &mut Frame, block: &Block, args: Lives) -> Outcome {
        frame.bind(&block.params, args);
        for stmt in &block.stmts {
            let args: Lives = stmt.args.iter().map(|&arg| frame.get(arg)).collect();
            let results = match stmt.op {
                Op::If => self.block(frame, &stmt.blocks[usize::from(!args[0].scalar().is_true())], Lives::new()),
                Op::For(_) => self.for_loop(frame, stmt, &args),
                Op::While => self.while_loop(frame, &stmt.blocks[0], args),
                Op::Call(callee) => self.call(callee, args),
                _ => self.operation(frame, stmt, &args).map(Lives::from_iter),
            };
            frame.bind(&stmt.results, results?);
        }
        Ok(block.yields.iter().map(|&value| frame.get(value)).collect())
    }

    fn while_loop(&mut self, frame: &mut Frame, body: &Block, mut state: Lives) -> Outcome {
        loop {
            state = self.block(frame, body, state)?;
            if !state.pop().is_some_and(|again| again.scalar().is_true()) {
                return Ok(state);
            }
        }
    }

    fn for_loop(&mut self, frame: &mut Frame, stmt: &Stmt, args: &[Live]) -> Outcome {
        let mut state = Lives::from(&args[2..]);
        let mut columns = vec![Vec::new(); stmt.gathers().count()];
        for index in args[0].integer()..=args[1].integer() {
            state.insert(0, Live::Scalar((index as i32).into()));
            state = self.block(frame, &stmt.blocks[0], state)?;
            columns.iter_mut().zip(state.drain(args.len() - 2..)).for_each(|(column, live)| column.push(live));
        }
        for ((gather, _, result), column) in stmt.gathers().zip(columns) {
            let scalar = frame.values.scalar(result);
            let live = match gather {
                Gather::First => column.first().cloned().unwrap_or(Live::Scalar(Constant::zero(scalar))),
                Gather::Reduce(op) => {
                    Live::Scalar(column.iter().fold(Constant::identity(op, scalar), |total, term| {
                        Constant::evaluate(&Op::Binary(op), &[term.scalar(), total]).expect("the operation reduces")
                    }))
                }
                Gather::Stack => {
                    let extent = |&extent: &Value| match stmt.results.iter().position(|&sibling| sibling == extent) {
                        Some(slot) => state[slot].size(),
                        None => frame.get(extent).size(),
                    };
                    let row_shape: Shape = frame.values.shape(result)[1..].iter().map(extent).collect();
                    self.stack(stmt.origin, &row_shape, &column)?
                }
            };
            state.push(live);
        }
        Ok(state)
    }

    fn operation(&mut self, frame: &Frame, stmt: &Stmt, args: &[Live]) -> Outcome<Option<Live>> {
        let operand = |position: usize| args.get(position).map_or(0, Live::integer);
        Ok(Some(match &stmt.op {
            Op::Data(bytes) => Live::Scalar(self.world.address(bytes)),
            Op::Load(_) => Live::Scalar(self.world.bytes(args[0].scalar().bits())[args[1].size()].into()),
            Op::Bound if (0..operand(1)).contains(&operand(0)) => args[0].clone(),
            Op::Bound => {
                return Err(self.failure(
                    Status::OutOfBounds,
                    stmt.origin,
                    abi::OUT_OF_BOUNDS,
                    [operand(0), operand(1)],
                ));
            }
            Op::Check(_) if args[0].scalar().is_true() => return Ok(None),
            Op::Check(failure) => {
                return Err(self.failure(failure.status, stmt.origin, &failure.message, [operand(1), operand(2)]));
            }
            &Op::Foreign(function) if !matches!(function, crate::Foreign::Libm(_)) => {
                return Ok(self.world.call(function, args).map(Live::Scalar));
            }
            Op::Literal => self.stack(stmt.origin, args[0].shape(), args)?,
            Op::Blank => {
                let shape: Shape = args.iter().map(Live::size).collect();
                if element_count(&shape) > MAX_ELEMENTS {
                    return Err(self.failure(Status::OutOfMemory, stmt.origin, abi::OUT_OF_MEMORY, [0; 2]));
                }
                let elements = vec![0; element_count(&shape)];
                Live::Array(Array::new(shape, elements))
            }
            Op::Index => match args[0].array().row(args[1].size()) {
                row if !row.shape.is_empty() => Live::Array(row),
                element => Live::Scalar(Constant::from_bits(frame.values.scalar(stmt.args[0]), element.read(|x| x[0]))),
            },
            Op::Slice => Live::Array(args[0].array().slice(args[1].size(), args[2].size())),
            Op::Update => {
                let indices: Shape = args[2..].iter().map(Live::size).collect();
                let mut replacement = Vec::new();
                self.require_shape(stmt.origin, &args[1], &args[0].shape()[indices.len()..])?;
                args[1].append_to(&mut replacement);
                Live::Array(args[0].array().update(&indices, &replacement))
            }
            Op::Copy | Op::Reshape => args[0].clone(),
            Op::Absent => Live::Array(Array::new(args.iter().map(Live::size).collect(), Vec::new())),
            op => {
                let constants: SmallVec<[Constant; 4]> = args.iter().map(Live::scalar).collect();
                Live::Scalar(Constant::evaluate(op, &constants).expect("the operation is defined on its arguments"))
            }
        }))
    }

    fn stack(&self, origin: Origin, row_shape: &[usize], rows: &[Live]) -> Outcome<Live> {
        let mut elements = Vec::new();
        for row in rows {
            self.require_shape(origin, row, row_shape)?;
            row.append_to(&mut elements);
        }
        Ok(Live::Array(Array::new([rows.len()].iter().chain(row_shape).copied().collect(), elements)))
    }

    fn require_shape(&self, origin: Origin, row: &Live, shape: &[usize]) -> Outcome<()> {
        let ragged = |extents| self.failure(Status::ShapeMismatch, origin, abi::RAGGED_ROWS, extents);
        mismatch(row.shape(), shape).map(ragged).map_or(Ok(()), Err)
    }

    fn failure(&self, status: Status, origin: Origin, message: &str, operands: [i64; 2]) -> RunFailure {
        let written = String::from_utf8_lossy(&self.world.failure_text);
        RunFailure { status, origin, message: abi::expand_message(message, operands, &written) }
    }

    fn import(&mut self, datum: &Datum) -> Lives {
        let elements: Vec<Constant> = match &datum.elements {
            Elements::Numbers(..) => datum.numbers().collect(),
            Elements::Texts(texts) => {
                texts.iter().map(|text| self.world.address(&text.as_bytes_with_nul().into())).collect()
            }
        };
        if datum.shape.is_empty() {
            return smallvec![Live::Scalar(elements[0])];
        }
        let array = Array::new(datum.shape[..].into(), elements.iter().map(|element| element.bits()).collect());
        datum.shape.iter().map(|&extent| Live::Scalar((extent as i32).into())).chain([Live::Array(array)]).collect()
    }

    fn export(&self, scalar: Scalar, live: &Live) -> Datum {
        let (shape, mut elements) = (live.shape().to_vec(), Vec::new());
        live.append_to(&mut elements);
        if scalar == Scalar::Ptr {
            let texts = elements.into_iter().map(|address| self.world.string(address).to_owned());
            return Datum { shape, elements: Elements::Texts(texts.collect()) };
        }
        Datum::from_numbers(scalar, shape, elements.into_iter().map(|bits| Constant::from_bits(scalar, bits)))
    }
}

/// The first extents that differ, before any that is zero in both.
fn mismatch(found: &[usize], expected: &[usize]) -> Option<[i64; 2]> {
    let mut meaningful = found.iter().zip(expected).take_while(|&pair| pair != (&0, &0));
    meaningful.find(|(x, y)| x != y).map(|(&x, &y)| [x as i64, y as i64])
}
