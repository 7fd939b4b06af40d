//! Finds the calls that are the last thing that a function does.

use cranelift_entity::SecondaryMap;
use fsmooth_ir::{Block, FuncId, Function, Linkage, Op, Program, Stmt, Value, Values};

/// How a block ends, if nothing follows it in its function. Values are given without their extents.
pub enum Tail<'a> {
    /// After `stmts`, the function gives `results`.
    Return {
        stmts: &'a [Stmt],
        results: Values,
    },
    /// The function's `results` may be the call's, in any order, or earlier values.
    Call {
        stmts: &'a [Stmt],
        call: &'a Stmt,
        callee: FuncId,
        results: Values,
    },
    Branch {
        stmts: &'a [Stmt],
        branch: &'a Stmt,
        sides: Box<[Tail<'a>; 2]>,
    },
}

/// A tail call, as its callee, arguments and results, and the results of the function that makes it.
pub struct Site {
    pub callee: FuncId,
    pub arguments: Values,
    pub received: Values,
    pub results: Values,
}

impl<'a> Tail<'a> {
    /// Only calls of functions that pass `is_target` count.
    pub fn of(function: &'a Function, is_target: &impl Fn(FuncId) -> bool) -> Tail<'a> {
        Tail::of_block(&function.body, function.values.without_extents(&function.body.yields), is_target)
    }

    pub fn sites(&self, function: &Function) -> Vec<Site> {
        match self {
            Tail::Return { .. } => Vec::new(),
            Tail::Call { call, callee, results, .. } => {
                let [arguments, received] =
                    [&call.args, &call.results].map(|list| function.values.without_extents(list));
                vec![Site { callee: *callee, arguments, received, results: results.clone() }]
            }
            Tail::Branch { sides, .. } => sides.iter().flat_map(|side| side.sites(function)).collect(),
        }
    }

    fn of_block(block: &'a Block, results: Values, is_target: &impl Fn(FuncId) -> bool) -> Tail<'a> {
        match block.stmts.split_last() {
            Some((call @ &Stmt { op: Op::Call(callee), .. }, stmts)) if is_target(callee) => {
                return Tail::Call { stmts, call, callee, results };
            }
            Some((branch @ Stmt { op: Op::If, .. }, stmts)) => {
                let sides = [0, 1].map(|side| {
                    let side = &branch.blocks[side];
                    let yielded = |result: &Value| match branch.results.iter().position(|own| own == result) {
                        Some(position) => side.yields[position],
                        None => *result,
                    };
                    Tail::of_block(side, results.iter().map(yielded).collect(), is_target)
                });
                if sides.iter().any(|side| !matches!(side, Tail::Return { .. })) {
                    return Tail::Branch { stmts, branch, sides: Box::new(sides) };
                }
            }
            _ => {}
        }
        Tail::Return { stmts: &block.stmts, results }
    }
}

/// The sets of functions that can reach themselves and each other by tail calls alone.
pub fn cycles(program: &Program) -> Vec<Vec<FuncId>> {
    let mut recursion: SecondaryMap<FuncId, Option<usize>> = SecondaryMap::new();
    for (number, group) in program.recursion_groups().into_iter().enumerate() {
        group.into_iter().for_each(|member| recursion[member] = Some(number));
    }
    // The same functions, with nothing in them but their tail calls.
    let mut skeleton = Program::default();
    for (id, function) in program.functions.iter() {
        let tail = Tail::of(function, &|callee| recursion[id].is_some() && recursion[callee] == recursion[id]);
        let call = |site: Site| {
            let (results, args, blocks, origin) = Default::default();
            Stmt { op: Op::Call(site.callee), results, args, blocks, origin }
        };
        let body = Block { stmts: tail.sites(function).into_iter().map(call).collect(), ..Block::default() };
        skeleton.functions.push(Function { body, linkage: Linkage::Exported, ..Function::default() });
    }
    skeleton.recursion_groups().into_iter().filter(|group| skeleton.is_recursive(group)).collect()
}
