//! A whole program: its functions, the ways into it, and where its statements came from.

use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use crate::{Function, Kind, Op};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FuncId(u32);
entity_impl!(FuncId, "f");

/// A place in the user's source.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin(u32);
entity_impl!(Origin, "origin");

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub stage: Stage,
    pub functions: PrimaryMap<FuncId, Function>,
    /// What a host in this process calls, with [`Datum`](crate::Datum)s.
    ///
    /// At the machine stage it is the C function `status (context, uint64_t *arguments, uint64_t *results)`. Each word
    /// holds one value in its low bytes, and an array is its extents and then its address. Arrays among the results
    /// may lie in the region, until the context is next used.
    pub main: Option<FuncId>,
    pub exports: Vec<Export>,
    pub locations: PrimaryMap<Origin, Location>,
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Pure functions of immutable arrays.
    #[default]
    Arrays,
    /// Destination-passing style: loops that load and store, scalar or vector.
    Memory,
    /// Checks, the region and the outside world are spelt out, and the only loop is `While`.
    Machine,
}

impl Program {
    /// Every function that `main` or an export can reach, with callees before their callers but for recursion.
    pub fn callees_first(&self) -> Vec<FuncId> {
        self.recursion_groups().into_iter().flatten().collect()
    }

    /// The strongly connected components of the reachable call graph, callees first.
    pub fn recursion_groups(&self) -> Vec<Vec<FuncId>> {
        let exported = self.functions.iter().filter(|(_, function)| function.linkage == crate::Linkage::Exported);
        let roots = self.main.into_iter().chain(self.exports.iter().flat_map(Export::functions));
        let mut search = ComponentSearch::default();
        for root in roots.chain(exported.map(|(id, _)| id)) {
            search.visit(self, root);
        }
        search.groups
    }

    /// Whether the functions of a group from [`recursion_groups`](Self::recursion_groups) call themselves.
    pub fn is_recursive(&self, group: &[FuncId]) -> bool {
        self.callees(group[0]).iter().any(|callee| group.contains(callee))
    }

    /// The function of each call in a function.
    pub fn callees(&self, caller: FuncId) -> Vec<FuncId> {
        let mut callees = Vec::new();
        self.functions[caller].body.walk(&mut |stmt| {
            if let Op::Call(callee) = stmt.op {
                callees.push(callee);
            }
        });
        callees
    }
}

/// Tarjan's algorithm.
#[derive(Default)]
struct ComponentSearch {
    /// A function's place on the stack while it is there, and `usize::MAX` afterwards.
    depth: SecondaryMap<FuncId, Option<usize>>,
    stack: Vec<FuncId>,
    groups: Vec<Vec<FuncId>>,
}

impl ComponentSearch {
    /// Gives the lowest place on the stack that the function reaches.
    fn visit(&mut self, program: &Program, function: FuncId) -> usize {
        if let Some(depth) = self.depth[function] {
            return depth;
        }
        let depth = self.stack.len();
        self.depth[function] = Some(depth);
        self.stack.push(function);
        let lowest =
            program.callees(function).into_iter().map(|callee| self.visit(program, callee)).fold(depth, usize::min);
        if lowest == depth {
            let group = self.stack.split_off(depth);
            group.iter().for_each(|&member| self.depth[member] = Some(usize::MAX));
            self.groups.push(group);
        }
        lowest
    }
}

/// A function that gets C symbols: `NAME_dps`, and `NAME_size` if a result is an array. Each takes the context, an
/// address for each result, and then the parameters: scalars by value and arrays as addresses of views.
#[derive(Clone, Debug)]
pub struct Export {
    /// A C identifier.
    pub name: String,
    pub doc: String,
    /// At the machine stage, `NAME_dps`.
    pub function: FuncId,
    pub params: Vec<Parameter>,
    pub results: Vec<Kind>,
    /// Known from the memory stage on, if a result is an array.
    pub sizing: Option<SizeFunction>,
}

impl Export {
    fn functions(&self) -> impl Iterator<Item = FuncId> {
        self.sizing.map(|size| size.function).into_iter().chain([self.function])
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// As the user wrote it.
    pub name: String,
    pub kind: Kind,
}

/// An export's `NAME_size`.
#[derive(Clone, Copy, Debug)]
pub struct SizeFunction {
    pub function: FuncId,
    pub sizing: Sizing,
}

/// What a function's `_size` has to look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizing {
    /// Shapes and scalar arguments, in constant time.
    FromShapes,
    FromData,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: Arc<str>,
    /// Both count from 1.
    pub line: u32,
    pub column: u32,
    pub bytes: Range<u32>,
}

/// Something that a pass did, or declined to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub origin: Origin,
    pub kind: RemarkKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    Fused,
    Tabulated,
    UpdatedInPlace,
    /// Copied, so that another array could be updated in place.
    Copied,
    Vectorised {
        lanes: u8,
    },
    NotVectorised(&'static str),
}

/// The instructions that code may use. The numbers are those of `fs_context`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CpuLevel {
    /// Any x86-64, or another architecture: 128-bit vectors.
    #[default]
    Baseline = 1,
    /// `x86-64-v2`: SSE4.2.
    V2,
    /// `x86-64-v3`: AVX2 and FMA.
    V3,
    /// `x86-64-v4`: AVX-512.
    V4,
}

impl CpuLevel {
    pub fn vector_bits(self) -> u32 {
        match self {
            CpuLevel::Baseline | CpuLevel::V2 => 128,
            CpuLevel::V3 => 256,
            CpuLevel::V4 => 512,
        }
    }

    /// Whether vector code is outlined into [`Linkage::Nest`](crate::Linkage) functions.
    pub fn is_wide(self) -> bool {
        self >= CpuLevel::V3
    }
}
