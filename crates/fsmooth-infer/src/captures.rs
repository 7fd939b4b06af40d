//! Which variables each function captures, and which functions are recursive.
//!
//! A function captures what it uses and what the functions that it names capture, less what it binds itself.

use cranelift_entity::EntityRef;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::tree::{ExpressionKind, FunctionId, PatternKind, Program, Statement, VariableId};

/// Fills in `captures` and narrows `is_recursive` for the functions from number `first` on.
pub fn analyse(program: &mut Program, first: usize) {
    let id = |node: usize| FunctionId::new(first + node);
    let count = program.functions.len() - first;
    let mentions = (0..count).map(|node| Mentions::of(program, id(node))).collect_vec();
    let local = |function: &FunctionId| function.index().checked_sub(first);
    let callees = mentions.iter().map(|m| m.functions.iter().filter_map(local).collect()).collect_vec();

    for component in components(&callees) {
        let is_cycle = component.len() > 1 || callees[component[0]].contains(&component[0]);
        loop {
            let mut has_grown = false;
            for &node in &component {
                let captures = mentions[node].captures(program);
                let function = &mut program.functions[id(node)];
                has_grown |= captures.len() > function.captures.len();
                function.captures = captures;
                if let Some(declaration) = &mut function.declaration {
                    declaration.is_recursive &= is_cycle;
                }
            }
            if !(is_cycle && has_grown) {
                break;
            }
        }
    }
}

/// What one function's own body mentions, leaving out the bodies of functions inside it.
#[derive(Default)]
struct Mentions {
    used: Vec<VariableId>,
    bound: FxHashSet<VariableId>,
    functions: Vec<FunctionId>,
}

impl Mentions {
    fn of(program: &Program, function: FunctionId) -> Self {
        let mut mentions = Self::default();
        let mut patterns = program[function].parameters.clone();
        let mut expressions = vec![program[function].body];
        while let Some(expression) = expressions.pop() {
            let kind = &program[expression].kind;
            match kind {
                ExpressionKind::Variable(variable) | ExpressionKind::Assign { variable, .. } => {
                    mentions.used.push(*variable)
                }
                ExpressionKind::Function { function, .. } | ExpressionKind::Lambda(function) => {
                    mentions.functions.push(*function)
                }
                ExpressionKind::For { counter, .. } => mentions.bound.extend([*counter]),
                ExpressionKind::Match { arms, .. } => patterns.extend(arms.iter().map(|arm| arm.pattern)),
                ExpressionKind::Block { statements, .. } => {
                    patterns.extend(statements.iter().filter_map(|s| match s {
                        Statement::Let { pattern, .. } => Some(pattern),
                        Statement::Functions(_) | Statement::Do(_) => None,
                    }))
                }
                _ => {}
            }
            kind.for_each_child(|child| expressions.push(child));
        }
        while let Some(pattern) = patterns.pop() {
            match &program[pattern].kind {
                PatternKind::Variable(variable) => mentions.bound.extend([*variable]),
                other => patterns.extend(other.children()),
            }
        }
        mentions.functions.sort_unstable();
        mentions.functions.dedup();
        mentions
    }

    fn captures(&self, program: &Program) -> Vec<VariableId> {
        let inherited = self.functions.iter().flat_map(|&function| &program[function].captures);
        inherited
            .chain(&self.used)
            .copied()
            .filter(|variable| !self.bound.contains(variable))
            .sorted()
            .dedup()
            .collect()
    }
}

/// The strongly connected components of a graph, each after those that it leads to (Kosaraju's algorithm).
fn components(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (from, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&to| predecessors[to].push(from));
    }
    let mut is_seen = vec![false; successors.len()];
    let order = (0..successors.len()).flat_map(|root| postorder(&predecessors, root, &mut is_seen)).collect_vec();
    is_seen.fill(false);
    let groups = order.into_iter().rev().map(|root| postorder(successors, root, &mut is_seen));
    groups.filter(|group| !group.is_empty()).collect()
}

/// The nodes not yet seen that `root` leads to.
fn postorder(edges: &[Vec<usize>], root: usize, is_seen: &mut [bool]) -> Vec<usize> {
    let (mut order, mut stack) = (Vec::new(), Vec::new());
    if !std::mem::replace(&mut is_seen[root], true) {
        stack.push((root, edges[root].iter()));
    }
    while let Some((node, unvisited)) = stack.last_mut() {
        match unvisited.find(|&&next| !std::mem::replace(&mut is_seen[next], true)) {
            Some(&next) => stack.push((next, edges[next].iter())),
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order
}
