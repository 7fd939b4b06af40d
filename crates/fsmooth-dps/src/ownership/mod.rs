//! Makes every update a store, by copying whatever is still needed of the array that it overwrites.
//!
//! ```text
//! before                                     after
//! held = m[i]                                held = copy m[i]
//! n = m with [i] = m[j]                      n = m with [i] = m[j]        in place
//! n with [j] = held                          n with [j] = held            in place
//! ```
//!
//! An update, a call's owned argument, and the state of a loop that updates it are *consumed*: nothing that shares their
//! memory may be live afterwards. A conflict is settled by copying a row or slice where it is made, which is where F#
//! would have copied it, and only failing that by copying the consumed array. It runs after the optimiser, so no
//! earlier pass can break a program by moving a read past a write.

mod aliases;

use fsmooth_ir::{Block, Function, Op, Origin, Program, Remark, RemarkKind, Stmt, Value, ValueTable};
use fsmooth_opt::analysis::Definitions;
use rustc_hash::FxHashSet;

pub use self::aliases::{Aliases, ProgramAliases, Role, Roots, Updates};

pub fn insert_copies(program: &mut Program) {
    let aliases = ProgramAliases::new(program, Updates::Renew);
    for id in program.callees_first() {
        let function = &program.functions[id];
        let mut planner = Planner {
            program,
            function,
            aliases: &aliases.functions[id],
            definitions: Definitions::new(function),
            copies: FxHashSet::default(),
        };
        planner.block(&function.body, &mut Live::default());
        let (copies, function) = (planner.copies, &mut program.functions[id]);
        Inserter { values: &mut function.values, copies, remarks: &mut program.remarks }.block(&mut function.body);
        program.debug_verify(id, "ownership");
    }
}

/// A place to copy an array. Statements are known by their first result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Copy {
    View(Value),
    Argument { stmt: Value, position: usize },
    Yield { stmt: Value, side: usize, slot: usize },
}

/// How many branches deep two arrays are told apart.
const MAX_BRANCHES: usize = 6;

/// The arrays that are still to be read.
type Live = FxHashSet<Value>;

struct Planner<'a> {
    program: &'a Program,
    function: &'a Function,
    aliases: &'a Aliases,
    definitions: Definitions<'a>,
    copies: FxHashSet<Copy>,
}

