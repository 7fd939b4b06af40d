//! Which top-level statements an exported function needs: those that define what it uses, and those that write to it.

use std::collections::BTreeSet;

use fsmooth_infer::tree::{Statement, VariableId};
use rustc_hash::FxHashMap;

use crate::heap::CellId;
use crate::specialiser::Specialiser;
use crate::variables;

pub struct Needs<'a> {
    steps: Vec<Step<'a>>,
    definitions: FxHashMap<VariableId, usize>,
    /// The steps that write to each cell, in order.
    writers: FxHashMap<CellId, Vec<usize>>,
    /// The cells that each variable leads to once all steps have run.
    final_cells: FxHashMap<VariableId, BTreeSet<CellId>>,
}

struct Step<'a> {
    statement: &'a Statement,
    uses: Vec<VariableId>,
    /// The cells that those variables lead to when it starts.
    cells: BTreeSet<CellId>,
}

impl<'a> Needs<'a> {
    /// Runs all top-level statements in a function that is thrown away, which also finds their faults.
    pub fn find(cx: &mut Specialiser<'a>) -> Needs<'a> {
        let (steps, definitions, writers, final_cells) = Default::default();
        let mut needs = Needs { steps, definitions, writers, final_cells };
        cx.in_new_function(|cx| {
            super::user_units(cx.program)
                .flat_map(|unit| &unit.statements)
                .for_each(|statement| needs.run(cx, statement));
            let variables = needs.definitions.keys();
            needs.final_cells = variables.map(|&variable| (variable, cells_of(cx, &[variable]))).collect();
        });
        needs
    }

    /// The statements that give these variables their final values, in order.
    pub fn statements(&self, variables: impl Iterator<Item = VariableId>) -> Vec<&'a Statement> {
        let mut needed = BTreeSet::new();
        let mut pending = Vec::new();
        let sources = |variables: &[VariableId], cells: &BTreeSet<CellId>, end: usize| {
            let writers = cells.iter().filter_map(|cell| self.writers.get(cell)).flatten().filter(|&&step| step < end);
            variables
                .iter()
                .filter_map(|variable| self.definitions.get(variable))
                .chain(writers)
                .copied()
                .collect::<Vec<_>>()
        };
        for variable in variables {
            let cells = self.final_cells.get(&variable).cloned().unwrap_or_default();
            pending.extend(sources(&[variable], &cells, self.steps.len()));
        }
        while let Some(step) = pending.pop() {
            if needed.insert(step) {
                pending.extend(sources(&self.steps[step].uses, &self.steps[step].cells, step));
            }
        }
        needed.into_iter().map(|step| self.steps[step].statement).collect()
    }

    fn run(&mut self, cx: &mut Specialiser, statement: &'a Statement) {
        let number = self.steps.len();
        let defined = match statement {
            Statement::Functions(functions) => return functions.iter().for_each(|&id| cx.check_function(id)),
            &Statement::Let { pattern, .. } => variables::bound_by(cx.program, pattern),
            Statement::Do(_) => Vec::new(),
        };
        let mut uses = variables::used_by(cx.program, statement.expression());
        uses.retain(|&variable| cx.program[variable].is_top_level);
        self.steps.push(Step { statement, cells: cells_of(cx, &uses), uses });
        self.definitions.extend(defined.into_iter().map(|variable| (variable, number)));

        cx.heap.begin(cx.heap.next_id());
        // A statement that fails defines nothing, and the ones after it may still be needed.
        _ = cx.execute(statement);
        let changes = cx.heap.undo();
        for (&cell, state) in &changes {
            if !state.written.is_empty() && state.content != cx.heap[cell].content {
                self.writers.entry(cell).or_default().push(number);
            }
        }
        cx.heap.redo(changes);
    }
}

fn cells_of(cx: &Specialiser, variables: &[VariableId]) -> BTreeSet<CellId> {
    let mut cells = BTreeSet::new();
    variables
        .iter()
        .filter_map(|&variable| cx.binding(variable).ok())
        .for_each(|value| cx.heap.reach(&value, &mut cells));
    cells
}
