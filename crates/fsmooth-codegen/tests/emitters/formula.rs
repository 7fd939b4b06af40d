//! Compares compiled arithmetic with `Constant::evaluate`, on edge values, with each input in each kind of operand.

use fsmooth_ir::{BinaryOp, Builder, Constant, Op, Scalar, Value, Values};
use itertools::Itertools;

use crate::harness::{Buffer, Setting, repeat};

/// Each step's arguments are positions among the inputs and the earlier steps. The last step gives the result.
#[derive(Debug)]
pub struct Formula {
    pub inputs: Vec<Scalar>,
    pub steps: Vec<(Op, Vec<usize>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Input {
    Loaded,
    /// Loaded once, for all variants.
    InRegister,
    /// The first lane's element, in every lane.
    Broadcast,
    Constant(Constant),
}

/// A multiple of every lane count.
const BATCH: usize = 16;

impl Formula {
    pub fn single(op: Op, inputs: &[Scalar]) -> Formula {
        Formula { inputs: inputs.into(), steps: vec![(op, (0..inputs.len()).collect())] }
    }

    pub fn check(&self) {
        let rows = self.rows();
        let variants = self.variants();
        let types = self.types();
        let result = *types.last().unwrap();
        let column = |input: usize| Buffer::new(self.inputs[input], rows.iter().map(|row| row[input]));
        let columns = (0..self.inputs.len()).map(column).collect_vec();
        for setting in Setting::all(&types) {
            let output = Buffer::zeros(result, rows.len() * variants.len());
            let addresses = [&output].into_iter().chain(&columns).map(|buffer| buffer.address).collect_vec();
            setting.run(&addresses, |builder, params| {
                repeat(builder, rows.len(), setting.width(), |builder, index| {
                    self.build(builder, setting, &variants, params, index, rows.len());
                });
            });
            for ((variant, row), actual) in variants.iter().cartesian_product(0..rows.len()).zip(output.numbers()) {
                let argument = |(position, input): (usize, &Input)| match *input {
                    Input::Loaded | Input::InRegister => rows[row][position],
                    Input::Broadcast => rows[row - row % setting.width()][position],
                    Input::Constant(constant) => constant,
                };
                let arguments = variant.iter().enumerate().map(argument).collect_vec();
                let expected = *self.evaluate(&arguments, setting.level.is_wide()).last().unwrap();
                let agrees = actual == expected || (actual.to_float().is_nan() && expected.to_float().is_nan());
                assert!(
                    agrees,
                    "{self:?} with {setting:?} on {variant:x?} = {arguments:x?}: {actual:x?}, not {expected:x?}"
                );
            }
        }
    }

    fn build(
        &self,
        builder: &mut Builder,
        setting: Setting,
        variants: &[Vec<Input>],
        params: &[Value],
        index: Value,
        rows: usize,
    ) {
        let load = |builder: &mut Builder, input: usize| {
            builder.emit_typed(
                Op::Load(self.inputs[input].into()),
                &[params[input + 1], index],
                setting.ty(self.inputs[input]),
            )
        };
        let shared = (0..self.inputs.len()).map(|input| load(builder, input)).collect_vec();
        for (number, variant) in variants.iter().enumerate() {
            let operand = |(position, input): (usize, &Input)| match *input {
                Input::Loaded => load(builder, position),
                Input::InRegister => shared[position],
                Input::Broadcast => {
                    let element = builder.load(self.inputs[position], params[position + 1], index);
                    setting.spread(builder, element)
                }
                Input::Constant(constant) => builder.broadcast(&setting.ty(constant.scalar()), constant),
            };
            let mut values = variant.iter().enumerate().map(operand).collect_vec();
            for (op, args) in &self.steps {
                let args: Values = args.iter().map(|&arg| values[arg]).collect();
                values.push(builder.emit(op.clone(), &args));
            }
            let place = builder.binary_with(BinaryOp::Add, index, (number * rows) as i64);
            builder.store(params[0], place, *values.last().unwrap());
        }
    }

    /// The inputs and then each step's value.
    fn evaluate(&self, arguments: &[Constant], is_fused: bool) -> Vec<Constant> {
        let mut values = arguments.to_vec();
        for (op, args) in &self.steps {
            let apply = |op: &Op, args: &[Constant]| Constant::evaluate(op, args).unwrap();
            values.push(match (op, &args.iter().map(|&arg| values[arg]).collect_vec()[..]) {
                (Op::MulAdd, &[x, y, z]) if !is_fused => {
                    apply(&Op::Binary(BinaryOp::Add), &[apply(&Op::Binary(BinaryOp::Mul), &[x, y]), z])
                }
                (op, args) => apply(op, args),
            });
        }
        values
    }

    pub fn types(&self) -> Vec<Scalar> {
        let ones = self.inputs.iter().map(|&scalar| Constant::integer(scalar, 1)).collect_vec();
        self.evaluate(&ones, true).into_iter().map(Constant::scalar).collect()
    }

    /// Every pair of edge values for the first and the last input, with the others running through theirs.
    fn rows(&self) -> Vec<Vec<Constant>> {
        let choices = (0..self.inputs.len()).map(|input| self.choices(input)).collect_vec();
        let (first, last) = (choices[0].len(), choices[choices.len() - 1].len());
        let pick = |row: usize, input: usize| match input {
            0 => row,
            _ if input == choices.len() - 1 => row / first,
            _ => row * 7 / (input + 2),
        };
        let row =
            |row| choices.iter().enumerate().map(|(input, values)| values[pick(row, input) % values.len()]).collect();
        let count = if choices.len() == 1 { first } else { (first * last).max(100) };
        (0..count.next_multiple_of(BATCH)).map(row).collect()
    }

    fn variants(&self) -> Vec<Vec<Input>> {
        let count = self.inputs.len();
        let mut variants = vec![vec![Input::Loaded; count], vec![Input::InRegister; count]];
        for position in 0..count {
            // Constants matter most as the second operand of a lone operation, where they select other instructions.
            let constants = if (count, self.steps.len(), position) == (2, 1, 1) { usize::MAX } else { 2 };
            let constants = self.choices(position).into_iter().take(constants).map(Input::Constant);
            for (number, input) in
                [Input::Broadcast, Input::Loaded, Input::InRegister].into_iter().chain(constants).enumerate()
            {
                let mut variant = vec![[Input::Loaded, Input::InRegister][number % 2]; count];
                variant[position] = input;
                variants.push(variant);
            }
        }
        variants
    }

    /// A divisor is never 0 or -1, which a check would have ruled out.
    fn choices(&self, input: usize) -> Vec<Constant> {
        let is_divisor =
            |(op, args): &(Op, Vec<usize>)| matches!(op, Op::Binary(BinaryOp::Div | BinaryOp::Rem)) && args[1] == input;
        let divides = self.inputs[input].is_integer() && self.steps.iter().any(is_divisor);
        edge_values(self.inputs[input]).into_iter().filter(|x| !divides || ![0, -1].contains(&x.to_integer())).collect()
    }
}

fn edge_values(scalar: Scalar) -> Vec<Constant> {
    if scalar.is_float() {
        let limits = [8, 15, 31, 32, 63, 64].map(|power| 2f64.powi(power));
        let positive =
            [0.0, 1.5, 0.5, 2.5, 0.1, 1e-40, 5e-324, 1e19, 2147483647.5, f64::INFINITY].into_iter().chain(limits);
        return positive.flat_map(|x| [x, -x]).chain([f64::NAN]).map(|x| Constant::float(scalar, x)).unique().collect();
    }
    let (least, greatest) = scalar.limits();
    let small = [0, 1, -1, 2, -2, 3, 7, -7, 10, 16, 31, 33, 64, 127, 128, 200, 641, 1_000_000_007];
    let large =
        [least, least + 1, greatest, greatest - 1, greatest / 2 + 1, (1 << 63) + 1025, 0x1234_5678_9abc_def1, 1 << 32];
    small.into_iter().chain(large).map(|x| Constant::integer(scalar, x)).unique().collect()
}