impl Planner<'_> {
    /// Turns what is live after a block into what is live before it.
    fn block(&mut self, block: &Block, live: &mut Live) {
        self.revive(&block.yields, live);
        for stmt in block.stmts.iter().rev() {
            forget(&stmt.results, live);
            match stmt.op {
                Op::If if stmt.any(&mut |inner| matches!(inner.op, Op::Update | Op::Call(_))) => {
                    let mut otherwise = live.clone();
                    self.block(&stmt.blocks[0], live);
                    self.block(&stmt.blocks[1], &mut otherwise);
                    live.extend(otherwise);
                }
                Op::If => stmt.blocks.iter().for_each(|side| self.block(side, live)),
                Op::For(_) | Op::While => self.repeat(stmt, live),
                Op::Update => self.consume_argument(stmt, 0, &[], live),
                Op::Call(callee) if !stmt.results.is_empty() => {
                    for &position in &self.program.functions[callee].owned {
                        self.consume_argument(stmt, position, &stmt.args, live);
                    }
                }
                _ => {}
            }
            self.revive(&stmt.args, live);
        }
        forget(&block.params, live);
    }

    fn revive(&self, used: &[Value], live: &mut Live) {
        live.extend(used.iter().filter(|&&value| self.function.values.is_array(value)));
    }

    fn repeat(&mut self, stmt: &Stmt, live: &mut Live) {
        let (values, body) = (&self.function.values, &stmt.blocks[0]);
        // What one iteration reads from outside, the next reads too.
        let mut inner = FxHashSet::default();
        stmt.walk(&mut |each| inner.extend(each.defines().filter(|&value| values.is_array(value))));
        let mut read = |used: &[Value]| {
            live.extend(used.iter().filter(|&value| values.is_array(*value) && !inner.contains(value)))
        };
        read(&body.yields);
        body.walk(&mut |each| {
            read(&each.args);
            each.blocks.iter().for_each(|block| read(&block.yields));
        });
        let nexts = &body.yields[..stmt.state().len()];
        for slot in (0..nexts.len()).filter(|&slot| self.aliases.is_consumed(stmt.state()[slot])) {
            self.consume(nexts, slot, live, Copy::Yield { stmt: stmt.results[0], side: 0, slot });
            self.consume_argument(stmt, stmt.args.len() - nexts.len() + slot, &stmt.args, live);
        }
        self.block(body, live);
    }

    /// `together` is all the arguments if the others must outlive the write, and otherwise empty.
    fn consume_argument(&mut self, stmt: &Stmt, position: usize, together: &[Value], live: &Live) {
        let used = if together.is_empty() { &stmt.args[..=position] } else { together };
        self.consume(used, position, live, Copy::Argument { stmt: stmt.results[0], position });
    }

    /// Makes it safe to overwrite one of the arrays that are used together, by the copy `here` if by nothing better.
    fn consume(&mut self, used: &[Value], position: usize, live: &Live, here: Copy) {
        let array = used[position];
        let others = used.iter().enumerate().filter(|&(at, _)| at != position).map(|(_, other)| other);
        let rivals: Vec<_> =
            live.iter().chain(others).copied().filter(|&other| self.may_overlap(array, other, MAX_BRANCHES)).collect();
        let read_only = self.aliases.roots(array).iter().copied().filter(|&root| match self.aliases.role(root) {
            Role::Param(position) => !self.function.owned.contains(&position),
            role => role == Role::Constant,
        });
        let read_only: Roots = read_only.collect();
        if rivals.is_empty() && read_only.is_empty() {
            return;
        }
        let avoided = rivals.iter().flat_map(|&rival| self.aliases.roots(rival)).chain(&read_only).copied().collect();
        let detach_rivals = || {
            let copies = rivals.iter().map(|&rival| self.detach(rival, self.aliases.roots(array)));
            Some(copies.collect::<Option<Vec<_>>>()?.concat()).filter(|_| read_only.is_empty())
        };
        let copies = self.detach(array, &avoided).or_else(detach_rivals);
        self.copies.extend(copies.unwrap_or(vec![here]));
    }

    /// Sharper than the roots, for two buffers that a branch may have swapped: it looks at each side on its own.
    fn may_overlap(&self, x: Value, y: Value, depth: usize) -> bool {
        let [x, y] = [x, y].map(|array| self.definitions.whole(array));
        let (earlier, later) = (x.min(y), x.max(y));
        let branch = self.definitions.stmt(later).filter(|stmt| stmt.op == Op::If && depth > 0);
        self.aliases.may_overlap(x, y)
            && branch.is_none_or(|branch| {
                branch.blocks.iter().any(|side| {
                    let on_side = |array| {
                        branch
                            .results
                            .iter()
                            .position(|&result| result == array)
                            .map_or(array, |slot| side.yields[slot])
                    };
                    self.may_overlap(on_side(earlier), on_side(later), depth - 1)
                })
            })
    }

    /// The copies that take an array away from these roots, if it is a view or a branch's result and they do not derive from it.
    fn detach(&self, array: Value, avoided: &Roots) -> Option<Vec<Copy>> {
        if self.aliases.roots(array).is_disjoint(avoided) {
            return Some(Vec::new());
        }
        let stmt = self.definitions.stmt(array).filter(|_| !avoided.contains(&array))?;
        match stmt.op {
            Op::Index | Op::Slice => Some(vec![Copy::View(array)]),
            Op::Reshape => self.detach(stmt.args[0], avoided),
            Op::If => {
                let slot = stmt.results.iter().position(|&result| result == array)?;
                // Without a mark of its own, nothing would tell whether a rival derives from the result.
                let is_marked = self.aliases.roots(array).contains(&array);
                let sides = stmt.blocks.iter().enumerate().map(|(side, block)| {
                    let at_yield = is_marked.then(|| vec![Copy::Yield { stmt: stmt.results[0], side, slot }]);
                    self.detach(block.yields[slot], avoided).or(at_yield)
                });
                Some(sides.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }
}

fn forget(defined: &[Value], live: &mut Live) {
    for value in defined {
        live.remove(value);
    }
}

struct Inserter<'a> {
    values: &'a mut ValueTable,
    copies: FxHashSet<Copy>,
    remarks: &'a mut Vec<Remark>,
}

impl Inserter<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts) {
            stmt.blocks.iter_mut().for_each(|inner| self.block(inner));
            let (Some(&name), origin) = (stmt.results.first(), stmt.origin) else {
                block.stmts.push(stmt);
                continue;
            };
            for (side, inner) in stmt.blocks.iter_mut().enumerate() {
                for (slot, yielded) in inner.yields.iter_mut().enumerate() {
                    inner.stmts.extend(self.copy_if(Copy::Yield { stmt: name, side, slot }, yielded, origin));
                }
            }
            let length = block.stmts.len();
            for (position, arg) in stmt.args.iter_mut().enumerate() {
                block.stmts.extend(self.copy_if(Copy::Argument { stmt: name, position }, arg, origin));
            }
            if stmt.op == Op::Update && block.stmts.len() == length {
                self.remarks.push(Remark { origin, kind: RemarkKind::UpdatedInPlace });
            }
            // The copy takes over the view's name.
            let mut view = name;
            let copy = self
                .copy_if(Copy::View(name), &mut view, origin)
                .map(|_| Stmt::simple(name, Op::Copy, &[view], origin));
            stmt.results[0] = view;
            if stmt.op == Op::Slice && self.values.ty(view) == self.values.ty(stmt.args[0]) {
                stmt.args.truncate(1);
                stmt.args.extend_from_slice(self.values.shape(view));
                stmt.op = Op::Reshape;
            }
            block.stmts.extend([stmt].into_iter().chain(copy));
        }
    }

    /// If the copy was planned, gives the statement that makes it, and renames the array to its result.
    fn copy_if(&mut self, copy: Copy, array: &mut Value, origin: Origin) -> Option<Stmt> {
        self.copies.contains(&copy).then(|| {
            self.remarks.push(Remark { origin, kind: RemarkKind::Copied });
            let source = std::mem::replace(array, self.values.fresh(self.values.ty(*array).clone()));
            Stmt::simple(*array, Op::Copy, &[source], origin)
        })
    }
}
