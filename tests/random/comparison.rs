//! Runs one program in every way, and compares the outcomes.

use std::io;

use fsmooth::{Session, Stack};
use fsmooth_codegen::{Executable, Region, Signature};
use fsmooth_infer::Checkpoint;
use fsmooth_ir::{CpuLevel, Datum, RemarkKind, RunFailure, Scalar, interpret};
use fsmooth_specialise::Input;

use crate::inputs::{INPUTS, definitions};

/// Programs are REPL inputs to one session, so the library is inferred once and results come back as values.
pub struct Comparison {
    session: Session,
    inputs: fsmooth_specialise::Session,
    after_inputs: Checkpoint,
    levels: Vec<CpuLevel>,
    region: Region,
    stack: Stack,
}

/// What happened to a program on which all agree.
pub struct Observed {
    pub remarks: Vec<RemarkKind>,
    pub has_failed: bool,
}

pub enum Fault {
    Refused(String),
    Disagreement(String),
}

type Outcome = Result<Vec<Datum>, RunFailure>;

impl Comparison {
    pub fn new(stack: Stack) -> Comparison {
        let (mut session, mut inputs) = (Session::default(), fsmooth_specialise::Session::default());

        let input = prepare(&mut session, &inputs, &definitions(INPUTS.iter())).unwrap();
        let values = interpreted(&input).unwrap();
        inputs.keep(input.pending, values);
        let (levels, region) = (fsmooth_codegen::host_levels(), Region::reserve().unwrap());
        Comparison { after_inputs: session.checker.checkpoint(), session, inputs, levels, region, stack }
    }

    pub fn run(&mut self, source: &str) -> Result<Observed, Fault> {
        self.session.checker.roll_back(self.after_inputs);
        let input = prepare(&mut self.session, &self.inputs, source).map_err(Fault::Refused)?;
        let expected = interpreted(&input);

        let signature = Signature::of_main(&input.program);
        let with_destinations = fsmooth::pass_destinations(fsmooth::optimise(input.program));
        let mut remarks = Vec::new();
        for &level in &self.levels {
            let machine = fsmooth_dps::to_machine(with_destinations.clone(), &[level]);
            let executable = Executable::compile(&machine, signature.clone()).unwrap();
            let actual = executable.call(&mut self.region, self.stack.recursion_budget(), &input.arguments);
            if meaning(&actual) != meaning(&expected) {
                let (actual, expected) = (describe(&actual), describe(&expected));
                return Err(Fault::Disagreement(format!(
                    "{level:?} gives {actual}\nbut the interpreter gives {expected}"
                )));
            }
            remarks.extend(machine.remarks.into_iter().map(|remark| remark.kind));
        }
        Ok(Observed { remarks, has_failed: expected.is_err() })
    }
}

fn prepare(session: &mut Session, inputs: &fsmooth_specialise::Session, source: &str) -> Result<Input, String> {
    let units = session.add_input("random.fs", source).map_err(|error| format!("{error:?}"))?.units;
    inputs.prepare(session.checker.program(), session.sources(), &units).map_err(|errors| format!("{errors:?}"))
}

fn interpreted(input: &Input) -> Outcome {
    interpret::run(&input.program, &input.arguments, &mut io::sink(), &mut io::sink())
}

/// What the language fixes of an outcome. It leaves open which of two failures is reported, the width of an array
/// with no rows, and the bits of a NaN.
fn meaning(outcome: &Outcome) -> Option<Vec<impl PartialEq>> {
    let values = outcome.as_ref().ok()?.iter().map(|datum| {
        let fixed = datum.shape.iter().position(|&extent| extent == 0).map_or(datum.shape.len(), |empty| empty + 1);
        let numbers = datum.numbers().map(|number| {
            let is_nan = match number.scalar() {
                Scalar::F64 => f64::from_bits(number.bits()).is_nan(),
                Scalar::F32 => f32::from_bits(number.bits() as u32).is_nan(),
                _ => false,
            };
            (!is_nan).then(|| number.bits())
        });
        (&datum.shape[..fixed], numbers.collect::<Vec<_>>())
    });
    Some(values.collect())
}

fn describe(outcome: &Outcome) -> String {
    let value = |datum: &Datum| {
        let numbers: Vec<_> = datum.numbers().map(|number| number.to_string()).collect();
        format!("{:?} {}", datum.shape, numbers.join(" "))
    };
    match outcome {
        Ok(values) => values.iter().map(value).collect::<Vec<_>>().join("; "),
        Err(failure) => format!("the failure \"{}\"", failure.message),
    }
}
